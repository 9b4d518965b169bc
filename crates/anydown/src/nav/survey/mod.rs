//! The survey: a level's surfaces as convex faces in tiles. It depends on no agent and on no gravity.
//!
//! 1. Group the solids into rigid [`frames`].
//! 2. Turn each solid into convex faces: [`tessellate`] and [`polygonize`].
//! 3. Divide each frame into [`tiles`].
//!
//! An update repeats these steps for only the solids that have changed.

mod frames;
mod half_edges;
mod obstacles;
mod polygonize;
mod stored;
mod tessellate;
mod tiles;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::frames::{Frame, WORLD};
use self::frames::{Trajectory, is_mover, is_same_pose, relative_pose};
pub use self::obstacles::ObstacleId;
pub(super) use self::obstacles::Obstacles;
use self::polygonize::polygonize;
pub(super) use self::polygonize::{Back, Facet};
pub(super) use self::stored::StoredSurvey;
pub(super) use self::tessellate::tessellate;
use self::tiles::Faces;
pub(super) use self::tiles::{Face, Tile};
use super::Navigation;
use super::geometry::{Corners, convex};
use crate::Level;
use crate::collision::world::surfaces::Surface;
use crate::collision::{Groups, SurfaceId, World};
use crate::shape::Mesh;
use crate::space::bvh::Bvh;
use crate::space::{Aabb, Pose};

/// The solid that a face belongs to, by its index in the level or among the obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Owner {
    Solid(u32),
    Obstacle(u32),
}

/// A solid as it was when its faces were made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    id: SurfaceId,
    revision: u64,
    pub(super) frame: u16,
    /// The solid's pose in that frame.
    pose: Pose,
    /// The box of its faces in that frame.
    bounds: Aabb,
    pub(super) groups: Groups,
    pub(super) is_climbable: bool,
    /// The direction in which it can be passed through, in that frame.
    pub(super) one_way: Option<Vec3>,
}

/// A box of one frame in which faces have come or gone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub(super) frame: u16,
    pub(super) region: Aabb,
}

#[derive(Clone, Debug)]
pub(super) struct Survey {
    /// The part of the world frame that is covered.
    pub(super) bounds: Aabb,
    /// The box round every finite still solid that it has had, covered or not.
    pub(super) extent: Aabb,
    pub(super) frames: Vec<Frame>,
    pub(super) tiles: Vec<Tile>,
    pub(super) obstacles: Obstacles,
    solid_records: Vec<Option<Record>>,
    obstacle_records: Vec<Option<Record>>,
}

