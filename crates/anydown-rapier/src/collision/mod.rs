//! anydown's collision queries, answered from rapier's colliders.

mod cast;
mod movers;
mod narrow_phase;

use anydown::Groups;
use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use anydown::glam::{Quat, Vec3};
use anydown::space::Moving;
use rapier3d::parry::shape::ShapeType;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle, QueryPipeline, RigidBody};

pub(crate) use self::movers::max_point_speed;

use self::narrow_phase::{axis_contact, for_each_convex_piece};
use crate::convert::{body_motion, from_rapier, to_rapier};
use crate::gravity::BodyGravity;
use crate::surfaces::Surfaces;

/// The bit that is set in the [`SurfaceId`] of a collider, and never in that of a scene's solid.
const COLLIDER_FLAG: u64 = 1 << 63;
/// The position in a [`SurfaceId`] of a collider handle's generation. Its index is in the low bits.
const GENERATION_SHIFT: u32 = 32;

/// Rapier's colliders, as the [`Collision`] of a controller or a camera.
///
/// Rapier stores the world at only one time, so a body's pose at another time is extrapolated from
/// its velocity. That is accurate for about one tick. Step rapier first, and then step the
/// characters over the same tick.
#[derive(Clone, Copy)]
pub struct RapierCollision<'a> {
    queries: QueryPipeline<'a>,
    /// The scene time of rapier's state, in seconds.
    now: f64,
    /// The highest speed of any point of a collider, in m/s.
    max_speed: f32,
    surfaces: Option<&'a Surfaces>,
    gravity: Option<&'a BodyGravity>,
}

/// A point on a collider that a query has found.
struct SurfacePoint {
    collider: ColliderHandle,
    point: Vec3,
    normal: Vec3,
    distance: f32,
}

impl<'a> RapierCollision<'a> {
    /// Wraps the colliders that pass the pipeline's filter, except sensors. `now` is the scene time
    /// that rapier has reached, in seconds.
    ///
    /// This looks at every body to find the fastest, so create one for each tick and share it.
    pub fn new(colliders: QueryPipeline<'a>, now: f64) -> Self {
        let bodies = colliders.bodies.iter().map(|(_, body)| body);
        Self::with_max_speed(colliders, now, max_point_speed(bodies, colliders.colliders))
    }

    pub(crate) fn with_max_speed(colliders: QueryPipeline<'a>, now: f64, max_speed: f32) -> Self {
        Self {
            queries: colliders.with_filter(colliders.filter.exclude_sensors()),
            now,
            max_speed,
            surfaces: None,
            gravity: None,
        }
    }

    /// Gives the colliders materials and groups. Otherwise each is ordinary ground.
    #[must_use]
    pub fn surfaces(self, surfaces: &'a Surfaces) -> Self {
        Self {
            surfaces: Some(surfaces),
            ..self
        }
    }

    /// Tells the queries how moving frames carry the bodies. Otherwise a character slips on a body
    /// in a frame that accelerates.
    #[must_use]
    pub fn gravity(self, gravity: &'a BodyGravity) -> Self {
        Self {
            gravity: Some(gravity),
            ..self
        }
    }

    /// Returns the collider of a surface that a `RapierCollision` has reported.
    pub fn collider(surface: SurfaceId) -> Option<ColliderHandle> {
        let bits = surface.0.checked_sub(COLLIDER_FLAG)?;
        let index = bits as u32;
        let generation = (bits >> GENERATION_SHIFT) as u32;
        Some(ColliderHandle::from_raw_parts(index, generation))
    }

    fn groups(&self, collider: ColliderHandle) -> Groups {
        self.surfaces
            .map_or(Groups::NONE, |surfaces| surfaces.groups(collider))
    }

    fn collider_of(&self, surface: SurfaceId) -> Option<&Collider> {
        self.queries.colliders.get(Self::collider(surface)?)
    }

    fn parent_body(&self, collider: &Collider) -> Option<&RigidBody> {
        self.queries.bodies.get(collider.parent()?)
    }

