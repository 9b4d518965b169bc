//! Taking damage, being knocked down, and getting up again.

use glam::Vec3;

use super::tick::Tick;
use super::{Character, Event, Events, Input, Settings, Stance, Surroundings, Timers};
use crate::space::turn::across;

/// The deceleration of a knocked-down character that skids along the ground, in m/s².
const SKID_DECELERATION: f32 = 12.0;

impl Character {
    pub(super) fn is_knocked_down(&self) -> bool {
        self.stance == Stance::Ragdoll
    }

    /// Subtracts `damage` from the character's health and knocks it down for `seconds`. With zero
    /// seconds it stays on its feet. Returns false, and does nothing, if it is invulnerable.
    pub fn hit(&mut self, damage: f32, seconds: f32) -> bool {
        if self.timers.invulnerable > 0.0 {
            return false;
        }
        self.health = (self.health - damage.max(0.0)).max(0.0);
        if seconds > 0.0 {
            self.stance = Stance::Ragdoll;
            self.ground = None;
            self.vert = None;
            self.can_cut_jump = false;
            self.timers = Timers {
                down: seconds.max(self.timers.down),
                ..Timers::default()
            };
        }
        true
    }

    /// Adds `velocity_change` to the character's velocity, as a hit from a loose body does. A change
    /// of more than `knock_down_speed` hurts it as a hard landing would, and knocks it down.
    pub fn shove(
        &mut self,
        velocity_change: impl Into<[f32; 3]>,
        settings: &Settings,
    ) -> Option<Event> {
        let velocity_change = Vec3::from_array(velocity_change.into());
        if !velocity_change.is_finite() {
            return None;
        }
        self.velocity += velocity_change;
        let speed = velocity_change.length();
        let excess_speed = speed - settings.knock_down_speed;
        let damage = excess_speed * settings.landing_damage;
        if excess_speed > 0.0 && self.hit(damage, settings.ragdoll_time) {
            Some(Event::Struck { speed, damage })
        } else {
            None
        }
    }

    /// Advances a knocked-down character whose ragdoll you simulate yourself. Call it instead of a
    /// controller's `step`.
    ///
    /// Pass the position and velocity of the pelvis at the end of the tick. Afterwards, give every
    /// part of the ragdoll the character's `gravity`. When the knockdown ends, the character stands
    /// up in free space near the pelvis.
    pub fn follow_ragdoll(
        &mut self,
        pelvis: impl Into<[f32; 3]>,
        velocity: impl Into<[f32; 3]>,
        settings: &Settings,
        input: &Input,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let pelvis = Vec3::from_array(pelvis.into());
        if !self.is_knocked_down() || !pelvis.is_finite() {
            return Events::default();
        }
        self.position = pelvis - self.up * settings.radius;
        self.velocity = Vec3::from_array(velocity.into());
        let Some(mut tick) = Tick::new(settings, self, input, surroundings) else {
            return Events::default();
        };
        tick.body.time = surroundings.end_time();
        tick.character.is_placed = true;
        tick.sample_gravity();
        tick.update_abilities();

        let up = tick.gravity_up();
        let rotation = tick.turn_to_up(up).whole();
        tick.body.up = up;
        tick.character.facing = across(rotation * tick.character.facing, up);
        if tick.try_get_up() {
            tick.stand_in_free_space();
        }
        tick.finish()
    }
}

impl Tick<'_> {
    /// Finishes the tick of a knocked-down character with no ragdoll. Its capsule falls and skids.
    pub(super) fn finish_knocked_down(mut self) -> Events {
        self.move_and_slide(|_| false);
        if let Some(contact) = self.probe.find_ground(&self.body) {
            let velocity = self.character.velocity;
            self.character.velocity =
                velocity.move_towards(contact.velocity, SKID_DECELERATION * self.dt);
            self.character.ground_velocity = contact.velocity;
        }
        self.align_body(self.gravity_up(), self.settings.righting_speed);
        self.try_get_up();
        self.finish()
    }

    /// Ends the knockdown if its timer has expired. Returns whether it did.
    fn try_get_up(&mut self) -> bool {
        let has_expired = self.character.timers.down <= 0.0;
        if has_expired {
            self.leave_ground();
            self.events.push(Event::GotUp);
        }
        has_expired
    }
}
