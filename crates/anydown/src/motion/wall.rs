//! The wall that a character touches.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::tick::Tick;
use crate::collision::{Groups, Hit, SurfaceId};

/// A wall is touched if it is within this many body radii.
const TOUCH_RADII: f32 = 0.05;
/// A surface is a ceiling, and no wall, if the up component of its normal is below this.
pub(super) const MAX_OVERHANG_COSINE: f32 = -0.75;

/// A surface that a character touches, and that is neither ground nor a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wall {
    /// The surface that is touched.
    pub surface: SurfaceId,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The unit normal, which points from the wall toward the character.
    pub normal: Vec3,
    /// The wall's velocity at the contact point.
    pub velocity: Vec3,
    /// Whether the wall can be climbed.
    pub climbable: bool,
}

impl Tick<'_> {
    /// Returns the touched wall. Of several, it prefers one that can be climbed, and then the one
    /// that the character steers into most.
    pub(super) fn find_wall(&self) -> Option<Wall> {
        let body = &self.body;
        let up = self.gravity_up();
        let ground = self.character.ground;
        let is_wall = |hit: &&Hit| {
            let height = (hit.point - body.center).dot(up) + body.radius;
            let is_low = height <= self.settings.step_height.min(body.radius) - body.slop();
            let is_step = is_low && !hit.material.climbable;
            let is_underfoot =
                ground.is_some_and(|ground| is_step || ground.normal.abs_diff_eq(hit.normal, 0.1));
            hit.distance <= body.radius * TOUCH_RADII + body.slop()
                && hit.normal.dot(up) > MAX_OVERHANG_COSINE
                && !self.probe.is_walkable(hit.normal)
                && !hit.groups.intersects(Groups::CHARACTERS)
                && !is_underfoot
        };
        let push = |hit: &Hit| -self.wish_velocity().dot(hit.normal);
        let hit = body.contacts.iter().filter(is_wall).max_by(|a, b| {
            let by_material = a.material.climbable.cmp(&b.material.climbable);
            by_material.then_with(|| push(a).total_cmp(&push(b)))
        })?;
        Some(Wall {
            surface: hit.surface,
            point: hit.point,
            normal: hit.normal,
            velocity: hit.velocity,
            climbable: hit.material.climbable,
        })
    }
}
