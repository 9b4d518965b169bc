//! Actors among one another, and the choice of controller.

use bevy_anydown::anydown::actor::Authority;
use bevy_anydown::anydown::collision::Groups;

use super::*;

fn facing_origin(z: f32) -> Transform {
    Transform::from_xyz(0.0, 0.0, z).looking_at(Vec3::ZERO, Vec3::Y)
}

#[test]
fn actors_block_one_another_unless_one_ignores_characters() {
    for controller in ON_FOOT {
        let mut app = with_floor();
        let [near, far] = [2.0, -2.0].map(|z| app.spawn((walking(controller), facing_origin(z))));
        app.run_updates(90);
        assert_at(feet(&app, near), [0.0, 0.0, 0.3], 0.05);
        assert_at(feet(&app, far), [0.0, 0.0, -0.3], 0.05);
        app.get_mut::<Actor>(near).character.ignores = Groups::CHARACTERS;
        app.run_updates(60);
        assert!(feet(&app, near).z < -3.0 && feet(&app, far).z > 3.0);
    }
}

#[test]
fn an_actor_that_is_only_shown_blocks_and_is_not_moved() {
    let mut app = with_floor();
    let shown = app.spawn(Actor::default());
    let walker = app.spawn((walking(ControllerKind::Walker), facing_origin(2.0)));
    app.run_updates(2);
    app.get_mut::<Actor>(shown).authority = Authority::Shown(None);
    app.run_updates(90);
    assert_at(feet(&app, shown), [0.0; 3], 1e-3);
    assert_at(feet(&app, walker), [0.0, 0.0, 0.6], 0.02);
}

#[test]
fn an_actor_stands_on_another_whose_entity_its_ground_names() {
    let mut app = with_floor();
    let carrier = app.spawn(Actor::default());
    let rider = app.spawn((Actor::default(), Transform::from_xyz(0.0, 2.5, 0.0)));
    app.run_updates(60);
    assert_at(feet(&app, rider), [0.0, 1.8, 0.0], 0.02);
    let surface = character(&app, rider).ground.unwrap().surface;
    assert_eq!(app.gravity_world().surface_entity(surface), Some(carrier));
}

#[test]
fn many_actors_step_in_parallel_as_one_does_alone() {
    let mut app = with_floor();
    let actors = Vec::from_iter((0..50_u8).map(|index| {
        let start = Transform::from_xyz(f32::from(index) * 2.0, 0.0, 0.0);
        app.spawn((walking(ControllerKind::Walker), start))
    }));
    app.run_updates(60);
    // Reaching 5 m/s at 45 m/s² loses 0.28 m.
    for (index, actor) in actors.into_iter().enumerate() {
        assert_at(feet(&app, actor), [index as f32 * 2.0, 0.0, -4.72], 0.06);
    }
}

#[test]
fn a_flyer_ignores_gravity_and_stops_at_a_wall() {
    let mut app = with_floor();
    app.spawn((
        block([20.0, 20.0, 1.0]),
        Transform::from_xyz(0.0, 0.0, -10.5),
    ));
    let flyer = app.spawn((
        walking(ControllerKind::Flyer),
        Transform::from_xyz(0.0, 5.0, 0.0),
    ));
    app.run_updates(180);
    assert_at(feet(&app, flyer), [0.0, 5.0, -9.7], 0.05);
}
