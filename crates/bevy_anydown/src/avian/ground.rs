//! Rigid bodies and colliders for [`Ground`].
//!
//! Before each of avian's steps:
//! 1. [`sync_bodies`] gives each solid a static body, with a child collider for each of its pieces.
//! 2. [`update_tiles`] streams triangle meshes of endless ground round the dynamic bodies.
//! 3. [`move_bodies`] drives the bodies of moving ground as kinematic ones.

use std::collections::BTreeMap;

use anydown::{Pose, Solid};
use anydown_bodies::{EndlessGround, Tile};
use avian3d::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::exact_shape::{ExactShape, IgnoredByActors};
use super::{Vert, shapes};
use crate::{GravityWorld, Ground, ToBevy, to_anydown};

/// A stationary body is put back if it is farther than this from its solid, in metres or in
/// quaternion components.
const POSE_TOLERANCE: f32 = 1e-4;

/// Marks the rigid body of a [`Ground`]. The body has no parent, so that only its solid moves it.
#[derive(Component)]
pub(super) struct GroundBody {
    ground: Entity,
    /// The index of the ground's solid in the level.
    solid_index: usize,
    key: BodyKey,
}

/// What a body was built from. The body is rebuilt when its key changes.
#[derive(Clone, Copy, PartialEq)]
struct BodyKey {
    solid_version: u64,
    layers: CollisionLayers,
}

/// Marks one piece of a [`Ground`], which is a child of the ground's body.
#[derive(Component)]
pub(super) struct GroundPiece {
    pub(super) ground: Entity,
    pub(super) body: Entity,
    /// The piece's pose in the body's frame.
    pub(super) pose: Pose,
}

/// Marks an endless piece, which no single collider can cover. It has tiles wherever bodies are.
#[derive(Component)]
pub(super) struct TiledGround {
    ground: EndlessGround,
    colliders: BTreeMap<Tile, Entity>,
}

type EnabledGround = (
    With<Ground>,
    Without<ColliderDisabled>,
    Without<RigidBodyDisabled>,
);

/// Gives one body to each [`Ground`] that collides and is enabled, and despawns stale bodies.
pub(super) fn sync_bodies(
    world: Res<GravityWorld>,
    enabled_ground: Query<Option<&CollisionLayers>, EnabledGround>,
    mut bodies: Query<(Entity, &mut GroundBody)>,
    mut commands: Commands,
) {
    let solids = &world.level().scene.solids;
    // This is `None` for a solid that needs no body.
    let key_of = |index: usize| {
        if !solids[index].collides {
            return None;
        }
        let ground = world.solids[index];
        let layers = enabled_ground.get(ground).ok()?;
        Some(BodyKey {
            solid_version: world.cache.solid_version(ground)?,
            layers: layers.copied().unwrap_or_default(),
        })
    };
    let mut has_body = vec![false; solids.len()];
    for (entity, mut body) in &mut bodies {
        match world.solids.binary_search(&body.ground) {
            Ok(index) if key_of(index) == Some(body.key) => {
                body.solid_index = index;
                has_body[index] = true;
            }
            _ => commands.entity(entity).despawn(),
        }
    }
    for (index, solid) in solids.iter().enumerate() {
        if !has_body[index]
            && let Some(key) = key_of(index)
        {
            let body = GroundBody {
                ground: world.solids[index],
                solid_index: index,
                key,
            };
            spawn_body(body, solid, world.time(), &mut commands);
        }
    }
}

fn spawn_body(ground_body: GroundBody, solid: &Solid, time: f64, commands: &mut Commands) {
    let ground = ground_body.ground;
    let layers = ground_body.key.layers;
    let transform = solid.placement.at_time(time).pose.to_bevy();
    let body = commands
        .spawn((
            ground_body,
            RigidBody::Static,
            transform,
            Position(transform.translation),
            Rotation(transform.rotation),
        ))
        .id();
    for (pose, piece) in anydown_bodies::collider_pieces(solid) {
        let common = (
            ChildOf(body),
            pose.to_bevy(),
            GroundPiece { ground, body, pose },
            layers,
        );
        let mut entity = if let Some(endless) = EndlessGround::new(&piece) {
            let tiled = TiledGround {
                ground: endless,
                colliders: BTreeMap::new(),
            };
            commands.spawn((common, ExactShape::from_solid(piece, None), tiled))
        } else if let Some(collider) = shapes::ground_collider(&piece) {
            let exact_shape = ExactShape::from_solid(piece, Some(&collider));
            commands.spawn((common, exact_shape, collider))
        } else {
            continue;
        };
        entity.insert_if(Vert, || solid.vert);
    }
}

