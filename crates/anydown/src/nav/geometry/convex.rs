//! Convex polygons. Their corners run anticlockwise.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::Span;
use crate::space::Aabb;

pub(in crate::nav) type Corners<P> = SmallVec<[P; 10]>;

/// A point in two or three dimensions.
pub(in crate::nav) trait Point:
    Copy
    + Default
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
}

impl Point for Vec2 {}
impl Point for Vec3 {}

/// The boundary of a half-plane. Its normal points out.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Line {
    pub(in crate::nav) normal: Vec2,
    offset: f32,
}

impl Line {
    pub(in crate::nav) fn new(point: Vec2, normal: Vec2) -> Self {
        Self {
            normal,
            offset: normal.dot(point),
        }
    }

    /// Returns the line of a polygon's edge. An edge of no length excludes nothing.
    #[inline]
    pub(in crate::nav) fn of_edge(from: Vec2, to: Vec2) -> Self {
        Self::new(from, (from - to).perp().normalize_or_zero())
    }

    #[inline]
    pub(in crate::nav) fn distance(&self, point: Vec2) -> f32 {
        self.normal.dot(point) - self.offset
    }

    /// Returns the least and the greatest distance of `corners`.
    #[inline]
    pub(in crate::nav) fn range(&self, corners: &[Vec2]) -> (f32, f32) {
        range(corners.iter().map(|&corner| self.distance(corner)))
    }
}

/// Returns the least and the greatest of `values`.
#[inline]
pub(in crate::nav) fn range(values: impl IntoIterator<Item = f32>) -> (f32, f32) {
    let mut min = f32::MAX;
    let mut max = f32::MIN;
    for value in values {
        min = if value < min { value } else { min };
        max = if value > max { value } else { max };
    }
    (min, max)
}

#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Rect {
    pub(in crate::nav) min: Vec2,
    pub(in crate::nav) max: Vec2,
}

impl Rect {
    #[inline]
    pub(in crate::nav) fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut rect = Self {
            min: Vec2::MAX,
            max: Vec2::MIN,
        };
        for point in points {
            rect.min = rect.min.min(point);
            rect.max = rect.max.max(point);
        }
        rect
    }

    #[inline]
    pub(in crate::nav) fn is_within(&self, margin: f32, other: &Self) -> bool {
        (self.min.x <= other.max.x + margin)
            & (self.min.y <= other.max.y + margin)
            & (other.min.x <= self.max.x + margin)
            & (other.min.y <= self.max.y + margin)
    }

    pub(in crate::nav) fn size(&self) -> Vec2 {
        self.max - self.min
    }
}

/// Returns each edge's two ends. Edge `i` starts at corner `i`.
#[inline]
pub(in crate::nav) fn edges<P: Copy>(corners: &[P]) -> impl Iterator<Item = (P, P)> + Clone {
    (0..corners.len()).map(|index| edge(corners, index))
}

#[inline]
pub(in crate::nav) fn edge<P: Copy>(corners: &[P], index: usize) -> (P, P) {
    (
        corners[index],
        *corners.get(index + 1).unwrap_or(&corners[0]),
    )
}

pub(in crate::nav) fn lines(corners: &[Vec2]) -> Corners<Line> {
    edges(corners)
        .map(|(from, to)| Line::of_edge(from, to))
        .collect()
}

/// Returns the mean of the corners, which lies inside.
pub(in crate::nav) fn center<P: Point>(corners: &[P]) -> P {
    let first = corners[0];
    let sum = corners
        .iter()
        .fold(P::default(), |sum, &corner| sum + (corner - first));
    first + sum / corners.len() as f32
}

/// Returns the normal, with a length of twice the area.
pub(in crate::nav) fn area_vector(corners: &[Vec3]) -> Vec3 {
    let first = corners[0];
    corners[1..]
        .windows(2)
        .map(|pair| (pair[0] - first).cross(pair[1] - first))
        .sum()
}

/// Returns the part in which the linear function `distance` is not positive (Sutherland–Hodgman).
#[inline]
pub(in crate::nav) fn clip<P: Point>(corners: &[P], distance: impl Fn(P) -> f32) -> Corners<P> {
    let mut kept = Corners::new();
    let Some(&(mut previous)) = corners.last() else {
        return kept;
    };
    let mut before = distance(previous);
    for &corner in corners {
        let here = distance(corner);
        if before < 0.0 && here > 0.0 {
            kept.push(previous + (corner - previous) * (before / (before - here)));
        } else if before > 0.0 && here < 0.0 {
            kept.push(corner + (previous - corner) * (here / (here - before)));
        }
        if here <= 0.0 {
            kept.push(corner);
        }
        previous = corner;
        before = here;
    }
    kept
}

