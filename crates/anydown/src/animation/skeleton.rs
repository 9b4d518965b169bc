//! Skeletons and their poses.

use std::ops::{Deref, DerefMut};

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::hierarchy::Hierarchy;
use crate::invalid::{Checked, Invalid, Within, finite_vector};
use crate::space::turn::looking;
use crate::space::{Pose, quat, vector};

/// The transform of a joint in its parent's frame, as an animation clip holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointTransform {
    /// The translation, in the parent's units.
    pub translation: Vec3,
    /// The rotation.
    pub rotation: Quat,
    /// The scale along each of the joint's axes. It may be negative, in a mirrored limb.
    pub scale: Vec3,
}

impl From<Pose> for JointTransform {
    fn from(pose: Pose) -> Self {
        Self {
            translation: pose.position,
            rotation: pose.rotation,
            scale: Vec3::ONE,
        }
    }
}

/// The description of one joint, from which a [`Skeleton`] is built.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// The name. It may be empty.
    pub name: String,
    /// The index of the parent, which may come later in the list.
    pub parent: Option<usize>,
    /// The rest transform. That of a joint with no parent is in the character's frame.
    pub rest: JointTransform,
    /// The vertices of the mesh that this joint moves more than any other does, in the joint's own
    /// frame. They are optional. With them, a ragdoll's capsules fit the mesh.
    pub skin: Vec<Vec3>,
}

impl Joint {
    /// Creates a joint with no skin.
    pub fn new(
        name: impl Into<String>,
        parent: Option<usize>,
        rest: impl Into<JointTransform>,
    ) -> Self {
        Self {
            name: name.into(),
            parent,
            rest: rest.into(),
            skin: Vec::new(),
        }
    }

    /// Sets the vertices that the joint moves, in its own frame.
    #[must_use]
    pub fn skin(self, vertices: impl IntoIterator<Item = impl Into<[f32; 3]>>) -> Self {
        Self {
            skin: vertices.into_iter().map(vector).collect(),
            ..self
        }
    }

    fn check(&self) -> Checked {
        finite_vector("translation", self.rest.translation)?;
        finite_vector("scale", self.rest.scale)?;
        if !quat::normalize(self.rest.rotation).is_normalized() {
            let cause = format!("the rotation of `{}` is {}", self.name, self.rest.rotation);
            return Err(Invalid::new("rotation", cause, "give a unit quaternion"));
        }
        self.skin
            .iter()
            .try_for_each(|&vertex| finite_vector("skin", vertex))
    }
}

/// A hierarchy of named joints, with their rest pose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    names: Vec<String>,
    pub(super) hierarchy: Hierarchy,
    rest: Vec<Pose>,
    /// The vertices of each joint at rest, in the character's frame. Only building a ragdoll needs
    /// them, so they are not saved.
    #[serde(skip)]
    skins: Vec<Vec<Vec3>>,
}

impl Skeleton {
    /// Creates a skeleton. At rest it must stand at the origin, with Y up, and face −Z. Its joints
    /// may have any axes and any scales.
    ///
    /// # Errors
    /// Fails if there is no joint, a number is not finite, or the parents do not form trees.
    pub fn new(joints: &[Joint]) -> Result<Self, Invalid> {
        if joints.is_empty() {
            let cause = "the skeleton has no joints";
            return Err(Invalid::new("joints", cause, "give at least one"));
        }
        for (index, joint) in joints.iter().enumerate() {
            joint.check().within_item("joints", index)?;
        }
        let mut skeleton = Self {
            names: joints.iter().map(|joint| joint.name.clone()).collect(),
            hierarchy: Hierarchy::new(joints.iter().map(|joint| joint.parent).collect())?,
            rest: vec![Pose::IDENTITY; joints.len()],
            skins: Vec::new(),
        };
        let transforms: Vec<_> = joints.iter().map(|joint| joint.rest).collect();
        let mut rest = SkeletonPose::default();
        rest.read(&skeleton, &transforms);
        for (index, joint) in joints.iter().enumerate() {
            let position = rest[index].position;
            let matrix = rest.matrix(index);
            let skin: Vec<_> = joint.skin.iter().map(|&v| position + matrix * v).collect();
            std::iter::once(&position)
                .chain(&skin)
                .try_for_each(|&point| finite_vector("scale", point))
                .within_item("joints", index)?;
            skeleton.skins.push(skin);
        }
        skeleton.rest = rest.poses;
        Ok(skeleton)
    }

    /// Returns the number of joints.
    pub fn joint_count(&self) -> usize {
        self.names.len()
    }

