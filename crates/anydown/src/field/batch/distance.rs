//! Signed distance functions for a packet of points. They match `shape::primitive` to within rounding.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::lanes::{Floats, LANES, Vectors, splat};
use crate::shape::primitive::MIN_LENGTH;
use crate::shape::{Mesh, Shape};

/// A packet that spans this fraction of a mesh's diagonal, or more, has too few faces in common to
/// share a traversal.
const MAX_COHERENT_FRACTION: f32 = 0.2;

/// A signed distance and its unit gradient, in each lane.
pub(super) struct Distances<S: Simd> {
    pub(super) distance: Floats<S>,
    pub(super) normal: Vectors<S>,
}

impl<S: Simd> Distances<S> {
    /// Returns the distances to the surface that is `radius` metres farther out.
    #[inline(always)]
    fn inflated(self, radius: f32) -> Self {
        Self {
            distance: self.distance - radius,
            normal: self.normal,
        }
    }
}

/// A signed distance and its unit gradient in two dimensions, in each lane.
struct Distances2d<S: Simd> {
    distance: Floats<S>,
    normal_x: Floats<S>,
    normal_y: Floats<S>,
}

/// Returns the signed distances from `points` to `shape`, or `None` if they must be found a lane at a time.
#[inline(always)]
pub(super) fn measure<S: Simd>(simd: S, shape: &Shape, points: Vectors<S>) -> Option<Distances<S>> {
    let Vectors { x, y, z } = points;
    let distances = match *shape {
        Shape::Sphere { radius } => point(simd, points).inflated(radius),
        Shape::Box { size, rounding } => {
            cuboid(simd, points, size * 0.5 - rounding).inflated(rounding)
        }
        Shape::Plane => Distances {
            distance: y,
            normal: Vectors::splat(simd, Vec3::Y),
        },
        Shape::Capsule { radius, height } => {
            let radial = point_2d(simd, x, z);
            let half_length = height * 0.5 - radius;
            let closest_y = y.min(half_length).max(-half_length);
            let profile = point_2d(simd, radial.distance, y - closest_y);
            revolve(radial, profile).inflated(radius)
        }
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => {
            let radial = point_2d(simd, x, z);
            let half_height = height * 0.5 - rounding;
            let profile =
                cylinder_profile(simd, radial.distance, y, radius - rounding, half_height);
            revolve(radial, profile).inflated(rounding)
        }
        Shape::Torus {
            major_radius,
            minor_radius,
        } => {
            let radial = point_2d(simd, x, z);
            let profile = point_2d(simd, radial.distance - major_radius, y);
            revolve(radial, profile).inflated(minor_radius)
        }
        Shape::Mesh(ref mesh) if is_coherent(mesh, points) => triangles(simd, mesh, points),
        _ => return None,
    };
    Some(distances)
}

#[inline(always)]
fn point<S: Simd>(simd: S, points: Vectors<S>) -> Distances<S> {
    let distance = points.length();
    let normal = Vectors::select(
        distance.simd_gt(MIN_LENGTH),
        points * (splat(simd, 1.0) / distance),
        Vectors::splat(simd, Vec3::Y),
    );
    Distances { distance, normal }
}

#[inline(always)]
fn point_2d<S: Simd>(simd: S, x: Floats<S>, y: Floats<S>) -> Distances2d<S> {
    let distance = x.mul_add(x, y * y).sqrt();
    let reciprocal = splat(simd, 1.0) / distance;
    let has_direction = distance.simd_gt(MIN_LENGTH);
    Distances2d {
        distance,
        normal_x: has_direction.select(x * reciprocal, splat(simd, 1.0)),
        normal_y: has_direction.select(y * reciprocal, splat(simd, 0.0)),
    }
}

/// Lifts the distance to a profile into three dimensions. `radial` is the distance from the Y axis.
#[inline(always)]
fn revolve<S: Simd>(radial: Distances2d<S>, profile: Distances2d<S>) -> Distances<S> {
    Distances {
        distance: profile.distance,
        normal: Vectors {
            x: radial.normal_x * profile.normal_x,
            y: profile.normal_y,
            z: radial.normal_y * profile.normal_x,
        },
    }
}

#[inline(always)]
fn cuboid<S: Simd>(simd: S, points: Vectors<S>, half_size: Vec3) -> Distances<S> {
    let zero = splat(simd, 0.0);
    let one = splat(simd, 1.0);
    let past_x = points.x.abs() - half_size.x;
    let past_y = points.y.abs() - half_size.y;
    let past_z = points.z.abs() - half_size.z;

    // Inside, the closest face gives the distance and the normal.
    let inside_distance = past_x.max(past_y).max(past_z);
    let is_x = past_x.simd_eq(inside_distance);
    let is_y = past_y.simd_eq(inside_distance);
    let inside_normal = Vectors {
        x: is_x.select(one, zero),
        y: (is_y & !is_x).select(one, zero),
        z: (is_x | is_y).select(zero, one),
    };

    let offset = Vectors::new(past_x.max(0.0), past_y.max(0.0), past_z.max(0.0));
    let outside = point(simd, offset);
    let is_outside = inside_distance.simd_gt(MIN_LENGTH);
    let normal = Vectors::select(is_outside, outside.normal, inside_normal);
    Distances {
        distance: is_outside.select(outside.distance, inside_distance),
        normal: Vectors {
            x: normal.x.copysign(points.x),
            y: normal.y.copysign(points.y),
            z: normal.z.copysign(points.z),
        },
    }
}

#[inline(always)]
fn cylinder_profile<S: Simd>(
    simd: S,
    from_axis: Floats<S>,
    y: Floats<S>,
    radius: f32,
    half_height: f32,
) -> Distances2d<S> {
    let zero = splat(simd, 0.0);
    let one = splat(simd, 1.0);
    let past_wall = from_axis - radius;
    let past_cap = y.abs() - half_height;

    let inside_distance = past_wall.max(past_cap);
    let is_wall = past_wall.simd_gt(past_cap);
    let outside = point_2d(simd, past_wall.max(0.0), past_cap.max(0.0));
    let is_outside = inside_distance.simd_gt(MIN_LENGTH);
    Distances2d {
        distance: is_outside.select(outside.distance, inside_distance),
        normal_x: is_outside.select(outside.normal_x, is_wall.select(one, zero)),
        normal_y: is_outside
            .select(outside.normal_y, is_wall.select(zero, one))
            .copysign(y),
    }
}

/// Returns whether `points` are close enough together to share a traversal of `mesh`.
#[inline(always)]
fn is_coherent<S: Simd>(mesh: &Mesh, points: Vectors<S>) -> bool {
    points.bounds().size().length() < mesh.bounds().size().length() * MAX_COHERENT_FRACTION
}

#[inline(always)]
fn triangles<S: Simd>(simd: S, mesh: &Mesh, points: Vectors<S>) -> Distances<S> {
    let faces = mesh.closest_faces::<LANES>(&points.to_arrays());
    let mut distance = splat(simd, 0.0);
    let mut normal = Vectors::splat(simd, Vec3::ZERO);
    for (lane, face) in faces.into_iter().enumerate() {
        let surface = mesh.measure_from(face as usize, points.lane(lane));
        distance[lane] = surface.distance;
        normal.set_lane(lane, surface.normal);
    }
    Distances { distance, normal }
}
