//! Collision with a triangle mesh. Both sides of every triangle are solid.

use glam::Vec3;

use super::exact::cast_convex;
use super::{Capsule, Found, Ray};
use crate::shape::Distance;
use crate::shape::mesh::{Face, Mesh};
use crate::shape::triangle::{along_segment, covers, offset_to};
use crate::space::Aabb;

pub(super) fn contacts(mesh: &Mesh, capsule: &Capsule, reach: f32, found: &mut impl FnMut(Found)) {
    let limit = capsule.radius + reach;
    let region = Aabb::around([capsule.a, capsule.b]).grown(limit);
    mesh.tree.walk(
        |_, bounds| bounds.overlaps(&region),
        |face| {
            contact(&mesh.faces[face], capsule, limit)
                .into_iter()
                .for_each(&mut *found)
        },
    );
}

#[inline]
pub(super) fn contact(
    face: &Face,
    &Capsule { a, b, radius }: &Capsule,
    limit: f32,
) -> Option<Found> {
    let Face { corners, normal } = face;
    let (over_a, over_b) = ((a - corners[0]).dot(*normal), (b - corners[0]).dot(*normal));
    if over_a.min(over_b) > limit || over_a.max(over_b) < -limit {
        return None;
    }
    // The side of the face that most of the capsule is on.
    let side = (over_a + over_b).signum();
    if over_a * over_b < 0.0 {
        let point = a.lerp(b, over_a / (over_a - over_b));
        if covers(corners, *normal, point) {
            return Some(Found {
                point,
                normal: *normal * side,
                distance: -over_a.abs().min(over_b.abs()) - radius,
            });
        }
    }
    let (on_axis, offset) = nearest_to_axis(face, a, b);
    let square = offset.length_squared();
    (square <= limit * limit).then(|| {
        let distance = square.sqrt();
        let normal = if distance > 1e-6 {
            offset / distance
        } else {
            *normal * side
        };
        Found {
            point: on_axis - offset,
            normal,
            distance: distance - radius,
        }
    })
}

/// The point of a segment that is nearest to a face that it does not cross, and the vector to it.
#[inline]
fn nearest_to_axis(Face { corners, normal }: &Face, a: Vec3, b: Vec3) -> (Vec3, Vec3) {
    let axis = b - a;
    let from_a = offset_to(corners, *normal, a);
    if from_a.dot(axis) >= 0.0 {
        return (a, from_a);
    }
    let from_b = offset_to(corners, *normal, b);
    if from_b.dot(axis) <= 0.0 {
        return (b, from_b);
    }
    let mut best = (a, from_a);
    for side in 0..3 {
        let (start, end) = (corners[side], corners[(side + 1) % 3]);
        // Seen along the axis, the segment is a point, and the edge's nearest point is plain to see.
        let flat = |p: Vec3| (p - a).reject_from(axis);
        let guess = start.lerp(end, along_segment(Vec3::ZERO, flat(start), flat(end)));
        let on_axis = a + axis * along_segment(guess, a, b);
        let offset = (on_axis - start) - (end - start) * along_segment(on_axis, start, end);
        if offset.length_squared() < best.1.length_squared() {
            best = (on_axis, offset);
        }
    }
    best
}

pub(super) fn cast(mesh: &Mesh, ray: &Ray) -> Option<Found> {
    let (mut ray, mut first) = (*ray, None);
    let Ray {
        origin,
        direction,
        radius,
        ..
    } = ray;
    mesh.tree.search(
        ray.length,
        |_, bounds| bounds.grown(radius + 1e-4).ray_entry(origin, direction),
        |face| {
            let Face { corners, normal } = &mesh.faces[face];
            let facing = *normal * -normal.dot(direction).signum();
            let measure = |p: Vec3| {
                let offset = offset_to(corners, *normal, p);
                let distance = offset.length();
                Distance {
                    distance,
                    normal: if distance > 1e-6 {
                        offset / distance
                    } else {
                        facing
                    },
                }
            };
            if let Some(found) = cast_convex(&ray, 0.0, measure) {
                ray.length = found.distance;
                first = Some(if radius > 0.0 {
                    found
                } else {
                    Found {
                        normal: facing,
                        ..found
                    }
                });
            }
            ray.length
        },
    );
    first
}
