//! Collision queries against a level's ground and its loose bodies together.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep, SweepHit, World};
use anydown::glam::Vec3;
use anydown::space::Moving;

use crate::collision::RapierCollision;

/// A level's exact ground, combined with the loose bodies in rapier.
#[derive(Clone, Copy)]
pub(crate) struct LevelCollision<'a> {
    pub(super) ground: &'a World,
    pub(super) loose_bodies: Option<RapierCollision<'a>>,
}

impl Collision for LevelCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.ground.contacts(capsule, reach, time, report);
        if let Some(bodies) = &self.loose_bodies {
            bodies.contacts(capsule, reach, time, report);
        }
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let ground_hit = self.ground.cast(ray, time);
        let mut ray_to_ground = *ray;
        if let Some(hit) = ground_hit {
            ray_to_ground.length = hit.distance;
        }
        self.loose_bodies
            .and_then(|bodies| bodies.cast(&ray_to_ground, time))
            .or(ground_hit)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.ground
            .frame(surface, time)
            .or_else(|| self.loose_bodies?.frame(surface, time))
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        self.ground.depenetration(point, time)
    }

    fn sweep(&self, sweep: &Sweep) -> Option<SweepHit> {
        let on_body = self.loose_bodies.and_then(|bodies| bodies.sweep(sweep));
        self.ground
            .sweep(sweep)
            .into_iter()
            .chain(on_body)
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        let body_speed = self.loose_bodies.map(|bodies| bodies.mover_speed(sweep));
        self.ground
            .mover_speed(sweep)
            .max(body_speed.unwrap_or(0.0))
    }
}
