//! anydown's collision queries, answered from rapier's colliders.

mod narrow_phase;

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use anydown::glam::{Quat, Vec3};
use anydown::space::Moving;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::{Ball, ShapeType};
use rapier3d::prelude::{
    Aabb, Collider, ColliderHandle, Pose, QueryPipeline, RigidBody, RigidBodyHandle,
};

use self::narrow_phase::{axis_contact, for_each_convex_piece};
use crate::convert::{body_motion, from_rapier, to_rapier};

/// The bit that is set in the [`SurfaceId`] of a collider, and never in that of a scene's solid.
const COLLIDER_FLAG: u64 = 1 << 63;
/// The position in a [`SurfaceId`] of a collider handle's generation. Its index is in the low bits.
const GENERATION_SHIFT: u32 = 32;
/// The highest speed of a body that a query at another time allows for, in metres per second.
const MAX_EXTRAPOLATED_SPEED: f32 = 120.0;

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
    pub fn new(colliders: QueryPipeline<'a>, now: f64) -> Self {
        Self {
            queries: colliders.with_filter(colliders.filter.exclude_sensors()),
            now,
        }
    }

    /// Returns the collider of a surface that a `RapierCollision` has reported.
    pub fn collider(surface: SurfaceId) -> Option<ColliderHandle> {
        let bits = surface.0.checked_sub(COLLIDER_FLAG)?;
        let index = bits as u32;
        let generation = (bits >> GENERATION_SHIFT) as u32;
        Some(ColliderHandle::from_raw_parts(index, generation))
    }

    /// Returns the rigid body that `surface` belongs to, if any.
    pub(crate) fn body_of(&self, surface: SurfaceId) -> Option<RigidBodyHandle> {
        self.collider_of(surface)?.parent()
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
        let body = body_motion(body);
        let elapsed = (time - self.now) as f32;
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
        hit
    }

    fn sphere_cast(&self, ray: &Ray) -> Option<SurfacePoint> {
        let mut options = ShapeCastOptions::with_max_time_of_impact(ray.length);
        options.compute_impact_geometry_on_penetration = true;
        let start = Pose::from_translation(ray.origin);
        let ball = Ball::new(ray.radius);
        let (collider, hit) = self
            .queries
            .cast_shape(&start, ray.direction, &ball, options)?;
        Some(SurfacePoint {
            collider,
            point: hit.witness1,
            normal: hit.normal1,
            distance: hit.time_of_impact,
        })
    }

    fn raycast(&self, ray: &Ray) -> Option<SurfacePoint> {
        let rapier_ray = query::Ray::new(ray.origin, ray.direction);
        let (collider, hit) =
            self.queries
                .cast_ray_and_get_normal(&rapier_ray, ray.length, true)?;
        Some(SurfacePoint {
            collider,
            point: ray.at(hit.time_of_impact),
            normal: hit.normal,
            distance: hit.time_of_impact,
        })
    }
}

impl Collision for RapierCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let max_distance = capsule.radius + reach;
        let max_travel = MAX_EXTRAPOLATED_SPEED * (time - self.now).abs() as f32;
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

    /// Casts against the bodies at their current poses, whatever the time.
    fn cast(&self, ray: &Ray, _time: f64) -> Option<Hit> {
        let mut found = if ray.radius > 0.0 {
            self.sphere_cast(ray)?
        } else {
            self.raycast(ray)?
        };
        found.normal = found.normal.normalize_or(-ray.direction);
        let motion = self.motion_at(&self.queries.colliders[found.collider], self.now);
        Some(self.to_hit(&found, &motion))
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let collider = self.collider_of(surface)?;
        self.is_solid(collider)
            .then(|| self.motion_at(collider, time))
    }
}

/// Returns a collider's surface id. [`RapierCollision::collider`] is the inverse.
fn surface_id(collider: ColliderHandle) -> SurfaceId {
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
