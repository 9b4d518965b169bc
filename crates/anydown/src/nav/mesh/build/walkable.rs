//! Finds the sides of faces that an agent can be on. This is the only stage that reads gravity.
//!
//! A side is a floor where the field holds the agent to it. A face over which gravity varies is
//! divided until each part has one axis.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{NearFace, Site};
use crate::nav::geometry::{Boxes, Corners, convex};
use crate::nav::mesh::Grip;
use crate::nav::survey::{Back, Owner};
use crate::space::Aabb;

/// Two axes are alike if their cosine is at least this (12°).
pub(super) const ALIKE_COSINE: f32 = 0.978;
/// Gravity is sampled only at the middle of a face that is less than this many radii across.
const SINGLE_SAMPLE_RADII: f32 = 10.0;
/// A face is always divided to sample it if it is more than this many metres across.
const MAX_SAMPLED_SIZE: f32 = 32.0;
/// Corners in the same cube of this many radii share a sample.
const SHARED_SAMPLE_RADII: f32 = 7.0;
/// The sides of other tiles are needed within this many radii, and a step, to find ledges.
const BORDER_RADII: f32 = 2.5;
/// A one-way platform is stood on if its normal has at least this cosine with its direction.
const MIN_ONE_WAY_COSINE: f32 = 0.5;

/// One side of a face, or a part of one.
pub(super) struct Walkable {
    /// The corners, anticlockwise about the normal.
    pub(super) corners: Corners<Vec3>,
    /// For each edge, the unit vector at right angles to it and to the axis that points out.
    pub(super) outward: Corners<Vec3>,
    pub(super) bounds: Aabb,
    pub(super) normal: Vec3,
    /// The direction in which the agent stands.
    pub(super) axis: Vec3,
    pub(super) is_floor: bool,
    pub(super) is_own: bool,
    /// The index of its face in the site.
    pub(super) face: usize,
}

impl Walkable {
    /// Returns the height of `point` over its plane, along its axis.
    #[inline]
    pub(super) fn height_of(&self, point: Vec3) -> f32 {
        (point - self.corners[0]).dot(self.normal) / self.axis.dot(self.normal)
    }
}

pub(super) struct Walkables {
    pub(super) all: Vec<Walkable>,
    pub(super) boxes: Boxes,
}

/// A part of a side, and the up of the field if that makes it a floor.
struct Part {
    corners: Corners<Vec3>,
    up: Option<Vec3>,
}

impl Walkables {
    pub(super) fn find(site: &Site<'_>) -> Self {
        let dimensions = site.dimensions;
        let border = site
            .bounds
            .grown(dimensions.radius * BORDER_RADII + dimensions.step_height);
        let is_uniform = site.probe.level.field.sources().next().is_none()
            && site.probe.level.field.areas().next().is_none();
        let uniform_up = is_uniform.then(|| site.probe.up(site.bounds.center()));
        let mut walkables = Self {
            all: Vec::with_capacity(site.faces.len()),
            boxes: Boxes::default(),
        };
        let mut parts = Vec::new();
        let mut corner_ups = FxHashMap::default();
        for index in site.face_boxes.overlapping(&border) {
            let near = &site.faces[index];
            if matches!(near.face.owner, Owner::Obstacle(_)) {
                continue;
            }
            for normal in sides(near) {
                let is_too_steep =
                    uniform_up.is_some_and(|up| up.dot(normal) < dimensions.min_floor_cosine);
                let is_unseen = normal != near.face.normal && near.face.back == Back::Unseen;
                let can_cling = dimensions.grip != Grip::Floors && !is_unseen;
                let is_overhead = || {
                    site.probe
                        .up(convex::center(near.corners) + normal * dimensions.radius)
                        .dot(normal)
                        < 0.0
                };
                if !can_cling
                    && (is_too_steep
                        || dimensions.flies
                        || (is_unseen && !is_uniform && is_overhead()))
                {
                    continue;
                }
                let mut corners = convex::clip_to_box(near.corners, &border);
                if corners.len() < 3 {
                    continue;
                }
                if normal != near.face.normal {
                    corners.reverse();
                }
                if dimensions.flies || is_too_steep {
                    parts.push(Part { corners, up: None });
                } else if is_uniform {
                    parts.push(Part {
                        corners,
                        up: uniform_up,
                    });
                } else if !near.is_own && near.face.bounds.size().max_element() < MAX_SAMPLED_SIZE {
                    let up = site
                        .probe
                        .up(convex::center(&corners) + normal * dimensions.radius);
                    parts.push(Part {
                        corners,
                        up: (up.dot(normal) >= dimensions.min_floor_cosine).then_some(up),
                    });
                } else {
                    divide(site, &mut corner_ups, corners, normal, &mut parts);
                }
                for part in parts.drain(..) {
                    if part.up.is_some() || can_cling {
                        walkables.add(part, normal, index, near.is_own);
                    }
                }
            }
        }
        walkables
    }

