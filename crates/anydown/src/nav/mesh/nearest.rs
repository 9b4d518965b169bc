//! Finds the polygon that a point means.

use glam::Vec3;

use super::{NavMesh, PolygonId, PolygonRef};
use crate::nav::probe::Probe;
use crate::nav::survey::{Survey, WORLD};
use crate::space::Aabb;

/// A point behind a polygon counts as this many times farther from it than one in front.
const BEHIND_FACTOR: f32 = 2.0;
/// A floor is preferred to another surface that is up to this many radii closer.
const FLOOR_PREFERENCE_RADII: f32 = 0.3;

/// A point on a polygon, in the coordinates of that polygon's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Location {
    pub(in crate::nav) polygon: PolygonId,
    pub(in crate::nav) point: Vec3,
}

impl NavMesh {
    /// Returns the closest location to a point of `frame` on a polygon that `accepts` allows, and
    /// its distance, if that is at most `reach` metres.
    pub(in crate::nav) fn nearest(
        &self,
        survey: &Survey,
        frame: u16,
        point: Vec3,
        mut reach: f32,
        accepts: impl Fn(PolygonId, &PolygonRef<'_>) -> bool,
    ) -> Option<(Location, f32)> {
        let mut best = None;
        let region = Aabb::around([point]).grown(reach);
        survey.frame(frame).visit_tiles(&region, |tile_index| {
            let tile = &self.tiles[tile_index];
            let limit = reach * reach;
            let visit = |index: usize| {
                let id = PolygonId {
                    tile: tile_index as u16,
                    index: index as u16,
                };
                let polygon = tile.polygon(id.index);
                let closest = polygon.closest_point(point);
                let distance = self.weighted_distance(&polygon, point - closest);
                if distance < reach && accepts(id, &polygon) {
                    reach = distance;
                    best = Some((
                        Location {
                            polygon: id,
                            point: closest,
                        },
                        distance,
                    ));
                }
                reach * reach
            };
            tile.tree
                .search(limit, |_, bounds| bounds.distance_squared(point), visit);
        });
        best
    }

    fn weighted_distance(&self, polygon: &PolygonRef<'_>, offset: Vec3) -> f32 {
        let height = offset.dot(polygon.axis);
        let off_ground = (height.abs() - polygon.thickness).max(0.0)
            * if height < 0.0 { BEHIND_FACTOR } else { 1.0 };
        let aside_squared = (offset.length_squared() - height * height).max(0.0);
        let is_behind = height < -self.dimensions.epsilon();
        let penalty = if polygon.is_floor() {
            0.0
        } else {
            self.dimensions.radius * FLOOR_PREFERENCE_RADII * if is_behind { 3.0 } else { 1.0 }
        };
        (aside_squared + off_ground * off_ground).sqrt()
            + penalty
            + if polygon.is_back {
                self.dimensions.epsilon()
            } else {
                0.0
            }
    }

    /// Does as [`Self::nearest`] does for a point in the world, in every frame.
    pub(in crate::nav) fn nearest_anywhere(
        &self,
        probe: &Probe<'_>,
        point: Vec3,
        mut reach: f32,
        accepts: impl Fn(PolygonId, &PolygonRef<'_>) -> bool,
    ) -> Option<(Location, f32)> {
        let mut best = None;
        for (index, frame) in (0..).zip(&probe.survey.frames) {
            let local = if index == WORLD {
                point
            } else {
                probe.frame_pose(index).to_local(point)
            };
            if frame
                .bounds
                .is_some_and(|bounds| bounds.distance_squared(local) <= reach * reach)
                && let Some((location, distance)) =
                    self.nearest(probe.survey, index, local, reach, &accepts)
            {
                reach = distance;
                best = Some((location, distance));
            }
        }
        best
    }

    /// Returns the location of a point on the ground of `frame`, whose normal is `normal`.
    pub(in crate::nav) fn locate(
        &self,
        survey: &Survey,
        frame: u16,
        point: Vec3,
        normal: Vec3,
    ) -> Option<Location> {
        /// The point may be in the margin of a wall or a ledge, and up to this many radii off the mesh.
        const REACH_RADII: f32 = 1.8;
        /// The least cosine between the polygon's axis and the ground's normal.
        const MIN_COSINE: f32 = 0.3;
        let faces = |_, polygon: &PolygonRef<'_>| polygon.axis.dot(normal) > MIN_COSINE;
        Some(
            self.nearest(
                survey,
                frame,
                point,
                self.dimensions.radius * REACH_RADII,
                faces,
            )?
            .0,
        )
    }

    pub(in crate::nav) fn frame_of(&self, location: &Location) -> u16 {
        self.tile(location.polygon).frame
    }

    pub(in crate::nav) fn to_world(&self, probe: &Probe<'_>, location: &Location) -> Vec3 {
        probe.convert(location.point, self.frame_of(location), WORLD)
    }

    /// Returns `location` moved along its polygon's axis onto the real ground, if that is uneven.
    pub(in crate::nav) fn grounded(&self, probe: &Probe<'_>, location: Location) -> Location {
        let polygon = self.polygon(location.polygon);
        if polygon.thickness <= self.dimensions.epsilon() {
            return location;
        }
        let reach = polygon.axis * (polygon.thickness * 2.0 + self.dimensions.epsilon());
        let hit =
            probe
                .within(self.frame_of(&location))
                .cast(location.point + reach, reach * -2.0, 0.0);
        Location {
            point: hit
                .filter(|hit| hit.distance > 0.0)
                .map_or(location.point, |hit| hit.point),
            ..location
        }
    }
}
