use std::ops::{Index, IndexMut};

use anydown::Pose;
use anydown::collision::Capsule;
use anydown::glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Metres of height that the measurements here are for.
const HEIGHT: f32 = 1.8;
const PARTS: usize = 11;

/// A rigid part of the figure. Its frame is at the joint with its parent, and when the figure
/// stands at ease, Y is up and −Z is ahead.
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

/// One part of a figure of [`HEIGHT`].
pub(super) struct Build {
    parent: Option<Part>,
    /// In the parent's frame, or for the pelvis, above the feet.
    joint: [f32; 3],
    /// The ends of its capsule along Y, and the radius.
    capsule: [f32; 3],
    /// Its part of the mass. The light parts are heavier than life, which keeps the joints tight.
    pub(super) mass: f32,
    /// Degrees that it can turn each way about X, Y and Z. A hinge has only the first.
    pub(super) limits: [[f32; 2]; 3],
}

impl Part {
    /// Every part, each after its parent.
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

    #[rustfmt::skip]
    pub(super) fn build(self) -> Build {
        use Part::*;
        let part = |parent, joint, capsule, mass, limits| Build { parent, joint, capsule, mass, limits };
        let side = if matches!(self, LeftArm | LeftThigh) { -1.0 } else { 1.0 };
        let outward = |inner: f32, outer: f32| if side > 0.0 { [-inner, outer] } else { [-outer, inner] };
        let hinge = |range| [range, [0.0; 2], [0.0; 2]];
        let limb = Self::ALL[(self as usize).saturating_sub(1)];
        match self {
            Pelvis => part(None, [0.0, 0.86, 0.0], [-0.02, 0.02, 0.16], 0.18, hinge([0.0; 2])),
            Chest => part(Some(Pelvis), [0.0, 0.1, 0.0], [0.12, 0.22, 0.19], 0.22, [[-50.0, 20.0], [-30.0, 30.0], [-25.0, 25.0]]),
            Head => part(Some(Chest), [0.0, 0.4, 0.0], [0.22, 0.23, 0.21], 0.08, [[-35.0, 35.0], [-50.0, 50.0], [-25.0, 25.0]]),
            LeftArm | RightArm => part(Some(Chest), [0.22 * side, 0.31, 0.0], [-0.24, -0.02, 0.07], 0.05, [[-50.0, 130.0], [-40.0, 40.0], outward(5.0, 110.0)]),
            LeftForearm | RightForearm => part(Some(limb), [0.0, -0.26, 0.0], [-0.25, -0.02, 0.07], 0.05, hinge([0.0, 130.0])),
            LeftThigh | RightThigh => part(Some(Pelvis), [0.1 * side, -0.06, 0.0], [-0.35, -0.03, 0.09], 0.09, [[-25.0, 100.0], [-20.0, 20.0], outward(10.0, 45.0)]),
            LeftShin | RightShin => part(Some(limb), [0.0, -0.38, 0.0], [-0.33, -0.03, 0.09], 0.07, hinge([-130.0, 0.0])),
        }
    }

    /// What it hangs from; none for the pelvis.
    pub fn parent(self) -> Option<Self> {
        self.build().parent
    }

    /// Its shape in its own frame, for a figure this many metres tall.
    pub fn capsule(self, height: f32) -> Capsule {
        let [low, high, radius] = self.build().capsule.map(|length| length * height / HEIGHT);
        Capsule {
            a: Vec3::Y * low,
            b: Vec3::Y * high,
            radius,
        }
    }

    pub(super) fn joint(self, height: f32) -> Vec3 {
        Vec3::from_array(self.build().joint) * (height / HEIGHT)
    }
}

/// The pose of every [`Part`] of a figure, all in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posture([Pose; PARTS]);

impl Posture {
    /// A figure this many metres tall, at ease, with its feet at the origin and facing −Z.
    pub fn standing(height: f32) -> Self {
        Self::bent(height, |_| Quat::IDENTITY)
    }

    /// The same, with each part turned from its parent as `turn` says.
    pub fn bent(height: f32, turn: impl Fn(Part) -> Quat) -> Self {
        let mut posture = Self([Pose::IDENTITY; PARTS]);
        for &part in Part::ALL {
            let parent = part
                .parent()
                .map_or(Pose::IDENTITY, |parent| posture[parent]);
            posture[part] = parent.then(&Pose {
                position: part.joint(height),
                rotation: turn(part),
            });
        }
        posture
    }

    /// This posture, which is given in the frame of `pose`, in the outer one.
    #[must_use]
    pub fn placed(&self, pose: &Pose) -> Self {
        Self(self.0.map(|part| pose.then(&part)))
    }

    /// The posture `amount` of the way, from 0 to 1, to `other`. Joints turn, so limbs keep their length.
    #[must_use]
    pub fn toward(&self, other: &Self, amount: f32) -> Self {
        let mut between = *self;
        for &part in Part::ALL {
            let parent = |posture: &Self| {
                part.parent()
                    .map_or(Pose::IDENTITY, |parent| posture[parent])
            };
            let [from, to] = [self, other].map(|posture| {
                let (parent, own) = (parent(posture), posture[part]);
                (
                    parent.to_local(own.position),
                    parent.rotation.conjugate() * own.rotation,
                )
            });
            let local = Pose {
                position: from.0.lerp(to.0, amount),
                rotation: from.1.slerp(to.1, amount),
            };
            between[part] = parent(&between).then(&local);
        }
        between
    }
}

impl Index<Part> for Posture {
    type Output = Pose;

    fn index(&self, part: Part) -> &Pose {
        &self.0[part as usize]
    }
}

impl IndexMut<Part> for Posture {
    fn index_mut(&mut self, part: Part) -> &mut Pose {
        &mut self.0[part as usize]
    }
}
