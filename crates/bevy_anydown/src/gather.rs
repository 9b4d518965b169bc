//! Keeps the [`GravityWorld`] up to date with the entities that have a source, an area or ground.
//!
//! Each tick:
//! 1. every such entity's frame is found, and one that has moved is taken to glide there over the tick;
//! 2. each part that is new, changed or scaled anew is scaled and checked;
//! 3. the field is made again if a source or an area has come, gone or changed, and the collision if ground has;
//! 4. the parts that have only moved are placed anew.

use std::collections::{BTreeMap, HashMap, HashSet};

use anydown::collision::{SurfaceId, World};
use anydown::{Area, Placement, Pose, Scene, Solid, Source};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::asset::{PartOf, Spawned};
use crate::frame::Frames;
use crate::scale::{Refusal, Scale};
use crate::{Actor, GravityArea, GravitySettings, GravitySource, GravityWorld, Ground, to_anydown};

/// Where an entity was at the last tick, and how it was moving.
struct Track {
    pose: Pose,
    glide: Placement,
    scale: Scale,
}

/// A component at its entity's scale, and in its entity's frame.
struct Scaled<T> {
    part: Result<T, Refusal>,
    /// None while the entity's transform is not finite.
    scale: Option<Scale>,
    /// The number of the gathering that made it.
    #[cfg_attr(
        not(feature = "avian"),
        expect(dead_code, reason = "only avian keeps anything made from it")
    )]
    version: u64,
}

/// What has been taken in from entities.
#[derive(Default)]
pub(crate) struct Gathered {
    /// How many times it has been.
    count: u64,
    tracks: HashMap<Entity, Track>,
    levels: Vec<Entity>,
    sources: BTreeMap<Entity, Scaled<Source>>,
    areas: BTreeMap<Entity, Scaled<Area>>,
    solids: BTreeMap<Entity, Scaled<Solid>>,
}

impl Gathered {
    pub(crate) fn refusal(&self, entity: Entity) -> Option<&Refusal> {
        let source = || self.sources.get(&entity)?.part.as_ref().err();
        let area = || self.areas.get(&entity)?.part.as_ref().err();
        self.ground_refusal(entity).or_else(source).or_else(area)
    }

    pub(crate) fn ground_refusal(&self, entity: Entity) -> Option<&Refusal> {
        self.solids.get(&entity)?.part.as_ref().err()
    }

    /// A number that changes whenever the entity's solid is made again.
    #[cfg(feature = "avian")]
    pub(crate) fn solid_version(&self, entity: Entity) -> Option<u64> {
        self.solids.get(&entity).map(|solid| solid.version)
    }

    /// `own`, which is in the entity's frame, in the world.
    fn placed(&self, entity: Entity, own: &Placement) -> Placement {
        self.tracks
            .get(&entity)
            .map_or_else(|| own.clone(), |track| own.within(&track.glide))
    }

    /// Returns the entities whose placement in the world has changed.
    fn track(&mut self, parts: &Parts, tick: std::ops::Range<f64>) -> HashSet<Entity> {
        let entities = HashSet::<Entity>::from_iter(parts.entities());
        self.tracks.retain(|entity, _| entities.contains(entity));
        let mut moved = HashSet::new();
        for entity in entities {
            let Some(frame) = parts.frames.of(entity) else {
                self.tracks.remove(&entity);
                continue;
            };
            let first = || Track {
                pose: frame.pose,
                glide: frame.pose.into(),
                scale: frame.scale,
            };
            let track = self.tracks.entry(entity).or_insert_with(first);
            track.scale = frame.scale;
            if track.pose != frame.pose || !track.glide.is_still() {
                track.glide = Placement::between(track.pose, frame.pose, tick.clone());
                track.pose = frame.pose;
                moved.insert(entity);
            }
        }
        moved
    }

    fn ambient(&self, parts: &Parts) -> anydown::glam::Vec3 {
        let mut ambient = to_anydown(parts.settings.ambient);
        for (entity, level) in &parts.levels {
            if let Some(track) = self.tracks.get(&entity) {
                ambient += track.pose.rotation * track.scale.direction(level.ambient);
            }
        }
        ambient
    }
}

/// The parts that are not left out, in the order of their entities.
fn usable<T>(known: &BTreeMap<Entity, Scaled<T>>) -> impl Iterator<Item = (Entity, &T)> {
    known
        .iter()
        .filter_map(|(&entity, scaled)| Some((entity, scaled.part.as_ref().ok()?)))
}

