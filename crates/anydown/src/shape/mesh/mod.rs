//! Triangle meshes as they come: with holes, overlapping parts and flipped faces.
//!
//! Distance is to the nearest triangle. Its sign comes from the winding number, counted apart for
//! *sealed* parts and for *open* ones, which have a hole that a person could pass through. The
//! hollow of an open part is a cave, and gravity there pulls toward its walls.

mod finder;
mod orient;
mod sides;
mod winding;

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::Vec3;

use self::finder::Finder;
use self::sides::Sides;
use self::winding::Winding;
use super::Distance;
use super::triangle::{Triangle, area_vector, offset_to};
use crate::invalid::{Invalid, finite_vector};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, vector};

/// A loose sheet reaches 0.5 beside itself, so inside begins well above that.
const SURELY_INSIDE: f32 = 0.75;
/// An open part encloses a point only this far from its walls, in metres: beyond a jump.
const CAVE_DEPTH: f32 = 2.5;
/// ... and only with this winding number: when its holes fill under a tenth of the sky.
const CAVE_INSIDE: f32 = 0.9;

/// A triangle with its unit normal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub(crate) corners: Triangle,
    pub(crate) normal: Vec3,
}

/// A surface of triangles.
pub struct Mesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// As given: only [`Self::interior`] knows which way is out.
    pub(crate) faces: Vec<Face>,
    pub(crate) tree: Bvh,
    /// Left unbuilt for a mesh that is only collided with.
    interior: OnceLock<Interior>,
    finder: OnceLock<Finder>,
    /// For each face, whether one of its sides has no face beyond it.
    #[cfg(feature = "nav")]
    rims: OnceLock<Vec<bool>>,
    /// How its file draws it.
    #[cfg(feature = "scene")]
    pub(crate) drawn: Vec<crate::scene::SurfaceMesh>,
}

impl std::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Mesh({} triangles in {:?})",
            self.faces.len(),
            self.bounds()
        )
    }
}

struct Interior {
    sealed: Winding,
    open: Winding,
    sides: Sides,
    /// For each face, whether it was given facing inward.
    flipped: Vec<bool>,
}

