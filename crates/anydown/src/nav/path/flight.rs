//! Smooths the path of an agent that steers through the air, and chooses where it flies.
//!
//! 1. String pulling: from each kept waypoint, binary search for the farthest that a flight can reach.
//! 2. Choose for each of those legs whether to fly it or to walk it, by dynamic programming.
//! 3. Draw in the corners that are in open air.
//! 4. In a backward pass, set the speed at which each corner in the air can be taken.

use glam::Vec3;

use super::Waypoint;
use crate::nav::Move;
use crate::nav::mesh::PolygonId;
use crate::nav::route::Manner;
use crate::nav::search::{Context, LANDING_COST};
use crate::nav::survey::WORLD;
use crate::shape::triangle::along_segment;

/// The following lengths are in radii. A flight passes a surface with its centre this far from it.
const WANTED_ROOM_RADII: f32 = 2.0;
/// All of a flight is cast with a sphere this large.
const TIGHT_CAST_RADII: f32 = 0.95;
/// Along the mesh, the agent slides past what a smaller sphere would not touch.
const SQUEEZED_CAST_RADII: f32 = 0.3;
/// Its fast part, which is all but this much at each end, is cast with a larger one.
const SLOW_END_RADII: f32 = 17.0;
const WIDE_CAST_RADII: f32 = 3.5;
/// A corner is drawn in if it adds this fraction to the length of the whole route.
const MIN_DETOUR_FRACTION: f32 = 0.025;
/// It is moved by these fractions of the way to the line between its neighbours, in turn.
const TIGHTENING_STEPS: [f32; 2] = [0.6, 0.25];
/// A leg that is one of several takes this fraction of the time from rest to rest.
const CHAINED_LEG_FRACTION: f32 = 0.85;
/// A route goes round at most this many movers that lie across the octree's edges.
const MAX_DETOURS: u32 = 8;
/// A detour passes this many times a mover's radius from its middle.
const DETOUR_FACTOR: f32 = 1.3;
/// A free fall is square to its landing if their cosine is over this, and steep enough for a tether over that.
const SQUARE_COSINE: f32 = 0.9995;
const TETHER_COSINE: f32 = 0.5;

/// Returns whether the agent can fly straight between two centres.
pub(in crate::nav) fn is_clear(context: &Context<'_>, from: Vec3, to: Vec3) -> bool {
    let radius = context.agent.settings.radius;
    let (way, length) = (to - from).normalize_and_length();
    let inset = radius * SLOW_END_RADII;
    context
        .probe
        .cast(from, to - from, radius * TIGHT_CAST_RADII)
        .is_none()
        && (length <= inset * 2.0
            || context
                .probe
                .cast(
                    from + way * inset,
                    way * (length - inset * 2.0),
                    radius * WIDE_CAST_RADII,
                )
                .is_none())
}

/// Returns the centre of an agent that flies past a point of a surface, and the room that it has there.
pub(in crate::nav) fn lifted(context: &Context<'_>, point: Vec3, axis: Vec3) -> (Vec3, f32) {
    let settings = &context.agent.settings;
    let wanted = settings.radius * WANTED_ROOM_RADII;
    let nearest = |point: Vec3| context.probe.nearest(point, wanted * 0.9);
    let mut center = point + axis * wanted.min(settings.height - settings.radius);
    let mut closest = nearest(center);
    // A full push clears a wall. Half of one centres the agent in a gap.
    for fraction in [1.0, 1.0, 0.4] {
        let Some(surface) = closest else {
            break;
        };
        let pushed = center
            + surface.normal
                * ((wanted - surface.distance.max(0.0)) * fraction)
                    .min(surface.distance.max(settings.radius));
        let after = nearest(pushed);
        if after.is_none_or(|after| after.distance >= surface.distance * 0.99) {
            center = pushed;
            closest = after;
        }
    }
    (center, closest.map_or(wanted, |surface| surface.distance))
}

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

fn is_steered(waypoint: &Waypoint) -> bool {
    matches!(waypoint.step.manner, Manner::Steered { .. })
}

