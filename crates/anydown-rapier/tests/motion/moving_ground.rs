//! Characters on moving platforms and planets.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Stance};
use anydown::space::Motion;
use anydown::{Placement, Scene, Shape, Solid};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, WALKER, assert_grounded, flat, forward, idle, planet, stages,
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
