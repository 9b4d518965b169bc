//! Spawns the parts of a level asset as entities, and keeps them in step with their root.

use anydown::field::Tier;
use anydown::space::FrameId;
use anydown::{Placement, Scene, glam};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use crate::level_frame::ScriptedMotion;
use crate::{
    CameraVolume, GravityArea, GravitySource, Ground, LaunchPad, LevelAsset, LevelFrame,
    NavigationArea, NavigationLink, PadTarget, Prop, RailPath, ToBevy, TriggerVolume, Vehicle,
    WaterVolume,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, spawn_parts)
        .add_observer(disable_parts)
        .add_observer(enable_parts);
}

/// Spawns a level's sources, areas, ground, props, triggers, water, rails, pads, camera zones, and
/// navigation areas and links as this entity's children, each with a `Name`. Each `[[frame]]` is a
/// [`LevelFrame`], and is the parent of what rides on it.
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
    pub(crate) plane_lock: Option<glam::Vec3>,
    pub(crate) tiers: Vec<Tier>,
}

/// Marks a descendant that a [`LevelRoot`] has spawned.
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
                commands.entity(entity).try_despawn();
            }
        }
        Spawner::new(root, scene, &mut commands).spawn_parts(scene);
        commands.entity(root).insert(SpawnedLevel {
            asset: handle.id(),
            ambient: scene.ambient,
            plane_lock: scene.plane_lock,
            tiers: scene.tiers.clone(),
        });
    }
}

/// Spawns the entities of one level.
struct Spawner<'a, 'w, 's> {
    root: Entity,
    /// The entity of each of the scene's frames, in their order.
    frames: Vec<(FrameId, Entity)>,
    commands: &'a mut Commands<'w, 's>,
}

impl<'a, 'w, 's> Spawner<'a, 'w, 's> {
    fn new(root: Entity, scene: &Scene, commands: &'a mut Commands<'w, 's>) -> Self {
        let frames = scene.frames.iter();
        Self {
            root,
            frames: (frames.map(|frame| (frame.id(), commands.spawn_empty().id()))).collect(),
            commands,
        }
    }

    fn spawn_parts(&mut self, scene: &Scene) {
        for (index, frame) in scene.frames.iter().enumerate() {
            let (id, entity) = self.frames[index];
            let mut placement = frame.placement.clone();
            placement.frame = None;
            let part = self.part(index, &frame.name, &mut placement);
            let transform = placement.at_time(0.0).pose.to_bevy();
            let mut entity = self.commands.entity(entity);
            entity.insert((part, transform, LevelFrame(id)));
            if let Some(vehicle) = scene.vehicles.iter().find(|vehicle| vehicle.frame() == id) {
                entity.insert(Vehicle::of(vehicle.clone()));
            } else if !placement.is_still() {
                entity.insert(ScriptedMotion::new(placement));
            }
        }
        for (index, mut source) in scene.sources.iter().cloned().enumerate() {
            let part = self.part(index, &source.name, &mut source.placement);
            self.commands.spawn((part, GravitySource(source)));
        }
        for (index, mut area) in scene.areas.iter().cloned().enumerate() {
            let part = self.part(index, &area.name, &mut area.placement);
            self.commands.spawn((part, GravityArea(area)));
        }
        for (index, body) in scene.bodies.iter().enumerate() {
            let name = Some(&*body.name).filter(|name| !name.is_empty());
            // A body is free, so it is the root's own child wherever it starts.
            let part = self.part(index, name.unwrap_or("body"), &mut Placement::default());
            let transform = body.start(0.0).pose.to_bevy();
            self.commands.spawn((part, transform, Prop(body.clone())));
        }
        for (index, mut solid) in scene.solids.iter().cloned().enumerate() {
            let part = self.part(index, &solid.name, &mut solid.placement);
            self.commands.spawn((part, Ground(solid)));
        }
        for (index, mut trigger) in scene.triggers.iter().cloned().enumerate() {
            let part = self.part(index, &trigger.tag, &mut trigger.placement);
            self.commands.spawn((part, TriggerVolume(trigger)));
        }
        for (index, mut zone) in scene.camera_zones.iter().cloned().enumerate() {
            let part = self.part(index, "camera zone", &mut zone.placement);
            self.commands.spawn((part, CameraVolume(zone)));
        }
        for (index, mut water) in scene.waters.iter().cloned().enumerate() {
            let part = self.part(index, "water", &mut water.placement);
            self.commands.spawn((part, WaterVolume(water)));
        }
        for (index, mut rail) in scene.rails.iter().cloned().enumerate() {
            let part = self.part(index, "rail", &mut rail.placement);
            self.commands.spawn((part, RailPath(rail)));
        }
        for (index, mut pad) in scene.pads.iter().cloned().enumerate() {
            let part = self.part(index, "pad", &mut pad.placement);
            let target = PadTarget(self.detach(&mut pad.target).unwrap_or(self.root));
            self.commands.spawn((part, LaunchPad(pad), target));
        }
        for (index, mut area) in scene.nav_areas.iter().cloned().enumerate() {
            let part = self.part(index, &area.name, &mut area.placement);
            self.commands.spawn((part, NavigationArea(area)));
        }
        for (index, mut link) in scene.nav_links.iter().cloned().enumerate() {
            let name = Some(&*link.name).filter(|name| !name.is_empty());
            let part = self.part(index, name.unwrap_or("link"), &mut link.placement);
            self.commands.spawn((part, NavigationLink(link)));
        }
    }

    /// Returns what every part has, and makes its `placement` relative to its parent entity.
    fn part(&self, index: usize, name: &str, placement: &mut Placement) -> impl Bundle + use<> {
        let root = self.root;
        (
            ChildOf(self.detach(placement).unwrap_or(root)),
            LevelPart { root, index },
            Name::new(name.to_owned()),
        )
    }

    /// Cuts `placement` off from the nearest frame that it rides on, and returns that frame's entity.
    fn detach(&self, placement: &mut Placement) -> Option<Entity> {
        let parent = placement.parent.as_mut()?;
        let mut frames = self.frames.iter();
        let Some(&(_, entity)) = frames.find(|(id, _)| parent.frame == Some(*id)) else {
            return self.detach(std::sync::Arc::make_mut(parent));
        };
        placement.parent = None;
        Some(entity)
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
