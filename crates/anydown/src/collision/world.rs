#[cfg(feature = "nav")]
pub(crate) mod patch;

use std::sync::Arc;

use glam::Vec3;

use super::far_field::FarField;
use super::{Capsule, Collision, Found, Hit, Ray, SurfaceId, exact, triangles};
use crate::invalid::Invalid;
use crate::scene::piece::{Piece, pieces};
use crate::scene::{Solid, check_all};
use crate::shape::{Mesh, Shape};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, Moving, Placement, Pose};

/// Triangles may lie this many metres under the true surface, so a point is buried only if it is deeper.
const SURFACE_DEPTH: f32 = 0.02;

#[derive(Clone, Debug)]
enum Form {
    Exact(Piece),
    Triangles(Arc<Mesh>),
}

#[derive(Clone, Debug)]
struct Collider {
    solid: usize,
    form: Form,
    /// For triangles that were made from a distance function, which tells their inside better than they do.
    volume: Option<Box<Piece>>,
    /// For triangles of an endless shape.
    far_field: Option<Box<FarField>>,
    /// In the solid's frame.
    bounds: Aabb,
    /// In the solid's frame.
    pose: Pose,
    /// In the world, if that never changes.
    still: Option<Pose>,
    vert: bool,
    curved: bool,
}

/// Collision with a scene's solids. A [`SurfaceId`] here is an index into those solids.
///
/// Shapes with a formula are collided with exactly. The rest use the triangles that draw them.
#[derive(Clone, Debug, Default)]
pub struct World {
    placements: Vec<Placement>,
    /// Those in the tree come first; the rest have no finite box.
    colliders: Vec<Collider>,
    boxed: usize,
    tree: Bvh,
}

impl World {
    /// The world of those `solids` that collide.
    ///
    /// # Errors
    /// If a solid has no meaning.
    pub fn new(solids: &[Solid]) -> Result<Self, Invalid> {
        check_all("solid", solids, Solid::check)?;
        let mut colliders = Vec::new();
        for (index, solid) in solids
            .iter()
            .enumerate()
            .filter(|(_, solid)| solid.collides)
        {
            for piece in pieces(solid) {
                let (pose, curved) = (piece.pose, is_curved(&piece.shape));
                let bounds = piece.bounds().grown(0.05).placed(&pose);
                let is_meshed = matches!(piece.shape, Shape::Combined(_) | Shape::Custom(_));
                let volume = is_meshed.then(|| Box::new(piece.clone()));
                let far_field = volume.as_deref().and_then(FarField::of).map(Box::new);
                let Some(form) = Form::of(piece) else {
                    continue;
                };
                colliders.push(Collider {
                    solid: index,
                    form,
                    volume,
                    far_field,
                    bounds,
                    pose,
                    still: None,
                    vert: solid.vert,
                    curved,
                });
            }
        }
        let placements = solids.iter().map(|solid| solid.placement.clone()).collect();
        let mut world = Self {
            placements,
            colliders,
            ..Self::default()
        };
        world.arrange();
        Ok(world)
    }

    /// Sorts the colliders into the tree, by where their placements can take them.
    fn arrange(&mut self) {
        let Self {
            placements,
            colliders,
            ..
        } = self;
        let swept = |collider: &Collider| placements[collider.solid].sweep(&collider.bounds);
        colliders.sort_by_cached_key(|collider| (!swept(collider).is_finite(), collider.solid));
        let boxes = Vec::from_iter(colliders.iter().map(swept).take_while(Aabb::is_finite));
        for collider in colliders {
            let placement = &placements[collider.solid];
            collider.still = placement
                .is_still()
                .then(|| placement.at_time(0.0).pose.then(&collider.pose));
        }
        (self.boxed, self.tree) = (boxes.len(), Bvh::new(&boxes, 1));
    }

    /// Gives the solid with this index another placement, as when a door is opened.
    ///
    /// # Errors
    /// If there is no such solid, or the placement has no meaning. The world is then unchanged.
    pub fn place(&mut self, solid: usize, placement: Placement) -> Result<(), Invalid> {
        placement.check()?;
        let cause = format!("there is no solid {solid} among {}", self.placements.len());
        *self
            .placements
            .get_mut(solid)
            .ok_or_else(|| Invalid::new("solid", cause, "count from zero"))? = placement;
        self.arrange();
        Ok(())
    }

    /// The placement that each solid has now.
    #[cfg(feature = "nav")]
    pub(crate) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// A box round everything, at every time, that has an end and stays in one region.
    pub fn bounds(&self) -> Option<Aabb> {
        self.tree.nodes().first().map(|root| root.bounds)
    }

