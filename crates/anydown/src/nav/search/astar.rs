//! A* over polygons, voxels and gates together.
//!
//! The heuristic is the time to walk straight to the goal. In the air it is a fraction of that, so an
//! agent takes off for a goal that is far enough, and then heads for it greedily.

use glam::Vec3;

use super::airways::Airways;
use super::frontier::Frontier;
use super::rivals::Strategy;
use super::{Context, End, Node, POLYGON_WORK, Place, VOXEL_WORK, Via};
use crate::nav::mesh::{Location, PolygonId};

/// The heuristic is inflated by this factor. A path may be that much longer than the best, but the
/// funnel and the raycasts that follow take back nearly all of it.
const HEURISTIC_WEIGHT: f32 = 1.05;

/// Identifies a link by its tile and its index there.
pub(super) type LinkId = (u16, u32);

/// A placed link that is faster than walking. The heuristic must allow for it.
#[derive(Clone, Copy, Debug)]
struct Wormhole {
    /// Its start in the world.
    entrance: Vec3,
    /// The least cost from there to the goal, in seconds.
    onward: f32,
}

#[derive(Clone, Debug)]
pub(super) struct AStar {
    pub(super) start: End,
    pub(super) goal: End,
    /// The goal's position in the world.
    pub(super) target: Vec3,
    /// The heuristic's seconds for each metre.
    heuristic_pace: f32,
    wormholes: Vec<Wormhole>,
    pub(super) airways: Option<Box<Airways>>,
    /// The links that the controller has failed to make.
    pub(super) refuted: Vec<LinkId>,
    /// The polygons that have proved not to lead where their portals say.
    pub(super) blocked: Vec<PolygonId>,
    pub(super) frontier: Frontier,
    pub(super) strategy: Strategy,
    pub(super) rivals: Vec<Self>,
    /// The work that it has done. A rival's starts from that of the search that it races.
    pub(super) work: i64,
}

/// The state of a search after it has expanded one node.
pub(super) enum Outcome {
    /// It goes on, and that node took this much work.
    Searching(i64),
    /// It has come to the goal at the node with this index.
    Arrived(u32),
    Exhausted,
}

impl AStar {
    pub(super) fn new(context: &Context<'_>, start: End, goal: End) -> Self {
        let target = context.position(&goal);
        let heuristic_pace = if context.request.exhaustive || !context.best_pace().is_finite() {
            0.0
        } else {
            context.best_pace() * HEURISTIC_WEIGHT
        };
        let mut wormholes = Vec::new();
        for link in &context.probe.level.scene.nav_links {
            let [from, to] = link.ends(context.probe.time);
            if let Some(cost) = link
                .cost
                .filter(|&cost| cost < from.distance(to) * heuristic_pace)
            {
                let ways = [(from, to), (to, from)]
                    .into_iter()
                    .take(1 + usize::from(link.both_ways));
                wormholes.extend(ways.map(|(entrance, exit)| Wormhole {
                    entrance,
                    onward: cost + exit.distance(target) * heuristic_pace,
                }));
            }
        }
        let airways = context
            .air
            .map(|air| Box::new(Airways::new(context, air, &start, &goal)));
        let mut search = Self {
            start,
            goal,
            target,
            heuristic_pace,
            wormholes,
            airways,
            refuted: Vec::new(),
            blocked: Vec::new(),
            frontier: Frontier::new(context.mesh),
            strategy: Strategy::Full,
            rivals: Vec::new(),
            work: 0,
        };
        search.seed(context);
        search
    }

    fn seed(&mut self, context: &Context<'_>) {
        let (place, point) = match self.start {
            End::Surface(location) => (Place::Polygon(location.polygon), location.point),
            End::Air { point, .. } => (Place::Start, point),
        };
        self.frontier.offer(
            context.mesh,
            Node {
                place,
                point,
                via: Via::Walk,
                parent: 0,
                cost: 0.0,
                estimate: 0.0,
                strain: 0.0,
            },
            0,
        );
    }

    /// Starts again, with what it has learnt. A reversed search turns back, so that it has rivals again.
    pub(super) fn restart(&mut self, context: &Context<'_>) {
        if self.strategy == Strategy::Reversed {
            *self = Self {
                refuted: std::mem::take(&mut self.refuted),
                blocked: std::mem::take(&mut self.blocked),
                ..Self::new(context, self.goal, self.start)
            };
            return;
        }
        self.frontier = Frontier::new(context.mesh);
        self.rivals.clear();
        self.work = 0;
        self.seed(context);
    }

    /// Expands the most promising node, and lets each rival do as much work.
    #[inline]
    pub(super) fn step(&mut self, context: &Context<'_>) -> Outcome {
        match self.expand_best(context) {
            Outcome::Searching(work)
                if context.air.is_some()
                    && self.strategy == Strategy::Full
                    && !context.request.exhaustive =>
            {
                self.race(context, work)
            }
            outcome => outcome,
        }
    }

    /// Returns the heuristic at a point of the world.
    #[inline]
    pub(super) fn heuristic(&self, point: Vec3) -> f32 {
        if self.wormholes.is_empty() {
            return point.distance(self.target) * self.heuristic_pace;
        }
        let through =
            |hole: &Wormhole| point.distance(hole.entrance) * self.heuristic_pace + hole.onward;
        self.wormholes
            .iter()
            .map(through)
            .fold(point.distance(self.target) * self.heuristic_pace, f32::min)
    }

    #[inline]
    pub(super) fn expand_best(&mut self, context: &Context<'_>) -> Outcome {
        let Some(index) = self.frontier.take() else {
            return Outcome::Exhausted;
        };
        let node = Node {
            parent: index,
            ..self.frontier.nodes[index as usize]
        };
        let work = match node.place {
            Place::Goal => return Outcome::Arrived(index),
            Place::Polygon(id)
                if self.blocked.contains(&id)
                    || (self.strategy == Strategy::AlongFloors
                        && self.is_off_floors(
                            context,
                            Location {
                                polygon: id,
                                point: node.point,
                            },
                        )) =>
            {
                return Outcome::Searching(POLYGON_WORK);
            }
            Place::Polygon(id) => {
                self.walk_on(context, id, &node);
                POLYGON_WORK
            }
            Place::Voxel(_) | Place::Gate(_) | Place::Start => VOXEL_WORK,
        };
        if let Some(air) = context.air
            && let Some(airways) = self.airways.take()
        {
            self.fly_on(context, air, &airways, &node);
            self.airways = Some(airways);
        }
        Outcome::Searching(work)
    }
}
