//! The plugin in an app with no window.

#[path = "../actors/mod.rs"]
mod actors;
#[path = "../app/mod.rs"]
mod app;
mod camera;
mod disabling;
mod drawing;
mod navigation;
mod scale;

use std::path::Path;
use std::time::Duration;

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Input, Stance};
use bevy_anydown::anydown::{Area, Scene, Shape, Source};
use bevy_anydown::*;

use crate::app::{
    TestApp, headless as new_app, headless, headless_with as new_app_with, headless_with,
};

fn gravity(app: &App, point: Vec3) -> Vec3 {
    app.gravity_world().gravity(point)
}

fn home() -> Source {
    Source::new("home", Shape::sphere(10.0)).strength(10.0)
}

/// Spawns `scene` as a level, and returns its root once its parts are there.
fn spawn_level(app: &mut App, scene: Scene) -> Entity {
    let level = app
        .world_mut()
        .resource_mut::<Assets<LevelAsset>>()
        .add(scene);
    let root = app.spawn(LevelRoot(level));
    app.run_updates(2);
    root
}

#[test]
fn a_source_follows_its_entitys_parent_and_its_component_until_it_is_gone() {
    let mut app = headless();
    let parent = app.spawn(Transform::from_rotation(Quat::from_rotation_z(
        90_f32.to_radians(),
    )));
    let source = app.spawn((
        GravitySource(home()),
        Transform::from_xyz(30.0, 0.0, 0.0),
        ChildOf(parent),
    ));
    // An invalid source is left out, but one that merely has the same name is not.
    app.spawn(GravitySource(home().mass(-1.0)));
    app.spawn((
        GravitySource(home().strength(1.0)),
        Transform::from_xyz(0.0, 0.0, 500.0),
    ));
    let assert_gravity = |app: &mut App, expected: Vec3| {
        app.run_updates(1);
        assert!(
            gravity(app, Vec3::ZERO).abs_diff_eq(expected, 1e-3),
            "{}",
            gravity(app, Vec3::ZERO)
        );
    };
    assert_gravity(&mut app, Vec3::Y * 10.0);
    app.get_mut::<Transform>(parent).rotation = Quat::IDENTITY;
    assert_gravity(&mut app, Vec3::X * 10.0);
    app.get_mut::<GravitySource>(source).strength = 4.0;
    assert_gravity(&mut app, Vec3::X * 4.0);
    let area = app.spawn(GravityArea(Area::weightless("void", Shape::sphere(2.0))));
    assert_gravity(&mut app, Vec3::ZERO);
    app.get_mut::<Transform>(area).translation.y = 3.0;
    assert_gravity(&mut app, Vec3::X * 4.0);
    app.world_mut().despawn(source);
    assert_gravity(&mut app, Vec3::Z);
}

#[test]
fn an_actor_rides_a_planet_that_the_game_moves_and_its_camera_keeps_behind_it() {
    let mut app = headless();
    let ground = app.spawn(planet(home()));
    let actor = app.spawn((Actor::default(), Transform::from_xyz(0.0, 10.0, 0.0)));
    let camera = app.spawn(FollowCamera::new(actor));
    app.run_updates(5);
    for _ in 0..120 {
        let mut transform = app.get_mut::<Transform>(ground);
        transform.translation.z += 0.1;
        transform.rotate_z(0.75_f32.to_radians());
        app.run_updates(1);
        assert_eq!(app.get::<Actor>(actor).character.stance, Stance::Grounded);
    }
    app.run_updates(60);
    let [feet, eye] = [actor, camera].map(|entity| *app.get::<Transform>(entity));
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
    app.get_mut::<Actor>(actor).input = Input::default().moving([0.0, 1.0]);
    app.run_updates(198);
    assert!(app.get::<Transform>(actor).up().z < -0.99);
}

#[test]
fn keys_move_a_player() {
    let mut app = headless_with(bevy::input::InputPlugin);
    app.spawn(planet(home()));
    let player = app.spawn((Player, Transform::from_xyz(0.0, 10.0, 0.0)));
    app.world_mut()
        .resource_mut::<ButtonInput<KeyCode>>()
        .press(KeyCode::KeyD);
    app.run_updates(60);
    assert!((4.0..5.0).contains(&app.get::<Transform>(player).translation.x));
}

/// Updates the app until `condition` holds, while assets load on other threads.
#[track_caller]
fn wait_until(app: &mut App, condition: impl Fn(&App) -> bool) {
    const POLL_INTERVAL: Duration = Duration::from_millis(5);
    const MAX_POLLS: u32 = 12_000;
    for _ in 0..MAX_POLLS {
        std::thread::sleep(POLL_INTERVAL);
        app.run_updates(1);
        if condition(app) {
            return;
        }
    }
    panic!("timed out");
}

#[test]
fn a_level_loads_with_the_files_that_it_names_reloads_and_survives_a_failed_reload() {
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
    let mut app = headless_with(AssetPlugin {
        file_path,
        ..default()
    });
    let assets = app.world().resource::<AssetServer>().clone();
    let level = assets.load::<LevelAsset>(Path::new("levels/one.toml"));
    app.spawn((
        LevelRoot(level.clone()),
        Transform::from_xyz(0.0, 20.0, 0.0),
    ));
    wait_until(&mut app, |app| gravity(app, Vec3::ZERO) == Vec3::Y * 3.0);

    write("levels/one.toml", &scene.replace('3', "5"));
    assets.reload("levels/one.toml");
    wait_until(&mut app, |app| gravity(app, Vec3::ZERO) == Vec3::Y * 5.0);
    assert_eq!(app.gravity_world().level().solids().count(), 1);

    write("levels/one.toml", &scene.replace("strength", "strenght"));
    assets.reload("levels/one.toml");
    wait_until(&mut app, |_| match assets.load_state(&level) {
        LoadState::Failed(error) => error.to_string().contains("one.toml:3:1"),
        _ => false,
    });
    assert_eq!(gravity(&app, Vec3::ZERO), Vec3::Y * 5.0);
}
