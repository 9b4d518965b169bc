//! anydown's shapes as avian's.

use anydown::shape::{Combined, Mesh, Operation, Part};
use anydown::{Pose, Shape, Solid, glam};
use anydown_bodies::{Convex, ConvexPart, Triangles, convex_parts, primitive};
use avian3d::parry::shape::SharedShape;
use avian3d::prelude::*;
use bevy::math::Vec3;

use crate::ToBevy;
use crate::scale::{Refusal, Scale};

/// Avian lets a body rest at a distance of zero, where parry's search gives a hull normals that point anywhere, so that
/// it creeps and hops. A hull is kept this many metres clear of what it touches,
const MAX_HULL_MARGIN: f32 = 0.004;
/// or if it is small, this part of its longest side.
const RELATIVE_HULL_MARGIN: f32 = 0.01;

fn of_convex(convex: &Convex) -> Option<Collider> {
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

pub(super) fn trimesh(triangles: Triangles) -> Option<Collider> {
    let flags = TrimeshFlags::MERGE_DUPLICATE_VERTICES | TrimeshFlags::DELETE_DEGENERATE_TRIANGLES;
    Collider::try_trimesh_with_config(vertices(&triangles), triangles.indices, flags).ok()
}

/// The collider of one piece of ground. What has no primitive uses the triangles that draw it.
pub(super) fn of_piece(piece: &Solid) -> Option<Collider> {
    let drawn = || trimesh(Triangles::of(piece));
    match &piece.shape {
        _ if piece.shell.is_some() => drawn(),
        Shape::Plane => Some(Collider::half_space(Vec3::Y)),
        shape => primitive(shape).map_or_else(drawn, |convex| of_convex(&convex)),
    }
}

/// The collider of a loose body.
#[derive(Clone)]
pub(super) struct BodyShape {
    /// Before avian applies the entity's scale.
    pub(super) collider: Collider,
    /// Cubic metres that avian will find in it, at that scale.
    pub(super) volume: f32,
    /// Metres of clearance that it needs round it, if any.
    pub(super) margin: Option<f32>,
    /// At that scale and a density of one, if some parts must not count toward them.
    pub(super) mass_properties: Option<MassProperties3d>,
}

/// The collider of `shape`, which has been scaled by `scale` already. None if no part of it has any size.
pub(super) fn of_body(shape: &Shape, scale: &Scale) -> Result<Option<BodyShape>, Refusal> {
    // Avian scales each part of a compound along that part's own axes, so an uneven scale needs parts that are not turned.
    let parts = convex_parts(&if scale.factor().is_some() {
        shape.clone()
    } else {
        unturned_meshes(shape)?
    });
    let Some(mut collider) = compound(parts.iter()) else {
        return Ok(None);
    };
    let volume = collider.mass(1.0);
    let has_hulls = parts
        .iter()
        .any(|part| matches!(part.convex, Convex::Hull(_)));
    let has_braces = parts.iter().any(|part| part.is_brace);
    let solid_parts = compound(parts.iter().filter(|part| has_braces && !part.is_brace));
    let factors = scale.factors().ok_or(Refusal::UnevenProp)?;
    // The subdivisions matter only to a round shape under an uneven scale, and there is none.
    collider.set_scale(factors.recip().to_bevy(), 10);
    Ok(Some(BodyShape {
        collider: collider.shape_scaled().clone().into(),
        volume,
        margin: has_hulls.then(|| {
            MAX_HULL_MARGIN.min(shape.bounds().size().max_element() * RELATIVE_HULL_MARGIN)
        }),
        mass_properties: solid_parts.map(|parts| parts.mass_properties(1.0)),
    }))
}

/// `shape` with each of its pieces as a mesh in the frame of the whole.
fn unturned_meshes(shape: &Shape) -> Result<Shape, Refusal> {
    let mut parts = Vec::new();
    for (pose, piece) in shape.pieces() {
        let drawn = Triangles::of(&Solid::new(piece.clone()));
        let mesh = Mesh::new(
            drawn.vertices.iter().map(|&vertex| pose.to_world(vertex)),
            drawn.indices,
        );
        parts.extend(mesh.ok().map(|mesh| Part::new(mesh, Pose::IDENTITY)));
    }
    Ok(Combined::new(Operation::Union, parts, 0.0)?.into())
}

fn compound<'a>(parts: impl Iterator<Item = &'a ConvexPart>) -> Option<Collider> {
    let parts =
        Vec::from_iter(parts.filter_map(|part| Some((part.pose, of_convex(&part.convex)?))));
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
