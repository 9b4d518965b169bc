//! Bots play heists, one after another, through the real netcode over a made-up link.

use std::collections::BTreeMap;
use std::time::Duration;

use anydown::Invalid;
use anydown::formats::Problem;
use anydown::nav::Request;
use hullfall_sim::heist::{Chart, Condition, Contract, Death, FoeKind, Job, Mood, Outcome, Phase};
use hullfall_sim::tuning::{self, DT};
use hullfall_sim::{Arena, PlayerId};
use serde::Serialize;

use super::{Plan, traffic};
use crate::recording::Recorder;
use crate::rehearsal::Rehearsal;
use crate::{Host, Temper, World};

/// Microseconds for each bin of tick times, and how many bins there are.
const BINS: (u128, usize) = (10, 10_000);

/// Why a series could not be played.
#[derive(Debug, thiserror::Error)]
pub enum SeriesError {
    /// The contract has no meaning.
    #[error(transparent)]
    Contract(#[from] Invalid),
    /// The recording could not be written.
    #[error(transparent)]
    Recording(#[from] Problem),
}

/// Which heists to play.
#[derive(Clone, Debug)]
pub struct Series {
    /// The first. Each after it has the next seed.
    pub contract: Contract,
    /// How many seeds; with none, as many as there is time for.
    pub seeds: Option<u64>,
    /// Each seed is played by a crew of each of these.
    pub tempers: Vec<Temper>,
}

/// How one crew did on one seed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Run {
    /// Of the contract.
    pub seed: u64,
    /// Of the crew.
    pub temper: Temper,
    /// The stages of the first sphere's key objective.
    pub key: Vec<Job>,
    /// The planner has a route to every part of that and to the exit, and the puzzle has a solution.
    pub is_winnable: bool,
    /// Seconds after which the first sphere's gate was unlocked.
    pub unlocked_after_s: Option<f64>,
    /// Seconds spent in the first sphere.
    pub first_sphere_s: f64,
    /// Spheres that were entered.
    pub heists: u32,
    /// Those that someone got out of.
    pub extracted: u32,
    /// For each bot that got out of the first sphere, the credits that it banked there.
    pub banked: Vec<u32>,
    /// For each that did not, what killed it.
    pub deaths: Vec<Death>,
    /// By the whole crew.
    pub kills: u32,
    /// None if the soak's time ran out first, or every bot dropped.
    pub outcome: Option<Outcome>,
    /// The most that this process held, by samples a minute apart; none where that cannot be read.
    pub memory_mb: Option<u64>,
}

/// How the crews of one temper did in their first spheres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Fortunes {
    /// Bots that got out.
    pub lived: usize,
    /// Bots that did not.
    pub died: usize,
    /// The mean of what the first kind banked.
    pub banked_when_alive: f64,
}

/// The figures of a series.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// Seconds played.
    pub seconds: f64,
    /// Spheres that were played to their end.
    pub heists: u32,
    /// Those that someone got out of.
    pub extracted: u32,
    /// Seeds whose first key objective some crew completed.
    pub keys_completed: usize,
    /// Seeds that were played.
    pub seeds: usize,
    /// Those that the generator made unwinnable.
    pub unwinnable: usize,
    /// By temper.
    pub fortunes: BTreeMap<Temper, Fortunes>,
    /// The mean number of enemies that were searching or hunting.
    pub active_enemies: f64,
    /// The host's work for a tick, with its snapshots and their encryption.
    pub tick_median_ms: f64,
    /// The same, at the 99th percentile.
    pub tick_p99_ms: f64,
    /// Received and sent together by the busiest client, with IP and UDP headers.
    pub kbit_per_client: f64,
    /// Its part that was received.
    pub kbit_down: f64,
    /// Snapshots against which a client's prediction of itself was judged.
    pub checks: u64,
    /// Those that it had missed by more than a centimetre.
    pub corrections: u64,
    /// Clients that never got in, or lost the connection.
    pub dropped: usize,
    /// What this process held at the end of each ten minutes of play.
    pub memory_mb: Vec<u64>,
}

struct Meter {
    tick: u64,
    /// How many ticks of a raid took each length of time.
    bins: Vec<u64>,
    active: u64,
    memory: Vec<u64>,
}

fn memory_mb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().strip_suffix("kB")?.trim().parse::<u64>().ok()? / 1024)
}

