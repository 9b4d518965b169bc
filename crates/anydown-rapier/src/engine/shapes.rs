//! Converts anydown's shapes to rapier's.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::shape::Mesh;
use anydown::{Pose, Shape, Solid};
use anydown_bodies::{Convex, Triangles, convex_parts, primitive, shape_cache_key};
use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, MassProperties, PhysicsWorld, RigidBodyHandle, SharedShape,
    TriMeshFlags,
};

use super::layer::CollisionLayer;
use crate::convert::to_rapier;
use crate::surfaces::Surfaces;

/// The friction coefficient of the ground.
const GROUND_FRICTION: f32 = 0.8;
/// The density at which mass properties are computed. They are scaled to a body's mass later.
const UNIT_DENSITY: f32 = 1.0;

/// The number of shapes that [`RecentShapes`] keeps.
const MAX_RECENT_SHAPES: usize = 16;

/// The collision shape of a loose body.
#[derive(Clone)]
pub(super) struct BodyShape {
    pub(super) shape: SharedShape,
    /// The mass properties at [`UNIT_DENSITY`].
    pub(super) mass_properties: MassProperties,
}

impl BodyShape {
    /// Returns the volume in m³.
    pub(super) fn volume(&self) -> f32 {
        self.mass_properties.mass() / UNIT_DENSITY
    }
}

/// Caches converted shapes by the address of their source, so that a shared one is converted once.
#[derive(Default)]
pub(super) struct ShapeCache {
    ground_meshes: HashMap<*const Mesh, Option<SharedShape>>,
    body_shapes: HashMap<usize, Option<BodyShape>>,
    #[cfg(feature = "snapshot")]
    keys: crate::snapshot::ShapeKeys,
}

impl ShapeCache {
    /// Returns a collider with a shape that comes from the level, which a snapshot need not store.
    pub(super) fn collider(&mut self, shape: SharedShape) -> ColliderBuilder {
        let collider = ColliderBuilder::new(shape);
        #[cfg(feature = "snapshot")]
        let collider = self.keys.mark(collider);
        collider
    }

    /// Returns the shape of one piece of a solid: a primitive if there is one, and otherwise the
    /// triangles that draw the piece.
    pub(super) fn ground_shape(&mut self, piece: &Solid) -> Option<SharedShape> {
        let render_mesh = || trimesh(Triangles::from_solid(piece));
        if piece.shell.is_some() {
            return render_mesh();
        }
        match &piece.shape {
            Shape::Plane => Some(SharedShape::halfspace(Vec3::Y)),
            Shape::Mesh(mesh) => self
                .ground_meshes
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(render_mesh)
                .clone(),
            shape => match primitive(shape) {
                Some(convex) => convex_shape(&convex),
                None => render_mesh(),
            },
        }
    }

    /// Returns the shape of a loose body, or `None` if no part of `shape` has any size.
    pub(super) fn body_shape(&mut self, shape: &Shape) -> Option<BodyShape> {
        match shape_cache_key(shape) {
            Some(address) => self
                .body_shapes
                .entry(address)
                .or_insert_with(|| build_body_shape(shape))
                .clone(),
            None => build_body_shape(shape),
        }
    }
}

/// The shapes of the bodies that were added last, so that a game which adds many of one kind
/// converts it once. Each source is held, so that its address is not reused.
#[derive(Clone, Default)]
pub(crate) struct RecentShapes(VecDeque<(Shape, Option<BodyShape>)>);

impl RecentShapes {
    /// Returns the shape of a loose body, or `None` if no part of `shape` has any size.
    pub(super) fn body_shape(&mut self, shape: &Shape) -> Option<BodyShape> {
        let Some(address) = shape_cache_key(shape) else {
            return build_body_shape(shape);
        };
        let mut entries = self.0.iter();
        let index = entries.position(|(source, _)| shape_cache_key(source) == Some(address));
        let (source, converted) = index
            .and_then(|index| self.0.remove(index))
            .unwrap_or_else(|| (shape.clone(), build_body_shape(shape)));
        self.0.push_front((source, converted.clone()));
        self.0.truncate(MAX_RECENT_SHAPES);
        converted
    }
}

/// Adds `collider` to the body of `solid`, at `pose` in its frame.
pub(super) fn insert_ground_collider(
    world: &mut PhysicsWorld,
    surfaces: &mut Surfaces,
    body: RigidBodyHandle,
    solid: &Solid,
    collider: ColliderBuilder,
    pose: &Pose,
) -> ColliderHandle {
    let collider = collider
        .position(to_rapier(pose))
        .friction(GROUND_FRICTION)
        .collision_groups(CollisionLayer::Ground.groups());
    let handle = world.insert_collider(collider, Some(body));
    let to_collider = Pose::new(Vec3::ZERO, pose.rotation.conjugate());
    let material = solid.material.placed(&to_collider);
    surfaces.insert(&mut world.colliders, handle, material, solid.groups);
    handle
}

pub(super) fn trimesh(triangles: Triangles) -> Option<SharedShape> {
    let flags =
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    SharedShape::trimesh_with_flags(triangles.vertices, triangles.indices, flags).ok()
}

fn build_body_shape(shape: &Shape) -> Option<BodyShape> {
    let mut parts = Vec::new();
    let mut part_masses = Vec::new();
    for part in convex_parts(shape) {
        let Some(convex) = convex_shape(&part.convex) else {
            continue;
        };
        let pose = to_rapier(&part.pose);
        if !part.is_brace {
            part_masses.push(convex.mass_properties(UNIT_DENSITY).transform_by(&pose));
        }
        parts.push((pose, convex));
    }
    match &parts[..] {
        [] => None,
        [(pose, convex)] if *pose == to_rapier(&Pose::IDENTITY) => Some(BodyShape {
            shape: convex.clone(),
            mass_properties: convex.mass_properties(UNIT_DENSITY),
        }),
        _ => Some(BodyShape {
            shape: SharedShape::compound(parts),
            mass_properties: part_masses.into_iter().sum(),
        }),
    }
}

fn convex_shape(convex: &Convex) -> Option<SharedShape> {
    Some(match *convex {
        Convex::Ball { radius } => SharedShape::ball(radius),
        Convex::Cuboid {
            half_size: Vec3 { x, y, z },
            rounding: 0.0,
        } => SharedShape::cuboid(x, y, z),
        Convex::Cuboid {
            half_size: Vec3 { x, y, z },
            rounding,
        } => SharedShape::round_cuboid(x, y, z, rounding),
        Convex::Capsule {
            half_length,
            radius,
        } => SharedShape::capsule_y(half_length, radius),
        Convex::Cylinder {
            half_height,
            radius,
            rounding: 0.0,
        } => SharedShape::cylinder(half_height, radius),
        Convex::Cylinder {
            half_height,
            radius,
            rounding,
        } => SharedShape::round_cylinder(half_height, radius, rounding),
        Convex::Hull(ref triangles) => {
            SharedShape::convex_mesh(triangles.vertices.clone(), &triangles.indices)?
        }
    })
}
