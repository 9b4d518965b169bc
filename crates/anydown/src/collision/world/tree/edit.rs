//! Edits of the dynamic tree, which follow the surface area heuristic (SAH).
//!
//! 1. A new leaf descends to the sibling that adds least to the area of the tree's boxes.
//! 2. The ancestors of an edit are refitted, from the bottom up.
//! 3. Each of them tries a rotation: it swaps a child with a grandchild if that shrinks a box.
//! 4. Rotations ignore height. So a subtree that has grown to twice the height of a balanced one is
//!    rebuilt by median split, as in a scapegoat tree. That bounds the stack of a query.

use super::{Content, LeafId, Node, NodeId, Tree};
use crate::space::Aabb;
use crate::space::bvh::split_on_longest_axis;

/// Returns half the surface area of a box, in m².
pub(super) fn half_area(bounds: &Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Returns the greatest height that a subtree with this many leaves may have.
pub(super) fn height_limit(leaf_count: u32) -> u32 {
    2 * (leaf_count.ilog2() + 1)
}

impl<T: Copy> Tree<T> {
    /// Adds a leaf that no query finds yet. Use it to fill an empty tree, and then call [`Self::link_all`].
    pub(in super::super) fn add_unlinked(&mut self, bounds: Aabb, item: T) -> LeafId {
        LeafId(self.allocate(bounds, Content::Leaf(item)))
    }

    /// Builds the tree over the leaves that [`Self::add_unlinked`] has added.
    pub(in super::super) fn link_all(&mut self) {
        let mut leaves: Vec<NodeId> = (0..self.nodes.len() as NodeId).collect();
        if !leaves.is_empty() {
            self.root = Some(self.build(&mut leaves));
        }
    }

    pub(in super::super) fn insert(&mut self, bounds: Aabb, item: T) -> LeafId {
        let leaf = self.add_unlinked(bounds, item);
        self.link(leaf.0);
        leaf
    }

    pub(in super::super) fn remove(&mut self, LeafId(leaf): LeafId) {
        self.unlink(leaf);
        self.free_nodes.push(leaf);
    }

    /// Moves a leaf. While it stays in its parent's box it keeps its place, and the tree is only refitted.
    pub(in super::super) fn set_bounds(&mut self, LeafId(leaf): LeafId, bounds: Aabb) {
        self.node_mut(leaf).bounds = bounds;
        let Some(parent) = self.node(leaf).parent else {
            return;
        };
        let parent_bounds = self.node(parent).bounds;
        if parent_bounds.join(&bounds) == parent_bounds {
            self.refit_upward(Some(parent));
        } else {
            self.unlink(leaf);
            self.link(leaf);
        }
    }

    fn allocate(&mut self, bounds: Aabb, content: Content<T>) -> NodeId {
        let node = Node {
            bounds,
            content,
            parent: None,
            height: 0,
            leaf_count: 1,
        };
        if let Some(id) = self.free_nodes.pop() {
            *self.node_mut(id) = node;
            return id;
        }
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    /// Creates a branch that has no parent.
    fn add_branch(&mut self, children: [NodeId; 2]) -> NodeId {
        let branch = self.allocate(Aabb::EMPTY, Content::Branch(children));
        self.set_children(branch, children);
        branch
    }

    /// Gives `branch` these children, and fits it to them.
    fn set_children(&mut self, branch: NodeId, children: [NodeId; 2]) {
        for child in children {
            self.node_mut(child).parent = Some(branch);
        }
        let [left, right] = children.map(|child| self.node(child));
        *self.node_mut(branch) = Node {
            bounds: left.bounds.join(&right.bounds),
            content: Content::Branch(children),
            parent: self.node(branch).parent,
            height: left.height.max(right.height) + 1,
            leaf_count: left.leaf_count + right.leaf_count,
        };
    }

    fn children(&self, node: NodeId) -> Option<[NodeId; 2]> {
        match self.node(node).content {
            Content::Branch(children) => Some(children),
            Content::Leaf(_) => None,
        }
    }

    /// Puts `new` where `old` was under `parent`, or at the root if there is no parent.
    fn replace_child(&mut self, parent: Option<NodeId>, old: NodeId, new: NodeId) {
        self.node_mut(new).parent = parent;
        let Some(parent) = parent else {
            self.root = Some(new);
            return;
        };
        if let Content::Branch(children) = &mut self.node_mut(parent).content {
            children[usize::from(children[1] == old)] = new;
        }
    }

    fn link(&mut self, leaf: NodeId) {
        let Some(root) = self.root else {
            self.node_mut(leaf).parent = None;
            self.root = Some(leaf);
            return;
        };
        let sibling = self.best_sibling(root, &self.node(leaf).bounds);
        let parent = self.node(sibling).parent;
        let branch = self.add_branch([sibling, leaf]);
        self.replace_child(parent, sibling, branch);
        self.refit_upward(Some(branch));
    }

    fn unlink(&mut self, leaf: NodeId) {
        let parent = self.node(leaf).parent;
        let Some((parent, children)) = parent.and_then(|id| Some((id, self.children(id)?))) else {
            self.root = None;
            return;
        };
        let sibling = children[usize::from(children[0] == leaf)];
        let grandparent = self.node(parent).parent;
        self.replace_child(grandparent, parent, sibling);
        self.free_nodes.push(parent);
        self.refit_upward(grandparent);
    }

    /// Descends into the child that must grow less, and returns the node on that path that is
    /// cheapest to pair with `bounds`. The cost is the area of the new branch, plus the growth of its ancestors.
    fn best_sibling(&self, root: NodeId, bounds: &Aabb) -> NodeId {
        let joined_area = |node: NodeId| half_area(&self.node(node).bounds.join(bounds));
        let growth = |node: NodeId| joined_area(node) - half_area(&self.node(node).bounds);
        let descent_cost = |node: NodeId| match self.children(node) {
            Some(_) => growth(node) + half_area(bounds),
            None => joined_area(node),
        };
        let distance = |node: NodeId| self.node(node).bounds.center().distance(bounds.center());

        let mut best = root;
        let mut best_cost = joined_area(root);
        let mut ancestor_growth = 0.0;
        let mut node = root;
        while let Some([left, right]) = self.children(node) {
            ancestor_growth += growth(node);
            let order = descent_cost(left).total_cmp(&descent_cost(right));
            let order = order.then_with(|| distance(left).total_cmp(&distance(right)));
            node = if order.is_le() { left } else { right };
            let cost = ancestor_growth + joined_area(node);
            if cost <= best_cost {
                best = node;
                best_cost = cost;
            }
        }
        best
    }

    /// Refits and rotates the branch `start`, and each of its ancestors.
    fn refit_upward(&mut self, start: Option<NodeId>) {
        let mut next = start;
        while let Some(branch) = next
            && let Some(children) = self.children(branch)
        {
            let children = self.rotate(children);
            self.set_children(branch, children);
            let node = self.node(branch);
            next = node.parent;
            if node.height > height_limit(node.leaf_count) {
                self.rebuild(branch);
            }
        }
    }

    /// Swaps one of two `siblings` with a child of the other, if that shrinks the other's box.
    /// Returns the siblings after that.
    fn rotate(&mut self, siblings: [NodeId; 2]) -> [NodeId; 2] {
        /// `lowered` takes the place of `raised` beside `kept`, under `branch`.
        struct Rotation {
            branch: NodeId,
            lowered: NodeId,
            raised: NodeId,
            kept: NodeId,
        }
        let mut best = None;
        let mut best_saving = 0.0;
        for [branch, lowered] in [siblings, [siblings[1], siblings[0]]] {
            let Some([left, right]) = self.children(branch) else {
                continue;
            };
            for [raised, kept] in [[left, right], [right, left]] {
                let bounds = self.node(kept).bounds.join(&self.node(lowered).bounds);
                let saving = half_area(&self.node(branch).bounds) - half_area(&bounds);
                if saving > best_saving {
                    best_saving = saving;
                    best = Some(Rotation {
                        branch,
                        lowered,
                        raised,
                        kept,
                    });
                }
            }
        }
        let Some(rotation) = best else {
            return siblings;
        };
        self.set_children(rotation.branch, [rotation.kept, rotation.lowered]);
        [rotation.branch, rotation.raised]
    }

    /// Replaces the subtree under `branch` with a balanced one.
    fn rebuild(&mut self, branch: NodeId) {
        let parent = self.node(branch).parent;
        let mut leaves = Vec::new();
        let mut stack = vec![branch];
        while let Some(node) = stack.pop() {
            if let Some(children) = self.children(node) {
                stack.extend(children);
                self.free_nodes.push(node);
            } else {
                leaves.push(node);
            }
        }
        let balanced = self.build(&mut leaves);
        self.replace_child(parent, branch, balanced);
    }

    /// Builds a subtree over one or more `leaves` by median split, and returns its root.
    fn build(&mut self, leaves: &mut [NodeId]) -> NodeId {
        if let [leaf] = leaves {
            return *leaf;
        }
        let half = leaves.len() / 2;
        split_on_longest_axis(leaves, half, |leaf| self.node(leaf).bounds.center());
        let (left, right) = leaves.split_at_mut(half);
        let children = [self.build(left), self.build(right)];
        self.add_branch(children)
    }
}
