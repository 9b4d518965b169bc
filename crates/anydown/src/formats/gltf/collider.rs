//! Builds the shape of a collider or a trigger, with its node's scale in it.

use std::collections::{HashMap, HashSet};

use glam::{Affine3, Mat3, Vec3};

use super::asset::Asset;
use super::geometry::{self, Detail};
use super::hierarchy::{Frame, local_transform, relative_pose};
use super::physics::{Geometry, Taper};
use crate::formats::Problem;
use crate::invalid::{Invalid, not_negative};
use crate::scene::{Solid, SurfaceMesh};
use crate::shape::{Combined, Mesh, Operation, Part, Shape};
use crate::space::Pose;

/// Scales that differ by less than this fraction are the same.
const SCALE_TOLERANCE: f32 = 1e-4;
/// Metres across a sheet that the file makes endless. Only a one-sided plane can be truly endless.
const ENDLESS_SHEET_SIZE: f32 = 20_000.0;

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    index: usize,
    is_convex: bool,
    stretch: [u32; 9],
}

pub(super) struct ShapeBuilder<'a, 'files> {
    asset: &'a Asset<'files>,
    /// Colliders that use one mesh at one scale share its triangles.
    meshes: HashMap<MeshKey, Shape>,
}

impl<'a, 'files> ShapeBuilder<'a, 'files> {
    pub(super) fn new(asset: &'a Asset<'files>) -> Self {
        Self {
            asset,
            meshes: HashMap::new(),
        }
    }

    /// The shape of `geometry` on `node`, at its world pose. A node that is scaled to zero has none.
    pub(super) fn build(
        &mut self,
        geometry: Geometry,
        node: usize,
    ) -> Result<Option<Part>, Problem> {
        let asset = self.asset;
        let frame = Frame::of(asset.hierarchy.world(node));
        if frame.scale() == Vec3::ZERO {
            return Ok(None);
        }
        let unusable = |invalid| asset.unusable_node(node, &invalid);
        let shape = match geometry {
            Geometry::Mesh { index, is_convex } => {
                let key = MeshKey {
                    index,
                    is_convex,
                    stretch: frame.stretch_bits(),
                };
                if let Some(shape) = self.meshes.get(&key) {
                    return Ok(Some(Part::new(shape.clone(), frame.pose)));
                }
                asset.count_triangles(geometry::triangle_count(asset, index, None))?;
                let primitives = geometry::primitives(asset, index, None, Detail::Collision)?;
                let surfaces =
                    geometry::transformed(&primitives, Affine3::from_mat3(frame.stretch));
                let shape = mesh_shape(&surfaces, is_convex).map_err(unusable)?;
                self.meshes.insert(key, shape.clone());
                shape
            }
            Geometry::Node { index, is_convex } => {
                mesh_shape(&subtree_surfaces(asset, index, &frame)?, is_convex).map_err(unusable)?
            }
            _ => primitive_shape(geometry, &frame).map_err(unusable)?,
        };
        Ok(Some(Part::new(shape, frame.pose)))
    }
}

/// The union of `parts`, which have world poses, as one shape in the frame at `origin`.
pub(super) fn union_at(origin: &Pose, mut parts: Vec<Part>) -> Result<Shape, Invalid> {
    if parts.len() == 1 && parts[0].pose == *origin {
        return Ok(parts.remove(0).shape);
    }
    for part in &mut parts {
        part.pose = relative_pose(origin, &part.pose);
    }
    Combined::new(Operation::Union, parts, 0.0).map(Shape::from)
}

