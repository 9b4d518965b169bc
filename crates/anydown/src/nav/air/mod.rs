//! The air: a sparse voxel octree over the world frame, which agents of every size share.
//!
//! Each leaf knows the distance from its centre to the nearest surface, so it stands for a ball of
//! free space. An agent can fly between two leaves if it fits through the overlap of their balls.
//!
//! The octree is coarse, and never finds a door. It need not: the mesh of an agent that flies covers
//! every surface, so it is the boundary of all free space, and passes through every gap that the
//! agent does. The octree only makes open space quick to cross.

mod gates;
mod landings;

use glam::Vec3;
use rayon::prelude::*;

pub(super) use self::gates::{Gate, gates};
pub(super) use self::landings::{Landing, Takeoff, landing_from, update_landings};
use super::geometry::{UnionFind, convex};
use super::probe::{Blockers, Probe};
use super::survey::{Survey, WORLD};
use crate::Level;
use crate::collision::Groups;
use crate::space::Aabb;

/// A leaf looks for a surface within this many times its size.
const SIGHT: f32 = 1.5;
/// A voxel is split if a surface is within this many times its size of its centre, and so may be in it.
const SPLIT_DISTANCE: f32 = 0.87;
/// The smallest voxels are sized so that about this many would tile the surfaces, for each face.
const VOXELS_PER_FACE: f32 = 0.15;
/// The least and the greatest number of those.
const SURFACE_VOXELS: [f32; 2] = [400.0, 12_000.0];
/// No voxel is smaller than this many metres.
const MIN_SIZE: f32 = 2.0;
/// No leaf is larger than this fraction of the root.
const MAX_LEAF_FRACTION: f32 = 0.13;
/// The root is moved by this fraction of the smallest voxel, off the round numbers where floors tend to be.
const ROOT_NUDGE: Vec3 = Vec3::new(0.071, 0.113, 0.093);
/// The air goes round loose bodies of at least this many kilograms.
const MIN_BODY_MASS: f32 = 150.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Voxel {
    pub(super) center: Vec3,
    pub(super) size: f32,
    /// The distance from the centre to the nearest surface, in metres.
    pub(super) clearance: f32,
    /// The direction from that surface to the centre. It is zero if none is in sight.
    away: Vec3,
    /// The index of the first of eight children, or zero for a leaf.
    children: u32,
    /// The connected part of the air that a leaf is in.
    part: u32,
}

impl Voxel {
    fn new(center: Vec3, size: f32) -> Self {
        Self {
            center,
            size,
            clearance: 0.0,
            away: Vec3::ZERO,
            children: 0,
            part: 0,
        }
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::around([self.center]).grown(self.size * 0.5)
    }

    fn is_open(&self) -> bool {
        self.children == 0 && self.clearance > 0.0
    }

