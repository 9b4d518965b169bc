//! The client's copy of one world, and how a snapshot updates it.
//!
//! 1. The snapshot's patches are applied to the earlier snapshot that it names as its baseline.
//! 2. Each patched entity is decoded, and goes to its interpolation buffer or to the heist.
//! 3. The prediction is reconciled with the state of the player, its neighbours, the loose bodies
//!    and the vehicles.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use hullfall_sim::tuning::DT;
use hullfall_sim::{Arena, CharacterId, PlayerId, Relative};
use serde::de::DeserializeOwned;

use super::NetworkStats;
use super::bodies::BodyUpdates;
use super::cast::Neighbors;
use super::heist::HeistReplica;
use super::loading::HostWorld;
use super::prediction::{HostState, Prediction};
use super::presentation::Presentation;
use super::vehicles::VehicleUpdates;
use crate::protocol::{Entity, NO_SNAPSHOT, OwnState, QuantizedEnemy, Snapshot, decode, delta};

/// A prediction error of more than this many metres counts as a correction.
const CORRECTION_THRESHOLD: f32 = 0.01;
/// The most snapshots that are kept as baselines. The host remembers fewer than this.
const MAX_BASELINES: usize = 128;
/// The most metres by which the player's own ragdoll is extrapolated.
const MAX_PELVIS_EXTRAPOLATION: f32 = 1.5;
/// This much of a ragdoll's speed, in metres a second, may be jitter and is not extrapolated.
const PELVIS_JITTER_SPEED: f32 = 2.0;
/// The radius, in metres, of the sphere cast that keeps an extrapolated pelvis out of the ground.
const PELVIS_CAST_RADIUS: f32 = 0.1;

/// The error for a snapshot that is out of date or malformed.
pub(super) struct UnusableSnapshot;

/// The encoded state of every entity, as of one snapshot.
struct Baseline {
    tick: u64,
    entities: BTreeMap<Entity, Arc<[u8]>>,
}

impl Baseline {
    fn decode<T: DeserializeOwned>(&self, entity: Entity) -> Result<T, UnusableSnapshot> {
        let bytes = self.entities.get(&entity).ok_or(UnusableSnapshot)?;
        decode(bytes).ok_or(UnusableSnapshot)
    }
}

pub(super) struct Replica {
    pub(super) world_number: u32,
    pub(super) run_id: u64,
    /// The player's zone.
    arena: Arena,
    /// The snapshots that the host may patch, oldest first.
    baselines: VecDeque<Baseline>,
    /// The prediction, which begins with the first snapshot.
    pub(super) prediction: Option<Prediction>,
    pub(super) presentation: Presentation,
    pub(super) heist: HeistReplica,
}

impl Replica {
    pub(super) fn new(world: &HostWorld, arena: Arena) -> Self {
        Self {
            world_number: world.number,
            run_id: world.run_id,
            baselines: VecDeque::new(),
            prediction: None,
            presentation: Presentation::new(&arena),
            heist: HeistReplica::default(),
            arena,
        }
    }

    /// Returns the tick of the newest snapshot, or [`NO_SNAPSHOT`].
    pub(super) fn newest_snapshot_tick(&self) -> u64 {
        self.baselines
            .back()
            .map_or(NO_SNAPSHOT, |newest| newest.tick)
    }

    /// Applies a snapshot for the player in `seat`, and counts the prediction's error in `stats`.
    pub(super) fn apply(
        &mut self,
        seat: PlayerId,
        snapshot: &Snapshot,
        stats: &mut NetworkStats,
    ) -> Result<(), UnusableSnapshot> {
        if snapshot.tick <= self.newest_snapshot_tick() {
            return Err(UnusableSnapshot);
        }
        let state = self.apply_patches(snapshot).ok_or(UnusableSnapshot)?;
        let own: OwnState = state.decode(Entity::Own)?;
        if own.settings.check().is_err() {
            return Err(UnusableSnapshot);
        }
        let host = self.update_entities(seat, own, snapshot, &state)?;
        self.store_baseline(state, snapshot.baseline_tick);
        self.follow_player_zone(&own)?;
        self.reconcile(seat, snapshot, &host, stats)
    }

    /// Returns the state that `snapshot` describes, or `None` if its baseline is missing or a patch
    /// is malformed.
    fn apply_patches(&self, snapshot: &Snapshot) -> Option<Baseline> {
        let mut entities = match snapshot.baseline_tick {
            NO_SNAPSHOT => BTreeMap::new(),
            tick => {
                let baseline = self.baselines.iter().find(|old| old.tick == tick)?;
                baseline.entities.clone()
            }
        };
        for (entity, patch) in &snapshot.patches {
            let bytes = delta::apply(entities.get(entity).map_or(&[], |old| old), patch)?;
            entities.insert(*entity, bytes.into());
        }
        Some(Baseline {
            tick: snapshot.tick,
            entities,
        })
    }

