//! Soak tests: bots play through the real netcode on a simulated network, faster than real time.
//!
//! A [`sandbox`] soak compares what each client draws with the host's game. A soak of [`heists`]
//! measures how the bots fare, and what the game costs the host.

pub mod heists;
mod observer;
pub mod sandbox;

use std::time::Duration;

use hullfall_net::simulated::{LinkConditions, SimulatedNetwork};
use hullfall_net::{Client, Host, World};

use crate::{Bot, Temper};

/// A bot's seed is the soak's seed times this, plus the bot's index.
const BOT_SEED_STRIDE: u64 = 100;

/// The bots and the network of a soak.
#[derive(Clone, Copy, Debug)]
pub struct SoakConfig {
    /// The number of bots.
    pub bots: usize,
    /// The seed for the bots and the network.
    pub seed: u64,
    /// The simulated time to play for.
    pub duration: Duration,
    /// The latency and loss of every link.
    pub conditions: LinkConditions,
    /// Every link is cut for this long, halfway through a sandbox soak.
    pub outage: Duration,
}

impl SoakConfig {
    /// Returns a network with `host`, and a guest for each bot that already has `world`.
    fn connect_bots(&self, host: Host, world: &World) -> SimulatedNetwork {
        let mut network = SimulatedNetwork::new(host, self.conditions, self.seed);
        for index in 0..self.bots {
            network.add_guest(&format!("Bot {}", index + 1), Some(world));
            let bot = new_bot(self.seed, index, Temper::default());
            network.client(index).set_autopilot(bot);
        }
        network
    }
}

fn new_bot(seed: u64, index: usize, temper: Temper) -> Bot {
    let bot_seed = seed
        .wrapping_mul(BOT_SEED_STRIDE)
        .wrapping_add(index as u64);
    Bot::new(bot_seed, temper)
}

/// The measurements that are taken over all the clients of a soak.
struct ClientTotals {
    /// The kilobits a second that the busiest client received and sent together.
    kbit_per_client: f64,
    /// The kilobits a second that the busiest client received.
    kbit_down: f64,
    checks: u64,
    corrections: u64,
    /// The number of clients that never got in, or lost their connection.
    dropped: usize,
}

impl ClientTotals {
    fn measure(network: &SimulatedNetwork) -> Self {
        let all_stats = || network.clients().map(Client::stats);
        let busiest = all_stats()
            .max_by_key(|stats| stats.bytes_received + stats.bytes_sent)
            .unwrap_or_default();
        let has_dropped = |client: &&Client| {
            client.disconnect_reason().is_some() || client.stats().snapshots == 0
        };
        Self {
            kbit_per_client: kbit_per_second(
                busiest.bytes_received + busiest.bytes_sent,
                network.now(),
            ),
            kbit_down: kbit_per_second(busiest.bytes_received, network.now()),
            checks: all_stats().map(|stats| stats.checks).sum(),
            corrections: all_stats().map(|stats| stats.corrections).sum(),
            dropped: network.clients().filter(has_dropped).count(),
        }
    }
}

/// Returns a data rate, rounded to a tenth.
fn kbit_per_second(bytes: u64, duration: Duration) -> f64 {
    let bits = bytes as f64 * 8.0;
    let tenths_of_kbit = bits / 100.0;
    (tenths_of_kbit / duration.as_secs_f64()).round() / 10.0
}
