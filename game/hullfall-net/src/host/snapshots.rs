//! Builds snapshots, with delta compression and a priority accumulator.
//!
//! 1. Every entity is encoded once, for all clients.
//! 2. Each client has a *baseline*: the state as of the newest snapshot that it has acknowledged.
//! 3. Each entity that differs from the baseline adds its [priority](super::interest) to an
//!    accumulator.
//! 4. The client's own player, its neighbours, the vehicles near it, and then the entities with the
//!    highest accumulators, are written as patches against the baseline until the byte budget is
//!    spent. Their accumulators are reset.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use hullfall_sim::heist::Heist;
use hullfall_sim::{Game, PlayerId};
use serde::Serialize;

use super::Host;
use super::interest::{Viewpoint, player_position, sphere_origin};
use crate::protocol::{
    BodyState, Entity, NeighborState, OwnState, Payload, QuantizedEnemy, Snapshot, TeammateState,
    VehicleUpdate, delta, encode,
};

/// The bytes of patches in a sandbox's snapshot. With headers, 30 a second come to under 110
/// kbit/s.
const SANDBOX_BUDGET_BYTES: usize = 370;
/// The bytes of patches and combat events in a heist's snapshot. These come to under 160 kbit/s.
const HEIST_BUDGET_BYTES: usize = 520;
/// The bytes that an entity's id and the patch's length add to a patch.
const PATCH_HEADER_BYTES: usize = 3;
/// The most snapshots that are remembered while they wait to be acknowledged.
const MAX_UNACKNOWLEDGED: usize = 64;

impl Host {
    pub(super) fn send_snapshots(&mut self) {
        let game = &self.game;
        self.entities.update(game);
        let mut seat_mask = 0;
        for (id, _) in game.players() {
            seat_mask |= 1 << id.index();
        }
        let budget = match game.heist() {
            Some(_) => HEIST_BUDGET_BYTES,
            None => SANDBOX_BUDGET_BYTES,
        };

        for (&peer, member) in &mut self.members {
            if !member.is_ready {
                continue;
            }
            let Some(actor) = game.player(member.seat) else {
                continue;
            };
            let own = OwnState::capture(game, member.seat, actor);
            let mut predicted = vec![(Entity::Own, encode(&own))];
            for (id, neighbor) in NeighborState::capture_around(game, member.seat) {
                predicted.push((Entity::Neighbor(id), encode(&neighbor)));
            }
            for (index, vehicle) in VehicleUpdate::capture_around(game, member.seat) {
                predicted.push((Entity::Vehicle(index), encode(&vehicle)));
            }
            let viewpoint = Viewpoint::new(game, member.seat);
            let combat_events = viewpoint.select_combat_events(&self.combat_events);
            let patch_budget = budget.saturating_sub(encode(&combat_events).len());
            let stale = member.encoder.prioritize(&self.entities, &viewpoint);
            let snapshot = Snapshot {
                world_number: self.world_number,
                tick: game.tick(),
                baseline_tick: member.encoder.baseline_tick,
                input_timing: member.inputs.take_timing(),
                seat_mask,
                patches: member
                    .encoder
                    .encode(game.tick(), predicted, stale, patch_budget),
                combat_events,
            };
            self.outbox.push((peer, Payload::datagram(&snapshot)));
        }
        self.combat_events.clear();
    }
}

/// An entity's encoded state.
#[derive(Clone, Debug)]
struct Version {
    /// The tick at which the bytes last changed.
    changed_tick: u64,
    bytes: Arc<[u8]>,
}

#[derive(Debug)]
struct ReplicatedEntity {
    /// The entity's position in the frame of zone 0.
    position: Vec3,
    version: Version,
}

/// The current state of every entity that is the same for all clients.
#[derive(Debug, Default)]
pub(super) struct ReplicatedEntities {
    entities: BTreeMap<Entity, ReplicatedEntity>,
    /// Each loose body as it was last encoded.
    bodies: Vec<Option<BodyState>>,
    tick: u64,
}

