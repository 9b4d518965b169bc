//! Extracts triangles from the octree: a vertex for each cell, and a quad for each crossed edge.

use glam::{IVec3, Mat3, Vec3};

use super::SAME_FACE_COSINE;
use super::octree::{Cell, Content, Octree, SurfacePoint, octant};
use crate::shape::triangle::centroid;
use crate::surface::{SAG, SurfaceMesh};

const CROSSING_BISECTIONS: u32 = 7;
/// The weight that pulls a vertex toward the mean of its crossings, where each tangent plane has a
/// weight of one. It keeps the vertex from sliding along an edge or a face.
const REGULARIZATION: f32 = 0.02;
/// A vertex stays within this many of the smallest cells of the mean of its crossings.
const MAX_VERTEX_OFFSET: f32 = 1.5;
/// An edge whose midpoint is within this many metres of the surface is never split.
const MIN_SPLIT_ERROR: f32 = SAG * 2.5;
const MAX_SPLIT_DEPTH: u32 = 8;

/// An edge of a cube.
#[derive(Clone, Copy)]
struct Edge {
    /// The index of the corner at its lower end.
    start: usize,
    axis: usize,
}

impl Edge {
    fn end(self) -> usize {
        self.start | 1 << self.axis
    }
}

/// The edges of a cube that have one end inside the shape and one outside.
fn crossed_edges(is_inside: [bool; 8]) -> impl Iterator<Item = Edge> {
    (0..8)
        .flat_map(|start| (0..3).map(move |axis| Edge { start, axis }))
        .filter(move |edge| is_inside[edge.start] != is_inside[edge.end()])
}

