//! Surface ids for entities, and the union of two collisions.

use anydown::actor::Crowd;
use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, Sweep};
use anydown::glam::Vec3;
use anydown::space::Moving;
use bevy::ecs::entity::{Entity, EntityGeneration, EntityIndex};

/// The bit that is set in an entity's surface id. The built-in world never sets it.
const ENTITY_BIT: u32 = 1 << 31;

/// Returns the surface id that stands for `entity`.
///
/// Avian's colliders have these ids. Use them in a [`Collision`] of your own too: they
/// never equal the id of a [`Ground`](crate::Ground), and
/// [`GravityWorld::surface_entity`](crate::GravityWorld::surface_entity) leads back to the entity.
pub fn entity_surface(entity: Entity) -> SurfaceId {
    let generation = u64::from(entity.generation().to_bits());
    SurfaceId(generation << u32::BITS | u64::from(ENTITY_BIT | entity.index_u32()))
}

/// Returns the entity for which [`entity_surface`] gave `surface`, if it did, or the actor that
/// has this surface in the crowd.
pub(crate) fn decode_entity(surface: SurfaceId) -> Option<Entity> {
    let surface = Crowd::member_id(surface).map_or(surface, SurfaceId);
    let low_bits = surface.0 as u32;
    if low_bits & ENTITY_BIT == 0 {
        return None;
    }
    let index = EntityIndex::from_raw_u32(low_bits & !ENTITY_BIT)?;
    let generation = EntityGeneration::from_bits((surface.0 >> u32::BITS) as u32);
    Some(Entity::from_index_and_generation(index, generation))
}

/// The surfaces of two collisions together. Their surface ids must differ.
#[derive(Clone, Copy)]
pub struct Union<'a>(pub &'a dyn Collision, pub &'a dyn Collision);

impl Collision for Union<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.0.contacts(capsule, reach, time, report);
        self.1.contacts(capsule, reach, time, report);
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let first = self.0.cast(ray, time);
        let mut shortened = *ray;
        shortened.length = first.map_or(ray.length, |hit| hit.distance);
        self.1.cast(&shortened, time).or(first)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let first = self.0.frame(surface, time);
        first.or_else(|| self.1.frame(surface, time))
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let first = self.0.depenetration(point, time);
        first.or_else(|| self.1.depenetration(point, time))
    }

    fn mover_speed(&self, sweep: &Sweep) -> f32 {
        self.0.mover_speed(sweep).max(self.1.mover_speed(sweep))
    }
}
