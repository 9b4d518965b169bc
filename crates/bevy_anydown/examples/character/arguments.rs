//! The command line.

use std::path::PathBuf;

use bevy::prelude::*;

const USAGE: &str = "usage: character [MODEL.glb] [--screenshots SECONDS,SECONDS,...]";

#[derive(Resource, Default)]
pub(crate) struct Arguments {
    /// The absolute path of the glTF file.
    pub(crate) model: Option<PathBuf>,
    /// The times at which to save `character-1.png` and so on, in seconds and in order.
    pub(crate) screenshot_times: Vec<f32>,
}

impl Arguments {
    pub(crate) fn parse() -> Result<Self, String> {
        let mut arguments = Self::default();
        let mut words = std::env::args_os().skip(1);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text == "--screenshots" {
                let times = words.next().unwrap_or_default();
                arguments.screenshot_times = parse_times(&times.to_string_lossy())?;
            } else if text.starts_with('-') || arguments.model.is_some() {
                return Err(format!("unexpected argument `{text}`\n{USAGE}"));
            } else {
                arguments.model = Some(find_model(word.into())?);
            }
        }
        Ok(arguments)
    }
}

fn parse_times(list: &str) -> Result<Vec<f32>, String> {
    let mut times = Vec::new();
    for text in list.split(',') {
        match text.parse::<f32>() {
            Ok(seconds) if seconds.is_finite() && seconds >= 0.0 => times.push(seconds),
            _ => return Err(format!("`{text}` is not a time in seconds\n{USAGE}")),
        }
    }
    times.sort_by(f32::total_cmp);
    Ok(times)
}

fn find_model(path: PathBuf) -> Result<PathBuf, String> {
    let problem = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let metadata = path.metadata().map_err(|error| problem(&error))?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if !metadata.is_file() || (extension != "glb" && extension != "gltf") {
        return Err(problem(&"this is not a .glb or .gltf file"));
    }
    std::path::absolute(&path).map_err(|error| problem(&error))
}
