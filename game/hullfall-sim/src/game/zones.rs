//! Loading and unloading the zones of a chain, and moving players between them.

use anydown_rapier::Physics;

use super::Game;
use crate::player::Player;
use crate::{Arena, PlayerId};

/// A loaded zone.
#[derive(Clone, Debug)]
pub(super) struct Zone {
    pub(super) arena: Arena,
    pub(super) physics: Physics,
}

impl Zone {
    pub(super) fn new(mut arena: Arena, tick: u64) -> Self {
        Self {
            physics: arena.start(tick),
            arena,
        }
    }
}

impl Game {
    /// Returns the zone with this index, loading it first if need be.
    pub(super) fn load_zone(&mut self, index: usize) -> &mut Zone {
        let first = self.zones[&0].arena.clone();
        self.zones
            .entry(index)
            .or_insert_with(|| Zone::new(first.load_zone(index).unwrap_or(first), self.tick))
    }

    /// Unloads each zone that has no players, except zone 0 and the heist's current sphere.
    pub(super) fn unload_empty_zones(&mut self) {
        let depth = self.heist.as_ref().map_or(0, |heist| heist.status().depth);
        let has_players = |index: usize| {
            let mut players = self.seats.iter().flat_map(|seat| &seat.player);
            players.any(|player| player.zone == index)
        };
        self.zones
            .retain(|&index, _| index == 0 || index == depth || has_players(index));
    }

    /// Moves a player into the zone that owns their position, without interrupting their motion.
    pub(super) fn update_player_zone(&mut self, id: PlayerId) {
        let Some(player) = &self.seats[id.index()].player else {
            return;
        };
        let old_zone = player.zone;
        let old_actor_id = player.actor;
        let Zone { arena, physics } = &self.zones[&old_zone];
        let position = physics[old_actor_id].character.position;
        let new_zone = arena
            .chain()
            .map_or(0, |chain| chain.owner(old_zone, position));
        if new_zone == old_zone {
            return;
        }

        let mut actor = physics[old_actor_id].clone();
        self.load_zone(old_zone).physics.remove_actor(old_actor_id);
        let Zone { arena, physics } = self.load_zone(new_zone);
        let offset = arena.offset_from(old_zone).unwrap_or_default();
        actor.character.rebase(offset);
        let new_actor_id = physics
            .add_actor(actor.controller(), *actor.settings(), actor.character)
            .expect("the tuning has been checked");
        physics[new_actor_id].input = actor.input;
        self.seats[id.index()].player = Some(Player::new(new_actor_id, new_zone));
    }
}
