//! A tube round a polyline, which may first be smoothed into a spline.

use glam::Vec3;

use super::Distance;
use super::triangle::offset_from_segment;
use crate::invalid::{Invalid, finite_vector, not_negative};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, turn, vector};

/// Consecutive points that are closer than this many metres are the same point.
const WELD_DISTANCE: f32 = 1e-5;
/// A spline is flattened into segments that each bend by about this many radians.
const BEND_PER_SEGMENT: f32 = 0.05;
/// The most segments into which the spline between two points is flattened.
const MAX_SEGMENTS_PER_SPAN: f32 = 96.0;
const SEGMENTS_PER_LEAF: usize = 4;

/// How a path's points are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathStyle {
    /// Whether the last point is joined to the first.
    pub closed: bool,
    /// Whether a curve passes through the points, instead of straight lines.
    pub smooth: bool,
    /// Whether the ends are open. A source then takes no part where the closest point of the path is
    /// an end, and a shell has no caps.
    pub open_ends: bool,
}

impl PathStyle {
    /// Joins the last point to the first.
    #[must_use]
    pub fn closed(self) -> Self {
        Self {
            closed: true,
            ..self
        }
    }

    /// Passes a curve through the points.
    #[must_use]
    pub fn smooth(self) -> Self {
        Self {
            smooth: true,
            ..self
        }
    }

    /// Opens both ends of the path.
    #[must_use]
    pub fn open_ends(self) -> Self {
        Self {
            open_ends: true,
            ..self
        }
    }
}

/// A tube round a line through some points.
#[derive(Debug)]
pub struct Path {
    /// The centre line, which has at least two points. A closed path ends on its first point.
    line: Vec<Vec3>,
    radius: f32,
    style: PathStyle,
    segments: Bvh,
}

/// The result of a closest-point query on a path.
pub(crate) struct Nearest {
    /// The signed distance to the tube, as if its ends were rounded.
    pub(crate) surface: Distance,
    /// If the closest point is an open end, this is the unit direction out of that end.
    pub(crate) past_end: Option<Vec3>,
}

impl Path {
    /// Creates a tube of `radius` through `points`. A point may repeat.
    ///
    /// # Errors
    /// Fails if there is no point, the radius is negative, or a number is not finite.
    pub fn new(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        radius: f32,
        mut style: PathStyle,
    ) -> Result<Self, Invalid> {
        let mut line: Vec<Vec3> = points.into_iter().map(vector).collect();
        not_negative("radius", radius)?;
        for &point in &line {
            finite_vector("points", point)?;
        }

        line.dedup_by(|a, b| a.distance(*b) < WELD_DISTANCE);
        let Some(&first) = line.first() else {
            let cause = "the path has no points";
            return Err(Invalid::new("points", cause, "give at least two"));
        };
        if style.closed && line.len() > 1 && line[line.len() - 1].distance(first) < WELD_DISTANCE {
            line.pop();
        }
        if style.closed || line.len() == 1 {
            style.open_ends = false;
        }
        if style.smooth && line.len() > 2 {
            line = flatten_spline(&line, style.closed);
        }
        if style.closed || line.len() == 1 {
            line.push(first);
        }

        let boxes: Vec<Aabb> = line
            .array_windows()
            .map(|&[start, end]| Aabb::around([start, end]))
            .collect();
        Ok(Self {
            segments: Bvh::new(&boxes, SEGMENTS_PER_LEAF),
            line,
            radius,
            style,
        })
    }

    /// Returns the centre line of the tube as a polyline, after smoothing.
    pub fn line(&self) -> &[Vec3] {
        &self.line
    }

    /// Returns the distance from the centre line to the surface, in metres.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Returns how the path's points are joined.
    pub fn style(&self) -> PathStyle {
        self.style
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.segments.nodes()[0].bounds.grown(self.radius)
    }

    pub(crate) fn nearest(&self, point: Vec3) -> Nearest {
        let mut min_squared = f32::INFINITY;
        let mut segment = 0;
        let mut offset = Vec3::ZERO;
        self.segments.search(
            min_squared,
            |_, bounds| bounds.distance_squared(point),
            |index| {
                let candidate = offset_from_segment(point, self.line[index], self.line[index + 1]);
                if candidate.length_squared() < min_squared {
                    min_squared = candidate.length_squared();
                    segment = index;
                    offset = candidate;
                }
                min_squared
            },
        );

        let start = self.line[segment];
        let end = self.line[segment + 1];
        let tangent = (end - start).normalize_or(Vec3::X);
        let past_end = if !self.style.open_ends {
            None
        } else if segment == 0 && (point - start).dot(tangent) <= 0.0 {
            Some(-tangent)
        } else if segment + 2 == self.line.len() && (point - end).dot(tangent) >= 0.0 {
            Some(tangent)
        } else {
            None
        };

        let surface = Distance {
            distance: min_squared.sqrt() - self.radius,
            normal: offset
                .try_normalize()
                .unwrap_or_else(|| tangent.any_orthonormal_vector()),
        };
        Nearest { surface, past_end }
    }
}

/// Returns a polyline along the centripetal Catmull-Rom spline through `points`. That spline has no
/// loop or cusp, however unevenly the points are spaced.
fn flatten_spline(points: &[Vec3], closed: bool) -> Vec<Vec3> {
    let count = points.len() as isize;
    // An open spline gets one more control point at each end, by reflection.
    let control_point = |index: isize| {
        if closed {
            points[index.rem_euclid(count) as usize]
        } else if index == -1 {
            points[0] * 2.0 - points[1]
        } else if index == count {
            points[points.len() - 1] * 2.0 - points[points.len() - 2]
        } else {
            points[index as usize]
        }
    };

    let span_count = if closed { count } else { count - 1 };
    let mut line = Vec::new();
    for span in 0..span_count {
        // The span is the cubic Hermite curve from `b` to `c`.
        let [a, b, c, d] = [span - 1, span, span + 1, span + 2].map(control_point);
        let [ab, bc, cd] = [a.distance(b), b.distance(c), c.distance(d)].map(f32::sqrt);
        let start_tangent = ((b - a) / ab - (c - a) / (ab + bc) + (c - b) / bc) * bc;
        let end_tangent = ((c - b) / bc - (d - b) / (bc + cd) + (d - c) / cd) * bc;

        let bend = turn::angle(start_tangent, c - b) + turn::angle(c - b, end_tangent);
        let segment_count = (2.0 * bend / BEND_PER_SEGMENT)
            .ceil()
            .clamp(1.0, MAX_SEGMENTS_PER_SPAN);
        for segment in 0..segment_count as usize {
            let t = segment as f32 / segment_count;
            let on_chord = b.lerp(c, t * t * (3.0 - 2.0 * t));
            let bulge = (start_tangent * (1.0 - t) - end_tangent * t) * (t * (1.0 - t));
            line.push(on_chord + bulge);
        }
    }
    if !closed {
        line.push(control_point(count - 1));
    }
    line
}
