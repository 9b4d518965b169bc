//! Applies an entity's scale to a source, an area or a solid, so that it is as large as it is drawn.
//!
//! A uniform scale multiplies every length, and keeps every shape exact. A non-uniform one keeps
//! boxes, spheres, planes and meshes exact, and turns other shapes into the triangles that draw
//! them. Strengths and times never change.

mod parts;
mod shape;

use anydown::glam::{Mat3, Quat, Vec3};

use crate::Refusal;

/// The relative difference below which two scales are equal. Composing transforms rounds them.
const TOLERANCE: f32 = 1e-5;

/// The linear map of a frame, which may stretch, shear and mirror.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    matrix: Mat3,
    /// The factor for a length that has no direction, such as a layer's height. It is the smallest
    /// of the entity's three factors.
    length_factor: f32,
}

fn is_close(a: &Mat3, b: &Mat3) -> bool {
    let size = a
        .to_cols_array()
        .into_iter()
        .map(f32::abs)
        .fold(0.0, f32::max);
    a.abs_diff_eq(*b, size * TOLERANCE)
}

impl Scale {
    pub(crate) const ONE: Self = Self {
        matrix: Mat3::IDENTITY,
        length_factor: 1.0,
    };

    fn uniform(factor: f32) -> Self {
        Self {
            matrix: Mat3::from_diagonal(Vec3::splat(factor)),
            length_factor: factor.abs(),
        }
    }

    /// Returns this scale composed with a child's `factors`.
    pub(crate) fn times(&self, factors: Vec3) -> Self {
        let matrix = self.matrix * Mat3::from_diagonal(factors);
        Self {
            matrix,
            length_factor: matrix
                .x_axis
                .length()
                .min(matrix.y_axis.length())
                .min(matrix.z_axis.length()),
        }
    }

    /// Returns this scale as seen from a frame that is turned by `rotation`.
    pub(crate) fn in_rotated_frame(&self, rotation: Quat) -> Self {
        if self.uniform_factor().is_some() {
            return *self;
        }
        let turn = Mat3::from_quat(rotation);
        Self {
            matrix: turn.transpose() * self.matrix * turn,
            ..*self
        }
    }

    /// Splits a mirror into a rotation and a uniform, negative scale, which is the same in every frame.
    pub(crate) fn extract_rotation(&self) -> (Option<Quat>, Self) {
        if let Some(factor) = self.uniform_factor() {
            return (None, Self::uniform(factor));
        }
        let factor = self.length_factor.copysign(self.matrix.determinant());
        let turn = self.matrix * factor.recip();
        if turn.is_finite() && is_close(&(turn.transpose() * turn), &Mat3::IDENTITY) {
            (Some(Quat::from_mat3(&turn)), Self::uniform(factor))
        } else {
            (None, *self)
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.matrix.is_finite()
    }

    pub(crate) fn approx_eq(&self, other: &Self) -> bool {
        is_close(&self.matrix, &other.matrix)
    }

    /// The factor along each axis, unless the scale shears.
    pub(crate) fn axis_factors(&self) -> Option<Vec3> {
        let factors = Vec3::new(
            self.matrix.x_axis.x,
            self.matrix.y_axis.y,
            self.matrix.z_axis.z,
        );
        is_close(&self.matrix, &Mat3::from_diagonal(factors)).then_some(factors)
    }

    /// The one factor of a uniform scale.
    pub(crate) fn uniform_factor(&self) -> Option<f32> {
        self.approx_eq(&Self::uniform(self.matrix.x_axis.x))
            .then_some(self.matrix.x_axis.x)
    }

    pub(crate) fn point(&self, point: Vec3) -> Vec3 {
        self.matrix * point
    }

    /// Transforms gravity as a normal, so that it stays perpendicular to the ground, and keeps its
    /// strength.
    pub(crate) fn gravity(&self, pull: Vec3) -> Vec3 {
        match self.uniform_factor() {
            Some(factor) => pull * factor.signum(),
            None if self.check_nonzero().is_err() => pull,
            None => (self.matrix.inverse().transpose() * pull).normalize_or_zero() * pull.length(),
        }
    }

    pub(crate) fn check_nonzero(&self) -> Result<(), Refusal> {
        if self.matrix.determinant().is_normal() {
            Ok(())
        } else {
            Err(Refusal::ZeroScale)
        }
    }
}
