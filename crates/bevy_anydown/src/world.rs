//! Gathers sources, areas and ground from entities into one level.

use std::collections::{HashMap, HashSet};

use anydown::field::SourceId;
use anydown::motion::Surroundings;
use anydown::{Invalid, Level, Placement, Pose, Scene};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;

use crate::asset::{PartOf, Spawned};
use crate::convert::{ToBevy, pose_of, to_anydown};
use crate::{AnydownSystems, GravityArea, GravitySettings, GravitySource, Ground};

pub(crate) fn plugin(app: &mut App) {
    let advance = |mut world: ResMut<GravityWorld>| world.time += world.dt;
    app.init_resource::<GravitySettings>().init_resource::<GravityWorld>().add_systems(
        FixedPostUpdate,
        ((gather, follow).chain().in_set(AnydownSystems::Gather), advance.in_set(AnydownSystems::Finish)),
    );
}

/// Where an entity was at the last tick, and how it was moving.
#[derive(Clone)]
struct Track {
    pose: Pose,
    frame: Placement,
}

/// Every source, area and piece of ground as one level, and the time in it.
#[derive(Resource)]
pub struct GravityWorld {
    level: Level,
    time: f64,
    dt: f64,
    revision: u64,
    tracks: HashMap<Entity, Track>,
    /// The entities of the level's sources, areas and solids, in its order.
    sources: Vec<(Entity, SourceId)>,
    areas: Vec<Entity>,
    pub(crate) solids: Vec<Entity>,
}

impl Default for GravityWorld {
    fn default() -> Self {
        let (level, (tracks, sources, areas, solids)) =
            (Level::new(Scene::default()).expect("an empty scene has no fault"), Default::default());
        Self { level, time: 0.0, dt: 1.0 / 64.0, revision: 0, tracks, sources, areas, solids }
    }
}

impl GravityWorld {
    /// The pull at `point` now, in metres a second squared.
    pub fn gravity(&self, point: Vec3) -> Vec3 {
        self.level.field.gravity(point, self.time).to_bevy()
    }

    /// Its field and its collision: for any other query, and for navigation.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Seconds of scene time at which the next tick begins.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What a controller or a follower needs for that tick.
    pub fn surroundings(&self) -> Surroundings<'_> {
        self.level.surroundings(self.time, self.dt)
    }

    /// It goes up when ground is added, changed or removed, and not when it only moves. Navigation is then out of date.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The entity of a source that a sample names.
    pub fn entity(&self, source: SourceId) -> Option<Entity> {
        self.sources.iter().find(|(_, id)| *id == source).map(|&(entity, _)| entity)
    }

    fn placed(&self, entity: Entity, own: &Placement) -> Placement {
        self.tracks.get(&entity).map_or_else(|| own.clone(), |track| own.within(&track.frame))
    }
}

