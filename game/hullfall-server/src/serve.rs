use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use hullfall_net::{HeistOptions, HostOptions, Hosting, World};
use hullfall_sim::heist::Phase;
use serde_json::json;

use crate::{Outcome, print};

const COMMANDS: &str = "Type who, invite, say TEXT, remove NAME, reload or quit.";

/// How long the crew has to read the results of a run, before the next begins.
const INTERVAL: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh or built-in scene to roam, instead of playing heists
    #[arg(long)]
    scene: Option<PathBuf>,
    /// Which heist, `spheres` or `islands` to make [default: any heist, and otherwise 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    heist: HeistOptions,
    #[command(flatten)]
    options: HostOptions,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let load = |runs: u64| match &arguments.scene {
        Some(scene) => crate::load(scene, arguments.seed.unwrap_or_default()),
        None => {
            Ok(World::heist(arguments.heist.contract(arguments.seed.map(|seed| seed.wrapping_add(runs))))?)
        }
    };
    let (hosting, mut runs, mut over_since) = (Hosting::start(load(0)?, &arguments.options)?, 0, None);
    let is_interrupted = crate::interruption()?;
    let say = |key: &str, text: String| print(if json { json!({ key: text }).to_string() } else { text });
    eprintln!("Pass this invite to your friends. {COMMANDS}");
    say("invite", hosting.invite().to_string());

    let (sender, typed) = channel();
    let console = sender.clone();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| console.send(line))
    });
    while !is_interrupted() {
        hosting.server.with(|server, _| server.host.take_log()).into_iter().for_each(|line| say("log", line));
        let phase =
            hosting.server.with(|server, _| server.host.game().heist().map(|heist| heist.board().phase));
        over_since = over_since.or(Some(Instant::now())).filter(|_| matches!(phase, Some(Phase::Over(_))));
        if over_since.take_if(|since| since.elapsed() > INTERVAL).is_some() {
            runs += 1;
            let world = load(runs)?;
            hosting.server.with(|server, _| server.host.reload(world));
        }
        let Ok(line) = typed.recv_timeout(Duration::from_millis(50)) else { continue };
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("quit", _) => break,
            ("invite", _) => say("invite", hosting.invite().to_string()),
            ("who", _) => hosting
                .server
                .with(|server, _| server.host.roster())
                .into_iter()
                .for_each(|(_, name)| say("player", name)),
            ("say", text) => hosting.server.with(|server, _| server.host.notice(text.to_owned())),
            ("remove", name) if hosting.server.with(|server, _| server.host.remove(name)) => {
                say("invite", hosting.invite().to_string())
            }
            ("remove", name) => eprintln!("Nobody is called `{name}`."),
            ("reload", _) => match load(runs) {
                Ok(world) => hosting.server.with(|server, _| server.host.reload(world)),
                Err(problem) => eprintln!("error: {problem}\nThe old scene stays."),
            },
            _ => eprintln!("{COMMANDS}"),
        }
    }
    Ok(true)
}
