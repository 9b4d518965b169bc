//! Avian's colliders as a controller sees them.
//!
//! Avian says which are near, where they are and how they move. Distances are measured by anydown,
//! on its own copy of each shape: a walker needs normals that are exact, and parry's come from a search.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use anydown::space::{Motion, Moving};
use anydown::{Placement, Pose, glam};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::actors::HullOf;
use super::ground::{GroundPiece, Tiled};
use super::trace::Traced;
use crate::{ToBevy, to_anydown};

/// The fastest that a body is expected to move, in metres a second, when looking back or ahead in time.
const FASTEST: f32 = 150.0;

/// On a collider: a skater who leaves it stays in line with it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Vert;

#[derive(QueryData)]
struct Obstacle {
    shape: &'static Traced,
    layers: &'static CollisionLayers,
    is_vert: Has<Vert>,
    piece: Option<&'static GroundPiece>,
    attachment: Option<(&'static ColliderOf, &'static ColliderTransform)>,
    own_pose: Option<(&'static Position, &'static Rotation)>,
}

#[derive(QueryData)]
struct Body {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    velocity: &'static LinearVelocity,
    spin: &'static AngularVelocity,
    center: Option<&'static ComputedCenterOfMass>,
}

type IsSolid = (
    Or<(With<Collider>, With<Tiled>)>,
    Without<Sensor>,
    Without<ColliderDisabled>,
    Without<HullOf>,
);

/// Says which entity a collider belongs to.
#[derive(SystemParam)]
pub(super) struct Owners<'w, 's> {
    pieces: Query<'w, 's, &'static GroundPiece>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Owners<'_, '_> {
    /// Whether `collider`, or the ground that it was made for, is `owner` or one of its descendants.
    pub(super) fn belongs_to(&self, collider: Entity, owner: Entity) -> bool {
        let entity = self
            .pieces
            .get(collider)
            .map_or(collider, |piece| piece.ground);
        entity == owner
            || self
                .parents
                .iter_ancestors(entity)
                .any(|ancestor| ancestor == owner)
    }
}

/// What [`AvianCollision`] reads.
#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    obstacles: Query<'w, 's, Obstacle, IsSolid>,
    endless: Query<'w, 's, Entity, With<Tiled>>,
    bodies: Query<'w, 's, Body, (Without<HullOf>, Without<RigidBodyDisabled>)>,
    owners: Owners<'w, 's>,
}

/// Every collider that is not a sensor, and is not disabled or on a disabled body. Avian holds one moment,
/// so bodies are posed at other times from their velocities, which is good for a tick or so.
#[derive(Clone, Copy)]
pub struct AvianCollision<'a> {
    colliders: &'a Colliders<'a, 'a>,
    now: f64,
    layers: CollisionLayers,
    excluded: Option<Entity>,
}

impl Colliders<'_, '_> {
    /// Given that avian's bodies are where they are at `now` seconds of scene time.
    pub fn at(&self, now: f64) -> AvianCollision<'_> {
        AvianCollision {
            colliders: self,
            now,
            layers: CollisionLayers::ALL,
            excluded: None,
        }
    }
}

/// Where a collider is at some time.
struct Posed {
    moving: Moving,
    is_loose: bool,
}

