//! Builds the shape of a collider or a trigger, with its node's scale baked in.

use std::collections::{HashMap, HashSet};

use glam::{Affine3, Mat3, Vec3};

use super::asset::Asset;
use super::geometry::{self, Detail};
use super::hierarchy::NOT_A_TREE;
use super::item::Item;
use super::physics::{Geometry, Taper};
use super::transform::{Decomposed, from_pose, local_transform, relative_pose};
use crate::formats::Problem;
use crate::invalid::{Invalid, not_negative};
use crate::scene::{Solid, SurfaceMesh};
use crate::shape::{Combined, Mesh, Operation, Part, Shape};
use crate::space::Pose;

/// Scales that differ by less than this fraction count as equal.
const SCALE_TOLERANCE: f32 = 1e-4;
/// A sheet that the file makes endless is this many metres across. Only a one-sided plane is truly endless.
const ENDLESS_SHEET_SIZE: f32 = 20_000.0;

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    index: usize,
    is_convex: bool,
    stretch_bits: [u32; 9],
}

/// Builds the shapes of colliders and triggers. Those that use one mesh at one scale share its triangles.
pub(super) struct ColliderBuilder<'a, 'files> {
    asset: &'a Asset<'files>,
    mesh_cache: HashMap<MeshKey, Shape>,
}

impl<'a, 'files> ColliderBuilder<'a, 'files> {
    pub(super) fn new(asset: &'a Asset<'files>) -> Self {
        Self {
            asset,
            mesh_cache: HashMap::new(),
        }
    }

    /// Builds the shape of `geometry` on `node`, at its world pose. Returns `None` if the node's scale is zero.
    pub(super) fn build(
        &mut self,
        geometry: Geometry,
        node: usize,
    ) -> Result<Option<Part>, Problem> {
        let asset = self.asset;
        let transform = asset.decomposed_transform(node);
        if transform.scale() == Vec3::ZERO {
            return Ok(None);
        }
        let invalid_node = |invalid| asset.invalid_node(node, &invalid);
        let shape = match geometry {
            Geometry::Mesh { index, is_convex } => {
                let key = MeshKey {
                    index,
                    is_convex,
                    stretch_bits: transform.stretch_bits(),
                };
                if let Some(cached) = self.mesh_cache.get(&key) {
                    return Ok(Some(Part::new(cached.clone(), transform.pose)));
                }
                let primitives = read_collision_mesh(asset, index, None)?;
                let surfaces =
                    geometry::transformed(&primitives, Affine3::from_mat3(transform.stretch));
                let shape = mesh_shape(&surfaces, is_convex).map_err(invalid_node)?;
                self.mesh_cache.insert(key, shape.clone());
                shape
            }
            Geometry::Node { index, is_convex } => {
                let surfaces = subtree_surfaces(asset, index, &transform)?;
                mesh_shape(&surfaces, is_convex).map_err(invalid_node)?
            }
            _ => implicit_shape(geometry, &transform).map_err(invalid_node)?,
        };
        Ok(Some(Part::new(shape, transform.pose)))
    }
}

/// Returns the union of `parts`, which have world poses, as one shape relative to `origin`.
pub(super) fn union_at(origin: &Pose, mut parts: Vec<Part>) -> Result<Shape, Invalid> {
    if parts.len() == 1 && parts[0].pose == *origin {
        return Ok(parts.remove(0).shape);
    }
    for part in &mut parts {
        part.pose = relative_pose(origin, &part.pose);
    }
    Combined::new(Operation::Union, parts, 0.0).map(Shape::from)
}

/// Reads only the triangles of a mesh, after counting them against the file's limit.
fn read_collision_mesh(
    asset: &Asset,
    mesh: usize,
    node: Option<usize>,
) -> Result<Vec<SurfaceMesh>, Problem> {
    asset.count_triangles(geometry::triangle_count(asset, mesh, node))?;
    geometry::read_primitives(asset, mesh, node, Detail::Collision)
}

/// Returns the triangles of node `root` and its descendants, as if `root` had the `collider`'s transform.
/// The result is relative to the collider's pose.
fn subtree_surfaces(
    asset: &Asset,
    root: usize,
    collider: &Decomposed,
) -> Result<Vec<SurfaceMesh>, Problem> {
    let world_to_collider = from_pose(&collider.pose).inverse();
    let mut surfaces = Vec::new();
    let mut visited = HashSet::new();
    let mut stack = vec![(root, Affine3::from_mat3(collider.stretch))];
    while let Some((index, transform)) = stack.pop() {
        let node = asset.get(&asset.root.nodes, Item::Node(index))?;
        if !visited.insert(index) {
            return Err(asset.problem(Item::Node(index), NOT_A_TREE));
        }
        for &child_index in &node.children {
            let child = asset.get(&asset.root.nodes, Item::Node(child_index))?;
            stack.push((child_index, transform * local_transform(child)));
        }
        let Some(mesh) = node.mesh else { continue };
        let primitives = read_collision_mesh(asset, mesh, Some(index))?;
        for mut instance in geometry::instance_transforms(asset, index, transform)? {
            // Skinning has put the vertices in world space.
            if node.skin.is_some() {
                instance = world_to_collider * instance;
            }
            surfaces.extend(geometry::transformed(&primitives, instance));
        }
    }
    Ok(surfaces)
}

