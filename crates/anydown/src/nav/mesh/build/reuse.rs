//! Keeps what a change has left alone, since cutting and joining polygons is most of a tile's build.
//!
//! 1. Charts are grown afresh. One that the tile had before, by a hash of its sides, is not cut again
//!    unless the change reaches it.
//! 2. A polygon that comes out as it was keeps its portals, unless the change reaches them.

use std::hash::Hasher;
use std::ops::Range;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;

use super::charts::{Chart, Charts};
use super::edges::Edges;
use super::walkable::Walkables;
use crate::nav::mesh::{MeshTile, Polygon, PolygonRef};
use crate::space::Aabb;
use crate::space::bvh::Bvh;

const POLYGONS_PER_LEAF: usize = 4;

/// A hash of a chart, in halves so that a [`CutChart`] needs no padding.
type Signature = [u32; 2];

/// What a tile remembers of one of its charts.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct CutChart {
    signature: Signature,
    /// The index after that of its last polygon.
    end: u16,
}

/// A new chart, as compared with the old tile.
pub(super) struct Match {
    pub(super) signature: Signature,
    /// Its polygons in the old tile, if that had the same chart among the same neighbours.
    pub(super) polygons: Option<Range<u16>>,
}

fn signature(walkables: &Walkables, chart: &Chart) -> Signature {
    let mut hasher = FnvHasher::default();
    for member in &chart.members {
        let side = &walkables.all[member.walkable];
        hasher.write_u8(u8::from(side.is_floor));
        for vector in side.corners.iter().chain([&side.axis]) {
            hasher.write(vector.to_array().map(f32::to_le_bytes).as_flattened());
        }
    }
    let hash = hasher.finish();
    [hash as u32, (hash >> 32) as u32]
}

pub(super) fn match_charts(
    old: &MeshTile,
    walkables: &Walkables,
    edges: &Edges,
    charts: &Charts,
) -> Vec<Match> {
    let mut old_polygons = FxHashMap::default();
    let mut start = 0;
    for chart in &old.charts {
        // Of two charts that are the same, the order decides which has the polygons.
        old_polygons
            .entry(chart.signature)
            .and_modify(|polygons| *polygons = None)
            .or_insert(Some(start..chart.end));
        start = chart.end;
    }
    let mut matches = Vec::from_iter(charts.charts.iter().map(|chart| {
        let signature = signature(walkables, chart);
        Match {
            signature,
            polygons: old_polygons.remove(&signature).flatten(),
        }
    }));
    // Ground that two charts share goes to the earlier one, which a change to either can alter.
    let is_new = Vec::from_iter(matches.iter().map(|matched| matched.polygons.is_none()));
    for chart in &charts.charts {
        let contacts = chart
            .members
            .iter()
            .flat_map(|member| edges.contacts_of(member.walkable));
        for other in contacts.filter_map(|contact| charts.chart_of[contact.other]) {
            if is_new[other] != is_new[chart.index] {
                matches[other].polygons = None;
                matches[chart.index].polygons = None;
            }
        }
    }
    matches
}

/// A tile that has been built again.
pub(in crate::nav) struct Rebuilt {
    /// Each polygon that the old tile had too has its old portals, with their old indices.
    pub(in crate::nav) tile: MeshTile,
    /// The new index of each of those.
    pub(in crate::nav) new_indices: Vec<Option<u16>>,
    /// The box round the changes, the polygons that have gone, and those that are new.
    pub(in crate::nav) changed: Aabb,
}

impl Rebuilt {
    /// Compares the polygons of `tile` with those of `old`, after a change in these regions.
    pub(super) fn new(mut tile: MeshTile, old: &MeshTile, regions: &[Aabb]) -> Self {
        tile.polygons.shrink_to_fit();
        tile.corners.shrink_to_fit();
        tile.charts.shrink_to_fit();
        let boxes = Vec::from_iter(tile.iter().map(|(_, polygon)| polygon.bounds()));
        tile.tree = Bvh::new(&boxes, POLYGONS_PER_LEAF);

        let key = |polygon: &PolygonRef<'_>| {
            (polygon.center() + polygon.axis)
                .to_array()
                .map(f32::to_bits)
        };
        let mut old_indices =
            FxHashMap::from_iter(old.iter().map(|(index, polygon)| (key(&polygon), index)));
        let mut new_indices = vec![None; old.polygons.len()];
        let mut changed = Aabb::EMPTY;
        for (index, bounds) in (0..).zip(&boxes) {
            let polygon = tile.polygon(index);
            let is_same = |&old_index: &u16| {
                let other = old.polygon(old_index);
                other.corners == polygon.corners
                    && other.thickness == polygon.thickness
                    && other.terrain == polygon.terrain
            };
            let Some(old_index) = old_indices.remove(&key(&polygon)).filter(is_same) else {
                changed = changed.join(bounds);
                continue;
            };
            new_indices[usize::from(old_index)] = Some(index);
            let portals = old.polygon(old_index).portals;
            tile.polygons[usize::from(index)].first_portal = tile.portals.len() as u32;
            tile.polygons[usize::from(index)].portal_count = portals.len() as u16;
            tile.portals.extend_from_slice(portals);
        }
        for ((_, polygon), _) in old
            .iter()
            .zip(&new_indices)
            .filter(|(_, new)| new.is_none())
        {
            changed = changed.join(&polygon.bounds());
        }
        // A solid can block a portal between two polygons that it does not change.
        for region in regions
            .iter()
            .filter(|region| region.overlaps(&tile.bounds()))
        {
            changed = changed.join(&region.meet(&tile.bounds()));
        }
        Self {
            tile,
            new_indices,
            changed,
        }
    }
}

impl MeshTile {
    /// Adds some polygons of another tile, without their portals.
    pub(super) fn copy_polygons(&mut self, other: &Self, indices: Range<u16>) {
        for index in indices.take(usize::from(u16::MAX) - self.polygons.len()) {
            let polygon = other.polygon(index);
            self.polygons.push(Polygon {
                first_corner: self.corners.len() as u32,
                first_portal: 0,
                portal_count: 0,
                ..*polygon
            });
            self.corners.extend_from_slice(polygon.corners);
        }
    }

    /// Records that the polygons since the last call are those of the chart with this signature.
    pub(super) fn end_chart(&mut self, signature: Signature) {
        self.charts.push(CutChart {
            signature,
            end: self.polygons.len() as u16,
        });
    }

    /// Points the portals into the tile at `rebuilt` to its new indices, and drops those to polygons that have gone.
    pub(in crate::nav) fn renumber_portals(&mut self, rebuilt: u16, new_indices: &[Option<u16>]) {
        let mut kept = Vec::with_capacity(self.portals.len());
        for polygon in &mut self.polygons {
            let old =
                &self.portals[polygon.first_portal as usize..][..usize::from(polygon.portal_count)];
            let first = kept.len();
            kept.extend(old.iter().copied().filter_map(|mut portal| {
                if portal.to.tile == rebuilt {
                    portal.to.index = new_indices[usize::from(portal.to.index)]?;
                }
                Some(portal)
            }));
            polygon.first_portal = first as u32;
            polygon.portal_count = (kept.len() - first) as u16;
        }
        self.portals = kept;
    }
}
