//! Voxelization and clearance measurement, done once for agents of every kind and size.
//!
//! 1. [`voxels`] subdivides space adaptively, most finely in narrow passages.
//! 2. [`node`] places a node in a voxel's free space and on each of its surfaces.
//! 3. [`link`] measures the clearance, step height and slope between two nodes.
//!
//! A *ward* is an area that refuses powers.

mod link;
mod node;
mod voxels;

use glam::Vec3;

pub(super) use self::link::{Link, WIDEST, corner};
pub(super) use self::node::{KNEE, Node};
pub(super) use self::voxels::{Draft, Voxel};

use crate::Level;
use crate::collision::world::patch::Patch;
use crate::field::Area;
use crate::space::Aabb;

/// Metres from an area that refuses powers within which none is planned.
const WARD_MARGIN: f32 = 0.45;

/// A level at one moment.
pub(super) struct Survey<'a> {
    pub(super) level: &'a Level,
    pub(super) time: f64,
    /// The areas that refuse powers, with their boxes.
    wards: Vec<(Aabb, &'a Area)>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(level: &'a Level, time: f64) -> Self {
        let boxed = |area: &'a Area| {
            (
                area.shape
                    .bounds()
                    .placed(&area.placement.at_time(time).pose)
                    .grown(WARD_MARGIN),
                area,
            )
        };
        Self {
            level,
            time,
            wards: level
                .field
                .areas()
                .filter(|area| area.refuses_powers)
                .map(boxed)
                .collect(),
        }
    }

    pub(super) fn gather(&self, region: &Aabb, patch: &mut Patch<'a>) {
        self.level.world.gather(region, self.time, patch);
    }

    pub(super) fn patch(&self, region: &Aabb) -> Patch<'a> {
        let mut patch = Patch::default();
        self.gather(region, &mut patch);
        patch
    }

    pub(super) fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.field.gravity(point, self.time)
    }

    /// Metres from `point` to the edge of each ward whose box touches `region`; negative within it.
    fn ward_distances(&self, point: Vec3, region: Aabb) -> impl Iterator<Item = f32> {
        let near = self
            .wards
            .iter()
            .filter(move |(bounds, _)| bounds.overlaps(&region));
        near.map(move |(_, area)| {
            area.shape
                .measure(area.placement.at_time(self.time).pose.to_local(point))
                .distance
        })
    }

    /// Whether powers are refused anywhere from `a` to `b`.
    pub(super) fn is_warded(&self, a: Vec3, b: Vec3) -> bool {
        let (region, length, mut travelled) = (Aabb::around([a, b]), a.distance(b), 0.0);
        loop {
            let gap = self
                .ward_distances(a.move_towards(b, travelled), region)
                .fold(f32::INFINITY, f32::min)
                - WARD_MARGIN;
            if gap < 0.0 || travelled + gap >= length {
                return gap < 0.0;
            }
            travelled += gap.max(0.2);
        }
    }
}
