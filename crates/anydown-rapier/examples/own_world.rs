//! Gravity for your own rapier world: crates fall onto a planet, and a walker goes round it.

use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Surroundings, Walker};
use anydown::{Field, Shape, Source};
use anydown_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use anydown_rapier::{BodyGravity, RapierCollision};

/// The radius of the planet, in metres.
const RADIUS: f32 = 10.0;
/// The number of ticks in which the walker goes about halfway round.
const TICKS: u32 = 390;

fn main() -> Result<(), anydown::Invalid> {
    let field = Field::new([Source::new("home", Shape::sphere(RADIUS))], [], [])?;
    let mut gravity = BodyGravity::default();
    let mut world = PhysicsWorld::new();
    world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::ball(RADIUS));
    let mut crates = Vec::new();
    for direction in [Vec3::Z, Vec3::NEG_Z, Vec3::NEG_X] {
        let body = RigidBodyBuilder::dynamic().translation(direction * (RADIUS + 5.0));
        let (handle, _) = world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
        crates.push(handle);
    }

    let walker = Walker::default();
    let mut character = Character::new([0.0, RADIUS, 0.0], Vec3::X);
    let input = Input::default().moving([0.0, 1.0]);
    let dt = f64::from(world.integration_parameters.dt);
    for tick in 0..TICKS {
        // Step rapier first, and then step the character over the same tick.
        let time = f64::from(tick) * dt;
        gravity.step(&mut world, &field, time);
        let collision = RapierCollision::new(world.query_pipeline(), time + dt);
        let surroundings = Surroundings::new(&field, &collision, time, dt);
        walker.step(&mut character, &input, &surroundings);
    }

    println!(
        "the walker is {:?} at {:.2}",
        character.stance, character.position
    );
    for handle in crates {
        let body = &world.bodies[handle];
        let state = if body.is_sleeping() {
            "asleep"
        } else {
            "awake"
        };
        println!("a crate is {state} at {:.2}", body.translation());
    }
    Ok(())
}
