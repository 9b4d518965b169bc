//! The materials and groups of rapier's colliders, and the hooks that make bodies obey them.

use std::collections::BTreeMap;

use anydown::glam::Vec3;
use anydown::{Groups, Invalid, Material};
use anydown_bodies::{ContactMaterial, OneWay};
use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderHandle, ColliderSet, ContactModificationContext,
    ModifiableManifold, PairFilterContext, PhysicsHooks, RigidBodySet, SolverFlags,
};
use serde::{Deserialize, Serialize};

use crate::convert::from_rapier;

/// The value of a manifold's user data while a one-way platform blocks the body.
const BLOCKING: u32 = 1;

/// What anydown knows of one collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Surface {
    /// The material, with its directions in the collider's frame.
    material: Material,
    groups: Groups,
    /// The groups that the collider passes through.
    ignores: Groups,
    /// The id of the actor that the collider is a part of, if any.
    actor: Option<u64>,
}

impl Surface {
    fn material_in_world(&self, collider: &Collider) -> Material {
        self.material.placed(&from_rapier(collider.position()))
    }
}

/// The physics materials and collision groups of rapier's colliders.
///
/// Give it to [`RapierCollision::surfaces`](crate::RapierCollision::surfaces), and characters obey
/// them. Step rapier with it as the hooks, and bodies do too. If you have hooks of your own, call
/// these from them.
///
/// ```
/// use anydown::glam::Vec3;
/// use anydown::{Groups, Material};
/// use anydown_rapier::Surfaces;
/// use anydown_rapier::rapier3d::prelude::*;
///
/// let mut world = PhysicsWorld::new();
/// let floor = world.insert_collider(ColliderBuilder::cuboid(9.0, 0.5, 9.0), None);
/// let body = RigidBodyBuilder::dynamic().translation(Vec3::Y);
/// let (parcel, _) = world.insert(body, ColliderBuilder::cuboid(0.5, 0.5, 0.5));
/// let mut belt = Material::default();
/// belt.belt = Vec3::X * 2.0;
/// let mut surfaces = Surfaces::default();
/// surfaces.set(&mut world.colliders, floor, belt, Groups::NONE)?;
/// for _ in 0..60 {
///     world.step_with_events(&surfaces, &());
/// }
/// assert!((world.bodies[parcel].linvel().x - 2.0).abs() < 0.01);
/// # Ok::<(), anydown::Invalid>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Surfaces {
    /// The surfaces, by the index and the generation of their collider's handle.
    by_collider: BTreeMap<(u32, u32), Surface>,
}

impl Surfaces {
    /// Gives a collider its groups and its material, whose directions are in the collider's frame.
    /// This switches on the collider's hooks if the material needs them. It does nothing if there is
    /// no such collider.
    ///
    /// # Errors
    /// Returns an error if the material is invalid.
    pub fn set(
        &mut self,
        colliders: &mut ColliderSet,
        handle: ColliderHandle,
        material: Material,
        groups: Groups,
    ) -> Result<(), Invalid> {
        material.check()?;
        if colliders.contains(handle) {
            self.insert(colliders, handle, material, groups);
        }
        Ok(())
    }

    /// Forgets a collider. Call this when you remove one that you have passed to [`Self::set`].
    pub fn remove(&mut self, handle: ColliderHandle) {
        self.by_collider.remove(&handle.into_raw_parts());
    }

