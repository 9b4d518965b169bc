//! Landing on the ground, and leaving it.

use super::Tick;
use crate::motion::Stance;
use crate::motion::ground_probe::GroundContact;

impl Tick<'_> {
    /// Stands the character on `contact`, and resets everything that lasts for one flight.
    pub(in crate::motion) fn set_grounded(&mut self, contact: GroundContact) {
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
        self.character.stance = Stance::Airborne;
        self.character.ground = None;
        self.character.vert = None;
    }
}
