//! Gives each [`Ground`] and each [`Prop`] a child entity that draws it.

use std::collections::HashSet;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::scenery::SceneryBuilder;
use super::spawn::{SpawnContext, update_moving_solids};
use crate::level_root::LevelPart;
use crate::{Drawing, GravityWorld, Ground, Prop, SceneTime, SceneryPlugin};

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<SceneryPlugin>() {
        app.add_plugins(SceneryPlugin);
    }
    app.add_systems(
        PostUpdate,
        (sync_visuals, update_scene_time)
            .before(update_moving_solids)
            .before(TransformSystems::Propagate),
    );
}

/// Marks a child that draws a component of its parent, and names the component and the parent.
#[derive(Component, Clone, Copy, PartialEq, Eq, Hash)]
enum Visual {
    Ground(Entity),
    Prop(Entity),
}

/// Gives an up-to-date visual to each part that is enabled and not refused, and despawns the rest.
///
/// Visuals that are spawned in the same frame, as a level's are, share their meshes and materials.
fn sync_visuals(
    ground: Query<(Entity, Ref<Ground>, Option<&LevelPart>)>,
    props: Query<(Entity, Ref<Prop>, Option<&LevelPart>)>,
    visuals: Query<(Entity, &Visual), Allow<Disabled>>,
    world: Res<GravityWorld>,
    mut context: SpawnContext,
) {
    let is_ground_drawn =
        |entity, ground: &Ground| ground.visible && world.cache.ground_refusal(entity).is_none();
    let is_prop_drawn = |entity| !world.refused_props.contains_key(&entity);
    let mut up_to_date = HashSet::new();
    for (entity, &visual) in &visuals {
        let is_up_to_date = match visual {
            Visual::Ground(owner) => ground.get(owner).is_ok_and(|(_, ground, _)| {
                !ground.is_changed() && is_ground_drawn(owner, &ground)
            }),
            Visual::Prop(owner) => props
                .get(owner)
                .is_ok_and(|(_, prop, _)| !prop.is_changed() && is_prop_drawn(owner)),
        };
        if is_up_to_date {
            up_to_date.insert(visual);
        } else {
            context.commands.entity(entity).try_despawn();
        }
    }

    let mut new_visuals = Vec::new();
    let mut builder = SceneryBuilder::default();
    for (entity, ground, part) in &ground {
        let visual = Visual::Ground(entity);
        if is_ground_drawn(entity, &ground) && !up_to_date.contains(&visual) {
            new_visuals.push(spawn_visual(visual, part, &mut context.commands));
            builder.add(&ground, part.map_or(0, |part| part.index), None);
        }
    }
    for (entity, prop, part) in &props {
        let visual = Visual::Prop(entity);
        if is_prop_drawn(entity) && !up_to_date.contains(&visual) {
            new_visuals.push(spawn_visual(visual, part, &mut context.commands));
            builder.add(&prop.visual_solid(), 0, None);
        }
    }

    let scenery = builder.finish();
    let mut drawing = Drawing::default();
    for (instance, parent) in scenery.instances.iter().zip(new_visuals) {
        let model = &scenery.models[instance.model];
        drawing.spawn_instance(instance, model, parent, &mut context);
    }
}

/// Spawns an empty visual. Its owner and its level's root get a `Visibility` for it to inherit.
fn spawn_visual(visual: Visual, part: Option<&LevelPart>, commands: &mut Commands) -> Entity {
    let (Visual::Ground(owner) | Visual::Prop(owner)) = visual;
    if let Some(part) = part {
        commands
            .entity(part.root)
            .try_insert_if_new(Visibility::default());
    }
    commands
        .entity(owner)
        .try_insert_if_new(Visibility::default());
    commands
        .spawn((
            visual,
            Transform::IDENTITY,
            Visibility::default(),
            ChildOf(owner),
        ))
        .id()
}

fn update_scene_time(
    world: Res<GravityWorld>,
    fixed_time: Res<Time<Fixed>>,
    mut scene_time: ResMut<SceneTime>,
) {
    scene_time.0 = world.interpolated_time(&fixed_time);
}
