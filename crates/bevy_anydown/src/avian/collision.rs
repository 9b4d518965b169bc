//! Implements anydown's [`Collision`] trait, with its contact queries and shape casts, on avian's
//! colliders.
//!
//! 1. The broad phase is avian's: its spatial query finds the nearby colliders.
//! 2. Each collider's pose is extrapolated to the time of the query from its body's velocities.
//! 3. The narrow phase is anydown's, on its own [`ExactShape`] of the collider. A walker needs
//!    exact normals, and parry's come from an iterative search.

use anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use anydown::motion::Surroundings;
use anydown::space::{Motion, Moving};
use anydown::{Placement, Pose, glam};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::exact_shape::ExactShape;
use super::ground::{GroundPiece, TiledGround};
use super::hover::HoverBody;
use crate::{GravityWorld, ToBevy, to_anydown};

/// The top speed that the broad phase allows for when it queries another time, in metres per second.
const MAX_BODY_SPEED: f32 = 150.0;
/// The longest time for which the broad phase allows for that speed, in seconds.
const MAX_EXTRAPOLATION_TIME: f64 = 0.1;
/// The broad phase clips a ray to this length, in metres, so that its bounding box is finite.
const MAX_RAY_LENGTH: f32 = 1e6;

/// Marks a collider as a vert ramp: a skater who flies off its lip stays in line with it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Vert;

#[derive(QueryData)]
struct ColliderData {
    shape: &'static ExactShape,
    layers: &'static CollisionLayers,
    is_vert: Has<Vert>,
    piece: Option<&'static GroundPiece>,
    attachment: Option<(&'static ColliderOf, &'static ColliderTransform)>,
    own_pose: Option<(&'static Position, &'static Rotation)>,
}

#[derive(QueryData)]
struct BodyData {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    velocity: &'static LinearVelocity,
    angular_velocity: &'static AngularVelocity,
    local_center: Option<&'static ComputedCenterOfMass>,
}

type IsSolid = (
    Or<(With<Collider>, With<TiledGround>)>,
    Without<Sensor>,
    Without<ColliderDisabled>,
    Without<HoverBody>,
);

/// Looks up which entity a collider belongs to.
#[derive(SystemParam)]
pub(super) struct ColliderOwners<'w, 's> {
    pieces: Query<'w, 's, &'static GroundPiece>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl ColliderOwners<'_, '_> {
    /// Returns whether `collider`, or the ground that it was made for, is `owner` or one of its
    /// descendants.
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

/// A system parameter that reads avian's colliders. [`Self::at`] turns it into a [`Collision`].
#[derive(SystemParam)]
pub struct Colliders<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    solid_colliders: Query<'w, 's, ColliderData, IsSolid>,
    tiled_ground: Query<'w, 's, Entity, With<TiledGround>>,
    bodies: Query<'w, 's, BodyData, (Without<HoverBody>, Without<RigidBodyDisabled>)>,
    owners: ColliderOwners<'w, 's>,
}

/// Avian's colliders as a [`Collision`], without sensors, disabled colliders or those of disabled
/// bodies.
///
/// Avian holds the state of one moment. Poses at other times are extrapolated from velocities,
/// which is accurate for about a tick.
#[derive(Clone, Copy)]
pub struct AvianCollision<'a> {
    colliders: &'a Colliders<'a, 'a>,
    now: f64,
    layers: CollisionLayers,
    excluded: Option<Entity>,
}

impl Colliders<'_, '_> {
    /// Returns the collision, given that avian's current state is that of `now`, in seconds of
    /// scene time.
    pub fn at(&self, now: f64) -> AvianCollision<'_> {
        AvianCollision {
            colliders: self,
            now,
            layers: CollisionLayers::ALL,
            excluded: None,
        }
    }
}

/// A collider's pose and velocity at the time of a query.
struct ColliderState {
    moving: Moving,
    is_dynamic: bool,
}

