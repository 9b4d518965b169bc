//! Reads the description of a physics shape, in any draft of the extensions that have one.

use glam::Vec3;
use serde::Deserialize;

use super::{find_root_extension, optional_index};
use crate::formats::Problem;
use crate::formats::document::Node;
use crate::formats::gltf::asset::Asset;
use crate::formats::gltf::item::Item;
use crate::invalid::Key;

/// A sphere that gives no radius has this one, in metres.
const DEFAULT_SPHERE_RADIUS: f32 = 0.5;

/// The geometry of a collider or a trigger, in its node's space. Lengths are in metres.
#[derive(Clone, Copy)]
pub(in crate::formats::gltf) enum Geometry {
    Box {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// A capsule is the convex hull of two spheres, whose centres are `height` apart.
    Capsule(Taper),
    Cylinder(Taper),
    /// A plane lies in XZ, and is endless along an axis that has no size.
    Plane {
        size_x: Option<f32>,
        size_z: Option<f32>,
        is_double_sided: bool,
    },
    Mesh {
        index: usize,
        is_convex: bool,
    },
    /// The geometry is the meshes of a node and its descendants.
    Node {
        index: usize,
        is_convex: bool,
    },
}

/// The dimensions of a capsule or a cylinder along Y, which has a radius at each end.
#[derive(Clone, Copy)]
pub(in crate::formats::gltf) struct Taper {
    pub(in crate::formats::gltf) height: f32,
    pub(in crate::formats::gltf) radius_bottom: f32,
    pub(in crate::formats::gltf) radius_top: f32,
}

/// An extension's top-level list of shapes, and that extension's default dimensions in metres.
pub(super) struct ShapeList {
    pub(super) extension: &'static str,
    /// The name of the property that holds the list.
    key: &'static str,
    /// The default radius of a capsule or a cylinder.
    default_radius: f32,
    /// The default distance between the centres of a capsule's caps.
    default_capsule_height: f32,
    default_cylinder_height: f32,
    /// Whether this extension measures a capsule's `height` from tip to tip, however it is written.
    has_tip_to_tip_heights: bool,
}

pub(super) const OMI_PHYSICS_SHAPE: ShapeList = ShapeList {
    extension: "OMI_physics_shape",
    key: "shapes",
    default_radius: 0.5,
    default_capsule_height: 1.0,
    default_cylinder_height: 2.0,
    has_tip_to_tip_heights: false,
};
pub(super) const OMI_COLLIDER: ShapeList = ShapeList {
    extension: "OMI_collider",
    key: "colliders",
    has_tip_to_tip_heights: true,
    ..OMI_PHYSICS_SHAPE
};
pub(super) const KHR_IMPLICIT_SHAPES: ShapeList = ShapeList {
    extension: "KHR_implicit_shapes",
    key: "shapes",
    default_radius: 0.25,
    default_capsule_height: 0.5,
    default_cylinder_height: 0.5,
    has_tip_to_tip_heights: false,
};
/// `KHR_collision_shapes` is the earlier name of `KHR_implicit_shapes`.
pub(super) const KHR_COLLISION_SHAPES: ShapeList = ShapeList {
    extension: "KHR_collision_shapes",
    ..KHR_IMPLICIT_SHAPES
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShapeHeader {
    #[serde(rename = "type")]
    kind: ShapeKind,
    is_trigger: Option<bool>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
enum ShapeKind {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Plane,
    Convex,
    Hull,
    Trimesh,
    Mesh,
}

impl ShapeKind {
    /// Returns the name of the property that holds the shape's [`Dimensions`].
    fn key(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cylinder => "cylinder",
            Self::Plane => "plane",
            Self::Convex => "convex",
            Self::Hull => "hull",
            Self::Trimesh => "trimesh",
            Self::Mesh => "mesh",
        }
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Dimensions {
    size: Option<Vec3>,
    radius: Option<f32>,
    radius_bottom: Option<f32>,
    radius_top: Option<f32>,
    height: Option<f32>,
    size_x: Option<f32>,
    size_z: Option<f32>,
    double_sided: bool,
    mesh: Option<i64>,
    convex_hull: bool,
}

/// A shape as the file defines it.
pub(super) struct ShapeDefinition {
    pub(super) geometry: Geometry,
    /// Only `OMI_collider` marks a trigger in the shape itself.
    pub(super) is_trigger: Option<bool>,
}

impl ShapeList {
    /// Returns whether `asset` has this extension at its top level.
    pub(super) fn is_in(&self, asset: &Asset) -> bool {
        find_root_extension(asset, self.extension).is_some()
    }

    /// Reads shape `index` of this list, which `node` uses.
    pub(super) fn get(
        &self,
        asset: &Asset,
        node: usize,
        index: usize,
    ) -> Result<ShapeDefinition, Problem> {
        let path = [
            Key::Name("extensions"),
            Key::Name(self.extension),
            Key::Name(self.key),
            Key::Index(index),
        ];
        let Some(json) = asset.document.root.find(&path) else {
            let cause = format!(
                "uses shape {index} of {}, which is not in the file",
                self.extension
            );
            return Err(asset.problem(Item::Node(node), &cause));
        };
        self.read(asset, node, json)
    }

    /// Reads the shape that `json` defines, which `node` uses.
    pub(super) fn read(
        &self,
        asset: &Asset,
        node: usize,
        json: &Node,
    ) -> Result<ShapeDefinition, Problem> {
        let ShapeHeader { kind, is_trigger } = asset.document.deserialize(json)?;
        // Early drafts write the dimensions beside `type`, and later ones in an object named for the type.
        let nested = json.get(kind.key()).filter(|nested| nested.is_table());
        let dimensions: Dimensions = asset.document.deserialize(nested.unwrap_or(json))?;
        let taper = |default_height: f32| Taper {
            height: dimensions.height.unwrap_or(default_height),
            radius_bottom: dimensions
                .radius_bottom
                .or(dimensions.radius)
                .unwrap_or(self.default_radius),
            radius_top: dimensions
                .radius_top
                .or(dimensions.radius)
                .unwrap_or(self.default_radius),
        };
        let has_two_radii = dimensions.radius_bottom.or(dimensions.radius_top).is_some();
        let is_early_draft = self.has_tip_to_tip_heights
            || dimensions.radius.is_some()
            || (nested.is_none() && dimensions.height.is_some());
        let geometry = match kind {
            ShapeKind::Box => Geometry::Box {
                size: dimensions.size.unwrap_or(Vec3::ONE),
            },
            ShapeKind::Sphere => Geometry::Sphere {
                radius: dimensions.radius.unwrap_or(DEFAULT_SPHERE_RADIUS),
            },
            // The drafts with one `radius`, which Godot follows, measure a capsule from tip to tip.
            ShapeKind::Capsule if is_early_draft && !has_two_radii => {
                let tip_to_tip = taper(self.default_cylinder_height);
                Geometry::Capsule(Taper {
                    height: (tip_to_tip.height - 2.0 * tip_to_tip.radius_top).max(0.0),
                    ..tip_to_tip
                })
            }
            ShapeKind::Capsule => Geometry::Capsule(taper(self.default_capsule_height)),
            ShapeKind::Cylinder => Geometry::Cylinder(taper(self.default_cylinder_height)),
            ShapeKind::Plane => Geometry::Plane {
                size_x: dimensions.size_x,
                size_z: dimensions.size_z,
                is_double_sided: dimensions.double_sided,
            },
            ShapeKind::Convex | ShapeKind::Hull | ShapeKind::Trimesh | ShapeKind::Mesh => {
                let Some(index) = optional_index(dimensions.mesh) else {
                    let cause = "uses a mesh shape that names no mesh";
                    return Err(asset.problem(Item::Node(node), cause));
                };
                let is_convex =
                    matches!(kind, ShapeKind::Convex | ShapeKind::Hull) || dimensions.convex_hull;
                Geometry::Mesh { index, is_convex }
            }
        };
        Ok(ShapeDefinition {
            geometry,
            is_trigger,
        })
    }
}
