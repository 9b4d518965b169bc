mod hash;
mod looking;
mod raiding;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Landing, Settings, Stance};
use anydown::scene::Spawn;
use anydown::{Level, Pose};
use anydown_rapier::{Actor, Physics};

use crate::goals::{self, Goals};
use crate::heist::{Heist, Loadout};
use crate::player::Player;
use crate::tuning::{self, DT, MAX_REWIND};
use crate::{Arena, Command, News, Order, PlayerId};

/// All that a player takes from one body into the next, with the zone that the character is in.
type Kit = (ControllerKind, Settings, Character, usize);

#[derive(Clone, Debug)]
struct Zone {
    arena: Arena,
    physics: Physics,
}

impl From<Arena> for Zone {
    fn from(arena: Arena) -> Self {
        Self {
            physics: arena.fresh_physics(),
            arena,
        }
    }
}

#[derive(Clone, Debug, Default, serde::Serialize)]
struct Seat {
    player: Option<Player>,
    /// How its player left.
    vacated: Option<Kit>,
    life: u8,
    loadout: Loadout,
}

/// The whole state of a game.
#[derive(Clone, Debug)]
pub struct Game {
    /// The first, which has the goals and the loose bodies, and each other that a player is in.
    zones: BTreeMap<usize, Zone>,
    seats: [Seat; PlayerId::COUNT],
    /// Newest first: the loose bodies as they began each of the last ticks.
    past_bodies: VecDeque<Vec<Pose>>,
    goals: Goals,
    heist: Option<Heist>,
    tick: u64,
    news: Vec<News>,
}

impl Game {
    /// A game with nobody in it yet.
    pub fn new(arena: Arena) -> Self {
        let (goals, past_bodies) = (Goals::new(&arena.level().scene), VecDeque::new());
        let (heist, zones) = (Heist::new(&arena, 0), [(0, arena.into())].into());
        Self {
            zones,
            seats: Default::default(),
            past_bodies,
            goals,
            heist,
            tick: 0,
            news: Vec::new(),
        }
    }

    /// A game with [`PlayerId::FIRST`] at the spawn.
    pub fn solo(arena: Arena) -> Self {
        let mut game = Self::new(arena);
        game.obey(PlayerId::FIRST, &Order::Join);
        game
    }

    /// The number of the next tick.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Seconds of scene time.
    pub fn time(&self) -> f64 {
        self.tick as f64 * DT
    }

    /// What is being played; in a chain, its first sphere.
    pub fn level(&self) -> &Arc<Level> {
        self.zones[&0].arena.level()
    }

    /// The loose bodies and the players there.
    pub fn physics(&self) -> &Physics {
        &self.zones[&0].physics
    }

    /// The zone in whose frame this player's position is, and its physics. For an empty seat, the first.
    pub fn around(&self, id: PlayerId) -> (&Arena, &Physics) {
        let zone = &self.zones[&self.seats[id.index()]
            .player
            .as_ref()
            .map_or(0, |player| player.zone)];
        (&zone.arena, &zone.physics)
    }

    /// The player in this seat, if there is one.
    pub fn player(&self, id: PlayerId) -> Option<&Actor> {
        self.around(id)
            .1
            .actor(self.seats[id.index()].player.as_ref()?.actor)
    }

    fn player_mut(&mut self, id: PlayerId) -> Option<(&mut Player, &mut Actor)> {
        let player = self.seats[id.index()].player.as_mut()?;
        let actor = &mut self.zones.get_mut(&player.zone)?.physics[player.actor];
        Some((player, actor))
    }

