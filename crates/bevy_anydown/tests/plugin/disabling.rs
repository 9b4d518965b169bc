//! Entities with Bevy's `Disabled` component neither pull nor collide.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_anydown::anydown::space::Motion;
use bevy_anydown::anydown::{Placement, Scene, Shape, Solid};
use bevy_anydown::*;

use crate::app::{TestApp, headless, headless_with};
use crate::{gravity, home, spawn_level};

#[test]
fn swapping_disabled_between_two_planets_swaps_their_pull_and_their_ground() {
    let mut app = headless();
    let [mut enabled, mut disabled] =
        [30.0, -30.0].map(|x| app.spawn((planet(home()), Transform::from_xyz(x, 0.0, 0.0))));
    for side in [1.0, -1.0, 1.0] {
        app.world_mut().entity_mut(enabled).remove::<Disabled>();
        app.world_mut().entity_mut(disabled).insert(Disabled);
        app.run_updates(2);
        assert_eq!(gravity(&app, Vec3::ZERO), Vec3::X * 10.0 * side);
        let ground = app.gravity_world().level().world.bounds().unwrap();
        assert!((ground.center().x - 30.0 * side).abs() < 1e-3);
        std::mem::swap(&mut enabled, &mut disabled);
    }
}

#[test]
fn disabling_a_level_disables_its_parts_and_enabling_it_leaves_those_that_the_game_disabled() {
    let mut app = headless_with(AssetPlugin::default());
    let root = spawn_level(&mut app, Scene::default().planet(home()));
    let ground = app
        .world_mut()
        .query_filtered::<Entity, With<Ground>>()
        .single(app.world())
        .unwrap();
    app.world_mut().entity_mut(ground).insert(Disabled);
    app.world_mut().entity_mut(root).insert(Disabled);
    app.run_updates(2);
    assert_eq!(gravity(&app, Vec3::Y * 20.0), Vec3::ZERO);
    app.world_mut().entity_mut(root).remove::<Disabled>();
    app.run_updates(2);
    assert_eq!(gravity(&app, Vec3::Y * 20.0), Vec3::NEG_Y * 10.0);
    assert_eq!(app.gravity_world().level().solids().count(), 0);
}

#[test]
fn the_rider_of_disabled_ground_falls_straight_down() {
    for rides_first in [true, false] {
        let mut app = headless();
        app.set_ambient(Vec3::NEG_Y * 10.0);
        let still = Placement::at([0.0, -0.5, 0.0]);
        let fast =
            Placement::at([0.0, 50.0, 0.0]).moving(Motion::default().velocity([60.0, 0.0, 0.0]));
        let placements = if rides_first {
            [still, fast]
        } else {
            [fast, still]
        };
        let ground = placements.map(|placement| {
            app.spawn(Ground(
                Solid::new(Shape::cuboid([9.0, 1.0, 9.0])).placed(placement),
            ))
        });
        let actor = app.spawn(Actor::default());
        app.run_updates(10);
        app.world_mut()
            .entity_mut(ground[usize::from(!rides_first)])
            .insert(Disabled);
        app.run_updates(60);
        let feet = app.get::<Actor>(actor).character.position;
        assert!(feet.x.abs() < 1e-3 && feet.y < -4.0, "{feet}");
    }
}
