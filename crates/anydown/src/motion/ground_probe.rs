//! The ground probe: finds the ground under a capsule, and snaps the capsule onto it.
//!
//! [`GroundProbe::find_ground`] takes the first of these that the capsule touches:
//!
//! 1. A walkable slope, which is one no steeper than `max_slope`.
//! 2. The edge of a step, confirmed by one raycast onto its tread and another to the ground below.
//! 3. A groove between steep faces, if the line in which they meet is walkable.
//!
//! [`GroundProbe::snap_to_ground`] shape casts the capsule downward until one of those is found.

use glam::Vec3;

use super::body::Body;
use super::{Character, Ground, Settings};
use crate::collision::{Hit, Ray};
use crate::space::planes::HalfSpaces;

/// A body that moves away from the ground faster than this has left it, in m/s.
pub(super) const MAX_SEPARATION_SPEED: f32 = 0.5;
/// If gravity turns by more than this many radians in a substep, it is pulling toward other ground.
/// The character must then fall to that ground, and is not snapped to it.
pub(super) const MAX_SNAP_GRAVITY_TURN: f32 = 1.05;

/// The degrees added to `max_slope`, so that rounding never rejects a slope of exactly that angle.
const SLOPE_MARGIN: f32 = 0.1;
/// The cosine of the steepest walkable slope (75°) after [`GroundProbe::allow_steep_ground`].
const STEEP_GROUND_COSINE: f32 = 0.26;

/// A contact can be the edge of a step only if the up component of its normal exceeds this.
const MIN_STEP_EDGE_COSINE: f32 = 0.01;
/// The distances in from an edge at which to raycast for its tread, in metres. The first finds a
/// narrow rail, and the second reaches past a bevel.
const TREAD_INSETS: [f32; 2] = [0.02, 0.08];
/// The steepest tread that the raycast starts above, as rise over run.
const MAX_TREAD_TANGENT: f32 = 2.0;
/// The extra length at each end of the raycast for a tread, in metres.
const TREAD_RAY_MARGIN: f32 = 0.02;
/// The extra length of the raycast for the ground below a step, in metres.
const STEP_RAY_MARGIN: f32 = 0.01;

/// The maximum number of shape casts in one snap to the ground.
const MAX_SNAP_ITERATIONS: u32 = 24;
/// The distance that a snap slides down a steep face before it casts again, in body radii.
const SNAP_SLIDE_RADII: f32 = 0.25;
/// The maximum number of slope-aware depenetration moves, before the shortest move is used.
const MAX_DEPENETRATION_ITERATIONS: u32 = 6;
/// A move along the floor cannot leave a surface whose normal has a smaller component than this
/// along the floor.
const MIN_WALL_SINE: f32 = 0.05;

/// The ground that a probe found.
#[derive(Clone, Copy)]
pub(super) struct GroundContact {
    pub(super) ground: Ground,
    /// The ground's velocity at the contact point.
    pub(super) velocity: Vec3,
}

impl GroundContact {
    /// Creates a contact with the surface of `hit`, at this point and with this normal.
    pub(super) fn new(hit: &Hit, point: Vec3, normal: Vec3) -> Self {
        Self {
            ground: Ground {
                surface: hit.surface,
                point,
                normal,
                vert: hit.vert,
            },
            velocity: hit.velocity,
        }
    }
}

/// The up direction and the limits that decide which surfaces are ground.
#[derive(Clone, Copy)]
pub(super) struct GroundProbe {
    /// The unit vector opposite to gravity. The body's own up may lag behind it.
    pub(super) up: Vec3,
    /// The cosine of the steepest walkable slope.
    min_walkable_cosine: f32,
    /// The rise over run of `max_slope`.
    pub(super) max_slope_tangent: f32,
    step_height: f32,
}

