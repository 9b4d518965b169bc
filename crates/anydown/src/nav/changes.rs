//! Keeps navigation data up to date as solids, obstacles and gravity change.

use super::links::has_links_anywhere;
use super::mesh::{Grip, NavMesh, Update};
use super::navigation::BORDER;
use super::probe::Probe;
use super::survey::{Change, Survey, WORLD};
use super::zones::Zones;
use super::{Agent, Navigation, ObstacleId};
use crate::Level;
use crate::invalid::Invalid;
use crate::scene::Solid;
use crate::shape::Shape;
use crate::space::{Aabb, Placement};

impl Navigation {
    /// Catches up with every solid that has been added, removed, replaced or placed, and with every
    /// obstacle, and returns the number of tiles that were rebuilt.
    ///
    /// A solid that merely moves as its placement says, such as a lift or a ship, needs no update.
    pub fn update(&mut self, level: &Level, time: f64) -> usize {
        self.catch_up(level, time, |_, _, _, _| Vec::new())
    }

    /// Does as [`Self::update`] does, and also rebuilds the tiles in a region of the world, for a
    /// change there to the gravity, the water or the navigation areas.
    pub fn rebuild(&mut self, level: &Level, region: Aabb, time: f64) -> usize {
        let regions = self.survey.changes_in(level, region, time);
        self.catch_up(level, time, |_, _, _, _| regions.clone())
    }

    /// Makes every agent's routes follow the gravity as it is at `time`, after the field has changed
    /// as a whole. The level is not surveyed again.
    pub fn follow_gravity(&mut self, level: &Level, time: f64) {
        let everything = self.everything();
        self.revision += 1;
        self.catch_up(level, time, |probe, zones, agent, mesh| {
            if mesh.dimensions.flies {
                Vec::new()
            } else if mesh.dimensions.grip == Grip::Everywhere && !has_links_anywhere(agent) {
                mesh.relabel(probe, zones)
            } else {
                everything.clone()
            }
        });
    }

    /// Rebuilds what has changed in the survey, and in each mesh the regions that `more` returns for it.
    fn catch_up(
        &mut self,
        level: &Level,
        time: f64,
        more: impl Fn(&Probe<'_>, &Zones<'_>, &Agent, &mut NavMesh) -> Vec<Change>,
    ) -> usize {
        let surveyed = self.survey.update(level, time);
        if let Some(widened) = self.widened(level, time) {
            *self = widened;
            return self.tile_count();
        }
        let mut voxels = Vec::new();
        if let Some(air) = &mut self.air {
            for change in surveyed.iter().filter(|change| change.frame == WORLD) {
                voxels.extend(air.update(level, &self.survey, time, &change.region));
            }
        }
        let zones = Zones::all(level, time);
        let mut rebuilt = Vec::new();
        for (agent, mesh) in &mut self.agents {
            let probe = Probe::new(level, &self.survey, time, mesh.dimensions.blockers);
            let mut changes = more(&probe, &zones, agent, mesh);
            changes.extend(&surveyed);
            let air = self.air.as_ref().filter(|_| agent.steers());
            if !changes.is_empty() || (air.is_some() && !voxels.is_empty()) {
                rebuilt.extend(mesh.update(&Update {
                    probe,
                    zones: &zones,
                    agent,
                    air,
                    changes: &changes,
                    voxels: &voxels,
                }));
                mesh.islands(air);
                self.time = time;
                self.revision += 1;
            }
        }
        rebuilt.sort_unstable();
        rebuilt.dedup();
        rebuilt.len()
    }

    /// Returns all the data built again in wider bounds, if the level has outgrown them and the limits allow.
    fn widened(&self, level: &Level, time: f64) -> Option<Self> {
        /// The margin is this fraction of the level's size, so that steady growth seldom needs another.
        const SPARE_FRACTION: f32 = 0.1;
        let Survey { bounds, extent, .. } = &self.survey;
        if !self.covers_all || bounds.join(extent) == *bounds {
            return None;
        }
        let margin = BORDER.max(extent.size().max_element() * SPARE_FRACTION);
        let bounds = bounds.join(&extent.grown(margin));
        Self::check_bounds(&bounds).ok()?;
        let mut survey = Survey::new(level, bounds, time);
        survey.obstacles = self.survey.obstacles.clone();
        survey.update(level, time);
        let mut widened = Self::of_survey(level, survey, time).ok()?;
        for (agent, _) in &self.agents {
            widened.add_agent(level, *agent, time).ok()?;
        }
        Some(Self {
            revision: self.revision + 1,
            covers_all: true,
            ..widened
        })
    }

    /// Adds an obstacle that routes go round, but that is not a solid of the level: a shut door, a
    /// barricade or a parked cart. Like every change to obstacles, it counts from the next [`Self::update`].
    ///
    /// # Errors
    /// Fails if the shape or the placement is invalid.
    pub fn add_obstacle(
        &mut self,
        shape: impl Into<Shape>,
        placement: impl Into<Placement>,
    ) -> Result<ObstacleId, Invalid> {
        self.survey
            .obstacles
            .add(Solid::new(shape).placed(placement), f32::INFINITY)
    }

    /// Moves an obstacle. To keep it aboard a ship, make the ship's placement its parent.
    ///
    /// # Errors
    /// Fails if there is no such obstacle, or the placement is invalid.
    pub fn place_obstacle(
        &mut self,
        obstacle: ObstacleId,
        placement: impl Into<Placement>,
    ) -> Result<(), Invalid> {
        self.survey.obstacles.place(obstacle, placement.into())
    }

    /// Removes an obstacle.
    ///
    /// # Errors
    /// Fails if there is no such obstacle.
    pub fn remove_obstacle(&mut self, obstacle: ObstacleId) -> Result<(), Invalid> {
        self.survey.obstacles.remove(obstacle)
    }

    /// Returns the obstacle that stands for the scene's body with this index, where that body starts.
    /// It blocks an agent that has at most half of its mass.
    pub fn body_obstacle(&self, body: usize) -> Option<ObstacleId> {
        self.survey.obstacles.of_body(body)
    }
}
