//! The joints between a ragdoll's parts: their automatic limits, and the form that engines take.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::anatomy::Anatomy;
use super::segments::{Segments, next_major_joint};
use super::{JointLimit, PartRole};
use crate::animation::hierarchy::relative_to;
use crate::space::turn::{Turn, across, angle};
use crate::space::{Pose, quat};

/// A limb that is bent by more than this many degrees at rest shows which way it bends.
const MIN_TELLING_BEND: f32 = 10.0;
/// The greatest bend of a knee or an elbow, in degrees.
const MAX_BEND: f32 = 135.0;
/// How far forward the centre of a hip's cone is, for each unit along the thigh.
const HIP_FORWARD_BIAS: f32 = 0.5;
/// The centre of a right shoulder's cone: outward, and somewhat down and forward.
const SHOULDER_AXIS: Vec3 = Vec3::new(1.0, -0.5, -0.45);
/// The widest that a cone is made to admit a pose, in radians. Toward 180°, twist has no meaning.
const MAX_WIDENED_SWING: f32 = 1.6;
/// The narrowest limit, in radians. An engine cannot tell the two ends of a narrower one apart.
const MIN_RANGE: f32 = 0.005;

/// A joint between two parts, as a physics engine needs it.
///
/// The joint holds the origins of its two frames together. The child's frame may twist about its X
/// axis, and that axis may swing away from the X axis of the parent's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PartJoint {
    /// The index of the parent part.
    pub parent: usize,
    /// The joint's frame in the parent's body.
    pub parent_frame: Pose,
    /// The joint's frame in the child's body.
    pub child_frame: Pose,
    /// The greatest angle between the two X axes, in radians. A hinge has none.
    pub max_swing: Option<f32>,
    /// The greatest rotation about X, either way, in radians.
    pub max_twist: f32,
}

impl PartJoint {
    /// Creates the joint at `anchor` between two bodies at rest. `bone` is the child's direction.
    pub(super) fn new(
        limit: JointLimit,
        anchor: Vec3,
        bone: Vec3,
        parent: usize,
        [parent_body, child_body]: [&Pose; 2],
    ) -> Self {
        let in_body = |body, rotation| relative_to(body, &Pose::new(anchor, rotation));
        match limit {
            JointLimit::Hinge { axis, min, max } => {
                let frame = frame_along(axis.normalize());
                let to_middle = quat::about_axis(0, min.midpoint(max).to_radians());
                Self {
                    parent,
                    parent_frame: in_body(parent_body, quat::compose(frame, to_middle)),
                    child_frame: in_body(child_body, frame),
                    max_swing: None,
                    max_twist: ((max - min).to_radians() / 2.0).max(MIN_RANGE),
                }
            }
            JointLimit::Cone { axis, swing, twist } => {
                let frame = frame_along(bone);
                let to_center = quat::from_arc(bone, axis.normalize());
                Self {
                    parent,
                    parent_frame: in_body(parent_body, quat::compose(to_center, frame)),
                    child_frame: in_body(child_body, frame),
                    max_swing: Some(swing.to_radians().max(MIN_RANGE)),
                    max_twist: twist.to_radians().max(MIN_RANGE),
                }
            }
        }
    }

    /// Returns the swing, in radians, between bodies with these poses.
    pub fn swing(&self, parent: &Pose, child: &Pose) -> f32 {
        angle(Vec3::X, self.rotation(parent, child) * Vec3::X)
    }

    /// Returns the twist about X, in radians, between bodies with these poses.
    pub fn twist(&self, parent: &Pose, child: &Pose) -> f32 {
        let rotation = self.rotation(parent, child);
        2.0 * libm::atan2f(rotation.x * rotation.w.signum(), rotation.w.abs())
    }

    /// Returns the rotation of the child's frame within the parent's.
    fn rotation(&self, parent: &Pose, child: &Pose) -> Quat {
        let parent_frame = parent.then(&self.parent_frame);
        relative_to(&parent_frame, &child.then(&self.child_frame)).rotation
    }

