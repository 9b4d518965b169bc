//! What navigation reads from a world: the surfaces of each solid, and the distance to the nearest.

use std::sync::Arc;

use glam::Vec3;

use super::World;
use crate::collision::SurfaceId;
use crate::collision::collider::{Collider, Geometry};
use crate::scene::piece::Piece;
use crate::shape::{Distance, Mesh};
use crate::space::{Aabb, Pose};

/// A point within this many metres of a triangle takes the triangle's normal.
const ON_FACE: f32 = 2e-3;

/// The surface of one collider.
pub(crate) enum Surface<'a> {
    /// A primitive shape, which has no triangles yet.
    Exact(&'a Piece),
    /// A mesh that may have holes, so that both sides of a triangle can be in the open.
    Soup(&'a Arc<Mesh>),
    /// The triangles of a cut or a blend, which all face outward.
    Boundary(&'a Arc<Mesh>),
}

impl World {
    /// Returns the surfaces with which a solid collides, and their poses in its frame.
    pub(crate) fn surfaces(&self, solid: SurfaceId) -> impl Iterator<Item = (Pose, Surface<'_>)> {
        let colliders = self.index(solid).map(|index| &self.slots[index].colliders);
        colliders.into_iter().flatten().map(|collider| {
            let surface = match &collider.geometry {
                Geometry::Exact(piece) => Surface::Exact(piece),
                Geometry::Triangles(mesh) if collider.volume.is_some() => Surface::Boundary(mesh),
                Geometry::Triangles(mesh) => Surface::Soup(mesh),
            };
            (collider.pose, surface)
        })
    }

    /// Returns the distance to the closest solid that `includes` accepts, if it is under `limit`
    /// metres. It is negative inside a primitive shape. Triangles have no inside.
    pub(crate) fn nearest(
        &self,
        point: Vec3,
        mut limit: f32,
        time: f64,
        includes: impl Fn(SurfaceId) -> bool,
    ) -> Option<Distance> {
        let mut closest = None;
        let cost = |bounds: &Aabb| bounds.distance(point);
        self.broad_phase.visit_cheapest(limit, cost, |key| {
            let (slot, collider) = self.collider(key);
            if includes(collider.surface) {
                let pose = slot.collider_frame(collider, time).pose;
                if let Some(surface) = distance_to_collider(collider, &pose, point, limit) {
                    limit = surface.distance;
                    closest = Some(surface);
                }
            }
            limit.max(0.0)
        });
        closest
    }
}

fn distance_to_collider(
    collider: &Collider,
    pose: &Pose,
    point: Vec3,
    limit: f32,
) -> Option<Distance> {
    let local = pose.to_local(point);
    let surface = match &collider.geometry {
        Geometry::Exact(piece) => piece.measure(local),
        Geometry::Triangles(mesh) => {
            let (index, offset) = mesh.nearest_within(local, limit)?;
            let distance = offset.length();
            let normal = if distance > ON_FACE {
                offset / distance
            } else {
                mesh.faces[index].normal
            };
            Distance { distance, normal }
        }
    };
    (surface.distance < limit).then(|| Distance {
        normal: pose.rotation * surface.normal,
        ..surface
    })
}

impl SurfaceId {
    /// Returns the index of the solid in its world.
    pub(crate) fn index(self) -> u32 {
        super::handle::index(self) as u32
    }
}
