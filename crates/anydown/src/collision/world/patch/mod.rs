//! A patch: the geometry in one small region of a world, copied out in world coordinates.
//!
//! Navigation makes thousands of queries in each voxel. A flat list of the few facets there answers
//! them faster than the world's trees do.

mod facet;
mod gather;

use glam::Vec3;

pub(crate) use facet::Facet;
use facet::{Kind, distance_to_collider, height_over_face, is_farther_than};

use super::World;
use crate::collision::{Capsule, Collision, LocalHit, Ray, triangles};
use crate::shape::Distance;
use crate::space::Aabb;

/// [`World::is_buried`] looks this many metres for a surface.
const MAX_BURIAL_DEPTH: f32 = 64.0;
/// A surface's own closest point is looked up again within this many metres, to get its normal.
const NORMAL_LOOKUP_RADIUS: f32 = 0.01;
/// A point may be behind a face if the cosine from the face's normal to the point is under this.
const MIN_FRONT_COSINE: f32 = 0.3;
/// A ray hits a face if it passes within this many metres, so that it cannot slip between two.
const RAY_TOLERANCE: f32 = 1e-3;

/// Two corners of a box, laid out so that all six comparisons are one vector operation.
type PackedBox = [f32; 8];

#[inline]
fn pack(a: Vec3, b: Vec3) -> PackedBox {
    [a.x, a.y, a.z, 0.0, b.x, b.y, b.z, 0.0]
}

/// The facets that reach into one region. [`World::gather`] fills it.
#[derive(Default)]
pub(crate) struct Patch<'a> {
    pub(crate) facets: Vec<Facet<'a>>,
    /// The minimum corner of each facet's box, and its maximum corner negated.
    boxes: Vec<PackedBox>,
    /// Whether some mesh has too many triangles here to list.
    pub(crate) is_crowded: bool,
}

impl World {
    /// The surface that is closest to `point`, if any is within `limit` metres.
    pub(crate) fn nearest(&self, point: Vec3, mut limit: f32, time: f64) -> Option<Distance> {
        let mut closest = None;
        let cost = |bounds: &Aabb| bounds.distance(point);
        self.broad_phase.visit_cheapest(limit, cost, |key| {
            let (slot, collider) = self.collider(key);
            let pose = slot.collider_frame(collider, time).pose;
            if let Some(surface) = distance_to_collider(collider, &pose, point, limit) {
                limit = surface.distance;
                closest = Some(surface);
            }
            limit.max(0.0)
        });
        closest
    }

    /// Whether `point` is inside a solid.
    pub(crate) fn is_buried(&self, point: Vec3, time: f64) -> bool {
        self.nearest(point, MAX_BURIAL_DEPTH, time)
            .is_some_and(|closest| self.is_buried_by(point, closest, time))
    }

    /// Whether `point` is inside a solid, given the surface that is `closest` to it.
    pub(crate) fn is_buried_by(&self, point: Vec3, closest: Distance, time: f64) -> bool {
        if closest.distance < 0.0 {
            return true;
        }
        // The containment test is slow, so it is made only behind a face.
        let on_surface = point - closest.normal * closest.distance;
        let may_be_behind = self
            .nearest(on_surface, NORMAL_LOOKUP_RADIUS, time)
            .is_none_or(|face| face.normal.dot(closest.normal) < MIN_FRONT_COSINE);
        may_be_behind && self.depenetration(point, time).is_some()
    }
}

impl Patch<'_> {
    /// The facets whose boxes are within `margin` metres of the box of the segment from `a` to `b`.
    #[inline]
    fn near(&self, a: Vec3, b: Vec3, margin: f32) -> impl Iterator<Item = &Facet<'_>> {
        let limits = pack(a.max(b) + margin, margin - a.min(b));
        // `&` does not branch, which lets the compiler vectorize this.
        let overlaps =
            move |bounds: &PackedBox| (0..8).fold(true, |all, i| all & (bounds[i] <= limits[i]));
        self.boxes
            .iter()
            .zip(&self.facets)
            .filter(move |(bounds, _)| overlaps(bounds))
            .map(|(_, facet)| facet)
    }

    /// The surface that is closest to `point`, if any is within `limit` metres.
    pub(crate) fn nearest(&self, point: Vec3, mut limit: f32) -> Option<Distance> {
        let mut closest = None;
        for facet in self.near(point, point, limit) {
            let surface = match &facet.kind {
                Kind::Collider(collider, pose) => {
                    distance_to_collider(collider, pose, point, limit)
                }
                Kind::Face(face) if (point - face.corners[0]).dot(face.normal).abs() < limit => {
                    Some(facet.nearest(point))
                }
                Kind::Face(_) => None,
            };
            if let Some(surface) = surface
                && surface.distance < limit
            {
                limit = surface.distance;
                closest = Some(surface);
            }
        }
        closest
    }

    /// The clearance in metres of the segment from `a` to `b`, up to `max`. It is zero if it is under `min`.
    pub(crate) fn gap(&self, a: Vec3, b: Vec3, [min, max]: [f32; 2]) -> f32 {
        let mut clearance = max;
        for facet in self.near(a, b, max) {
            match &facet.kind {
                Kind::Face(face) if is_farther_than(face, a, b, clearance) => {}
                // This is the usual case, and far cheaper than the general one.
                Kind::Face(face) if let Some(height) = height_over_face(face, a, b) => {
                    clearance = clearance.min(height);
                }
                Kind::Face(face) => {
                    let segment = Capsule { a, b, radius: 0.0 };
                    if let Some(hit) = triangles::contact(face, &segment, clearance) {
                        clearance = hit.distance.min(clearance);
                    }
                }
                Kind::Collider(collider, pose) => {
                    let local = Capsule {
                        a: pose.to_local(a),
                        b: pose.to_local(b),
                        radius: min,
                    };
                    let reach = clearance - min;
                    let mut shrink = |hit: LocalHit| clearance = clearance.min(hit.distance + min);
                    collider.geometry.contacts(&local, reach, &mut shrink);
                }
            }
            if clearance < min {
                return 0.0;
            }
        }
        clearance
    }

    /// Raycasts `length` metres along the unit vector `direction`, and returns the point and normal hit.
    pub(crate) fn ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        mut length: f32,
    ) -> Option<(Vec3, Vec3)> {
        let mut normal = None;
        for facet in self.near(origin, origin + direction * length, RAY_TOLERANCE) {
            match &facet.kind {
                Kind::Face(face) => {
                    let climb_rate = face.normal.dot(direction);
                    let distance = (face.corners[0] - origin).dot(face.normal) / climb_rate;
                    let point = origin + direction * distance;
                    if (0.0..length).contains(&distance)
                        && !is_farther_than(face, point, point, RAY_TOLERANCE)
                    {
                        length = distance;
                        normal = Some(face.normal * -climb_rate.signum());
                    }
                }
                Kind::Collider(collider, pose) => {
                    let local_direction = pose.rotation.conjugate() * direction;
                    let local = Ray::new(pose.to_local(origin), local_direction, length);
                    if let Some(hit) = collider.geometry.cast(&local, |_| true) {
                        length = hit.distance;
                        normal = Some(pose.rotation * hit.normal);
                    }
                }
            }
        }
        Some((origin + direction * length, normal?))
    }
}
