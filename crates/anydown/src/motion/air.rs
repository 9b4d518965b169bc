//! Movement in the air: air control, drag, and move and slide with velocity Verlet integration.
//!
//! [`Tick::move_and_slide`] takes these steps:
//!
//! 1. Apply half of the tick's drag.
//! 2. Split the move into substeps. In each one, move along the exact parabola for the gravity at
//!    the start of the tick, depenetrate, and then land or slide along what was hit.
//! 3. Sample gravity again, and correct the velocity by half of the change.
//! 4. Apply the other half of the drag.
//!
//! Because the path is an exact parabola, a jump has the same height at any tick rate.

use glam::Vec3;

use super::tick::Tick;

impl Tick<'_> {
    /// Steers toward `wish_velocity`, without adding speed beyond it. A zero wish does not brake.
    pub(super) fn apply_air_control(&mut self, wish_velocity: Vec3, dt: f32) {
        let up = self.gravity_up();
        let mut steering =
            wish_velocity.normalize_or_zero() * (self.settings.air_acceleration * dt);
        // Pushing against a steep slope would hold the body up on it.
        for hit in self.body.touching() {
            if hit.normal.dot(up) > 0.0 && !self.probe.is_walkable(hit.normal) {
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
                self.character.velocity = medium_velocity + relative * libm::expf(-drag * dt);
            }
        }
        let up = self.gravity_up();
        let excess_speed = -self.relative_velocity().dot(up) - self.settings.max_fall_speed;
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
        let gravity = self.gravity();
        self.apply_drag(duration * 0.5);

        let max_distance = (self.substep_speed() + gravity.length() * duration) * duration;
        for substep in self.substeps(max_distance) {
            let start_center = self.body.center;
            let start_velocity = self.character.velocity;
            self.body.time = substep.end_time;
            self.character.velocity += gravity * substep.dt;
            // No time passes here, so this only limits the fall speed.
            self.apply_drag(0.0);
            self.body
                .translate((start_velocity + self.character.velocity) * (0.5 * substep.dt));

            if !self.probe.depenetrate(&mut self.body, None) {
                self.undo_move(start_center);
                let nearest = self.body.contacts.first();
                self.character.velocity = nearest.map_or(Vec3::ZERO, |hit| hit.velocity);
            }
            if self.body.penetration_depth() < -self.body.slop() {
                continue;
            }
            if try_land(self) {
                return;
            }
            let slide_velocity = self.body.slide_velocity(self.character.velocity);
            self.record_impact((slide_velocity - self.character.velocity).dot(self.gravity_up()));
            self.character.velocity = slide_velocity;
        }

        self.sample_gravity();
        let gravity_change = self.gravity() - gravity;
        self.character.velocity += gravity_change * (0.5 * duration);
        self.apply_drag(duration * 0.5);
    }
}
