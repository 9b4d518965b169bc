//! The follow camera's zones, and the keys that steer by it.

use bevy::prelude::*;
use bevy_anydown::anydown::scene::CameraZone;
use bevy_anydown::anydown::{CameraShot, Scene, Shape, Solid};
use bevy_anydown::*;

use crate::app::{TestApp, headless_with};
use crate::spawn_level;

fn floor() -> Scene {
    Scene::default()
        .ambient([0.0, -10.0, 0.0])
        .solid(Solid::new(Shape::Plane))
}

#[test]
fn a_zone_on_an_entity_sets_the_distance_and_the_lens_until_it_moves_away() {
    let mut app = headless_with(AssetPlugin::default());
    spawn_level(&mut app, floor());
    let mut shot = CameraShot::default();
    shot.distance = Some(12.0);
    shot.field_of_view = Some(30.0);
    let parent = app.spawn(Transform::from_scale(Vec3::splat(10.0)));
    let volume = CameraVolume(CameraZone::new(Shape::sphere(0.5), shot));
    app.spawn((volume, ChildOf(parent)));
    let actor = app.spawn(Actor::default());
    let lens = PerspectiveProjection {
        fov: 1.0,
        ..default()
    };
    let camera = app.spawn((FollowCamera::new(actor), Projection::from(lens)));
    let fov = |app: &App| match app.get::<Projection>(camera) {
        Projection::Perspective(lens) => lens.fov,
        _ => unreachable!(),
    };
    app.run_updates(180);
    assert!((app.get::<Transform>(camera).translation.z - 12.0).abs() < 0.01);
    assert!((fov(&app).to_degrees() - 30.0).abs() < 0.01);

    app.get_mut::<Transform>(parent).translation.x = 50.0;
    app.run_updates(180);
    assert!((app.get::<Transform>(camera).translation.z - 7.0).abs() < 0.01);
    assert_eq!(fov(&app), 1.0);
}

#[test]
fn in_a_levels_side_on_zone_the_right_key_runs_to_the_right_of_the_screen() {
    let mut app = headless_with((AssetPlugin::default(), bevy::input::InputPlugin));
    let mut shot = CameraShot::default();
    shot.side_on = Some([1.0, 0.0, 0.0].into());
    let zone = CameraZone::new(Shape::sphere(50.0), shot);
    spawn_level(&mut app, floor().camera_zone(zone));
    let actor = app.spawn(Player);
    let camera = app.spawn(FollowCamera::new(actor));
    app.run_updates(120);
    let mut keys = app.world_mut().resource_mut::<ButtonInput<KeyCode>>();
    keys.press(KeyCode::KeyD);
    app.run_updates(60);
    assert!(app.get::<Transform>(camera).forward().x < -0.999);
    let velocity = app.get::<Actor>(actor).character.velocity.to_bevy();
    assert!(velocity.abs_diff_eq(Vec3::NEG_Z * 5.0, 0.01), "{velocity}");
}
