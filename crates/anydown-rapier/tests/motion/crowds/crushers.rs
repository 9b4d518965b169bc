//! Several characters between closing walls.

use anydown::glam::Vec3;
use anydown::motion::Event;
use anydown::space::Motion;
use anydown::{Scene, Solid};

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, idle};
use crate::support::assert_about;

/// The distance between the axes of two default characters that touch.
const DIAMETER: f32 = 0.6;
const HEIGHT: f32 = 1.8;

fn shuttling(solid: Solid, offset: [f32; 3], period: f64) -> Solid {
    let motion = Motion::default().shuttle(offset, period as f32, 0.0);
    let placement = solid.placement.clone().moving(motion);
    solid.placed(placement)
}

/// Returns a floor, and a piston whose face goes from x = −2 to `2 − gap` and back.
fn piston(gap: f32, period: f64) -> Scene {
    let piston = block([-8.0, 0.02, -5.0], [-2.0, 4.0, 5.0]);
    flat().solid(shuttling(piston, [4.0 - gap, 0.0, 0.0], period))
}

fn is_squeezed(group: &Group) -> bool {
    let mut actors = group.actors.iter();
    actors.any(|actor| actor.events().contains(&Event::Squeezed))
}

/// Runs for `seconds`, in which the characters must keep `spacing` apart.
fn run_apart(group: &mut Group, seconds: f64, spacing: f32, check: impl Fn(&Group)) {
    group.watch(seconds, |group| {
        let closest = group.closest_pair();
        assert!(closest > spacing - 0.03, "{closest} m apart");
        check(group);
    });
}

/// Runs a stroke that squeezes a character at its far end, and lets go.
fn run_squeezing_stroke(group: &mut Group, period: f64, spacing: f32, check: impl Fn(&Group)) {
    run_apart(group, period / 2.0, spacing, &check);
    // Only the plain runner gives the actors their events.
    assert!(is_squeezed(group) || group.case.runner != Runner::Plain);
    run_apart(group, period / 2.0, spacing, &check);
    assert!(!is_squeezed(group));
}

#[test]
fn a_piston_squeezes_a_queue_against_a_wall_and_keeps_it_apart() {
    for (count, gap, period) in [(2, 0.55, 2.0), (2, 0.9, 4.0), (3, 1.0, 0.6), (3, 0.2, 2.0)] {
        let scene = piston(gap, period).solid(block([2.0, 0.0, -5.0], [2.1, 4.0, 5.0]));
        for case in cases(EVERY_RUNNER) {
            println!("{count} in a gap of {gap} m");
            let mut group = Group::new(case, &scene);
            for place in 0..count {
                group.walker([1.0 - place as f32, 0.0, 0.0], Vec3::X, 75.0, idle());
            }
            run_squeezing_stroke(&mut group, period, DIAMETER, |group| {
                assert!(group.position(0).x < 1.72, "{}", group.position(0));
            });
            group.assert_unhurt();
        }
    }
}

#[test]
fn a_piston_that_leaves_room_squeezes_nobody() {
    let scene = piston(1.25, 2.0).solid(block([2.0, 0.0, -5.0], [2.1, 4.0, 5.0]));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        group.walker([1.0, 0.0, 0.0], Vec3::X, 75.0, idle());
        group.walker([0.0; 3], Vec3::X, 75.0, idle());
        run_apart(&mut group, 2.0, DIAMETER, |group| {
            assert!(!is_squeezed(group));
        });
    }
}

#[test]
fn a_piston_pushes_a_light_character_and_a_heavy_one_along() {
    let scene = piston(0.0, 2.0);
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        group.walker([1.0, 0.0, 0.0], Vec3::X, 5000.0, idle());
        group.walker([0.0; 3], Vec3::X, 10.0, idle());
        run_apart(&mut group, 2.0, DIAMETER, |group| {
            assert!(!is_squeezed(group));
        });
        assert!(group.position(0).x > 2.0 + DIAMETER * 1.5 - 0.03);
    }
}

#[test]
fn a_lift_or_a_press_squeezes_a_stack_and_keeps_it_apart() {
    let platform = block([-2.0, -3.0, -2.0], [2.0, 0.2, 2.0]);
    let ceiling = block([-2.0, 4.5, -2.0], [2.0, 8.0, 2.0]);
    let lift = [
        shuttling(platform.clone(), [0.0, 1.5, 0.0], 3.0),
        ceiling.clone(),
    ];
    let press = [platform, shuttling(ceiling, [0.0, -1.5, 0.0], 3.0)];
    for solids in [lift, press] {
        let scene = solids.into_iter().fold(flat(), Scene::solid);
        for case in cases(&[Runner::Plain, Runner::Engine]) {
            let mut group = Group::new(case, &scene);
            group.walker([0.0, 0.2, 0.0], Vec3::X, 75.0, idle());
            group.walker([0.0, 0.2 + HEIGHT, 0.0], Vec3::X, 75.0, idle());
            run_squeezing_stroke(&mut group, 3.0, HEIGHT, |group| {
                assert!(group.position(0).y > 0.18, "{}", group.position(0));
                assert!(group.position(1).y < 2.72, "{}", group.position(1));
            });
            assert_about(group.position(0).y, 0.2, 0.02);
            assert_about(group.position(1).y, 0.2 + HEIGHT, 0.03);
        }
    }
}
