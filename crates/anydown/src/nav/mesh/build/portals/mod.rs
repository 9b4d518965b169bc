//! Joins polygons whose edges face each other. The same test serves within a chart, between charts
//! and between tiles, so a tile is joined to its neighbours however each of them was cut up.
//!
//! For each edge, the closest kind of join claims its part of the edge first:
//!
//! 1. Edges that touch, or that are a step apart; and then an edge that lies over another polygon.
//! 2. Edges across a crack, if the agent's capsule fits over it.
//! 3. Edges round a corner, and last those round the rim of a sheet.

mod candidates;
mod claims;

use smallvec::SmallVec;

use self::candidates::{Candidate, Edge, INNER_HINGE_REACH, add_candidates};
use self::claims::claim;
use crate::nav::geometry::{Boxes, convex};
use crate::nav::mesh::{Dimensions, Grip, MeshTile, NavMesh, PolygonId, PolygonRef, Portal};
use crate::nav::probe::Probe;
use crate::space::Aabb;

/// A power that cannot turn corners holds the agent to planes whose normals have this cosine.
const SAME_PLANE_COSINE: f32 = 0.999;

/// A polygon with less area than this many square radii may be a scrap that no route needs.
const MAX_SCRAP_AREA: f32 = 2.0;

/// Returns the portals of the tile at `index`, in a form that [`MeshTile::set_portals`] takes. Only
/// the edges that reach into `changed` are joined anew.
pub(in crate::nav) fn build_portals(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    index: usize,
    changed: &Aabb,
) -> TilePortals {
    let tile = &mesh.tiles[index];
    let dimensions = &mesh.dimensions;
    let mut built = TilePortals::default();
    if tile.polygons.is_empty() {
        return built;
    }
    let probe = probe.within(tile.frame);
    let reach = portal_reach(dimensions);
    let is_changed = |polygon: &PolygonRef<'_>| polygon.bounds().overlaps(changed);
    let stale = tile.iter().filter(|(_, polygon)| is_changed(polygon));
    let region = stale
        .fold(Aabb::EMPTY, |bounds, (_, polygon)| {
            bounds.join(&polygon.bounds())
        })
        .grown(reach);
    let mut near = Vec::new();
    let mut boxes = Boxes::default();
    probe
        .survey
        .frame(tile.frame)
        .visit_tiles(&region, |other| {
            mesh.tiles[other].visit_near(&region, |polygon_index| {
                let polygon = mesh.tiles[other].polygon(polygon_index);
                let bounds = polygon.bounds();
                if bounds.overlaps(&region) {
                    boxes.push(&bounds);
                    near.push((
                        PolygonId {
                            tile: other as u16,
                            index: polygon_index,
                        },
                        polygon,
                        bounds,
                    ));
                }
            });
        });

    let mut neighbours: Vec<&(PolygonId, PolygonRef<'_>, Aabb)> = Vec::new();
    let mut candidates = Vec::new();
    for (own_index, polygon) in tile.iter() {
        let id = PolygonId {
            tile: index as u16,
            index: own_index,
        };
        let first = built.portals.len();
        if !is_changed(&polygon) {
            built.portals.extend_from_slice(polygon.portals);
            built.counts.push(polygon.portals.len() as u16);
            continue;
        }
        neighbours.clear();
        let around = polygon.bounds().grown(reach);
        let overlapping = boxes.overlapping(&around).map(|other| &near[other]);
        neighbours.extend(overlapping.filter(|(other_id, other, _)| {
            *other_id != id
                && can_join(dimensions, &polygon, other)
                && is_near_plane(&polygon, other, reach)
                && is_near_plane(other, &polygon, reach)
        }));
        for (edge_index, (from, to)) in convex::edges(polygon.corners).enumerate() {
            let (outward, length) = (to - from).cross(polygon.axis).normalize_and_length();
            if length < dimensions.epsilon() * 0.5 {
                continue;
            }
            let edge = Edge {
                polygon: id,
                from,
                to,
                along: polygon.axis.cross(outward),
                outward,
                length,
            };
            candidates.clear();
            let bounds = Aabb::around([from, to]).grown(polygon.thickness * 2.0);
            if !bounds.overlaps(changed) {
                built.portals.extend(
                    polygon
                        .portals
                        .iter()
                        .filter(|portal| usize::from(portal.edge) == edge_index),
                );
                continue;
            }
            let around = bounds.grown(reach);
            for (other_id, other, _) in neighbours
                .iter()
                .filter(|(_, _, bounds)| bounds.overlaps(&around))
            {
                add_candidates(
                    dimensions,
                    &polygon,
                    &edge,
                    *other_id,
                    other,
                    &mut candidates,
                );
                if candidates
                    .last()
                    .is_some_and(|last: &Candidate| last.is_perfect(dimensions, &polygon, &edge))
                {
                    break;
                }
            }
            candidates.sort_unstable_by(|a: &Candidate, b| {
                a.join
                    .cmp(&b.join)
                    .then(
                        a.offset
                            .length_squared()
                            .total_cmp(&b.offset.length_squared()),
                    )
                    .then(a.to.cmp(&b.to))
            });
            claim(
                &probe,
                mesh,
                &polygon,
                &edge,
                edge_index as u8,
                &candidates,
                &mut built.portals,
            );
        }
        built.counts.push((built.portals.len() - first) as u16);
    }
    built.portals.shrink_to_fit();
    built
}

/// Returns the farthest apart that two edges are joined along any axis, if their heights are not in doubt.
pub(in crate::nav) fn portal_reach(dimensions: &Dimensions) -> f32 {
    let across = dimensions.radius * INNER_HINGE_REACH[1];
    across.max(dimensions.step_height) * std::f32::consts::SQRT_2
}

/// Returns whether `other` comes within `reach` metres of the plane of `polygon`.
#[inline]
fn is_near_plane(polygon: &PolygonRef<'_>, other: &PolygonRef<'_>, reach: f32) -> bool {
    let reach = reach + (polygon.thickness + other.thickness) * 3.0;
    let (lowest, highest) = convex::range(
        other
            .corners
            .iter()
            .map(|&corner| (corner - polygon.corners[0]).dot(polygon.normal)),
    );
    (lowest <= reach) & (highest >= -reach)
}

fn can_join(dimensions: &Dimensions, a: &PolygonRef<'_>, b: &PolygonRef<'_>) -> bool {
    dimensions.grip == Grip::Everywhere
        || (a.is_floor() && b.is_floor())
        || (!a.is_floor() && !b.is_floor() && a.axis.dot(b.axis) > SAME_PLANE_COSINE)
}

#[derive(Default)]
pub(in crate::nav) struct TilePortals {
    portals: Vec<Portal>,
    /// The number that each polygon has.
    counts: Vec<u16>,
}

impl MeshTile {
    /// Replaces the tile's portals, and returns whether that has changed its regions.
    pub(in crate::nav) fn set_portals(
        &mut self,
        own_index: usize,
        dimensions: &Dimensions,
        built: TilePortals,
    ) -> bool {
        let mut first = 0;
        for (polygon, count) in self.polygons.iter_mut().zip(built.counts) {
            polygon.first_portal = first;
            polygon.portal_count = count;
            first += u32::from(count);
        }
        self.portals = built.portals;
        self.mark_detours(own_index as u16, dimensions);
        self.find_regions(own_index as u16)
    }

    /// Marks the portals that a search need not take unless its goal is just beyond them.
    fn mark_detours(&mut self, own_index: u16, dimensions: &Dimensions) {
        let max_area = dimensions.radius * dimensions.radius * MAX_SCRAP_AREA;
        for index in 0..self.polygons.len() as u16 {
            let own = PolygonId {
                tile: own_index,
                index,
            };
            let polygon = self.polygon(index);
            let is_detour = |portal: &Portal| {
                if portal.to.tile != own_index {
                    return false;
                }
                let beyond = self.polygon(portal.to.index);
                let is_beside =
                    |id: PolygonId| polygon.portals.iter().any(|portal| portal.to == id);
                let mut onward = beyond.portals.iter().filter(|onward| onward.to != own);
                onward.clone().next().is_none()
                    || (onward.all(|onward| {
                        is_beside(onward.to)
                            && onward.to.tile == own_index
                            && self.polygon(onward.to.index).terrain == beyond.terrain
                    }) && convex::area_vector(beyond.corners).length() * 0.5 < max_area)
            };
            let marks = SmallVec::<[bool; 16]>::from_iter(polygon.portals.iter().map(is_detour));
            let first = polygon.first_portal as usize;
            for (portal, mark) in self.portals[first..].iter_mut().zip(marks) {
                portal.is_detour = mark;
            }
        }
    }

    /// Returns the box within which a change to another tile's polygons can change this tile's portals.
    pub(in crate::nav) fn portal_reach(&self, dimensions: &Dimensions) -> Aabb {
        self.bounds().grown(portal_reach(dimensions))
    }
}
