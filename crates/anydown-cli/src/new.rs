//! `anydown new`: writes a starter scene.

use std::io::Write;
use std::path::PathBuf;

use anydown::formats::{Problem, write_whole};

use crate::failure::Failure;
use crate::input::has_extension;
use crate::output::write_json;
use crate::terminal::escape;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The file to write, which must not be there yet
    #[arg(default_value = "scene.toml")]
    file: PathBuf,
    /// The same, as a flag
    #[arg(short, long, value_name = "FILE", conflicts_with = "file")]
    output: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let mut file = arguments.output.as_ref().unwrap_or(&arguments.file).clone();
    if file.extension().is_none() {
        file.set_extension("toml");
    }
    if !has_extension(&file, "toml") {
        let problem = Problem::new(file, "the starter scene is TOML", "end its name in .toml");
        return Err(problem.into());
    }
    if file.symlink_metadata().is_ok() {
        let cause = "there is already such a file, and it would be lost";
        return Err(Problem::new(file, cause, "name another").into());
    }
    write_whole(&file, include_bytes!("starter.toml"))?;

    if json {
        write_json(out, &serde_json::json!({ "file": file.to_string_lossy() }))?;
    } else {
        let name = escape(file.display());
        writeln!(out, "wrote {name}")?;
        writeln!(out, "see its gravity: anydown plot {name} -o gravity.png")?;
        writeln!(out, "check it:        anydown check {name}")?;
    }
    Ok(())
}
