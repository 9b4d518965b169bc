//! The crowd's broad phase: a bounding volume hierarchy that is rebuilt in place, by median splits.

use std::ops::Range;

use crate::space::Aabb;
use crate::space::bvh::split_on_longest_axis;

/// The most boxes in a leaf.
const LEAF_SIZE: usize = 4;

/// A complete binary tree, in which the children of node `n` are `2n + 1` and `2n + 2`.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    boxes: Vec<Aabb>,
    /// The indices of the boxes. Each node covers one range of this list.
    items: Vec<u32>,
    nodes: Vec<Aabb>,
}

impl Tree {
    pub(super) fn rebuild(&mut self, boxes: impl Iterator<Item = Aabb>) {
        self.boxes.clear();
        self.boxes.extend(boxes);
        self.items.clear();
        self.items.extend(0..self.boxes.len() as u32);
        let Some(&first) = self.boxes.first() else {
            return;
        };
        let leaf_count = self.boxes.len().div_ceil(LEAF_SIZE).next_power_of_two();
        self.nodes.resize(leaf_count * 2, first);
        self.build(0, 0..self.boxes.len());
    }

    fn build(&mut self, node: usize, range: Range<usize>) -> Aabb {
        let boxes = &self.boxes;
        let items = &mut self.items[range.clone()];
        self.nodes[node] = if items.len() <= LEAF_SIZE {
            let first = boxes[items[0] as usize];
            items
                .iter()
                .fold(first, |all, &item| all.join(&boxes[item as usize]))
        } else {
            split_on_longest_axis(items, range.len() / 2, |item| boxes[item as usize].center());
            let [left, right] = halves(range);
            let left_bounds = self.build(node * 2 + 1, left);
            left_bounds.join(&self.build(node * 2 + 2, right))
        };
        self.nodes[node]
    }

    /// Calls `visit` with the index of each box that overlaps `region`.
    pub(super) fn query(&self, region: &Aabb, visit: &mut impl FnMut(usize)) {
        if !self.items.is_empty() {
            self.query_node(0, 0..self.items.len(), region, visit);
        }
    }

    fn query_node(
        &self,
        node: usize,
        range: Range<usize>,
        region: &Aabb,
        visit: &mut impl FnMut(usize),
    ) {
        if !self.nodes[node].overlaps(region) {
            return;
        }
        if range.len() > LEAF_SIZE {
            let [left, right] = halves(range);
            self.query_node(node * 2 + 1, left, region, visit);
            self.query_node(node * 2 + 2, right, region, visit);
            return;
        }
        for &item in &self.items[range] {
            if self.boxes[item as usize].overlaps(region) {
                visit(item as usize);
            }
        }
    }
}

fn halves(range: Range<usize>) -> [Range<usize>; 2] {
    let middle = range.start + range.len() / 2;
    [range.start..middle, middle..range.end]
}
