//! Sliding down walls, and jumping off them.

use anydown::glam::Vec3;
use anydown::motion::{Button, MoveId, Settings, Stance};
use anydown::space::Motion;

use super::{Log, box_and_mesh, cases, until};
use crate::stage::{ON_FOOT, block, flat, forward, idle, tuned};
use crate::support::{assert_about, assert_near};

#[test]
fn each_jump_between_two_walls_gains_height() {
    let settings = tuned(|settings| settings.wall_jump_speed = 5.0);
    for far_wall in box_and_mesh([-2.0, 0.0, -5.0], [-1.0, 30.0, 5.0]) {
        let scene = flat()
            .solid(block([1.0, 0.0, -5.0], [2.0, 30.0, 5.0]))
            .solid(far_wall);
        for mut stage in cases(ON_FOOT, &scene, settings, Vec3::ZERO, Vec3::X) {
            stage.run(0.5, forward());
            let mut height = stage.after(0.3, forward().press(Button::Jump)).position.y;
            for side in [1.0, -1.0, 1.0, -1.0, 1.0] {
                let wall = stage.character.wall.unwrap();
                assert_near(wall.normal, stage.rotation() * Vec3::X * -side, 1e-3);
                // The stick still points at the wall that is left.
                let jump = idle().moving([0.0, side]).press(Button::Jump);
                let arrived = until(&mut stage, 0.5, jump, |state| {
                    state.wall.is_some() && state.position.x * side < 0.0
                });
                // Crossing 1.4 m at 5 m/s takes 0.28 s, in which a jump of 5 m/s rises 1 m.
                assert_about(arrived.position.y - height, 1.05, 0.12);
                height = arrived.position.y;
            }
        }
    }
}

#[test]
fn a_fall_along_a_wall_slows_to_the_slide_speed_relative_to_that_wall() {
    let settings = tuned(|settings| settings.wall_slide_speed = 2.0);
    for wall_speed in [0.0, -1.5] {
        let mut wall = block([0.3, -30.0, -5.0], [2.0, 60.0, 5.0]);
        wall.placement.motion = Motion::default().velocity([0.0, wall_speed, 0.0]);
        let scene = flat().solid(wall);
        for mut stage in cases(ON_FOOT, &scene, settings, [0.0, 12.0, 0.0], Vec3::X) {
            stage.set_velocity([0.0, -12.0, 0.0]);
            let start = stage.after(0.5, forward());
            let end = stage.after(1.0, forward());
            assert!(end.moves.is_active(MoveId::WallSlide));
            assert_about(end.position.y - start.position.y, wall_speed - 2.0, 0.04);
            assert_about(end.velocity.y, wall_speed - 2.0, 0.04);
            let landed = until(&mut stage, 6.0, forward(), |state| {
                state.stance == Stance::Grounded
            });
            assert_eq!(landed.health, 100.0);
        }
    }
}

#[test]
fn by_default_a_wall_neither_slows_a_fall_nor_gives_a_jump() {
    let scene = flat().solid(block([0.3, 0.0, -5.0], [2.0, 30.0, 5.0]));
    let feet = [0.0, 20.0, 0.0];
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), feet, Vec3::X) {
        stage.run(0.5, forward());
        let mut log = Log::default();
        let state = log.run(&mut stage, 0.5, forward().press(Button::Jump));
        assert!(state.wall.is_some());
        assert_about(state.velocity.y, -10.0, 0.2);
        assert_eq!(log.jumps(), 0);
    }
}
