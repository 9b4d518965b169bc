//! The built-in humanoid skeleton: its parts' hierarchy, sizes, masses and joint limits.

use anydown::animation::{Joint, JointLimit, JointOverride, Ragdoll, RagdollOptions, Skeleton};
use anydown::collision::Capsule;
use anydown::glam::Vec3;
use anydown::{Invalid, Pose};
use serde::{Deserialize, Serialize};

use super::Posture;

/// The height of the figure that the lengths in [`PartSpec`] describe, in metres.
const REFERENCE_HEIGHT: f32 = 1.8;

/// A rigid part of a humanoid figure.
///
/// A part's origin is at its joint with its parent. In the rest pose, its Y axis is up and its −Z
/// axis is forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum Part {
    Pelvis,
    Chest,
    Head,
    LeftArm,
    LeftForearm,
    RightArm,
    RightForearm,
    LeftThigh,
    LeftShin,
    RightThigh,
    RightShin,
}

/// The measurements of one part. Lengths are in metres, for a figure of [`REFERENCE_HEIGHT`].
struct PartSpec {
    /// The position of the joint in the parent's frame. That of the pelvis is relative to the feet.
    joint_position: Vec3,
    /// The Y coordinate of the lower end of the capsule's axis.
    capsule_bottom: f32,
    /// The Y coordinate of the upper end of the capsule's axis.
    capsule_top: f32,
    capsule_radius: f32,
    /// The part's fraction of the figure's mass. Small parts are heavier than in life, because
    /// large mass ratios make joints stretch.
    mass_fraction: f32,
    /// The limit of the joint to the parent. The pelvis has none.
    limit: Option<JointLimit>,
}

const PELVIS: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.86, 0.0),
    capsule_bottom: -0.02,
    capsule_top: 0.02,
    capsule_radius: 0.16,
    mass_fraction: 0.18,
    limit: None,
};
const CHEST: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.1, 0.0),
    capsule_bottom: 0.12,
    capsule_top: 0.22,
    capsule_radius: 0.19,
    mass_fraction: 0.22,
    limit: Some(JointLimit::Cone {
        axis: Vec3::new(0.0, 1.0, -0.25),
        swing: 32.0,
        twist: 30.0,
    }),
};
const HEAD: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.4, 0.0),
    capsule_bottom: 0.22,
    capsule_top: 0.23,
    capsule_radius: 0.21,
    mass_fraction: 0.08,
    limit: Some(JointLimit::Cone {
        axis: Vec3::Y,
        swing: 32.0,
        twist: 50.0,
    }),
};
const RIGHT_ARM: PartSpec = PartSpec {
    joint_position: Vec3::new(0.22, 0.31, 0.0),
    capsule_bottom: -0.24,
    capsule_top: -0.02,
    capsule_radius: 0.07,
    mass_fraction: 0.05,
    limit: Some(JointLimit::Cone {
        axis: Vec3::new(1.0, -0.8, -0.6),
        swing: 75.0,
        twist: 40.0,
    }),
};
const FOREARM: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, -0.26, 0.0),
    capsule_bottom: -0.25,
    capsule_top: -0.02,
    capsule_radius: 0.07,
    mass_fraction: 0.05,
    limit: Some(JointLimit::Hinge {
        axis: Vec3::X,
        min: 0.0,
        max: 130.0,
    }),
};
const RIGHT_THIGH: PartSpec = PartSpec {
    joint_position: Vec3::new(0.1, -0.06, 0.0),
    capsule_bottom: -0.35,
    capsule_top: -0.03,
    capsule_radius: 0.09,
    mass_fraction: 0.09,
    limit: Some(JointLimit::Cone {
        axis: Vec3::new(0.3, -1.0, -0.7),
        swing: 50.0,
        twist: 20.0,
    }),
};
const SHIN: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, -0.38, 0.0),
    capsule_bottom: -0.33,
    capsule_top: -0.03,
    capsule_radius: 0.09,
    mass_fraction: 0.07,
    limit: Some(JointLimit::Hinge {
        axis: Vec3::NEG_X,
        min: 0.0,
        max: 130.0,
    }),
};

impl PartSpec {
    /// Returns the same part on the other side of the figure.
    fn mirrored(mut self) -> Self {
        self.joint_position.x = -self.joint_position.x;
        if let Some(JointLimit::Cone { axis, .. }) = &mut self.limit {
            axis.x = -axis.x;
        }
        self
    }
}

impl Part {
    /// Every part. Each comes after its parent.
    pub const ALL: &[Self] = &[
        Self::Pelvis,
        Self::Chest,
        Self::Head,
        Self::LeftArm,
        Self::LeftForearm,
        Self::RightArm,
        Self::RightForearm,
        Self::LeftThigh,
        Self::LeftShin,
        Self::RightThigh,
        Self::RightShin,
    ];

    /// Returns the part that this one is attached to. The pelvis has none.
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Pelvis => None,
            Self::Chest | Self::LeftThigh | Self::RightThigh => Some(Self::Pelvis),
            Self::Head | Self::LeftArm | Self::RightArm => Some(Self::Chest),
            Self::LeftForearm => Some(Self::LeftArm),
            Self::RightForearm => Some(Self::RightArm),
            Self::LeftShin => Some(Self::LeftThigh),
            Self::RightShin => Some(Self::RightThigh),
        }
    }

    /// Returns the part's shape in its own frame, for a figure that is `height` metres tall.
    pub fn capsule(self, height: f32) -> Capsule {
        let spec = self.spec();
        let scaled = |length: f32| length * height / REFERENCE_HEIGHT;
        Capsule {
            a: Vec3::Y * scaled(spec.capsule_bottom),
            b: Vec3::Y * scaled(spec.capsule_top),
            radius: scaled(spec.capsule_radius),
        }
    }

    /// Returns the ragdoll of a figure that is `height` metres tall. Its joints are in the order of
    /// [`Self::ALL`].
    ///
    /// # Errors
    /// Fails unless the height is a number above zero.
    pub fn ragdoll(height: f32) -> Result<Ragdoll, Invalid> {
        let standing = Posture::standing(height);
        let mut joints = Vec::new();
        let mut options = RagdollOptions::default();
        for &part in Self::ALL {
            let name = format!("{part:?}");
            let parent = part.parent().map(|parent| parent as usize);
            let rest = Pose::at(part.joint_position(height));
            joints.push(Joint::new(&name, parent, rest));

            let mut capsule = part.capsule(height);
            capsule.a += standing[part].position;
            capsule.b += standing[part].position;
            let mut entry = JointOverride::body(name)
                .capsule(capsule)
                .mass_fraction(part.spec().mass_fraction);
            entry.limit = part.spec().limit;
            options.overrides.push(entry);
        }
        Ragdoll::new(&Skeleton::new(&joints)?, &options)
    }

    /// Returns the joint's position in the parent's frame, for a figure that is `height` metres
    /// tall.
    pub(super) fn joint_position(self, height: f32) -> Vec3 {
        self.spec().joint_position * (height / REFERENCE_HEIGHT)
    }

    fn spec(self) -> PartSpec {
        match self {
            Self::Pelvis => PELVIS,
            Self::Chest => CHEST,
            Self::Head => HEAD,
            Self::LeftArm => RIGHT_ARM.mirrored(),
            Self::RightArm => RIGHT_ARM,
            Self::LeftForearm | Self::RightForearm => FOREARM,
            Self::LeftThigh => RIGHT_THIGH.mirrored(),
            Self::RightThigh => RIGHT_THIGH,
            Self::LeftShin | Self::RightShin => SHIN,
        }
    }
}
