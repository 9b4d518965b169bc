//! The level that is gathered from entities, and its clock.

use std::collections::HashMap;

use anydown::field::SourceId;
use anydown::motion::Surroundings;
use anydown::{Level, Scene};
use bevy::prelude::*;

use crate::convert::ToBevy;
use crate::gather::{PartCache, gather};
use crate::{AnydownSystems, GravitySettings, Refusal};

/// The tick length before the first tick, in seconds. It is Bevy's default fixed timestep.
const INITIAL_DT: f64 = 1.0 / 64.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<GravitySettings>()
        .init_resource::<GravityWorld>()
        .add_systems(
            FixedPostUpdate,
            (
                (
                    set_tick_length.run_if(not(resource_exists::<ExternalPhysics>)),
                    gather,
                )
                    .chain()
                    .in_set(AnydownSystems::Gather),
                advance_time.in_set(AnydownSystems::Finish),
            ),
        );
}

/// Present when a physics engine sets the tick length, and steps actors and cameras against its own
/// colliders in place of the built-in collision.
#[derive(Resource)]
pub(crate) struct ExternalPhysics;

fn set_tick_length(fixed_time: Res<Time<Fixed>>, mut world: ResMut<GravityWorld>) {
    world.dt = fixed_time.delta_secs_f64();
}

fn advance_time(mut world: ResMut<GravityWorld>) {
    world.time += world.dt;
}

/// A run condition that is false in a tick of zero length, as when a physics engine is paused.
pub(crate) fn is_time_passing(world: Res<GravityWorld>) -> bool {
    world.dt > 0.0
}

/// Every source, area and piece of ground, gathered into one level, and that level's clock.
#[derive(Resource)]
pub struct GravityWorld {
    pub(crate) level: Level,
    pub(crate) time: f64,
    /// The length of this tick in seconds of scene time. Between ticks, it is that of the last
    /// tick.
    pub(crate) dt: f64,
    pub(crate) revision: u64,
    pub(crate) cache: PartCache,
    /// The entity and id of each source, in the order of the level's sources.
    pub(crate) sources: Vec<(Entity, SourceId)>,
    /// The entity of each area, in the order of the level's areas.
    pub(crate) areas: Vec<Entity>,
    /// The entity of each solid, in the order of the level's solids. It is sorted, for binary
    /// search.
    pub(crate) solids: Vec<Entity>,
    pub(crate) refused_props: HashMap<Entity, Refusal>,
}

impl Default for GravityWorld {
    fn default() -> Self {
        Self {
            level: Level::new(Scene::default()).expect("an empty scene is valid"),
            time: 0.0,
            dt: INITIAL_DT,
            revision: 0,
            cache: PartCache::default(),
            sources: Vec::new(),
            areas: Vec::new(),
            solids: Vec::new(),
            refused_props: HashMap::new(),
        }
    }
}

impl GravityWorld {
    /// Returns the current gravity at `point`, in m/s².
    pub fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.field.gravity(point, self.time).to_bevy()
    }

    /// Returns the level, whose field and collision serve all other queries and navigation.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Returns the scene time at which the next tick begins, in seconds. With avian, it keeps pace
    /// with `Time<Physics>`.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Returns the gravity, collision and timing that a controller or a follower needs for the next
    /// tick.
    pub fn surroundings(&self) -> Surroundings<'_> {
        self.level.surroundings(self.time, self.dt)
    }

    /// Returns a counter that increases when ground is added, changed, scaled or removed, which
    /// makes navigation data out of date. Moving ground does not increase it.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Returns the entity of a source, such as one that a gravity sample names.
    pub fn entity(&self, source: SourceId) -> Option<Entity> {
        self.sources
            .iter()
            .find(|(_, id)| *id == source)
            .map(|&(entity, _)| entity)
    }

    /// Returns why the source, area, ground or prop of `entity` was left out of the level, if it
    /// was.
    pub fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.cache
            .refusal(entity)
            .or_else(|| self.refused_props.get(&entity))
    }

    /// Returns the scene time that this frame draws, in seconds. It lies within the last tick.
    pub(crate) fn interpolated_time(&self, fixed_time: &Time<Fixed>) -> f64 {
        self.time - self.dt * (1.0 - fixed_time.overstep_fraction_f64())
    }
}
