use std::path::{Path, PathBuf};
use std::sync::Arc;

use anydown::formats::{self, Bundle, Problem};
use anydown::{Invalid, Level, Scene, Shape};
use bevy::prelude::*;

use crate::Scenery;

const MAX_THREADS: usize = 32;

/// The level that is drawn, with its meshes ready. Replace the resource to draw another.
#[derive(Resource, Debug)]
pub struct CurrentLevel {
    level: Arc<Level>,
    warnings: Vec<Problem>,
    bundle: Arc<Bundle>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) scenery: Scenery,
}

impl CurrentLevel {
    /// Readies a scene that was built in code.
    ///
    /// # Errors
    /// If anything in the scene has no meaning.
    pub fn new(scene: Scene) -> Result<Self, Invalid> {
        // A cut or a blend is slow to mesh and remembers its triangles, so each gets a thread first.
        std::thread::scope(|threads| {
            let slow = scene
                .solids
                .iter()
                .filter(|solid| matches!(solid.shape, Shape::Combined(_)) && solid.shell.is_none());
            slow.take(MAX_THREADS)
                .for_each(|solid| _ = threads.spawn(|| solid.surface()));
        });
        Ok(Self::of(Arc::new(Level::new(scene)?)))
    }

    /// Readies a level that is already being played.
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

    /// Reads whatever [`formats::load`] can.
    ///
    /// # Errors
    /// If a file cannot be read, or anything in it has no meaning.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Problem> {
        let loaded = formats::load(&path)?;
        let ready = Self::new(loaded.scene)
            .map_err(|invalid| Problem::new(path.as_ref(), invalid.cause(), invalid.fix()))?;
        Ok(Self {
            warnings: loaded.warnings,
            files: loaded.files,
            bundle: loaded.bundle,
            ..ready
        })
    }

    /// Its scene, gravity and collision.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The files that it was read from; empty if it was not.
    pub fn bundle(&self) -> &Arc<Bundle> {
        &self.bundle
    }

    /// Whether it was read from files, and not built in code.
    pub fn is_from_files(&self) -> bool {
        !self.bundle.name().is_empty()
    }

    /// Faults that did not stop it from loading.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}
