//! Cuts space into voxels, and puts nodes in them.
//!
//! A voxel with nothing in it is never cut. One with a surface in it is cut to [`COARSE`], and
//! further only where a coarse one could hide something: above all, a *passage*, which is two
//! surfaces that face each other across a gap narrower than the voxel, with nothing else between.

use arrayvec::ArrayVec;
use glam::Vec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::node::MIN_ROOM;
use super::{KNEE, Node, Survey};
use crate::collision::world::patch::{Facet, Patch};
use crate::nav::octree::Cube;
use crate::shape::Distance;
use crate::shape::triangle::{area_vector, centroid};
use crate::space::Aabb;

/// Metres across a voxel on open ground, and in the narrowest passage.
const COARSE: f32 = 16.0;
const FINE: f32 = 0.5;
/// In a level that is less than this many metres across, open ground has voxels of half that size.
const VAST: f32 = 500.0;
/// Metres across the narrowest passage that is looked for.
const NARROWEST: f32 = 0.66;
/// Metres across a passage that is so narrow that it is looked at twice.
const DOOR: f32 = 1.7;
/// Facets in a voxel that are tried against each other for a gap between their edges.
const MAX_RIMS: usize = 10;
/// Metres between the points of a cut's face from which a passage is looked for.
const SIDE_SPACING: f32 = 0.3;
/// More room than this many metres is not measured.
const OPEN: f32 = 48.0;
/// Cubes of this many metres or more are shared out among threads.
const SHARED: f32 = 16.0;

/// Which of a chunk's nodes are in one voxel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::nav) struct Voxel {
    pub(in crate::nav) first: u16,
    pub(in crate::nav) count: u8,
}

/// Voxels before they are grouped into chunks.
pub(in crate::nav) enum Draft {
    Leaf(Vec<Node>),
    /// With the number of nodes under it.
    Branch(Vec<Draft>, usize),
}

impl Draft {
    pub(in crate::nav) fn count(&self) -> usize {
        match self {
            Self::Leaf(nodes) => nodes.len(),
            Self::Branch(_, count) => *count,
        }
    }
}

/// Metres across the widest passage that `cube` is cut for.
fn widest(cube: Cube) -> f32 {
    cube.size.min(5.0) + 0.25
}

/// Whether a voxel of this size may have these nodes. A large one may not have a ramp, which a walker
/// would have to meet in just the right place.
fn is_plain(nodes: &[Node], size: f32) -> bool {
    let mut floors = nodes.iter().filter(|node| node.normal.dot(node.up) > 0.7);
    let first = floors.next();
    let mut has_one_floor =
        || floors.all(|other| first.is_some_and(|first| other.normal.dot(first.normal) > 0.95));
    size < COARSE * 0.5 || (has_one_floor() && (size < COARSE || nodes.len() <= 5))
}

/// Points every [`SIDE_SPACING`] along those parts of a triangle's sides that are in `region`.
fn points_along_sides(corners: &[Vec3; 3], region: Aabb) -> impl Iterator<Item = Vec3> {
    (0..3).flat_map(move |side| {
        let start = corners[side];
        let (direction, length) = (corners[(side + 1) % 3] - start).normalize_and_length();
        let span = region.ray_span(start, direction).unwrap_or(0.0..0.0);
        let count = ((span.end.min(length) - span.start) / SIDE_SPACING) as u32;
        (0..count).map(move |index| {
            start + direction * (span.start + (index as f32 + 0.5) * SIDE_SPACING)
        })
    })
}

impl<'a> Survey<'a> {
    /// What is outside `bounds` is left empty.
    pub(in crate::nav) fn draft(&self, cube: Cube, bounds: &Aabb, patch: &mut Patch<'a>) -> Draft {
        if !cube.bounds().grown(-0.01).overlaps(bounds) {
            return Draft::Leaf(Vec::new());
        }
        if let Some(nodes) = self.fill(cube, bounds, patch) {
            return Draft::Leaf(nodes);
        }
        let children: Vec<Draft> = match cube.size >= SHARED {
            true => (0..8)
                .into_par_iter()
                .map(|index| self.draft(cube.child(index), bounds, &mut Patch::default()))
                .collect(),
            false => (0..8)
                .map(|index| self.draft(cube.child(index), bounds, patch))
                .collect(),
        };
        let count = children.iter().map(Draft::count).sum();
        Draft::Branch(children, count)
    }

