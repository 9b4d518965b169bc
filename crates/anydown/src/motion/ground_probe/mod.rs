//! The ground probe: finds the ground under a capsule, and snaps the capsule onto it.
//!
//! [`GroundProbe::find_ground`] takes the first of these that the capsule touches:
//!
//! 1. A walkable slope, which is one no steeper than `max_slope`.
//! 2. The edge or the riser of a [step].
//! 3. A groove between steep faces, if the line in which they meet is walkable.
//!
//! [`GroundProbe::snap_to_ground`] shape casts the capsule downward until one of those is found.

mod depenetration;
mod step;
mod stride;

use glam::Vec3;

use super::body::Body;
use super::{Character, Ground, Settings};
use crate::collision::{Hit, Material};
use crate::space::planes::HalfSpaces;

/// A body that moves away from the ground faster than this has left it, in m/s.
pub(super) const MAX_SEPARATION_SPEED: f32 = 0.5;
/// If gravity turns by more than this many radians in a substep, it is pulling toward other ground.
/// The character must then fall to that ground, and is not snapped to it.
pub(super) const MAX_SNAP_GRAVITY_TURN: f32 = 1.05;
/// A move along the floor cannot leave a surface whose normal has a smaller component than this
/// along the floor.
pub(super) const MIN_WALL_SINE: f32 = 0.05;
/// The fraction of its speed with which a body may move into a wall. Rounding would otherwise turn
/// two parallel walls into a wedge.
pub(super) const SLIDE_SLACK: f32 = 2e-4;

/// The degrees added to `max_slope`, so that rounding never rejects a slope of exactly that angle.
const SLOPE_MARGIN: f32 = 0.1;
/// The cosine of the steepest walkable slope (75°) after [`GroundProbe::allow_steep_ground`].
const STEEP_GROUND_COSINE: f32 = 0.26;
/// The maximum number of shape casts in one snap to the ground.
const MAX_SNAP_ITERATIONS: u32 = 24;
/// The distance that a snap slides down a steep face before it casts again, in body radii.
const SNAP_SLIDE_RADII: f32 = 0.25;

/// The ground that a probe found.
#[derive(Clone, Copy)]
pub(super) struct GroundContact {
    pub(super) ground: Ground,
    /// The velocity of whatever rests on the contact point. It includes `belt`.
    pub(super) velocity: Vec3,
    /// The velocity of a conveyor belt along the ground.
    pub(super) belt: Vec3,
    pub(super) material: Material,
}

impl GroundContact {
    /// Creates a contact with the surface of `hit`, at this point and with this normal.
    pub(super) fn new(hit: &Hit, point: Vec3, normal: Vec3) -> Self {
        let belt = hit.material.belt.reject_from_normalized(normal);
        Self {
            ground: Ground {
                surface: hit.surface,
                point,
                normal,
                vert: hit.vert,
            },
            velocity: hit.velocity + belt,
            belt,
            material: hit.material,
        }
    }
}

/// The up direction and the limits that decide which surfaces are ground.
#[derive(Clone, Copy)]
pub(super) struct GroundProbe {
    /// The unit vector opposite to gravity. The body's own up may lag behind it.
    pub(super) up: Vec3,
    /// The ground that the character stands on. The height of a step is measured from it.
    pub(super) footing: Option<GroundContact>,
    /// The character's velocity relative to its footing.
    pub(super) travel: Vec3,
    /// The cosine of the steepest walkable slope.
    min_walkable_cosine: f32,
    /// The rise over run of `max_slope`.
    pub(super) max_slope_tangent: f32,
    step_height: f32,
}

impl GroundProbe {
    pub(super) fn new(character: &Character, settings: &Settings) -> Self {
        let (sin, cos) = libm::sincosf((settings.max_slope + SLOPE_MARGIN).to_radians());
        // A character does not store its ground's material. The first probe of the tick finds it.
        let footing = character.ground.map(|ground| GroundContact {
            ground,
            velocity: character.ground_velocity,
            belt: Vec3::ZERO,
            material: Material::default(),
        });
        Self {
            up: character.gravity_up,
            footing,
            travel: character.velocity - character.ground_velocity,
            min_walkable_cosine: cos,
            max_slope_tangent: sin / cos,
            step_height: settings.step_height,
        }
    }

