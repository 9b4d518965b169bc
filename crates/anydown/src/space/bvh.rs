//! A bounding volume hierarchy (BVH) over sources, triangles, path segments or solids.
//!
//! The tree is built from the top down, by median split:
//!
//! 1. If few enough items remain, they become a leaf.
//! 2. Otherwise, choose the axis along which the centres of their boxes spread farthest.
//! 3. Split the items at the median on that axis, and build a child from each half.
//!
//! Queries keep their stack in a fixed array, so they do not allocate.

use std::ops::Range;

use glam::Vec3;

use super::Aabb;

/// The size of a query's stack. Splits are at the median, so no tree over a `u32` of items is deeper.
const MAX_DEPTH: usize = 34;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) bounds: Aabb,
    /// For a leaf, the index of its first item in [`Bvh::items`]. For a branch, the index of its
    /// first child, which the second child follows.
    first: u32,
    /// The number of items in a leaf, or zero for a branch.
    item_count: u32,
}

impl Node {
    const UNBUILT: Self = Self {
        bounds: Aabb::EMPTY,
        first: 0,
        item_count: 0,
    };
}

/// The contents of a node.
pub(crate) enum Children<'a> {
    /// A leaf holds items, as indices into the boxes that the tree was built from.
    Items(&'a [u32]),
    /// A branch holds two nodes.
    Nodes(usize, usize),
}

/// A node that [`Bvh::search`] has yet to visit.
#[derive(Clone, Copy, Default)]
struct Pending {
    node: u32,
    min_cost: f32,
}

/// A binary tree of boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    /// The root is first, and children always come after their parent.
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    /// Builds a tree over finite `boxes`, with at most `leaf_size` of them in a leaf.
    pub(crate) fn new(boxes: &[Aabb], leaf_size: usize) -> Self {
        let mut bvh = Self {
            nodes: Vec::new(),
            items: (0..boxes.len() as u32).collect(),
        };
        if !boxes.is_empty() {
            bvh.nodes.push(Node::UNBUILT);
            bvh.build(0, 0..boxes.len(), boxes, leaf_size);
        }
        bvh
    }

    /// Makes `node` the root of a subtree over this range of [`Self::items`].
    fn build(&mut self, node: usize, range: Range<usize>, boxes: &[Aabb], leaf_size: usize) {
        let items = &mut self.items[range.clone()];
        if items.len() <= leaf_size {
            items.sort_unstable();
            let bounds = items.iter().fold(Aabb::EMPTY, |bounds, &item| {
                bounds.join(&boxes[item as usize])
            });
            self.nodes[node] = Node {
                bounds,
                first: range.start as u32,
                item_count: items.len() as u32,
            };
            return;
        }

        let half = items.len() / 2;
        split_on_longest_axis(items, half, |item| boxes[item as usize].center());

        let left = self.nodes.len();
        let right = left + 1;
        self.nodes.resize(right + 1, Node::UNBUILT);
        self.build(left, range.start..range.start + half, boxes, leaf_size);
        self.build(right, range.start + half..range.end, boxes, leaf_size);
        self.nodes[node] = Node {
            bounds: self.nodes[left].bounds.join(&self.nodes[right].bounds),
            first: left as u32,
            item_count: 0,
        };
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn set_bounds(&mut self, node: usize, bounds: Aabb) {
        self.nodes[node].bounds = bounds;
    }

    #[inline]
    pub(crate) fn children(&self, node: usize) -> Children<'_> {
        let first = self.nodes[node].first as usize;
        match self.nodes[node].item_count as usize {
            0 => Children::Nodes(first, first + 1),
            count => Children::Items(&self.items[first..first + count]),
        }
    }

    /// Computes one value for each node, from the leaves up.
    pub(crate) fn aggregate<T: Copy + Default>(
        &self,
        of_leaf: impl Fn(&[u32]) -> T,
        of_branch: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        for node in (0..self.nodes.len()).rev() {
            values[node] = match self.children(node) {
                Children::Items(items) => of_leaf(items),
                Children::Nodes(left, right) => of_branch(values[left], values[right]),
            };
        }
        values
    }

    /// Traverses the tree depth first, skipping the nodes that `should_enter` rejects, and visits
    /// the items of every leaf that it enters.
    #[inline]
    pub(crate) fn walk(
        &self,
        mut should_enter: impl FnMut(usize, &Aabb) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        // The stack starts with the root, node 0, unless the tree is empty.
        let mut stack = [0_u32; MAX_DEPTH];
        let mut len = self.nodes.len().min(1);
        while len > 0 {
            len -= 1;
            let node = stack[len] as usize;
            if !should_enter(node, &self.nodes[node].bounds) {
                continue;
            }
            match self.children(node) {
                Children::Items(items) => {
                    for &item in items {
                        visit(item as usize);
                    }
                }
                Children::Nodes(left, right) => {
                    stack[len] = right as u32;
                    stack[len + 1] = left as u32;
                    len += 2;
                }
            }
        }
    }

    /// Searches the tree by branch and bound, taking the cheaper child first.
    ///
    /// `min_cost` gives a lower bound on the cost of every item under a node, or infinity to skip
    /// the node. `visit` examines an item and returns the new `max_cost`, above which nodes are pruned.
    #[inline]
    pub(crate) fn search(
        &self,
        mut max_cost: f32,
        min_cost: impl Fn(usize, &Aabb) -> f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let pending = |node: usize| Pending {
            node: node as u32,
            min_cost: min_cost(node, &self.nodes[node].bounds),
        };

        let mut stack = [Pending::default(); MAX_DEPTH];
        stack[0] = pending(0);
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let next = stack[len];
            if next.min_cost > max_cost || next.min_cost == f32::INFINITY {
                continue;
            }
            match self.children(next.node as usize) {
                Children::Items(items) => {
                    for &item in items {
                        max_cost = visit(item as usize);
                    }
                }
                Children::Nodes(left, right) => {
                    let left = pending(left);
                    let right = pending(right);
                    let (first, second) = if left.min_cost <= right.min_cost {
                        (left, right)
                    } else {
                        (right, left)
                    };
                    stack[len] = second;
                    stack[len + 1] = first;
                    len += 2;
                }
            }
        }
    }
}

/// Reorders `items` so that the first `count` of them come before the rest on the axis along which
/// their centres spread farthest. Ties go to the lower item, so the split is deterministic.
pub(crate) fn split_on_longest_axis(items: &mut [u32], count: usize, center: impl Fn(u32) -> Vec3) {
    let bounds = Aabb::around(items.iter().map(|&item| center(item)));
    let axis = bounds.size().max_position();
    items.select_nth_unstable_by(count, |&a, &b| {
        center(a)[axis].total_cmp(&center(b)[axis]).then(a.cmp(&b))
    });
}
