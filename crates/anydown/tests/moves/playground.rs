//! A small walled level with something for every move, and a player who presses keys at random.
#![allow(
    dead_code,
    unreachable_pub,
    reason = "each test program uses a part of this"
)]

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Face, Input, MoveSet, Settings};
use anydown::scene::{Rail, Trigger, Water};
use anydown::space::Motion;
use anydown::{Level, Placement, Scene, Shape, Solid};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::own_moves::{Dash, Well};
use crate::support::{globe, in_cube, random};

/// Half the width of the closed room that holds everything, in metres. Its floor is at y = 0.
pub const HALF_WIDTH: f32 = 8.0;

pub fn scene() -> Scene {
    let block =
        |size: [f32; 3], at: [f32; 3]| Solid::new(Shape::cuboid(size)).placed(Placement::at(at));
    let room = block([HALF_WIDTH * 2.0; 3], [0.0, HALF_WIDTH, 0.0]).shell(0.2);
    let mut tower = block([3.0, 5.0, 3.0], [4.0, 2.5, 4.0]);
    tower.material.climbable = true;
    let mut boulder = Solid::new(globe(2.0, 8)).placed(Placement::at([6.0, 1.0, -1.0]));
    boulder.material.climbable = true;
    let pool = Water::new(Shape::cuboid([6.0, 3.0, 16.0]))
        .placed(Placement::at([-5.0, 1.5, 0.0]))
        .current([0.5, 0.0, 0.0]);
    let lift = Rail::through([[0.0, 1.0, -3.0], [2.0, 4.0, -6.0], [-5.0, 6.0, 0.0]]).unwrap();
    let handrail = Rail::through([[0.0, 0.3, -7.0], [0.0, 0.6, 7.0]]).unwrap();
    let shuttle = Motion::default().shuttle([6.0, 0.0, 0.0], 3.0, 0.0);
    let mut scene = Scene::default()
        .ambient([0.0, -10.0, 0.0])
        .solid(room)
        .solid(tower)
        .solid(boulder)
        .solid(block([3.0, 2.2, 3.0], [4.0, 1.1, -5.0]))
        .solid(block([3.0, 0.2, 3.0], [0.0, 1.4, 6.0]))
        .water(pool)
        .rail(lift.speed(9.0))
        .rail(handrail)
        .trigger(Trigger::new(
            "mesh",
            globe(3.0, 8),
            Placement::default().moving(shuttle),
        ));
    for radius in 1..10 {
        let shape = Shape::sphere(radius as f32);
        scene = scene.trigger(Trigger::new("ring", shape, Placement::default()));
    }
    scene
}

pub fn level() -> Level {
    Level::new(scene()).unwrap()
}

/// Returns settings with every built-in move switched on.
pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.air_jumps = 1;
    settings.wall_slide_speed = 2.0;
    settings.wall_jump_speed = 4.0;
    settings.mantle_height = 1.5;
    settings.grind_on_foot = true;
    settings.face = Face::Movement;
    settings
}

/// Returns the example's dash and gravity power, in that order.
pub fn own_moves() -> MoveSet {
    let well = Well {
        distance: 8.0,
        strength: 15.0,
    };
    let moves = MoveSet::default().with(Dash { speed: 20.0 }).unwrap();
    moves.with(well).unwrap()
}

pub struct RandomPlayer {
    rng: Pcg64,
    input: Input,
}

impl RandomPlayer {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: random(seed),
            input: Input::default(),
        }
    }

    /// Returns the next tick's input. Now and then it also knocks down or teleports `character`.
    pub fn next_input(&mut self, character: &mut Character) -> Input {
        let rng = &mut self.rng;
        self.input = self.input.continued();
        if rng.random_bool(0.02) {
            self.input = Input::default()
                .moving(in_cube(rng, 1.5).truncate())
                .turning(rng.random_range(-60.0..60.0))
                .aiming(in_cube(rng, 1.0));
            if rng.random_bool(0.15) {
                self.input = self.input.hold(Button::Crouch);
            }
            if rng.random_bool(0.1) {
                self.input = self.input.root_motion(in_cube(rng, 0.05));
            }
        }
        for (button, chance) in [
            (Button::Jump, 0.02),
            (Button::Custom1, 0.004),
            (Button::Custom2, 0.001),
            (Button::ResetGravity, 0.01),
        ] {
            if rng.random_bool(chance) {
                self.input = self.input.press(button);
            }
        }
        if rng.random_bool(0.0005) {
            character.hit(0.0, 1.0);
        }
        if rng.random_bool(0.001) {
            character.teleport(in_cube(rng, 1.0) + Vec3::Y * 3.0);
        }
        self.input
    }
}
