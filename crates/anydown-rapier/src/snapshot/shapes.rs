//! Leaves the level's meshes and hulls out of a snapshot, and puts them back.
//!
//! A collider with such a shape holds a hash of it, its key, in its user data. A snapshot stores a
//! ball in its place, and the key then finds the shape in a world that is built from the same level.
//!
//! Rapier flags a collider whose shape is set, and would then wake its neighbours and drop their
//! contacts. So the flags and the list of modified colliders must be restored exactly too.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rapier3d::prelude::{
    Collider, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, ShapeType,
    SharedShape,
};
use serde::{Deserialize, Serialize};

use super::{encode, hash};

/// The bit that is set in every key, so that none is zero.
const KEY_FLAG: u128 = 1 << 64;

/// The key of each shape by its address, so that a shared one is hashed once. The shape is held so
/// that its address is not reused.
#[derive(Default)]
pub(crate) struct ShapeKeys(HashMap<*const (), (SharedShape, u128)>);

impl ShapeKeys {
    /// Gives the collider the key of its shape, if that is a large one.
    pub(crate) fn mark(&mut self, collider: ColliderBuilder) -> ColliderBuilder {
        let shape = &collider.shape;
        let is_large = matches!(
            shape.shape_type(),
            ShapeType::TriMesh | ShapeType::Compound | ShapeType::ConvexPolyhedron
        );
        if !is_large {
            return collider;
        }
        let address = Arc::as_ptr(&shape.0).cast();
        let &mut (_, key) = self.0.entry(address).or_insert_with(|| {
            let digest = u64::from_le_bytes(hash(&encode(shape)));
            (shape.clone(), KEY_FLAG | u128::from(digest))
        });
        collider.user_data(key)
    }
}

/// The colliders whose changes rapier has yet to handle, in its order. They keep their shapes.
#[derive(Serialize, Deserialize)]
pub(super) struct PendingColliders(Vec<ColliderHandle>);

impl PendingColliders {
    /// Returns the colliders that have a key and are not pending. A snapshot has no shape for them.
    fn stripped(&self, world: &PhysicsWorld) -> Vec<ColliderHandle> {
        let pending: HashSet<_> = self.0.iter().collect();
        world
            .colliders
            .iter()
            .filter(|(handle, collider)| has_key(collider) && !pending.contains(handle))
            .map(|(handle, _)| handle)
            .collect()
    }
}

fn has_key(collider: &Collider) -> bool {
    collider.user_data != 0
}

/// Replaces the level's shapes in a world that is about to be serialized.
pub(super) fn strip(world: &mut PhysicsWorld) -> PendingColliders {
    let pending = PendingColliders(world.colliders.clone().take_modified().to_vec());
    let placeholder = SharedShape::ball(1.0);
    for handle in pending.stripped(world) {
        world.colliders[handle].set_shape(placeholder.clone());
    }
    pending
}

/// The level's shapes, by their keys.
#[derive(Default)]
pub(super) struct ShapeLibrary(HashMap<u128, SharedShape>);

impl ShapeLibrary {
    pub(super) fn add(&mut self, world: &PhysicsWorld) {
        for (_, collider) in world
            .colliders
            .iter()
            .filter(|(_, collider)| has_key(collider))
        {
            self.0
                .insert(collider.user_data, collider.shared_shape().clone());
        }
    }

    /// Returns whether the library has the shape of each collider that has a key.
    pub(super) fn covers(&self, world: &PhysicsWorld) -> bool {
        world
            .colliders
            .iter()
            .all(|(_, collider)| !has_key(collider) || self.0.contains_key(&collider.user_data))
    }

    /// Undoes [`strip`]. The library must cover the world.
    pub(super) fn restore(&self, world: &mut PhysicsWorld, pending: &PendingColliders) {
        let stripped = pending.stripped(world);
        if stripped.is_empty() {
            return;
        }
        // Only a pipeline clears a collider's flags, so one is run on a copy.
        let mut cleared = PhysicsWorld {
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            ..PhysicsWorld::new()
        };
        cleared.colliders.take_removed();
        // Fixed bodies have no contacts with one another, so the pipeline has nothing else to do.
        for (_, body) in cleared.bodies.iter_mut() {
            *body = RigidBodyBuilder::fixed().build();
        }
        for &handle in &stripped {
            let collider = &mut cleared.colliders[handle];
            collider.set_shape(self.0[&collider.user_data].clone());
        }
        cleared.detect_collisions(&(), &());

        // Borrowing a collider adds it to the list of modified ones, unless it is already flagged.
        world.colliders.take_modified();
        for &handle in &stripped {
            world.colliders[handle] = cleared.colliders[handle].clone();
        }
        for &handle in &pending.0 {
            if let Some(unflagged) = cleared.colliders.get(handle) {
                let flagged = std::mem::replace(&mut world.colliders[handle], unflagged.clone());
                world.colliders[handle] = flagged;
            }
        }
    }
}
