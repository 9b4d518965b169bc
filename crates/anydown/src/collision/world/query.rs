//! The [`Collision`] queries of a world, and of a view that leaves some of its solids out.

use glam::Vec3;

use super::World;
use super::broad_phase::ColliderKey;
use crate::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use crate::space::{Aabb, Moving};

/// The solids of a world for which `includes` returns true.
struct View<'a, F> {
    world: &'a World,
    includes: F,
}

impl World {
    /// Returns the collision of only those solids for which `includes` returns true.
    pub fn filtered(&self, includes: impl Fn(SurfaceId) -> bool) -> impl Collision {
        View {
            world: self,
            includes,
        }
    }
}

impl<F: Fn(SurfaceId) -> bool> Collision for View<'_, F> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let region = Aabb::around([capsule.a, capsule.b]).grown(capsule.radius + reach);
        self.world.visit_near(&region, time, |collider, frame| {
            if !(self.includes)(collider.surface) {
                return;
            }
            collider.contacts(&capsule.to_local(&frame.pose), reach, &mut |hit| {
                report(collider.world_hit(&frame, hit));
            });
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let entry_distance = |bounds: &Aabb| {
            bounds
                .grown(ray.radius)
                .ray_entry(ray.origin, ray.direction)
        };
        let mut length = ray.length;
        let mut first: Option<(ColliderKey, Hit)> = None;
        let visit = |key: ColliderKey| {
            let (slot, collider) = self.world.collider(key);
            let surface = collider.surface;
            if !ray.filter.includes(surface, collider.groups) || !(self.includes)(surface) {
                return length;
            }
            let frame = slot.collider_frame(collider, time);
            let local = Ray {
                origin: frame.pose.to_local(ray.origin),
                direction: frame.pose.rotation.conjugate() * ray.direction,
                length,
                ..*ray
            };
            // A tie goes to the lower key, so that the shape of the tree does not decide it.
            if let Some(hit) = collider.cast(&local)
                && first.is_none_or(|(first_key, _)| hit.distance < length || key < first_key)
            {
                length = hit.distance;
                first = Some((key, collider.world_hit(&frame, hit)));
            }
            length
        };
        let broad_phase = &self.world.broad_phase;
        broad_phase.visit_cheapest(ray.length, entry_distance, visit);
        first.map(|(_, hit)| hit)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        Some(self.world.placement(surface)?.at_time(time))
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let mut offset = None;
        let region = Aabb::around([point]);
        self.world.visit_near(&region, time, |collider, frame| {
            if (self.includes)(collider.surface)
                && let Some(local) = collider.depenetration(frame.pose.to_local(point))
            {
                offset = Some(frame.pose.rotation * local);
            }
        });
        offset
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.world.fastest_mover(sweep, &self.includes)
    }
}

impl Collision for World {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.filtered(everything)
            .contacts(capsule, reach, time, report);
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.filtered(everything).cast(ray, time)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.filtered(everything).frame(surface, time)
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        self.filtered(everything).depenetration(point, time)
    }

    /// The bound holds at any speed, for every kind of motion, and through any chain of parents.
    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.fastest_mover(sweep, everything)
    }
}

fn everything(_: SurfaceId) -> bool {
    true
}
