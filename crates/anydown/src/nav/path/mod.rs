//! Turns the nodes that a search went through into a route.
//!
//! Each run of polygons is a corridor, which is pulled taut: see [`walk`]. Links and flights join the
//! corridors. For an agent that steers, the whole is then smoothed by [`flight`].

mod clearance;
mod corners;
mod flight;
mod funnel;
mod walk;
mod waypoint;

use glam::Vec3;

pub(super) use self::clearance::{is_clear, lifted};
use self::funnel::Corridor;
pub(super) use self::waypoint::Waypoint;
use self::waypoint::carrier;
use super::air::Gate;
use super::mesh::{Crossing, Gait, Location, PolygonId, PortalKind};
use super::probe::Probe;
use super::route::Manner;
use super::search::{Context, End, Node, Place, Via};
use super::{Move, Route, Step};

/// Returns the route between two ends if it is one straight walk at full speed, which nothing can beat.
pub(super) fn straight_walk(context: &Context<'_>, start: &End, goal: &End) -> Option<Route> {
    let Context {
        mesh,
        probe,
        request,
        ..
    } = context;
    let (&End::Surface(from), &End::Surface(to)) = (start, goal) else {
        return None;
    };
    let first = mesh.polygon(from.polygon);
    let pace = context.best_pace();
    let may_have_better = context.air.is_some()
        || !request.tolls.is_empty()
        || !probe.level.scene.nav_links.is_empty();
    if may_have_better
        || context.pace(&first) != pace
        || !pace.is_finite()
        || mesh.frame_of(&from) != mesh.frame_of(&to)
    {
        return None;
    }
    let mut has_stepped = first.has_steps;
    let end = mesh.raycast(from, to.point, |crossing, _| {
        let next = mesh.polygon(crossing.portal.to);
        has_stepped |= next.has_steps || crossing.portal.kind == PortalKind::Step;
        !crossing.portal.has_gap && next.terrain == first.terrain && next.axis == first.axis
    });
    if end.wall_normal.is_some()
        || end.location.polygon != to.polygon
        || first.terrain.gait != Gait::Walk
    {
        return None;
    }
    let kind = if has_stepped && context.agent.has(Move::Step) {
        Move::Step
    } else {
        Move::Walk
    };
    let route = assemble(
        &context.probe,
        &[
            Waypoint::on(probe, mesh, from, kind),
            Waypoint::on(probe, mesh, to, kind),
        ],
    );
    Some(Route {
        cost: route.length * pace,
        ..route
    })
}

/// Returns the waypoints of the path through `nodes`, with each corridor pulled taut.
pub(super) fn through(
    context: &Context<'_>,
    nodes: &[Node],
    start: &End,
    goal: &End,
    gates: &[Gate],
) -> Vec<Waypoint> {
    let Context { mesh, probe, .. } = context;
    let mut waypoints = Vec::with_capacity(16);
    waypoints.push(Waypoint::at_end(context, start));
    let corridor_from = |start: Location| Corridor {
        start,
        crossings: Vec::with_capacity(nodes.len()),
        end: start.point,
    };
    let mut corridor = waypoints[0].location.map(corridor_from);
    let walk_to = |corridor: &mut Option<Corridor>, end: Vec3, waypoints: &mut Vec<Waypoint>| {
        if let Some(corridor) = corridor.take() {
            walk::add_walk(context, Corridor { end, ..corridor }, waypoints);
        }
    };
    for (index, pair) in nodes.windows(2).enumerate() {
        let [before, node] = [pair[0], pair[1]];
        let location = match node.place {
            Place::Polygon(polygon) => Some(Location {
                polygon,
                point: node.point,
            }),
            _ => None,
        };
        match (before.place, node.via) {
            (Place::Polygon(from), Via::Portal(portal)) => {
                let portal = mesh.polygon(from).portals[usize::from(portal)];
                if let Some(corridor) = &mut corridor {
                    corridor.crossings.push(Crossing { from, portal });
                }
                // The funnel knows nothing of tolls, so near one the path keeps the search's own points.
                if !context.is_tolled(from) && !context.is_tolled(portal.to) {
                    continue;
                }
                let point = mesh.polygon(portal.to).closest_point(node.point);
                walk_to(&mut corridor, point, &mut waypoints);
                corridor = Some(corridor_from(Location {
                    polygon: portal.to,
                    point,
                }));
                continue;
            }
            (Place::Polygon(from), Via::Link(link)) => {
                let link = &mesh.tile(from).links[link as usize];
                walk_to(&mut corridor, link.from.point, &mut waypoints);
                waypoints.push(Waypoint::after(probe, mesh, link));
            }
            (_, Via::Flight) => {
                let (waypoint, takeoff) = flight_to(context, &node, goal, gates);
                let leaves_from_start = index == 0
                    && takeoff
                        .is_none_or(|takeoff| Place::Polygon(takeoff.polygon) != before.place);
                if let Some(takeoff) = takeoff.filter(|_| !leaves_from_start) {
                    walk_to(&mut corridor, takeoff.point, &mut waypoints);
                }
                waypoints.push(waypoint);
            }
            _ => walk_to(&mut corridor, node.point, &mut waypoints),
        }
        corridor = location.map(corridor_from);
    }
    if waypoints.len() == 1 {
        let kind = if context.agent.has(Move::Fly) {
            Move::Fly
        } else {
            Move::Walk
        };
        let last = Waypoint::at_end(context, goal);
        let seconds_on_foot = if kind == Move::Fly {
            f32::INFINITY
        } else {
            0.0
        };
        waypoints.push(Waypoint {
            step: Step { kind, ..last.step },
            seconds_on_foot,
            ..last
        });
    }
    waypoints
}

