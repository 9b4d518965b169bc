//! The state that a snapshot holds for vehicles.

use anydown::vehicle::{Controls, VehicleState};
use hullfall_sim::{Game, PlayerId};
use serde::{Deserialize, Serialize};

/// A vehicle whose hull is within this many metres of a player is in each of their snapshots.
const NEARBY_RANGE: f32 = 12.0;

/// The exact state of a vehicle, which every client simulates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VehicleUpdate {
    pub(crate) state: VehicleState,
    /// The last controls of a driver other than the receiver, who guesses that they stay the same.
    pub(crate) controls: Option<Controls>,
}

impl VehicleUpdate {
    /// Returns every vehicle with its index, as it is sent to `receiver`, or to one who drives none.
    pub(crate) fn capture_all(
        game: &Game,
        receiver: Option<PlayerId>,
    ) -> impl Iterator<Item = (u8, Self)> {
        let fleet = game.physics().fleet();
        let vehicles = fleet.vehicles().iter().zip(fleet.states());
        (0..=u8::MAX).zip(vehicles.map(move |(vehicle, &state)| {
            let driver = game.players().find(|&(id, actor)| {
                Some(id) != receiver && actor.character.vehicle() == Some(vehicle.frame())
            });
            let controls = driver.map(|(_, actor)| vehicle.controls(&actor.input.continued()));
            Self { state, controls }
        }))
    }

    /// Returns the vehicles that the player in `seat` is in, or may soon touch.
    pub(crate) fn capture_around(game: &Game, seat: PlayerId) -> impl Iterator<Item = (u8, Self)> {
        Self::capture_all(game, Some(seat)).filter(move |(index, update)| {
            let radius = game.physics().fleet().vehicles()[usize::from(*index)].radius();
            game.player(seat).is_some_and(|player| {
                player
                    .character
                    .position
                    .distance(update.state.pose.position)
                    < radius + NEARBY_RANGE
            })
        })
    }
}
