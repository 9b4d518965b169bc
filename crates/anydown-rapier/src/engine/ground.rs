//! Rapier's copy of a level's solids: one fixed or kinematic body for each.

use std::collections::BTreeMap;

use anydown::collision::SurfaceId;
use anydown::{Level, Placement, Solid};
use anydown_bodies::EndlessGround;
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::shapes::{ShapeCache, insert_ground_collider};
use super::tiled_ground::TiledGround;
use super::{TIME_JUMP_THRESHOLD, remove_body};
use crate::convert::to_rapier;
use crate::surfaces::Surfaces;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
struct SolidCopy {
    body: RigidBodyHandle,
    /// The world's revision when the solid was added or last replaced.
    revision: u64,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "snapshot", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ground {
    /// The copy of each solid that collides.
    solids: BTreeMap<SurfaceId, SolidCopy>,
    /// The solids that follow a scripted motion, each with the pose that it was last sent to.
    moving_solids: BTreeMap<SurfaceId, Pose>,
    tiled_pieces: Vec<TiledGround>,
    /// The scene time of the moving solids' poses, in seconds.
    time: f64,
    /// The revision of the world that this is a copy of, if that is known.
    #[cfg_attr(feature = "snapshot", serde(skip))]
    revision: Option<u64>,
}

impl Ground {
    /// Makes the next [`Self::follow`] compare every solid with its copy.
    pub(super) fn invalidate(&mut self) {
        self.revision = None;
    }

    /// Adds, removes and teleports bodies so that they match the level's solids at `time`. It does
    /// nothing if neither the level has been edited nor time has jumped.
    pub(super) fn follow(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        level: &Level,
        time: f64,
    ) {
        if (time - self.time).abs() > TIME_JUMP_THRESHOLD {
            self.time = time;
            self.move_solids(level, |body, pose| {
                world.bodies[body].set_position(pose, false)
            });
        }
        if self.revision == Some(level.world.revision()) {
            return;
        }
        self.revision = Some(level.world.revision());
        self.solids.retain(|&id, copy| {
            let is_current = level.world.solid_revision(id) == Some(copy.revision);
            if !is_current {
                self.moving_solids.remove(&id);
                self.tiled_pieces.retain(|piece| piece.solid != id);
                remove_body(world, surfaces, copy.body);
            }
            is_current
        });
        let mut shapes = ShapeCache::default();
        for (id, solid) in level.solids().filter(|(_, solid)| solid.collides) {
            if self.solids.contains_key(&id) {
                self.place_solid(world, id, &solid.placement);
                continue;
            }
            let body = world.insert_body(RigidBodyBuilder::fixed());
            let revision = level.world.solid_revision(id).unwrap_or_default();
            self.solids.insert(id, SolidCopy { body, revision });
            self.place_solid(world, id, &solid.placement);
            self.add_colliders(world, surfaces, id, solid, &mut shapes);
        }
    }

    fn add_colliders(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        id: SurfaceId,
        solid: &Solid,
        shapes: &mut ShapeCache,
    ) {
        let body = self.solids[&id].body;
        let pieces = anydown_bodies::collider_pieces(solid);
        for (index, (pose, piece)) in pieces.into_iter().enumerate() {
            if let Some(endless) = EndlessGround::new(&piece) {
                let tiled = TiledGround::new(id, index, body, pose, endless);
                self.tiled_pieces.push(tiled);
            } else if let Some(shape) = shapes.ground_shape(&piece) {
                insert_ground_collider(world, surfaces, body, solid, shapes.collider(shape), &pose);
            }
        }
    }

    /// Teleports a solid's body to `placement`, unless it is already there.
    fn place_solid(&mut self, world: &mut PhysicsWorld, id: SurfaceId, placement: &Placement) {
        let handle = self.solids[&id].body;
        let pose = pose_at(placement, self.time);
        let (body_type, last_pose) = if placement.is_still() {
            self.moving_solids.remove(&id);
            (RigidBodyType::Fixed, Some(*world.bodies[handle].position()))
        } else {
            let last_pose = self.moving_solids.insert(id, pose);
            (RigidBodyType::KinematicPositionBased, last_pose)
        };
        if world.bodies[handle].body_type() != body_type || last_pose != Some(pose) {
            let body = &mut world.bodies[handle];
            body.set_body_type(body_type, true);
            body.set_position(pose, true);
        }
    }

    /// Calls `place` with the body of each moving solid, and its pose at the ground's time.
    fn move_solids(&mut self, level: &Level, mut place: impl FnMut(RigidBodyHandle, Pose)) {
        for (id, pose) in &mut self.moving_solids {
            if let Some(solid) = level.solid(*id) {
                *pose = pose_at(&solid.placement, self.time);
                place(self.solids[id].body, *pose);
            }
        }
    }

    /// Prepares for a step that ends at `end_time`, by setting the targets of moving solids and
    /// streaming the tiles of endless ground.
    pub(super) fn before_step(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        level: &Level,
        end_time: f64,
    ) {
        self.time = end_time;
        self.move_solids(level, |body, pose| {
            world.bodies[body].set_next_kinematic_position(pose);
        });
        for piece in &mut self.tiled_pieces {
            piece.update_tiles(world, surfaces, level);
        }
    }
}

fn pose_at(placement: &Placement, time: f64) -> Pose {
    to_rapier(&placement.at_time(time).pose)
}
