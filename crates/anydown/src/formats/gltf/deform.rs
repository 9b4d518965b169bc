//! Deforms a primitive into the pose in which the file opens. Animations are not played.
//!
//! 1. Morph targets: add each target's displacements, times its weight.
//! 2. Linear blend skinning: transform each vertex by the weighted mean of its joint matrices.

use glam::{Affine3, Vec3};

use super::accessor;
use super::asset::Asset;
use super::item::Item;
use super::json::Primitive;
use super::transform::{from_columns, normal_matrix};
use crate::formats::Problem;
use crate::scene::SurfaceMesh;

/// Applies the morph targets of `primitive` to `surface`. A target with no weight is not read.
pub(super) fn apply_morph_targets(
    asset: &Asset,
    primitive: &Primitive,
    weights: &[f32],
    surface: &mut SurfaceMesh,
) -> Result<(), Problem> {
    for (target, &weight) in primitive.targets.iter().zip(weights) {
        if weight == 0.0 {
            continue;
        }
        if let Some(&displacements) = target.get("POSITION") {
            displace(asset, displacements, weight, &mut surface.positions)?;
        }
        if let Some(&displacements) = target.get("NORMAL") {
            displace(asset, displacements, weight, &mut surface.normals)?;
        }
    }
    Ok(())
}

/// Adds the elements of accessor `index`, times `weight`, to `values`. It is not read if `values` is empty.
fn displace(asset: &Asset, index: usize, weight: f32, values: &mut [Vec3]) -> Result<(), Problem> {
    if values.is_empty() {
        return Ok(());
    }
    accessor::check_count(asset, index, values.len())?;
    let displacements = accessor::read_vectors(asset, index)?;
    for (value, displacement) in values.iter_mut().zip(displacements) {
        *value += displacement * weight;
    }
    Ok(())
}

/// The joint matrices of one node's skin.
pub(super) struct Skeleton {
    skin_index: usize,
    /// The transform of each joint, from the mesh's space to world space.
    joint_matrices: Vec<Affine3>,
    /// The node's own world transform, which places only the vertices that have no weights.
    node_transform: Affine3,
}

impl Skeleton {
    /// Computes the joint matrices for `node`. Returns `None` if the node has no skin.
    pub(super) fn of_node(asset: &Asset, node: usize) -> Result<Option<Self>, Problem> {
        let Some(skin_index) = asset.root.nodes[node].skin else {
            return Ok(None);
        };
        let item = Item::Skin(skin_index);
        let skin = asset.get(&asset.root.skins, item)?;
        let inverse_bind_matrices = match skin.inverse_bind_matrices {
            Some(index) => {
                let matrices = accessor::read_floats(asset, index)?;
                matrices.iter().map(from_columns).collect()
            }
            None => vec![Affine3::IDENTITY; skin.joints.len()],
        };
        if inverse_bind_matrices.len() < skin.joints.len() {
            return Err(asset.problem(item, "has fewer inverse bind matrices than joints"));
        }
        let mut joint_matrices = Vec::new();
        for (&joint, inverse_bind) in skin.joints.iter().zip(inverse_bind_matrices) {
            let Some(joint_node) = asset.hierarchy.get(joint) else {
                let cause = format!("has node {joint} as a joint, which is not in the scene");
                return Err(asset.problem(item, &cause));
            };
            joint_matrices.push(joint_node.world_transform * inverse_bind);
        }
        Ok(Some(Self {
            skin_index,
            joint_matrices,
            node_transform: asset.hierarchy.world_transform(node),
        }))
    }

    /// Skins `surface`, which moves it into world space. A triangle that is mirrored is flipped to face outward.
    pub(super) fn skin(
        &self,
        asset: &Asset,
        primitive: &Primitive,
        surface: &mut SurfaceMesh,
    ) -> Result<(), Problem> {
        let matrices = self.skin_matrices(asset, primitive, surface.positions.len())?;
        for (position, matrix) in surface.positions.iter_mut().zip(&matrices) {
            *position = matrix.transform_point3(*position);
        }
        for (normal, matrix) in surface.normals.iter_mut().zip(&matrices) {
            *normal = normal_matrix(matrix.matrix3) * *normal;
        }
        for triangle in &mut surface.triangles {
            if matrices[triangle[0] as usize].matrix3.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
        }
        Ok(())
    }

    /// Returns the weighted mean of the joint matrices at each vertex, over every `JOINTS_n` and `WEIGHTS_n` set.
    fn skin_matrices(
        &self,
        asset: &Asset,
        primitive: &Primitive,
        vertex_count: usize,
    ) -> Result<Vec<Affine3>, Problem> {
        let mut sums = vec![Affine3::ZERO; vertex_count];
        let mut total_weights = vec![0.0; vertex_count];
        let mut set = 0;
        while let Some(&joint_accessor) = primitive.attributes.get(&format!("JOINTS_{set}"))
            && let Some(&weight_accessor) = primitive.attributes.get(&format!("WEIGHTS_{set}"))
        {
            accessor::check_count(asset, joint_accessor, vertex_count)?;
            accessor::check_count(asset, weight_accessor, vertex_count)?;
            let joints = accessor::read_integers::<4>(asset, joint_accessor)?;
            let weights = accessor::read_floats::<4>(asset, weight_accessor)?;
            for vertex in 0..vertex_count {
                for (joint, weight) in joints[vertex].into_iter().zip(weights[vertex]) {
                    if weight == 0.0 {
                        continue;
                    }
                    let matrix = self.joint_matrix(asset, joint)?;
                    sums[vertex].matrix3 += matrix.matrix3 * weight;
                    sums[vertex].translation += matrix.translation * weight;
                    total_weights[vertex] += weight;
                }
            }
            set += 1;
        }
        // Quantized weights do not quite add up to one, so each sum is divided by its total weight.
        let mean = |(sum, total): (Affine3, f32)| match total {
            0.0 => self.node_transform,
            _ => Affine3::from_mat3_translation(sum.matrix3 / total, sum.translation / total),
        };
        Ok(sums.into_iter().zip(total_weights).map(mean).collect())
    }

    fn joint_matrix(&self, asset: &Asset, joint: u32) -> Result<&Affine3, Problem> {
        self.joint_matrices.get(joint as usize).ok_or_else(|| {
            let cause = format!("has no joint {joint}, which a vertex uses");
            asset.problem(Item::Skin(self.skin_index), &cause)
        })
    }
}
