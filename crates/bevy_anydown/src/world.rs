//! The level that is gathered from entities, and its clock.

use std::collections::{BTreeMap, HashMap};

use anydown::collision::SurfaceId;
use anydown::field::SourceId;
use anydown::motion::{PadId, RailId, Surroundings, TriggerId};
use anydown::{Level, Placement, Query, Scene, Solid};
use bevy::prelude::*;

use crate::convert::ToBevy;
use crate::gather::{PartCache, gather};
use crate::level_frame::follow_scripts;
use crate::surface::decode_entity;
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
                    follow_scripts,
                    gather,
                )
                    .chain()
                    .in_set(AnydownSystems::Gather),
                advance_time.in_set(AnydownSystems::Finish),
            ),
        );
}

/// Present when a physics engine sets the tick length, and adds its colliders to the collision.
#[derive(Resource, Default)]
pub(crate) struct ExternalPhysics {
    /// The scene time of the engine's present state. During a tick, it reaches the tick's end first.
    #[cfg(feature = "avian")]
    pub(crate) time: f64,
}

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

/// Every source, area, piece of ground and other part, gathered into one level, and that level's clock.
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
    /// The id of each entity's solid.
    pub(crate) solids: BTreeMap<Entity, SurfaceId>,
    /// The entity of each solid.
    pub(crate) solid_entities: BTreeMap<SurfaceId, Entity>,
    /// The id of each trigger, in the order of the level's triggers.
    pub(crate) trigger_ids: Vec<TriggerId>,
    /// The id of each rail, in the order of the level's rails.
    pub(crate) rail_ids: Vec<RailId>,
    /// The id of each pad, in the order of the level's pads.
    pub(crate) pad_ids: Vec<PadId>,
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
            solids: BTreeMap::new(),
            solid_entities: BTreeMap::new(),
            trigger_ids: Vec::new(),
            rail_ids: Vec::new(),
            pad_ids: Vec::new(),
            refused_props: HashMap::new(),
        }
    }
}

impl GravityWorld {
    /// Returns the current gravity at `point`, in m/s².
    pub fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.field.gravity(point, self.time).to_bevy()
    }

    /// Returns the velocity of the frame that carries `point`, in m/s. A body that is spawned there
    /// with this velocity is at rest in its ship or on its planet.
    pub fn frame_velocity(&self, point: Vec3) -> Vec3 {
        let query = Query::new(point, self.time);
        self.level.field.carry(query, self.dt).velocity.to_bevy()
    }

    /// Returns the pose and motion in the world of a [`LevelFrame`](crate::LevelFrame), of an entity
    /// that has a part, or of an ancestor of either.
    pub fn placement(&self, entity: Entity) -> Option<&Placement> {
        self.cache.frames.placement(entity)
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
        let mut surroundings = self.level.surroundings(self.time, self.dt);
        if surroundings.volumes.is_some() {
            surroundings.volumes = Some(self);
        }
        surroundings
    }

    /// Returns a counter that increases when ground, water, or a navigation area or link is added,
    /// changed, scaled or removed, which makes navigation data out of date. Moving one does not
    /// increase it.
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

    /// Returns the entity of a surface, such as the ground that a character stands on or the hit of
    /// a cast. It is a [`Ground`](crate::Ground), an [`Actor`](crate::Actor), or one of avian's
    /// colliders.
    pub fn surface_entity(&self, surface: SurfaceId) -> Option<Entity> {
        decode_entity(surface).or_else(|| self.solid_entities.get(&surface).copied())
    }

    /// Returns the surface id of the [`Ground`](crate::Ground) on `entity`. The id stays the same
    /// while the ground is moved or changed, and is never given to other ground.
    pub fn ground_surface(&self, entity: Entity) -> Option<SurfaceId> {
        self.solids.get(&entity).copied()
    }

    /// Returns the solid of the [`Ground`](crate::Ground) on `entity`, scaled and in world space.
    pub fn solid(&self, entity: Entity) -> Option<&Solid> {
        self.level.solid(self.ground_surface(entity)?)
    }

    /// Returns the entity of the [`NavigationLink`](crate::NavigationLink) that a route's step names
    /// in its `link`.
    pub fn link_entity(&self, link: u32) -> Option<Entity> {
        self.cache.nav_links.accepted_entities().nth(link as usize)
    }

    /// Returns why a part of `entity` was left out of the level, if one was.
    pub fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.cache
            .refusal(entity)
            .or_else(|| self.refused_props.get(&entity))
    }

    /// Returns the scene time that this frame draws, in seconds. It lies within the last tick.
    pub fn interpolated_time(&self, fixed_time: &Time<Fixed>) -> f64 {
        self.time - self.dt * (1.0 - fixed_time.overstep_fraction_f64())
    }
}
