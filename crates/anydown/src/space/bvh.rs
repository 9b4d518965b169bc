//! A bounding-volume tree. Sources, triangles, path segments and solids are all found through it.

use std::ops::Range;

use super::Aabb;

/// Splits are at the median, so no tree over a `u32` of items is deeper than this.
const DEEPEST: usize = 34;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) bounds: Aabb,
    /// A leaf's first place in `items`, or a branch's first child; the second child follows it.
    first: u32,
    /// The number of items in a leaf; zero for a branch.
    count: u32,
}

/// What lies under a node.
pub(crate) enum Below<'a> {
    Items(&'a [u32]),
    Nodes(usize, usize),
}

/// Children always come after their parent in `nodes`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<u32>,
}

impl Bvh {
    /// A tree over finite `boxes`, with at most `leaf_size` of them in a leaf.
    pub(crate) fn new(boxes: &[Aabb], leaf_size: usize) -> Self {
        let mut tree = Self {
            nodes: Vec::new(),
            items: (0..boxes.len() as u32).collect(),
        };
        if !boxes.is_empty() {
            tree.nodes.push(Node {
                bounds: Aabb::EMPTY,
                first: 0,
                count: 0,
            });
            tree.split(0, 0..boxes.len(), boxes, leaf_size);
        }
        tree
    }

    fn split(&mut self, node: usize, range: Range<usize>, boxes: &[Aabb], leaf_size: usize) {
        let items = &mut self.items[range.clone()];
        if items.len() <= leaf_size {
            items.sort_unstable();
            let bounds = items
                .iter()
                .fold(Aabb::EMPTY, |all, &i| all.join(&boxes[i as usize]));
            self.nodes[node] = Node {
                bounds,
                first: range.start as u32,
                count: items.len() as u32,
            };
            return;
        }
        let center = |item: u32| boxes[item as usize].center();
        let axis = Aabb::around(items.iter().map(|&i| center(i)))
            .size()
            .max_position();
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |&a, &b| {
            center(a)[axis].total_cmp(&center(b)[axis]).then(a.cmp(&b))
        });
        let left = self.nodes.len();
        self.nodes.resize(
            left + 2,
            Node {
                bounds: Aabb::EMPTY,
                first: 0,
                count: 0,
            },
        );
        self.split(left, range.start..range.start + half, boxes, leaf_size);
        self.split(left + 1, range.start + half..range.end, boxes, leaf_size);
        let bounds = self.nodes[left].bounds.join(&self.nodes[left + 1].bounds);
        self.nodes[node] = Node {
            bounds,
            first: left as u32,
            count: 0,
        };
    }

    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub(crate) fn set_bounds(&mut self, node: usize, bounds: Aabb) {
        self.nodes[node].bounds = bounds;
    }

    #[inline]
    pub(crate) fn below(&self, node: usize) -> Below<'_> {
        let (first, count) = (
            self.nodes[node].first as usize,
            self.nodes[node].count as usize,
        );
        match count {
            0 => Below::Nodes(first, first + 1),
            _ => Below::Items(&self.items[first..first + count]),
        }
    }

    /// One value for each node, built from the leaves up.
    pub(crate) fn summarize<T: Copy + Default>(
        &self,
        leaf: impl Fn(&[u32]) -> T,
        branch: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        for node in (0..self.nodes.len()).rev() {
            values[node] = match self.below(node) {
                Below::Items(items) => leaf(items),
                Below::Nodes(a, b) => branch(values[a], values[b]),
            };
        }
        values
    }

    /// Visits the items of every leaf that is reached through nodes that `enter` accepts.
    #[inline]
    pub(crate) fn walk(
        &self,
        mut enter: impl FnMut(usize, &Aabb) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        let mut stack = [0_u32; DEEPEST];
        let mut len = self.nodes.len().min(1);
        while len > 0 {
            len -= 1;
            let node = stack[len] as usize;
            if !enter(node, &self.nodes[node].bounds) {
                continue;
            }
            match self.below(node) {
                Below::Items(items) => items.iter().for_each(|&item| visit(item as usize)),
                Below::Nodes(a, b) => {
                    (stack[len], stack[len + 1]) = (b as u32, a as u32);
                    len += 2;
                }
            }
        }
    }

    /// Branch and bound. `floor` is the least cost of anything in a node, or infinity to skip it;
    /// `visit` looks at an item and returns the cost above which nothing matters any more.
    #[inline]
    pub(crate) fn search(
        &self,
        mut limit: f32,
        floor: impl Fn(usize, &Aabb) -> f32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let Some(root) = self.nodes.first() else {
            return;
        };
        let mut stack = [(0_u32, 0.0); DEEPEST];
        stack[0].1 = floor(0, &root.bounds);
        let mut len = 1;
        while len > 0 {
            len -= 1;
            let (node, cost) = stack[len];
            if cost > limit || cost == f32::INFINITY {
                continue;
            }
            match self.below(node as usize) {
                Below::Items(items) => items.iter().for_each(|&item| limit = visit(item as usize)),
                Below::Nodes(a, b) => {
                    let a = (a as u32, floor(a, &self.nodes[a].bounds));
                    let b = (b as u32, floor(b, &self.nodes[b].bounds));
                    (stack[len], stack[len + 1]) = if a.1 <= b.1 { (b, a) } else { (a, b) };
                    len += 2;
                }
            }
        }
    }
}
