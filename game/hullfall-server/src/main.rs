//! Hullfall without a window.

mod bot;
mod serve;
mod soak;

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Parser, Subcommand};
use hullfall_net::{World, recording};

/// Whether the answer is yes; or bad input.
type Outcome = Result<bool, Box<dyn Error>>;

/// Hullfall without a window.
///
/// The exit code is 0 when done, 1 for a negative answer, and 2 for bad input.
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

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let outcome = match command {
        Command::Serve(arguments) => serve::run(&arguments, json),
        Command::Bot(arguments) => bot::run(&arguments, json),
        Command::Soak(arguments) => soak::run(&arguments, json),
        Command::Replay { file } => replay(&file, json),
    };
    outcome.map(|is_yes| ExitCode::from(u8::from(!is_yes))).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

/// A game goes on even if nobody is reading its output.
fn print(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

fn load(scene: &Path, seed: u64) -> Result<World, Box<dyn Error>> {
    let (world, warnings) = World::load(scene, seed)?;
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    world.check_size()?;
    Ok(world)
}

/// Says whether Ctrl-C has been pressed, so that there is time to say goodbye.
fn interruption() -> Result<impl Fn() -> bool, ctrlc::Error> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    ctrlc::set_handler(move || raised.store(true, Ordering::Relaxed))?;
    Ok(move || flag.load(Ordering::Relaxed))
}

fn replay(file: &Path, json: bool) -> Outcome {
    let outcome = recording::replay(file)?;
    if outcome.is_cut_short {
        eprintln!(
            "warning: {}: the recording ends in the middle of a tick, as if its host was killed",
            file.display()
        );
    }
    match outcome.diverged_at {
        _ if json => print(serde_json::to_string(&outcome)?),
        Some(tick) => print(format!(
            "The replay differs by tick {tick}. Was it recorded with another version of Hullfall?"
        )),
        None => print(format!(
            "{} ticks replayed, and all {} hashes match.",
            outcome.ticks, outcome.hashes_matched
        )),
    }
    Ok(outcome.diverged_at.is_none())
}
