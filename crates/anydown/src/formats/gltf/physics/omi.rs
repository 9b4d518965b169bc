//! Reads `OMI_physics_body`, `OMI_physics_gravity`, and the forms that came before today's.
//!
//! Today a node has a `motion`, a `collider` or a `trigger`. Earlier, a body had a `type`, and its shapes were
//! child nodes with `OMI_physics_shape`, or before that with `OMI_collider`. Godot has exported all three.

use glam::Vec3;
use serde::Deserialize;

use super::shape::{Described, OMI_COLLIDER, OMI_PHYSICS_SHAPE};
use super::{
    BodyKind, DEFAULT_MASS, Geometry, NodePhysics, RigidBody, Trigger, find, find_extension,
    optional_index, read_extension,
};
use crate::formats::Problem;
use crate::formats::gltf::asset::Asset;
use crate::invalid::Key;

const BODY: &str = "OMI_physics_body";
const GRAVITY: &str = "OMI_physics_gravity";
/// Metres, for a disc or a torus that gives no radius.
const DEFAULT_CIRCLE_RADIUS: f32 = 1.0;

#[derive(Deserialize, Default, Clone, Copy)]
pub(in crate::formats::gltf) struct WorldGravity {
    /// Metres a second squared.
    pub(in crate::formats::gltf) gravity: Option<f32>,
    pub(in crate::formats::gltf) direction: Option<Vec3>,
}

/// Gravity that acts inside a trigger.
pub(in crate::formats::gltf) struct Volume {
    pub(in crate::formats::gltf) attractor: Attractor,
    /// Metres a second squared.
    pub(in crate::formats::gltf) strength: f32,
    /// Metres from the attractor at which the pull is `strength`. At zero, it is so at every distance.
    pub(in crate::formats::gltf) unit_distance: f32,
    pub(in crate::formats::gltf) priority: i64,
    pub(in crate::formats::gltf) replaces: bool,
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
    collider: Option<RegionKeys>,
    trigger: Option<RegionKeys>,
}

/// A collider or a trigger.
#[derive(Deserialize, Default)]
#[serde(default)]
struct RegionKeys {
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
    /// The key under which the volume's [`AttractorKeys`] are.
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

pub(super) fn world_gravity(asset: &Asset) -> Result<Option<WorldGravity>, Problem> {
    let keys = find(asset, &[Key::Name("extensions"), Key::Name(GRAVITY)]);
    keys.map(|keys| asset.document.read(keys)).transpose()
}

/// Adds what the OMI extensions say of `node` to `physics`.
pub(super) fn read(
    asset: &Asset,
    node: usize,
    parent: Option<&NodePhysics>,
    physics: &mut NodePhysics,
) -> Result<(), Problem> {
    read_body(asset, node, physics)?;
    if let Some(shape) = shape_node(asset, node)? {
        let is_under_trigger =
            physics.body.is_none() && parent.is_some_and(|parent| parent.trigger.is_some());
        if shape
            .is_trigger
            .unwrap_or(physics.trigger.is_some() || is_under_trigger)
        {
            physics.trigger.get_or_insert_default().geometry = Some(shape.geometry);
        } else {
            physics.collider = Some(shape.geometry);
        }
    }
    if let Some(joint) = read_extension::<JointKeys>(asset, node, "OMI_physics_joint")? {
        // Today's joint holds its own body to another. An earlier one names both.
        if joint.connected_node.is_some() {
            physics.jointed.push(node);
        }
        physics.jointed.extend(
            [joint.connected_node, joint.node_a, joint.node_b]
                .into_iter()
                .filter_map(optional_index),
        );
    }
    physics.gravity = volume(asset, node)?;
    Ok(())
}

fn read_body(asset: &Asset, node: usize, physics: &mut NodePhysics) -> Result<(), Problem> {
    let Some(written) = find_extension(asset, node, BODY) else {
        return Ok(());
    };
    let keys: BodyKeys = asset.document.read(written)?;
    if let Some(collider) = keys.collider {
        physics.collider = listed_shape(asset, node, collider.shape)?;
    }
    if let Some(trigger) = keys.trigger {
        physics.trigger = Some(Trigger {
            geometry: listed_shape(asset, node, trigger.shape)?,
            members: trigger.nodes,
        });
    }
    let motion: MotionKeys = asset
        .document
        .read(written.get("motion").unwrap_or(written))?;
    let kind = match motion.kind {
        Some(MotionType::Static) => BodyKind::Static,
        Some(MotionType::Kinematic | MotionType::Character) => BodyKind::Kinematic,
        Some(MotionType::Dynamic | MotionType::Rigid | MotionType::Vehicle) => BodyKind::Dynamic,
        Some(MotionType::Trigger) => {
            physics.trigger.get_or_insert_default();
            return Ok(());
        }
        None if written.get("motion").is_some() => {
            let fix = "give it the type static, kinematic or dynamic";
            return Err(asset.problem_with_fix(
                ("nodes", node),
                "has a `motion` with no `type`",
                fix,
            ));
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

fn listed_shape(
    asset: &Asset,
    node: usize,
    index: Option<i64>,
) -> Result<Option<Geometry>, Problem> {
    let Some(index) = optional_index(index) else {
        return Ok(None);
    };
    Ok(Some(OMI_PHYSICS_SHAPE.get(asset, node, index)?.geometry))
}

/// The shape of a node that is one itself, as in the earlier forms.
fn shape_node(asset: &Asset, node: usize) -> Result<Option<Described>, Problem> {
    for (extension, list) in [
        ("OMI_physics_shape", OMI_PHYSICS_SHAPE),
        ("OMI_collider", OMI_COLLIDER),
    ] {
        let Some(written) = find_extension(asset, node, extension) else {
            continue;
        };
        let reference: ShapeReference = asset.document.read(written)?;
        if let Some(index) = optional_index(reference.shape.or(reference.collider)) {
            return list.get(asset, node, index).map(Some);
        }
        if written.get("type").is_some() {
            return list.read(asset, node, written).map(Some);
        }
    }
    Ok(None)
}

fn volume(asset: &Asset, node: usize) -> Result<Option<Volume>, Problem> {
    let Some(written) = find_extension(asset, node, GRAVITY) else {
        return Ok(None);
    };
    let keys: VolumeKeys = asset.document.read(written)?;
    let details: AttractorKeys = asset
        .document
        .read(written.get(keys.kind.key()).unwrap_or(written))?;
    let radius = details.radius.unwrap_or(DEFAULT_CIRCLE_RADIUS);
    let attractor = match keys.kind {
        VolumeType::Directional => Attractor::Direction(details.direction.unwrap_or(Vec3::NEG_Y)),
        VolumeType::Point => Attractor::Point,
        VolumeType::Disc => Attractor::Disc { radius },
        VolumeType::Torus => Attractor::Circle { radius },
        VolumeType::Line => match details.points.as_chunks() {
            ([], []) => Attractor::Nothing,
            (points, []) => Attractor::Line(points.iter().copied().map(Vec3::from_array).collect()),
            _ => {
                return Err(asset.problem(
                    ("nodes", node),
                    "has a line whose `points` are not in threes",
                ));
            }
        },
        VolumeType::Shaped => {
            listed_shape(asset, node, details.shape)?.map_or(Attractor::Nothing, Attractor::Shape)
        }
    };
    Ok(Some(Volume {
        attractor,
        strength: keys.gravity,
        unit_distance: details.unit_distance,
        priority: keys.priority,
        replaces: keys.replace,
        stops: keys.stop,
    }))
}
