//! Hierarchical, time-sliced A* search.
//!
//! 1. Connect the start and the goal to the graph, and give up at once if they are on different
//!    islands.
//! 2. Run A* over regions. The regions on that path, with their neighbours, form a corridor.
//! 3. Run A* over the nodes in the corridor. A state is a node and whether the agent is flying
//!    there.
//! 4. Smooth the path.
//!
//! The heuristic is the travel time along a straight line to the goal. It is inflated more for a
//! distant goal (weighted A*). An exhaustive search skips step 2 and has no heuristic, which makes
//! it Dijkstra's algorithm.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::atlas::Atlas;
use super::ends::End;
use super::frontier::Frontier;
use super::graph::{Graph, Id};
use super::smooth::{Smoother, Waypoint};
use super::survey::{KNEE, Link, Node, Survey, corner};
use super::{AgentId, Move, Navigation, Route, Toll};
use crate::Level;
use crate::space::{Aabb, vector};

/// Stand in for the two ends, among nodes and among regions.
const START: Id = Id::new(Id::MAX_CHUNKS, 0);
const GOAL: Id = Id::new(Id::MAX_CHUNKS, 1);
/// Units of work that joining the ends to the graph counts as. Looking at one node is one.
const JOINING: u32 = 150;
/// A guess at the cost that is left is multiplied by the first of these within the first of these
/// many metres of the goal, and by the second beyond the second. Boldness costs little on a long way.
const BOLDNESS: [[f32; 2]; 2] = [[1.02, 1.7], [50.0, 160.0]];
/// Ends within this many metres of each other may be joined directly.
const DIRECT: f32 = 12.0;
/// Seconds that it costs to stop flying and stand.
const LANDING: f32 = 0.3;
/// Seconds that it costs to run round a corner onto another surface.
const CORNERING: f32 = 0.5;

/// A pathfinding query: who travels, from where to where, and under what conditions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The kind of agent that the route is for.
    pub agent: AgentId,
    /// The start of the route. A point on or near a surface snaps to that surface. A point in the
    /// air snaps to the ground under it, unless the agent can stay in the air.
    pub from: Vec3,
    /// The goal of the route, which snaps to a surface as [`Self::from`] does.
    pub to: Vec3,
    /// The scene time at which moving solids are avoided, in seconds.
    pub time: f64,
    /// Whether an unreachable goal gives a route to the nearest reachable point, instead of no
    /// route.
    pub partial: bool,
    /// Whether to search every node for the cheapest route in the graph, which is far slower.
    pub exhaustive: bool,
    /// The extra costs of passing through parts of the level.
    pub tolls: Vec<Toll>,
}

impl Request {
    /// Creates a request at time zero, with no tolls.
    pub fn new(agent: AgentId, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Self {
        Self {
            agent,
            from: vector(from),
            to: vector(to),
            time: 0.0,
            partial: false,
            exhaustive: false,
            tolls: Vec::new(),
        }
    }
}

/// The state of a [`Search`] after a slice of work.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The search needs more work.
    Searching,
    /// The search has finished, and found this route.
    Found(Route),
    /// The search has finished, and there is no route.
    Unreachable,
}

/// A node, and whether the agent is flying there.
type State = (Id, bool);

/// How a state was come to.
#[derive(Clone, Copy, Debug)]
enum Via {
    /// It is the first, or the agent took off or landed.
    Switch,
    Link(Move),
    /// With its index among those of the node before.
    Leap(u16),
}

#[derive(Clone, Debug)]
enum Phase {
    Joining,
    Regions(Box<Ends>, Frontier<Id, ()>),
    /// With the regions that may be entered; none for all.
    Nodes(Box<Ends>, Frontier<State, Via>, Option<FxHashSet<Id>>),
    Smoothing(Box<Smoother>),
    Done(Progress),
}

#[derive(Clone, Debug)]
struct Ends {
    start: End,
    goal: End,
    boldness: f32,
}

/// A time-sliced search, which can be spread over several frames. It finds the same route however
/// it is sliced.
#[derive(Clone, Debug)]
pub struct Search {
    request: Request,
    phase: Phase,
    /// The goal has been exchanged for the nearest place to it.
    is_partial: bool,
    revision: u64,
}

struct Context<'a> {
    graph: &'a Graph,
    atlas: &'a Atlas,
    survey: Survey<'a>,
    tolls: &'a [Toll],
}

impl Search {
    /// Creates a search that has done no work yet.
    pub fn new(request: Request) -> Self {
        Self {
            request,
            phase: Phase::Joining,
            is_partial: false,
            revision: 0,
        }
    }

