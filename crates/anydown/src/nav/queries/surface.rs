//! The nearest point of a mesh, and raycasts along it.

use glam::Vec3;

use crate::Level;
use crate::nav::mesh::{Location, PolygonId, PolygonRef};
use crate::nav::search::{Context, End};
use crate::nav::survey::WORLD;
use crate::nav::{Navigation, Request};

/// A search for the nearest polygon looks this many radii away first, and then this many times farther each time.
const FIRST_REACH_RADII: f32 = 8.0;
const REACH_GROWTH: f32 = 4.0;

/// Where a raycast along the surface ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// The farthest point that the agent gets to.
    pub position: Vec3,
    /// The normal of the wall or the ledge that stops it, pointing back along the ground. With `None`,
    /// nothing does, and `position` is at the target, or straight above or below it.
    pub normal: Option<Vec3>,
}

impl Context<'_> {
    /// Returns the nearest location to `point` on a polygon that `accepts` allows, however far that is.
    pub(in crate::nav) fn nearest_location(
        &self,
        point: Vec3,
        accepts: impl Fn(PolygonId, &PolygonRef<'_>) -> bool,
    ) -> Option<Location> {
        let bounds = self.probe.survey.bounds;
        let farthest = (bounds.distance(point) + bounds.size().length()) * REACH_GROWTH;
        let is_allowed = |id: PolygonId, polygon: &PolygonRef<'_>| {
            self.pace(polygon).is_finite() && accepts(id, polygon)
        };
        let mut reach = self.mesh.dimensions.radius * FIRST_REACH_RADII;
        while reach < farthest && farthest.is_finite() {
            if let Some((location, _)) =
                self.mesh
                    .nearest_anywhere(&self.probe, point, reach, is_allowed)
            {
                return Some(self.mesh.grounded(&self.probe, location));
            }
            reach *= REACH_GROWTH;
        }
        None
    }
}

impl Navigation {
    /// Returns the point of the agent's mesh that is nearest to `request.to`, whether or not it can be reached.
    pub fn nearest_point(&self, level: &Level, request: &Request) -> Option<Vec3> {
        let context = Context::new(self, level, request)?;
        let location = context.nearest_location(request.to, |_, _| true)?;
        Some(context.mesh.to_world(&context.probe, &location))
    }

    /// Walks straight along the surface from `request.from` toward `request.to`, and returns where that
    /// ends. It stops at walls, ledges, corners and forbidden areas, and takes no link.
    ///
    /// Returns `None` if the start is not on the mesh, or the target is not finite.
    pub fn raycast(&self, level: &Level, request: &Request) -> Option<SurfaceHit> {
        let context = Context::new(self, level, request).filter(|_| request.to.is_finite())?;
        let Context { mesh, probe, .. } = &context;
        let End::Surface(start) = context.end(request.from).ok()? else {
            return None;
        };
        let frame = mesh.frame_of(&start);
        let target = probe.convert(request.to, WORLD, frame);
        let end = mesh.raycast(start, target, |crossing, _| {
            context.pace(&mesh.polygon(crossing.portal.to)).is_finite()
        });
        Some(SurfaceHit {
            position: mesh.to_world(probe, &mesh.grounded(probe, end.location)),
            normal: end
                .wall_normal
                .map(|normal| probe.frame_pose(frame).rotation * normal),
        })
    }
}
