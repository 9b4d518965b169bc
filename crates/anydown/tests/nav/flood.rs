//! Samples random points on a level's surfaces that are reachable from its spawn.
//!
//! Reachability is decided by flood fills that use only the level's collision, so it is independent
//! of the planner under test.
//!
//! 1. Flood fill a coarse grid from the spawn.
//! 2. Pick a candidate point on a surface.
//! 3. Flood fill a fine grid from the candidate, and accept it if that reaches the coarse fill.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use anydown::collision::{Capsule, Collision, Ray};
use anydown::glam::{IVec3, Vec3};
use anydown::space::Aabb;
use anydown::{Gravity, Level, Query};
use rand::RngExt;
use rand_pcg::Pcg32;

/// The distance between cells of the fine grid, in metres.
const FINE_SPACING: f32 = 0.3;
/// The clearance that a cell needs, in metres. It lets the fill through a gap about a metre wide.
const CLEARANCE: f32 = 0.42;
/// A fine fill counts as sealed in after this many cells per cubic metre of a coarse cell.
const MAX_FINE_CELLS_PER_VOLUME: f32 = 300.0;
/// The coarse fill starts this many cells above the spawn.
const START_HEIGHT_IN_CELLS: f32 = 1.5;
/// The height of a character's centre above a candidate point, in metres.
const BODY_HEIGHT: f32 = 0.6;
/// The clearance that the character needs round its centre, in metres.
const BODY_RADIUS: f32 = 0.5;
/// Gravity holds a character to a surface if the cosine of the slope is above this.
const MIN_SLOPE_COSINE: f32 = 0.75;
/// How far [`Flood::near`] looks for a surface, in metres.
const NEAR_DISTANCE: f32 = 20.0;

pub(crate) struct Flood<'a> {
    level: &'a Level,
    /// The distance between cells of the coarse grid, in metres.
    spacing: f32,
    /// The coarse cells that are connected to the spawn.
    reachable: HashSet<IVec3>,
    /// The triangles of the stationary solids.
    triangles: Vec<Triangle>,
}

struct Triangle {
    corners: [Vec3; 3],
    /// Twice the area of this triangle and all those before it.
    cumulative_area: f32,
}

fn is_free(level: &Level, point: Vec3, radius: f32) -> bool {
    let sphere = Capsule {
        a: point,
        b: point,
        radius,
    };
    let mut is_free = true;
    level
        .world
        .contacts(&sphere, 0.0, 0.0, &mut |_| is_free = false);
    is_free
}

fn neighbours(cell: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES
        .into_iter()
        .flat_map(move |axis| [cell + axis, cell - axis])
}

fn fill_coarse_grid(level: &Level, bounds: Aabb, spacing: f32) -> HashSet<IVec3> {
    let spawn = level.spawn(0.0).position;
    let down = level.field.gravity(spawn, 0.0).normalize();
    let start = spawn - down * spacing * START_HEIGHT_IN_CELLS;
    let start_cell = (start / spacing).round().as_ivec3();
    let mut reachable = HashSet::from([start_cell]);
    let mut stack = vec![start_cell];
    while let Some(cell) = stack.pop() {
        for next in neighbours(cell) {
            let point = next.as_vec3() * spacing;
            if !reachable.contains(&next)
                && bounds.distance(point) == 0.0
                && is_free(level, point, spacing * 0.5 + CLEARANCE)
            {
                reachable.insert(next);
                stack.push(next);
            }
        }
    }
    reachable
}

fn stationary_triangles(level: &Level) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    let mut cumulative_area = 0.0;
    for solid in &level.scene.solids {
        if !solid.collides || !solid.placement.is_still() {
            continue;
        }
        let pose = solid.placement.at_time(0.0).pose;
        for mesh in solid.surface() {
            for indices in &mesh.triangles {
                let corners = indices.map(|index| pose.to_world(mesh.positions[index as usize]));
                let [a, b, c] = corners;
                cumulative_area += (b - a).cross(c - a).length();
                triangles.push(Triangle {
                    corners,
                    cumulative_area,
                });
            }
        }
    }
    triangles
}

