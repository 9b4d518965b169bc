//! The hover controller's spring, and its effect on other bodies.

use anydown::glam::Vec3;
use anydown::motion::{Button, Stance};
use anydown::scene::Body;
use anydown::{Pose, Scene, Shape};

use crate::bodies::first_body;
use crate::stage::{HOVER, assert_grounded, flat, forward, idle, stages, tuned};
use crate::support::{assert_about, assert_near};

#[test]
fn it_dips_on_landing_and_settles_at_30_ticks_a_second() {
    for spring in [12.0, 25.0, 400.0] {
        for mut stage in stages(HOVER, &flat(), [0.0, 1.25, 0.0], Vec3::X) {
            stage.rate = 30.0;
            stage.settings = tuned(|settings| settings.ride_spring = spring);
            let fall = stage.run(2.0, idle());
            // A critically damped spring that is met at v dips v / (ω e); a step's travel may come
            // on top.
            let heights = fall.iter().map(|state| state.position.y);
            let dip = -heights.fold(0.0, f32::min);
            let ideal = 5.0 / (spring * std::f32::consts::E);
            assert!(
                dip >= ideal * 0.5 - 0.005 && dip < ideal + 5.0 / 60.0,
                "{dip} m with {spring}"
            );
            let settled = stage.run(5.0, idle());
            assert!(settled.iter().all(|state| state.position.length() < 1e-3));
            assert_grounded(&stage.run(2.0, forward()));
            assert_near(stage.state().velocity, [5.0, 0.0, 0.0], 0.01);
        }
    }
}

#[test]
fn what_it_stands_on_feels_its_weight_and_its_jump() {
    // Nothing else holds up or pulls on the raft.
    let mut raft = Body::new(
        Shape::cuboid([8.0, 1.0, 8.0]),
        Pose::at([0.0, -0.5, 0.0]),
        675.0,
    );
    raft.gravity_scale = 0.0;
    let scene = Scene::default().ambient([0.0, -10.0, 0.0]).body(raft);
    for input in [idle(), idle().press(Button::Jump)] {
        for mut stage in stages(HOVER, &scene, Vec3::ZERO, Vec3::X) {
            stage.run(0.5, idle());
            let state = stage.after(0.5, input);
            // Gravity gives 750 N s a second to the pair, however they share it.
            let raft_velocity = first_body(&stage).velocity;
            let momentum = state.velocity.y * 75.0 + raft_velocity.y * 675.0;
            assert_about(momentum, -750.0, 15.0);
            assert!(raft_velocity.y < -0.9);
        }
    }
}

#[test]
fn a_blast_throws_it_clear_of_the_ground() {
    for mut stage in stages(HOVER, &flat(), Vec3::ZERO, Vec3::X) {
        stage.run(0.2, idle());
        stage.set_velocity([3.0, 8.0, 0.0]);
        let state = stage.after(0.8, idle());
        assert_eq!(state.stance, Stance::Airborne);
        assert_near(state.position, [2.4, 3.2, 0.0], 0.03);
    }
}
