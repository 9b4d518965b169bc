//! Finds where the start and the goal of a search are on the mesh or in the air.
//!
//! A point near a surface snaps to the nearest polygon. Any other stays in the air if the agent can
//! fly there, and otherwise drops to the ground under it.

use glam::Vec3;

use super::{Context, Footing};
use crate::collision::Collision;
use crate::nav::Move;
use crate::nav::mesh::{Location, PolygonId, PolygonRef};
use crate::nav::survey::WORLD;

/// A point within this many metres of a surface means that surface, for an agent of the default size.
const SNAP: f32 = 1.0;
/// For a flyer, which need not touch any, the distance is this many radii.
const FLYER_SNAP_RADII: f32 = 2.0;
/// A character stands on a polygon that is within this many radii, and whose axis has this cosine with its ground.
const FOOTING_RADII: f32 = 2.5;
const MIN_FOOTING_COSINE: f32 = 0.3;
/// A point in the air means the ground that is at most this many metres under it.
const MAX_DROP: f32 = 300.0;
/// The nearest surface to an end in the air is looked for within this many metres.
const MAX_ROOM: f32 = 48.0;

/// The start or the goal of a search.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) enum End {
    Surface(Location),
    Air {
        /// Its position in the world.
        point: Vec3,
        /// The distance to the nearest surface, in metres.
        room: f32,
        /// The way onto that surface.
        landing: Option<Location>,
    },
}

/// Why a point is no place for an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BadEnd {
    /// A coordinate is infinite, or not a number.
    NotFinite,
    /// The point is outside the bounds of the navigation data.
    OutOfBounds,
    /// The point is inside a solid.
    Buried,
    /// The point is at a surface, but the agent cannot stay there, or does not fit.
    Unwalkable,
    /// The point is in the air, with no ground under it on which the agent can stand.
    NoGround,
}

impl End {
    /// Returns the polygon that the end is on, or can land on.
    pub(in crate::nav) fn location(&self) -> Option<Location> {
        match *self {
            Self::Surface(location) => Some(location),
            Self::Air { landing, .. } => landing,
        }
    }
}

impl Context<'_> {
    pub(in crate::nav) fn snap_distance(&self) -> f32 {
        let settings = &self.agent.settings;
        if self.agent.has(Move::Fly) {
            settings.radius * FLYER_SNAP_RADII
        } else {
            SNAP * settings.scale()
        }
    }

    /// Returns the request's start. A follower's is never put on the far side of a thin wall.
    pub(in crate::nav) fn start(&self) -> Result<End, BadEnd> {
        let point = self.request.from;
        let known = match self.request.footing {
            _ if !point.is_finite() => None,
            Footing::Unknown => None,
            Footing::Ground(normal) => {
                let faces = |id: PolygonId, polygon: &PolygonRef<'_>| {
                    (self.probe.frame_pose(self.mesh.tile(id).frame).rotation * polygon.axis)
                        .dot(normal)
                        > MIN_FOOTING_COSINE
                };
                let found = self.mesh.nearest_anywhere(
                    &self.probe,
                    point,
                    self.agent.settings.radius * FOOTING_RADII,
                    faces,
                );
                let on_ground = found
                    .map(|(location, _)| End::Surface(self.mesh.grounded(&self.probe, location)));
                on_ground.or_else(|| self.in_air(point + normal * self.agent.settings.radius))
            }
            Footing::Airborne => self.in_air(point),
        };
        known.map_or_else(|| self.end(point), Ok)
    }

    /// Returns an end at `point` in the air, if the agent can steer there.
    fn in_air(&self, point: Vec3) -> Option<End> {
        if self.air.is_none() || !self.flight_toll(point, point).is_finite() {
            return None;
        }
        let nearest = self.probe.nearest(point, MAX_ROOM);
        let landing = nearest.and_then(|nearest| {
            let foot = point - nearest.normal * nearest.distance;
            let is_in_sight = |id: PolygonId, polygon: &PolygonRef<'_>| {
                let frame = self.mesh.tile(id).frame;
                let closest = polygon.closest_point(self.probe.convert(foot, WORLD, frame))
                    + polygon.axis * self.agent.settings.radius;
                !polygon.terrain.is_warded
                    && self
                        .probe
                        .cast(
                            point,
                            self.probe.convert(closest, frame, WORLD) - point,
                            0.0,
                        )
                        .is_none()
            };
            Some(
                self.mesh
                    .nearest_anywhere(
                        &self.probe,
                        foot,
                        self.agent.settings.height + self.snap_distance(),
                        is_in_sight,
                    )?
                    .0,
            )
        });
        Some(End::Air {
            point,
            room: nearest.map_or(MAX_ROOM, |nearest| nearest.distance),
            landing,
        })
    }

    pub(in crate::nav) fn end(&self, point: Vec3) -> Result<End, BadEnd> {
        if !point.is_finite() {
            return Err(BadEnd::NotFinite);
        }
        let snap = self.snap_distance();
        if let Some(location) = self.snap(point, snap) {
            return Ok(End::Surface(location));
        }
        let nearest = self.probe.nearest(point, MAX_ROOM);
        let room = nearest.map_or(MAX_ROOM, |nearest| nearest.distance);
        if self.probe.survey.bounds.distance(point) > 0.0 && room > snap {
            return Err(BadEnd::OutOfBounds);
        }
        if room < -snap
            || self
                .probe
                .level
                .world
                .depenetration(point, self.probe.time)
                .is_some_and(|way_out| way_out.length() > snap)
        {
            return Err(BadEnd::Buried);
        }
        let radius = self.agent.settings.radius;
        if room >= radius
            && let Some(end) = self.in_air(point)
        {
            return Ok(end);
        }
        if room <= snap {
            // A point in a corner, or just inside the ground, is farther from the mesh than from the surface.
            let reach = snap * 1.5 + radius;
            let cause = if self.probe.survey.bounds.distance(point) > 0.0 {
                BadEnd::OutOfBounds
            } else if room < -radius {
                BadEnd::Buried
            } else {
                BadEnd::Unwalkable
            };
            return self
                .snap_in_front(point, reach)
                .map(End::Surface)
                .ok_or(cause);
        }
        let ground = self
            .probe
            .cast(point, self.probe.up(point) * -MAX_DROP, 0.0);
        ground
            .and_then(|hit| self.snap(hit.point, snap))
            .map(End::Surface)
            .ok_or(BadEnd::NoGround)
    }

    fn snap(&self, point: Vec3, reach: f32) -> Option<Location> {
        let (location, _) = self
            .mesh
            .nearest_anywhere(&self.probe, point, reach, |_, _| true)?;
        Some(self.mesh.grounded(&self.probe, location))
    }

    /// Returns the nearest location within `reach` whose surface is no more than the snap distance from `point`.
    fn snap_in_front(&self, point: Vec3, reach: f32) -> Option<Location> {
        let location = self.snap(point, reach)?;
        let local = self
            .probe
            .convert(point, WORLD, self.mesh.frame_of(&location));
        let height = (local - location.point).dot(self.mesh.polygon(location.polygon).axis);
        (height.abs() < self.snap_distance() * 0.9 || height > 0.0).then_some(location)
    }

    /// Returns the position of an end in the world.
    pub(in crate::nav) fn position(&self, end: &End) -> Vec3 {
        match end {
            End::Surface(location) => self.mesh.to_world(&self.probe, location),
            End::Air { point, .. } => *point,
        }
    }
}
