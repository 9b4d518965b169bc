//! The level that entities make together, and its clock.

use std::collections::HashMap;

use anydown::field::SourceId;
use anydown::motion::Surroundings;
use anydown::{Level, Scene};
use bevy::prelude::*;

use crate::actor::OtherCollision;
use crate::convert::ToBevy;
use crate::gather::{Gathered, gather};
use crate::{AnydownSystems, GravitySettings, Refusal};

pub(crate) fn plugin(app: &mut App) {
    let set_tick_length = |fixed: Res<Time<Fixed>>, mut world: ResMut<GravityWorld>| {
        world.dt = fixed.delta_secs_f64()
    };
    let advance = |mut world: ResMut<GravityWorld>| world.time += world.dt;
    app.init_resource::<GravitySettings>()
        .init_resource::<GravityWorld>()
        .add_systems(
            FixedPostUpdate,
            (
                (
                    set_tick_length.run_if(not(resource_exists::<OtherCollision>)),
                    gather,
                )
                    .chain()
                    .in_set(AnydownSystems::Gather),
                advance.in_set(AnydownSystems::Finish),
            ),
        );
}

/// Whether any time passes in this tick. None does while a physics engine is paused.
pub(crate) fn time_passes(world: Res<GravityWorld>) -> bool {
    world.dt > 0.0
}

/// Every source, area and piece of ground as one level, and the time in it.
#[derive(Resource)]
pub struct GravityWorld {
    pub(crate) level: Level,
    pub(crate) time: f64,
    /// Seconds of scene time in this tick, or between ticks, in the last one.
    pub(crate) dt: f64,
    pub(crate) revision: u64,
    pub(crate) gathered: Gathered,
    /// The entities of the level's sources, in its order.
    pub(crate) sources: Vec<(Entity, SourceId)>,
    /// The entities of the level's areas, in its order.
    pub(crate) areas: Vec<Entity>,
    /// The entities of the level's solids, in its order, which is their own.
    pub(crate) solids: Vec<Entity>,
    pub(crate) refused_props: HashMap<Entity, Refusal>,
}

impl Default for GravityWorld {
    fn default() -> Self {
        Self {
            level: Level::new(Scene::default()).expect("an empty scene has no fault"),
            time: 0.0,
            dt: 1.0 / 64.0,
            revision: 0,
            gathered: Gathered::default(),
            sources: Vec::new(),
            areas: Vec::new(),
            solids: Vec::new(),
            refused_props: HashMap::new(),
        }
    }
}

impl GravityWorld {
    /// The pull at `point` now, in metres a second squared.
    pub fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.field.gravity(point, self.time).to_bevy()
    }

    /// Its field and its collision: for any other query, and for navigation.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Seconds of scene time at which the next tick begins. With avian, it keeps pace with `Time<Physics>`.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What a controller or a follower needs for that tick.
    pub fn surroundings(&self) -> Surroundings<'_> {
        self.level.surroundings(self.time, self.dt)
    }

    /// It goes up when ground is added, changed, scaled or removed, and not when it only moves. Navigation is then out of date.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The entity of a source that a sample names.
    pub fn entity(&self, source: SourceId) -> Option<Entity> {
        self.sources
            .iter()
            .find(|(_, id)| *id == source)
            .map(|&(entity, _)| entity)
    }

    /// Why the source, area, ground or prop of `entity` is left out, if it is.
    pub fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.gathered
            .refusal(entity)
            .or_else(|| self.refused_props.get(&entity))
    }

    /// Seconds of scene time that a frame shows, which lies within the last tick.
    pub(crate) fn shown_time(&self, fixed: &Time<Fixed>) -> f64 {
        self.time - self.dt * (1.0 - fixed.overstep_fraction_f64())
    }
}