    fn each_near(&self, region: &Aabb, time: f64, mut visit: impl FnMut(&Collider, Moving)) {
        let mut posed = |index: usize| visit(&self.colliders[index], self.moving(index, time));
        (self.boxed..self.colliders.len()).for_each(&mut posed);
        self.tree.walk(|_, bounds| bounds.overlaps(region), posed);
    }

    #[inline]
    fn moving(&self, index: usize, time: f64) -> Moving {
        let collider = &self.colliders[index];
        collider.still.map(Moving::still).unwrap_or_else(|| {
            let solid = self.placements[collider.solid].at_time(time);
            let pose = solid.pose.then(&collider.pose);
            Moving {
                pose,
                velocity: solid.velocity_at(pose.position),
                spin: solid.spin,
            }
        })
    }
}

/// Boxes, planes, hulls and meshes are taken to be built of flat faces.
fn is_curved(shape: &Shape) -> bool {
    match shape {
        Shape::Box { .. } | Shape::Plane | Shape::Mesh(_) => false,
        Shape::Combined(whole) => {
            whole.smooth() > 0.0 || whole.parts().iter().any(|part| is_curved(&part.shape))
        }
        _ => true,
    }
}

impl Form {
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
}

impl Collider {
    /// `capsule` is in the collider's own frame.
    #[inline]
    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut impl FnMut(Found)) {
        match (&self.form, &self.far_field) {
            (_, Some(far_field)) if far_field.covers(capsule.a) => {
                far_field.contacts(capsule, reach, found)
            }
            (Form::Exact(piece), _) => exact::contacts(piece, capsule, reach, found),
            (Form::Triangles(mesh), _) => triangles::contacts(mesh, capsule, reach, found),
        }
    }

    /// `ray` is in the collider's own frame.
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<Found> {
        let cast = |ray: &Ray| match &self.form {
            Form::Exact(piece) => exact::cast(piece, ray),
            Form::Triangles(mesh) => triangles::cast(mesh, ray),
        };
        match &self.far_field {
            Some(far_field) => far_field.cast(ray, cast),
            None => cast(ray),
        }
    }

    /// The move to the surface for a point of the collider's own frame that is buried behind its triangles.
    fn way_out(&self, point: Vec3) -> Option<Vec3> {
        if let Some(volume) = &self.volume {
            let surface = volume.measure(point);
            return (surface.distance < -SURFACE_DEPTH).then(|| surface.normal * -surface.distance);
        }
        let Form::Triangles(mesh) = &self.form else {
            return None;
        };
        if !mesh.seals(point) {
            return None;
        }
        let (face, offset) = mesh.nearest(point);
        // A closed mesh that was given facing inward is a room, and the point is in its air.
        (!mesh.is_flipped(face)).then_some(-offset)
    }

    #[inline]
    fn hit(&self, at: &Moving, found: Found) -> Hit {
        let point = at.pose.to_world(found.point);
        Hit {
            point,
            normal: at.pose.rotation * found.normal,
            distance: found.distance,
            surface: SurfaceId(self.solid as u64),
            velocity: at.velocity_at(point),
            vert: self.vert,
            curved: self.curved,
            loose: false,
        }
    }
}

impl Collision for World {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, found: &mut dyn FnMut(Hit)) {
        let region = Aabb::around([capsule.a, capsule.b]).grown(capsule.radius + reach);
        self.each_near(&region, time, |collider, at| {
            let local = Capsule {
                a: at.pose.to_local(capsule.a),
                b: at.pose.to_local(capsule.b),
                ..*capsule
            };
            let mut report = |local: Found| found(collider.hit(&at, local));
            collider.contacts(&local, reach, &mut report);
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let (mut length, mut first) = (ray.length, None);
        let mut try_collider = |index: usize| {
            let (collider, at) = (&self.colliders[index], self.moving(index, time));
            let direction = at.pose.rotation.conjugate() * ray.direction;
            let local = Ray {
                origin: at.pose.to_local(ray.origin),
                direction,
                length,
                ..*ray
            };
            if let Some(found) = collider.cast(&local) {
                (length, first) = (found.distance, Some(collider.hit(&at, found)));
            }
            length
        };
        let limit =
            (self.boxed..self.colliders.len()).fold(ray.length, |_, index| try_collider(index));
        let entry = |_, bounds: &Aabb| {
            bounds
                .grown(ray.radius)
                .ray_entry(ray.origin, ray.direction)
        };
        self.tree.search(limit, entry, try_collider);
        first
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.placements
            .get(usize::try_from(surface.0).ok()?)
            .map(|placement| placement.at_time(time))
    }

    fn way_out(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let mut way = None;
        self.each_near(&Aabb::around([point]), time, |collider, at| {
            if let Some(local) = collider.way_out(at.pose.to_local(point)) {
                way = Some(at.pose.rotation * local);
            }
        });
        way
    }
}
