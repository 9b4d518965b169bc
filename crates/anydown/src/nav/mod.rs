//! Pathfinding over floors, walls and ceilings and through the air, and path following.
//!
//! A route may include the moves by which an agent changes its own gravity. The pipeline is:
//!
//! 1. Voxelization. [`Navigation`] divides a level into a sparse voxel octree, places nodes on
//!    every surface and in the air, and measures the clearance of the links between them.
//! 2. Per-agent data. For each kind of [`Agent`], it finds the links that the agent fits through
//!    and its off-mesh links (jumps, drops and falls), and groups the nodes into regions.
//! 3. Search. A [`Search`] runs hierarchical A*, first over regions and then over nodes.
//! 4. Smoothing. String pulling turns the path into a [`Route`] of typed [`Move`]s.
//! 5. Path following. A [`Follower`] turns the route into the inputs that a player would give.
//!
//! [`VoxelMap`] is separate from all this: it runs A* on a uniform grid of blocked cells.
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

/// Identifies an [`Agent`] that has been added to one [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(usize);

/// The navigation graph of a level's surfaces and free space, which plays the part of a navmesh.
///
/// Every method that takes a level must be given the one that this was built from.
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
    /// The largest extent that can be covered along each axis, in metres.
    pub const LARGEST: f32 = 8000.0;

    /// Builds the graph for every finite solid of `level` and for its spawns, with moving solids
    /// where they are at `time`.
    ///
    /// The work is shared among rayon's threads, and the result is the same on any number of them.
    ///
    /// # Errors
    /// Fails if the level is more than [`Self::LARGEST`] across.
    pub fn new(level: &Level, time: f64) -> Result<Self, Invalid> {
        let spawns = Aabb::around(
            level
                .scene
                .spawns
                .iter()
                .map(|spawn| spawn.at_time(time).position),
        );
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

    /// Builds the graph for the part of `level` within `bounds`, with moving solids where they are
    /// at `time`.
    ///
    /// # Errors
    /// Fails if `bounds` is more than [`Self::LARGEST`] across, or if its centre is more than 100
    /// km from the origin along an axis.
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

    /// Adds a kind of agent, and computes which links it can pass and where it can jump. Any number
    /// of characters can share the returned id.
    ///
    /// # Errors
    /// Fails if a setting or a cost is invalid, or if the agent's radius is more than a metre.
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

    /// Returns the agent with this id, if there is one.
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.atlas(id).map(|atlas| &atlas.agent)
    }

    fn atlas(&self, id: AgentId) -> Option<&Atlas> {
        self.atlases.get(id.0)
    }

    /// Rebuilds the chunks near `region` after something in it has moved, and returns how many
    /// chunks were rebuilt.
    ///
    /// Call it both for where the object was and for where it is now.
    pub fn rebuild(&mut self, level: &Level, region: Aabb, time: f64) -> usize {
        let survey = Survey::new(level, time);
        let changes = self.graph.rebuild(&survey, &region.grown(INFLUENCE));
        self.atlases
            .iter_mut()
            .for_each(|atlas| atlas.update(&self.graph, &survey, &changes));
        self.revision += 1;
        changes.made.len()
    }

    /// Runs a search to completion, and returns `None` if there is no route.
    ///
    /// To spread the work over several frames, use a [`Search`].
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

    /// Returns the box that the graph covers.
    pub fn bounds(&self) -> Aabb {
        self.graph.bounds()
    }

    /// Returns the number of nodes in the graph, on surfaces and in the air.
    pub fn node_count(&self) -> usize {
        self.graph
            .chunks
            .iter()
            .map(|chunk| chunk.nodes.len())
            .sum()
    }

    /// Returns the box of each voxel that overlaps `region` and contains a node, for debug drawing.
    pub fn voxels(&self, region: Aabb) -> Vec<Aabb> {
        let mut voxels = Vec::new();
        self.graph
            .nodes_in(&region, |_, cube| voxels.push(cube.bounds()));
        voxels.dedup();
        voxels
    }

    /// Returns the position and normal of each surface node in the voxels that overlap `region`,
    /// for debug drawing.
    pub fn surfaces(&self, region: Aabb) -> Vec<(Vec3, Vec3)> {
        let mut surfaces = Vec::new();
        self.graph.nodes_in(&region, |id, _| {
            let node = self.graph.node(id);
            surfaces.extend(node.is_surface().then_some((node.point, node.normal)));
        });
        surfaces
    }
}
