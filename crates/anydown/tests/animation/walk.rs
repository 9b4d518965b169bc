//! A walker in a scene that has been rotated as a whole.

use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Settings, Surroundings, Walker};
use anydown::{Level, Pose, Scene, Shape, Solid};

use crate::support::{moved, world_turns};

pub(crate) struct Walk {
    level: Level,
    /// The transform from scene space to world space.
    pub(crate) frame: Pose,
    pub(crate) character: Character,
    pub(crate) settings: Settings,
    pub(crate) dt: f64,
    /// The time at which the last tick began.
    time: f64,
}

pub(crate) fn flat() -> Scene {
    let floor = Solid::new(Shape::Plane);
    Scene::default().ambient([0.0, -10.0, 0.0]).solid(floor)
}

/// Returns a walk that faces along X, for each rotation of the world and each tick rate.
pub(crate) fn walks(scene: &Scene, feet: Vec3) -> impl Iterator<Item = Walk> {
    world_turns().flat_map(move |turn| {
        [30.0, 60.0, 240.0].map(|rate| {
            let frame = Pose::new(Vec3::ZERO, turn);
            Walk {
                level: Level::new(moved(scene.clone(), frame)).unwrap(),
                frame,
                character: Character::new(turn * feet, turn * Vec3::X),
                settings: Settings::default(),
                dt: 1.0 / rate,
                time: -1.0 / rate,
            }
        })
    })
}

impl Walk {
    /// Runs for `seconds`, and calls `after_tick` after each tick.
    pub(crate) fn run(
        &mut self,
        seconds: f64,
        mut input: Input,
        mut after_tick: impl FnMut(&Self),
    ) {
        let walker = Walker::new(self.settings).unwrap();
        for _ in 0..(seconds / self.dt).round() as u32 {
            self.time += self.dt;
            let surroundings = self.level.surroundings(self.time, self.dt);
            walker.step(&mut self.character, &input, &surroundings);
            input = input.continued();
            after_tick(self);
        }
    }

    /// Returns the surroundings of the last tick.
    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        self.level.surroundings(self.time, self.dt)
    }
}
