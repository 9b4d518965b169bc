//! Saves the whole state of a [`Physics`] to bytes, and restores it.
//!
//! | bytes | content |
//! | --- | --- |
//! | 8 | `ANYDPHYS` |
//! | 8 | a hash of the format, and of the versions of this crate and of rapier |
//! | 8 | a hash of the level's solids and bodies |
//! | 8 | the checksum of the rest |
//! | the rest | the state, in postcard's encoding, without the level's [`shapes`] |

mod shapes;

use std::collections::BTreeMap;
use std::hash::Hasher;

use anydown::vehicle::VehicleState;
use anydown::{Level, Shape};
use fnv::FnvHasher;
use serde::Serialize;

pub(crate) use self::shapes::ShapeKeys;

use self::shapes::{PendingColliders, ShapeLibrary};
use crate::engine::Engine;
use crate::{Actor, ActorId, Physics};

const MAGIC: [u8; 8] = *b"ANYDPHYS";
/// The version of the layout. Raise it with any change to what is serialized.
const FORMAT: u32 = 2;

/// The reason why bytes could not be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes do not come from [`Physics::save`].
    #[error("these bytes are not a snapshot of the physics")]
    NotASnapshot,
    /// The snapshot comes from another version of this crate or of rapier.
    #[error(
        "the snapshot comes from another version of the physics; use the same build on both sides"
    )]
    OtherVersion,
    /// The snapshot comes from a level with other solids or bodies.
    #[error(
        "the snapshot comes from another level; load that level, with the same solids added and removed"
    )]
    OtherLevel,
    /// The bytes have been cut short or changed.
    #[error("the snapshot is truncated or damaged")]
    Damaged,
}

type State = (
    Engine,
    PendingColliders,
    BTreeMap<ActorId, Actor>,
    usize,
    Vec<VehicleState>,
);

impl Physics {
    /// Returns the whole state as bytes: every actor, vehicle, body and ragdoll, with their contacts and
    /// whether they sleep. The level's meshes are left out, but those of added bodies are not.
    pub fn save(&self, level: &Level) -> Vec<u8> {
        let mut engine = self.engine.clone();
        let pending = shapes::strip(&mut engine.world);
        let body = encode(&(
            &engine,
            &pending,
            &self.actors,
            self.next_actor_id,
            self.fleet.states(),
        ));
        let header = [MAGIC, build_hash(), level_hash(level), hash(&body)];
        [header.as_flattened(), &body].concat()
    }

    /// Replaces the whole state with one from [`Self::save`]. Stepped with the same inputs, it then
    /// gives bit-identical results to the one that was saved.
    ///
    /// The snapshot may come from another process that runs the same build, and `level` must have
    /// the same solids and bodies as it had there. Each actor's events are empty. Moves are code, so
    /// each actor keeps the `moves` that the actor with its id has now, and any other has none.
    ///
    /// A checksum detects damage, but not forgery, so restore only bytes from a source that you trust.
    ///
    /// # Errors
    /// Returns an error, and changes nothing, if the bytes are not such a snapshot.
    pub fn restore(&mut self, level: &Level, bytes: &[u8]) -> Result<(), SnapshotError> {
        let body = check_header(bytes, level)?;
        let (mut engine, pending, mut actors, next_actor_id, vehicles): State =
            postcard::from_bytes(body).map_err(|_| SnapshotError::Damaged)?;

        let mut library = ShapeLibrary::default();
        library.add(&self.engine.world);
        if !library.covers(&engine.world) {
            let mut fresh = Engine::new(level);
            fresh.ensure_ground(level);
            library.add(&fresh.world);
        }
        if !library.covers(&engine.world) || vehicles.len() != self.fleet.states().len() {
            return Err(SnapshotError::OtherLevel);
        }
        library.restore(&mut engine.world, &pending);

        for (id, actor) in &mut actors {
            if let Some(old) = self.actors.get(id) {
                actor.moves = old.moves.clone();
            }
        }
        engine.recent_shapes = std::mem::take(&mut self.engine.recent_shapes);
        self.engine = engine;
        self.actors = actors;
        self.next_actor_id = next_actor_id;
        self.fleet.states_mut().copy_from_slice(&vehicles);
        Ok(())
    }
}

/// Returns the bytes that follow a valid header.
fn check_header<'a>(bytes: &'a [u8], level: &Level) -> Result<&'a [u8], SnapshotError> {
    let mut rest = bytes
        .strip_prefix(&MAGIC)
        .ok_or(SnapshotError::NotASnapshot)?;
    let mut next_hash = || {
        let (hash, after) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
        rest = after;
        Ok::<[u8; 8], _>(*hash)
    };
    let build = next_hash()?;
    let saved_level = next_hash()?;
    let checksum = next_hash()?;
    if build != build_hash() {
        Err(SnapshotError::OtherVersion)
    } else if checksum != hash(rest) {
        Err(SnapshotError::Damaged)
    } else if saved_level != level_hash(level) {
        Err(SnapshotError::OtherLevel)
    } else {
        Ok(rest)
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every list has a known length, and no shape is custom")
}

fn hash(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = FnvHasher::default();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

fn build_hash() -> [u8; 8] {
    let versions = [env!("CARGO_PKG_VERSION"), rapier3d::VERSION];
    hash(&encode(&(FORMAT, versions)))
}

/// Hashes what rapier's copy of the level is built from. Placements are left out, because the next
/// tick follows them. A mesh counts only by its bounds, as [`ShapeLibrary`] checks the rest.
fn level_hash(level: &Level) -> [u8; 8] {
    let outline = |shape: &Shape| {
        let bounds = shape.bounds();
        [bounds.min, bounds.max]
    };
    let solids: Vec<_> = level
        .solids()
        .filter(|(_, solid)| solid.collides)
        .map(|(id, solid)| {
            (
                id,
                outline(&solid.shape),
                solid.shell,
                solid.material,
                solid.groups,
            )
        })
        .collect();
    let bodies: Vec<_> = level
        .scene
        .bodies
        .iter()
        .map(|body| (outline(&body.shape), body.mass, body.material, body.groups))
        .collect();
    hash(&encode(&(solids, bodies)))
}
