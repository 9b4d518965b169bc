//! Spawns the mesh and light entities of a [`Scenery`], spread over several frames if it is paced.

use anydown::Placement;
use bevy::camera::visibility::VisibilityRange;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::material::MaterialCache;
use super::pattern::GroundMaterial;
use super::scenery::{Instance, Surface};
use crate::{CurrentLevel, FramePoses, Scenery, ToBevy};

/// A surface that glows at least this much casts no shadow.
const MIN_SHADOWLESS_GLOW: f32 = 1.0;
/// A solid that glows at least this much also gets a point light.
const MIN_LIGHT_GLOW: f32 = 3.0;
/// The intensity of such a light, in lumens, for a glow of one and a radius of one metre.
const LIGHT_INTENSITY: f32 = 400_000.0;
/// The range of such a light, in multiples of the solid's radius.
const LIGHT_RANGE: f32 = 14.0;
/// The number of new vertices that take about as long to upload as one entity takes to spawn.
const VERTICES_PER_ENTITY: usize = 200;

/// The scene time at which moving solids are drawn, in seconds.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct SceneTime(pub f64);

/// Marks the entity that draws the loose body with this index in the scene.
///
/// Keep its `Transform` up to date from your own physics.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseBody(pub usize);

/// Marks the [`Scenery`] that draws the [`CurrentLevel`].
#[derive(Component)]
pub(crate) struct CurrentLevelScenery;

/// Marks the entity that draws a moving solid, and holds the solid's motion.
#[derive(Component)]
pub(crate) struct MovingSolid(Placement);

/// The progress of spawning a [`Scenery`]. It is removed once everything has been spawned.
#[derive(Component, Debug, Default)]
pub struct Drawing {
    /// The index of the next instance to spawn.
    next_instance: usize,
    /// The mesh of each surface of each model that has been uploaded, indexed by model.
    meshes: Vec<Vec<Handle<Mesh>>>,
    materials: MaterialCache,
}

/// The commands and asset stores that spawning needs.
#[derive(SystemParam)]
pub(crate) struct SpawnContext<'w, 's> {
    pub(super) commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<GroundMaterial>>,
    images: ResMut<'w, Assets<Image>>,
}

impl Drawing {
    /// Spawns `instance` of `model` under `root`. Returns about how much work that took, in entities.
    pub(super) fn spawn_instance(
        &mut self,
        instance: &Instance,
        model: &[Surface],
        root: Entity,
        context: &mut SpawnContext,
    ) -> usize {
        let mut work = model.len();
        // Models are numbered in order of first use, so a new one is always the next in `meshes`.
        if instance.model == self.meshes.len() {
            let mut handles = Vec::new();
            for surface in model {
                work += surface.mesh.count_vertices() / VERTICES_PER_ENTITY;
                handles.push(context.meshes.add(surface.mesh.clone()));
            }
            self.meshes.push(handles);
        }

        let mut parent = root;
        let mut transform = instance.placement.at_time(0.0).pose.to_bevy();
        // The surfaces of something that moves share a parent, so that one `Transform` moves them all.
        if instance.body.is_some() || can_move(&instance.placement) {
            let mut group =
                context
                    .commands
                    .spawn((transform, Visibility::default(), ChildOf(root)));
            match instance.body {
                Some(index) => group.insert(LooseBody(index)),
                None => group.insert(MovingSolid(instance.placement.clone())),
            };
            parent = group.id();
            transform = Transform::IDENTITY;
        }

        let look = &instance.look;
        for (surface, mesh) in model.iter().zip(&self.meshes[instance.model]) {
            let material = self.materials.material(
                instance,
                surface,
                &mut context.materials,
                &mut context.images,
            );
            let range = VisibilityRange::abrupt(look.draw_from, look.draw_to.unwrap_or(f32::MAX));
            let is_shadowless = look.glow + surface.glow >= MIN_SHADOWLESS_GLOW
                || instance.is_huge()
                || instance.finish.is_translucent();
            context
                .commands
                .spawn((
                    Mesh3d(mesh.clone()),
                    MeshMaterial3d(material),
                    transform,
                    ChildOf(parent),
                ))
                .insert_if(NotShadowCaster, || is_shadowless)
                .insert_if(range, || look.draw_from > 0.0 || look.draw_to.is_some());
        }
        if look.glow >= MIN_LIGHT_GLOW && instance.bounds.is_finite() {
            let center = Transform::from_translation(instance.bounds.center().to_bevy());
            context
                .commands
                .spawn((point_light(instance), transform * center, ChildOf(parent)));
        }
        work
    }
}

/// Returns whether a placement has a motion, or rides on a frame that a game may move.
fn can_move(placement: &Placement) -> bool {
    !placement.is_still()
        || placement.frame.is_some()
        || placement.parent.as_deref().is_some_and(can_move)
}

/// Returns the light of a glowing solid, whose intensity is in proportion to the area that glows.
fn point_light(instance: &Instance) -> PointLight {
    let radius = instance.bounds.size().min_element() * 0.5;
    PointLight {
        color: instance.color,
        intensity: instance.look.glow * radius * radius * LIGHT_INTENSITY,
        range: radius * LIGHT_RANGE,
        ..default()
    }
}

/// Replaces the scenery of the previous [`CurrentLevel`] with that of the new one.
pub(crate) fn respawn_current_level(
    current: Res<CurrentLevel>,
    old_scenery: Query<Entity, With<CurrentLevelScenery>>,
    mut commands: Commands,
) {
    for entity in &old_scenery {
        commands.entity(entity).despawn();
    }
    commands.spawn((CurrentLevelScenery, current.scenery.clone()));
}

/// Continues spawning each unfinished [`Scenery`], until this frame's work reaches its budget.
pub(crate) fn spawn_pending(
    mut unfinished: Query<(Entity, &Scenery, &mut Drawing)>,
    mut context: SpawnContext,
) {
    let mut work = 0;
    for (root, scenery, mut drawing) in &mut unfinished {
        while work < scenery.spawn_budget
            && let Some(instance) = scenery.instances.get(drawing.next_instance)
        {
            let model = &scenery.models[instance.model];
            work += drawing.spawn_instance(instance, model, root, &mut context);
            drawing.next_instance += 1;
        }
        if drawing.next_instance == scenery.instances.len() {
            context.commands.entity(root).remove::<Drawing>();
        }
    }
}

/// Puts each moving solid where it is at the [`SceneTime`].
pub(crate) fn update_moving_solids(
    time: Res<SceneTime>,
    frames: Res<FramePoses>,
    mut solids: Query<(&MovingSolid, &mut Transform)>,
) {
    for (MovingSolid(placement), mut transform) in &mut solids {
        transform.set_if_neq(frames.pose_of(placement, time.0).to_bevy());
    }
}