    /// Makes slopes of up to 75° walkable.
    pub(super) fn allow_steep_ground(&mut self) {
        self.min_walkable_cosine = self.min_walkable_cosine.min(STEEP_GROUND_COSINE);
    }

    /// Returns whether a character can stand on a surface with this normal.
    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.min_walkable_cosine
    }

    /// Returns whether a surface with this normal is walkable only after [`Self::allow_steep_ground`].
    pub(super) fn is_steep_ground(&self, normal: Vec3) -> bool {
        (STEEP_GROUND_COSINE..self.min_walkable_cosine).contains(&normal.dot(self.up))
    }

    /// Returns whether the character can walk straight onto `hit`. A wide body meets even a high
    /// step at a walkable angle, and must not.
    pub(super) fn is_floor(&self, body: &Body<'_>, hit: &Hit) -> bool {
        self.is_walkable(hit.normal) && !self.is_edge_of_high_step(body, hit)
    }

    /// Returns the coefficient of friction underfoot, if the character can slip there.
    pub(super) fn friction(&self) -> Option<f32> {
        self.footing?.material.friction
    }

    /// Tilts a horizontal velocity into the slope with this normal, keeping its speed and heading.
    pub(super) fn project_onto_slope(&self, horizontal: Vec3, normal: Vec3) -> Vec3 {
        let on_slope = horizontal - self.up * (horizontal.dot(normal) / self.up.dot(normal));
        on_slope.normalize_or_zero() * horizontal.length()
    }

    /// Returns the ground that the body touches: a walkable slope, a step, or a groove.
    pub(super) fn find_ground(&self, body: &Body<'_>) -> Option<GroundContact> {
        if let Some(hit) = body.touching().find(|hit| self.is_floor(body, hit)) {
            let normal = self.floor_normal(body, hit);
            return Some(GroundContact::new(hit, hit.point, normal));
        }
        body.touching()
            .find_map(|hit| self.find_step_underfoot(body, hit))
            .or_else(|| self.find_groove(body))
    }

    /// Returns the groove that the body rests in. Steep faces support a body between them if the
    /// line in which they meet is walkable.
    fn find_groove(&self, body: &Body<'_>) -> Option<GroundContact> {
        if body.touching().count() < 2 {
            return None;
        }
        let mut faces = HalfSpaces::default();
        for hit in body.touching().rev() {
            faces.add(hit.normal, hit.normal.dot(self.up));
        }
        let normal = faces.shortest_move()?.try_normalize()?;
        if !self.is_walkable(normal) {
            return None;
        }
        let flattest = body
            .touching()
            .max_by(|a, b| a.normal.dot(self.up).total_cmp(&b.normal.dot(self.up)))?;
        let point = body.center - normal * body.radius;
        Some(GroundContact::new(flattest, point, normal))
    }

    /// Lowers the body onto ground within `max_distance` metres. If there is none, the body stays
    /// where it is.
    pub(super) fn snap_to_ground(
        &self,
        body: &mut Body<'_>,
        max_distance: f32,
    ) -> Option<GroundContact> {
        let start = body.center;
        let mut distance_left = max_distance;
        for _ in 0..MAX_SNAP_ITERATIONS {
            distance_left -= body.shape_cast(-self.up, distance_left);
            if let Some(contact) = self.find_ground(body) {
                return Some(contact);
            }
            if distance_left <= body.slop() {
                break;
            }
            // The cast hit something steep, and there may be ground at the foot of it.
            let slide_distance = distance_left.min(body.radius * SNAP_SLIDE_RADII);
            distance_left -= slide_distance;
            body.translate(-self.up * slide_distance);
            if !self.depenetrate(body, None) {
                break;
            }
        }
        body.center = start;
        body.update_contacts();
        None
    }
}
