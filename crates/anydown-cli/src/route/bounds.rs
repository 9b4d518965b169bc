//! The bounds of a survey, and the limits that they put on the endpoints of routes.
//!
//! One survey covers all the routes of a command, so all their endpoints must fit in the largest.

use anydown::glam::Vec3;
use anydown::nav::Navigation;
use anydown::space::Aabb;

use crate::failure::LimitError;

/// A box that holds everything.
pub(crate) const EVERYWHERE: Aabb = Aabb {
    min: Vec3::NEG_INFINITY,
    max: Vec3::INFINITY,
};
/// The margin around the endpoints that a survey covers, in metres.
const MARGIN: f32 = 16.0;
/// The maximum distance from the origin to an endpoint along any axis, in metres.
const MAX_COORDINATE: f32 = 100_000.0;
/// The maximum distance between two endpoints along any axis, in metres. It leaves room for the margins.
const MAX_SPAN: f32 = 7920.0;
/// How far a survey stays under the largest size, in metres, so that rounding cannot exceed it.
const ROUNDING_SLACK: f32 = 1.0;

/// The bounding box of the endpoints that have been accepted so far.
#[derive(Default)]
pub(super) struct EndpointBounds(Option<Aabb>);

impl EndpointBounds {
    /// Adds a route's endpoints, or fails if one survey could not cover them and the earlier ones.
    pub(super) fn add(&mut self, pair: [Vec3; 2]) -> Result<(), LimitError> {
        let route = bounding_box(&pair, 0.0);
        let farthest = route.min.abs().max(route.max.abs()).max_element();
        if farthest > MAX_COORDINATE {
            return Err(LimitError::new(
                format!("an end of the route is {farthest} m from the origin along an axis"),
                format!("keep each coordinate within {MAX_COORDINATE} m"),
            ));
        }
        let span = route.size().max_element();
        if span > MAX_SPAN {
            return Err(LimitError::new(
                format!("the ends of the route are {span} m apart along an axis"),
                format!("divide it into legs of at most {MAX_SPAN} m"),
            ));
        }
        let combined = match self.0 {
            Some(earlier) => bounding_box(&[earlier.min, earlier.max, route.min, route.max], 0.0),
            None => route,
        };
        let span = combined.size().max_element();
        if span > MAX_SPAN {
            return Err(LimitError::new(
                format!("with this row, the routes' ends are spread over {span} m along an axis"),
                format!("divide the file into parts of at most {MAX_SPAN} m"),
            ));
        }
        self.0 = Some(combined);
        Ok(())
    }
}

/// Returns the bounding box of `points`, grown by `margin` metres on each side.
pub(crate) fn bounding_box(points: &[Vec3], margin: f32) -> Aabb {
    let min = points.iter().copied().fold(Vec3::MAX, Vec3::min);
    let max = points.iter().copied().fold(Vec3::MIN, Vec3::max);
    Aabb::new(min - margin, max + margin)
}

/// Returns whether `inner` lies wholly inside `outer`.
pub(super) fn contains(outer: &Aabb, inner: &Aabb) -> bool {
    outer.distance(inner.min) == 0.0 && outer.distance(inner.max) == 0.0
}

/// Returns the box around `level` and `endpoints`. Along an axis on which that is too large for one
/// survey, it returns the largest part of it that is centred on the endpoints as nearly as may be.
pub(crate) fn survey_bounds(level: Aabb, endpoints: &[Vec3]) -> Aabb {
    let ends = match endpoints {
        [] => level,
        _ => bounding_box(endpoints, MARGIN),
    };
    let whole = bounding_box(&[level.min, level.max, ends.min, ends.max], 0.0);
    let largest = Vec3::splat(Navigation::LARGEST - ROUNDING_SLACK);
    let min = (ends.center() - largest * 0.5)
        .min(whole.max - largest)
        .max(whole.min);
    let max = whole.max.min(min + largest);
    // The centre of a survey must be in range too.
    Aabb::new(
        min.max(-2.0 * MAX_COORDINATE - max),
        max.min(2.0 * MAX_COORDINATE - min),
    )
}
