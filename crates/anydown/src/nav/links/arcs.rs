//! Jumps and drops. Each is a ballistic arc in the real field, followed with sphere casts.

use glam::Vec3;

use super::sites::{Site, Thinner, inner_points};
use super::{Finder, Link};
use crate::field::Sample;
use crate::nav::Move;
use crate::nav::mesh::{Gait, Location, PolygonId};
use crate::nav::route::Manner;
use crate::nav::survey::WORLD;
use crate::space::Aabb;

/// The first pieces of an arc last this many seconds.
const PIECE_SECONDS: f32 = 0.15;
/// Later ones last this fraction of the time so far, since a long fall is nearly straight.
const PIECE_GROWTH: f32 = 0.2;
/// The longest arc, in seconds.
const MAX_SECONDS: f32 = 8.0;
/// Where there is ground to drop to, a jump is followed for only this many seconds.
const SHORT_JUMP_SECONDS: f32 = 2.0;
/// The seconds that a leap costs besides its flight: slowing for it, and speeding up again.
pub(super) const LEAP_COST: f32 = 0.4;
/// The run with which an agent drops, as a fraction of its speed.
const DROP_RUN: f32 = 0.5;
/// The runs with which it jumps. A slow one lands on a near ledge that a fast one would pass over.
const JUMP_RUNS: [f32; 2] = [1.0, 0.55];
/// The agent gets up to speed in this many radii, and jumps there.
const RUN_UP_RADII: f32 = 0.8;
/// The sphere that is cast has this fraction of the agent's radius.
const CAST_RADIUS_FRACTION: f32 = 0.9;
/// A jump reaches other gravity if the up at its apex has less than this cosine with the up at its start.
const OTHER_GRAVITY_COSINE: f32 = 0.7;
/// Such jumps are tried this many radii apart.
const OTHER_GRAVITY_SPACING_RADII: f32 = 7.0;

