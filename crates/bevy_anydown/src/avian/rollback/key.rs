//! Names for bodies and colliders that stay the same when the plugin spawns them again.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::RollbackId;
use crate::snapshot::EntityKey;

/// Marks a body or a collider that the plugin has spawned for one of the game's entities.
#[derive(Component, Clone, Copy)]
pub(crate) struct Generated {
    pub(crate) owner: Entity,
    pub(crate) role: Role,
}

/// Tells apart the entities that are generated for one owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Role {
    GroundBody,
    /// The collider of the piece of ground with this index.
    Piece(usize),
    /// A tile of a piece of endless ground. `origin` holds the bits of its coordinates.
    Tile {
        piece: usize,
        origin: [u32; 3],
    },
    /// The capsule of an actor.
    Proxy,
    /// The part of a ragdoll with this index.
    Limb(usize),
}

/// The name of a body or a collider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    owner: EntityKey,
    role: Option<Role>,
}

impl Key {
    pub(super) fn is_generated(&self) -> bool {
        self.role.is_some()
    }
}

/// Looks up keys.
#[derive(SystemParam)]
pub(super) struct Keys<'w, 's> {
    generated: Query<'w, 's, &'static Generated, Allow<Disabled>>,
    ids: Query<'w, 's, &'static RollbackId, Allow<Disabled>>,
}

impl Keys<'_, '_> {
    pub(super) fn get(&self, entity: Entity) -> Key {
        let generated = self.generated.get(entity).ok();
        let owner = generated.map_or(entity, |generated| generated.owner);
        Key {
            owner: EntityKey::new(owner, self.ids.get(owner).ok()),
            role: generated.map(|generated| generated.role),
        }
    }

    /// Returns the keys of a pair of colliders or of bodies.
    pub(super) fn pair(&self, first: Entity, second: Entity) -> [Key; 2] {
        [self.get(first), self.get(second)]
    }
}