    /// The nodes of `cube`, or none if it must be cut.
    fn fill(&self, cube: Cube, bounds: &Aabb, patch: &mut Patch<'a>) -> Option<Vec<Node>> {
        let (Cube { center, size }, world) = (cube, &self.level.world);
        let (radius, coarse) = (
            size * 0.866,
            if bounds.size().max_element() < VAST {
                COARSE * 0.5
            } else {
                COARSE
            },
        );
        if (size > 2.0
            && self
                .ward_distances(center, cube.bounds())
                .any(|distance| distance.abs() < radius))
            || bounds.distance(center) > coarse
        {
            return None;
        }
        let nearest = world.nearest(center, (size * 2.0).min(OPEN).max(radius), self.time);
        let room = nearest.map_or((size * 2.0).min(OPEN).max(radius), |nearest| {
            nearest.distance
        });
        let mut nodes = Vec::new();
        if room.abs() < radius {
            (room.abs() > size * 0.5 || size <= coarse).then_some(())?;
            self.gather(
                &cube.bounds().grown(if size > coarse {
                    0.0
                } else {
                    (size * 0.25).min(2.0) + KNEE * 2.0
                }),
                patch,
            );
            if size > coarse {
                patch.facets.is_empty().then_some(())?;
            } else {
                (size <= FINE || !self.is_intricate(cube, patch)).then_some(())?;
                nodes = self.surface_nodes(cube, patch);
                is_plain(&nodes, size).then_some(())?;
            }
        }
        if room >= (size * 0.3).max(MIN_ROOM + 0.13)
            && !nearest.is_some_and(|near| world.is_buried_by(center, near, self.time))
        {
            nodes.push(self.in_air(center, room));
        }
        Some(nodes)
    }

