//! Falling as a ragdoll, and getting up.

mod any_skeleton;
#[path = "../../../anydown/tests/animation/rigs.rs"]
mod rigs;

use anydown::Pose;
use anydown::animation::{Figure, Joint, Skeleton};
use anydown::glam::Vec3;
use anydown::motion::{CameraRig, CameraSettings, Power, Stance};
use anydown_rapier::{Part, Posture};

use crate::powers::{hall, use_power};
use crate::stage::{EVERY, Stage, WALKER, block, flat, idle, stages};
use crate::support::{assert_about, assert_near};

/// Gives the stage's character a skeleton.
fn wear(stage: &mut Stage, joints: &[Joint]) {
    let ragdoll = rigs::ragdoll(&Skeleton::new(joints).unwrap());
    stage.engine.physics[stage.engine.actor].set_ragdoll(ragdoll);
}

/// Sets the animated pose, in the character's frame, at the end of the next tick.
fn animate(stage: &mut Stage, pose: &[Pose]) {
    let dt = stage.rate.recip() as f32;
    assert!(stage.engine.physics[stage.engine.actor].animate(pose, dt));
}

fn figure(stage: &Stage) -> &Figure {
    stage.engine.physics[stage.engine.actor].figure().unwrap()
}

fn posture(stage: &Stage) -> Posture {
    stage.engine.physics[stage.engine.actor].posture(&Posture::standing(1.8))
}

fn joints(stage: &Stage) -> Vec<Vec3> {
    Part::ALL
        .iter()
        .map(|&part| stage.frame.to_local(posture(stage)[part].position))
        .collect()
}

/// Runs until the character is standing, and checks that no part jumps on the way.
fn get_up(stage: &mut Stage) {
    for _ in 0..400 {
        let before = joints(stage);
        stage.step(idle());
        for (part, (from, to)) in Part::ALL.iter().zip(before.iter().zip(joints(stage))) {
            assert!(
                from.distance(to) < 0.2,
                "{part:?} jumped from {from} to {to}"
            );
        }
    }
    assert_eq!(stage.state().stance, Stance::Grounded);
    assert_eq!(
        stage.engine.physics[stage.engine.actor].ragdoll_weight(),
        0.0
    );
}

#[test]
fn thrown_at_a_ceiling_that_is_its_down_it_lies_there_and_gets_up_there() {
    for mut stage in stages(EVERY, &hall(), [0.0, 2.0, 0.0], Vec3::X) {
        stage.step(use_power(Power::Plane, Vec3::Y));
        stage.set_velocity([0.0, 20.0, 0.0]);
        stage.character.hit(0.0, 3.0);
        assert_eq!(stage.after(2.5, idle()).stance, Stance::Ragdoll);
        // The field pulls down, so a part that felt it would hang a limb's length lower.
        assert!(
            joints(&stage)
                .iter()
                .all(|joint| (7.3..8.0).contains(&joint.y)),
            "{:?}",
            joints(&stage)
        );
        get_up(&mut stage);
        assert_about(stage.state().position.y, 8.0, 0.01);
        assert_near(stage.state().up, Vec3::NEG_Y, 1e-3);
    }
}

#[test]
fn its_joints_hold_and_a_thin_wall_stops_it() {
    let scene = flat().solid(block([10.0, -1.0, -50.0], [10.05, 50.0, 50.0]));
    for speed in [20.0, 60.0, 150.0] {
        for mut stage in stages(WALKER, &scene, [0.0, 3.0, 0.0], Vec3::X) {
            stage.step(idle());
            stage.set_velocity([speed, 0.0, 0.0]);
            stage.character.hit(0.0, 3.0);
            let flight = stage.run(2.9, idle());
            assert!(flight.iter().all(|state| state.position.x < 10.0));
            let lying = posture(&stage);
            let standing = Posture::standing(1.8);
            for &part in Part::ALL {
                let Some(parent) = part.parent() else {
                    continue;
                };
                let socket = |posture: &Posture| posture[parent].to_local(posture[part].position);
                assert_near(socket(&lying), socket(&standing), 0.03);
            }
            assert!(stage.after(2.0, idle()).position.x < 9.701);
        }
    }
}

#[test]
fn under_a_table_it_finds_room_to_stand_on_this_side_of_the_wall() {
    let table = block([-1.5, 0.9, -1.5], [0.5, 1.0, 1.5]);
    let scene = flat()
        .solid(table)
        .solid(block([0.5, -1.0, -9.0], [0.55, 9.0, 9.0]));
    for mut stage in stages(WALKER, &scene, [-3.5, 0.0, 0.0], Vec3::X) {
        stage.step(idle());
        stage.character.hit(0.0, 4.0);
        stage.run(1.5, idle());
        stage.set_velocity([7.5, 0.0, 0.0]);
        let lay = stage.after(2.0, idle()).position;
        assert!(lay.x > -1.2, "it slid under the table, to {lay}");
        get_up(&mut stage);
        let stood = stage.state().position;
        assert!(
            stood.x < 0.201 && stood.y < 0.01 && (stood.x < -1.79 || stood.z.abs() > 1.79),
            "{stood}"
        );
    }
}

#[test]
fn a_restored_ragdoll_falls_to_the_same_bits() {
    for mut stage in stages(WALKER, &hall(), [0.0, 2.0, 0.0], Vec3::X) {
        stage.set_velocity([9.0, 3.0, 1.0]);
        stage.character.hit(0.0, 3.0);
        stage.run(0.8, idle());
        let saved_physics = stage.engine.physics.clone();
        let saved_character = stage.character;
        let saved_tick = stage.tick;
        let first_fall = stage.run(2.0, idle());
        let first_posture = posture(&stage);
        stage.engine.physics = saved_physics;
        stage.character = saved_character;
        stage.tick = saved_tick;
        assert_eq!(stage.run(2.0, idle()), first_fall);
        assert_eq!(posture(&stage), first_posture);
    }
}

#[test]
fn the_camera_keeps_its_distance_from_a_ragdoll_and_does_not_jump_when_it_rises() {
    for mut stage in stages(WALKER, &flat(), Vec3::ZERO, Vec3::X) {
        let mut rig = CameraRig::new(CameraSettings::default()).unwrap();
        let mut last_eye: Option<Vec3> = None;
        stage.step(idle());
        stage.character.hit(0.0, 2.0);
        for _ in 0..200 {
            stage.step(idle());
            let around = stage.level.surroundings(stage.time(), 1.0 / 60.0);
            let eye = rig
                .follow(&stage.character, &stage.settings, &around)
                .position;
            assert!(eye.distance(stage.character.position) > 6.0);
            if stage.tick >= 4
                && let Some(last_eye) = last_eye
            {
                assert!(last_eye.distance(eye) < 0.1);
            }
            last_eye = Some(eye);
        }
    }
}
