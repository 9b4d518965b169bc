//! The ragdolls of a game's own skeletons. The avian tests share this file.

use anydown::Pose;
use anydown::animation::{Joint, Lying};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Power, Stance};

use super::rigs::{animal, person, random_tree, rogue};
use super::{animate, figure, wear};
use crate::powers::{hall, use_power};
use crate::stage::{Stage, WALKER, block, flat, idle, stages};
use crate::support::{assert_about, assert_near, scene};

/// Returns the ends of each part's axis, in scene space.
fn capsule_ends(stage: &Stage) -> Vec<Vec3> {
    let figure = figure(stage);
    let states = figure.fallen().unwrap().parts();
    (figure.ragdoll().parts().iter().zip(states))
        .flat_map(|(part, state)| {
            [part.capsule().a, part.capsule().b].map(|end| state.pose.to_world(end))
        })
        .map(|end| stage.frame.to_local(end))
        .collect()
}

/// Returns where each joint is drawn over the rest pose, in scene space.
fn drawn(stage: &Stage) -> Vec<Vec3> {
    let frame = Pose::new(stage.character.position, stage.character.rotation());
    let mut pose = figure(stage).ragdoll().skeleton().rest().to_vec();
    figure(stage).pose(&mut pose, &frame, 1.0);
    let in_scene = |joint: &Pose| stage.frame.to_local(frame.to_world(joint.position));
    pose.iter().map(in_scene).collect()
}

/// Checks that each joint is together, within `gap` metres, and within 15° of its limits.
#[track_caller]
fn assert_joints_hold(stage: &Stage, gap: f32) {
    assert_joints_within(stage, gap, 15.0);
}

#[track_caller]
fn assert_joints_within(stage: &Stage, gap: f32, degrees: f32) {
    let fall = figure(stage).fallen().unwrap();
    for (state, joint) in fall.parts().iter().zip(fall.joints()) {
        let Some(joint) = joint else { continue };
        let parent = &fall.parts()[joint.parent].pose;
        let socket = parent.to_world(joint.parent_frame.position);
        assert_near(state.pose.to_world(joint.child_frame.position), socket, gap);
        let swing = joint.swing(parent, &state.pose) - joint.max_swing.unwrap_or(0.0);
        let twist = joint.twist(parent, &state.pose).abs() - joint.max_twist;
        assert!(
            swing.max(twist).to_degrees() <= degrees,
            "over by {swing} and {twist}"
        );
    }
}

fn dress(stage: &mut Stage, joints: &[Joint]) {
    wear(stage, joints);
    stage.run(0.05, idle());
}

fn knock_down(stage: &mut Stage, velocity: [f32; 3], seconds: f32) {
    stage.set_velocity(velocity);
    stage.character.hit(0.0, seconds);
}

/// Throws a character that is `scale` times as large as the default one. It must come to rest on
/// the floor in one piece, and then get up smoothly.
fn tumble_and_get_up(stage: &mut Stage, joints: &[Joint], scale: f32) {
    stage.settings.height *= scale;
    stage.settings.radius *= scale;
    stage.settings.step_height *= scale;
    stage.settings.mass *= scale.powi(3);
    stage.set_ambient([0.0, -10.0 * scale, 0.0]);
    dress(stage, joints);
    knock_down(stage, [5.0 * scale, 3.0 * scale, scale], 5.0);
    stage.run(4.8, idle());
    assert_joints_hold(stage, 0.02 * scale);
    let ends = capsule_ends(stage);
    let lowest = ends.iter().map(|end| end.y).fold(f32::MAX, f32::min);
    assert!((0.0..0.3).contains(&(lowest / scale)), "{lowest}");
    assert!(stage.state().velocity.length() < 0.5 * scale);

    for _ in 0..(2.4 * stage.rate) as u32 {
        let before = drawn(stage);
        stage.step(idle());
        for (from, to) in before.iter().zip(drawn(stage)) {
            let speed = from.distance(to) * stage.rate as f32 / scale;
            assert!(speed < 25.0, "a joint jumped from {from} to {to}");
        }
    }
    assert_eq!(stage.state().stance, Stance::Grounded);
    assert_eq!(figure(stage).ragdoll_weight(), 0.0);
}

