//! Collision with a triangle mesh. Both sides of every triangle are solid.
//!
//! The mesh's bounding volume hierarchy gives the candidate faces. A capsule gets the closest point
//! of each to its axis. A raycast or sphere cast treats each face as a convex shape.

use glam::Vec3;

use super::exact::cast_convex;
use super::{Capsule, LocalHit, Ray};
use crate::shape::Distance;
use crate::shape::mesh::{Face, Mesh};
use crate::shape::triangle::{along_segment, covers, offset_to};
use crate::space::Aabb;

/// An offset shorter than this many metres has no reliable direction, so the face's normal is used.
const MIN_OFFSET: f32 = 1e-6;
/// Boxes are grown by this many metres for a cast, so that rounding cannot miss a flat one.
const CAST_MARGIN: f32 = 1e-4;

/// Reports each face that is within `reach` metres of `capsule`.
pub(super) fn contacts(
    mesh: &Mesh,
    capsule: &Capsule,
    reach: f32,
    report: &mut impl FnMut(LocalHit),
) {
    let max_distance = capsule.radius + reach;
    let region = Aabb::around([capsule.a, capsule.b]).grown(max_distance);
    mesh.tree.walk(
        |_, bounds| bounds.overlaps(&region),
        |index| {
            if let Some(hit) = contact(&mesh.faces[index], capsule, max_distance) {
                report(hit);
            }
        },
    );
}

/// The contact with one face, if it is within `max_distance` metres of the capsule's axis.
#[inline]
pub(super) fn contact(face: &Face, capsule: &Capsule, max_distance: f32) -> Option<LocalHit> {
    let &Capsule { a, b, radius } = capsule;
    let height_a = (a - face.corners[0]).dot(face.normal);
    let height_b = (b - face.corners[0]).dot(face.normal);
    if height_a.min(height_b) > max_distance || height_a.max(height_b) < -max_distance {
        return None;
    }
    // This points to the side of the face that most of the capsule is on.
    let facing = face.normal * (height_a + height_b).signum();

    let crosses_plane = height_a * height_b < 0.0;
    if crosses_plane {
        let point = a.lerp(b, height_a / (height_a - height_b));
        if covers(&face.corners, face.normal, point) {
            return Some(LocalHit {
                point,
                normal: facing,
                distance: -height_a.abs().min(height_b.abs()) - radius,
            });
        }
    }

    let (on_axis, offset) = closest_on_segment(face, a, b);
    let distance_squared = offset.length_squared();
    (distance_squared <= max_distance * max_distance).then(|| {
        let distance = distance_squared.sqrt();
        LocalHit {
            point: on_axis - offset,
            normal: direction_or(offset, distance, facing),
            distance: distance - radius,
        }
    })
}

/// The direction of an `offset` of this `length`, or `fallback` if it is too short to have one.
#[inline]
fn direction_or(offset: Vec3, length: f32, fallback: Vec3) -> Vec3 {
    if length > MIN_OFFSET {
        offset / length
    } else {
        fallback
    }
}

/// The point of the segment from `a` to `b` that is closest to a face that it does not cross, and
/// the offset from the face to that point.
#[inline]
fn closest_on_segment(face: &Face, a: Vec3, b: Vec3) -> (Vec3, Vec3) {
    let axis = b - a;
    let offset_a = offset_to(&face.corners, face.normal, a);
    if offset_a.dot(axis) >= 0.0 {
        return (a, offset_a);
    }
    let offset_b = offset_to(&face.corners, face.normal, b);
    if offset_b.dot(axis) <= 0.0 {
        return (b, offset_b);
    }

    // Projected along its own axis the segment is a point, whose closest point on an edge is simple.
    let project = |point: Vec3| (point - a).reject_from(axis);
    let mut closest = a;
    let mut shortest = offset_a;
    for edge in 0..3 {
        let start = face.corners[edge];
        let end = face.corners[(edge + 1) % 3];
        let on_edge = start.lerp(end, along_segment(Vec3::ZERO, project(start), project(end)));
        let on_axis = a + axis * along_segment(on_edge, a, b);
        let offset = (on_axis - start) - (end - start) * along_segment(on_axis, start, end);
        if offset.length_squared() < shortest.length_squared() {
            closest = on_axis;
            shortest = offset;
        }
    }
    (closest, shortest)
}

/// The first hit of a raycast or a sphere cast for which `stops` returns true.
pub(super) fn cast(mesh: &Mesh, ray: &Ray, stops: impl Fn(&LocalHit) -> bool) -> Option<LocalHit> {
    let mut shortened = *ray;
    let mut first = None;
    mesh.tree.search(
        ray.length,
        |_, bounds| {
            bounds
                .grown(ray.radius + CAST_MARGIN)
                .ray_entry(ray.origin, ray.direction)
        },
        |index| {
            if let Some(hit) = cast_at_face(&mesh.faces[index], &shortened).filter(&stops) {
                shortened.length = hit.distance;
                first = Some(hit);
            }
            shortened.length
        },
    );
    first
}

#[inline]
fn cast_at_face(face: &Face, ray: &Ray) -> Option<LocalHit> {
    let facing = face.normal * -face.normal.dot(ray.direction).signum();
    let measure = |point: Vec3| {
        let offset = offset_to(&face.corners, face.normal, point);
        let distance = offset.length();
        Distance {
            distance,
            normal: direction_or(offset, distance, facing),
        }
    };
    let hit = cast_convex(ray, 0.0, measure)?;
    // A point ends on the face, where its offset is only rounding error.
    let normal = if ray.radius > 0.0 { hit.normal } else { facing };
    Some(LocalHit { normal, ..hit })
}
