//! anydown's shapes as rapier's.

use std::collections::HashMap;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::shape::Mesh;
use anydown::{Pose, Shape, Solid};
use anydown_bodies::{Convex, EndlessGround, Triangles, convex_parts, primitive, shared_address};
use rapier3d::prelude::{MassProperties, SharedShape, TriMeshFlags};

use crate::convert::to_rapier;

/// One piece of a solid.
pub(crate) enum GroundShape {
    Whole(SharedShape),
    Endless(EndlessGround),
}

/// The collider of a loose body.
#[derive(Clone)]
pub(crate) struct BodyShape {
    pub(crate) shape: SharedShape,
    /// At a density of one.
    pub(crate) mass_properties: MassProperties,
}

/// The shapes made so far, by the address of what they were made from, so that one that is used often is made once.
#[derive(Default)]
pub(crate) struct ShapeCache {
    ground: HashMap<*const Mesh, Option<SharedShape>>,
    bodies: HashMap<usize, Option<BodyShape>>,
}

impl ShapeCache {
    /// The pieces of `solid`, in its frame. What has no primitive uses the triangles that draw it.
    pub(crate) fn of_solid(&mut self, solid: &Solid) -> Vec<(Pose, GroundShape)> {
        let pieces = anydown_bodies::pieces(solid).into_iter();
        pieces
            .filter_map(|(pose, piece)| Some((pose, self.of_piece(&piece)?)))
            .collect()
    }

    fn of_piece(&mut self, piece: &Solid) -> Option<GroundShape> {
        if let Some(endless) = EndlessGround::new(piece) {
            return Some(GroundShape::Endless(endless));
        }
        let drawn = || trimesh(Triangles::of(piece));
        let shape = match &piece.shape {
            _ if piece.shell.is_some() => drawn(),
            Shape::Plane => Some(SharedShape::halfspace(Vec3::Y)),
            Shape::Mesh(mesh) => self
                .ground
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(drawn)
                .clone(),
            shape => primitive(shape).map_or_else(drawn, |convex| of_convex(&convex)),
        };
        shape.map(GroundShape::Whole)
    }

    /// None if no part of `shape` has any size.
    pub(crate) fn of_body(&mut self, shape: &Shape) -> Option<BodyShape> {
        match shared_address(shape) {
            Some(address) => self
                .bodies
                .entry(address)
                .or_insert_with(|| body_shape(shape))
                .clone(),
            None => body_shape(shape),
        }
    }
}

pub(crate) fn trimesh(triangles: Triangles) -> Option<SharedShape> {
    let flags =
        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
    SharedShape::trimesh_with_flags(triangles.vertices, triangles.indices, flags).ok()
}

fn body_shape(shape: &Shape) -> Option<BodyShape> {
    let mut parts = Vec::new();
    let mut masses = Vec::new();
    for part in convex_parts(shape) {
        let Some(convex) = of_convex(&part.convex) else {
            continue;
        };
        let pose = to_rapier(&part.pose);
        if !part.is_brace {
            masses.push(convex.mass_properties(1.0).transform_by(&pose));
        }
        parts.push((pose, convex));
    }
    match &parts[..] {
        [] => None,
        [(pose, only)] if *pose == to_rapier(&Pose::IDENTITY) => Some(BodyShape {
            shape: only.clone(),
            mass_properties: only.mass_properties(1.0),
        }),
        _ => Some(BodyShape {
            shape: SharedShape::compound(parts),
            mass_properties: masses.into_iter().sum(),
        }),
    }
}

fn of_convex(convex: &Convex) -> Option<SharedShape> {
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
