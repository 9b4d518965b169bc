//! Analytic inverse kinematics for a limb of two bones, by the law of cosines.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Skeleton;
use crate::space::turn::across;
use crate::space::{Pose, quat, vector};

/// A knee that is nearer than this fraction of the leg's length to the line from hip to ankle does
/// not show which way it bends.
const MIN_KNEE_OFFSET: f32 = 0.01;

/// The joints of a limb of two bones, as indices in a [`Skeleton`]. It may as well be an arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leg {
    /// The joint at the top of the upper bone.
    pub hip: usize,
    /// The joint between the bones, which is a descendant of the hip.
    pub knee: usize,
    /// The joint at the end of the lower bone, which is a descendant of the knee.
    pub ankle: usize,
}

impl Leg {
    /// Bends the leg so that its ankle is at `target`, or as near as it can reach. The bones keep
    /// their lengths, and the foot its rotation.
    ///
    /// The knee stays in the plane that it is bent in. A straight one bends toward `pole`. Nothing
    /// happens if the leg, the pose and the skeleton do not match, or the target is not finite.
    pub fn reach(
        &self,
        skeleton: &Skeleton,
        pose: &mut [Pose],
        target: impl Into<[f32; 3]>,
        pole: impl Into<[f32; 3]>,
    ) {
        let target = vector(target);
        let is_valid = pose.len() == skeleton.joint_count() && self.is_chain_of(skeleton);
        if !is_valid || !target.is_finite() {
            return;
        }
        let hip = pose[self.hip].position;
        let thigh = pose[self.knee].position - hip;
        let span = pose[self.ankle].position - hip;
        let upper = thigh.length();
        let lower = span.distance(thigh);
        let old_direction = span.normalize_or(Vec3::NEG_Y);
        let direction = (target - hip).normalize_or(old_direction);
        let distance = hip.distance(target).min(upper + lower);
        let distance = distance.max((upper - lower).abs());
        if upper * lower * distance <= 0.0 {
            return;
        }

        let bias = across(vector(pole), old_direction) * MIN_KNEE_OFFSET * (upper + lower);
        let old_side = thigh.reject_from_normalized(old_direction);
        let old_side = old_side + bias * (1.0 - old_side.length() / bias.length()).max(0.0);
        let side = quat::from_arc(old_direction, direction) * across(old_side, old_direction);
        let along = (distance * distance + upper * upper - lower * lower) / (2.0 * distance);
        let aside = (upper * upper - along * along).max(0.0).sqrt();
        let knee = hip + direction * along + side * aside;

        let foot = pose[self.ankle].rotation;
        aim(skeleton, pose, self.hip, self.knee, knee);
        let ankle = hip + direction * distance;
        aim(skeleton, pose, self.knee, self.ankle, ankle);
        let restore = quat::compose(foot, pose[self.ankle].rotation.conjugate());
        skeleton.rotate(pose, self.ankle, restore);
    }

    /// Returns whether the three joints exist, and each is below the one before.
    pub(super) fn is_chain_of(&self, skeleton: &Skeleton) -> bool {
        let is_below = |lower, upper| lower != upper && skeleton.hierarchy.is_within(lower, upper);
        self.hip.max(self.knee).max(self.ankle) < skeleton.joint_count()
            && is_below(self.knee, self.hip)
            && is_below(self.ankle, self.knee)
    }
}

/// Rotates `joint` so that its descendant `end` lies toward `target`.
fn aim(skeleton: &Skeleton, pose: &mut [Pose], joint: usize, end: usize, target: Vec3) {
    let pivot = pose[joint].position;
    let from = (pose[end].position - pivot).normalize_or(Vec3::Y);
    let to = (target - pivot).normalize_or(from);
    skeleton.rotate(pose, joint, quat::from_arc(from, to));
}
