//! A time-sliced search.
//!
//! 1. Find the [`ends`], and give up at once if they are on different islands.
//! 2. Run [`astar`] over the polygons and the air.
//! 3. Confirm each link of the path with the real controller. If one fails, search again without it.
//! 4. Pull the [path](super::path) taut.

mod airways;
mod astar;
mod context;
mod ends;
mod flying;
mod frontier;
mod outlets;
mod request;
mod rivals;
mod walking;

use self::astar::{AStar, LinkId, Outcome};
pub(super) use self::context::Context;
pub use self::ends::BadEnd;
pub(super) use self::ends::End;
pub(super) use self::flying::LANDING_COST;
pub(super) use self::frontier::{Node, Place, Via};
pub(super) use self::request::Footing;
pub use self::request::Request;
use self::rivals::Strategy;
pub(super) use self::walking::HINGE_COST;
use super::links::confirm;
use super::mesh::{Location, PolygonId};
use super::{Navigation, Route, path};
use crate::Level;

/// The work of each piece of a search, in eighths of a unit of budget.
const WORK_PER_UNIT: i64 = 8;
const POLYGON_WORK: i64 = 1;
const VOXEL_WORK: i64 = 12;
const ENDS_WORK: i64 = 16;
const FLIGHT_ENDS_WORK: i64 = 240;
const LINK_WORK: i64 = 800;
/// A search gives up after the controller has failed to make this many links.
const MAX_REFUTED_LINKS: usize = 64;

/// A flight is planned again at most this many times because a cast has found it blocked.
const MAX_BLOCKED_POLYGONS: usize = 6;

/// The state of a [`Search`] after a slice of work.
#[derive(Clone, Debug, PartialEq)]
#[allow(
    clippy::large_enum_variant,
    reason = "it is matched at once, and never stored"
)]
pub enum Progress {
    /// The search needs more work.
    Searching,
    /// The search has finished, and found this route.
    Found(Route),
    /// The search has finished, and there is no route.
    Unreachable,
}

#[derive(Clone, Debug)]
enum Phase {
    Starting,
    Searching(AStar),
    Done(Option<Route>),
}

/// The state of a search, apart from its request.
#[derive(Clone, Debug)]
struct Run {
    phase: Phase,
    /// Whether the goal has been exchanged for the nearest place to it.
    is_partial: bool,
}

/// A time-sliced search, which can be spread over several frames. It finds the same route however
/// it is sliced.
#[derive(Clone, Debug)]
pub struct Search {
    request: Request,
    run: Run,
    revision: u64,
    /// The units of work that the last slice did.
    pub(super) last_work: u32,
}

impl Search {
    /// Creates a search that has done no work yet.
    pub fn new(request: Request) -> Self {
        Self {
            request,
            run: Run::NEW,
            revision: 0,
            last_work: 0,
        }
    }

    /// Does about `budget` units of work, each of which takes about a microsecond.
    ///
    /// Confirming a path's links and smoothing it cannot be divided, so the last call may take longer.
    /// If `navigation` has been changed since the last call, the search restarts.
    pub fn advance(&mut self, navigation: &Navigation, level: &Level, budget: u32) -> Progress {
        if std::mem::replace(&mut self.revision, navigation.revision) != navigation.revision {
            self.run = Run::NEW;
        }
        let Some(context) = Context::new(navigation, level, &self.request) else {
            return Progress::Unreachable;
        };
        let work = i64::from(budget) * WORK_PER_UNIT;
        let left = self.run.advance(&context, work);
        self.last_work = u32::try_from((work - left) / WORK_PER_UNIT).unwrap_or(u32::MAX);
        match &self.run.phase {
            Phase::Done(Some(route)) => Progress::Found(route.clone()),
            Phase::Done(None) => Progress::Unreachable,
            Phase::Starting | Phase::Searching(_) => Progress::Searching,
        }
    }
}

impl Navigation {
    /// Runs a search to completion, and returns `None` if there is no route. [`Self::explain`] says why.
    ///
    /// To spread the work over several frames, use a [`Search`].
    pub fn route(&self, level: &Level, request: &Request) -> Option<Route> {
        let mut run = Run::NEW;
        run.advance(&Context::new(self, level, request)?, i64::MAX);
        match run.phase {
            Phase::Done(route) => route,
            Phase::Starting | Phase::Searching(_) => None,
        }
    }
}

impl Run {
    const NEW: Self = Self {
        phase: Phase::Starting,
        is_partial: false,
    };

    /// Returns the work that is left over, which is negative if a piece could not be divided.
    fn advance(&mut self, context: &Context<'_>, mut work: i64) -> i64 {
        while work > 0 {
            match &mut self.phase {
                Phase::Starting => {
                    work -= if context.air.is_some() {
                        FLIGHT_ENDS_WORK
                    } else {
                        ENDS_WORK
                    };
                    self.phase = self.start(context).unwrap_or(Phase::Done(None));
                }
                Phase::Searching(search) => {
                    let last = loop {
                        match search.step(context) {
                            Outcome::Searching(done) => work -= done,
                            Outcome::Arrived(last) => break Some(last),
                            Outcome::Exhausted => break None,
                        }
                        if work <= 0 {
                            return work;
                        }
                    };
                    if let Some(phase) =
                        finish(context, search, last, &mut self.is_partial, &mut work)
                    {
                        self.phase = phase;
                    }
                }
                Phase::Done(_) => break,
            }
        }
        work
    }