    /// Does about `budget` units of work, each of which takes about a microsecond.
    ///
    /// Some pieces of work cannot be divided, so a call may take 150 units whatever its budget. If
    /// `navigation` has been rebuilt since the last call, the search restarts.
    pub fn advance(&mut self, navigation: &Navigation, level: &Level, budget: u32) -> Progress {
        if std::mem::replace(&mut self.revision, navigation.revision) != navigation.revision {
            self.phase = Phase::Joining;
        }
        let mut left = i64::from(budget);
        loop {
            if let Phase::Done(progress) = &self.phase {
                return progress.clone();
            } else if left <= 0 {
                return Progress::Searching;
            }
            let Some(atlas) = navigation.atlas(self.request.agent) else {
                return Progress::Unreachable;
            };
            let context = Context {
                graph: &navigation.graph,
                atlas,
                survey: Survey::new(level, self.request.time),
                tolls: &self.request.tolls,
            };
            let next = match std::mem::replace(&mut self.phase, Phase::Joining) {
                Phase::Joining => context.join(&self.request, &mut left),
                Phase::Regions(ends, frontier) => context.among_regions(ends, frontier, &mut left),
                Phase::Nodes(ends, frontier, corridor) => {
                    context.among_nodes(ends, frontier, corridor, &mut left)
                }
                Phase::Smoothing(mut smoother) => Some(
                    match smoother.advance(&context.survey, &atlas.agent, context.tolls, &mut left)
                    {
                        Some(route) => Phase::Done(Progress::Found(Route {
                            is_partial: self.is_partial,
                            ..route
                        })),
                        None => Phase::Smoothing(smoother),
                    },
                ),
                done @ Phase::Done(_) => Some(done),
            };
            self.phase = next.unwrap_or_else(|| self.give_up(navigation, level));
        }
    }

    fn give_up(&mut self, navigation: &Navigation, level: &Level) -> Phase {
        let wants_partial = self.request.partial && !std::mem::replace(&mut self.is_partial, true);
        match wants_partial
            .then(|| navigation.nearest_reachable(level, &self.request))
            .flatten()
        {
            Some(nearest) => {
                self.request.to = nearest;
                Phase::Joining
            }
            None => Phase::Done(Progress::Unreachable),
        }
    }
}

