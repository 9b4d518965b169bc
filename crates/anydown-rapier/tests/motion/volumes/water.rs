//! Wading, floating, swimming, diving and climbing out.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Settings, Stance};
use anydown::scene::Water;
use anydown::space::Motion;
use anydown::{Pose, Scene, Shape, Solid};

use crate::moves::{Log, cases, scaled, until};
use crate::stage::{DOWN, EVERY, ON_FOOT, WALKER, block, forward, idle, planet};
use crate::support::{assert_about, assert_near};

/// The depth of a floating character's feet: three quarters of its height.
const FLOAT_DEPTH: f32 = 1.35;

/// Returns water of this depth whose surface is at y = 0, on a floor.
fn sea(depth: f32) -> Scene {
    let shape = Shape::cuboid([400.0, depth, 400.0]);
    Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(Shape::Plane).placed(Pose::at([0.0, -depth, 0.0])))
        .water(Water::new(shape).placed(Pose::at([0.0, -depth / 2.0, 0.0])))
}

fn afloat() -> Vec3 {
    Vec3::NEG_Y * FLOAT_DEPTH
}

fn is_grounded(state: &Character) -> bool {
    state.stance == Stance::Grounded
}

#[test]
fn a_character_that_falls_into_a_pool_floats_upright_with_its_head_out() {
    let feet = [0.0, 5.0, 0.0];
    for mut stage in cases(EVERY, &sea(6.0), Settings::default(), feet, Vec3::X) {
        let state = stage.after(6.0, idle());
        assert_eq!(state.stance, Stance::Swimming);
        assert_near(state.position, afloat(), 0.02);
        assert_near(state.velocity, Vec3::ZERO, 0.02);
        assert_near(state.up, Vec3::Y, 1e-3);
    }
}

#[test]
fn a_swimmer_goes_round_a_ball_of_water_at_swim_speed() {
    let scene = Scene::default()
        .planet(planet(Shape::sphere(5.0)))
        .water(Water::new(Shape::sphere(9.0)));
    let feet = [0.0, 12.0, 0.0];
    for mut stage in cases(EVERY, &scene, Settings::default(), feet, Vec3::X) {
        stage.run(4.0, idle());
        stage.run(2.0, forward());
        for state in stage.run(18.0, forward()) {
            assert_eq!(state.stance, Stance::Swimming);
            assert_about(state.position.length(), 9.0 - FLOAT_DEPTH, 0.05);
            assert_about(state.velocity.length(), 3.0, 0.03);
            assert_near(state.up, state.position.normalize(), 0.03);
        }
    }
}

#[test]
fn a_swimmer_dives_along_the_aim_and_rises_again() {
    for mut stage in cases(EVERY, &sea(30.0), Settings::default(), afloat(), Vec3::X) {
        let glance = forward().aiming([1.0, -0.2, 0.0]);
        assert_about(stage.after(2.0, glance).position.y, -FLOAT_DEPTH, 0.02);
        let diving = stage.after(2.0, forward().aiming([0.6, -0.8, 0.0]));
        assert_near(diving.velocity, [1.8, -2.4, 0.0], 0.03);
        let rising = stage.run(4.0, forward().aiming([0.0, 1.0, 0.0]));
        assert!(rising.iter().all(|state| state.stance == Stance::Swimming));
        assert!(stage.after(2.0, idle().hold(Button::Crouch)).position.y < -5.0);
        assert_about(stage.after(7.0, idle()).position.y, -FLOAT_DEPTH, 0.02);
    }
}

#[test]
fn a_current_and_the_motion_of_the_water_carry_a_swimmer() {
    let mut scene = sea(30.0);
    scene.waters[0].current = Vec3::Z * 2.0;
    scene.waters[0].placement.motion = Motion::default().velocity([-1.0, 0.5, 0.0]);
    for mut stage in cases(EVERY, &scene, Settings::default(), afloat(), Vec3::X) {
        let state = stage.after(4.0, forward());
        assert_near(state.velocity, [2.0, 0.5, 2.0], 0.03);
        assert_about(state.position.y, 2.0 - FLOAT_DEPTH, 0.03);
    }
}

