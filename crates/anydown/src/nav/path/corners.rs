//! Finishes the flights of a path: draws in their corners, frees their falls, and sets their speeds.

use glam::Vec3;

use super::Waypoint;
use super::clearance::{WANTED_ROOM_RADII, is_clear};
use crate::nav::Move;
use crate::nav::route::Manner;
use crate::nav::search::Context;
use crate::shape::triangle::along_segment;

/// A corner is drawn in if it adds this fraction to the length of the whole route.
const MIN_DETOUR_FRACTION: f32 = 0.025;
/// It is moved by these fractions of the way to the line between its neighbours, in turn.
const TIGHTENING_STEPS: [f32; 2] = [0.6, 0.25];
/// A free fall is square to its landing if their cosine is over this, and steep enough for a tether over that.
const SQUARE_COSINE: f32 = 0.9995;
const TETHER_COSINE: f32 = 0.5;

fn is_steered(waypoint: &Waypoint) -> bool {
    matches!(waypoint.step.manner, Manner::Steered { .. })
}

/// Moves each corner in open air toward the line between its neighbours, as far as the way stays clear.
pub(super) fn tighten(context: &Context<'_>, waypoints: &mut [Waypoint]) {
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
pub(super) fn use_free_falls(context: &Context<'_>, waypoints: &mut [Waypoint]) {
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
pub(super) fn set_exit_speeds(context: &Context<'_>, waypoints: &mut [Waypoint]) {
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
