//! The `anydown` command: queries, checks, bakes and generates scenes without a window.
//!
//! Each subcommand has a module with its `Arguments` and a `run` function. Doc comments on
//! arguments are the help text.

mod bake;
mod check;
mod failure;
mod generate;
mod input;
mod interrupt;
mod new;
mod output;
mod parse;
mod plot;
mod points;
mod probe;
mod query_options;
mod route;
mod sim;
mod terminal;

use std::ffi::OsString;
use std::io::{BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::{EXIT_ERROR, Failure};

/// Asks questions of a scene without a window.
///
/// SCENE is a scene file, a glTF level, a mesh, a vector field, or the name of a built-in scene.
/// The exit code is 0 when done, 1 when there are findings or there is no route, and 2 for bad input or a failed write.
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
    /// Drive characters through a script, and print their state after each tick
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
    if let Err(error) = interrupt::install() {
        terminal::report(format_args!("error: signals cannot be handled: {error}"));
        return ExitCode::from(EXIT_ERROR);
    }
    let command_line = parse::repeat_at_flag(std::env::args_os());
    let result = match Arguments::try_parse_from(&command_line) {
        Ok(arguments) => run(arguments),
        Err(usage) => print_usage(&usage, &command_line),
    };
    result.unwrap_or_else(Failure::report)
}

fn run(Arguments { command, json }: Arguments) -> Result<ExitCode, Failure> {
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    let out = &mut terminal::Escaping(&mut stdout);
    let mut exit_code = ExitCode::SUCCESS;
    match command {
        Command::New(arguments) => new::run(&arguments, json, out)?,
        Command::Probe(arguments) => probe::run(&arguments, json, out)?,
        Command::Plot(arguments) => plot::run(&arguments, json, out)?,
        Command::Check(arguments) => exit_code = check::run(&arguments, json, out)?,
        Command::Bake(arguments) => bake::run(&arguments, json, out)?,
        Command::Sim(arguments) => sim::run(&arguments, json, out)?,
        Command::Route(arguments) => exit_code = route::run(&arguments, json, out)?,
        Command::Generate(arguments) => generate::run(&arguments, json, out)?,
        Command::Rules => stdout.write_all(anydown::worldgen::Rules::BUILT_IN.as_bytes())?,
        Command::Schema => write_schema(json, &mut stdout)?,
        Command::Completions { shell } => {
            // `generate` panics if its writer fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "anydown", &mut script);
            stdout.write_all(&script)?;
        }
    }
    stdout.flush()?;
    Ok(exit_code)
}

/// Prints the help, the version, or what is wrong with the command line.
fn print_usage(usage: &clap::Error, command_line: &[OsString]) -> Result<ExitCode, Failure> {
    if !usage.use_stderr() {
        usage.print()?;
        std::io::stdout().flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    // clap's message quotes the arguments, and their control characters cannot be told apart from
    // its own colour codes. If there are any, parse the escaped arguments and print that error.
    let escaped: Vec<String> = command_line
        .iter()
        .map(|argument| terminal::escape(argument.display()))
        .collect();
    let is_printable = command_line
        .iter()
        .zip(&escaped)
        .all(|(argument, escaped)| argument.to_string_lossy() == *escaped);
    if is_printable {
        usage.print()?;
    } else if let Err(usage) = Arguments::try_parse_from(escaped) {
        usage.print()?;
    } else {
        terminal::report(usage.to_string().trim_end());
    }
    Ok(ExitCode::from(EXIT_ERROR))
}

/// Writes the JSON Schema of a scene file, on one line if `json` is set.
fn write_schema(json: bool, out: &mut impl Write) -> std::io::Result<()> {
    let mut schema = anydown::formats::scene_schema();
    if json {
        // No string in the schema contains a line break, so its lines can be joined.
        schema = schema.lines().map(str::trim).collect();
    }
    writeln!(out, "{schema}")
}
