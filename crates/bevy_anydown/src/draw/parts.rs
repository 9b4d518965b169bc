//! Gives each [`Ground`], [`Prop`], [`WaterVolume`], [`RailPath`] and [`LaunchPad`] a child that draws it.

use std::marker::PhantomData;

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::scenery::{SceneryBuilder, body_solid};
use super::spawn::{SpawnContext, update_moving_solids};
use crate::level_root::LevelPart;
use crate::{
    Drawing, GravityWorld, Ground, LaunchPad, LevelFrame, Prop, RailPath, SceneTime, SceneryPlugin,
    WaterVolume,
};

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<SceneryPlugin>() {
        app.add_plugins(SceneryPlugin);
    }
    app.add_observer(make_frame_visible).add_systems(
        PostUpdate,
        (
            sync_visuals::<Ground>,
            sync_visuals::<Prop>,
            sync_visuals::<WaterVolume>,
            sync_visuals::<RailPath>,
            sync_visuals::<LaunchPad>,
            update_scene_time,
        )
            .before(update_moving_solids)
            .before(TransformSystems::Propagate),
    );
}

/// Gives a frame a `Visibility`, for its parts to inherit.
fn make_frame_visible(added: On<Add, LevelFrame>, mut commands: Commands) {
    let mut frame = commands.entity(added.entity);
    frame.try_insert_if_new(Visibility::default());
}

/// A component that is drawn.
trait Drawn: Component {
    /// Returns whether the part, which is on `entity`, is visible and has not been refused.
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool;

    /// Adds exactly one instance to `builder`. `index` is the part's index in its level.
    fn build(&self, index: usize, builder: &mut SceneryBuilder);
}

impl Drawn for Ground {
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool {
        self.visible && world.cache.solids.refusal(entity).is_none()
    }

    fn build(&self, index: usize, builder: &mut SceneryBuilder) {
        builder.add(self, index, None);
    }
}

impl Drawn for Prop {
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool {
        !world.refused_props.contains_key(&entity)
    }

    fn build(&self, _index: usize, builder: &mut SceneryBuilder) {
        builder.add(&body_solid(self), 0, None);
    }
}

impl Drawn for WaterVolume {
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool {
        world.cache.waters.get(entity).is_some()
    }

    fn build(&self, _index: usize, builder: &mut SceneryBuilder) {
        builder.add_water(self);
    }
}

impl Drawn for RailPath {
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool {
        world.cache.rails.get(entity).is_some()
    }

    fn build(&self, _index: usize, builder: &mut SceneryBuilder) {
        builder.add_rail(self);
    }
}

impl Drawn for LaunchPad {
    fn is_drawn(&self, entity: Entity, world: &GravityWorld) -> bool {
        world.cache.pads.get(entity).is_some()
    }

    fn build(&self, _index: usize, builder: &mut SceneryBuilder) {
        builder.add_pad(self);
    }
}

/// Marks a child that draws the component `C` of its parent.
#[derive(Component)]
struct Visual<C: Drawn> {
    owner: Entity,
    component: PhantomData<C>,
}

/// Gives an up-to-date visual to each part that is enabled and not refused, and despawns the rest.
///
/// Visuals that are spawned in the same frame, as a level's are, share their meshes and materials.
fn sync_visuals<C: Drawn>(
    parts: Query<(Entity, Ref<C>, Option<&LevelPart>)>,
    visuals: Query<(Entity, &Visual<C>), Allow<Disabled>>,
    world: Res<GravityWorld>,
    mut context: SpawnContext,
) {
    let mut up_to_date = EntityHashSet::new();
    for (entity, visual) in &visuals {
        let is_up_to_date = parts
            .get(visual.owner)
            .is_ok_and(|(owner, part, _)| !part.is_changed() && part.is_drawn(owner, &world));
        if is_up_to_date {
            up_to_date.insert(visual.owner);
        } else {
            context.commands.entity(entity).try_despawn();
        }
    }

    let mut new_visuals = Vec::new();
    let mut builder = SceneryBuilder::default();
    for (entity, part, level_part) in &parts {
        if !up_to_date.contains(&entity) && part.is_drawn(entity, &world) {
            new_visuals.push(spawn_visual::<C>(entity, level_part, &mut context.commands));
            part.build(level_part.map_or(0, |part| part.index), &mut builder);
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
fn spawn_visual<C: Drawn>(
    owner: Entity,
    part: Option<&LevelPart>,
    commands: &mut Commands,
) -> Entity {
    if let Some(part) = part {
        commands
            .entity(part.root)
            .try_insert_if_new(Visibility::default());
    }
    commands
        .entity(owner)
        .try_insert_if_new(Visibility::default());
    let visual = Visual::<C> {
        owner,
        component: PhantomData,
    };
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
