//! The few numbers that define a run.

use anydown::Invalid;
use anydown::worldgen::{Chain, Rules};
use serde::{Deserialize, Serialize};

use crate::tuning;

/// The largest radius of a sphere, in metres.
const MAX_RADIUS: u16 = 600;

/// Which run is played. The same config generates the same spheres on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeistConfig {
    /// The seed that decides the spheres, their objectives and their loot.
    pub seed: u64,
    /// The number of spheres. Getting out of the last one wins.
    pub spheres: u8,
    /// The radius of each sphere in metres, from 200 to 600.
    pub radius: u16,
    /// The rules that the run is played by.
    pub mode: GameMode,
}

/// The rules that a run is played by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameMode {
    /// The real game.
    Heist,
    /// The tutorial, which teaches one step at a time. Players cannot be downed.
    Tutorial,
    /// A benchmark, in which this many enemies are kept alerted and players cannot be downed. With
    /// any enemies, there is no clock.
    Drill(u8),
}

impl HeistConfig {
    /// The tutorial's run.
    pub const TUTORIAL: Self = Self {
        seed: 0,
        spheres: 1,
        radius: 200,
        mode: GameMode::Tutorial,
    };

    /// Returns the usual run with this seed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            spheres: tuning::DEFAULT_SPHERE_COUNT,
            radius: Chain::RADIUS as u16,
            mode: GameMode::Heist,
        }
    }

    /// Returns the chain of spheres that the run is played in.
    pub(crate) fn chain(&self) -> Result<Chain, Invalid> {
        let rules =
            Rules::parse(include_str!("rules.toml")).expect("the game's own rules are valid");
        let radius = self.radius.min(MAX_RADIUS);
        Chain::new(self.seed, self.spheres.into(), radius.into(), rules)
    }
}
