//! Rigid bodies and colliders for [`Ground`].
//!
//! Before each of avian's steps:
//! 1. [`sync_bodies`] gives each solid a static body, with a child collider for each of its pieces.
//! 2. [`update_tiles`] streams triangle meshes of endless ground round the dynamic bodies.
//! 3. [`move_bodies`] drives the bodies of moving ground as kinematic ones.

use std::collections::BTreeMap;

use anydown::{Pose, Solid};
use anydown_bodies::{EndlessGround, FrameStep, Tile};
use avian3d::prelude::*;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;

use super::exact_shape::IgnoredByActors;
use super::rollback::{Generated, Role};
use super::{SurfaceGroups, SurfaceMaterial, shapes};
use crate::{GravityWorld, Ground, ToBevy, to_anydown};

/// A stationary body is put back if it is farther than this from its solid, in metres or in
/// quaternion components.
const POSE_TOLERANCE: f32 = 1e-4;

/// Marks the rigid body of a [`Ground`]. The body has no parent, so that only its solid moves it.
#[derive(Component)]
pub(super) struct GroundBody {
    ground: Entity,
    key: BodyKey,
}

/// What a body was built from. The body is rebuilt when its key changes.
#[derive(Clone, Copy, PartialEq)]
struct BodyKey {
    solid_version: u64,
    layers: CollisionLayers,
}

/// What each collider of one piece of ground has. Actors meet ground in the built-in world instead.
#[derive(Bundle, Clone, Copy)]
struct PieceSurface {
    layers: CollisionLayers,
    material: SurfaceMaterial,
    groups: SurfaceGroups,
    is_in_world: IgnoredByActors,
}

/// An endless piece of ground, which no single collider can cover. It is a child of the ground's
/// body, and has tiles wherever dynamic bodies are.
#[derive(Component)]
pub(super) struct TiledPiece {
    ground: EndlessGround,
    /// The piece's index among those of its ground.
    index: usize,
    /// The piece's pose in the body's frame.
    pose: Pose,
    surface: PieceSurface,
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
    bodies: Query<(Entity, &GroundBody)>,
    mut commands: Commands,
) {
    // This is `None` for ground that needs no body.
    let key_of = |ground: Entity| {
        world.solid(ground).filter(|solid| solid.collides)?;
        let layers = enabled_ground.get(ground).ok()?;
        Some(BodyKey {
            solid_version: world.cache.solid_version(ground)?,
            layers: layers.copied().unwrap_or_default(),
        })
    };
    let mut has_body = EntityHashSet::new();
    for (entity, body) in &bodies {
        if key_of(body.ground) == Some(body.key) {
            has_body.insert(body.ground);
        } else {
            commands.entity(entity).despawn();
        }
    }
    for &ground in world.solids.keys() {
        if !has_body.contains(&ground)
            && let Some(key) = key_of(ground)
            && let Some(solid) = world.solid(ground)
        {
            spawn_body(
                GroundBody { ground, key },
                solid,
                world.time(),
                &mut commands,
            );
        }
    }
}

fn spawn_body(ground_body: GroundBody, solid: &Solid, time: f64, commands: &mut Commands) {
    let ground = ground_body.ground;
    let layers = ground_body.key.layers;
    let generated = |role| Generated {
        owner: ground,
        role,
    };
    let transform = solid.placement.at_time(time).pose.to_bevy();
    let body = commands
        .spawn((
            ground_body,
            generated(Role::GroundBody),
            RigidBody::Static,
            // Contacts are anchored to the centre of mass, so it must not follow the tiles.
            (CenterOfMass::ZERO, NoAutoCenterOfMass),
            transform,
            Position(transform.translation),
            Rotation(transform.rotation),
        ))
        .id();
    for (index, (pose, piece)) in anydown_bodies::collider_pieces(solid)
        .into_iter()
        .enumerate()
    {
        let to_piece = Pose::new(Vec3::ZERO, pose.rotation.conjugate());
        let surface = PieceSurface {
            layers,
            material: SurfaceMaterial(solid.material.placed(&to_piece)),
            groups: SurfaceGroups(solid.groups),
            is_in_world: IgnoredByActors,
        };
        if let Some(endless) = EndlessGround::new(&piece) {
            let tiled = TiledPiece {
                ground: endless,
                index,
                pose,
                surface,
                colliders: BTreeMap::new(),
            };
            commands.spawn((ChildOf(body), tiled));
        } else if let Some(collider) = shapes::ground_collider(&piece) {
            let name = generated(Role::Piece(index));
            commands.spawn((ChildOf(body), pose.to_bevy(), name, surface, collider));
        }
    }
}

/// Adds the tiles of endless ground that dynamic bodies can reach in this tick, and removes the
/// tiles that they have left.
pub(super) fn update_tiles(
    world: Res<GravityWorld>,
    mut pieces: Query<(&ChildOf, &mut TiledPiece)>,
    ground_bodies: Query<&GroundBody>,
    colliders: Query<(&ColliderAabb, &ColliderOf)>,
    bodies: Query<(&RigidBody, &LinearVelocity)>,
    mut commands: Commands,
) {
    for (&ChildOf(body), mut piece) in &mut pieces {
        let Ok(ground_body) = ground_bodies.get(body) else {
            continue;
        };
        let Some(solid) = world.solid(ground_body.ground) else {
            continue;
        };
        let solid = solid.placement.at_time(world.time());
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
        let changes = piece.ground.follow(&bounding_spheres);
        for tile in &changes.removed {
            if let Some(entity) = piece.colliders.remove(tile) {
                commands.entity(entity).despawn();
            }
        }
        for (tile, origin, triangles) in changes.added {
            let Some(collider) = shapes::trimesh_collider(triangles) else {
                continue;
            };
            let transform = piece.pose.then(&Pose::at(origin)).to_bevy();
            let name = Generated {
                owner: ground_body.ground,
                role: Role::Tile {
                    piece: piece.index,
                    origin: origin.to_array().map(f32::to_bits),
                },
            };
            let entity = commands.spawn((ChildOf(body), transform, name, piece.surface, collider));
            piece.colliders.insert(tile, entity.id());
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

/// Returns the components that make the static body of ground a kinematic one.
pub(super) fn moving_body() -> impl Bundle {
    (RigidBody::Kinematic, SleepingDisabled)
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
        let Some(Solid { placement, .. }) = world.solid(body.ground.ground) else {
            continue;
        };
        let from = placement.at_time(time);
        let start = from.pose.to_bevy();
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
            commands.entity(body.entity).insert(moving_body());
        }
        let step = FrameStep::new(from, placement.at_time(time + world.dt), world.dt as f32);
        body.position.0 = start.translation;
        body.rotation.0 = start.rotation;
        body.velocity.0 = step.velocity(anydown::glam::Vec3::ZERO).to_bevy();
        body.angular_velocity.0 = step.spin().to_bevy();
    }
}
