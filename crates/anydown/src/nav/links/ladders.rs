//! Climbs up and down climbable faces. A ladder is narrower than the spacing of a border's sites,
//! so its links start from its own faces.

use glam::Vec3;

use super::arcs::LEAP_COST;
use super::sites::SPACING_RADII;
use super::{Finder, Link, Site};
use crate::collision::Hit;
use crate::nav::Move;
use crate::nav::geometry::convex;
use crate::nav::mesh::{Gait, Location, PolygonId, PortalKind};
use crate::nav::route::Manner;
use crate::space::Aabb;

/// The following lengths are in radii. A face is climbed from a border that is this near to it.
const BORDER_REACH_RADII: f32 = 2.5;
/// It is followed in steps of this length, while it is within this distance of the climber's axis.
const STEP_RADII: f32 = 1.0;
const HOLD_REACH_RADII: f32 = 2.5;
/// It must run along the border for this far.
const MIN_WIDTH_RADII: f32 = 0.05;
/// It is followed for at most this many steps.
const MAX_STEPS: u32 = 2000;
/// Its normal must have this cosine with the way across the border.
const MIN_FACING_COSINE: f32 = 0.7;

impl Finder<'_> {
    /// Adds the climbs that start in the part of a tile that is in `region`.
    pub(super) fn climbs(&self, tile: usize, region: &Aabb, links: &mut Vec<Link>) {
        let survey = self.probe.survey;
        let reach = self.mesh.dimensions.radius * BORDER_REACH_RADII;
        let around = self.mesh.tiles[tile].bounds().meet(region).grown(reach);
        survey.frame(self.frame).visit_tiles(&around, |other| {
            for (face, corners) in survey.tiles[other].faces.iter() {
                if face.bounds.overlaps(&around)
                    && survey
                        .record(face.owner)
                        .is_some_and(|record| record.is_climbable)
                {
                    for site in self.sites_at(tile, corners, face.normal) {
                        if region.distance_squared(site.location.point) == 0.0 {
                            links.extend(match self.wall_ahead(&site) {
                                Some(wall) => self.climb_up(&site, &wall),
                                None => self.climb_down(&site),
                            });
                        }
                    }
                }
            }
        });
    }

    /// Returns the sites on the tile's borders that are in front of a face, or above it.
    fn sites_at(&self, tile: usize, corners: &[Vec3], normal: Vec3) -> Vec<Site> {
        let radius = self.mesh.dimensions.radius;
        let near = Aabb::around(corners.iter().copied()).grown(radius * BORDER_REACH_RADII);
        let mut sites = Vec::new();
        self.mesh.tiles[tile].visit_near(&near, |index| {
            let id = PolygonId {
                tile: tile as u16,
                index,
            };
            let polygon = self.mesh.polygon(id);
            if polygon.terrain.gait != Gait::Walk {
                return;
            }
            for [from, to] in polygon.borders(radius * MIN_WIDTH_RADII, |portal| {
                portal.kind != PortalKind::Hinge
            }) {
                let (along, length) = (to - from).normalize_and_length();
                let outward = along.cross(polygon.axis).normalize_or_zero();
                let (start, end) =
                    convex::range(corners.iter().map(|&corner| (corner - from).dot(along)));
                let start = start.max(0.0);
                let width = end.min(length) - start;
                if outward.dot(normal).abs() < MIN_FACING_COSINE || width < radius * MIN_WIDTH_RADII
                {
                    continue;
                }
                let count = (width / (radius * SPACING_RADII)).ceil();
                for step in 0..count as u32 {
                    let point = from + along * (start + width * (step as f32 + 0.5) / count);
                    if near.distance_squared(point) == 0.0 {
                        let location = self
                            .mesh
                            .grounded(&self.probe, Location { polygon: id, point });
                        sites.push(Site {
                            location,
                            outward,
                            axis: polygon.axis,
                        });
                    }
                }
            }
        });
        sites
    }

    /// Returns the last point of a climbable surface along the unit vector `way` from `hold`.
    fn last_hold(&self, mut hold: Vec3, inward: Vec3, way: Vec3) -> Vec3 {
        let radius = self.mesh.dimensions.radius;
        for _ in 0..MAX_STEPS {
            let next = hold - inward * radius + way * (radius * STEP_RADII);
            match self
                .probe
                .cast(next, inward * (radius * HOLD_REACH_RADII), 0.0)
            {
                Some(hit) if hit.material.climbable && hit.distance > 0.0 => hold = hit.point,
                _ => break,
            }
        }
        hold
    }

    fn climb_link(&self, from: Location, to: Location) -> Link {
        let settings = &self.agent.settings;
        let seconds =
            from.point.distance(to.point) / settings.climb_speed + settings.mantle_time + LEAP_COST;
        Link::new(from, to, Move::Climb, Manner::Scramble, seconds)
    }

    fn climb_up(&self, site: &Site, wall: &Hit) -> Option<Link> {
        if !wall.material.climbable {
            return None;
        }
        let radius = self.mesh.dimensions.radius;
        let inward = -wall
            .normal
            .reject_from_normalized(site.axis)
            .try_normalize()?;
        let hold = self.last_hold(wall.point, inward, site.axis);
        let top = Site {
            outward: inward,
            ..*site
        };
        let to = self.ground_beyond(&top, hold - inward * radius, radius * (STEP_RADII + 1.0))?;
        Some(self.climb_link(site.location, to))
    }

    fn climb_down(&self, site: &Site) -> Option<Link> {
        let dimensions = &self.mesh.dimensions;
        let reach = site.outward * (dimensions.radius * BORDER_REACH_RADII);
        let over_edge = site.location.point + reach - site.axis * dimensions.standing_height * 0.5;
        let wall = self
            .probe
            .cast(over_edge, reach * -1.5, 0.0)
            .filter(|wall| wall.material.climbable)?;
        let hold = self.last_hold(wall.point, -site.outward, -site.axis);
        let below = self.probe.cast(
            hold + site.outward * dimensions.radius * 1.5,
            site.axis * -dimensions.standing_height,
            0.0,
        )?;
        Some(self.climb_link(site.location, self.floor_landing(&below)?))
    }
}
