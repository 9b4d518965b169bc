//! Spawns the parts of a level asset as entities, and keeps them in step with their root.

use anydown::field::Tier;
use anydown::glam;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::{
    GravityArea, GravitySource, Ground, LevelAsset, Prop, RailPath, ToBevy, TriggerVolume,
    WaterVolume,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, spawn_parts)
        .add_observer(disable_parts)
        .add_observer(enable_parts);
}

/// Spawns a level's sources, areas, ground, props, triggers, water and rails as this entity's
/// children, each with a `Name`.
///
/// The children are spawned again when the level reloads. Each is drawn separately, so it can be
/// moved, changed or despawned. Disabling the root disables them all.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// Marks a [`LevelRoot`] whose parts have been spawned, and holds the level-wide gravity settings.
#[derive(Component)]
pub(crate) struct SpawnedLevel {
    asset: AssetId<LevelAsset>,
    pub(crate) ambient: glam::Vec3,
    pub(crate) tiers: Vec<Tier>,
}

/// Marks a child that a [`LevelRoot`] has spawned.
#[derive(Component)]
pub(crate) struct LevelPart {
    pub(crate) root: Entity,
    /// The part's index among the scene's parts of its kind, which selects its default colour.
    #[cfg_attr(
        not(feature = "draw"),
        expect(dead_code, reason = "only drawing needs it")
    )]
    pub(crate) index: usize,
}

/// Marks a part that is disabled only because its root is.
#[derive(Component)]
struct DisabledWithRoot;

/// Replaces the parts of each root whose level has just been loaded, modified or swapped.
fn spawn_parts(
    roots: Query<(Entity, &LevelRoot, Option<&SpawnedLevel>)>,
    parts: Query<(Entity, &LevelPart), Allow<Disabled>>,
    levels: Res<Assets<LevelAsset>>,
    mut asset_events: MessageReader<AssetEvent<LevelAsset>>,
    mut commands: Commands,
) {
    let asset_events = Vec::from_iter(asset_events.read());
    for (root, LevelRoot(handle), spawned) in &roots {
        let is_up_to_date = spawned.is_some_and(|spawned| spawned.asset == handle.id())
            && !asset_events.iter().any(|event| event.is_modified(handle));
        if is_up_to_date {
            continue;
        }
        let Some(LevelAsset { scene }) = levels.get(handle) else {
            continue;
        };
        for (entity, part) in &parts {
            if part.root == root {
                commands.entity(entity).despawn();
            }
        }
        let part = |index: usize, name: &str| {
            (
                ChildOf(root),
                LevelPart { root, index },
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
        for (index, trigger) in scene.triggers.iter().enumerate() {
            commands.spawn((part(index, &trigger.tag), TriggerVolume(trigger.clone())));
        }
        for (index, water) in scene.waters.iter().enumerate() {
            commands.spawn((part(index, "water"), WaterVolume(water.clone())));
        }
        for (index, rail) in scene.rails.iter().enumerate() {
            commands.spawn((part(index, "rail"), RailPath(rail.clone())));
        }
        commands.entity(root).insert(SpawnedLevel {
            asset: handle.id(),
            ambient: scene.ambient,
            tiers: scene.tiers.clone(),
        });
    }
}

/// Disables a root's parts with it, because Bevy does not propagate `Disabled` to children.
fn disable_parts(
    added: On<Add, Disabled>,
    roots: Query<(), (With<LevelRoot>, Allow<Disabled>)>,
    parts: Query<(Entity, &LevelPart)>,
    mut commands: Commands,
) {
    if !roots.contains(added.entity) {
        return;
    }
    for (entity, part) in &parts {
        if part.root == added.entity {
            commands
                .entity(entity)
                .try_insert((Disabled, DisabledWithRoot));
        }
    }
}

/// Enables the parts that [`disable_parts`] disabled, and leaves those that the game disabled.
fn enable_parts(
    removed: On<Remove, Disabled>,
    roots: Query<(), (With<LevelRoot>, Allow<Disabled>)>,
    parts: Query<(Entity, &LevelPart, &DisabledWithRoot), Allow<Disabled>>,
    mut commands: Commands,
) {
    if !roots.contains(removed.entity) {
        return;
    }
    for (entity, part, _) in &parts {
        if part.root == removed.entity {
            commands
                .entity(entity)
                .try_remove::<(Disabled, DisabledWithRoot)>();
        }
    }
}
