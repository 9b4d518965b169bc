//! Vehicles as entities, with their drivers, passengers and cargo.

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Button, ControllerKind, Input, Stance};
use bevy_anydown::anydown::vehicle::{Controls, Hull, VehicleSettings};
use bevy_anydown::anydown::{Shape, Solid};
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::*;

use crate::app::TestApp;
use crate::bodies::{crate_at, position};
use crate::support::{assert_near, scene};
use crate::tables::{FLOOR, ship};
use crate::{new_app, new_app_with};

/// A level under a turned root, in which a pilot hovers a ship with a passenger and a crate aboard.
struct Flight {
    app: App,
    ship: Entity,
    pilot: Entity,
    passenger: Entity,
    cargo: Entity,
}

impl Flight {
    fn new() -> Self {
        let mut app = new_app_with(AssetPlugin::default());
        let tables = ship("position = [0, 300, 0]\nship.auto_hover = true");
        let level = scene(&format!("[[frame]]\nname = 'world'\n{FLOOR}{tables}"));
        let level = (app.world_mut().resource_mut::<Assets<LevelAsset>>()).add(level);
        let turn = Quat::from_scaled_axis(Vec3::new(0.4, 1.0, -2.0));
        app.spawn((
            LevelRoot(level),
            Transform::from_xyz(9.0, 0.0, 0.0).with_rotation(turn),
        ));
        app.run_updates(3);
        let mut ships = app.world_mut().query_filtered::<Entity, With<Vehicle>>();
        let ship = ships.single(app.world()).unwrap();
        let start = app.get::<Vehicle>(ship).state.pose.to_bevy();
        assert!(
            start
                .translation
                .distance(Vec3::X * 9.0 + turn * Vec3::Y * 300.0)
                < 0.01
        );

        let aboard = |x, y, z| start * Transform::from_xyz(x, y, z);
        let hover = || Actor::new(ControllerKind::Hover);
        let pilot = app.spawn((hover(), aboard(0.0, -1.8, -4.0)));
        let passenger = app.spawn((hover(), aboard(1.0, -1.8, 3.0)));
        let cargo = app.spawn(crate_at(Vec3::ZERO, 20.0));
        *app.get_mut::<Transform>(cargo) = aboard(-1.0, -1.3, 1.0);
        app.run_updates(30);
        let looping = Input::default().moving([0.4, -1.0]);
        app.get_mut::<Actor>(pilot).input = (looping.press(Button::Mount))
            .hold(Button::Sprint)
            .hold(Button::Rotate);
        Self {
            app,
            ship,
            pilot,
            passenger,
            cargo,
        }
    }
}

#[test]
fn a_ship_from_a_level_loops_with_its_pilot_its_passenger_and_its_cargo() {
    let Flight {
        mut app,
        ship,
        pilot,
        passenger,
        cargo,
    } = Flight::new();
    let camera = app.spawn(FollowCamera::new(pilot));
    for _ in 0..200 {
        app.update();
        let pose = app.get::<Vehicle>(ship).state.pose;
        let feet = |actor| pose.to_local(app.get::<Actor>(actor).character.position);
        assert_near(feet(pilot), [0.0, -1.8, -4.5], 1e-3);
        assert_near(feet(passenger), [1.0, -1.8, 3.0], 0.05);
        assert_near(
            pose.to_local(to_anydown(position(&app, cargo))),
            [-1.0, -1.3, 1.0],
            0.05,
        );
    }
    assert!(app.get::<Vehicle>(ship).state.velocity.length() > 30.0);
    let view = app.get::<Transform>(camera).translation;
    let distance = view.distance(app.get::<Vehicle>(ship).state.pose.position.to_bevy());
    assert!(
        (10.0..30.0).contains(&distance),
        "the camera chases the ship from outside"
    );

    app.get_mut::<Actor>(pilot).input = Input::default().press(Button::Mount);
    app.run_updates(60);
    assert_eq!(app.get::<Actor>(pilot).character.stance, Stance::Grounded);
}

#[test]
fn a_flight_continues_to_the_same_bits_after_a_rollback() {
    let Flight { mut app, .. } = Flight::new();
    for _ in 0..2 {
        let start = Snapshot::save(app.world_mut()).to_bytes();
        app.run_updates(40);
        let end = Snapshot::save(app.world_mut()).to_bytes();
        Snapshot::from_bytes(&start)
            .unwrap()
            .restore(app.world_mut())
            .unwrap();
        app.run_updates(40);
        assert!(Snapshot::save(app.world_mut()).to_bytes() == end);
    }
}

#[test]
fn a_car_that_is_spawned_by_hand_follows_its_controls_and_shoves_a_crate() {
    let mut app = new_app();
    app.set_ambient(Vec3::NEG_Y * 10.0);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    let size = [1.8, 0.6, 3.6];
    let settings = VehicleSettings::car(Hull::cuboid([0.0; 3], size).unwrap());
    let mut vehicle = Vehicle::new("car", settings).unwrap();
    let mut controls = Controls::default();
    controls.thrust.z = -0.2;
    vehicle.controls = Some(controls);
    let body = Ground(Solid::new(Shape::cuboid(size)));
    let car = app.spawn((vehicle, body, Transform::from_xyz(0.0, 0.9, 0.0)));
    let cargo = app.spawn(crate_at(Vec3::new(0.0, 0.5, -5.0), 20.0));
    app.run_updates(60);

    // It takes 5/18 s to reach a fifth of 25 m/s.
    let expected = Vec3::new(0.0, 0.9, -5.0 + 25.0 / 36.0);
    assert!(app.get::<Transform>(car).translation.distance(expected) < 0.01);
    assert!(app.get::<LinearVelocity>(cargo).z < -2.0);
}

#[test]
fn a_looping_ship_is_warped_with_its_pilot_its_passenger_and_its_cargo() {
    let Flight {
        mut app,
        ship,
        pilot,
        passenger,
        cargo,
    } = Flight::new();
    app.run_updates(60);
    let before = app.get::<Vehicle>(ship).state.pose.position.to_bevy();
    let to = Transform::from_translation(before * 3.0).with_rotation(Quat::from_rotation_x(2.0));
    let warp = WarpFrame::to(to).velocity(Vec3::X * 60.0, Vec3::ZERO);
    app.world_mut().commands().entity(ship).queue(warp);
    app.world_mut().flush();
    app.update();
    let arrived = to_anydown(to.translation + Vec3::X);
    assert_near(app.get::<Vehicle>(ship).state.pose.position, arrived, 0.05);
    for _ in 0..30 {
        app.update();
        let pose = app.get::<Vehicle>(ship).state.pose;
        let feet = |actor| pose.to_local(app.get::<Actor>(actor).character.position);
        assert_near(feet(pilot), [0.0, -1.8, -4.5], 1e-3);
        assert_near(feet(passenger), [1.0, -1.8, 3.0], 0.05);
        let cargo = pose.to_local(to_anydown(position(&app, cargo)));
        assert_near(cargo, [-1.0, -1.3, 1.0], 0.05);
    }
}
