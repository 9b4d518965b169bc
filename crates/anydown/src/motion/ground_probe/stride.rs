//! One substep along the ground: move and slide, with step-up and ground snapping.
//!
//! 1. If the move has gone into a step, repeat it from higher up, and come down on the step.
//! 2. Otherwise depenetrate along the floor, so that walls are not climbed, and snap down to the ground.

use glam::Vec3;

use super::{GroundContact, GroundProbe, MIN_WALL_SINE, SLIDE_SLACK};
use crate::collision::Hit;
use crate::motion::body::Body;
use crate::space::planes::HalfSpaces;

/// The extra height to which the body is raised when it steps up, in units of [`Body::slop`].
const STEP_CLEARANCE_SLOPS: f32 = 4.0;
/// A wall accounts for a push if their directions have more than this cosine (60°).
const SAME_PUSH_COSINE: f32 = 0.5;

/// The result of [`GroundProbe::step_up`].
pub(in crate::motion) struct StepUp {
    pub(in crate::motion) contact: GroundContact,
    /// The horizontal offset by which something held the body back, such as a ceiling that is too
    /// low for the step.
    pub(in crate::motion) pushback: Vec3,
}

impl GroundProbe {
    /// If the body has moved from `start` into a step, repeats the move from higher up: up, forward
    /// and down again. Otherwise the body stays where it is.
    pub(in crate::motion) fn step_up(&self, body: &mut Body<'_>, start: Vec3) -> Option<StepUp> {
        let lift = body
            .overlapping()
            .filter(|hit| !self.is_walkable(hit.normal))
            .filter_map(|hit| self.lift_to_clear(body, hit))
            .reduce(f32::max)?;
        let displacement = body.center - start;
        let height = lift + displacement.dot(self.up) + body.slop() * STEP_CLEARANCE_SLOPS;

        let mut raised = body.clone();
        raised.center = start;
        raised.update_contacts();
        let height = raised.shape_cast(self.up, height.max(0.0));
        raised.translate(displacement.reject_from_normalized(self.up));
        let target = raised.center;
        if !self.depenetrate(&mut raised, Some(self.up)) {
            return None;
        }
        let max_drop = height - displacement.dot(self.up).min(0.0) + raised.contact_margin();
        let contact = self.snap_to_ground(&mut raised, max_drop)?;
        let pushback = (raised.center - target).reject_from_normalized(self.up);
        *body = raised;
        Some(StepUp { contact, pushback })
    }

    /// Returns a height in metres that lifts the body clear of `hit`, if that belongs to a step.
    fn lift_to_clear(&self, body: &Body<'_>, hit: &Hit) -> Option<f32> {
        let tread = self.find_step(body, hit)?;
        let onto_tread = (tread.edge - body.center).dot(self.up) + body.radius;
        let cosine = hit.normal.dot(self.up);
        if cosine * onto_tread > -hit.distance {
            Some(-hit.distance / cosine)
        } else {
            Some(onto_tread)
        }
    }

    /// Lowers the body onto ground that is at most a step below its footing, after a move of
    /// `distance` metres. If there is none, the body stays where it is.
    pub(in crate::motion) fn step_down(
        &self,
        body: &mut Body<'_>,
        distance: f32,
    ) -> Option<GroundContact> {
        let slope_drop = distance * self.max_slope_tangent;
        let start = body.center;
        let max_distance = self.step_height.max(slope_drop) + body.contact_margin();
        let contact = self.snap_to_ground(body, max_distance)?;

        // A body that is rounding an edge is already lower than its footing.
        let is_too_deep = |footing: GroundContact| {
            let offset = footing.ground.point - contact.ground.point;
            let drop = offset.dot(self.up).min(offset.dot(footing.ground.normal));
            drop > max_distance + slope_drop
        };
        let has_dropped = start.distance(body.center) > body.max_substep();
        if has_dropped && self.footing.is_some_and(is_too_deep) {
            body.center = start;
            body.update_contacts();
            return None;
        }
        Some(contact)
    }

    /// Slides the `velocity` of a character on foot along whatever it cannot walk onto.
    pub(in crate::motion) fn slide_along_walls(
        &self,
        body: &Body<'_>,
        contact: &GroundContact,
        velocity: Vec3,
        pushback: Vec3,
    ) -> Vec3 {
        contact.slide_along(body, velocity, pushback, |hit| self.is_wall(body, hit))
    }

    /// Returns whether a character on foot can neither walk nor step onto `hit`.
    pub(in crate::motion) fn is_wall(&self, body: &Body<'_>, hit: &Hit) -> bool {
        !self.is_floor(body, hit) && self.find_step(body, hit).is_none()
    }
}

impl GroundContact {
    /// Returns `velocity` without the part that points into touched contacts that are walls, or
    /// against `pushback`. It stays in the plane of this ground.
    pub(in crate::motion) fn slide_along(
        &self,
        body: &Body<'_>,
        velocity: Vec3,
        pushback: Vec3,
        is_wall: impl Fn(&Hit) -> bool,
    ) -> Vec3 {
        let along_ground = |vector: Vec3| vector.reject_from_normalized(self.ground.normal);
        let mut unexplained_push = (pushback.length() > body.slop() * 2.0)
            .then(|| along_ground(pushback).normalize_or_zero());
        let slack = velocity.distance(self.velocity) * SLIDE_SLACK;
        let mut walls = HalfSpaces::default();
        for hit in body.touching().rev() {
            let outward = along_ground(hit.normal);
            if outward.length() <= MIN_WALL_SINE || !is_wall(hit) {
                continue;
            }
            let outward = outward.normalize();
            walls.add(outward, outward.dot(hit.velocity - velocity) - slack);
            unexplained_push.take_if(|push| push.dot(outward) > SAME_PUSH_COSINE);
        }
        if let Some(outward) = unexplained_push {
            walls.add(outward, outward.dot(self.velocity - velocity));
        }
        match walls.shortest_move() {
            Some(Vec3::ZERO) => velocity,
            Some(change) if change.length() <= body.max_push_speed(velocity) => velocity + change,
            _ => self.velocity,
        }
    }
}