/// Adds the tiles of endless ground that dynamic bodies can reach in this tick, and removes the
/// tiles that they have left.
pub(super) fn update_tiles(
    world: Res<GravityWorld>,
    mut pieces: Query<(&GroundPiece, &CollisionLayers, &mut TiledGround)>,
    ground_bodies: Query<&GroundBody>,
    colliders: Query<(&ColliderAabb, &ColliderOf)>,
    bodies: Query<(&RigidBody, &LinearVelocity)>,
    mut commands: Commands,
) {
    for (piece, &layers, mut tiled) in &mut pieces {
        let Ok(ground_body) = ground_bodies.get(piece.body) else {
            continue;
        };
        let solid = world.level().scene.solids[ground_body.solid_index]
            .placement
            .at_time(world.time());
        let piece_pose = solid.pose.then(&piece.pose);
        // The centre, in the piece's frame, and the radius of the space that each collider can reach.
        let mut bounding_spheres = Vec::new();
        for (bounds, attachment) in &colliders {
            let Ok((RigidBody::Dynamic, velocity)) = bodies.get(attachment.body) else {
                continue;
            };
            let center = to_anydown(bounds.min.midpoint(bounds.max));
            let relative_speed = to_anydown(velocity.0).distance(solid.velocity_at(center));
            let radius = bounds.min.distance(bounds.max) * 0.5 + relative_speed * world.dt as f32;
            bounding_spheres.push((piece_pose.to_local(center), radius));
        }
        let changes = tiled.ground.follow(&bounding_spheres);
        for tile in &changes.removed {
            if let Some(entity) = tiled.colliders.remove(tile) {
                commands.entity(entity).despawn();
            }
        }
        for (tile, origin, triangles) in changes.added {
            let Some(collider) = shapes::trimesh_collider(triangles) else {
                continue;
            };
            let transform = piece.pose.then(&Pose::at(origin)).to_bevy();
            let entity = commands.spawn((
                ChildOf(piece.body),
                transform,
                collider,
                layers,
                IgnoredByActors,
            ));
            tiled.colliders.insert(tile, entity.id());
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct GroundBodyData {
    entity: Entity,
    ground: &'static GroundBody,
    kind: &'static RigidBody,
    position: &'static mut Position,
    rotation: &'static mut Rotation,
    velocity: &'static mut LinearVelocity,
    angular_velocity: &'static mut AngularVelocity,
}

/// Gives the body of moving ground the velocity that takes it to its pose at the end of the tick.
///
/// A body that has moved once stays kinematic.
pub(super) fn move_bodies(
    world: Res<GravityWorld>,
    mut bodies: Query<GroundBodyData>,
    mut commands: Commands,
) {
    let time = world.time();
    for mut body in &mut bodies {
        let placement = &world.level().scene.solids[body.ground.solid_index].placement;
        let start = placement.at_time(time).pose.to_bevy();
        let is_in_place = body
            .position
            .0
            .abs_diff_eq(start.translation, POSE_TOLERANCE)
            && body.rotation.0.abs_diff_eq(start.rotation, POSE_TOLERANCE);
        let is_at_rest = body.velocity.0 == Vec3::ZERO && body.angular_velocity.0 == Vec3::ZERO;
        if placement.is_still() && is_in_place && is_at_rest {
            continue;
        }
        if body.kind.is_static() {
            commands.entity(body.entity).insert((
                RigidBody::Kinematic,
                SleepingDisabled,
                CenterOfMass::ZERO,
                NoAutoCenterOfMass,
            ));
        }
        let end = placement.at_time(time + world.dt).pose.to_bevy();
        body.position.0 = start.translation;
        body.rotation.0 = start.rotation;
        body.velocity.0 = (end.translation - start.translation) / world.dt as f32;
        body.angular_velocity.0 = placement.at_time(time + world.dt * 0.5).spin.to_bevy();
    }
}
