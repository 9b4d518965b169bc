//! Client-side prediction, and server reconciliation by rollback.
//!
//! The client runs its own player ahead of the host, with the same code. It runs the
//! [loose bodies](super::bodies), the [vehicles](super::vehicles) and the
//! [characters nearby](super::cast) too, so that pushing or driving one responds as quickly as
//! walking does.
//!
//! 1. Each tick saves its starting state and its controls in a history.
//! 2. A snapshot gives the host's state at a past tick. The history before that tick is dropped.
//! 3. If the host's state is the saved one, the prediction stands. Only the player's health and any
//!    distant bodies are updated.
//! 4. Otherwise the client rolls back to the host's state, and resimulates every later tick.
//! 5. The jump in position is hidden by [smoothing](super::smoothing).

use std::collections::VecDeque;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Landing, Settings, Stance};
use anydown_rapier::{Actor, Physics};
use hullfall_sim::heist::{HeistStatus, Inventory, WeaponEvent};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId, PlayerId, ReferenceFrame};

use super::bodies::{BodyUpdates, is_mispredicted};
use super::cast::{Cast, Neighbors};
use super::smoothing::VisualOffset;
use super::vehicles::{VehicleUpdates, Vehicles};
use crate::Controls;
use crate::protocol::{BodyState, OwnState, SNAPSHOT_INTERVAL, VehicleUpdate};

/// The most ticks in the history. After longer than this with no snapshot, prediction starts again.
pub(super) const MAX_HISTORY_TICKS: usize = 660;
/// Whole copies of the physics are kept for this many ticks.
const PHYSICS_HISTORY_TICKS: usize = 48;
/// A correction of more than this many metres is shown at once.
const MAX_SMOOTHED_DISTANCE: f32 = 4.0;

/// The part of a snapshot that the prediction is reconciled with.
pub(super) struct HostState {
    pub(super) own: OwnState,
    pub(super) neighbors: Neighbors,
    pub(super) bodies: BodyUpdates,
    pub(super) vehicles: VehicleUpdates,
}

/// What the player's weapon did in a tick.
#[derive(Clone, Copy)]
pub(super) struct WeaponAction {
    pub(super) event: WeaponEvent,
    pub(super) aim: Vec3,
}

/// The predicted state at the start of a tick.
#[derive(Clone)]
struct PredictedState {
    character: Character,
    controller: ControllerKind,
    settings: Settings,
    neighbors: Neighbors,
    bodies: Vec<Option<BodyState>>,
    vehicles: Vec<VehicleUpdate>,
}

struct HistoryEntry {
    state: PredictedState,
    controls: Controls,
    /// A copy of the physics, kept while a loose body is near. Rapier caches its contacts, so a
    /// rollback without them would give another result.
    physics: Option<(Box<Physics>, Cast)>,
}

pub(super) struct Prediction {
    pub(super) arena: Arena,
    pub(super) physics: Physics,
    cast: Cast,
    pub(super) vehicles: Vehicles,
    /// The index of the vehicle that the player drives or is aboard.
    pub(super) carrier: Option<usize>,
    /// The next tick to run. The history ends with the one before it.
    pub(super) tick: u64,
    history: VecDeque<HistoryEntry>,
    pub(super) spawn_count: u8,
    /// Whether the player was a ragdoll in the last snapshot. Only the host simulates a ragdoll's
    /// fall.
    was_ragdoll: bool,
    pub(super) visual_offset: VisualOffset,
    /// The state of the heist, which drives its gates and its chamber's gravity.
    pub(super) heist_status: Option<Arc<HeistStatus>>,
    pub(super) inventory: Option<Inventory>,
}

impl Prediction {
    /// Starts from the host's state at `tick`. Returns `None` if its settings are invalid.
    pub(super) fn new(arena: &Arena, seat: PlayerId, tick: u64, own: &OwnState) -> Option<Self> {
        let mut arena = arena.clone();
        let mut physics = arena.start(tick);
        let cast = Cast::spawn(&mut physics, seat, own)?;
        Some(Self {
            arena,
            vehicles: Vehicles::new(physics.fleet()),
            carrier: None,
            physics,
            cast,
            tick,
            history: VecDeque::new(),
            spawn_count: own.spawn_count,
            was_ragdoll: own.pelvis.is_some(),
            visual_offset: VisualOffset::default(),
            heist_status: None,
            inventory: own.inventory,
        })
    }

    /// Moves the prediction and its history into the zone where the host says that the player is.
    ///
    /// Zones overlap along a whole bridge, so it does no harm to have stayed in the old one until
    /// now.
    pub(super) fn enter_zone(&mut self, arena: &Arena, own: &OwnState) {
        let Some(offset) = arena.offset_from(self.arena.zone()) else {
            return;
        };
        let mut physics = arena.fresh_physics();
        let Some(cast) = Cast::spawn(&mut physics, self.cast.seat, own) else {
            return;
        };
        physics[cast.own].character = self.actor().character;
        physics[cast.own].character.rebase(offset);
        self.arena = arena.clone();
        self.physics = physics;
        self.cast = cast;
        for entry in &mut self.history {
            entry.state.character.rebase(offset);
        }
    }

