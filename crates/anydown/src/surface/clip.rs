//! Clips triangles to the inside or the outside of solids: the step from which CSG is built.
//!
//! For each triangle:
//! 1. Find the segments along which the solids' own triangles cross it.
//! 2. Partition it into convex cells that no segment crosses.
//! 3. Keep each cell whose centre is on the wanted side of every solid.
//!
//! Steps 1 and 3 test a copy of the triangle that is moved very slightly along its normal. That
//! settles faces that lie in one plane, such as those of a doorway that is flush with its wall.

use glam::{DVec2, DVec3, Vec3};

use super::SurfaceMesh;
use super::partition::{Segment, partition};
use crate::shape::triangle::{Triangle, area_vector, offset_to};
use crate::shape::{Part, mesh::Face};
use crate::space::Aabb;
use crate::space::bvh::Bvh;

/// A solid's triangles are within this many metres of its true surface, plus [`SAG_PER_METRE`] of its size.
const MAX_SAG: f32 = 0.05;
const SAG_PER_METRE: f32 = 1e-5;
/// A triangle is tested this many metres from its own plane, plus [`NUDGE_PER_METRE`] of its
/// distance from the origin. That is several times what `f32` rounds by.
const MIN_NUDGE: f32 = 1e-4;
const NUDGE_PER_METRE: f32 = 4e-6;
/// Planes that meet at a smaller sine than this (3°) have no well-defined line in common.
const GRAZING: f64 = 0.05;
/// A point counts as on a splitting line within this fraction of the nudge.
const LINE_TOLERANCE: f64 = 0.1;
const FACES_PER_LEAF: usize = 4;

/// A side of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Inside,
    Outside,
}

/// A solid that triangles are clipped to.
pub(super) struct Clipper<'a> {
    part: &'a Part,
    keep: Side,
    faces: Vec<Face>,
    tree: Bvh,
    /// Farther than this many metres from the surface, the distance function and the triangles agree on the side.
    sag: f32,
    bounds: Aabb,
}

impl<'a> Clipper<'a> {
    /// `surface` is that of `part`, in the frame that the part is posed in.
    pub(super) fn new(part: &'a Part, surface: &SurfaceMesh, keep: Side) -> Self {
        let face = |indices: &[u32; 3]| {
            let corners = indices.map(|index| surface.positions[index as usize]);
            Some(Face {
                corners,
                normal: unit_normal(&corners)?.as_vec3(),
            })
        };
        let faces = Vec::from_iter(surface.triangles.iter().filter_map(face));
        let boxes = Vec::from_iter(faces.iter().map(|face| Aabb::around(face.corners)));
        let bounds = part.bounds();
        let size = if bounds.is_finite() {
            bounds.size().max_element()
        } else {
            0.0
        };
        let sag = MAX_SAG + SAG_PER_METRE * size;
        Self {
            part,
            keep,
            faces,
            tree: Bvh::new(&boxes, FACES_PER_LEAF),
            sag,
            bounds: bounds.grown(sag),
        }
    }

    /// Whether it can remove anything from `region`.
    pub(super) fn affects(&self, region: &Aabb) -> bool {
        self.keep == Side::Inside || self.bounds.overlaps(region)
    }

    fn keeps(&self, point: Vec3) -> bool {
        self.contains(point) == (self.keep == Side::Inside)
    }

    fn contains(&self, point: Vec3) -> bool {
        if self.bounds.distance_squared(point) > 0.0 {
            return false;
        }
        let distance = self.part.estimate(point).distance;
        if distance.abs() > self.sag {
            return distance < 0.0;
        }
        self.height_above_faces(point).unwrap_or(distance) < 0.0
    }

    /// The height of `point` above the plane of the nearest face, if there is one close by.
    fn height_above_faces(&self, point: Vec3) -> Option<f32> {
        // Of faces that share the nearest edge, the one that looks most squarely at the point tells its side.
        const SQUARENESS_BONUS: f32 = 0.01;
        let mut min_cost = self.sag * 2.0;
        let mut height = None;
        self.tree.search(
            min_cost,
            |_, bounds| bounds.distance(point) * (1.0 - SQUARENESS_BONUS),
            |index| {
                let Face { corners, normal } = &self.faces[index];
                let offset = offset_to(corners, *normal, point);
                let cost = offset.length() - offset.dot(*normal).abs() * SQUARENESS_BONUS;
                if cost < min_cost {
                    min_cost = cost;
                    height = Some(offset.dot(*normal));
                }
                min_cost
            },
        );
        height
    }
}

fn unit_normal(corners: &Triangle) -> Option<DVec3> {
    let [a, b, c] = corners.map(Vec3::as_dvec3);
    (b - a).cross(c - a).try_normalize()
}

/// The plane of a triangle, with axes in it.
struct Plane {
    origin: DVec3,
    axes: [DVec3; 2],
    normal: DVec3,
}

impl Plane {
    fn of(corners: &Triangle) -> Option<Self> {
        let normal = unit_normal(corners)?;
        // Cells are split along these axes. In a level floor or an upright wall, they are the frame's own.
        let across = DVec3::AXES[normal.abs().min_position()]
            .reject_from_normalized(normal)
            .normalize();
        Some(Self {
            origin: corners[0].as_dvec3(),
            axes: [across, normal.cross(across)],
            normal,
        })
    }

