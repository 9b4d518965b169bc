//! Rapier's copy of a level's solids: one fixed or kinematic body for each.

use std::collections::BTreeMap;

use anydown::{Level, Placement, Solid};
use anydown_bodies::EndlessGround;
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::shapes::{ShapeCache, ground_collider};
use super::tiled_ground::TiledGround;
use crate::convert::to_rapier;

/// A solid that follows a scripted motion.
#[derive(Clone)]
struct MovingSolid {
    body: RigidBodyHandle,
    placement: Placement,
}

#[derive(Clone, Default)]
pub(super) struct Ground {
    /// The body of each solid that collides, by the solid's index in the scene.
    bodies: BTreeMap<usize, RigidBodyHandle>,
    moving_solids: Vec<MovingSolid>,
    tiled_pieces: Vec<TiledGround>,
}

impl Ground {
    /// Adds the level's solids to `world`, at their poses at `time`.
    pub(super) fn new(world: &mut PhysicsWorld, level: &Level, time: f64) -> Self {
        let mut ground = Self::default();
        let mut shapes = ShapeCache::default();
        for (index, solid) in level.scene.solids.iter().enumerate() {
            if !solid.collides {
                continue;
            }
            let body = world.insert_body(RigidBodyBuilder::fixed());
            ground.bodies.insert(index, body);
            ground.place_solid(world, index, &solid.placement, time);
            ground.add_colliders(world, body, solid, &mut shapes);
        }
        ground
    }

    fn add_colliders(
        &mut self,
        world: &mut PhysicsWorld,
        body: RigidBodyHandle,
        solid: &Solid,
        shapes: &mut ShapeCache,
    ) {
        for (pose, piece) in anydown_bodies::collider_pieces(solid) {
            if let Some(endless) = EndlessGround::new(&piece) {
                let tiled = TiledGround::new(body, pose, endless);
                self.tiled_pieces.push(tiled);
            } else if let Some(shape) = shapes.ground_shape(&piece) {
                world.insert_collider(ground_collider(shape, &pose), Some(body));
            }
        }
    }

    /// Gives a new placement to the solid with this index, and moves it to its pose at `time`.
    pub(super) fn place_solid(
        &mut self,
        world: &mut PhysicsWorld,
        index: usize,
        placement: &Placement,
        time: f64,
    ) {
        let Some(&handle) = self.bodies.get(&index) else {
            return;
        };
        self.moving_solids.retain(|solid| solid.body != handle);
        let body = &mut world.bodies[handle];
        if placement.is_still() {
            body.set_body_type(RigidBodyType::Fixed, true);
        } else {
            body.set_body_type(RigidBodyType::KinematicPositionBased, true);
            self.moving_solids.push(MovingSolid {
                body: handle,
                placement: placement.clone(),
            });
        }
        body.set_position(pose_at(placement, time), true);
    }

    /// Puts each moving solid at its pose at `time`, without sweeping it there.
    pub(super) fn teleport_moving_solids(&self, world: &mut PhysicsWorld, time: f64) {
        for solid in &self.moving_solids {
            world.bodies[solid.body].set_position(pose_at(&solid.placement, time), false);
        }
    }

    /// Prepares for a step that ends at `end_time`, by setting the targets of moving solids and
    /// streaming the tiles of endless ground.
    pub(super) fn before_step(&mut self, world: &mut PhysicsWorld, end_time: f64) {
        for solid in &self.moving_solids {
            let target = pose_at(&solid.placement, end_time);
            world.bodies[solid.body].set_next_kinematic_position(target);
        }
        for piece in &mut self.tiled_pieces {
            piece.update_tiles(world);
        }
    }
}

fn pose_at(placement: &Placement, time: f64) -> Pose {
    to_rapier(&placement.at_time(time).pose)
}
