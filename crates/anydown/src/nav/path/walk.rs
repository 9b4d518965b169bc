//! Turns a corridor into waypoints.
//!
//! 1. Pull it taut with the [funnel](super::funnel).
//! 2. A* may have gone round the wrong side of a vertex in open ground. Where a raycast along the
//!    mesh cuts a corner, put its polygons in the corridor, and pull again.
//! 3. Add a waypoint at each corner, and wherever the move or the agent's axis changes.

use glam::{Vec2, Vec3};

use super::Waypoint;
use super::funnel::{Corner, Corridor, Opening, pull_taut, unfold};
use crate::nav::mesh::{Crossing, Gait, Location, PolygonId, PolygonRef, PortalKind};
use crate::nav::route::Manner;
use crate::nav::search::{Context, HINGE_COST};
use crate::nav::{Agent, Move, Toll};

/// The most times that a corridor is straightened.
const MAX_PASSES: u32 = 3;
/// A corner is worth a raycast if it adds this fraction to the length of its two legs.
const MIN_DETOUR_FRACTION: f32 = 0.004;
/// A crack is crossed without a turn if the path has this cosine with the way across it.
const SQUARE_COSINE: f32 = 0.7;
/// A waypoint is added where the axis has turned by more than the angle with this cosine (15°).
const TURNED_COSINE: f32 = 0.966;

pub(super) fn add_walk(
    context: &Context<'_>,
    mut corridor: Corridor,
    waypoints: &mut Vec<Waypoint>,
) {
    let tolerance = context.mesh.dimensions.epsilon() * 0.25;
    let mut openings = unfold(context.mesh, &corridor);
    let mut corners = pull_taut(&openings, tolerance);
    // Flights cut the corners of an agent that steers.
    for _ in 0..if context.air.is_some() { 1 } else { MAX_PASSES } {
        if !straighten(context, &mut corridor, &corners) {
            break;
        }
        openings = unfold(context.mesh, &corridor);
        corners = pull_taut(&openings, tolerance);
    }
    emit(context, &corridor, &openings, &corners, waypoints);
}

/// Returns the polygon that the corridor is in before the crossing at `index`, or at its end.
fn polygon_before(corridor: &Corridor, index: usize) -> PolygonId {
    index
        .checked_sub(1)
        .map_or(corridor.start.polygon, |before| {
            corridor.crossings[before].portal.to
        })
}

/// Cuts the corners that a raycast can, and returns whether there were any.
fn straighten(context: &Context<'_>, corridor: &mut Corridor, corners: &[Corner]) -> bool {
    let mesh = context.mesh;
    let mut straightened = Vec::new();
    let mut shortcut = Vec::new();
    // The crossings before this index are in `straightened` already.
    let mut copied = 0;
    let mut has_cut = false;
    let mut index = 0;
    while index + 1 < corners.len() {
        let before = index.checked_sub(1).map(|before| corners[before]);
        let first = before.map_or(0, |before| before.opening + 1);
        let from = Location {
            polygon: polygon_before(corridor, first),
            point: before.map_or(corridor.start.point, |before| before.at.point),
        };
        let from_flat = before.map_or(Vec2::ZERO, |before| before.at.flat);
        let [corner, after] = [corners[index], corners[index + 1]];
        index += 1;
        let length = from_flat.distance(corner.at.flat) + corner.at.flat.distance(after.at.flat);
        if length - from_flat.distance(after.at.flat) < length * MIN_DETOUR_FRACTION {
            continue;
        }
        let target = polygon_before(corridor, after.opening);
        let max_pace = context
            .pace(&mesh.polygon(from.polygon))
            .min(context.pace(&mesh.polygon(target)));
        shortcut.clear();
        // The ray ends at a vertex, perhaps in a neighbour of the target, so it may join the corridor at any later polygon there.
        let end = mesh.raycast(from, after.at.point, |crossing, _| {
            shortcut.push(crossing);
            !crossing.portal.has_gap
                && context.pace(&mesh.polygon(crossing.portal.to)) <= max_pace
                && !context.is_tolled(crossing.portal.to)
        });
        let rejoins = (corner.opening + 1..=corridor.crossings.len())
            .find(|&later| polygon_before(corridor, later) == end.location.polygon);
        if let Some(rejoin) = rejoins.filter(|_| end.wall_normal.is_none() && first >= copied) {
            let old = &corridor.crossings[first..rejoin];
            if old.iter().map(|crossing| crossing.portal.to).ne(shortcut
                .iter()
                .map(|crossing: &Crossing| crossing.portal.to))
            {
                straightened.extend_from_slice(&corridor.crossings[copied..first]);
                straightened.extend_from_slice(&shortcut);
                copied = rejoin;
                has_cut = true;
                index += 1;
            }
        }
    }
    if has_cut {
        straightened.extend_from_slice(&corridor.crossings[copied..]);
        corridor.crossings.clear();
        for crossing in straightened {
            // A ray that ends at a vertex may have gone one polygon too far.
            if corridor
                .crossings
                .pop_if(|last| last.from == crossing.portal.to)
                .is_none()
            {
                corridor.crossings.push(crossing);
            }
        }
    }
    has_cut
}