impl Survey {
    /// Creates a survey that holds no faces until its first update.
    pub(super) fn new(level: &Level, bounds: Aabb, time: f64) -> Self {
        Self {
            bounds,
            extent: Aabb::EMPTY,
            frames: vec![Frame::default()],
            tiles: Vec::new(),
            obstacles: Obstacles::of_bodies(level, time),
            solid_records: Vec::new(),
            obstacle_records: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn record(&self, owner: Owner) -> Option<&Record> {
        match owner {
            Owner::Solid(index) => self.solid_records.get(index as usize)?.as_ref(),
            Owner::Obstacle(index) => self.obstacle_records.get(index as usize)?.as_ref(),
        }
    }

    fn record_mut(&mut self, owner: Owner) -> &mut Option<Record> {
        let (records, index) = match owner {
            Owner::Solid(index) => (&mut self.solid_records, index as usize),
            Owner::Obstacle(index) => (&mut self.obstacle_records, index as usize),
        };
        records.resize(records.len().max(index + 1), None);
        &mut records[index]
    }

    #[inline]
    pub(super) fn frame(&self, frame: u16) -> &Frame {
        &self.frames[usize::from(frame)]
    }

    /// Returns a region of the world as a change in each frame that it reaches.
    pub(super) fn changes_in(&self, level: &Level, region: Aabb, time: f64) -> Vec<Change> {
        let in_frame = |(frame, own): (u16, &Frame)| {
            let region = if region.is_finite() {
                region.placed(&own.pose(level, time).inverse())
            } else {
                Aabb::EVERYWHERE
            };
            own.bounds
                .is_some_and(|bounds| bounds.overlaps(&region))
                .then_some(Change { frame, region })
        };
        (0..).zip(&self.frames).filter_map(in_frame).collect()
    }

    /// Returns the space that the tiles of `frame` divide.
    fn space(&self, frame: u16) -> Aabb {
        match frame {
            WORLD => self.bounds,
            _ => Aabb::centered(Vec3::splat(Navigation::LARGEST * 0.5)),
        }
    }

    /// Brings the faces up to date with the level and the obstacles, and returns where they changed.
    pub(super) fn update(&mut self, level: &Level, time: f64) -> Vec<Change> {
        let mut current = self.current_records(level, time);
        let mut changes = Vec::new();
        for owner in self.stale_owners(&current) {
            if let Some(Record { frame, bounds, .. }) = self.record_mut(owner).take() {
                let tiles = &mut self.tiles;
                self.frames[usize::from(frame)].visit_tiles(&bounds, |tile| {
                    tiles[tile].faces.retain(|face| face.owner != owner);
                });
                changes.push(Change {
                    frame,
                    region: bounds,
                });
            }
        }
        current.retain(|(owner, _)| self.record(*owner).is_none());

        let mut added = vec![Faces::default(); self.frames.len()];
        for (faces, (owner, record)) in self.faces_of(level, &current).into_iter().zip(current) {
            if record.frame == WORLD && matches!(owner, Owner::Solid(_)) {
                self.extent =
                    self.extent
                        .join(&solid_bounds(&level.world, record.id, &record.pose));
            }
            let bounds = faces.bounds();
            added[usize::from(record.frame)].append(&faces);
            *self.record_mut(owner) = Some(Record { bounds, ..record });
            changes.push(Change {
                frame: record.frame,
                region: bounds,
            });
        }
        for (frame, faces) in (0..).zip(added) {
            self.insert(frame, faces);
        }
        changes.retain(|change| change.region.is_finite());
        changes
    }

    /// Returns a record of every solid and obstacle as it is now, in order, with no bounds yet.
    fn current_records(&mut self, level: &Level, time: f64) -> Vec<(Owner, Record)> {
        let mut trajectories = Vec::new();
        for frame in &mut self.frames {
            let placement = frame
                .placement(level)
                .filter(|placement| is_mover(level, placement));
            frame.reference = frame.reference.filter(|_| placement.is_some());
            trajectories.push(placement.map(|placement| Trajectory::new(placement, time)));
        }
        let Self {
            frames, obstacles, ..
        } = self;
        let solids = level.solids().filter(|(_, solid)| solid.collides);
        let solids = solids.map(|(id, solid)| (Owner::Solid(id.index()), id, solid, &level.world));
        let others = obstacles
            .iter()
            .map(|(id, solid)| (Owner::Obstacle(id.index()), id, solid, &obstacles.world));
        let mut records = Vec::new();
        for (owner, id, solid, world) in solids.chain(others) {
            let (Some(placement), Some(revision)) = (world.placement(id), world.solid_revision(id))
            else {
                continue;
            };
            let mut frame = usize::from(WORLD);
            if is_mover(level, placement) {
                let own = Trajectory::new(placement, time);
                let is_shared = |other: &Option<Trajectory<'_>>| {
                    other
                        .as_ref()
                        .is_some_and(|other| other.is_rigid_with(&own, level))
                };
                if let Some(shared) = trajectories.iter().position(is_shared) {
                    frame = shared;
                } else if matches!(owner, Owner::Solid(_)) {
                    frame = (1..frames.len())
                        .find(|&unused| frames[unused].reference.is_none())
                        .unwrap_or(frames.len());
                    frames.resize_with(frames.len().max(frame + 1), Frame::default);
                    trajectories.resize_with(frames.len(), || None);
                    frames[frame].reference = Some(id);
                    trajectories[frame] = Some(own);
                }
            }
            let pose = match frames[frame].reference {
                Some(reference) if reference == id && matches!(owner, Owner::Solid(_)) => {
                    Pose::IDENTITY
                }
                Some(_) => relative_pose(&frames[frame].pose(level, time), placement, time),
                None => placement.at_time(time).pose,
            };
            let one_way = solid
                .material
                .one_way
                .map(|way| (pose.rotation * way).normalize_or_zero());
            let record = Record {
                id,
                revision,
                frame: frame as u16,
                pose,
                bounds: Aabb::EMPTY,
                groups: solid.groups,
                is_climbable: solid.material.climbable,
                one_way,
            };
            records.push((owner, record));
        }
        records
    }

    /// Returns the owners whose faces no longer match any of the `current` records.
    fn stale_owners(&self, current: &[(Owner, Record)]) -> Vec<Owner> {
        let solids = (0..self.solid_records.len() as u32).map(Owner::Solid);
        let obstacles = (0..self.obstacle_records.len() as u32).map(Owner::Obstacle);
        let is_stale = |owner: &Owner| {
            let Some(old) = self.record(*owner) else {
                return false;
            };
            let Ok(index) = current.binary_search_by_key(owner, |(other, _)| *other) else {
                return true;
            };
            let (_, new) = &current[index];
            let has_moved = old.pose != new.pose
                && (new.frame == WORLD || !is_same_pose(&old.pose, &new.pose, Navigation::LARGEST));
            old.id != new.id || old.revision != new.revision || old.frame != new.frame || has_moved
        };
        solids.chain(obstacles).filter(is_stale).collect()
    }

    /// Returns the faces of each of `records`, in its frame.
    fn faces_of(&self, level: &Level, records: &[(Owner, Record)]) -> Vec<Faces> {
        let world = |owner: Owner| -> &World {
            match owner {
                Owner::Solid(_) => &level.world,
                Owner::Obstacle(_) => &self.obstacles.world,
            }
        };
        // Many solids may share a mesh, which is turned into polygons once.
        let mut indices = FxHashMap::default();
        let mut meshes: Vec<(&Arc<Mesh>, bool)> = Vec::new();
        for (owner, record) in records {
            for (_, surface) in world(*owner).surfaces(record.id) {
                if let Surface::Soup(mesh) | Surface::Boundary(mesh) = surface {
                    indices.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| {
                        meshes.push((mesh, matches!(surface, Surface::Boundary(_))));
                        meshes.len() - 1
                    });
                }
            }
        }
        let mesh_faces: Vec<Faces> = meshes
            .par_iter()
            .map(|&(mesh, faces_outward)| {
                Faces::of_shape(&polygonize(
                    mesh.vertices(),
                    mesh.triangles(),
                    faces_outward,
                ))
            })
            .collect();

        let faces_of_one = |&(owner, record): &(Owner, Record)| {
            let space = self.space(record.frame);
            let mut faces = Faces::default();
            for (pose, surface) in world(owner).surfaces(record.id) {
                let pose = record.pose.then(&pose);
                let own_faces;
                let shape_faces = match surface {
                    Surface::Soup(mesh) | Surface::Boundary(mesh) => {
                        &mesh_faces[indices[&Arc::as_ptr(mesh).addr()]]
                    }
                    Surface::Exact(piece) => {
                        let region = space.placed(&pose.inverse());
                        if !piece.bounds().overlaps(&region) {
                            continue;
                        }
                        own_faces = Faces::of_shape(&tessellate(piece, &region));
                        &own_faces
                    }
                };
                faces.reserve(shape_faces);
                for (face, corners) in shape_faces.iter() {
                    let corners =
                        Corners::from_iter(corners.iter().map(|&corner| pose.to_world(corner)));
                    let normal = pose.rotation * face.normal;
                    faces.push(
                        &convex::clip_to_box(&corners, &space),
                        normal,
                        owner,
                        face.back,
                    );
                }
            }
            faces
        };
        records.par_iter().map(faces_of_one).collect()
    }

