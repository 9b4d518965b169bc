//! Edits avian's contacts within its step, for surface materials and for the bodies of actors.
//!
//! Avian allows only one set of collision hooks, which is left free for the game.

use anydown::collision::Material;
use anydown::{Pose, glam};
use anydown_bodies::{ContactMaterial, OneWay};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::gravity::BodyState;
use super::proxy::Proxy;
use super::rollback::Generated;
use super::{ActorBody, SurfaceGroups, SurfaceMaterial};
use crate::surroundings::is_within;
use crate::{Actor, ToBevy, to_anydown};

/// The separation that makes avian's solver ignore a contact, in metres.
const IGNORED_SEPARATION: f32 = 1000.0;
/// The widest gap at which avian resolves a contact of an actor's capsule with a dynamic body, in
/// radii. A wider, speculative one would deflect a fast body that only flies past. The exchange of
/// momentum before the step has already stopped one that would hit.
const MAX_CAPSULE_GAP_RADII: f32 = 0.25;

/// The systems that change the contacts after avian's narrow phase.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ContactSystems;

/// Removes the new pairs of an actor's body that anydown handles: those of a capsule with
/// another actor's body, those within one ragdoll, and those with no dynamic body.
pub(super) fn remove_needless_pairs(
    actor_bodies: Query<(&ActorBody, Has<Proxy>)>,
    kinds: Query<&RigidBody>,
    mut graph: ResMut<ContactGraph>,
) {
    if actor_bodies.is_empty() {
        return;
    }
    let is_dynamic = |body: Option<Entity>| {
        body.is_some_and(|body| kinds.get(body).is_ok_and(RigidBody::is_dynamic))
    };
    let mut needless = Vec::new();
    for pair in graph.iter_active().filter(|pair| !pair.is_touching()) {
        let colliders = [pair.collider1, pair.collider2];
        let is_needless = match colliders.map(|collider| actor_bodies.get(collider).ok()) {
            [Some((_, true)), Some(_)] | [Some(_), Some((_, true))] => true,
            [Some((first, _)), Some((second, _))] => first == second,
            [None, None] => false,
            _ => !is_dynamic(pair.body1) && !is_dynamic(pair.body2),
        };
        if is_needless {
            needless.push(colliders);
        }
    }
    for [first, second] in needless {
        graph.remove_edge(first, second);
    }
}

#[derive(QueryData)]
struct ColliderData {
    entity: Entity,
    rotation: &'static Rotation,
    capsule: Option<&'static Proxy>,
    material: Option<&'static SurfaceMaterial>,
    groups: Option<&'static SurfaceGroups>,
    generated: Option<&'static Generated>,
    actor_body: Option<&'static ActorBody>,
}

impl ColliderDataItem<'_, '_> {
    /// Returns the collider's material, with its directions in the world. An invalid one is ignored.
    fn world_material(&self) -> Material {
        let pose = Pose::new(Vec3::ZERO, self.rotation.0);
        let material = self.material.filter(|material| material.check().is_ok());
        material.map_or_else(Material::default, |material| material.placed(&pose))
    }
}

#[derive(SystemParam)]
pub(super) struct ContactRules<'w, 's> {
    colliders: Query<'w, 's, ColliderData>,
    bodies: Query<'w, 's, (&'static RigidBody, &'static BodyState)>,
    actors: Query<'w, 's, &'static Actor>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl ContactRules<'_, '_> {
    /// Returns the acceleration that the field gives `body`, or `None` if it is not dynamic.
    fn field_acceleration(&self, body: Option<Entity>) -> Option<Vec3> {
        let (kind, state) = self.bodies.get(body?).ok()?;
        kind.is_dynamic().then_some(state.field_acceleration)
    }

    /// Returns whether `other` is ground that is on `body` or under it, as a ship's deck is.
    fn is_own_ground(&self, body: Option<Entity>, other: &ColliderDataItem) -> bool {
        let ground = other.generated.filter(|_| other.actor_body.is_none());
        (body.zip(ground))
            .is_some_and(|(body, ground)| is_within(ground.owner, body, &self.parents))
    }

    /// Returns whether `body` is an actor's, and `other` is that actor's own or in a group that it
    /// ignores.
    fn ignores(&self, body: &ColliderDataItem, other: &ColliderDataItem) -> bool {
        let Some(&ActorBody { actor }) = body.actor_body else {
            return false;
        };
        let groups = other.groups.copied().unwrap_or_default().0;
        let is_ignored = |actor: &Actor| actor.character.ignores.intersects(groups);
        let owner = other
            .generated
            .map_or(other.entity, |generated| generated.owner);
        self.actors.get(actor).is_ok_and(is_ignored) || is_within(owner, actor, &self.parents)
    }
}

