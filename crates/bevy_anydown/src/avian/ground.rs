//! Bodies for ground.

use std::collections::BTreeMap;

use anydown::{Pose, Solid};
use anydown_bodies::{EndlessGround, Tile};
use avian3d::prelude::*;
use bevy::prelude::*;

use super::trace::{Traced, Untraced};
use super::{Vert, shapes};
use crate::{GravityWorld, Ground, ToBevy, to_anydown};

/// Still ground whose body is more than this many metres or radians out of place is put back.
const POSE_TOLERANCE: f32 = 1e-4;

/// The body of a [`Ground`]. It has no parent, so that only its solid moves it.
#[derive(Component)]
pub(super) struct BodyOf {
    ground: Entity,
    /// Of its solid in the level.
    index: usize,
    recipe: Recipe,
}

/// What a body was made from. When that changes, it is made again.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    version: u64,
    layers: CollisionLayers,
}

/// One piece of a [`Ground`], as a child of its body.
#[derive(Component)]
pub(super) struct GroundPiece {
    pub(super) ground: Entity,
    pub(super) body: Entity,
    /// In the body's frame.
    pub(super) pose: Pose,
}

/// On a piece that has no end, and so no one collider. It has tiles where bodies are.
#[derive(Component)]
pub(super) struct Tiled {
    ground: EndlessGround,
    colliders: BTreeMap<Tile, Entity>,
}

type Enabled = (
    With<Ground>,
    Without<ColliderDisabled>,
    Without<RigidBodyDisabled>,
);

/// Gives one body to each piece of ground that collides and is not disabled.
pub(super) fn build(
    world: Res<GravityWorld>,
    enabled: Query<Option<&CollisionLayers>, Enabled>,
    mut bodies: Query<(Entity, &mut BodyOf)>,
    mut commands: Commands,
) {
    let solids = &world.level().scene.solids;
    let recipe_of = |index: usize| {
        let ground = world.solids[index];
        let layers = enabled
            .get(ground)
            .ok()
            .filter(|_| solids[index].collides)?
            .copied()
            .unwrap_or_default();
        Some(Recipe {
            version: world.gathered.solid_version(ground)?,
            layers,
        })
    };
    let mut has_body = vec![false; solids.len()];
    for (body, mut of) in &mut bodies {
        match world.solids.binary_search(&of.ground) {
            Ok(index) if recipe_of(index) == Some(of.recipe) => {
                of.index = index;
                has_body[index] = true;
            }
            _ => commands.entity(body).despawn(),
        }
    }
    for index in (0..solids.len()).filter(|&index| !has_body[index]) {
        let Some(recipe) = recipe_of(index) else {
            continue;
        };
        spawn_body(
            BodyOf {
                ground: world.solids[index],
                index,
                recipe,
            },
            &solids[index],
            world.time(),
            &mut commands,
        );
    }
}

fn spawn_body(of: BodyOf, solid: &Solid, time: f64, commands: &mut Commands) {
    let ground = of.ground;
    let layers = of.recipe.layers;
    let at = solid.placement.at_time(time).pose.to_bevy();
    let body = commands
        .spawn((
            of,
            RigidBody::Static,
            at,
            Position(at.translation),
            Rotation(at.rotation),
        ))
        .id();
    for (pose, piece) in anydown_bodies::pieces(solid) {
        let common = (
            ChildOf(body),
            pose.to_bevy(),
            GroundPiece { ground, body, pose },
            layers,
        );
        let mut entity = if let Some(ground) = EndlessGround::new(&piece) {
            commands.spawn((
                common,
                Traced::original(piece, None),
                Tiled {
                    ground,
                    colliders: BTreeMap::new(),
                },
            ))
        } else if let Some(collider) = shapes::of_piece(&piece) {
            commands.spawn((common, Traced::original(piece, Some(&collider)), collider))
        } else {
            continue;
        };
        entity.insert_if(Vert, || solid.vert);
    }
}

/// Adds the tiles of endless ground that dynamic bodies can reach in this tick, and removes those that they have left.
pub(super) fn tile(
    world: Res<GravityWorld>,
    mut pieces: Query<(&GroundPiece, &CollisionLayers, &mut Tiled)>,
    ground_bodies: Query<&BodyOf>,
    colliders: Query<(&ColliderAabb, &ColliderOf)>,
    bodies: Query<(&RigidBody, &LinearVelocity)>,
    mut commands: Commands,
) {
    for (piece, &layers, mut tiled) in &mut pieces {
        let Ok(of) = ground_bodies.get(piece.body) else {
            continue;
        };
        let solid = world.level().scene.solids[of.index]
            .placement
            .at_time(world.time());
        let frame = solid.pose.then(&piece.pose);
        let mut reaches = Vec::new();
        for (bounds, collider) in &colliders {
            let Ok((RigidBody::Dynamic, velocity)) = bodies.get(collider.body) else {
                continue;
            };
            let center = to_anydown(bounds.min.midpoint(bounds.max));
            let travel =
                to_anydown(velocity.0).distance(solid.velocity_at(center)) * world.dt as f32;
            reaches.push((
                frame.to_local(center),
                bounds.min.distance(bounds.max) * 0.5 + travel,
            ));
        }
        let changes = tiled.ground.follow(&reaches);
        for collider in changes
            .removed
            .iter()
            .filter_map(|tile| tiled.colliders.remove(tile))
        {
            commands.entity(collider).despawn();
        }
        for (tile, origin, triangles) in changes.added {
            let Some(collider) = shapes::trimesh(triangles) else {
                continue;
            };
            let at = piece.pose.then(&Pose::at(origin)).to_bevy();
            tiled.colliders.insert(
                tile,
                commands
                    .spawn((ChildOf(piece.body), at, collider, layers, Untraced))
                    .id(),
            );
        }
    }
}

type Driven<'a> = (
    Entity,
    &'a BodyOf,
    &'a RigidBody,
    &'a mut Position,
    &'a mut Rotation,
    &'a mut LinearVelocity,
    &'a mut AngularVelocity,
);

/// Ground that has once moved is kinematic from then on. It is given the velocity that brings it to where the tick ends.
pub(super) fn drive(world: Res<GravityWorld>, mut bodies: Query<Driven>, mut commands: Commands) {
    let time = world.time();
    for (entity, of, kind, mut position, mut rotation, mut velocity, mut spin) in &mut bodies {
        let placement = &world.level().scene.solids[of.index].placement;
        let from = placement.at_time(time).pose.to_bevy();
        let is_in_place = position.0.abs_diff_eq(from.translation, POSE_TOLERANCE)
            && rotation.0.abs_diff_eq(from.rotation, POSE_TOLERANCE);
        if placement.is_still() && is_in_place && velocity.0 == Vec3::ZERO && spin.0 == Vec3::ZERO {
            continue;
        }
        if kind.is_static() {
            commands.entity(entity).insert((
                RigidBody::Kinematic,
                SleepingDisabled,
                CenterOfMass::ZERO,
                NoAutoCenterOfMass,
            ));
        }
        let to = placement.at_time(time + world.dt).pose.to_bevy();
        position.0 = from.translation;
        rotation.0 = from.rotation;
        velocity.0 = (to.translation - from.translation) / world.dt as f32;
        spin.0 = placement.at_time(time + world.dt * 0.5).spin.to_bevy();
    }
}
