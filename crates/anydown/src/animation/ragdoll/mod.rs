//! Builds the rigid bodies and joints of a ragdoll from any skeleton.
//!
//! 1. [`anatomy`] finds the body among the skeleton's helper joints, and its pelvis.
//! 2. [`segments`] divides the body into rigid segments, and gives each a role.
//! 3. [`shapes`] fits a capsule to each segment, and shares out the mass.
//! 4. [`joint`] chooses each joint's limits from its role.

mod anatomy;
mod joint;
mod names;
mod options;
mod segments;
mod shapes;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::joint::PartJoint;
pub use self::options::{JointLimit, JointOverride, RagdollOptions};

use self::anatomy::Anatomy;
use self::segments::Segments;
use super::hierarchy::Hierarchy;
use super::{Leg, Skeleton};
use crate::collision::Capsule;
use crate::invalid::Invalid;
use crate::space::Pose;

/// What a part is to its body. The front legs of an animal are legs, and wings are arms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PartRole {
    /// The root, which the character follows.
    Pelvis,
    /// A part of the trunk between the pelvis and the last limbs.
    Spine,
    /// A part of the trunk beyond the spine.
    Head,
    /// A part of another chain on the plane of symmetry.
    Tail,
    /// The first part of a limb that does not reach the floor.
    UpperArm,
    /// The second part of such a limb.
    Forearm,
    /// The first part of a limb that reaches the floor.
    Thigh,
    /// The second part of such a limb.
    Shin,
    /// A later part of any limb.
    Extremity,
}

/// One rigid body of a ragdoll. Its frame has the axes of its bone's joint, and its origin is the
/// centre of its capsule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RagdollPart {
    /// The index of the skeleton's joint at which the part starts.
    pub bone: usize,
    /// What the part is to its body.
    pub role: PartRole,
    /// The part's fraction of the character's mass.
    pub mass_fraction: f32,
    /// The joint to the part's parent, for the rest pose. The pelvis has none.
    pub joint: Option<PartJoint>,
    /// The centre of the capsule, in the frame of the bone's joint.
    center: Vec3,
    /// The offset from the centre of the capsule to one end of its axis.
    half_axis: Vec3,
    radius: f32,
    /// The moment of inertia for each kilogram of the character, in m².
    unit_inertia: f32,
}

impl RagdollPart {
    /// Returns the part's shape, in its own frame.
    pub fn capsule(&self) -> Capsule {
        Capsule {
            a: -self.half_axis,
            b: self.half_axis,
            radius: self.radius,
        }
    }

    /// Returns the moment of inertia to give the part about every axis, in kg m², if the character
    /// has `mass` kilograms. It is more than the capsule's own, which is too small for an iterative
    /// solver to hold the joints.
    pub fn inertia(&self, mass: f32) -> f32 {
        mass * self.unit_inertia
    }

    /// Returns the pose of the part's body, given that of its bone's joint.
    pub fn body_pose(&self, bone: &Pose) -> Pose {
        Pose::new(bone.to_world(self.center), bone.rotation)
    }

    /// Returns the pose of the bone's joint, given that of the part's body.
    pub fn bone_pose(&self, body: &Pose) -> Pose {
        Pose::new(body.to_world(-self.center), body.rotation)
    }
}

/// The description of a skeleton's ragdoll, for any physics engine. Characters can share one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ragdoll {
    skeleton: Skeleton,
    parts: Vec<RagdollPart>,
    legs: Vec<Leg>,
    /// The skeleton's hierarchy, rearranged so that the pelvis is its only root.
    pub(super) links: Hierarchy,
    /// The part that each joint moves with.
    pub(super) owners: Vec<usize>,
    /// The longest side of the body's bounding box at rest, in metres.
    pub(super) size: f32,
    pub(super) topple_rate: f32,
    pub(super) blend_time: Option<f32>,
}