    fn flatten(&self, point: DVec3) -> DVec2 {
        DVec2::from_array(self.axes.map(|axis| axis.dot(point - self.origin)))
    }

    fn lift(&self, point: DVec2) -> DVec3 {
        self.origin + self.axes[0] * point.x + self.axes[1] * point.y
    }

    /// Where `face` crosses the plane after that is moved by `nudge` metres along its normal.
    fn crossing(&self, face: &Face, nudge: f64) -> Option<Segment> {
        let corners = face.corners.map(Vec3::as_dvec3);
        let heights = corners.map(|corner| self.normal.dot(corner - self.origin) - nudge);
        let mut ends = [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .filter(|&(from, to)| (heights[from] < 0.0) != (heights[to] < 0.0))
            .map(|(from, to)| {
                corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to]))
            });
        // Sliding the ends back along the face, rather than along the normal, leaves no gap at the seam.
        let slope = self.normal.reject_from_normalized(face.normal.as_dvec3());
        let back = if slope.length() > GRAZING {
            slope / slope.length_squared() * nudge
        } else {
            DVec3::ZERO
        };
        let segment = [ends.next()?, ends.next()?].map(|end| self.flatten(end - back));
        (segment[0] != segment[1]).then_some(segment)
    }
}

/// Adds to `clipped` the parts of `mesh` that all of `clippers` keep. Each triangle is tested just
/// to its `tested` side.
pub(super) fn clip(
    mesh: &SurfaceMesh,
    clippers: &[&Clipper<'_>],
    tested: Side,
    clipped: &mut SurfaceMesh,
) {
    let mut copied_vertices: Vec<Option<u32>> = vec![None; mesh.positions.len()];
    for indices in &mesh.triangles {
        let corners = indices.map(|index| mesh.positions[index as usize]);
        let normals = indices.map(|index| mesh.normals[index as usize]);
        let Some(plane) = Plane::of(&corners) else {
            continue;
        };
        match kept_cells(&corners, &plane, clippers, tested) {
            Kept::Whole => {
                let copy = [0, 1, 2].map(|corner| {
                    *copied_vertices[indices[corner] as usize]
                        .get_or_insert_with(|| clipped.add_vertex(corners[corner], normals[corner]))
                });
                clipped.triangles.push(copy);
            }
            Kept::Cells(cells) => {
                for cell in &cells {
                    add_cell(clipped, cell, &plane, &corners, &normals);
                }
            }
        }
    }
}

enum Kept {
    Whole,
    Cells(Vec<Vec<DVec2>>),
}

fn kept_cells(corners: &Triangle, plane: &Plane, clippers: &[&Clipper<'_>], tested: Side) -> Kept {
    let bounds = Aabb::around(*corners);
    let clippers = Vec::from_iter(clippers.iter().filter(|clipper| clipper.affects(&bounds)));
    let farthest_part = clippers
        .iter()
        .map(|clipper| clipper.part.pose.position.length())
        .fold(0.0, f32::max);
    let step = MIN_NUDGE + NUDGE_PER_METRE * bounds.radius().max(farthest_part);
    let nudge = f64::from(if tested == Side::Inside { -step } else { step });

    let reach = bounds.grown(step * 2.0);
    let mut segments = Vec::new();
    for clipper in &clippers {
        clipper.tree.walk(
            |_, bounds| bounds.overlaps(&reach),
            |index| segments.extend(plane.crossing(&clipper.faces[index], nudge)),
        );
    }

    let flat = corners.map(|corner| plane.flatten(corner.as_dvec3()));
    let mut cells = partition(&flat, segments, f64::from(step) * LINE_TOLERANCE);
    let count = cells.len();
    cells.retain(|cell| {
        let center = cell.iter().sum::<DVec2>() / cell.len() as f64;
        let probe = (plane.lift(center) + plane.normal * nudge).as_vec3();
        clippers.iter().all(|clipper| clipper.keeps(probe))
    });
    if cells.len() == count {
        Kept::Whole
    } else {
        Kept::Cells(cells)
    }
}

/// Adds a fan of triangles for a cell of the triangle with these `corners` and `normals`.
fn add_cell(
    mesh: &mut SurfaceMesh,
    cell: &[DVec2],
    plane: &Plane,
    corners: &Triangle,
    normals: &[Vec3; 3],
) {
    let [a, b, c] = corners.map(|corner| plane.flatten(corner.as_dvec3()));
    let first = mesh.positions.len() as u32;
    for &point in cell {
        let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(point - from));
        let normal: DVec3 = normals
            .iter()
            .zip(areas)
            .map(|(normal, area)| normal.as_dvec3() * area)
            .sum();
        mesh.add_vertex(
            plane.lift(point).as_vec3(),
            normal.normalize_or(plane.normal).as_vec3(),
        );
    }
    for last in first + 2..first + cell.len() as u32 {
        let face = [first, last - 1, last];
        // Rounding can flatten a sliver, or turn it over.
        if area_vector(&face.map(|index| mesh.positions[index as usize]))
            .dot(plane.normal.as_vec3())
            > 0.0
        {
            mesh.triangles.push(face);
        }
    }
}
