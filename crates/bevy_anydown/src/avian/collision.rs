//! Avian's colliders as a controller sees them.
//!
//! Avian says which are near, where they are and how they move. Distances are measured by anydown,
//! on its own copy of each shape: a walker needs normals that are exact, and parry's come from a search.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId, World};
use anydown::space::Moving;
use anydown::{Pose, glam};
use avian3d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::actors::HullOf;
use super::shapes::to_solids;
use crate::{ToBevy, to_anydown};

/// The fastest that a body is expected to move, in metres a second, when looking back or ahead in time.
const FASTEST: f32 = 150.0;

/// On a collider: a skater who leaves it stays in line with it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Vert;

/// A collider's shape, in its own frame.
#[derive(Component)]
pub(super) struct Traced(pub(super) World);

/// On the collider of a piece of ground, whose `Traced` is the piece itself and not its triangles.
#[derive(Component)]
pub(super) struct Original;

type Copied = (Changed<Collider>, Without<Original>, Without<HullOf>);

pub(super) fn trace(changed: Query<(Entity, &Collider), Copied>, mut commands: Commands) {
    for (entity, collider) in &changed {
        let mut solids = Vec::new();
        to_solids(&**collider.shape_scaled(), Pose::IDENTITY, &mut solids);
        commands.entity(entity).try_insert(Traced(World::new(&solids).unwrap_or_default()));
    }
}

type Placed<'a> =
    (&'a Traced, &'a Position, &'a Rotation, &'a CollisionLayers, Option<&'a ColliderOf>, Has<Vert>);
type Solid = (Without<Sensor>, Without<ColliderDisabled>, Without<HullOf>);
type Body<'a> = (
    &'a RigidBody,
    &'a Position,
    &'a Rotation,
    &'a LinearVelocity,
    &'a AngularVelocity,
    Option<&'a ComputedCenterOfMass>,
);

/// What [`AvianCollision`] reads.
#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    colliders: Query<'w, 's, (Placed<'static>, Option<&'static ColliderTransform>), Solid>,
    bodies: Query<'w, 's, Body<'static>, Without<HullOf>>,
}

/// Every collider that is not a sensor. Avian holds one moment, so bodies are posed at other times
/// from their velocities, which is good for a tick or so.
#[derive(Clone, Copy)]
pub struct AvianCollision<'a> {
    colliders: &'a Colliders<'a, 'a>,
    now: f64,
    layers: CollisionLayers,
}

impl Colliders<'_, '_> {
    /// Given that avian's bodies are where they are at `now` seconds of scene time.
    pub fn at(&self, now: f64) -> AvianCollision<'_> {
        AvianCollision { colliders: self, now, layers: CollisionLayers::ALL }
    }
}

impl AvianCollision<'_> {
    /// Only what something with these layers collides with.
    #[must_use]
    pub fn layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// The collider that a surface from this collision names.
    pub fn collider(surface: SurfaceId) -> Option<Entity> {
        Entity::try_from_bits(surface.0)
    }

    /// Also whether it is loose.
    fn posed(&self, collider: Entity, time: f64) -> Option<(Moving, bool)> {
        let ((_, position, rotation, _, of, _), offset) = self.colliders.colliders.get(collider).ok()?;
        let Some((kind, at, turn, velocity, spin, center)) =
            of.and_then(|of| self.colliders.bodies.get(of.body).ok())
        else {
            return Some((Moving::still(Pose::new(position.0, rotation.0)), false));
        };
        // A child collider's own position is a step old.
        let offset = offset
            .filter(|_| of.is_some_and(|of| of.body != collider))
            .map_or(Pose::IDENTITY, |offset| Pose::new(offset.translation, offset.rotation.0));
        let (seconds, center) =
            ((time - self.now) as f32, to_anydown(center.map_or(Vec3::ZERO, |center| center.0)));
        let (mut body, velocity, spin) =
            (Pose::new(at.0, turn.0), to_anydown(velocity.0), to_anydown(spin.0));
        let pivot = body.to_world(center) + velocity * seconds;
        if spin != glam::Vec3::ZERO || velocity != glam::Vec3::ZERO {
            body.rotation = glam::Quat::from_scaled_axis(spin * seconds) * body.rotation;
            body.position = pivot - body.rotation * center;
        }
        let pose = body.then(&offset);
        Some((
            Moving { pose, velocity: velocity + spin.cross(pose.position - pivot), spin },
            kind.is_dynamic(),
        ))
    }

    /// Calls `visit` with each collider near the way from `a` to `b`, its pose, and what turns a hit on it into one in the world.
    fn each(
        &self,
        [a, b]: [glam::Vec3; 2],
        margin: f32,
        time: f64,
        mut visit: impl FnMut(&World, &Pose, &dyn Fn(Hit) -> Hit),
    ) {
        let margin = margin + FASTEST * (time - self.now).abs().min(0.1) as f32;
        let region = ColliderAabb::from_min_max((a.min(b) - margin).to_bevy(), (a.max(b) + margin).to_bevy());
        self.colliders.spatial.aabb_intersections_with_aabb_callback(region, |entity| {
            let found = self
                .colliders
                .colliders
                .get(entity)
                .ok()
                .filter(|((.., layers, _, _), _)| layers.interacts_with(self.layers));
            if let Some((((Traced(shape), .., is_vert), _), (at, is_loose))) =
                found.zip(self.posed(entity, time))
            {
                visit(shape, &at.pose, &|mut hit| {
                    (hit.point, hit.normal, hit.surface) = (
                        at.pose.to_world(hit.point),
                        at.pose.rotation * hit.normal,
                        SurfaceId(entity.to_bits()),
                    );
                    (hit.velocity, hit.vert, hit.loose) = (at.velocity_at(hit.point), is_vert, is_loose);
                    hit
                });
            }
            true
        });
    }
}

impl Collision for AvianCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit)) {
        self.each([capsule.a, capsule.b], capsule.radius + reach, time, |shape, pose, to_world| {
            let local = Capsule { a: pose.to_local(capsule.a), b: pose.to_local(capsule.b), ..*capsule };
            shape.contacts(&local, reach, 0.0, &mut |hit| found(to_world(hit)));
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        self.each([ray.origin, ray.at(ray.length.min(1e6))], ray.radius, time, |shape, pose, to_world| {
            let local = Ray::new(
                pose.to_local(ray.origin),
                pose.rotation.conjugate() * ray.direction,
                first.map_or(ray.length, |hit| hit.distance),
            );
            first = shape.cast(&local.radius(ray.radius), 0.0).map(to_world).or(first);
        });
        first
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.posed(Self::collider(surface)?, time).map(|(at, _)| at)
    }

    fn way_out(&self, point: glam::Vec3, time: f64) -> Option<glam::Vec3> {
        let mut way = None;
        self.each([point; 2], 0.0, time, |shape, pose, _| {
            way = shape.way_out(pose.to_local(point), 0.0).map(|out| pose.rotation * out).or(way)
        });
        way
    }
}
