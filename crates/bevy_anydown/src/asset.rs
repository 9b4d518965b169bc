//! Scene files and glTF levels as assets.

use anydown::field::Tier;
use anydown::formats::Bundle;
use anydown::{Scene, glam};
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::{GravityArea, GravitySource, Ground, Prop, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<LevelAsset>()
        .register_asset_loader(Loader)
        .add_systems(PreUpdate, spawn);
    app.add_observer(disable_parts).add_observer(enable_parts);
}

/// A scene file, glTF level, mesh or vector field, with all that it names: `assets.load::<LevelAsset>("moon.toml")`.
///
/// With Bevy's `file_watcher` feature, it reloads when any of those files is saved. One that no longer loads leaves the old level.
#[derive(Asset, TypePath, Clone, Debug)]
#[non_exhaustive]
pub struct LevelAsset {
    /// Its spawns, markers and triggers are yours to use.
    pub scene: Scene,
}

impl From<Scene> for LevelAsset {
    fn from(scene: Scene) -> Self {
        Self { scene }
    }
}

/// Spawns a level's sources, areas, ground and props as this entity's children, each with its `Name`, and again when it reloads.
///
/// Each child is drawn where it is, so it can be moved, changed or despawned. Disabling the root disables them all.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// On a root once its level is there.
#[derive(Component)]
pub(crate) struct Spawned {
    level: AssetId<LevelAsset>,
    pub(crate) ambient: glam::Vec3,
    pub(crate) tiers: Vec<Tier>,
}

/// On each child that a root has spawned.
#[derive(Component)]
pub(crate) struct PartOf {
    pub(crate) root: Entity,
    /// Its place among the scene's parts of its kind, which picks its colour if it has none.
    #[cfg_attr(
        not(feature = "draw"),
        expect(dead_code, reason = "only drawing needs it")
    )]
    pub(crate) index: usize,
}

/// On a part that is disabled only because its root is.
#[derive(Component)]
struct DisabledWithRoot;

/// It claims no extension, so that it is chosen by the asset's type, and Bevy's own glTF loader keeps its files.
#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = LevelAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LevelAsset> {
        let (mut bytes, mut absent) = (Vec::new(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut bundle = Bundle::new(
            context
                .path()
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy(),
            bytes,
        );
        // A file may name more. Opening the bundle says which of those that are absent matter.
        while let wanted @ [_, ..] = &Vec::from_iter(
            bundle
                .missing()
                .into_iter()
                .filter(|name| !absent.contains(name)),
        )[..]
        {
            for name in wanted {
                let path = context
                    .path()
                    .resolve_embed(&AssetPath::from_path_buf(name.into()));
                match context.read_asset_bytes(path).await {
                    Ok(bytes) => bundle.insert(name, bytes),
                    Err(_) => absent.push(name.clone()),
                }
            }
        }
        let loaded = bundle.open()?;
        loaded
            .warnings
            .iter()
            .for_each(|warning| warn!("{warning}"));
        // A cut or a blend remembers its triangles, which spares the main thread the work.
        loaded
            .scene
            .solids
            .iter()
            .filter(|solid| matches!(solid.shape, anydown::Shape::Combined(_)))
            .for_each(|solid| drop(solid.surface()));
        Ok(loaded.scene.into())
    }
}

fn spawn(
    roots: Query<(Entity, &LevelRoot, Option<&Spawned>)>,
    parts: Query<(Entity, &PartOf), Allow<Disabled>>,
    levels: Res<Assets<LevelAsset>>,
    mut news: MessageReader<AssetEvent<LevelAsset>>,
    mut commands: Commands,
) {
    let news = Vec::from_iter(news.read());
    for (root, LevelRoot(handle), spawned) in &roots {
        let is_current = spawned.is_some_and(|spawned| spawned.level == handle.id())
            && !news.iter().any(|event| event.is_modified(handle));
        let Some(LevelAsset { scene }) = levels.get(handle).filter(|_| !is_current) else {
            continue;
        };
        for (old, _) in parts.iter().filter(|(_, part)| part.root == root) {
            commands.entity(old).despawn();
        }
        let part = |index: usize, name: &str| {
            (
                ChildOf(root),
                PartOf { root, index },
                Name::new(name.to_owned()),
            )
        };
        for (index, source) in scene.sources.iter().enumerate() {
            commands.spawn((part(index, &source.name), GravitySource(source.clone())));
        }
        for (index, area) in scene.areas.iter().enumerate() {
            commands.spawn((part(index, &area.name), GravityArea(area.clone())));
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            commands.spawn((part(index, "body"), body.pose.to_bevy(), Prop(body.clone())));
        }
        for (index, solid) in scene.solids.iter().enumerate() {
            commands.spawn((part(index, &solid.name), Ground(solid.clone())));
        }
        commands.entity(root).insert(Spawned {
            level: handle.id(),
            ambient: scene.ambient,
            tiers: scene.tiers.clone(),
        });
    }
}

/// Bevy's `Disabled` does not reach children by itself.
fn disable_parts(
    added: On<Add, Disabled>,
    roots: Query<(), (With<LevelRoot>, Allow<Disabled>)>,
    parts: Query<(Entity, &PartOf)>,
    mut commands: Commands,
) {
    if roots.contains(added.entity) {
        for (entity, _) in parts.iter().filter(|(_, part)| part.root == added.entity) {
            commands
                .entity(entity)
                .try_insert((Disabled, DisabledWithRoot));
        }
    }
}

fn enable_parts(
    removed: On<Remove, Disabled>,
    roots: Query<(), (With<LevelRoot>, Allow<Disabled>)>,
    parts: Query<(Entity, &PartOf, &DisabledWithRoot), Allow<Disabled>>,
    mut commands: Commands,
) {
    if roots.contains(removed.entity) {
        for (entity, ..) in parts
            .iter()
            .filter(|(_, part, _)| part.root == removed.entity)
        {
            commands
                .entity(entity)
                .try_remove::<(Disabled, DisabledWithRoot)>();
        }
    }
}
