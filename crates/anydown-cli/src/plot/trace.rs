//! Finds the lines between the regions of a picture.

use std::collections::BTreeMap;

use anydown::glam::{IVec2, Vec2};
use rayon::prelude::*;

/// Pixels between the points that are asked.
pub(super) const PITCH: f32 = 2.0;

/// A point of the lattice, and whether the way from it is down and not to the right.
type Edge = (i32, i32, bool);

/// What is at each point of a part of the lattice.
pub(super) struct Regions<L> {
    first: IVec2,
    counts: IVec2,
    labels: Vec<L>,
}

impl<L: Copy + PartialEq + Send> Regions<L> {
    /// From the point `first` to the point `last`.
    pub(super) fn new(first: IVec2, last: IVec2, label: &(impl Fn(Vec2) -> L + Sync)) -> Self {
        let counts = (last - first + 1).max(IVec2::ZERO);
        let at = |index: i32| {
            label((first + IVec2::new(index % counts.x, index / counts.x)).as_vec2() * PITCH)
        };
        Self {
            first,
            counts,
            labels: (0..counts.element_product())
                .into_par_iter()
                .map(at)
                .collect(),
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (IVec2, L)> {
        (0..).zip(&self.labels).map(|(index, &label)| {
            (
                self.first + IVec2::new(index % self.counts.x, index / self.counts.x),
                label,
            )
        })
    }

    fn ends(&self, (x, y, is_down): Edge) -> [L; 2] {
        let index = x + self.counts.x * y;
        [index, index + if is_down { self.counts.x } else { 1 }]
            .map(|index| self.labels[index as usize])
    }

    /// Where the label changes on `edge`.
    fn crossing(&self, edge @ (x, y, is_down): Edge, label: &impl Fn(Vec2) -> L) -> Vec2 {
        let (way, own) = (
            if is_down { Vec2::Y } else { Vec2::X } * PITCH,
            self.ends(edge)[0],
        );
        let middle = (self.first + IVec2::new(x, y)).as_vec2() * PITCH + way * 0.5;
        [0.25, 0.125, 0.0625].into_iter().fold(middle, |at, part| {
            at + way * if label(at) == own { part } else { -part }
        })
    }

    /// Each border as one line, so that it can be dashed or filled. `label` is what these were made with.
    pub(super) fn borders(&self, label: &impl Fn(Vec2) -> L) -> Vec<Vec<Vec2>> {
        let mut links = BTreeMap::<Edge, Vec<Edge>>::new();
        for (x, y) in
            (0..self.counts.y - 1).flat_map(|y| (0..self.counts.x - 1).map(move |x| (x, y)))
        {
            let sides = [
                (x, y, false),
                (x + 1, y, true),
                (x, y + 1, false),
                (x, y, true),
            ];
            let mut crossed = sides
                .into_iter()
                .filter(|&side| matches!(self.ends(side), [a, b] if a != b));
            let mut last = None;
            while let Some((a, b)) = crossed
                .next()
                .and_then(|a| Some((a, crossed.next().or(last)?)))
            {
                links.entry(a).or_default().push(b);
                links.entry(b).or_default().push(a);
                last = Some(b);
            }
        }
        // A line with ends is begun at one of them.
        let mut starts = Vec::from_iter(
            links
                .iter()
                .map(|(&edge, others)| (others.len() % 2 == 0, edge)),
        );
        starts.sort_unstable();
        let follow = |(_, mut edge): (bool, Edge)| {
            let mut line = vec![edge];
            while let Some(next) = links.get_mut(&edge).and_then(Vec::pop) {
                links
                    .entry(next)
                    .and_modify(|back| back.retain(|&other| other != edge));
                line.push(next);
                edge = next;
            }
            (line.len() > 1).then(|| {
                line.into_iter()
                    .map(|edge| self.crossing(edge, label))
                    .collect()
            })
        };
        starts.into_iter().filter_map(follow).collect()
    }
}
