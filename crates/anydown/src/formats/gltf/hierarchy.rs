//! Walks the node hierarchy of the default scene, depth first, to find each node's world transform.

use std::collections::HashSet;

use glam::Affine3;

use super::asset::Asset;
use super::item::Item;
use super::json::Node;
use super::transform::local_transform;
use crate::formats::Problem;

/// The cause of the error for a node that a walk of the hierarchy reaches twice.
pub(super) const NOT_A_TREE: &str = "is its own ancestor, or has two parents";

/// The node hierarchy of one scene.
#[derive(Default)]
pub(super) struct Hierarchy {
    /// One entry for each node of the file, which is `None` if the node is not in the scene.
    nodes: Vec<Option<SceneNode>>,
    /// The indices of the scene's nodes, each after its parent's.
    order: Vec<usize>,
}

/// What a node inherits from its place in the scene.
#[derive(Clone, Copy)]
pub(super) struct SceneNode {
    pub(super) parent: Option<usize>,
    pub(super) world_transform: Affine3,
    /// This is false if `KHR_node_visibility` hides the node or one of its ancestors.
    pub(super) is_visible: bool,
}

impl Hierarchy {
    pub(super) fn of_default_scene(asset: &Asset) -> Result<Self, Problem> {
        let mut hierarchy = Self {
            nodes: vec![None; asset.root.nodes.len()],
            order: Vec::new(),
        };
        let mut stack = Vec::from_iter(root_nodes(asset)?.into_iter().map(|index| (index, None)));
        while let Some((index, parent)) = stack.pop() {
            let item = Item::Node(index);
            let node = asset.get(&asset.root.nodes, item)?;
            if hierarchy.nodes[index].is_some() {
                return Err(asset.problem(item, NOT_A_TREE));
            }
            let scene_node = hierarchy.attach(node, parent);
            if !scene_node.world_transform.is_finite() {
                return Err(asset.problem(item, "has a transform that is not finite"));
            }
            hierarchy.nodes[index] = Some(scene_node);
            hierarchy.order.push(index);
            stack.extend(node.children.iter().map(|&child| (child, Some(index))));
        }
        Ok(hierarchy)
    }

    /// Combines the transform and the visibility of `node` with those of its `parent`, which has been visited.
    fn attach(&self, node: &Node, parent: Option<usize>) -> SceneNode {
        let inherited = parent.and_then(|parent| self.get(parent));
        let parent_transform = inherited.map_or(Affine3::IDENTITY, |parent| parent.world_transform);
        let is_parent_visible = inherited.is_none_or(|parent| parent.is_visible);
        SceneNode {
            parent,
            world_transform: parent_transform * local_transform(node),
            is_visible: is_parent_visible && node.extensions.visibility.visible != Some(false),
        }
    }

    /// Returns the entry for `node`, or `None` if the node is not in the scene.
    pub(super) fn get(&self, node: usize) -> Option<SceneNode> {
        *self.nodes.get(node)?
    }

    /// Returns the world transform of `node`, or the identity if the node is not in the scene.
    pub(super) fn world_transform(&self, node: usize) -> Affine3 {
        self.get(node)
            .map_or(Affine3::IDENTITY, |node| node.world_transform)
    }

    /// Returns the scene's nodes with their indices, each after its parent.
    pub(super) fn top_down(&self) -> impl Iterator<Item = (usize, SceneNode)> {
        self.order
            .iter()
            .filter_map(|&node| Some((node, self.get(node)?)))
    }
}

/// Returns the root nodes of the scene that the file names, or else of its first scene that has any.
/// In a file with no scenes, every node that has no parent is a root.
fn root_nodes(asset: &Asset) -> Result<Vec<usize>, Problem> {
    let root = &asset.root;
    if root.scenes.is_empty() {
        let children = root.nodes.iter().flat_map(|node| &node.children);
        let children: HashSet<usize> = children.copied().collect();
        let nodes = 0..root.nodes.len();
        return Ok(nodes.filter(|node| !children.contains(node)).collect());
    }
    let scene = match root.scene {
        Some(index) => Some(asset.get(&root.scenes, Item::Scene(index))?),
        None => root.scenes.iter().find(|scene| !scene.nodes.is_empty()),
    };
    Ok(scene.map_or_else(Vec::new, |scene| scene.nodes.clone()))
}
