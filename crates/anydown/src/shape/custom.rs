//! Shapes that a program defines by its own distance function.

use std::fmt::Debug;

use glam::Vec3;

use crate::space::Aabb;

/// The smallest step of the central differences, in metres.
const MIN_GRADIENT_STEP: f32 = 0.005;
/// The step as a fraction of the largest coordinate, so that rounding does not swamp it far from the origin.
const RELATIVE_GRADIENT_STEP: f32 = 1e-3;

/// A shape of your own. [`Shape::from_fn`](super::Shape::from_fn) makes one from a closure.
pub trait DistanceFunction: Send + Sync {
    /// The distance in metres from `point` to the surface, negative inside. It may be an
    /// underestimate, but not an overestimate.
    fn distance(&self, point: Vec3) -> f32;

    /// A box that holds the surface.
    fn bounds(&self) -> Aabb;

    /// The direction in which the distance rises fastest. The default uses central differences.
    fn gradient(&self, point: Vec3) -> Vec3 {
        let step = MIN_GRADIENT_STEP.max(point.abs().max_element() * RELATIVE_GRADIENT_STEP);
        let slope =
            |axis: Vec3| self.distance(point + axis * step) - self.distance(point - axis * step);
        Vec3::from_array(Vec3::AXES.map(slope))
    }
}

impl Debug for dyn DistanceFunction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "DistanceFunction({:?})", self.bounds())
    }
}

/// A distance function that is given as a closure.
pub(super) struct ClosureShape<F> {
    pub bounds: Aabb,
    pub distance: F,
}

impl<F: Fn(Vec3) -> f32 + Send + Sync> DistanceFunction for ClosureShape<F> {
    fn distance(&self, point: Vec3) -> f32 {
        (self.distance)(point)
    }

    fn bounds(&self) -> Aabb {
        self.bounds
    }
}
