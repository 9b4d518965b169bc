//! Rapier's copy of a level's solids: one fixed or kinematic body for each.

use std::collections::{BTreeMap, BTreeSet};

use anydown::collision::SurfaceId;
use anydown::{Level, Placement, Solid};
use anydown_bodies::{EndlessGround, FrameStep};
use rapier3d::prelude::{PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType};

use super::remove_body;
use super::shapes::{ShapeCache, insert_ground_collider};
use super::tiled_ground::TiledGround;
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
    /// The solids that move.
    moving_solids: BTreeSet<SurfaceId>,
    tiled_pieces: Vec<TiledGround>,
    /// The scene time at which the next step begins, in seconds.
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
    /// nothing more if the level has not been edited.
    pub(super) fn follow(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        level: &Level,
        time: f64,
    ) {
        self.time = time;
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
            world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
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

    /// Makes a solid's body fixed or kinematic, and teleports it to `placement` unless it is there.
    fn place_solid(&mut self, world: &mut PhysicsWorld, id: SurfaceId, placement: &Placement) {
        let handle = self.solids[&id].body;
        let body_type = if placement.is_still() {
            self.moving_solids.remove(&id);
            RigidBodyType::Fixed
        } else {
            self.moving_solids.insert(id);
            RigidBodyType::KinematicVelocityBased
        };
        let pose = pose_at(placement, self.time);
        if world.bodies[handle].body_type() != body_type || *world.bodies[handle].position() != pose
        {
            let body = &mut world.bodies[handle];
            body.set_body_type(body_type, true);
            body.set_position(pose, true);
        }
    }

    /// Gives each moving solid its pose at the ground's time, and the velocity that takes it to its
    /// pose at `end_time`.
    fn move_solids(&self, world: &mut PhysicsWorld, level: &Level, end_time: f64) {
        for id in &self.moving_solids {
            let Some(Solid { placement, .. }) = level.solid(*id) else {
                continue;
            };
            let start = placement.at_time(self.time);
            let dt = (end_time - self.time) as f32;
            let step = FrameStep::new(start, placement.at_time(end_time), dt);
            let body = &mut world.bodies[self.solids[id].body];
            body.set_position(to_rapier(&start.pose), true);
            let lever = start.pose.rotation * body.local_center_of_mass();
            body.set_linvel(step.velocity(lever), true);
            body.set_angvel(step.spin(), true);
        }
    }

    /// Prepares for a step that ends at `end_time`, by setting the velocities of moving solids and
    /// streaming the tiles of endless ground.
    pub(super) fn before_step(
        &mut self,
        world: &mut PhysicsWorld,
        surfaces: &mut Surfaces,
        level: &Level,
        end_time: f64,
    ) {
        self.move_solids(world, level, end_time);
        self.time = end_time;
        for piece in &mut self.tiled_pieces {
            piece.update_tiles(world, surfaces, level);
        }
    }
}

fn pose_at(placement: &Placement, time: f64) -> Pose {
    to_rapier(&placement.at_time(time).pose)
}
