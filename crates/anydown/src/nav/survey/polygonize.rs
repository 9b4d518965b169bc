//! Turns triangles into convex polygons, and finds which of them can be seen from behind.
//!
//! 1. Pair up the triangles that share an edge.
//! 2. Find the closed parts that face outward. Their insides are solid.
//! 3. Grow a polygon from each triangle, by adding coplanar neighbours while it stays convex.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::nav::geometry::{Corners, UnionFind, convex};

/// A corner is in a polygon's plane if it is within this fraction of its distance from the shared edge.
const MAX_PLANE_SLOPE: f32 = 2e-3;
/// It must also be within this many metres of the plane.
const MAX_PLANE_DISTANCE: f32 = 2e-3;
/// Two edges are in line if the sine of the angle between them is under this.
const STRAIGHT_SINE: f32 = 2e-4;
/// A polygon stops growing at this many vertices, counting those in line.
const MAX_RING: usize = 48;

/// A convex polygon of a shape's surface, in the shape's frame.
#[derive(Clone)]
pub(in crate::nav) struct Facet {
    pub(in crate::nav) corners: Corners<Vec3>,
    pub(in crate::nav) normal: Vec3,
    pub(in crate::nav) is_two_sided: bool,
}

/// For each directed edge, the triangle that has it and that triangle's third vertex.
type EdgeMap = FxHashMap<[u32; 2], (u32, u32)>;

/// Returns the polygons of a mesh. With `faces_outward`, no triangle can be seen from behind.
pub(super) fn polygonize(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    faces_outward: bool,
) -> Vec<Facet> {
    let mut edges = EdgeMap::with_capacity_and_hasher(triangles.len() * 3, Default::default());
    let mut has_shared_edges = vec![false; triangles.len()];
    for (index, &[a, b, c]) in (0..).zip(triangles) {
        for [from, to, third] in [[a, b, c], [b, c, a], [c, a, b]] {
            if let Some((other, _)) = edges.insert([from, to], (index, third)) {
                has_shared_edges[index as usize] = true;
                has_shared_edges[other as usize] = true;
            }
        }
    }
    let is_solid = if faces_outward {
        vec![true; triangles.len()]
    } else {
        solid_triangles(vertices, triangles, &edges, &has_shared_edges)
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
            match edges.get(&[to, from]) {
                Some(&(other, vertex))
                    if !is_used[other as usize]
                        && is_solid[other as usize] == is_solid[index]
                        && can_insert(vertices, &ring, edge, vertex, normal) =>
                {
                    is_used[other as usize] = true;
                    ring.insert(edge + 1, vertex);
                }
                _ => edge += 1,
            }
        }
        facets.push(Facet {
            corners: without_straight_corners(vertices, &ring),
            normal,
            is_two_sided: !is_solid[index],
        });
    }
    facets.retain(|facet| facet.corners.len() >= 3);
    facets
}

/// Returns whether each triangle belongs to a closed part of the mesh that faces outward.
fn solid_triangles(
    vertices: &[Vec3],
    triangles: &[[u32; 3]],
    edges: &EdgeMap,
    has_shared_edges: &[bool],
) -> Vec<bool> {
    let mut parts = UnionFind::new(triangles.len());
    let mut has_open_edge = vec![false; triangles.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        for (from, to) in convex::edges(triangle) {
            match edges.get(&[to, from]) {
                Some(&(other, _)) => parts.join(index, other as usize),
                None => has_open_edge[index] = true,
            }
        }
    }
    let mut volumes = vec![0.0; triangles.len()];
    let mut is_open = vec![false; triangles.len()];
    for (index, triangle) in triangles.iter().enumerate() {
        let root = parts.root(index);
        let origin = vertices[triangles[root][0] as usize];
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize] - origin);
        volumes[root] += f64::from(a.dot(b.cross(c)));
        // Where more than two triangles meet at an edge, one part's volume says nothing of the other's.
        is_open[root] |= has_open_edge[index] || has_shared_edges[index];
    }
    let is_solid = |index: usize| {
        let root = parts.root(index);
        !is_open[root] && volumes[root] > 0.0
    };
    (0..triangles.len()).map(is_solid).collect()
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
