//! A place on a rail's polyline.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The maximum number of laps of a loop in one call of [`Cursor::advance`].
const MAX_LAPS: usize = 16;

/// A place on a polyline. Its methods must be given a line that it [`fits`](Self::fits).
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cursor {
    /// The index of the point at which the segment starts.
    pub(super) segment: u32,
    /// The distance from that point, in metres.
    pub(super) distance: f32,
}

impl Cursor {
    /// Returns whether `line` has the cursor's segment.
    pub(super) fn fits(&self, line: &[Vec3]) -> bool {
        (self.segment as usize) < line.len().saturating_sub(1)
    }

    fn span(&self, line: &[Vec3]) -> Vec3 {
        line[self.segment as usize + 1] - line[self.segment as usize]
    }

    /// Returns the unit direction of the line.
    pub(super) fn tangent(&self, line: &[Vec3]) -> Vec3 {
        self.span(line).normalize_or_zero()
    }

    /// Returns the point on the line.
    pub(super) fn point(&self, line: &[Vec3]) -> Vec3 {
        line[self.segment as usize] + self.tangent(line) * self.distance
    }

    /// Moves by a signed distance, and returns the signed part of it that lies past an end.
    pub(super) fn advance(&mut self, line: &[Vec3], metres: f32) -> f32 {
        let last_segment = line.len() as u32 - 2;
        let is_loop = line.first() == line.last();
        self.distance += metres;
        for _ in 0..line.len() * MAX_LAPS {
            let length = self.span(line).length();
            if self.distance > length && (is_loop || self.segment < last_segment) {
                self.distance -= length;
                self.segment = (self.segment + 1) % (last_segment + 1);
            } else if self.distance < 0.0 && (is_loop || self.segment > 0) {
                self.segment = self.segment.checked_sub(1).unwrap_or(last_segment);
                self.distance += self.span(line).length();
            } else {
                break;
            }
        }
        let on_segment = self.distance.max(0.0).min(self.span(line).length());
        std::mem::replace(&mut self.distance, on_segment) - on_segment
    }
}