    /// Adds faces to the tiles of a frame. A frame that has no tiles yet is divided to suit them.
    fn insert(&mut self, index: u16, faces: Faces) {
        let space = self.space(index);
        let frame = &mut self.frames[usize::from(index)];
        if faces.len() > 0 {
            let bounds = faces.bounds();
            frame.bounds = Some(frame.bounds.map_or(bounds, |old| old.join(&bounds)));
        }
        if frame.tile_count == 0 {
            frame.first_tile = self.tiles.len();
            self.tiles.extend(tiles::split(faces, space, index, 0));
            frame.tile_count = self.tiles.len() - frame.first_tile;
            frame.tree = tile_tree(&self.tiles[frame.first_tile..]);
            return;
        }
        for (face, corners) in faces.iter() {
            frame.visit_tiles(&face.bounds, |tile| {
                let tile = &mut self.tiles[tile];
                tile.faces
                    .push_part(face, &convex::clip_to_box(corners, &tile.cell()));
            });
        }
    }
}

/// Returns the box round the finite parts of a solid that is at `pose`.
pub(super) fn solid_bounds(world: &World, id: SurfaceId, pose: &Pose) -> Aabb {
    let mut bounds = Aabb::EMPTY;
    for (part_pose, surface) in world.surfaces(id) {
        let own = match surface {
            Surface::Exact(piece) => piece.bounds(),
            Surface::Soup(mesh) | Surface::Boundary(mesh) => mesh.bounds(),
        };
        if own.is_finite() {
            bounds = bounds.join(&own.placed(&pose.then(&part_pose)));
        }
    }
    bounds
}

fn tile_tree(tiles: &[Tile]) -> Bvh {
    Bvh::new(&Vec::from_iter(tiles.iter().map(Tile::cell)), 1)
}
