//! Follows a change of gravity without cutting the mesh again.
//!
//! An agent that can be on every surface has much the same polygons under any gravity. Only which of
//! them are floors changes, and that takes a few samples of the field for each.

use glam::Vec3;
use rayon::prelude::*;

use super::{Dimensions, Gait, MeshTile, NavMesh, PolygonRef};
use crate::nav::probe::Probe;
use crate::nav::survey::Change;
use crate::nav::zones::{ZoneKind, Zones};
use crate::space::Aabb;

/// A polygon that is more than this many radii across has gravity sampled at its corners too.
const MAX_SINGLE_SAMPLE_RADII: f32 = 60.0;
/// Gravity differs over a polygon if the ups at two of its points have less than this cosine.
const MIN_EVEN_COSINE: f32 = 0.8;

impl NavMesh {
    /// Labels each polygon as a floor or not, and returns the regions that must be rebuilt instead:
    /// the wards, where only floors have polygons, and the polygons that are now only partly floor.
    pub(in crate::nav) fn relabel(&mut self, probe: &Probe<'_>, zones: &Zones<'_>) -> Vec<Change> {
        let dimensions = self.dimensions;
        let uneven = self
            .tiles
            .par_iter_mut()
            .flat_map_iter(|tile| tile.relabel(&probe.within(tile.frame), &dimensions));
        let mut changes: Vec<Change> = uneven.collect();
        for zone in zones
            .near(Aabb::EVERYWHERE)
            .filter(|zone| matches!(zone.kind, ZoneKind::Ward | ZoneKind::Water))
        {
            changes.extend(
                probe
                    .survey
                    .changes_in(probe.level, zone.bounds, probe.time),
            );
        }
        changes
    }
}

impl MeshTile {
    fn relabel(&mut self, probe: &Probe<'_>, dimensions: &Dimensions) -> Option<Change> {
        let mut uneven = Aabb::EMPTY;
        for index in 0..self.polygons.len() as u16 {
            let polygon = self.polygon(index);
            let is_floor = holds(probe, dimensions, &polygon).unwrap_or_else(|| {
                uneven = uneven.join(&Aabb::around([polygon.center()]));
                false
            });
            let polygon = &mut self.polygons[usize::from(index)];
            polygon.terrain.gait = match (is_floor, polygon.built_gait) {
                (true, Gait::Cling) => Gait::Walk,
                (true, gait) => gait,
                (false, Gait::Walk | Gait::Cling) => Gait::Cling,
                (false, _) => Gait::Closed,
            };
        }
        uneven.is_finite().then_some(Change {
            frame: self.frame,
            region: uneven,
        })
    }
}

/// Returns whether the field holds an agent to a polygon, or `None` if it does to only a part.
fn holds(probe: &Probe<'_>, dimensions: &Dimensions, polygon: &PolygonRef<'_>) -> Option<bool> {
    let center = polygon.center();
    let up_at =
        |point: Vec3| probe.up(point + polygon.normal * (dimensions.radius + polygon.thickness));
    let is_floor = |up: Vec3| up.dot(polygon.normal) >= dimensions.min_floor_cosine;
    let up = up_at(center);
    let differs = |&corner: &Vec3| {
        let other = up_at(corner.move_towards(center, dimensions.radius));
        is_floor(other) != is_floor(up) && other.dot(up) < MIN_EVEN_COSINE
    };
    let is_large =
        polygon.bounds().size().max_element() > dimensions.radius * MAX_SINGLE_SAMPLE_RADII;
    (!is_large || !polygon.corners.iter().any(differs)).then_some(is_floor(up))
}
