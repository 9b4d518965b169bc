//! The host's axes and units.

use anydown::Pose;
use anydown::glam::{Mat3, Quat, Vec3};

use crate::status::Failure;

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "its parts are its names")]
pub struct AnydownVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A rotation, as a unit quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "its parts are its names")]
pub struct AnydownQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Where something is, and how it is turned.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "its parts are its names")]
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

fn space([x, y, z]: [Vec3; 3], units_per_metre: f32) -> AnydownSpace {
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
    space(Vec3::AXES, 1.0)
}

/// Unity's: left-handed, Y up, in metres, with X mirrored as its glTF importer does.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_space_unity() -> AnydownSpace {
    space([Vec3::NEG_X, Vec3::Y, Vec3::Z], 1.0)
}

/// Unreal's: left-handed, Z up, in centimetres.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_space_unreal() -> AnydownSpace {
    space([Vec3::X, Vec3::Z, Vec3::Y], 100.0)
}

/// A space that has been checked. Lengths, speeds and accelerations all convert alike.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    to_host: Mat3,
    pub(crate) scale: f32,
}

impl Space {
    pub(crate) fn new(given: Option<&AnydownSpace>) -> Result<Self, Failure> {
        let AnydownSpace {
            x,
            y,
            z,
            units_per_metre,
        } = given.copied().unwrap_or(anydown_space_godot());
        let to_host = Mat3::from_cols(x.into(), y.into(), z.into());
        match (to_host * to_host.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-4)
            && (1e-6..=1e6).contains(&units_per_metre)
        {
            true => Ok(Self {
                to_host,
                scale: units_per_metre,
            }),
            false => Err(Failure::argument(
                "a space needs three unit vectors at right angles, and from 1e-6 to 1e6 units a metre",
            )),
        }
    }

    pub(crate) fn ours(&self, vector: AnydownVec3) -> Vec3 {
        self.to_host.mul_transpose_vec3(vector.into()) / self.scale
    }

    /// The same, for what must be finite.
    pub(crate) fn checked(&self, name: &str, vector: AnydownVec3) -> Result<Vec3, Failure> {
        Some(self.ours(vector))
            .filter(|ours| ours.is_finite())
            .ok_or_else(|| Failure::argument(format!("`{name}` is {}", Vec3::from(vector))))
    }

    pub(crate) fn theirs(&self, vector: Vec3) -> AnydownVec3 {
        (self.to_host * vector * self.scale).into()
    }

    pub(crate) fn direction(&self, direction: Vec3) -> AnydownVec3 {
        (self.to_host * direction).into()
    }

    /// In a mirror, a turn's axis is mirrored and then reversed.
    pub(crate) fn our_pose(
        &self,
        AnydownPose {
            position,
            rotation: AnydownQuat { x, y, z, w },
        }: AnydownPose,
    ) -> Result<Pose, Failure> {
        let axis = self.to_host.mul_transpose_vec3(Vec3::new(x, y, z)) * self.to_host.determinant();
        let rotation = axis
            .extend(w)
            .try_normalize()
            .ok_or_else(|| Failure::argument("`rotation` is not a quaternion"))?;
        Ok(Pose::new(
            self.checked("position", position)?,
            Quat::from_vec4(rotation),
        ))
    }

    pub(crate) fn their_pose(&self, pose: Pose) -> AnydownPose {
        let Vec3 { x, y, z } = self.to_host * pose.rotation.xyz() * self.to_host.determinant();
        AnydownPose {
            position: self.theirs(pose.position),
            rotation: AnydownQuat {
                x,
                y,
                z,
                w: pose.rotation.w,
            },
        }
    }
}
