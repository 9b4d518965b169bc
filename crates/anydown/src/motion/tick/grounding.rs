//! Landing on the ground, gripping it, running into walls, and leaving it.

use glam::Vec3;

use super::Tick;
use crate::collision::Hit;
use crate::motion::Stance;
use crate::motion::ground_probe::{GroundContact, MAX_SEPARATION_SPEED, MIN_WALL_SINE};

/// The factor on the running speed that allows for rounding.
const RUN_MARGIN: f32 = 1.01;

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

    /// Handles a grounded character that has run into `wall` at the velocity `incoming`. Returns its
    /// new velocity if it bounces.
    ///
    /// Only its own speed can hurt it, and only if that is more than its legs can give.
    pub(in crate::motion) fn hit_wall(&mut self, wall: &Hit, incoming: Vec3) -> Option<Vec3> {
        let ground_normal = self.character.ground?.normal;
        let mut upright_wall = *wall;
        upright_wall.normal = wall
            .normal
            .reject_from_normalized(ground_normal)
            .try_normalize()?;
        let stopped = std::mem::replace(&mut self.character.velocity, incoming);
        let has_bounced = self.bounce_off(&upright_wall, Vec3::ZERO);
        let rebound = std::mem::replace(&mut self.character.velocity, stopped);
        if has_bounced {
            return Some(rebound);
        }
        let own_speed = (self.character.ground_velocity - incoming).dot(wall.normal);
        let lost_speed = own_speed.min((wall.velocity - incoming).dot(wall.normal));
        let run_speed = self.settings.walk_speed * self.settings.sprint_factor.max(1.0);
        if !wall.loose && lost_speed > self.settings.safe_landing_speed.max(run_speed * RUN_MARGIN)
        {
            self.record_impact_on(lost_speed, wall.normal);
        }
        None
    }

    /// Calls [`Self::hit_wall`] for the wall that has changed the velocity from `incoming`, if any.
    pub(in crate::motion) fn hit_touched_wall(&mut self, incoming: Vec3) {
        let change = self.character.velocity - incoming;
        if change == Vec3::ZERO {
            return;
        }
        let wall = (self.body.touching())
            .max_by(|a, b| a.normal.dot(change).total_cmp(&b.normal.dot(change)))
            .filter(|hit| hit.normal.dot(change.normalize()) > MIN_WALL_SINE);
        if let Some(rebound) = wall
            .copied()
            .and_then(|wall| self.hit_wall(&wall, incoming))
        {
            self.character.velocity = rebound;
        }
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
