use std::path::Path;
use std::sync::Arc;

use anydown::formats::{self, Bundle, Loaded, Problem};
use anydown::worldgen::{self, Chain, Islands, Rules};
use anydown::{Invalid, Level};
use hullfall_sim::Arena;
use hullfall_sim::heist::Contract;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::wire::{MAX_SCENE, encode};

/// How every copy of the game can make a world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Recipe {
    BuiltIn(String),
    Generated(String, u64),
    Heist(Contract),
}

/// How a world is named to another machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WorldId {
    pub(crate) recipe: Option<Recipe>,
    /// SHA-256 of its files, or of the digest of what was generated.
    hash: [u8; 32],
}

/// A level that is ready to play, and the files that it came from.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) id: WorldId,
    pub(crate) bundle: Arc<Bundle>,
    pub(crate) arena: Arena,
}

fn hash(content: &impl Serialize) -> [u8; 32] {
    digest(&SHA256, &encode(content))
        .as_ref()
        .try_into()
        .expect("SHA-256 has 32 bytes")
}

fn hash_files(bundle: &Bundle) -> [u8; 32] {
    hash(&(bundle.name(), Vec::from_iter(bundle.files())))
}

/// Refuses a scene that uses a file which may go neither to guests nor into a recording.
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

impl World {
    /// `level`, which was made from `bundle`.
    pub fn new(level: Arc<Level>, bundle: Arc<Bundle>) -> Self {
        let name = bundle.name().trim_end_matches(".toml");
        let recipe = (formats::built_in(name).as_ref() == Some(&bundle))
            .then(|| Recipe::BuiltIn(name.to_owned()));
        Self {
            id: WorldId {
                recipe,
                hash: hash_files(&bundle),
            },
            bundle,
            arena: Arena::new(level),
        }
    }

    fn generated(recipe: Recipe, arena: Arena) -> Self {
        let hash = hash(&worldgen::digest(0, &arena.level().scene));
        Self {
            id: WorldId {
                recipe: Some(recipe),
                hash,
            },
            bundle: Arc::default(),
            arena,
        }
    }

    /// Makes the first sphere of a heist.
    ///
    /// # Errors
    /// If the contract has no spheres, or they are too small.
    pub fn heist(contract: Contract) -> Result<Self, Invalid> {
        Ok(Self::generated(
            Recipe::Heist(contract),
            Arena::of_heist(contract)?,
        ))
    }

    /// None if this version has no such world.
    pub(crate) fn follow(recipe: &Recipe) -> Option<Self> {
        match recipe {
            Recipe::BuiltIn(name) => Self::from_loaded(formats::built_in(name)?.open().ok()?).ok(),
            Recipe::Generated(name, seed) => Self::generate(name, *seed)?.ok(),
            Recipe::Heist(contract) => Self::heist(*contract).ok(),
        }
    }

    /// Makes `spheres` or `islands` from `seed`; none for any other name.
    pub fn generate(name: &str, seed: u64) -> Option<Result<Self, Problem>> {
        let arena = match name {
            "spheres" => {
                Chain::new(seed, Chain::COUNT, Chain::RADIUS, Rules::default()).map(Arena::of_chain)
            }
            "islands" => Islands::new(seed, Islands::COUNT, Islands::RADIUS, &Rules::default())
                .and_then(|islands| Level::new(islands.scene))
                .map(|level| Arena::new(level.into())),
            _ => return None,
        };
        let world = |arena: Arena| Self::generated(Recipe::Generated(name.to_owned(), seed), arena);
        Some(
            arena
                .map(world)
                .map_err(|invalid| Problem::new(name, invalid.cause(), "try another seed")),
        )
    }

    /// As [`Self::generate`], unless a file has that name.
    pub fn generate_unless_file(path: &Path, seed: u64) -> Option<Result<Self, Problem>> {
        Self::generate(path.to_str().filter(|_| !path.is_file())?, seed)
    }

    /// Reads a scene's file, a built-in scene, or a world that `seed` makes. Also returns its warnings.
    ///
    /// # Errors
    /// If it cannot be read, or has no meaning.
    pub fn load(path: &Path, seed: u64) -> Result<(Self, Vec<Problem>), Problem> {
        if let Some(world) = Self::generate_unless_file(path, seed) {
            return Ok((world?, Vec::new()));
        }
        let loaded = formats::load(path)?;
        let warnings = loaded.warnings.clone();
        Ok((Self::from_loaded(loaded)?, warnings))
    }

    /// Readies what has been read.
    ///
    /// # Errors
    /// If it has no meaning.
    pub fn from_loaded(Loaded { scene, bundle, .. }: Loaded) -> Result<Self, Problem> {
        let level = Level::new(scene)
            .map_err(|invalid| Problem::new(bundle.name(), invalid.cause(), invalid.fix()))?;
        Ok(Self::new(level.into(), bundle))
    }

    /// Its scene, gravity and ground.
    pub fn level(&self) -> &Arc<Level> {
        self.arena.level()
    }

    /// The world as it may go to guests and into a recording, with the files in its scene's folder and in `root`.
    ///
    /// # Errors
    /// If it uses any other file, if its files are too large, or if there is no such `root`.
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
            .map(|(name, bytes)| name.len() + bytes.len() + 16)
            .sum();
        let cause = format!(
            "its files come to {} MiB, and at most {} can be sent to guests",
            size >> 20,
            MAX_SCENE >> 20
        );
        (size <= MAX_SCENE).then_some(()).ok_or_else(|| {
            Problem::new(self.bundle.name(), cause, "use smaller meshes and textures")
        })
    }
}
