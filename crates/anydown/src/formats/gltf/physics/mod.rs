//! The physics of a file, in one form for the OMI and the Khronos extensions.

mod khr;
mod omi;
mod shape;

use glam::Vec3;
use serde::de::DeserializeOwned;

pub(super) use self::omi::{Attractor, Volume, WorldGravity};
pub(super) use self::shape::{Geometry, Taper};
use super::asset::Asset;
use super::hierarchy::Frame;
use crate::formats::Problem;
use crate::formats::document::Node;
use crate::invalid::Key;
use crate::space::{Motion, Placement, Pose};

/// Kilograms, for a body that gives no mass.
const DEFAULT_MASS: f32 = 1.0;

pub(super) struct Physics {
    pub(super) world_gravity: Option<WorldGravity>,
    /// For each node of the file. Those outside the scene have none of it.
    pub(super) nodes: Vec<NodePhysics>,
}

#[derive(Default)]
pub(super) struct NodePhysics {
    /// The rigid body whose origin this node is.
    pub(super) body: Option<RigidBody>,
    /// The node of the body that this node is part of: the nearest with one, from itself upward.
    pub(super) owner: Option<usize>,
    pub(super) collider: Option<Geometry>,
    pub(super) trigger: Option<Trigger>,
    pub(super) gravity: Option<Volume>,
    /// The nodes whose bodies a joint at this node holds.
    jointed: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct RigidBody {
    pub(super) kind: BodyKind,
    /// Kilograms.
    pub(super) mass: f32,
    pub(super) gravity_factor: f32,
    /// Metres a second, in the world's axes.
    pub(super) linear_velocity: Vec3,
    /// A rotation vector in radians a second, in the world's axes.
    pub(super) angular_velocity: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyKind {
    Static,
    /// It keeps its velocities, whatever it meets.
    Kinematic,
    Dynamic,
}

#[derive(Default)]
pub(super) struct Trigger {
    pub(super) geometry: Option<Geometry>,
    /// The nodes that make up a compound trigger.
    pub(super) members: Vec<usize>,
}

impl Physics {
    pub(super) fn read(asset: &Asset) -> Result<Self, Problem> {
        let mut nodes = Vec::from_iter(asset.root.nodes.iter().map(|_| NodePhysics::default()));
        for (index, placed) in asset.hierarchy.top_down() {
            let mut node = NodePhysics::default();
            let parent = placed.parent.map(|parent| &nodes[parent]);
            omi::read(asset, index, parent, &mut node)?;
            khr::read(
                asset,
                index,
                Frame::of(placed.world).pose.rotation,
                &mut node,
            )?;
            node.owner = node
                .body
                .map(|_| index)
                .or(parent.and_then(|parent| parent.owner));
            // JSON has no infinity, so a mass of zero stands for it.
            if let Some(body) = node
                .body
                .as_mut()
                .filter(|body| body.kind == BodyKind::Dynamic && body.mass == 0.0)
            {
                body.kind = BodyKind::Kinematic;
            }
            nodes[index] = node;
        }
        let mut physics = Self {
            world_gravity: omi::world_gravity(asset)?,
            nodes,
        };
        physics.fix_jointed_bodies(asset);
        Ok(physics)
    }

    /// Whether the file is more than a model: it has gravity, a collider or a dynamic body.
    pub(super) fn describes_level(&self) -> bool {
        let is_physical = |(index, node): (usize, &NodePhysics)| {
            node.gravity.is_some() || node.collider.is_some() || self.dynamic_owner(index).is_some()
        };
        self.world_gravity.is_some() || self.nodes.iter().enumerate().any(is_physical)
    }

    /// Each node that has a collider, in the file's order.
    pub(super) fn colliders(&self) -> impl Iterator<Item = (usize, Geometry)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((index, node.collider?)))
    }

    /// The node of the dynamic body that `node` is part of.
    pub(super) fn dynamic_owner(&self, node: usize) -> Option<usize> {
        self.owner_of_kind(node, BodyKind::Dynamic)
            .map(|(owner, _)| owner)
    }

    /// Places something at the world `pose` that belongs to `node`. It rides on the node's kinematic body.
    pub(super) fn placement(&self, asset: &Asset, node: usize, pose: Pose) -> Placement {
        let Some((owner, body)) = self.owner_of_kind(node, BodyKind::Kinematic) else {
            return pose.into();
        };
        let motion = Motion::default()
            .velocity(body.linear_velocity)
            .spin(body.angular_velocity.map(f32::to_degrees));
        let origin = asset.hierarchy.world(owner).translation;
        let carrier = Placement::at(origin).moving(motion);
        if carrier.is_still() {
            return pose.into();
        }
        Placement::from(Pose {
            position: pose.position - origin,
            ..pose
        })
        .child_of(&carrier)
    }

    fn owner_of_kind(&self, node: usize, kind: BodyKind) -> Option<(usize, RigidBody)> {
        let owner = self.nodes.get(node)?.owner?;
        let body = self.nodes[owner].body.filter(|body| body.kind == kind)?;
        Some((owner, body))
    }

    /// A scene has no joints. Set loose, a door would drop off its hinges, so it stays where it hangs.
    fn fix_jointed_bodies(&mut self, asset: &Asset) {
        let jointed = Vec::from_iter(self.nodes.iter().flat_map(|node| &node.jointed).copied());
        for node in jointed {
            let Some((owner, body)) = self.owner_of_kind(node, BodyKind::Dynamic) else {
                continue;
            };
            self.nodes[owner].body = Some(RigidBody {
                kind: BodyKind::Static,
                ..body
            });
            let cause = "is held by a joint, which anydown does not simulate, so it stays still";
            asset.warn(asset.problem_with_fix(
                ("nodes", owner),
                cause,
                "remove the joint to set it loose",
            ));
        }
    }
}

/// The value at `path` from the top of the file.
fn find<'a>(asset: &'a Asset, path: &[Key]) -> Option<&'a Node> {
    match asset.document.root.follow(path) {
        (node, []) => Some(node),
        _ => None,
    }
}

/// The value of the extension `name` on a node.
fn find_extension<'a>(asset: &'a Asset, node: usize, name: &'static str) -> Option<&'a Node> {
    find(
        asset,
        &[
            Key::Name("nodes"),
            Key::Index(node),
            Key::Name("extensions"),
            Key::Name(name),
        ],
    )
}

fn read_extension<T: DeserializeOwned>(
    asset: &Asset,
    node: usize,
    name: &'static str,
) -> Result<Option<T>, Problem> {
    find_extension(asset, node, name)
        .map(|keys| asset.document.read(keys))
        .transpose()
}

/// An index as the OMI extensions write it, where −1 means none.
fn optional_index(index: Option<i64>) -> Option<usize> {
    usize::try_from(index?).ok()
}
