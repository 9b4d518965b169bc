//! Reads `OMI_physics_body`, `OMI_physics_gravity`, and their earlier drafts.
//!
//! In the current draft, a node has a `motion`, a `collider` or a `trigger`. In earlier ones, a body had a
//! `type`, and its shapes were child nodes with `OMI_physics_shape`, or before that with `OMI_collider`.
//! Godot has exported all three.

use glam::Vec3;
use serde::Deserialize;

use super::shape::{OMI_COLLIDER, OMI_PHYSICS_SHAPE, ShapeDefinition};
use super::{
    BodyKind, DEFAULT_MASS, Geometry, NodePhysics, RigidBody, Trigger, find_extension,
    find_root_extension, optional_index, read_extension,
};
use crate::formats::Problem;
use crate::formats::gltf::asset::Asset;
use crate::formats::gltf::item::Item;

const BODY: &str = "OMI_physics_body";
const GRAVITY: &str = "OMI_physics_gravity";
/// A disc or a torus that gives no radius has this one, in metres.
const DEFAULT_CIRCLE_RADIUS: f32 = 1.0;

/// The uniform gravity of the whole file, from the top-level extension.
#[derive(Deserialize, Default, Clone, Copy)]
pub(in crate::formats::gltf) struct WorldGravity {
    /// The acceleration, in m/s².
    pub(in crate::formats::gltf) gravity: Option<f32>,
    pub(in crate::formats::gltf) direction: Option<Vec3>,
}

/// Gravity that acts inside a trigger.
pub(in crate::formats::gltf) struct GravityVolume {
    pub(in crate::formats::gltf) attractor: Attractor,
    /// The acceleration, in m/s².
    pub(in crate::formats::gltf) strength: f32,
    /// The distance in metres from the attractor at which the pull is `strength`. Zero means no falloff.
    pub(in crate::formats::gltf) unit_distance: f32,
    pub(in crate::formats::gltf) priority: i64,
    /// Whether the volume discards the gravity of the volumes before it.
    pub(in crate::formats::gltf) replaces: bool,
    /// Whether the volume keeps later volumes, and the world's gravity, from acting.
    pub(in crate::formats::gltf) stops: bool,
}

/// What a volume pulls toward, in its node's space.
pub(in crate::formats::gltf) enum Attractor {
    /// The volume has no effect: its line has no points, or it is shaped and has no shape.
    Nothing,
    Direction(Vec3),
    Point,
    Disc {
        radius: f32,
    },
    Circle {
        radius: f32,
    },
    Line(Vec<Vec3>),
    Shape(Geometry),
}

#[derive(Deserialize)]
struct BodyKeys {
    collider: Option<ColliderKeys>,
    trigger: Option<ColliderKeys>,
}

