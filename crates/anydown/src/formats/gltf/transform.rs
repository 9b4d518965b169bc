//! Builds the affine transforms of nodes, and decomposes them into a rigid pose and a stretch.

use glam::{Affine3, Mat3, Mat4, Quat, Vec3};

use super::json::Node;
use crate::space::{Pose, quat, turn};

/// A stretch counts as the identity if no element differs from it by more than this.
const RIGID_TOLERANCE: f32 = 1e-4;

/// Returns the transform of `node` relative to its parent.
pub(super) fn local_transform(node: &Node) -> Affine3 {
    match &node.matrix {
        Some(matrix) => from_columns(matrix),
        None => from_trs(node.translation, node.rotation, node.scale),
    }
}

/// Converts a 4 × 4 matrix in column-major order.
pub(super) fn from_columns(matrix: &[f32; 16]) -> Affine3 {
    Affine3::from_mat4(Mat4::from_cols_array(matrix))
}

/// Returns the transform that scales, then rotates, and then translates.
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

pub(super) fn from_pose(pose: &Pose) -> Affine3 {
    Affine3::from_rotation_translation(pose.rotation, pose.position)
}

/// Returns `pose` relative to `origin`. Both must be given in the same space.
pub(super) fn relative_pose(origin: &Pose, pose: &Pose) -> Pose {
    Pose {
        position: origin.to_local(pose.position),
        rotation: quat::compose(origin.rotation.conjugate(), pose.rotation),
    }
}

/// Returns the matrix that transforms normals when `matrix` transforms a surface. It changes their lengths.
///
/// This is the inverse transpose times the absolute determinant, which exists even for a singular matrix.
pub(super) fn normal_matrix(matrix: Mat3) -> Mat3 {
    let cofactors = Mat3::from_cols(
        matrix.y_axis.cross(matrix.z_axis),
        matrix.z_axis.cross(matrix.x_axis),
        matrix.x_axis.cross(matrix.y_axis),
    );
    cofactors * matrix.determinant().signum()
}

/// An affine transform, split into a rigid pose and a stretch that must be baked into the shape at that pose.
#[derive(Clone, Copy)]
pub(super) struct Decomposed {
    pub(super) pose: Pose,
    /// The scale, mirroring and shear, which apply before the pose. Only Z is ever mirrored.
    pub(super) stretch: Mat3,
}

impl Decomposed {
    /// Splits `transform` by QR decomposition.
    ///
    /// 1. Orthonormalize its X and Y axes by Gram–Schmidt. They and their cross product are the rotation.
    /// 2. Undo that rotation, which leaves the stretch.
    /// 3. Snap a stretch that is nearly the identity, so that rounding does not count as scale.
    pub(super) fn new(transform: Affine3) -> Self {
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

    /// Returns the length that the stretch gives to each unit axis.
    pub(super) fn scale(&self) -> Vec3 {
        Vec3::from(Vec3::AXES.map(|axis| (self.stretch * axis).length()))
    }

    /// Returns the bits of the stretch, for use as a key in a cache of shapes.
    pub(super) fn stretch_bits(&self) -> [u32; 9] {
        self.stretch.to_cols_array().map(f32::to_bits)
    }
}
