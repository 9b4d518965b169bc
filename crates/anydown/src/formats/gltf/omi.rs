//! The keys of `OMI_physics_gravity`, `OMI_physics_body` and `OMI_physics_shape`.

use glam::Vec3;
use serde::Deserialize;

/// What the world has if the document does not say.
pub(super) const STANDARD_GRAVITY: f32 = 9.80665;

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Physics {
    pub(super) extensions: DocumentExtensions,
    pub(super) nodes: Vec<Node>,
}

impl Physics {
    pub(super) fn has_gravity(&self) -> bool {
        self.extensions.gravity.is_some() || self.nodes.iter().any(|node| node.extensions.gravity.is_some())
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct DocumentExtensions {
    #[serde(rename = "OMI_physics_gravity")]
    pub(super) gravity: Option<WorldGravity>,
    #[serde(rename = "OMI_physics_shape")]
    pub(super) shapes: Shapes,
}

#[derive(Deserialize, Default, Clone, Copy)]
pub(super) struct WorldGravity {
    pub(super) gravity: Option<f32>,
    pub(super) direction: Option<Vec3>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Shapes {
    pub(super) shapes: Vec<Shape>,
}

#[derive(Deserialize)]
pub(super) struct Shape {
    #[serde(rename = "type")]
    pub(super) kind: ShapeKind,
    #[serde(default, rename = "box", alias = "sphere", alias = "capsule", alias = "cylinder")]
    #[serde(alias = "convex", alias = "trimesh")]
    pub(super) keys: ShapeKeys,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum ShapeKind {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Convex,
    Trimesh,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub(super) struct ShapeKeys {
    pub(super) size: Option<Vec3>,
    pub(super) radius: Option<f32>,
    /// The later draft's, with which a capsule's `height` is between the centres of its ends.
    pub(super) radius_bottom: Option<f32>,
    pub(super) radius_top: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) mesh: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Node {
    pub(super) extensions: NodeExtensions,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "OMI_physics_gravity")]
    pub(super) gravity: Option<Volume>,
    #[serde(rename = "OMI_physics_body")]
    pub(super) body: Body,
}

#[derive(Deserialize, Default)]
pub(super) struct Body {
    pub(super) collider: Option<Region>,
    pub(super) trigger: Option<Region>,
}

/// An index below zero means none.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Region {
    pub(super) shape: Option<i64>,
    pub(super) nodes: Vec<usize>,
}

#[derive(Deserialize)]
pub(super) struct Volume {
    #[serde(rename = "type")]
    pub(super) kind: VolumeKind,
    pub(super) gravity: f32,
    #[serde(default)]
    pub(super) priority: i64,
    #[serde(default)]
    pub(super) replace: bool,
    #[serde(default)]
    pub(super) stop: bool,
    #[serde(default, rename = "directional", alias = "point", alias = "disc", alias = "torus")]
    #[serde(alias = "line", alias = "shaped")]
    pub(super) keys: VolumeKeys,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum VolumeKind {
    Directional,
    Point,
    Disc,
    Torus,
    Line,
    Shaped,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct VolumeKeys {
    pub(super) direction: Option<Vec3>,
    pub(super) unit_distance: f32,
    pub(super) radius: Option<f32>,
    pub(super) points: Vec<f32>,
    pub(super) shape: Option<usize>,
}