impl<'a> Flood<'a> {
    /// Fills `bounds` from the level's spawn, on a coarse grid with cells `spacing` metres apart.
    pub(crate) fn new(level: &'a Level, bounds: Aabb, spacing: f32) -> Self {
        Self {
            level,
            spacing,
            reachable: fill_coarse_grid(level, bounds, spacing),
            triangles: stationary_triangles(level),
        }
    }

    /// Fills the fine grid outward from `start`, until a cell has a clear line to a reachable cell of
    /// the coarse grid.
    fn is_reachable(&self, start: Vec3) -> bool {
        let max_cells = MAX_FINE_CELLS_PER_VOLUME * self.spacing.powi(3);
        let mut visited = HashSet::from([IVec3::ZERO]);
        let mut queue = BinaryHeap::from([(Reverse(0), [0; 3])]);
        while (visited.len() as f32) < max_cells
            && let Some((_, cell)) = queue.pop()
        {
            let cell = IVec3::from(cell);
            let point = start + cell.as_vec3() * FINE_SPACING;
            if !is_free(self.level, point, CLEARANCE) {
                continue;
            }
            let coarse_cell = (point / self.spacing).round().as_ivec3();
            if self.reachable.contains(&coarse_cell)
                && self.is_line_clear(point, coarse_cell.as_vec3() * self.spacing)
            {
                return true;
            }
            for next in neighbours(cell) {
                if visited.insert(next) {
                    queue.push((Reverse(next.length_squared()), next.to_array()));
                }
            }
        }
        false
    }

    fn is_line_clear(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray::new(from, to - from, to.distance(from)).radius(CLEARANCE);
        self.level.world.cast(&ray, 0.0).is_none()
    }

    /// Returns whether a character could get to this point of a surface, and stay there. Where powers
    /// are refused, gravity must hold it.
    fn is_usable(&self, point: Vec3, normal: Vec3) -> bool {
        let field = &self.level.field;
        let center = point + normal * BODY_HEIGHT;
        let refuses_powers = neighbours(IVec3::ZERO).any(|direction| {
            field.refuses_powers(Query::new(center + direction.as_vec3() * BODY_RADIUS, 0.0))
        });
        let is_held =
            field.gravity(center, 0.0).normalize_or_zero().dot(normal) < -MIN_SLOPE_COSINE;
        is_free(self.level, center, BODY_RADIUS)
            && self.level.world.depenetration(center, 0.0).is_none()
            && (!refuses_powers || is_held)
            && self.is_reachable(center)
    }

    /// Returns a usable point, sampled uniformly by area over floors, walls and ceilings alike.
    pub(crate) fn anywhere(&self, rng: &mut Pcg32) -> Vec3 {
        let total_area = self.triangles[self.triangles.len() - 1].cumulative_area;
        loop {
            let area = rng.random_range(0.0..total_area);
            let index = self
                .triangles
                .partition_point(|triangle| triangle.cumulative_area < area);
            let [a, b, c] = self.triangles[index].corners;
            let on_far_edge = b.lerp(c, rng.random());
            let point = a.lerp(on_far_edge, rng.random::<f32>().sqrt());
            if self.is_usable(point, (b - a).cross(c - a).normalize()) {
                return point;
            }
        }
    }

    /// Returns a usable point that a ray in a random direction hits from a metre above one of `poses`.
    pub(crate) fn near(&self, poses: &[anydown::Pose], rng: &mut Pcg32) -> Vec3 {
        loop {
            let origin = poses[rng.random_range(0..poses.len())].to_world(Vec3::Y);
            let direction: [f32; 3] = std::array::from_fn(|_| rng.random_range(-1.0..1.0));
            let ray = Ray::new(origin, direction, NEAR_DISTANCE);
            if let Some(hit) = self.level.world.cast(&ray, 0.0)
                && self.is_usable(hit.point, hit.normal)
            {
                return hit.point;
            }
        }
    }
}
