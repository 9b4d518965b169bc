//! The collision queries that controllers need: capsule contacts, raycasts and sphere casts.
//!
//! Implement [`Collision`] over your own physics engine, or use the built-in `World`. Every query
//! takes a time, so that a tick can be replayed and a jump can be planned. Static geometry ignores
//! the time, and moving geometry is posed from it.

#[cfg(feature = "world")]
mod collider;
#[cfg(feature = "world")]
mod exact;
#[cfg(feature = "world")]
mod far_field;
#[cfg(feature = "world")]
mod triangles;
#[cfg(feature = "world")]
pub(crate) mod world;

use glam::Vec3;
use serde::{Deserialize, Serialize};

#[cfg(feature = "world")]
pub use world::World;

use crate::space::{Moving, vector};

/// Identifies a rigid surface that can be stood on. Each [`Collision`] chooses what the number means.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SurfaceId(pub u64);

/// Every point within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The centre of one end's hemisphere.
    pub a: Vec3,
    /// The centre of the other end's hemisphere.
    pub b: Vec3,
    /// The radius in metres.
    pub radius: f32,
}

/// A raycast or, if it has a radius, a sphere cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// The start of the cast.
    pub origin: Vec3,
    /// The direction of the cast, as a unit vector.
    pub direction: Vec3,
    /// The greatest distance to cast, in metres.
    pub length: f32,
    /// The radius of the sphere in metres, or zero for a raycast.
    pub radius: f32,
}

impl Ray {
    /// A raycast of `length` metres along `direction`, which need not be a unit vector.
    pub fn new(origin: impl Into<[f32; 3]>, direction: impl Into<[f32; 3]>, length: f32) -> Self {
        let direction = vector(direction).try_normalize();
        let length = if direction.is_some() { length } else { 0.0 };
        Self {
            origin: vector(origin),
            direction: direction.unwrap_or(Vec3::X),
            length,
            radius: 0.0,
        }
    }

    /// Makes the ray a sphere cast with this radius.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The point that is `distance` metres along the ray.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A contact of a capsule with a surface, or the hit of a cast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point on the surface.
    pub point: Vec3,
    /// The unit normal, which points from the surface toward the capsule or the cast.
    pub normal: Vec3,
    /// For a contact, the gap in metres, which is negative if they overlap. For a cast, the metres travelled.
    pub distance: f32,
    /// The surface that was hit.
    pub surface: SurfaceId,
    /// The velocity of the surface at `point`.
    pub velocity: Vec3,
    /// Whether the surface is a vert ramp: a skater who leaves it stays in its plane.
    pub vert: bool,
    /// Whether the surface is curved, so that its normal is a better guide than its frame's axes.
    pub curved: bool,
    /// Whether the surface belongs to a dynamic body, whose frame may tumble.
    pub loose: bool,
}

impl Hit {
    /// A hit on a flat, static surface that is not vert. Set the other fields as needed.
    pub fn new(point: Vec3, normal: Vec3, distance: f32, surface: SurfaceId) -> Self {
        Self {
            point,
            normal,
            distance,
            surface,
            velocity: Vec3::ZERO,
            vert: false,
            curved: false,
            loose: false,
        }
    }
}

/// The collision queries that controllers and the camera make. Times are seconds of scene time.
pub trait Collision {
    /// Reports each face or convex piece that is within `reach` metres of `capsule`, at its closest
    /// point. Reporting internal edges and duplicates does no harm.
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit));

    /// The first hit of a raycast or a sphere cast. A cast that starts in contact hits at distance zero.
    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit>;

    /// The pose and velocity of a surface, or `None` if it no longer exists. Characters ride this frame.
    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving>;

    /// The offset that moves `point` to the surface, if it is buried where [`Self::contacts`] cannot
    /// detect it, as inside a closed triangle mesh. It is called only after a spawn or a teleport.
    fn depenetration(&self, _point: Vec3, _time: f64) -> Option<Vec3> {
        None
    }
}

/// A [`Hit`] in the frame of one collider of the built-in world.
#[cfg(feature = "world")]
#[derive(Clone, Copy)]
struct LocalHit {
    point: Vec3,
    normal: Vec3,
    distance: f32,
}
