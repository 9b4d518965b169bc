//! Raycasts and sphere casts that obey a [`Filter`](anydown::collision::Filter).

use anydown::collision::{Capsule, Hit, Ray};
use anydown::glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::parry::shape::Ball;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter, QueryPipeline};

use super::movers::is_moving;
use super::{RapierCollision, SurfacePoint, axis_bounds, surface_id};
use crate::convert::to_rapier;

/// The farthest from rapier's time that a cast extrapolates the bodies, in seconds.
const MAX_EXTRAPOLATION: f64 = 0.1;
/// The length to which an endless ray is cut for the broad phase, in metres.
const MAX_RAY_LENGTH: f32 = 1e9;

impl RapierCollision<'_> {
    /// Returns the first hit that the ray's filter stops at.
    pub(super) fn first_hit(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let is_near = self.max_speed > 0.0 && (time - self.now).abs() <= MAX_EXTRAPOLATION;
        let time = if is_near { time } else { self.now };
        // Rapier finds only the first hit, so the cast is repeated past each one-way platform that
        // it meets from behind.
        let mut passed = Vec::new();
        loop {
            let includes = |handle: ColliderHandle| {
                ray.filter.includes(surface_id(handle), self.groups(handle))
                    && !passed.contains(&handle)
            };
            let in_place = self.cast_in_place(ray, time, includes);
            let displaced = self.cast_displaced(ray, time, includes);
            let mut found = (in_place.into_iter().chain(displaced))
                .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
            found.normal = found.normal.normalize_or(-ray.direction);
            let motion = self.motion_at(&self.queries.colliders[found.collider], time);
            let hit = self.to_hit(&found, &motion);
            if ray.filter.stops(&hit, ray.direction) {
                return Some(hit);
            }
            passed.push(found.collider);
        }
    }

    /// Returns whether a collider is somewhere else at `time` than where rapier has it.
    fn is_displaced(&self, collider: &Collider, time: f64) -> bool {
        time != self.now && self.parent_body(collider).is_some_and(is_moving)
    }

    fn cast_in_place(
        &self,
        ray: &Ray,
        time: f64,
        includes: impl Fn(ColliderHandle) -> bool,
    ) -> Option<SurfacePoint> {
        let filter = self.queries.filter;
        let predicate = |handle: ColliderHandle, collider: &Collider| {
            (filter.predicate).is_none_or(|predicate| predicate(handle, collider))
                && includes(handle)
                && !self.is_displaced(collider, time)
        };
        let queries = self.queries.with_filter(QueryFilter {
            predicate: Some(&predicate),
            ..filter
        });
        if ray.radius > 0.0 {
            sphere_cast(&queries, ray)
        } else {
            raycast(&queries, ray)
        }
    }

    fn cast_displaced(
        &self,
        ray: &Ray,
        time: f64,
        includes: impl Fn(ColliderHandle) -> bool,
    ) -> Option<SurfacePoint> {
        if time == self.now {
            return None;
        }
        let path = Capsule {
            a: ray.origin,
            b: ray.at(ray.length.min(MAX_RAY_LENGTH)),
            radius: ray.radius,
        };
        let max_travel = self.max_speed * (time - self.now).abs() as f32;
        (self.queries)
            .intersect_aabb_conservative(axis_bounds(&path, ray.radius + max_travel))
            .filter(|&(handle, collider)| self.is_displaced(collider, time) && includes(handle))
            .filter_map(|(handle, collider)| {
                let pose = to_rapier(&self.motion_at(collider, time).pose);
                cast_against(handle, collider, &pose, ray)
            })
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// Casts against one collider at `pose`.
fn cast_against(
    handle: ColliderHandle,
    collider: &Collider,
    pose: &Pose,
    ray: &Ray,
) -> Option<SurfacePoint> {
    let shape = collider.shape();
    if ray.radius > 0.0 {
        let start = Pose::from_translation(ray.origin);
        let ball = Ball::new(ray.radius);
        let options = cast_options(ray);
        let hit = query::cast_shapes(
            pose,
            Vec3::ZERO,
            shape,
            &start,
            ray.direction,
            &ball,
            options,
        )
        .ok()??;
        return Some(SurfacePoint {
            collider: handle,
            point: *pose * hit.witness1,
            normal: pose.rotation * hit.normal1,
            distance: hit.time_of_impact,
        });
    }
    let rapier_ray = query::Ray::new(ray.origin, ray.direction);
    let hit = shape.cast_ray_and_get_normal(pose, &rapier_ray, ray.length, true)?;
    Some(SurfacePoint {
        collider: handle,
        point: ray.at(hit.time_of_impact),
        normal: hit.normal,
        distance: hit.time_of_impact,
    })
}

fn cast_options(ray: &Ray) -> ShapeCastOptions {
    let mut options = ShapeCastOptions::with_max_time_of_impact(ray.length);
    options.compute_impact_geometry_on_penetration = true;
    options
}

fn sphere_cast(queries: &QueryPipeline<'_>, ray: &Ray) -> Option<SurfacePoint> {
    let options = cast_options(ray);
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
