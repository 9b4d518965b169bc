//! A character in a world that has been turned, seen as if it had not been.
#![allow(dead_code, unreachable_pub, reason = "each test program uses a part of this")]

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, Events, Input, Settings, Stance, Walker};
use anydown::{Level, Pose, Scene, Shape, Solid, Source};

use crate::support::{moved, world_turns};

pub const DOWN: Vec3 = Vec3::new(0.0, -10.0, 0.0);

pub fn forward() -> Input {
    Input::default().moving([0.0, 1.0])
}

pub fn idle() -> Input {
    Input::default()
}

pub fn planet(shape: impl Into<Shape>) -> Source {
    Source::new("planet", shape).strength(10.0)
}

/// Endless level ground at y = 0, under 10 m/s².
pub fn flat() -> Scene {
    Scene::default().ambient(DOWN).solid(Solid::new(Shape::Plane))
}

/// The box between two corners.
pub fn block(min: [f32; 3], max: [f32; 3]) -> Solid {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Solid::new(Shape::cuboid(max - min)).placed(Pose::at((min + max) / 2.0))
}

pub fn tuned(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

pub struct Stage {
    pub level: Level,
    pub frame: Pose,
    pub settings: Settings,
    /// In the turned world.
    pub character: Character,
    pub rate: f64,
    pub tick: u32,
    pub events: Events,
}

/// The same start in each of several turns of the world.
pub fn stages(scene: &Scene, feet: impl Into<Vec3>, facing: impl Into<Vec3>) -> Vec<Stage> {
    let (feet, facing) = (feet.into(), facing.into());
    world_turns().map(|turn| Stage::new(scene, Pose::new(Vec3::ZERO, turn), feet, facing)).collect()
}

impl Stage {
    pub fn new(scene: &Scene, frame: Pose, feet: Vec3, facing: Vec3) -> Self {
        let level = Level::new(moved(scene.clone(), frame)).unwrap();
        let mut character = Character::new(frame.to_world(feet), frame.rotation * facing);
        character.up = frame.rotation * character.up;
        Self {
            level,
            frame,
            settings: Settings::default(),
            character,
            rate: 60.0,
            tick: 0,
            events: Events::default(),
        }
    }

    pub fn time(&self) -> f64 {
        f64::from(self.tick) / self.rate
    }

    pub fn turn(&self) -> Quat {
        self.frame.rotation
    }

    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) {
        self.character.velocity = self.turn() * velocity.into();
    }

    pub fn set_ambient(&mut self, gravity: impl Into<Vec3>) {
        self.level.field.set_ambient(self.turn() * gravity.into()).unwrap();
    }

    /// The character as it would be in the unturned world.
    pub fn seen(&self) -> Character {
        let (mut seen, back) = (self.character, self.turn().conjugate());
        seen.position = self.frame.to_local(seen.position);
        (seen.velocity, seen.up, seen.facing, seen.gravity) =
            (back * seen.velocity, back * seen.up, back * seen.facing, back * seen.gravity);
        seen
    }

    pub fn step(&mut self, mut input: Input) -> Character {
        input.aim = input.aim.map(|aim| self.turn() * aim);
        let around = self.level.surroundings(self.time(), self.rate.recip());
        self.events = Walker::new(self.settings).unwrap().step(&mut self.character, &input, &around);
        self.tick += 1;
        self.seen()
    }

    /// The state after each tick of `seconds`. Presses count on the first only.
    pub fn run(&mut self, seconds: f64, input: Input) -> Vec<Character> {
        let ticks = (seconds * self.rate).round() as u32;
        (0..ticks).map(|tick| self.step(if tick == 0 { input } else { input.continued() })).collect()
    }

    /// The state at the end of `seconds`.
    pub fn after(&mut self, seconds: f64, input: Input) -> Character {
        self.run(seconds, input);
        self.seen()
    }

    /// The centres of the capsule's two ends.
    pub fn ends(&self) -> [Vec3; 2] {
        let Character { position, up, .. } = self.seen();
        [position + up * self.settings.radius, position + up * (self.settings.height - self.settings.radius)]
    }
}

#[track_caller]
pub fn assert_grounded(states: &[Character]) {
    let loose = states.iter().position(|state| state.stance != Stance::Grounded);
    assert!(loose.is_none(), "off the ground at tick {loose:?}: {:?}", loose.map(|tick| states[tick]));
}
