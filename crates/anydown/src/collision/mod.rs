//! What controllers ask of the solid world.
//!
//! Implement [`Collision`] over your own physics engine, or use the built-in `World`. Every question
//! names a time, so that a tick can be replayed and a jump planned: still geometry is the same at
//! every time, and movers are posed from it.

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

/// Names something rigid that can be stood on. Its meaning is up to the [`Collision`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SurfaceId(pub u64);

/// Every point within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// The centre of one end.
    pub a: Vec3,
    /// The centre of the other.
    pub b: Vec3,
    /// Metres.
    pub radius: f32,
}

/// A point or a ball that travels in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
    /// Metres that it may travel.
    pub length: f32,
    /// Zero for a point.
    pub radius: f32,
}

impl Ray {
    /// A point that travels `length` metres along `direction`, which need not be a unit vector.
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

    /// As a ball of this radius.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Where it is after `distance` metres.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A place on a surface that a capsule is near, or that a ray has met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// On the surface.
    pub point: Vec3,
    /// A unit vector from the surface toward whatever asked.
    pub normal: Vec3,
    /// For a capsule, the gap in metres, negative if they overlap. For a ray, the metres travelled.
    pub distance: f32,
    /// What was met.
    pub surface: SurfaceId,
    /// Of the surface, at `point`.
    pub velocity: Vec3,
    /// A skater who leaves this surface stays in line with it.
    pub vert: bool,
    /// The surface is round here, so its normal means more than the axes of its frame.
    pub curved: bool,
    /// The surface is a loose body, whose frame may tumble.
    pub loose: bool,
}

impl Hit {
    /// A hit on a flat surface that is still and not vert. Set the other fields as needed.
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

/// The solid world, as controllers and the camera see it. Times are seconds of scene time.
pub trait Collision {
    /// Reports each face or convex piece that is within `reach` metres of `capsule`, at its nearest
    /// point. Reporting inner edges and duplicates does no harm.
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit));

    /// The first thing that `ray` meets. One that starts in contact hits at distance zero.
    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit>;

    /// The pose and velocity of a surface, or none if it is gone. Characters ride this frame.
    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving>;

    /// If `point` is buried where [`Self::contacts`] cannot tell, as in a closed triangle mesh: the
    /// move that takes it to the surface. Asked only when a character has just been put somewhere.
    fn way_out(&self, _point: Vec3, _time: f64) -> Option<Vec3> {
        None
    }
}

/// What the built-in world finds in a piece's own frame.
#[cfg(feature = "world")]
#[derive(Clone, Copy)]
struct Found {
    point: Vec3,
    normal: Vec3,
    distance: f32,
}
