//! Reads the description of a physics shape, in any draft of the extensions that have one.

use glam::Vec3;
use serde::Deserialize;

use super::{find, optional_index};
use crate::formats::Problem;
use crate::formats::document::Node;
use crate::formats::gltf::asset::Asset;
use crate::invalid::Key;

/// Metres, for a sphere that gives no radius.
const DEFAULT_SPHERE_RADIUS: f32 = 0.5;

/// The form of a collider or a trigger, in its node's space. Lengths are in metres.
#[derive(Clone, Copy)]
pub(in crate::formats::gltf) enum Geometry {
    Box {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    /// The convex hull of two spheres, whose centres are `height` apart.
    Capsule(Taper),
    Cylinder(Taper),
    /// A sheet in XZ, endless along an axis that has no size.
    Plane {
        size_x: Option<f32>,
        size_z: Option<f32>,
        is_double_sided: bool,
    },
    Mesh {
        index: usize,
        is_convex: bool,
    },
    /// The meshes of a node and its descendants.
    Node {
        index: usize,
        is_convex: bool,
    },
}

/// The size of a shape along Y that has a radius for each end.
#[derive(Clone, Copy)]
pub(in crate::formats::gltf) struct Taper {
    pub(in crate::formats::gltf) height: f32,
    pub(in crate::formats::gltf) radius_bottom: f32,
    pub(in crate::formats::gltf) radius_top: f32,
}

/// A top-level list of shapes, with the defaults of its extension in metres.
pub(super) struct ShapeList {
    extension: &'static str,
    key: &'static str,
    /// The radius of a capsule or a cylinder.
    radius: f32,
    /// The distance between the centres of a capsule's caps.
    capsule_height: f32,
    cylinder_height: f32,
    /// A capsule's `height` is always from tip to tip.
    has_full_heights: bool,
}

pub(super) const OMI_PHYSICS_SHAPE: ShapeList = ShapeList {
    extension: "OMI_physics_shape",
    key: "shapes",
    radius: 0.5,
    capsule_height: 1.0,
    cylinder_height: 2.0,
    has_full_heights: false,
};
pub(super) const OMI_COLLIDER: ShapeList = ShapeList {
    extension: "OMI_collider",
    key: "colliders",
    has_full_heights: true,
    ..OMI_PHYSICS_SHAPE
};
pub(super) const KHR_IMPLICIT_SHAPES: ShapeList = ShapeList {
    extension: "KHR_implicit_shapes",
    key: "shapes",
    radius: 0.25,
    capsule_height: 0.5,
    cylinder_height: 0.5,
    has_full_heights: false,
};
/// The earlier name of `KHR_implicit_shapes`.
pub(super) const KHR_COLLISION_SHAPES: ShapeList = ShapeList {
    extension: "KHR_collision_shapes",
    ..KHR_IMPLICIT_SHAPES
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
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
    /// The key under which the shape's dimensions are.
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

pub(super) struct Described {
    pub(super) geometry: Geometry,
    /// Only `OMI_collider` marks a trigger in the shape itself.
    pub(super) is_trigger: Option<bool>,
}

impl ShapeList {
    pub(super) fn is_in(&self, asset: &Asset) -> bool {
        find(asset, &[Key::Name("extensions"), Key::Name(self.extension)]).is_some()
    }

    /// Reads shape `index` of this list, which `node` uses.
    pub(super) fn get(
        &self,
        asset: &Asset,
        node: usize,
        index: usize,
    ) -> Result<Described, Problem> {
        let path = [
            Key::Name("extensions"),
            Key::Name(self.extension),
            Key::Name(self.key),
            Key::Index(index),
        ];
        let Some(keys) = find(asset, &path) else {
            let cause = format!(
                "uses shape {index} of {}, which is not in the file",
                self.extension
            );
            return Err(asset.problem(("nodes", node), &cause));
        };
        self.read(asset, node, keys)
    }

    /// Reads the shape that is written at `keys`, which `node` uses.
    pub(super) fn read(
        &self,
        asset: &Asset,
        node: usize,
        keys: &Node,
    ) -> Result<Described, Problem> {
        let Header { kind, is_trigger } = asset.document.read(keys)?;
        // Early drafts write the dimensions beside `type`, and later ones in a table named for the type.
        let nested = keys.get(kind.key()).filter(|nested| nested.is_table());
        let given: Dimensions = asset.document.read(nested.unwrap_or(keys))?;
        let taper = |default_height: f32| Taper {
            height: given.height.unwrap_or(default_height),
            radius_bottom: given.radius_bottom.or(given.radius).unwrap_or(self.radius),
            radius_top: given.radius_top.or(given.radius).unwrap_or(self.radius),
        };
        let has_two_radii = given.radius_bottom.or(given.radius_top).is_some();
        let is_early_draft = self.has_full_heights
            || given.radius.is_some()
            || nested.is_none() && given.height.is_some();
        let geometry = match kind {
            ShapeKind::Box => Geometry::Box {
                size: given.size.unwrap_or(Vec3::ONE),
            },
            ShapeKind::Sphere => Geometry::Sphere {
                radius: given.radius.unwrap_or(DEFAULT_SPHERE_RADIUS),
            },
            // The drafts with one `radius`, which Godot follows, measure a capsule from tip to tip.
            ShapeKind::Capsule if is_early_draft && !has_two_radii => {
                let full = taper(self.cylinder_height);
                Geometry::Capsule(Taper {
                    height: (full.height - 2.0 * full.radius_top).max(0.0),
                    ..full
                })
            }
            ShapeKind::Capsule => Geometry::Capsule(taper(self.capsule_height)),
            ShapeKind::Cylinder => Geometry::Cylinder(taper(self.cylinder_height)),
            ShapeKind::Plane => Geometry::Plane {
                size_x: given.size_x,
                size_z: given.size_z,
                is_double_sided: given.double_sided,
            },
            ShapeKind::Convex | ShapeKind::Hull | ShapeKind::Trimesh | ShapeKind::Mesh => {
                let Some(index) = optional_index(given.mesh) else {
                    return Err(
                        asset.problem(("nodes", node), "uses a mesh shape that names no mesh")
                    );
                };
                let is_convex =
                    matches!(kind, ShapeKind::Convex | ShapeKind::Hull) || given.convex_hull;
                Geometry::Mesh { index, is_convex }
            }
        };
        Ok(Described {
            geometry,
            is_trigger,
        })
    }
}
