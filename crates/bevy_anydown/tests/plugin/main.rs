//! The plugin in an app with no window.

#[path = "../app/mod.rs"]
mod app;
mod disabling;
mod picture;
mod scale;

use std::path::Path;

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Input, Stance};
use bevy_anydown::anydown::{Area, Scene, Shape, Source};
use bevy_anydown::*;

use crate::app::{headless, run};

fn gravity(app: &App, point: Vec3) -> Vec3 {
    app.world().resource::<GravityWorld>().gravity(point)
}

fn home() -> Source {
    Source::new("home", Shape::sphere(10.0)).strength(10.0)
}

/// Spawns `scene` as a level, and returns its root once its parts are there.
fn with_level(app: &mut App, scene: Scene) -> Entity {
    let level = app
        .world_mut()
        .resource_mut::<Assets<LevelAsset>>()
        .add(scene);
    let root = app.world_mut().spawn(LevelRoot(level)).id();
    run(app, 2);
    root
}

#[test]
fn a_source_follows_its_entitys_parent_and_its_component_until_it_is_gone() {
    let mut app = headless(|_| ());
    let parent = app
        .world_mut()
        .spawn(Transform::from_rotation(Quat::from_rotation_z(
            90_f32.to_radians(),
        )))
        .id();
    let source = app
        .world_mut()
        .spawn((
            GravitySource(home()),
            Transform::from_xyz(30.0, 0.0, 0.0),
            ChildOf(parent),
        ))
        .id();
    // One that has no meaning is left out, and one of the same name is not.
    app.world_mut().spawn(GravitySource(home().mass(-1.0)));
    app.world_mut().spawn((
        GravitySource(home().strength(1.0)),
        Transform::from_xyz(0.0, 0.0, 500.0),
    ));
    let expect = |app: &mut App, expected: Vec3| {
        run(app, 1);
        assert!(
            gravity(app, Vec3::ZERO).abs_diff_eq(expected, 1e-3),
            "{}",
            gravity(app, Vec3::ZERO)
        );
    };
    expect(&mut app, Vec3::Y * 10.0);
    app.world_mut()
        .get_mut::<Transform>(parent)
        .unwrap()
        .rotation = Quat::IDENTITY;
    expect(&mut app, Vec3::X * 10.0);
    app.world_mut()
        .get_mut::<GravitySource>(source)
        .unwrap()
        .strength = 4.0;
    expect(&mut app, Vec3::X * 4.0);
    let area = app
        .world_mut()
        .spawn(GravityArea(Area::weightless("void", Shape::sphere(2.0))))
        .id();
    expect(&mut app, Vec3::ZERO);
    app.world_mut()
        .get_mut::<Transform>(area)
        .unwrap()
        .translation
        .y = 3.0;
    expect(&mut app, Vec3::X * 4.0);
    app.world_mut().despawn(source);
    expect(&mut app, Vec3::Z);
}

#[test]
fn an_actor_rides_a_planet_that_the_game_moves_and_its_camera_keeps_behind_it() {
    let mut app = headless(|_| ());
    let ground = app.world_mut().spawn(planet(home())).id();
    let actor = app
        .world_mut()
        .spawn((Actor::default(), Transform::from_xyz(0.0, 10.0, 0.0)))
        .id();
    let camera = app.world_mut().spawn(FollowCamera::new(actor)).id();
    run(&mut app, 5);
    for _ in 0..120 {
        let mut transform = app.world_mut().get_mut::<Transform>(ground).unwrap();
        transform.translation.z += 0.1;
        transform.rotate_z(0.75_f32.to_radians());
        run(&mut app, 1);
        assert_eq!(
            app.world().get::<Actor>(actor).unwrap().character.stance,
            Stance::Grounded
        );
    }
    run(&mut app, 60);
    let [feet, eye] = [actor, camera].map(|entity| *app.world().get::<Transform>(entity).unwrap());
    assert!(
        feet.translation
            .abs_diff_eq(Vec3::new(-10.0, 0.0, 12.0), 0.02)
            && feet.up().x < -0.999,
        "{feet:?}"
    );
    assert!(
        eye.up().x < -0.9 && (5.0..9.0).contains(&eye.translation.distance(feet.translation)),
        "{eye:?}"
    );
    // A quarter of a lap is 15.7 m, at 5 m/s.
    app.world_mut().get_mut::<Actor>(actor).unwrap().input = Input::default().moving([0.0, 1.0]);
    run(&mut app, 198);
    assert!(app.world().get::<Transform>(actor).unwrap().up().z < -0.99);
}

#[test]
fn keys_move_a_player() {
    let mut app = headless(|app| _ = app.add_plugins(bevy::input::InputPlugin));
    app.world_mut().spawn(planet(home()));
    let player = app
        .world_mut()
        .spawn((Player, Transform::from_xyz(0.0, 10.0, 0.0)))
        .id();
    app.world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::KeyD);
    run(&mut app, 60);
    assert!((4.0..5.0).contains(&app.world().get::<Transform>(player).unwrap().translation.x));
}

#[track_caller]
fn wait_until(app: &mut App, is_so: impl Fn(&App) -> bool) {
    let step = |_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        run(app, 1);
        is_so(app)
    };
    assert!((0..12_000).any(step), "it never happened");
}

#[test]
fn a_level_loads_with_the_files_that_it_names_reloads_and_outlasts_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let scene = "[[source]]\nname = 'slab'\nstrength = 3\nshape = { type = 'mesh', file = '../slab é.obj' }";
    std::fs::create_dir(folder.path().join("levels")).unwrap();
    write("levels/one.toml", scene);
    write(
        "slab é.obj",
        "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4",
    );
    let file_path = folder.path().to_string_lossy().into_owned();
    let mut app = headless(|app| {
        _ = app.add_plugins(AssetPlugin {
            file_path,
            ..default()
        })
    });
    let assets = app.world().resource::<AssetServer>().clone();
    let level = assets.load::<LevelAsset>(Path::new("levels/one.toml"));
    app.world_mut().spawn((
        LevelRoot(level.clone()),
        Transform::from_xyz(0.0, 20.0, 0.0),
    ));
    wait_until(&mut app, |app| gravity(app, Vec3::ZERO) == Vec3::Y * 3.0);

    write("levels/one.toml", &scene.replace('3', "5"));
    assets.reload("levels/one.toml");
    wait_until(&mut app, |app| gravity(app, Vec3::ZERO) == Vec3::Y * 5.0);
    assert_eq!(
        app.world()
            .resource::<GravityWorld>()
            .level()
            .scene
            .solids
            .len(),
        1
    );

    write("levels/one.toml", &scene.replace("strength", "strenght"));
    assets.reload("levels/one.toml");
    wait_until(
        &mut app,
        |_| matches!(assets.load_state(&level), LoadState::Failed(error) if error.to_string().contains("one.toml:3:1")),
    );
    assert_eq!(gravity(&app, Vec3::ZERO), Vec3::Y * 5.0);
}
