//! Orients a mesh's faces consistently outward, and classifies its parts as sealed or open.
//!
//! 1. Find the neighbour across each edge, ignoring faces that duplicate another.
//! 2. Flood fill each connected part, flipping faces to agree with their neighbours. The winding
//!    that most of the part's area was given wins.
//! 3. A part is open if it is large enough to stand in, and has a hole wide enough to pass through.
//! 4. A part with a negative volume is a cavity if the others enclose it. Otherwise it was exported
//!    inside out, and is flipped.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Mesh;
use super::interior::Interior;
use super::winding::Winding;
use super::winding_cache::WindingCache;
use crate::shape::triangle::{Triangle, area_vector, centroid};
use crate::space::Aabb;

/// A character passes only through a hole that is wider than this, in metres.
const MIN_PASSABLE_WIDTH: f32 = 0.5;
/// A character stands only inside a part whose second longest side is longer than this, in metres.
const MIN_STANDING_WIDTH: f32 = 2.0;
/// A volume is negative only beyond this fraction of the part's size, so that a flat sheet's is not.
const VOLUME_TOLERANCE_FRACTION: f32 = 1e-5;
/// The most faces of a part that are tested to decide whether it is a cavity.
const MAX_CAVITY_SAMPLES: usize = 16;
/// A face is enclosed by the other parts if their winding number there is above this.
const CAVITY_WINDING: f32 = 0.5;

/// A connected component: faces that are joined by their edges.
struct Part {
    faces: Vec<usize>,
    is_open: bool,
    faces_inward: bool,
}

/// The one other face that shares an edge.
#[derive(Clone, Copy)]
struct Neighbour {
    face: usize,
    /// Whether the two faces were given with opposite windings.
    is_opposed: bool,
}

/// An edge as one face has it. Sorting brings the half-edges of each edge together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    /// The vertices at its ends, with the lower index first.
    vertices: [u32; 2],
    face: usize,
    /// The corner of the face at which it starts.
    corner: usize,
    /// Whether it runs from the lower index to the higher.
    is_ascending: bool,
}

struct Orienter<'a> {
    mesh: &'a Mesh,
    /// For each face, the neighbour across the edge that starts at each corner.
    neighbours: Vec<[Option<Neighbour>; 3]>,
    flipped: Vec<bool>,
}

pub(super) fn orient(mesh: &Mesh) -> Interior {
    let duplicates = find_duplicates(&mesh.triangles);
    let mut orienter = Orienter {
        mesh,
        neighbours: find_neighbours(&mesh.triangles, &duplicates),
        flipped: vec![false; mesh.faces.len()],
    };

    // Duplicates start as visited, so that they belong to no part.
    let mut visited = duplicates;
    let mut parts = Vec::new();
    for face in 0..visited.len() {
        if !visited[face] {
            let faces = orienter.flood_fill(face, &mut visited);
            orienter.keep_majority_winding(&faces);
            parts.push(orienter.classify(faces));
        }
    }
    orienter.flip_inside_out_parts(&parts);

    let boundary = orienter.boundary_edges(&parts);
    Interior {
        cache: WindingCache::new(mesh.bounds(), mesh.faces.len(), boundary),
        sealed: orienter.winding(parts.iter().filter(|part| !part.is_open)),
        open: orienter.winding(parts.iter().filter(|part| part.is_open)),
        flipped: orienter.flipped,
    }
}

/// Returns, for each triangle, whether it repeats an earlier one, as in a double-sided mesh.
fn find_duplicates(triangles: &[[u32; 3]]) -> Vec<bool> {
    let mut by_corners = Vec::with_capacity(triangles.len());
    for (face, mut corners) in triangles.iter().copied().enumerate() {
        corners.sort_unstable();
        by_corners.push((corners, face));
    }
    by_corners.sort_unstable();

    let mut duplicates = vec![false; triangles.len()];
    for &[(previous, _), (corners, face)] in by_corners.array_windows() {
        duplicates[face] = corners == previous;
    }
    duplicates
}

/// Pairs the faces across each edge that exactly two of them share.
fn find_neighbours(triangles: &[[u32; 3]], duplicates: &[bool]) -> Vec<[Option<Neighbour>; 3]> {
    let mut half_edges = Vec::with_capacity(triangles.len() * 3);
    for (face, corners) in triangles.iter().enumerate() {
        if duplicates[face] {
            continue;
        }
        for corner in 0..3 {
            let [from, to] = edge(corners, corner);
            half_edges.push(HalfEdge {
                vertices: [from.min(to), from.max(to)],
                face,
                corner,
                is_ascending: from < to,
            });
        }
    }
    half_edges.sort_unstable();

    let mut neighbours = vec![[None; 3]; triangles.len()];
    for shared in half_edges.chunk_by(|a, b| a.vertices == b.vertices) {
        if let &[a, b] = shared {
            // Faces with the same winding run along their shared edge in opposite directions.
            let is_opposed = a.is_ascending == b.is_ascending;
            let neighbour = |face: usize| Some(Neighbour { face, is_opposed });
            neighbours[a.face][a.corner] = neighbour(b.face);
            neighbours[b.face][b.corner] = neighbour(a.face);
        }
    }
    neighbours
}

/// Returns the ends of the edge that starts at `corner` of a triangle.
fn edge<T: Copy>(triangle: &[T; 3], corner: usize) -> [T; 2] {
    [triangle[corner], triangle[(corner + 1) % 3]]
}

