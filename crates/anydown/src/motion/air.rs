//! Flight. Within a tick the path is an exact parabola, and the change in gravity across the tick
//! corrects the velocity afterwards (velocity Verlet), so a jump is as high at any tick rate.

use glam::Vec3;

use super::tick::Tick;
use super::{Button, Event};

/// A body that moves away from ground faster than this, in metres a second, is not on it.
pub(super) const PARTING_SPEED: f32 = 0.5;

impl Tick<'_> {
    /// Whether a jump begins now, from a press on this tick or a little before it.
    pub(super) fn takes_jump(&mut self) -> bool {
        let (pressed, character) = (
            self.input.pressed.contains(Button::Jump),
            &mut *self.character,
        );
        if pressed {
            character.jump_wanted = self.settings.jump_buffer;
        }
        let jumps = (pressed || character.jump_wanted > 0.0)
            && (character.ground.is_some() || character.coyote > 0.0);
        if jumps {
            (character.jump_wanted, character.coyote) = (0.0, 0.0);
            self.leave_ground();
            self.events.push(Event::Jumped);
        }
        jumps
    }

    /// Takes off, or cuts a jump short if its button has been let go.
    pub(super) fn jump(&mut self) {
        let (up, speed) = (self.slopes.up, self.settings.jump_speed);
        let rise = self.own_velocity().dot(up);
        if self.takes_jump() {
            // Running uphill already rises, and a jump must still leave the slope.
            self.character.velocity += up * (speed - rise).max(speed * 0.5);
            self.character.rising = true;
        } else if self.character.rising && (rise <= 0.0 || !self.input.held.contains(Button::Jump))
        {
            self.character.velocity -= up * (rise.max(0.0) * (1.0 - self.settings.jump_cut));
            self.character.rising = false;
        }
    }

    /// Bends the flight toward `wish` without adding speed beyond it. With no wish, nothing brakes.
    pub(super) fn steer_in_air(&mut self, wish: Vec3, seconds: f32) {
        let up = self.slopes.up;
        let mut push = wish.normalize_or_zero() * (self.settings.air_acceleration * seconds);
        // Pushing against a steep slope would hold the body up on it.
        for hit in self
            .body
            .touching()
            .filter(|hit| hit.normal.dot(up) > 0.0 && !self.slopes.holds(hit.normal))
        {
            let outward = hit.normal.reject_from_normalized(up).normalize_or_zero();
            push -= outward * push.dot(outward).min(0.0);
        }
        if push != Vec3::ZERO {
            let level = self.own_velocity().reject_from_normalized(up);
            // Round a small planet, level keeps turning, and steering could pump a jump into an orbit.
            let run = self.settings.walk_speed * self.settings.sprint_factor.max(1.0);
            let affordable = (level.length_squared()
                + (2.0 * run * run - self.character.steering_gain).max(0.0))
            .sqrt();
            let steered =
                (level + push).clamp_length_max(level.length().max(wish.length().min(affordable)));
            let gain =
                self.character.steering_gain + steered.length_squared() - level.length_squared();
            self.character.steering_gain = gain.max(0.0);
            self.character.velocity += steered - level;
        }
    }

    /// Applies drag and the limit on falling speed.
    pub(super) fn resist(&mut self, seconds: f32) {
        let character = &mut *self.character;
        let drags = [
            (self.settings.air_drag, character.ground_velocity),
            (self.pull.drag, self.pull.drag_velocity),
        ];
        for (drag, still) in drags
            .into_iter()
            .filter(|&(drag, still)| drag > 0.0 && still.is_finite())
        {
            character.velocity = still + (character.velocity - still) * libm::expf(-drag * seconds);
        }
        let too_fast = -self.own_velocity().dot(self.slopes.up) - self.settings.max_fall_speed;
        if too_fast > 0.0 && self.pull.gravity != Vec3::ZERO {
            self.character.velocity += self.slopes.up * too_fast;
        }
    }

    /// Flies until the tick ends or `lands`, which is asked whenever something is touched, says so.
    pub(super) fn fly(&mut self, mut lands: impl FnMut(&mut Self) -> bool) {
        let (start, end) = (self.body.time, self.around.time + self.around.dt);
        let (seconds, gravity) = ((end - start) as f32, self.pull.gravity);
        self.resist(seconds * 0.5);
        let fastest = self
            .character
            .velocity
            .length()
            .max(self.own_velocity().length());
        let strides = self
            .body
            .strides((fastest + gravity.length() * seconds) * seconds);
        let each = seconds / strides as f32;
        for stride in 1..=strides {
            let (before, velocity) = (self.body.center, self.character.velocity);
            self.body.time = start + (end - start) * f64::from(stride) / f64::from(strides);
            self.character.velocity += gravity * each;
            self.resist(0.0);
            self.body
                .shift((velocity + self.character.velocity) * (0.5 * each));
            if !self.slopes.make_room(&mut self.body, None) {
                self.body.center = before;
                self.body.look();
                self.make_room();
                self.character.velocity = self
                    .body
                    .contacts
                    .first()
                    .map_or(Vec3::ZERO, |hit| hit.velocity);
            }
            if self.body.depth() < -self.body.slop() {
                continue;
            }
            if lands(self) {
                return;
            }
            let slid = self.body.slide(self.character.velocity);
            self.strike((slid - self.character.velocity).dot(self.slopes.up));
            self.character.velocity = slid;
        }
        self.feel();
        self.character.velocity += (self.pull.gravity - gravity) * (0.5 * seconds);
        self.resist(seconds * 0.5);
    }
}
