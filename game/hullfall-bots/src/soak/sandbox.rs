//! A soak in one scene, which measures prediction errors, ragdolls, dodges and recovery from an
//! outage.

use std::time::Duration;

use anydown::formats::Problem;
use hullfall_net::recording::Recorder;
use hullfall_net::simulated::SimulatedNetwork;
use hullfall_net::{Host, World};
use serde::Serialize;

use super::observer::Observer;
use super::{ClientTotals, SoakConfig};

/// The simulated time between reports of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(60);
/// After an outage, a client must apply this many snapshots before its agreement with the host
/// counts.
const MIN_SNAPSHOTS_AFTER_OUTAGE: u64 = 2;

/// The results of a sandbox soak.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// The seconds that were played.
    pub seconds: f64,
    /// The number of times that a bot used a power.
    pub shifts: u64,
    /// The number of snapshots that a client's prediction was checked against.
    pub checks: u64,
    /// The number of checks with an error of more than a centimetre, when players were not in
    /// contact.
    pub corrections: u64,
    /// The number of such checks at a loose body that another player had moved, which cannot be
    /// predicted.
    pub corrections_in_contact: u64,
    /// The 99th percentile of the prediction's error over all checks, in metres.
    pub correction_p99_m: f32,
    /// The largest error of the prediction, in metres.
    pub correction_max_m: f32,
    /// The number of ragdolls that came to rest on the host.
    pub ragdolls_settled: u64,
    /// The farthest that any client drew a resting pelvis from the host's, in metres. This and
    /// `get_up_jump_m` leave out the outage and the `agreed_after_s` that follow it.
    pub ragdoll_error_m: f32,
    /// The farthest that any client moved a pelvis in the tick that it began to get up, in metres.
    pub get_up_jump_m: f32,
    /// The number of hard landings that a client predicted it would roll out of.
    pub dodges: u64,
    /// The number of those landings that knocked the player down on the host.
    pub dodges_missed: u64,
    /// The kilobits a second that the busiest client received and sent together, with IP and UDP
    /// headers.
    pub kbit_per_client: f64,
    /// The kilobits a second that the busiest client received.
    pub kbit_down: f64,
    /// The number of clients that never got in, or lost their connection.
    pub dropped: usize,
    /// The seconds from the end of the outage until every client agreed with the host again.
    pub agreed_after_s: Option<f64>,
}

/// Runs a soak in `world`. `progress` is given the results so far after each minute but the last.
///
/// # Errors
/// If the recording could not be written.
pub fn run(
    world: &World,
    config: &SoakConfig,
    recorder: Option<Recorder>,
    mut progress: impl FnMut(&Report),
) -> Result<Report, Problem> {
    let host = Host::new(world.clone()).with_recorder(recorder);
    let mut network = config.connect_bots(host, world);
    let mut observer = Observer::default();
    let outage_start = config.duration / 2;
    let outage = outage_start..outage_start + config.outage;
    let mut snapshots_at_outage = Vec::new();

    while network.now() < config.duration {
        network.step();
        let now = network.now();
        observer.observe_host(network.server.host.game());
        observer.is_recovering |= outage.contains(&now);
        let mut all_agree = true;
        for (index, guest) in network.guests.iter_mut().enumerate() {
            guest.is_cut_off = outage.contains(&now);
            all_agree &= observer.observe_client(index, &mut guest.node.client);
        }

        if outage.contains(&now) {
            snapshots_at_outage = snapshot_counts(&network).collect();
        } else if all_agree && have_snapshots_resumed(&network, &snapshots_at_outage) {
            let seconds = (now - outage.end).as_secs_f64();
            observer.report.agreed_after_s.get_or_insert(seconds);
            observer.is_recovering = false;
        }
        if now
            .as_millis()
            .is_multiple_of(PROGRESS_INTERVAL.as_millis())
            && now < config.duration
        {
            progress(&summarize(&mut observer, &network));
        }
    }
    network.server.host.finish_recording()?;
    Ok(summarize(&mut observer, &network))
}

fn snapshot_counts(network: &SimulatedNetwork) -> impl Iterator<Item = u64> {
    network.clients().map(|client| client.stats().snapshots)
}

/// Whether there has been an outage, and every client has had new snapshots since.
fn have_snapshots_resumed(network: &SimulatedNetwork, counts_at_outage: &[u64]) -> bool {
    !counts_at_outage.is_empty()
        && snapshot_counts(network)
            .zip(counts_at_outage)
            .all(|(count, &before)| count >= before + MIN_SNAPSHOTS_AFTER_OUTAGE)
}

fn summarize(observer: &mut Observer, network: &SimulatedNetwork) -> Report {
    let totals = ClientTotals::measure(network);
    let errors = &mut observer.prediction_errors;
    errors.sort_by(f32::total_cmp);
    let p99_index = errors.len() * 99 / 100;
    Report {
        seconds: network.now().as_secs_f64(),
        checks: totals.checks,
        correction_p99_m: errors.get(p99_index).copied().unwrap_or_default(),
        correction_max_m: errors.last().copied().unwrap_or_default(),
        kbit_per_client: totals.kbit_per_client,
        kbit_down: totals.kbit_down,
        dropped: totals.dropped,
        ..observer.report.clone()
    }
}
