//! A soak in which bots play a series of heists, one after another, on the same host.

mod contacts;
mod host_load;
mod report;
mod run;

use std::time::Duration;

use anydown::Invalid;
use anydown::formats::Problem;
use anydown::nav::Request;
use hullfall_net::recording::Recorder;
use hullfall_net::simulated::SimulatedNetwork;
use hullfall_net::{Host, World};
use hullfall_sim::Arena;
use hullfall_sim::heist::{EnemyKind, HeistConfig, TaskKind};

pub use self::report::{Report, RunReport, TemperResults};

use self::host_load::HostLoad;
use super::{SoakConfig, new_bot};
use crate::Temper;
use crate::goals::site_destination;
use crate::heist::GATE_MARGIN;

/// Why a series could not be played.
#[derive(Debug, thiserror::Error)]
pub enum SeriesError {
    /// The heist's config is invalid.
    #[error(transparent)]
    Config(#[from] Invalid),
    /// The recording could not be written.
    #[error(transparent)]
    Recording(#[from] Problem),
}

/// The heists to play.
#[derive(Clone, Debug)]
pub struct Series {
    /// The first heist. Each later one has the next seed.
    pub first: HeistConfig,
    /// The number of seeds to play to their end, or `None` to play for the soak's duration.
    pub seeds: Option<u64>,
    /// Each seed is played once by a crew of each of these tempers.
    pub tempers: Vec<Temper>,
}

/// Plays `series` with the bots and the network of `config`. `progress` is given each run as it
/// ends.
///
/// # Errors
/// If the heist's config is invalid, or the recording could not be written.
pub fn run(
    series: &Series,
    config: &SoakConfig,
    mut recorder: Option<Recorder>,
    mut progress: impl FnMut(&RunReport),
) -> Result<Report, SeriesError> {
    let end = match series.seeds {
        Some(_) => Duration::MAX,
        None => config.duration,
    };
    let mut network: Option<SimulatedNetwork> = None;
    let mut load = HostLoad::new();
    let mut runs = Vec::new();

    for index in 0..series.seeds.unwrap_or(u64::MAX) {
        if network
            .as_ref()
            .is_some_and(|network| must_stop(network, end))
        {
            break;
        }
        let seed = series.first.seed.wrapping_add(index);
        let world = World::heist(HeistConfig {
            seed,
            ..series.first
        })?;
        // Holding the navigation data keeps it cached for the host and the bots.
        let _nav_data = world.arena().build_navigation(0, true);
        let is_winnable = is_winnable(world.arena());

        for &temper in &series.tempers {
            if let Some(network) = &mut network {
                network.server.host.reload(world.clone());
            }
            let network = network.get_or_insert_with(|| {
                let host = Host::new(world.clone())
                    .with_recorder(recorder.take())
                    .blocking_on_navigation();
                config.connect_bots(host, &world)
            });
            for index in 0..config.bots {
                let client = network.client(index);
                client.cache_world(world.clone());
                client.set_autopilot(new_bot(seed, index, temper));
            }
            let mut report = RunReport {
                seed,
                temper,
                key: key_stage_kinds(world.arena()),
                is_winnable,
                ..RunReport::default()
            };
            run::play(network, end, &mut load, &mut report);
            progress(&report);
            runs.push(report);
        }
    }

    let Some(mut network) = network else {
        return Ok(Report::default());
    };
    network.server.host.finish_recording()?;
    Ok(Report::summarize(&runs, load, &network))
}

/// Whether the time has reached `end`, or every bot has been disconnected so that no run would ever
/// end.
fn must_stop(network: &SimulatedNetwork, end: Duration) -> bool {
    let mut clients = network.clients();
    network.now() >= end || clients.all(|client| client.disconnect_reason().is_some())
}

/// Returns the kind of the first task in each stage of the key objective.
fn key_stage_kinds(arena: &Arena) -> Vec<TaskKind> {
    let Some(layout) = arena.layout() else {
        return Vec::new();
    };
    let first_tasks = layout.key_stages.iter().filter_map(|stage| stage.first());
    first_tasks.map(|task| task.kind).collect()
}

/// Whether there is a route from the entry through every key task to the exit, and any puzzle has a
/// solution.
fn is_winnable(arena: &Arena) -> bool {
    let Some(layout) = arena.layout() else {
        return false;
    };
    let Some(pending) = arena.build_navigation(0, true) else {
        return false;
    };
    let nav_data = pending.wait();
    let Some(agent) = nav_data.agent(EnemyKind::Trooper) else {
        return false;
    };

    let sites = layout
        .key_stages
        .iter()
        .flatten()
        .filter_map(|task| task.site);
    let mut waypoints = vec![layout.entry.wall_point(-GATE_MARGIN)];
    waypoints.extend(sites.map(site_destination));
    waypoints.push(layout.exit.wall_point(-GATE_MARGIN));
    let has_routes = waypoints.windows(2).all(|leg| {
        let request = Request::new(agent, leg[0], leg[1]);
        nav_data.navigation.route(arena.level(), &request).is_some()
    });
    let puzzle = layout.puzzle.as_ref();
    has_routes && puzzle.is_none_or(|puzzle| puzzle.solve(puzzle.cradle).is_some())
}
