//! The navigation data of a level, and how it is built.

use glam::Vec3;

use super::Agent;
use super::air::Air;
use super::mesh::{Dimensions, NavMesh, Update};
use super::probe::Probe;
use super::survey::{Change, Survey, solid_bounds};
use super::zones::{MAX_AREA_TYPES, Zones, area_types};
use crate::Level;

use crate::invalid::{Checked, Invalid, Within, between};
use crate::space::Aabb;

/// The margin round a level that is covered, in metres.
pub(super) const BORDER: f32 = 16.0;
/// The farthest that the middle of the bounds can be from the origin along an axis, in metres.
const MAX_CENTER: f32 = 1e5;

/// Identifies an [`Agent`] that has been added to one [`Navigation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(usize);

/// The navigation data of a level: its surfaces and its air, and a mesh for each kind of agent.
///
/// Every method that takes a level must be given the one that this was built from.
#[derive(Clone)]
pub struct Navigation {
    pub(super) survey: Survey,
    /// This is built when the first agent that can steer through it is added.
    pub(super) air: Option<Air>,
    pub(super) agents: Vec<(Agent, NavMesh)>,
    /// The scene time of the last build.
    pub(super) time: f64,
    /// The number of changes so far.
    pub(super) revision: u64,
    /// Whether the bounds are those of the whole level, and so grow with it.
    pub(super) covers_all: bool,
}

impl std::fmt::Debug for Navigation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Navigation({} tiles in {:?})",
            self.tile_count(),
            self.bounds()
        )
    }
}

impl Navigation {
    /// The largest extent that can be covered along each axis, in metres.
    pub const LARGEST: f32 = 8000.0;

    /// Surveys every finite solid of `level`, and the space round its spawns. [`Self::update`] widens
    /// the bounds for a solid that is added outside them.
    ///
    /// The work is shared among rayon's threads, and the result is the same on any number of them.
    ///
    /// # Errors
    /// Fails if the level is more than [`Self::LARGEST`] across.
    pub fn new(level: &Level, time: f64) -> Result<Self, Invalid> {
        Ok(Self {
            covers_all: true,
            ..Self::within(level, Self::level_bounds(level, time), time)?
        })
    }

    /// Returns the box that [`Self::new`] covers: the level's finite solids and its spawns, with a margin.
    pub fn level_bounds(level: &Level, time: f64) -> Aabb {
        let spawns = level
            .scene
            .spawns
            .iter()
            .map(|spawn| spawn.at_time(time).position);
        let mut bounds = level
            .world
            .bounds()
            .unwrap_or(Aabb::EMPTY)
            .join(&Aabb::around(spawns));
        // A solid that drifts for ever is in no box of the world's, so it counts where it is now.
        for (id, placement) in level
            .solids()
            .filter_map(|(id, _)| Some((id, level.world.placement(id)?)))
        {
            if !placement.is_still() {
                bounds = bounds.join(&solid_bounds(
                    &level.world,
                    id,
                    &placement.at_time(time).pose,
                ));
            }
        }
        bounds.finite_or(Aabb::around([Vec3::ZERO])).grown(BORDER)
    }

    /// Surveys the still solids of `level` that are within `bounds`, and every solid that moves.
    ///
    /// # Errors
    /// Fails if `bounds` is more than [`Self::LARGEST`] across, or if its centre is more than 100
    /// km from the origin along an axis.
    pub fn within(level: &Level, bounds: Aabb, time: f64) -> Result<Self, Invalid> {
        Self::check_bounds(&bounds)?;
        let mut survey = Survey::new(level, bounds, time);
        survey.update(level, time);
        Self::of_survey(level, survey, time)
    }

    pub(super) fn check_bounds(bounds: &Aabb) -> Checked {
        for side in bounds.size().to_array() {
            between("size", side, 0.0, Self::LARGEST).within("bounds")?;
        }
        between(
            "center",
            bounds.center().abs().max_element(),
            0.0,
            MAX_CENTER,
        )
        .within("bounds")
    }

    pub(super) fn of_survey(level: &Level, survey: Survey, time: f64) -> Result<Self, Invalid> {
        let type_count = area_types(level).len();
        if type_count > MAX_AREA_TYPES {
            let cause = format!("the navigation areas have {type_count} different names");
            return Err(Invalid::new(
                "nav_area",
                cause,
                format!("use at most {MAX_AREA_TYPES}; areas of one type share a name"),
            ));
        }
        if survey.tiles.len() > usize::from(u16::MAX) / 2 {
            let cause = format!("the level needs {} tiles", survey.tiles.len());
            return Err(Invalid::new(
                "bounds",
                cause,
                "cover a smaller part of it, or give it simpler colliders",
            ));
        }
        Ok(Self {
            survey,
            air: None,
            agents: Vec::new(),
            time,
            revision: 0,
            covers_all: false,
        })
    }

    /// Adds a kind of agent, and builds its mesh and its links under the gravity at `time`. Any number
    /// of characters can share the returned id.
    ///
    /// # Errors
    /// Fails if a setting or a cost is invalid.
    pub fn add_agent(
        &mut self,
        level: &Level,
        agent: Agent,
        time: f64,
    ) -> Result<AgentId, Invalid> {
        agent.check()?;
        let mut mesh = NavMesh::new(Dimensions::of(&agent));
        let probe = Probe::new(level, &self.survey, time, mesh.dimensions.blockers);
        if agent.steers() && self.air.is_none() {
            self.air = Some(Air::new(level, &self.survey, time));
        }
        mesh.update(&Update {
            probe,
            zones: &Zones::all(level, time),
            agent: &agent,
            air: self.air.as_ref().filter(|_| agent.steers()),
            changes: &self.everything(),
            voxels: &[],
        });
        mesh.islands(self.air.as_ref().filter(|_| agent.steers()));
        self.agents.push((agent, mesh));
        Ok(AgentId(self.agents.len() - 1))
    }

    /// Returns changes that cover every frame.
    pub(super) fn everything(&self) -> Vec<Change> {
        (0..self.survey.frames.len() as u16)
            .map(|frame| Change {
                frame,
                region: Aabb::EVERYWHERE,
            })
            .collect()
    }

    /// Returns the agent with this id, if there is one.
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        Some(self.agent_and_mesh(id)?.0)
    }

    pub(super) fn agent_and_mesh(&self, id: AgentId) -> Option<(&Agent, &NavMesh)> {
        self.agents.get(id.0).map(|(agent, mesh)| (agent, mesh))
    }

    /// Returns the box within which still solids are covered.
    pub fn bounds(&self) -> Aabb {
        self.survey.bounds
    }

    /// Returns a number that rises whenever a mesh changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the number of tiles, which are the units of rebuilding.
    pub fn tile_count(&self) -> usize {
        self.survey.tiles.len()
    }

    /// Returns the number of polygons in an agent's mesh.
    pub fn polygon_count(&self, agent: AgentId) -> usize {
        self.agent_and_mesh(agent)
            .map_or(0, |(_, mesh)| mesh.polygon_count())
    }
}