/// Each of these returns the next phase, or none if there is no route.
impl Context<'_> {
    fn join(&self, request: &Request, left: &mut i64) -> Option<Phase> {
        *left -= i64::from(JOINING);
        let end = |point: Vec3| End::new(point, &self.survey, self.graph, self.atlas);
        let (mut start, goal) = (end(request.from)?, end(request.to)?);
        let distance = start.node.point.distance(goal.node.point);
        let shares_island = |&(a, _): &(Id, Link)| {
            goal.links
                .iter()
                .any(|&(b, _)| self.atlas.island_of(a) == self.atlas.island_of(b))
        };
        let mut is_joined = start.links.iter().any(shares_island);
        let mut frontier = Frontier::default();
        let regions = Vec::from_iter(
            start
                .links
                .iter()
                .filter_map(|&(id, _)| self.atlas.region_of(id)),
        );
        if distance < DIRECT {
            let patch = self
                .survey
                .patch(&Aabb::around([start.node.point, goal.node.point]).grown(Link::MARGIN));
            let direct = self.survey.link(&patch, &start.node, &goal.node, 0.6);
            start.links.extend(direct.map(|link| (GOAL, link)));
            is_joined |= direct.is_some();
        }
        is_joined.then_some(())?;
        let ([timid, bold], [near, far]) = (BOLDNESS[0], BOLDNESS[1]);
        let boldness = if request.exhaustive {
            0.0
        } else {
            timid + (bold - timid) * ((distance - near) / (far - near)).clamp(0.0, 1.0)
        };
        let ends = Box::new(Ends {
            start,
            goal,
            boldness,
        });
        if request.exhaustive || ends.start.links.last().is_some_and(|&(id, _)| id == GOAL) {
            return Some(self.begin_nodes(ends, None));
        }
        regions
            .into_iter()
            .for_each(|region| frontier.offer(region, (None, ()), 0.0, || 0.0));
        Some(Phase::Regions(ends, frontier))
    }

    /// Seconds from `point`, where the agent has this speed, at the least.
    #[inline]
    fn guess(&self, ends: &Ends, point: Vec3, speed: f32) -> f32 {
        let (agent, metres) = (
            &self.atlas.agent,
            (point.distance(ends.goal.node.point) - KNEE * 2.0).max(0.0),
        );
        let walking = metres / agent.settings.walk_speed.max(1e-3);
        let seconds = match agent.steers() {
            true => agent.flight_time(metres, [speed, agent.air_speed(ends.goal.node.room)]),
            false if agent.has(Move::Tether) || agent.has(Move::PlaneShift) => {
                (2.0 * metres / agent.settings.power_strength).sqrt()
            }
            false => walking,
        };
        ends.boldness
            * if agent.has(Move::Fly) {
                seconds
            } else {
                seconds.min(walking)
            }
    }

    fn among_regions(
        &self,
        ends: Box<Ends>,
        mut frontier: Frontier<Id, ()>,
        left: &mut i64,
    ) -> Option<Phase> {
        let goals = Vec::from_iter(
            ends.goal
                .links
                .iter()
                .filter_map(|&(id, _)| self.atlas.region_of(id)),
        );
        while *left > 0 {
            *left -= 1;
            let (id, cost) = frontier.take()?;
            if goals.contains(&id) {
                let path = frontier.path(id);
                let mut corridor =
                    FxHashSet::from_iter(path.iter().map(|&(region, ())| region).chain(goals));
                corridor.extend(
                    path.iter()
                        .flat_map(|&(region, ())| &self.atlas.region(region).next),
                );
                self.widen(
                    &ends,
                    path.iter().map(|&(region, ())| region).collect(),
                    &mut corridor,
                );
                return Some(self.begin_nodes(ends, Some(corridor)));
            }
            let region = self.atlas.region(id);
            for (&next, other) in region
                .next
                .iter()
                .map(|next| (next, self.atlas.region(*next)))
            {
                // The way between two regions need not be the line between their anchors.
                let toll = Toll::along(self.tolls, region.anchor, other.anchor).min(30.0);
                let seconds =
                    region.anchor.distance(other.anchor) * 2.0 / (region.speed + other.speed);
                frontier.offer(next, (Some(id), ()), cost + seconds + toll, || {
                    self.guess(&ends, other.anchor, other.speed)
                });
            }
        }
        Some(Phase::Regions(ends, frontier))
    }

    /// On a short way, the choice among regions says little, so all that are round about are let in.
    fn widen(&self, ends: &Ends, mut open: Vec<Id>, corridor: &mut FxHashSet<Id>) {
        let (from, to) = (ends.start.node.point, ends.goal.node.point);
        let points = || {
            [from]
                .into_iter()
                .chain(open.iter().map(|&region| self.atlas.region(region).anchor))
                .chain([to])
        };
        let length: f32 = points()
            .zip(points().skip(1))
            .map(|(a, b)| a.distance(b))
            .sum();
        let is_near = |region: Id| {
            let chunk = self.graph.chunks[region.chunk()].voxels.cube.bounds();
            chunk.distance(from) + chunk.distance(to) < length + DIRECT
        };
        let mut seen = FxHashSet::default();
        while let Some(region) = open.pop().filter(|_| length < BOLDNESS[1][1]) {
            open.extend(
                self.atlas
                    .region(region)
                    .next
                    .iter()
                    .filter(|&&next| is_near(next) && seen.insert(next)),
            );
        }
        corridor.extend(seen);
    }

    fn is_flying_at(&self, end: &End) -> bool {
        self.atlas.agent.has(Move::Fly) || !end.node.is_surface()
    }

    fn begin_nodes(&self, ends: Box<Ends>, corridor: Option<FxHashSet<Id>>) -> Phase {
        let mut frontier = Frontier::default();
        frontier.offer(
            (START, self.is_flying_at(&ends.start)),
            (None, Via::Switch),
            0.0,
            || 0.0,
        );
        Phase::Nodes(ends, frontier, corridor)
    }

    #[inline]
    fn node<'a>(&'a self, ends: &'a Ends, id: Id) -> &'a Node {
        match id {
            START => &ends.start.node,
            GOAL => &ends.goal.node,
            _ => self.graph.node(id),
        }
    }

    fn among_nodes(
        &self,
        ends: Box<Ends>,
        mut frontier: Frontier<State, Via>,
        corridor: Option<FxHashSet<Id>>,
        left: &mut i64,
    ) -> Option<Phase> {
        while *left > 0 {
            *left -= 1;
            let Some((state, cost)) = frontier.take() else {
                // Only a toll can close a corridor.
                return corridor
                    .filter(|_| !self.tolls.is_empty())
                    .map(|_| self.begin_nodes(ends, None));
            };
            if state == (GOAL, self.is_flying_at(&ends.goal)) {
                return Some(Phase::Smoothing(Box::new(Smoother::new(
                    self.waypoints(&ends, &frontier.path(state)),
                    cost,
                ))));
            }
            self.expand(&ends, state, |next, via, price| {
                let is_open = |region: Id| {
                    corridor
                        .as_ref()
                        .is_none_or(|corridor| corridor.contains(&region))
                };
                if next.0.chunk() == GOAL.chunk()
                    || self.atlas.region_of(next.0).is_some_and(is_open)
                {
                    frontier.offer(next, (Some(state), via), cost + price(), || {
                        let node = self.node(&ends, next.0);
                        self.guess(&ends, node.point, self.atlas.agent.air_speed(node.room))
                    });
                }
            });
        }
        Some(Phase::Nodes(ends, frontier, corridor))
    }

    /// Gives `reach` each state that follows, how it is come to, and a way to work out what that costs.
    #[inline]
    fn expand(
        &self,
        ends: &Ends,
        (id, is_flying): State,
        mut reach: impl FnMut(State, Via, &dyn Fn() -> f32),
    ) {
        let (agent, node) = (&self.atlas.agent, self.node(ends, id));
        if agent.steers() && !agent.has(Move::Fly) && !node.is_warded && agent.can_be_on(node) {
            reach((id, !is_flying), Via::Switch, &|| {
                if is_flying { LANDING } else { agent.shift_cost }
            });
        }
        let (speed, flight) = (
            agent.air_speed(node.room),
            if agent.has(Move::Fly) {
                Move::Fly
            } else {
                Move::DirectionalShift
            },
        );
        let mut follow = |to: Id, link: &Link| {
            let other = || self.node(ends, to);
            let toll = || Toll::along(self.tolls, node.aloft(), other().aloft());
            if is_flying && agent.can_fly(link) {
                reach((to, true), Via::Link(flight), &|| {
                    node.aloft().distance(other().aloft()) * 2.0
                        / (speed + agent.air_speed(other().room))
                        + toll()
                });
            } else if let Some((kind, pace)) = (!is_flying && link.stride.knee > 0)
                .then(|| agent.on_foot(link, node, other()))
                .flatten()
            {
                let turning = || {
                    if kind == Move::SurfaceRun && corner(node, other()).is_some() {
                        CORNERING
                    } else {
                        0.0
                    }
                };
                reach((to, false), Via::Link(kind), &|| {
                    node.point.distance(other().point) * pace + turning() + toll()
                });
            }
        };
        match id {
            GOAL => {}
            START => ends
                .start
                .links
                .iter()
                .for_each(|(to, link)| follow(*to, link)),
            _ => {
                self.graph
                    .edges(id)
                    .iter()
                    .for_each(|edge| follow(edge.to, &edge.link));
                ends.goal
                    .links
                    .iter()
                    .filter(|(from, _)| *from == id)
                    .for_each(|(_, link)| follow(GOAL, link));
                for (index, leap) in (0..).zip(self.atlas.leaps(id)).filter(|_| !is_flying) {
                    reach((leap.to, false), Via::Leap(index), &|| {
                        leap.cost
                            + Toll::along(
                                self.tolls,
                                leap.takeoff + node.normal * 0.3,
                                leap.landing.aloft(),
                            )
                    });
                }
            }
        }
    }

    fn waypoints(&self, ends: &Ends, path: &[(State, Via)]) -> Vec<Waypoint> {
        let agent = &self.atlas.agent;
        let gait = |node: &Node| {
            if agent.stands_on(node) || !agent.has(Move::SurfaceRun) {
                Move::Walk
            } else {
                Move::SurfaceRun
            }
        };
        let mut points = vec![Waypoint::new(gait(&ends.start.node), ends.start.node)];
        for (&((before, _), _), &((id, is_flying), via)) in path.iter().zip(&path[1..]) {
            let node = *self.node(ends, id);
            match via {
                Via::Switch => points
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.lands = !is_flying),
                Via::Link(kind) => points.push(Waypoint::new(kind, node)),
                Via::Leap(index) => {
                    let (leap, from) = (
                        &self.atlas.leaps(before)[usize::from(index)],
                        self.graph.node(before),
                    );
                    points.extend((leap.takeoff != from.point).then(|| {
                        Waypoint::new(
                            gait(from),
                            Node {
                                point: leap.takeoff,
                                ..*from
                            },
                        )
                    }));
                    points.push(Waypoint {
                        run: Some(leap.run),
                        lands: true,
                        ..Waypoint::new(leap.kind, leap.landing)
                    });
                    points.push(Waypoint::new(gait(&node), node));
                }
            }
        }
        points
    }
}
