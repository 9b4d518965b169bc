//! One piece of a solid, in the form that the built-in world collides with.

use std::sync::Arc;

use glam::Vec3;

use super::far_field::FarField;
use super::{Capsule, Groups, Hit, LocalHit, Material, Ray, SurfaceId, exact, triangles};
use crate::scene::Solid;
use crate::scene::piece::Piece;
use crate::shape::{Mesh, Shape};
use crate::space::{Aabb, Moving, Pose};

/// Triangles may lie this many metres under the true surface, so a point is buried only if it is deeper.
const SURFACE_DEPTH: f32 = 0.02;
/// A collider's box is this many metres larger than its shape, to hold triangles that lie outside it.
const BOUNDS_MARGIN: f32 = 0.05;
/// The side of a face is tested at this fraction of the mesh's size from it, which is beyond rounding.
const SIDE_TEST_FRACTION: f32 = 1e-5;

/// What a collider's queries run against.
#[derive(Clone, Debug)]
pub(super) enum Geometry {
    /// The piece's signed distance function.
    Exact(Piece),
    Triangles(Arc<Mesh>),
}

impl Geometry {
    /// The geometry of `piece`, or `None` if it has no surface.
    fn of(piece: Piece) -> Option<Self> {
        match &piece.shape {
            _ if piece.is_exact() => Some(Self::Exact(piece)),
            Shape::Mesh(mesh) if piece.shell.is_none() => Some(Self::Triangles(mesh.clone())),
            _ => match Mesh::joined(&piece.surface()) {
                Ok(mesh) => Some(Self::Triangles(Arc::new(mesh))),
                // An endless shape may have all its surface beyond the reach of its triangles.
                Err(_) => (!piece.bounds().is_finite()).then_some(Self::Exact(piece)),
            },
        }
    }

    #[inline]
    pub(super) fn contacts(
        &self,
        capsule: &Capsule,
        reach: f32,
        report: &mut impl FnMut(LocalHit),
    ) {
        match self {
            Self::Exact(piece) => exact::contacts(piece, capsule, reach, report),
            Self::Triangles(mesh) => triangles::contacts(mesh, capsule, reach, report),
        }
    }

    /// The first hit for which `stops` returns true. An exact piece has only one hit to offer.
    #[inline]
    pub(super) fn cast(&self, ray: &Ray, stops: impl Fn(&LocalHit) -> bool) -> Option<LocalHit> {
        match self {
            Self::Exact(piece) => exact::cast(piece, ray).filter(stops),
            Self::Triangles(mesh) => triangles::cast(mesh, ray, stops),
        }
    }
}

/// A piece of a solid. Its queries take and give coordinates in its own frame.
#[derive(Clone, Debug)]
pub(super) struct Collider {
    /// The solid that it belongs to.
    pub(super) surface: SurfaceId,
    pub(super) geometry: Geometry,
    /// The distance function that the triangles were made from, if any. It is a surer test of what is inside.
    pub(super) volume: Option<Box<Piece>>,
    /// What stands in for the triangles of an endless shape, beyond their reach.
    far_field: Option<Box<FarField>>,
    /// The collider's box in the solid's frame.
    pub(super) bounds: Aabb,
    /// The collider's pose in the solid's frame.
    pub(super) pose: Pose,
    /// The collider's pose in the world, if that never changes.
    pub(super) static_pose: Option<Pose>,
    /// The solid's material, with its directions in the collider's frame.
    pub(super) material: Material,
    pub(super) groups: Groups,
    is_vert: bool,
    is_curved: bool,
}

impl Collider {
    /// The collider for a piece of `solid`, or `None` if the piece has no surface.
    pub(super) fn new(surface: SurfaceId, piece: Piece, solid: &Solid) -> Option<Self> {
        let is_meshed = matches!(piece.shape, Shape::Combined(_) | Shape::Custom(_));
        let volume = is_meshed.then(|| Box::new(piece.clone()));
        let collider = Self {
            surface,
            far_field: volume.as_deref().and_then(FarField::of).map(Box::new),
            volume,
            bounds: piece.bounds().grown(BOUNDS_MARGIN).placed(&piece.pose),
            pose: piece.pose,
            static_pose: None,
            material: solid.material.placed(&piece.pose.inverse()),
            groups: solid.groups,
            is_vert: solid.vert,
            is_curved: is_curved(&piece.shape),
            geometry: Geometry::of(piece)?,
        };
        if let (Geometry::Triangles(mesh), Some(_)) = (&collider.geometry, solid.material.one_way) {
            mesh.prepare();
        }
        Some(collider)
    }