    fn add(&mut self, Part { corners, up }: Part, normal: Vec3, face: usize, is_own: bool) {
        let axis = up.unwrap_or(normal);
        let outward = convex::edges(&corners)
            .map(|(from, to)| (to - from).cross(axis).normalize_or_zero())
            .collect();
        let bounds = Aabb::around(corners.iter().copied());
        self.boxes.push(&bounds);
        self.all.push(Walkable {
            corners,
            outward,
            bounds,
            normal,
            axis,
            is_floor: up.is_some(),
            is_own,
            face,
        });
    }
}

/// Returns the normal of each side of a face that is in the open.
fn sides(near: &NearFace<'_>) -> impl Iterator<Item = Vec3> {
    let back = (near.face.back != Back::Solid).then_some(-near.face.normal);
    let holds = |normal: &Vec3| {
        near.one_way
            .is_none_or(|way| way.dot(*normal) > MIN_ONE_WAY_COSINE)
    };
    [near.face.normal].into_iter().chain(back).filter(holds)
}

fn are_alike(a: Option<Vec3>, b: Option<Vec3>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.dot(b) >= ALIKE_COSINE,
        (a, b) => a.is_none() && b.is_none(),
    }
}

/// Adds the parts of a side over each of which gravity is about the same.
fn divide(
    site: &Site<'_>,
    corner_ups: &mut FxHashMap<IVec3, Vec3>,
    corners: Corners<Vec3>,
    normal: Vec3,
    parts: &mut Vec<Part>,
) {
    let dimensions = site.dimensions;
    let if_floor = |up: Vec3| (up.dot(normal) >= dimensions.min_floor_cosine).then_some(up);
    let lift = normal * dimensions.radius;
    let center = convex::center(&corners);
    let up = if_floor(site.probe.up(center + lift));
    let sides = convex::edges(&corners).map(|(from, to)| to - from);
    let longest = sides
        .max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
        .unwrap_or_default();
    let direction = longest.normalize_or_zero();
    let (min, max) = convex::range(
        corners
            .iter()
            .map(|&corner| (corner - center).dot(direction)),
    );
    let size = max - min;
    let agrees = |&corner: &Vec3| {
        let point = corner.move_towards(center, dimensions.radius) + lift;
        let key = (point / (dimensions.radius * SHARED_SAMPLE_RADII))
            .floor()
            .as_ivec3();
        are_alike(
            if_floor(
                *corner_ups
                    .entry(key)
                    .or_insert_with(|| site.probe.up(point)),
            ),
            up,
        )
    };
    if size < dimensions.radius * SINGLE_SAMPLE_RADII
        || (size < MAX_SAMPLED_SIZE && corners.iter().all(agrees))
    {
        parts.push(Part { corners, up });
        return;
    }
    let first = parts.len();
    for side in [1.0, -1.0] {
        let half = convex::clip(&corners, |point| {
            ((point - center).dot(direction) - (min + max) * 0.5) * side
        });
        if half.len() >= 3 {
            divide(site, corner_ups, half, normal, parts);
        }
    }
    if parts[first..].iter().all(|part| are_alike(part.up, up)) {
        parts.truncate(first);
        parts.push(Part { corners, up });
    }
}
