use glam::Vec3;

use super::Distance;
use super::triangle::along_segment;
use crate::invalid::{Invalid, finite_vector, not_negative};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, turn, vector};

/// A smooth path is cut into straight pieces that each bend by about this many radians.
const BEND_PER_PIECE: f32 = 0.05;

/// How a path's points are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathStyle {
    /// The last point joins the first.
    pub closed: bool,
    /// A curve passes through the points, instead of straight lines.
    pub smooth: bool,
    /// A source takes no part where the nearest point of the path is an end, and a shell has no caps.
    pub open_ends: bool,
}

impl PathStyle {
    /// With the last point joined to the first.
    #[must_use]
    pub fn closed(self) -> Self {
        Self {
            closed: true,
            ..self
        }
    }

    /// Curving through the points.
    #[must_use]
    pub fn smooth(self) -> Self {
        Self {
            smooth: true,
            ..self
        }
    }

    /// Open at both ends.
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
    /// At least two. A closed path ends on its first point.
    line: Vec<Vec3>,
    radius: f32,
    style: PathStyle,
    segments: Bvh,
}

/// The place on a path that is nearest to a point.
pub(crate) struct Nearest {
    pub(crate) surface: Distance,
    /// The nearest point is an open end, and this is the unit direction out of it.
    pub(crate) past_end: Option<Vec3>,
}

impl Path {
    /// A tube of `radius` through `points`. A point may repeat.
    ///
    /// # Errors
    /// If there is no point, or a number is negative or not finite.
    pub fn new(
        points: impl IntoIterator<Item = impl Into<[f32; 3]>>,
        radius: f32,
        mut style: PathStyle,
    ) -> Result<Self, Invalid> {
        let mut line: Vec<Vec3> = points.into_iter().map(vector).collect();
        not_negative("radius", radius)?;
        line.iter()
            .try_for_each(|&point| finite_vector("points", point))?;
        line.dedup_by(|a, b| a.distance(*b) < 1e-5);
        let Some(&first) = line.first() else {
            return Err(Invalid::new(
                "points",
                "the path has no points",
                "give at least two",
            ));
        };
        if style.closed && line.len() > 1 && line[line.len() - 1].distance(first) < 1e-5 {
            line.pop();
        }
        style.open_ends &= !style.closed && line.len() > 1;
        if style.smooth && line.len() > 2 {
            line = curve_through(&line, style.closed);
        }
        if style.closed || line.len() == 1 {
            line.push(first);
        }
        let boxes: Vec<Aabb> = line
            .windows(2)
            .map(|pair| Aabb::around([pair[0], pair[1]]))
            .collect();
        Ok(Self {
            segments: Bvh::new(&boxes, 4),
            line,
            radius,
            style,
        })
    }

    /// The middle of the tube as straight pieces, after smoothing.
    pub fn line(&self) -> &[Vec3] {
        &self.line
    }

    /// Metres from the line to the surface.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// How the points are joined.
    pub fn style(&self) -> PathStyle {
        self.style
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.segments.nodes()[0].bounds.grown(self.radius)
    }

    pub(crate) fn nearest(&self, p: Vec3) -> Nearest {
        let (mut least, mut segment, mut offset) = (f32::INFINITY, 0, Vec3::ZERO);
        self.segments.search(
            least,
            |_, bounds| bounds.distance_squared(p),
            |i| {
                let (start, end) = (self.line[i], self.line[i + 1]);
                let away = (p - start) - (end - start) * along_segment(p, start, end);
                if away.length_squared() < least {
                    (least, segment, offset) = (away.length_squared(), i, away);
                }
                least
            },
        );
        let (start, end) = (self.line[segment], self.line[segment + 1]);
        let ahead = (end - start).normalize_or(Vec3::X);
        let past_end = match self.style.open_ends {
            true if segment == 0 && (p - start).dot(ahead) <= 0.0 => Some(-ahead),
            true if segment + 2 == self.line.len() && (p - end).dot(ahead) >= 0.0 => Some(ahead),
            _ => None,
        };
        let normal = offset
            .try_normalize()
            .unwrap_or_else(|| ahead.any_orthonormal_vector());
        Nearest {
            surface: Distance {
                distance: least.sqrt() - self.radius,
                normal,
            },
            past_end,
        }
    }
}

/// A centripetal Catmull-Rom spline, which has no loop or cusp however uneven the points are.
fn curve_through(points: &[Vec3], closed: bool) -> Vec<Vec3> {
    let count = points.len() as isize;
    let point = |i: isize| match i {
        _ if closed => points[i.rem_euclid(count) as usize],
        -1 => points[0] * 2.0 - points[1],
        _ if i == count => points[i as usize - 1] * 2.0 - points[i as usize - 2],
        _ => points[i as usize],
    };
    let mut line = Vec::new();
    for i in 0..count - isize::from(!closed) {
        let [a, b, c, d] = [i - 1, i, i + 1, i + 2].map(point);
        let [ab, bc, cd] = [a.distance(b), b.distance(c), c.distance(d)].map(f32::sqrt);
        let leave = ((b - a) / ab - (c - a) / (ab + bc) + (c - b) / bc) * bc;
        let arrive = ((c - b) / bc - (d - b) / (bc + cd) + (d - c) / cd) * bc;
        let bend = turn::angle(leave, c - b) + turn::angle(c - b, arrive);
        let pieces = (2.0 * bend / BEND_PER_PIECE).ceil().clamp(1.0, 96.0);
        line.extend((0..pieces as usize).map(|piece| {
            let t = piece as f32 / pieces;
            let rest = 1.0 - t;
            b.lerp(c, t * t * (3.0 - 2.0 * t)) + (leave * rest - arrive * t) * (t * rest)
        }));
    }
    if !closed {
        line.push(point(count - 1));
    }
    line
}
