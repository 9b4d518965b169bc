//! Arenas: levels that are ready to be played.

mod loader;

use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::Button;
use anydown::worldgen::Chain;
use anydown::{Invalid, Level};
use anydown_rapier::{Actor, Physics};

use self::loader::{Slot, ZoneData, ZoneLoader};
use crate::heist::{HeistConfig, Layout, MechanismState, PendingNavData};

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
            data: ZoneData::new(level, None),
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
            data,
            mechanism_state: MechanismState::default(),
            zone,
            loader: Some(loader),
            _cached_zones: cached_zones,
        }
    }

    /// Returns the arena's scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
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
            let level = Arc::make_mut(&mut self.data.level);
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
            abilities.apply(&self.data.level.scene, actor, tick);
        }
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
            Some(self.data.clone())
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
