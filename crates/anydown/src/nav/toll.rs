//! Tolls: costs of one request, which make its route avoid parts of a level.
//!
//! The length of a segment that lies inside a toll's shape is found by sphere tracing its distance
//! function.

use glam::Vec3;

use crate::shape::Shape;
use crate::space::{Aabb, Pose};

/// The shortest step of a trace, in metres.
const MIN_STEP: f32 = 0.1;
/// A trace takes at most this many steps.
const MAX_STEPS: f32 = 2000.0;
/// The number of points round a toll that a route can turn at.
const RING_POINTS: u32 = 12;
/// They are this many times farther out than the toll's surface, so that the line between two passes outside it.
const RING_FACTOR: f32 = 1.04;
const MAX_RING_STEPS: u32 = 16;

/// An extra cost for passing through a shape, such as a fire or a turret's field of view.
#[derive(Clone, Debug)]
pub struct Toll {
    shape: Shape,
    pose: Pose,
    pub(super) bounds: Aabb,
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

    /// Returns what these tolls ask for the straight way from `a` to `b`, in seconds.
    #[inline]
    pub(super) fn along(tolls: &[Self], a: Vec3, b: Vec3) -> f32 {
        let near = tolls
            .iter()
            .filter(|toll| toll.bounds.overlaps(&Aabb::around([a, b])));
        near.map(|toll| toll.ask(a, b)).sum()
    }

    /// Returns the least extent of the toll's box, in metres.
    pub(super) fn width(&self) -> f32 {
        self.bounds.size().min_element()
    }

    fn distance(&self, point: Vec3) -> f32 {
        self.shape.measure(self.pose.to_local(point)).distance
    }

    fn ask(&self, a: Vec3, b: Vec3) -> f32 {
        let length = a.distance(b);
        let mut travelled = 0.0;
        let mut inside = 0.0;
        while travelled < length {
            let distance = self.distance(a.move_towards(b, travelled));
            let step = distance.abs().max(MIN_STEP).max(length / MAX_STEPS);
            if distance < 0.0 {
                inside += step.min(length - travelled);
            }
            travelled += step;
        }
        if inside > 0.0 {
            inside * self.price
        } else {
            0.0
        }
    }

    /// Returns points round the toll, `margin` metres outside it, in the plane through `point` with this normal.
    pub(super) fn ring(
        &self,
        point: Vec3,
        normal: Vec3,
        margin: f32,
    ) -> impl Iterator<Item = Vec3> {
        let center = point + (self.bounds.center() - point).reject_from_normalized(normal);
        let reach = self.bounds.size().length() * 0.5 + margin;
        let (x, y) = normal.any_orthonormal_pair();
        let count = if self.bounds.is_finite() {
            RING_POINTS
        } else {
            0
        };
        (0..count).filter_map(move |index| {
            let (sine, cosine) =
                libm::sincosf(std::f32::consts::TAU * index as f32 / RING_POINTS as f32);
            let direction = x * cosine + y * sine;
            let mut radius = reach;
            for _ in 0..MAX_RING_STEPS {
                radius -= self.distance(center + direction * radius) - margin;
            }
            (radius > 0.0).then(|| center + direction * radius * RING_FACTOR)
        })
    }
}
