//! Bots. One knows only what its client does, and has only a player's controls.

mod gunnery;
mod plans;
mod thief;
mod wander;

use std::time::Duration;

use anydown::glam::Vec3;
use serde::Serialize;

use self::thief::Thief;
use self::wander::Wanderer;
use crate::Client;

/// Seconds before a hard landing at which a bot dodges: the middle of the window.
const DODGE_LEAD: f32 = 0.17;

/// How much a bot risks in a heist.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum,
)]
#[serde(rename_all = "snake_case")]
pub enum Temper {
    /// It does the key objective, takes quiet loot for a while, and leaves early or when hurt.
    #[default]
    Careful,
    /// It cracks strongboxes, lets an alarm sound, and stays until the clock runs out or it is rich and nearly dead.
    Greedy,
}

/// Plays a heist as its temper says. Anywhere else it runs about at random.
#[derive(Debug)]
pub struct Bot {
    wanderer: Wanderer,
    thief: Thief,
}

impl Bot {
    /// The same seed makes the same choices.
    pub fn new(seed: u64, temper: Temper) -> Self {
        Self {
            wanderer: Wanderer::new(seed),
            thief: Thief::new(seed, temper),
        }
    }

    /// The unit vector along which it is looking, in a heist.
    pub fn gaze(&self) -> Option<Vec3> {
        self.thief.gaze
    }

    /// Steers `client` for its next tick.
    pub(crate) fn think(&mut self, client: &mut Client) {
        match client.frame(Duration::ZERO) {
            Some(frame) if frame.arena.contract().is_some() => _ = self.thief.think(client, &frame),
            _ => self.wanderer.think(client),
        }
    }
}
