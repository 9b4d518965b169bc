//! Smooths the path of an agent that steers through the air, and chooses where it flies.
//!
//! 1. String pulling: from each kept waypoint, binary search for the farthest that a flight can reach.
//! 2. Choose for each of those legs whether to fly it or to walk it, by dynamic programming.
//! 3. Draw in the corners that are in open air.
//! 4. In a backward pass, set the speed at which each corner in the air can be taken.

use glam::Vec3;

use super::Waypoint;
use super::clearance::{WIDE_CAST_RADII, is_clear, lifted};
use super::corners::{set_exit_speeds, tighten, use_free_falls};
use crate::nav::mesh::PolygonId;
use crate::nav::search::{Context, LANDING_COST};
use crate::nav::survey::WORLD;
use crate::shape::triangle::along_segment;

/// Along the mesh, the agent slides past what a sphere of this many radii would not touch.
const SQUEEZED_CAST_RADII: f32 = 0.3;
/// A leg that is one of several takes this fraction of the time from rest to rest.
const CHAINED_LEG_FRACTION: f32 = 0.85;
/// A route goes round at most this many movers that lie across the octree's edges.
const MAX_DETOURS: u32 = 8;
/// A detour passes this many times a mover's radius from its middle.
const DETOUR_FACTOR: f32 = 1.3;

/// One leg of the string-pulled path, and what each way of making it costs in seconds.
struct Leg {
    end: usize,
    on_foot: f32,
    in_flight: f32,
}

struct Smoother<'a> {
    context: &'a Context<'a>,
    waypoints: Vec<Waypoint>,
    detour_count: u32,
}

/// Where the mesh has led between two sides of something thin, adds the polygons there to `blocked`.
pub(super) fn smooth(
    context: &Context<'_>,
    waypoints: Vec<Waypoint>,
    blocked: &mut Vec<PolygonId>,
) -> Vec<Waypoint> {
    let walking_seconds: f32 = waypoints[1..]
        .iter()
        .map(|waypoint| waypoint.seconds_on_foot)
        .sum();
    let straight = waypoints[0]
        .step
        .position
        .distance(waypoints[waypoints.len() - 1].step.position);
    if walking_seconds
        <= context.takeoff_cost() + context.agent.flight_time(straight) * CHAINED_LEG_FRACTION
    {
        return waypoints;
    }
    let mut smoother = Smoother {
        context,
        waypoints,
        detour_count: 0,
    };
    let legs = smoother.pull_string(blocked);
    let mut kept = smoother.choose(&legs);
    tighten(context, &mut kept);
    use_free_falls(context, &mut kept);
    set_exit_speeds(context, &mut kept);
    kept
}

