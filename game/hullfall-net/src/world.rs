//! A playable level, and how it is identified to other machines and shared with them.

use std::path::Path;
use std::sync::Arc;

use anydown::formats::{self, Bundle, Loaded, Problem};
use anydown::worldgen::{self, Chain, Islands, Rules};
use anydown::{Invalid, Level};
use hullfall_sim::heist::HeistConfig;
use hullfall_sim::{Abilities, AbilitiesError, Arena, black_holes};
use serde::{Deserialize, Serialize};

use crate::crypto::sha256;
use crate::protocol::{MAX_SCENE_BYTES, encode};

/// An upper bound on the bytes that encoding adds to each file of a scene.
const FILE_OVERHEAD_BYTES: usize = 16;
const BYTES_PER_MIB: usize = 1 << 20;

/// A description from which any copy of the game can make a world, with no download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Recipe {
    /// The built-in scene of this name.
    BuiltIn(String),
    /// The output of the generator of this name, for this seed.
    Generated(String, u64),
    Heist(HeistConfig),
}

/// Identifies a world to another machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WorldId {
    pub(crate) recipe: Option<Recipe>,
    /// The SHA-256 hash of the world's files, or of the digest of a generated scene.
    hash: [u8; 32],
}

/// A level that is ready to play, and the files that it came from.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) id: WorldId,
    pub(crate) bundle: Arc<Bundle>,
    pub(crate) arena: Arena,
}

fn hash_files(bundle: &Bundle) -> [u8; 32] {
    let files: Vec<_> = bundle.files().collect();
    sha256(&encode(&(bundle.name(), files)))
}

