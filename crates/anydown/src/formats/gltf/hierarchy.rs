//! The tree of nodes, and each node's transform.

use std::collections::HashSet;

use glam::{Affine3, Mat3, Mat4, Quat, Vec3};

use super::asset::Asset;
use super::json::Node;
use crate::formats::Problem;
use crate::space::{Pose, quat, turn};

/// A transform whose axes are within this of being unit vectors at right angles only turns and moves.
const RIGID_TOLERANCE: f32 = 1e-4;

/// The nodes of one scene.
#[derive(Default)]
pub(super) struct Hierarchy {
    /// For each node of the file; none for those outside the scene.
    nodes: Vec<Option<PlacedNode>>,
    /// The scene's nodes, each after its parent.
    order: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedNode {
    pub(super) parent: Option<usize>,
    pub(super) world: Affine3,
    /// False if `KHR_node_visibility` hides the node or one of its ancestors.
    pub(super) is_visible: bool,
}

impl Hierarchy {
    /// The scene that the file names; or else its first that has nodes; or else all of its nodes.
    pub(super) fn of_default_scene(asset: &Asset) -> Result<Self, Problem> {
        let root = &asset.root;
        let scene = match root.scene {
            Some(index) if !root.scenes.is_empty() => {
                Some(asset.item(&root.scenes, ("scenes", index))?)
            }
            _ => root
                .scenes
                .iter()
                .find(|scene| !scene.nodes.is_empty())
                .or(root.scenes.first()),
        };
        let roots = match scene {
            Some(scene) => scene.nodes.clone(),
            None => {
                let children: HashSet<usize> = root
                    .nodes
                    .iter()
                    .flat_map(|node| &node.children)
                    .copied()
                    .collect();
                (0..root.nodes.len())
                    .filter(|index| !children.contains(index))
                    .collect()
            }
        };
        let mut hierarchy = Self {
            nodes: vec![None; root.nodes.len()],
            order: Vec::new(),
        };
        let mut stack = Vec::from_iter(roots.into_iter().map(|index| (index, None)));
        while let Some((index, parent)) = stack.pop() {
            let item = ("nodes", index);
            let node = asset.item(&root.nodes, item)?;
            let above = parent.and_then(|parent| hierarchy.get(parent));
            let world =
                above.map_or(Affine3::IDENTITY, |above| above.world) * local_transform(node);
            let is_visible = above.is_none_or(|above| above.is_visible)
                && node.extensions.visibility.visible != Some(false);
            if hierarchy.nodes[index].is_some() {
                return Err(asset.problem(item, "is its own ancestor, or has two parents"));
            }
            if !world.is_finite() {
                return Err(asset.problem(item, "has a transform that is not finite"));
            }
            hierarchy.nodes[index] = Some(PlacedNode {
                parent,
                world,
                is_visible,
            });
            hierarchy.order.push(index);
            stack.extend(node.children.iter().map(|&child| (child, Some(index))));
        }
        Ok(hierarchy)
    }

    /// Returns none for a node outside the scene.
    pub(super) fn get(&self, node: usize) -> Option<PlacedNode> {
        *self.nodes.get(node)?
    }

    /// The node's world transform, or the identity for a node outside the scene.
    pub(super) fn world(&self, node: usize) -> Affine3 {
        self.get(node)
            .map_or(Affine3::IDENTITY, |placed| placed.world)
    }

    /// The scene's nodes, each after its parent.
    pub(super) fn top_down(&self) -> impl Iterator<Item = (usize, PlacedNode)> {
        self.order
            .iter()
            .filter_map(|&node| Some((node, self.get(node)?)))
    }
}

pub(super) fn local_transform(node: &Node) -> Affine3 {
    match &node.matrix {
        Some(matrix) => from_columns(matrix),
        None => from_trs(node.translation, node.rotation, node.scale),
    }
}

/// The transform of a 4 × 4 matrix in column-major order.
pub(super) fn from_columns(matrix: &[f32; 16]) -> Affine3 {
    Affine3::from_mat4(Mat4::from_cols_array(matrix))
}

/// The transform that scales, then rotates, and then translates.
pub(super) fn from_trs(
    translation: Vec3,
    rotation: Option<[f32; 4]>,
    scale: Option<Vec3>,
) -> Affine3 {
    let rotation = rotation
        .and_then(quat::try_normalize)
        .unwrap_or(Quat::IDENTITY);
    Affine3::from_scale_rotation_translation(scale.unwrap_or(Vec3::ONE), rotation, translation)
}

/// A transform, split into a pose and the stretch that a shape at that pose must carry itself.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) pose: Pose,
    /// Scale, mirroring and shear, which apply before the pose. Only Z is ever mirrored.
    pub(super) stretch: Mat3,
}

impl Frame {
    pub(super) fn of(transform: Affine3) -> Self {
        let axes = transform.matrix3;
        let x = axes.x_axis.normalize_or(Vec3::X);
        let y = turn::across(axes.y_axis, x);
        let rotation = quat::normalize(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))));
        let stretch = Mat3::from_quat(rotation.conjugate()) * axes;
        let is_rigid = stretch.abs_diff_eq(Mat3::IDENTITY, RIGID_TOLERANCE);
        Self {
            pose: Pose {
                position: transform.translation,
                rotation,
            },
            stretch: if is_rigid { Mat3::IDENTITY } else { stretch },
        }
    }

    /// The length that the stretch gives to each unit axis.
    pub(super) fn scale(&self) -> Vec3 {
        Vec3::from(Vec3::AXES.map(|axis| (self.stretch * axis).length()))
    }

    /// The stretch as a key for a cache of shapes.
    pub(super) fn stretch_bits(&self) -> [u32; 9] {
        self.stretch.to_cols_array().map(f32::to_bits)
    }
}

/// `pose` as seen from `origin`. Both are given in the same frame.
pub(super) fn relative_pose(origin: &Pose, pose: &Pose) -> Pose {
    let rotation = quat::compose(origin.rotation.conjugate(), pose.rotation);
    Pose {
        position: origin.to_local(pose.position),
        rotation,
    }
}
