//! Makes portals of the candidates through which the agent fits.

use glam::Vec3;
use smallvec::SmallVec;

use super::candidates::{Candidate, Edge, Join};
use crate::nav::geometry::{Span, Spans};
use crate::nav::mesh::{Location, NavMesh, PolygonId, PolygonRef, Portal, PortalKind};
use crate::nav::probe::Probe;

/// The capsule that tests a crack has this fraction of the agent's radius.
const TEST_RADIUS_FRACTION: f32 = 0.96;
/// Two edges that seem more than this fraction of the agent's height apart have their real heights looked up.
const MAX_TRUSTED_RISE_FRACTION: f32 = 0.3;
/// A portal between edges that do not touch must be this many times as long as the shortest of all.
const MIN_LOOSE_LENGTH_FACTOR: f32 = 6.0;

/// Gives each part of an edge to the first of the sorted `candidates` that can have it.
pub(super) fn claim(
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
            * if candidate.join > Join::Overlap {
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
                _ if dimensions.is_step(rise) => PortalKind::Step,
                _ => PortalKind::Flat,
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
        Join::Overlap => true,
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