impl ReplicatedEntities {
    fn update(&mut self, game: &Game) {
        self.tick = game.tick();
        for id in PlayerId::all() {
            if let Some(actor) = game.player(id)
                && let Some(position) = player_position(game, id)
            {
                let state = TeammateState::capture(game, id.into(), actor);
                self.set(Entity::Character(id.into()), position, &state);
            } else {
                self.entities.remove(&Entity::Character(id.into()));
            }
        }
        for (id, actor) in game.dummies() {
            let state = TeammateState::capture(game, id.into(), actor);
            let position = actor.character.position;
            self.set(Entity::Character(id.into()), position, &state);
        }
        self.update_bodies(game);
        for (index, vehicle) in VehicleUpdate::capture_all(game, None) {
            self.set(
                Entity::Vehicle(index),
                vehicle.state.pose.position,
                &vehicle,
            );
        }
        if let Some(heist) = game.heist() {
            self.update_heist(heist, sphere_origin(game, heist));
        }
    }

    fn update_bodies(&mut self, game: &Game) {
        let mut bodies = BodyState::capture_all(game.level(), game.physics(), game.time());
        for (body, last) in bodies.iter_mut().zip(&self.bodies) {
            // Rounding alone would keep changing the bytes of a body that sleeps in a moving frame.
            if let (Some(body), Some(last)) = (body, last)
                && body.is_asleep
                && body.is_like(last)
            {
                *body = *last;
            }
        }
        for (index, body) in bodies.iter().enumerate() {
            let entity = Entity::Body(index as u32);
            match game.physics().body(index) {
                Some(motion) => self.set(entity, motion.pose.position, body),
                None => self.set_empty::<BodyState>(entity),
            }
        }
        self.bodies = bodies;
    }

    fn update_heist(&mut self, heist: &Heist, origin: Vec3) {
        self.set(Entity::HeistStatus, origin, heist.status());
        let enemies = heist
            .enemies()
            .map(|slot| slot.map(|enemy| (enemy.position + origin, QuantizedEnemy::from(enemy))));
        self.set_slots(Entity::Enemy, enemies);
        let loot = heist
            .loot()
            .map(|loot| Some((loot.position + origin, loot)));
        self.set_slots(Entity::Loot, loot);
    }

    fn set(&mut self, entity: Entity, position: Vec3, state: &impl Serialize) {
        let mut buffer = [0; delta::MAX_ENTITY_BYTES];
        let Ok(bytes) = postcard::to_slice(state, &mut buffer) else {
            return;
        };
        if let Some(known) = self.entities.get_mut(&entity)
            && *known.version.bytes == *bytes
        {
            known.position = position;
            return;
        }
        let version = Version {
            changed_tick: self.tick,
            bytes: Arc::from(&*bytes),
        };
        self.entities
            .insert(entity, ReplicatedEntity { position, version });
    }

    /// Sets a list of slots, each of which is empty or has a position and a state.
    fn set_slots<T: Serialize>(
        &mut self,
        entity_at: fn(u16) -> Entity,
        slots: impl Iterator<Item = Option<(Vec3, T)>>,
    ) {
        let mut index = 0;
        for slot in slots {
            match slot {
                Some((position, state)) => self.set(entity_at(index), position, &Some(state)),
                None => self.set_empty::<T>(entity_at(index)),
            }
            index += 1;
        }
        // If the list has shrunk, clients must be told that the slots beyond its end are empty.
        while self.entities.contains_key(&entity_at(index)) {
            self.set_empty::<T>(entity_at(index));
            index += 1;
        }
    }

    /// Empties a slot. It keeps its position, so that the clients nearby are the first to be told.
    fn set_empty<T: Serialize>(&mut self, entity: Entity) {
        let known = self.entities.get(&entity);
        let position = known.map_or(Vec3::ZERO, |known| known.position);
        self.set(entity, position, &None::<T>);
    }
}

