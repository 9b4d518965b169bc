//! Loads scene files and glTF levels as Bevy assets.

use anydown::formats::Bundle;
use anydown::{Scene, Shape};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<LevelAsset>()
        .register_asset_loader(LevelLoader);
}

/// A scene file, glTF level, mesh or vector field, with every file that it refers to.
///
/// Load one with `assets.load::<LevelAsset>("moon.toml")`. With Bevy's `file_watcher` feature, it is
/// hot-reloaded when any of those files is saved. If the reload fails, the old level stays.
#[derive(Asset, TypePath, Clone, Debug)]
#[non_exhaustive]
pub struct LevelAsset {
    /// The level's scene. The plugin leaves its spawns and markers for your game to use.
    pub scene: Scene,
}

impl From<Scene> for LevelAsset {
    fn from(scene: Scene) -> Self {
        Self { scene }
    }
}

/// The loader of [`LevelAsset`]. It registers no file extension, so Bevy selects it by the asset's
/// type, and Bevy's own glTF loader keeps its files.
#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let file_name = context.path().path().file_name().unwrap_or_default();
        let mut bundle = Bundle::new(file_name.to_string_lossy(), bytes);
        read_dependencies(&mut bundle, context).await;
        let loaded = bundle.open()?;
        for warning in &loaded.warnings {
            warn!("{warning}");
        }
        // A cut or a blend caches its triangles, so meshing it here spares the main thread.
        for solid in &loaded.scene.solids {
            if matches!(solid.shape, Shape::Combined(_)) {
                drop(solid.surface());
            }
        }
        Ok(loaded.scene.into())
    }
}

/// Adds the files that `bundle` refers to, and those that they refer to in turn.
///
/// A file that cannot be read is skipped here. Opening the bundle reports it if it matters.
async fn read_dependencies(bundle: &mut Bundle, context: &mut LoadContext<'_>) {
    let mut unreadable = Vec::new();
    loop {
        let mut missing = bundle.missing();
        missing.retain(|name| !unreadable.contains(name));
        if missing.is_empty() {
            return;
        }
        for name in &missing {
            let path = context
                .path()
                .resolve_embed(&AssetPath::from_path_buf(name.into()));
            match context.read_asset_bytes(path).await {
                Ok(bytes) => bundle.insert(name, bytes),
                Err(_) => unreadable.push(name.clone()),
            }
        }
    }
}
