//! The `anydown` command: asks questions of a scene without a window.

mod failure;
mod generate;
mod probe;
mod route;
mod sim;
mod vector;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anydown::Scene;
use clap::{Parser, Subcommand};

use crate::failure::Failure;

/// Asks questions of a scene without a window.
///
/// SCENE is a scene file, a glTF level, a mesh, a vector field, or the name of a built-in scene.
/// The exit code is 0 when done, 1 when there is no route, and 2 for bad input.
#[derive(Parser)]
#[command(name = "anydown", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object a line, and nothing else, on stdout
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print the gravity at some points
    Probe(probe::Arguments),
    /// Drive one character through a script, and print its state after each tick
    Sim(sim::Arguments),
    /// Find a way from one place to another, changing gravity where that pays
    Route(route::Arguments),
    /// Make a world from a seed, and write it as a scene with GLB meshes
    Generate(generate::Arguments),
    /// Print the rules that `generate` follows, to copy and change
    Rules,
}

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse_from(vector::one_flag_each(std::env::args_os()));
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut code = ExitCode::SUCCESS;
    let done = match command {
        Command::Route(arguments) => route::run(&arguments, json, &mut out).map(|answer| code = answer),
        Command::Probe(arguments) => probe::run(&arguments, json, &mut out),
        Command::Sim(arguments) => sim::run(&arguments, json, &mut out),
        Command::Generate(arguments) => generate::run(&arguments, json, &mut out),
        Command::Rules => out.write_all(anydown::worldgen::Rules::BUILT_IN.as_bytes()).map_err(Failure::from),
    };
    done.and_then(|()| Ok(out.flush()?)).map_or_else(Failure::report, |()| code)
}

/// Loads a scene, and prints its warnings.
fn load(path: &Path) -> Result<Scene, Failure> {
    let loaded = anydown::formats::load(path)?;
    loaded.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(loaded.scene)
}

fn write_json(out: &mut impl Write, line: &impl serde::Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)
}