impl Finder<'_> {
    /// Returns the height of a jump from `point`, in metres.
    pub(super) fn jump_height(&self, point: Vec3) -> f32 {
        let speed = self.agent.settings.jump_speed;
        speed * speed / (2.0 * self.probe.gravity(point).length().max(f32::EPSILON))
    }

    pub(super) fn off_ledge(&self, site: &Site, links: &mut Vec<Link>) {
        let drop = self.arc(
            site.location,
            site.axis,
            Move::Drop,
            site.outward * DROP_RUN,
            MAX_SECONDS,
        );
        let max_seconds = if drop.is_some() {
            SHORT_JUMP_SECONDS
        } else {
            MAX_SECONDS
        };
        let mut last_landing = drop.as_ref().map(|drop| drop.to);
        links.extend(drop);
        for run in JUMP_RUNS.into_iter().rev() {
            // A jump to where the agent could drop and then walk is no gain.
            if let Some(jump) = self.arc(
                site.location,
                site.axis,
                Move::Jump,
                site.outward * run,
                max_seconds,
            ) && last_landing.is_none_or(|landing| !self.can_walk(landing, jump.to))
            {
                last_landing = Some(jump.to);
                links.push(jump);
            }
        }
    }

    /// Adds the jumps from open ground that another source of gravity catches.
    pub(super) fn to_other_gravity(&self, tile: usize, region: &Aabb, links: &mut Vec<Link>) {
        if !self.agent.has(Move::Jump) || self.probe.level.field.sources().next().is_none() {
            return;
        }
        let radius = self.mesh.dimensions.radius;
        let spacing = radius * OTHER_GRAVITY_SPACING_RADII;
        let mut thinner = Thinner::default();
        for (index, polygon) in self.mesh.tiles[tile].iter() {
            if polygon.terrain.gait != Gait::Walk {
                continue;
            }
            let axis = polygon.axis;
            let apex = axis * (radius + self.jump_height(polygon.center() + axis * radius));
            for point in inner_points(&polygon, spacing * 4.0) {
                if region.distance_squared(point) > 0.0
                    || self.probe.up(point + apex).dot(axis) >= OTHER_GRAVITY_COSINE
                    || !thinner.is_first(point, axis, spacing)
                {
                    continue;
                }
                let from = Location {
                    polygon: PolygonId {
                        tile: tile as u16,
                        index,
                    },
                    point,
                };
                let (x, y) = axis.any_orthonormal_pair();
                let jumps = [Vec3::ZERO, x, y, -x, -y]
                    .map(|run| self.arc(from, axis, Move::Jump, run, MAX_SECONDS));
                let turns_over = |link: &Link| {
                    self.mesh.polygon(link.to.polygon).axis.dot(axis) < OTHER_GRAVITY_COSINE
                };
                links.extend(jumps.into_iter().flatten().filter(turns_over));
            }
        }
    }

    /// Follows a leap that starts with `run`, which is a fraction of the agent's speed.
    fn arc(
        &self,
        from: Location,
        axis: Vec3,
        kind: Move,
        run: Vec3,
        max_seconds: f32,
    ) -> Option<Link> {
        if !self.agent.has(kind) {
            return None;
        }
        let settings = &self.agent.settings;
        let radius = settings.radius;
        let heading = run.normalize_or_zero();
        let mut center = from.point + axis * radius;
        let mut velocity = run * settings.walk_speed;
        if kind == Move::Jump {
            center += heading * (radius * RUN_UP_RADII) + axis * (radius * RUN_UP_RADII * 0.5);
            velocity += axis * settings.jump_speed;
        } else {
            center += heading * (self.mesh.dimensions.ledge_margin() + radius);
        }
        let mut seconds = 0.0;
        while seconds < max_seconds
            && (self.frame != WORLD || self.probe.survey.bounds.distance_squared(center) == 0.0)
        {
            let piece = PIECE_SECONDS.max(seconds * PIECE_GROWTH);
            let pull = self.probe.sample(center);
            let up = -pull.gravity.normalize_or_zero();
            let acceleration = self.mean_acceleration(&pull, center, velocity, piece);
            let travel = (velocity + acceleration * (piece * 0.5)) * piece;
            let cast = |from: Vec3| self.probe.cast(from, travel, radius * CAST_RADIUS_FRACTION);
            let is_rising_from_start =
                velocity.dot(up) > 0.0 && up.dot(axis) > OTHER_GRAVITY_COSINE;
            if is_rising_from_start
                && cast(center + up * (settings.height - radius * 2.0)).is_some()
            {
                return None;
            }
            seconds += piece;
            if let Some(hit) = cast(center) {
                let to = self.floor_landing(&hit)?;
                let is_splash = self.mesh.polygon(to.polygon).terrain.gait == Gait::Swim;
                let impact = velocity + acceleration * (piece * hit.distance / travel.length());
                let landing_cost = if is_splash {
                    0.0
                } else {
                    self.agent.landing_cost(-impact.dot(up))?
                };
                let least = from.point.distance(to.point) / settings.walk_speed;
                let cost = (seconds + LEAP_COST).max(least.min(seconds * 2.0)) + landing_cost;
                return Some(Link::new(from, to, kind, Manner::Leap { run }, cost));
            }
            let drag = libm::expf(-(pull.drag + settings.air_drag) * piece);
            velocity = ((velocity + acceleration * piece) * drag)
                .clamp_length_max(settings.max_fall_speed);
            center += travel;
        }
        None
    }

    /// Returns the mean acceleration over a piece of an arc that starts where the sample is `pull`.
    /// Spin gravity changes with both position and velocity, so it is taken at the piece's midpoint.
    fn mean_acceleration(&self, pull: &Sample, center: Vec3, velocity: Vec3, seconds: f32) -> Vec3 {
        if pull.spin == Vec3::ZERO {
            return pull.gravity;
        }
        let half = seconds * 0.5;
        let mid_velocity = velocity + (pull.gravity + pull.coriolis(velocity)) * half;
        self.probe.gravity(center + velocity * half) + pull.coriolis(mid_velocity)
    }
}