    /// Returns the least clearance on the way to `other` that their two balls prove.
    #[inline]
    pub(super) fn clearance_to(&self, other: &Self) -> f32 {
        let distance = self.center.distance(other.center);
        let own_squared = self.clearance * self.clearance;
        let to_waist = (distance * distance + own_squared - other.clearance * other.clearance)
            / (2.0 * distance);
        let least = self.clearance.min(other.clearance);
        if to_waist <= 0.0 || to_waist >= distance {
            return least;
        }
        (own_squared - to_waist * to_waist)
            .max(0.0)
            .sqrt()
            .min(least)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Air {
    /// The root is first.
    pub(super) voxels: Vec<Voxel>,
    min_size: f32,
    part_count: u32,
    /// The pairs of parts that a change has joined. A change that divides a part is not noticed.
    joined_parts: Vec<[u32; 2]>,
}

impl Air {
    pub(super) fn new(level: &Level, survey: &Survey, time: f64) -> Self {
        let probe = &air_probe(level, survey, time);
        let tiles = &survey.tiles[..survey.frame(WORLD).tile_count];
        let faces = || tiles.iter().flat_map(|tile| tile.faces.iter());
        let area: f32 = faces()
            .map(|(_, corners)| convex::area_vector(corners).length() * 0.5)
            .sum();
        let count =
            (faces().count() as f32 * VOXELS_PER_FACE).clamp(SURFACE_VOXELS[0], SURFACE_VOXELS[1]);
        let min_size = (area / count).sqrt().max(MIN_SIZE);
        let mut size = min_size;
        while size < survey.bounds.size().max_element() + min_size {
            size *= 2.0;
        }
        let root = Voxel::new(survey.bounds.center() + ROOT_NUDGE * min_size, size);
        let mut air = Self {
            voxels: vec![root],
            min_size,
            part_count: 0,
            joined_parts: Vec::new(),
        };
        air.measure(probe, vec![0]);
        air.voxels.shrink_to_fit();
        air.find_parts();
        air
    }

    /// Measures these leaves, splits them as far as they need, and returns all that have changed.
    fn measure(&mut self, probe: &Probe<'_>, mut leaves: Vec<u32>) -> Vec<u32> {
        let bounds = probe.survey.bounds;
        let max_leaf_size = self.voxels[0].size * MAX_LEAF_FRACTION;
        let mut changed = Vec::new();
        while !leaves.is_empty() {
            let measure_one = |&index: &u32| {
                let voxel = &self.voxels[index as usize];
                if !voxel.bounds().overlaps(&bounds) {
                    return (-voxel.size, Vec3::ZERO);
                }
                let nearest = probe.nearest(voxel.center, voxel.size * SIGHT);
                nearest.map_or((voxel.size * SIGHT, Vec3::ZERO), |nearest| {
                    (nearest.distance, nearest.normal)
                })
            };
            let measured: Vec<_> = leaves.par_iter().map(measure_one).collect();
            for (index, (clearance, away)) in std::mem::take(&mut leaves).into_iter().zip(measured)
            {
                let first_child = self.voxels.len() as u32;
                let voxel = &mut self.voxels[index as usize];
                if voxel.clearance == clearance && voxel.away == away {
                    continue;
                }
                voxel.clearance = clearance;
                voxel.away = away;
                changed.push(index);
                let is_crossed = clearance.abs() < voxel.size * SPLIT_DISTANCE;
                if voxel.size > self.min_size
                    && (is_crossed || (clearance > 0.0 && voxel.size > max_leaf_size))
                {
                    voxel.children = first_child;
                    let Voxel {
                        center, size, part, ..
                    } = *voxel;
                    for octant in 0..8 {
                        let side = glam::UVec3::new(octant & 1, octant >> 1 & 1, octant >> 2)
                            .as_vec3()
                            - 0.5;
                        self.voxels.push(Voxel {
                            part,
                            ..Voxel::new(center + side * size * 0.5, size * 0.5)
                        });
                        leaves.push(first_child + octant);
                    }
                }
            }
        }
        changed
    }

    fn find_parts(&mut self) {
        let pairs_of = |index: u32| {
            let mut later = smallvec::SmallVec::<[[u32; 2]; 16]>::new();
            if self.voxels[index as usize].is_open() {
                self.visit_neighbours(index, 0.0, |other, _| {
                    later.extend((other > index).then_some([index, other]))
                });
            }
            later
        };
        let pairs: Vec<[u32; 2]> = (0..self.voxels.len() as u32)
            .into_par_iter()
            .flat_map_iter(pairs_of)
            .collect();
        let mut sets = UnionFind::new(self.voxels.len());
        for [a, b] in pairs {
            sets.join(a as usize, b as usize);
        }
        // Part zero is every voxel that is not open, so that they do not each count.
        self.part_count = 1;
        for index in 0..self.voxels.len() {
            let root = sets.root(index);
            if root != index {
                self.voxels[index].part = self.voxels[root].part;
            } else if self.voxels[index].is_open() {
                self.voxels[index].part = self.part_count;
                self.part_count += 1;
            }
        }
    }

    /// Measures again the leaves that can see into `region`, and returns those that have changed.
    pub(super) fn update(
        &mut self,
        level: &Level,
        survey: &Survey,
        time: f64,
        region: &Aabb,
    ) -> Vec<u32> {
        let probe = &air_probe(level, survey, time);
        let leaves = self.leaves_in_sight(region);
        let changed = self.measure(probe, leaves);
        for &index in &changed {
            if !self.voxels[index as usize].is_open() {
                continue;
            }
            let mut parts = vec![self.voxels[index as usize].part];
            self.visit_neighbours(index, 0.0, |other, _| parts.push(self.part_of(other)));
            parts.retain(|&part| part != 0);
            let own = parts.first().copied().unwrap_or(self.part_count);
            self.part_count = self.part_count.max(own + 1);
            self.voxels[index as usize].part = own;
            for part in parts {
                let pair = [part.min(own), part.max(own)];
                if part != own && !self.joined_parts.contains(&pair) {
                    self.joined_parts.push(pair);
                }
            }
        }
        changed
    }

    /// Returns the leaves whose nearest surface point is in `region`.
    pub(super) fn leaves_landing_in(&self, region: &Aabb) -> Vec<u32> {
        let mut leaves = self.leaves_in_sight(region);
        leaves.retain(|&index| {
            let voxel = &self.voxels[index as usize];
            region.distance_squared(voxel.center - voxel.away * voxel.clearance) == 0.0
        });
        leaves
    }

    fn leaves_in_sight(&self, region: &Aabb) -> Vec<u32> {
        let mut leaves = Vec::new();
        let sees = |voxel: &Voxel| region.distance(voxel.center) <= voxel.size * SIGHT;
        self.walk(0, &sees, &mut |index| leaves.push(index));
        leaves
    }

    #[inline]
    fn walk(&self, index: u32, enters: &impl Fn(&Voxel) -> bool, visit: &mut impl FnMut(u32)) {
        let voxel = &self.voxels[index as usize];
        if !enters(voxel) {
            return;
        }
        if voxel.children == 0 {
            return visit(index);
        }
        for child in voxel.children..voxel.children + 8 {
            self.walk(child, enters, visit);
        }
    }

    /// Calls `visit` with each open leaf that overlaps `region`.
    pub(super) fn visit_open(&self, region: &Aabb, mut visit: impl FnMut(u32, &Voxel)) {
        if self.voxels[0].bounds().overlaps(region) {
            self.descend(0, region, &mut visit);
        }
    }

    fn descend(&self, index: u32, region: &Aabb, visit: &mut impl FnMut(u32, &Voxel)) {
        /// For each axis, the octants on its low side and those on its high side.
        const SIDES: [[u32; 2]; 3] = [[0x55, 0xaa], [0x33, 0xcc], [0x0f, 0xf0]];
        let voxel = &self.voxels[index as usize];
        if voxel.children == 0 {
            if voxel.clearance > 0.0 {
                visit(index, voxel);
            }
            return;
        }
        let mut octants = 0xff;
        for (axis, [low, high]) in SIDES.into_iter().enumerate() {
            let center = voxel.center[axis];
            octants &= (low * u32::from(region.min[axis] <= center))
                | (high * u32::from(region.max[axis] >= center));
        }
        while octants != 0 {
            self.descend(voxel.children + octants.trailing_zeros(), region, visit);
            octants &= octants - 1;
        }
    }

    /// Calls `visit` with each leaf that touches the one at `index`, and the clearance on the way
    /// there, if that is more than `min_clearance` metres.
    pub(super) fn visit_neighbours(
        &self,
        index: u32,
        min_clearance: f32,
        mut visit: impl FnMut(u32, f32),
    ) {
        let voxel = &self.voxels[index as usize];
        self.visit_open(
            &voxel.bounds().grown(self.min_size * 0.25),
            |other_index, other| {
                if other_index != index {
                    let clearance = voxel.clearance_to(other);
                    if clearance > min_clearance {
                        visit(other_index, clearance);
                    }
                }
            },
        );
    }

    /// Returns the open leaves round `point` in which a sphere of `radius` fits, best first. Those
    /// whose balls hold that sphere come before the rest, with a gap that is not positive.
    pub(super) fn leaves_near(&self, point: Vec3, radius: f32) -> Vec<(f32, u32)> {
        let mut leaves = Vec::new();
        self.visit_open(
            &Aabb::around([point]).grown(self.min_size),
            |index, voxel| {
                if voxel.clearance > radius {
                    leaves.push((
                        voxel.center.distance(point) + radius - voxel.clearance,
                        index,
                    ));
                }
            },
        );
        leaves.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        leaves
    }

    pub(super) fn part_of(&self, voxel: u32) -> u32 {
        self.voxels[voxel as usize].part
    }

    pub(super) fn part_count(&self) -> usize {
        self.part_count as usize
    }

    pub(super) fn joined_parts(&self) -> &[[u32; 2]] {
        &self.joined_parts
    }
}

fn air_probe<'a>(level: &'a Level, survey: &'a Survey, time: f64) -> Probe<'a> {
    Probe::new(
        level,
        survey,
        time,
        Blockers {
            ignores: Groups::NONE,
            min_mass: MIN_BODY_MASS,
        },
    )
    .within(WORLD)
}
