//! The test fixture: one character in a scene that has been rotated as a whole.
//!
//! A test gives and reads values in scene space, as if there were no rotation. The simulation runs
//! in world space, so any dependence on a fixed up axis makes the test fail. The avian tests share
//! this file.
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

/// Returns a scene with an endless floor at y = 0, and gravity of 10 m/s².
pub fn flat() -> Scene {
    Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane))
}

/// Returns the box between two corners.
pub fn block(min: [f32; 3], max: [f32; 3]) -> Solid {
    let min = Vec3::from(min);
    let max = Vec3::from(max);
    Solid::new(Shape::cuboid(max - min)).placed(Pose::at((min + max) / 2.0))
}

/// Returns the default settings with `change` applied.
pub fn tuned(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// Returns settings with which every controller has this top speed and a walker's acceleration.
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
    /// The transform from scene space to world space.
    pub frame: Pose,
    pub settings: Settings,
    /// The character, in world space.
    pub character: Character,
    /// The number of ticks per second.
    pub rate: f64,
    pub tick: u32,
    /// The events of the last tick.
    pub events: Events,
}

/// Returns a stage for each of `controllers`, in each of several rotations of the world.
pub fn stages(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    feet: impl Into<Vec3>,
    facing: impl Into<Vec3>,
) -> impl Iterator<Item = Stage> {
    let feet = feet.into();
    let facing = facing.into();
    controllers.iter().flat_map(move |&controller| {
        world_turns().map(move |turn| {
            Stage::new(controller, scene, Pose::new(Vec3::ZERO, turn), feet, facing)
        })
    })
}

/// The tick rates at which each situation runs, in Hz.
const RATES: [f64; 4] = [30.0, 60.0, 144.0, 240.0];

/// Returns a stage for each controller, rotation and tick rate.
pub fn at_each_rate(
    controllers: &'static [ControllerKind],
    scene: &Scene,
    feet: impl Into<Vec3>,
    facing: impl Into<Vec3>,
) -> impl Iterator<Item = Stage> {
    let feet = feet.into();
    let facing = facing.into();
    RATES
        .into_iter()
        .filter(crate::engine::is_tested_at)
        .flat_map(move |rate| {
            stages(controllers, scene, feet, facing).map(move |mut stage| {
                println!("  at {rate} Hz");
                stage.rate = rate;
                stage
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
        let mut scene = moved(scene.clone(), frame);
        let body_locks = scene.bodies.iter_mut().map(|body| &mut body.plane_lock);
        for normal in body_locks.chain([&mut scene.plane_lock]).flatten() {
            *normal = frame.rotation * *normal;
        }
        let level = Level::new(scene).unwrap();
        let mut character = Character::new(frame.to_world(feet), frame.rotation * facing);
        character.up = frame.rotation * Character::new(feet, facing).up;
        // In the output of a failed test, the last of these lines names the case that failed.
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

    pub fn rotation(&self) -> Quat {
        self.frame.rotation
    }

    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) {
        self.character.velocity = self.rotation() * velocity.into();
    }

    pub fn set_ambient(&mut self, gravity: impl Into<Vec3>) {
        self.level
            .field
            .set_ambient(self.rotation() * gravity.into())
            .unwrap();
    }

    /// Returns the character, in scene space.
    pub fn state(&self) -> Character {
        let mut state = self.character;
        let to_scene = self.rotation().conjugate();
        state.position = self.frame.to_local(state.position);
        state.velocity = to_scene * state.velocity;
        state.up = to_scene * state.up;
        state.facing = to_scene * state.facing;
        state.gravity = to_scene * state.gravity;
        state
    }

    /// Returns the tether's anchor, in scene space.
    pub fn anchor(&mut self) -> Vec3 {
        crate::engine::anchor(self)
            .map(|anchor| self.frame.to_local(anchor))
            .unwrap()
    }

    /// Runs one tick, and returns the new state.
    pub fn step(&mut self, mut input: Input) -> Character {
        input.aim = input.aim.map(|aim| self.rotation() * aim);
        self.events = crate::engine::step(self, input);
        self.tick += 1;
        self.state()
    }

    /// Runs for `seconds`, and returns the state after each tick. A press counts only on the first.
    pub fn run(&mut self, seconds: f64, input: Input) -> Vec<Character> {
        let ticks = (seconds * self.rate).round() as u32;
        (0..ticks)
            .map(|tick| self.step(if tick == 0 { input } else { input.continued() }))
            .collect()
    }

    /// Runs for `seconds`, and returns the final state.
    pub fn after(&mut self, seconds: f64, input: Input) -> Character {
        self.run(seconds, input);
        self.state()
    }

    /// Returns the centres of the capsule's lower and upper spheres.
    pub fn capsule_ends(&self) -> [Vec3; 2] {
        let Character { position, up, .. } = self.state();
        [self.settings.radius, self.settings.eye_height()].map(|height| position + up * height)
    }

    /// Returns the centres of the collider's lower and upper spheres. A hovering character's
    /// collider floats above its feet.
    pub fn collider_ends(&self) -> [Vec3; 2] {
        let [low, high] = self.capsule_ends();
        if self.controller != ControllerKind::Hover {
            return [low, high];
        }
        let hull = Hover::new(self.settings).unwrap().hull();
        [low + self.state().up * hull.a.y, high]
    }

    /// Returns how far the feet may be from the ground while moving, in metres.
    pub fn ground_tolerance(&self) -> f32 {
        if self.controller == ControllerKind::Hover {
            0.02
        } else {
            1e-3
        }
    }
}

#[track_caller]
pub fn assert_grounded(states: &[Character]) {
    let airborne_tick = states
        .iter()
        .position(|state| state.stance != Stance::Grounded);
    assert!(
        airborne_tick.is_none(),
        "off the ground at tick {airborne_tick:?}: {:?}",
        airborne_tick.map(|tick| states[tick])
    );
}
