//! What a search is asked.

use glam::Vec3;

use crate::nav::{AgentId, Toll};
use crate::space::vector;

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
    /// The scene time at which the ends are given and moving solids are avoided, in seconds.
    pub time: f64,
    /// Whether an unreachable goal gives a route to the nearest reachable point, instead of no
    /// route.
    pub partial: bool,
    /// Whether to search with no heuristic for the cheapest route in the graph, which is far slower.
    pub exhaustive: bool,
    /// The extra costs of passing through parts of the level.
    pub tolls: Vec<Toll>,
    /// Factors on the time to cross the scene's navigation areas and links, by name. One replaces an
    /// area's own `cost`. A factor under 1 counts as 1, and an infinite one forbids the way.
    pub costs: Vec<(String, f32)>,
    pub(crate) footing: Footing,
    /// Whether an agent that steers flies wherever it can, because walking has failed it.
    pub(crate) prefers_flight: bool,
}

/// What is known of the agent at the start of a route, besides where it is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    Unknown,
    /// It stands on ground with this normal.
    Ground(Vec3),
    Airborne,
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
            costs: Vec::new(),
            footing: Footing::Unknown,
            prefers_flight: false,
        }
    }

    /// Sets the factor on the time to cross the areas and links with this name.
    #[must_use]
    pub fn cost(mut self, name: impl Into<String>, factor: f32) -> Self {
        self.costs.push((name.into(), factor));
        self
    }

    /// Keeps the route out of the areas, and off the links, with this name.
    #[must_use]
    pub fn forbid(self, name: impl Into<String>) -> Self {
        self.cost(name, f32::INFINITY)
    }

    /// Returns the last factor that was set for `name`.
    pub(in crate::nav) fn factor(&self, name: &str) -> Option<f32> {
        let (_, factor) = self.costs.iter().rfind(|(other, _)| other == name)?;
        Some(factor.max(1.0))
    }
}
