//! Tells a change of a source's strength, which is cheap, from any other.

use std::sync::Arc;

use super::{Bounds, Source};
use crate::shape::Shape;

impl Source {
    /// Returns whether `other` is a clone of this source in all but its strength, so that
    /// [`Field::set_strength`](super::Field::set_strength) can turn one into the other.
    pub fn differs_only_in_strength(&self, other: &Self) -> bool {
        // Naming every field makes the compiler point here when one is added.
        macro_rules! are_equal {
            ($($field:ident),*) => {{
                let Self { strength: _, shape: _, bounds: _, $($field),* } = self;
                $(*$field == other.$field)&&*
            }};
        }
        let are_bounds_same = match (&self.bounds, &other.bounds) {
            (Some(own), Some(other)) => is_same_bounds(own, other),
            (own, other) => own.is_none() && other.is_none(),
        };
        are_bounds_same
            && is_same_shape(&self.shape, &other.shape)
            && are_equal!(
                name,
                placement,
                spin_gravity,
                mass,
                inside,
                thickness,
                offset,
                tier,
                merge,
                above,
                below,
                core_radius,
                direction,
                smoothing,
                channels,
                area_only,
                always_present,
                enabled,
                carries
            )
    }
}

fn is_same_bounds(a: &Bounds, b: &Bounds) -> bool {
    let Bounds { shape, pose, fade } = a;
    is_same_shape(shape, &b.shape) && *pose == b.pose && *fade == b.fade
}

/// Returns whether two shapes are equal primitives, or share their data.
fn is_same_shape(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::Path(a), Shape::Path(b)) => Arc::ptr_eq(a, b),
        (Shape::Mesh(a), Shape::Mesh(b)) => Arc::ptr_eq(a, b),
        (Shape::Combined(a), Shape::Combined(b)) => Arc::ptr_eq(a, b),
        (Shape::Grid(a), Shape::Grid(b)) => Arc::ptr_eq(a, b),
        (Shape::Custom(a), Shape::Custom(b)) => Arc::ptr_eq(a, b),
        _ => std::mem::discriminant(a) == std::mem::discriminant(b) && sizes(a) == sizes(b),
    }
}

/// Returns the numbers that define a primitive.
fn sizes(shape: &Shape) -> [f32; 4] {
    match *shape {
        Shape::Sphere { radius } => [radius, 0.0, 0.0, 0.0],
        Shape::Box { size, rounding } => size.extend(rounding).into(),
        Shape::Capsule { radius, height } => [radius, height, 0.0, 0.0],
        Shape::Cylinder {
            radius,
            height,
            rounding,
        } => [radius, height, rounding, 0.0],
        Shape::Cone {
            radius,
            top_radius,
            height,
        } => [radius, top_radius, height, 0.0],
        Shape::Torus {
            major_radius,
            minor_radius,
        } => [major_radius, minor_radius, 0.0, 0.0],
        Shape::Ellipsoid { radii } => radii.extend(0.0).into(),
        Shape::Plane
        | Shape::Path(_)
        | Shape::Mesh(_)
        | Shape::Combined(_)
        | Shape::Grid(_)
        | Shape::Custom(_) => [0.0; 4],
    }
}
