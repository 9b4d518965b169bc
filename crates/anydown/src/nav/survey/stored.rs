//! The part of a survey that is stored: the tiles of the world frame, without obstacles.
//!
//! Movers and obstacles are surveyed again on loading, since they may be anywhere by then.

use serde::{Deserialize, Serialize};

use super::{Owner, Survey, Tile, WORLD, tile_tree};
use crate::Level;
use crate::space::Aabb;

#[derive(Serialize, Deserialize)]
pub(in crate::nav) struct StoredSurvey {
    tiles: Vec<Tile>,
}

impl StoredSurvey {
    pub(in crate::nav) fn new(survey: &Survey) -> Self {
        let mut tiles = survey.tiles[..survey.frame(WORLD).tile_count].to_vec();
        for tile in &mut tiles {
            tile.faces
                .retain(|face| matches!(face.owner, Owner::Solid(_)));
        }
        Self { tiles }
    }

    /// Returns the survey of `level`, for which this was stored, or `None` if the data is not sound.
    pub(in crate::nav) fn restore(
        mut self,
        level: &Level,
        bounds: Aabb,
        time: f64,
    ) -> Option<Survey> {
        let mut survey = Survey::new(level, bounds, time);
        for (owner, record) in survey.current_records(level, time) {
            if record.frame == WORLD && matches!(owner, Owner::Solid(_)) {
                *survey.record_mut(owner) = Some(record);
            }
        }
        let mut world_bounds = Aabb::EMPTY;
        for tile in &mut self.tiles {
            tile.faces.restore()?;
            if tile.frame != WORLD || !tile.cell().is_finite() {
                return None;
            }
            for (face, _) in tile.faces.iter() {
                survey.record(face.owner)?;
                let record = survey.record_mut(face.owner).as_mut()?;
                record.bounds = record.bounds.join(&face.bounds);
                world_bounds = world_bounds.join(&face.bounds);
            }
        }
        let world = &mut survey.frames[usize::from(WORLD)];
        world.bounds = Some(world_bounds).filter(Aabb::is_finite);
        world.tile_count = self.tiles.len();
        world.tree = tile_tree(&self.tiles);
        survey.tiles = self.tiles;
        survey.update(level, time);
        Some(survey)
    }
}
