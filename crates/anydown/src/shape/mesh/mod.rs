//! The signed distance to a triangle mesh that may have holes, overlapping parts and flipped faces.
//!
//! 1. [`wide_bvh`] finds the closest triangle, which gives the unsigned distance.
//! 2. [`interior`] decides whether the point is inside, which gives the sign.

mod interior;
mod orient;
mod wide_bvh;
mod winding;
mod winding_cache;

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::Vec3;

use self::interior::Interior;
use self::wide_bvh::WideBvh;
use super::Distance;
use super::triangle::{Triangle, area_vector, offset_to};
use crate::invalid::{Invalid, finite_vector};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, vector};

const TRIANGLES_PER_LEAF: usize = 4;
/// A point near the origin is on the surface if it is closer than this many metres.
const SURFACE_TOLERANCE: f32 = 1e-5;
/// The surface tolerance grows by this fraction of a point's largest coordinate, as rounding does.
const RELATIVE_SURFACE_TOLERANCE: f32 = 1e-6;
/// A segment is blocked by a face that it misses by this fraction of its length and coordinates.
const SEGMENT_MARGIN_FRACTION: f32 = 1e-4;

/// A triangle with its unit normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub(crate) corners: Triangle,
    pub(crate) normal: Vec3,
}

impl Face {
    /// Returns the vector to `point` from the closest point of the face.
    #[inline]
    fn offset_to(&self, point: Vec3) -> Vec3 {
        offset_to(&self.corners, self.normal, point)
    }

    /// Returns the signed distance of `point` from the plane of the face.
    #[inline]
    fn plane_distance(&self, point: Vec3) -> f32 {
        (point - self.corners[0]).dot(self.normal)
    }
}

/// A surface of triangles.
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// The faces, wound as they were given. [`Self::is_flipped`] says which of them face inward.
    pub(crate) faces: Vec<Face>,
    /// The tree over the faces that overlap tests and raycasts use.
    pub(crate) tree: Bvh,
    /// This is built on first use, since a mesh that is only collided with does not need it.
    interior: OnceLock<Interior>,
    wide_bvh: OnceLock<WideBvh>,
    /// The render meshes from the file that this mesh was read from, if any.
    #[cfg(feature = "scene")]
    pub(crate) drawn: Vec<crate::scene::SurfaceMesh>,
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = self.faces.len();
        write!(f, "Mesh({count} triangles in {:?})", self.bounds())
    }
}

/// Gives one index to all the vertices that are at the same position.
#[derive(Default)]
struct Welder {
    vertices: Vec<Vec3>,
    indices: HashMap<[u32; 3], u32>,
}

impl Welder {
    fn index_of(&mut self, position: Vec3) -> u32 {
        // Adding zero gives -0.0 and 0.0 the same bits.
        let bits = (position + 0.0).to_array().map(f32::to_bits);
        *self.indices.entry(bits).or_insert_with(|| {
            self.vertices.push(position);
            self.vertices.len() as u32 - 1
        })
    }
}

impl Mesh {
    /// Creates a mesh from `vertices` and the `triangles` that index them. Equal vertices are welded,
    /// and degenerate triangles are dropped.
    ///
    /// # Errors
    /// Fails if a vertex is not finite, an index is out of range, or no triangle has any area.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Invalid> {
        let positions: Vec<Vec3> = vertices.into_iter().map(vector).collect();
        let position = |index: u32| {
            let Some(&position) = positions.get(index as usize) else {
                let cause = format!("a triangle names vertex {index} of {}", positions.len());
                return Err(Invalid::new("triangles", cause, "count vertices from zero"));
            };
            finite_vector("vertices", position)?;
            Ok(position)
        };

        let mut welder = Welder::default();
        let mut welded_triangles = Vec::new();
        let mut faces = Vec::new();
        for [a, b, c] in triangles {
            let corners = [position(a)?, position(b)?, position(c)?];
            if let Some(normal) = area_vector(&corners).try_normalize() {
                faces.push(Face { corners, normal });
                welded_triangles.push(corners.map(|corner| welder.index_of(corner)));
            }
        }
        if faces.is_empty() {
            let cause = "the mesh has no triangles";
            return Err(Invalid::new("triangles", cause, "export it with its faces"));
        }

