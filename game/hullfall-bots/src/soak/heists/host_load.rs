//! Measures what a series costs the host: the time of each tick, the enemies in it, and memory.

use std::time::Duration;

use hullfall_sim::heist::{EnemyState, Heist};

/// The width of a bin of the histogram of tick times, in microseconds.
const BIN_MICROS: u128 = 10;
/// The number of bins. The last one also counts every longer tick.
const BIN_COUNT: usize = 10_000;
const MICROS_PER_MILLI: f64 = 1000.0;
const KB_PER_MB: u64 = 1024;

pub(super) struct HostLoad {
    /// The number of ticks of raids that took each length of time.
    tick_time_histogram: Vec<u64>,
    /// The number of enemies that were searching or hunting, summed over those ticks.
    active_enemy_ticks: u64,
    pub(super) memory_mb: Vec<u64>,
}

/// Returns the resident memory of this process. It can be read only on Linux.
pub(super) fn resident_memory_mb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    let kilobytes: u64 = value.trim().strip_suffix("kB")?.trim().parse().ok()?;
    Some(kilobytes / KB_PER_MB)
}

impl HostLoad {
    pub(super) fn new() -> Self {
        Self {
            tick_time_histogram: vec![0; BIN_COUNT],
            active_enemy_ticks: 0,
            memory_mb: Vec::new(),
        }
    }

    /// Records a tick of a raid, which took the host `tick_time`.
    pub(super) fn record_tick(&mut self, tick_time: Duration, heist: &Heist) {
        let bin = (tick_time.as_micros() / BIN_MICROS) as usize;
        self.tick_time_histogram[bin.min(BIN_COUNT - 1)] += 1;
        let active_enemies = heist
            .enemies()
            .flatten()
            .filter(|enemy| matches!(enemy.state, EnemyState::Search | EnemyState::Hunt(_)));
        self.active_enemy_ticks += active_enemies.count() as u64;
    }

    fn tick_count(&self) -> u64 {
        self.tick_time_histogram.iter().sum()
    }

    /// Returns the mean number of active enemies, rounded to a tenth.
    pub(super) fn mean_active_enemies(&self) -> f64 {
        let tenths = self.active_enemy_ticks as f64 * 10.0 / self.tick_count().max(1) as f64;
        tenths.round() / 10.0
    }

    /// Returns the time that this `fraction` of the ticks did not exceed.
    pub(super) fn tick_time_percentile_ms(&self, fraction: f64) -> f64 {
        let rank = self.tick_count() as f64 * fraction;
        let mut cumulative_count = 0;
        for (bin, &count) in (0..).zip(&self.tick_time_histogram) {
            cumulative_count += count;
            if cumulative_count as f64 >= rank {
                return (bin * BIN_MICROS) as f64 / MICROS_PER_MILLI;
            }
        }
        0.0
    }
}
