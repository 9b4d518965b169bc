//! The `serve` command: a dedicated server with a console.

use std::error::Error;
use std::io::BufRead;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use hullfall_net::{HeistOptions, Host, HostOptions, Hosting, World};
use hullfall_sim::heist::Phase;
use serde_json::json;

use crate::output::{self, eprint, print};
use crate::{CommandResult, catch_interrupts, load_world};

const CONSOLE_HELP: &str = "Type who, invite, say TEXT, remove NAME, reload or quit.";
/// The time that the crew has to read the results of a run, before the next begins.
const INTERMISSION: Duration = Duration::from_secs(20);
/// The longest wait for a line from the console, before the game is checked again.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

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
    /// Returns the world to play after this many runs of a heist.
    fn world(&self, finished_runs: u64) -> Result<World, Box<dyn Error>> {
        if let Some(scene) = &self.scene {
            return load_world(scene, self.seed.unwrap_or_default());
        }
        let seed = self.seed.map(|seed| seed.wrapping_add(finished_runs));
        Ok(World::heist(self.heist.config(seed))?)
    }
}

/// Sends each line of stdin to `lines`. Bytes that are not UTF-8 become replacement characters.
fn read_console(lines: &Sender<String>) {
    for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
        _ = lines.send(String::from_utf8_lossy(&line).into_owned());
    }
}

struct DedicatedServer<'a> {
    hosting: Hosting,
    arguments: &'a Arguments,
    json: bool,
    finished_runs: u64,
    /// The time at which the current run ended, if it has.
    intermission_start: Option<Instant>,
}

impl DedicatedServer<'_> {
    /// Runs the console and one heist after another, until it is told to stop.
    fn serve(&mut self, is_interrupted: impl Fn() -> bool) -> Result<(), Box<dyn Error>> {
        self.print_invite();
        // With no invite, nobody could join. Once it is out, the game goes on even if nobody reads
        // the log.
        output::check()?;
        eprint(format!("Pass this invite to your friends. {CONSOLE_HELP}"));

        // The sender is kept here too, so that the loop still waits once stdin has ended.
        let (sender, lines) = channel();
        let console_sender = sender.clone();
        std::thread::spawn(move || read_console(&console_sender));
        while !is_interrupted() {
            self.print_log();
            self.start_next_run_if_due()?;
            if let Ok(line) = lines.recv_timeout(POLL_INTERVAL)
                && self.run_command(line.trim()).is_break()
            {
                break;
            }
        }
        Ok(())
    }

    fn start_next_run_if_due(&mut self) -> Result<(), Box<dyn Error>> {
        let phase = self.with_host(|host| host.game().heist().map(|heist| heist.status().phase));
        if !matches!(phase, Some(Phase::Over(_))) {
            self.intermission_start = None;
            return Ok(());
        }
        let start = self.intermission_start.get_or_insert_with(Instant::now);
        if start.elapsed() > INTERMISSION {
            self.intermission_start = None;
            self.finished_runs += 1;
            self.reload()?;
        }
        Ok(())
    }

    /// Runs one line from the console, and breaks if the server is to stop.
    fn run_command(&self, line: &str) -> ControlFlow<()> {
        let (command, argument) = line.split_once(' ').unwrap_or((line, ""));
        match command {
            "quit" => return ControlFlow::Break(()),
            "invite" => self.print_invite(),
            "who" => {
                for (_, name) in self.with_host(|host| host.roster()) {
                    self.print("player", &name);
                }
            }
            "say" => self.with_host(|host| host.announce(argument)),
            "remove" => {
                if self.with_host(|host| host.kick(argument)) {
                    self.print_invite();
                } else {
                    eprint(format!("Nobody is called {argument:?}."));
                }
            }
            "reload" => match self.reload() {
                Ok(()) => self.print("log", "The scene has been reloaded."),
                Err(problem) => eprint(format!("error: {problem}\nThe old scene stays.")),
            },
            _ => eprint(CONSOLE_HELP),
        }
        ControlFlow::Continue(())
    }

    fn reload(&self) -> Result<(), Box<dyn Error>> {
        let world = self.arguments.world(self.finished_runs)?;
        Ok(self.hosting.reload(world)?)
    }

    fn with_host<T>(&self, action: impl FnOnce(&mut Host) -> T) -> T {
        self.hosting
            .server
            .with(|server, _| action(&mut server.host))
    }

    /// Prints `text`, as the value of `key` if the output is JSON.
    fn print(&self, key: &str, text: &str) {
        if self.json {
            print(json!({ key: text }));
        } else {
            print(text);
        }
    }

    fn print_invite(&self) {
        self.print("invite", &self.hosting.invite().to_string());
    }

    fn print_log(&self) {
        for line in self.with_host(Host::take_log) {
            self.print("log", &line);
        }
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> CommandResult {
    let world = arguments.world(0)?;
    let is_interrupted = catch_interrupts()?;
    let mut server = DedicatedServer {
        hosting: Hosting::start(world, &arguments.options)?,
        arguments,
        json,
        finished_runs: 0,
        intermission_start: None,
    };
    let served = server.serve(is_interrupted);
    let closed = server.hosting.close();
    server.print_log();
    served?;
    closed?;
    Ok(ExitCode::SUCCESS)
}
