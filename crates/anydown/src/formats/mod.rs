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
//! assert_eq!(problem.line(), Some(3));
//! assert_eq!(problem.fix(), "did you mean `radius`?");
//! ```

mod bundle;
mod document;
mod file_reader;
pub(crate) mod gltf;
pub(crate) mod limits;
mod mesh;
mod paths;
mod problem;
mod references;
pub(crate) mod scene_file;
#[cfg(feature = "motion")]
mod script;
mod text;
mod vector_field;
#[cfg(feature = "nav")]
mod voxel_map;
pub(crate) mod whole;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use bundle::Bundle;
pub use file_reader::read_text;
#[cfg(feature = "nav")]
pub use gltf::navigation::navigation_to_glb;
pub use problem::Problem;
pub use scene_file::schema::scene_schema;
#[cfg(feature = "motion")]
pub use script::{CameraInput, Script};
pub use text::decode_text;
pub use vector_field::{FieldFile, FieldFormat};
#[cfg(feature = "nav")]
pub use voxel_map::{Scenario, load_scenarios, load_voxel_map};
pub use whole::{WritesPaused, pause_writes, write_whole};

use self::document::Document;
use self::file_reader::FileReader;
use self::paths::lowercase_extension;
use crate::field::Source;
use crate::invalid::suggest;
use crate::scene::Scene;

/// The name and the TOML text of each scene that comes with anydown.
const BUILT_IN_SCENES: [(&str, &str); 5] = [
    ("cosmos", include_str!("../../scenes/cosmos.toml")),
    ("foundry", include_str!("../../scenes/foundry.toml")),
    ("orrery", include_str!("../../scenes/orrery.toml")),
    ("playground", include_str!("../../scenes/playground.toml")),
    ("skatepark", include_str!("../../scenes/skatepark.toml")),
];

/// The syntax in which a scene file is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// The file is TOML.
    Toml,
    /// The file is JSON, with the same keys as in TOML.
    Json,
}

/// A validated scene, with the files and the warnings that loading it produced.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The scene that was loaded.
    pub scene: Scene,
    /// The problems that did not stop the scene from loading, such as a missing texture.
    pub warnings: Vec<Problem>,
    /// Every file that was read or looked for. Watch these paths to hot-reload the scene.
    pub files: Vec<PathBuf>,
    /// The content of the files that were read. Only those inside the scene's folder can be sent to
    /// another machine; see [`Bundle`].
    pub bundle: Arc<Bundle>,
}

/// Returns the names of the scenes that come with anydown.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    BUILT_IN_SCENES.iter().map(|(name, _)| *name)
}

/// Returns the built-in scene called `name`, without looking at the disk.
pub fn built_in(name: &str) -> Option<Bundle> {
    let (_, text) = BUILT_IN_SCENES.iter().find(|(known, _)| *known == name)?;
    Some(Bundle::new(format!("{name}.toml"), *text))
}

/// Loads the file at `path`. If there is no such file, loads the built-in scene of that name.
///
/// # Errors
/// Fails if a file cannot be read, or holds anything invalid.
pub fn load(path: impl AsRef<Path>) -> Result<Loaded, Problem> {
    let path = path.as_ref();
    if !path.is_file()
        && let Some(bundle) = path.to_str().and_then(built_in)
    {
        return bundle.open();
    }
    if lowercase_extension(path).is_empty() && !path.exists() {
        let cause = "there is no such file or built-in scene";
        let fix = suggest(&path.to_string_lossy(), built_in_names());
        return Err(Problem::new(path, cause, fix));
    }
    read_scene(path, FileReader::on_disk(path))
}

/// Parses the text of a scene file. The text may not name other files, so this never reads the disk.
///
/// # Errors
/// Fails if the text holds anything invalid.
pub fn parse(text: &str, syntax: Syntax) -> Result<Loaded, Problem> {
    let name_in_bundle = match syntax {
        Syntax::Toml => "text.toml",
        Syntax::Json => "text.json",
    };
    let mut files = FileReader::in_bundle(Bundle::new(name_in_bundle, text));
    let document = Document::parse(Path::new("(text)"), text.to_owned(), syntax)?;
    let scene = scene_file::read(&document, &mut files)?;
    Ok(files.finish(scene))
}

/// Reads the scene at `path`, in the format that its extension names.
fn read_scene(path: &Path, mut files: FileReader) -> Result<Loaded, Problem> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let scene = match lowercase_extension(path).as_str() {
        "toml" | "json" => {
            let document = Document::open(path, &mut files)?;
            scene_file::read(&document, &mut files)?
        }
        "gltf" | "glb" => gltf::read_scene(path, &name, &mut files)?,
        "obj" | "stl" => {
            let mesh = mesh::read(path, glam::Vec3::ONE, &mut files)?;
            Scene::default().planet(Source::new(name, mesh))
        }
        "fga" | "vf" => {
            let grid = vector_field::read_standalone(path, &mut files)?;
            Scene::default().source(Source::new(name, grid))
        }
        _ => {
            // A missing or unreadable file is reported in preference to its extension.
            files.read(path)?;
            let cause = "this is not a kind of file that holds a scene";
            let fix = "a scene's name ends in .toml, .json, .gltf, .glb, .obj, .stl, .fga or .vf";
            return Err(Problem::new(path, cause, fix));
        }
    };
    Ok(files.finish(scene))
}

/// Reads a settings file whose format version is at most `max_format`, and validates it with `check`.
/// An error from `check` is reported at the line of the invalid value.
///
/// If `text` is given, it is parsed as TOML in place of the file, and `path` only labels errors.
#[cfg(feature = "worldgen")]
pub(crate) fn settings<T: serde::de::DeserializeOwned>(
    path: &Path,
    text: Option<&str>,
    max_format: u32,
    check: impl FnOnce(&T) -> crate::invalid::Checked,
) -> Result<T, Problem> {
    let document = match text {
        Some(text) => Document::parse(path, text.to_owned(), Syntax::Toml)?,
        None => Document::open(path, &mut FileReader::on_disk(path))?,
    };
    document.check_format(max_format)?;
    let settings = document.deserialize(&document.root)?;
    check(&settings).map_err(|invalid| document.locate(&document.root, invalid))?;
    Ok(settings)
}
