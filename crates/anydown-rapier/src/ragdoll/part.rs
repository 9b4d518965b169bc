//! The parts of a humanoid ragdoll: their hierarchy, sizes, masses and joint limits.

use anydown::collision::Capsule;
use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

/// The height of the figure that the lengths in [`PartSpec`] describe, in metres.
const REFERENCE_HEIGHT: f32 = 1.8;
/// The joint limits of an axis that does not rotate.
const LOCKED: [f32; 2] = [0.0, 0.0];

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
pub(super) struct PartSpec {
    /// The position of the joint in the parent's frame. That of the pelvis is relative to the feet.
    joint_position: Vec3,
    /// The Y coordinate of the lower end of the capsule's axis.
    capsule_bottom: f32,
    /// The Y coordinate of the upper end of the capsule's axis.
    capsule_top: f32,
    capsule_radius: f32,
    /// The part's fraction of the figure's mass. Small parts are heavier than in life, because
    /// large mass ratios make joints stretch.
    pub(super) mass_fraction: f32,
    /// The joint's minimum and maximum angles about X, Y and Z, in degrees.
    pub(super) joint_limits: [[f32; 2]; 3],
}

const PELVIS: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.86, 0.0),
    capsule_bottom: -0.02,
    capsule_top: 0.02,
    capsule_radius: 0.16,
    mass_fraction: 0.18,
    joint_limits: [LOCKED; 3],
};
const CHEST: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.1, 0.0),
    capsule_bottom: 0.12,
    capsule_top: 0.22,
    capsule_radius: 0.19,
    mass_fraction: 0.22,
    joint_limits: [[-50.0, 20.0], [-30.0, 30.0], [-25.0, 25.0]],
};
const HEAD: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, 0.4, 0.0),
    capsule_bottom: 0.22,
    capsule_top: 0.23,
    capsule_radius: 0.21,
    mass_fraction: 0.08,
    joint_limits: [[-35.0, 35.0], [-50.0, 50.0], [-25.0, 25.0]],
};
const RIGHT_ARM: PartSpec = PartSpec {
    joint_position: Vec3::new(0.22, 0.31, 0.0),
    capsule_bottom: -0.24,
    capsule_top: -0.02,
    capsule_radius: 0.07,
    mass_fraction: 0.05,
    joint_limits: [[-50.0, 130.0], [-40.0, 40.0], [-5.0, 110.0]],
};
const FOREARM: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, -0.26, 0.0),
    capsule_bottom: -0.25,
    capsule_top: -0.02,
    capsule_radius: 0.07,
    mass_fraction: 0.05,
    joint_limits: [[0.0, 130.0], LOCKED, LOCKED],
};
const RIGHT_THIGH: PartSpec = PartSpec {
    joint_position: Vec3::new(0.1, -0.06, 0.0),
    capsule_bottom: -0.35,
    capsule_top: -0.03,
    capsule_radius: 0.09,
    mass_fraction: 0.09,
    joint_limits: [[-25.0, 100.0], [-20.0, 20.0], [-10.0, 45.0]],
};
const SHIN: PartSpec = PartSpec {
    joint_position: Vec3::new(0.0, -0.38, 0.0),
    capsule_bottom: -0.33,
    capsule_top: -0.03,
    capsule_radius: 0.09,
    mass_fraction: 0.07,
    joint_limits: [[-130.0, 0.0], LOCKED, LOCKED],
};

impl PartSpec {
    /// Returns the same part on the other side of the figure.
    fn mirrored(mut self) -> Self {
        let mirror = |[min, max]: [f32; 2]| [-max, -min];
        let [x_limits, y_limits, z_limits] = self.joint_limits;
        self.joint_position.x = -self.joint_position.x;
        self.joint_limits = [x_limits, mirror(y_limits), mirror(z_limits)];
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

    /// Returns the joint's position in the parent's frame, for a figure that is `height` metres
    /// tall.
    pub(super) fn joint_position(self, height: f32) -> Vec3 {
        self.spec().joint_position * (height / REFERENCE_HEIGHT)
    }

    pub(super) fn spec(self) -> PartSpec {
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