    /// Does what [`Self::set`] does, for a collider that exists and a valid material.
    pub(crate) fn insert(
        &mut self,
        colliders: &mut ColliderSet,
        handle: ColliderHandle,
        material: Material,
        groups: Groups,
    ) {
        let surface = Surface {
            material,
            groups,
            ..Surface::default()
        };
        if surface == Surface::default() {
            self.remove(handle);
            return;
        }
        self.by_collider.insert(handle.into_raw_parts(), surface);
        if material != Material::default() {
            add_hooks(&mut colliders[handle], ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
        if material.one_way.is_some() {
            add_hooks(&mut colliders[handle], ActiveHooks::FILTER_CONTACT_PAIRS);
        }
    }

    /// Marks a collider as a part of an actor that passes through these groups. Returns whether
    /// that has changed anything.
    pub(crate) fn set_actor(
        &mut self,
        colliders: &mut ColliderSet,
        handle: ColliderHandle,
        actor: u64,
        ignores: Groups,
    ) -> bool {
        let surface = Surface {
            material: Material::default(),
            groups: Groups::CHARACTERS,
            ignores,
            actor: Some(actor),
        };
        let has_changed =
            self.by_collider.insert(handle.into_raw_parts(), surface) != Some(surface);
        if has_changed {
            add_hooks(&mut colliders[handle], ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        has_changed
    }

    /// Returns a collider's material, with its directions in the collider's frame.
    pub fn material(&self, handle: ColliderHandle) -> Material {
        self.get(handle).material
    }

    /// Returns the groups that a collider is in.
    pub fn groups(&self, handle: ColliderHandle) -> Groups {
        self.get(handle).groups
    }

    fn get(&self, handle: ColliderHandle) -> Surface {
        let surface = self.by_collider.get(&handle.into_raw_parts());
        surface.copied().unwrap_or_default()
    }
}

fn add_hooks(collider: &mut Collider, hooks: ActiveHooks) {
    collider.set_active_hooks(collider.active_hooks() | hooks);
}

/// Returns the velocity of a collider's body at `point`.
fn velocity_at(bodies: &RigidBodySet, collider: &Collider, point: Vec3) -> Vec3 {
    let body = collider.parent().and_then(|handle| bodies.get(handle));
    body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point))
}

impl PhysicsHooks for Surfaces {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let passes_through = |own: ColliderHandle, other: ColliderHandle| {
            let surface = self.get(other);
            if self.get(own).ignores.intersects(surface.groups) {
                return true;
            }
            let platform = &context.colliders[other];
            surface
                .material_in_world(platform)
                .one_way
                .is_some_and(|direction| {
                    let collider = &context.colliders[own];
                    let point = collider.translation();
                    let velocity = velocity_at(context.bodies, collider, point)
                        - velocity_at(context.bodies, platform, point);
                    OneWay::is_rushing_through(direction, velocity)
                })
        };
        let actor = self.get(context.collider1).actor;
        let is_one_actor = actor.is_some() && actor == self.get(context.collider2).actor;
        let is_skipped = is_one_actor
            || passes_through(context.collider1, context.collider2)
            || passes_through(context.collider2, context.collider1);
        (!is_skipped).then_some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let bodies = context.bodies;
        let first = &context.colliders[context.collider1];
        let second = &context.colliders[context.collider2];
        let first_surface = self.get(context.collider1);
        let second_surface = self.get(context.collider2);
        let first_material = first_surface.material_in_world(first);
        let second_material = second_surface.material_in_world(second);
        let Some(manifold) = context.rigid_mut() else {
            return;
        };
        let normal = *manifold.normal;
        let velocity =
            |point| velocity_at(bodies, second, point) - velocity_at(bodies, first, point);
        if let Some(direction) = first_material.one_way {
            apply_one_way(manifold, direction, normal, velocity);
        }
        if let Some(direction) = second_material.one_way {
            apply_one_way(manifold, direction, -normal, |point| -velocity(point));
        }

        // A hull or a kinematic capsule has no friction. Its controller obeys the material.
        let has_controller = |surface: &Surface, collider: &Collider| {
            surface.actor.is_some() && collider.friction() == 0.0
        };
        if has_controller(&first_surface, first) || has_controller(&second_surface, second) {
            return;
        }
        let material = ContactMaterial::new(&first_material, &second_material, normal);
        *manifold.friction = material.friction.unwrap_or(*manifold.friction);
        *manifold.restitution = manifold.restitution.max(material.bounce);
        for contact in manifold.solver_contacts.iter_mut() {
            contact.tangent_velocity += material.belt;
        }
    }
}

/// Drops the contacts of a body that is passing through a one-way platform. `normal` points from the
/// platform to the body, and `velocity_at` is relative to the platform.
fn apply_one_way(
    manifold: &mut ModifiableManifold<'_>,
    direction: Vec3,
    normal: Vec3,
    velocity_at: impl Fn(Vec3) -> Vec3,
) {
    let previous = match *manifold.user_data {
        BLOCKING => OneWay::Blocking,
        _ => OneWay::Passing,
    };
    let contacts = manifold.solver_contacts.iter();
    let state =
        contacts
            .min_by(|a, b| a.dist.total_cmp(&b.dist))
            .map_or(OneWay::Passing, |deepest| {
                previous.next(
                    direction,
                    normal,
                    -deepest.dist,
                    velocity_at(deepest.anchor1),
                )
            });
    if state == OneWay::Blocking {
        *manifold.user_data = BLOCKING;
    } else {
        *manifold.user_data = 0;
        manifold.solver_contacts.clear();
    }
}
