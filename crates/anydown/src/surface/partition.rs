//! Binary space partition of a convex polygon in a plane, so that no given segment crosses a cell.

use glam::DVec2;

pub(super) type Segment = [DVec2; 2];

/// A cell with more segments than this is split along an axis first, which keeps its pieces compact.
const MAX_SEGMENTS: usize = 4;
/// Splits along an axis stop at this depth, since they cannot separate segments that share an end.
const MAX_AXIS_DEPTH: u32 = 32;
/// When an empty margin is cut off, this fraction of the segments' width is left around them.
const KEPT_MARGIN: f64 = 0.25;

/// The points `p` at which `normal · p` equals `offset`.
#[derive(Clone, Copy)]
struct Line {
    normal: DVec2,
    offset: f64,
}

impl Line {
    fn through([from, to]: Segment) -> Self {
        let normal = (to - from).perp().normalize();
        Self {
            normal,
            offset: normal.dot(from),
        }
    }

    fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            offset: -self.offset,
        }
    }

    fn height(self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// Where the line crosses between two points that are on opposite sides of it.
    fn crossing(self, from: DVec2, to: DVec2) -> DVec2 {
        from.lerp(
            to,
            self.height(from) / (self.height(from) - self.height(to)),
        )
    }

    /// The part of `segment` in front of the line, unless that is within `tolerance` of the line.
    fn clip_segment(self, [from, to]: Segment, tolerance: f64) -> Option<Segment> {
        let [back, front] = if self.height(from) < self.height(to) {
            [from, to]
        } else {
            [to, from]
        };
        if self.height(front) <= tolerance {
            return None;
        }
        let start = if self.height(back) < -tolerance {
            self.crossing(back, front)
        } else {
            back
        };
        (start != front).then_some([start, front])
    }

    /// The part of a convex polygon in front of the line, by Sutherland and Hodgman's method.
    fn clip_polygon(self, corners: &[DVec2], tolerance: f64) -> Vec<DVec2> {
        let mut clipped = Vec::with_capacity(corners.len() + 1);
        for [from, to] in sides(corners) {
            let [start, end] = [from, to].map(|corner| self.height(corner));
            if start >= -tolerance {
                clipped.push(from);
            }
            if start.min(end) < -tolerance && start.max(end) > tolerance {
                clipped.push(self.crossing(from, to));
            }
        }
        clipped
    }
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = Segment> {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// The minimum and maximum corners of the bounding rectangle of some points.
fn rectangle(points: &[DVec2]) -> [DVec2; 2] {
    let empty = [DVec2::INFINITY, DVec2::NEG_INFINITY];
    points.iter().fold(empty, |[min, max], point| {
        [min.min(*point), max.max(*point)]
    })
}

struct Cell {
    corners: Vec<DVec2>,
    /// The parts of the segments that lie in this cell.
    segments: Vec<Segment>,
    depth: u32,
}

impl Cell {
    /// A line that cuts a wide empty margin off the cell, or else halves the segments' rectangle.
    fn axis_line(&self) -> Line {
        let [min, max] = rectangle(self.segments.as_flattened());
        let [cell_min, cell_max] = rectangle(&self.corners);
        let width = (max - min).max_element();
        for axis in 0..2 {
            if min[axis] - cell_min[axis] > width {
                return Line {
                    normal: DVec2::AXES[axis],
                    offset: min[axis] - width * KEPT_MARGIN,
                };
            }
            if cell_max[axis] - max[axis] > width {
                return Line {
                    normal: DVec2::AXES[axis],
                    offset: max[axis] + width * KEPT_MARGIN,
                };
            }
        }
        let longer = (max - min).max_position();
        Line {
            normal: DVec2::AXES[longer],
            offset: min[longer].midpoint(max[longer]),
        }
    }

    fn in_front_of(&self, line: Line, tolerance: f64) -> Self {
        let segments = self
            .segments
            .iter()
            .filter_map(|&segment| line.clip_segment(segment, tolerance));
        Self {
            corners: line.clip_polygon(&self.corners, tolerance),
            segments: segments.collect(),
            depth: self.depth + 1,
        }
    }

    fn is_crossed_by(&self, line: Line, tolerance: f64) -> bool {
        let reaches = |line: Line| {
            self.corners
                .iter()
                .any(|&corner| line.height(corner) > tolerance)
        };
        reaches(line) && reaches(line.flipped())
    }
}

/// Cuts the anticlockwise convex polygon `corners` into convex cells that none of `segments` crosses.
/// A point within `tolerance` of a line counts as being on it.
pub(super) fn partition(
    corners: &[DVec2],
    mut segments: Vec<Segment>,
    tolerance: f64,
) -> Vec<Vec<DVec2>> {
    for side in sides(corners).map(Line::through) {
        segments = segments
            .into_iter()
            .filter_map(|segment| side.clip_segment(segment, tolerance))
            .collect();
    }
    let mut finished = Vec::new();
    let mut open = vec![Cell {
        corners: corners.to_vec(),
        segments,
        depth: 0,
    }];
    while let Some(mut cell) = open.pop() {
        let is_crowded = cell.segments.len() > MAX_SEGMENTS && cell.depth < MAX_AXIS_DEPTH;
        let line = if is_crowded {
            cell.axis_line()
        } else if let Some(segment) = cell.segments.pop() {
            Line::through(segment)
        } else {
            finished.push(cell.corners);
            continue;
        };
        if !cell.is_crossed_by(line, tolerance) {
            cell.depth += 1;
            open.push(cell);
            continue;
        }
        open.push(cell.in_front_of(line, tolerance));
        open.push(cell.in_front_of(line.flipped(), tolerance));
    }
    finished
}
