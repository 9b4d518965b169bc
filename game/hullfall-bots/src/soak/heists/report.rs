//! The results of a soak of heists.

use std::collections::BTreeMap;

use hullfall_net::simulated::SimulatedNetwork;
use hullfall_sim::heist::{Death, Outcome, TaskKind};
use serde::Serialize;

use super::host_load::HostLoad;
use crate::Temper;
use crate::soak::ClientTotals;

/// How one crew did on one seed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RunReport {
    /// The heist's seed.
    pub seed: u64,
    /// The crew's temper.
    pub temper: Temper,
    /// The stages of the first sphere's key objective.
    pub key: Vec<TaskKind>,
    /// Whether there is a route to every key task and to the exit, and any puzzle has a solution.
    pub is_winnable: bool,
    /// The seconds after which the first sphere's exit was unlocked, if it was.
    pub unlocked_after_s: Option<f64>,
    /// The seconds that were spent in the first sphere.
    pub first_sphere_s: f64,
    /// The number of spheres that were played to their end.
    pub heists: u32,
    /// The number of spheres that someone got out of.
    pub extracted: u32,
    /// The credits banked from the first sphere, for each bot that got out of it.
    pub banked: Vec<u32>,
    /// The cause of death of each bot that did not get out of the first sphere.
    pub deaths: Vec<Death>,
    /// The number of enemies that the whole crew killed.
    pub kills: u32,
    /// The number of corrections to a prediction that a contact between characters may have caused.
    pub corrections_in_contact: u64,
    /// How the run ended, or `None` if the soak's time ran out first or every bot was disconnected.
    pub outcome: Option<Outcome>,
    /// The peak resident memory of this process, sampled once a minute, or `None` if it cannot be
    /// read.
    pub memory_mb: Option<u64>,
}

/// How the crews of one temper did in their first spheres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct TemperResults {
    /// The number of bots that got out.
    pub lived: usize,
    /// The number of bots that did not get out.
    pub died: usize,
    /// The mean credits banked by a bot that got out.
    pub banked_when_alive: f64,
}

/// The results of a whole series.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The seconds that were played.
    pub seconds: f64,
    /// The number of spheres that were played to their end.
    pub heists: u32,
    /// The number of spheres that someone got out of.
    pub extracted: u32,
    /// The number of seeds in which some crew completed the first key objective.
    pub keys_completed: usize,
    /// The number of seeds that were played.
    pub seeds: usize,
    /// The number of seeds that the generator made unwinnable.
    pub unwinnable: usize,
    /// The results for each temper.
    pub fortunes: BTreeMap<Temper, TemperResults>,
    /// The mean number of enemies that were searching or hunting.
    pub active_enemies: f64,
    /// The median time that the host took for a tick, including its snapshots and their encryption.
    pub tick_median_ms: f64,
    /// The 99th percentile of the time that the host took for a tick.
    pub tick_p99_ms: f64,
    /// The kilobits a second that the busiest client received and sent together, with IP and UDP
    /// headers.
    pub kbit_per_client: f64,
    /// The kilobits a second that the busiest client received.
    pub kbit_down: f64,
    /// The number of snapshots that a client's prediction was checked against.
    pub checks: u64,
    /// The number of checks with an error of more than a centimetre, with no contact between characters.
    pub corrections: u64,
    /// The number of checks with such an error that a contact may have caused.
    pub corrections_in_contact: u64,
    /// The number of clients that never got in, or lost their connection.
    pub dropped: usize,
    /// The resident memory of this process after each ten minutes of play.
    pub memory_mb: Vec<u64>,
}

impl Report {
    pub(super) fn summarize(
        runs: &[RunReport],
        load: HostLoad,
        network: &SimulatedNetwork,
    ) -> Self {
        let totals = ClientTotals::measure(network);
        let corrections_in_contact = runs.iter().map(|run| run.corrections_in_contact).sum();
        Self {
            seconds: network.now().as_secs_f64(),
            heists: runs.iter().map(|run| run.heists).sum(),
            extracted: runs.iter().map(|run| run.extracted).sum(),
            keys_completed: count_seeds(runs, |run| run.unlocked_after_s.is_some()),
            seeds: count_seeds(runs, |_| true),
            unwinnable: count_seeds(runs, |run| !run.is_winnable),
            fortunes: results_by_temper(runs),
            active_enemies: load.mean_active_enemies(),
            tick_median_ms: load.tick_time_percentile_ms(0.5),
            tick_p99_ms: load.tick_time_percentile_ms(0.99),
            kbit_per_client: totals.kbit_per_client,
            kbit_down: totals.kbit_down,
            checks: totals.checks,
            corrections: totals.corrections.saturating_sub(corrections_in_contact),
            corrections_in_contact,
            dropped: totals.dropped,
            memory_mb: load.memory_mb,
        }
    }
}

/// Counts the seeds that have a run which satisfies `predicate`.
fn count_seeds(runs: &[RunReport], predicate: fn(&RunReport) -> bool) -> usize {
    runs.chunk_by(|a, b| a.seed == b.seed)
        .filter(|runs| runs.iter().any(predicate))
        .count()
}

fn results_by_temper(runs: &[RunReport]) -> BTreeMap<Temper, TemperResults> {
    let mut by_temper = BTreeMap::<Temper, TemperResults>::new();
    for run in runs {
        let results = by_temper.entry(run.temper).or_default();
        results.lived += run.banked.len();
        results.died += run.deaths.len();
        results.banked_when_alive += f64::from(run.banked.iter().sum::<u32>());
    }
    for results in by_temper.values_mut() {
        let total_banked = results.banked_when_alive;
        results.banked_when_alive = (total_banked / results.lived.max(1) as f64).round();
    }
    by_temper
}
