//! A character in a world that has been turned, seen as if it had not been. The tests of each physics engine share this.
#![allow(unreachable_pub, reason = "nothing in a test program is reachable")]

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, ControllerKind, Events, Hover, Input, Settings, Stance};
use anydown::{Level, Pose, Scene, Shape, Solid, Source};

use crate::engine::Engine;
use crate::support::{moved, world_turns};

pub const DOWN: Vec3 = Vec3::new(0.0, -10.0, 0.0);

pub const WALKER: &[ControllerKind] = &[ControllerKind::Walker];
pub const HOVER: &[ControllerKind] = &[ControllerKind::Hover];
pub const SKATER: &[ControllerKind] = &[ControllerKind::Skater];
pub const ON_FOOT: &[ControllerKind] = &[ControllerKind::Walker, ControllerKind::Hover];
pub const EVERY: &[ControllerKind] = &[
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
];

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
    Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane))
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

/// Every controller goes at this speed, and gets up to it as quickly as a walker.
pub fn at_speed(speed: f32) -> Settings {
    tuned(|settings| {
        (
            settings.walk_speed,
            settings.push_speed,
            settings.push_acceleration,
        ) = (speed, speed, 45.0)
    })
}

pub struct Stage {
    pub level: Level,
    pub engine: Engine,
    pub controller: ControllerKind,
    pub frame: Pose,
    pub settings: Settings,
    /// In the turned world.
    pub character: Character,
    pub rate: f64,
    pub tick: u32,
    pub events: Events,
}

/// The same start for each of these controllers, in each of several turns of the world.
pub fn stages(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    feet: impl Into<Vec3>,
    facing: impl Into<Vec3>,
) -> impl Iterator<Item = Stage> {
    let (feet, facing) = (feet.into(), facing.into());
    controllers.iter().flat_map(move |&controller| {
        world_turns().map(move |turn| {
            Stage::new(controller, scene, Pose::new(Vec3::ZERO, turn), feet, facing)
        })
    })
}

impl Stage {
    pub fn new(
        controller: ControllerKind,
        scene: &Scene,
        frame: Pose,
        feet: Vec3,
        facing: Vec3,
    ) -> Self {
        let level = Level::new(moved(scene.clone(), frame)).unwrap();
        let mut character = Character::new(frame.to_world(feet), frame.rotation * facing);
        character.up = frame.rotation * Character::new(feet, facing).up;
        // A test that fails shows what it printed, and the last of these is the case that failed.
        println!(
            "{controller:?} from {feet} facing {facing}, turned by {}",
            frame.rotation
        );
        Self {
            engine: Engine::new(&level, controller, character),
            level,
            controller,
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
        self.level
            .field
            .set_ambient(self.turn() * gravity.into())
            .unwrap();
    }

    /// The character as it would be in the unturned world.
    pub fn seen(&self) -> Character {
        let (mut seen, back) = (self.character, self.turn().conjugate());
        seen.position = self.frame.to_local(seen.position);
        (seen.velocity, seen.up, seen.facing, seen.gravity) = (
            back * seen.velocity,
            back * seen.up,
            back * seen.facing,
            back * seen.gravity,
        );
        seen
    }

    /// Where the tether is, in the unturned world.
    pub fn anchor(&mut self) -> Vec3 {
        crate::engine::anchor(self)
            .map(|anchor| self.frame.to_local(anchor))
            .unwrap()
    }

    pub fn step(&mut self, mut input: Input) -> Character {
        input.aim = input.aim.map(|aim| self.turn() * aim);
        self.events = crate::engine::step(self, input);
        self.tick += 1;
        self.seen()
    }

    /// The state after each tick of `seconds`. Presses count on the first only.
    pub fn run(&mut self, seconds: f64, input: Input) -> Vec<Character> {
        let ticks = (seconds * self.rate).round() as u32;
        (0..ticks)
            .map(|tick| self.step(if tick == 0 { input } else { input.continued() }))
            .collect()
    }

    /// The state at the end of `seconds`.
    pub fn after(&mut self, seconds: f64, input: Input) -> Character {
        self.run(seconds, input);
        self.seen()
    }

    /// The centres of the capsule's two ends.
    pub fn ends(&self) -> [Vec3; 2] {
        let Character { position, up, .. } = self.seen();
        [self.settings.radius, self.settings.eye_height()].map(|height| position + up * height)
    }

    /// The same for what is solid, which in a hovering body floats above the feet.
    pub fn solid_ends(&self) -> [Vec3; 2] {
        let [low, high] = self.ends();
        match self.controller {
            ControllerKind::Hover => [
                low + self.seen().up * Hover::new(self.settings).unwrap().hull().a.y,
                high,
            ],
            _ => [low, high],
        }
    }

    /// Metres by which the feet may miss the ground while moving. A spring gives a little.
    pub fn give(&self) -> f32 {
        if self.controller == ControllerKind::Hover {
            0.02
        } else {
            1e-3
        }
    }
}

#[track_caller]
pub fn assert_grounded(states: &[Character]) {
    let loose = states
        .iter()
        .position(|state| state.stance != Stance::Grounded);
    assert!(
        loose.is_none(),
        "off the ground at tick {loose:?}: {:?}",
        loose.map(|tick| states[tick])
    );
}
