//! The skeletal pose of a humanoid figure.

use std::ops::{Index, IndexMut};

use anydown::Pose;
use anydown::glam::Quat;
use serde::{Deserialize, Serialize};

use super::part::Part;

const PART_COUNT: usize = Part::ALL.len();

/// A skeletal pose: the pose of every [`Part`] of a figure, all in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posture([Pose; PART_COUNT]);

impl Posture {
    /// Returns the rest pose of a figure that is `height` metres tall, with its feet at the origin
    /// and facing −Z.
    pub fn standing(height: f32) -> Self {
        Self::from_joint_rotations(height, |_| Quat::IDENTITY)
    }

    /// Poses a figure that is `height` metres tall by forward kinematics, from
    /// [the rest pose](Self::standing). `joint_rotation` gives each part's rotation relative to its
    /// parent.
    pub fn from_joint_rotations(height: f32, joint_rotation: impl Fn(Part) -> Quat) -> Self {
        let mut posture = Self([Pose::IDENTITY; PART_COUNT]);
        for &part in Part::ALL {
            let local = Pose {
                position: part.joint_position(height),
                rotation: joint_rotation(part),
            };
            posture[part] = posture.parent_pose(part).then(&local);
        }
        posture
    }

    /// Transforms the posture from the frame of `pose` to the frame that `pose` is in.
    #[must_use]
    pub fn placed(&self, pose: &Pose) -> Self {
        Self(self.0.map(|part| pose.then(&part)))
    }

    /// Blends from this posture, at a `weight` of 0, to `other`, at 1.
    ///
    /// Each part is interpolated relative to its parent, so limbs keep their length.
    #[must_use]
    pub fn toward(&self, other: &Self, weight: f32) -> Self {
        let mut blended = *self;
        for &part in Part::ALL {
            let from = self.local_pose(part);
            let to = other.local_pose(part);
            let local = Pose {
                position: from.position.lerp(to.position, weight),
                rotation: from.rotation.slerp(to.rotation, weight),
            };
            blended[part] = blended.parent_pose(part).then(&local);
        }
        blended
    }

    fn parent_pose(&self, part: Part) -> Pose {
        part.parent().map_or(Pose::IDENTITY, |parent| self[parent])
    }

    /// Returns a part's pose relative to its parent.
    fn local_pose(&self, part: Part) -> Pose {
        let parent = self.parent_pose(part);
        Pose {
            position: parent.to_local(self[part].position),
            rotation: parent.rotation.conjugate() * self[part].rotation,
        }
    }
}

/// The poses are in the order of [`Part::ALL`].
impl AsRef<[Pose]> for Posture {
    fn as_ref(&self) -> &[Pose] {
        &self.0
    }
}

impl AsMut<[Pose]> for Posture {
    fn as_mut(&mut self) -> &mut [Pose] {
        &mut self.0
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
