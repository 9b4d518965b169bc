//! Turns the nodes that a search went through into a route.
//!
//! Each run of polygons is a corridor, which is pulled taut: see [`walk`]. Links and flights join the
//! corridors. For an agent that steers, the whole is then smoothed by [`flight`].

mod flight;
mod funnel;
mod walk;

use glam::Vec3;

pub(super) use self::flight::{is_clear, lifted};
use self::funnel::Corridor;
use super::air::Gate;
use super::links::{Link, Origin};
use super::mesh::{Crossing, Gait, Location, NavMesh, PolygonId, PortalKind};
use super::probe::Probe;
use super::route::{Carrier, Manner};
use super::search::{Context, End, Node, Place, Via};
use super::survey::WORLD;
use super::{Agent, Move, Route, Step};

/// A step of a path that may yet be smoothed away.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    step: Step,
    /// Its place on the mesh, unless it is in the air.
    location: Option<Location>,
    /// The seconds that the way here from the last waypoint takes without flying, which may be infinite.
    seconds_on_foot: f32,
    /// The centre of an agent that flies through it, and the room there, if those are known yet.
    aloft: Option<(Vec3, f32)>,
}

fn carrier(probe: &Probe<'_>, frame: u16) -> Option<Carrier> {
    Some(Carrier {
        solid: probe.survey.frame(frame).reference?,
        pose: probe.frame_pose(frame),
    })
}

impl Waypoint {
    /// Creates the waypoint that a straight walk comes to.
    #[inline]
    pub(super) fn on(probe: &Probe<'_>, mesh: &NavMesh, location: Location, kind: Move) -> Self {
        let polygon = mesh.polygon(location.polygon);
        let mut step = Step {
            kind,
            position: location.point,
            normal: Some(polygon.normal),
            link: None,
            manner: Manner::Straight,
            axis: polygon.axis,
            lift: Vec3::ZERO,
            is_held: polygon.is_floor(),
            carrier: carrier(probe, mesh.frame_of(&location)),
        };
        if let Some(Carrier { pose, .. }) = step.carrier {
            step.position = pose.to_world(location.point);
            step.normal = Some(pose.rotation * polygon.normal);
            step.axis = pose.rotation * polygon.axis;
        }
        step.lift = step.axis * mesh.dimensions.radius;
        Self {
            step,
            location: Some(location),
            seconds_on_foot: f32::INFINITY,
            aloft: None,
        }
    }

    /// Creates the waypoint at the end of a link.
    pub(super) fn after(probe: &Probe<'_>, mesh: &NavMesh, link: &Link) -> Self {
        let mut waypoint = Self::on(probe, mesh, link.to, link.kind);
        waypoint.step.manner = link
            .manner
            .rotated(probe.frame_pose(mesh.frame_of(&link.to)).rotation);
        waypoint.seconds_on_foot = link.cost;
        if let Origin::Placed(index) = link.origin {
            waypoint.step.link = Some(index);
        }
        waypoint
    }

    /// Creates the waypoint that a flight comes to, with `room` metres round it.
    fn in_air(agent: &Agent, point: Vec3, room: f32) -> Self {
        let step = Step {
            kind: if agent.has(Move::Fly) {
                Move::Fly
            } else {
                Move::DirectionalShift
            },
            position: point,
            normal: None,
            link: None,
            manner: Manner::Steered {
                room,
                exit_speed: 0.0,
            },
            axis: Vec3::ZERO,
            lift: Vec3::ZERO,
            is_held: false,
            carrier: None,
        };
        Self {
            step,
            location: None,
            seconds_on_foot: f32::INFINITY,
            aloft: Some((point, room)),
        }
    }

    fn at_end(context: &Context<'_>, end: &End) -> Self {
        match *end {
            End::Surface(location) => Self::on(&context.probe, context.mesh, location, Move::Walk),
            End::Air {
                point,
                room,
                landing,
            } => {
                let mut waypoint = Self::in_air(context.agent, point, room);
                // A point in a ship's cabin goes with the ship.
                let frame = landing.map_or(WORLD, |landing| context.mesh.frame_of(&landing));
                let is_aboard = |bounds: crate::space::Aabb| {
                    bounds.distance(context.probe.convert(point, WORLD, frame)) == 0.0
                };
                if context
                    .probe
                    .survey
                    .frame(frame)
                    .bounds
                    .is_some_and(is_aboard)
                {
                    waypoint.step.carrier = carrier(&context.probe, frame);
                }
                waypoint
            }
        }
    }
}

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