/// Makes `known` match `current`, and returns whether that changed it.
fn refresh<C: Component, T>(
    known: &mut BTreeMap<Entity, Scaled<T>>,
    current: &Query<(Entity, Ref<'static, C>)>,
    tracks: &HashMap<Entity, Track>,
    version: u64,
    make: impl Fn(&C, &Scale) -> Result<T, Refusal>,
) -> bool {
    let count = known.len();
    known.retain(|&entity, _| current.contains(entity));
    let mut has_changed = known.len() != count;
    for (entity, component) in current {
        let scale = tracks.get(&entity).map(|track| track.scale);
        let has_same_scale = |old: &Scaled<T>| match (old.scale, scale) {
            (Some(old), Some(new)) => old.is_same_as(&new),
            (old, new) => old.is_none() && new.is_none(),
        };
        let old = known.get(&entity);
        if !component.is_changed() && old.is_some_and(has_same_scale) {
            continue;
        }
        let part = scale
            .ok_or(Refusal::BadTransform)
            .and_then(|scale| make(&component, &scale));
        if let Err(refusal) = &part
            && old.and_then(|old| old.part.as_ref().err()) != Some(refusal)
        {
            report(entity, refusal);
        }
        known.insert(
            entity,
            Scaled {
                part,
                scale,
                version,
            },
        );
        has_changed = true;
    }
    has_changed
}

pub(crate) fn report(entity: Entity, refusal: &Refusal) {
    // Games make things appear by growing them from nothing, and nothing is drawn meanwhile.
    if *refusal != Refusal::ZeroScale {
        error!("{entity} is left out: {refusal}");
    }
}

/// `part`, if a scene of it alone has a meaning.
fn checked<T: Clone>(part: T, add: fn(Scene, T) -> Scene) -> Result<T, Refusal> {
    add(Scene::default(), part.clone()).field()?;
    Ok(part)
}

#[derive(SystemParam)]
pub(crate) struct Parts<'w, 's> {
    settings: Res<'w, GravitySettings>,
    levels: Query<'w, 's, (Entity, Ref<'static, Spawned>)>,
    sources: Query<'w, 's, (Entity, Ref<'static, GravitySource>)>,
    areas: Query<'w, 's, (Entity, Ref<'static, GravityArea>)>,
    ground: Query<'w, 's, (Entity, Ref<'static, Ground>)>,
    roots: Query<'w, 's, &'static PartOf>,
    frames: Frames<'w, 's>,
}

impl Parts<'_, '_> {
    fn entities(&self) -> impl Iterator<Item = Entity> {
        (self.sources.iter().map(|(entity, _)| entity))
            .chain(self.areas.iter().map(|(entity, _)| entity))
            .chain(self.ground.iter().map(|(entity, _)| entity))
            .chain(self.levels.iter().map(|(entity, _)| entity))
    }

    fn level_of(&self, entity: Entity) -> Option<Entity> {
        self.roots.get(entity).ok().map(|part| part.root)
    }
}

pub(crate) fn gather(parts: Parts, mut world: ResMut<GravityWorld>, mut actors: Query<&mut Actor>) {
    let world = &mut *world;
    let moved = world
        .gathered
        .track(&parts, world.time..world.time + world.dt);

    let Gathered {
        count,
        tracks,
        levels,
        sources,
        areas,
        solids,
    } = &mut world.gathered;
    *count += 1;
    let has_new_sources = refresh(sources, &parts.sources, tracks, *count, |source, scale| {
        checked(scale.source(source)?, Scene::source)
    });
    let has_new_areas = refresh(areas, &parts.areas, tracks, *count, |area, scale| {
        // The sources that it names are looked for when the field is made.
        let mut scaled = scale.area(area)?;
        let names = std::mem::take(&mut scaled.sources);
        scaled = checked(scaled, Scene::area)?;
        scaled.sources = names;
        Ok(scaled)
    });
    let has_new_ground = refresh(solids, &parts.ground, tracks, *count, |ground, scale| {
        checked(scale.solid(ground)?, Scene::solid)
    });
    let current_levels = Vec::from_iter(parts.levels.iter().map(|(entity, _)| entity));
    let has_new_levels =
        *levels != current_levels || parts.levels.iter().any(|(_, level)| level.is_changed());
    *levels = current_levels;

    if has_new_sources || has_new_areas || has_new_levels || parts.settings.is_changed() {
        rebuild_field(world, &parts);
    }
    if has_new_ground {
        rebuild_collision(world, &mut actors);
    }
    let ambient = world.gathered.ambient(&parts);
    if ambient != world.level.scene.ambient && world.level.field.set_ambient(ambient).is_ok() {
        world.level.scene.ambient = ambient;
    }
    if !moved.is_empty() {
        place_moved(world, &moved);
    }
}

/// A name that is taken gets its entity's after it. An area finds the sources of its own level first.
fn rebuild_field(world: &mut GravityWorld, parts: &Parts) {
    let gathered = &world.gathered;
    let mut scene = Scene::default().ambient(gathered.ambient(parts));
    scene.tiers = parts.settings.tiers.clone();
    for (_, level) in &parts.levels {
        let new = level
            .tiers
            .iter()
            .filter(|tier| scene.tiers.iter().all(|other| other.level != tier.level));
        let new = Vec::from_iter(new);
        scene.tiers.extend(new);
    }

    let mut taken = HashSet::new();
    let mut unique_names = HashMap::new();
    for (entity, own) in usable(&gathered.sources) {
        let mut source = own.clone().placed(gathered.placed(entity, &own.placement));
        if !taken.insert(&own.name) {
            source.name = format!("{} {entity}", own.name);
        }
        unique_names
            .entry((parts.level_of(entity), &own.name))
            .or_insert_with(|| source.name.clone());
        scene.sources.push(source);
    }
    for (entity, own) in usable(&gathered.areas) {
        let mut area = own.clone().placed(gathered.placed(entity, &own.placement));
        if scene.areas.iter().any(|other| other.name == own.name) {
            area.name = format!("{} {entity}", own.name);
        }
        area.sources.clear();
        for name in &own.sources {
            let unique = unique_names.get(&(parts.level_of(entity), name));
            area.sources
                .extend(unique.or(taken.get(name).copied()).cloned());
        }
        scene.areas.push(area);
    }

    let field = match scene.field() {
        Ok(field) => field,
        Err(invalid) => return error!("gravity is left as it was: {invalid}"),
    };
    let ids = scene
        .sources
        .iter()
        .filter_map(|source| field.find(&source.name));
    world.sources = usable(&gathered.sources)
        .map(|(entity, _)| entity)
        .zip(ids)
        .collect();
    world.areas = usable(&gathered.areas).map(|(entity, _)| entity).collect();
    scene.solids = std::mem::take(&mut world.level.scene.solids);
    world.level.scene = scene;
    world.level.field = field;
}

fn rebuild_collision(world: &mut GravityWorld, actors: &mut Query<&mut Actor>) {
    let gathered = &world.gathered;
    let entities = Vec::from_iter(usable(&gathered.solids).map(|(entity, _)| entity));
    let old_entities = std::mem::replace(&mut world.solids, entities);
    let placed = |(entity, own): (Entity, &Solid)| {
        own.clone().placed(gathered.placed(entity, &own.placement))
    };
    world.level.scene.solids = usable(&gathered.solids).map(placed).collect();
    world.level.world = World::new(&world.level.scene.solids).unwrap_or_default();
    world.revision += 1;

    // A surface is an index into the solids, which have been numbered anew. Avian's surfaces are never that small.
    for mut actor in actors {
        let Some(ground) = &mut actor.character.ground else {
            continue;
        };
        let Some(entity) = usize::try_from(ground.surface.0)
            .ok()
            .and_then(|old| old_entities.get(old))
        else {
            continue;
        };
        ground.surface = SurfaceId(
            world
                .solids
                .binary_search(entity)
                .map_or(u64::MAX, |new| new as u64),
        );
    }
}

fn place_moved(world: &mut GravityWorld, moved: &HashSet<Entity>) {
    let GravityWorld {
        level,
        gathered,
        sources,
        areas,
        solids,
        ..
    } = world;
    let check = |entity: Entity, fault: Option<anydown::Invalid>| {
        if let Some(invalid) = fault {
            error!("{entity} is left where it was: {invalid}");
        }
    };
    for (index, &(entity, id)) in sources
        .iter()
        .enumerate()
        .filter(|(_, (entity, _))| moved.contains(entity))
    {
        let Some(Scaled { part: Ok(own), .. }) = gathered.sources.get(&entity) else {
            continue;
        };
        let placement = gathered.placed(entity, &own.placement);
        check(entity, level.field.place(id, placement.clone()).err());
        level.scene.sources[index].placement = placement;
    }
    for (index, &entity) in areas
        .iter()
        .enumerate()
        .filter(|(_, entity)| moved.contains(*entity))
    {
        let Some(Scaled { part: Ok(own), .. }) = gathered.areas.get(&entity) else {
            continue;
        };
        let area = &mut level.scene.areas[index];
        area.placement = gathered.placed(entity, &own.placement);
        check(
            entity,
            level
                .field
                .place_area(&area.name, area.placement.clone())
                .err(),
        );
    }
    for (index, &entity) in solids
        .iter()
        .enumerate()
        .filter(|(_, entity)| moved.contains(*entity))
    {
        let Some(Scaled { part: Ok(own), .. }) = gathered.solids.get(&entity) else {
            continue;
        };
        check(
            entity,
            level
                .place_solid(index, gathered.placed(entity, &own.placement))
                .err(),
        );
    }
}