impl GroundProbe {
    pub(super) fn new(character: &Character, settings: &Settings) -> Self {
        let (sin, cos) = libm::sincosf((settings.max_slope + SLOPE_MARGIN).to_radians());
        Self {
            up: character.gravity_up,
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

    /// Tilts a horizontal velocity into the slope with this normal, keeping its speed and heading.
    pub(super) fn project_onto_slope(&self, horizontal: Vec3, normal: Vec3) -> Vec3 {
        let on_slope = horizontal - self.up * (horizontal.dot(normal) / self.up.dot(normal));
        on_slope.normalize_or_zero() * horizontal.length()
    }

    /// Returns the ground that the body touches: a walkable slope, a step's edge, or a groove.
    pub(super) fn find_ground(&self, body: &Body<'_>) -> Option<GroundContact> {
        if let Some(hit) = body.touching().find(|hit| self.is_walkable(hit.normal)) {
            return Some(GroundContact::new(hit, hit.point, hit.normal));
        }
        body.touching()
            .find_map(|hit| self.find_step_edge(body, hit))
            .or_else(|| self.find_groove(body))
    }

    /// Returns `hit` as ground if it is the edge of a step.
    ///
    /// The capsule's round end touches an edge at a steep angle. The edge counts as ground if it
    /// has a tread behind it and ground at most one step below, so a cliff's edge does not.
    fn find_step_edge(&self, body: &Body<'_>, hit: &Hit) -> Option<GroundContact> {
        if hit.normal.dot(self.up) <= MIN_STEP_EDGE_COSINE {
            return None;
        }
        let inward = -hit
            .normal
            .reject_from_normalized(self.up)
            .normalize_or_zero();
        let tread = TREAD_INSETS.into_iter().find_map(|inset| {
            let height = inset * self.max_slope_tangent.min(MAX_TREAD_TANGENT) + TREAD_RAY_MARGIN;
            let origin = hit.point + inward * inset + self.up * height;
            self.raycast_walkable_ground(body, origin, height + TREAD_RAY_MARGIN)
        })?;
        let max_drop = body.radius + self.step_height + STEP_RAY_MARGIN;
        self.raycast_walkable_ground(body, body.center, max_drop)?;

        let tread_height = (tread.point - hit.point).dot(self.up).max(0.0);
        let point = hit.point + self.up * tread_height;
        Some(GroundContact::new(hit, point, self.up))
    }

    /// Raycasts down from `origin`, and returns the hit if it is walkable.
    fn raycast_walkable_ground(&self, body: &Body<'_>, origin: Vec3, length: f32) -> Option<Hit> {
        body.collision
            .cast(&Ray::new(origin, -self.up, length), body.time)
            .filter(|hit| hit.distance > 0.0 && self.is_walkable(hit.normal))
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

    /// Moves the body out of all overlaps, in the directions that suit a walker. Returns false if
    /// it cannot.
    ///
    /// The body moves straight up out of walkable ground, so that it does not creep downhill. If
    /// `floor_normal` is given, it moves along that floor out of steep surfaces, so that it does
    /// not climb them. If that fails, this falls back to [`Body::depenetrate`].
    pub(super) fn depenetrate(&self, body: &mut Body<'_>, floor_normal: Option<Vec3>) -> bool {
        let start = body.center;
        for _ in 0..MAX_DEPENETRATION_ITERATIONS {
            if body.is_clear() {
                return true;
            }
            let Some(offset) = self.depenetration_offset(body, floor_normal) else {
                break;
            };
            body.translate(offset);
        }
        if body.is_clear() {
            return true;
        }
        body.center = start;
        body.update_contacts();
        body.depenetrate()
    }

    /// Returns one move of [`Self::depenetrate`], if there is one shorter than the body's radius.
    fn depenetration_offset(&self, body: &Body<'_>, floor_normal: Option<Vec3>) -> Option<Vec3> {
        let mut lift_distance = 0.0;
        for hit in &body.contacts {
            if self.is_walkable(hit.normal) {
                lift_distance = (-hit.distance / hit.normal.dot(self.up)).max(lift_distance);
            }
        }
        let lift = self.up * lift_distance;

        let mut walls = HalfSpaces::default();
        for hit in body.contacts.iter().rev() {
            if floor_normal.is_some() && self.is_walkable(hit.normal) {
                continue;
            }
            let depth = -hit.distance - hit.normal.dot(lift);
            let outward = match floor_normal {
                Some(floor_normal) => hit.normal.reject_from_normalized(floor_normal),
                None => hit.normal,
            };
            let length = outward.length();
            if length > MIN_WALL_SINE {
                walls.add(outward / length, depth / length);
            } else if depth > body.slop() {
                return None;
            }
        }
        let offset = lift + walls.shortest_move()?;
        (offset.length() < body.radius).then_some(offset)
    }
}
