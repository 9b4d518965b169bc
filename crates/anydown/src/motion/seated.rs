//! A character in a vehicle's seat. The vehicle moves it, and controllers leave it alone.

use glam::Vec3;

use super::{Character, Events, FrameVelocity, Settings, Stance, Surroundings, Timers};
use crate::field::Query;
use crate::space::{FrameId, Moving};

impl Character {
    /// Returns the frame of the vehicle that the character drives, if it is seated.
    pub fn vehicle(&self) -> Option<FrameId> {
        self.vehicle.filter(|_| self.stance == Stance::Seated)
    }

    /// Ends whatever the character is doing, and puts it in the `seat` of a vehicle.
    pub(crate) fn sit(&mut self, vehicle: FrameId, seat: &Moving) {
        self.stand(seat);
        self.powers.reset();
        self.timers = Timers::default();
        self.stance = Stance::Seated;
        self.vehicle = Some(vehicle);
    }

    /// Leaves the character in the air, with the pose and the velocity of `feet`. It turns upright
    /// from there as there is room.
    pub(crate) fn stand(&mut self, feet: &Moving) {
        self.teleport(feet.pose.position);
        self.is_placed = true;
        self.vehicle = None;
        self.height_override = None;
        self.heading_offset = 0.0;
        self.jump_buffer_timer = 0.0;
        self.steering_gain = 0.0;
        self.move_to(feet);
    }

    /// Moves a seated character to where its `seat` is at the end of the tick.
    pub(crate) fn ride(
        &mut self,
        seat: &Moving,
        settings: &Settings,
        surroundings: &Surroundings<'_>,
    ) -> Events {
        let start = self.capsule(settings);
        let start_position = self.position;
        self.move_to(seat);
        let end = self.capsule(settings);
        let query = Query::new(end.a, surroundings.end_time()).channel(surroundings.channel);
        self.gravity = surroundings.gravity.sample(query).gravity;
        let mut events = self.triggers.carry(&start, &end, surroundings);
        events.report_range(Some(start_position), self.position);
        events
    }

    fn move_to(&mut self, feet: &Moving) {
        self.position = feet.pose.position;
        self.up = feet.pose.rotation * Vec3::Y;
        self.facing = feet.pose.rotation * Vec3::NEG_Z;
        self.gravity_up = self.up;
        self.velocity = feet.velocity;
        self.ground_velocity = feet.velocity;
        // The view does not turn with the vehicle, or a ship that follows the aim would chase it.
        self.frame = FrameVelocity {
            velocity: feet.velocity,
            spin: Vec3::ZERO,
        };
    }
}