    fn is_intricate(&self, cube: Cube, patch: &Patch<'_>) -> bool {
        let is_tight = |facet: &Facet<'_>| {
            facet
                .curvature_radius()
                .is_some_and(|radius| cube.size > radius * 0.45)
                && facet.nearest(cube.center).distance.abs() < cube.size * 0.866
        };
        if cube.size > FINE * 2.0 && (patch.is_crowded || patch.facets.iter().any(is_tight)) {
            return true;
        }
        let is_close = |facet: &&Facet<'_>| {
            facet.is_rim
                && facet
                    .bounds
                    .overlaps(&cube.bounds().grown(cube.size * 0.25 + 0.5))
        };
        let rims = Vec::from_iter(patch.facets.iter().filter(is_close).take(MAX_RIMS));
        let mut pairs = (0..rims.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        patch
            .facets
            .iter()
            .any(|facet| self.faces_passage(cube, patch, facet))
            || pairs.any(|(a, b)| self.have_passage(cube, patch, rims[a], rims[b]))
    }

    /// Whether there is room between two points of surfaces, and the gap is one that `cube` must be cut for.
    fn is_passage(
        &self,
        cube: Cube,
        patch: &Patch<'_>,
        [a, b]: [Vec3; 2],
        is_doubtful: bool,
    ) -> bool {
        let (middle, (across, width)) = (a.midpoint(b), (b - a).normalize_and_length());
        if !(NARROWEST..widest(cube)).contains(&width)
            || cube.bounds().distance(middle) > (width * 0.5 + 0.15).min(1.0)
        {
            return false;
        }
        // The two points may be down by a door's sill, or up by its lintel.
        let shift = match patch.nearest(middle, width * 0.42) {
            Some(near) if width < DOOR && near.normal.dot(across).abs() < 0.2 => {
                near.normal * (width * 0.5 - near.distance)
            }
            Some(_) => return false,
            None => Vec3::ZERO,
        };
        let goes_on = |end: Vec3| patch.nearest(end + shift, 0.05).is_some();
        (shift == Vec3::ZERO
            || (goes_on(a) && goes_on(b) && patch.nearest(middle + shift, width * 0.42).is_none()))
            && !(is_doubtful && self.level.world.is_buried(middle + shift, self.time))
    }

    /// Looks straight out from a face, each way, for another that faces it.
    fn faces_passage(&self, cube: Cube, patch: &Patch<'_>, facet: &Facet<'_>) -> bool {
        let Some(face) = facet.face() else {
            return patch
                .facets
                .iter()
                .any(|other| !other.is_rim && self.have_passage(cube, patch, facet, other));
        };
        // The middle of a triangle's longest side is the middle of the rectangle that it is half of.
        let sides = (0..3).map(|side| (face.corners[side], face.corners[(side + 1) % 3]));
        let (from, to) = sides
            .max_by(|a, b| {
                a.0.distance_squared(a.1)
                    .total_cmp(&b.0.distance_squared(b.1))
            })
            .unwrap_or_default();
        // A long, thin face, such as a jamb, is also looked out from where the voxel is.
        let (length, is_small) = (
            from.distance(to),
            from.distance(to) < cube.size.max(3.0) * 1.5,
        );
        let is_thin = || area_vector(&face.corners).length() < length * length * 0.3;
        let nearest = (!is_small
            || (facet.is_rim && cube.size <= 2.0 && length > cube.size && is_thin()))
        .then(|| facet.nearest_point(cube.center));
        let (reach, bounds) = (widest(cube), cube.bounds().grown(1.0));
        let along_sides = facet
            .is_cut
            .then(|| points_along_sides(&face.corners, bounds.grown(reach * 0.5)));
        let starts = nearest
            .into_iter()
            .chain(is_small.then(|| from.midpoint(to)))
            .chain(along_sides.into_iter().flatten());
        let looks = |(start, out): (Vec3, Vec3)| {
            (bounds.ray_entry(start + out * NARROWEST * 0.5, out) < reach * 0.5).then_some(())?;
            let (end, normal) = patch.ray(start + out * 0.02, out, reach)?;
            (normal.dot(out) < -0.9
                && self.is_passage(cube, patch, [start, end], out != face.normal))
            .then_some(())
        };
        starts
            .flat_map(|start| [(start, face.normal), (start, -face.normal)])
            .find_map(looks)
            .is_some()
    }

    /// Finds where two facets are nearest, which also shows a gap between edges.
    fn have_passage(&self, cube: Cube, patch: &Patch<'_>, a: &Facet<'_>, b: &Facet<'_>) -> bool {
        let touch = a
            .face()
            .zip(b.face())
            .is_some_and(|(a, b)| a.corners.iter().any(|corner| b.corners.contains(corner)));
        !touch && {
            let on_b = b.nearest_point(a.nearest_point(cube.center));
            let on_a = a.nearest_point(on_b);
            let on_b = b.nearest_point(on_a);
            self.is_passage(cube, patch, [on_a, on_b], true)
        }
    }

    /// One node for each side of each surface that passes through the voxel.
    fn surface_nodes(&self, cube: Cube, patch: &Patch<'_>) -> Vec<Node> {
        let mut seeds = Vec::new();
        for facet in &patch.facets {
            let (near, point) = (facet.nearest(cube.center), facet.nearest_point(cube.center));
            match facet.face() {
                Some(face) => {
                    // The nearest point may be on the very edge of a cliff.
                    let inset = if near.normal.dot(face.normal).abs() > 0.999 {
                        0.02
                    } else {
                        0.45
                    };
                    let inner = point.move_towards(centroid(&face.corners), inset);
                    seeds.extend([
                        (point, inner, face.normal, false),
                        (point, inner, -face.normal, true),
                    ]);
                }
                None => {
                    let others = (0..8)
                        .map(|child| cube.child(child).center)
                        .map(|from| (facet.nearest_point(from), facet.nearest(from).normal));
                    seeds.extend(
                        [(point, near.normal)]
                            .into_iter()
                            .chain(others)
                            .map(|(point, normal)| (point, point, normal, true)),
                    );
                }
            }
        }
        seeds.retain(|seed| cube.bounds().distance_squared(seed.0) == 0.0);
        seeds.sort_by(|a, b| {
            a.0.distance_squared(cube.center)
                .total_cmp(&b.0.distance_squared(cube.center))
        });
        // With whether each is buried: those are kept only so as not to be tried again.
        let mut found = ArrayVec::<(Node, bool), 24>::new();
        for (_, point, normal, is_doubtful) in seeds {
            let is_known = |(old, _): &(Node, bool)| {
                old.normal.dot(normal)
                    > if cube.size > 4.0 && old.normal.dot(old.up).abs() < 0.5 {
                        0.65
                    } else {
                        0.85
                    }
                    && (point - old.point).dot(old.normal + normal).abs() < 0.7 + cube.size * 0.12
                    && patch.gap(old.aloft(), point + normal * KNEE, [0.02, 0.03]) > 0.0
            };
            if found.is_full() || found.iter().any(is_known) {
                continue;
            }
            // Most of the backs of faces are inside a wall.
            let Some(node) = patch
                .ray(point + normal * 0.02, normal, KNEE)
                .is_none()
                .then(|| self.on_surface(patch, point, normal))
                .flatten()
            else {
                continue;
            };
            let node = if cube.size <= 1.0 {
                self.centered(patch, node)
            } else {
                node
            };
            let (world, knee) = (&self.level.world, node.aloft());
            let behind = Distance {
                distance: KNEE,
                normal: node.normal,
            };
            let is_buried = world.nearest(knee, 0.0, self.time).is_some()
                || (is_doubtful && world.is_buried_by(knee, behind, self.time));
            if found.iter().all(|(old, _)| {
                old.aloft().distance(node.aloft()) > 0.15 || old.normal.dot(node.normal) < 0.85
            }) {
                found.push((node, is_buried));
            }
        }
        found
            .into_iter()
            .filter(|&(_, is_buried)| !is_buried)
            .map(|(node, _)| node)
            .collect()
    }
}
