//! Skeletons, and converting their poses.

use anydown::Pose;
use anydown::animation::{Joint, Leg, Skeleton, SkeletonPose};
use anydown::glam::{Affine3A, Quat, Vec3};

use crate::rigs::{affine, person, random_tree};
use crate::support::{assert_about, assert_near, in_cube, random};

#[test]
fn a_pose_that_is_written_back_moves_the_mesh_rigidly_whatever_the_axes_and_scales() {
    for seed in 0..50 {
        let joints = random_tree(seed).joints(seed);
        let skeleton = Skeleton::new(&joints).unwrap();
        let rest: Vec<_> = joints.iter().map(|joint| joint.rest).collect();
        let mut pose = SkeletonPose::default();
        pose.read(&skeleton, &rest);
        let turn = Quat::from_rotation_x(0.7);
        let pivot = pose[0].position;
        skeleton.rotate(&mut pose, 0, turn);
        let mut turned = rest.clone();
        pose.write(&skeleton, &mut turned);

        for joint in 0..joints.len() {
            let chain = || std::iter::successors(Some(joint), |&joint| joints[joint].parent);
            let [before, after] = [&rest, &turned].map(|locals| {
                let frame = chain().fold(Affine3A::IDENTITY, |sum, j| affine(&locals[j]) * sum);
                frame.transform_point3(Vec3::new(3.0, 5.0, -4.0))
            });
            match chain().any(|above| above == 0) {
                true => assert_near(after, pivot + turn * (before - pivot), 1e-3),
                false => assert_near(after, before, 1e-3),
            }
        }
    }
}

#[test]
fn a_broken_skeleton_is_refused_with_the_joint_and_the_cause() {
    let joint = |parent| Joint::new("a", parent, Pose::at([0.0, 1.0, 0.0]));
    let not_finite = Joint::new("b", None, Pose::at([f32::NAN; 3]));
    let no_rotation = Joint::new("b", None, Pose::new([0.0; 3], [0.0; 4]));
    for (joints, message) in [
        (vec![], "joints: the skeleton has no joints"),
        (
            vec![joint(Some(3))],
            "joints[0].parent: there is no joint 3",
        ),
        (
            vec![joint(None), joint(Some(2)), joint(Some(1))],
            "joints[1].parent: the joint's ancestors form a cycle",
        ),
        (vec![joint(None), not_finite], "joints[1].translation"),
        (vec![no_rotation], "joints[0].rotation"),
    ] {
        let error = Skeleton::new(&joints).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_leg_reaches_its_target_or_points_at_it_and_keeps_its_bones() {
    let mut rng = random(1);
    for seed in 0..100 {
        let skeleton = person().skeleton(seed);
        let [hip, knee, ankle] =
            ["LeftUpLeg", "LeftLeg", "LeftFoot"].map(|name| skeleton.find(name).unwrap());
        let rest = skeleton.rest();
        let length =
            |pose: &[Pose], a: usize, b: usize| pose[a].position.distance(pose[b].position);
        let reach = length(rest, hip, knee) + length(rest, knee, ankle);
        let offset = Vec3::NEG_Y * 0.7 + in_cube(&mut rng, 0.4);
        let mut pose = rest.to_vec();
        let target = rest[hip].position + offset;
        Leg { hip, knee, ankle }.reach(&skeleton, &mut pose, target, Vec3::NEG_Z);

        let expected = rest[hip].position + offset.clamp_length_max(reach);
        assert_near(pose[ankle].position, expected, 1e-3);
        assert_about(length(&pose, hip, knee), length(rest, hip, knee), 1e-4);
        assert_about(length(&pose, knee, ankle), length(rest, knee, ankle), 1e-4);
        assert!(pose[ankle].rotation.angle_between(rest[ankle].rotation) < 2e-3);
        let thigh = pose[knee].position - pose[hip].position;
        assert!(thigh.reject_from(offset).z < 1e-3, "the knee bends forward");
    }
}