/// Builds the convex hull of `surfaces` if `is_convex` is set, and otherwise a triangle mesh.
fn mesh_shape(surfaces: &[SurfaceMesh], is_convex: bool) -> Result<Shape, Invalid> {
    let points = surfaces
        .iter()
        .flat_map(|surface| surface.positions.iter().copied());
    // A flat mesh has no hull, so its own triangles are used.
    if is_convex && let Ok(hull) = Shape::hull(points) {
        return Ok(hull);
    }
    Mesh::joined(surfaces).map(Shape::from)
}

/// Builds a box, sphere, capsule, cylinder or plane under the stretch of `transform`.
///
/// The result is an analytic shape if the stretch leaves it one. Otherwise it is the convex hull of the
/// stretched shape's triangles.
fn implicit_shape(mut geometry: Geometry, transform: &Decomposed) -> Result<Shape, Invalid> {
    let scale = transform.scale();
    let max_scale = scale.max_element();
    let tolerance = max_scale * SCALE_TOLERANCE;
    let is_axis_aligned = transform
        .stretch
        .abs()
        .abs_diff_eq(Mat3::from_diagonal(scale), tolerance);
    if is_axis_aligned && let Some(shape) = scaled_analytic_shape(geometry, scale) {
        return shape;
    }
    // A half-space has no hull, so a plane becomes a finite sheet.
    if let Geometry::Plane {
        is_double_sided, ..
    } = &mut geometry
    {
        *is_double_sided = true;
    }
    // Tessellation follows a curve to within a fixed distance, so it is done at full size and then shrunk.
    let full_size = match scaled_analytic_shape(geometry, Vec3::splat(max_scale)) {
        Some(shape) => Solid::new(shape?).surface(),
        None => Vec::new(),
    };
    let shrink = Affine3::from_mat3(transform.stretch / max_scale);
    mesh_shape(&geometry::transformed(&full_size, shrink), true)
}

/// Scales `geometry` along its own axes. Returns `None` if no analytic shape describes the result.
fn scaled_analytic_shape(geometry: Geometry, scale: Vec3) -> Option<Result<Shape, Invalid>> {
    let nearly_equal = |a: f32, b: f32| (a - b).abs() <= a.max(b) * SCALE_TOLERANCE;
    let is_round = nearly_equal(scale.x, scale.z);
    let is_uniform = is_round && nearly_equal(scale.x, scale.y);
    let scaled = |taper: Taper| Taper {
        height: taper.height * scale.y,
        radius_bottom: taper.radius_bottom * scale.x,
        radius_top: taper.radius_top * scale.x,
    };
    let shape = match geometry {
        Geometry::Box { size } => Shape::cuboid(size * scale),
        Geometry::Sphere { radius } if is_uniform => Shape::sphere(radius * scale.x),
        Geometry::Sphere { radius } => Shape::Ellipsoid {
            radii: scale * radius,
        },
        Geometry::Capsule(taper) if is_uniform => return Some(capsule(scaled(taper))),
        Geometry::Cylinder(taper) if is_round => cylinder(scaled(taper)),
        Geometry::Plane {
            size_x: None,
            size_z: None,
            is_double_sided: false,
        } => Shape::Plane,
        Geometry::Plane { size_x, size_z, .. } => {
            let side = |size: Option<f32>, scale: f32| {
                size.map_or(ENDLESS_SHEET_SIZE, |size| size * scale)
            };
            Shape::cuboid([side(size_x, scale.x), 0.0, side(size_z, scale.z)])
        }
        _ => return None,
    };
    Some(shape.check().map(|()| shape))
}

/// Builds a cylinder, or a truncated cone if its radii differ.
fn cylinder(taper: Taper) -> Shape {
    let Taper {
        height,
        radius_bottom,
        radius_top,
    } = taper;
    if radius_bottom == radius_top {
        return Shape::Cylinder {
            radius: radius_bottom,
            height,
            rounding: 0.0,
        };
    }
    Shape::Cone {
        radius: radius_bottom,
        top_radius: radius_top,
        height,
    }
}

/// Builds the convex hull of two spheres. If their radii differ, it is their union with the cone that is
/// tangent to both.
fn capsule(taper: Taper) -> Result<Shape, Invalid> {
    let Taper {
        height,
        radius_bottom,
        radius_top,
    } = taper;
    not_negative("height", height)?;
    not_negative("radiusBottom", radius_bottom)?;
    not_negative("radiusTop", radius_top)?;
    if radius_bottom == radius_top {
        let shape = Shape::Capsule {
            radius: radius_bottom,
            height: height + 2.0 * radius_bottom,
        };
        return shape.check().map(|()| shape);
    }
    let at_height = |shape: Shape, y: f32| Part::new(shape, Pose::at([0.0, y, 0.0]));
    let mut parts = vec![
        at_height(Shape::sphere(radius_bottom), -0.5 * height),
        at_height(Shape::sphere(radius_top), 0.5 * height),
    ];
    // The cone's side is tilted from the axis by this angle. If one sphere contains the other, there is no cone.
    let sin_tilt = (radius_bottom - radius_top) / height;
    if sin_tilt.abs() < 1.0 {
        let cos_tilt = (1.0 - sin_tilt * sin_tilt).sqrt();
        let cone = Taper {
            height: height * cos_tilt * cos_tilt,
            radius_bottom: radius_bottom * cos_tilt,
            radius_top: radius_top * cos_tilt,
        };
        let center_y = 0.5 * (radius_bottom + radius_top) * sin_tilt;
        parts.push(at_height(cylinder(cone), center_y));
    }
    Combined::new(Operation::Union, parts, 0.0).map(Shape::from)
}
