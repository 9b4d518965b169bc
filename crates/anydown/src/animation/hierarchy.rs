//! The parent of each joint, and the operations on a pose that need only those.

use glam::Quat;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, Within};
use crate::space::{Pose, quat};

/// A forest of joints. It is saved as its parents, and checked again when it is loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Option<usize>>", into = "Vec<Option<usize>>")]
pub(super) struct Hierarchy {
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    /// The joints in depth-first order, so that each subtree is one run of it.
    order: Vec<usize>,
    /// The place in `order` of each joint.
    places: Vec<usize>,
    /// The number of joints in each joint's subtree, itself included.
    subtree_sizes: Vec<usize>,
}

impl Hierarchy {
    pub(super) fn new(parents: Vec<Option<usize>>) -> Result<Self, Invalid> {
        let count = parents.len();
        let mut children = vec![Vec::new(); count];
        let mut stack = Vec::new();
        for (joint, &parent) in parents.iter().enumerate() {
            match parent {
                None => stack.push(joint),
                Some(parent) if parent < count => children[parent].push(joint),
                Some(parent) => {
                    let cause = format!("there is no joint {parent}");
                    let fix = format!("give an index below {count}");
                    return Err(Invalid::new("parent", cause, fix)).within_item("joints", joint);
                }
            }
        }

        let mut order = Vec::with_capacity(count);
        let mut places = vec![usize::MAX; count];
        while let Some(joint) = stack.pop() {
            places[joint] = order.len();
            order.push(joint);
            stack.extend(children[joint].iter().rev());
        }
        if let Some(joint) = places.iter().position(|&place| place == usize::MAX) {
            let cause = "the joint's ancestors form a cycle";
            let fix = "give one of them no parent";
            return Err(Invalid::new("parent", cause, fix)).within_item("joints", joint);
        }

        let mut subtree_sizes = vec![1; count];
        for &joint in order.iter().rev() {
            if let Some(parent) = parents[joint] {
                subtree_sizes[parent] += subtree_sizes[joint];
            }
        }
        Ok(Self {
            parents,
            children,
            order,
            places,
            subtree_sizes,
        })
    }

    pub(super) fn parent(&self, joint: usize) -> Option<usize> {
        *self.parents.get(joint)?
    }

    pub(super) fn children(&self, joint: usize) -> &[usize] {
        &self.children[joint]
    }

    /// Returns every joint, each after its parent.
    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    /// Returns a joint and then its descendants.
    pub(super) fn subtree(&self, joint: usize) -> &[usize] {
        &self.order[self.places[joint]..][..self.subtree_sizes[joint]]
    }

    /// Returns whether `joint` is `ancestor` or one of its descendants.
    pub(super) fn is_within(&self, joint: usize, ancestor: usize) -> bool {
        let start = self.places[ancestor];
        (start..start + self.subtree_sizes[ancestor]).contains(&self.places[joint])
    }

    /// Rotates a joint and its descendants about that joint's position.
    pub(super) fn rotate(&self, pose: &mut [Pose], joint: usize, rotation: Quat) {
        let pivot = pose[joint].position;
        for &moved in self.subtree(joint) {
            pose[moved] = Pose {
                position: pivot + rotation * (pose[moved].position - pivot),
                rotation: quat::compose(rotation, pose[moved].rotation),
            };
        }
    }

    /// Blends `pose` toward the one that `target` gives. Each joint is interpolated relative to its
    /// parent, so bones keep their lengths.
    pub(super) fn blend(&self, pose: &mut [Pose], target: impl Fn(usize) -> Pose, weight: f32) {
        // Children come first, so that their parents are not yet in local space.
        for &joint in self.order.iter().rev() {
            pose[joint] = match self.parents[joint] {
                Some(parent) => interpolate(
                    &relative_to(&pose[parent], &pose[joint]),
                    &relative_to(&target(parent), &target(joint)),
                    weight,
                ),
                None => interpolate(&pose[joint], &target(joint), weight),
            };
        }
        for &joint in &self.order {
            if let Some(parent) = self.parents[joint] {
                pose[joint] = pose[parent].then(&pose[joint]);
            }
        }
    }
}

impl TryFrom<Vec<Option<usize>>> for Hierarchy {
    type Error = Invalid;

    fn try_from(parents: Vec<Option<usize>>) -> Result<Self, Invalid> {
        Self::new(parents)
    }
}

impl From<Hierarchy> for Vec<Option<usize>> {
    fn from(hierarchy: Hierarchy) -> Self {
        hierarchy.parents
    }
}

/// Returns `pose` in the frame of `frame`.
pub(super) fn relative_to(frame: &Pose, pose: &Pose) -> Pose {
    Pose {
        position: frame.to_local(pose.position),
        rotation: quat::compose(frame.rotation.conjugate(), pose.rotation),
    }
}

pub(super) fn interpolate(from: &Pose, to: &Pose, fraction: f32) -> Pose {
    Pose {
        position: from.position.lerp(to.position, fraction),
        rotation: quat::slerp(from.rotation, to.rotation, fraction),
    }
}
