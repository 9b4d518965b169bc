use std::io::Write;
use std::path::PathBuf;

use anydown::formats::{Problem, write_whole};

use crate::failure::Failure;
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
    if !crate::has_extension(&file, "toml") {
        return Err(
            Problem::new(file, "the starter scene is TOML", "end its name in .toml").into(),
        );
    }
    if file.symlink_metadata().is_ok() {
        return Err(Problem::new(
            file,
            "there is already such a file, and it would be lost",
            "name another",
        )
        .into());
    }
    write_whole(&file, include_bytes!("starter.toml"))?;
    Ok(match json {
        true => crate::write_json(out, &serde_json::json!({ "file": file.to_string_lossy() })),
        false => writeln!(
            out,
            "wrote {0}\nsee its gravity: anydown plot {0} -o gravity.png\ncheck it:        anydown check {0}",
            escape(file.display())
        ),
    }?)
}