/// The properties of a collider or a trigger.
#[derive(Deserialize, Default)]
#[serde(default)]
struct ColliderKeys {
    shape: Option<i64>,
    nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct MotionKeys {
    #[serde(rename = "type")]
    kind: Option<MotionType>,
    mass: Option<f32>,
    gravity_factor: Option<f32>,
    linear_velocity: Vec3,
    angular_velocity: Vec3,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum MotionType {
    Static,
    Kinematic,
    Dynamic,
    Character,
    Rigid,
    Vehicle,
    Trigger,
}

/// The keys of a node's own `OMI_physics_shape` or `OMI_collider`.
#[derive(Deserialize)]
struct ShapeReference {
    shape: Option<i64>,
    collider: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JointKeys {
    connected_node: Option<i64>,
    node_a: Option<i64>,
    node_b: Option<i64>,
}

#[derive(Deserialize)]
struct VolumeKeys {
    #[serde(rename = "type")]
    kind: VolumeType,
    gravity: f32,
    #[serde(default)]
    priority: i64,
    #[serde(default)]
    replace: bool,
    #[serde(default)]
    stop: bool,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum VolumeType {
    Directional,
    Point,
    Disc,
    Torus,
    Line,
    Shaped,
}

impl VolumeType {
    /// Returns the name of the property that holds the volume's [`AttractorKeys`].
    fn key(self) -> &'static str {
        match self {
            Self::Directional => "directional",
            Self::Point => "point",
            Self::Disc => "disc",
            Self::Torus => "torus",
            Self::Line => "line",
            Self::Shaped => "shaped",
        }
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct AttractorKeys {
    direction: Option<Vec3>,
    unit_distance: f32,
    radius: Option<f32>,
    points: Vec<f32>,
    shape: Option<i64>,
}

pub(super) fn read_world_gravity(asset: &Asset) -> Result<Option<WorldGravity>, Problem> {
    find_root_extension(asset, GRAVITY)
        .map(|json| asset.document.deserialize(json))
        .transpose()
}

/// Fills `physics` from the OMI extensions on `node`.
pub(super) fn read(
    asset: &Asset,
    node: usize,
    parent: Option<&NodePhysics>,
    physics: &mut NodePhysics,
) -> Result<(), Problem> {
    read_body(asset, node, physics)?;
    if let Some(shape) = read_shape_node(asset, node)? {
        let is_under_trigger =
            physics.body.is_none() && parent.is_some_and(|parent| parent.trigger.is_some());
        let is_trigger_by_default = physics.trigger.is_some() || is_under_trigger;
        if shape.is_trigger.unwrap_or(is_trigger_by_default) {
            physics.trigger.get_or_insert_default().geometry = Some(shape.geometry);
        } else {
            physics.collider = Some(shape.geometry);
        }
    }
    if let Some(joint) = read_extension::<JointKeys>(asset, node, "OMI_physics_joint")? {
        // In the current draft a joint connects its own body to another. In earlier ones it names both.
        if joint.connected_node.is_some() {
            physics.jointed.push(node);
        }
        for index in [joint.connected_node, joint.node_a, joint.node_b] {
            physics.jointed.extend(optional_index(index));
        }
    }
    physics.gravity = read_gravity_volume(asset, node)?;
    Ok(())
}

fn read_body(asset: &Asset, node: usize, physics: &mut NodePhysics) -> Result<(), Problem> {
    let Some(json) = find_extension(asset, node, BODY) else {
        return Ok(());
    };
    let keys: BodyKeys = asset.document.deserialize(json)?;
    if let Some(collider) = keys.collider {
        physics.collider = read_listed_shape(asset, node, collider.shape)?;
    }
    if let Some(trigger) = keys.trigger {
        physics.trigger = Some(Trigger {
            geometry: read_listed_shape(asset, node, trigger.shape)?,
            members: trigger.nodes,
        });
    }
    // Earlier drafts have no `motion`, and write its properties on the body itself.
    let motion_json = json.get("motion");
    let motion: MotionKeys = asset.document.deserialize(motion_json.unwrap_or(json))?;
    let kind = match motion.kind {
        Some(MotionType::Static) => BodyKind::Static,
        Some(MotionType::Kinematic | MotionType::Character) => BodyKind::Kinematic,
        Some(MotionType::Dynamic | MotionType::Rigid | MotionType::Vehicle) => BodyKind::Dynamic,
        Some(MotionType::Trigger) => {
            physics.trigger.get_or_insert_default();
            return Ok(());
        }
        None if motion_json.is_some() => {
            let cause = "has a `motion` with no `type`";
            let fix = "give it the type static, kinematic or dynamic";
            return Err(asset.problem_with_fix(Item::Node(node), cause, fix));
        }
        None => return Ok(()),
    };
    physics.body = Some(RigidBody {
        kind,
        mass: motion.mass.unwrap_or(DEFAULT_MASS),
        gravity_factor: motion.gravity_factor.unwrap_or(1.0),
        linear_velocity: motion.linear_velocity,
        angular_velocity: motion.angular_velocity,
    });
    Ok(())
}

/// Reads shape `index` of the top-level `OMI_physics_shape` list. Returns `None` if no shape is named.
fn read_listed_shape(
    asset: &Asset,
    node: usize,
    index: Option<i64>,
) -> Result<Option<Geometry>, Problem> {
    let Some(index) = optional_index(index) else {
        return Ok(None);
    };
    Ok(Some(OMI_PHYSICS_SHAPE.get(asset, node, index)?.geometry))
}

/// Reads the shape of a node that is itself a shape, as in the earlier drafts.
fn read_shape_node(asset: &Asset, node: usize) -> Result<Option<ShapeDefinition>, Problem> {
    for list in [OMI_PHYSICS_SHAPE, OMI_COLLIDER] {
        let Some(json) = find_extension(asset, node, list.extension) else {
            continue;
        };
        let reference: ShapeReference = asset.document.deserialize(json)?;
        if let Some(index) = optional_index(reference.shape.or(reference.collider)) {
            return list.get(asset, node, index).map(Some);
        }
        if json.get("type").is_some() {
            return list.read(asset, node, json).map(Some);
        }
    }
    Ok(None)
}

fn read_gravity_volume(asset: &Asset, node: usize) -> Result<Option<GravityVolume>, Problem> {
    let Some(json) = find_extension(asset, node, GRAVITY) else {
        return Ok(None);
    };
    let keys: VolumeKeys = asset.document.deserialize(json)?;
    let attractor_json = json.get(keys.kind.key()).unwrap_or(json);
    let attractor_keys: AttractorKeys = asset.document.deserialize(attractor_json)?;
    let radius = attractor_keys.radius.unwrap_or(DEFAULT_CIRCLE_RADIUS);
    let attractor = match keys.kind {
        VolumeType::Directional => {
            Attractor::Direction(attractor_keys.direction.unwrap_or(Vec3::NEG_Y))
        }
        VolumeType::Point => Attractor::Point,
        VolumeType::Disc => Attractor::Disc { radius },
        VolumeType::Torus => Attractor::Circle { radius },
        VolumeType::Line => match attractor_keys.points.as_chunks() {
            ([], []) => Attractor::Nothing,
            (points, []) => Attractor::Line(points.iter().copied().map(Vec3::from_array).collect()),
            _ => {
                let cause = "has a line whose `points` are not in threes";
                return Err(asset.problem(Item::Node(node), cause));
            }
        },
        VolumeType::Shaped => read_listed_shape(asset, node, attractor_keys.shape)?
            .map_or(Attractor::Nothing, Attractor::Shape),
    };
    Ok(Some(GravityVolume {
        attractor,
        strength: keys.gravity,
        unit_distance: attractor_keys.unit_distance,
        priority: keys.priority,
        replaces: keys.replace,
        stops: keys.stop,
    }))
}
