//! Landing on the ground, gripping it, and leaving it.

use glam::Vec3;

use super::Tick;
use crate::motion::Stance;
use crate::motion::ground_probe::{GroundContact, MAX_SEPARATION_SPEED};

impl Tick<'_> {
    /// Stands the character on `contact`, and resets everything that lasts for one flight.
    pub(in crate::motion) fn set_grounded(&mut self, contact: GroundContact) {
        self.probe.footing = Some(contact);
        let character = &mut *self.character;
        character.stance = Stance::Grounded;
        character.ground = Some(contact.ground);
        character.ground_velocity = contact.velocity;
        character.can_cut_jump = false;
        character.coyote_timer = self.settings.coyote_time;
        character.steering_gain = 0.0;
        character.vert = None;
        character.has_transferred = false;
    }

    /// Puts the character in free flight.
    pub(in crate::motion) fn leave_ground(&mut self) {
        self.probe.footing = None;
        self.character.stance = Stance::Airborne;
        self.character.ground = None;
        self.character.vert = None;
    }

    /// Returns the speed away from the ground above which the character has left it, in m/s.
    pub(in crate::motion) fn max_separation_speed(&self) -> f32 {
        MAX_SEPARATION_SPEED * self.body.scale
    }

    /// Returns the velocity along the ground after one tick, in which the feet try to change it from
    /// `current` to `wanted`. Coulomb friction must supply that change, and hold against the slope.
    pub(in crate::motion) fn limit_to_friction(&self, current: Vec3, wanted: Vec3) -> Vec3 {
        let Some((ground, friction)) = self.character.ground.zip(self.probe.friction()) else {
            return wanted;
        };
        let weight = (-self.gravity().dot(ground.normal)).max(0.0);
        let sliding = current + self.gravity().reject_from_normalized(ground.normal) * self.dt;
        sliding.move_towards(wanted, friction * weight * self.dt)
    }
}
