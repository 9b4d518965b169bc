use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use anydown::Level;
use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::worldgen::Chain;
use anydown_rapier::Physics;

/// A level, with its physics as they are before anything has moved. Those are slow to make and
/// quick to clone, and a host and a client on one machine need three.
///
/// In a chain it is one *zone*: a sphere, in a frame of its own. While it is held, the zones on
/// each side of it are made in the background and kept. Any other world is zone 0 alone.
#[derive(Clone, Debug)]
pub struct Arena {
    made: Made,
    zone: usize,
    zones: Option<(Arc<Zones>, Vec<Arc<Slot>>)>,
}

#[derive(Clone, Debug)]
struct Made {
    level: Arc<Level>,
    physics: Arc<Physics>,
}

type Slot = OnceLock<Made>;

#[derive(Debug)]
struct Zones {
    chain: Chain,
    slots: Mutex<BTreeMap<usize, Weak<Slot>>>,
    /// One thread, so that the game keeps a core. With none, each zone is made when it is entered.
    background: Option<rayon::ThreadPool>,
}

impl Made {
    fn new(level: Arc<Level>) -> Self {
        let mut physics = Physics::new(&level);
        physics.prepare(&level);
        Self { level, physics: physics.into() }
    }

    fn sphere(chain: &Chain, zone: usize) -> Self {
        let level = chain.sphere(zone).and_then(|sphere| Level::new(sphere.scene));
        let level = level.expect("the game's rules leave room for every place");
        // The first such question sorts out the shell's faces, which takes longer than a tick.
        level.world.way_out(Vec3::ZERO, 0.0);
        Self::new(level.into())
    }
}

impl Zones {
    /// With whether nobody was holding it.
    fn slot(&self, zone: usize) -> (Arc<Slot>, bool) {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, slot| slot.strong_count() > 0);
        let held = slots.get(&zone).and_then(Weak::upgrade);
        let (is_new, slot) = (held.is_none(), held.unwrap_or_default());
        slots.insert(zone, Arc::downgrade(&slot));
        (slot, is_new)
    }

    fn enter(self: &Arc<Self>, zone: usize) -> Arena {
        let mut held = vec![self.slot(zone).0];
        let made = held[0].get_or_init(|| Made::sphere(&self.chain, zone)).clone();
        for next in [zone + 1, zone.wrapping_sub(1)].into_iter().filter(|&next| next < self.chain.count()) {
            let ((slot, is_new), chain) = (self.slot(next), self.chain.clone());
            held.push(slot.clone());
            if let Some(background) = self.background.as_ref().filter(|_| is_new) {
                background.spawn_fifo(move || _ = slot.get_or_init(|| Made::sphere(&chain, next)));
            }
        }
        Arena { made, zone, zones: Some((self.clone(), held)) }
    }
}

impl Arena {
    /// Readies `level`.
    pub fn new(level: Arc<Level>) -> Self {
        Self { made: Made::new(level), zone: 0, zones: None }
    }

    /// Readies the first sphere of `chain`.
    pub fn of_chain(chain: Chain) -> Self {
        let background = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok();
        Arc::new(Zones { chain, slots: Mutex::default(), background }).enter(0)
    }

    /// Its scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
        &self.made.level
    }

    /// Its loose bodies where the scene puts them, and nobody among them.
    pub fn fresh_physics(&self) -> Physics {
        (*self.made.physics).clone()
    }

    /// Which zone it is.
    pub fn zone(&self) -> usize {
        self.zone
    }

    /// The chain that it is a sphere of, if it is one.
    pub fn chain(&self) -> Option<&Chain> {
        self.zones.as_ref().map(|(zones, _)| &zones.chain)
    }

    /// What to add to a position in `zone` to have it in this one; none if there is no such zone.
    pub fn offset_from(&self, zone: usize) -> Option<Vec3> {
        if zone == self.zone { Some(Vec3::ZERO) } else { self.chain()?.offset(zone, self.zone) }
    }

    /// Another zone of the same world, if there is such a one. This waits for it to be made.
    pub fn enter(&self, zone: usize) -> Option<Self> {
        self.offset_from(zone)?;
        Some(self.zones.as_ref().map_or_else(|| self.clone(), |(zones, _)| zones.enter(zone)))
    }

    /// The level of `zone`, if it has been made already.
    pub fn ready(&self, zone: usize) -> Option<Arc<Level>> {
        match &self.zones {
            _ if zone == self.zone => Some(self.level().clone()),
            Some((zones, _)) => zones.slot(zone).0.get().map(|made| made.level.clone()),
            None => None,
        }
    }
}
