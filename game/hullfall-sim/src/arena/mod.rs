//! Arenas: levels that are ready to be played.

mod loader;

use std::sync::Arc;

use anydown::collision::{Collision, Ray, SurfaceId};
use anydown::glam::Vec3;
use anydown::motion::Button;
use anydown::scene::Spawn;
use anydown::worldgen::Chain;
use anydown::{Invalid, Level};
use anydown_rapier::{Actor, Physics};

use self::loader::{Slot, ZoneData, ZoneLoader};
use crate::heist::{HeistConfig, Layout, MechanismState, PendingNavData};
use crate::tuning::DT;

/// A level, with its physics as they are before anything has moved.
///
/// The physics are slow to build and quick to clone, and a host and a client on one machine need
/// three copies.
///
/// In a chain, an arena is one *zone*: a sphere, in a frame of its own. While the arena exists, the
/// zones on each side of it are built in the background and kept. Any other world has only zone 0.
#[derive(Clone, Debug)]
pub struct Arena {
    data: ZoneData,
    /// The level as play has changed it. It is shared with `data` until the first change.
    level: Arc<Level>,
    mechanism_state: MechanismState,
    zone: usize,
    /// The loader of the chain that this zone is in, if it is in one.
    loader: Option<Arc<ZoneLoader>>,
    /// Keeps this zone and its neighbours in the loader's cache.
    _cached_zones: Vec<Slot<ZoneData>>,
}

