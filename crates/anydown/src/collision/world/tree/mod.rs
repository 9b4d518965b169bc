//! A dynamic bounding volume hierarchy, whose leaves are inserted, removed and moved one at a time.
//!
//! This file has the nodes and the queries, and `edit` keeps the tree in shape. A query keeps its
//! stack in a fixed array, so it does not allocate.

mod edit;
#[cfg(test)]
mod tests;

use arrayvec::ArrayVec;

use crate::space::Aabb;

/// The size of a query's stack: one more than the height limit of a tree with `u32::MAX` leaves.
const STACK_CAPACITY: usize = 2 * u32::BITS as usize + 1;

/// The index of a node in [`Tree::nodes`].
type NodeId = u32;

/// Names a leaf, until it is removed.
#[derive(Clone, Copy, Debug)]
pub(super) struct LeafId(NodeId);

#[derive(Clone, Copy, Debug)]
enum Content<T> {
    Leaf(T),
    Branch([NodeId; 2]),
}

#[derive(Clone, Debug)]
struct Node<T> {
    bounds: Aabb,
    content: Content<T>,
    parent: Option<NodeId>,
    /// The number of edges on the longest path down to a leaf.
    height: u32,
    leaf_count: u32,
}

/// A binary tree of finite boxes, with one item in each leaf.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree<T> {
    nodes: Vec<Node<T>>,
    /// The nodes that are not in use.
    free_nodes: Vec<NodeId>,
    root: Option<NodeId>,
}

/// A node that [`Tree::search`] has yet to visit.
#[derive(Clone, Copy)]
struct Pending {
    node: NodeId,
    min_cost: f32,
}

impl<T: Copy> Tree<T> {
    #[inline]
    fn node(&self, id: NodeId) -> &Node<T> {
        &self.nodes[id as usize]
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node<T> {
        &mut self.nodes[id as usize]
    }

    /// Returns the box around every leaf, or `None` if the tree is empty.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        Some(self.node(self.root?).bounds)
    }

    /// Visits the item of each leaf that overlaps `region`.
    #[inline]
    pub(super) fn visit_overlapping(&self, region: &Aabb, mut visit: impl FnMut(T)) {
        let mut stack = ArrayVec::<NodeId, STACK_CAPACITY>::new();
        stack.extend(self.root);
        while let Some(id) = stack.pop() {
            let node = self.node(id);
            if !node.bounds.overlaps(region) {
                continue;
            }
            match node.content {
                Content::Leaf(item) => visit(item),
                Content::Branch([left, right]) => {
                    stack.push(right);
                    stack.push(left);
                }
            }
        }
    }

    /// Searches the tree by branch and bound, taking the cheaper child first.
    ///
    /// `min_cost` gives a lower bound on the cost of every item in a box, or infinity to skip the
    /// box. `visit` examines an item and returns the new `max_cost`, above which nodes are pruned.
    /// The result is the last `max_cost`.
    #[inline]
    pub(super) fn search(
        &self,
        mut max_cost: f32,
        min_cost: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(T) -> f32,
    ) -> f32 {
        let pending = |node: NodeId| Pending {
            node,
            min_cost: min_cost(&self.node(node).bounds),
        };
        let mut stack = ArrayVec::<Pending, STACK_CAPACITY>::new();
        stack.extend(self.root.map(pending));
        while let Some(next) = stack.pop() {
            if next.min_cost > max_cost || next.min_cost == f32::INFINITY {
                continue;
            }
            match self.node(next.node).content {
                Content::Leaf(item) => max_cost = visit(item),
                Content::Branch(children) => {
                    let [mut first, mut second] = children.map(pending);
                    if second.min_cost < first.min_cost {
                        std::mem::swap(&mut first, &mut second);
                    }
                    stack.push(second);
                    stack.push(first);
                }
            }
        }
        max_cost
    }
}