impl Orienter<'_> {
    /// Returns the corners of a face in its current winding.
    fn corners(&self, face: usize) -> Triangle {
        let [a, b, c] = self.mesh.faces[face].corners;
        if self.flipped[face] {
            [a, c, b]
        } else {
            [a, b, c]
        }
    }

    fn flip(&mut self, faces: &[usize]) {
        for &face in faces {
            self.flipped[face] = !self.flipped[face];
        }
    }

    fn winding<'p>(&self, parts: impl Iterator<Item = &'p Part>) -> Winding {
        let faces = parts.flat_map(|part| &part.faces);
        Winding::new(faces.map(|&face| self.corners(face)).collect())
    }

    /// Returns the faces that are connected to `start`, breadth first, and winds them as it is wound.
    fn flood_fill(&mut self, start: usize, visited: &mut [bool]) -> Vec<usize> {
        visited[start] = true;
        let mut faces = vec![start];
        let mut next = 0;
        while let Some(&face) = faces.get(next) {
            next += 1;
            for neighbour in self.neighbours[face].into_iter().flatten() {
                if !visited[neighbour.face] {
                    visited[neighbour.face] = true;
                    self.flipped[neighbour.face] = self.flipped[face] ^ neighbour.is_opposed;
                    faces.push(neighbour.face);
                }
            }
        }
        faces
    }

    /// Flips all of `faces` if most of their area is flipped now.
    fn keep_majority_winding(&mut self, faces: &[usize]) {
        let signed_area = |&face: &usize| {
            let area = area_vector(&self.mesh.faces[face].corners).length();
            if self.flipped[face] { -area } else { area }
        };
        if faces.iter().map(signed_area).sum::<f32>() < 0.0 {
            self.flip(faces);
        }
    }

    fn classify(&self, faces: Vec<usize>) -> Part {
        let bounds = Aabb::around(faces.iter().flat_map(|&face| self.corners(face)));
        let tetrahedron_volume = |&face: &usize| {
            let corners = self.corners(face);
            (corners[0] - bounds.center()).dot(area_vector(&corners)) / 6.0
        };
        let volume: f32 = faces.iter().map(tetrahedron_volume).sum();

        let size = bounds.size();
        let middle_side = size.element_sum() - size.min_element() - size.max_element();
        let tolerance = VOLUME_TOLERANCE_FRACTION * middle_side * middle_side * size.max_element();
        Part {
            is_open: middle_side > MIN_STANDING_WIDTH
                && self.widest_hole(&faces) > MIN_PASSABLE_WIDTH,
            faces_inward: volume < -tolerance,
            faces,
        }
    }

    /// Returns the greatest hydraulic diameter of the holes among `faces`. That is four times a hole's
    /// area over its perimeter, which for a round hole is its diameter.
    fn widest_hole(&self, faces: &[usize]) -> f32 {
        // Each vertex on a boundary maps to the ends of the boundary edges that start there.
        let mut boundary: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for &face in faces {
            for corner in (0..3).filter(|&corner| self.neighbours[face][corner].is_none()) {
                let [a, b] = edge(&self.mesh.triangles[face], corner);
                let (from, to) = if self.flipped[face] { (b, a) } else { (a, b) };
                boundary.entry(from).or_default().push(to);
            }
        }

        let mut widest = 0.0_f32;
        while let Some((&first, _)) = boundary.first_key_value() {
            let origin = self.mesh.vertices[first as usize];
            let offset = |vertex: u32| self.mesh.vertices[vertex as usize] - origin;
            let mut twice_area = Vec3::ZERO;
            let mut perimeter = 0.0;
            let mut pending = vec![first];
            while let Some(from) = pending.pop() {
                for to in boundary.remove(&from).unwrap_or_default() {
                    twice_area += offset(from).cross(offset(to));
                    perimeter += offset(from).distance(offset(to));
                    pending.push(to);
                }
            }
            widest = widest.max(2.0 * twice_area.length() / perimeter);
        }
        widest
    }

    /// Flips each part that faces inward, unless it is a cavity within the parts that face outward.
    fn flip_inside_out_parts(&mut self, parts: &[Part]) {
        if !parts.iter().any(|part| part.faces_inward) {
            return;
        }
        let solid = self.winding(parts.iter().filter(|part| !part.faces_inward));
        let mesh = self.mesh;
        let is_enclosed =
            |&face: &usize| solid.number_at(centroid(&mesh.faces[face].corners)) > CAVITY_WINDING;

        for part in parts.iter().filter(|part| part.faces_inward) {
            let stride = part.faces.len().div_ceil(MAX_CAVITY_SAMPLES);
            let is_cavity = part.faces.iter().step_by(stride).all(is_enclosed);
            if !is_cavity {
                self.flip(&part.faces);
            }
        }
    }

    /// Returns the edges that have no neighbour, and those between faces that could not be made to
    /// agree, as on a Möbius strip.
    fn boundary_edges(&self, parts: &[Part]) -> Vec<[Vec3; 2]> {
        let mut edges = Vec::new();
        for &face in parts.iter().flat_map(|part| &part.faces) {
            for (corner, neighbour) in self.neighbours[face].iter().enumerate() {
                let agrees = neighbour.is_some_and(|neighbour| {
                    self.flipped[neighbour.face] == self.flipped[face] ^ neighbour.is_opposed
                });
                if !agrees {
                    edges.push(edge(&self.mesh.faces[face].corners, corner));
                }
            }
        }
        edges
    }
}
