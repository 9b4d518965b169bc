//! The game's state, and its fixed tick.

mod commands;
mod dummies;
mod hash;
mod heist;
mod recovery;
mod sandbox;
mod shooting;
mod spawning;
mod zones;

use std::collections::BTreeMap;
use std::sync::Arc;

use anydown::Level;
use anydown::motion::Landing;
use anydown_rapier::{Actor, Physics};
use serde::Serialize;

use self::dummies::Dummy;
use self::recovery::Recovery;
use self::spawning::SpawnState;
use self::zones::Zone;
use crate::heist::{Heist, Loadout};
use crate::lag_compensation::BodyHistory;
use crate::player::Player;
use crate::reference_frame::PastCharacter;
use crate::tuning::DT;
use crate::{Arena, CharacterId, Command, CommandKind, GameEvent, Goals, PlayerId, Relative};

#[derive(Clone, Debug, Default, Serialize)]
struct Seat {
    player: Option<Player>,
    /// The state in which the seat's last player left, kept so that they can rejoin.
    saved_state: Option<SpawnState>,
    spawn_count: u8,
    loadout: Loadout,
}

/// The whole state of a game.
#[derive(Clone, Debug)]
pub struct Game {
    /// The loaded zones, by index. Zone 0, which has the goals and the loose bodies, is always loaded.
    zones: BTreeMap<usize, Zone>,
    seats: [Seat; PlayerId::COUNT],
    dummies: Vec<Dummy>,
    body_history: BodyHistory,
    recovery: Recovery,
    goals: Goals,
    heist: Option<Heist>,
    tick: u64,
    events: Vec<GameEvent>,
}

impl Game {
    /// Returns a game with no players.
    pub fn new(arena: Arena) -> Self {
        let mut game = Self {
            seats: Default::default(),
            dummies: Vec::new(),
            body_history: BodyHistory::default(),
            recovery: Recovery::default(),
            goals: Goals::new(&arena.level().scene),
            heist: Heist::new(&arena, 0),
            tick: 0,
            events: Vec::new(),
            zones: [(0, Zone::new(arena, 0))].into(),
        };
        game.spawn_dummies();
        game
    }

    /// Returns a game with [`PlayerId::FIRST`] at the spawn.
    pub fn solo(arena: Arena) -> Self {
        let mut game = Self::new(arena);
        game.apply_command(PlayerId::FIRST, &CommandKind::Join);
        game
    }

    /// Runs one tick.
    pub fn step(&mut self, commands: &[Command]) {
        self.events.clear();
        for command in commands {
            if command.tick == self.tick {
                self.apply_command(command.player, &command.kind);
            }
        }
        let characters_before = Vec::from_iter(self.players().map(|(id, actor)| {
            let (arena, physics) = self.zone_of(id);
            (
                id,
                PastCharacter::new(actor.character, arena.level(), physics, self.time()),
            )
        }));
        let bodies = self.relative_bodies();
        self.body_history.record(bodies);
        self.update_mechanisms();
        self.prepare_players();

        for zone in self.zones.values_mut() {
            zone.arena.step(&mut zone.physics, self.tick);
        }
        self.tick += 1;

        for (id, before) in characters_before {
            self.finish_player_tick(id, before);
        }
        self.update_dummies();
        self.recover_lost_things();
        self.step_heist();
        self.unload_empty_zones();
    }

    fn prepare_players(&mut self) {
        for player in self.seats.iter().flat_map(|seat| &seat.player) {
            if let Some(Zone { arena, physics }) = self.zones.get_mut(&player.zone) {
                arena.prepare_player(&mut physics[player.actor], self.tick);
            }
        }
    }

    /// Applies the rules that follow movement to a player who began the tick as `before`.
    fn finish_player_tick(&mut self, id: PlayerId, before: PastCharacter) {
        let Some((player, actor)) = self.player_mut(id) else {
            return;
        };
        player.history.record(before, actor);
        if self.heist.is_none() && self.apply_sandbox_rules(id) {
            self.respawn(id);
        } else {
            self.update_player_zone(id);
        }
    }

    /// Returns the number of the next tick.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Returns the scene time in seconds.
    pub fn time(&self) -> f64 {
        self.tick as f64 * DT
    }

    /// Returns the level that is being played. In a chain, that is the first sphere.
    pub fn level(&self) -> &Arc<Level> {
        self.zones[&0].arena.level()
    }

    /// Returns the physics of [`Self::level`]: its loose bodies, and the players who are in it.
    pub fn physics(&self) -> &Physics {
        &self.zones[&0].physics
    }

    fn relative_bodies(&self) -> Vec<Option<Relative>> {
        Relative::of_bodies(self.level(), self.physics(), self.time()).collect()
    }

    /// Returns the zone in whose frame a character's position is given. For an empty seat, that is zone 0.
    pub fn zone_of(&self, id: impl Into<CharacterId>) -> (&Arena, &Physics) {
        let player = match id.into() {
            CharacterId::Player(id) => self.seats[id.index()].player.as_ref(),
            CharacterId::Dummy(_) => None,
        };
        let zone = &self.zones[&player.map_or(0, |player| player.zone)];
        (&zone.arena, &zone.physics)
    }

    /// Returns the actor of the player in this seat, if there is one.
    pub fn player(&self, id: PlayerId) -> Option<&Actor> {
        let player = self.seats[id.index()].player.as_ref()?;
        self.zones[&player.zone].physics.actor(player.actor)
    }

    fn player_mut(&mut self, id: PlayerId) -> Option<(&mut Player, &mut Actor)> {
        let player = self.seats[id.index()].player.as_mut()?;
        let actor = &mut self.zones.get_mut(&player.zone)?.physics[player.actor];
        Some((player, actor))
    }

    /// Returns every player, in the order of their seats.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Actor)> {
        PlayerId::all().filter_map(|id| Some((id, self.player(id)?)))
    }

    /// Returns a wrapping count of the times that a character has spawned or been teleported.
    ///
    /// A renderer must not interpolate across a change in it.
    pub fn spawn_count(&self, id: impl Into<CharacterId>) -> u8 {
        match id.into() {
            CharacterId::Player(id) => self.seats[id.index()].spawn_count,
            CharacterId::Dummy(id) => self.dummy_spawn_count(id),
        }
    }

    /// Returns where and when a player will land, if that is within `seconds`.
    pub fn predict_landing(&self, id: PlayerId, seconds: f32) -> Option<Landing> {
        let player = self.seats[id.index()].player.as_ref()?;
        let (arena, physics) = self.zone_of(id);
        physics.predict_landing(arena.level(), player.actor, DT, seconds)
    }

    /// Returns the sandbox's pickups and checkpoints.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// Returns the heist, if one is being played.
    pub fn heist(&self) -> Option<&Heist> {
        self.heist.as_ref()
    }

    /// Returns the events of the last tick.
    pub fn events(&self) -> &[GameEvent] {
        &self.events
    }
}