/// Turns the waypoints of a path with no links into those of the way back.
pub(super) fn reverse(waypoints: &mut [Waypoint]) {
    for index in 1..waypoints.len() {
        let Waypoint {
            step,
            seconds_on_foot,
            ..
        } = waypoints[index];
        let before = &mut waypoints[index - 1];
        before.seconds_on_foot = seconds_on_foot;
        before.step.kind = step.kind;
        before.step.manner = match step.manner {
            Manner::Hinge { edge } => Manner::Hinge { edge: -edge },
            other => other,
        };
    }
    waypoints.reverse();
}

/// Returns the smoothed route through `waypoints`, with no cost, and the polygons of any flight in
/// it that is blocked.
pub(super) fn finish(
    context: &Context<'_>,
    mut waypoints: Vec<Waypoint>,
) -> (Route, Vec<PolygonId>) {
    if !context.request.tolls.is_empty() {
        walk::cut_tolled_corners(context, &mut waypoints);
    }
    let mut blocked = Vec::new();
    if context.air.is_some() {
        waypoints = flight::smooth(context, waypoints, &mut blocked);
        // A flight from a mover to the same mover goes along with it.
        let carrier = waypoints[0].step.carrier;
        if carrier == waypoints[waypoints.len() - 1].step.carrier {
            for waypoint in waypoints
                .iter_mut()
                .filter(|waypoint| waypoint.location.is_none())
            {
                waypoint.step.carrier = carrier;
            }
        }
    }
    (assemble(&context.probe, &waypoints), blocked)
}

/// Returns the waypoint of a node that is flown to, and the place from which a flight there leaves the mesh.
fn flight_to(
    context: &Context<'_>,
    node: &Node,
    goal: &End,
    gates: &[Gate],
) -> (Waypoint, Option<Location>) {
    let Context {
        agent, mesh, probe, ..
    } = context;
    match node.place {
        Place::Polygon(polygon) => (
            Waypoint::on(
                probe,
                mesh,
                mesh.grounded(
                    probe,
                    Location {
                        polygon,
                        point: node.point,
                    },
                ),
                Move::Walk,
            ),
            None,
        ),
        Place::Voxel(index) => {
            let room = context
                .air
                .map_or(0.0, |air| air.voxels[index as usize].clearance);
            (
                Waypoint::in_air(agent, node.point, room),
                mesh.landings[index as usize],
            )
        }
        Place::Gate(index) => {
            let gate = &gates[usize::from(index)];
            let mut waypoint = Waypoint::in_air(agent, gate.point, gate.clearance);
            waypoint.step.carrier = carrier(probe, gate.frame);
            (waypoint, gate.landing)
        }
        Place::Start | Place::Goal => {
            let landing = match goal {
                End::Air { landing, .. } => *landing,
                End::Surface(_) => None,
            };
            (Waypoint::at_end(context, goal), landing)
        }
    }
}

/// Returns the route from the first of `waypoints` through the rest, with no cost.
pub(super) fn assemble(probe: &Probe<'_>, waypoints: &[Waypoint]) -> Route {
    let origin = waypoints[0].step;
    Route {
        start: origin.position,
        steps: waypoints[1..]
            .iter()
            .map(|waypoint| waypoint.step)
            .collect(),
        length: waypoints
            .windows(2)
            .map(|pair| pair[0].step.position.distance(pair[1].step.position))
            .sum(),
        cost: 0.0,
        is_partial: false,
        origin,
        start_velocity: origin.velocity(&probe.level.world, probe.time),
    }
}