    /// Returns the joint, adjusted so that bodies with these poses satisfy it. An animation may
    /// stretch a bone or pass a limit, and the ragdoll must not snap back when it starts.
    pub(in crate::animation) fn fitted(mut self, parent: &Pose, child: &Pose) -> Self {
        self.parent_frame.position = parent.to_local(child.to_world(self.child_frame.position));
        let swing = self.swing(parent, child);
        let max_swing = self.max_swing.unwrap_or(0.0);
        if swing > max_swing {
            // A hinge is turned to the pose. A cone is widened only on that side.
            let widen = |max: f32| max.midpoint(swing).min(MAX_WIDENED_SWING.max(max));
            self.max_swing = self.max_swing.map(widen);
            let bone = self.rotation(parent, child) * Vec3::X;
            let excess = swing - self.max_swing.unwrap_or(0.0);
            let turn = Turn::between(Vec3::X, bone, Vec3::Y).at_most(excess);
            self.parent_frame.rotation = quat::compose(self.parent_frame.rotation, turn);
        }
        // Only the side of the range that has been passed is widened.
        let twist = self.twist(parent, child);
        let half_excess = (twist.abs() - self.max_twist).max(0.0) / 2.0;
        let recenter = quat::about_axis(0, -half_excess.copysign(twist));
        self.child_frame.rotation = quat::compose(self.child_frame.rotation, recenter);
        self.max_twist += half_excess;
        self
    }
}

/// Returns a rotation that takes X to the unit vector `axis`.
fn frame_along(axis: Vec3) -> Quat {
    let y = across(Vec3::Z, axis);
    quat::normalize(Quat::from_mat3(&Mat3::from_cols(axis, y, axis.cross(y))))
}

/// Chooses the limit between a segment and its parent from its role. `bone` is its direction.
pub(super) fn automatic_limit(
    anatomy: &Anatomy<'_>,
    segments: &Segments,
    index: usize,
    bone: Vec3,
) -> JointLimit {
    let segment = &segments.list[index];
    let start = anatomy.position(segment.joint);
    let cone = |axis, swing, twist| JointLimit::Cone { axis, swing, twist };
    match segment.role {
        PartRole::Pelvis | PartRole::Spine => cone(bone, 25.0, 20.0),
        PartRole::Head => cone(bone, 30.0, 45.0),
        PartRole::Tail | PartRole::Extremity => cone(bone, 35.0, 15.0),
        PartRole::Thigh => cone(bone + Vec3::NEG_Z * HIP_FORWARD_BIAS, 50.0, 20.0),
        PartRole::UpperArm => {
            let side = (start.x - anatomy.position(anatomy.pelvis).x).signum();
            cone(SHOULDER_AXIS.with_x(side), 80.0, 45.0)
        }
        PartRole::Shin | PartRole::Forearm => {
            let parent = &segments.list[segment.parent.unwrap_or(index)];
            let upper = (start - anatomy.position(parent.joint)).normalize_or(bone);
            let lower = next_major_joint(anatomy, segment.joint)
                .map_or(bone, |next| anatomy.position(next) - start);
            hinge(upper, lower, segment.role)
        }
    }
}

/// Returns the hinge between two bones. It bends the way that it is already bent. A straight knee
/// bends backward, and a straight elbow forward.
fn hinge(upper: Vec3, lower: Vec3, role: PartRole) -> JointLimit {
    let bend = angle(upper, lower).to_degrees();
    let toward = match role {
        _ if bend > MIN_TELLING_BEND => lower,
        PartRole::Shin => Vec3::Z,
        _ => Vec3::NEG_Z,
    };
    JointLimit::Hinge {
        axis: upper.cross(across(toward, upper)),
        min: -bend,
        max: (MAX_BEND - bend).max(0.0),
    }
}