#[test]
fn a_swimmer_climbs_onto_a_low_bank_but_not_a_cliff() {
    for (bank, climbs) in [(-0.5, true), (0.0, true), (1.0, true), (2.0, false)] {
        let scene = sea(6.0).solid(block([3.0, -6.0, -9.0], [90.0, bank, 9.0]));
        for mut stage in cases(EVERY, &scene, Settings::default(), afloat(), Vec3::X) {
            let state = stage.after(3.0, forward());
            assert_eq!(is_grounded(&state), climbs);
            let height = if climbs { bank } else { -FLOAT_DEPTH };
            assert_about(state.position.y, height, 0.03);
        }
    }
}

#[test]
fn a_character_wades_in_down_a_beach_and_out_again() {
    let beach = Solid::new(Shape::Plane).placed(Pose::IDENTITY.turned([0.0, 0.0, -15.0]));
    let scene = sea(9.0).solid(beach);
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.run(0.2, idle());
        let mut log = Log::default();
        assert_eq!(log.run(&mut stage, 3.0, forward()).stance, Stance::Swimming);
        let ashore = log.run(&mut stage, 5.0, idle().moving([0.0, -1.0]));
        assert!(ashore.position.y > 0.0);
        let mut stances: Vec<_> = log.states.iter().map(|state| state.stance).collect();
        stances.dedup();
        let expected = [Stance::Grounded, Stance::Swimming, Stance::Grounded];
        assert_eq!(stances, expected);
    }
}

#[test]
fn a_swimmer_leaps_out_of_the_water() {
    for mut stage in cases(ON_FOOT, &sea(6.0), Settings::default(), afloat(), Vec3::X) {
        stage.run(0.5, idle());
        let mut log = Log::default();
        let end = log.run(&mut stage, 4.0, idle().press(Button::Jump));
        assert_eq!((log.jumps(), end.stance), (1, Stance::Swimming));
        assert_about(log.peak(), 1.25 - FLOAT_DEPTH, 0.03);
    }
}

#[test]
fn deep_water_breaks_a_fall_and_a_puddle_does_not() {
    for (depth, is_hurt) in [(3.0, false), (0.3, true)] {
        // The water goes on under the floor, as a sea does round a planet.
        let floor = Solid::new(Shape::Plane).placed(Pose::at([0.0, -depth, 0.0]));
        let scene = sea(30.0).solid(floor);
        for height in [10.0, 10.7, 11.4] {
            let feet = [0.0, height, 0.0];
            for mut stage in cases(EVERY, &scene, Settings::default(), feet, Vec3::X) {
                stage.set_velocity([0.0, -58.0, 0.0]);
                assert_eq!(stage.after(0.6, idle()).health < 100.0, is_hurt);
            }
        }
    }
}

#[test]
fn a_knocked_down_character_floats_and_then_swims() {
    let feet = [0.0, 2.0, 0.0];
    for mut stage in cases(WALKER, &sea(30.0), Settings::default(), feet, Vec3::X) {
        stage.step(idle());
        stage.character.hit(0.0, 8.0);
        let limp = stage.after(7.9, idle());
        assert_eq!(limp.stance, Stance::Ragdoll);
        assert!(limp.position.y > -1.8, "{}", limp.position);
        until(&mut stage, 2.0, idle(), |state| {
            state.stance == Stance::Swimming
        });
    }
}

#[test]
fn tiny_and_giant_characters_swim_and_climb_out_alike() {
    for scale in [0.1 / 1.8, 10.0 / 1.8] {
        let min = Vec3::new(3.0, -6.0, -9.0) * scale;
        let max = Vec3::new(30.0, 0.5, 9.0) * scale;
        let scene = sea(6.0 * scale)
            .ambient(DOWN * scale)
            .solid(block(min.into(), max.into()));
        let settings = scaled(Settings::default(), scale);
        for mut stage in cases(WALKER, &scene, settings, Vec3::Y * scale, Vec3::X) {
            assert_near(stage.after(5.0, idle()).position / scale, afloat(), 0.02);
            assert_about(stage.after(3.0, forward()).position.y / scale, 0.5, 0.02);
        }
    }
}
