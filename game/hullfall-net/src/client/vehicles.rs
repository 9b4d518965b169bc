//! The vehicles in a client's prediction.
//!
//! Every vehicle is simulated at the predicted time, because it is ground that the player may stand
//! on. One that another player drives keeps that player's last controls. A correction moves it at once,
//! and leaves an offset in position and rotation, with which it is drawn along with all that is aboard.

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::glam::{Quat, Vec3};
use anydown::vehicle::{Controls, Fleet, VehicleState};

use super::smoothing::DECAY_PER_TICK;
use crate::protocol::VehicleUpdate;

/// A correction of more than this many metres is shown at once.
pub(super) const MAX_SMOOTHED_DISTANCE: f32 = 15.0;
/// An offset of less than this many metres, or radians, is dropped.
const MIN_OFFSET: f32 = 1e-4;

/// The vehicles that a snapshot updates, by their index.
pub(super) type VehicleUpdates = BTreeMap<usize, VehicleUpdate>;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The controls of another player who drives the vehicle.
    controls: Option<Controls>,
    /// The offset from the predicted position to the drawn one.
    offset: Vec3,
    /// The turn from the predicted rotation to the drawn one, as a rotation vector in radians.
    turn: Vec3,
}

/// What a client keeps for each vehicle of a [`Fleet`], besides its state.
pub(super) struct Vehicles(Vec<Slot>);

impl Vehicles {
    pub(super) fn new(fleet: &Fleet) -> Self {
        Self(vec![Slot::default(); fleet.states().len()])
    }

    /// Returns each vehicle as the host would send it.
    pub(super) fn capture(&self, fleet: &Fleet) -> Vec<VehicleUpdate> {
        let capture = |(slot, &state): (&Slot, &VehicleState)| VehicleUpdate {
            state,
            controls: slot.controls,
        };
        self.0.iter().zip(fleet.states()).map(capture).collect()
    }

    /// Puts each vehicle in the `host`'s state, or in its `predicted` one if the host has left it out.
    pub(super) fn restore(
        &mut self,
        fleet: &mut Fleet,
        host: &VehicleUpdates,
        predicted: &[VehicleUpdate],
    ) {
        for (index, (slot, predicted)) in self.0.iter_mut().zip(predicted).enumerate() {
            let update = host.get(&index).unwrap_or(predicted);
            slot.controls = update.controls;
            fleet.states_mut()[index] = update.state;
        }
    }

    /// Gives other players' controls to their vehicles, for the next tick.
    pub(super) fn drive(&self, fleet: &mut Fleet) {
        for (index, slot) in self.0.iter().enumerate() {
            if let Some(controls) = slot.controls {
                fleet.set_controls(fleet.vehicles()[index].frame(), controls);
            }
        }
    }

    /// Returns the state of each vehicle, with the pose at which it is drawn.
    pub(super) fn drawn(&self, fleet: &Fleet) -> Vec<VehicleState> {
        let mut states = fleet.states().to_vec();
        for (slot, state) in self.0.iter().zip(&mut states) {
            state.pose = Pose {
                position: state.pose.position + slot.offset,
                rotation: Quat::from_scaled_axis(slot.turn) * state.pose.rotation,
            };
        }
        states
    }

    /// Sets the offsets after a rollback, so that each vehicle is still where it was `drawn`.
    pub(super) fn hide_correction(&mut self, fleet: &Fleet, drawn: &[VehicleState]) {
        for ((slot, state), drawn) in self.0.iter_mut().zip(fleet.states()).zip(drawn) {
            let turn = drawn.pose.rotation * state.pose.rotation.conjugate();
            slot.offset = drawn.pose.position - state.pose.position;
            slot.turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
            if !(slot.offset.length() < MAX_SMOOTHED_DISTANCE && slot.turn.is_finite()) {
                slot.offset = Vec3::ZERO;
                slot.turn = Vec3::ZERO;
            }
        }
    }

    /// Shrinks the offsets by one tick's worth.
    pub(super) fn decay(&mut self) {
        for slot in &mut self.0 {
            for vector in [&mut slot.offset, &mut slot.turn] {
                *vector = (*vector * DECAY_PER_TICK).move_towards(Vec3::ZERO, MIN_OFFSET);
            }
        }
    }
}