/// Returns the move by which an agent crosses a polygon.
fn move_on(agent: &Agent, polygon: &PolygonRef<'_>) -> Move {
    match polygon.terrain.gait {
        _ if agent.has(Move::Fly) => Move::Fly,
        Gait::Crouch => Move::Crouch,
        Gait::Swim => Move::Swim,
        Gait::Cling if agent.has(Move::SurfaceRun) => Move::SurfaceRun,
        Gait::Walk | Gait::Cling | Gait::Closed => Move::Walk,
    }
}

/// Adds the waypoints of one walk.
struct Emitter<'a> {
    context: &'a Context<'a>,
    waypoints: &'a mut Vec<Waypoint>,
    /// The last waypoint, in the walk's frame.
    last: Vec3,
    last_axis: Vec3,
    /// Whether there has been a step since then.
    has_stepped: bool,
}

impl Emitter<'_> {
    fn add(&mut self, location: Location, kind: Move, manner: Manner) {
        let Context {
            mesh,
            agent,
            probe,
            request,
            ..
        } = self.context;
        let polygon = mesh.polygon(location.polygon);
        let distance = self.last.distance(location.point);
        if distance < mesh.dimensions.epsilon() && manner == Manner::Straight {
            return;
        }
        let has_stepped = std::mem::take(&mut self.has_stepped) && agent.has(Move::Step);
        let kind = if kind == Move::Walk && has_stepped {
            Move::Step
        } else {
            kind
        };
        let location = if polygon.thickness > mesh.dimensions.max_plain_thickness() {
            mesh.grounded(probe, location)
        } else {
            location
        };
        let mut waypoint = Waypoint::on(probe, mesh, location, kind);
        if manner != Manner::Straight {
            waypoint.step.manner =
                manner.rotated(probe.frame_pose(mesh.frame_of(&location)).rotation);
        }
        let hinge_cost = if manner == Manner::Straight {
            0.0
        } else {
            HINGE_COST
        };
        waypoint.seconds_on_foot = match kind {
            Move::Fly | Move::DirectionalShift => f32::INFINITY,
            // Flying round a corner is surer than running round it.
            _ if agent.steers()
                && (manner != Manner::Straight || request.prefers_flight)
                && !polygon.terrain.is_warded =>
            {
                f32::INFINITY
            }
            _ => distance * self.context.pace(&polygon) + hinge_cost,
        };
        self.waypoints.push(waypoint);
        self.last = location.point;
        self.last_axis = polygon.axis;
    }
}

