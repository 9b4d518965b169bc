//! The ride spring that the hull floats on: a critically damped spring, with implicit integration.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::foot::{self, Foot};
use super::ride_height;
use crate::collision::SurfaceId;
use crate::motion::Ground;
use crate::motion::ground_probe::MAX_SNAP_GRAVITY_TURN;
use crate::motion::tick::Tick;
use crate::space::quat;
use crate::space::turn::Turn;

/// The distance beyond a step that a grounded character probes for ground, in metres.
const GROUNDED_PROBE_MARGIN: f32 = 0.1;
/// The distance below its feet that an airborne character probes for ground, in metres.
const AIRBORNE_PROBE_DISTANCE: f32 = 0.002;
/// The steepest descent that the probe allows for, as rise over run.
const MAX_DESCENT_TANGENT: f32 = 1.0;
/// Ground whose normal has a smaller cosine (45°) with the last one is around a corner.
const CORNER_COSINE: f32 = 0.7;
/// The largest fraction of the gap under the hull that may close in one step.
const MAX_GAP_FRACTION: f32 = 0.5;
/// The rate at which an idle body returns to its rest point, per second.
const RETURN_RATE: f32 = 15.0;
/// The largest fraction of the way to its rest point that an idle body moves in one step.
const MAX_RETURN_FRACTION: f32 = 0.25;
/// An idle body that is pushed this many metres from its rest point takes a new one.
const MAX_RETURN_DISTANCE: f32 = 0.1;

/// The spring's state between steps. The serde names and the tuples are part of the stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Leg")]
pub(super) struct RideSpring {
    /// The spring's extension in metres on the previous grounded step, and the speed that it then
    /// added in m/s.
    #[serde(rename = "last")]
    previous_step: Option<(f32, f32)>,
    /// The surface that an idle body stands on, and the body's position in that surface's frame.
    /// With forces alone, it would drift.
    #[serde(rename = "stand")]
    rest_point: Option<(SurfaceId, Vec3)>,
}

/// The body's position and velocity relative to the ground, during one step.
pub(super) struct Suspension {
    /// The offset from the foot to the body's centre. It is zero when the spring is at rest.
    pub(super) offset: Vec3,
    /// The velocity relative to the ground, rotated with the change in the ground's normal.
    velocity: Vec3,
}

impl Suspension {
    /// Removes at once any speed that would bring the hull down on the ground within the step.
    /// If the spring did this, its force would continue after the hull had stopped, and bounce it.
    pub(super) fn apply_bump_stop(&mut self, tick: &mut Tick<'_>) {
        let Some(Ground { normal, .. }) = tick.character.ground else {
            return;
        };
        let gap = (ride_height(tick.settings) + self.offset.dot(tick.gravity_up())).max(0.0);
        let max_approach_speed = gap * MAX_GAP_FRACTION / tick.dt;
        let correction = normal * (-self.velocity.dot(normal) - max_approach_speed).max(0.0);
        self.velocity += correction;
        tick.character.velocity += correction;
    }
}

/// Bounces an airborne character off springy ground that its foot has reached. `offset` is from
/// the foot to the body.
fn try_bounce(tick: &mut Tick<'_>, foot: &Foot<'_>, offset: Vec3) -> bool {
    let springy = foot.sphere.touching().find(|hit| hit.material.bounce > 0.0);
    let Some(hit) = springy.filter(|hit| tick.bounce_off(hit, offset)) else {
        return false;
    };
    // The body is not moved back to the surface, so it needs the speed to climb there.
    let speed = (tick.character.velocity - hit.velocity).dot(hit.normal);
    let climb_energy = (tick.gravity().dot(hit.normal) * offset.dot(hit.normal)).max(0.0);
    tick.character.velocity += hit.normal * ((speed * speed + 2.0 * climb_energy).sqrt() - speed);
    true
}

/// Takes away the downward speed that following its foot round an edge has given a body. That would
/// turn a drop into a dive.
fn level_off(tick: &mut Tick<'_>) {
    let up = tick.gravity_up();
    let velocity = tick.relative_velocity();
    if velocity.dot(up) < 0.0 && tick.wish_velocity() != Vec3::ZERO {
        let heading = velocity.reject_from_normalized(up).normalize_or_zero();
        let speed = velocity.length().min(tick.wish_velocity().length());
        let horizontal = heading * speed.max(velocity.dot(heading));
        tick.character.velocity = tick.character.ground_velocity + horizontal;
    }
}

