//! Meshes the inside of a sphere as one surface, down to where each bridge's tube begins.
//!
//! 1. A cube sphere is displaced by the terrain, and each quad is split along a random diagonal.
//! 2. The triangles near each portal are removed, and the hole is stitched to the portal's lip.
//! 3. Triangles that cross the shore are split there, so that the shoreline is smooth.
//! 4. Each triangle is coloured by its district, its slope and its height.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use arrayvec::ArrayVec;
use glam::Vec3;
use rayon::prelude::*;

use super::districts::Districts;
use super::portal::{Portal, TUBE_SIDES};
use super::terrain::{EDGE_LENGTH, SphereTerrain};
use crate::scene::Pattern;
use crate::shape::Mesh;
use crate::worldgen::material::Material;
use crate::worldgen::math::smoothstep;
use crate::worldgen::mesh_builder::{CubeSphere, MeshBuilder};
use crate::worldgen::prefab::{Prefab, PrefabBuilder};
use crate::worldgen::theme::Colors;

/// The distance from a portal's axis within which the terrain's triangles are removed, in metres.
const PORTAL_HOLE_RADIUS: f32 = 21.0;
/// The cosine of the slope at which rock starts to show.
const ROCK_START_COSINE: f32 = 0.97;
/// The cosine of the slope at which the ground is all rock.
const ROCK_FULL_COSINE: f32 = 0.9;
/// The earliest point at which the shore splits an edge, as a fraction of it. This prevents slivers.
const MIN_SHORE_SPLIT: f32 = 0.1;
/// The latest point at which the shore splits an edge, as a fraction of it.
const MAX_SHORE_SPLIT: f32 = 0.9;

/// The finished ground, on which roads and props are put.
pub(super) struct ShellSurface<'a> {
    pub(super) terrain: &'a SphereTerrain,
    pub(super) mesh: &'a Mesh,
}

impl ShellSurface<'_> {
    /// Returns the point of the mesh in `direction`, which need not be a unit vector.
    pub(super) fn ground(&self, direction: Vec3) -> Vec3 {
        // The mesh only approximates the terrain, so the terrain's point is snapped to it.
        let on_terrain = self.terrain.ground(direction.normalize());
        let (_, offset_from_mesh) = self.mesh.nearest(on_terrain);
        on_terrain - offset_from_mesh
    }
}

/// A triangle that is all sea or all land.
struct GroundTriangle {
    corners: [Vec3; 3],
    is_sea: bool,
}

pub(super) fn model_shell(
    terrain: &SphereTerrain,
    districts: &Districts<'_>,
    portals: &[Portal; 2],
    colors: &Colors,
) -> Prefab {
    let subdivisions = (terrain.radius * FRAC_PI_2 / EDGE_LENGTH).ceil() as usize;
    let CubeSphere { directions, quads } = CubeSphere::new(subdivisions);
    let vertices: Vec<Vec3> = directions
        .par_iter()
        .map(|&direction| terrain.ground(direction))
        .collect();
    let dryness: Vec<f32> = directions
        .par_iter()
        .map(|&direction| terrain.dryness(direction))
        .collect();
    // The triangles are wound to face the centre.
    let mut triangles = Vec::new();
    for (index, [a, b, c, d]) in (0..).zip(quads) {
        if terrain.noise.hash([index, 0, 0]) < 0.5 {
            triangles.extend([[a, c, b], [a, d, c]]);
        } else {
            triangles.extend([[a, d, b], [b, d, c]]);
        }
    }

    let mut mesh = MeshBuilder::default();
    let paving = Material::from(colors.frame).lerp(colors.wall.into(), 0.35);
    for portal in portals {
        let is_in_hole = |&index: &u32| {
            directions[index as usize].distance(portal.direction) * terrain.radius
                < PORTAL_HOLE_RADIUS
        };
        let removed: Vec<_> = triangles
            .extract_if(.., |triangle| triangle.iter().any(is_in_hole))
            .collect();
        let boundary: Vec<Vec3> = boundary_loop(&removed)
            .into_iter()
            .map(|index| vertices[index as usize])
            .collect();
        stitch_to_portal(&mut mesh, &boundary, portal, paving);
        portal.add_lip(&mut mesh, colors);
    }

    let colored: Vec<_> = triangles
        .par_iter()
        .flat_map_iter(|&triangle| split_at_shore(triangle, &vertices, &dryness))
        .map(|triangle| {
            let material = ground_material(&triangle, terrain, districts, colors);
            (triangle.corners, material)
        })
        .collect();
    for (corners, material) in colored {
        mesh.polygon(&corners, material);
    }
    PrefabBuilder::with_body(mesh).build("shell", Pattern::Patches, 5.0)
}