    fn start(&mut self, context: &Context<'_>) -> Option<Phase> {
        let start = context.start().ok()?;
        if let Ok(goal) = context.end(context.request.to) {
            let is_barred = context.is_forbidden(&goal) && !context.is_forbidden(&start);
            if is_barred || (context.air.is_none() && !context.share_island(&start, &goal)) {
                return self.start_partial(context, start);
            }
            if let Some(route) = path::straight_walk(context, &start, &goal) {
                return Some(Phase::Done(Some(route)));
            }
            let search = AStar::new(context, start, goal);
            if search
                .airways
                .as_ref()
                .is_none_or(|airways| airways.may_connect)
            {
                return Some(Phase::Searching(search));
            }
        }
        self.start_partial(context, start)
    }

    fn start_partial(&mut self, context: &Context<'_>, start: End) -> Option<Phase> {
        if !context.request.partial || !context.request.to.is_finite() {
            return None;
        }
        self.is_partial = true;
        Some(Phase::Searching(AStar::new(
            context,
            start,
            End::Surface(context.nearest_reachable(&start)?),
        )))
    }
}

impl Context<'_> {
    fn share_island(&self, start: &End, goal: &End) -> bool {
        let island = |end: &End| {
            Some(
                self.islands()
                    .of_polygon(self.mesh, end.location()?.polygon),
            )
        };
        island(start) == island(goal)
    }
}

/// Returns the phase after a search has reached the goal at the node `last`, or has run out of nodes.
/// With `None`, the search has been set to run again.
fn finish(
    context: &Context<'_>,
    search: &mut AStar,
    last: Option<u32>,
    is_partial: &mut bool,
    work: &mut i64,
) -> Option<Phase> {
    let Some(last) = last else {
        if matches!(search.strategy, Strategy::Reversed | Strategy::AlongFloors)
            || !search.blocked.is_empty()
        {
            // The way may need a link, or have a tight place that the follower can slide through.
            let [start, goal] = if search.strategy == Strategy::Reversed {
                [search.goal, search.start]
            } else {
                [search.start, search.goal]
            };
            *search = AStar::new(context, start, goal);
            search.strategy = Strategy::LastTry;
            return None;
        }
        let nearest = context
            .request
            .partial
            .then(|| nearest_visited(context, search))
            .flatten();
        let Some(nearest) = nearest.filter(|nearest| search.goal.location() != Some(*nearest))
        else {
            return Some(Phase::Done(None));
        };
        *is_partial = true;
        search.goal = End::Surface(nearest);
        search.restart(context);
        return None;
    };
    let nodes = search.frontier.path(last);
    let mut survey_probe = context.probe;
    survey_probe.time = context.navigation.time;
    let mut refuted: Vec<LinkId> = Vec::new();
    for pair in nodes.windows(2) {
        if let (Place::Polygon(from), Via::Link(index)) = (pair[0].place, pair[1].via) {
            let link = &context.mesh.tile(from).links[index as usize];
            *work -= if link.needs_trial(context.mesh) {
                LINK_WORK
            } else {
                0
            };
            if !confirm(&survey_probe, context.mesh, context.agent, link) {
                refuted.push((from.tile, index));
            }
        }
    }
    if !refuted.is_empty() {
        search.refuted.extend(refuted);
        search.restart(context);
        return (search.refuted.len() > MAX_REFUTED_LINKS).then_some(Phase::Done(None));
    }
    let gates = search
        .airways
        .as_ref()
        .map_or(&[][..], |airways| &airways.gates);
    let mut waypoints = path::through(context, &nodes, &search.start, &search.goal, gates);
    if search.strategy == Strategy::Reversed {
        path::reverse(&mut waypoints);
    }
    let (route, blocked) = path::finish(context, waypoints);
    let is_end = |id: &PolygonId| {
        [search.start, search.goal].iter().any(|end| {
            end.location()
                .is_some_and(|location| location.polygon == *id)
        })
    };
    if let Some(polygon) = blocked.into_iter().find(|id| !is_end(id))
        && search.blocked.len() < MAX_BLOCKED_POLYGONS
        && search.strategy != Strategy::LastTry
    {
        search.blocked.push(polygon);
        search.restart(context);
        return None;
    }
    let cost = search.frontier.nodes[last as usize].cost;
    Some(Phase::Done(Some(Route {
        cost,
        is_partial: *is_partial,
        ..route
    })))
}

/// Returns the closest point to the request's goal on the polygons that a search has come to.
fn nearest_visited(context: &Context<'_>, search: &AStar) -> Option<Location> {
    let candidates = search.frontier.nodes.iter().filter_map(|node| {
        let Place::Polygon(id) = node.place else {
            return None;
        };
        let polygon = context.mesh.polygon(id);
        let goal = context.probe.convert(
            context.request.to,
            super::survey::WORLD,
            context.mesh.tile(id).frame,
        );
        // Only the node's own point is known to be clear of tolls and within the agent's energy.
        let point = if context.is_tolled(id) || !(polygon.is_floor() || context.is_tireless()) {
            node.point
        } else {
            polygon.closest_point(goal)
        };
        context
            .pace(&polygon)
            .is_finite()
            .then(|| (point.distance(goal), Location { polygon: id, point }))
    });
    let (_, location) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(context.mesh.grounded(&context.probe, location))
}
