//! The vehicles as this frame shows them, and the player's part in them.

use anydown::vehicle::{Vehicle, VehicleState};
use hullfall_net::Predicted;

use super::Session;

impl Session {
    /// Iterates over the vehicles, each with its state between the client's last two ticks.
    pub(crate) fn vehicles(&self) -> impl Iterator<Item = (&Vehicle, VehicleState)> {
        let frame = &self.frame;
        let states = (frame.earlier.vehicles.iter().zip(&frame.later.vehicles))
            .map(|(earlier, later)| earlier.toward(later, frame.blend));
        self.level().scene.vehicles.iter().zip(states)
    }

    /// Returns the vehicle that the local player drives.
    pub(crate) fn driven_vehicle(&self) -> Option<(&Vehicle, VehicleState)> {
        let frame = self.local_actor().character.vehicle()?;
        self.vehicles()
            .find(|(vehicle, _)| vehicle.frame() == frame)
    }

    /// Returns the vehicle that the local player could mount now.
    pub(crate) fn vehicle_within_reach(&self) -> Option<&Vehicle> {
        let vehicles = &self.level().scene.vehicles;
        vehicles.first()?;
        let frame = self.link.with(|client, _| {
            let Predicted {
                actor,
                physics,
                level,
                time,
            } = client.predicted()?;
            (physics.fleet()).within_reach(&actor.character, actor.settings(), level, time)
        })?;
        vehicles.iter().find(|vehicle| vehicle.frame() == frame)
    }
}
