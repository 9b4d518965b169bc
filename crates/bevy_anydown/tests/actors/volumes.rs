//! Materials, water, rails and pads as components, in their entities' frames.

use std::f32::consts::FRAC_PI_2;

use bevy_anydown::anydown::collision::Material;
use bevy_anydown::anydown::motion::{MoveId, Stance};
use bevy_anydown::anydown::scene::{Pad, Rail, Water};

use super::*;

#[test]
fn a_belt_turns_and_mirrors_with_its_entity_and_keeps_its_speed() {
    let below = Transform::from_xyz(0.0, -0.5, 0.0);
    for (transform, expected) in [
        (
            below.with_rotation(Quat::from_rotation_y(FRAC_PI_2)),
            [0.0, 0.0, -2.0],
        ),
        (
            below.with_scale(Vec3::new(-1.0, 1.0, 1.0)),
            [-2.0, 0.0, 0.0],
        ),
        (below.with_scale(Vec3::new(3.0, 1.0, 1.0)), [2.0, 0.0, 0.0]),
    ] {
        let mut app = with_gravity();
        let mut material = Material::default();
        material.belt = [2.0, 0.0, 0.0].into();
        app.spawn((
            Ground(block([20.0, 1.0, 20.0]).0.material(material)),
            transform,
        ));
        let actor = app.spawn(Actor::default());
        app.run_updates(30);
        let start = feet(&app, actor);
        app.run_updates(60);
        assert_at(feet(&app, actor) - start, expected, 0.04);
    }
}

#[test]
fn an_actor_floats_in_water_that_its_entity_scales_and_raises() {
    let mut app = with_gravity();
    let pool = Transform::from_xyz(0.0, -5.0, 0.0).with_scale(Vec3::new(20.0, 10.0, 20.0));
    let water = app.spawn((WaterVolume(Water::new(Shape::cuboid([1.0; 3]))), pool));
    let actor = app.spawn((Actor::default(), Transform::from_xyz(0.0, 1.0, 0.0)));
    app.run_updates(300);
    let floating = feet(&app, actor);
    assert_eq!(character(&app, actor).stance, Stance::Swimming);
    assert!(
        (-1.7..-0.9).contains(&floating.y),
        "its head is out: {floating}"
    );
    for _ in 0..200 {
        app.get_mut::<Transform>(water).translation.y += 0.01;
        app.run_updates(1);
    }
    app.run_updates(240);
    assert_at(feet(&app, actor) - floating, [0.0, 2.0, 0.0], 0.05);
}

#[test]
fn a_rail_keeps_its_rider_while_other_rails_come_and_go() {
    let mut app = with_floor();
    let rail = || {
        RailPath(
            Rail::through([[0.0; 3], [10.0, 0.0, 0.0]])
                .unwrap()
                .speed(10.0),
        )
    };
    let far = Transform::from_xyz(0.0, 0.0, 50.0);
    let before = app.spawn((rail(), far));
    app.spawn((
        rail(),
        Transform::from_xyz(0.0, 0.3, 0.0).with_scale(Vec3::splat(3.0)),
    ));
    let after = app.spawn((rail(), far));
    let actor = app.spawn(Actor::default());
    app.run_updates(30);
    let start = feet(&app, actor);
    for other in [before, after] {
        app.world_mut().despawn(other);
        app.run_updates(60);
        assert_eq!(character(&app, actor).stance, Stance::Rail);
    }
    assert_at(feet(&app, actor) - start, [20.0, 0.0, 0.0], 0.05);
}

#[test]
fn invalid_water_is_refused() {
    let mut app = with_floor();
    let water = app.spawn(WaterVolume(Water::new(Shape::sphere(5.0)).density(-1.0)));
    app.run_updates(1);
    let refusal = app.gravity_world().refusal(water).unwrap();
    assert!(refusal.to_string().contains("density"), "{refusal}");
    assert!(app.gravity_world().level().scene.waters.is_empty());
}

#[test]
fn a_pad_lands_on_a_platform_that_a_system_moves_in_a_circle() {
    use bevy_anydown::anydown::Pose;

    let mut app = with_gravity();
    app.spawn((block([6.0, 1.0, 6.0]), Transform::from_xyz(0.0, -0.5, 0.0)));
    let on_circle =
        |tick: u32| Quat::from_rotation_y(tick as f32 * 0.005) * Vec3::new(30.0, 5.0, 0.0);
    let scaled = Transform::from_translation(on_circle(0)).with_scale(Vec3::splat(2.0));
    let platform = app.spawn((block([3.0, 1.0, 3.0]), scaled));
    let pad = Pad::new(
        Shape::sphere(0.5),
        Pose::IDENTITY,
        Pose::at([0.5, 0.5, 0.0]),
    );
    app.spawn((
        LaunchPad(pad),
        PadTarget(platform),
        Transform::from_xyz(0.0, 0.5, 0.0),
    ));
    let actor = app.spawn((Actor::default(), Transform::from_xyz(0.0, 2.0, 0.0)));

    let mut has_flown = false;
    for tick in 1..300 {
        app.get_mut::<Transform>(platform).translation = on_circle(tick);
        app.run_updates(1);
        has_flown |= character(&app, actor).moves.is_active(MoveId::Launch);
    }
    assert!(has_flown && character(&app, actor).health == 100.0);
    assert_at(feet(&app, actor) - on_circle(299), [1.0, 1.0, 0.0], 0.2);
}
