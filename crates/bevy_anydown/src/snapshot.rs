//! Saves the state of the simulation between ticks, and restores it, for rollback.

use std::collections::BTreeMap;
use std::fmt;

use anydown::animation::Figure;
use anydown::motion::{Character, ControllerKind, Input};
use anydown::space::FrameId;
use anydown::vehicle::VehicleState;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::animation::BoundRig;
use crate::gather::{self, FrameMove};
use crate::{Actor, GravityWorld, vehicle};

/// The version of the layout of a snapshot's bytes, which is their first byte.
const FORMAT: u8 = 2;

/// Names an entity in a [`Snapshot`], in place of its `Entity`.
///
/// Give one to each actor, body and collider that is spawned again after a rollback, or whose
/// `Entity` differs between machines. No two entities may have the same id.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RollbackId(pub u64);

/// How a snapshot names one of the game's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum EntityKey {
    /// The bits of an `Entity`.
    Entity(u64),
    /// A [`RollbackId`].
    Id(u64),
}

impl EntityKey {
    pub(crate) fn new(entity: Entity, id: Option<&RollbackId>) -> Self {
        id.map_or(Self::Entity(entity.to_bits()), |id| Self::Id(id.0))
    }

    pub(crate) fn of(entity: Entity, world: &World) -> Self {
        Self::new(entity, world.get(entity))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedActor {
    character: Character,
    input: Input,
    controller: ControllerKind,
    figure: Option<Figure>,
}

/// The state of the clock, of moving parts and of every actor and vehicle and, with avian, of every rigid body
/// and ragdoll.
///
/// Save and restore between ticks, which is anywhere outside `FixedPostUpdate`. With avian, add
/// `avian::RollbackPlugin` so that the simulation continues to the same bits.
///
/// A snapshot neither spawns nor despawns the game's entities. It holds no settings, and no
/// `Transform` that the game's own systems animate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    time: f64,
    moves: BTreeMap<EntityKey, FrameMove>,
    actors: BTreeMap<EntityKey, SavedActor>,
    vehicles: BTreeMap<FrameId, VehicleState>,
    #[cfg(feature = "avian")]
    physics: Option<crate::avian::SavedPhysics>,
}

impl Snapshot {
    /// Saves the state of `world`. Saving does not affect the simulation.
    ///
    /// # Panics
    /// Panics if the app has no [`AnydownPlugin`](crate::AnydownPlugin).
    pub fn save(world: &mut World) -> Self {
        world
            .run_system_cached(crate::actor::place_new_actors)
            .expect("its parameters are always valid");
        let mut actors = BTreeMap::new();
        for (entity, actor) in world.query::<(Entity, &Actor)>().iter(world) {
            let saved = SavedActor {
                character: actor.character,
                input: actor.input,
                controller: actor.controller,
                figure: world.get::<BoundRig>(entity).map(|rig| rig.figure.clone()),
            };
            actors.insert(EntityKey::of(entity, world), saved);
        }
        let vehicles = vehicle::save(world);
        let gravity_world = world.resource::<GravityWorld>();
        let moves = gravity_world.cache.frames.last_moves();
        Self {
            time: gravity_world.time,
            moves: moves
                .map(|(entity, last)| (EntityKey::of(entity, world), last.clone()))
                .collect(),
            actors,
            vehicles,
            #[cfg(feature = "avian")]
            physics: crate::avian::SavedPhysics::save(world),
        }
    }

    /// Puts `world` back into the saved state. An entity that is not in the snapshot is left alone.
    ///
    /// # Errors
    /// Fails if some saved actors or bodies no longer exist. All the rest is restored even then.
    ///
    /// # Panics
    /// Panics if the app has no [`AnydownPlugin`](crate::AnydownPlugin).
    pub fn restore(&self, world: &mut World) -> Result<(), SnapshotError> {
        world.resource_scope(|world, mut gravity_world: Mut<GravityWorld>| {
            gravity_world.time = self.time;
            let last_move = |entity| self.moves.get(&EntityKey::of(entity, world)).cloned();
            gather::rewind(&mut gravity_world, last_move);
        });
        let mut missing = self.actors.len();
        let mut actors = world.query::<(
            Entity,
            Option<&RollbackId>,
            &mut Actor,
            Option<&mut BoundRig>,
        )>();
        for (entity, id, mut actor, rig) in actors.iter_mut(world) {
            if let Some(saved) = self.actors.get(&EntityKey::new(entity, id)) {
                actor.rewind(saved.character);
                actor.input = saved.input;
                actor.controller = saved.controller;
                if let Some(mut rig) = rig {
                    rig.restore(saved.figure.as_ref());
                }
                missing = missing.saturating_sub(1);
            }
        }
        missing += vehicle::restore(world, &self.vehicles);
        #[cfg(feature = "avian")]
        if let Some(physics) = &self.physics {
            missing += physics.restore(world);
        }
        if missing > 0 {
            return Err(SnapshotError::MissingEntities(missing));
        }
        Ok(())
    }

    /// Returns the scene time at which the snapshot was saved, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Encodes the snapshot. Equal states have equal bytes, so a hash of them detects a desync.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![FORMAT]).expect("every part of a snapshot can be encoded")
    }

    /// Decodes what [`Self::to_bytes`] gave, in a build with the same version and features.
    ///
    /// # Errors
    /// Fails if the bytes are not a snapshot, or hold a state that cannot be simulated.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let Some((&FORMAT, body)) = bytes.split_first() else {
            return Err(SnapshotError::Malformed);
        };
        match postcard::take_from_bytes::<Self>(body) {
            Ok((snapshot, [])) if snapshot.is_valid() => Ok(snapshot),
            _ => Err(SnapshotError::Malformed),
        }
    }

    fn is_valid(&self) -> bool {
        #[cfg(feature = "avian")]
        if self
            .physics
            .as_ref()
            .is_some_and(|physics| !physics.is_valid())
        {
            return false;
        }
        self.time.is_finite()
    }
}

/// Why a [`Snapshot`] could not be decoded, or not be fully restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are damaged, or come from another version.
    Malformed,
    /// This many of the saved actors and bodies do not exist.
    MissingEntities(usize),
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("the bytes are not a snapshot of this version"),
            Self::MissingEntities(count) => write!(
                f,
                "{count} saved actors or bodies do not exist; \
                 spawn them again with the same `RollbackId` before restoring"
            ),
        }
    }
}

impl std::error::Error for SnapshotError {}