    /// Every player.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Actor)> {
        PlayerId::all().filter_map(|id| Some((id, self.player(id)?)))
    }

    /// A number that changes whenever the player is put somewhere new, and must not be drawn going there.
    pub fn life(&self, id: PlayerId) -> u8 {
        self.seats[id.index()].life
    }

    /// Where and when a player will land, if that is within `seconds`.
    pub fn landing(&self, id: PlayerId, seconds: f32) -> Option<Landing> {
        let (arena, physics) = self.around(id);
        physics.predict_landing(
            arena.level(),
            self.seats[id.index()].player.as_ref()?.actor,
            DT,
            seconds,
        )
    }

    /// What the crew has found.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// The heist, if that is what is being played.
    pub fn heist(&self) -> Option<&Heist> {
        self.heist.as_ref()
    }

    /// What happened in the last tick.
    pub fn news(&self) -> &[News] {
        &self.news
    }

    /// Runs one tick.
    pub fn step(&mut self, commands: &[Command]) {
        self.news.clear();
        let (tick, start) = (self.tick, self.time());
        commands
            .iter()
            .filter(|command| command.tick == tick)
            .for_each(|command| self.obey(command.player, &command.order));
        let before = Vec::from_iter(self.players().map(|(id, actor)| (id, actor.character)));
        self.past_bodies
            .push_front(self.physics().bodies().map(|body| body.pose).collect());
        self.past_bodies.truncate(MAX_REWIND);
        self.set_fixtures();
        self.zones
            .values_mut()
            .for_each(|zone| zone.physics.step(zone.arena.level(), start, DT));
        self.tick += 1;
        before
            .into_iter()
            .for_each(|(id, character)| self.judge(id, character));
        self.step_heist();
        let depth = self.heist.as_ref().map_or(0, |heist| heist.board().depth);
        let is_peopled = |zone: usize| {
            self.seats
                .iter()
                .flat_map(|seat| &seat.player)
                .any(|player| player.zone == zone)
        };
        self.zones
            .retain(|&zone, _| zone == 0 || zone == depth || is_peopled(zone));
    }

    /// Applies the rules to a player who began the tick as `before`.
    fn judge(&mut self, id: PlayerId, before: Character) {
        let time = self.time();
        let Some(player) = &mut self.seats[id.index()].player else {
            return;
        };
        let Some(Zone { arena, physics }) = self.zones.get_mut(&player.zone) else {
            return;
        };
        player.remember(before, &physics[player.actor]);
        let (character, scene) = (&mut physics[player.actor].character, &arena.level().scene);
        let owner = arena
            .chain()
            .map_or(0, |chain| chain.owner(player.zone, character.position));
        if self.heist.is_some() {
            return self.cross(id, owner);
        }
        let is_up = character.stance != Stance::Ragdoll;
        let is_dead =
            (is_up && character.health <= 0.0) || goals::is_in_kill_zone(scene, character, time);
        if is_up {
            character.health = (character.health + tuning::HEALING * DT as f32).min(100.0);
        }
        if player.zone == 0 {
            self.goals
                .update(scene, id, character, time, &mut self.news);
        }
        if is_dead
            || player
                .void
                .has_taken(arena.level(), physics, player.actor, time)
        {
            self.respawn(id);
        } else {
            self.cross(id, owner);
        }
    }

    fn zone(&mut self, zone: usize) -> &mut Zone {
        let first = self.zones[&0].arena.clone();
        self.zones
            .entry(zone)
            .or_insert_with(|| first.enter(zone).unwrap_or(first).into())
    }

    /// Hands a player over to the zone `to`, if that is another, without a break in their stride.
    fn cross(&mut self, id: PlayerId, to: usize) {
        let Some((player, actor)) = self.player_mut(id).filter(|(player, _)| player.zone != to)
        else {
            return;
        };
        let (from, old, mut actor) = (player.zone, player.actor, actor.clone());
        self.zone(from).physics.remove_actor(old);
        let Zone { arena, physics } = self.zone(to);
        actor
            .character
            .rebase(arena.offset_from(from).unwrap_or_default());
        let new = physics.add_actor(actor.controller(), *actor.settings(), actor.character);
        let new = new.expect("the tuning has been checked");
        physics[new].input = actor.input;
        self.seats[id.index()].player = Some(Player::new(new, to));
    }

    fn obey(&mut self, id: PlayerId, order: &Order) {
        let tick = self.tick;
        if self.obey_in_heist(id, order) {
            return;
        }
        match (order, self.player_mut(id)) {
            (Order::Reload(arena), _) => self.reload(arena),
            (Order::Act(_) | Order::Outfit(_) | Order::Choose(_) | Order::Open, _) => {}
            (Order::Join | Order::Return, None) => {
                let returning = self.seats[id.index()]
                    .vacated
                    .take()
                    .filter(|_| matches!(order, Order::Return));
                let kit = returning.unwrap_or_else(|| {
                    self.goals.forget_checkpoint(id);
                    let zone = self
                        .players()
                        .map(|(other, _)| self.around(other).0.zone())
                        .max()
                        .unwrap_or(0);
                    let controller = goals::first_controller(&self.level().scene);
                    (
                        controller,
                        tuning::player(),
                        self.fresh_character(id, zone),
                        zone,
                    )
                });
                self.seat(id, kit);
                self.begin_life(id);
            }
            (Order::Join | Order::Return, Some(_)) | (_, None) => {}
            (Order::Leave, _) => self.seats[id.index()].vacated = self.unseat(id),
            (Order::Play(input), Some((_, actor))) => actor.input = *input,
            (Order::LateDodge(ago), Some((player, actor))) => {
                player.dodge_late((*ago).into(), actor)
            }
            (Order::Use(controller), Some((_, actor))) => {
                _ = actor.set_controller(*controller, *actor.settings())
            }
            (Order::Become(state), Some((_, actor))) => {
                _ = actor.set_controller(actor.controller(), state.1);
                actor.character = state.0;
                self.begin_life(id);
            }
            (Order::Respawn, Some((player, _))) if tick >= player.next_respawn => self.respawn(id),
            (Order::Shoot(sight) | Order::Ping(sight), Some((player, _)))
                if tick >= player.next_sight =>
            {
                player.next_sight = tick + tuning::SIGHT_COOLDOWN;
                self.use_sight(id, sight, matches!(order, Order::Shoot(_)));
            }
            (Order::Respawn | Order::Shoot(_) | Order::Ping(_), _) => {}
        }
    }

    fn seat(&mut self, id: PlayerId, (controller, settings, character, zone): Kit) {
        let actor = self
            .zone(zone)
            .physics
            .add_actor(controller, settings, character);
        let mut player = Player::new(actor.expect("the tuning has been checked"), zone);
        player.next_respawn = self.tick + tuning::RESPAWN_COOLDOWN;
        self.seats[id.index()].player = Some(player);
    }

    /// The character is left ready to be put in any level.
    fn unseat(&mut self, id: PlayerId) -> Option<Kit> {
        let Player { actor, zone, .. } = self.seats[id.index()].player.take()?;
        let physics = &mut self.zone(zone).physics;
        let (controller, settings) = (physics[actor].controller(), *physics[actor].settings());
        let mut character = physics.remove_actor(actor)?;
        character.teleport(character.position);
        Some((controller, settings, character, zone))
    }

    fn begin_life(&mut self, id: PlayerId) {
        self.seats[id.index()].life = self.life(id).wrapping_add(1);
    }

    fn reload(&mut self, arena: &Arena) {
        let kits = Vec::from_iter(PlayerId::all().filter_map(|id| Some((id, self.unseat(id)?))));
        self.goals
            .carry_over(&self.zones[&0].arena.level().scene, &arena.level().scene);
        self.zones = [(0, arena.clone().into())].into();
        self.past_bodies.clear();
        self.seats
            .iter_mut()
            .flat_map(|seat| &mut seat.vacated)
            .for_each(|kit| kit.3 = 0);
        let was_heist = std::mem::replace(&mut self.heist, Heist::new(arena, self.tick)).is_some();
        for (id, kit) in kits {
            self.seat(id, (kit.0, kit.1, kit.2, 0));
            match &mut self.heist {
                Some(heist) => {
                    heist.admit(id, self.seats[id.index()].loadout, false);
                    self.send_to_berth(id);
                }
                None if was_heist => self.respawn(id),
                None => {}
            }
        }
    }

    /// At the player's checkpoint, or else beside the others at the zone's spawn.
    fn fresh_character(&mut self, id: PlayerId, zone: usize) -> Character {
        let (time, level) = (self.time(), self.zone(zone).arena.level().clone());
        if let Some(marker) = self.goals.checkpoint(id).filter(|_| zone == 0) {
            let position = level.scene.markers[marker].position(time);
            let next = self.goals.nearest_pickup(&level.scene, position, time);
            return Character::new(
                position,
                next.map_or(Vec3::NEG_Z, |pickup| pickup - position),
            );
        }
        let Spawn {
            position, facing, ..
        } = level.spawn(time);
        let right = level
            .field
            .gravity(position, time)
            .cross(facing)
            .normalize_or_zero();
        let places = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
        Character::new(
            position + right * (places[id.index()] * tuning::SPAWN_SPACING),
            facing,
        )
    }

    fn respawn(&mut self, id: PlayerId) {
        let Some((controller, settings, _, zone)) = self.unseat(id) else {
            return;
        };
        let character = self.fresh_character(id, zone);
        self.seat(id, (controller, settings, character, zone));
        self.begin_life(id);
        self.news.push(News::Respawned { player: id });
    }
}
