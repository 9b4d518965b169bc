//! Joins polygons whose edges face each other. The same test serves within a chart, between charts
//! and between tiles, so a tile is joined to its neighbours however each of them was cut up.
//!
//! For each edge, the closest kind of join claims its part of the edge first:
//!
//! 1. Edges that touch, or that are a step apart.
//! 2. Edges across a crack, if the agent's capsule fits over it.
//! 3. Edges round a corner, and last those round the rim of a sheet.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use crate::nav::geometry::{Boxes, Span, Spans, convex};
use crate::nav::mesh::{
    Dimensions, Grip, Location, MeshTile, NavMesh, PolygonId, PolygonRef, Portal, PortalKind,
};
use crate::nav::probe::Probe;
use crate::space::Aabb;

/// Two polygons whose axes have less than this cosine (35°) meet at a hinge.
const HINGE_COSINE: f32 = 0.82;
/// An inner corner can be got round if the axes have at least this cosine.
const MIN_INNER_HINGE_COSINE: f32 = -0.5;
/// Two polygons whose axes have less than this cosine are the two sides of a sheet.
const RIM_COSINE: f32 = -0.9;
/// A power that cannot turn corners holds the agent to planes whose normals have this cosine.
const SAME_PLANE_COSINE: f32 = 0.999;
/// Two edges face each other if their directions have less than this cosine (155°).
const FACING_COSINE: f32 = -0.9;
/// The following distances between two edges are in radii. They touch if the gap is in this range.
const TOUCHING_GAP: [f32; 2] = [-0.6, 0.25];
/// This is the widest crack, with room for the error of the polygons.
const MAX_GAP: f32 = 1.25;
/// Round an outer corner, they are at most this far apart along each axis.
const OUTER_HINGE_REACH: f32 = 0.7;
/// At an inner corner, each is kept up to a radius from the other's surface.
const INNER_HINGE_REACH: [f32; 2] = [-0.35, 1.35];
/// The capsule that tests a crack has this fraction of the agent's radius.
const TEST_RADIUS_FRACTION: f32 = 0.96;
/// Two edges that seem more than this fraction of the agent's height apart have their real heights looked up.
const MAX_TRUSTED_RISE_FRACTION: f32 = 0.3;

/// A polygon with less area than this many square radii may be a scrap that no route needs.
const MAX_SCRAP_AREA: f32 = 2.0;

/// A portal between edges that do not touch must be this many times as long as the shortest of all.
const MIN_LOOSE_LENGTH_FACTOR: f32 = 6.0;

/// The kinds of join, in the order in which they claim an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Join {
    Touching,
    Crack,
    Hinge,
    Rim,
}

struct Candidate {
    join: Join,
    to: PolygonId,
    span: Span,
    /// The vector from the middle of the span to the other edge.
    offset: Vec3,
}

impl Candidate {
    /// Returns whether this lies along all of the edge, so that no other needs to be looked for.
    fn is_perfect(&self, dimensions: &Dimensions, polygon: &PolygonRef<'_>, edge: &Edge) -> bool {
        let tolerance = dimensions.epsilon() * 0.5;
        (self.join == Join::Touching || (self.join == Join::Hinge && !polygon.is_floor()))
            && (1.0 - self.span.length()) * edge.length < tolerance
            && self.offset.length_squared() < tolerance * tolerance
    }
}