        let boxes: Vec<Aabb> = faces
            .iter()
            .map(|face| Aabb::around(face.corners))
            .collect();
        Ok(Self {
            vertices: welder.vertices,
            triangles: welded_triangles,
            faces,
            tree: Bvh::new(&boxes, TRIANGLES_PER_LEAF),
            interior: OnceLock::new(),
            wide_bvh: OnceLock::new(),
            #[cfg(feature = "scene")]
            drawn: Vec::new(),
        })
    }

    /// Creates one mesh from all of `surfaces`.
    #[cfg(any(feature = "world", feature = "formats"))]
    pub(crate) fn joined(surfaces: &[crate::scene::SurfaceMesh]) -> Result<Self, Invalid> {
        let mut vertices = Vec::new();
        let mut triangles = Vec::new();
        for surface in surfaces {
            let first_vertex = vertices.len() as u32;
            for triangle in &surface.triangles {
                triangles.push(triangle.map(|index| index + first_vertex));
            }
            vertices.extend_from_slice(&surface.positions);
        }
        Self::new(vertices, triangles)
    }

    /// Returns the welded vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Returns the triangles as indices into [`Self::vertices`], wound as they were given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.tree.nodes()[0].bounds
    }

    fn interior(&self) -> &Interior {
        self.interior.get_or_init(|| orient::orient(self))
    }

    fn wide_bvh(&self) -> &WideBvh {
        self.wide_bvh.get_or_init(|| WideBvh::new(&self.faces))
    }

    /// Builds what the first signed query would otherwise build, so that no query allocates.
    pub(crate) fn prepare(&self) {
        self.interior();
        self.wide_bvh();
    }

    /// Returns whether the triangle at `index` was given facing into the solid.
    pub(crate) fn is_flipped(&self, index: usize) -> bool {
        self.interior().flipped[index]
    }

    /// Returns whether `point` is inside a sealed part, which a character could not have walked into.
    #[cfg(feature = "world")]
    pub(crate) fn seals(&self, point: Vec3) -> bool {
        self.bounds().distance_squared(point) == 0.0 && self.interior().is_in_sealed_part(point)
    }

    /// Returns the index of the face that is closest to `point`, and the vector from it to `point`.
    pub(crate) fn nearest(&self, point: Vec3) -> (usize, Vec3) {
        let face = self.wide_bvh().closest_face(point);
        (face, self.faces[face].offset_to(point))
    }

    /// Returns what [`Self::nearest`] does, if a face is less than `max_distance` metres from `point`.
    #[cfg(feature = "nav")]
    pub(crate) fn nearest_within(&self, point: Vec3, max_distance: f32) -> Option<(usize, Vec3)> {
        let mut min_squared = max_distance * max_distance.max(0.0);
        let mut closest = None;
        self.tree.search(
            min_squared,
            |_, bounds| bounds.distance_squared(point),
            |index| {
                let face = &self.faces[index];
                let plane_distance = face.plane_distance(point);
                if plane_distance * plane_distance < min_squared {
                    let offset = face.offset_to(point);
                    if offset.length_squared() < min_squared {
                        min_squared = offset.length_squared();
                        closest = Some((index, offset));
                    }
                }
                min_squared
            },
        );
        closest
    }

    /// Returns the closest face to each of a packet of neighbouring points, given axis by axis.
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(crate) fn closest_faces<const N: usize>(&self, points: &[[f32; N]; 3]) -> [u32; N] {
        self.wide_bvh().closest_faces(points)
    }

    /// Returns the signed distance from `point` to the surface.
    pub(super) fn measure(&self, point: Vec3) -> Distance {
        self.measure_from(self.wide_bvh().closest_face(point), point)
    }

    /// Returns the signed distance from `point` to the surface, given the index of its closest face.
    pub(crate) fn measure_from(&self, face: usize, point: Vec3) -> Distance {
        let offset = self.faces[face].offset_to(point);
        let distance = offset.length();
        if distance < SURFACE_TOLERANCE + RELATIVE_SURFACE_TOLERANCE * point.abs().max_element() {
            let sign = if self.is_flipped(face) { -1.0 } else { 1.0 };
            return Distance {
                distance: 0.0,
                normal: self.faces[face].normal * sign,
            };
        }

        let unsigned = Distance {
            distance,
            normal: offset / distance,
        };
        let is_inside = self.bounds().distance_squared(point) == 0.0
            && self.interior().contains(self, point, unsigned);
        if is_inside {
            unsigned.inverted()
        } else {
            unsigned
        }
    }

    /// Returns whether the segment from `start` to `end` misses every face by a small margin.
    fn is_segment_clear(&self, start: Vec3, end: Vec3) -> bool {
        let margin = (start.abs().max_element() + start.distance(end)) * SEGMENT_MARGIN_FRACTION;
        let segment_bounds = Aabb::around([start, end]).grown(margin);
        let mut is_clear = true;
        self.tree.walk(
            |_, bounds| bounds.overlaps(&segment_bounds),
            |index| {
                let face = &self.faces[index];
                let start_height = face.plane_distance(start);
                let end_height = face.plane_distance(end);
                if start_height * end_height <= 0.0 {
                    let crossing = start.lerp(end, start_height / (start_height - end_height));
                    is_clear &= face.offset_to(crossing).length() > margin;
                }
            },
        );
        is_clear
    }
}