    /// Returns the name of each joint.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Returns the index of the first joint with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// Returns the parent of a joint, if it exists and has one.
    pub fn parent(&self, joint: usize) -> Option<usize> {
        self.hierarchy.parent(joint)
    }

    /// Returns the pose of each joint at rest, in the character's frame.
    pub fn rest(&self) -> &[Pose] {
        &self.rest
    }

    /// Returns the vertices that a joint moves, at rest and in the character's frame.
    pub fn skin(&self, joint: usize) -> &[Vec3] {
        self.skins.get(joint).map_or(&[], Vec::as_slice)
    }

    /// Rotates `joint` and all its descendants about that joint's position. `rotation` is in the
    /// same frame as `pose`. Nothing happens unless `pose` has one entry for each joint.
    pub fn rotate(&self, pose: &mut [Pose], joint: usize, rotation: Quat) {
        if pose.len() == self.joint_count() && joint < pose.len() {
            self.hierarchy.rotate(pose, joint, rotation);
        }
    }

    pub(super) fn forget_skin(&mut self) {
        self.skins = Vec::new();
    }
}

/// The pose of each joint in the character's frame, in metres. It converts from and to the local
/// transforms that an animation system holds, and dereferences to a slice of poses.
#[derive(Clone, Debug, Default)]
pub struct SkeletonPose {
    poses: Vec<Pose>,
    /// The scale, shear and reflection that each joint has besides its pose.
    stretches: Vec<Mat3>,
}

impl SkeletonPose {
    /// Sets the pose by forward kinematics, from one local transform for each joint. A joint that
    /// is missing from `transforms` is placed at its parent.
    pub fn read(&mut self, skeleton: &Skeleton, transforms: &[JointTransform]) {
        self.poses.resize(skeleton.joint_count(), Pose::IDENTITY);
        self.stretches.resize(self.poses.len(), Mat3::IDENTITY);
        for &joint in skeleton.hierarchy.order() {
            let local = transforms.get(joint).copied();
            let local = local.unwrap_or(Pose::IDENTITY.into());
            let (origin, parent) = self.parent_frame(skeleton, joint);
            let matrix = parent
                * Mat3::from_quat(quat::normalize(local.rotation))
                * Mat3::from_diagonal(local.scale);
            let rotation = rotation_of(&matrix);
            self.poses[joint] = Pose {
                position: origin + parent * local.translation,
                rotation,
            };
            self.stretches[joint] = Mat3::from_quat(rotation.conjugate()) * matrix;
        }
    }

    /// Writes the translations and rotations that give this pose into the `transforms` that it was
    /// read from. Scales are kept, and a joint that is scaled to nothing is left alone.
    pub fn write(&self, skeleton: &Skeleton, transforms: &mut [JointTransform]) {
        if self.poses.len() != skeleton.joint_count() {
            return;
        }
        for (joint, local) in transforms.iter_mut().enumerate().take(self.poses.len()) {
            let (origin, parent) = self.parent_frame(skeleton, joint);
            let to_parent = parent.inverse();
            let translation = to_parent * (self.poses[joint].position - origin);
            let matrix = to_parent * self.matrix(joint) * Mat3::from_diagonal(local.scale.recip());
            if translation.is_finite() && matrix.is_finite() {
                local.translation = translation;
                local.rotation = rotation_of(&matrix);
            }
        }
    }

    fn matrix(&self, joint: usize) -> Mat3 {
        Mat3::from_quat(self.poses[joint].rotation) * self.stretches[joint]
    }

    /// Returns the origin and the axes of a joint's parent.
    fn parent_frame(&self, skeleton: &Skeleton, joint: usize) -> (Vec3, Mat3) {
        match skeleton.parent(joint) {
            Some(parent) => (self.poses[parent].position, self.matrix(parent)),
            None => (Vec3::ZERO, Mat3::IDENTITY),
        }
    }
}

impl Deref for SkeletonPose {
    type Target = [Pose];

    fn deref(&self) -> &[Pose] {
        &self.poses
    }
}

impl DerefMut for SkeletonPose {
    fn deref_mut(&mut self) -> &mut [Pose] {
        &mut self.poses
    }
}

/// Returns the rotation of a matrix that may also scale, shear and reflect, by Gram-Schmidt.
fn rotation_of(matrix: &Mat3) -> Quat {
    let back = matrix.z_axis.normalize_or(Vec3::Z);
    looking(-back, matrix.y_axis.normalize_or(Vec3::Y))
}