pub(in crate::nav) fn clip_to_box(corners: &[Vec3], bounds: &Aabb) -> Corners<Vec3> {
    let own = Aabb::around(corners.iter().copied());
    let mut kept = Corners::from_slice(corners);
    for axis in 0..3 {
        if own.min[axis] < bounds.min[axis] {
            kept = clip(&kept, |point| bounds.min[axis] - point[axis]);
        }
        if own.max[axis] > bounds.max[axis] {
            kept = clip(&kept, |point| point[axis] - bounds.max[axis]);
        }
    }
    kept
}

/// Returns the part of a polygon in plan coordinates that is over the inside of `lines`, grown by `margin`.
pub(in crate::nav) fn clip_to_prism(
    mut corners: Corners<Vec3>,
    lines: &[Line],
    margin: f32,
) -> Corners<Vec3> {
    for line in lines {
        let beyond = |point: Vec3| line.distance(point.truncate()) - margin;
        if corners.iter().any(|&corner| beyond(corner) > 0.0) {
            corners = clip(&corners, beyond);
        }
    }
    corners
}

/// Returns the part of the segment from `from` to `to` that is inside `lines`, grown by `margin`.
pub(in crate::nav) fn clip_segment(
    from: Vec2,
    to: Vec2,
    lines: &[Line],
    margin: f32,
) -> Option<Span> {
    lines.iter().try_fold(Span::WHOLE, |span, line| {
        span.where_not_positive(line.distance(from) - margin, line.distance(to) - margin)
    })
}

/// Returns a lower bound on the distance to the polygon with these lines. It is negative inside.
pub(in crate::nav) fn outside_by(lines: &[Line], point: Vec2) -> f32 {
    range(lines.iter().map(|line| line.distance(point))).1
}

/// Returns the greatest distance by which one of `lines` separates `corners` from its polygon.
pub(in crate::nav) fn separation(lines: &[Line], corners: &[Vec2]) -> f32 {
    range(lines.iter().map(|line| line.range(corners).0)).1
}

/// Returns the least distance between two parallel lines that hold the polygon.
pub(in crate::nav) fn width(corners: &[Vec2]) -> f32 {
    range(edges(corners).map(|(from, to)| -Line::of_edge(from, to).range(corners).0)).0
}

/// Returns the convex hull (Andrew's monotone chain), without the corners that stand out by less
/// than `tolerance`. The hull of points in a line is its two ends.
pub(in crate::nav) fn hull(points: &mut [Vec2], tolerance: f32) -> Corners<Vec2> {
    // Adding zero makes -0 sort with 0.
    points.sort_unstable_by(|a, b| {
        (a.x + 0.0)
            .total_cmp(&(b.x + 0.0))
            .then(a.y.total_cmp(&b.y))
    });
    let mut hull = Corners::<Vec2>::new();
    let mut add = |point: Vec2, min_count: usize| {
        while let [.., a, b] = hull[..]
            && hull.len() > min_count
            && !turns_left(a, b, point)
        {
            hull.pop();
        }
        hull.push(point);
        hull.len()
    };
    let mut lower_count = 0;
    for &point in points.iter() {
        lower_count = add(point, 1);
    }
    for &point in points.iter().rev().skip(1) {
        add(point, lower_count);
    }
    if hull.len() > 1 {
        hull.pop();
    }
    simplify(&mut hull, tolerance);
    hull
}

/// In `f32`, points that are in line but for rounding can get the wrong sign, which drops a real corner.
#[inline]
fn turns_left(a: Vec2, b: Vec2, c: Vec2) -> bool {
    let [a, b, c] = [a, b, c].map(|point| point.as_dvec2());
    (b - a).perp_dot(c - b) > 0.0
}

/// Removes each corner that is within `tolerance` of the segment between its neighbours.
pub(in crate::nav) fn simplify(corners: &mut Corners<Vec2>, tolerance: f32) {
    let mut index = 0;
    while index < corners.len() && corners.len() > 2 {
        let before = corners[(index + corners.len() - 1) % corners.len()];
        let after = corners[(index + 1) % corners.len()];
        let corner = corners[index];
        let closest = before.lerp(after, along_segment(corner, before, after));
        if closest.distance_squared(corner) <= tolerance * tolerance {
            corners.remove(index);
        } else {
            index += 1;
        }
    }
}

/// Returns the fraction of the way from `from` to `to` that is closest to `point`.
#[inline]
pub(in crate::nav) fn along_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let span = to - from;
    ((point - from).dot(span) / span.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}
