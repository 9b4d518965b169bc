use std::sync::Arc;

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Character, ControllerKind, Input, Settings, Stance};
use anydown::scene::Spawn;
use anydown_rapier::{Actor, ActorId, Physics};

use crate::goals::{self, Goals};
use crate::tuning::{self, DT};
use crate::void::Void;

/// Something asked of the game.
#[derive(Clone, Debug)]
pub enum Order {
    /// The player's input, which holds until the next.
    Play(Input),
    /// Changes the player's controller.
    Use(ControllerKind),
    /// Goes back to the last checkpoint.
    Respawn,
    /// Puts the player in this state with this tuning, as a script does. Bad tuning is left out.
    Become(Box<(Character, Settings)>),
    /// Replaces the level, leaving the player where they stand.
    Reload(Arc<Level>),
}

/// An order, and the tick that it is for.
#[derive(Clone, Debug)]
pub struct Command {
    /// A command for any other tick than the one being run is ignored.
    pub tick: u64,
    /// What to do.
    pub order: Order,
}

/// Something that happened in the game, beyond the events of the player's character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// A pickup was taken.
    Collected {
        /// Its index in the scene.
        marker: usize,
    },
    /// A checkpoint was claimed.
    Checkpoint {
        /// Its index in the scene.
        marker: usize,
    },
    /// The player is back at the last checkpoint.
    Respawned,
}

/// The whole state of a game.
#[derive(Clone, Debug)]
pub struct Game {
    level: Arc<Level>,
    physics: Physics,
    player: ActorId,
    goals: Goals,
    void: Void,
    tick: u64,
    news: Vec<News>,
}

/// A level's physics with the player in it.
fn populate(
    level: &Level,
    controller: ControllerKind,
    settings: Settings,
    character: Character,
) -> (Physics, ActorId) {
    let mut physics = Physics::new(level);
    physics.prepare(level);
    let player = physics.add_actor(controller, settings, character).expect("the tuning has been checked");
    (physics, player)
}

impl Game {
    /// A game with the player at the level's spawn.
    pub fn new(level: Arc<Level>) -> Self {
        let Spawn { position, facing, .. } = level.spawn(0.0);
        let (controller, character) =
            (goals::first_controller(&level.scene), Character::new(position, facing));
        let (physics, player) = populate(&level, controller, tuning::player(), character);
        Self {
            goals: Goals::new(&level.scene),
            level,
            physics,
            player,
            void: Void::default(),
            tick: 0,
            news: Vec::new(),
        }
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

    /// The loose bodies and the player.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// The player.
    pub fn player(&self) -> &Actor {
        &self.physics[self.player]
    }

    /// Where and when the player will land, if that is within `seconds`.
    pub fn landing(&self, seconds: f32) -> Option<anydown::motion::Landing> {
        self.physics.predict_landing(&self.level, self.player, DT, seconds)
    }

    /// What the player has found.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// The text of the sign that the player is at.
    pub fn sign(&self) -> Option<&str> {
        goals::sign(&self.level.scene, &self.player().character, self.time())
    }

    /// What happened in the last tick.
    pub fn news(&self) -> &[News] {
        &self.news
    }

    /// Runs one tick.
    pub fn step(&mut self, commands: &[Command]) {
        self.news.clear();
        let (tick, start) = (self.tick, self.time());
        commands.iter().filter(|command| command.tick == tick).for_each(|command| self.obey(&command.order));
        self.physics.step(&self.level, start, DT);
        self.tick += 1;
        let (time, character) = (self.time(), &mut self.physics[self.player].character);
        let is_up = character.stance != Stance::Ragdoll;
        let is_dead =
            (is_up && character.health <= 0.0) || goals::is_in_kill_zone(&self.level.scene, character, time);
        if is_up {
            character.health = (character.health + tuning::HEALING * DT as f32).min(100.0);
        }
        self.goals.update(&self.level.scene, character, time, &mut self.news);
        if is_dead || self.void.has_taken(&self.level, &self.physics, self.player, time) {
            self.respawn();
        }
    }

    fn obey(&mut self, order: &Order) {
        let player = &mut self.physics[self.player];
        let (controller, settings) = (player.controller(), *player.settings());
        match order {
            Order::Play(input) => player.input = *input,
            Order::Use(other) => _ = player.set_controller(*other, settings),
            Order::Respawn => self.respawn(),
            Order::Become(state) => {
                _ = player.set_controller(controller, state.1);
                player.character = state.0;
            }
            Order::Reload(level) => {
                let (mut character, input) = (player.character, player.input);
                character.teleport(character.position);
                self.goals.carry_over(&self.level.scene, &level.scene);
                (self.physics, self.player) = populate(level, controller, settings, character);
                (self.physics[self.player].input, self.level) = (input, level.clone());
            }
        }
    }

    fn respawn(&mut self) {
        let (time, scene) = (self.time(), &self.level.scene);
        let spawn = self.goals.checkpoint().map_or_else(
            || self.level.spawn(time),
            |marker| {
                let position = scene.markers[marker].position(time);
                let next = self.goals.nearest_pickup(scene, position, time);
                Spawn::new(position, next.map_or(Vec3::NEG_Z, |pickup| pickup - position))
            },
        );
        let Some(old) = self.physics.actor(self.player) else { return };
        let (controller, settings) = (old.controller(), *old.settings());
        self.physics.remove_actor(self.player);
        let fresh = Character::new(spawn.position, spawn.facing);
        self.player =
            self.physics.add_actor(controller, settings, fresh).expect("the tuning has been checked");
        self.void = Void::default();
        self.news.push(News::Respawned);
    }
}
