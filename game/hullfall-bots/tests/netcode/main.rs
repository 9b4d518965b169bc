//! Bots play through the real netcode, on a simulated network.

mod fuzz;
mod heists;
mod sandbox;

use std::time::Duration;

use hullfall_net::simulated::LinkConditions;
use hullfall_sim::heist::{GameMode, HeistConfig};

fn link(round_trip_ms: u64) -> LinkConditions {
    LinkConditions {
        round_trip: Duration::from_millis(round_trip_ms),
        ..LinkConditions::default()
    }
}

/// Returns a heist of one small sphere.
fn small_heist(seed: u64, mode: GameMode) -> HeistConfig {
    HeistConfig {
        seed,
        spheres: 1,
        radius: 200,
        mode,
    }
}
