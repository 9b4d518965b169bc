//! A rapier world of your own: its bodies fall to a planet, and a walker goes round on its colliders.

use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Surroundings, Walker};
use anydown::{Field, Shape, Source};
use anydown_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use anydown_rapier::{BodyGravity, RapierCollision};

fn main() -> Result<(), anydown::Invalid> {
    let field = Field::new([Source::new("home", Shape::sphere(10.0))], [], [])?;
    let (mut world, mut gravity) = (PhysicsWorld::new(), BodyGravity::default());
    world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::ball(10.0));
    let crates = [Vec3::Z, Vec3::NEG_Z, Vec3::NEG_X].map(|way| {
        world
            .insert(
                RigidBodyBuilder::dynamic().translation(way * 15.0),
                ColliderBuilder::cuboid(0.5, 0.5, 0.5),
            )
            .0
    });

    let (mut character, dt) = (
        Character::new([0.0, 10.0, 0.0], Vec3::X),
        f64::from(world.integration_parameters.dt),
    );
    for time in (0..390).map(|tick| f64::from(tick) * dt) {
        // Rapier steps first, and then the character goes over the same tick.
        gravity.step(&mut world, &field, time);
        let collision = RapierCollision::new(world.query_pipeline(), time + dt);
        Walker::default().step(
            &mut character,
            &Input::default().moving([0.0, 1.0]),
            &Surroundings::new(&field, &collision, time, dt),
        );
    }
    println!(
        "the walker is {:?} at {:.2}",
        character.stance, character.position
    );
    for body in crates.map(|handle| &world.bodies[handle]) {
        println!(
            "a crate is {} at {:.2}",
            if body.is_sleeping() {
                "asleep"
            } else {
                "awake"
            },
            body.translation()
        );
    }
    Ok(())
}
