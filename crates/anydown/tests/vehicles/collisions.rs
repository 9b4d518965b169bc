//! Vehicles that meet one another.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input};

use crate::rig::{forward, holding, rigs, still_rigs};
use crate::support::{assert_about, assert_near};
use crate::tables::{FLOOR, RIDE_HEIGHT, car, ship, solid};

#[test]
fn a_head_on_collision_keeps_momentum_and_gives_back_its_bounce() {
    for (mass, other_mass) in [(800.0, 800.0), (3000.0, 500.0), (500.0, 3000.0)] {
        for speed in [10.0, 400.0] {
            let moving = car(
                "a",
                &format!("mass = {mass}\nmotion.velocity = [0, 0, -{speed}]"),
            );
            let still = car("b", &format!("mass = {other_mass}\nposition = [0, 0, -8]"));
            for mut rig in still_rigs(&(moving + &still)) {
                rig.wait(1.0);
                let (a, b) = (rig.local_of(0), rig.local_of(1));
                let mean = (a.velocity * mass + b.velocity * other_mass) / (mass + other_mass);
                let expected = -speed * mass / (mass + other_mass);
                assert_near(mean, [0.0, 0.0, expected], speed * 0.01);
                assert_about(a.velocity.z - b.velocity.z, speed * 0.2, speed * 0.02);
                assert!(a.pose.position.z - b.pose.position.z > 3.6);
            }
        }
    }
}

#[test]
fn a_car_cannot_push_another_through_a_wall_or_pass_through_it() {
    let wall = solid(
        "type = 'box', size = [20, 20, 0.05]",
        "position = [0, 0, -42]",
    );
    for (name, other_name) in [("a", "b"), ("b", "a")] {
        let truck = car(
            name,
            &format!("mass = 20000\nposition = [0, {RIDE_HEIGHT}, 0]"),
        );
        let parked = car(other_name, &format!("position = [0, {RIDE_HEIGHT}, -40]"));
        for mut rig in rigs(&format!("{FLOOR}{wall}{truck}{parked}")) {
            rig.drive_watching(4.0, forward(), |rig| {
                let other = rig.local_of(1).pose.position;
                assert!(other.z > -42.0 + 1.7, "{other}");
                assert!(
                    rig.position().z - other.z > 3.5,
                    "{} {other}",
                    rig.position()
                );
                assert_about(rig.deepest_overlap(), 0.0, 0.1);
            });
            assert_about(rig.position().z, -42.0 + 0.025 + 3.6 + 1.8, 0.1);
        }
    }
}

#[test]
fn a_ship_that_comes_down_on_a_car_does_not_crush_it_into_the_ground() {
    let parked = car("car", &format!("position = [0, {RIDE_HEIGHT}, 0]"));
    for mut rig in rigs(&format!("{FLOOR}{}{parked}", ship("position = [0, 8, 0]"))) {
        rig.drive_watching(2.0, Input::default(), |rig| {
            let car = rig.local_of(1).pose.position;
            assert!(car.y > 0.25, "{car}");
            assert!(car.with_y(0.0).length() < 1.0, "{car}");
            assert_about(rig.deepest_overlap(), 0.0, 0.1);
        });
    }
}

#[test]
fn a_car_stays_parked_in_a_ship_that_loops_and_does_not_push_it() {
    let cargo = car("car", "position = [0, -0.9, 2]").replace("'world'", "'ship'");
    let with_cargo = still_rigs(&(ship("") + &cargo));
    for (mut rig, mut empty) in with_cargo.into_iter().zip(still_rigs(&ship(""))) {
        let looping = holding(Button::Sprint)
            .moving([0.5, -1.0])
            .hold(Button::Rotate);
        empty.drive(6.0, looping);
        rig.drive_watching(6.0, looping, |rig| {
            let car = rig.fleet.states()[1].pose;
            assert_near(
                rig.state().pose.to_local(car.position),
                [0.0, -0.9, 2.0],
                0.01,
            );
            assert_near(
                car.rotation * Vec3::Y,
                rig.state().pose.rotation * Vec3::Y,
                0.01,
            );
        });
        assert_eq!(rig.state(), empty.state());
    }
}