/// An edge of the polygon that is being joined.
struct Edge {
    polygon: PolygonId,
    from: Vec3,
    to: Vec3,
    /// The unit vectors along the edge and out of the polygon, at right angles to the axis.
    along: Vec3,
    outward: Vec3,
    length: f32,
}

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
    let reach = reach(dimensions);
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
fn reach(dimensions: &Dimensions) -> f32 {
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

/// Adds the ways in which `edge` can be joined to an edge of `other`.
#[inline]
fn add_candidates(
    dimensions: &Dimensions,
    polygon: &PolygonRef<'_>,
    edge: &Edge,
    to: PolygonId,
    other: &PolygonRef<'_>,
    candidates: &mut Vec<Candidate>,
) {
    let doubt = (polygon.thickness + other.thickness) * 2.0;
    let reach = dimensions.radius * INNER_HINGE_REACH[1]
        + if polygon.axis == other.axis {
            0.0
        } else {
            doubt
        };
    let place = |corner: Vec3| {
        Vec2::new(
            (corner - edge.from).dot(edge.along),
            (corner - edge.from).dot(edge.outward),
        )
    };
    let mut other_to = other.corners[other.corners.len() - 1];
    let mut to_place = place(other_to);
    for &corner in other.corners {
        let other_from = std::mem::replace(&mut other_to, corner);
        let from_place = std::mem::replace(&mut to_place, place(corner));
        let [start, end] = [to_place.x, from_place.x];
        // Most pairs of edges fail here, and `&` makes that one branch.
        let is_near = (start < end)
            & (end > 0.0)
            & (start < edge.length)
            & ((to_place.y < reach) | (from_place.y < reach))
            & ((to_place.y > -reach) | (from_place.y > -reach));
        if !is_near {
            continue;
        }
        let other_span = other_from - other_to;
        let sideways = other_span.dot(edge.outward);
        let run_squared = (end - start) * (end - start);
        if run_squared < FACING_COSINE * FACING_COSINE * (run_squared + sideways * sideways) {
            continue;
        }
        // These are the vectors to the other edge's line from the two ends of this edge.
        let offsets = [(edge.from, 0.0), (edge.to, edge.length)].map(|(point, distance)| {
            other_to - point + other_span * ((distance - start) / (end - start))
        });
        let overlap = Span {
            start: (start / edge.length).max(0.0),
            end: (end / edge.length).min(1.0),
        };
        let gaps = offsets.map(|offset| offset.dot(edge.outward) / dimensions.radius);
        let rises = offsets.map(|offset| offset.dot(polygon.axis) / dimensions.radius);
        let mut add = |join: Join, [min_gap, max_gap]: [f32; 2], [min_rise, max_rise]: [f32; 2]| {
            if let Some(span) = overlap
                .where_between(gaps, min_gap, max_gap)
                .and_then(|span| span.where_between(rises, min_rise, max_rise))
            {
                candidates.push(Candidate {
                    join,
                    to,
                    span,
                    offset: offsets[0].lerp(offsets[1], span.middle()),
                });
            }
        };

        let cosine = polygon.axis.dot(other.axis);
        if cosine >= HINGE_COSINE {
            let rise =
                (dimensions.step_height + doubt + dimensions.epsilon() * 2.0) / dimensions.radius;
            add(Join::Touching, TOUCHING_GAP, [-rise, rise]);
            if gaps[0].max(gaps[1]) <= TOUCHING_GAP[1] {
                continue;
            }
            let slope = (polygon.normal.dot(edge.outward) / polygon.normal.dot(polygon.axis)).abs();
            add(
                Join::Crack,
                [TOUCHING_GAP[1], MAX_GAP],
                [-rise - slope * MAX_GAP, rise + slope * MAX_GAP],
            );
            continue;
        }
        let doubt = doubt / dimensions.radius;
        let outer = [-OUTER_HINGE_REACH - doubt, OUTER_HINGE_REACH + doubt];
        if cosine < RIM_COSINE {
            if dimensions.grip == Grip::Everywhere {
                let margin = if polygon.is_floor() || other.is_floor() {
                    dimensions.ledge_margin() / dimensions.radius
                } else {
                    0.0
                };
                add(
                    Join::Rim,
                    [outer[0] - margin, outer[1] + margin],
                    [outer[0], doubt + f32::EPSILON.sqrt()],
                );
            }
        } else if other.axis.dot(edge.outward) > 0.0 {
            // A floor is kept a margin from its edge.
            let margin = |polygon: &PolygonRef<'_>| {
                if polygon.is_floor() {
                    dimensions.ledge_margin() / dimensions.radius
                } else {
                    0.0
                }
            };
            let reach = margin(polygon) + margin(other);
            add(
                Join::Hinge,
                [outer[0] - margin(other), outer[1] + reach],
                [outer[0] - reach, outer[1]],
            );
        } else if cosine >= MIN_INNER_HINGE_COSINE {
            let reach = [INNER_HINGE_REACH[0] - doubt, INNER_HINGE_REACH[1] + doubt];
            add(Join::Hinge, reach, reach);
        }
    }
}

/// Gives each part of an edge to the first of the sorted `candidates` that can have it.
fn claim(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    polygon: &PolygonRef<'_>,
    edge: &Edge,
    edge_index: u8,
    candidates: &[Candidate],
    portals: &mut Vec<Portal>,
) {
    let dimensions = &mesh.dimensions;
    let min_length = dimensions.epsilon() * 0.5 / edge.length;
    let mut open = Spans::new(Span::WHOLE, min_length);
    let first = portals.len();
    for candidate in candidates {
        let parts = SmallVec::<[Span; 4]>::from_iter(
            open.iter().filter_map(|part| part.meet(candidate.span)),
        );
        let min_length = min_length
            * if candidate.join != Join::Touching {
                MIN_LOOSE_LENGTH_FACTOR
            } else {
                1.0
            };
        for span in parts.into_iter().filter(|span| span.length() >= min_length) {
            let middle = edge.from.lerp(edge.to, span.middle());
            if !is_passable(probe, mesh, polygon, edge, candidate, middle) {
                continue;
            }
            open.remove(span);
            let other = mesh.polygon(candidate.to);
            let rise = (candidate.offset.dot(polygon.normal).abs()
                - (polygon.thickness + other.thickness))
                .max(0.0);
            let kind = match candidate.join {
                Join::Hinge | Join::Rim => PortalKind::Hinge,
                Join::Touching | Join::Crack if dimensions.is_step(rise) => PortalKind::Step,
                Join::Touching | Join::Crack => PortalKind::Flat,
            };
            let adjoins = |portal: &&mut Portal| {
                portal.to == candidate.to
                    && portal.start <= span.end + min_length
                    && span.start <= portal.end + min_length
            };
            match portals[first..].iter_mut().find(adjoins) {
                Some(portal) => {
                    portal.start = portal.start.min(span.start);
                    portal.end = portal.end.max(span.end);
                }
                None => portals.push(Portal {
                    to: candidate.to,
                    start: span.start,
                    end: span.end,
                    edge: edge_index,
                    kind,
                    is_detour: false,
                    has_gap: candidate.join == Join::Crack,
                }),
            }
        }
    }
}

