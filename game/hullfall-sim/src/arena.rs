use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::worldgen::Chain;
use anydown::{Invalid, Level};
use anydown_rapier::Physics;

use crate::heist::{self, Chart, Charting, Contract, Layout, Setting};

/// A level, with its physics as they are before anything has moved. Those are slow to make and
/// quick to clone, and a host and a client on one machine need three.
///
/// In a chain it is one *zone*: a sphere, in a frame of its own. While it is held, the zones on
/// each side of it are made in the background and kept. Any other world is zone 0 alone.
#[derive(Clone, Debug)]
pub struct Arena {
    made: Made,
    setting: Setting,
    zone: usize,
    zones: Option<(Arc<Zones>, Vec<Slot<Made>>)>,
}

#[derive(Clone, Debug)]
struct Made {
    level: Arc<Level>,
    physics: Arc<Physics>,
    layout: Option<Arc<Layout>>,
}

type Slot<T> = Arc<OnceLock<T>>;

/// Something for each zone that someone is holding it for.
#[derive(Debug)]
struct Shelf<T>(Mutex<BTreeMap<usize, Weak<OnceLock<T>>>>);

#[derive(Debug)]
struct Zones {
    chain: Chain,
    contract: Option<Contract>,
    made: Shelf<Made>,
    charts: Shelf<Chart>,
    /// One thread, so that the game keeps a core. With none, each zone is made when it is entered.
    background: Option<rayon::ThreadPool>,
}

impl Made {
    fn new(level: Arc<Level>, layout: Option<Layout>) -> Self {
        let mut physics = Physics::new(&level);
        physics.prepare(&level);
        Self {
            level,
            physics: physics.into(),
            layout: layout.map(Arc::new),
        }
    }

    fn sphere(chain: &Chain, contract: Option<Contract>, zone: usize) -> Self {
        let made = chain.sphere(zone).and_then(|sphere| match contract {
            Some(contract) => {
                Layout::new(sphere, &contract, zone).map(|(layout, level)| (Some(layout), level))
            }
            None => Level::new(sphere.scene).map(|level| (None, level)),
        });
        let (layout, level) = made.expect("the game's rules leave room for every place");
        // The first such question sorts out the shell's faces, which takes longer than a tick.
        level.world.way_out(Vec3::ZERO, 0.0);
        Self::new(level.into(), layout)
    }
}

impl<T> Shelf<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    /// With whether nobody was holding it.
    fn slot(&self, zone: usize) -> (Slot<T>, bool) {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slots.retain(|_, slot| slot.strong_count() > 0);
        let held = slots.get(&zone).and_then(Weak::upgrade);
        let (is_new, slot) = (held.is_none(), held.unwrap_or_default());
        slots.insert(zone, Arc::downgrade(&slot));
        (slot, is_new)
    }
}

impl Zones {
    fn first(chain: Chain, contract: Option<Contract>) -> Arena {
        let background = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok();
        Arc::new(Self {
            chain,
            contract,
            made: Shelf::new(),
            charts: Shelf::new(),
            background,
        })
        .enter(0)
    }

    fn enter(self: &Arc<Self>, zone: usize) -> Arena {
        let (mut held, contract) = (vec![self.made.slot(zone).0], self.contract);
        let made = held[0]
            .get_or_init(|| Made::sphere(&self.chain, contract, zone))
            .clone();
        for next in [zone + 1, zone.wrapping_sub(1)]
            .into_iter()
            .filter(|&next| next < self.chain.count())
        {
            let ((slot, is_new), chain) = (self.made.slot(next), self.chain.clone());
            held.push(slot.clone());
            if let Some(background) = self.background.as_ref().filter(|_| is_new) {
                background.spawn_fifo(move || {
                    _ = slot.get_or_init(|| Made::sphere(&chain, contract, next))
                });
            }
        }
        Arena {
            made,
            setting: Setting::default(),
            zone,
            zones: Some((self.clone(), held)),
        }
    }
}

impl Arena {
    /// Readies `level`.
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            made: Made::new(level, None),
            setting: Setting::default(),
            zone: 0,
            zones: None,
        }
    }

    /// Readies the first sphere of `chain`, to be roamed with no heist in it.
    pub fn of_chain(chain: Chain) -> Self {
        Zones::first(chain, None)
    }

    /// Readies the first sphere of a heist.
    ///
    /// # Errors
    /// If the contract has no spheres, or they are too small.
    pub fn of_heist(contract: Contract) -> Result<Self, Invalid> {
        Ok(Zones::first(heist::chain(&contract)?, Some(contract)))
    }

    /// Its scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
        &self.made.level
    }

    /// The heist that it is a sphere of, if it is one.
    pub fn contract(&self) -> Option<Contract> {
        self.zones.as_ref()?.0.contract
    }

    /// What is where in that heist.
    pub fn layout(&self) -> Option<&Arc<Layout>> {
        self.made.layout.as_ref()
    }

    /// How its gates and fields are.
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// Changes those, in this copy alone and in the `physics` that go with it.
    pub fn set(&mut self, setting: Setting, physics: &mut Physics) {
        if let Some(layout) = self
            .made
            .layout
            .as_ref()
            .filter(|_| setting != self.setting)
        {
            setting.apply(
                &self.setting,
                layout,
                Arc::make_mut(&mut self.made.level),
                physics,
            );
            self.setting = setting;
        }
    }

    /// Its loose bodies where the scene puts them, and nobody among them.
    pub fn fresh_physics(&self) -> Physics {
        (*self.made.physics).clone()
    }

    /// Begins on the chart of a heist's `zone`, unless someone has. Unless it `is_urgent`, that takes one core.
    pub fn chart(&self, zone: usize, is_urgent: bool) -> Option<Charting> {
        let (zones, _) = self
            .zones
            .as_ref()
            .filter(|(zones, _)| zone < zones.chain.count())?;
        let (chain, contract, (made, _)) = (
            zones.chain.clone(),
            Some(zones.contract?),
            zones.made.slot(zone),
        );
        let (slot, is_new) = zones.charts.slot(zone);
        let charting = Charting(slot.clone());
        let make = move || {
            let Made { level, layout, .. } =
                made.get_or_init(|| Made::sphere(&chain, contract, zone));
            slot.get_or_init(|| {
                Chart::new(
                    level,
                    layout.as_ref().expect("a heist's sphere has a layout"),
                )
            });
        };
        match &zones.background {
            _ if !is_new => {}
            Some(background) if !is_urgent => background.spawn_fifo(make),
            _ => _ = std::thread::spawn(make),
        }
        Some(charting)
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
        if zone == self.zone {
            Some(Vec3::ZERO)
        } else {
            self.chain()?.offset(zone, self.zone)
        }
    }

    /// Another zone of the same world, if there is such a one. This waits for it to be made.
    pub fn enter(&self, zone: usize) -> Option<Self> {
        self.offset_from(zone)?;
        Some(
            self.zones
                .as_ref()
                .map_or_else(|| self.clone(), |(zones, _)| zones.enter(zone)),
        )
    }

    fn made(&self, zone: usize) -> Option<Made> {
        match &self.zones {
            _ if zone == self.zone => Some(self.made.clone()),
            Some((zones, _)) => zones.made.slot(zone).0.get().cloned(),
            None => None,
        }
    }

    /// The level of `zone`, if it has been made already.
    pub fn ready(&self, zone: usize) -> Option<Arc<Level>> {
        self.made(zone).map(|made| made.level)
    }

    /// The same for its layout.
    pub fn ready_layout(&self, zone: usize) -> Option<Arc<Layout>> {
        self.made(zone)?.layout
    }
}
