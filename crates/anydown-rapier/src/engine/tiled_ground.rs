//! Streams colliders under the bodies that are on an endless cut, blend or shell.

use std::collections::BTreeMap;

use anydown::collision::SurfaceId;
use anydown::glam::Vec3;
use anydown::{Level, Pose};
use anydown_bodies::{EndlessGround, LoadedTiles, Tile, collider_pieces};
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::shapes::{insert_ground_collider, trimesh};
use crate::convert::from_rapier;
use crate::surfaces::Surfaces;

/// One endless piece of a solid, and the colliders of its loaded tiles.
#[derive(Clone)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct TiledGround {
    pub(super) solid: SurfaceId,
    /// The index of the piece among the solid's.
    piece: usize,
    /// The solid's body.
    body: RigidBodyHandle,
    /// The piece's pose in the body's frame.
    pose: Pose,
    /// The piece's mesher. A snapshot does not hold it, so it is then made again from the level.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    ground: Option<EndlessGround>,
    tiles: LoadedTiles,
    colliders: BTreeMap<Tile, ColliderHandle>,
}

impl TiledGround {
    pub(super) fn new(
        solid: SurfaceId,
        piece: usize,
        body: RigidBodyHandle,
        pose: Pose,
        ground: EndlessGround,
    ) -> Self {
        Self {
            solid,
            piece,
            body,
            pose,
            ground: Some(ground),
            tiles: LoadedTiles::default(),
            colliders: BTreeMap::new(),
        }
    }

    /// Adds the tiles that dynamic bodies can reach in the next step, and removes the tiles that
    /// they have left.
    pub(super) fn update_tiles(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        level: &Level,
    ) {
        let Some(solid) = level.solid(self.solid) else {
            return;
        };
        if self.ground.is_none() {
            let piece = collider_pieces(solid).into_iter().nth(self.piece);
            self.ground = piece.and_then(|(_, piece)| EndlessGround::new(&piece));
        }
        let Some(ground) = &self.ground else {
            return;
        };
        let bounding_spheres = self.bounding_spheres(world);
        let changes = ground.follow_with(&mut self.tiles, &bounding_spheres);
        for tile in &changes.removed {
            if let Some(handle) = self.colliders.remove(tile) {
                world.remove_collider(handle);
                surfaces.remove(handle);
            }
        }
        for (tile, origin, triangles) in changes.added {
            let Some(collider) = trimesh(triangles).map(ColliderBuilder::new) else {
                continue;
            };
            let pose = self.pose.then(&Pose::at(origin));
            let handle = insert_ground_collider(world, surfaces, self.body, solid, collider, &pose);
            self.colliders.insert(tile, handle);
        }
    }

    /// Returns the centre, in the piece's frame, and the radius of the space that each dynamic
    /// collider can reach in the next step.
    fn bounding_spheres(&self, world: &PhysicsWorld) -> Vec<(Vec3, f32)> {
        let ground_body = &world.bodies[self.body];
        let piece_pose = from_rapier(ground_body.position()).then(&self.pose);
        let mut spheres = Vec::new();
        for (_, body) in world.bodies.iter() {
            if !body.is_dynamic() {
                continue;
            }
            let relative_velocity =
                body.linvel() - ground_body.velocity_at_point(body.translation());
            let travel = relative_velocity.length() * world.integration_parameters.dt;
            for &collider in body.colliders() {
                let shape = world.colliders[collider].shape();
                let bounds = shape.compute_aabb(body.position());
                let center = piece_pose.to_local(bounds.center());
                let radius = bounds.half_extents().length() + travel;
                spheres.push((center, radius));
            }
        }
        spheres
    }
}