    /// Returns whether a collider blocks movement. Rapier's queries still find a disabled one until
    /// the next step.
    fn is_solid(&self, collider: &Collider) -> bool {
        collider.is_enabled()
            && !collider.is_sensor()
            && self.parent_body(collider).is_none_or(RigidBody::is_enabled)
    }

    /// Extrapolates a collider's pose to `time`.
    fn motion_at(&self, collider: &Collider, time: f64) -> Moving {
        let (Some(body), Some(offset)) =
            (self.parent_body(collider), collider.position_wrt_parent())
        else {
            return Moving::still(from_rapier(collider.position()));
        };
        let mut body = body_motion(body);
        let mut elapsed = (time - self.now) as f32;
        if let Some((gravity, handle)) = self.gravity.zip(collider.parent())
            && let Some(passenger) = gravity.passenger(handle)
        {
            body = passenger.motion_after(&body, std::mem::take(&mut elapsed));
        }
        let mut pose = body.pose.then(&from_rapier(offset));
        let velocity = body.velocity_at(pose.position);
        pose.position += velocity * elapsed;
        pose.rotation = Quat::from_scaled_axis(body.spin * elapsed) * pose.rotation;
        Moving {
            pose,
            velocity,
            spin: body.spin,
        }
    }

    /// Converts a point on a collider that has this `motion` to a [`Hit`].
    fn to_hit(self, found: &SurfacePoint, motion: &Moving) -> Hit {
        let collider = &self.queries.colliders[found.collider];
        let surface = surface_id(found.collider);
        let mut hit = Hit::new(found.point, found.normal, found.distance, surface);
        hit.velocity = motion.velocity_at(found.point);
        hit.loose = self
            .parent_body(collider)
            .is_some_and(RigidBody::is_dynamic);
        hit.curved = is_curved(collider);
        if let Some(surfaces) = self.surfaces {
            hit.material = surfaces.material(found.collider).placed(&motion.pose);
            hit.groups = surfaces.groups(found.collider);
        }
        hit
    }
}

impl Collision for RapierCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let max_distance = capsule.radius + reach;
        let max_travel = self.max_speed * (time - self.now).abs() as f32;
        let region = axis_bounds(capsule, max_distance);
        let broad_region = axis_bounds(capsule, max_distance + max_travel);
        for (handle, collider) in self.queries.intersect_aabb_conservative(broad_region) {
            if !self.is_solid(collider) {
                continue;
            }
            let motion = self.motion_at(collider, time);
            let pose = to_rapier(&motion.pose);
            for_each_convex_piece(collider.shape(), &pose, &region, &mut |piece, pose| {
                let Some(contact) = axis_contact(piece, pose, capsule, max_distance) else {
                    return;
                };
                let found = SurfacePoint {
                    collider: handle,
                    point: contact.point1,
                    normal: contact.normal1,
                    distance: contact.dist - capsule.radius,
                };
                report(self.to_hit(&found, &motion));
            });
        }
    }

    /// For a time that is far from rapier's, this casts against the bodies at their current poses.
    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.first_hit(ray, time)
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.fastest_mover(sweep)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let collider = self.collider_of(surface)?;
        self.is_solid(collider)
            .then(|| self.motion_at(collider, time))
    }
}

/// Returns a collider's surface id. [`RapierCollision::collider`] is the inverse.
pub(crate) fn surface_id(collider: ColliderHandle) -> SurfaceId {
    let (index, generation) = collider.into_raw_parts();
    SurfaceId(COLLIDER_FLAG | (u64::from(generation) << GENERATION_SHIFT) | u64::from(index))
}

fn is_curved(collider: &Collider) -> bool {
    matches!(
        collider.shape().shape_type(),
        ShapeType::Ball
            | ShapeType::Capsule
            | ShapeType::Cylinder
            | ShapeType::Cone
            | ShapeType::RoundCylinder
    )
}

/// Returns the bounds of a capsule's axis, expanded by `margin` metres.
fn axis_bounds(capsule: &Capsule, margin: f32) -> Aabb {
    Aabb::new(
        capsule.a.min(capsule.b) - margin,
        capsule.a.max(capsule.b) + margin,
    )
}
