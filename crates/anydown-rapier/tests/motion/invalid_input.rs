//! Invalid input, invalid settings and starting positions inside the ground.

use anydown::collision::World;
use anydown::glam::Vec3;
use anydown::motion::{
    Button, Character, Event, Hover, Settings, Skater, Stance, Surroundings, Walker,
};
use anydown::{Pose, Scene, Shape, Solid};

use crate::stage::{DOWN, EVERY, Stage, block, flat, forward, idle, planet, stages, tuned};
use crate::support::{assert_about, assert_near, globe};

#[test]
fn gravity_that_is_zero_or_not_a_number_keeps_the_last_up() {
    let world = World::default();
    let up = Vec3::new(0.6, 0.0, 0.8);
    for gravity in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY, Vec3::MAX] {
        let [mut walker, mut skater, mut hover] = [Character::new(Vec3::ZERO, Vec3::Y); 3];
        for pull in [-up, gravity, gravity] {
            let around = Surroundings::new(&pull, &world, 0.0, 0.1);
            Walker::default().step(&mut walker, &forward(), &around);
            Skater::default().step(&mut skater, &forward(), &around);
            let thrust = Hover::default()
                .thrust(&mut hover, &forward(), &around)
                .unwrap();
            assert!(
                thrust.force.is_finite() && thrust.torque.length() < 0.1,
                "{thrust:?}"
            );
        }
        for character in [walker, skater, hover] {
            assert_near(character.up, up, 1e-6);
            assert!(character.position.is_finite() && character.velocity.is_finite());
        }
    }
}

#[test]
fn input_that_is_not_a_number_counts_as_none() {
    for bad in [f32::NAN, f32::INFINITY] {
        for mut stage in stages(EVERY, &flat(), Vec3::ZERO, Vec3::X) {
            stage.set_velocity([bad; 3]);
            let input = idle()
                .moving([bad; 2])
                .turning(bad)
                .heading([bad; 3])
                .aiming([bad; 3])
                .hold(Button::Sprint);
            let state = stage.after(0.5, input);
            assert_near(state.position, Vec3::ZERO, 1e-4);
            assert_near(state.facing, Vec3::X, 1e-4);
        }
    }
}

#[test]
fn a_tick_of_no_length_does_nothing() {
    let mut character = Character::new(Vec3::ZERO, Vec3::ZERO);
    let before = character;
    for dt in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let world = World::default();
        let around = Surroundings::new(&DOWN, &world, 0.0, dt);
        Walker::default().step(&mut character, &forward(), &around);
        assert_eq!(character, before);
    }
}

#[test]
fn every_setting_is_checked_by_name() {
    let defaults = serde_json::to_value(Settings::default()).unwrap();
    for (key, value) in defaults.as_object().unwrap() {
        if !value.is_f64() {
            continue;
        }
        let settings = serde_json::from_value(serde_json::json!({ key: -1.0 })).unwrap();
        assert_eq!(&Walker::new(settings).unwrap_err().path(), key);
    }
    let nan_jump = tuned(|settings| settings.jump_speed = f32::NAN);
    assert_eq!(Walker::new(nan_jump).unwrap_err().path(), "jump_speed");
    let too_short = tuned(|settings| settings.height = 0.5);
    assert_eq!(Walker::new(too_short).unwrap_err().path(), "height");
}

#[test]
fn starting_in_a_wall_is_pushed_out_of_it() {
    for (thickness, x) in [(0.05, 0.02), (2.0, 0.3), (2.0, 1.0), (10.0, 4.0)] {
        let scene = flat().solid(block([0.0, -1.0, -20.0], [thickness, 20.0, 20.0]));
        for mut stage in stages(EVERY, &scene, [x, 0.0, 0.0], Vec3::X) {
            let state = stage.step(idle());
            assert!(
                state.position.x < -0.299 || state.position.x > thickness + 0.299,
                "{state:?}"
            );
            assert_eq!(stage.after(2.0, idle()).stance, Stance::Grounded);
            assert_about(stage.state().position.y, 0.0, 1e-3);
        }
    }
}

#[test]
fn starting_under_the_ground_comes_up_through_it() {
    let ball = |shape: Shape| {
        Scene::default()
            .source(planet(Shape::sphere(10.0)))
            .solid(Solid::new(shape))
    };
    for scene in [ball(Shape::sphere(10.0)), ball(globe(10.0, 64).into())] {
        for depth in [0.2, 1.0, 6.0, 10.0] {
            for mut stage in stages(EVERY, &scene, [0.0, 10.0 - depth, 0.0], Vec3::X) {
                assert_about(stage.after(2.0, idle()).position.length(), 10.0, 0.03);
            }
        }
    }
}

#[test]
fn running_out_of_range_gives_one_event() {
    let edge = anydown::space::MAX_RANGE;
    for &controller in EVERY {
        let mut stage = Stage::new(
            controller,
            &flat(),
            Pose::IDENTITY,
            Vec3::X * (edge - 3.0),
            Vec3::X,
        );
        let mut crossings = Vec::new();
        while stage.time() < 3.0 {
            let position = stage.step(forward()).position;
            if stage.events.contains(&Event::OutOfRange) {
                crossings.push(position.x - edge);
            }
        }
        // No controller covers more than 8 m/s times a tick.
        assert!(matches!(crossings[..], [0.0..0.15]), "{crossings:?}");
    }
}