impl AvianCollision<'_> {
    /// Only what something with these layers collides with.
    #[must_use]
    pub fn layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Without the colliders of `entity` and of its descendants, such as a character's own.
    #[must_use]
    pub fn excluding(self, entity: Entity) -> Self {
        Self {
            excluded: Some(entity),
            ..self
        }
    }

    /// The collider that a surface from this collision names.
    pub fn collider(surface: SurfaceId) -> Option<Entity> {
        Entity::try_from_bits(surface.0)
    }

    /// None if the collider is not one that this collision meets.
    fn posed(&self, collider: Entity, time: f64) -> Option<Posed> {
        let obstacle = self.colliders.obstacles.get(collider).ok()?;
        let is_excluded = |owner| self.colliders.owners.belongs_to(collider, owner);
        if !obstacle.layers.interacts_with(self.layers) || self.excluded.is_some_and(is_excluded) {
            return None;
        }
        // A child collider's own position is a step old.
        let (body, offset) = match (obstacle.piece, obstacle.attachment) {
            (Some(piece), _) => (piece.body, piece.pose),
            (None, Some((of, _))) if of.body == collider => (collider, Pose::IDENTITY),
            (None, Some((of, offset))) => {
                (of.body, Pose::new(offset.translation, offset.rotation.0))
            }
            (None, None) => {
                let (position, rotation) = obstacle.own_pose?;
                return Some(Posed {
                    moving: Moving::still(Pose::new(position.0, rotation.0)),
                    is_loose: false,
                });
            }
        };
        let body = self.colliders.bodies.get(body).ok()?;
        let seconds = (time - self.now) as f32;
        let center = to_anydown(body.center.map_or(Vec3::ZERO, |center| center.0));
        let [velocity, spin] = [body.velocity.0, body.spin.0].map(to_anydown);
        let mut pose = Pose::new(body.position.0, body.rotation.0);
        let pivot = pose.to_world(center) + velocity * seconds;
        if spin != glam::Vec3::ZERO || velocity != glam::Vec3::ZERO {
            let spinning =
                Placement::from(pose).moving(Motion::default().spin(spin.map(f32::to_degrees)));
            pose.rotation = spinning.at_time(f64::from(seconds)).pose.rotation;
            pose.position = pivot - pose.rotation * center;
        }
        let pose = pose.then(&offset);
        let moving = Moving {
            pose,
            velocity: velocity + spin.cross(pose.position - pivot),
            spin,
        };
        Some(Posed {
            moving,
            is_loose: body.kind.is_dynamic(),
        })
    }

    /// Calls `visit` with each collider near the way from `a` to `b`, its pose, and what turns a hit on it into one in the world.
    fn each(
        &self,
        [a, b]: [glam::Vec3; 2],
        margin: f32,
        time: f64,
        mut visit: impl FnMut(&Traced, &Pose, &dyn Fn(Hit) -> Hit),
    ) {
        let mut visit_entity = |entity: Entity| {
            let Some(Posed { moving, is_loose }) = self.posed(entity, time) else {
                return;
            };
            let Ok(obstacle) = self.colliders.obstacles.get(entity) else {
                return;
            };
            visit(obstacle.shape, &moving.pose, &|mut hit| {
                hit.point = moving.pose.to_world(hit.point);
                hit.normal = moving.pose.rotation * hit.normal;
                hit.surface = SurfaceId(entity.to_bits());
                hit.velocity = moving.velocity_at(hit.point);
                hit.vert = obstacle.is_vert;
                hit.loose = is_loose;
                hit
            });
        };
        for entity in &self.colliders.endless {
            visit_entity(entity);
        }
        let margin = margin + FASTEST * (time - self.now).abs().min(0.1) as f32;
        let region = ColliderAabb::from_min_max(
            (a.min(b) - margin).to_bevy(),
            (a.max(b) + margin).to_bevy(),
        );
        self.colliders
            .spatial
            .aabb_intersections_with_aabb_callback(region, |entity| {
                visit_entity(entity);
                true
            });
    }
}

impl Collision for AvianCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit)) {
        self.each(
            [capsule.a, capsule.b],
            capsule.radius + reach,
            time,
            |shape, pose, to_world| {
                let local = Capsule {
                    a: pose.to_local(capsule.a),
                    b: pose.to_local(capsule.b),
                    ..*capsule
                };
                shape.contacts(&local, reach, &mut |hit| found(to_world(hit)));
            },
        );
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let mut first: Option<Hit> = None;
        self.each(
            [ray.origin, ray.at(ray.length.min(1e6))],
            ray.radius,
            time,
            |shape, pose, to_world| {
                let local = Ray::new(
                    pose.to_local(ray.origin),
                    pose.rotation.conjugate() * ray.direction,
                    first.map_or(ray.length, |hit| hit.distance),
                );
                first = shape
                    .cast(&local.radius(ray.radius))
                    .map(to_world)
                    .or(first);
            },
        );
        first
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.posed(Self::collider(surface)?, time)
            .map(|posed| posed.moving)
    }

    fn way_out(&self, point: glam::Vec3, time: f64) -> Option<glam::Vec3> {
        let mut way = None;
        self.each([point; 2], 0.0, time, |shape, pose, _| {
            way = shape
                .way_out(pose.to_local(point))
                .map(|out| pose.rotation * out)
                .or(way)
        });
        way
    }
}