impl Octree<'_> {
    pub(super) fn extract_mesh(&self) -> SurfaceMesh {
        let mut mesh = SurfaceMesh::default();
        let mut vertex_of_cell: Vec<Option<u32>> = vec![None; self.cells.len()];
        for (index, cell) in self.cells.iter().enumerate() {
            if !cell.is_leaf() || cell.content == Content::Empty {
                continue;
            }
            let is_inside = self.corners(cell).map(|corner| self.is_inside(corner));
            for edge in crossed_edges(is_inside) {
                let mut leaves = self.leaves_around(cell, edge);
                // An edge belongs to the smallest cell that touches it, and to the first of equals.
                let outranks =
                    |&other: &usize| (self.cells[other].size, other) < (cell.size, index);
                if leaves.iter().any(outranks) {
                    continue;
                }
                if !is_inside[edge.start] {
                    leaves.reverse();
                }
                let quad = leaves.map(|leaf| {
                    *vertex_of_cell[leaf].get_or_insert_with(|| {
                        self.add_vertex(&mut mesh, self.vertex_position(&self.cells[leaf]))
                    })
                });
                self.add_quad(&mut mesh, quad);
            }
        }
        mesh
    }

    fn is_inside(&self, point: Vec3) -> bool {
        self.sample(point).distance < 0.0
    }

    /// The four leaves that touch the start of an edge of `cell`, anticlockwise about its axis.
    fn leaves_around(&self, cell: &Cell, edge: Edge) -> [usize; 4] {
        let start = cell.corner + octant(edge.start) * cell.size;
        let u = IVec3::AXES[(edge.axis + 1) % 3];
        let v = IVec3::AXES[(edge.axis + 2) % 3];
        [start - u - v, start - v, start, start - u].map(|point| self.leaf_at(point))
    }

    /// The point that is closest, by least squares, to the tangent planes at the cell's crossings.
    /// In a flat cell it is the projection of the centre.
    fn vertex_position(&self, cell: &Cell) -> Vec3 {
        let crossings = if cell.content == Content::Detailed {
            self.crossings(cell)
        } else {
            Vec::new()
        };
        if crossings.is_empty() {
            return self.project(self.bounds(cell).center()).position;
        }
        let sum: Vec3 = crossings.iter().map(|crossing| crossing.position).sum();
        let mean = sum / crossings.len() as f32;
        // These are the two sides of the normal equations.
        let mut matrix = Mat3::IDENTITY * REGULARIZATION;
        let mut target = Vec3::ZERO;
        for SurfacePoint { position, normal } in crossings {
            matrix += Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            target += normal * (position - mean).dot(normal);
        }
        mean + (matrix.inverse() * target).clamp_length_max(self.min_cell_width * MAX_VERTEX_OFFSET)
    }

    /// The points where the cell's edges cross the surface, found by bisection.
    fn crossings(&self, cell: &Cell) -> Vec<SurfacePoint> {
        let corners = self.corners(cell);
        let is_inside = corners.map(|corner| self.is_inside(corner));
        let crossing = |edge: Edge| {
            let mut start = corners[edge.start];
            let mut end = corners[edge.end()];
            for _ in 0..CROSSING_BISECTIONS {
                let middle = start.midpoint(end);
                if self.is_inside(middle) == is_inside[edge.start] {
                    start = middle;
                } else {
                    end = middle;
                }
            }
            let position = start.midpoint(end);
            SurfacePoint {
                position,
                normal: self.sample(position).normal,
            }
        };
        crossed_edges(is_inside).map(crossing).collect()
    }

    fn add_vertex(&self, mesh: &mut SurfaceMesh, position: Vec3) -> u32 {
        mesh.add_vertex(position, self.sample(position).normal)
    }

    /// The distance from the midpoint of two vertices to the surface.
    fn midpoint_error(&self, mesh: &SurfaceMesh, from: u32, to: u32) -> f32 {
        self.sample(midpoint(mesh, from, to)).distance.abs()
    }

    /// Adds a quad as two triangles, split along the diagonal that stays closer to the surface.
    fn add_quad(&self, mesh: &mut SurfaceMesh, [a, b, c, d]: [u32; 4]) {
        let halves = if self.midpoint_error(mesh, a, c) <= self.midpoint_error(mesh, b, d) {
            [[a, b, c], [a, c, d]]
        } else {
            [[a, b, d], [b, c, d]]
        };
        for [a, b, c] in halves {
            // A large cell can be two of the four around an edge.
            if a != b && b != c && c != a {
                self.add_triangle(mesh, [a, b, c], MAX_SPLIT_DEPTH);
            }
        }
    }

    /// Adds a triangle, splitting any edge that cuts across a crease. The split point depends only on
    /// the edge's ends, so the triangle on its other side splits it in the same place.
    fn add_triangle(&self, mesh: &mut SurfaceMesh, mut indices: [u32; 3], splits_left: u32) {
        if splits_left > 0 {
            for edge in 0..3 {
                let [a, b, c] = [0, 1, 2].map(|corner| indices[(edge + corner) % 3]);
                if self.midpoint_error(mesh, a, b) > self.flatness.max(MIN_SPLIT_ERROR) {
                    let on_surface = self.project(midpoint(mesh, a, b)).position;
                    let middle = self.add_vertex(mesh, on_surface);
                    self.add_triangle(mesh, [a, middle, c], splits_left - 1);
                    self.add_triangle(mesh, [middle, b, c], splits_left - 1);
                    return;
                }
            }
        }
        // A vertex on a crease is copied, so that each face is shaded with its own normal.
        let center = centroid(&indices.map(|index| mesh.positions[index as usize]));
        let normal = self.sample(center).normal;
        for index in &mut indices {
            if mesh.normals[*index as usize].dot(normal) < SAME_FACE_COSINE {
                *index = mesh.add_vertex(mesh.positions[*index as usize], normal);
            }
        }
        mesh.triangles.push(indices);
    }
}

fn midpoint(mesh: &SurfaceMesh, from: u32, to: u32) -> Vec3 {
    mesh.positions[from as usize].midpoint(mesh.positions[to as usize])
}
