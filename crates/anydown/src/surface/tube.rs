//! The surface of a path with no corners: a circle swept along it in parallel transport frames.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::circle::{chord_count, direction_at, point_on_circle};
use super::{SAG, SurfaceMesh};
use crate::shape::Path;
use crate::space::quat;
use crate::space::turn::{self, across};

/// A path that bends more than this many radians at one point has a visible corner.
const GENTLE_BEND: f32 = 0.2;

/// Whether rings threaded on the path, `extra` wider than it, make a tube that does not fold.
pub(crate) fn is_gentle(path: &Path, extra: f32) -> bool {
    let line = path.line();
    let radius = path.radius() + extra;
    let closing_joint = path
        .style()
        .closed
        .then(|| [line[line.len() - 2], line[0], line[1]]);
    let is_gentle_joint = |[a, b, c]: [Vec3; 3]| {
        let bend = turn::angle(b - a, c - b);
        let sagitta = radius * bend * bend / 8.0;
        let has_room = radius * bend < (a.distance(b) + b.distance(c)) * 0.5;
        bend < GENTLE_BEND && sagitta < SAG && has_room
    };
    line[0] != line[1]
        && line
            .windows(3)
            .map(|three| [three[0], three[1], three[2]])
            .chain(closing_joint)
            .all(is_gentle_joint)
}

/// A cross-section of the tube. `tangent` and `side` are perpendicular unit vectors.
#[derive(Clone, Copy)]
struct Ring {
    center: Vec3,
    tangent: Vec3,
    side: Vec3,
}

impl Ring {
    fn outward(&self, step: usize, steps: usize) -> Vec3 {
        let around = point_on_circle(step, steps);
        self.side * around.x + self.tangent.cross(self.side) * around.y
    }
}

/// A ring at each point of the path. Each is the one before, carried on without twisting.
fn rings(path: &Path) -> Vec<Ring> {
    let line = path.line();
    let closed = path.style().closed;
    let last = line.len() - 2;
    let heading = |segment: usize| (line[segment + 1] - line[segment]).normalize_or(Vec3::X);
    let mut side = heading(0).any_orthonormal_vector();
    let mut rings = Vec::new();
    for (i, &center) in line.iter().enumerate() {
        let before = i.checked_sub(1).unwrap_or(if closed { last } else { 0 });
        let after = if i <= last {
            i
        } else if closed {
            0
        } else {
            last
        };
        let tangent = (heading(before) + heading(after)).normalize_or(heading(after));
        side = across(side, tangent);
        rings.push(Ring {
            center,
            tangent,
            side,
        });
    }
    if closed {
        // A loop comes back twisted; spreading that out makes its ends meet.
        let first = rings[0];
        let twist = libm::atan2f(
            side.cross(first.side).dot(first.tangent),
            side.dot(first.side),
        );
        for (i, ring) in rings.iter_mut().enumerate() {
            ring.side = quat::from_axis_angle(ring.tangent, twist * i as f32 / (last + 1) as f32)
                * ring.side;
        }
    }
    rings
}

/// `facing` is 1 for an outer wall and −1 for an inner one.
fn add_wall(mesh: &mut SurfaceMesh, rings: &[Ring], steps: usize, radius: f32, facing: f32) {
    mesh.add_grid(rings.len(), steps + 1, |row, column| {
        let outward = rings[row].outward(column, steps);
        (rings[row].center + outward * radius, outward * facing)
    });
}

/// The first and last rings, each with the direction out of the tube.
fn ends(rings: &[Ring]) -> [(Ring, Vec3); 2] {
    let first = rings[0];
    let last = rings[rings.len() - 1];
    [(first, -first.tangent), (last, last.tangent)]
}

/// The tube, `offset` wider, with a dome on each end.
pub(super) fn capped(path: &Path, offset: f32) -> SurfaceMesh {
    let rings = rings(path);
    let radius = path.radius() + offset;
    let steps = chord_count(radius, TAU);
    let rows = chord_count(radius, FRAC_PI_2);
    let mut mesh = SurfaceMesh::default();
    add_wall(&mut mesh, &rings, steps, radius, 1.0);
    if path.style().closed {
        return mesh;
    }
    for (ring, end_normal) in ends(&rings) {
        mesh.add_grid(rows + 1, steps + 1, |row, column| {
            let tilt = direction_at(FRAC_PI_2 * row as f32 / rows as f32);
            let normal = ring.outward(column, steps) * tilt.x.max(0.0) + end_normal * tilt.y;
            (ring.center + normal * radius, normal)
        });
    }
    mesh
}

/// A wall of `thickness` around the tube, open at both ends.
pub(crate) fn pipe(path: &Path, thickness: f32) -> SurfaceMesh {
    let rings = rings(path);
    let radii = [path.radius(), path.radius() + thickness];
    let steps = chord_count(radii[1], TAU);
    let mut mesh = SurfaceMesh::default();
    add_wall(&mut mesh, &rings, steps, radii[0], -1.0);
    add_wall(&mut mesh, &rings, steps, radii[1], 1.0);
    for (ring, end_normal) in ends(&rings) {
        mesh.add_grid(2, steps + 1, |row, column| {
            (
                ring.center + ring.outward(column, steps) * radii[row],
                end_normal,
            )
        });
    }
    mesh
}
