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

mod reconciliation;

use std::collections::VecDeque;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Landing, Settings};
use anydown_rapier::{Actor, Physics};
use hullfall_sim::heist::{HeistStatus, Inventory, WeaponEvent};
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId, PlayerId, ReferenceFrame};

use super::bodies::BodyUpdates;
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
}
