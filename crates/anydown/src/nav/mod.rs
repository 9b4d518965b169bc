//! Routes that know when and how to change gravity, and agents that follow them.
//!
//! [`Navigation`] cuts a level into sparse voxels, puts nodes on every surface and in the air, and
//! measures the room between them. Each kind of [`Agent`] then has its own map of what it can pass.
//! A [`Search`] finds a [`Route`] of typed [`Move`]s, and a [`Follower`] turns that into the inputs
//! that a player would give.
//!
//! ```
//! use anydown::motion::Character;
//! use anydown::nav::{Agent, Follower, Move, Navigation, Request};
//! use anydown::{Level, Pose, Scene, Shape, Solid};
//!
//! let wall = Solid::new(Shape::cuboid([1.0, 4.0, 80.0])).placed(Pose::at([0.0, 2.0, 0.0]));
//! let level = Level::new(Scene::default().ambient([0.0, -10.0, 0.0]).solid(Solid::new(Shape::Plane)).solid(wall))?;
//! let mut navigation = Navigation::new(&level, 0.0)?;
//! let shifter = navigation.add_agent(&level, Agent::shifter(), 0.0)?;
//!
//! let route = navigation.route(&level, &Request::new(shifter, [-4.0, 0.0, 0.0], [4.0, 0.0, 0.0])).unwrap();
//! assert!(route.steps.iter().any(|step| step.kind == Move::DirectionalShift), "it goes over the wall");
//!
//! let mut character = Character::new([-4.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
//! let journey = Follower::new(shifter, [4.0, 0.0, 0.0]).travel(&navigation, &level, &mut character, 0.0..30.0);
//! assert!(journey.arrived);
//! # Ok::<(), anydown::Invalid>(())
//! ```

mod agent;
mod atlas;
mod ends;
mod fingerprint;
mod follow;
mod frontier;
mod graph;
mod grid;
mod leaps;
mod octree;
mod route;
mod search;
mod smooth;
mod spots;
mod store;
mod survey;
mod toll;

use glam::Vec3;

pub use agent::{Agent, Move};
pub use follow::{Follower, Journey, Status};
pub use grid::{GridPath, GridSearch, VoxelMap};
pub use route::{Route, Step};
pub use search::{Progress, Request, Search};
pub use spots::landing_spot;
pub use toll::Toll;

use self::atlas::Atlas;
use self::graph::Graph;
use self::survey::Survey;
use crate::Level;
use crate::invalid::{Invalid, Within, between, not_negative};
use crate::space::Aabb;

/// Metres round a level that are covered, and round a change that are measured again.
const BORDER: f32 = 16.0;
const INFLUENCE: f32 = 1.5;

/// Names an agent of one [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(usize);

/// A level's free space and surfaces. Always pass it the level that it was made from.
#[derive(Clone)]
pub struct Navigation {
    graph: Graph,
    atlases: Vec<Atlas>,
    revision: u64,
}

impl std::fmt::Debug for Navigation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Navigation({} nodes in {:?})",
            self.node_count(),
            self.bounds()
        )
    }
}

impl Navigation {
    /// The most metres that it may cover along each axis.
    pub const LARGEST: f32 = 8000.0;

    /// Covers all of `level` that has an end, and its spawns, with moving things where they are at `time`.
    /// The work is shared among rayon's threads, and comes out the same on any number of them.
    ///
    /// # Errors
    /// If the level is more than [`Self::LARGEST`] across.
    pub fn new(level: &Level, time: f64) -> Result<Self, Invalid> {
        let spawns = Aabb::around(level.scene.spawns.iter().map(|spawn| spawn.position));
        let all = level
            .world
            .bounds()
            .map_or(spawns, |solids| solids.join(&spawns));
        Self::within(
            level,
            if all.is_finite() {
                all
            } else {
                Aabb::around([Vec3::ZERO])
            }
            .grown(BORDER),
            time,
        )
    }

