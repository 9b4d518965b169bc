//! Ways into the air from an island on which no voxel has a landing.
//!
//! The octree is coarse, so it can miss a small island, such as a floating hut or the part of a tower
//! between two wards. A search that finds its ends apart looks for such ways round each of them.

use rustc_hash::FxHashSet;

use super::Context;
use crate::nav::air::{Air, Gate};
use crate::nav::geometry::convex;
use crate::nav::mesh::{Location, PolygonId};
use crate::nav::path::lifted;

/// The flood fill from an end stops after this many polygons.
const MAX_POLYGONS: usize = 600;
/// This many of the largest are tried, each with this many voxels, until there are this many outlets.
const MAX_TRIED: usize = 40;
const MAX_CASTS: usize = 3;
const MAX_OUTLETS: usize = 3;

/// Returns the polygons round `start`, with the largest first.
fn polygons_round(context: &Context<'_>, start: PolygonId) -> Vec<(f32, PolygonId)> {
    let area = |id: PolygonId| convex::area_vector(context.mesh.polygon(id).corners).length();
    let mut seen = FxHashSet::from_iter([start]);
    let mut found = vec![(area(start), start)];
    let mut next = 0;
    while next < found.len() && found.len() < MAX_POLYGONS {
        for portal in context.mesh.polygon(found[next].1).portals {
            if seen.insert(portal.to) {
                found.push((area(portal.to), portal.to));
            }
        }
        next += 1;
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found
}

/// Returns gates between the still island that has `start`, and air that is not yet joined to it.
pub(super) fn outlets(context: &Context<'_>, air: &Air, start: PolygonId) -> Vec<Gate> {
    let Context { mesh, probe, .. } = context;
    let islands = context.islands();
    let island = islands.of_polygon(mesh, start);
    let radius = mesh.dimensions.radius;
    let outlet = |(_, id): (f32, PolygonId)| {
        let polygon = mesh.polygon(id);
        let mut voxels = air.leaves_near(polygon.center(), radius);
        voxels.retain(|&(_, voxel)| {
            let offset = air.voxels[voxel as usize].center - polygon.center();
            islands.of_air(air.part_of(voxel)) != island && offset.dot(polygon.axis) > 0.0
        });
        if voxels.is_empty() || polygon.terrain.is_warded {
            return None;
        }
        let landing = mesh.grounded(
            probe,
            Location {
                polygon: id,
                point: polygon.center(),
            },
        );
        let (point, clearance) = lifted(context, landing.point, polygon.axis);
        let (_, voxel) = voxels.into_iter().take(MAX_CASTS).find(|&(_, voxel)| {
            let center = air.voxels[voxel as usize].center;
            context.flight_toll(point, center).is_finite()
                && probe.cast(point, center - point, radius).is_none()
        })?;
        Some(Gate::outlet(point, clearance, landing, voxel))
    };
    let largest = polygons_round(context, start).into_iter().take(MAX_TRIED);
    largest.filter_map(outlet).take(MAX_OUTLETS).collect()
}
