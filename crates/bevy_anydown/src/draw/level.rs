//! The level that is drawn, for a game that runs its own simulation.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anydown::formats::{self, Bundle, Problem};
use anydown::{Invalid, Level, Scene, Shape};
use bevy::prelude::*;

use crate::Scenery;

/// The most threads that are started to mesh the cuts and blends of one scene.
const MAX_MESHING_THREADS: usize = 32;

/// The level that is drawn, with its meshes built. Replace the resource to draw another.
#[derive(Resource, Debug)]
pub struct CurrentLevel {
    level: Arc<Level>,
    warnings: Vec<Problem>,
    bundle: Arc<Bundle>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) scenery: Scenery,
}

impl CurrentLevel {
    /// Builds the level and the meshes of a scene that was made in code.
    ///
    /// # Errors
    /// Fails if anything in the scene is invalid.
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        // A cut or a blend is slow to mesh and caches its triangles, so these are meshed first,
        // in parallel.
        std::thread::scope(|threads| {
            let combined = scene
                .solids
                .iter()
                .filter(|solid| matches!(solid.shape, Shape::Combined(_)) && solid.shell.is_none());
            for solid in combined.take(MAX_MESHING_THREADS) {
                threads.spawn(|| solid.surface());
            }
        });
        Ok(Self::of(Arc::new(Level::new(scene)?)))
    }

    /// Builds the meshes of a level that is already being played.
    pub fn of(level: Arc<Level>) -> Self {
        let scenery = Scenery::new(&level.scene);
        Self {
            level,
            warnings: Vec::new(),
            bundle: Arc::default(),
            files: Vec::new(),
            scenery,
        }
    }

    /// Loads a level from any file that [`formats::load`] reads.
    ///
    /// # Errors
    /// Fails if a file cannot be read, or if anything in it is invalid.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let loaded = formats::load(&path)?;
        let level = Self::new(loaded.scene)
            .map_err(|invalid| Problem::new(path.as_ref(), invalid.cause(), invalid.fix()))?;
        Ok(Self {
            warnings: loaded.warnings,
            files: loaded.files,
            bundle: loaded.bundle,
            ..level
        })
    }

    /// Returns the level's scene, gravity and collision.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Returns the files that the level was read from. The bundle is empty if it was made in code.
    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    /// Returns whether the level was read from files, rather than made in code.
    pub fn is_from_files(&self) -> bool {
        !self.bundle.name().is_empty()
    }

    /// Returns the problems that did not stop the level from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
