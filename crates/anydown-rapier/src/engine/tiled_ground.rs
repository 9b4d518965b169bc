//! Streams colliders under the bodies that are on an endless cut, blend or shell.

use std::collections::BTreeMap;

use anydown::Pose;
use anydown::glam::Vec3;
use anydown_bodies::{EndlessGround, Tile};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::shapes::{ground_collider, trimesh};
use crate::convert::from_rapier;

/// One endless piece of a solid, and the colliders of its loaded tiles.
#[derive(Clone)]
pub(super) struct TiledGround {
    /// The solid's body.
    body: RigidBodyHandle,
    /// The piece's pose in the body's frame.
    pose: Pose,
    ground: EndlessGround,
    colliders: BTreeMap<Tile, ColliderHandle>,
}

impl TiledGround {
    pub(super) fn new(body: RigidBodyHandle, pose: Pose, ground: EndlessGround) -> Self {
        Self {
            body,
            pose,
            ground,
            colliders: BTreeMap::new(),
        }
    }

    /// Adds the tiles that dynamic bodies can reach in the next step, and removes the tiles that
    /// they have left.
    pub(super) fn update_tiles(&mut self, world: &mut PhysicsWorld) {
        let bounding_spheres = self.bounding_spheres(world);
        let changes = self.ground.follow(&bounding_spheres);
        for tile in &changes.removed {
            if let Some(handle) = self.colliders.remove(tile) {
                world.remove_collider(handle);
            }
        }
        for (tile, origin, triangles) in changes.added {
            let Some(shape) = trimesh(triangles) else {
                continue;
            };
            let collider = ground_collider(shape, &self.pose.then(&Pose::at(origin)));
            let handle = world.insert_collider(collider, Some(self.body));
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