impl RideSpring {
    /// Runs the ground probe, and lands on the ground, stays on it or leaves it.
    pub(super) fn probe_ground(&mut self, tick: &mut Tick<'_>) -> Suspension {
        let old_ground = tick.character.ground;
        let up = tick.gravity_up();
        let facing = tick.character.facing;
        let gravity_turn = Turn::between(tick.character.gravity_up, up, facing);
        let sticks_to_ground = old_ground.is_some() && gravity_turn.angle < MAX_SNAP_GRAVITY_TURN;
        let max_drop = if sticks_to_ground {
            let distance = tick.relative_velocity().length() * tick.dt;
            let slope_drop = distance * tick.probe.max_slope_tangent.min(MAX_DESCENT_TANGENT);
            tick.settings.step_height + slope_drop + GROUNDED_PROBE_MARGIN * tick.body.scale
        } else {
            AIRBORNE_PROBE_DISTANCE * tick.body.scale
        };
        let foot = foot::probe(tick, max_drop);
        let offset = tick.body.center - foot.sphere.center;

        // An airborne character lands only on ground that it is not moving away from.
        let contact = foot.contact.filter(|contact| {
            let normal_speed =
                (tick.character.velocity - contact.velocity).dot(contact.ground.normal);
            old_ground.is_some() || normal_speed <= 0.0
        });
        let contact = contact.filter(|_| old_ground.is_some() || !try_bounce(tick, &foot, offset));
        if !sticks_to_ground {
            *self = Self::default();
        }
        let Some(mut contact) = contact else {
            if sticks_to_ground && tick.probe.friction().is_none() {
                level_off(tick);
            }
            tick.leave_ground();
            return Suspension {
                offset,
                velocity: Vec3::ZERO,
            };
        };

        if let Some(frame) = tick
            .body
            .collision
            .frame(contact.ground.surface, tick.body.time)
        {
            contact.velocity = frame.velocity_at(tick.body.center) + contact.belt;
        }
        let mut velocity = tick.character.velocity - contact.velocity;
        if let Some(old_ground) = old_ground {
            let normal = contact.ground.normal;
            velocity = Turn::between(old_ground.normal, normal, facing).whole() * velocity;
            if old_ground.normal.dot(normal) < CORNER_COSINE {
                *self = Self::default();
            }
        } else {
            tick.report_landing(-velocity.dot(contact.ground.normal));
        }
        tick.set_grounded(contact);
        Suspension { offset, velocity }
    }

    /// Returns the velocity that the body should have at the end of a step on `ground`. This also
    /// turns the character with spinning ground.
    pub(super) fn target_velocity(
        &mut self,
        tick: &mut Tick<'_>,
        ground: &Ground,
        suspension: &Suspension,
    ) -> Vec3 {
        let normal = ground.normal;
        let along_ground = suspension.velocity.reject_from_normalized(normal);
        let heading = along_ground
            .reject_from_normalized(tick.gravity_up())
            .normalize_or_zero();
        let mut standing = tick.body.clone();
        standing.translate(-suspension.offset);
        let horizontal = tick.accelerate_on_foot(&standing, heading * along_ground.length());
        let wanted = tick.probe.project_onto_slope(horizontal, normal);
        let mut velocity = tick.limit_to_friction(along_ground, wanted)
            + normal * self.step_spring(tick, suspension, normal);
        if tick.probe.friction().is_some() {
            self.rest_point = None;
            return tick.character.ground_velocity + velocity;
        }
        let belt = (tick.probe.footing).map_or(Vec3::ZERO, |footing| footing.belt);

        let frame_at = |time: f64| tick.body.collision.frame(ground.surface, time);
        let end_time = tick.body.time + tick.surroundings.dt;
        let Some((frame, next_frame)) = frame_at(tick.body.time).zip(frame_at(end_time)) else {
            return tick.character.ground_velocity + velocity;
        };
        let local_center = frame.pose.to_local(tick.body.center);
        if horizontal == Vec3::ZERO && belt == Vec3::ZERO {
            let rest_point = self.update_rest_point(ground.surface, local_center, tick.body.scale);
            let to_rest_point =
                (frame.pose.rotation * (rest_point - local_center)).reject_from_normalized(normal);
            let rate = RETURN_RATE.min(MAX_RETURN_FRACTION / tick.dt);
            if to_rest_point.length() > tick.body.rounding() {
                velocity += to_rest_point * rate;
            }
        } else {
            self.rest_point = None;
        }

        let yaw = frame.spin.dot(tick.body.up) * tick.dt;
        tick.character.facing = quat::from_axis_angle(tick.body.up, yaw) * tick.character.facing;
        next_frame.velocity_at(next_frame.pose.to_world(local_center)) + belt + velocity
    }

    /// Lets an idle body stay wherever it now is.
    pub(super) fn forget_rest_point(&mut self) {
        self.rest_point = None;
    }

    /// Returns the rest point of an idle body. It becomes `local_center` unless the old one is
    /// nearby on the same surface.
    fn update_rest_point(&mut self, surface: SurfaceId, local_center: Vec3, scale: f32) -> Vec3 {
        if let Some((old_surface, point)) = self.rest_point
            && old_surface == surface
            && point.distance(local_center) < MAX_RETURN_DISTANCE * scale
        {
            return point;
        }
        self.rest_point = Some((surface, local_center));
        local_center
    }

    /// Advances the spring by one step, and returns the new speed along `normal`. The step is
    /// solved for its end state, so the spring is stable at any stiffness.
    fn step_spring(&mut self, tick: &Tick<'_>, suspension: &Suspension, normal: Vec3) -> f32 {
        let frequency = tick.settings.ride_spring;
        let dt = tick.dt;
        let normal_speed = suspension.velocity.dot(normal);
        let extension = suspension.offset.dot(tick.gravity_up()) * normal.dot(tick.gravity_up());
        // Far from the origin, an idle body would hunt for a height that it cannot represent.
        let is_rounding = |length: f32| length.abs() <= tick.body.rounding();
        let was_settled = self.previous_step.is_some_and(|(old, _)| is_rounding(old));
        if self.rest_point.is_some() && was_settled && is_rounding(extension) {
            self.previous_step = Some((extension, 0.0));
            return 0.0;
        }
        // Damping the rate of extension, and not the body's speed, lets the body climb stairs
        // without lagging behind them.
        let extension_rate = match self.previous_step {
            Some((old_extension, added_speed)) => {
                (extension - old_extension) / dt + added_speed * 0.5
            }
            None => normal_speed,
        };
        let damping = frequency * (2.0 + frequency * dt);
        let added_speed = -(frequency * frequency * extension + damping * extension_rate) * dt
            / (1.0 + damping * dt);
        self.previous_step = Some((extension, added_speed));
        normal_speed + added_speed
    }
}
