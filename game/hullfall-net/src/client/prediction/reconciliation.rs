//! Compares a snapshot with the prediction's history, and rolls back if they differ.

use anydown::motion::Stance;

use super::{HostState, PredictedState, Prediction};
use crate::client::bodies::{BodyUpdates, is_mispredicted};
use crate::protocol::{BodyState, OwnState};

impl Prediction {
    /// Reconciles the prediction with the host's state at the start of `tick`.
    ///
    /// Returns the error of the predicted position in metres, or `None` if it could not have been
    /// predicted.
    pub(in crate::client) fn reconcile(&mut self, tick: u64, host: &HostState) -> Option<f32> {
        let own = &host.own;
        let is_in_history = self.drop_history_before(tick);
        let predicted = match self.history.front() {
            Some(entry) => entry.state.clone(),
            None => self.current_state(),
        };
        let is_restart = !is_in_history || own.spawn_count != self.spawn_count;
        let is_ragdoll = own.character.stance == Stance::Ragdoll;
        let is_lying_down =
            self.was_ragdoll || (is_ragdoll && predicted.character.stance == Stance::Ragdoll);
        self.spawn_count = own.spawn_count;
        self.was_ragdoll = is_ragdoll;

        if is_restart || self.needs_rollback(&predicted, host) {
            let drawn_position = self.visual_offset.0 + self.position_in_carrier();
            let drawn_vehicles = self.vehicles.drawn(self.physics.fleet());
            self.roll_back(tick, host, &predicted);
            self.vehicles
                .hide_correction(self.physics.fleet(), &drawn_vehicles);
            self.keep_drawn_at(drawn_position);
            if is_restart {
                self.visual_offset.clear();
            }
        } else {
            self.physics[self.cast.own].character.health = own.character.health;
            self.correct_distant_bodies(&predicted, &host.bodies);
        }
        self.resimulate_weapons(own);

        if is_restart || is_lying_down {
            return None;
        }
        Some(self.position_error(&predicted, host))
    }

    /// Returns the error of the `predicted` position in metres. A passenger's is relative to the vehicle.
    fn position_error(&self, predicted: &PredictedState, host: &HostState) -> f32 {
        let guess = predicted.character.position;
        let actual = host.own.character.position;
        if host.own.character.vehicle().is_none()
            && let Some(index) = self.carrier
            && let Some(vehicle) = host.vehicles.get(&index)
        {
            let guess = predicted.vehicles[index].state.pose.to_local(guess);
            return guess.distance(vehicle.state.pose.to_local(actual));
        }
        guess.distance(actual)
    }

    /// Drops the history before `tick`. If it does not reach `tick`, drops all of it and returns
    /// false.
    fn drop_history_before(&mut self, tick: u64) -> bool {
        if let Some(ticks_since) = self.tick.checked_sub(tick)
            && let Some(older_count) = self.history.len().checked_sub(ticks_since as usize)
        {
            self.history.drain(..older_count);
            true
        } else {
            self.history.clear();
            false
        }
    }

    /// Puts each mispredicted body where the host has it, now and throughout the history, with no
    /// rollback.
    fn correct_distant_bodies(&mut self, predicted: &PredictedState, bodies: &BodyUpdates) {
        for (&index, body) in bodies {
            if is_mispredicted(&predicted.bodies[index], body) {
                self.restore_body(index, *body);
                for entry in &mut self.history {
                    entry.state.bodies[index] = *body;
                }
            }
        }
    }

    /// Restores the host's state at `tick`, and resimulates the history from there.
    ///
    /// A body that the snapshot leaves out goes back to its `predicted` state.
    fn roll_back(&mut self, tick: u64, host: &HostState, predicted: &PredictedState) {
        if let Some(entry) = self.history.front_mut()
            && let Some((physics, cast)) = entry.physics.take()
        {
            self.physics = *physics;
            self.cast = cast;
        }
        self.tick = tick;
        let fleet = self.physics.fleet_mut();
        self.vehicles
            .restore(fleet, &host.vehicles, &predicted.vehicles);
        self.arena.place_vehicles(&mut self.physics, tick);
        self.restore_bodies(&host.bodies, &predicted.bodies);
        self.cast
            .restore(&self.arena, &mut self.physics, &host.own, &host.neighbors);

        for entry in std::mem::take(&mut self.history) {
            self.simulate(entry.controls);
        }
    }

    /// Takes the host's inventory, and runs its weapons through the history. This is cheap enough
    /// to do for every snapshot.
    fn resimulate_weapons(&mut self, own: &OwnState) {
        self.inventory = own.inventory;
        if let Some(inventory) = &mut self.inventory {
            for entry in &self.history {
                let hands = inventory.hands(&entry.state.character);
                inventory.weapons.step(&entry.controls.heist_input(), hands);
            }
        }
    }

    /// Whether the host's state differs from the `predicted` one in a way that could change how the
    /// player or a vehicle moves.
    fn needs_rollback(&self, predicted: &PredictedState, host: &HostState) -> bool {
        let own = &host.own;
        let mut character = predicted.character;
        character.health = own.character.health;
        let is_wrong_and_near = |(&index, actual): (&usize, &Option<BodyState>)| {
            let guess = &predicted.bodies[index];
            is_mispredicted(guess, actual)
                && (actual.or(*guess)).is_some_and(|body| self.is_near(&body, &own.character))
        };
        character != own.character
            || predicted.controller != own.controller
            || predicted.settings != own.settings
            || predicted.neighbors != host.neighbors
            || (host.vehicles.iter()).any(|(&index, actual)| predicted.vehicles[index] != *actual)
            || host.bodies.iter().any(is_wrong_and_near)
    }
}
