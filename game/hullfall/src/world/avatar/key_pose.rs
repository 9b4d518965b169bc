//! Key poses, and how they are blended. All joint angles are in degrees.

use anydown::glam::{FloatExt, Vec3};
use anydown_rapier::Part;

/// The angles of one arm or leg.
#[derive(Clone, Copy, Default)]
pub(super) struct Limb {
    /// The forward swing at the shoulder or hip.
    pub(super) swing: f32,
    /// The outward spread at the shoulder or hip.
    pub(super) spread: f32,
    /// The bend of the elbow or knee.
    pub(super) bend: f32,
    /// The turn about the spine that points a raised elbow or knee outward.
    pub(super) turnout: f32,
}

impl Limb {
    pub(super) fn new(swing: f32, spread: f32, bend: f32) -> Self {
        Self {
            swing,
            spread,
            bend,
            turnout: 0.0,
        }
    }

    pub(super) fn turned_out(self, turnout: f32) -> Self {
        Self { turnout, ..self }
    }

    pub(super) fn blend(self, other: Self, weight: f32) -> Self {
        Self {
            swing: self.swing.lerp(other.swing, weight),
            spread: self.spread.lerp(other.spread, weight),
            bend: self.bend.lerp(other.bend, weight),
            turnout: self.turnout.lerp(other.turnout, weight),
        }
    }
}

/// Returns the left and right limbs. It calls `limb` with −1 for the left and 1 for the right.
pub(super) fn each_side(limb: impl Fn(f32) -> Limb) -> [Limb; 2] {
    [limb(-1.0), limb(1.0)]
}

/// The target angles of every joint. Those of the pelvis, chest and head are about X, Y and Z.
#[derive(Clone, Copy, Default)]
pub(super) struct KeyPose {
    pub(super) pelvis: [f32; 3],
    pub(super) chest: [f32; 3],
    pub(super) head: [f32; 3],
    /// The left arm and the right arm.
    pub(super) arms: [Limb; 2],
    /// The left leg and the right leg.
    pub(super) legs: [Limb; 2],
    /// The height by which the body is raised, in metres.
    pub(super) lift: f32,
    /// The distance by which the body is moved backward, in metres.
    pub(super) setback: f32,
    /// With 0, the body stands on its lowest point. With 1, the limbs hang from a pelvis that stays
    /// where it is.
    pub(super) suspension: f32,
}

impl KeyPose {
    /// Blends from this pose, at a `weight` of 0, to `other`, at 1.
    pub(super) fn blend(&self, other: &Self, weight: f32) -> Self {
        let joint = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), weight).into();
        let limbs =
            |from: [Limb; 2], to: [Limb; 2]| [0, 1].map(|side| from[side].blend(to[side], weight));
        Self {
            pelvis: joint(self.pelvis, other.pelvis),
            chest: joint(self.chest, other.chest),
            head: joint(self.head, other.head),
            arms: limbs(self.arms, other.arms),
            legs: limbs(self.legs, other.legs),
            lift: self.lift.lerp(other.lift, weight),
            setback: self.setback.lerp(other.setback, weight),
            suspension: self.suspension.lerp(other.suspension, weight),
        }
    }

    /// Returns the pose at `progress`, from 0 to 1, of a clip of two or more evenly spaced `keys`.
    pub(super) fn sample(keys: &[Self], progress: f32) -> Self {
        let position = progress.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
        let index = (position as usize).min(keys.len() - 2);
        keys[index].blend(&keys[index + 1], position - index as f32)
    }

    /// Returns the angles about X, Y and Z of the joint that moves `part`.
    pub(super) fn joint_angles(&self, part: Part) -> Vec3 {
        let [left_arm, right_arm] = self.arms;
        let [left_leg, right_leg] = self.legs;
        let ball_joint =
            |limb: Limb, side: f32| Vec3::new(limb.swing, -limb.turnout * side, limb.spread * side);
        match part {
            Part::Pelvis => self.pelvis.into(),
            Part::Chest => self.chest.into(),
            Part::Head => self.head.into(),
            Part::LeftArm => ball_joint(left_arm, -1.0),
            Part::RightArm => ball_joint(right_arm, 1.0),
            Part::LeftThigh => ball_joint(left_leg, -1.0),
            Part::RightThigh => ball_joint(right_leg, 1.0),
            Part::LeftForearm => Vec3::X * left_arm.bend,
            Part::RightForearm => Vec3::X * right_arm.bend,
            Part::LeftShin => Vec3::NEG_X * left_leg.bend,
            Part::RightShin => Vec3::NEG_X * right_leg.bend,
            _ => Vec3::ZERO,
        }
    }
}
