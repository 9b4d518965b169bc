//! A raycast along the mesh: a straight walk from polygon to polygon, until an edge has no portal.

use glam::Vec3;

use super::{Location, NavMesh, PolygonId, Portal, PortalKind};
use crate::nav::geometry::convex;

/// A walk gives up after this many polygons, so that slivers cannot trap it in a loop.
const MAX_POLYGONS: usize = 4096;

/// A pass through a portal.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Crossing {
    pub(in crate::nav) from: PolygonId,
    pub(in crate::nav) portal: Portal,
}

/// Where a raycast along the mesh ends.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct RayEnd {
    pub(in crate::nav) location: Location,
    /// The normal of the edge that stopped it, pointing back into the mesh. With `None`, the ray
    /// has come level with its target, though that may be on a storey above or below.
    pub(in crate::nav) wall_normal: Option<Vec3>,
}

impl NavMesh {
    /// Walks from `start` toward `target`. It goes through a portal only if `passes` accepts that
    /// crossing and the point at which it is made. It never goes round a hinge.
    pub(in crate::nav) fn raycast(
        &self,
        start: Location,
        target: Vec3,
        mut passes: impl FnMut(Crossing, Vec3) -> bool,
    ) -> RayEnd {
        let tolerance = self.dimensions.epsilon();
        let mut here = start;
        let mut previous = start.polygon;
        for _ in 0..MAX_POLYGONS {
            let polygon = self.polygon(here.polygon);
            let travel = target - here.point;
            let mut exit = None;
            let mut nearest = 1.0;
            for (index, (from, to)) in convex::edges(polygon.corners).enumerate() {
                let outward = (to - from).cross(polygon.axis);
                let rate = travel.dot(outward);
                let room = (from - here.point).dot(outward);
                let overshoot = rate - room;
                // A ray along an edge, or one that ends on it, is not stopped by it.
                let goes_beyond =
                    || overshoot * overshoot > tolerance * tolerance * outward.length_squared();
                if rate > 0.0 && room < nearest * rate && goes_beyond() {
                    nearest = room / rate;
                    exit = Some((index, outward));
                }
            }
            let Some((edge, outward)) = exit else {
                here.point = polygon.on_plane(target);
                return RayEnd {
                    location: here,
                    wall_normal: None,
                };
            };
            let (from, to) = convex::edge(polygon.corners, edge);
            let along = polygon.axis.cross(outward);
            let length_squared = along.length_squared();
            let fraction =
                (here.point + travel * nearest.max(0.0) - from).dot(along) / length_squared;
            here.point = from + (to - from) * fraction.clamp(0.0, 1.0);

            let slack = tolerance * 2.0 / length_squared.sqrt();
            let mut chosen = None;
            let mut least_miss = slack;
            for portal in polygon.portals {
                let miss = (portal.start - fraction).max(fraction - portal.end);
                if usize::from(portal.edge) == edge
                    && portal.kind != PortalKind::Hinge
                    && portal.to != previous
                    && miss < least_miss
                {
                    least_miss = miss;
                    chosen = Some(*portal);
                }
            }
            match chosen {
                Some(portal)
                    if passes(
                        Crossing {
                            from: here.polygon,
                            portal,
                        },
                        here.point,
                    ) =>
                {
                    previous = std::mem::replace(&mut here.polygon, portal.to);
                }
                _ => {
                    return RayEnd {
                        location: here,
                        wall_normal: Some(-outward.normalize()),
                    };
                }
            }
        }
        RayEnd {
            location: here,
            wall_normal: Some((here.point - target).normalize_or_zero()),
        }
    }
}
