//! The way back to the eyes, for a trailing arm whose root they have left behind a corner.

use arrayvec::ArrayVec;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::probe::Probe;

const MAX_CRUMBS: usize = 24;
/// The least distance between two crumbs, in cast radii.
const SPACING_RADII: f32 = 1.0;
/// The camera cuts to the eyes if its root has not seen them for this many seconds.
const MAX_LOST_TIME: f32 = 1.2;
/// A slide lifts the root off a wall by this many cast radii, so that the next cast can start.
const SLIDE_LIFT_RADII: f32 = 0.02;

/// The path of the eyes since the root last saw them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Breadcrumbs {
    /// The points of the path as offsets from the eyes, with the oldest first.
    crumbs: ArrayVec<Vec3, MAX_CRUMBS>,
    /// The seconds since the root last saw the eyes.
    lost_time: f32,
}

impl Breadcrumbs {
    /// Extends the path to the eyes, which were at the offset `old_eyes` from where they are now.
    /// Returns false if the root has been lost for too long, or is too far behind.
    pub(super) fn extend(&mut self, old_eyes: Vec3, probe: &Probe<'_>, dt: f32) -> bool {
        self.lost_time += dt;
        for crumb in &mut self.crumbs {
            *crumb += old_eyes;
        }
        let is_near = |crumb: &Vec3| crumb.distance(old_eyes) < probe.radius * SPACING_RADII;
        let has_room =
            self.crumbs.last().is_some_and(is_near) || self.crumbs.try_push(old_eyes).is_ok();
        has_room && self.lost_time <= MAX_LOST_TIME
    }

    /// Returns `root` after a move of up to `distance` toward the newest crumb that it can see.
    pub(super) fn lead(
        &mut self,
        root: Vec3,
        distance: f32,
        eyes: Vec3,
        probe: &Probe<'_>,
    ) -> Vec3 {
        let is_in_sight = |crumb: &Vec3| probe.cast(eyes + root, *crumb - root).is_none();
        if let Some(newest) = self.crumbs.iter().rposition(is_in_sight) {
            self.crumbs.drain(..newest);
        }
        let way = self.crumbs.first().map_or(-root, |crumb| *crumb - root);
        if way.length() <= distance {
            self.crumbs.pop_at(0);
        }
        root + slide(eyes + root, way.clamp_length_max(distance), probe)
    }
}

/// Returns the move from `origin` toward `origin + offset`, by collide and slide.
fn slide(origin: Vec3, offset: Vec3, probe: &Probe<'_>) -> Vec3 {
    let Some(hit) = probe.cast(origin, offset) else {
        return offset;
    };
    let lift = hit.normal * probe.radius * SLIDE_LIFT_RADII;
    let moved = offset.normalize_or_zero() * hit.distance + lift;
    let along = (offset - moved).reject_from_normalized(hit.normal);
    moved + probe.clip(origin + moved, along)
}