impl Ragdoll {
    /// Chooses the parts of a skeleton's ragdoll, with their shapes, masses and joint limits.
    ///
    /// # Errors
    /// Fails if the skeleton has no size, or if an option is invalid or names no joint.
    pub fn new(skeleton: &Skeleton, options: &RagdollOptions) -> Result<Self, Invalid> {
        let overrides = options.resolve(skeleton)?;
        let anatomy = Anatomy::new(skeleton, &overrides)?;
        let segments = Segments::new(&anatomy, options.max_parts);
        let mut skeleton = skeleton.clone();
        skeleton.forget_skin();
        Ok(Self {
            skeleton,
            parts: build_parts(&anatomy, &segments)?,
            legs: segments.legs(&anatomy),
            size: anatomy.size,
            links: anatomy.links,
            owners: segments.owners,
            topple_rate: options.topple_rate,
            blend_time: options.blend_time,
        })
    }

    /// Returns the skeleton, without its skin.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// Returns the parts. The first is the pelvis, and each of the others comes after its parent.
    pub fn parts(&self) -> &[RagdollPart] {
        &self.parts
    }

    /// Returns the legs that were found, for [`FootIk`](super::FootIk).
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// Returns whether every index is in range, as it may not be in a damaged snapshot.
    pub(super) fn is_consistent(&self) -> bool {
        let count = self.skeleton.joint_count();
        let lengths = [
            self.skeleton.rest().len(),
            self.skeleton.hierarchy.order().len(),
            self.links.order().len(),
            self.owners.len(),
        ];
        let is_valid = |(index, part): (usize, &RagdollPart)| {
            part.bone < count && part.joint.is_none_or(|joint| joint.parent < index)
        };
        lengths == [count; 4]
            && !self.parts.is_empty()
            && self.parts.iter().enumerate().all(is_valid)
            && self.owners.iter().all(|&owner| owner < self.parts.len())
    }
}

fn build_parts(anatomy: &Anatomy<'_>, segments: &Segments) -> Result<Vec<RagdollPart>, Invalid> {
    let rest = anatomy.skeleton.rest();
    let capsules: Vec<Capsule> = (0..segments.list.len())
        .map(|index| shapes::capsule(anatomy, segments, index))
        .collect();
    let given_fractions: Vec<Option<f32>> = (segments.list.iter())
        .map(|segment| anatomy.overrides[segment.joint]?.mass_fraction)
        .collect();
    let mass_fractions = shapes::mass_fractions(&capsules, &given_fractions)?;
    let unit_inertias = shapes::unit_inertias(segments, &capsules, &mass_fractions);

    let mut parts: Vec<RagdollPart> = Vec::new();
    for (index, segment) in segments.list.iter().enumerate() {
        let bone = &rest[segment.joint];
        let capsule = capsules[index];
        let center = capsule.a.midpoint(capsule.b);
        let mut part = RagdollPart {
            bone: segment.joint,
            role: segment.role,
            mass_fraction: mass_fractions[index],
            joint: None,
            center: bone.to_local(center),
            half_axis: bone.rotation.conjugate() * (capsule.b - center),
            radius: capsule.radius,
            unit_inertia: unit_inertias[index],
        };
        if let Some(parent) = segment.parent {
            let has_next = segments.children(index).next().is_some();
            let toward = if has_next { segment.end } else { center };
            let direction = (toward - bone.position).normalize_or(Vec3::Y);
            let limit = anatomy.overrides[segment.joint]
                .and_then(|entry| entry.limit)
                .unwrap_or_else(|| joint::automatic_limit(anatomy, segments, index, direction));
            let parent_body = parts[parent].body_pose(&rest[parts[parent].bone]);
            let bodies = [&parent_body, &part.body_pose(bone)];
            let joint = PartJoint::new(limit, bone.position, direction, parent, bodies);
            part.joint = Some(joint);
        }
        parts.push(part);
    }
    Ok(parts)
}
