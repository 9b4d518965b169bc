//! Converts between the host engine's coordinate system and anydown's, which is a scene file's.

use std::ops::RangeInclusive;

use anydown::Pose;
use anydown::glam::{Mat3, Quat, Vec3};

use crate::status::Error;

/// How far the products of a space's axes may be from those of an orthonormal basis.
const ORTHONORMAL_TOLERANCE: f32 = 1e-4;
/// The allowed values of a space's `units_per_metre`.
const UNITS_PER_METRE_RANGE: RangeInclusive<f32> = 1e-6..=1e6;

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the field names say it all")]
pub struct AnydownVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the field names say it all")]
pub struct AnydownQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Where something is, and how it is turned.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the field names say it all")]
pub struct AnydownPose {
    pub position: AnydownVec3,
    pub rotation: AnydownQuat,
}

/// How the host's axes and units lie to those of a scene file, which is right-handed and in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnydownSpace {
    /// The host's unit vector for the file's X.
    pub x: AnydownVec3,
    /// For its Y.
    pub y: AnydownVec3,
    /// For its Z.
    pub z: AnydownVec3,
    /// 100 for centimetres.
    pub units_per_metre: f32,
}

impl From<Vec3> for AnydownVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<AnydownVec3> for Vec3 {
    fn from(AnydownVec3 { x, y, z }: AnydownVec3) -> Self {
        Self::new(x, y, z)
    }
}

fn space_from_axes([x, y, z]: [Vec3; 3], units_per_metre: f32) -> AnydownSpace {
    AnydownSpace {
        x: x.into(),
        y: y.into(),
        z: z.into(),
        units_per_metre,
    }
}

/// Godot's, which is a scene file's own: right-handed, Y up, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_space_godot() -> AnydownSpace {
    space_from_axes(Vec3::AXES, 1.0)
}

/// Unity's: left-handed, Y up, in metres, with X mirrored as its glTF importer does.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_space_unity() -> AnydownSpace {
    space_from_axes([Vec3::NEG_X, Vec3::Y, Vec3::Z], 1.0)
}

/// Unreal's: left-handed, Z up, in centimetres.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_space_unreal() -> AnydownSpace {
    space_from_axes([Vec3::X, Vec3::Z, Vec3::Y], 100.0)
}

/// A validated [`AnydownSpace`]. Positions, velocities and accelerations all convert as vectors.
#[derive(Clone, Copy)]
pub(crate) struct HostSpace {
    /// The orthonormal matrix that takes a direction from the scene's axes to the host's.
    basis: Mat3,
    pub(crate) units_per_metre: f32,
}

impl HostSpace {
    /// Validates `space`. `None` stands for Godot's space.
    pub(crate) fn new(space: Option<&AnydownSpace>) -> Result<Self, Error> {
        let space = space.copied().unwrap_or(anydown_space_godot());
        let basis = Mat3::from_cols(space.x.into(), space.y.into(), space.z.into());
        let is_orthonormal =
            (basis * basis.transpose()).abs_diff_eq(Mat3::IDENTITY, ORTHONORMAL_TOLERANCE);
        if !is_orthonormal || !UNITS_PER_METRE_RANGE.contains(&space.units_per_metre) {
            return Err(Error::argument(
                "a space needs three unit vectors at right angles, and from 1e-6 to 1e6 units a metre",
            ));
        }
        Ok(Self {
            basis,
            units_per_metre: space.units_per_metre,
        })
    }

    pub(crate) fn vector_from_host(&self, vector: AnydownVec3) -> Vec3 {
        self.basis.mul_transpose_vec3(vector.into()) / self.units_per_metre
    }

    /// Converts the argument called `name`, and returns an error if the result is not finite.
    pub(crate) fn finite_from_host(&self, name: &str, vector: AnydownVec3) -> Result<Vec3, Error> {
        let converted = self.vector_from_host(vector);
        if converted.is_finite() {
            Ok(converted)
        } else {
            Err(Error::argument(format!(
                "`{name}` is {}",
                Vec3::from(vector)
            )))
        }
    }

    pub(crate) fn vector_to_host(&self, vector: Vec3) -> AnydownVec3 {
        (self.basis * vector * self.units_per_metre).into()
    }

    /// Converts a unit vector, which changes its axes but not its length.
    pub(crate) fn direction_to_host(&self, direction: Vec3) -> AnydownVec3 {
        (self.basis * direction).into()
    }

    /// Returns -1 if the host's handedness differs from the scene's, and 1 otherwise.
    ///
    /// A rotation's axis is a pseudovector: a change of handedness mirrors it and also negates it.
    fn handedness(&self) -> f32 {
        self.basis.determinant()
    }

    pub(crate) fn pose_from_host(&self, pose: AnydownPose) -> Result<Pose, Error> {
        let AnydownQuat { x, y, z, w } = pose.rotation;
        let axis = self.basis.mul_transpose_vec3(Vec3::new(x, y, z)) * self.handedness();
        let rotation = axis
            .extend(w)
            .try_normalize()
            .ok_or_else(|| Error::argument("`rotation` is not a quaternion"))?;
        let position = self.finite_from_host("position", pose.position)?;
        Ok(Pose::new(position, Quat::from_vec4(rotation)))
    }

    pub(crate) fn pose_to_host(&self, pose: Pose) -> AnydownPose {
        let Vec3 { x, y, z } = self.basis * pose.rotation.xyz() * self.handedness();
        let w = pose.rotation.w;
        AnydownPose {
            position: self.vector_to_host(pose.position),
            rotation: AnydownQuat { x, y, z, w },
        }
    }
}
