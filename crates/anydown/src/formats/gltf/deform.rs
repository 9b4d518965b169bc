//! Puts a primitive in the pose that the file opens with: morph targets first, then linear blend skinning.

use glam::{Affine3, Mat3, Vec3};

use super::accessor;
use super::asset::Asset;
use super::hierarchy::from_columns;
use super::json::Primitive;
use crate::formats::Problem;
use crate::scene::SurfaceMesh;

/// Adds each morph target's displacements, times its weight. A target with no weight is not read.
pub(super) fn morph(
    asset: &Asset,
    primitive: &Primitive,
    weights: &[f32],
    surface: &mut SurfaceMesh,
) -> Result<(), Problem> {
    for (target, &weight) in primitive
        .targets
        .iter()
        .zip(weights)
        .filter(|(_, weight)| **weight != 0.0)
    {
        for (name, values) in [
            ("POSITION", &mut surface.positions),
            ("NORMAL", &mut surface.normals),
        ] {
            let Some(&index) = target.get(name).filter(|_| !values.is_empty()) else {
                continue;
            };
            accessor::check_count(asset, index, values.len())?;
            for (value, displacement) in values.iter_mut().zip(accessor::vectors(asset, index)?) {
                *value += displacement * weight;
            }
        }
    }
    Ok(())
}

/// The joint matrices of the skin of one node.
pub(super) struct Skeleton {
    skin: usize,
    /// For each joint, from the mesh's space to the world.
    joints: Vec<Affine3>,
    /// The node's own world transform, which places only vertices that no joint moves.
    unweighted: Affine3,
}

impl Skeleton {
    /// Returns none for a node with no skin.
    pub(super) fn of(asset: &Asset, node: usize) -> Result<Option<Self>, Problem> {
        let Some(index) = asset.root.nodes[node].skin else {
            return Ok(None);
        };
        let item = ("skins", index);
        let skin = asset.item(&asset.root.skins, item)?;
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(matrices) => accessor::floats(asset, matrices)?
                .iter()
                .map(from_columns)
                .collect(),
            None => vec![Affine3::IDENTITY; skin.joints.len()],
        };
        if inverse_binds.len() < skin.joints.len() {
            return Err(asset.problem(item, "has fewer inverse bind matrices than joints"));
        }
        let mut joints = Vec::new();
        for (&joint, inverse_bind) in skin.joints.iter().zip(inverse_binds) {
            let Some(placed) = asset.hierarchy.get(joint) else {
                return Err(asset.problem(
                    item,
                    &format!("has node {joint} as a joint, which is not in the scene"),
                ));
            };
            joints.push(placed.world * inverse_bind);
        }
        Ok(Some(Self {
            skin: index,
            joints,
            unweighted: asset.hierarchy.world(node),
        }))
    }

    /// Moves the surface into world space.
    pub(super) fn skin(
        &self,
        asset: &Asset,
        primitive: &Primitive,
        surface: &mut SurfaceMesh,
    ) -> Result<(), Problem> {
        let transforms = self.vertex_transforms(asset, primitive, surface.positions.len())?;
        for (position, transform) in surface.positions.iter_mut().zip(&transforms) {
            *position = transform.transform_point3(*position);
        }
        for (normal, transform) in surface.normals.iter_mut().zip(&transforms) {
            *normal = normal_matrix(transform.matrix3) * *normal;
        }
        for triangle in &mut surface.triangles {
            if transforms[triangle[0] as usize].matrix3.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
        }
        Ok(())
    }

    /// The weighted mean of the joint matrices at each vertex, over every set of four joints.
    fn vertex_transforms(
        &self,
        asset: &Asset,
        primitive: &Primitive,
        count: usize,
    ) -> Result<Vec<Affine3>, Problem> {
        let mut sums = vec![Affine3::ZERO; count];
        let mut total_weights = vec![0.0; count];
        let attribute = |name: String| primitive.attributes.get(&name).copied();
        let sets = (0..).map_while(|set| {
            attribute(format!("JOINTS_{set}")).zip(attribute(format!("WEIGHTS_{set}")))
        });
        for (joints, weights) in sets {
            accessor::check_count(asset, joints, count)?;
            accessor::check_count(asset, weights, count)?;
            let joints = accessor::integers::<4>(asset, joints)?;
            let weights = accessor::floats::<4>(asset, weights)?;
            for vertex in 0..count {
                for (joint, weight) in joints[vertex].into_iter().zip(weights[vertex]) {
                    if weight == 0.0 {
                        continue;
                    }
                    let matrix = self.joints.get(joint as usize).ok_or_else(|| {
                        asset.problem(
                            ("skins", self.skin),
                            &format!("has no joint {joint}, which a vertex uses"),
                        )
                    })?;
                    sums[vertex].matrix3 += matrix.matrix3 * weight;
                    sums[vertex].translation += matrix.translation * weight;
                    total_weights[vertex] += weight;
                }
            }
        }
        // Weights that were rounded do not quite add up to one.
        let mean = |(sum, total): (Affine3, f32)| match total {
            0.0 => self.unweighted,
            _ => Affine3::from_mat3_translation(sum.matrix3 / total, sum.translation / total),
        };
        Ok(sums.into_iter().zip(total_weights).map(mean).collect())
    }
}

/// The matrix that turns normals as `axes` turns a surface. It changes their lengths.
///
/// This is the inverse transpose times the size of the determinant, which also exists for a flat transform.
pub(super) fn normal_matrix(axes: Mat3) -> Mat3 {
    let [x, y, z]: [Vec3; 3] = [axes.x_axis, axes.y_axis, axes.z_axis];
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * axes.determinant().signum()
}
