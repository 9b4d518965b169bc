//! Turns triangles into convex polygons, and finds which of them can be seen from behind.
//!
//! 1. Pair up the triangles that share an edge.
//! 2. Find the parts that are closed, or nearly so, to tell what lies behind each triangle.
//! 3. Grow a polygon from each triangle, by adding coplanar neighbours while it stays convex.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::half_edges::HalfEdges;
use crate::nav::geometry::{Corners, UnionFind, convex};

/// A corner is in a polygon's plane if it is within this fraction of its distance from the shared edge.
const MAX_PLANE_SLOPE: f32 = 2e-3;
/// It must also be within this many metres of the plane.
const MAX_PLANE_DISTANCE: f32 = 2e-3;
/// Two edges are in line if the sine of the angle between them is under this.
const STRAIGHT_SINE: f32 = 2e-4;
/// A polygon stops growing at this many vertices, counting those in line.
const MAX_RING: usize = 48;

/// A part of a mesh is nearly closed if its holes can be at most this fraction of its area.
const MAX_HOLE_FRACTION: f32 = 0.03;

/// What lies behind a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::nav) enum Back {
    /// The inside of a solid.
    Solid,
    /// The far side of a surface that all but encloses something: the outside of a room, or the
    /// inside of a hollow rock. It is not meant to be seen, so no agent clings to it. It can still be a
    /// floor, since a mesh may have been wound the wrong way.
    Unseen,
    /// Open air, as behind a sheet.
    Open,
}

/// A convex polygon of a shape's surface, in the shape's frame.
#[derive(Clone)]
pub(in crate::nav) struct Facet {
    pub(in crate::nav) corners: Corners<Vec3>,
    pub(in crate::nav) normal: Vec3,
    pub(in crate::nav) back: Back,
}

/// Returns the polygons of a mesh. With `faces_outward`, no triangle can be seen from behind.
pub(super) fn polygonize(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    faces_outward: bool,
) -> Vec<Facet> {
    let edges = HalfEdges::new(vertices.len(), triangles);
    let backs = if faces_outward {
        vec![Back::Solid; triangles.len()]
    } else {
        find_backs(vertices, triangles, &edges)
    };

    let mut is_used = vec![false; triangles.len()];
    let mut facets = Vec::new();
    let mut ring = Vec::new();
    for (index, triangle) in triangles.iter().enumerate() {
        let corners = triangle.map(|vertex| vertices[vertex as usize]);
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        let Some(normal) = convex::area_vector(&corners).try_normalize() else {
            continue;
        };
        // The longest edge goes first, since it is the diagonal if the triangle is half of a quad.
        let length = |edge: usize| corners[edge].distance_squared(corners[(edge + 1) % 3]);
        let longest = Vec3::new(length(0), length(1), length(2)).max_position();
        ring.clear();
        ring.extend([0, 1, 2].map(|next| triangle[(longest + next) % 3]));
        let mut edge = 0;
        while edge < ring.len() && ring.len() < MAX_RING {
            let (from, to) = convex::edge(&ring, edge);
            match edges.get(to, from) {
                Some(other)
                    if !is_used[other.triangle as usize]
                        && backs[other.triangle as usize] == backs[index]
                        && can_insert(vertices, &ring, edge, other.third, normal) =>
                {
                    is_used[other.triangle as usize] = true;
                    ring.insert(edge + 1, other.third);
                }
                _ => edge += 1,
            }
        }
        facets.push(Facet {
            corners: without_straight_corners(vertices, &ring),
            normal,
            back: backs[index],
        });
    }
    facets.retain(|facet| facet.corners.len() >= 3);
    facets
}

/// The measures of a connected part of a mesh.
#[derive(Clone, Copy, Default)]
struct Part {
    volume: f64,
    area: f32,
    /// The length of the edges that only one triangle has.
    rim_length: f32,
    /// Whether more than two triangles meet at an edge, so that it may be several solids wound either way.
    is_tangled: bool,
}

fn find_backs(vertices: &[Vec3], triangles: &[[u32; 3]], edges: &HalfEdges) -> Vec<Back> {
    let mut sets = UnionFind::new(triangles.len());
    let mut rim_lengths = vec![0.0; triangles.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        for (from, to) in convex::edges(triangle) {
            match edges.get(to, from) {
                Some(other) => sets.join(index, other.triangle as usize),
                None => {
                    rim_lengths[index] += vertices[from as usize].distance(vertices[to as usize])
                }
            }
        }
    }
    let mut parts = vec![Part::default(); triangles.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        let root = sets.root(index);
        let origin = vertices[triangles[root][0] as usize];
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize] - origin);
        let part = &mut parts[root];
        part.volume += f64::from(a.dot(b.cross(c)));
        part.area += (b - a).cross(c - a).length() * 0.5;
        part.rim_length += rim_lengths[index];
    }
    for triangle in edges.triangles_with_repeats() {
        parts[sets.root(triangle as usize)].is_tangled = true;
    }
    let back = |index: usize| {
        let part = &parts[sets.root(index)];
        // No hole is larger than the circle that its rim would make.
        let max_hole_area = part.rim_length * part.rim_length / (4.0 * std::f32::consts::PI);
        if part.is_tangled || max_hole_area > part.area * MAX_HOLE_FRACTION {
            Back::Open
        } else if part.rim_length == 0.0 && part.volume > 0.0 {
            Back::Solid
        } else {
            Back::Unseen
        }
    };
    (0..triangles.len()).map(back).collect()
}

/// Returns the sine of the left turn at `corner`.
fn turn(before: Vec3, corner: Vec3, after: Vec3, normal: Vec3) -> f32 {
    let incoming = corner - before;
    let outgoing = after - corner;
    incoming.cross(outgoing).dot(normal)
        / (incoming.length_squared() * outgoing.length_squared()).sqrt()
}

/// Returns whether the ring stays flat and convex with `vertex` in the middle of this edge.
fn can_insert(vertices: &[Vec3], ring: &[u32], edge: usize, vertex: u32, normal: Vec3) -> bool {
    let at = |offset: usize| vertices[ring[(edge + ring.len() - 1 + offset) % ring.len()] as usize];
    let [before, from, to, after] = [0, 1, 2, 3].map(at);
    let point = vertices[vertex as usize];
    let outward = (to - from).cross(normal).normalize_or_zero();
    let tolerance = ((point - from).dot(outward) * MAX_PLANE_SLOPE).min(MAX_PLANE_DISTANCE);
    (point - from).dot(normal).abs() < tolerance
        && turn(before, from, point, normal) > -STRAIGHT_SINE
        && turn(point, to, after, normal) > -STRAIGHT_SINE
}

fn without_straight_corners(vertices: &[Vec3], ring: &[u32]) -> Corners<Vec3> {
    let at = |index: usize| vertices[ring[index % ring.len()] as usize];
    let is_corner = |&index: &usize| {
        let incoming = at(index) - at(index + ring.len() - 1);
        let outgoing = at(index + 1) - at(index);
        let limit =
            STRAIGHT_SINE * STRAIGHT_SINE * incoming.length_squared() * outgoing.length_squared();
        incoming.dot(outgoing) < 0.0 || incoming.cross(outgoing).length_squared() > limit
    };
    (0..ring.len()).filter(is_corner).map(at).collect()
}
