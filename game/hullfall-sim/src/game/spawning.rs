//! Player spawning: joining, leaving and respawning.

use anydown::Groups;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Settings};
use serde::Serialize;

use super::Game;
use super::zones::Zone;
use crate::player::Player;
use crate::reference_frame::PastCharacter;
use crate::{GameEvent, PlayerId, goals, tuning};

/// Everything that is needed to spawn a player's actor.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct SpawnState {
    controller: ControllerKind,
    settings: Settings,
    place: PastCharacter,
    pub(super) zone: usize,
}

impl SpawnState {
    /// Drops what belongs to a level that is being replaced: the zone, and any abilities that it gave.
    pub(super) fn leave_level(&mut self, had_abilities: bool) {
        self.zone = 0;
        self.place.detach();
        if had_abilities {
            self.settings = tuning::player();
            self.place.character.ignores = Groups::NONE;
        }
    }
}

impl Game {
    /// Spawns a player in an empty seat. With `is_rejoining`, they come back as they left if they can.
    pub(super) fn join(&mut self, id: PlayerId, is_rejoining: bool) {
        let seat = &mut self.seats[id.index()];
        if seat.player.is_some() {
            return;
        }
        let can_restore = match &mut self.heist {
            Some(heist) => heist.add_member(id, seat.loadout, is_rejoining),
            None => is_rejoining,
        };
        match seat.saved_state.take() {
            Some(state) if can_restore => self.spawn(id, state),
            _ if self.heist.is_some() => self.spawn_on_bridge(id),
            _ => self.spawn_in_sandbox(id),
        }
    }

    pub(super) fn leave(&mut self, id: PlayerId) {
        if let Some(heist) = &mut self.heist {
            heist.remove_member(id);
        }
        if let Some(state) = self.despawn(id) {
            self.seats[id.index()].saved_state = Some(state);
        }
    }

    /// Respawns a player at their own request, unless they have only just spawned.
    pub(super) fn request_respawn(&mut self, id: PlayerId) {
        if let Some(player) = &self.seats[id.index()].player
            && self.tick >= player.next_respawn_tick
        {
            self.respawn(id);
        }
    }

    pub(super) fn respawn(&mut self, id: PlayerId) {
        let Some(mut state) = self.despawn(id) else {
            return;
        };
        state.place = self.character_at_spawn(id, state.zone).into();
        self.spawn(id, state);
        self.events.push(GameEvent::Respawned { player: id });
    }

    /// Spawns a new player in the furthest zone that anyone has reached.
    fn spawn_in_sandbox(&mut self, id: PlayerId) {
        self.goals.clear_checkpoint(id);
        let players = self.seats.iter().flat_map(|seat| &seat.player);
        let zone = players.map(|player| player.zone).max().unwrap_or(0);
        let state = SpawnState {
            controller: goals::starting_controller(&self.level().scene),
            settings: tuning::player(),
            place: self.character_at_spawn(id, zone).into(),
            zone,
        };
        self.spawn(id, state);
    }

    /// Puts a player on the bridge, before the entry of the heist's current sphere.
    pub(super) fn spawn_on_bridge(&mut self, id: PlayerId) {
        let Some(heist) = &self.heist else { return };
        let state = SpawnState {
            controller: ControllerKind::Walker,
            settings: tuning::player(),
            place: heist.layout().character_on_bridge(id).into(),
            zone: heist.status().depth,
        };
        self.despawn(id);
        self.spawn(id, state);
    }

    /// Returns a new character at the player's checkpoint, or else beside the others at the zone's spawn.
    fn character_at_spawn(&mut self, id: PlayerId, zone: usize) -> Character {
        let time = self.time();
        let level = self.load_zone(zone).arena.level().clone();
        if zone == 0
            && let Some(marker) = self.goals.checkpoint(id)
        {
            let position = level.scene.markers[marker].position(time);
            let pickup = self.goals.nearest_pickup(&level.scene, position, time);
            let facing = pickup.map_or(Vec3::NEG_Z, |pickup| pickup - position);
            return Character::new(position, facing);
        }
        let spawn = self.load_zone(zone).arena.spawn(time);
        let gravity = level.field.gravity(spawn.position, time);
        let right = gravity.cross(spawn.facing).normalize_or_zero();
        let offset = right * (id.spawn_offset() * tuning::SPAWN_SPACING);
        Character::new(spawn.position + offset, spawn.facing)
    }

    fn spawn(&mut self, id: PlayerId, state: SpawnState) {
        self.add_player(id, state);
        self.count_spawn(id);
    }

    /// Fills an empty seat, without counting that as a spawn.
    pub(super) fn add_player(&mut self, id: PlayerId, state: SpawnState) {
        let time = self.time();
        let Zone { arena, physics } = self.load_zone(state.zone);
        let character = state.place.carried(arena.level(), physics, time);
        let actor = physics
            .add_actor(state.controller, state.settings, character)
            .expect("the tuning has been checked");
        let mut player = Player::new(actor, state.zone);
        player.next_respawn_tick = self.tick + tuning::RESPAWN_COOLDOWN;
        self.seats[id.index()].player = Some(player);
    }

    pub(super) fn count_spawn(&mut self, id: PlayerId) {
        let seat = &mut self.seats[id.index()];
        seat.spawn_count = seat.spawn_count.wrapping_add(1);
    }

    /// Empties a seat, and returns its player's state, which can be spawned in any level.
    pub(super) fn despawn(&mut self, id: PlayerId) -> Option<SpawnState> {
        let Player { actor, zone, .. } = self.seats[id.index()].player.take()?;
        let time = self.time();
        let Zone { arena, physics } = self.load_zone(zone);
        let controller = physics[actor].controller();
        let settings = *physics[actor].settings();
        let character = physics.remove_actor(actor)?;
        let mut place = PastCharacter::new(character, arena.level(), physics, time);
        // Teleporting drops the character's references to this level's surfaces.
        place.character.teleport(character.position);
        Some(SpawnState {
            controller,
            settings,
            place,
            zone,
        })
    }
}
