//! Streaming a chain's zones: each is generated in the background, and freed when no arena holds it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use anydown::Level;
use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::worldgen::Chain;
use anydown_rapier::Physics;

use crate::Abilities;
use crate::black_hole::Pulse;
use crate::heist::{HeistConfig, Layout, NavData, PendingNavData};

/// The parts of a zone that are slow to build and cheap to share.
#[derive(Clone, Debug)]
pub(super) struct ZoneData {
    pub(super) level: Arc<Level>,
    pub(super) pulses: Arc<[Pulse]>,
    /// The physics before anything has moved.
    pub(super) physics: Arc<Physics>,
    pub(super) layout: Option<Arc<Layout>>,
    pub(super) abilities: Option<Arc<Abilities>>,
}

impl ZoneData {
    pub(super) fn new(level: Arc<Level>, layout: Option<Layout>) -> Self {
        let mut physics = Physics::new(&level);
        physics.prepare(&level);
        let abilities = Abilities::read(&level.scene).unwrap_or_default();
        Self {
            abilities: abilities.map(Arc::new),
            pulses: Pulse::find_all(&level).into(),
            level,
            physics: physics.into(),
            layout: layout.map(Arc::new),
        }
    }

    fn generate(chain: &Chain, config: Option<HeistConfig>, zone: usize) -> Self {
        let generated = chain.sphere(zone).and_then(|sphere| match config {
            Some(config) => {
                Layout::new(sphere, &config, zone).map(|(layout, level)| (Some(layout), level))
            }
            None => Level::new(sphere.scene).map(|level| (None, level)),
        });
        let (layout, level) = generated.expect("the game's rules leave room for every place");
        // The first such query sorts the shell's faces, which takes longer than a tick.
        level.world.depenetration(Vec3::ZERO, 0.0);
        Self::new(level.into(), layout)
    }
}

/// A value that is built once, and kept for as long as anyone holds the slot.
pub(super) type Slot<T> = Arc<OnceLock<T>>;

/// A slot for each zone, which the cache itself does not keep alive.
#[derive(Debug)]
struct WeakCache<T>(Mutex<BTreeMap<usize, Weak<OnceLock<T>>>>);

impl<T> WeakCache<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// Returns the zone's slot, and whether it is new because nobody held one.
    fn slot(&self, zone: usize) -> (Slot<T>, bool) {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, slot| slot.strong_count() > 0);
        let existing = slots.get(&zone).and_then(Weak::upgrade);
        let is_new = existing.is_none();
        let slot = existing.unwrap_or_default();
        slots.insert(zone, Arc::downgrade(&slot));
        (slot, is_new)
    }
}

/// Builds the zones of one chain and their navigation data. Every arena of the chain shares it.
#[derive(Debug)]
pub(super) struct ZoneLoader {
    pub(super) chain: Chain,
    pub(super) config: Option<HeistConfig>,
    zones: WeakCache<ZoneData>,
    nav_data: WeakCache<NavData>,
    /// A single thread, so that the game keeps a core. Without it, each zone is built when it is loaded.
    background: Option<rayon::ThreadPool>,
}

impl ZoneLoader {
    pub(super) fn new(chain: Chain, config: Option<HeistConfig>) -> Self {
        Self {
            chain,
            config,
            zones: WeakCache::new(),
            nav_data: WeakCache::new(),
            background: rayon::ThreadPoolBuilder::new().num_threads(1).build().ok(),
        }
    }

    /// Waits for `zone` to be built, and starts on its neighbours in the background.
    ///
    /// Returns the zone, and the slots that keep it and its neighbours in the cache.
    pub(super) fn load(&self, zone: usize) -> (ZoneData, Vec<Slot<ZoneData>>) {
        let config = self.config;
        let (slot, _) = self.zones.slot(zone);
        let data = slot
            .get_or_init(|| ZoneData::generate(&self.chain, config, zone))
            .clone();
        let mut slots = vec![slot];
        for neighbour in [zone + 1, zone.wrapping_sub(1)] {
            if neighbour >= self.chain.count() {
                continue;
            }
            let (slot, is_new) = self.zones.slot(neighbour);
            slots.push(slot.clone());
            if is_new && let Some(background) = &self.background {
                let chain = self.chain.clone();
                background.spawn_fifo(move || {
                    slot.get_or_init(|| ZoneData::generate(&chain, config, neighbour));
                });
            }
        }
        (data, slots)
    }

    /// Returns `zone` if it has been built already.
    pub(super) fn zone_if_ready(&self, zone: usize) -> Option<ZoneData> {
        let (slot, _) = self.zones.slot(zone);
        slot.get().cloned()
    }

    /// Does the work of [`Arena::build_navigation`](super::Arena::build_navigation).
    pub(super) fn build_navigation(&self, zone: usize, is_urgent: bool) -> Option<PendingNavData> {
        let config = self.config?;
        if zone >= self.chain.count() {
            return None;
        }
        let (zone_slot, _) = self.zones.slot(zone);
        let (nav_slot, is_new) = self.nav_data.slot(zone);
        let pending = PendingNavData(nav_slot.clone());
        if !is_new {
            return Some(pending);
        }
        let chain = self.chain.clone();
        let build = move || {
            let data = zone_slot.get_or_init(|| ZoneData::generate(&chain, Some(config), zone));
            let layout = data.layout.as_ref().expect("a heist's sphere has a layout");
            nav_slot.get_or_init(|| NavData::new(&data.level, layout));
        };
        match &self.background {
            Some(background) if !is_urgent => background.spawn_fifo(build),
            _ => _ = std::thread::spawn(build),
        }
        Some(pending)
    }
}