fn first_stage() -> Stage {
    let scene = flat();
    stages(WALKER, &scene, Vec3::ZERO, Vec3::X).last().unwrap()
}

#[test]
fn a_person_and_an_animal_tumble_and_get_up_at_any_size_and_tick_rate() {
    for (sketch, scale, rate) in [
        (person(), 1.0, 30.0),
        (animal(), 1.0, 240.0),
        (person(), 0.06, 60.0),
        (animal(), 5.5, 60.0),
    ] {
        println!("scale {scale} at {rate} Hz");
        let mut stage = first_stage();
        stage.rate = rate;
        tumble_and_get_up(&mut stage, &sketch.scaled(scale).joints(1), scale);
    }
}

#[test]
fn random_skeletons_tumble_and_get_up() {
    let count = std::env::var("ANYDOWN_SEEDS").map_or(6, |count| count.parse().unwrap());
    for seed in 0..count {
        println!("seed {seed}");
        tumble_and_get_up(&mut first_stage(), &random_tree(seed).joints(seed), 1.0);
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn the_rogue_tumbles_and_gets_up() {
    tumble_and_get_up(&mut first_stage(), &rogue(), 1.0);
}

#[test]
fn it_begins_in_the_animated_pose_and_keeps_the_animation_s_momentum() {
    let scene = flat();
    for mut stage in stages(WALKER, &scene, [0.0, 50.0, 0.0], Vec3::NEG_Z) {
        dress(&mut stage, &person().joints(2));
        let skeleton = figure(&stage).ragdoll().skeleton().clone();
        let [arm, hand] = ["RightArm", "RightHand"].map(|name| skeleton.find(name).unwrap());
        let mut pose = skeleton.rest().to_vec();
        // The arm goes straight up, beyond its limit, while the whole body moves right at 3 m/s.
        skeleton.rotate(&mut pose, arm, Quat::from_rotation_z(1.5));
        for _ in 0..3 {
            for joint in &mut pose {
                joint.position.x += 3.0 / stage.rate as f32;
            }
            animate(&mut stage, &pose);
            stage.step(idle());
        }
        let start = stage.state().position;
        knock_down(&mut stage, [0.0; 3], 2.0);
        stage.step(idle());
        assert_near(drawn(&stage)[hand], start + pose[hand].position, 0.1);

        stage.run(0.5, idle());
        let figure = figure(&stage);
        let momentum: Vec3 = (figure
            .ragdoll()
            .parts()
            .iter()
            .zip(figure.fallen().unwrap().parts()))
        .map(|(part, state)| state.velocity * part.mass_fraction)
        .sum();
        assert_near(
            stage.rotation().conjugate() * momentum,
            [3.0, -5.167, 0.0],
            0.1,
        );
    }
}

#[test]
fn every_part_lies_on_the_ceiling_that_is_the_character_s_down() {
    for mut stage in stages(WALKER, &hall(), [0.0, 2.0, 0.0], Vec3::X) {
        dress(&mut stage, &person().joints(3));
        stage.step(use_power(Power::Plane, Vec3::Y));
        knock_down(&mut stage, [0.0, 15.0, 0.0], 4.0);
        stage.run(3.5, idle());
        let ends = capsule_ends(&stage);
        assert!(
            ends.iter().all(|end| (7.3..8.0).contains(&end.y)),
            "{ends:?}"
        );
    }
}

#[test]
fn toppled_from_standing_it_lies_face_down() {
    let mut stage = first_stage();
    dress(&mut stage, &person().joints(3));
    knock_down(&mut stage, [2.0, 0.0, 0.0], 3.0);
    stage.run(2.5, idle());
    assert_eq!(
        figure(&stage).lying(stage.character.up),
        Some(Lying::FaceDown)
    );
}

#[test]
fn no_part_passes_a_thin_wall_even_if_it_is_animated_through_it() {
    let scene = flat().solid(block([10.0, -1.0, -50.0], [10.05, 50.0, 50.0]));
    // The second starts with its side to the wall, and an arm through it.
    for (x, speed, facing) in [
        (0.0, 60.0, Vec3::X),
        (9.69, 0.0, Vec3::Z),
        (0.3, 150.0, Vec3::Z),
    ] {
        for mut stage in stages(WALKER, &scene, [x, 2.0, 0.0], facing) {
            dress(&mut stage, &person().joints(4));
            knock_down(&mut stage, [speed, 0.0, 0.0], 9.0);
            for _ in 0..150 {
                stage.step(idle());
                let ends = capsule_ends(&stage);
                assert!(
                    ends.iter().all(|end| end.x < 10.0 && end.y > 0.0),
                    "{ends:?}"
                );
            }
            assert_joints_hold(&stage, 0.03);
        }
    }
}

/// Returns a floor, and a wall 5 cm thick that starts at x = -80 and passes x = 0 at 80 m/s.
fn swatter() -> anydown::Scene {
    scene(
        "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = \"plane\" }\n\
         [[solid]]\nshape = { type = \"box\", size = [0.05, 60, 60] }\n\
         position = [-80, 0, 0]\nmotion = { velocity = [80, 0, 0] }",
    )
}

#[test]
fn a_thin_wall_at_80_metres_a_second_drives_it_and_does_not_pass() {
    for rate in [30.0, 60.0, 240.0] {
        for mut stage in stages(WALKER, &swatter(), Vec3::ZERO, Vec3::X) {
            stage.rate = rate;
            dress(&mut stage, &person().joints(5));
            knock_down(&mut stage, [0.0; 3], 9.0);
            while stage.time() < 1.5 {
                stage.step(idle());
                let wall = 80.0 * (stage.time() as f32 - 1.0);
                let ends = capsule_ends(&stage);
                assert!(
                    ends.iter().all(|end| end.x > wall && end.y > 0.0),
                    "{wall}: {ends:?}"
                );
            }
            assert_about(stage.state().velocity.x, 80.0, 20.0);
            // The floor flails its limbs past their limits, but it must stay in one piece.
            assert_joints_within(&stage, 0.05, 180.0);
        }
    }
}

#[test]
fn squeezed_against_a_wall_it_stays_on_its_own_side() {
    let scene = swatter().solid(block([5.0, -1.0, -50.0], [5.05, 50.0, 50.0]));
    for mut stage in stages(WALKER, &scene, Vec3::ZERO, Vec3::X) {
        dress(&mut stage, &person().joints(6));
        knock_down(&mut stage, [0.0; 3], 9.0);
        while stage.time() < 2.5 {
            stage.step(idle());
            let ends = capsule_ends(&stage);
            assert!(
                ends.iter().all(|end| end.x < 5.0 && end.y > 0.0),
                "{ends:?}"
            );
        }
        assert_joints_hold(&stage, 0.05);
    }
}

#[test]
fn it_floats_in_a_pool() {
    let pool = scene(
        "ambient = [0, -10, 0]\n\
         [[water]]\nshape = { type = \"box\", size = [60, 40, 60] }\nposition = [0, -20, 0]",
    );
    for mut stage in stages(WALKER, &pool, Vec3::Y, Vec3::X) {
        dress(&mut stage, &person().joints(7));
        knock_down(&mut stage, [2.0, 0.0, 0.0], 20.0);
        stage.run(10.0, idle());
        assert_eq!(stage.state().stance, Stance::Ragdoll);
        let ends = capsule_ends(&stage);
        let highest = ends.iter().map(|end| end.y).fold(f32::MIN, f32::max);
        assert_about(highest, 0.0, 0.2);
    }
}