#[derive(SystemParam)]
struct Parts<'w, 's> {
    settings: Res<'w, GravitySettings>,
    levels: Query<'w, 's, (Entity, Ref<'static, Spawned>)>,
    sources: Query<'w, 's, (Entity, Ref<'static, GravitySource>, Option<&'static PartOf>)>,
    areas: Query<'w, 's, (Entity, Ref<'static, GravityArea>, Option<&'static PartOf>)>,
    ground: Query<'w, 's, (Entity, Ref<'static, Ground>)>,
    transforms: TransformHelper<'w, 's>,
}

impl Parts<'_, '_> {
    fn entities(&self) -> impl Iterator<Item = Entity> {
        let (sources, areas) = (self.sources.iter().map(|part| part.0), self.areas.iter().map(|part| part.0));
        sources
            .chain(areas)
            .chain(self.ground.iter().map(|part| part.0))
            .chain(self.levels.iter().map(|part| part.0))
    }

    fn pose(&self, entity: Entity) -> Option<Pose> {
        let transform = self.transforms.compute_global_transform(entity).ok()?.compute_transform();
        if !transform.scale.abs_diff_eq(Vec3::ONE, 1e-3) {
            warn_once!(
                "{entity} is scaled, and its gravity and ground are not: change the size of its shape instead"
            );
        }
        Some(pose_of(&transform)).filter(|pose| pose.position.is_finite() && pose.rotation.is_normalized())
    }

    /// A name that is taken gets its entity's after it. An area finds the sources of its own level first.
    fn pulls(&self, world: &GravityWorld) -> (Scene, Vec<Entity>, Vec<Entity>) {
        let (mut scene, mut names, mut taken) = (Scene::default(), HashMap::new(), HashSet::new());
        (scene.ambient, scene.tiers) = (to_anydown(self.settings.ambient), self.settings.tiers.clone());
        for (entity, level) in &self.levels {
            scene.ambient += self.pose(entity).unwrap_or_default().rotation * level.ambient;
            let new = Vec::from_iter(
                level.tiers.iter().filter(|tier| scene.tiers.iter().all(|other| other.level != tier.level)),
            );
            scene.tiers.extend(new);
        }
        let (mut sources, mut areas) = (Vec::new(), Vec::new());
        for (entity, source, level) in self.sources.iter().sort::<Entity>() {
            let mut source = source.0.clone().placed(world.placed(entity, &source.placement));
            let unique = if taken.insert(source.name.clone()) {
                source.name.clone()
            } else {
                format!("{} {entity}", source.name)
            };
            names
                .entry((level.map(|level| level.0), std::mem::replace(&mut source.name, unique.clone())))
                .or_insert(unique);
            if is_usable(entity, Scene::default().source(source.clone()).field()) {
                (_, _) = (scene.sources.push(source), sources.push(entity));
            }
        }
        for (entity, area, level) in self.areas.iter().sort::<Entity>() {
            let mut area = area.0.clone().placed(world.placed(entity, &area.placement));
            let listed = std::mem::take(&mut area.sources)
                .into_iter()
                .map(|name| names.get(&(level.map(|level| level.0), name.clone())).cloned().unwrap_or(name));
            if scene.areas.iter().any(|other| other.name == area.name) {
                area.name = format!("{} {entity}", area.name);
            }
            if is_usable(entity, Scene::default().area(area.clone()).field()) {
                area.sources =
                    listed.filter(|name| scene.sources.iter().any(|source| source.name == *name)).collect();
                (_, _) = (scene.areas.push(area), areas.push(entity));
            }
        }
        (scene, sources, areas)
    }
}

fn is_usable<T>(entity: Entity, made: Result<T, Invalid>) -> bool {
    made.inspect_err(|invalid| error!("{entity} is left out: {invalid}")).is_ok()
}

/// Makes the field again if any of its parts has changed, and the collision if any of its own has.
fn gather(
    parts: Parts,
    fixed: Res<Time<Fixed>>,
    mut world: ResMut<GravityWorld>,
    mut counts: Local<[usize; 4]>,
) {
    let (world, old) = (
        &mut *world,
        std::mem::replace(
            &mut *counts,
            [parts.levels.count(), parts.sources.count(), parts.areas.count(), parts.ground.count()],
        ),
    );
    world.dt = fixed.delta_secs_f64();
    let has_new_ground = old[3] != counts[3] || parts.ground.iter().any(|(_, ground)| ground.is_changed());
    let has_new_pulls = old[..3] != counts[..3]
        || parts.settings.is_changed()
        || parts.levels.iter().any(|(_, level)| level.is_changed())
        || parts.sources.iter().any(|(_, source, _)| source.is_changed())
        || parts.areas.iter().any(|(_, area, _)| area.is_changed());
    if !has_new_ground && !has_new_pulls {
        return;
    }
    let track = |entity: Entity| {
        Some((
            entity,
            world
                .tracks
                .get(&entity)
                .cloned()
                .or_else(|| parts.pose(entity).map(|pose| Track { pose, frame: pose.into() }))?,
        ))
    };
    world.tracks = parts.entities().filter_map(track).collect();
    let (mut scene, sources, areas) = parts.pulls(world);
    let field = scene.field().inspect_err(|invalid| error!("gravity is left as it was: {invalid}"));
    scene.solids = std::mem::take(&mut world.level.scene.solids);
    if let Ok(field) = field {
        world.sources = sources
            .into_iter()
            .zip(scene.sources.iter().filter_map(|source| field.find(&source.name)))
            .collect();
        (world.areas, world.level.field, world.level.scene) = (areas, field, scene);
    } else {
        world.level.scene.solids = scene.solids;
    }
    if has_new_ground {
        let solids = parts.ground.iter().sort::<Entity>().map(|(entity, ground)| {
            (entity, ground.0.clone().placed(world.placed(entity, &ground.placement)))
        });
        (world.solids, world.level.scene.solids) = solids
            .filter(|(entity, solid)| is_usable(*entity, Scene::default().solid(solid.clone()).field()))
            .unzip();
        world.level.world = anydown::collision::World::new(&world.level.scene.solids).unwrap_or_default();
        world.revision += 1;
    }
}

/// An entity that has moved is taken to glide there over this tick.
fn follow(parts: Parts, mut world: ResMut<GravityWorld>) {
    let (world, mut moved) = (&mut *world, HashSet::new());
    for (&entity, track) in &mut world.tracks {
        if let Some(pose) = parts.pose(entity).filter(|pose| *pose != track.pose || !track.frame.is_still()) {
            *track = Track {
                pose,
                frame: Placement::between(track.pose, pose, world.time..world.time + world.dt),
            };
            moved.insert(entity);
        }
    }
    if moved.is_empty() {
        return;
    }
    for (index, (entity, id)) in
        world.sources.clone().into_iter().enumerate().filter(|(_, (entity, _))| moved.contains(entity))
    {
        let Ok(placement) =
            parts.sources.get(entity).map(|(_, source, _)| world.placed(entity, &source.placement))
        else {
            continue;
        };
        is_usable(entity, world.level.field.place(id, placement.clone()));
        world.level.scene.sources[index].placement = placement;
    }
    for (index, entity) in
        world.areas.clone().into_iter().enumerate().filter(|(_, entity)| moved.contains(entity))
    {
        let Ok(placement) = parts.areas.get(entity).map(|(_, area, _)| world.placed(entity, &area.placement))
        else {
            continue;
        };
        let area = &mut world.level.scene.areas[index];
        is_usable(entity, world.level.field.place_area(&area.name, placement.clone()));
        area.placement = placement;
    }
    for (index, entity) in
        world.solids.clone().into_iter().enumerate().filter(|(_, entity)| moved.contains(entity))
    {
        let Ok(placement) =
            parts.ground.get(entity).map(|(_, ground)| world.placed(entity, &ground.placement))
        else {
            continue;
        };
        is_usable(entity, world.level.place_solid(index, placement));
    }
}