impl Smoother<'_> {
    /// Returns the centre of an agent that flies through the waypoint at `index`.
    fn center(&mut self, index: usize) -> Vec3 {
        let waypoint = &mut self.waypoints[index];
        let step = &waypoint.step;
        waypoint
            .aloft
            .get_or_insert_with(|| lifted(self.context, step.position, step.axis))
            .0
    }

    fn can_fly(&mut self, from: usize, to: usize) -> bool {
        let [start, end] = [from, to].map(|index| self.center(index));
        let toll = self.context.flight_toll(start, end);
        let old_toll = || -> f32 {
            let pairs = self.waypoints[from..=to].windows(2);
            pairs
                .map(|pair| {
                    self.context
                        .flight_toll(pair[0].step.center(), pair[1].step.center())
                })
                .sum()
        };
        toll.is_finite()
            && (toll == 0.0 || toll <= old_toll())
            && is_clear(self.context, start, end)
    }

    fn pull_string(&mut self, blocked: &mut Vec<PolygonId>) -> Vec<Leg> {
        let mut legs = Vec::new();
        let mut from = 0;
        while from + 1 < self.waypoints.len() {
            let mut good = from;
            let mut bad = self.waypoints.len();
            let mut tried = bad - 1;
            let is_warded = |waypoint: &Waypoint| {
                waypoint
                    .location
                    .is_some_and(|at| self.context.mesh.polygon(at.polygon).terrain.is_warded)
            };
            while good + 1 < bad && !is_warded(&self.waypoints[from]) {
                if self.can_fly(from, tried) {
                    good = tried;
                } else {
                    bad = tried;
                }
                tried = good.midpoint(bad);
            }
            let end = good.max(from + 1);
            let on_foot = self.waypoints[from + 1..=end]
                .iter()
                .map(|waypoint| waypoint.seconds_on_foot)
                .sum::<f32>();
            if good == from && !on_foot.is_finite() && self.go_round_mover(from) {
                continue;
            }
            if good == from && !on_foot.is_finite() {
                let [start, finish] = [from, end].map(|index| self.center(index));
                let radius = self.context.agent.settings.radius * SQUEEZED_CAST_RADII;
                if self
                    .context
                    .probe
                    .cast(start, finish - start, radius)
                    .is_some_and(|hit| hit.velocity == Vec3::ZERO)
                {
                    blocked.extend(
                        [end, from]
                            .into_iter()
                            .filter_map(|index| Some(self.waypoints[index].location?.polygon)),
                    );
                }
            }
            let in_flight = if good == from && on_foot.is_finite() {
                f32::INFINITY
            } else {
                self.context
                    .agent
                    .flight_time(self.center(from).distance(self.center(end)))
                    * CHAINED_LEG_FRACTION
            };
            legs.push(Leg {
                end,
                on_foot,
                in_flight,
            });
            from = end;
        }
        legs
    }

    /// If a mover lies across the flight from the waypoint at `index`, adds a way round it.
    fn go_round_mover(&mut self, index: usize) -> bool {
        let probe = &self.context.probe;
        if probe.survey.frames.len() == 1 || self.detour_count == MAX_DETOURS {
            return false;
        }
        let [from, to] = [index, index + 1].map(|index| self.center(index));
        let radius = self.context.agent.settings.radius;
        let hit = probe
            .cast(from, to - from, radius * WIDE_CAST_RADII)
            .filter(|hit| !hit.loose);
        let frame = hit.map_or(WORLD, |hit| probe.frame_of(hit.surface));
        let is_on_it = |waypoint: &Waypoint| {
            waypoint
                .location
                .is_some_and(|at| self.context.mesh.frame_of(&at) == frame)
        };
        let bounds = probe.survey.frame(frame).bounds.filter(|_| frame != WORLD);
        let Some(bounds) =
            bounds.filter(|_| !self.waypoints[index..=index + 1].iter().any(is_on_it))
        else {
            return false;
        };
        let middle = probe.frame_pose(frame).to_world(bounds.center());
        let reach =
            bounds.size().max_element() * 0.5 * DETOUR_FACTOR + radius * WIDE_CAST_RADII * 2.0;
        let closest = from.lerp(to, along_segment(middle, from, to));
        let way = (to - from).normalize_or(Vec3::X);
        let aside = (closest - middle)
            .reject_from_normalized(way)
            .normalize_or(way.any_orthonormal_vector());
        let mut detours = [aside, way.cross(aside), -way.cross(aside), -aside]
            .into_iter()
            .map(|side| middle + side * reach);
        let Some(point) = detours.find(|&point| probe.cast(from, point - from, radius).is_none())
        else {
            return false;
        };
        self.detour_count += 1;
        let is_end_inside = index + 2 < self.waypoints.len()
            && self.waypoints[index + 1].location.is_none()
            && to.distance(middle) < reach;
        let detour = Waypoint::in_air(self.context.agent, point, radius * WIDE_CAST_RADII);
        self.waypoints
            .splice(index + 1..index + 1 + usize::from(is_end_inside), [detour]);
        true
    }

    /// Returns the waypoints of the cheapest mix of walking and flying along `legs`.
    fn choose(&mut self, legs: &[Leg]) -> Vec<Waypoint> {
        let takeoff_cost = self.context.takeoff_cost();
        // These are the costs so far if the last leg was walked, and if it was flown.
        let (mut walked, mut flown) = if self.waypoints[0].location.is_some() {
            (0.0, f32::INFINITY)
        } else {
            (f32::INFINITY, 0.0)
        };
        // For each leg, whether the one before was flown: if this one is walked, and if it is flown.
        let mut came_flying = Vec::with_capacity(legs.len());
        for leg in legs {
            let before_walk = walked.min(flown + LANDING_COST);
            let before_flight = flown.min(walked + takeoff_cost);
            came_flying.push([before_walk < walked, flown <= before_flight]);
            walked = before_walk + leg.on_foot;
            flown = before_flight + leg.in_flight;
        }
        let mut is_flown = vec![false; legs.len()];
        let mut flies = flown + LANDING_COST < walked;
        for index in (0..legs.len()).rev() {
            is_flown[index] =
                legs[index].in_flight.is_finite() && (flies || !legs[index].on_foot.is_finite());
            flies = came_flying[index][usize::from(flies)];
        }

        let mut kept = vec![self.waypoints[0]];
        let mut from = 0;
        for (index, leg) in legs.iter().enumerate() {
            if is_flown[index] {
                let center = self.center(leg.end);
                let end = self.waypoints[leg.end];
                let room = end.aloft.map_or(0.0, |(_, room)| room);
                let mut flight = Waypoint::in_air(self.context.agent, center, room);
                flight.step.carrier = end.step.carrier;
                if is_flown.get(index + 1) != Some(&true) && end.location.is_some() {
                    let step = crate::nav::Step {
                        kind: flight.step.kind,
                        manner: flight.step.manner,
                        lift: center - end.step.position,
                        link: None,
                        ..end.step
                    };
                    flight = Waypoint { step, ..end };
                }
                kept.push(flight);
            } else {
                kept.extend_from_slice(&self.waypoints[from + 1..=leg.end]);
            }
            from = leg.end;
        }
        kept
    }
}
