//! The humanoid skeleton. At rest it stands straight with its arms down, and no bone is rotated.

use anydown::Pose;
use anydown::animation::{Joint, Leg, Skeleton};
use anydown::glam::{Quat, Vec3};
use anydown_rapier::{Part, Posture};
use bevy::prelude::Transform;
use bevy_anydown::ToBevy;

/// The height that humanoid models are built for, in metres.
pub(super) const MODEL_HEIGHT: f32 = 1.8;
/// The height of the pelvis over that of the toolkit's ragdoll, whose legs are shorter, in the model's metres.
const RAGDOLL_PELVIS_OFFSET: f32 = 0.1;

/// A bone, whose origin is at its joint with its parent. Each comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bone {
    Pelvis,
    Spine,
    Chest,
    Head,
    LeftArm,
    LeftForearm,
    LeftHand,
    RightArm,
    RightForearm,
    RightHand,
    LeftThigh,
    LeftShin,
    LeftFoot,
    RightThigh,
    RightShin,
    RightFoot,
}

impl From<Bone> for usize {
    fn from(bone: Bone) -> Self {
        bone as Self
    }
}

const fn limb(upper: Bone) -> Leg {
    Leg {
        hip: upper as usize,
        knee: upper as usize + 1,
        ankle: upper as usize + 2,
    }
}

/// The left arm and the right arm.
pub(super) const ARMS: [Leg; 2] = [limb(Bone::LeftArm), limb(Bone::RightArm)];
/// The left leg and the right leg.
pub(super) const LEGS: [Leg; 2] = [limb(Bone::LeftThigh), limb(Bone::RightThigh)];

/// Each part of the toolkit's ragdoll, with the bone that has its rotation.
const RAGDOLL_BONES: [(Part, Bone); 11] = [
    (Part::Pelvis, Bone::Pelvis),
    (Part::Chest, Bone::Chest),
    (Part::Head, Bone::Head),
    (Part::LeftArm, Bone::LeftArm),
    (Part::LeftForearm, Bone::LeftForearm),
    (Part::RightArm, Bone::RightArm),
    (Part::RightForearm, Bone::RightForearm),
    (Part::LeftThigh, Bone::LeftThigh),
    (Part::LeftShin, Bone::LeftShin),
    (Part::RightThigh, Bone::RightThigh),
    (Part::RightShin, Bone::RightShin),
];

impl Bone {
    pub(crate) const COUNT: usize = 16;
    const ALL: [Self; Self::COUNT] = [
        Self::Pelvis,
        Self::Spine,
        Self::Chest,
        Self::Head,
        Self::LeftArm,
        Self::LeftForearm,
        Self::LeftHand,
        Self::RightArm,
        Self::RightForearm,
        Self::RightHand,
        Self::LeftThigh,
        Self::LeftShin,
        Self::LeftFoot,
        Self::RightThigh,
        Self::RightShin,
        Self::RightFoot,
    ];

    fn parent(self) -> Option<Self> {
        match self {
            Self::Pelvis => None,
            Self::LeftArm | Self::RightArm => Some(Self::Chest),
            Self::LeftThigh | Self::RightThigh => Some(Self::Pelvis),
            _ => Some(Self::ALL[self as usize - 1]),
        }
    }
}

/// The proportions of a humanoid.
#[derive(Clone, Copy)]
pub(crate) enum Build {
    Slim,
    /// Wide shoulders and hips, and long arms.
    Broad,
}

impl Build {
    /// Returns a joint's position at rest, in the model's metres.
    fn joint(self, bone: Bone) -> Vec3 {
        let (shoulder, hip, arm_bone) = match self {
            Self::Slim => (0.235, 0.11, 0.285),
            Self::Broad => (0.44, 0.19, 0.36),
        };
        let arm = |side: f32, joint: f32| Vec3::new(shoulder * side, 1.42 - arm_bone * joint, 0.0);
        let leg = |side: f32, joint: f32| Vec3::new(hip * side, 0.9 - 0.4 * joint, 0.0);
        match bone {
            Bone::Pelvis => Vec3::Y * 0.96,
            Bone::Spine => Vec3::Y * 1.06,
            Bone::Chest => Vec3::Y * 1.2,
            Bone::Head => Vec3::Y * 1.54,
            Bone::LeftArm => arm(-1.0, 0.0),
            Bone::LeftForearm => arm(-1.0, 1.0),
            Bone::LeftHand => arm(-1.0, 2.0),
            Bone::RightArm => arm(1.0, 0.0),
            Bone::RightForearm => arm(1.0, 1.0),
            Bone::RightHand => arm(1.0, 2.0),
            Bone::LeftThigh => leg(-1.0, 0.0),
            Bone::LeftShin => leg(-1.0, 1.0),
            Bone::LeftFoot => leg(-1.0, 2.0),
            Bone::RightThigh => leg(1.0, 0.0),
            Bone::RightShin => leg(1.0, 1.0),
            Bone::RightFoot => leg(1.0, 2.0),
        }
    }

    fn offset_from_parent(self, bone: Bone) -> Vec3 {
        self.joint(bone) - bone.parent().map_or(Vec3::ZERO, |it| self.joint(it))
    }

    /// Returns a joint's position in the model.
    pub(crate) fn rest(self, bone: Bone) -> bevy::math::Vec3 {
        self.joint(bone).to_bevy()
    }

    /// Iterates over the positions of all the joints in the model.
    pub(crate) fn joints(self) -> impl Iterator<Item = bevy::math::Vec3> {
        Bone::ALL.into_iter().map(move |bone| self.rest(bone))
    }

