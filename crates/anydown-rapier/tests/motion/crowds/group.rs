//! The fixture: several characters in a rotated scene. Values are given and read in scene space.

use anydown::actor::{Actor, Authority, Controller, Crowd};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, ControllerKind, Input, Settings};
use anydown::{Level, Pose, Scene};

use crate::engine::Troupe;
use crate::support::{moved, world_turns};

/// How the characters are run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Runner {
    Plain,
    /// A physics engine: rapier, or avian where its tests include this file.
    Engine,
    /// The engine, with the hover controller in place of each walker.
    Hover,
}

pub(super) const EVERY_RUNNER: &[Runner] = &[Runner::Plain, Runner::Engine, Runner::Hover];

#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub(super) runner: Runner,
    pub(super) rate: f64,
    pub(super) turn: Quat,
}

/// Returns each runner at each tick rate, in a changing rotation of the world.
pub(super) fn cases(runners: &[Runner]) -> Vec<Case> {
    let turns: Vec<_> = world_turns().collect();
    let mut cases = Vec::new();
    for &runner in runners {
        for rate in [30.0, 60.0, 60.0, 240.0]
            .into_iter()
            .filter(crate::engine::is_tested_at)
        {
            let turn = turns[cases.len() % turns.len()];
            cases.push(Case { runner, rate, turn });
        }
    }
    cases
}

pub(super) struct Group {
    pub(super) case: Case,
    pub(super) level: Level,
    /// The actors, in world space.
    pub(super) actors: Vec<Actor>,
    crowd: Crowd,
    troupe: Troupe,
    tick: u32,
}

impl Group {
    pub(super) fn new(case: Case, scene: &Scene) -> Self {
        println!("{case:?}");
        let level = Level::new(moved(scene.clone(), Pose::new(Vec3::ZERO, case.turn))).unwrap();
        Self {
            case,
            actors: Vec::new(),
            crowd: Crowd::default(),
            troupe: Troupe::new(&level),
            level,
            tick: 0,
        }
    }

    /// Adds a walker of this mass, and returns its index.
    pub(super) fn walker(
        &mut self,
        feet: [f32; 3],
        facing: Vec3,
        mass: f32,
        input: Input,
    ) -> usize {
        let mut settings = Settings::default();
        settings.mass = mass;
        let kind = match self.case.runner {
            Runner::Hover => ControllerKind::Hover,
            _ => ControllerKind::Walker,
        };
        self.add(kind, settings, feet, facing, input)
    }

    pub(super) fn add(
        &mut self,
        kind: ControllerKind,
        settings: Settings,
        feet: [f32; 3],
        facing: Vec3,
        input: Input,
    ) -> usize {
        let turn = self.case.turn;
        let mut character = Character::new(turn * Vec3::from(feet), turn * facing);
        character.up = turn * Character::new(feet, facing).up;
        let mut actor = Actor::new(Controller::new(kind, settings).unwrap(), character);
        actor.input = input;
        self.troupe.add(&actor);
        self.actors.push(actor);
        self.actors.len() - 1
    }

    pub(super) fn show(&mut self, index: usize) {
        self.actors[index].authority = Authority::Shown(None);
    }

    pub(super) fn step(&mut self) {
        let dt = self.case.rate.recip();
        let time = f64::from(self.tick) * dt;
        self.tick += 1;
        if self.case.runner == Runner::Plain {
            self.crowd
                .step(&mut self.actors, &self.level.surroundings(time, dt));
            return;
        }
        self.troupe.step(&self.level, &mut self.actors, time, dt);
    }

    pub(super) fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Runs for `seconds`, and calls `check` after each tick.
    pub(super) fn watch(&mut self, seconds: f64, mut check: impl FnMut(&Self)) {
        for _ in 0..(seconds * self.case.rate).round() as u32 {
            self.step();
            check(self);
        }
    }

    pub(super) fn time(&self) -> f64 {
        f64::from(self.tick) / self.case.rate
    }

    pub(super) fn position(&self, index: usize) -> Vec3 {
        self.case.turn.conjugate() * self.actors[index].character.position
    }

    pub(super) fn velocity(&self, index: usize) -> Vec3 {
        self.case.turn.conjugate() * self.actors[index].character.velocity
    }

    pub(super) fn set_velocity(&mut self, index: usize, velocity: Vec3) {
        self.actors[index].character.velocity = self.case.turn * velocity;
    }

    /// Returns the least distance between the feet of any two characters.
    pub(super) fn closest_pair(&self) -> f32 {
        let mut closest = f32::INFINITY;
        for first in 0..self.actors.len() {
            for second in 0..first {
                closest = closest.min(self.position(first).distance(self.position(second)));
            }
        }
        closest
    }

    #[track_caller]
    pub(super) fn assert_unhurt(&self) {
        assert!(
            self.actors
                .iter()
                .all(|actor| actor.character.health == 100.0)
        );
    }
}
