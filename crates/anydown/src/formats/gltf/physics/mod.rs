//! Reads a file's rigid bodies, colliders, triggers and gravity volumes, from the OMI or the Khronos
//! extensions, into one form.

mod khr;
mod omi;
mod shape;

use glam::Vec3;
use serde::de::DeserializeOwned;

pub(super) use self::omi::{Attractor, GravityVolume, WorldGravity};
pub(super) use self::shape::{Geometry, Taper};
use super::asset::Asset;
use super::item::Item;
use crate::formats::Problem;
use crate::formats::document::Node;
use crate::invalid::Key;
use crate::space::{Motion, Placement, Pose};

/// A body that gives no mass has this many kilograms.
const DEFAULT_MASS: f32 = 1.0;

/// The physics of one file.
pub(super) struct Physics {
    pub(super) world_gravity: Option<WorldGravity>,
    /// One entry for each node of the file. The entry of a node that is not in the scene is empty.
    pub(super) nodes: Vec<NodePhysics>,
}

#[derive(Default)]
pub(super) struct NodePhysics {
    /// The rigid body whose origin this node is.
    pub(super) body: Option<RigidBody>,
    /// The node whose body this node belongs to: itself if it has a body, or else its nearest such ancestor.
    pub(super) owner: Option<usize>,
    pub(super) collider: Option<Geometry>,
    pub(super) trigger: Option<Trigger>,
    pub(super) gravity: Option<GravityVolume>,
    /// The nodes whose bodies a joint at this node connects.
    jointed: Vec<usize>,
}

impl NodePhysics {
    /// Returns the shape of this node's own trigger, if it has one.
    pub(super) fn trigger_geometry(&self) -> Option<Geometry> {
        self.trigger.as_ref()?.geometry
    }
}

#[derive(Clone, Copy)]
pub(super) struct RigidBody {
    pub(super) kind: BodyKind,
    /// The mass, in kilograms.
    pub(super) mass: f32,
    pub(super) gravity_factor: f32,
    /// The velocity in world space, in metres per second.
    pub(super) linear_velocity: Vec3,
    /// The angular velocity in world space, as a rotation vector in radians per second.
    pub(super) angular_velocity: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BodyKind {
    Static,
    /// A kinematic body keeps its velocities, whatever it hits.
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
        for (index, scene_node) in asset.hierarchy.top_down() {
            let mut node = NodePhysics::default();
            let parent = scene_node.parent.map(|parent| &nodes[parent]);
            omi::read(asset, index, parent, &mut node)?;
            khr::read(asset, index, &mut node)?;
            node.owner = match node.body {
                Some(_) => Some(index),
                None => parent.and_then(|parent| parent.owner),
            };
            // JSON has no infinity, so a mass of zero stands for an infinite one.
            if let Some(body) = &mut node.body
                && body.kind == BodyKind::Dynamic
                && body.mass == 0.0
            {
                body.kind = BodyKind::Kinematic;
            }
            nodes[index] = node;
        }
        let mut physics = Self {
            world_gravity: omi::read_world_gravity(asset)?,
            nodes,
        };
        physics.freeze_jointed_bodies(asset);
        Ok(physics)
    }

    /// Returns whether the file is more than a model: it has gravity, a collider or a dynamic body.
    pub(super) fn describes_level(&self) -> bool {
        let is_physical = |(index, node): (usize, &NodePhysics)| {
            node.gravity.is_some() || node.collider.is_some() || self.dynamic_owner(index).is_some()
        };
        self.world_gravity.is_some() || self.nodes.iter().enumerate().any(is_physical)
    }

    /// Returns each node that has a gravity volume, with that volume, in the file's order.
    pub(super) fn gravity_volumes(&self) -> impl Iterator<Item = (usize, &GravityVolume)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((index, node.gravity.as_ref()?)))
    }

    /// Returns each node that has a collider, with its geometry, in the file's order.
    pub(super) fn colliders(&self) -> impl Iterator<Item = (usize, Geometry)> {
        self.nodes
            .iter()
            .enumerate()
            .filter_map(|(index, node)| Some((index, node.collider?)))
    }

    /// Returns the node of the dynamic body that `node` belongs to, if there is one.
    pub(super) fn dynamic_owner(&self, node: usize) -> Option<usize> {
        self.owner_of_kind(node, BodyKind::Dynamic)
            .map(|(owner, _)| owner)
    }

    /// Returns the placement of a part of `node` that starts at the world `pose`. If the node belongs to a
    /// kinematic body, the placement moves with that body.
    pub(super) fn placement(&self, asset: &Asset, node: usize, pose: Pose) -> Placement {
        let Some((owner, body)) = self.owner_of_kind(node, BodyKind::Kinematic) else {
            return pose.into();
        };
        let motion = Motion::default()
            .velocity(body.linear_velocity)
            .spin(body.angular_velocity.map(f32::to_degrees));
        let origin = asset.hierarchy.world_transform(owner).translation;
        let carrier = Placement::at(origin).moving(motion);
        if carrier.is_still() {
            return pose.into();
        }
        let relative = Pose {
            position: pose.position - origin,
            ..pose
        };
        Placement::from(relative).child_of(&carrier)
    }

    fn owner_of_kind(&self, node: usize, kind: BodyKind) -> Option<(usize, RigidBody)> {
        let owner = self.nodes.get(node)?.owner?;
        let body = self.nodes[owner].body.filter(|body| body.kind == kind)?;
        Some((owner, body))
    }

    /// Makes each dynamic body that a joint holds static, with a warning.
    ///
    /// A scene has no joints, so a door that stayed dynamic would fall off its hinges.
    fn freeze_jointed_bodies(&mut self, asset: &Asset) {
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
            let fix = "remove the joint to set it loose";
            asset.warn(asset.problem_with_fix(Item::Node(owner), cause, fix));
        }
    }
}

/// Returns the JSON of the top-level extension called `name`.
fn find_root_extension<'a>(asset: &'a Asset, name: &'static str) -> Option<&'a Node> {
    asset
        .document
        .root
        .find(&[Key::Name("extensions"), Key::Name(name)])
}

/// Returns the JSON of the extension called `name` on `node`.
fn find_extension<'a>(asset: &'a Asset, node: usize, name: &'static str) -> Option<&'a Node> {
    let path = [
        Key::Name("nodes"),
        Key::Index(node),
        Key::Name("extensions"),
        Key::Name(name),
    ];
    asset.document.root.find(&path)
}

/// Deserializes the extension called `name` on `node`, if the node has it.
fn read_extension<T: DeserializeOwned>(
    asset: &Asset,
    node: usize,
    name: &'static str,
) -> Result<Option<T>, Problem> {
    find_extension(asset, node, name)
        .map(|json| asset.document.deserialize(json))
        .transpose()
}

/// Converts an index as the OMI extensions write it, where −1 means none.
fn optional_index(index: Option<i64>) -> Option<usize> {
    usize::try_from(index?).ok()
}