    /// Covers `bounds` alone.
    ///
    /// # Errors
    /// If they are more than [`Self::LARGEST`] across, or far from the origin.
    pub fn within(level: &Level, bounds: Aabb, time: f64) -> Result<Self, Invalid> {
        bounds
            .size()
            .to_array()
            .into_iter()
            .try_for_each(|side| between("size", side, 0.0, Self::LARGEST))
            .within("bounds")?;
        between("center", bounds.center().abs().max_element(), 0.0, 1e5).within("bounds")?;
        let mut graph = Graph::new(bounds);
        graph.rebuild(&Survey::new(level, time), &bounds);
        Ok(Self {
            graph,
            atlases: Vec::new(),
            revision: 0,
        })
    }

    /// Works out what this kind of agent can pass, and where it can jump. Any number of characters can share it.
    ///
    /// # Errors
    /// If a setting or a cost has no meaning, or the agent is over a metre in radius.
    pub fn add_agent(
        &mut self,
        level: &Level,
        agent: Agent,
        time: f64,
    ) -> Result<AgentId, Invalid> {
        agent
            .settings
            .check()
            .and(between("radius", agent.settings.radius, 0.0, 1.0))?;
        let costs = [
            ("shift_cost", agent.shift_cost),
            ("damage_cost", agent.damage_cost),
            ("energy_cost", agent.energy_cost),
        ];
        costs
            .into_iter()
            .try_for_each(|(key, cost)| not_negative(key, cost))?;
        self.atlases
            .push(Atlas::new(agent, &self.graph, &Survey::new(level, time)));
        Ok(AgentId(self.atlases.len() - 1))
    }

    /// The agent with this id.
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.atlas(id).map(|atlas| &atlas.agent)
    }

    fn atlas(&self, id: AgentId) -> Option<&Atlas> {
        self.atlases.get(id.0)
    }

    /// Measures again the chunks near `region`, in which something has moved, and returns how many
    /// there now are. Call it for where the thing was and for where it is.
    pub fn rebuild(&mut self, level: &Level, region: Aabb, time: f64) -> usize {
        let survey = Survey::new(level, time);
        let changes = self.graph.rebuild(&survey, &region.grown(INFLUENCE));
        self.atlases
            .iter_mut()
            .for_each(|atlas| atlas.update(&self.graph, &survey, &changes));
        self.revision += 1;
        changes.made.len()
    }

    /// Searches to the end. None if there is no route.
    pub fn route(&self, level: &Level, request: &Request) -> Option<Route> {
        let mut search = Search::new(request.clone());
        loop {
            match search.advance(self, level, u32::MAX) {
                Progress::Searching => {}
                Progress::Found(route) => return Some(route),
                Progress::Unreachable => return None,
            }
        }
    }

    /// The space that it covers.
    pub fn bounds(&self) -> Aabb {
        self.graph.bounds()
    }

    /// How many places it knows, on surfaces and in the air.
    pub fn node_count(&self) -> usize {
        self.graph
            .chunks
            .iter()
            .map(|chunk| chunk.nodes.len())
            .sum()
    }

    /// For drawing: each voxel that touches `region` and has a surface or free space in it.
    pub fn voxels(&self, region: Aabb) -> Vec<Aabb> {
        let mut voxels = Vec::new();
        self.graph
            .nodes_in(&region, |_, cube| voxels.push(cube.bounds()));
        voxels.dedup();
        voxels
    }

    /// For drawing: the point and the normal of each node on a surface in those voxels.
    pub fn surfaces(&self, region: Aabb) -> Vec<(Vec3, Vec3)> {
        let mut surfaces = Vec::new();
        self.graph.nodes_in(&region, |id, _| {
            let node = self.graph.node(id);
            surfaces.extend(node.is_surface().then_some((node.point, node.normal)));
        });
        surfaces
    }
}