    /// Decodes each entity that `snapshot` patches, and passes it on. Returns those that are
    /// predicted.
    fn update_entities(
        &mut self,
        seat: PlayerId,
        own: OwnState,
        snapshot: &Snapshot,
        state: &Baseline,
    ) -> Result<HostState, UnusableSnapshot> {
        let tick = snapshot.tick;
        let is_teammate = |id: CharacterId| match id {
            CharacterId::Player(id) => id != seat && snapshot.seat_mask & (1 << id.index()) != 0,
            CharacterId::Dummy(_) => true,
        };
        self.presentation.teammates.retain(|&id, _| is_teammate(id));
        let mut neighbors = Neighbors::new();
        let mut bodies = BodyUpdates::new();
        let mut vehicles = VehicleUpdates::new();
        for &(entity, _) in &snapshot.patches {
            match entity {
                Entity::Character(id) if is_teammate(id) => {
                    let teammate = self.presentation.teammates.entry(id).or_default();
                    teammate.states.push(tick, state.decode(entity)?);
                }
                Entity::Neighbor(id) if is_teammate(id) => {
                    neighbors.insert(id, state.decode(entity)?);
                }
                Entity::Own | Entity::Character(_) | Entity::Neighbor(_) => {}
                Entity::Body(index) => {
                    let body = state.decode(entity)?;
                    let states = self.presentation.bodies.get_mut(index as usize);
                    states.ok_or(UnusableSnapshot)?.push(tick, body);
                    bodies.insert(index as usize, body);
                }
                Entity::Vehicle(index) => {
                    let known = self.arena.level().scene.vehicles.get(usize::from(index));
                    known.ok_or(UnusableSnapshot)?;
                    vehicles.insert(index.into(), state.decode(entity)?);
                }
                Entity::HeistStatus => self.heist.status = Some(Arc::new(state.decode(entity)?)),
                Entity::Enemy(slot) => {
                    let enemy: Option<QuantizedEnemy> = state.decode(entity)?;
                    self.heist.update_enemy(slot, tick, enemy.map(Into::into));
                }
                Entity::Loot(index) => self.heist.update_loot(index, state.decode(entity)?),
            }
        }
        Ok(HostState {
            own,
            neighbors,
            bodies,
            vehicles,
        })
    }

    /// Keeps `state` as a baseline, and drops those that are older than the one that the host is
    /// using.
    fn store_baseline(&mut self, state: Baseline, tick_in_use: u64) {
        self.baselines.retain(|old| old.tick >= tick_in_use);
        if self.baselines.len() == MAX_BASELINES {
            // The oldest is the one in use, so the next oldest goes.
            self.baselines.remove(1);
        }
        self.baselines.push_back(state);
    }

    fn follow_player_zone(&mut self, own: &OwnState) -> Result<(), UnusableSnapshot> {
        let zone = usize::from(own.zone);
        if zone != self.arena.zone() {
            self.arena = self.arena.load_zone(zone).ok_or(UnusableSnapshot)?;
            self.presentation.enter_zone(&self.arena);
            if let Some(prediction) = &mut self.prediction {
                prediction.enter_zone(&self.arena, own);
            }
        }
        Ok(())
    }

    /// Reconciles the prediction, and updates what is drawn at the predicted time.
    fn reconcile(
        &mut self,
        seat: PlayerId,
        snapshot: &Snapshot,
        host: &HostState,
        stats: &mut NetworkStats,
    ) -> Result<(), UnusableSnapshot> {
        let tick = snapshot.tick;
        let own = &host.own;
        if self.prediction.is_none() {
            self.prediction = Prediction::new(&self.arena, seat, tick, own);
        }
        let prediction = self.prediction.as_mut().ok_or(UnusableSnapshot)?;
        let seconds_ahead = prediction.tick.saturating_sub(tick) as f32 * DT as f32;
        prediction.heist_status.clone_from(&self.heist.status);
        if let Some(error) = prediction.reconcile(tick, host) {
            stats.checks += 1;
            stats.last_error = error;
            if error > CORRECTION_THRESHOLD {
                stats.corrections += 1;
            }
        }
        self.presentation.own_pelvis_target =
            (own.pelvis).map(|pelvis| extrapolate_pelvis(pelvis, prediction, seconds_ahead));
        for event in &snapshot.combat_events {
            self.heist.apply_event(event, tick, prediction);
        }
        Ok(())
    }
}

/// Returns where the `pelvis` of the player's ragdoll will be in its frame, `seconds` later.
///
/// The player is predicted ahead of the snapshots, and would otherwise jump back on falling down.
fn extrapolate_pelvis(mut pelvis: Relative, prediction: &Prediction, seconds: f32) -> Relative {
    let level = prediction.arena.level();
    let time = prediction.time();
    let velocity = (pelvis.local.velocity).move_towards(Vec3::ZERO, PELVIS_JITTER_SPEED);
    let travel = (velocity * seconds).clamp_length_max(MAX_PELVIS_EXTRAPOLATION);
    let frame = pelvis.frame.motion(level, time, |_| None);
    let frame = frame.unwrap_or_default().pose;
    let start = frame.to_world(pelvis.local.pose.position);
    let path = Ray::new(start, frame.rotation * travel, travel.length()).radius(PELVIS_CAST_RADIUS);
    let distance = (level.world.cast(&path, time)).map_or(path.length, |hit| hit.distance);
    pelvis.local.pose.position += travel.normalize_or_zero() * distance;
    pelvis
}
