use std::path::Path;
use std::sync::Arc;

use anydown::Level;
use anydown::formats::{self, Bundle, Loaded, Problem};
use anydown::worldgen::{self, Chain, Islands, Rules};
use hullfall_sim::Arena;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::wire::{MOST_SCENE, encode};

/// How a world is named to another machine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WorldId {
    /// If every copy of the game can make it: its name, and its seed if it uses one.
    pub(crate) built_in: Option<(String, u64)>,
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
    digest(&SHA256, &encode(content)).as_ref().try_into().expect("SHA-256 has 32 bytes")
}

impl World {
    /// `level`, which was made from `bundle`.
    pub fn new(level: Arc<Level>, bundle: Arc<Bundle>) -> Self {
        let name = bundle.name().trim_end_matches(".toml");
        let built_in = (formats::built_in(name).as_ref() == Some(&bundle)).then(|| (name.to_owned(), 0));
        Self { id: WorldId { built_in, hash: hash(&*bundle) }, bundle, arena: Arena::new(level) }
    }

    /// The names of the worlds that are made from a seed.
    pub const GENERATED: [&str; 2] = ["spheres", "islands"];

    /// Makes the world of this name from `seed`; none if it is not one of [`Self::GENERATED`].
    pub fn generate(name: &str, seed: u64) -> Option<Result<Self, Problem>> {
        let arena = match name {
            "spheres" => Chain::new(seed, Chain::COUNT, Chain::RADIUS, Rules::default()).map(Arena::of_chain),
            "islands" => Islands::new(seed, Islands::COUNT, Islands::RADIUS, &Rules::default())
                .and_then(|islands| Level::new(islands.scene))
                .map(|level| Arena::new(level.into())),
            _ => return None,
        };
        let world = |arena: Arena| {
            let hash = hash(&worldgen::digest(0, &arena.level().scene));
            Self {
                id: WorldId { built_in: Some((name.to_owned(), seed)), hash },
                bundle: Arc::default(),
                arena,
            }
        };
        Some(arena.map(world).map_err(|invalid| Problem::new(name, invalid.cause(), "try another seed")))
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

    /// Refuses a world that guests could not be sent.
    ///
    /// # Errors
    /// If its files are too large.
    pub fn check_size(&self) -> Result<(), Problem> {
        let size: usize = self.bundle.files().map(|(name, bytes)| name.len() + bytes.len() + 16).sum();
        let cause = format!(
            "its files come to {} MiB, and at most {} can be sent to guests",
            size >> 20,
            MOST_SCENE >> 20
        );
        (size <= MOST_SCENE)
            .then_some(())
            .ok_or_else(|| Problem::new(self.bundle.name(), cause, "use smaller meshes and textures"))
    }
}
