//! Bots that play Hullfall, and the [soak] tests that run them through the netcode.
//!
//! A [`Bot`] is a client's [`Autopilot`]. It knows only what that client knows, and has only a
//! player's controls.
//!
//! | module | job |
//! | --- | --- |
//! | `wander` | moves at random in the sandbox |
//! | `heist` | gets from one sphere of a heist to the next |
//! | `raid` | turns a goal into controls inside a sphere |
//! | `goals` | chooses the goal |
//! | `targeting` | chooses an enemy, and aims at it |

mod goals;
mod heist;
mod raid;
mod situation;
pub mod soak;
mod targeting;
mod wander;

use std::time::Duration;

use anydown::glam::Vec3;
use hullfall_net::{Autopilot, Client};
use serde::Serialize;

use self::heist::HeistBot;
use self::wander::Wanderer;

/// A bot dodges this many seconds before a hard landing, which is the middle of the dodge window.
const DODGE_LEAD_TIME: f32 = 0.17;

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

/// Plays a heist according to its temper. In the sandbox, it moves at random.
#[derive(Debug)]
pub struct Bot {
    wanderer: Wanderer,
    heist_bot: HeistBot,
}

impl Bot {
    /// Returns a bot whose random choices are decided by `seed`.
    pub fn new(seed: u64, temper: Temper) -> Self {
        Self {
            wanderer: Wanderer::new(seed),
            heist_bot: HeistBot::new(seed, temper),
        }
    }

    /// Returns the unit vector along which the bot is looking, once it has entered a sphere.
    pub fn look_direction(&self) -> Option<Vec3> {
        self.heist_bot.look_direction()
    }
}

impl Autopilot for Bot {
    fn update(&mut self, client: &mut Client) {
        match client.frame(Duration::ZERO) {
            Some(frame) if frame.arena.heist_config().is_some() => {
                self.heist_bot.update(client, &frame);
            }
            _ => self.wanderer.update(client),
        }
    }
}

/// Whether the player is about to land faster than `speed`, and should dodge now.
fn is_about_to_land(client: &Client, speed: f32) -> bool {
    client
        .predict_landing(DODGE_LEAD_TIME)
        .is_some_and(|landing| landing.speed > speed)
}
