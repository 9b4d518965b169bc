//! Cuts a chart into convex pieces by binary space partitioning.
//!
//! The chart's convex hull is split along the sides of its footprints, largest footprint first, so
//! that the small ones inside it are never looked at. A piece is kept if its middle is on the chart
//! and in no footprint. Nothing here depends on topology, so no input can make it fail.

use glam::Vec2;

use super::Site;
use super::charts::Chart;
use super::footprints::{Effect, Footprints};
use super::terrain::terrain_at;
use crate::nav::geometry::{Corners, Line, convex};
use crate::nav::mesh::Terrain;

/// A convex piece of a chart, in which the agent fits.
pub(super) struct Piece {
    pub(super) corners: Corners<Vec2>,
    pub(super) terrain: Terrain,
}

struct Partition<'a> {
    site: &'a Site<'a>,
    chart: &'a Chart,
    footprints: &'a mut Footprints,
    epsilon: f32,
    /// The footprints that may overlap each piece that is being split, one after another. Each has its largest footprint last.
    pending: Vec<u32>,
    pieces: Vec<Piece>,
}

pub(super) fn partition(site: &Site<'_>, chart: &Chart, footprints: &mut Footprints) -> Vec<Piece> {
    let epsilon = site.dimensions.epsilon();
    let mut corners = Vec::from_iter(
        chart
            .members
            .iter()
            .flat_map(|member| member.corners.iter().copied()),
    );
    let hull = convex::hull(&mut corners, epsilon * 0.2);
    let pending = (0..footprints.all.len() as u32).rev();
    let mut partition = Partition {
        site,
        chart,
        footprints,
        epsilon,
        pending: pending.collect(),
        pieces: Vec::new(),
    };
    if hull.len() >= 3 {
        partition.split(hull, 0, false);
    }
    partition.pieces
}

impl Partition<'_> {
    /// Splits `piece` by the footprints in `pending[first..]`, and removes those from the list.
    fn split(&mut self, mut piece: Corners<Vec2>, first: usize, mut is_low: bool) {
        let mut lines = convex::lines(&piece);
        while self.pending.len() > first {
            let last = self.pending.len() - 1;
            let index = self.pending[last] as usize;
            let effect = self.footprints.all[index].effect;
            if is_low && effect == Effect::Lowers {
                self.pending.pop();
            } else if let Some(line) = self.next_cut(index, &piece, &lines) {
                let inside_first = self.pending.len();
                let outside_count = self.share_out(first, line, effect != Effect::Divides);
                let inside = convex::clip(&piece, |point| line.distance(point));
                self.split(inside, inside_first, is_low);
                self.pending.truncate(first + outside_count);
                piece = convex::clip(&piece, |point| -line.distance(point));
                lines = convex::lines(&piece);
            } else {
                self.pending.pop();
                if effect != Effect::Divides && self.contains(index, convex::center(&piece)) {
                    if effect == Effect::Blocks {
                        return self.pending.truncate(first);
                    }
                    is_low = true;
                }
            }
        }
        let center = convex::center(&piece);
        if let Some(member) = self.chart.member_at(center, self.epsilon)
            && let Some(terrain) = terrain_at(self.site, self.chart, member, center, is_low)
        {
            self.pieces.push(Piece {
                corners: piece,
                terrain,
            });
        }
    }

    fn contains(&mut self, index: usize, point: Vec2) -> bool {
        self.footprints
            .sides(index, self.epsilon)
            .iter()
            .all(|side| side.line.distance(point) < 0.0)
    }

    /// Returns the best side of the footprint at `index` that runs through `piece`, whose edges are `lines`.
    fn next_cut(&mut self, index: usize, piece: &[Vec2], lines: &[Line]) -> Option<Line> {
        let effect = self.footprints.all[index].effect;
        // A divider that only touches the piece belongs to its neighbour.
        let margin = self.epsilon * if effect == Effect::Divides { -0.5 } else { 0.5 };
        let mut best = None;
        let mut best_score = f32::MIN;
        for side in self.footprints.sides(index, self.epsilon) {
            let (min, max) = side.line.range(piece);
            if min >= -self.epsilon && effect != Effect::Divides {
                return None;
            }
            if min >= -self.epsilon || max <= self.epsilon {
                continue;
            }
            let Some(span) = convex::clip_segment(side.ends[0], side.ends[1], lines, margin) else {
                continue;
            };
            // The best cut is mostly the side itself, and leaves most of the piece clear of the footprint.
            let length = side.ends[0].distance(side.ends[1]) * span.length();
            let score = (length + self.epsilon) * max / (max - min);
            if score > best_score {
                best_score = score;
                best = Some(side.line);
            }
        }
        best
    }

    /// Appends the footprints that reach inside `line` as a new list, and moves those that reach
    /// outside it to the start of the old one. Returns the number of the latter.
    fn share_out(&mut self, first: usize, line: Line, keeps_last: bool) -> usize {
        let last = self.pending.len() - 1;
        let mut outside_count = 0;
        for index in first..last {
            let pending = self.pending[index];
            let (min, max) = self.footprints.range(pending as usize, &line);
            if min < -self.epsilon * 0.5 {
                self.pending.push(pending);
            }
            if max > self.epsilon * 0.5 {
                self.pending[first + outside_count] = pending;
                outside_count += 1;
            }
        }
        if keeps_last {
            self.pending.push(self.pending[last]);
        }
        outside_count
    }
}
