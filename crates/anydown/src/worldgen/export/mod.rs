//! Exports generated scenes as one scene file, with GLB meshes beside it.

mod manifest;
mod scene_text;
mod world_folder;

use std::path::{Path, PathBuf};

use glam::Vec3;

use self::scene_text::SceneText;
use self::world_folder::{MANIFEST_FILE, Replace, WorldFolder};
use crate::formats::Problem;
use crate::formats::gltf::solids::glb;
use crate::formats::limits;
use crate::scene::{Scene, Solid};
use crate::shape::Shape;

const SCENE_FILE: &str = "scene.toml";
/// The maximum number of tables of one kind in a scene file that can be opened.
const MAX_TABLES: usize = limits::TABLES.max();
/// The maximum size of a scene file that can be opened, in bytes.
const MAX_SCENE_BYTES: usize = limits::DOCUMENT.max();
/// The maximum number of triangles in a model that can be opened.
const MAX_TRIANGLES: usize = limits::TRIANGLES.max();

/// A folder that generated scenes are being written to. Each scene gets a frame of its own, and
/// only one needs to be in memory at a time.
///
/// The folder does not change until [`Self::finish`], so an export that fails or is dropped leaves
/// the old world intact.
#[derive(Debug)]
pub struct Export {
    folder: WorldFolder,
    scene_text: SceneText,
}

impl Export {
    /// Begins an export that replaces only files which an earlier export wrote, and which are unchanged.
    ///
    /// # Errors
    /// If the folder cannot be written to, or it holds any other `scene.toml`.
    pub fn create(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::begin(folder.as_ref(), Replace::Generated)
    }

    /// Begins an export that replaces any file which has the name of one of its own, unless that is read-only.
    ///
    /// # Errors
    /// If the folder or its `scene.toml` cannot be written to.
    pub fn force(folder: impl AsRef<Path>) -> Result<Self, Problem> {
        Self::begin(folder.as_ref(), Replace::Any)
    }

    fn begin(folder: &Path, replace: Replace) -> Result<Self, Problem> {
        let folder = WorldFolder::open(folder, replace)?;
        folder.check(SCENE_FILE)?;
        Ok(Self {
            folder,
            scene_text: SceneText::new(),
        })
    }

    /// Checks that scenes with these `names` could be added, before they are generated.
    /// Returns the path of every file that the export would then write.
    ///
    /// # Errors
    /// If one of those files may not be replaced.
    pub fn plan(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<PathBuf>, Problem> {
        let mut paths = vec![
            self.folder.path.join(SCENE_FILE),
            self.folder.path.join(MANIFEST_FILE),
        ];
        for name in names {
            let file = mesh_file(name.as_ref());
            self.folder.check(&file)?;
            paths.push(self.folder.path.join(file));
        }
        Ok(paths)
    }

    /// Adds a scene that a generator made, with its origin at `position`. Its solids will be in `name.glb`.
    ///
    /// # Errors
    /// If that file may not be replaced, the disk is full, the name is taken, the world would be too large
    /// to open, or the scene has a kind of gravity that no generator makes. The export is then unchanged.
    pub fn add(
        &mut self,
        name: &str,
        position: impl Into<[f32; 3]>,
        scene: &Scene,
    ) -> Result<(), Problem> {
        let file = mesh_file(name);
        self.folder.check(&file)?;
        let path = self.folder.path.join(&file);
        check_triangles(&path, scene)?;
        let origin = Vec3::from_array(position.into());
        let Some(tables) = scene_text::scene_tables(name, &file, origin, scene) else {
            return Err(Problem::new(
                path,
                "this scene was not generated",
                "export only what a generator made",
            ));
        };
        let checkpoint = self.scene_text.checkpoint();
        self.scene_text.append(&tables);
        let result = self
            .check_fullness()
            .and_then(|()| self.folder.add(&file, &glb(&scene.solids)));
        if result.is_err() {
            self.scene_text.roll_back(checkpoint);
        }
        result
    }

    /// Returns the fraction of a scene file's limits that the scenes so far use, from zero to one.
    pub fn fullness(&self) -> f64 {
        let of_tables = self.scene_text.max_table_count() as f64 / MAX_TABLES as f64;
        let of_bytes = self.scene_text.as_str().len() as f64 / MAX_SCENE_BYTES as f64;
        of_tables.max(of_bytes)
    }

    fn check_fullness(&self) -> Result<(), Problem> {
        if self.fullness() <= 1.0 {
            return Ok(());
        }
        let cause = format!(
            "the world would be too large to open: a scene has at most {MAX_TABLES} tables of a kind, and {} MiB",
            MAX_SCENE_BYTES >> 20
        );
        Err(Problem::new(
            self.folder.path.join(SCENE_FILE),
            cause,
            "lower the count, the radius or the density",
        ))
    }

    /// Creates the folder if necessary, puts the new world in it, and returns the path of its `scene.toml`.
    /// Unchanged files that only the earlier world had are removed.
    ///
    /// # Errors
    /// If a file cannot be written, or may no longer be replaced. The old world is then still intact.
    pub fn finish(mut self) -> Result<PathBuf, Problem> {
        let path = self.folder.path.join(SCENE_FILE);
        self.folder
            .add(SCENE_FILE, self.scene_text.as_str().as_bytes())?;
        self.folder.commit()?;
        Ok(path)
    }
}

fn check_triangles(path: &Path, scene: &Scene) -> Result<(), Problem> {
    let count = |solid: &Solid| match &solid.shape {
        Shape::Mesh(mesh) => mesh.triangles().len(),
        _ => 0,
    };
    let triangles: usize = scene.solids.iter().map(count).sum();
    if triangles <= MAX_TRIANGLES {
        return Ok(());
    }
    let cause = format!(
        "the mesh would have {triangles} triangles, and at most {MAX_TRIANGLES} can be opened"
    );
    Err(Problem::new(
        path,
        cause,
        "lower the radius, or the densities in the rules",
    ))
}

fn mesh_file(name: &str) -> String {
    format!("{name}.glb")
}
