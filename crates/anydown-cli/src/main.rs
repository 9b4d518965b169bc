//! The `anydown` command: asks questions of a scene without a window.

mod bake;
mod check;
mod failure;
mod generate;
mod input;
mod interrupt;
mod moment;
mod new;
mod plot;
mod points;
mod probe;
mod route;
mod sim;
mod terminal;
mod vector;

use std::ffi::OsString;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::failure::{FAILED, Failure};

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
    if let Err(error) = interrupt::install() {
        terminal::report(format_args!("error: signals cannot be handled: {error}"));
        return ExitCode::from(FAILED);
    }
    let words = vector::one_flag_each(std::env::args_os());
    let outcome = match Arguments::try_parse_from(&words) {
        Ok(arguments) => run(arguments),
        Err(usage) => print_usage(&usage, &words),
    };
    outcome.unwrap_or_else(Failure::report)
}

fn run(Arguments { command, json }: Arguments) -> Result<ExitCode, Failure> {
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    let out = &mut terminal::Escaping(&mut stdout);
    let mut code = ExitCode::SUCCESS;
    match command {
        Command::New(arguments) => new::run(&arguments, json, out)?,
        Command::Probe(arguments) => probe::run(&arguments, json, out)?,
        Command::Plot(arguments) => plot::run(&arguments, json, out)?,
        Command::Check(arguments) => code = check::run(&arguments, json, out)?,
        Command::Bake(arguments) => bake::run(&arguments, json, out)?,
        Command::Sim(arguments) => sim::run(&arguments, json, out)?,
        Command::Route(arguments) => code = route::run(&arguments, json, out)?,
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
    Ok(code)
}

/// Prints the help, the version, or what is wrong with the `words` of the command line.
fn print_usage(usage: &clap::Error, words: &[OsString]) -> Result<ExitCode, Failure> {
    if !usage.use_stderr() {
        usage.print()?;
        std::io::stdout().flush()?;
        return Ok(ExitCode::SUCCESS);
    }
    // The message quotes the words, whose control characters cannot be told from its own colours.
    // So if there are any, the message is that for the same words with those spelled out.
    let spelled = Vec::from_iter(words.iter().map(|word| terminal::escape(word.display())));
    if words
        .iter()
        .zip(&spelled)
        .all(|(word, spelled)| word.to_string_lossy() == *spelled)
    {
        usage.print()?;
    } else if let Err(usage) = Arguments::try_parse_from(spelled) {
        usage.print()?;
    } else {
        terminal::report(usage.to_string().trim_end());
    }
    Ok(ExitCode::from(FAILED))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn write_schema(json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let schema = anydown::formats::scene_schema();
    // No string in it holds a line's end, so its lines can be joined.
    Ok(writeln!(
        out,
        "{}",
        if json {
            schema.lines().map(str::trim).collect()
        } else {
            schema
        }
    )?)
}

fn write_json(out: &mut impl Write, line: &impl serde::Serialize) -> std::io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    writeln!(out)
}
