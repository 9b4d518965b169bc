//! A* over polygons, voxels and gates together.
//!
//! The heuristic is the time to walk straight to the goal. In the air it is a fraction of that, so an
//! agent takes off for a goal that is far enough, and then heads for it greedily.

use crate::nav::tune;
use glam::Vec3;

use super::airways::Airways;
use super::frontier::Frontier;
use super::{Context, End, Node, Place, Via};

/// The heuristic is inflated by this factor. A path may be that much longer than the best, but the
/// funnel and the raycasts that follow take back nearly all of it.
const HEURISTIC_WEIGHT: f32 = 1.1;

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
    pub(super) frontier: Frontier,
}

impl AStar {
    pub(super) fn new(context: &Context<'_>, start: End, goal: End) -> Self {
        let target = context.position(&goal);
        let heuristic_pace = if context.request.exhaustive || !context.best_pace().is_finite() {
            0.0
        } else {
            context.best_pace() * tune(0, HEURISTIC_WEIGHT)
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
            frontier: Frontier::new(),
        };
        search.seed();
        search
    }

    fn seed(&mut self) {
        let (place, point) = match self.start {
            End::Surface(location) => (Place::Polygon(location.polygon), location.point),
            End::Air { point, .. } => (Place::Start, point),
        };
        self.frontier.offer(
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

    /// Starts again without these links.
    pub(super) fn refute(&mut self, links: impl IntoIterator<Item = LinkId>) -> usize {
        self.refuted.extend(links);
        self.frontier = Frontier::new();
        self.seed();
        self.refuted.len()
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

    /// Offers the ways on from the node at `index`.
    #[inline]
    pub(super) fn expand(&mut self, context: &Context<'_>, index: u32) {
        let node = Node {
            parent: index,
            ..self.frontier.nodes[index as usize]
        };
        if let Place::Polygon(id) = node.place {
            self.walk_on(context, id, &node);
        }
        if let Some(air) = context.air
            && let Some(airways) = self.airways.take()
        {
            self.fly_on(context, air, &airways, &node);
            self.airways = Some(airways);
        }
    }
}
