//! What a move can do to the character.

use glam::Vec3;

use super::MoveContext;
use crate::collision::Sweep;
use crate::motion::character::sanitize_velocity;
use crate::motion::{Button, Event, Stance};
use crate::space::turn::across;

impl MoveContext<'_, '_> {
    /// Sets the velocity in world space.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.tick.character.velocity = sanitize_velocity(velocity);
        }
    }

    /// Sets the velocity that speed limits and air control are relative to, as standing on moving
    /// ground does.
    pub fn set_ground_velocity(&mut self, velocity: Vec3) {
        if velocity.is_finite() {
            self.tick.character.ground_velocity = sanitize_velocity(velocity);
        }
    }

    /// Takes the character off the ground, and ends any jump. A driver may give it the stance
    /// `Swimming`, `Rail`, `Climbing` or `Mantling`; any other counts as `Airborne`.
    pub fn leave_ground(&mut self, stance: Stance) {
        if self.character().is_knocked_down() {
            return;
        }
        self.tick.leave_ground();
        let character = &mut *self.tick.character;
        character.coyote_timer = 0.0;
        character.can_cut_jump = false;
        character.steering_gain = 0.0;
        let is_own_stance = !matches!(stance, Stance::Grounded | Stance::Vert | Stance::Ragdoll);
        if is_own_stance && character.moves.driver.is_some() {
            character.stance = stance;
        }
    }

    /// Stands the character on ground that is at most `max_drop` metres below it. Returns false,
    /// and does nothing, if there is none. From the air, this is a landing.
    pub fn land(&mut self, max_drop: f32) -> bool {
        if self.character().is_knocked_down() || !max_drop.is_finite() {
            return false;
        }
        let tick = &mut *self.tick;
        tick.body.update_contacts();
        let Some(contact) = tick.probe.snap_to_ground(&mut tick.body, max_drop.max(0.0)) else {
            return false;
        };
        let was_airborne = tick.character.stance == Stance::Airborne;
        let normal = contact.ground.normal;
        let relative = tick.character.velocity - contact.velocity;
        tick.character.velocity = contact.velocity + relative.reject_from_normalized(normal);
        tick.set_grounded(contact);
        if was_airborne {
            tick.report_landing(-relative.dot(normal));
        }
        true
    }

    /// Returns whether the controller would jump now if asked: on the ground, or in coyote time.
    pub fn can_jump(&self) -> bool {
        self.character().ground.is_some() || self.character().coyote_timer > 0.0
    }

    /// Returns whether jump was pressed on this tick or is still buffered, and has not been used.
    pub fn wants_jump(&self) -> bool {
        self.input().pressed.contains(Button::Jump) || self.character().jump_buffer_timer > 0.0
    }

    /// Uses up the press of jump, and leaves at `velocity` with an [`Event::Jumped`].
    pub fn jump(&mut self, velocity: Vec3) {
        self.leave_ground(Stance::Airborne);
        self.set_velocity(velocity);
        self.tick.input.pressed.set(Button::Jump, false);
        self.tick.character.jump_buffer_timer = 0.0;
        self.tick.events.push(Event::Jumped);
    }

    /// Lets a release of the button cut the current jump short, by `jump_cut`.
    pub fn allow_jump_cut(&mut self) {
        self.tick.character.can_cut_jump = true;
        self.tick.remember_rise();
    }

    /// Multiplies the speed that the stick asks for on foot, for this tick.
    pub fn scale_speed(&mut self, factor: f32) {
        if factor.is_finite() {
            self.tick.effects.speed_factor *= factor;
        }
    }

    /// Makes a controller on foot move at exactly this horizontal velocity for this tick, relative
    /// to its ground. It still follows slopes and steps, and still falls.
    pub fn run_at(&mut self, velocity: Vec3) {
        if !velocity.is_finite() {
            return;
        }
        let up = self.up();
        let horizontal = sanitize_velocity(velocity).reject_from_normalized(up);
        self.tick.effects.forced_velocity = Some(horizontal);
        if self.character().ground.is_none() {
            let current = self.tick.relative_velocity().reject_from_normalized(up);
            self.tick.character.velocity += horizontal - current;
        }
    }

    /// Applies one tick of the ordinary air control, for a move that advances the body itself.
    pub fn steer_in_air(&mut self) {
        let wish_velocity = self.tick.wish_velocity();
        self.tick.apply_air_control(wish_velocity, self.tick.dt);
    }

    /// Sets the height of the capsule until it is set again, and keeps the feet where they are.
    /// `None` is the height in the settings, which is also the maximum.
    ///
    /// Returns false, and changes nothing, if there is no room to grow, or to lift the characters
    /// above.
    pub fn set_height(&mut self, height: Option<f32>) -> bool {
        let settings = self.settings();
        let old_override = self.character().height_override;
        self.tick.character.height_override = height.filter(|height| height.is_finite());
        let segment_length = self.height() - settings.radius * 2.0;

        let body = &mut self.tick.body;
        let growth = segment_length - body.segment_length;
        if growth > 0.0 {
            // Only the head is tested, since a hover character's feet may dip into the ground.
            let mut head = body.clone();
            head.center += body.up * body.segment_length;
            head.segment_length = 0.0;
            head.update_contacts();
            let max_depth = head.penetration_depth().max(0.0) + head.slop();
            let rise = Sweep::new(head.capsule(), body.up * growth, body.time..body.time);
            head.segment_length = growth;
            head.update_contacts();
            if head.penetration_depth() > max_depth || !body.collision.can_lift_characters(&rise) {
                self.tick.character.height_override = old_override;
                return false;
            }
        }
        if growth != 0.0 {
            body.segment_length = segment_length;
            body.update_contacts();
        }
        true
    }

    /// Turns the body at once to face `direction`. The stick's directions do not change, and the
    /// body turns back on the first tick on which no move calls this.
    pub fn face(&mut self, direction: Vec3) {
        if direction.is_finite() && direction.cross(self.body_up()) != Vec3::ZERO {
            self.tick.set_facing(across(direction, self.body_up()));
            self.tick.effects.has_faced = true;
        }
    }

    /// Turns the body and the stick's directions to the left by this many degrees.
    pub fn turn(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.tick.yaw(degrees.to_radians());
        }
    }

    /// Rotates the body toward `up` at `righting_speed`, as far as there is room. Unless this is
    /// called, a body that a move has advanced turns upright afterwards.
    pub fn align(&mut self, up: Vec3) {
        if let Some(up) = up.try_normalize() {
            self.tick.body.update_contacts();
            self.tick.align_body(up, self.settings().righting_speed);
            self.tick.effects.has_aligned = true;
        }
    }

    /// Advances the body to the end of the tick at its velocity, with no gravity, sliding along
    /// whatever it meets. The controller then does not move it, and nor does a second call.
    ///
    /// Returns the greatest speed that was lost into a surface, for [`Self::impact`].
    pub fn slide(&mut self) -> f32 {
        let tick = &mut *self.tick;
        if std::mem::replace(&mut tick.effects.has_moved, true) {
            return 0.0;
        }
        if tick.character.ground.is_some() {
            tick.leave_ground();
        }
        let mut lost_speed = 0.0_f32;
        for substep in tick.substeps(tick.substep_speed() * tick.time_left()) {
            let start_center = tick.body.center;
            let velocity = tick.character.velocity;
            tick.body.time = substep.end_time;
            tick.body.translate(velocity * substep.dt);
            if !tick.try_shortest_depenetration(substep.dt) {
                tick.undo_move(start_center);
            }
            if tick.body.touching().next().is_some() {
                tick.character.velocity = tick.body.slide_velocity(velocity);
                let (normal, change) = (tick.character.velocity - velocity).normalize_and_length();
                if change > lost_speed {
                    lost_speed = change;
                    tick.effects.impact_normal = Some(normal);
                }
            }
        }
        tick.body.time = tick.surroundings.end_time();
        tick.sample_gravity();
        lost_speed
    }

    /// Sets the velocity that reaches `center` at the end of the tick, and then slides.
    pub fn slide_to(&mut self, center: Vec3) -> f32 {
        if !self.tick.effects.has_moved {
            self.set_velocity((center - self.center()) / self.dt());
        }
        self.slide()
    }

    /// Counts `speed` as lost in a collision. Above `safe_landing_speed`, that hurts as a hard
    /// landing does.
    pub fn impact(&mut self, speed: f32) {
        if speed.is_finite() && speed > 0.0 {
            let normal = self.tick.effects.impact_normal.unwrap_or(self.up());
            self.tick.record_impact_on(speed, normal);
        }
    }
}
