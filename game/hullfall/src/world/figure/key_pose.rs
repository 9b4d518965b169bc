//! Key poses, and how they are blended. All joint angles are in degrees.

use anydown::glam::{EulerRot, FloatExt, Quat, Vec3};

use super::skeleton::Bone;

/// The angles of one arm or leg.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limb {
    /// The forward swing at the shoulder or hip.
    pub(crate) swing: f32,
    /// The outward spread at the shoulder or hip.
    pub(crate) spread: f32,
    /// The bend of the elbow or knee.
    pub(crate) bend: f32,
    /// The turn about the spine that points a raised elbow or knee outward.
    pub(crate) turnout: f32,
}

impl Limb {
    pub(crate) fn new(swing: f32, spread: f32, bend: f32) -> Self {
        Self {
            swing,
            spread,
            bend,
            turnout: 0.0,
        }
    }

    pub(crate) fn turned_out(self, turnout: f32) -> Self {
        Self { turnout, ..self }
    }

    pub(crate) fn blend(self, other: Self, weight: f32) -> Self {
        Self {
            swing: self.swing.lerp(other.swing, weight),
            spread: self.spread.lerp(other.spread, weight),
            bend: self.bend.lerp(other.bend, weight),
            turnout: self.turnout.lerp(other.turnout, weight),
        }
    }
}

/// Returns the left and right limbs. It calls `limb` with −1 for the left and 1 for the right.
pub(crate) fn each_side(limb: impl Fn(f32) -> Limb) -> [Limb; 2] {
    [limb(-1.0), limb(1.0)]
}

/// The target angles of every joint. Those of the pelvis, chest and head are about X, Y and Z.
#[derive(Clone, Copy, Default)]
pub(crate) struct KeyPose {
    pub(crate) pelvis: [f32; 3],
    pub(crate) chest: [f32; 3],
    pub(crate) head: [f32; 3],
    /// The left arm and the right arm.
    pub(crate) arms: [Limb; 2],
    /// The left leg and the right leg.
    pub(crate) legs: [Limb; 2],
    /// The height by which the body is raised, in metres.
    pub(crate) lift: f32,
    /// The distance by which the body is moved backward, in metres.
    pub(crate) setback: f32,
    /// With 0, the body stands on its lowest point. With 1, the limbs hang from a pelvis that stays
    /// where it is.
    pub(crate) suspension: f32,
    /// The angle by which the toes point down.
    pub(crate) toes: f32,
    /// With 1, the gait places the feet, and `legs` only says which way the knees bend.
    pub(crate) planting: f32,
    /// The distance by which each planted foot stands to the side of its hip, in metres.
    pub(crate) straddle: f32,
    /// The distance by which the left foot stands forward and the right foot back, in metres.
    pub(crate) stagger: f32,
    /// With 1, the left hand or the right hand holds the weapon, if there is one. The body aims with the right.
    pub(crate) grips: [f32; 2],
    /// The angle by which the weapon points above the aim.
    pub(crate) muzzle_lift: f32,
}

impl KeyPose {
    /// Blends from this pose, at a `weight` of 0, to `other`, at 1.
    pub(crate) fn blend(&self, other: &Self, weight: f32) -> Self {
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
            toes: self.toes.lerp(other.toes, weight),
            planting: self.planting.lerp(other.planting, weight),
            straddle: self.straddle.lerp(other.straddle, weight),
            stagger: self.stagger.lerp(other.stagger, weight),
            grips: [0, 1].map(|side| self.grips[side].lerp(other.grips[side], weight)),
            muzzle_lift: self.muzzle_lift.lerp(other.muzzle_lift, weight),
        }
    }

    /// Returns the pose at `progress`, from 0 to 1, of a clip of two or more evenly spaced `keys`.
    pub(crate) fn sample(keys: &[Self], progress: f32) -> Self {
        let position = progress.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
        let index = (position as usize).min(keys.len() - 2);
        keys[index].blend(&keys[index + 1], position - index as f32)
    }

    /// Returns a bone's rotation relative to its parent. The spine and the chest share the chest's angles.
    pub(super) fn rotation(&self, bone: Bone) -> Quat {
        let [left_arm, right_arm] = self.arms;
        let [left_leg, right_leg] = self.legs;
        let ball_joint = |limb: Limb, side: f32| {
            from_degrees([limb.swing, -limb.turnout * side, limb.spread * side])
        };
        let hinge = |degrees: f32| Quat::from_rotation_x(degrees.to_radians());
        match bone {
            Bone::Pelvis => from_degrees(self.pelvis),
            Bone::Spine | Bone::Chest => Quat::IDENTITY.slerp(from_degrees(self.chest), 0.5),
            Bone::Head => from_degrees(self.head),
            Bone::LeftArm => ball_joint(left_arm, -1.0),
            Bone::RightArm => ball_joint(right_arm, 1.0),
            Bone::LeftThigh => ball_joint(left_leg, -1.0),
            Bone::RightThigh => ball_joint(right_leg, 1.0),
            Bone::LeftForearm => hinge(left_arm.bend),
            Bone::RightForearm => hinge(right_arm.bend),
            Bone::LeftShin => hinge(-left_leg.bend),
            Bone::RightShin => hinge(-right_leg.bend),
            Bone::LeftHand | Bone::RightHand => Quat::IDENTITY,
            Bone::LeftFoot | Bone::RightFoot => hinge(-self.toes),
        }
    }
}

/// Returns the rotation by these degrees about X, then Z, then Y.
pub(super) fn from_degrees(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YZX, y, z, x)
}
