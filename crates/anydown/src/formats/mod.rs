//! Reads scenes from files.
//!
//! | extension | is read as |
//! | --- | --- |
//! | `toml`, `json` | a scene file |
//! | `gltf`, `glb` | a level if it has gravity, colliders or bodies, and otherwise a planet |
//! | `obj`, `stl` | a planet with default settings |
//! | `fga` | a vector field with no ground |
//!
//! ```
//! use anydown::formats::{Syntax, parse};
//!
//! let text = "[[source]]\nname = 'home'\nshape = { type = 'sphere', raduis = 10 }";
//! let problem = parse(text, Syntax::Toml).unwrap_err();
//! assert_eq!((problem.line(), problem.fix()), (Some(3), "did you mean `radius`?"));
//! ```

mod bundle;
mod document;
mod field_axes;
mod field_file;
mod files;
pub(crate) mod gltf;
pub(crate) mod limits;
mod model;
mod obj;
mod problem;
mod references;
pub(crate) mod scene_file;
#[cfg(feature = "motion")]
mod script;
mod stl;
mod text;
mod vector_field;
#[cfg(feature = "nav")]
mod voxel_map;
pub(crate) mod whole;

use std::path::{Path, PathBuf};

pub use bundle::Bundle;
pub use field_file::{FieldFile, FieldFormat};
pub use files::read_text;
pub use problem::Problem;
pub use scene_file::schema::scene_schema;
#[cfg(feature = "motion")]
pub use script::Script;
pub use text::decode_text;
#[cfg(feature = "nav")]
pub use voxel_map::{Scenario, load_scenarios, load_voxel_map};
pub use whole::{WritesPaused, pause_writes, write_whole};

use self::document::Document;
use self::files::{Files, extension};
use crate::field::Source;
use crate::invalid::suggest;
use crate::scene::Scene;

const BUILT_IN: [(&str, &str); 3] = [
    ("cosmos", include_str!("../../scenes/cosmos.toml")),
    ("foundry", include_str!("../../scenes/foundry.toml")),
    ("skatepark", include_str!("../../scenes/skatepark.toml")),
];

/// The two ways to write a scene file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// TOML.
    Toml,
    /// JSON, with the same keys.
    Json,
}

/// A scene in which everything has a meaning, and what came up while reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The scene.
    pub scene: Scene,
    /// Faults that did not stop it, such as a missing texture.
    pub warnings: Vec<Problem>,
    /// Every file that was read or looked for: what to watch, to reload it.
    pub files: Vec<PathBuf>,
    /// The content of those files. Only those inside the scene's folder can be sent; see [`Bundle`].
    pub bundle: std::sync::Arc<Bundle>,
}

/// The names of the scenes that come with anydown.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

/// Reads the file at `path`, or if there is none, the built-in scene of that name.
///
/// # Errors
/// If a file cannot be read, or anything in it has no meaning.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, Problem> {
    let path = path.as_ref();
    match path.to_str().filter(|_| !path.is_file()).and_then(built_in) {
        Some(bundle) => bundle.open(),
        None if extension(path).is_empty() && !path.exists() => {
            let advice = suggest(&path.to_string_lossy(), built_in_names());
            Err(Problem::new(
                path,
                "there is no such file or built-in scene",
                advice,
            ))
        }
        None => read(path, Files::on_disk(path)),
    }
}

/// The built-in scene of this name, whatever files there are on the disk.
pub fn built_in(name: &str) -> Option<Bundle> {
    BUILT_IN
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(name, text)| Bundle::new(format!("{name}.toml"), *text))
}

fn read(path: &Path, mut files: Files) -> Result<Loaded, Problem> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let scene = match extension(path).as_str() {
        "toml" | "json" => scene_file::read(&Document::open(path, &mut files)?, &mut files)?,
        "gltf" | "glb" => gltf::scene(path, &name, &mut files)?,
        "obj" | "stl" => Scene::default().planet(Source::new(
            name,
            model::read(path, glam::Vec3::ONE, &mut files)?,
        )),
        "fga" | "vf" => {
            Scene::default().source(Source::new(name, vector_field::alone(path, &mut files)?))
        }
        _ => {
            files.read(path)?;
            let fix = "a scene's name ends in .toml, .json, .gltf, .glb, .obj, .stl, .fga or .vf";
            return Err(Problem::new(
                path,
                "this is not a kind of file that holds a scene",
                fix,
            ));
        }
    };
    Ok(files.with(scene))
}

/// Reads a scene file's text. It may not name other files, so no text can make this read the disk.
///
/// # Errors
/// If anything in it has no meaning.
pub fn parse(text: &str, syntax: Syntax) -> Result<Loaded, Problem> {
    let mut files = Files::in_bundle(Bundle::new(
        if syntax == Syntax::Json {
            "text.json"
        } else {
            "text.toml"
        },
        text,
    ));
    let scene = scene_file::read(
        &Document::parse(Path::new("(text)"), text.to_owned(), syntax)?,
        &mut files,
    )?;
    Ok(files.with(scene))
}

/// Reads a file of settings in `format` or earlier, and shows any fault that `check` finds at its line.
/// With `text`, that is read in place of the file.
#[cfg(feature = "worldgen")]
pub(crate) fn settings<T: serde::de::DeserializeOwned>(
    path: &Path,
    text: Option<&str>,
    format: u32,
    check: impl FnOnce(&T) -> crate::invalid::Checked,
) -> Result<T, Problem> {
    let document = match text {
        Some(text) => Document::parse(path, text.to_owned(), Syntax::Toml)?,
        None => Document::open(path, &mut Files::on_disk(path))?,
    };
    document.check_format(format)?;
    let read = document.read(&document.root)?;
    check(&read)
        .map(|()| read)
        .map_err(|invalid| document.blame(&document.root, invalid))
}
