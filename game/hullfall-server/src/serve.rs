use std::error::Error;
use std::io::BufRead;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use hullfall_net::{HeistOptions, HostOptions, Hosting, World};
use hullfall_sim::heist::Phase;
use serde_json::json;

use crate::Outcome;
use crate::output::{self, eprint, print};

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

impl Arguments {
    /// The world to play after this many `runs` of a heist.
    fn world(&self, runs: u64) -> Result<World, Box<dyn Error>> {
        match &self.scene {
            Some(scene) => crate::load(scene, self.seed.unwrap_or_default()),
            None => Ok(World::heist(
                self.heist
                    .contract(self.seed.map(|seed| seed.wrapping_add(runs))),
            )?),
        }
    }
}

fn say(key: &str, text: &str, json: bool) {
    if json {
        print(json!({ key: text }))
    } else {
        print(text)
    }
}

/// Passes on each line that is typed. Bytes that are not UTF-8 become replacement characters.
fn read_console(lines: &Sender<String>) {
    for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
        _ = lines.send(String::from_utf8_lossy(&line).into_owned());
    }
}

fn print_log(hosting: &Hosting, json: bool) {
    for line in hosting.server.with(|server, _| server.host.take_log()) {
        say("log", &line, json);
    }
}

/// Runs the console and the succession of heists, until it is told to stop.
fn serve(
    hosting: &Hosting,
    arguments: &Arguments,
    json: bool,
    is_interrupted: impl Fn() -> bool,
) -> Result<(), Box<dyn Error>> {
    let say_invite = || say("invite", &hosting.invite().to_string(), json);
    say_invite();
    // With no invite, nobody could join. Once it is out, the game goes on even if nobody reads the log.
    output::check()?;
    eprint(format!("Pass this invite to your friends. {COMMANDS}"));

    // The sender is kept here too, so that the loop still waits once stdin has ended.
    let (sender, typed) = channel();
    let console = sender.clone();
    std::thread::spawn(move || read_console(&console));
    let mut runs = 0;
    let mut over_since = None;
    while !is_interrupted() {
        print_log(hosting, json);
        let phase = hosting
            .server
            .with(|server, _| server.host.game().heist().map(|heist| heist.board().phase));
        over_since = over_since
            .or(Some(Instant::now()))
            .filter(|_| matches!(phase, Some(Phase::Over(_))));
        if over_since
            .take_if(|since| since.elapsed() > INTERVAL)
            .is_some()
        {
            runs += 1;
            hosting.reload(arguments.world(runs)?)?;
        }
        let Ok(line) = typed.recv_timeout(Duration::from_millis(50)) else {
            continue;
        };
        match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("quit", _) => break,
            ("invite", _) => say_invite(),
            ("who", _) => {
                for (_, name) in hosting.server.with(|server, _| server.host.roster()) {
                    say("player", &name, json);
                }
            }
            ("say", text) => hosting.server.with(|server, _| server.host.notice(text)),
            ("remove", name) if hosting.server.with(|server, _| server.host.remove(name)) => {
                say_invite()
            }
            ("remove", name) => eprint(format!("Nobody is called {name:?}.")),
            ("reload", _) => {
                let world = arguments.world(runs);
                match world.and_then(|world| Ok(hosting.reload(world)?)) {
                    Ok(()) => say("log", "The scene has been reloaded.", json),
                    Err(problem) => eprint(format!("error: {problem}\nThe old scene stays.")),
                }
            }
            _ => eprint(COMMANDS),
        }
    }
    Ok(())
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Outcome {
    let world = arguments.world(0)?;
    let is_interrupted = crate::interruption()?;
    let mut hosting = Hosting::start(world, &arguments.options)?;
    let served = serve(&hosting, arguments, json, is_interrupted);
    let closed = hosting.close();
    print_log(&hosting, json);
    served?;
    closed?;
    Ok(true)
}
