//! The collision queries that controllers need: capsule contacts, casts and sweeps.
//!
//! Implement [`Collision`] over your own physics engine, or use the built-in `World`. Every query
//! takes a time, so that a tick can be replayed and a jump can be planned. Static geometry ignores
//! the time, and moving geometry is posed from it. An engine that holds only the present instant
//! goes inside [`Extrapolated`].

#[cfg(feature = "world")]
mod collider;
#[cfg(feature = "world")]
mod exact;
mod extrapolated;
#[cfg(feature = "world")]
mod far_field;
mod filter;
mod sweep;
#[cfg(feature = "world")]
mod triangles;
#[cfg(feature = "world")]
pub(crate) mod world;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use extrapolated::Extrapolated;
pub use filter::Filter;
pub use sweep::{Sweep, SweepHit};
#[cfg(feature = "world")]
pub use world::{SolidKey, World};

pub use crate::material::{Groups, Material};
use crate::space::{Moving, vector};

/// The rounding error of a gap, for each metre of the coordinates that it came from.
pub(crate) const ROUNDING_PER_METRE: f32 = 4e-7;

/// A contact is on the front of a one-way platform if its normal has more than this cosine (89°)
/// with the platform's direction.
const MIN_FRONT_COSINE: f32 = 0.02;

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
    /// The surfaces that the cast passes through.
    pub filter: Filter,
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
            filter: Filter::default(),
        }
    }

    /// Makes the ray a sphere cast with this radius.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the surfaces that the cast passes through.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Makes the cast pass through the surfaces in any of these groups.
    #[must_use]
    pub fn ignores(mut self, groups: Groups) -> Self {
        self.filter.ignores = groups;
        self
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
    /// The surface's physics material, with its directions in the world.
    pub material: Material,
    /// The collision groups that the surface belongs to.
    pub groups: Groups,
}

impl Hit {
    /// A hit on ordinary ground that is flat and static. Set the other fields as needed.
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
            material: Material::default(),
            groups: Groups::NONE,
        }
    }

    /// Returns the velocity of what rests on the surface here: its own, plus that of its belt.
    #[inline]
    pub fn carry_velocity(&self) -> Vec3 {
        if self.material.belt == Vec3::ZERO {
            return self.velocity;
        }
        self.velocity + self.material.belt.reject_from_normalized(self.normal)
    }

    /// Returns false if the hit is on the back or the side of a one-way platform.
    #[inline]
    pub fn is_front(&self) -> bool {
        let faces = |one_way: Vec3| self.normal.dot(one_way) > MIN_FRONT_COSINE;
        self.material.one_way.is_none_or(faces)
    }
}

/// The collision queries that controllers and the camera make. Times are seconds of scene time.
pub trait Collision {
    /// Reports each face or convex piece that is within `reach` metres of `capsule`, at its closest
    /// point. Reporting internal edges and duplicates does no harm. The caller filters the contacts.
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit));

    /// The first hit of a raycast or a sphere cast. A cast that starts in contact hits at distance zero.
    ///
    /// If your surfaces have groups or are one-way, skip each hit that [`Filter::stops`] rejects.
    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit>;

    /// The pose and velocity of a surface, or `None` if it no longer exists. Characters ride this frame.
    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving>;

    /// The offset that moves `point` to the surface, if it is buried where [`Self::contacts`] cannot
    /// detect it, as inside a closed triangle mesh. It is called only after a spawn or a teleport.
    fn depenetration(&self, _point: Vec3, _time: f64) -> Option<Vec3> {
        None
    }

    /// The first surface that a moving capsule meets, or that meets it. A surface that it touches
    /// and does not approach is no hit. The default is built on [`Self::contacts`].
    fn sweep(&self, sweep: &Sweep) -> Option<SweepHit> {
        sweep::advance(self, sweep)
    }

    /// An upper bound on the speed, relative to the capsule, of each moving surface that may come
    /// within one radius of it during `sweep`. It is zero if there is none.
    ///
    /// Controllers choose their substeps from this once a tick, so that nothing passes through
    /// them. The default makes one wide contact query, which finds surfaces of up to 100 m/s.
    /// Override it for faster ones, or to save that query.
    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        sweep::mover_speed_from_contacts(self, sweep)
    }

    /// Whether the other characters that a rising head would meet during `sweep` have room to be
    /// lifted. Only a crowd's collision knows of any, so leave the default.
    fn can_lift_characters(&self, _sweep: &Sweep) -> bool {
        true
    }
}

impl<C: Collision + ?Sized> Collision for &C {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        C::contacts(self, capsule, reach, time, report);
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        C::cast(self, ray, time)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        C::frame(self, surface, time)
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        C::depenetration(self, point, time)
    }

    fn sweep(&self, sweep: &Sweep) -> Option<SweepHit> {
        C::sweep(self, sweep)
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        C::mover_speed(self, sweep)
    }

    fn can_lift_characters(&self, sweep: &Sweep) -> bool {
        C::can_lift_characters(self, sweep)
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