/// Moves each corner in open air toward the line between its neighbours, as far as the way stays clear.
fn tighten(context: &Context<'_>, waypoints: &mut [Waypoint]) {
    let center = |waypoint: &Waypoint| {
        waypoint
            .aloft
            .map_or(waypoint.step.center(), |(center, _)| center)
    };
    let whole: f32 = waypoints
        .windows(2)
        .map(|pair| center(&pair[0]).distance(center(&pair[1])))
        .sum();
    let min_room = context.agent.settings.radius * WANTED_ROOM_RADII;
    for index in 1..waypoints.len() - 1 {
        let [before, corner, after] =
            [-1, 0, 1].map(|offset| center(&waypoints[index.wrapping_add_signed(offset)]));
        let detour = before.distance(corner) + corner.distance(after) - before.distance(after);
        let is_loose = waypoints[index]
            .aloft
            .is_some_and(|(_, room)| room > min_room)
            && waypoints[index].location.is_none();
        if !is_loose || detour < whole * MIN_DETOUR_FRACTION {
            continue;
        }
        let target = before.lerp(after, along_segment(corner, before, after));
        let toll = |through: Vec3| {
            context.flight_toll(before, through) + context.flight_toll(through, after)
        };
        let mut moved = 0.0;
        for step in TIGHTENING_STEPS {
            let point = corner.lerp(target, moved + step);
            let room = context
                .probe
                .nearest(point, min_room * 4.0)
                .map_or(min_room * 4.0, |nearest| nearest.distance);
            if room > min_room
                && toll(point) <= toll(corner)
                && is_clear(context, before, point)
                && is_clear(context, point, after)
            {
                let carrier = waypoints[index].step.carrier;
                waypoints[index] = Waypoint::in_air(context.agent, point, room);
                waypoints[index].step.carrier = carrier;
                moved += step;
            }
        }
    }
}

/// A flight that is one straight line, steeply onto a surface, need not be braked if it can be rolled out of.
fn use_free_falls(context: &Context<'_>, waypoints: &mut [Waypoint]) {
    let agent = context.agent;
    for index in 1..waypoints.len() {
        let [from, to] = [waypoints[index - 1].step, waypoints[index].step];
        let (Some(start_normal), Some(end_normal)) = (from.normal, to.normal) else {
            continue;
        };
        if !is_steered(&waypoints[index]) || from.carrier != to.carrier {
            continue;
        }
        let (way, metres) = (to.position - from.position).normalize_and_length();
        let squareness = -way.dot(end_normal);
        let braked = agent.shift_cost + agent.flight_time(metres);
        let suited = [
            (
                Move::Flip,
                squareness > SQUARE_COSINE && way.dot(start_normal) > SQUARE_COSINE,
            ),
            (Move::PlaneShift, squareness > SQUARE_COSINE),
            (
                Move::Tether,
                squareness > TETHER_COSINE && metres > agent.settings.height * 2.0,
            ),
        ];
        let is_cheaper = |kind: Move| {
            agent
                .fall(kind, metres)
                .is_some_and(|fall| fall.cost < braked)
        };
        if let Some((kind, _)) = suited
            .into_iter()
            .find(|&(kind, suits)| suits && is_cheaper(kind))
        {
            waypoints[index].step.kind = kind;
            waypoints[index].step.manner = Manner::Fall;
        }
    }
}

/// From the end back: each corner is taken slowly enough to stay in its room, and to brake for the next.
fn set_exit_speeds(context: &Context<'_>, waypoints: &mut [Waypoint]) {
    /// The fraction of its thrust with which the agent turns.
    const TURNING_THRUST: f32 = 0.6;
    /// The least and the most that it may swing wide, in radii.
    const SWING_RADII: [f32; 2] = [0.3, 5.0];
    /// A corner counts as turning by at least this many radians.
    const MIN_TURN: f32 = 0.05;
    let thrust = context.agent.thrust();
    let radius = context.agent.settings.radius;
    for index in (1..waypoints.len() - 1).rev() {
        let [before, step, next] =
            [-1, 0, 1].map(|offset| waypoints[index.wrapping_add_signed(offset)].step);
        let (
            Manner::Steered { room, .. },
            Manner::Steered {
                exit_speed: next_speed,
                ..
            },
            None,
        ) = (step.manner, next.manner, step.normal)
        else {
            continue;
        };
        let (ahead, metres) = (next.center() - step.center()).normalize_and_length();
        let turn = (step.center() - before.center())
            .normalize_or_zero()
            .distance(ahead)
            .max(MIN_TURN);
        let swing = (room - radius).clamp(radius * SWING_RADII[0], radius * SWING_RADII[1]);
        let cornering = (thrust * TURNING_THRUST * swing).sqrt() / turn;
        let exit_speed = cornering.min((next_speed * next_speed + thrust * metres).sqrt());
        waypoints[index].step.manner = Manner::Steered { room, exit_speed };
    }
}
