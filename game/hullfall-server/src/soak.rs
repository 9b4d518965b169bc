use std::path::PathBuf;
use std::time::Duration;

use hullfall_net::recording::Recorder;
use hullfall_net::rehearsal::Weather;
use hullfall_net::soak::heists::{self, Series};
use hullfall_net::soak::{self, Plan, Report};
use hullfall_net::{HeistOptions, Temper};
use hullfall_sim::heist::{Contract, Purpose};
use serde::Serialize;
use serde_json::Value;

use crate::Outcome;
use crate::output::{eprint, print};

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

fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let &Arguments {
        bots,
        seed,
        minutes,
        rtt,
        jitter,
        loss,
        burst,
        outage,
        ..
    } = arguments;
    let millis = |millis: f64| Duration::from_secs_f64(millis / 1000.0);
    let weather = Weather {
        round_trip: millis(rtt),
        jitter: millis(jitter.unwrap_or(rtt / 10.0)),
        loss: loss / 100.0,
        burst,
    };
    let plan = Plan {
        bots: bots.into(),
        seed,
        length: millis(minutes * 60_000.0),
        weather,
        outage: millis(outage * 1000.0),
    };
    let record = || {
        arguments
            .record
            .as_deref()
            .map(Recorder::create)
            .transpose()
    };
    let Some(scene) = &arguments.scene else {
        if arguments.seeds.is_some() && arguments.enemies > Some(0) {
            return Err("with --enemies there is no clock, so no seed would end\n  fix: give --minutes, and not --seeds".into());
        }
        let purpose = arguments.enemies.map_or(Purpose::Heist, Purpose::Drill);
        let contract = Contract {
            purpose,
            ..arguments.heist.contract(Some(seed))
        };
        let series = Series {
            contract,
            seeds: arguments.seeds,
            tempers: arguments.temper.clone(),
        };
        let report = heists::run(&series, &plan, record()?, |run| show(run, json, ", "))?;
        show(&report, json, "\n");
        return Ok(report.dropped == 0 && report.unwinnable == 0);
    };
    let progress = |so_far: &Report| {
        eprint(format!(
            "{:.0} of {minutes} minutes: {} corrections",
            so_far.seconds / 60.0,
            so_far.corrections
        ))
    };
    // The bots have the scene at hand, so only a recording takes its files anywhere.
    let mut world = crate::load(scene, seed)?;
    if arguments.record.is_some() {
        world = world.shared(arguments.root.as_deref())?;
    }
    let report = soak::run(&world, &plan, record()?, progress)?;
    show(&report, json, "\n");
    Ok(report.dropped == 0)
}

/// For people, the figures have `between` between them.
fn show(figures: &impl Serialize, json: bool, between: &str) {
    match serde_json::to_value(figures).unwrap_or_default() {
        Value::Object(figures) if !json => {
            let words = figures
                .iter()
                .map(|(name, figure)| format!("{name}: {figure}").replace('"', ""));
            print(Vec::from_iter(words).join(between));
        }
        figures => print(figures),
    }
}
