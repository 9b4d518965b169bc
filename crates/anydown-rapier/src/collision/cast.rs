//! Raycasts and sphere casts that obey a [`Filter`](anydown::collision::Filter).

use anydown::collision::{Hit, Ray};
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::Ball;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline};

use super::{RapierCollision, SurfacePoint, surface_id};

impl RapierCollision<'_> {
    /// Returns the first hit that the ray's filter stops at.
    pub(super) fn first_hit(&self, ray: &Ray) -> Option<Hit> {
        // Rapier finds only the first hit, so the cast is repeated past each one-way platform that
        // it meets from behind.
        let mut passed = Vec::new();
        loop {
            let filter = self.queries.filter;
            let includes = |handle: ColliderHandle, collider: &Collider| {
                filter
                    .predicate
                    .is_none_or(|predicate| predicate(handle, collider))
                    && ray.filter.includes(surface_id(handle), self.groups(handle))
                    && !passed.contains(&handle)
            };
            let queries = self.queries.with_filter(QueryFilter {
                predicate: Some(&includes),
                ..filter
            });
            let mut found = if ray.radius > 0.0 {
                sphere_cast(&queries, ray)?
            } else {
                raycast(&queries, ray)?
            };
            found.normal = found.normal.normalize_or(-ray.direction);
            let motion = self.motion_at(&self.queries.colliders[found.collider], self.now);
            let hit = self.to_hit(&found, &motion);
            if ray.filter.stops(&hit, ray.direction) {
                return Some(hit);
            }
            passed.push(found.collider);
        }
    }
}

fn sphere_cast(queries: &QueryPipeline<'_>, ray: &Ray) -> Option<SurfacePoint> {
    let mut options = ShapeCastOptions::with_max_time_of_impact(ray.length);
    options.compute_impact_geometry_on_penetration = true;
    let start = Pose::from_translation(ray.origin);
    let ball = Ball::new(ray.radius);
    let (collider, hit) = queries.cast_shape(&start, ray.direction, &ball, options)?;
    Some(SurfacePoint {
        collider,
        point: hit.witness1,
        normal: hit.normal1,
        distance: hit.time_of_impact,
    })
}

fn raycast(queries: &QueryPipeline<'_>, ray: &Ray) -> Option<SurfacePoint> {
    let rapier_ray = query::Ray::new(ray.origin, ray.direction);
    let (collider, hit) = queries.cast_ray_and_get_normal(&rapier_ray, ray.length, true)?;
    Some(SurfacePoint {
        collider,
        point: ray.at(hit.time_of_impact),
        normal: hit.normal,
        distance: hit.time_of_impact,
    })
}
