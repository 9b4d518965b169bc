//! Gives the entities of a game something to be seen by.

use anydown::{Placement, Scene, Solid};
use bevy::prelude::*;

use crate::{GravityWorld, Ground, LevelAsset, LevelRoot, Prop, SceneTime, Scenery, SceneryPlugin};

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<SceneryPlugin>() {
        app.add_plugins(SceneryPlugin);
    }
    app.add_systems(
        PostUpdate,
        (draw_ground, draw_levels, keep_time).chain().before(TransformSystems::Propagate),
    );
}

/// The child that draws its parent.
#[derive(Component)]
struct Drawn;

#[derive(bevy::ecs::system::SystemParam)]
struct Easel<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    drawn: Query<'w, 's, (), With<Drawn>>,
    commands: Commands<'w, 's>,
}

impl Easel<'_, '_> {
    fn show(&mut self, entity: Entity, scene: Option<Scene>) {
        let old = self.children.relationship_sources(entity).filter(|&child| self.drawn.contains(child));
        old.for_each(|child| self.commands.entity(child).despawn());
        if let Some((scene, mut parent)) = scene.zip(self.commands.get_entity(entity).ok()) {
            parent.insert_if_new(Visibility::default()).with_child((Drawn, Scenery::new(&scene)));
        }
    }
}

fn draw_ground(
    ground: Query<(Entity, &Ground), Changed<Ground>>,
    props: Query<(Entity, &Prop), Changed<Prop>>,
    mut gone: RemovedComponents<Ground>,
    mut easel: Easel,
) {
    gone.read().for_each(|entity| easel.show(entity, None));
    for (entity, Ground(solid)) in &ground {
        easel.show(entity, solid.visible.then(|| Scene::default().solid(solid.clone())));
    }
    for (entity, Prop(body)) in &props {
        let mut solid = Solid::new(body.shape.clone()).placed(Placement::default());
        solid.look = body.look;
        easel.show(entity, Some(Scene::default().solid(solid)));
    }
}

/// A level is drawn whole, so that its solids share meshes.
fn draw_levels(
    roots: Query<(Entity, &LevelRoot), Changed<crate::asset::Spawned>>,
    levels: Res<Assets<LevelAsset>>,
    mut easel: Easel,
) {
    for (entity, root) in &roots {
        let mut scene = levels.get(&root.0).map(|level| level.scene.clone());
        scene.iter_mut().for_each(|scene| scene.bodies.clear());
        easel.show(entity, scene);
    }
}

fn keep_time(world: Res<GravityWorld>, fixed: Res<Time<Fixed>>, mut shown: ResMut<SceneTime>) {
    shown.0 = world.time() - fixed.timestep().as_secs_f64() * (1.0 - fixed.overstep_fraction_f64());
}
