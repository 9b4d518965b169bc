//! The searches that race a long search through the air.
//!
//! A flight reaches the outside of a building at once, and then tries all of that before the door. So
//! it gets two rivals, each of which does as much work, and the first to arrive gives the route.

use super::astar::{AStar, Outcome};
use super::{Context, End, Node, Place};
use crate::nav::mesh::Location;

/// A search through the air gets its reversed rival after this much work.
const REVERSED_DELAY: i64 = 2000;
/// It gets the one along floors after this much: if both ends are over floors, and if they are not.
const ON_FLOOR_DELAY: i64 = 3400;
const OFF_FLOOR_DELAY: i64 = 8000;
/// A search along floors also takes the other surfaces within this many radii of an end that is on none.
const NEAR_END_RADII: f32 = 40.0;

/// How a search goes about its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    /// It takes every edge of the graph.
    Full,
    /// It starts from the request's goal, and takes no link. From inside, a door is soon found.
    Reversed,
    /// It was reversed, and has found no way out but up the links that lead in. It goes on from their starts,
    /// only to tell whether the goal is cut off.
    Proving,
    /// It keeps to floors, which are few, and leaves the flights to the smoothing of its path.
    AlongFloors,
    /// It takes every edge, has no rivals, and whatever path it finds will do.
    LastTry,
}

fn is_over_floor(context: &Context<'_>, end: &End) -> bool {
    end.location()
        .is_some_and(|location| context.mesh.polygon(location.polygon).is_floor())
}

impl AStar {
    pub(super) fn race(&mut self, context: &Context<'_>, mut work: i64) -> Outcome {
        let span = self.work..self.work + work;
        self.work = span.end;
        // A search may leave a forbidden area, but never enter one.
        if span.contains(&REVERSED_DELAY)
            && context.is_tireless()
            && !context.is_forbidden(&self.start)
        {
            self.add_rival(
                Strategy::Reversed,
                Self::new(context, self.goal, self.start),
            );
        }
        let are_on_floors = || {
            [self.start, self.goal]
                .iter()
                .all(|end| is_over_floor(context, end))
        };
        if (span.contains(&ON_FLOOR_DELAY) && are_on_floors())
            || (span.contains(&OFF_FLOOR_DELAY) && !are_on_floors())
        {
            self.add_rival(
                Strategy::AlongFloors,
                Self::new(context, self.start, self.goal),
            );
        }
        for index in 0..self.rivals.len() {
            let rival = &mut self.rivals[index];
            while rival.work < self.work {
                match rival.expand_best(context) {
                    Outcome::Searching(more) => {
                        rival.work += more;
                        work += more;
                    }
                    Outcome::Arrived(last) if rival.strategy != Strategy::Proving => {
                        *self = self.rivals.swap_remove(index);
                        return Outcome::Arrived(last);
                    }
                    Outcome::Exhausted if rival.can_prove_cut_off(context) => {
                        if !rival.go_up_links(context) {
                            return Outcome::Exhausted;
                        }
                    }
                    Outcome::Arrived(_) | Outcome::Exhausted => rival.work = i64::MAX,
                }
            }
        }
        Outcome::Searching(work)
    }

    /// Returns whether this search, when it runs out of nodes, has been everywhere that leads to its start with no link.
    fn can_prove_cut_off(&self, context: &Context<'_>) -> bool {
        matches!(self.strategy, Strategy::Reversed | Strategy::Proving)
            && self.blocked.is_empty()
            && context.request.tolls.is_empty()
            // A partial route needs the search from the request's start to have been everywhere.
            && !context.request.partial
    }

    /// Adds the start of each link that leads to a polygon of this search, and returns whether any is new.
    fn go_up_links(&mut self, context: &Context<'_>) -> bool {
        self.strategy = Strategy::Proving;
        let count = self.frontier.nodes.len();
        for (tile_index, tile) in (0..).zip(&context.mesh.tiles) {
            for (index, link) in (0..).zip(&tile.links) {
                if self.frontier.has(link.to.polygon)
                    && !self.refuted.contains(&(tile_index, index))
                {
                    let node = Node {
                        place: Place::Polygon(link.from.polygon),
                        point: link.from.point,
                        estimate: 0.0,
                        ..self.frontier.nodes[0]
                    };
                    self.frontier.offer(context.mesh, node, 0);
                }
            }
        }
        self.frontier.nodes.len() > count
    }

    fn add_rival(&mut self, strategy: Strategy, mut rival: Self) {
        rival.strategy = strategy;
        rival.refuted.clone_from(&self.refuted);
        rival.blocked.clone_from(&self.blocked);
        rival.work = self.work;
        self.rivals.push(rival);
    }

    /// Returns whether a search along floors must not go on from this location.
    pub(super) fn is_off_floors(&self, context: &Context<'_>, location: Location) -> bool {
        let reach = context.mesh.dimensions.radius * NEAR_END_RADII;
        let is_near = |end: &End| {
            !is_over_floor(context, end)
                && context.position(end).distance(context.body_at(location)) < reach
        };
        !context.mesh.polygon(location.polygon).is_floor()
            && !is_near(&self.start)
            && !is_near(&self.goal)
    }
}
