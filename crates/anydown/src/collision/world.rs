//! The built-in collision world.
//!
//! The broad phase is a bounding volume hierarchy over the box that each collider sweeps along its
//! whole motion, so it holds at every time. The narrow phase moves the query into the collider's frame.

#[cfg(feature = "nav")]
pub(crate) mod patch;

use std::ops::Range;

use glam::Vec3;

use super::collider::Collider;
use super::{Capsule, Collision, Hit, Ray, SurfaceId};
use crate::invalid::Invalid;
use crate::scene::piece::pieces;
use crate::scene::{Solid, check_all};
use crate::space::bvh::Bvh;
use crate::space::{Aabb, Moving, Placement};

const COLLIDERS_PER_LEAF: usize = 1;

/// Collision with a scene's solids. A [`SurfaceId`] here is an index into those solids.
///
/// Primitive shapes are collided with exactly. The rest use the triangles that draw them.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// The placement of each solid.
    placements: Vec<Placement>,
    /// The colliders in the tree, followed by those that have no finite box.
    colliders: Vec<Collider>,
    /// The number of colliders in the tree.
    bounded_count: usize,
    tree: Bvh,
}

impl World {
    /// Builds the world of those `solids` that collide.
    ///
    /// # Errors
    /// If a solid is invalid.
    pub fn new(solids: &[Solid]) -> Result<Self, Invalid> {
        check_all("solid", solids, Solid::check)?;
        let mut world = Self::default();
        for (index, solid) in solids.iter().enumerate() {
            world.placements.push(solid.placement.clone());
            if solid.collides {
                for piece in pieces(solid) {
                    let collider = Collider::new(index, piece, solid);
                    world.colliders.extend(collider);
                }
            }
        }
        world.rebuild_tree();
        Ok(world)
    }

    fn rebuild_tree(&mut self) {
        let swept_box =
            |collider: &Collider| self.placements[collider.solid].sweep(&collider.bounds);
        self.colliders
            .sort_by_cached_key(|collider| (!swept_box(collider).is_finite(), collider.solid));
        let boxes: Vec<Aabb> = (self.colliders.iter().map(swept_box))
            .take_while(Aabb::is_finite)
            .collect();
        self.bounded_count = boxes.len();
        self.tree = Bvh::new(&boxes, COLLIDERS_PER_LEAF);

        for collider in &mut self.colliders {
            let placement = &self.placements[collider.solid];
            collider.static_pose = placement
                .is_still()
                .then(|| placement.at_time(0.0).pose.then(&collider.pose));
        }
    }

    /// Gives the solid with this index another placement, as when a door is opened.
    ///
    /// # Errors
    /// If there is no such solid, or the placement is invalid. The world is then unchanged.
    pub fn place(&mut self, solid: usize, placement: Placement) -> Result<(), Invalid> {
        placement.check()?;
        if solid >= self.placements.len() {
            let cause = format!("there is no solid {solid} among {}", self.placements.len());
            return Err(Invalid::new("solid", cause, "count from zero"));
        }
        self.placements[solid] = placement;
        self.rebuild_tree();
        Ok(())
    }

    /// The placement that each solid has now.
    #[cfg(feature = "nav")]
    pub(crate) fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// A box that holds, at every time, all the solids that are finite and stay in one region.
    pub fn bounds(&self) -> Option<Aabb> {
        self.tree.nodes().first().map(|root| root.bounds)
    }

    /// The indices of the colliders that are not in the tree, and that every query must try.
    fn unbounded(&self) -> Range<usize> {
        self.bounded_count..self.colliders.len()
    }

    /// Calls `visit` with each collider that may reach into `region`, and its frame at `time`.
    fn visit_near<'a>(
        &'a self,
        region: &Aabb,
        time: f64,
        mut visit: impl FnMut(&'a Collider, Moving),
    ) {
        let mut visit_index = |index: usize| {
            let collider = &self.colliders[index];
            visit(collider, self.collider_frame(collider, time));
        };
        for index in self.unbounded() {
            visit_index(index);
        }
        self.tree
            .walk(|_, bounds| bounds.overlaps(region), visit_index);
    }

    /// Calls `visit` with the colliders whose boxes have a `cost` under `limit`, cheapest first, and
    /// their frames at `time`. It returns the limit for the rest of the search.
    fn visit_cheapest(
        &self,
        mut limit: f32,
        time: f64,
        cost: impl Fn(&Aabb) -> f32,
        mut visit: impl FnMut(&Collider, Moving) -> f32,
    ) {
        let mut visit_index = |index: usize| {
            let collider = &self.colliders[index];
            visit(collider, self.collider_frame(collider, time))
        };
        for index in self.unbounded() {
            limit = visit_index(index);
        }
        self.tree
            .search(limit, |_, bounds| cost(bounds), visit_index);
    }

    #[inline]
    fn collider_frame(&self, collider: &Collider, time: f64) -> Moving {
        if let Some(pose) = collider.static_pose {
            return Moving::still(pose);
        }
        let solid = self.placements[collider.solid].at_time(time);
        let pose = solid.pose.then(&collider.pose);
        Moving {
            pose,
            velocity: solid.velocity_at(pose.position),
            spin: solid.spin,
        }
    }
}

impl Collision for World {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        let region = Aabb::around([capsule.a, capsule.b]).grown(capsule.radius + reach);
        self.visit_near(&region, time, |collider, frame| {
            let local = Capsule {
                a: frame.pose.to_local(capsule.a),
                b: frame.pose.to_local(capsule.b),
                ..*capsule
            };
            collider.contacts(&local, reach, &mut |hit| {
                report(collider.world_hit(&frame, hit));
            });
        });
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        let entry_distance = |bounds: &Aabb| {
            bounds
                .grown(ray.radius)
                .ray_entry(ray.origin, ray.direction)
        };
        let mut length = ray.length;
        let mut first = None;
        self.visit_cheapest(ray.length, time, entry_distance, |collider, frame| {
            let local = Ray {
                origin: frame.pose.to_local(ray.origin),
                direction: frame.pose.rotation.conjugate() * ray.direction,
                length,
                ..*ray
            };
            if let Some(hit) = collider.cast(&local) {
                let hit = collider.world_hit(&frame, hit);
                if ray.filter.stops(&hit, ray.direction) {
                    length = hit.distance;
                    first = Some(hit);
                }
            }
            length
        });
        first
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        let placement = self.placements.get(usize::try_from(surface.0).ok()?)?;
        Some(placement.at_time(time))
    }

    fn depenetration(&self, point: Vec3, time: f64) -> Option<Vec3> {
        let mut offset = None;
        self.visit_near(&Aabb::around([point]), time, |collider, frame| {
            if let Some(local) = collider.depenetration(frame.pose.to_local(point)) {
                offset = Some(frame.pose.rotation * local);
            }
        });
        offset
    }
}
