//! The `anydown` command: asks questions of a scene without a window.

mod bake;
mod check;
mod failure;
mod generate;
mod moment;
mod new;
mod plot;
mod points;
mod probe;
mod route;
mod sim;
mod vector;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anydown::Scene;
use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::Failure;

/// Asks questions of a scene without a window.
///
/// SCENE is a scene file, a glTF level, a mesh, a vector field, or the name of a built-in scene.
/// The exit code is 0 when done, 1 when there are findings or there is no route, and 2 for bad input.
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
    /// Write a starter scene, with comments
    New(new::Arguments),
    /// Print the gravity at some points
    Probe(probe::Arguments),
    /// Draw a slice of the field, or one source's strength against height
    Plot(plot::Arguments),
    /// Look for faults in a level's gravity
    Check(check::Arguments),
    /// Write the field as a grid, for Unreal, Unity or a shader
    Bake(bake::Arguments),
    /// Drive one character through a script, and print its state after each tick
    Sim(sim::Arguments),
    /// Find a way from one place to another, changing gravity where that pays
    Route(route::Arguments),
    /// Make a world from a seed, and write it as a scene with GLB meshes
    Generate(generate::Arguments),
    /// Print the rules that `generate` follows, to copy and change
    Rules,
    /// Print the JSON Schema of a scene file, for an editor
    Schema,
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse_from(vector::one_flag_each(std::env::args_os()));
    let mut out = BufWriter::new(std::io::stdout().lock());
    let mut code = ExitCode::SUCCESS;
    let done = match command {
        Command::Route(arguments) => route::run(&arguments, json, &mut out).map(|answer| code = answer),
        Command::Check(arguments) => check::run(&arguments, json, &mut out).map(|answer| code = answer),
        Command::New(arguments) => new::run(&arguments, json, &mut out),
        Command::Plot(arguments) => plot::run(&arguments, json, &mut out),
        Command::Bake(arguments) => bake::run(&arguments, json, &mut out),
        Command::Schema => write_schema(json, &mut out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "anydown", &mut script);
            out.write_all(&script).map_err(Failure::from)
        }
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

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn write_schema(json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let schema = anydown::formats::scene_schema();
    // No string in it holds a line's end, so its lines can be joined.
    Ok(writeln!(out, "{}", if json { schema.lines().map(str::trim).collect() } else { schema })?)
}

fn write_json(out: &mut impl Write, line: &impl serde::Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)
}
