//! Hullfall without a window.

mod bot;
mod output;
mod replay;
mod serve;
mod soak;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Parser, Subcommand};
use hullfall_net::World;
use signal_hook::consts::SIGTERM;

use crate::output::eprint;

/// Whether the answer is yes; or bad input.
type Outcome = Result<bool, Box<dyn Error>>;

/// Hullfall without a window.
///
/// The exit code is 0 when done, 1 for a negative answer, and 2 for bad input or a failed write.
#[derive(Parser)]
#[command(name = "hullfall-server", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Host a game, and print its invite
    Serve(serve::Arguments),
    /// Join a game as a bot
    Bot(bot::Arguments),
    /// Let bots play through the real netcode, over a made-up link, faster than real time
    Soak(soak::Arguments),
    /// Run a recording again, and check its hashes
    Replay {
        /// Made with --record
        file: PathBuf,
    },
}

fn run() -> Outcome {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            output::note("stdout", help.print());
            return Ok(true);
        }
    };
    match command {
        Command::Serve(arguments) => serve::run(&arguments, json),
        Command::Bot(arguments) => bot::run(&arguments, json),
        Command::Soak(arguments) => soak::run(&arguments, json),
        Command::Replay { file } => replay::run(&file, json),
    }
}

fn main() -> ExitCode {
    match run().and_then(|is_yes| Ok(output::check().map(|()| is_yes)?)) {
        Ok(is_yes) => ExitCode::from(u8::from(!is_yes)),
        Err(error) => {
            eprint(format!("error: {error}"));
            ExitCode::from(2)
        }
    }
}

fn load(scene: &Path, seed: u64) -> Result<World, Box<dyn Error>> {
    let (world, warnings) = World::load(scene, seed)?;
    for warning in warnings {
        eprint(format!("warning: {warning}"));
    }
    Ok(world)
}

/// Says whether Ctrl-C has been pressed or SIGTERM has come, so that there is time to say goodbye.
fn interruption() -> Result<impl Fn() -> bool, Box<dyn Error>> {
    let flag = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGTERM, flag.clone())?;
    let raised = flag.clone();
    ctrlc::set_handler(move || raised.store(true, Ordering::Relaxed))?;
    Ok(move || flag.load(Ordering::Relaxed))
}
