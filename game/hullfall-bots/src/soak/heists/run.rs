//! Plays one run of a heist, and fills in its report from the host's state.

use std::time::Duration;

use hullfall_net::simulated::SimulatedNetwork;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Condition, Death, HeistStatus, Outcome, Phase, PlayerStatus};
use hullfall_sim::tuning::{DT, ticks};

use super::contacts::ContactWatch;
use super::host_load::{HostLoad, resident_memory_mb};
use super::{RunReport, must_stop};

/// The number of ticks between samples of a run's memory.
const RUN_MEMORY_INTERVAL: u64 = ticks(60.0);
/// The number of ticks between samples of the whole series' memory.
const SERIES_MEMORY_INTERVAL: u64 = ticks(600.0);

/// Plays until the host's run is over, or the simulated time reaches `end`.
pub(super) fn play(
    network: &mut SimulatedNetwork,
    end: Duration,
    load: &mut HostLoad,
    report: &mut RunReport,
) {
    let mut tracker = RunTracker::default();
    let mut contacts = ContactWatch::default();
    while report.outcome.is_none() && !must_stop(network, end) {
        let tick_before = network.server.host.game().tick();
        network.step();
        for guest in &mut network.guests {
            guest.node.client.take_events();
        }
        let game = network.server.host.game();
        let tick = game.tick();
        if tick == tick_before {
            continue;
        }
        report.corrections_in_contact += contacts.new_corrections(network);
        let Some(heist) = game.heist() else {
            continue;
        };
        if tick.is_multiple_of(RUN_MEMORY_INTERVAL) {
            report.memory_mb = report.memory_mb.max(resident_memory_mb());
        }
        if tick.is_multiple_of(SERIES_MEMORY_INTERVAL) {
            load.memory_mb.extend(resident_memory_mb());
        }
        if heist.status().phase == Phase::Raid {
            load.record_tick(network.server_update_time(), heist);
        }
        tracker.observe(heist.status(), tick, report);
    }
}

/// Follows the phases of one run.
#[derive(Default)]
struct RunTracker {
    /// Whether the run has reached its first muster. Until then, the status may be that of the last
    /// run.
    has_begun: bool,
    /// The depth of the sphere that was being raided in the last tick, if one was.
    raid_depth: Option<usize>,
    /// The crew in the latest tick of a raid.
    raid_crew: Vec<(PlayerId, PlayerStatus)>,
}

impl RunTracker {
    fn observe(&mut self, status: &HeistStatus, tick: u64, report: &mut RunReport) {
        if status.phase == Phase::Raid {
            self.observe_raid(status, tick, report);
        } else if let Some(depth) = self.raid_depth.take() {
            self.finish_raid(depth, status, report);
        }
        let kills = status
            .crew
            .iter()
            .map(|(_, player)| u32::from(player.kills));
        report.kills = kills.sum();
        match status.phase {
            Phase::Muster => self.has_begun = true,
            Phase::Over(outcome) if self.has_begun => report.outcome = Some(outcome),
            _ => {}
        }
    }

    fn observe_raid(&mut self, status: &HeistStatus, tick: u64, report: &mut RunReport) {
        self.raid_depth = Some(status.depth);
        self.raid_crew.clone_from(&status.crew);
        if status.depth == 0 {
            report.first_sphere_s = ((tick - status.start_tick) as f64 * DT).round();
            if status.is_unlocked() {
                report.unlocked_after_s.get_or_insert(report.first_sphere_s);
            }
        }
    }

    /// Reports on the raid of the sphere at `depth`, given the `status` just after its end.
    fn finish_raid(&self, depth: usize, status: &HeistStatus, report: &mut RunReport) {
        report.heists += 1;
        if status.phase != Phase::Over(Outcome::Lost) {
            report.extracted += 1;
        }
        if depth > 0 {
            return;
        }
        // If the run has moved on to the next sphere, the dead have already respawned in the
        // status.
        let crew = if status.depth == 0 {
            &status.crew
        } else {
            &self.raid_crew
        };
        for (_, player) in crew {
            match player.condition {
                Condition::Dead(death) => report.deaths.push(death),
                _ if player.is_out => report.banked.push(player.banked),
                _ => report.deaths.push(Death::LeftBehind),
            }
        }
    }
}
