//! Times a tick of the walker and of rapier's `KinematicCharacterController`, on the same
//! triangles.
//!
//! Each is a 1.8 m capsule that walks at 5 m/s for 20 s, with a 45° slope limit, 0.3 m steps and
//! ground snapping. Both take their up direction from the same field. Rounds alternate between the
//! two, and the median round is reported.

#[path = "../../anydown/tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::shape::Mesh;
use anydown::{Level, Scene, Shape, Solid, Source};
use anydown_rapier::rapier3d::control::{
    CharacterAutostep, CharacterLength, KinematicCharacterController,
};
use anydown_rapier::rapier3d::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, Pose, TriMeshFlags,
};

const TICKS: u32 = 1200;
const ROUNDS: usize = 21;
/// The length of a tick, in seconds.
const DT: f32 = 1.0 / 60.0;
/// The walker's default speed, in metres per second.
const WALK_SPEED: f32 = 5.0;
/// The height at which the centre of rapier's capsule starts, just clear of the ground, in metres.
const START_HEIGHT: f32 = 0.91;
/// The initial heading from the equator. It is oblique, so the path crosses large and small
/// triangles.
const HEADING: Vec3 = Vec3::new(0.0, 0.8, 0.6);

/// The statistics of one walk, which show that the two controllers did the same work.
#[derive(Default)]
struct Walk {
    metres: f32,
    ticks_in_air: u32,
}

fn walk_with_anydown(level: &Level, radius: f32) -> Walk {
    let walker = Walker::default();
    let input = Input::default().moving([0.0, 1.0]);
    let mut character = Character::new(Vec3::X * radius, HEADING);
    let mut walk = Walk::default();
    for tick in 0..TICKS {
        let before = character.position;
        let surroundings = level.surroundings(f64::from(tick as f32 * DT), DT.into());
        walker.step(&mut character, &input, &surroundings);
        walk.metres += before.distance(character.position);
        walk.ticks_in_air += u32::from(character.stance != Stance::Grounded);
    }
    walk
}

fn walk_with_rapier(level: &Level, world: &PhysicsWorld, radius: f32) -> Walk {
    let autostep = CharacterAutostep {
        max_height: CharacterLength::Absolute(0.3),
        min_width: CharacterLength::Absolute(0.1),
        include_dynamic_bodies: false,
    };
    let mut controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(0.01),
        autostep: Some(autostep),
        snap_to_ground: Some(CharacterLength::Absolute(0.3)),
        ..KinematicCharacterController::default()
    };
    let capsule = Capsule::new_y(0.6, 0.3);
    let colliders = world.query_pipeline();
    let mut center = Vec3::X * (radius + START_HEIGHT);
    let mut facing = HEADING;
    let mut fall_speed = 0.0;
    let mut walk = Walk::default();
    for _ in 0..TICKS {
        let gravity = level.field.gravity(center, 0.0);
        controller.up = -gravity.normalize();
        facing = facing.reject_from_normalized(controller.up).normalize();
        fall_speed += gravity.length() * DT;
        let pose = Pose::from_parts(center, Quat::from_rotation_arc(Vec3::Y, controller.up));
        let desired = (facing * WALK_SPEED - controller.up * fall_speed) * DT;
        let movement = controller.move_shape(DT, &colliders, &capsule, &pose, desired, |_| {});
        center += movement.translation;
        walk.metres += movement.translation.length();
        if movement.grounded {
            fall_speed = 0.0;
        } else {
            walk.ticks_in_air += 1;
        }
    }
    walk
}

fn rapier_world(mesh: &Mesh) -> PhysicsWorld {
    let collider = ColliderBuilder::trimesh_with_flags(
        mesh.vertices().to_vec(),
        mesh.triangles().to_vec(),
        TriMeshFlags::FIX_INTERNAL_EDGES,
    );
    let mut world = PhysicsWorld::new();
    world.insert_collider(collider.unwrap(), None);
    world.step();
    world
}

fn microseconds_per_tick(walk: impl Fn() -> Walk) -> f64 {
    let start = Instant::now();
    black_box(walk());
    start.elapsed().as_secs_f64() * 1e6 / f64::from(TICKS)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn print_row(radius: f32, name: &str, microseconds: f64, walk: &Walk) {
    println!(
        "{radius:>4} m  {name:<10}  {microseconds:>9.2}  {:>6.1}  {:>16}",
        walk.metres, walk.ticks_in_air
    );
}

fn main() {
    println!("planet  controller  µs a tick  metres  ticks in the air");
    for radius in [10.0, 500.0] {
        let mesh = support::globe(radius, 128);
        let world = rapier_world(&mesh);
        let scene = Scene::default()
            .source(Source::new("planet", Shape::sphere(radius)))
            .solid(Solid::new(mesh));
        let level = Level::new(scene).unwrap();
        let anydown_walk = || walk_with_anydown(&level, radius);
        let rapier_walk = || walk_with_rapier(&level, &world, radius);
        let mut anydown_times = Vec::new();
        let mut rapier_times = Vec::new();
        for _ in 0..ROUNDS {
            anydown_times.push(microseconds_per_tick(anydown_walk));
            rapier_times.push(microseconds_per_tick(rapier_walk));
        }
        let anydown_time = median(anydown_times);
        let rapier_time = median(rapier_times);
        print_row(radius, "anydown", anydown_time, &anydown_walk());
        print_row(radius, "rapier", rapier_time, &rapier_walk());
        println!(
            "        the walker is {:.1} times as fast",
            rapier_time / anydown_time
        );
    }
}
