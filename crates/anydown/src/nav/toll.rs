//! Area costs, which make routes avoid parts of a level.
//!
//! The length of an edge that lies inside a toll's shape is found by sphere tracing its distance
//! function.

use glam::Vec3;

use crate::shape::Shape;
use crate::space::{Aabb, Pose};

/// An extra cost for passing through a shape, such as a fire or a turret's field of view.
#[derive(Clone, Debug)]
pub struct Toll {
    shape: Shape,
    pose: Pose,
    bounds: Aabb,
    price: f32,
}

impl Toll {
    /// Creates a toll under which each metre inside `shape`, placed at `pose`, costs `price`
    /// seconds more. With an infinite price, no route enters the shape.
    pub fn new(shape: impl Into<Shape>, pose: Pose, price: f32) -> Self {
        let shape = shape.into();
        Self {
            bounds: shape.bounds().placed(&pose),
            shape,
            pose,
            price: price.max(0.0),
        }
    }

    /// What these tolls ask for the straight way from `a` to `b`.
    #[inline]
    pub(super) fn along(tolls: &[Self], a: Vec3, b: Vec3) -> f32 {
        tolls
            .iter()
            .filter(|toll| toll.bounds.overlaps(&Aabb::around([a, b])))
            .map(|toll| toll.ask(a, b))
            .sum()
    }

    fn ask(&self, a: Vec3, b: Vec3) -> f32 {
        let (length, mut travelled, mut inside) = (a.distance(b), 0.0, 0.0);
        while travelled < length {
            let distance = self
                .shape
                .measure(self.pose.to_local(a.move_towards(b, travelled)))
                .distance;
            let stride = distance
                .abs()
                .max(0.25)
                .min(length - travelled)
                .max(length * 1e-5);
            (travelled, inside) = (
                travelled + stride,
                inside + if distance < 0.0 { stride } else { 0.0 },
            );
        }
        if inside > 0.0 {
            inside * self.price
        } else {
            0.0
        }
    }
}
