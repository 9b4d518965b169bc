//! The `soak` command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anydown::formats::Problem;
use hullfall_bots::Temper;
use hullfall_bots::soak::heists::{self, Series};
use hullfall_bots::soak::{SoakConfig, sandbox};
use hullfall_net::HeistOptions;
use hullfall_net::recording::Recorder;
use hullfall_net::simulated::LinkConditions;
use hullfall_sim::heist::{GameMode, HeistConfig};
use serde::Serialize;
use serde_json::Value;

use crate::output::{eprint, print};
use crate::{CommandResult, exit_code, load_world};

const MILLIS_PER_SECOND: f64 = 1000.0;
const SECONDS_PER_MINUTE: f64 = 60.0;
const MILLIS_PER_MINUTE: f64 = MILLIS_PER_SECOND * SECONDS_PER_MINUTE;
/// The jitter is by default the round-trip time divided by this.
const DEFAULT_JITTER_DIVISOR: f64 = 10.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// How many bots
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=8))]
    bots: u8,
    /// Decides the first heist, and what the bots and the link do
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Minutes of play
    #[arg(long, default_value_t = 5.0, value_parser = between(0.01, 1e5))]
    minutes: f64,
    /// A scene file, glTF level, mesh or built-in scene to run about in, instead of playing heists
    #[arg(long)]
    scene: Option<PathBuf>,
    /// Play this many seeds to their end, however many minutes that takes
    #[arg(long, value_name = "N", conflicts_with_all = ["scene", "minutes"], value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// How much the bots risk. With both, each seed is played twice
    #[arg(
        long,
        value_enum,
        value_delimiter = ',',
        default_value = "careful",
        conflicts_with = "scene"
    )]
    temper: Vec<Temper>,
    /// Let nothing hurt the bots, and keep this many enemies after them. With any, there is no clock
    #[arg(long, value_name = "N", conflicts_with = "scene", value_parser = clap::value_parser!(u8).range(0..=150))]
    enemies: Option<u8>,
    #[command(flatten)]
    heist: HeistOptions,
    /// Milliseconds there and back
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = between(0.0, 5000.0))]
    rtt: f64,
    /// Milliseconds that each packet may be early or late [default: a tenth of --rtt]
    #[arg(long, value_name = "MS", value_parser = between(0.0, 5000.0))]
    jitter: Option<f64>,
    /// Packets in a hundred that are lost, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = between(0.0, 99.0))]
    loss: f64,
    /// How many packets are lost in a row, on average
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = between(1.0, 1000.0))]
    burst: f64,
    /// Cut every link for this long, halfway through a scene
    #[arg(long, value_name = "SECONDS", requires = "scene", default_value_t = 0.0, value_parser = between(0.0, 1e4))]
    outage: f64,
    /// Record the game in this new file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Let the scene's files in this folder go into the recording, besides those in its own
    #[arg(long, value_name = "FOLDER", requires = "scene")]
    root: Option<PathBuf>,
}

/// Returns a parser for a number from `min` to `max`.
fn between(min: f64, max: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| match text.parse() {
        Ok(number) if (min..=max).contains(&number) => Ok(number),
        _ => Err(format!("give a number from {min} to {max}")),
    }
}

fn from_millis(millis: f64) -> Duration {
    Duration::from_secs_f64(millis / MILLIS_PER_SECOND)
}

impl Arguments {
    fn soak_config(&self) -> SoakConfig {
        let jitter = self.jitter.unwrap_or(self.rtt / DEFAULT_JITTER_DIVISOR);
        SoakConfig {
            bots: self.bots.into(),
            seed: self.seed,
            duration: from_millis(self.minutes * MILLIS_PER_MINUTE),
            conditions: LinkConditions {
                round_trip: from_millis(self.rtt),
                jitter: from_millis(jitter),
                loss: self.loss / 100.0,
                burst: self.burst,
            },
            outage: from_millis(self.outage * MILLIS_PER_SECOND),
        }
    }

    fn create_recorder(&self) -> Result<Option<Recorder>, Problem> {
        self.record.as_deref().map(Recorder::create).transpose()
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> CommandResult {
    match &arguments.scene {
        Some(scene) => soak_sandbox(scene, arguments, json),
        None => soak_heists(arguments, json),
    }
}

fn soak_heists(arguments: &Arguments, json: bool) -> CommandResult {
    let has_clock = arguments.enemies.is_none_or(|enemies| enemies == 0);
    if arguments.seeds.is_some() && !has_clock {
        let message = "with --enemies there is no clock, so no seed would end\n  fix: give --minutes, and not --seeds";
        return Err(message.into());
    }
    let series = Series {
        first: HeistConfig {
            mode: arguments.enemies.map_or(GameMode::Heist, GameMode::Drill),
            ..arguments.heist.config(Some(arguments.seed))
        },
        seeds: arguments.seeds,
        tempers: arguments.temper.clone(),
    };
    let recorder = arguments.create_recorder()?;
    let report = heists::run(&series, &arguments.soak_config(), recorder, |run| {
        print_report(run, json, ", ");
    })?;
    print_report(&report, json, "\n");
    Ok(exit_code(report.dropped == 0 && report.unwinnable == 0))
}

fn soak_sandbox(scene: &Path, arguments: &Arguments, json: bool) -> CommandResult {
    // The bots already have the scene, so only a recording takes its files anywhere.
    let mut world = load_world(scene, arguments.seed)?;
    if arguments.record.is_some() {
        world = world.shared(arguments.root.as_deref())?;
    }
    let recorder = arguments.create_recorder()?;
    let report = sandbox::run(&world, &arguments.soak_config(), recorder, |so_far| {
        eprint(format!(
            "{:.0} of {} minutes: {} corrections",
            so_far.seconds / SECONDS_PER_MINUTE,
            arguments.minutes,
            so_far.corrections
        ));
    })?;
    print_report(&report, json, "\n");
    Ok(exit_code(report.dropped == 0))
}

/// Prints `report` as JSON, or else as `name: value` pairs that are joined by `separator`.
fn print_report(report: &impl Serialize, json: bool, separator: &str) {
    match serde_json::to_value(report).unwrap_or_default() {
        Value::Object(fields) if !json => {
            let pairs: Vec<_> = fields
                .iter()
                .map(|(name, value)| format!("{name}: {value}").replace('"', ""))
                .collect();
            print(pairs.join(separator));
        }
        value => print(value),
    }
}
