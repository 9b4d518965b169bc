//! Keeps colliders under the bodies that are on an endless cut, blend or shell.

use std::collections::BTreeMap;

use anydown::Pose;
use anydown_bodies::{EndlessGround, Tile};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use crate::convert::from_rapier;
use crate::engine::ground_collider;
use crate::shapes::trimesh;

/// One endless piece of a solid, with the tiles of it that rapier has.
#[derive(Clone)]
pub(crate) struct TiledGround {
    body: RigidBodyHandle,
    /// In the frame of that body.
    pose: Pose,
    ground: EndlessGround,
    colliders: BTreeMap<Tile, ColliderHandle>,
}

impl TiledGround {
    pub(crate) fn new(body: RigidBodyHandle, pose: Pose, ground: EndlessGround) -> Self {
        Self {
            body,
            pose,
            ground,
            colliders: BTreeMap::new(),
        }
    }

    /// Adds the tiles that dynamic bodies can reach in the next step, and removes those that they have left.
    pub(crate) fn follow_bodies(&mut self, world: &mut PhysicsWorld) {
        let ground = &world.bodies[self.body];
        let frame = from_rapier(ground.position()).then(&self.pose);
        let mut bodies = Vec::new();
        for (_, body) in world.bodies.iter().filter(|(_, body)| body.is_dynamic()) {
            let velocity = body.linvel() - ground.velocity_at_point(body.translation());
            let travel = velocity.length() * world.integration_parameters.dt;
            for &collider in body.colliders() {
                let bounds = world.colliders[collider]
                    .shape()
                    .compute_aabb(body.position());
                bodies.push((
                    frame.to_local(bounds.center()),
                    bounds.half_extents().length() + travel,
                ));
            }
        }
        let changes = self.ground.follow(&bodies);
        for collider in changes
            .removed
            .iter()
            .filter_map(|tile| self.colliders.remove(tile))
        {
            world.remove_collider(collider);
        }
        for (tile, origin, triangles) in changes.added {
            let Some(shape) = trimesh(triangles) else {
                continue;
            };
            let collider = ground_collider(shape, &self.pose.then(&Pose::at(origin)));
            self.colliders
                .insert(tile, world.insert_collider(collider, Some(self.body)));
        }
    }
}