/// Returns whether the agent fits between two edges that do not touch.
fn is_passable(
    probe: &Probe<'_>,
    mesh: &NavMesh,
    polygon: &PolygonRef<'_>,
    edge: &Edge,
    candidate: &Candidate,
    middle: Vec3,
) -> bool {
    let dimensions = &mesh.dimensions;
    let radius = dimensions.radius;
    let mut middle = middle;
    let mut offset = candidate.offset;
    let doubt = polygon.thickness + mesh.polygon(candidate.to).thickness;
    if candidate.join <= Join::Crack
        && doubt * 2.0 > dimensions.min_height * MAX_TRUSTED_RISE_FRACTION
    {
        let inward = edge.outward * dimensions.epsilon();
        let ground = |polygon: PolygonId, point: Vec3| {
            mesh.grounded(probe, Location { polygon, point }).point
        };
        let far = ground(candidate.to, middle + offset + inward) - inward;
        middle = ground(edge.polygon, middle - inward) + inward;
        offset = far - middle;
        if offset.dot(polygon.axis).abs() > dimensions.step_height * 2.0 + radius {
            return false;
        }
    }
    let other = mesh.polygon(candidate.to);
    let near_center = middle + polygon.axis * radius;
    let far_center = middle + offset + other.axis * radius;
    let sees = |from: Vec3, to: Vec3| probe.cast(from, to - from, 0.0).is_none();
    match candidate.join {
        // Of two slivers that lie side by side, the far edges face each other too.
        Join::Touching => {
            offset.dot(edge.outward) > -dimensions.epsilon()
                || (other.center() - middle).dot(edge.outward) > 0.0
        }
        // Edges that are near each other may yet be on the two sides of a thin wall.
        Join::Hinge if other.axis.dot(edge.outward) > 0.0 => {
            let bisector = (polygon.axis + other.axis).normalize_or_zero();
            let outside = middle + offset * 0.5 + bisector * (radius + offset.length() * 0.5);
            let has_headroom = || {
                let corner = middle + edge.outward * offset.dot(edge.outward).max(0.0);
                let [waist, head] = [dimensions.cone_height(), dimensions.min_height - radius]
                    .map(|height| corner + polygon.axis * height);
                dimensions.flies || probe.fits(waist, head, radius * TEST_RADIUS_FRACTION)
            };
            // The two may lie on the same edge of a solid, but for a floor's margin.
            let beside = |axis: Vec3| offset.dot(axis).abs() < dimensions.epsilon();
            let meet = (beside(polygon.axis) && (polygon.is_floor() || beside(edge.outward)))
                || (other.is_floor() && beside(other.axis));
            (meet && offset.length() < dimensions.ledge_margin() + dimensions.epsilon())
                || (sees(near_center, outside)
                    && sees(outside, far_center)
                    && probe.fits(outside, outside, radius * 0.6)
                    && has_headroom())
        }
        Join::Hinge => {
            near_center.distance(far_center) < radius * 0.5 || sees(near_center, far_center)
        }
        Join::Crack => {
            let rise = offset.dot(polygon.axis);
            let feet = middle + offset * 0.5 + polygon.axis * (rise.abs() * 0.5);
            let top = dimensions.min_height - radius;
            let bottom = (dimensions.step_height + radius + polygon.thickness).min(top);
            probe.fits(
                feet + polygon.axis * bottom,
                feet + polygon.axis * top,
                radius * TEST_RADIUS_FRACTION,
            )
        }
        Join::Rim => {
            let beyond = offset.dot(edge.outward).abs() * 0.5 + radius + dimensions.epsilon() * 2.0;
            let center = middle + offset * 0.5 + edge.outward * beyond;
            probe.fits(center, center, radius * TEST_RADIUS_FRACTION)
                && sees(near_center, near_center + center - middle)
                && sees(far_center, far_center + center - middle - offset)
        }
    }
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
        self.bounds().grown(reach(dimensions))
    }
}
