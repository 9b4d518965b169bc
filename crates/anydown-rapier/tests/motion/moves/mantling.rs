//! Pulling up onto ledges.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Settings, Stance};
use anydown::space::Motion;
use anydown::{Pose, Scene, Shape, Solid};

use super::{Log, box_and_mesh, cases, scaled};
use crate::stage::{DOWN, ON_FOOT, Stage, WALKER, block, flat, forward, idle, planet, tuned};
use crate::support::{assert_about, assert_near};

fn mantler() -> Settings {
    tuned(|settings| settings.mantle_height = 1.5)
}

/// Runs into the wall ahead, jumps, and lets go of the stick on reaching ground again.
fn jump_at_wall(stage: &mut Stage) -> Log {
    let mut log = Log::default();
    log.run(stage, 0.6, forward());
    log.run(stage, 0.1, forward().press(Button::Jump));
    let jump = forward().hold(Button::Jump);
    assert!(log.run_until(stage, 2.0, jump, |state| state.stance == Stance::Grounded));
    log.run(stage, 0.5, idle());
    assert!(!log.events.contains(&Event::Squeezed));
    log
}

fn has_mantled(log: &Log) -> bool {
    log.states
        .iter()
        .any(|state| state.stance == Stance::Mantling)
}

#[test]
fn a_jump_at_a_ledge_within_reach_pulls_up_onto_it() {
    let walls = box_and_mesh([1.0, 0.0, -5.0], [5.0, 2.4, 5.0]);
    for ledge in walls {
        let scene = flat().solid(ledge);
        for facing in [Vec3::X, Vec3::new(1.0, 0.0, 0.7)] {
            for mut stage in cases(ON_FOOT, &scene, mantler(), [0.0, 0.0, -3.0], facing) {
                assert!(has_mantled(&jump_at_wall(&mut stage)));
                assert_about(stage.state().position.y, 2.4, 0.02);
                assert_about(stage.state().position.x, 1.3, 0.1);
            }
        }
    }
}

#[test]
fn a_thin_fence_is_mantled() {
    for thickness in [0.01, 0.05] {
        for fence in box_and_mesh([1.0, 0.0, -5.0], [1.0 + thickness, 2.2, 5.0]) {
            let scene = flat().solid(fence);
            for mut stage in cases(ON_FOOT, &scene, mantler(), Vec3::ZERO, Vec3::X) {
                assert!(has_mantled(&jump_at_wall(&mut stage)));
                assert_about(stage.state().position.y, 2.2, 0.02);
            }
        }
    }
}

#[test]
fn a_ledge_that_is_too_high_or_has_no_room_or_is_not_asked_for_is_not_mantled() {
    let ledge = |height| flat().solid(block([1.0, 0.0, -5.0], [5.0, height, 5.0]));
    let [low_roof, mesh_roof] = box_and_mesh([1.0, 4.1, -5.0], [5.0, 4.3, 5.0]);
    let back_wall = block([1.2, 2.4, -5.0], [5.0, 6.0, 5.0]);
    for (scene, settings) in [
        (ledge(2.8), mantler()),
        (ledge(2.4).solid(low_roof), mantler()),
        (ledge(2.4).solid(mesh_roof), mantler()),
        (ledge(2.4).solid(back_wall), mantler()),
        (ledge(2.4), Settings::default()),
    ] {
        for mut stage in cases(ON_FOOT, &scene, settings, Vec3::ZERO, Vec3::X) {
            let log = jump_at_wall(&mut stage);
            assert!(!has_mantled(&log) && log.peak() < 1.3);
        }
    }
}

#[test]
fn a_mantle_keeps_up_with_a_moving_ledge() {
    let motion = Motion::default().velocity([-3.0, 1.0, 8.0]);
    let mut scene = Scene::default().ambient(DOWN);
    for mut solid in [
        block([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]),
        block([1.0, 0.0, -5.0], [5.0, 2.4, 5.0]),
    ] {
        solid.placement.motion = motion;
        scene = scene.solid(solid);
    }
    for mut stage in cases(ON_FOOT, &scene, mantler(), Vec3::ZERO, Vec3::X) {
        jump_at_wall(&mut stage);
        let on_platform = stage.state().position - motion.velocity * stage.time() as f32;
        assert_near(on_platform, [1.3, 2.4, 0.0], 0.1);
    }
}

#[test]
fn a_ledge_on_the_side_of_a_planet_is_mantled() {
    let plinth = Solid::new(Shape::cuboid([4.0, 3.0, 3.0])).placed(Pose::at([10.2, 0.0, 0.0]));
    let scene = Scene::default()
        .planet(planet(Shape::sphere(10.0)))
        .solid(plinth);
    let feet = Vec3::new(10.0, 2.5, 0.0).normalize() * 10.0;
    for mut stage in cases(ON_FOOT, &scene, mantler(), feet, Vec3::NEG_Y) {
        assert!(has_mantled(&jump_at_wall(&mut stage)));
        assert_about(stage.state().position.x, 12.2, 0.03);
    }
}

#[test]
fn tiny_and_giant_characters_mantle_alike() {
    for scale in [0.1 / 1.8, 10.0 / 1.8] {
        let min = Vec3::new(1.0, 0.0, -5.0) * scale;
        let max = Vec3::new(5.0, 2.4, 5.0) * scale;
        let scene = flat()
            .ambient(DOWN * scale)
            .solid(block(min.into(), max.into()));
        let settings = scaled(mantler(), scale);
        for mut stage in cases(WALKER, &scene, settings, Vec3::ZERO, Vec3::X) {
            jump_at_wall(&mut stage);
            assert_about(stage.state().position.y / scale, 2.4, 0.02);
        }
    }
}
