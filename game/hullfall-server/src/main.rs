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

/// The exit code for bad input or a failed write.
const ERROR_EXIT_CODE: u8 = 2;

/// A command's exit code, which is a failure if its answer is negative. An error means bad input.
type CommandResult = Result<ExitCode, Box<dyn Error>>;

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

fn run() -> CommandResult {
    let Arguments { command, json } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => error.exit(),
        Err(help) => {
            output::record_result("stdout", help.print());
            return Ok(ExitCode::SUCCESS);
        }
    };
    match command {
        Command::Serve(arguments) => serve::run(&arguments, json),
        Command::Bot(arguments) => bot::run(&arguments, json),
        Command::Soak(arguments) => soak::run(&arguments, json),
        Command::Replay { file } => replay::run(&file, json),
    }
}

fn run_and_check_output() -> CommandResult {
    let exit_code = run()?;
    output::check()?;
    Ok(exit_code)
}

fn main() -> ExitCode {
    run_and_check_output().unwrap_or_else(|error| {
        eprint(format!("error: {error}"));
        ExitCode::from(ERROR_EXIT_CODE)
    })
}

fn exit_code(is_success: bool) -> ExitCode {
    if is_success {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Loads a scene, and prints its warnings.
fn load_world(scene: &Path, seed: u64) -> Result<World, Box<dyn Error>> {
    let (world, warnings) = World::load(scene, seed)?;
    for warning in warnings {
        eprint(format!("warning: {warning}"));
    }
    Ok(world)
}

/// Catches Ctrl-C and SIGTERM, so that connections can be closed cleanly. The result says whether
/// either has come.
fn catch_interrupts() -> Result<impl Fn() -> bool, Box<dyn Error>> {
    let flag = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGTERM, flag.clone())?;
    let handler_flag = flag.clone();
    ctrlc::set_handler(move || handler_flag.store(true, Ordering::Relaxed))?;
    Ok(move || flag.load(Ordering::Relaxed))
}
