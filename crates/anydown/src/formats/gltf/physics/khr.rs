//! Reads `KHR_physics_rigid_bodies`.

use glam::Vec3;
use serde::Deserialize;

use super::shape::{KHR_COLLISION_SHAPES, KHR_IMPLICIT_SHAPES};
use super::{BodyKind, DEFAULT_MASS, Geometry, NodePhysics, RigidBody, Trigger, read_extension};
use crate::formats::Problem;
use crate::formats::gltf::asset::Asset;
use crate::formats::gltf::item::Item;

#[derive(Deserialize)]
struct NodeKeys {
    motion: Option<MotionKeys>,
    collider: Option<ColliderKeys>,
    trigger: Option<ColliderKeys>,
    joint: Option<JointKeys>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct MotionKeys {
    is_kinematic: bool,
    mass: Option<f32>,
    gravity_factor: Option<f32>,
    /// Both velocities are in the node's local space.
    linear_velocity: Vec3,
    angular_velocity: Vec3,
}

/// The properties of a collider or a trigger.
#[derive(Deserialize, Default)]
#[serde(default)]
struct ColliderKeys {
    geometry: GeometryKeys,
    /// Earlier drafts have no `geometry`, and name the shape here.
    shape: Option<usize>,
    nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct GeometryKeys {
    shape: Option<usize>,
    node: Option<usize>,
    mesh: Option<usize>,
    convex_hull: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JointKeys {
    connected_node: Option<usize>,
}

/// Fills `physics` from the extension on `node`, if the node has it.
pub(super) fn read(asset: &Asset, node: usize, physics: &mut NodePhysics) -> Result<(), Problem> {
    let Some(keys) = read_extension::<NodeKeys>(asset, node, "KHR_physics_rigid_bodies")? else {
        return Ok(());
    };
    if let Some(motion) = keys.motion {
        let rotation = asset.decomposed_transform(node).pose.rotation;
        physics.body = Some(RigidBody {
            kind: if motion.is_kinematic {
                BodyKind::Kinematic
            } else {
                BodyKind::Dynamic
            },
            mass: motion.mass.unwrap_or(DEFAULT_MASS),
            gravity_factor: motion.gravity_factor.unwrap_or(1.0),
            linear_velocity: rotation * motion.linear_velocity,
            angular_velocity: rotation * motion.angular_velocity,
        });
    }
    if let Some(collider) = keys.collider {
        let Some(geometry) = read_geometry(asset, node, &collider)? else {
            return Err(asset.problem(Item::Node(node), "has a collider with no geometry"));
        };
        physics.collider = Some(geometry);
    }
    if let Some(trigger) = keys.trigger {
        physics.trigger = Some(Trigger {
            geometry: read_geometry(asset, node, &trigger)?,
            members: trigger.nodes,
        });
    }
    if let Some(joint) = keys.joint {
        physics.jointed.push(node);
        physics.jointed.extend(joint.connected_node);
    }
    Ok(())
}

/// Reads the geometry of a collider or a trigger: an implicit shape, or else a node's meshes, or else a mesh.
fn read_geometry(
    asset: &Asset,
    node: usize,
    collider: &ColliderKeys,
) -> Result<Option<Geometry>, Problem> {
    let keys = &collider.geometry;
    if let Some(index) = keys.shape.or(collider.shape) {
        let list = if KHR_COLLISION_SHAPES.is_in(asset) {
            KHR_COLLISION_SHAPES
        } else {
            KHR_IMPLICIT_SHAPES
        };
        return Ok(Some(list.get(asset, node, index)?.geometry));
    }
    let is_convex = keys.convex_hull;
    let node_geometry = keys.node.map(|index| Geometry::Node { index, is_convex });
    let mesh_geometry = keys.mesh.map(|index| Geometry::Mesh { index, is_convex });
    Ok(node_geometry.or(mesh_geometry))
}
