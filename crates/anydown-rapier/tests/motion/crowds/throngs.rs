//! Many characters at once.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input};
use anydown::{Pose, Scene, Shape, Solid};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, forward, idle};
use crate::support::random;

/// Returns a pen 6 m square, with thin walls, a ramp and a step.
fn pen() -> Scene {
    let ramp = Solid::new(Shape::cuboid([2.0, 0.2, 2.0]))
        .placed(Pose::at([2.0, 0.1, 2.0]).turned([0.0, 0.0, 15.0]));
    flat()
        .solid(block([3.0, 0.0, -4.0], [3.02, 30.0, 4.0]))
        .solid(block([-3.02, 0.0, -4.0], [-3.0, 30.0, 4.0]))
        .solid(block([-4.0, 0.0, 3.0], [4.0, 30.0, 3.02]))
        .solid(block([-4.0, 0.0, -3.02], [4.0, 30.0, -3.0]))
        .solid(block([-3.0, 0.0, -3.0], [-1.0, 0.2, 0.0]))
        .solid(ramp)
}

struct Brawler {
    feet: [f32; 3],
    mass: f32,
    input: Input,
}

fn brawlers(seed: u64) -> Vec<Brawler> {
    let mut rng = random(seed);
    (0..25)
        .map(|cell| Brawler {
            feet: [(cell % 5 - 2) as f32, 0.5, (cell / 5 - 2) as f32],
            mass: rng.random_range(20.0..400.0),
            input: forward()
                .turning(rng.random_range(-90.0..90.0))
                .hold(Button::Sprint),
        })
        .collect()
}

/// Runs the brawlers, added in this order, and returns their characters in their own order.
fn brawl(mut group: Group, brawlers: &[Brawler], order: &[usize]) -> Vec<Character> {
    for &index in order {
        let Brawler { feet, mass, input } = brawlers[index];
        group.walker(feet, Vec3::X, mass, input);
    }
    for jumper in 0..4 {
        for (actor, index) in group.actors.iter_mut().zip(order) {
            if index % 4 == jumper {
                actor.input = actor.input.press(Button::Jump);
            }
        }
        group.watch(0.5, |group| {
            assert!(group.closest_pair() > 0.55, "{}", group.closest_pair());
            for index in 0..order.len() {
                let feet = group.position(index);
                // A hover character's feet dip by up to its ride height when it lands.
                assert!(
                    feet.x.abs().max(feet.z.abs()) < 2.8 && feet.y > -0.33,
                    "{feet}"
                );
                assert!(group.velocity(index).length() < 16.0, "nobody is thrown");
            }
        });
    }
    let mut characters = vec![group.actors[0].character; order.len()];
    for (actor, &index) in group.actors.iter().zip(order) {
        characters[index] = actor.character;
    }
    characters
}

#[test]
fn a_brawl_stays_apart_and_in_its_pen_and_has_the_same_bits_in_any_order() {
    for (seed, case) in (0..).zip(cases(&[Runner::Plain, Runner::Engine])) {
        let brawlers = brawlers(seed);
        let mut order: Vec<usize> = (0..brawlers.len()).collect();
        let first = brawl(Group::new(case, &pen()), &brawlers, &order);
        order.shuffle(&mut random(seed));
        let second = brawl(Group::new(case, &pen()), &brawlers, &order);
        for (first, second) in first.iter().zip(&second) {
            assert_eq!(first.position, second.position);
            assert_eq!(first.velocity, second.velocity);
        }
    }
}

#[test]
fn hover_characters_brawl_too() {
    for (seed, case) in (0..).zip(cases(&[Runner::Hover])).take(2) {
        let order: Vec<usize> = (0..25).collect();
        brawl(Group::new(case, &pen()), &brawlers(seed), &order);
    }
}

#[test]
fn a_mob_that_runs_at_one_point_does_not_collapse() {
    for case in cases(&[Runner::Plain]) {
        let mut group = Group::new(case, &flat());
        for cell in 0..64 {
            let feet = [(cell % 8) as f32 - 3.4, 0.0, (cell / 8) as f32 - 3.3];
            group.walker(feet, Vec3::X, 75.0, idle());
        }
        for _ in 0..(case.rate * 2.0) as u32 {
            for actor in &mut group.actors {
                actor.input = forward().heading(-actor.character.position);
            }
            group.step();
            assert!(group.closest_pair() > 0.57, "{}", group.closest_pair());
        }
        // Packed discs of radius 0.3 fill a circle of radius 2.6 or so.
        assert!((0..64).all(|index| group.position(index).length() < 3.2));
    }
}

#[test]
fn characters_spawned_on_one_spot_separate_gently() {
    for count in [2, 9] {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &flat());
            for _ in 0..count {
                group.walker([1.0, 0.0, 2.0], Vec3::X, 75.0, idle());
            }
            group.watch(1.5, |group| {
                for index in 0..count {
                    assert!(group.velocity(index).length() < 5.0, "slower than a walk");
                    assert!(group.position(index).y.abs() < 0.02);
                }
            });
            assert!(group.closest_pair() > 0.595, "{}", group.closest_pair());
            for index in 0..count {
                assert!(group.position(index).distance(Vec3::new(1.0, 0.0, 2.0)) < 1.5);
            }
            group.assert_unhurt();
        }
    }
}

#[test]
fn a_character_that_is_not_finite_spoils_no_other() {
    for case in cases(EVERY_RUNNER).into_iter().step_by(4) {
        let mut group = Group::new(case, &flat());
        for x in [0.0, 0.6, 1.2, 1.8] {
            group.walker([x, 0.0, 0.0], Vec3::X, 75.0, forward());
        }
        group.run(0.2);
        group.actors[1].character.position = Vec3::NAN;
        group.actors[2].character.velocity = Vec3::INFINITY;
        group.actors[3].character.up = Vec3::ZERO;
        group.run(0.5);
        for index in [0, 2, 3] {
            assert!(group.position(index).length() < 10.0);
        }
    }
}
