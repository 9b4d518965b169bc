use glam::Vec3;

use super::{Distance, Shape};
use crate::invalid::{Invalid, Within, not_negative};
use crate::space::planes::HalfSpaces;
use crate::space::{Aabb, Pose};

/// How parts make a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// What is in any part.
    Union,
    /// What is in every part.
    Intersect,
    /// What is in the first part and in none of the others.
    Subtract,
}

/// A shape, posed in the frame of the whole.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its form.
    pub shape: Shape,
    /// Where it sits.
    pub pose: Pose,
}

impl Part {
    /// `shape` at `pose`.
    pub fn new(shape: impl Into<Shape>, pose: Pose) -> Self {
        Self {
            shape: shape.into(),
            pose,
        }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.shape.bounds().placed(&self.pose)
    }

    /// See [`Combined::estimate`].
    #[cfg(feature = "scene")]
    pub(crate) fn estimate(&self, p: Vec3) -> Distance {
        self.measure(p, false)
    }

    fn measure(&self, p: Vec3, exact: bool) -> Distance {
        let local = self.pose.to_local(p);
        let found = match &self.shape {
            Shape::Combined(inner) if !exact => inner.estimate(local),
            shape => shape.measure(local),
        };
        Distance {
            normal: self.pose.rotation * found.normal,
            ..found
        }
    }
}

/// Several shapes made into one.
#[derive(Debug)]
pub struct Combined {
    operation: Operation,
    parts: Vec<Part>,
    smooth: f32,
    bounds: Aabb,
    /// Drawing and each kind of collision need the same triangles, which are slow to find.
    #[cfg(feature = "scene")]
    pub(crate) surface: std::sync::OnceLock<crate::scene::SurfaceMesh>,
}

impl Combined {
    /// Combines `parts`, blending them where their surfaces are within `smooth` metres.
    ///
    /// # Errors
    /// If there is no part, a part has no meaning, or `smooth` is negative.
    pub fn new(
        operation: Operation,
        parts: impl IntoIterator<Item = Part>,
        smooth: f32,
    ) -> Result<Self, Invalid> {
        let parts: Vec<Part> = parts.into_iter().collect();
        not_negative("smooth", smooth)?;
        for (i, part) in parts.iter().enumerate() {
            part.shape
                .check_has_surface()
                .within("shape")
                .and(part.pose.check())
                .within_item("parts", i)?;
        }
        let Some(first) = parts.first().map(Part::bounds) else {
            return Err(Invalid::new(
                "parts",
                "`parts` is empty",
                "list at least one shape",
            ));
        };
        let others = parts[1..].iter().map(Part::bounds);
        let bounds = match operation {
            // A blend adds a quarter of `smooth` at most, and all of them together under `smooth`.
            Operation::Union => others
                .fold(first, |all, part| all.join(&part))
                .grown(smooth * (0.25 * (parts.len() - 1) as f32).min(1.0)),
            Operation::Intersect => others.fold(first, |all, part| all.meet(&part)),
            Operation::Subtract => first,
        };
        Ok(Self {
            operation,
            parts,
            smooth,
            bounds,
            #[cfg(feature = "scene")]
            surface: std::sync::OnceLock::new(),
        })
    }

    /// How the parts are combined.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The width of the blend in metres; zero for sharp joins.
    pub fn smooth(&self) -> f32 {
        self.smooth
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub(super) fn measure(&self, p: Vec3) -> Distance {
        if self.operation == Operation::Union {
            return self.fold(p, true);
        }
        let first = self.estimate(p);
        if self.smooth > 0.0 || first.distance <= 0.0 {
            return first;
        }
        self.round_the_edge(p, first).unwrap_or(first)
    }

    /// Exact at the surface, and short of the truth beyond a cut edge.
    pub(crate) fn estimate(&self, p: Vec3) -> Distance {
        self.fold(p, false)
    }

    fn fold(&self, p: Vec3, exact: bool) -> Distance {
        let mut whole = self.parts[0].measure(p, exact);
        for part in &self.parts[1..] {
            let next = part.measure(p, exact);
            whole = match self.operation {
                Operation::Union => blend(whole, next, self.smooth),
                Operation::Intersect => {
                    blend(whole.inverted(), next.inverted(), self.smooth).inverted()
                }
                Operation::Subtract => blend(whole.inverted(), next, self.smooth).inverted(),
            };
        }
        Distance {
            normal: whole.normal.normalize_or(Vec3::Y),
            ..whole
        }
    }

    /// Finds the nearest point of a cut edge by piling up tangent planes, so that gravity wraps
    /// round the edge as it does round a box's, instead of jumping from one face to the next.
    fn round_the_edge(&self, p: Vec3, first: Distance) -> Option<Distance> {
        let close_enough = 1e-5 * (1.0 + first.distance + p.abs().max_element() * 0.1);
        let (mut planes, mut found, mut moved) = (HalfSpaces::default(), first, Vec3::ZERO);
        for round in 0..16 {
            planes.add(-found.normal, found.distance - found.normal.dot(moved));
            moved = planes.least_move()?;
            found = self.estimate(p + moved);
            if found.distance <= close_enough {
                return (round > 0).then(|| super::primitive::point(-moved));
            }
        }
        None
    }
}

/// The quadratic smooth minimum. Its gradient is exactly this mix, which may be shorter than one.
fn blend(a: Distance, b: Distance, width: f32) -> Distance {
    let (near, far) = if b.distance < a.distance {
        (b, a)
    } else {
        (a, b)
    };
    let gap = far.distance - near.distance;
    if gap >= width {
        return near;
    }
    let overlap = 1.0 - gap / width;
    Distance {
        distance: near.distance - overlap * overlap * width * 0.25,
        normal: near.normal.lerp(far.normal, overlap * 0.5),
    }
}
