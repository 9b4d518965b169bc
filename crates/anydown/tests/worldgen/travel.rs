//! A walker in generated worlds, with no powers.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::worldgen::{Chain, Islands, Rules};

use crate::chain;

const DT: f64 = 1.0 / 60.0;

fn walk(level: &Level, character: &mut Character, heading: Vec3) {
    let input = Input::default().moving([0.0, 1.0]).heading(heading);
    Walker::default().step(character, &input, &level.surroundings(0.0, DT));
}

/// Standing on the plaza of the portal at `mouth`, facing it.
fn beside(mouth: Vec3) -> Character {
    let aside = mouth.normalize().any_orthonormal_vector();
    Character::new(mouth + aside * 20.0, -aside)
}

/// Walks from the exit of sphere `from` to the plaza of the next. Returns the most by which a stride
/// in the bridge differed from a walker's 5 m/s, in metres.
fn cross(chain: &Chain, from: usize) -> f32 {
    let spheres = [from, from + 1].map(|index| chain.sphere(index).unwrap());
    let levels = spheres
        .clone()
        .map(|sphere| Level::new(sphere.scene).unwrap());
    let mut character = beside(spheres[0].exit);
    let mut zone = from;
    let mut worst = 0.0_f32;
    let along = spheres[0].exit.normalize();
    for tick in 0..4000 {
        let before = character.position;
        let facing = character.facing;
        walk(&levels[zone - from], &mut character, facing);
        assert!(
            tick < 10 || character.stance == Stance::Grounded,
            "it left the ground at {before}"
        );
        if before.length() > chain.radius() + 12.0 {
            worst = worst.max(((character.position - before).dot(along) - 5.0 * DT as f32).abs());
        }
        let owner = chain.owner(zone, character.position);
        if owner != zone {
            character.rebase(chain.offset(zone, owner).unwrap());
            zone = owner;
        }
        if zone != from && character.up.dot(along) > 0.99 {
            assert!(character.position.distance(spheres[1].entry) < 20.0);
            return worst;
        }
    }
    panic!(
        "it got no farther than {} in sphere {zone}",
        character.position
    );
}

#[test]
fn a_bridge_is_walked_as_smoothly_far_along_the_chain_as_at_its_start() {
    let chain = chain(4, 1000, 250.0);
    let worst = [0, 24, 998].map(|from| cross(&chain, from));
    assert!(worst.iter().all(|&metres| metres < 0.002), "{worst:?}");
}

#[test]
fn a_locked_gate_stops_a_walker_and_so_does_the_end_of_the_chain() {
    let sphere = chain(4, 1, 250.0).sphere(0).unwrap();
    let mut level = Level::new(sphere.scene).unwrap();
    let depth_reached = |level: &Level| {
        let mut character = beside(sphere.exit);
        (0..1800).for_each(|_| walk(level, &mut character, Vec3::ZERO));
        (character.position - sphere.exit).dot(sphere.exit.normalize())
    };
    assert!(
        (depth_reached(&level) - 79.3).abs() < 0.1,
        "half a bridge is 80 m"
    );
    level
        .place_solid(sphere.gate.solid, sphere.gate.shut)
        .unwrap();
    assert!(
        (depth_reached(&level) - 10.3).abs() < 0.1,
        "the gate is 11 m in"
    );
}

#[test]
fn an_islands_rim_leads_round_to_its_underside() {
    let world = Islands::new(1, 2, 100.0, &Rules::default()).unwrap();
    let level = Level::new(world.scene).unwrap();
    let spawn = level.spawn(0.0);
    let mut character = Character::new(spawn.position, -spawn.facing);
    (0..660).for_each(|_| walk(&level, &mut character, Vec3::ZERO));
    assert!(
        character.stance == Stance::Grounded && character.up.y < -0.99,
        "{character:?}"
    );
}