    /// Returns the toolkit's skeleton, `scale` times the model's size.
    pub(super) fn skeleton(self, scale: f32) -> Skeleton {
        let joints = Bone::ALL.map(|bone| {
            let rest = Pose::at(self.offset_from_parent(bone) * scale);
            Joint::new("", bone.parent().map(usize::from), rest)
        });
        Skeleton::new(&joints).expect("the bones form a tree, and heights are finite")
    }
}

/// The pose of every bone, all in one frame.
#[derive(Clone, Copy)]
pub(crate) struct BodyPose {
    pub(super) bones: [Pose; Bone::COUNT],
    build: Build,
    /// The body's size, as a multiple of the model's.
    scale: f32,
}

impl BodyPose {
    /// Poses a body by forward kinematics. `rotation` gives each bone's rotation relative to its parent.
    pub(super) fn new(build: Build, scale: f32, rotation: impl Fn(Bone) -> Quat) -> Self {
        let mut bones = [Pose::IDENTITY; Bone::COUNT];
        for bone in Bone::ALL {
            let parent = bone
                .parent()
                .map_or(Pose::IDENTITY, |it| bones[it as usize]);
            bones[bone as usize] = parent.then(&Pose {
                position: build.offset_from_parent(bone) * scale,
                rotation: rotation(bone),
            });
        }
        Self {
            bones,
            build,
            scale,
        }
    }

    pub(super) fn bone(&self, bone: Bone) -> Pose {
        self.bones[bone as usize]
    }

    pub(super) fn scale(&self) -> f32 {
        self.scale
    }

    pub(super) fn translate(&mut self, offset: Vec3) {
        for bone in &mut self.bones {
            bone.position += offset;
        }
    }

    /// Returns the height of the lowest point of the soles, knees, seat, back, head and hands.
    pub(super) fn lowest_point(&self) -> f32 {
        let bottom = |bone: Bone, center: [f32; 3], radius: f32| {
            self.bone(bone).to_world(Vec3::from(center) * self.scale).y - radius * self.scale
        };
        let sides = [
            [Bone::LeftFoot, Bone::LeftShin, Bone::LeftHand],
            [Bone::RightFoot, Bone::RightShin, Bone::RightHand],
        ];
        let mut lowest = bottom(Bone::Pelvis, [0.0; 3], 0.15)
            .min(bottom(Bone::Chest, [0.0, 0.1, 0.1], 0.24))
            .min(bottom(Bone::Head, [0.0, 0.13, 0.0], 0.16));
        for [foot, shin, hand] in sides {
            lowest = lowest
                .min(bottom(foot, [0.0, -0.07, 0.07], 0.03))
                .min(bottom(foot, [0.0, -0.07, -0.16], 0.03))
                .min(bottom(shin, [0.0; 3], 0.09))
                .min(bottom(hand, [0.0, -0.05, 0.0], 0.06));
        }
        lowest
    }

    /// Transforms the body from the frame of `pose` to the frame that `pose` is in.
    pub(crate) fn placed(mut self, pose: &Pose) -> Self {
        self.bones = self.bones.map(|bone| pose.then(&bone));
        self
    }

    /// Passes the body through a ragdoll. `simulate` gets it as the toolkit's humanoid, and returns that in the world.
    pub(crate) fn through_ragdoll(&self, simulate: impl FnOnce(&Posture) -> Posture) -> Self {
        let pelvis_offset = Vec3::Y * RAGDOLL_PELVIS_OFFSET * self.scale;
        let own_rotation = |part: Part| self.bone(RAGDOLL_BONES[part as usize].1).rotation;
        let animated = Posture::from_joint_rotations(self.scale * MODEL_HEIGHT, |part| {
            let parent = part.parent().map_or(Quat::IDENTITY, own_rotation);
            parent.conjugate() * own_rotation(part)
        });
        let shift =
            self.bone(Bone::Pelvis).to_world(-pelvis_offset) - animated[Part::Pelvis].position;
        let posture = simulate(&animated.placed(&Pose::at(shift)));

        let local_rotation = |part: Part| {
            let parent = part
                .parent()
                .map_or(Quat::IDENTITY, |it| posture[it].rotation);
            parent.conjugate() * posture[part].rotation
        };
        let mut body = Self::new(self.build, self.scale, |bone| {
            let part = RAGDOLL_BONES.iter().find(|(_, other)| *other == bone);
            match (bone, part) {
                (Bone::Spine | Bone::Chest, _) => {
                    Quat::IDENTITY.slerp(local_rotation(Part::Chest), 0.5)
                }
                (_, Some(&(part, _))) => local_rotation(part),
                // The ragdoll has no wrists or ankles, so they keep their animation.
                (_, None) => {
                    self.bones[bone as usize - 1].rotation.conjugate() * self.bone(bone).rotation
                }
            }
        });
        body.translate(
            posture[Part::Pelvis].to_world(pelvis_offset) - body.bone(Bone::Pelvis).position,
        );
        body
    }

    /// Returns the transform of one of the model's joints.
    pub(crate) fn joint(&self, bone: Bone) -> Transform {
        let scale = bevy::math::Vec3::splat(self.scale);
        self.bone(bone).to_bevy().with_scale(scale)
    }

    pub(crate) fn joints(&self) -> [Transform; Bone::COUNT] {
        Bone::ALL.map(|bone| self.joint(bone))
    }

    /// Returns where `bone` has carried a point of the model.
    pub(crate) fn point(&self, bone: Bone, point: bevy::math::Vec3) -> bevy::math::Vec3 {
        self.joint(bone)
            .transform_point(point - self.build.rest(bone))
    }
}