impl Arena {
    /// Prepares `level` for play. If its [`Abilities`](crate::Abilities) cannot be read, it gives none.
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            data: ZoneData::new(level.clone(), None),
            level,
            mechanism_state: MechanismState::default(),
            zone: 0,
            loader: None,
            _cached_zones: Vec::new(),
        }
    }

    /// Prepares the first sphere of `chain`, to be explored with no heist in it.
    pub fn from_chain(chain: Chain) -> Self {
        Self::load(ZoneLoader::new(chain, None).into(), 0)
    }

    /// Prepares the first sphere of a heist.
    ///
    /// # Errors
    /// If the heist has no spheres, or they are too small.
    pub fn from_heist(config: HeistConfig) -> Result<Self, Invalid> {
        let loader = ZoneLoader::new(config.chain()?, Some(config));
        Ok(Self::load(loader.into(), 0))
    }

    fn load(loader: Arc<ZoneLoader>, zone: usize) -> Self {
        let (data, cached_zones) = loader.load(zone);
        Self {
            level: data.level.clone(),
            data,
            mechanism_state: MechanismState::default(),
            zone,
            loader: Some(loader),
            _cached_zones: cached_zones,
        }
    }

    /// Returns the arena's scene, gravity and ground, as they are now.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Returns the level to change. It is copied first if anything else holds it.
    pub fn level_mut(&mut self) -> &mut Level {
        Arc::make_mut(&mut self.level)
    }

    /// Returns the level as it was loaded. Its address tells it from every other level.
    pub fn original_level(&self) -> &Arc<Level> {
        &self.data.level
    }

    /// Returns the heist that the arena is a sphere of, if there is one.
    pub fn heist_config(&self) -> Option<HeistConfig> {
        self.loader.as_ref()?.config
    }

    /// Returns the sphere's layout, if the arena is part of a heist.
    pub fn layout(&self) -> Option<&Arc<Layout>> {
        self.data.layout.as_ref()
    }

    /// Returns the state of the arena's gates and of its chamber's gravity.
    pub fn mechanism_state(&self) -> &MechanismState {
        &self.mechanism_state
    }

    /// Changes the gates and the chamber's gravity, in this copy of the arena and in its `physics`.
    pub fn set_mechanism_state(&mut self, state: MechanismState, physics: &mut Physics) {
        if let Some(layout) = &self.data.layout
            && state != self.mechanism_state
        {
            let level = Arc::make_mut(&mut self.level);
            state.apply(&self.mechanism_state, layout, level, physics);
            self.mechanism_state = state;
        }
    }

    /// Applies the arena's rules to a player's actor and its input, before `tick` moves it.
    ///
    /// The host and a predicting client must both call this.
    pub fn prepare_player(&self, actor: &mut Actor, tick: u64) {
        if self.data.layout.is_some() {
            // The heist's enemies and hitboxes assume a standing player.
            actor.input.held.set(Button::Crouch, false);
            actor.input.pressed.set(Button::Crouch, false);
        }
        if let Some(abilities) = &self.data.abilities {
            abilities.apply(&self.level.scene, actor, tick);
        }
    }

    /// Sets the strength of each source that pulses, for `tick`.
    pub fn pulse(&mut self, tick: u64) {
        for pulse in &*self.data.pulses {
            pulse.apply(Arc::make_mut(&mut self.level), tick);
        }
    }

    /// Moves everything in the arena through `tick`. The host and a predicting client both call this.
    pub fn step(&mut self, physics: &mut Physics, tick: u64) {
        let time = tick as f64 * DT;
        self.pulse(tick);
        if !self.level.scene.vehicles.is_empty() {
            physics.step_vehicles(self.level_mut(), time, DT);
        }
        physics.step(&self.level, time, DT);
    }

    /// Puts each vehicle's frame where `physics` has it at the start of `tick`. Call this after
    /// setting a vehicle's state.
    pub fn place_vehicles(&mut self, physics: &mut Physics, tick: u64) {
        if !self.level.scene.vehicles.is_empty() {
            (physics.fleet_mut()).place_frames(self.level_mut(), tick as f64 * DT);
        }
    }

    /// Returns physics for play that begins at `tick`, with each body and vehicle on its parent.
    pub fn start(&mut self, tick: u64) -> Physics {
        let mut physics = self.fresh_physics();
        self.place_vehicles(&mut physics, tick);
        for (index, body) in self.level.scene.bodies.iter().enumerate() {
            if body.parent.is_some() {
                physics.set_body(index, &body.start(tick as f64 * DT), false);
            }
        }
        physics
    }

    /// Returns the spawn at `time`. One that the scene puts on a moving planet or in a ship has gone
    /// along with the ground under it.
    pub fn spawn(&self, time: f64) -> Spawn {
        /// The ground is sought from this many metres over a spawn to as many under it.
        const GROUND_RANGE: f32 = 1.0;
        let original = self.original_level();
        let first = original.scene.spawns.first();
        let Some(spawn) = first.filter(|spawn| spawn.parent.is_none()) else {
            return self.level.spawn(time);
        };
        let carried = || {
            let down = original
                .field
                .gravity(spawn.position, 0.0)
                .try_normalize()?;
            let ray = Ray::new(
                spawn.position - down * GROUND_RANGE,
                down,
                GROUND_RANGE * 2.0,
            );
            let ground = original.world.cast(&ray, 0.0)?.surface;
            let then = original.world.frame(ground, 0.0)?.pose;
            let now = self.level.world.frame(ground, time)?.pose;
            let facing = now.rotation * (then.rotation.conjugate() * spawn.facing);
            (now != then).then(|| Spawn::new(now.to_world(then.to_local(spawn.position)), facing))
        };
        carried().unwrap_or_else(|| spawn.clone())
    }

    /// Returns the surface that names the scene's loose body at `index` on every machine. One that has
    /// been spawned again has another in each machine's physics.
    pub fn body_surface(&self, index: usize) -> Option<SurfaceId> {
        self.data.physics.surface_of_body(index)
    }

    pub(crate) fn gives_abilities(&self) -> bool {
        self.data.abilities.is_some()
    }

    /// Returns physics with the loose bodies where the scene puts them, and no players.
    pub fn fresh_physics(&self) -> Physics {
        (*self.data.physics).clone()
    }

    /// Starts building the navigation data of a heist's `zone`, unless that has been started already.
    ///
    /// The build uses every core if it `is_urgent`, and otherwise one. Returns `None` outside a heist,
    /// or if there is no such zone.
    pub fn build_navigation(&self, zone: usize, is_urgent: bool) -> Option<PendingNavData> {
        self.loader.as_ref()?.build_navigation(zone, is_urgent)
    }

    /// Returns the index of the arena's zone.
    pub fn zone(&self) -> usize {
        self.zone
    }

    /// Returns the chain that the arena is a sphere of, if there is one.
    pub fn chain(&self) -> Option<&Chain> {
        self.loader.as_ref().map(|loader| &loader.chain)
    }

    /// Returns the offset that takes a position in `zone` into this zone, if there is such a zone.
    pub fn offset_from(&self, zone: usize) -> Option<Vec3> {
        if zone == self.zone {
            Some(Vec3::ZERO)
        } else {
            self.chain()?.offset(zone, self.zone)
        }
    }

    /// Returns the arena of another zone of the same world, if there is one. This waits for it to be built.
    pub fn load_zone(&self, zone: usize) -> Option<Self> {
        self.offset_from(zone)?;
        Some(match &self.loader {
            Some(loader) => Self::load(loader.clone(), zone),
            None => self.clone(),
        })
    }

    fn zone_if_ready(&self, zone: usize) -> Option<ZoneData> {
        if zone == self.zone {
            Some(ZoneData {
                level: self.level.clone(),
                ..self.data.clone()
            })
        } else {
            self.loader.as_ref()?.zone_if_ready(zone)
        }
    }

    /// Returns the level of `zone`, if it has been built already.
    pub fn level_if_ready(&self, zone: usize) -> Option<Arc<Level>> {
        self.zone_if_ready(zone).map(|data| data.level)
    }

    /// Returns the layout of `zone`, if it has been built already.
    pub fn layout_if_ready(&self, zone: usize) -> Option<Arc<Layout>> {
        self.zone_if_ready(zone)?.layout
    }
}