/// Applies friction, belts, bounce, one-way platforms and ignored groups to the touching pairs.
pub(super) fn modify_contacts(rules: ContactRules, mut graph: ResMut<ContactGraph>) {
    for pair in graph.iter_active_touching_mut() {
        let Ok([first, second]) = rules.colliders.get_many([pair.collider1, pair.collider2]) else {
            continue;
        };
        if rules.ignores(&first, &second)
            || rules.ignores(&second, &first)
            || rules.is_own_ground(pair.body1, &second)
            || rules.is_own_ground(pair.body2, &first)
        {
            pair.manifolds.iter_mut().for_each(disable);
            continue;
        }
        let accelerations = [pair.body1, pair.body2].map(|body| rules.field_acceleration(body));
        let capsule = first.capsule.or(second.capsule);
        let other_acceleration = accelerations[usize::from(first.capsule.is_some())];
        if let Some(capsule) = capsule
            && other_acceleration.is_some()
        {
            disable_beyond(
                capsule.radius() * MAX_CAPSULE_GAP_RADII,
                &mut pair.manifolds,
            );
        }
        let materials = [first.world_material(), second.world_material()];
        if materials == [Material::default(); 2] {
            continue;
        }
        // An actor's capsule has no friction and no bounce, because its controller has.
        let has_capsule = capsule.is_some();
        apply_materials(&materials, has_capsule, &mut pair.manifolds);
        if materials.iter().any(|material| material.bounce > 0.0) {
            let [first, second] = accelerations.map(Option::unwrap_or_default);
            predict_impact_speeds(second - first, &mut pair.manifolds);
        }
    }
}

fn apply_materials(
    materials: &[Material; 2],
    has_capsule: bool,
    manifolds: &mut [ContactManifold],
) {
    let [first, second] = materials;
    let points = || manifolds.iter().flat_map(|manifold| &manifold.points);
    let depth = points()
        .map(|point| point.penetration)
        .fold(f32::MIN, f32::max);
    // The impulses that the solver starts from say whether the contact held in the last step.
    let last_state = if points().any(|point| point.warm_start_normal_impulse > 0.0) {
        OneWay::Blocking
    } else {
        OneWay::Passing
    };
    for manifold in manifolds {
        // The normal points from the first collider to the second.
        let normal = to_anydown(manifold.normal);
        let speeds = manifold.points.iter().map(|point| point.normal_speed);
        let separating_speed = speeds.fold(0.0, f32::min);
        let is_passed = |material: &Material, outward: glam::Vec3| {
            material.one_way.is_some_and(|direction| {
                let velocity = outward * separating_speed;
                last_state.next(direction, outward, depth, velocity) == OneWay::Passing
            })
        };
        if is_passed(first, normal) || is_passed(second, -normal) {
            disable(manifold);
        } else if !has_capsule {
            let combined = ContactMaterial::new(first, second, normal);
            manifold.friction = combined.friction.unwrap_or(manifold.friction);
            manifold.restitution = manifold.restitution.max(combined.bounce);
            manifold.tangent_velocity -= combined.belt.to_bevy();
        }
    }
}

/// Replaces each speed of approach with the one at the moment of impact. Avian bounces a body at the
/// speed that it had before the step, which loses what it gains in falling the rest of the way.
fn predict_impact_speeds(relative_acceleration: Vec3, manifolds: &mut [ContactManifold]) {
    for manifold in manifolds {
        let closing_acceleration = -relative_acceleration.dot(manifold.normal);
        for point in &mut manifold.points {
            let gap = -point.penetration;
            if point.normal_speed < 0.0 && (0.0..IGNORED_SEPARATION).contains(&gap) {
                let squared = point.normal_speed.powi(2) + 2.0 * closing_acceleration * gap;
                point.normal_speed = -squared.max(0.0).sqrt();
            }
        }
    }
}

/// Disables each manifold whose gap is wider than `max_gap` metres.
fn disable_beyond(max_gap: f32, manifolds: &mut [ContactManifold]) {
    for manifold in manifolds {
        if manifold
            .points
            .iter()
            .all(|point| -point.penetration > max_gap)
        {
            disable(manifold);
        }
    }
}

fn disable(manifold: &mut ContactManifold) {
    for point in &mut manifold.points {
        point.penetration = -IGNORED_SEPARATION;
        point.warm_start_normal_impulse = 0.0;
        point.warm_start_tangent_impulse = Vec2::ZERO;
    }
}
