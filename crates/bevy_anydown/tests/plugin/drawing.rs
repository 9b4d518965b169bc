//! Where things are drawn: interpolation, parenting, and the meshes of a level's parts.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::anydown::{Pose, Scene, Shape, Solid};
use bevy_anydown::*;

use crate::app::{TestApp, headless};
use crate::spawn_level;

fn drawn_position(app: &App, entity: Entity) -> Vec3 {
    app.get::<GlobalTransform>(entity).translation()
}

#[test]
fn ground_that_moves_in_fixed_update_is_drawn_in_step_with_its_rider() {
    /// The speed of the ground, in metres per second.
    const SPEED: f32 = 6.0;
    for moves_parent in [false, true] {
        let mut app = headless();
        app.set_ambient(Vec3::NEG_Y * 10.0);
        let ship = app.spawn(Transform::default());
        let deck = Ground(Solid::new(Shape::cuboid([9.0, 1.0, 9.0])));
        let deck = app.spawn((deck, Transform::from_xyz(0.0, -0.5, 0.0), ChildOf(ship)));
        let mover = if moves_parent { ship } else { deck };
        let mast = app.spawn((Transform::default(), ChildOf(mover)));
        let actor = app.spawn(Actor::default());
        app.run_updates(5);
        app.add_systems(FixedUpdate, move |mut transforms: Query<&mut Transform>| {
            transforms.get_mut(mover).unwrap().translation.x += SPEED / 60.0;
        });
        let start = app.gravity_world().time();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 144,
        ));
        app.run_updates(10);
        for _ in 0..144 {
            let before = drawn_position(&app, deck).x;
            app.run_updates(1);
            let [deck, mast, actor] =
                [deck, mast, actor].map(|entity| drawn_position(&app, entity).x);
            assert!(
                (deck - before - SPEED / 144.0).abs() < 1e-3,
                "from {before} to {deck}"
            );
            assert!(
                (deck - actor).abs() < 1e-3 && (deck - mast).abs() < 1e-4,
                "{deck}, {mast}, {actor}"
            );
        }
        let seconds = app.gravity_world().time() - start;
        let game_x = app.get::<Transform>(mover).translation.x;
        assert!(
            (game_x - SPEED * seconds as f32).abs() < 1e-3,
            "the game's own transform is untouched"
        );
    }
}

/// Creates an app with meshes and materials, but no window or graphics device.
#[cfg(feature = "draw")]
fn with_drawing() -> App {
    use bevy::render::RenderPlugin;
    use bevy::render::settings::WgpuSettings;

    let no_device = RenderPlugin {
        render_creation: WgpuSettings {
            backends: None,
            ..default()
        }
        .into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(no_device)
        .disable::<bevy::winit::WinitPlugin>()
        .disable::<bevy::log::LogPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, AnydownPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        Time::<Fixed>::default().timestep(),
    ));
    app.finish();
    app.cleanup();
    app
}

#[cfg(feature = "draw")]
#[test]
fn a_levels_child_is_drawn_where_it_is_for_as_long_as_it_is_there() {
    let rock = Shape::hull([
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
    ])
    .unwrap();
    let mut scene = Scene::default();
    for (name, x) in [("door", 0.0), ("wall", 10.0), ("ivy", 20.0)] {
        let mut solid = Solid::new(rock.clone()).placed(Pose::at([x, 0.0, 0.0]));
        solid.name = name.to_owned();
        solid.collides = name != "ivy";
        scene = scene.solid(solid);
    }
    let mut app = with_drawing();
    let root = spawn_level(&mut app, scene);
    let [door, wall, ivy] = ["door", "wall", "ivy"].map(|wanted| {
        let mut names = app.world_mut().query::<(Entity, &Name)>();
        names
            .iter(app.world())
            .find(|(_, name)| name.as_str() == wanted)
            .unwrap()
            .0
    });
    // Returns the sorted X coordinates of the meshes, once changes have taken effect.
    let mesh_positions = |app: &mut App| {
        app.run_updates(3);
        let mut meshes = app
            .world_mut()
            .query_filtered::<&GlobalTransform, With<Mesh3d>>();
        let mut positions = Vec::from_iter(
            meshes
                .iter(app.world())
                .map(|transform| transform.translation().x),
        );
        positions.sort_by(f32::total_cmp);
        positions
    };
    assert_eq!(mesh_positions(&mut app), [0.0, 10.0, 20.0]);
    let mut meshes = app.world_mut().query::<&Mesh3d>();
    let distinct = std::collections::HashSet::<AssetId<Mesh>>::from_iter(
        meshes.iter(app.world()).map(|mesh| mesh.id()),
    );
    assert_eq!(distinct.len(), 1, "instances share their mesh");

    app.get_mut::<Transform>(door).translation.x = 3.0;
    assert_eq!(mesh_positions(&mut app), [3.0, 10.0, 20.0]);
    app.world_mut().despawn(ivy);
    assert_eq!(mesh_positions(&mut app), [3.0, 10.0]);
    app.get_mut::<Ground>(wall).placement.pose.position.x = 11.0;
    assert_eq!(mesh_positions(&mut app), [3.0, 11.0]);
    app.world_mut().entity_mut(door).insert(Disabled);
    assert_eq!(mesh_positions(&mut app), [11.0]);
    app.world_mut().entity_mut(door).remove::<Disabled>();
    assert_eq!(mesh_positions(&mut app), [3.0, 11.0]);
    app.world_mut().entity_mut(root).insert(Disabled);
    assert!(mesh_positions(&mut app).is_empty());
}

#[test]
fn an_actor_with_a_parent_begins_and_is_drawn_where_it_is_in_the_world() {
    let mut app = headless();
    let parent = Transform::from_xyz(100.0, 0.0, 0.0).with_scale(Vec3::splat(2.0));
    let parent = app.spawn((planet(crate::home()), parent));
    let actor = app.spawn((
        Actor::default(),
        Transform::from_xyz(0.0, 10.0, 0.0),
        ChildOf(parent),
    ));
    app.run_updates(30);
    let feet = app.get::<Actor>(actor).character.position.to_bevy();
    for position in [feet, drawn_position(&app, actor)] {
        assert!(
            position.abs_diff_eq(Vec3::new(100.0, 20.0, 0.0), 1e-3),
            "{position}"
        );
    }
}
