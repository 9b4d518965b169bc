//! Characters on moving platforms and planets.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Stance};
use anydown::space::Motion;
use anydown::{Placement, Scene, Shape, Solid};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, SKATER, WALKER, assert_grounded, at_each_rate, flat, forward, idle,
    planet, stages,
};
use crate::support::{assert_about, assert_near, degrees};

fn mover(shape: Shape, at: [f32; 3], motion: Motion) -> Solid {
    Solid::new(shape).placed(Placement::at(at).moving(motion))
}

#[test]
fn turns_with_a_turntable_and_does_not_drift() {
    let disc = Shape::Cylinder {
        radius: 8.0,
        height: 1.0,
        rounding: 0.0,
    };
    let table = mover(
        disc,
        [0.0, -0.5, 0.0],
        Motion::default().spin([0.0, 1_f32.to_degrees(), 0.0]),
    );
    let scene = Scene::default().ambient(DOWN).solid(table);
    for mut stage in stages(EVERY, &scene, [5.0, 0.0, 0.0], Vec3::X) {
        assert_grounded(&stage.run(60.0, idle()));
        let state = stage.state();
        let turn = Quat::from_rotation_y(60.0);
        assert_near(state.position, turn * Vec3::X * 5.0, 0.01);
        assert_near(state.velocity, turn * Vec3::NEG_Z * 5.0, 0.05);
        assert!(degrees(state.facing, turn * Vec3::X) < 0.1);
    }
}

#[test]
fn lands_where_it_jumped_on_a_planet_at_100_metres_a_second() {
    for velocity in
        [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::new(0.6, -0.64, 0.48)].map(|way| way * 100.0)
    {
        let scene = Scene::default()
            .planet(planet(Shape::sphere(10.0)).moving(Motion::default().velocity(velocity)));
        for mut stage in stages(EVERY, &scene, [0.0, 10.0, 0.0], Vec3::X) {
            assert_grounded(&stage.run(0.5, idle()));
            let state = stage.after(0.5, idle().press(Button::Jump));
            assert_near(state.position - velocity, [0.0, 11.25, 0.0], 0.02);
            let state = stage.after(1.0, idle());
            assert_near(state.position - velocity * 2.0, [0.0, 10.0, 0.0], 0.02);
            assert_eq!(stage.state().stance, Stance::Grounded);
        }
    }
}

#[test]
fn rides_a_lift_that_drops_faster_than_a_fall() {
    let lift = mover(
        Shape::cuboid([4.0, 0.2, 4.0]),
        [0.0, -0.1, 0.0],
        Motion::default().shuttle([0.0, 10.0, 0.0], 2.0, 0.0),
    );
    let scene = Scene::default().ambient(DOWN).solid(lift);
    for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
        assert_grounded(&stage.run(5.0, idle()));
        assert_near(stage.state().position, [0.0, 10.0, 0.0], 0.005);
    }
}

#[test]
fn a_moving_wall_pushes_it_along() {
    let wall = mover(
        Shape::cuboid([0.2, 6.0, 6.0]),
        [-2.0, 0.0, 0.0],
        Motion::default().velocity([3.0, 0.0, 0.0]),
    );
    for input in [idle(), idle().moving([0.0, -1.0])] {
        for mut stage in stages(ON_FOOT, &flat().solid(wall.clone()), Vec3::ZERO, Vec3::X) {
            assert_grounded(&stage.run(3.0, input));
            assert_about(stage.state().position.x, 7.4, 0.06);
        }
    }
}

#[test]
fn walks_round_a_spinning_moon_in_orbit() {
    let motion = Motion::default()
        .orbit(Vec3::ZERO, Vec3::Y, 12.0)
        .spin([20.0, 0.0, 30.0]);
    let scene = Scene::default().planet(
        planet(Shape::sphere(3.0))
            .at([20.0, 0.0, 0.0])
            .moving(motion),
    );
    for mut stage in stages(EVERY, &scene, [20.0, 3.0, 0.0], Vec3::X) {
        assert_grounded(&stage.run(18.0, forward()));
        assert_about(
            stage.state().position.distance(Vec3::NEG_X * 20.0),
            3.0,
            0.02,
        );
    }
}

#[test]
fn stays_where_it_stands_on_a_spinning_planet() {
    for (spin, latitude) in [(20.0_f32, 0.0_f32), (5.0, 45.0), (50.0, 20.0)] {
        let motion = Motion::default().spin([0.0, spin, 0.0]);
        let scene = Scene::default().planet(planet(Shape::sphere(10.0)).moving(motion));
        let feet = Quat::from_rotation_z(latitude.to_radians()) * Vec3::X * 10.0;
        for mut stage in at_each_rate(EVERY, &scene, feet, Vec3::Z) {
            assert_grounded(&stage.run(5.0, idle()));
            let turn = Quat::from_rotation_y((spin * 5.0).to_radians());
            // Avian steps a hover body only once a tick, so its spring gives more in a long one.
            let tolerance = if stage.rate < 60.0 { 0.04 } else { 0.02 };
            assert_near(stage.state().position, turn * feet, tolerance);
        }
    }
}

#[test]
fn a_skater_keeps_its_speed_round_a_planet_that_spins_and_travels() {
    let travel = Vec3::new(3.0, 0.0, 4.0);
    let motion = Motion::default().spin([0.0, 20.0, 0.0]).velocity(travel);
    let scene = Scene::default().planet(planet(Shape::sphere(10.0)).moving(motion));
    for mut stage in at_each_rate(SKATER, &scene, [10.0, 0.0, 0.0], Vec3::Y) {
        stage.run(2.0, forward());
        let state = stage.after(10.0, idle());
        let speed = stage.character.velocity.distance(state.ground_velocity);
        assert_about(speed, stage.settings.push_speed, 0.05);
    }
}

#[test]
fn a_skater_rolls_down_a_plank_as_it_tilts() {
    const RATE: f32 = 0.1;
    let motion = Motion::default().spin([0.0, 0.0, -RATE.to_degrees()]);
    let plank = mover(Shape::Plane, [0.0; 3], motion);
    let scene = Scene::default().ambient(DOWN).solid(plank);
    for mut stage in at_each_rate(SKATER, &scene, Vec3::ZERO, Vec3::X) {
        assert_grounded(&stage.run(2.0, idle()));
        // This is g sin(ωt), integrated twice.
        let angle = RATE * 2.0;
        let distance = 10.0 * (angle - angle.sin()) / (RATE * RATE);
        assert_about(stage.state().position.length(), distance, distance * 0.03);
    }
}