fn emit(
    context: &Context<'_>,
    corridor: &Corridor,
    openings: &[Opening],
    corners: &[Corner],
    waypoints: &mut Vec<Waypoint>,
) {
    let Context { mesh, agent, .. } = context;
    let mut polygon = mesh.polygon(corridor.start.polygon);
    let mut emitter = Emitter {
        context,
        waypoints,
        last: corridor.start.point,
        last_axis: polygon.axis,
        has_stepped: false,
    };
    let mut leg_start = Vec2::ZERO;
    let mut next_corner = 0;
    for (index, (crossing, opening)) in corridor.crossings.iter().zip(openings).enumerate() {
        let corner = corners[next_corner];
        let next = mesh.polygon(crossing.portal.to);
        let is_corner = corner.opening == index;
        let is_hinge = crossing.portal.kind == PortalKind::Hinge;
        emitter.has_stepped |= polygon.has_steps || crossing.portal.kind == PortalKind::Step;
        let changes = polygon.terrain.gait != next.terrain.gait
            || polygon.terrain.is_warded != next.terrain.is_warded;
        let is_askew_over_gap = crossing.portal.has_gap && {
            let [from, to] = if is_corner {
                [corner, corners[next_corner + 1]].map(|corner| corner.at.flat)
            } else {
                [leg_start, corner.at.flat]
            };
            let across = (opening.right.flat - opening.left.flat)
                .perp()
                .normalize_or_zero();
            across.dot((to - from).normalize_or_zero()) < SQUARE_COSINE
        };
        if is_corner
            || is_hinge
            || is_askew_over_gap
            || changes
            || next.axis.dot(emitter.last_axis) < TURNED_COSINE
        {
            let point = if is_corner {
                corner.at.point
            } else {
                opening.crossed_at(leg_start, corner.at.flat)
            };
            emitter.add(
                Location {
                    polygon: crossing.from,
                    point,
                },
                move_on(agent, &polygon),
                Manner::Straight,
            );
            if is_askew_over_gap {
                emitter.add(
                    Location {
                        polygon: crossing.portal.to,
                        point: next.closest_point(point),
                    },
                    move_on(agent, &next),
                    Manner::Straight,
                );
            } else if is_hinge {
                let kind = match move_on(agent, if next.is_floor() { &polygon } else { &next }) {
                    Move::Walk if !(polygon.is_floor() && next.is_floor()) => {
                        Move::DirectionalShift
                    }
                    kind => kind,
                };
                let edge = (opening.left.point - opening.right.point).normalize_or_zero();
                emitter.add(
                    Location {
                        polygon: crossing.portal.to,
                        point: next.closest_point(point),
                    },
                    kind,
                    Manner::Hinge { edge },
                );
            }
        }
        if is_corner {
            leg_start = corner.at.flat;
            next_corner += 1;
        }
        polygon = next;
    }
    emitter.has_stepped |= polygon.has_steps;
    let end = Location {
        polygon: polygon_before(corridor, corridor.crossings.len()),
        point: corridor.end,
    };
    emitter.add(end, move_on(agent, &polygon), Manner::Straight);
}

/// Removes the waypoints near tolls that a straight walk can pass at no greater cost.
pub(super) fn cut_tolled_corners(context: &Context<'_>, waypoints: &mut Vec<Waypoint>) {
    let tolls = &context.request.tolls;
    let mut index = 1;
    while index + 1 < waypoints.len() {
        let [before, corner, after] =
            [-1, 0, 1].map(|offset| waypoints[index.wrapping_add_signed(offset)]);
        let toll = |from: &Waypoint, to: &Waypoint| {
            Toll::along(tolls, from.step.center(), to.step.center())
        };
        let is_plain = |waypoint: &Waypoint| {
            waypoint.step.manner == Manner::Straight && waypoint.step.link.is_none()
        };
        if let (Some(from), Some(to)) = (before.location, after.location)
            && is_plain(&corner)
            && is_plain(&after)
            && corner.step.kind == after.step.kind
            && before.step.axis.dot(after.step.axis) >= TURNED_COSINE
            && toll(&before, &after) <= toll(&before, &corner) + toll(&corner, &after)
        {
            let max_pace = context.pace(&context.mesh.polygon(to.polygon));
            let end = context.mesh.raycast(from, to.point, |crossing, _| {
                context.pace(&context.mesh.polygon(crossing.portal.to)) <= max_pace
            });
            if end.wall_normal.is_none()
                && end.location.point.distance(to.point) < context.mesh.dimensions.min_height * 0.5
            {
                waypoints[index + 1].seconds_on_foot += corner.seconds_on_foot;
                waypoints.remove(index);
                continue;
            }
        }
        index += 1;
    }
}