    #[inline]
    pub(super) fn contacts(
        &self,
        capsule: &Capsule,
        reach: f32,
        report: &mut impl FnMut(LocalHit),
    ) {
        match &self.far_field {
            Some(far_field) if far_field.covers(capsule.a) => {
                far_field.contacts(capsule, reach, report);
            }
            _ => self.geometry.contacts(capsule, reach, &mut |hit| {
                if !self.is_inside_one_way_mesh(&hit) {
                    report(hit);
                }
            }),
        }
    }

    /// The first hit that stops `ray`. A one-way collider stops only a ray that meets its front.
    #[inline]
    pub(super) fn cast(&self, ray: &Ray) -> Option<LocalHit> {
        let stops = |local: &LocalHit| {
            if self.material.one_way.is_none() {
                return true;
            }
            let hit = self.world_hit(&Moving::default(), *local);
            ray.filter.stops(&hit, ray.direction) && !self.is_inside_one_way_mesh(local)
        };
        match &self.far_field {
            Some(far_field) => far_field
                .cast(ray, |near| self.geometry.cast(near, stops))
                .filter(stops),
            None => self.geometry.cast(ray, stops),
        }
    }

    /// Whether `hit` is on the inner side of a closed, one-way mesh. Triangles have two sides, so
    /// whoever passes through such a platform would otherwise land on its underside, from within.
    #[inline]
    fn is_inside_one_way_mesh(&self, hit: &LocalHit) -> bool {
        match &self.geometry {
            Geometry::Triangles(mesh) if self.material.one_way.is_some() => {
                let offset = mesh.bounds().radius() * SIDE_TEST_FRACTION;
                mesh.seals(hit.point + hit.normal * offset)
            }
            _ => false,
        }
    }

    /// The offset that moves `point` to the surface, if it is buried behind the collider's triangles.
    pub(super) fn depenetration(&self, point: Vec3) -> Option<Vec3> {
        if self.material.one_way.is_some() {
            return None;
        }
        if let Some(volume) = &self.volume {
            let surface = volume.measure(point);
            return (surface.distance < -SURFACE_DEPTH).then(|| surface.normal * -surface.distance);
        }
        let Geometry::Triangles(mesh) = &self.geometry else {
            return None;
        };
        if !mesh.seals(point) {
            return None;
        }
        let (face, offset) = mesh.nearest(point);
        // A closed mesh whose faces point inward is a room, and the point is in its air.
        (!mesh.is_flipped(face)).then_some(-offset)
    }

    /// Converts a hit to the world, in which the collider has this `frame`.
    #[inline]
    pub(super) fn world_hit(&self, frame: &Moving, local: LocalHit) -> Hit {
        let point = frame.pose.to_world(local.point);
        let normal = frame.pose.rotation * local.normal;
        Hit {
            velocity: frame.velocity_at(point),
            vert: self.is_vert,
            material: self.material.placed(&frame.pose),
            groups: self.groups,
            curved: self.is_curved,
            ..Hit::new(point, normal, local.distance, self.surface)
        }
    }
}

impl Capsule {
    /// Returns the capsule in the frame of `pose`.
    #[inline]
    pub(super) fn to_local(self, pose: &Pose) -> Self {
        Self {
            a: pose.to_local(self.a),
            b: pose.to_local(self.b),
            ..self
        }
    }
}

/// Whether any of `shape` is curved. Boxes, planes, hulls and meshes count as flat.
fn is_curved(shape: &Shape) -> bool {
    match shape {
        Shape::Box { .. } | Shape::Plane | Shape::Mesh(_) => false,
        Shape::Combined(whole) => {
            whole.smooth() > 0.0 || whole.parts().iter().any(|part| is_curved(&part.shape))
        }
        _ => true,
    }
}