fn is_winnable(arena: &Arena, chart: &Chart) -> Option<bool> {
    let (layout, level, agent) = (
        arena.layout()?,
        arena.level(),
        chart.agent(FoeKind::Trooper)?,
    );
    let sites = layout
        .key
        .iter()
        .flatten()
        .filter_map(|task| task.site)
        .map(|(point, up)| point + up * 0.03);
    let stops = Vec::from_iter(
        [layout.gates[0].wall(-2.0)]
            .into_iter()
            .chain(sites)
            .chain([layout.gates[1].wall(-2.0)]),
    );
    let has_routes = stops.windows(2).all(|leg| {
        chart
            .navigation
            .route(level, &Request::new(agent, leg[0], leg[1]))
            .is_some()
    });
    Some(
        has_routes
            && layout
                .puzzle
                .iter()
                .all(|puzzle| puzzle.solve(puzzle.cradle).is_some()),
    )
}

/// Every bot has lost its connection, so no run would ever end.
fn is_deserted(game: &Rehearsal) -> bool {
    game.seats
        .iter()
        .all(|seat| seat.guest.client.farewell().is_some())
}

impl Meter {
    fn percentile(&self, part: f64) -> f64 {
        let mut left = self.bins.iter().sum::<u64>() as f64 * part;
        let bin = self.bins.iter().position(|&count| {
            left -= count as f64;
            left <= 0.0
        });
        (bin.unwrap_or_default() as u128 * BINS.0) as f64 / 1000.0
    }

    /// Plays until the run in `world` is over, or the time is `end`.
    fn play(&mut self, game: &mut Rehearsal, run: &mut Run, end: Duration) {
        let mut crew: Vec<(PlayerId, hullfall_sim::heist::Standing)> = Vec::new();
        let (mut last, mut has_begun) = ((0, Phase::Muster), false);
        while game.now() < end && run.outcome.is_none() && !is_deserted(game) {
            game.step();
            game.seats
                .iter_mut()
                .for_each(|seat| _ = seat.guest.client.take_happenings());
            let (tick, heist) = (
                game.server.host.game().tick(),
                game.server.host.game().heist(),
            );
            let Some(heist) = heist.filter(|_| std::mem::replace(&mut self.tick, tick) != tick)
            else {
                continue;
            };
            if tick.is_multiple_of(tuning::ticks(60.0)) {
                run.memory_mb = run.memory_mb.max(memory_mb());
                self.memory
                    .extend(memory_mb().filter(|_| tick.is_multiple_of(tuning::ticks(600.0))));
            }
            let board = heist.board();
            has_begun |= board.phase == Phase::Muster;
            if board.phase == Phase::Raid {
                self.bins[((game.host_time.as_micros() / BINS.0) as usize).min(BINS.1 - 1)] += 1;
                self.active += heist
                    .foes()
                    .flatten()
                    .filter(|foe| matches!(foe.mood, Mood::Search | Mood::Hunt(_)))
                    .count() as u64;
                crew.clone_from(&board.crew);
            }
            if (board.depth, board.phase) == (0, Phase::Raid) {
                run.first_sphere_s = ((tick - board.began) as f64 * DT).round();
                run.unlocked_after_s = run
                    .unlocked_after_s
                    .or(board.is_unlocked().then_some(run.first_sphere_s));
            }
            let (depth, phase) = std::mem::replace(&mut last, (board.depth, board.phase));
            if phase == Phase::Raid && board.phase != Phase::Raid {
                run.heists += 1;
                run.extracted += u32::from(board.phase != Phase::Over(Outcome::Lost));
                // Past the first sphere, the board has already brought the fallen back.
                let crew = if board.depth == 0 { &board.crew } else { &crew };
                for (_, standing) in crew.iter().filter(|_| depth == 0) {
                    match standing.condition {
                        Condition::Dead(death) => run.deaths.push(death),
                        _ if standing.is_out => run.banked.push(standing.banked),
                        _ => run.deaths.push(Death::LeftBehind),
                    }
                }
            }
            run.kills = board
                .crew
                .iter()
                .map(|(_, standing)| u32::from(standing.kills))
                .sum();
            if let (Phase::Over(outcome), true) = (board.phase, has_begun) {
                run.outcome = Some(outcome);
            }
        }
    }
}

