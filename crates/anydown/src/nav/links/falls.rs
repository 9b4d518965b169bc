//! Single falls by a power, for an agent that cannot steer through the air. Each is a straight line.

use glam::Vec3;

use super::sites::{Thinner, inner_points};
use super::{Finder, Link};
use crate::collision::Hit;
use crate::nav::Move;
use crate::nav::mesh::{Location, PolygonId};
use crate::nav::route::Manner;
use crate::space::{Aabb, quat};

/// The moves that are one fall.
pub(super) const FALLS: [Move; 4] = [
    Move::Flip,
    Move::PlaneShift,
    Move::Tether,
    Move::DirectionalShift,
];
/// The longest fall, in metres.
const MAX_LENGTH: f32 = 1000.0;
/// The following lengths are in radii. Falls are tried this far apart.
const SPACING_RADII: f32 = 14.0;
/// A fall starts with the agent's centre this far from its surface.
const LIFT_RADII: f32 = 2.0;
/// A shorter fall is no use.
const MIN_LENGTH_RADII: f32 = 3.0;
/// The sphere that is cast has some room round the agent.
const CAST_RADII: f32 = 1.4;
/// The number of headings that are tried, and the rise over run of each try in a heading.
const HEADINGS: u32 = 8;
const RISES: [f32; 2] = [0.1, 0.9];
/// The least cosine between a fall and the surface that it ends on: for a tether, and for the rest.
const MIN_TETHER_COSINE: f32 = 0.5;
const MIN_SQUARE_COSINE: f32 = 0.8;
/// Two surfaces are parallel if their normals have this cosine.
const PARALLEL_COSINE: f32 = 0.99;

impl Finder<'_> {
    pub(super) fn falls(&self, tile: usize, region: &Aabb, links: &mut Vec<Link>) {
        if !FALLS.into_iter().any(|kind| self.agent.has(kind)) {
            return;
        }
        let spacing = self.mesh.dimensions.radius * SPACING_RADII;
        let mut thinner = Thinner::default();
        for (index, polygon) in self.mesh.tiles[tile]
            .iter()
            .filter(|(_, polygon)| !polygon.terrain.is_warded)
        {
            for point in inner_points(&polygon, spacing) {
                if region.distance_squared(point) == 0.0
                    && thinner.is_first(point, polygon.axis, spacing)
                {
                    let from = Location {
                        polygon: PolygonId {
                            tile: tile as u16,
                            index,
                        },
                        point,
                    };
                    self.falls_from(self.mesh.grounded(&self.probe, from), polygon.axis, links);
                }
            }
        }
    }

    fn falls_from(&self, from: Location, axis: Vec3, links: &mut Vec<Link>) {
        let radius = self.mesh.dimensions.radius;
        let start = from.point + axis * (radius * LIFT_RADII);
        let look = |way: Vec3| {
            let hit = self
                .probe
                .cast(start, way * MAX_LENGTH, radius * CAST_RADII)?;
            let [start, end] = [start, hit.point].map(|point| self.probe.pose.to_world(point));
            (hit.distance > radius * MIN_LENGTH_RADII && !self.zones.is_warded(start, end))
                .then_some(hit)
        };
        let fall = |kind: Move, hit: &Hit| {
            let fall = self.agent.fall(kind, hit.distance + radius * LIFT_RADII)?;
            let to = self.mesh.grounded(&self.probe, self.landing(hit)?);
            Some(Link {
                strain: fall.strain,
                ..Link::new(from, to, kind, Manner::Fall, fall.cost)
            })
        };
        let overhead = look(axis).filter(|hit| -hit.normal.dot(axis) > MIN_SQUARE_COSINE);
        links.extend(overhead.and_then(|hit| fall(Move::Flip, &hit)));

        let turn = quat::from_axis_angle(axis, std::f32::consts::TAU / HEADINGS as f32);
        let headings = std::iter::successors(Some(axis.any_orthonormal_vector()), |&last| {
            Some(turn * last)
        });
        let slants = headings
            .take(HEADINGS as usize)
            .flat_map(|heading| RISES.map(|rise| (heading + axis * rise).normalize()));
        let mut planes: Vec<Vec3> = Vec::new();
        for (way, hit) in slants
            .chain([axis])
            .filter_map(|way| Some((way, look(way)?)))
        {
            if self.agent.has(Move::PlaneShift)
                && planes
                    .iter()
                    .all(|&normal| hit.normal.dot(normal) < PARALLEL_COSINE)
            {
                planes.push(hit.normal);
                let square = look(-hit.normal)
                    .filter(|square| square.normal.dot(hit.normal) > PARALLEL_COSINE);
                links.extend(square.and_then(|square| fall(Move::PlaneShift, &square)));
            }
            let cosine = -hit.normal.dot(way);
            let tether = fall(Move::Tether, &hit).filter(|_| cosine > MIN_TETHER_COSINE);
            links.extend(tether.or_else(|| {
                fall(Move::DirectionalShift, &hit).filter(|_| cosine > MIN_SQUARE_COSINE)
            }));
        }
    }
}
