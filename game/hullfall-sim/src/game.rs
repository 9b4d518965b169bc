use std::collections::VecDeque;
use std::sync::Arc;

use anydown::collision::Ray;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Landing, Settings, Stance};
use anydown::scene::Spawn;
use anydown::{Level, Pose};
use anydown_rapier::{Actor, Physics};

use crate::goals::{self, Goals};
use crate::player::Player;
use crate::sight::{self, Sight, Target};
use crate::tuning::{self, DT, MOST_REWIND};
use crate::{Arena, Command, News, Order, PlayerId};

/// All that a player takes from one body into the next.
type Kit = (ControllerKind, Settings, Character);

#[derive(Clone, Debug, Default)]
struct Seat {
    player: Option<Player>,
    /// How its player left.
    vacated: Option<Kit>,
    life: u8,
}

/// The whole state of a game.
#[derive(Clone, Debug)]
pub struct Game {
    level: Arc<Level>,
    physics: Physics,
    seats: [Seat; PlayerId::COUNT],
    /// Newest first: the loose bodies as they began each of the last ticks.
    past_bodies: VecDeque<Vec<Pose>>,
    goals: Goals,
    tick: u64,
    news: Vec<News>,
}

impl Game {
    /// A game with nobody in it yet.
    pub fn new(arena: Arena) -> Self {
        let (level, physics) = (arena.level().clone(), arena.fresh_physics());
        let (goals, past_bodies) = (Goals::new(&level.scene), VecDeque::new());
        Self { level, physics, seats: Default::default(), past_bodies, goals, tick: 0, news: Vec::new() }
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

    /// What is being played.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The loose bodies and the players.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// The player in this seat, if there is one.
    pub fn player(&self, id: PlayerId) -> Option<&Actor> {
        self.physics.actor(self.seats[id.index()].player.as_ref()?.actor)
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
        self.physics.predict_landing(&self.level, self.seats[id.index()].player.as_ref()?.actor, DT, seconds)
    }

    /// What the crew has found.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// What happened in the last tick.
    pub fn news(&self) -> &[News] {
        &self.news
    }

    /// A digest of the bits of every character and loose body, and of the score (FNV-1a).
    pub fn hash(&self) -> u64 {
        let characters = self.players().map(|(_, actor)| actor.character);
        let of_players = characters
            .flat_map(|one| [one.position, one.velocity, one.up, one.facing, Vec3::splat(one.health)]);
        let of_bodies = self
            .physics
            .bodies()
            .flat_map(|body| [body.pose.position, body.pose.rotation.xyz(), body.velocity]);
        let words = of_players.chain(of_bodies).flat_map(|vector| vector.to_array().map(f32::to_bits));
        let bytes = words.chain([self.goals.score(&self.level.scene).0 as u32]).flat_map(u32::to_le_bytes);
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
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
        self.past_bodies.push_front(self.physics.bodies().map(|body| body.pose).collect());
        self.past_bodies.truncate(MOST_REWIND);
        self.physics.step(&self.level, start, DT);
        self.tick += 1;
        before.into_iter().for_each(|(id, character)| self.judge(id, character));
    }

    /// Applies the rules to a player who began the tick as `before`.
    fn judge(&mut self, id: PlayerId, before: Character) {
        let (time, scene) = (self.time(), &self.level.scene);
        let Some(player) = &mut self.seats[id.index()].player else { return };
        player.remember(before, &self.physics[player.actor]);
        let character = &mut self.physics[player.actor].character;
        let is_up = character.stance != Stance::Ragdoll;
        let is_dead = (is_up && character.health <= 0.0) || goals::is_in_kill_zone(scene, character, time);
        if is_up {
            character.health = (character.health + tuning::HEALING * DT as f32).min(100.0);
        }
        self.goals.update(scene, id, character, time, &mut self.news);
        if is_dead || player.void.has_taken(&self.level, &self.physics, player.actor, time) {
            self.respawn(id);
        }
    }

    fn obey(&mut self, id: PlayerId, order: &Order) {
        let (tick, seat) = (self.tick, &mut self.seats[id.index()]);
        match (order, &mut seat.player) {
            (Order::Reload(arena), _) => self.reload(arena),
            (Order::Join | Order::Return, None) => {
                let returning = seat.vacated.take().filter(|_| matches!(order, Order::Return));
                let kit = returning.unwrap_or_else(|| {
                    self.goals.forget_checkpoint(id);
                    (goals::first_controller(&self.level.scene), tuning::player(), self.fresh_character(id))
                });
                self.seat(id, kit);
                self.begin_life(id);
            }
            (Order::Join | Order::Return, Some(_)) | (_, None) => {}
            (Order::Leave, _) => self.seats[id.index()].vacated = self.unseat(id),
            (Order::Play(input), Some(player)) => self.physics[player.actor].input = *input,
            (Order::LateDodge(ago), Some(player)) => {
                player.dodge_late((*ago).into(), &mut self.physics[player.actor])
            }
            (Order::Use(controller), Some(player)) => {
                let actor = &mut self.physics[player.actor];
                _ = actor.set_controller(*controller, *actor.settings());
            }
            (Order::Become(state), Some(player)) => {
                let actor = &mut self.physics[player.actor];
                _ = actor.set_controller(actor.controller(), state.1);
                actor.character = state.0;
                self.begin_life(id);
            }
            (Order::Respawn, Some(player)) if tick >= player.next_respawn => self.respawn(id),
            (Order::Shoot(sight) | Order::Ping(sight), Some(player)) if tick >= player.next_sight => {
                player.next_sight = tick + tuning::SIGHT_COOLDOWN;
                self.use_sight(id, sight, matches!(order, Order::Shoot(_)));
            }
            (Order::Respawn | Order::Shoot(_) | Order::Ping(_), _) => {}
        }
    }

    fn seat(&mut self, id: PlayerId, (controller, settings, character): Kit) {
        let actor =
            self.physics.add_actor(controller, settings, character).expect("the tuning has been checked");
        let mut player = Player::new(actor);
        player.next_respawn = self.tick + tuning::RESPAWN_COOLDOWN;
        self.seats[id.index()].player = Some(player);
    }

    /// The character is left ready to be put in any level.
    fn unseat(&mut self, id: PlayerId) -> Option<Kit> {
        let actor = self.seats[id.index()].player.take()?.actor;
        let (controller, settings) = (self.physics[actor].controller(), *self.physics[actor].settings());
        let mut character = self.physics.remove_actor(actor)?;
        character.teleport(character.position);
        Some((controller, settings, character))
    }

    fn begin_life(&mut self, id: PlayerId) {
        self.seats[id.index()].life = self.life(id).wrapping_add(1);
    }

    fn reload(&mut self, arena: &Arena) {
        let kits = Vec::from_iter(PlayerId::all().filter_map(|id| Some((id, self.unseat(id)?))));
        self.goals.carry_over(&self.level.scene, &arena.level().scene);
        (self.level, self.physics) = (arena.level().clone(), arena.fresh_physics());
        self.past_bodies.clear();
        kits.into_iter().for_each(|(id, kit)| self.seat(id, kit));
    }

    /// At the player's checkpoint, or else beside the others at the spawn.
    fn fresh_character(&self, id: PlayerId) -> Character {
        let (time, scene) = (self.time(), &self.level.scene);
        if let Some(position) = self.goals.checkpoint(id).map(|marker| scene.markers[marker].position(time)) {
            let next = self.goals.nearest_pickup(scene, position, time);
            return Character::new(position, next.map_or(Vec3::NEG_Z, |pickup| pickup - position));
        }
        let Spawn { position, facing, .. } = self.level.spawn(time);
        let right = self.level.field.gravity(position, time).cross(facing).normalize_or_zero();
        let places = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
        Character::new(position + right * (places[id.index()] * tuning::SPAWN_SPACING), facing)
    }

    fn respawn(&mut self, id: PlayerId) {
        let Some((controller, settings, _)) = self.unseat(id) else { return };
        self.seat(id, (controller, settings, self.fresh_character(id)));
        self.begin_life(id);
        self.news.push(News::Respawned { player: id });
    }

    fn use_sight(&mut self, id: PlayerId, sight: &Sight, is_shot: bool) {
        let Some(looker) =
            self.player(id).filter(|actor| !is_shot || actor.character.stance != Stance::Ragdoll)
        else {
            return;
        };
        let eyes = looker.character.position + looker.character.up * looker.settings().eye_height();
        let (ray, ago) =
            (Ray::new(eyes, sight.aim, tuning::SIGHT_RANGE), usize::from(sight.ticks_ago).min(MOST_REWIND));
        let times = (self.time() - ago as f64 * DT, self.time());
        let players = self.players().filter(|&(other, _)| other != id).filter_map(|(other, actor)| {
            let then = self.seats[other.index()].player.as_ref()?.ago(ago, &actor.character);
            let (shape, pose) = sight::outline(&self.level, &then, actor.settings().height, times);
            Some((Target::Player(other), shape, pose))
        });
        let past = ago.checked_sub(1).and_then(|index| self.past_bodies.get(index));
        let bodies = self.level.scene.bodies.iter().zip(self.physics.bodies()).enumerate().map(
            |(index, (body, now))| {
                (Target::Body(index), body.shape.clone(), past.map_or(now.pose, |poses| poses[index]))
            },
        );
        let (end, target) = sight::trace(&self.level, &ray, times.1, players.chain(bodies));
        if !is_shot {
            return self.news.extend(target.map(|target| News::Pinged { player: id, target }));
        }
        self.news.push(News::Shot { player: id, end, target });
        match target {
            Some(Target::Body(index)) => {
                let impulse =
                    tuning::SHOT_IMPULSE.0.min(self.level.scene.bodies[index].mass * tuning::SHOT_IMPULSE.1);
                self.physics.push_body(index, ray.direction * impulse);
            }
            Some(Target::Player(other)) => {
                let Some(actor) = self.seats[other.index()].player.as_ref().map(|player| player.actor) else {
                    return;
                };
                let settings = *self.physics[actor].settings();
                self.physics[actor].character.shove(ray.direction * tuning::SHOT_SHOVE, &settings);
            }
            _ => {}
        }
    }
}
