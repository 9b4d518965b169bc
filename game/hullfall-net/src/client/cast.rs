//! The characters in a client's prediction: its own player, and the neighbours that it may touch.

use std::collections::BTreeMap;

use anydown::collision::SurfaceId;
use anydown::motion::Character;
use anydown_rapier::{ActorId, Authority, Physics};
use hullfall_sim::{Arena, CharacterId, PlayerId, tuning};

use crate::protocol::{
    NeighborState, OwnState, export_body_ground, import_body_ground, translate_ground, wire_surface,
};

/// The neighbours in a snapshot, or as they were predicted.
pub(super) type Neighbors = BTreeMap<CharacterId, NeighborState>;

/// The actor that each predicted character has in one [`Physics`].
#[derive(Clone)]
pub(super) struct Cast {
    pub(super) seat: PlayerId,
    pub(super) own: ActorId,
    pub(super) neighbors: BTreeMap<CharacterId, ActorId>,
}

impl Cast {
    /// Adds the player to `physics`. Returns `None` if the player's settings are invalid.
    pub(super) fn spawn(physics: &mut Physics, seat: PlayerId, own: &OwnState) -> Option<Self> {
        let actor_id = physics
            .add_actor(own.controller, own.settings, own.character)
            .ok()?;
        physics[actor_id].authority = Authority::Predicted;
        Some(Self {
            seat,
            own: actor_id,
            neighbors: BTreeMap::new(),
        })
    }

    /// Returns each character with its actor, starting with the player.
    pub(super) fn members(&self) -> impl Iterator<Item = (CharacterId, ActorId)> {
        let neighbors = self.neighbors.iter().map(|(&id, &actor)| (id, actor));
        std::iter::once((self.seat.into(), self.own)).chain(neighbors)
    }

    /// Returns each character's surface in the physics, with its surface on the wire.
    fn surfaces(&self) -> impl Iterator<Item = (SurfaceId, SurfaceId)> {
        self.members()
            .map(|(id, actor_id)| (actor_id.surface(), wire_surface(id)))
    }

    /// Returns a predicted character as the host would send it.
    pub(super) fn export(
        &self,
        character: Character,
        arena: &Arena,
        physics: &Physics,
    ) -> Character {
        export_body_ground(translate_ground(character, self.surfaces()), arena, physics)
    }

    /// Returns a character that the host has sent as the physics needs it.
    fn import(&self, character: Character, arena: &Arena, physics: &Physics) -> Character {
        let pairs = self.surfaces().map(|(local, wire)| (wire, local));
        import_body_ground(translate_ground(character, pairs), arena, physics)
    }

    pub(super) fn capture_neighbors(&self, arena: &Arena, physics: &Physics) -> Neighbors {
        let capture = |(&id, &actor_id): (&CharacterId, &ActorId)| {
            let actor = &physics[actor_id];
            let state = NeighborState {
                controller: actor.controller(),
                input: actor.input,
                character: self.export(actor.character, arena, physics),
            };
            (id, state)
        };
        self.neighbors.iter().map(capture).collect()
    }

    /// Puts the player and the neighbours in the host's state. Any other neighbour is removed.
    pub(super) fn restore(
        &mut self,
        arena: &Arena,
        physics: &mut Physics,
        own: &OwnState,
        neighbors: &Neighbors,
    ) {
        let departed = self
            .neighbors
            .extract_if(.., |id, _| !neighbors.contains_key(id));
        for (_, actor_id) in departed {
            physics.remove_actor(actor_id);
        }
        for (&id, state) in neighbors {
            self.neighbors.entry(id).or_insert_with(|| {
                physics
                    .add_actor(state.controller, tuning::player(), state.character)
                    .expect("the tuning has been checked")
            });
        }

        for (id, state) in neighbors {
            let character = self.import(state.character, arena, physics);
            let actor = &mut physics[self.neighbors[id]];
            if actor.controller() != state.controller {
                _ = actor.set_controller(state.controller, *actor.settings());
            }
            actor.authority = Authority::Predicted;
            actor.input = state.input;
            actor.character = character;
        }
        let character = self.import(own.character, arena, physics);
        let actor = &mut physics[self.own];
        if actor.controller() != own.controller || actor.settings() != &own.settings {
            _ = actor.set_controller(own.controller, own.settings);
        }
        actor.character = character;
    }
}