    /// Drops the history, so that prediction starts again from the next snapshot.
    pub(super) fn clear_history(&mut self) {
        self.history.clear();
    }

    pub(super) fn actor(&self) -> &Actor {
        &self.physics[self.cast.own]
    }

    /// Returns the predicted state of another character, if it is near enough to be predicted.
    pub(super) fn neighbor(&self, id: CharacterId) -> Option<&Character> {
        Some(&self.physics[*self.cast.neighbors.get(&id)?].character)
    }

    /// Returns the scene time, in seconds, at the start of the next tick.
    pub(super) fn time(&self) -> f64 {
        self.tick as f64 * DT
    }

    pub(super) fn predict_landing(&self, seconds: f32) -> Option<Landing> {
        self.physics
            .predict_landing(self.arena.level(), self.cast.own, DT, seconds)
    }

    fn current_state(&self) -> PredictedState {
        PredictedState {
            character: self
                .cast
                .export(self.actor().character, &self.arena, &self.physics),
            controller: self.actor().controller(),
            settings: *self.actor().settings(),
            neighbors: self.cast.capture_neighbors(&self.arena, &self.physics),
            bodies: self.capture_bodies(),
            vehicles: self.vehicles.capture(self.physics.fleet()),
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

    /// Returns the index of the vehicle that `character` drives or is aboard.
    pub(super) fn carrier_of(&self, character: &Character) -> Option<usize> {
        self.physics.fleet().vehicles().first()?;
        ReferenceFrame::of(character, self.arena.level(), &self.physics, self.time()).vehicle()
    }

    /// Returns where the player's feet are drawn, but for the visual offset.
    fn position_in_carrier(&self) -> Vec3 {
        let position = self.actor().character.position;
        let Some(index) = self.carrier else {
            return position;
        };
        let fleet = self.physics.fleet();
        let local = fleet.states()[index].pose.to_local(position);
        self.vehicles.drawn(fleet)[index].pose.to_world(local)
    }

    /// Finds the player's carrier, and sets the visual offset that keeps the feet at `drawn_position`.
    fn keep_drawn_at(&mut self, drawn_position: Vec3) {
        self.carrier = self.carrier_of(&self.actor().character);
        self.visual_offset = VisualOffset(drawn_position - self.position_in_carrier());
        self.visual_offset.snap_beyond(MAX_SMOOTHED_DISTANCE);
    }

    /// Predicts a new tick.
    pub(super) fn advance(&mut self, controls: Controls) -> Option<WeaponAction> {
        self.visual_offset.decay();
        self.vehicles.decay();
        let action = self.simulate(controls);
        if self.carrier != self.carrier_of(&self.actor().character) {
            self.keep_drawn_at(self.visual_offset.0 + self.position_in_carrier());
        }
        action
    }

    /// Runs one tick, for the first time or after a rollback.
    fn simulate(&mut self, controls: Controls) -> Option<WeaponAction> {
        self.save_history(controls);
        let controls = controls.in_world(self.physics.fleet());
        let actor = &mut self.physics[self.cast.own];
        if let Some(controller) = controls.controller() {
            _ = actor.set_controller(controller, *actor.settings());
        }
        actor.input = controls.input();
        for (id, actor_id) in self.cast.members() {
            if matches!(id, CharacterId::Player(_)) {
                self.arena
                    .prepare_player(&mut self.physics[actor_id], self.tick);
            }
        }
        if let Some(status) = &self.heist_status {
            let state = status.mechanism_state(self.arena.zone(), self.tick);
            self.arena.set_mechanism_state(state, &mut self.physics);
        }
        self.vehicles.drive(self.physics.fleet_mut());
        self.arena.step(&mut self.physics, self.tick);
        self.tick += 1;
        self.step_weapons(controls)
    }

    fn save_history(&mut self, controls: Controls) {
        if self.history.len() == MAX_HISTORY_TICKS {
            self.history.pop_front();
        }
        let state = self.current_state();
        // A rollback can begin only at the tick of a snapshot.
        let needs_physics = self.tick.is_multiple_of(SNAPSHOT_INTERVAL)
            && state
                .bodies
                .iter()
                .flatten()
                .any(|body| self.is_near(body, &state.character));
        self.history.push_back(HistoryEntry {
            state,
            controls,
            physics: needs_physics.then(|| (Box::new(self.physics.clone()), self.cast.clone())),
        });
        if let Some(old) = self.history.iter_mut().nth_back(PHYSICS_HISTORY_TICKS) {
            old.physics = None;
        }
    }

    fn step_weapons(&mut self, controls: Controls) -> Option<WeaponAction> {
        let character = self.actor().character;
        let inventory = self.inventory.as_mut()?;
        let input = controls.heist_input();
        let hands = inventory.hands(&character);
        Some(WeaponAction {
            event: inventory.weapons.step(&input, hands)?,
            aim: input.aim.unwrap_or(character.facing),
        })
    }

    /// Reconciles the prediction with the host's state at the start of `tick`.
    ///
    /// Returns the error of the predicted position in metres, or `None` if it could not have been
    /// predicted.
    pub(super) fn reconcile(&mut self, tick: u64, host: &HostState) -> Option<f32> {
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
}