impl AvianCollision<'_> {
    /// Keeps only the colliders that interact with `layers`.
    #[must_use]
    pub fn layers(self, layers: CollisionLayers) -> Self {
        Self { layers, ..self }
    }

    /// Leaves out the colliders of `entity` and of its descendants, such as a character's own.
    #[must_use]
    pub fn excluding(self, entity: Entity) -> Self {
        Self {
            excluded: Some(entity),
            ..self
        }
    }

    /// Returns the collider's entity for a surface that this collision has reported.
    pub fn collider(surface: SurfaceId) -> Option<Entity> {
        Entity::try_from_bits(surface.0)
    }

    /// Keeps only the colliders that the actor on `entity`, which has `layers`, collides with.
    pub(super) fn for_actor(self, entity: Entity, layers: Option<&CollisionLayers>) -> Self {
        self.layers(layers.copied().unwrap_or_default())
            .excluding(entity)
    }

    /// Returns the surroundings of this tick, with these colliders in place of the built-in collision.
    pub(super) fn surroundings<'a>(&'a self, world: &'a GravityWorld) -> Surroundings<'a> {
        Surroundings::new(&world.level().field, self, world.time(), world.dt)
    }

    /// Returns the state of the collider on `entity` at `time`, or `None` if it is filtered out.
    fn state_at(&self, entity: Entity, time: f64) -> Option<ColliderState> {
        let collider = self.colliders.solid_colliders.get(entity).ok()?;
        let is_excluded = |owner| self.colliders.owners.belongs_to(entity, owner);
        if !collider.layers.interacts_with(self.layers) || self.excluded.is_some_and(is_excluded) {
            return None;
        }
        // A child collider's own `Position` is a step old, so it is posed from its body.
        let (body, offset) = match (collider.piece, collider.attachment) {
            (Some(piece), _) => (piece.body, piece.pose),
            (None, Some((attachment, _))) if attachment.body == entity => (entity, Pose::IDENTITY),
            (None, Some((attachment, offset))) => (
                attachment.body,
                Pose::new(offset.translation, offset.rotation.0),
            ),
            (None, None) => {
                let (position, rotation) = collider.own_pose?;
                return Some(ColliderState {
                    moving: Moving::still(Pose::new(position.0, rotation.0)),
                    is_dynamic: false,
                });
            }
        };
        let body = self.colliders.bodies.get(body).ok()?;
        Some(ColliderState {
            moving: extrapolate(&body, &offset, (time - self.now) as f32),
            is_dynamic: body.kind.is_dynamic(),
        })
    }

    /// The broad phase: calls `visit` for each collider that may be within `margin` metres of the
    /// segment from `start` to `end` at `time`.
    fn visit_candidates(
        &self,
        start: glam::Vec3,
        end: glam::Vec3,
        margin: f32,
        time: f64,
        mut visit: impl FnMut(&Candidate),
    ) {
        let mut visit_entity = |entity: Entity| {
            if let Some(state) = self.state_at(entity, time)
                && let Ok(collider) = self.colliders.solid_colliders.get(entity)
            {
                visit(&Candidate {
                    entity,
                    shape: collider.shape,
                    state,
                    is_vert: collider.is_vert,
                });
            }
        };
        // Endless ground has no single collider for avian to find.
        for entity in &self.colliders.tiled_ground {
            visit_entity(entity);
        }
        let seconds = (time - self.now).abs().min(MAX_EXTRAPOLATION_TIME) as f32;
        let margin = margin + MAX_BODY_SPEED * seconds;
        let bounds = ColliderAabb::from_min_max(
            (start.min(end) - margin).to_bevy(),
            (start.max(end) + margin).to_bevy(),
        );
        self.colliders
            .spatial
            .aabb_intersections_with_aabb_callback(bounds, |entity| {
                visit_entity(entity);
                true
            });
    }
}

/// Returns the pose and velocity, `seconds` from now, of a collider at `offset` in its body's frame.
fn extrapolate(body: &BodyDataItem, offset: &Pose, seconds: f32) -> Moving {
    let local_center = to_anydown(body.local_center.map_or(Vec3::ZERO, |center| center.0));
    let velocity = to_anydown(body.velocity.0);
    let angular_velocity = to_anydown(body.angular_velocity.0);
    let mut body_pose = Pose::new(body.position.0, body.rotation.0);
    let center = body_pose.to_world(local_center) + velocity * seconds;
    if angular_velocity != glam::Vec3::ZERO || velocity != glam::Vec3::ZERO {
        let motion = Motion::default().spin(angular_velocity.map(f32::to_degrees));
        let spinning = Placement::from(body_pose).moving(motion);
        body_pose.rotation = spinning.at_time(f64::from(seconds)).pose.rotation;
        body_pose.position = center - body_pose.rotation * local_center;
    }
    let pose = body_pose.then(offset);
    Moving {
        pose,
        velocity: velocity + angular_velocity.cross(pose.position - center),
        spin: angular_velocity,
    }
}

/// A collider that the broad phase has found.
struct Candidate<'a> {
    entity: Entity,
    shape: &'a ExactShape,
    state: ColliderState,
    is_vert: bool,
}

impl Candidate<'_> {
    fn pose(&self) -> &Pose {
        &self.state.moving.pose
    }

    /// Converts a hit on the collider's shape to world space, and fills in what was hit.
    fn world_hit(&self, mut hit: Hit) -> Hit {
        hit.point = self.pose().to_world(hit.point);
        hit.normal = self.pose().rotation * hit.normal;
        hit.surface = SurfaceId(self.entity.to_bits());
        hit.velocity = self.state.moving.velocity_at(hit.point);
        hit.vert = self.is_vert;
        hit.loose = self.state.is_dynamic;
        hit
    }
}

impl Collision for AvianCollision<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, on_hit: &mut dyn FnMut(Hit)) {
        let margin = capsule.radius + reach;
        self.visit_candidates(capsule.a, capsule.b, margin, time, |candidate| {
            let local_capsule = Capsule {
                a: candidate.pose().to_local(capsule.a),
                b: candidate.pose().to_local(capsule.b),
                ..*capsule
            };
            candidate.shape.contacts(&local_capsule, reach, &mut |hit| {
                on_hit(candidate.world_hit(hit));
            });
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        let end = ray.at(ray.length.min(MAX_RAY_LENGTH));
        self.visit_candidates(ray.origin, end, ray.radius, time, |candidate| {
            let pose = candidate.pose();
            let local_ray = Ray::new(
                pose.to_local(ray.origin),
                pose.rotation.conjugate() * ray.direction,
                nearest.map_or(ray.length, |hit| hit.distance),
            );
            if let Some(hit) = candidate.shape.cast(&local_ray.radius(ray.radius)) {
                nearest = Some(candidate.world_hit(hit));
            }
        });
        nearest
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let state = self.state_at(Self::collider(surface)?, time)?;
        Some(state.moving)
    }

    fn depenetration(&self, point: glam::Vec3, time: f64) -> Option<glam::Vec3> {
        let mut depenetration = None;
        self.visit_candidates(point, point, 0.0, time, |candidate| {
            let pose = candidate.pose();
            if let Some(local) = candidate.shape.depenetration(pose.to_local(point)) {
                depenetration = Some(pose.rotation * local);
            }
        });
        depenetration
    }
}