/// Plays `series` with the bots and the link of `plan`. `progress` is given each run as it ends.
///
/// # Errors
/// If the contract has no meaning, or the recording could not be written.
pub fn run(
    series: &Series,
    plan: &Plan,
    mut recorder: Option<Recorder>,
    mut progress: impl FnMut(&Run),
) -> Result<Report, SeriesError> {
    let end = if series.seeds.is_some() {
        Duration::MAX
    } else {
        plan.length
    };
    let (mut game, mut runs) = (None::<Rehearsal>, Vec::new());
    let mut meter = Meter {
        tick: 0,
        bins: vec![0; BINS.1],
        active: 0,
        memory: Vec::new(),
    };
    for seed in
        (0..series.seeds.unwrap_or(u64::MAX)).map(|index| series.contract.seed.wrapping_add(index))
    {
        if game
            .as_ref()
            .is_some_and(|game| game.now() >= end || is_deserted(game))
        {
            break;
        }
        let world = World::heist(Contract {
            seed,
            ..series.contract
        })?;
        let chart = world.arena.chart(0, true);
        let is_winnable = chart
            .as_ref()
            .and_then(|chart| is_winnable(&world.arena, chart.wait()))
            == Some(true);
        let stages = world
            .arena
            .layout()
            .into_iter()
            .flat_map(|layout| &layout.key);
        let key = Vec::from_iter(stages.flat_map(|stage| stage.first()).map(|task| task.job));
        for &temper in &series.tempers {
            game.iter_mut()
                .for_each(|game| game.server.host.reload(world.clone()));
            let game = game.get_or_insert_with(|| {
                plan.gather(
                    Host::new(world.clone()).recorded(recorder.take()).patient(),
                    &world,
                )
            });
            for (index, seat) in game.seats.iter_mut().enumerate() {
                seat.guest.client.offer(world.clone());
                seat.guest.client.hand_to(super::bot(seed, index, temper));
            }
            let (key, (banked, deaths, outcome, memory_mb)) = (key.clone(), Default::default());
            let (unlocked_after_s, first_sphere_s, heists, extracted, kills) = Default::default();
            let mut run = Run {
                seed,
                temper,
                key,
                is_winnable,
                unlocked_after_s,
                first_sphere_s,
                heists,
                extracted,
                banked,
                deaths,
                kills,
                outcome,
                memory_mb,
            };
            meter.play(game, &mut run, end);
            progress(&run);
            runs.push(run);
        }
    }
    let Some(mut game) = game else {
        return Ok(Report::default());
    };
    game.server.host.finish_recording()?;
    Ok(sum_up(&runs, meter, &game))
}

fn sum_up(runs: &[Run], meter: Meter, game: &Rehearsal) -> Report {
    let seeds = |fits: fn(&Run) -> bool| {
        runs.chunk_by(|a, b| a.seed == b.seed)
            .filter(|runs| runs.iter().any(fits))
            .count()
    };
    let mut fortunes = BTreeMap::<Temper, Fortunes>::new();
    for run in runs {
        let all = fortunes.entry(run.temper).or_default();
        (all.lived, all.died) = (all.lived + run.banked.len(), all.died + run.deaths.len());
        all.banked_when_alive += f64::from(run.banked.iter().sum::<u32>());
    }
    fortunes.values_mut().for_each(|all| {
        all.banked_when_alive = (all.banked_when_alive / all.lived.max(1) as f64).round()
    });
    let ((kbit_per_client, kbit_down, dropped), stats) = (traffic(game), || {
        game.seats.iter().map(|seat| seat.guest.client.stats())
    });
    Report {
        seconds: game.now().as_secs_f64(),
        heists: runs.iter().map(|run| run.heists).sum(),
        extracted: runs.iter().map(|run| run.extracted).sum(),
        keys_completed: seeds(|run| run.unlocked_after_s.is_some()),
        seeds: seeds(|_| true),
        unwinnable: seeds(|run| !run.is_winnable),
        fortunes,
        active_enemies: (meter.active as f64 * 10.0 / meter.bins.iter().sum::<u64>().max(1) as f64)
            .round()
            / 10.0,
        tick_median_ms: meter.percentile(0.5),
        tick_p99_ms: meter.percentile(0.99),
        kbit_per_client,
        kbit_down,
        checks: stats().map(|stats| stats.checks).sum(),
        corrections: stats().map(|stats| stats.corrections).sum(),
        dropped,
        memory_mb: meter.memory,
    }
}
