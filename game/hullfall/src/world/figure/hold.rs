//! Holding a weapon. The chest and the head turn toward the aim, the weapon is placed along it beside the right
//! shoulder, and two-bone IK puts the hands on it. Lengths are in the model's metres.

use std::f32::consts::FRAC_PI_2;

use anydown::Pose;
use anydown::animation::Skeleton;
use anydown::glam::{Quat, Vec3};
use bevy::prelude::Transform;
use bevy_anydown::ToBevy;

use super::key_pose::{KeyPose, Limb, from_degrees};
use super::skeleton::{ARMS, BodyPose, Bone};

/// The point between the shoulders that the weapon turns about, in the chest's frame.
const PIVOT: Vec3 = Vec3::new(0.0, 0.2, 0.0);
/// The grip, from the pivot in the frame of the aim. It is well to the right, where the camera can see it.
const GRIP: Vec3 = Vec3::new(0.35, -0.08, -0.27);
/// The further displacement of a weapon that is held in one hand.
const ONE_HANDED: Vec3 = Vec3::new(0.12, 0.02, -0.08);
/// The left wrist in the weapon's frame.
const SUPPORT: Vec3 = Vec3::new(-0.09, -0.01, -0.14);
/// The rotation of the left hand in the weapon's frame, in degrees about X, Y and Z.
const SUPPORT_ANGLES: [f32; 3] = [100.0, -50.0, 0.0];
/// The distance from the right wrist to the grip.
const PALM_LENGTH: f32 = 0.065;
/// The angle by which the shoulders turn to the right of the aim, so that the left hand can reach, in degrees.
const SHOULDER_TURN: f32 = 32.0;
/// The farthest that the body aims to either side of its facing, in degrees.
const MAX_YAW: f32 = 75.0;

/// How a weapon is held.
#[derive(Clone, Copy)]
pub(crate) struct Hold {
    /// The unit vector of the aim, in the world.
    pub(crate) direction: Vec3,
    /// The weapon's displacement by recoil, a reload or a blow, in its own frame.
    pub(crate) offset: Pose,
}

/// A hold in the character's frame.
pub(super) struct Aim {
    /// The angle above the horizontal, in degrees.
    pub(super) pitch: f32,
    /// The angle to the left, in degrees.
    yaw: f32,
    offset: Pose,
}

/// Returns the pose of the weapon in the right hand of `body`.
pub(crate) fn weapon_in(body: &BodyPose) -> Transform {
    let in_hand = Pose {
        position: Vec3::NEG_Y * PALM_LENGTH,
        rotation: Quat::from_rotation_x(-FRAC_PI_2),
    };
    body.joint(Bone::RightHand) * in_hand.to_bevy()
}

impl Aim {
    /// Converts `hold` to the frame of a character with this `rotation`.
    pub(super) fn new(hold: &Hold, rotation: Quat) -> Self {
        let direction = rotation.conjugate() * hold.direction;
        // Near the poles, and behind the character, the direction says little about which way to turn.
        let yaw = (-direction.x).atan2((-direction.z).max(0.05)).to_degrees();
        Self {
            pitch: direction.y.clamp(-1.0, 1.0).asin().to_degrees(),
            yaw: yaw.clamp(-MAX_YAW, MAX_YAW),
            offset: hold.offset,
        }
    }

    /// Bends the arms that hold the weapon, which decides where IK leaves their elbows.
    pub(super) fn bend_elbows(key: &mut KeyPose) {
        let bent = [Limb::new(35.0, 12.0, 60.0), Limb::new(5.0, 42.0, 100.0)];
        for (side, arm) in bent.into_iter().enumerate() {
            key.arms[side] = key.arms[side].blend(arm, key.grips[side]);
        }
    }

    /// Turns the chest and the head toward the aim.
    pub(super) fn turn_body(&self, skeleton: &Skeleton, body: &mut BodyPose, key: &KeyPose) {
        let weight = key.grips[1];
        let chest_pitch = (key.pelvis[0] + self.pitch) * 0.5 + key.chest[0] * 0.6;
        let shoulders =
            Quat::from_rotation_y(-(SHOULDER_TURN * (0.4 + 0.6 * key.grips[0])).to_radians());
        let chest =
            from_degrees([chest_pitch, self.yaw, key.chest[2] + key.pelvis[2] * 0.5]) * shoulders;
        let old_chest = body.bone(Bone::Chest).rotation;
        let pelvis = body.bone(Bone::Pelvis).rotation;
        let chest = old_chest.slerp(chest, weight);
        let mut turn_to = |bone: Bone, target: Quat, weight: f32| {
            let now = body.bone(bone).rotation;
            let turn = now.slerp(target, weight) * now.conjugate();
            skeleton.rotate(&mut body.bones, bone.into(), turn);
        };
        turn_to(Bone::Spine, pelvis.slerp(chest, 0.5), 1.0);
        turn_to(Bone::Chest, chest, 1.0);
        turn_to(
            Bone::Head,
            from_degrees([self.pitch * 0.85, self.yaw, -5.0]),
            weight,
        );
    }

    /// Puts the hands on the weapon.
    pub(super) fn place_hands(&self, skeleton: &Skeleton, body: &mut BodyPose, key: &KeyPose) {
        let scale = body.scale();
        let aim = Pose {
            position: body.bone(Bone::Chest).to_world(PIVOT * scale),
            rotation: from_degrees([self.pitch, self.yaw, 0.0]),
        };
        let weapon = aim.then(&Pose {
            position: (GRIP + ONE_HANDED * (1.0 - key.grips[0]) + self.offset.position) * scale,
            rotation: Quat::from_rotation_x(key.muzzle_lift.to_radians()) * self.offset.rotation,
        });
        let hands = [
            Pose {
                position: SUPPORT * scale,
                rotation: from_degrees(SUPPORT_ANGLES),
            },
            Pose {
                position: Vec3::Z * PALM_LENGTH * scale,
                rotation: Quat::from_rotation_x(FRAC_PI_2),
            },
        ];
        for ((arm, hand), weight) in ARMS.iter().zip(hands).zip(key.grips) {
            let target = weapon.then(&hand);
            let free = body.bones[arm.ankle];
            let position = free.position.lerp(target.position, weight);
            arm.reach(skeleton, &mut body.bones, position, Vec3::NEG_Y);
            body.bones[arm.ankle].rotation = free.rotation.slerp(target.rotation, weight);
        }
    }
}