/// Refuses a scene that uses a file outside the folders that may go to guests or into a recording.
pub(crate) fn check_confined(bundle: &Bundle) -> Result<(), Problem> {
    let Some((name, path)) = bundle.outside().next() else {
        return Ok(());
    };
    let others = match bundle.outside().count() - 1 {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let cause = format!(
        "it uses {name:?} ({path:?}){others}, outside the folder whose files may go to guests or into a recording"
    );
    let fix = "move the file into the scene's folder, or share a wider folder with --root FOLDER";
    Err(Problem::new(bundle.name(), cause, fix))
}

/// Returns the problem with a text of abilities, at the place where the scene's file has that text.
fn abilities_problem(error: &AbilitiesError, bundle: &Bundle) -> Problem {
    let cause = format!("these abilities cannot be used: {}", error.cause);
    let fix =
        "give settings of the controller, `ignores`, `dash` or `root_motion`, one on each line";
    locate(Problem::new(bundle.name(), cause, fix), &error.text, bundle)
}

/// Refuses a black hole whose text names no source.
fn check_black_holes(level: &Level, bundle: &Bundle) -> Result<(), Problem> {
    let mut names = black_holes(&level.scene).map(|hole| &hole.text);
    let Some(name) = names.find(|name| !name.is_empty() && level.field.find(name).is_none()) else {
        return Ok(());
    };
    let cause = format!("this black hole's `text` is `{name}`, and no source has that name");
    let fix = "name the source whose strength is to pulse, or leave `text` out";
    Err(locate(
        Problem::new(bundle.name(), cause, fix),
        name,
        bundle,
    ))
}

/// Returns `problem` at the place where the scene's file has `text`, if that can be found.
fn locate(problem: Problem, text: &str, bundle: &Bundle) -> Problem {
    let Some((_, bytes)) = bundle.files().find(|&(name, _)| name == bundle.name()) else {
        return problem;
    };
    let file = String::from_utf8_lossy(bytes);
    // The file may have escaped a quote or a line break, so the text is also sought up to the first.
    let text = text.trim();
    let start = text.split(['"', '\n']).next().unwrap_or(text);
    match file.find(text).or_else(|| file.find(start)) {
        Some(offset) => problem.at(&file, offset),
        None => problem,
    }
}

impl World {
    /// Wraps `level`, which was made from `bundle`.
    ///
    /// # Errors
    /// If the scene's abilities cannot be read, or a black hole names no source.
    pub fn new(level: Arc<Level>, bundle: Arc<Bundle>) -> Result<Self, Problem> {
        Abilities::read(&level.scene).map_err(|error| abilities_problem(&error, &bundle))?;
        check_black_holes(&level, &bundle)?;
        let name = bundle.name().trim_end_matches(".toml");
        let is_built_in = formats::built_in(name).as_ref() == Some(&bundle);
        Ok(Self {
            id: WorldId {
                recipe: is_built_in.then(|| Recipe::BuiltIn(name.to_owned())),
                hash: hash_files(&bundle),
            },
            bundle,
            arena: Arena::new(level),
        })
    }

    fn from_generated(recipe: Recipe, arena: Arena) -> Self {
        let digest = worldgen::digest(0, &arena.level().scene);
        Self {
            id: WorldId {
                recipe: Some(recipe),
                hash: sha256(&encode(&digest)),
            },
            bundle: Arc::default(),
            arena,
        }
    }

    /// Generates the first sphere of a heist.
    ///
    /// # Errors
    /// If the heist has no spheres, or they are too small.
    pub fn heist(config: HeistConfig) -> Result<Self, Invalid> {
        let arena = Arena::from_heist(config)?;
        Ok(Self::from_generated(Recipe::Heist(config), arena))
    }

    /// Makes the world of `recipe`. Returns `None` if this version of the game cannot.
    pub(crate) fn from_recipe(recipe: &Recipe) -> Option<Self> {
        match recipe {
            Recipe::BuiltIn(name) => Self::from_loaded(formats::built_in(name)?.open().ok()?).ok(),
            Recipe::Generated(name, seed) => Self::generate(name, *seed)?.ok(),
            Recipe::Heist(config) => Self::heist(*config).ok(),
        }
    }

    /// Generates `spheres` or `islands` from `seed`. Returns `None` for any other name.
    pub fn generate(name: &str, seed: u64) -> Option<Result<Self, Problem>> {
        let arena = match name {
            "spheres" => Chain::new(seed, Chain::COUNT, Chain::RADIUS, Rules::default())
                .map(Arena::from_chain),
            "islands" => Islands::new(seed, Islands::COUNT, Islands::RADIUS, &Rules::default())
                .and_then(|islands| Level::new(islands.scene))
                .map(|level| Arena::new(level.into())),
            _ => return None,
        };
        let recipe = Recipe::Generated(name.to_owned(), seed);
        Some(match arena {
            Ok(arena) => Ok(Self::from_generated(recipe, arena)),
            Err(invalid) => Err(Problem::new(name, invalid.cause(), "try another seed")),
        })
    }

    /// [Generates](Self::generate) the world that `path` names. Returns `None` if a file has that
    /// name.
    pub fn generate_unless_file(path: &Path, seed: u64) -> Option<Result<Self, Problem>> {
        if path.is_file() {
            return None;
        }
        Self::generate(path.to_str()?, seed)
    }

    /// Loads a scene file or a built-in scene, or generates a world from `seed`. Also returns any
    /// warnings.
    ///
    /// # Errors
    /// If the scene cannot be read, or is invalid.
    pub fn load(path: &Path, seed: u64) -> Result<(Self, Vec<Problem>), Problem> {
        if let Some(world) = Self::generate_unless_file(path, seed) {
            return Ok((world?, Vec::new()));
        }
        let loaded = formats::load(path)?;
        let warnings = loaded.warnings.clone();
        Ok((Self::from_loaded(loaded)?, warnings))
    }

    /// Builds the world of a scene that has been read.
    ///
    /// # Errors
    /// If the scene is invalid.
    pub fn from_loaded(Loaded { scene, bundle, .. }: Loaded) -> Result<Self, Problem> {
        let level = Level::new(scene)
            .map_err(|invalid| Problem::new(bundle.name(), invalid.cause(), invalid.fix()))?;
        Self::new(level.into(), bundle)
    }

    /// Returns the world's scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
        self.arena.level()
    }

    /// Returns the zone in which a game of this world begins.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Prepares the world for guests and recordings, which may get the files in the scene's folder
    /// and in `root`.
    ///
    /// # Errors
    /// If the world uses any other file, if its files are too large, or if `root` does not exist.
    pub fn shared(mut self, root: Option<&Path>) -> Result<Self, Problem> {
        if let Some(root) = root {
            Arc::make_mut(&mut self.bundle).allow_folder(root)?;
        }
        check_confined(&self.bundle)?;
        self.check_size()?;
        if self.id.recipe.is_none() {
            self.id.hash = hash_files(&self.bundle);
        }
        Ok(self)
    }

    /// Refuses a world whose files are too large to send.
    pub(crate) fn check_size(&self) -> Result<(), Problem> {
        let size: usize = self
            .bundle
            .files()
            .map(|(name, bytes)| name.len() + bytes.len() + FILE_OVERHEAD_BYTES)
            .sum();
        if size <= MAX_SCENE_BYTES {
            return Ok(());
        }
        let cause = format!(
            "its files come to {} MiB, and at most {} can be sent to guests",
            size / BYTES_PER_MIB,
            MAX_SCENE_BYTES / BYTES_PER_MIB
        );
        let fix = "use smaller meshes and textures";
        Err(Problem::new(self.bundle.name(), cause, fix))
    }
}