impl Mesh {
    /// Joins `vertices` into `triangles`. Equal vertices are welded and empty triangles dropped.
    ///
    /// # Errors
    /// If a vertex is not finite, an index is out of range, or no triangle has any area.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Invalid> {
        let given: Vec<Vec3> = vertices.into_iter().map(vector).collect();
        let (mut vertices, mut places) = (Vec::new(), HashMap::new());
        let (mut kept, mut faces) = (Vec::new(), Vec::new());
        for indices in triangles {
            let mut corners = [Vec3::ZERO; 3];
            for (corner, index) in corners.iter_mut().zip(indices) {
                *corner = *given.get(index as usize).ok_or_else(|| {
                    let cause = format!("a triangle names vertex {index} of {}", given.len());
                    Invalid::new("triangles", cause, "count vertices from zero")
                })?;
                finite_vector("vertices", *corner)?;
            }
            let Some(normal) = area_vector(&corners).try_normalize() else {
                continue;
            };
            faces.push(Face { corners, normal });
            kept.push(corners.map(|corner| {
                // Adding zero makes -0.0 and 0.0 the same bits.
                *places
                    .entry((corner + 0.0).to_array().map(f32::to_bits))
                    .or_insert_with(|| {
                        vertices.push(corner);
                        vertices.len() as u32 - 1
                    })
            }));
        }
        if faces.is_empty() {
            return Err(Invalid::new(
                "triangles",
                "the mesh has no triangles",
                "export it with its faces",
            ));
        }
        let boxes: Vec<Aabb> = faces
            .iter()
            .map(|face| Aabb::around(face.corners))
            .collect();
        Ok(Self {
            vertices,
            triangles: kept,
            faces,
            tree: Bvh::new(&boxes, 4),
            interior: OnceLock::new(),
            finder: OnceLock::new(),
            #[cfg(feature = "nav")]
            rims: OnceLock::new(),
            #[cfg(feature = "scene")]
            drawn: Vec::new(),
        })
    }

    /// All of these surfaces as one mesh.
    #[cfg(any(feature = "world", feature = "formats"))]
    pub(crate) fn joined(surfaces: &[crate::scene::SurfaceMesh]) -> Result<Self, Invalid> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for surface in surfaces {
            triangles.extend(
                surface
                    .triangles
                    .iter()
                    .map(|face| face.map(|i| i + vertices.len() as u32)),
            );
            vertices.extend_from_slice(&surface.positions);
        }
        Self::new(vertices, triangles)
    }

    /// The welded vertices.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Indices into [`Self::vertices`], wound as they were given.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.tree.nodes()[0].bounds
    }

    fn interior(&self) -> &Interior {
        self.interior.get_or_init(|| orient::orient(self))
    }

    fn finder(&self) -> &Finder {
        self.finder.get_or_init(|| Finder::new(&self.faces))
    }

    /// Does now the work that the first signed query would otherwise allocate for.
    pub(crate) fn prepare(&self) {
        self.interior();
        self.finder();
    }

    /// Whether the triangle at `index` was given facing into the solid.
    pub(crate) fn is_flipped(&self, index: usize) -> bool {
        self.interior().flipped[index]
    }

    /// Whether the triangle at `index` is at the edge of a sheet.
    #[cfg(feature = "nav")]
    pub(crate) fn is_rim(&self, index: usize) -> bool {
        let sides = |&[a, b, c]: &[u32; 3]| {
            [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to)))
        };
        let find = || {
            let mut all = Vec::from_iter(self.triangles.iter().flat_map(sides));
            all.sort_unstable();
            let alone = Vec::from_iter(
                all.chunk_by(|a, b| a == b)
                    .filter(|same| same.len() == 1)
                    .map(|same| same[0]),
            );
            self.triangles
                .iter()
                .map(|face| {
                    sides(face)
                        .iter()
                        .any(|side| alone.binary_search(side).is_ok())
                })
                .collect()
        };
        self.rims.get_or_init(find)[index]
    }

    /// Whether `p` is in a part that nobody could have walked into.
    pub(crate) fn seals(&self, p: Vec3) -> bool {
        self.bounds().distance_squared(p) == 0.0 && self.interior().sealed.at(p) > SURELY_INSIDE
    }

    /// The nearest face, and the vector from it to `p`.
    pub(crate) fn nearest(&self, p: Vec3) -> (usize, Vec3) {
        let face = self.finder().nearest(p);
        (
            face,
            offset_to(&self.faces[face].corners, self.faces[face].normal, p),
        )
    }

    /// The same, if it is less than `limit` metres away.
    #[cfg(feature = "nav")]
    pub(crate) fn nearest_within(&self, p: Vec3, limit: f32) -> Option<(usize, Vec3)> {
        let (mut least, mut best) = (limit * limit.max(0.0), None);
        self.tree.search(
            least,
            |_, bounds| bounds.distance_squared(p),
            |i| {
                let Face { corners, normal } = &self.faces[i];
                let off_plane = (p - corners[0]).dot(*normal);
                if off_plane * off_plane < least {
                    let offset = offset_to(corners, *normal, p);
                    if offset.length_squared() < least {
                        (least, best) = (offset.length_squared(), Some((i, offset)));
                    }
                }
                least
            },
        );
        best
    }

    pub(super) fn measure(&self, p: Vec3) -> Distance {
        self.measure_from(self.finder().nearest(p), p)
    }

    /// For each of some points that are close together, the face to give to [`Self::measure_from`].
    #[cfg(feature = "batch")]
    #[inline(always)]
    pub(crate) fn nearest_to_each<const N: usize>(&self, points: &[[f32; N]; 3]) -> [u32; N] {
        self.finder().nearest_to_each(points)
    }

    /// The signed distance of `p`, whose nearest face is known.
    pub(crate) fn measure_from(&self, face: usize, p: Vec3) -> Distance {
        let offset = offset_to(&self.faces[face].corners, self.faces[face].normal, p);
        let distance = offset.length();
        if distance < 1e-5 + 1e-6 * p.abs().max_element() {
            let outward = if self.is_flipped(face) { -1.0 } else { 1.0 };
            return Distance {
                distance: 0.0,
                normal: self.faces[face].normal * outward,
            };
        }
        let found = Distance {
            distance,
            normal: offset / distance,
        };
        if self.bounds().distance_squared(p) == 0.0 && self.holds(p, found) {
            found.inverted()
        } else {
            found
        }
    }

    /// Whether no face is in the way, or very nearly so.
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let slack = (from.abs().max_element() + from.distance(to)) * 1e-4;
        let (way, mut is_clear) = (Aabb::around([from, to]).grown(slack), true);
        self.tree.walk(
            |_, bounds| bounds.overlaps(&way),
            |i| {
                let Face { corners, normal } = &self.faces[i];
                let [start, end] = [from, to].map(|point| (point - corners[0]).dot(*normal));
                if start * end <= 0.0 {
                    is_clear &= offset_to(corners, *normal, from.lerp(to, start / (start - end)))
                        .length()
                        > slack;
                }
            },
        );
        is_clear
    }

    /// Whether `p`, which is `found` from the surface, is in a sealed part or deep in a cave.
    fn holds(&self, p: Vec3, found: Distance) -> bool {
        let Interior {
            sealed,
            open,
            sides,
            ..
        } = self.interior();
        let is_deep = found.distance > CAVE_DEPTH && !open.is_empty();
        if sealed.is_empty() && !is_deep {
            return false;
        }
        let survey = |point: Vec3| {
            let sealed = sealed.at(point);
            (
                self.nearest(point).1.length(),
                sealed,
                if open.is_empty() {
                    0.0
                } else {
                    sealed + open.at(point)
                },
            )
        };
        match sides.of(p, found.distance, found.normal, survey, |from, to| {
            self.is_clear(from, to)
        }) {
            Some(side) => side.is_sealed || (is_deep && side.is_enclosed),
            None => self.seals(p) || (is_deep && sealed.at(p) + open.at(p) > CAVE_INSIDE),
        }
    }
}