fn ground_material(
    triangle: &GroundTriangle,
    terrain: &SphereTerrain,
    districts: &Districts<'_>,
    colors: &Colors,
) -> Material {
    let centroid = triangle.corners.iter().sum::<Vec3>() / 3.0;
    let jitter = 0.95 + 0.1 * terrain.noise.hash(centroid.as_ivec3().to_array());
    if triangle.is_sea {
        return Material::from(colors.sea)
            .with_glow(terrain.relief.sea_glow)
            .shade(jitter);
    }
    let [a, b, c] = triangle.corners;
    let direction = centroid.normalize();
    let slope_cosine = -(b - a).cross(c - a).normalize_or_zero().dot(direction);
    let rockiness = smoothstep(ROCK_START_COSINE, ROCK_FULL_COSINE, slope_cosine);
    let height_brightness = 0.82 + 0.36 * terrain.elevation(direction);
    districts
        .ground_material(centroid)
        .lerp(colors.rock.into(), rockiness)
        .shade(jitter * height_brightness)
}

/// Splits a triangle where its interpolated `dryness` is zero, as in marching triangles.
fn split_at_shore(
    mut triangle: [u32; 3],
    vertices: &[Vec3],
    dryness: &[f32],
) -> ArrayVec<GroundTriangle, 3> {
    let position = |index: u32| vertices[index as usize];
    let piece = |corners: [Vec3; 3], is_sea: bool| GroundTriangle { corners, is_sea };
    let is_sea = triangle.map(|index| dryness[index as usize] < 0.0);
    let differs_from_others = |&corner: &usize| {
        is_sea[corner] != is_sea[(corner + 1) % 3] && is_sea[corner] != is_sea[(corner + 2) % 3]
    };
    let Some(lone_corner) = (0..3).find(differs_from_others) else {
        return ArrayVec::from_iter([piece(triangle.map(position), is_sea[0])]);
    };
    // Both triangles of an edge interpolate from its lower index, so that they meet exactly.
    let shore_point = |a: u32, b: u32| {
        let start = a.min(b);
        let end = a.max(b);
        let t = dryness[start as usize] / (dryness[start as usize] - dryness[end as usize]);
        position(start).lerp(position(end), t.clamp(MIN_SHORE_SPLIT, MAX_SHORE_SPLIT))
    };
    triangle.rotate_left(lone_corner);
    let [a, b, c] = triangle.map(position);
    let ab = shore_point(triangle[0], triangle[1]);
    let ac = shore_point(triangle[0], triangle[2]);
    let is_a_sea = is_sea[lone_corner];
    ArrayVec::from([
        piece([a, ab, ac], is_a_sea),
        piece([ab, b, c], !is_a_sea),
        piece([ab, c, ac], !is_a_sea),
    ])
}

/// Returns the vertices around a patch of triangles, in the order of their winding.
fn boundary_loop(patch: &[[u32; 3]]) -> Vec<u32> {
    let edges: Vec<_> = patch
        .iter()
        .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
        .collect();
    // An edge is on the boundary if no triangle of the patch has it in reverse.
    let next_vertex: BTreeMap<u32, u32> = edges
        .iter()
        .copied()
        .filter(|&(a, b)| !edges.contains(&(b, a)))
        .collect();
    let first = next_vertex.keys().next().copied();
    std::iter::successors(first, |vertex| next_vertex.get(vertex).copied())
        .take(next_vertex.len())
        .collect()
}

/// Triangulates the ring between `boundary` and the portal's lip. It walks around both loops, and
/// always advances along the one that is behind in angle.
fn stitch_to_portal(
    mesh: &mut MeshBuilder,
    boundary: &[Vec3],
    portal: &Portal,
    material: Material,
) {
    let outer = |i: usize| boundary[i % boundary.len()];
    let inner = |j: usize| portal.lip_vertex(j);
    let bearing = |point: Vec3| point.reject_from_normalized(portal.direction).normalize();
    let distance_to_start = |j: usize| inner(j).distance(outer(0));
    let inner_start = (0..TUBE_SIDES)
        .min_by(|&a, &b| distance_to_start(a).total_cmp(&distance_to_start(b)))
        .unwrap_or(0);
    let inner_end = inner_start + TUBE_SIDES;
    let mut i = 0;
    let mut j = inner_start;
    while i < boundary.len() || j < inner_end {
        let is_outer_behind = bearing(outer(i + 1)).dot(bearing(inner(j)))
            > bearing(outer(i)).dot(bearing(inner(j + 1)));
        if j == inner_end || (i < boundary.len() && is_outer_behind) {
            mesh.polygon(&[outer(i), outer(i + 1), inner(j)], material);
            i += 1;
        } else {
            mesh.polygon(&[outer(i), inner(j + 1), inner(j)], material);
            j += 1;
        }
    }
}