/// The version of each entity that a client has.
type Baseline = Arc<BTreeMap<Entity, Version>>;

#[derive(Debug)]
struct SentSnapshot {
    tick: u64,
    /// The baseline that the snapshot's patches apply to.
    baseline: Baseline,
    changes: Vec<(Entity, Version)>,
}

/// Tracks what one client has and what it has been sent, and encodes its patches.
#[derive(Debug, Default)]
pub(super) struct DeltaEncoder {
    baseline: Baseline,
    /// The tick of the baseline, which is zero until the first acknowledgement.
    baseline_tick: u64,
    unacknowledged: VecDeque<SentSnapshot>,
    priority_accumulators: BTreeMap<Entity, f32>,
}

impl DeltaEncoder {
    /// Makes the snapshot of `tick` the baseline, if it is still remembered.
    pub(super) fn acknowledge(&mut self, tick: u64) {
        let Some(index) = self
            .unacknowledged
            .iter()
            .position(|sent| sent.tick == tick)
        else {
            return;
        };
        let sent = self.unacknowledged.drain(..=index).next_back();
        let sent = sent.expect("the range includes the index");
        self.baseline_tick = tick;
        self.baseline = sent.baseline;
        Arc::make_mut(&mut self.baseline).extend(sent.changes);
    }

    /// Accumulates the priority of each entity that the client lacks or has an old version of, and
    /// returns those entities with the highest first.
    fn prioritize<'a>(
        &mut self,
        replicated: &'a ReplicatedEntities,
        viewpoint: &Viewpoint<'_>,
    ) -> Vec<(Entity, &'a Version)> {
        let mut stale = Vec::new();
        for (&entity, current) in &replicated.entities {
            let is_up_to_date = self
                .baseline
                .get(&entity)
                .is_some_and(|known| known.changed_tick == current.version.changed_tick);
            if is_up_to_date || entity == Entity::Character(viewpoint.seat.into()) {
                continue;
            }
            let accumulator = self.priority_accumulators.entry(entity).or_default();
            *accumulator += viewpoint.priority(entity, current.position);
            stale.push((*accumulator, (entity, &current.version)));
        }
        stale.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        stale.into_iter().map(|(_, update)| update).collect()
    }

    /// Returns the patches for every entity that the client has `predicted`, and for as many `stale`
    /// entities as fit, which is at least one.
    fn encode(
        &mut self,
        tick: u64,
        predicted: Vec<(Entity, Vec<u8>)>,
        mut stale: Vec<(Entity, &Version)>,
        budget_bytes: usize,
    ) -> Vec<(Entity, Vec<u8>)> {
        stale.retain(|(entity, _)| predicted.iter().all(|(other, _)| other != entity));
        let min_patches = predicted.len() + 1;
        let predicted = predicted.into_iter().map(|(entity, bytes)| {
            let version = Version {
                changed_tick: tick,
                bytes: bytes.into(),
            };
            (entity, version)
        });
        let stale = stale
            .into_iter()
            .map(|(entity, version)| (entity, version.clone()));
        let mut patches = Vec::new();
        let mut changes = Vec::new();
        let mut total_bytes = 0;
        for (entity, version) in predicted.chain(stale) {
            let known = self.baseline.get(&entity);
            let patch = delta::diff(known.map_or(&[], |known| &known.bytes), &version.bytes);
            total_bytes += patch.len() + PATCH_HEADER_BYTES;
            if total_bytes > budget_bytes && patches.len() >= min_patches {
                break;
            }
            patches.push((entity, patch));
            changes.push((entity, version));
            self.priority_accumulators.remove(&entity);
        }

        if self.unacknowledged.len() == MAX_UNACKNOWLEDGED {
            self.unacknowledged.pop_front();
        }
        self.unacknowledged.push_back(SentSnapshot {
            tick,
            baseline: self.baseline.clone(),
            changes,
        });
        patches
    }
}