/// The triangles of node `top` and its descendants, as if `top` were at `frame`, in that frame's axes.
fn subtree_surfaces(asset: &Asset, top: usize, frame: &Frame) -> Result<Vec<SurfaceMesh>, Problem> {
    let world_to_frame =
        Affine3::from_rotation_translation(frame.pose.rotation, frame.pose.position).inverse();
    let mut surfaces = Vec::new();
    let mut visited = HashSet::new();
    let mut stack = vec![(top, Affine3::from_mat3(frame.stretch))];
    while let Some((index, transform)) = stack.pop() {
        let node = asset.item(&asset.root.nodes, ("nodes", index))?;
        if !visited.insert(index) {
            return Err(asset.problem(("nodes", index), "is its own ancestor, or has two parents"));
        }
        for &child in &node.children {
            stack.push((
                child,
                transform * local_transform(asset.item(&asset.root.nodes, ("nodes", child))?),
            ));
        }
        let Some(mesh) = node.mesh else { continue };
        asset.count_triangles(geometry::triangle_count(asset, mesh, Some(index)))?;
        let primitives = geometry::primitives(asset, mesh, Some(index), Detail::Collision)?;
        for instance in geometry::instances(asset, index, transform)? {
            let instance = if node.skin.is_some() {
                world_to_frame * instance
            } else {
                instance
            };
            surfaces.extend(geometry::transformed(&primitives, instance));
        }
    }
    Ok(surfaces)
}

fn mesh_shape(surfaces: &[SurfaceMesh], is_convex: bool) -> Result<Shape, Invalid> {
    let points = surfaces
        .iter()
        .flat_map(|surface| surface.positions.iter().copied());
    // A flat convex mesh has no hull, and is its own.
    if is_convex && let Ok(hull) = Shape::hull(points) {
        return Ok(hull);
    }
    Mesh::joined(surfaces).map(Shape::from)
}

/// A shape with a formula where the frame's stretch leaves it one, and otherwise the hull of the stretched shape.
fn primitive_shape(geometry: Geometry, frame: &Frame) -> Result<Shape, Invalid> {
    let scale = frame.scale();
    let largest = scale.max_element();
    let is_sheared = !frame
        .stretch
        .abs()
        .abs_diff_eq(Mat3::from_diagonal(scale), largest * SCALE_TOLERANCE);
    if !is_sheared && let Some(shape) = scaled_primitive(geometry, scale) {
        return shape;
    }
    // The triangles follow a curve to within a fixed distance, so they are made at full size and then shrunk.
    let geometry = match geometry {
        Geometry::Plane { size_x, size_z, .. } => Geometry::Plane {
            size_x,
            size_z,
            is_double_sided: true,
        },
        other => other,
    };
    let surfaces = match scaled_primitive(geometry, Vec3::splat(largest)) {
        Some(shape) => Solid::new(shape?).surface(),
        None => Vec::new(),
    };
    mesh_shape(
        &geometry::transformed(&surfaces, Affine3::from_mat3(frame.stretch / largest)),
        true,
    )
}

/// `geometry` scaled along its own axes; none if no formula describes the result.
fn scaled_primitive(geometry: Geometry, scale: Vec3) -> Option<Result<Shape, Invalid>> {
    let is_same = |a: f32, b: f32| (a - b).abs() <= a.max(b) * SCALE_TOLERANCE;
    let is_round = is_same(scale.x, scale.z);
    let is_uniform = is_round && is_same(scale.x, scale.y);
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

fn cylinder(
    Taper {
        height,
        radius_bottom,
        radius_top,
    }: Taper,
) -> Shape {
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

/// The convex hull of two spheres. With unequal radii, it is those spheres and the cone that touches both.
fn capsule(
    Taper {
        height,
        radius_bottom,
        radius_top,
    }: Taper,
) -> Result<Shape, Invalid> {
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
    // The sine and cosine of the side's tilt. If one sphere holds the other, there is no side.
    let sin = (radius_bottom - radius_top) / height;
    if sin.abs() < 1.0 {
        let cos = (1.0 - sin * sin).sqrt();
        let side = Taper {
            height: height * cos * cos,
            radius_bottom: radius_bottom * cos,
            radius_top: radius_top * cos,
        };
        parts.push(at_height(
            cylinder(side),
            0.5 * (radius_bottom + radius_top) * sin,
        ));
    }
    Combined::new(Operation::Union, parts, 0.0).map(Shape::from)
}
