//! Movement in the air: air control, drag, and move and slide with velocity Verlet integration.
//!
//! [`Tick::move_and_slide`] takes these steps:
//!
//! 1. Apply half of the tick's drag.
//! 2. Split the move into substeps. In each one, move along the exact parabola for the gravity at
//!    the start of the tick, depenetrate, and then bounce, land or slide along what was hit.
//! 3. Sample gravity again, and correct the velocity by half of the change.
//! 4. Apply the other half of the drag.
//!
//! Because the path is an exact parabola, a jump has the same height at any tick rate.

use glam::Vec3;

use super::ground_probe::MIN_WALL_SINE;
use super::tick::Tick;
use super::{ControllerKind, Event};
use crate::collision::Hit;

/// A character that would rebound more slowly than this does not bounce, in m/s.
const MIN_BOUNCE_SPEED: f32 = 1.0;
/// A surface that leans back by a smaller sine than this is upright, to within rounding.
const MAX_UPRIGHT_SINE: f32 = 1e-3;

impl Tick<'_> {
    /// Steers toward `wish_velocity`, without adding speed beyond it. A zero wish does not brake.
    pub(super) fn apply_air_control(&mut self, wish_velocity: Vec3, dt: f32) {
        let up = self.gravity_up();
        let mut steering =
            wish_velocity.normalize_or_zero() * (self.settings.air_acceleration * dt);
        // Pushing against a steep slope would hold the body up on it.
        for hit in self.body.touching() {
            if hit.normal.dot(up) > MAX_UPRIGHT_SINE && !self.probe.is_walkable(hit.normal) {
                let outward = hit.normal.reject_from_normalized(up).normalize_or_zero();
                steering -= outward * steering.dot(outward).min(0.0);
            }
        }
        if steering == Vec3::ZERO {
            return;
        }

        // Around a small planet the horizontal plane keeps turning, so unlimited steering could
        // pump a jump into an orbit. Each flight therefore has a budget of squared speed.
        let horizontal = self.relative_velocity().reject_from_normalized(up);
        let run_speed = self.settings.walk_speed * self.settings.sprint_factor.max(1.0);
        let budget_left = (2.0 * run_speed * run_speed - self.character.steering_gain).max(0.0);
        let speed_in_budget = (horizontal.length_squared() + budget_left).sqrt();
        let max_speed = horizontal
            .length()
            .max(wish_velocity.length().min(speed_in_budget));
        let steered = (horizontal + steering).clamp_length_max(max_speed);
        let gain =
            self.character.steering_gain + steered.length_squared() - horizontal.length_squared();
        self.character.steering_gain = gain.max(0.0);
        self.character.velocity += steered - horizontal;
    }

    /// Applies the character's own drag and the field's for `dt` seconds, and then limits the
    /// fall speed.
    pub(super) fn apply_drag(&mut self, dt: f32) {
        let drags = [
            (self.settings.air_drag, self.character.ground_velocity),
            (self.gravity_sample.drag, self.gravity_sample.drag_velocity),
        ];
        for (drag, medium_velocity) in drags {
            if drag > 0.0 && medium_velocity.is_finite() {
                let relative = self.character.velocity - medium_velocity;
                let kept = libm::expf(-drag * dt);
                self.character.velocity = medium_velocity + relative * kept;
                // The energy that drag takes may be steered back.
                self.character.steering_gain *= kept * kept;
            }
        }
        let up = self.gravity_up();
        let max_speed =
            self.settings.max_fall_speed + self.character.frame_memory.excess_fall_speed;
        let excess_speed = -self.relative_velocity().dot(up) - max_speed;
        if excess_speed > 0.0 && self.gravity() != Vec3::ZERO {
            self.character.velocity += up * excess_speed;
        }
    }

    /// Moves through the air until the tick ends or the character lands.
    ///
    /// `try_land` is called after each substep that touches something, and returns whether the
    /// character has landed.
    pub(super) fn move_and_slide(&mut self, mut try_land: impl FnMut(&mut Self) -> bool) {
        let duration = self.time_left();
        let is_held_up = self.character.contact_memory.is_held_up;
        if is_held_up {
            // A character that is being crushed from below can only crawl out.
            self.character.velocity = self.character.ground_velocity + self.wish_velocity();
        }
        let weight = if is_held_up { 0.0 } else { 1.0 };
        let gravity = self.gravity() * weight;
        self.apply_drag(duration * 0.5);

        let max_distance = (self.substep_speed() + gravity.length() * duration) * duration;
        for substep in self.substeps(max_distance) {
            let start_center = self.body.center;
            let start_velocity = self.character.velocity;
            self.body.time = substep.end_time;
            self.character.velocity += self.flight_acceleration(gravity, substep.dt) * substep.dt;
            // No time passes here, so this only limits the fall speed.
            self.apply_drag(0.0);
            self.body
                .translate((start_velocity + self.character.velocity) * (0.5 * substep.dt));

            let target = self.body.center;
            let incoming = self.character.velocity;
            if !self.resolve_move(start_center, None, substep.dt) {
                self.character.velocity =
                    self.body.closest_surface_velocity(self.character.velocity);
                self.record_collision(incoming);
            }
            if self.body.penetration_depth() < -self.body.slop() {
                continue;
            }
            if self.try_bounce(target, substep.dt) {
                continue;
            }
            if try_land(self) {
                return;
            }
            self.slide();
        }

        self.sample_gravity();
        let gravity_change = self.gravity() * weight - gravity;
        self.character.velocity += gravity_change * (0.5 * duration);
        self.apply_drag(duration * 0.5);
    }

    /// Returns the mean acceleration in `dt` seconds of free flight: `gravity`, and the Coriolis
    /// acceleration at the midpoint.
    pub(super) fn flight_acceleration(&self, gravity: Vec3, dt: f32) -> Vec3 {
        let sample = &self.gravity_sample;
        if sample.spin == Vec3::ZERO {
            return gravity;
        }
        let velocity = self.character.velocity;
        let midpoint_velocity = velocity + (gravity + sample.coriolis(velocity)) * (0.5 * dt);
        gravity + sample.coriolis(midpoint_velocity)
    }

    /// Bounces off a touched surface that is springy. Returns whether the character did.
    ///
    /// The substep of `dt` seconds took the body to `target`, inside the surface. The bounce is made
    /// where the path met the surface: made from where depenetration left the body, each one on a
    /// round planet would add angular momentum.
    fn try_bounce(&mut self, target: Vec3, dt: f32) -> bool {
        let springy = self.body.touching().find(|hit| hit.material.bounce > 0.0);
        let Some(&hit) = springy else {
            return false;
        };
        let gravity = self.gravity();
        let incoming = self.character.velocity;
        let overshoot = target - self.body.center;
        let depth = -overshoot.dot(hit.normal);
        let closing_speed = (hit.velocity - incoming).dot(hit.normal);
        let speed_squared = closing_speed * closing_speed + 2.0 * gravity.dot(hit.normal) * depth;
        let since_touch = 2.0 * depth / (closing_speed + speed_squared.sqrt());
        let travel = |start_velocity: Vec3| {
            (start_velocity - hit.velocity + gravity * (0.5 * since_touch)) * since_touch
        };

        if !(0.0..=dt).contains(&since_touch) || self.body.touching().count() > 1 {
            return self.bounce_off(&hit, overshoot);
        }
        let at_touch = incoming - gravity * since_touch;
        let mut body = self.body.clone();
        body.translate(overshoot - travel(at_touch));
        let Some(&touch) = (body.contacts.first()).filter(|first| first.surface == hit.surface)
        else {
            return self.bounce_off(&hit, overshoot);
        };
        self.character.velocity = at_touch;
        if !self.bounce_off(&touch, Vec3::ZERO) {
            self.character.velocity = incoming;
            return false;
        }
        body.translate(travel(self.character.velocity));
        if body.is_clear() {
            self.body = body;
            self.character.velocity += gravity * since_touch;
        }
        true
    }

    /// Bounces off `hit`, unless the rebound would be too slow. Returns whether the character did.
    pub(super) fn bounce_off(&mut self, hit: &Hit, overshoot: Vec3) -> bool {
        let closing_speed = (hit.velocity - self.character.velocity).dot(hit.normal);
        // The speed that gravity added beyond the surface would make each bounce too high.
        let extra_energy = self.gravity().dot(hit.normal) * overshoot.dot(hit.normal);
        let speed = (closing_speed * closing_speed - 2.0 * extra_energy)
            .max(0.0)
            .sqrt();
        let rebound_speed = speed * hit.material.bounce;
        if closing_speed <= 0.0 || rebound_speed < MIN_BOUNCE_SPEED * self.body.scale {
            return false;
        }
        self.character.velocity += hit.normal * (closing_speed + rebound_speed);
        self.character.can_cut_jump = false;
        self.character.steering_gain = 0.0;
        self.record_impact_on(speed - rebound_speed, Vec3::ZERO);
        self.events.push(Event::Bounced { speed });
        true
    }

    /// Removes the velocity that points into touched surfaces, and applies their friction.
    fn slide(&mut self) {
        let incoming = self.character.velocity;
        self.character.velocity = self.body.slide_velocity(incoming);
        self.record_collision(incoming);

        self.cancel_edge_boost(incoming);

        let change = self.character.velocity - incoming;
        for hit in self.body.touching() {
            if let Some(friction) = hit.material.friction {
                let slip = (self.character.velocity - hit.carry_velocity())
                    .reject_from_normalized(hit.normal);
                let max_change = friction * change.dot(hit.normal).max(0.0);
                self.character.velocity -= slip.clamp_length_max(max_change);
            }
        }
    }

    /// Keeps a character on foot from being thrown upward by the edge of a step, off which its round
    /// end has slid. It loses speed toward the edge instead.
    fn cancel_edge_boost(&mut self, incoming: Vec3) {
        if self.effects.controller != Some(ControllerKind::Walker) {
            return;
        }
        let up = self.gravity_up();
        for hit in self.body.touching() {
            let rising_speed = (self.character.velocity - hit.velocity).dot(up);
            let boost = rising_speed - (incoming - hit.velocity).dot(up).max(0.0);
            let outward = hit.normal.reject_from_normalized(up);
            if boost > 0.0
                && outward.length() > MIN_WALL_SINE
                && self.probe.tread_behind_edge(&self.body, hit).is_some()
            {
                let slowing = boost * hit.normal.dot(up) / outward.length_squared();
                self.character.velocity += outward * slowing - up * boost;
            }
        }
    }

    /// Records the impact of a collision that has changed the velocity from `incoming`.
    fn record_collision(&mut self, incoming: Vec3) {
        let change = self.character.velocity - incoming;
        self.record_impact_on(change.length(), change.normalize_or_zero());
    }
}
