//! Random points on a level's surfaces, and a flood fill that says which are joined to its spawn.
//! It knows nothing of the planner: it asks the level's collision about the cells of two even grids.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use anydown::collision::{Capsule, Collision, Ray};
use anydown::glam::{IVec3, Vec3};
use anydown::space::Aabb;
use anydown::{Gravity, Level, Query};
use rand::RngExt;
use rand_pcg::Pcg32;

/// Metres between the cells of the fine grid, and of room round each: a way about a metre wide.
const FINE: (f32, f32) = (0.3, 0.42);
/// A fine flood is taken to be sealed in after this many cells, for each cubic metre of a coarse cell.
const MAX_CELLS: f32 = 300.0;

pub(crate) struct Flood<'a> {
    level: &'a Level,
    /// Metres between the cells of the coarse grid, and those that are joined to the spawn.
    spacing: f32,
    open: HashSet<IVec3>,
    /// Triangles of the solids that are still, each with the area of all up to it.
    triangles: Vec<(f32, [Vec3; 3])>,
}

fn is_free(level: &Level, point: Vec3, radius: f32) -> bool {
    let mut is_free = true;
    level.world.contacts(
        &Capsule {
            a: point,
            b: point,
            radius,
        },
        0.0,
        0.0,
        &mut |_| is_free = false,
    );
    is_free
}

fn around(cell: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES
        .into_iter()
        .flat_map(move |axis| [cell + axis, cell - axis])
}

impl<'a> Flood<'a> {
    pub(crate) fn new(level: &'a Level, bounds: Aabb, spacing: f32) -> Self {
        let spawn = level.spawn(0.0).position;
        let first = ((spawn - level.field.gravity(spawn, 0.0).normalize() * spacing * 1.5)
            / spacing)
            .round()
            .as_ivec3();
        let (mut open, mut waiting) = (HashSet::from([first]), vec![first]);
        while let Some(cell) = waiting.pop() {
            for next in around(cell) {
                let point = next.as_vec3() * spacing;
                if !open.contains(&next)
                    && bounds.distance(point) == 0.0
                    && is_free(level, point, spacing * 0.5 + FINE.1)
                {
                    open.insert(next);
                    waiting.push(next);
                }
            }
        }
        let (mut triangles, mut area) = (Vec::new(), 0.0);
        for solid in level
            .scene
            .solids
            .iter()
            .filter(|solid| solid.collides && solid.placement.is_still())
        {
            let pose = solid.placement.at_time(0.0).pose;
            for mesh in solid.surface() {
                for [a, b, c] in mesh
                    .triangles
                    .iter()
                    .map(|face| face.map(|corner| pose.to_world(mesh.positions[corner as usize])))
                {
                    area += (b - a).cross(c - a).length();
                    triangles.push((area, [a, b, c]));
                }
            }
        }
        Self {
            level,
            spacing,
            open,
            triangles,
        }
    }

    /// Floods the fine grid from `start` until a cell can see an open one of the coarse grid.
    fn is_joined(&self, start: Vec3) -> bool {
        let point = |cell: IVec3| start + cell.as_vec3() * FINE.0;
        let (mut seen, mut waiting) = (
            HashSet::from([IVec3::ZERO]),
            BinaryHeap::from([(Reverse(0), [0; 3])]),
        );
        while let Some((_, cell)) = waiting
            .pop()
            .filter(|_| (seen.len() as f32) < MAX_CELLS * self.spacing.powi(3))
        {
            let (cell, here) = (IVec3::from(cell), point(cell.into()));
            if !is_free(self.level, here, FINE.1) {
                continue;
            }
            let coarse = (here / self.spacing).round().as_ivec3();
            let sees = |to: Vec3| {
                self.level
                    .world
                    .cast(
                        &Ray::new(here, to - here, to.distance(here)).radius(FINE.1),
                        0.0,
                    )
                    .is_none()
            };
            if self.open.contains(&coarse) && sees(coarse.as_vec3() * self.spacing) {
                return true;
            }
            waiting.extend(
                around(cell)
                    .filter(|&next| seen.insert(next))
                    .map(|next| (Reverse(next.length_squared()), next.to_array())),
            );
        }
        false
    }

    /// Whether someone could stay on this surface: where powers are refused, gravity must hold them.
    fn is_usable(&self, point: Vec3, normal: Vec3) -> bool {
        let (middle, field) = (point + normal * 0.6, &self.level.field);
        let is_warded = around(IVec3::ZERO)
            .any(|way| field.refuses_powers(Query::new(middle + way.as_vec3() * 0.5, 0.0)));
        let is_held = field.gravity(middle, 0.0).normalize_or_zero().dot(normal) < -0.75;
        is_free(self.level, middle, 0.5)
            && self.level.world.way_out(middle, 0.0).is_none()
            && (!is_warded || is_held)
            && self.is_joined(middle)
    }

    /// Evenly by area, over floors, walls and ceilings alike.
    pub(crate) fn anywhere(&self, random: &mut Pcg32) -> Vec3 {
        loop {
            let area = random.random_range(0.0..self.triangles[self.triangles.len() - 1].0);
            let [a, b, c] =
                self.triangles[self.triangles.partition_point(|triangle| triangle.0 < area)].1;
            let point = a.lerp(b.lerp(c, random.random()), random.random::<f32>().sqrt());
            if self.is_usable(point, (b - a).cross(c - a).normalize()) {
                return point;
            }
        }
    }

    /// What a ray in any direction meets from a metre over one of `spots`.
    pub(crate) fn near(&self, spots: &[anydown::Pose], random: &mut Pcg32) -> Vec3 {
        loop {
            let from = spots[random.random_range(0..spots.len())].to_world(Vec3::Y);
            let ray = Ray::new(from, [(); 3].map(|()| random.random_range(-1.0..1.0)), 20.0);
            if let Some(hit) = self
                .level
                .world
                .cast(&ray, 0.0)
                .filter(|hit| self.is_usable(hit.point, hit.normal))
            {
                return hit.point;
            }
        }
    }
}
