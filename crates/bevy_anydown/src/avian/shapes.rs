//! Converts anydown's shapes to avian's colliders.

use anydown::shape::{Combined, Mesh, Operation, Part};
use anydown::{Pose, Shape, Solid, glam};
use anydown_bodies::{Convex, ConvexPart, Triangles, convex_parts, primitive};
use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::math::Vec3;

use crate::scale::Scale;
use crate::{Refusal, ToBevy};

/// The largest collision margin that a convex hull gets, in metres.
///
/// Avian lets a body rest at a distance of zero, where parry's iterative search gives a hull
/// arbitrary normals. Without a margin, the hull creeps and hops.
const MAX_HULL_MARGIN: f32 = 0.004;
/// The collision margin of a small hull, as a fraction of its longest side.
const RELATIVE_HULL_MARGIN: f32 = 0.01;
/// The subdivisions with which avian would approximate a round shape under a non-uniform scale. No
/// such shape reaches it.
const SCALE_SUBDIVISIONS: u32 = 10;

fn convex_collider(convex: &Convex) -> Option<Collider> {
    let shape = match *convex {
        Convex::Ball { radius } => SharedShape::ball(radius),
        Convex::Cuboid {
            half_size: glam::Vec3 { x, y, z },
            rounding: 0.0,
        } => SharedShape::cuboid(x, y, z),
        Convex::Cuboid {
            half_size: glam::Vec3 { x, y, z },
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
        Convex::Hull(ref hull) => SharedShape::convex_mesh(vertices(hull), &hull.indices)?,
    };
    Some(shape.into())
}

fn vertices(triangles: &Triangles) -> Vec<Vec3> {
    triangles.vertices.iter().map(ToBevy::to_bevy).collect()
}

pub(super) fn trimesh_collider(triangles: Triangles) -> Option<Collider> {
    let flags = TrimeshFlags::MERGE_DUPLICATE_VERTICES | TrimeshFlags::DELETE_DEGENERATE_TRIANGLES;
    Collider::try_trimesh_with_config(vertices(&triangles), triangles.indices, flags).ok()
}

/// Returns the collider of one piece of ground: a primitive if avian has one for its shape, and
/// otherwise its render mesh.
pub(super) fn ground_collider(piece: &Solid) -> Option<Collider> {
    let as_trimesh = || trimesh_collider(Triangles::from_solid(piece));
    match &piece.shape {
        _ if piece.shell.is_some() => as_trimesh(),
        Shape::Plane => Some(Collider::half_space(Vec3::Y)),
        shape => primitive(shape).map_or_else(as_trimesh, |convex| convex_collider(&convex)),
    }
}

/// The collider of a dynamic body, with what is needed to set the body's mass.
#[derive(Clone)]
pub(super) struct BodyShape {
    /// The collider before avian applies the entity's scale to it.
    pub(super) collider: Collider,
    /// The volume that avian computes for the scaled collider, in cubic metres.
    pub(super) volume: f32,
    /// The collision margin that the collider needs, if any, in metres.
    pub(super) margin: Option<f32>,
    /// The scaled collider's mass properties at a density of one, if some of its parts must not
    /// count toward them.
    pub(super) mass_properties: Option<MassProperties3d>,
}

/// Returns the collider for `shape`, to which `scale` has already been applied, or `None` if no
/// part of it has any size.
pub(super) fn body_shape(shape: &Shape, scale: &Scale) -> Result<Option<BodyShape>, Refusal> {
    // Avian scales each part of a compound along that part's own axes, so a non-uniform scale needs
    // parts that are not rotated.
    let parts = match scale.uniform_factor() {
        Some(_) => convex_parts(shape),
        None => convex_parts(&bake_part_poses(shape)?),
    };
    let Some(mut collider) = compound_collider(parts.iter()) else {
        return Ok(None);
    };
    let volume = collider.mass(1.0);
    let has_hulls = parts
        .iter()
        .any(|part| matches!(part.convex, Convex::Hull(_)));
    let has_braces = parts.iter().any(|part| part.is_brace);
    let solid_parts = compound_collider(parts.iter().filter(|part| has_braces && !part.is_brace));
    let factors = scale.axis_factors().ok_or(Refusal::UnevenProp)?;
    // Avian will apply the entity's scale again, so it is undone here.
    collider.set_scale(factors.recip().to_bevy(), SCALE_SUBDIVISIONS);
    Ok(Some(BodyShape {
        collider: collider.shape_scaled().clone().into(),
        volume,
        margin: has_hulls.then(|| {
            MAX_HULL_MARGIN.min(shape.bounds().size().max_element() * RELATIVE_HULL_MARGIN)
        }),
        mass_properties: solid_parts.map(|parts| parts.mass_properties(1.0)),
    }))
}

/// Returns `shape` with each of its pieces as a mesh in the frame of the whole.
fn bake_part_poses(shape: &Shape) -> Result<Shape, Refusal> {
    let mut parts = Vec::new();
    for (pose, piece) in shape.pieces() {
        let triangles = Triangles::from_solid(&Solid::new(piece.clone()));
        let mesh = Mesh::new(
            triangles
                .vertices
                .iter()
                .map(|&vertex| pose.to_world(vertex)),
            triangles.indices,
        );
        if let Ok(mesh) = mesh {
            parts.push(Part::new(mesh, Pose::IDENTITY));
        }
    }
    Ok(Combined::new(Operation::Union, parts, 0.0)?.into())
}

fn compound_collider<'a>(parts: impl Iterator<Item = &'a ConvexPart>) -> Option<Collider> {
    let parts =
        Vec::from_iter(parts.filter_map(|part| Some((part.pose, convex_collider(&part.convex)?))));
    match &parts[..] {
        [] => None,
        [(pose, only)] if *pose == Pose::IDENTITY => Some(only.clone()),
        _ => {
            let placed = |(pose, part): (Pose, Collider)| {
                (pose.position.to_bevy(), pose.rotation.to_bevy(), part)
            };
            Some(Collider::compound(parts.into_iter().map(placed).collect()))
        }
    }
}
