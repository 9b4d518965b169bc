//! Builds the mesh of one tile from the survey's faces. Nothing is rasterized, so the cost follows
//! the number of faces, and a gap is as wide in the mesh as it is in the level.
//!
//! 1. [`walkable`]: find the sides of faces that the agent can be on, and its axis on each.
//! 2. [`edges`]: find where the ground goes on beyond each edge, and where there is a ledge.
//! 3. [`charts`]: group neighbouring sides into height fields.
//! 4. [`footprints`]: project everything that the agent would touch onto each chart, grown by its radius.
//! 5. [`partition`]: cut each chart into convex pieces round the footprints, and [`merge`] them again.
//! 6. [`polygons`]: lift the pieces back onto the ground.
//! 7. [`portals`]: join the polygons whose edges face each other, across charts and tiles.
//!
//! After a change, steps 4 to 7 run only for the charts that it reaches: see [`reuse`].

mod charts;
mod edges;
mod footprints;
mod merge;
mod partition;
mod polygons;
mod portals;
mod reuse;
mod terrain;
mod walkable;

use glam::Vec3;

pub(in crate::nav) use self::portals::{build_portals, portal_reach};
pub(in crate::nav) use self::reuse::{CutChart, Rebuilt};
use self::walkable::Walkables;
use super::{Dimensions, MeshTile};
use crate::nav::geometry::Boxes;
use crate::nav::probe::Probe;
use crate::nav::survey::Face;
use crate::nav::zones::Zones;
use crate::space::Aabb;

/// A face in or near the tile that is being built.
struct NearFace<'a> {
    face: &'a Face,
    corners: &'a [Vec3],
    is_own: bool,
    /// The direction in which it can be passed through.
    one_way: Option<Vec3>,
}

/// What every stage of a tile's build reads.
struct Site<'a> {
    dimensions: &'a Dimensions,
    /// The probe of the tile's frame.
    probe: Probe<'a>,
    zones: &'a Zones<'a>,
    /// The box round the tile's own faces.
    bounds: Aabb,
    /// The faces that an agent in the tile could touch.
    faces: Vec<NearFace<'a>>,
    face_boxes: Boxes,
}

impl<'a> Site<'a> {
    fn new(
        probe: &Probe<'a>,
        zones: &'a Zones<'a>,
        dimensions: &'a Dimensions,
        index: usize,
    ) -> Self {
        let survey = probe.survey;
        let tile = &survey.tiles[index];
        let bounds = tile.faces.bounds();
        let region = bounds.grown(dimensions.standing_height + dimensions.radius);
        let mut faces = Vec::new();
        survey.frame(tile.frame).visit_tiles(&region, |other| {
            for (face, corners) in survey.tiles[other].faces.iter() {
                if face.bounds.overlaps(&region) && dimensions.blockers.includes(survey, face.owner)
                {
                    let one_way = survey.record(face.owner).and_then(|record| record.one_way);
                    faces.push(NearFace {
                        face,
                        corners,
                        is_own: other == index,
                        one_way,
                    });
                }
            }
        });
        let face_boxes = faces.iter().map(|near| near.face.bounds).collect();
        Self {
            dimensions,
            probe: probe.within(tile.frame),
            zones,
            bounds,
            faces,
            face_boxes,
        }
    }
}

/// Builds the polygons of the tile at `index`. Those of `old` are kept for each
/// chart that is as it was and that none of the `changed` regions reaches.
pub(in crate::nav) fn build_polygons(
    probe: &Probe<'_>,
    zones: &Zones<'_>,
    dimensions: &Dimensions,
    index: usize,
    old: &MeshTile,
    changed: &[Aabb],
) -> Rebuilt {
    let mut tile = MeshTile {
        frame: old.frame,
        ..MeshTile::default()
    };
    if probe.survey.tiles[index].faces.len() == 0 {
        return Rebuilt::new(tile, old, changed);
    }
    let site = Site::new(probe, zones, dimensions, index);
    let walkables = Walkables::find(&site);
    let edges = edges::find(&site, &walkables);
    let charts = charts::grow(&site, &walkables, &edges);
    let mut footprints = footprints::Footprints::default();
    let matches = reuse::match_charts(old, &walkables, &edges, &charts);
    for (chart, matched) in charts.charts.iter().zip(matches) {
        let is_changed = changed.iter().any(|region| region.overlaps(&chart.bounds));
        if let Some(polygons) = matched.polygons.filter(|_| !is_changed) {
            tile.copy_polygons(old, polygons);
        } else {
            footprints.collect(&site, &walkables, &edges, &charts, chart);
            let pieces = partition::partition(&site, chart, &mut footprints);
            let pieces = merge::merge(pieces, dimensions.epsilon());
            for piece in pieces
                .iter()
                .filter(|piece| !polygons::is_buried(&site, chart, &piece.corners))
            {
                polygons::add(
                    &mut tile,
                    &site,
                    &charts,
                    chart,
                    &piece.corners,
                    piece.terrain,
                );
            }
        }
        tile.end_chart(matched.signature);
    }
    Rebuilt::new(tile, old, changed)
}
