//! The walker's tick beside that of rapier's `KinematicCharacterController`, on the same triangles.
//!
//! Both are a 1.8 m capsule that walks at 5 m/s for 20 s, with a 45° slope limit, 0.3 m steps and
//! snapping to the ground, and both ask the same field which way is down. Rounds alternate between
//! the two, and the median round counts.

#[path = "../../anydown/tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::{Level, Scene, Shape, Solid, Source};
use anydown_rapier::rapier3d::control::{
    CharacterAutostep, CharacterLength, KinematicCharacterController,
};
use anydown_rapier::rapier3d::prelude::{
    Capsule, ColliderBuilder, PhysicsWorld, Pose, TriMeshFlags,
};

const TICKS: u32 = 1200;
const ROUNDS: usize = 21;
const DT: f32 = 1.0 / 60.0;
/// From the equator, slantwise, so that the path crosses large triangles and small.
const HEADING: Vec3 = Vec3::new(0.0, 0.8, 0.6);

#[derive(Default)]
struct Walk {
    metres: f32,
    ticks_in_air: u32,
}

fn ours(level: &Level, radius: f32) -> Walk {
    let (walker, input) = (Walker::default(), Input::default().moving([0.0, 1.0]));
    let (mut character, mut walk) = (Character::new(Vec3::X * radius, HEADING), Walk::default());
    for tick in 0..TICKS {
        let before = character.position;
        walker.step(
            &mut character,
            &input,
            &level.surroundings(f64::from(tick as f32 * DT), DT.into()),
        );
        walk.metres += before.distance(character.position);
        walk.ticks_in_air += u32::from(character.stance != Stance::Grounded);
    }
    walk
}

fn rapiers(level: &Level, world: &PhysicsWorld, radius: f32) -> Walk {
    let metres = CharacterLength::Absolute;
    let autostep = CharacterAutostep {
        max_height: metres(0.3),
        min_width: metres(0.1),
        include_dynamic_bodies: false,
    };
    let mut controller = KinematicCharacterController {
        offset: metres(0.01),
        autostep: Some(autostep),
        snap_to_ground: Some(metres(0.3)),
        ..KinematicCharacterController::default()
    };
    let (capsule, colliders) = (Capsule::new_y(0.6, 0.3), world.query_pipeline());
    let (mut center, mut facing, mut falling, mut walk) =
        (Vec3::X * (radius + 0.91), HEADING, 0.0, Walk::default());
    for _ in 0..TICKS {
        let gravity = level.field.gravity(center, 0.0);
        controller.up = -gravity.normalize();
        facing = facing.reject_from_normalized(controller.up).normalize();
        falling += gravity.length() * DT;
        let pose = Pose::from_parts(center, Quat::from_rotation_arc(Vec3::Y, controller.up));
        let wanted = (facing * 5.0 - controller.up * falling) * DT;
        let moved = controller.move_shape(DT, &colliders, &capsule, &pose, wanted, |_| {});
        (center, falling) = (
            center + moved.translation,
            if moved.grounded { 0.0 } else { falling },
        );
        walk.metres += moved.translation.length();
        walk.ticks_in_air += u32::from(!moved.grounded);
    }
    walk
}

fn main() {
    println!("planet  controller  µs a tick  metres  ticks in the air");
    for radius in [10.0, 500.0] {
        let (mesh, mut world) = (support::globe(radius, 128), PhysicsWorld::new());
        let (vertices, triangles) = (mesh.vertices().to_vec(), mesh.triangles().to_vec());
        world.insert_collider(
            ColliderBuilder::trimesh_with_flags(
                vertices,
                triangles,
                TriMeshFlags::FIX_INTERNAL_EDGES,
            )
            .unwrap(),
            None,
        );
        world.step();
        let scene = Scene::default()
            .source(Source::new("planet", Shape::sphere(radius)))
            .solid(Solid::new(mesh));
        let level = Level::new(scene).unwrap();
        let runs: [(&str, &dyn Fn() -> Walk); 2] = [
            ("anydown", &|| ours(&level, radius)),
            ("rapier", &|| rapiers(&level, &world, radius)),
        ];
        let mut micros = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS * 2 {
            let start = Instant::now();
            black_box(runs[round % 2].1());
            micros[round % 2].push(start.elapsed().as_secs_f64() * 1e6 / f64::from(TICKS));
        }
        let medians =
            micros.map(|mut rounds| *rounds.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        for ((name, run), median) in runs.iter().zip(medians) {
            let Walk {
                metres,
                ticks_in_air,
            } = run();
            println!("{radius:>4} m  {name:<10}  {median:>9.2}  {metres:>6.1}  {ticks_in_air:>16}");
        }
        println!(
            "        the walker is {:.1} times as fast",
            medians[1] / medians[0]
        );
    }
}
