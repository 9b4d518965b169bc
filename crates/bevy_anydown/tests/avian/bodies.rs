//! Gravity for avian's own bodies, and actors on avian's own colliders.

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{ControllerKind, Input, Stance};
use bevy_anydown::anydown::{Layer, Shape, Solid, Source};
use bevy_anydown::avian::GravityChannel;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::*;

use crate::app::TestApp;
use crate::engine::with_avian;
use crate::support::{assert_about, random, rotation};

/// Returns a dynamic cube of one metre, with `mass` in kilograms.
pub(crate) fn crate_at(position: Vec3, mass: f32) -> impl Bundle {
    (
        RigidBody::Dynamic,
        Collider::cuboid(1.0, 1.0, 1.0),
        ColliderDensity(mass),
        Transform::from_translation(position),
    )
}

fn count<C: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&C>().iter(app.world()).count()
}

pub(crate) fn position(app: &App, body: Entity) -> Vec3 {
    app.get::<Position>(body).0
}

pub(crate) fn with_ambient(ambient: Vec3) -> App {
    let mut app = with_avian();
    app.set_ambient(ambient);
    app
}

#[test]
fn five_hundred_crates_sleep_on_a_planet_and_leave_when_it_repels() {
    let mut app = with_avian();
    let mut rng = random(1);
    let source = app.spawn(planet(
        Source::new("home", Shape::sphere(20.0)).strength(10.0),
    ));
    let mut crates = Vec::new();
    for index in 0..500_u16 {
        let distance = 22.0 + f32::from(index % 5) * 2.0;
        let start = rotation(&mut rng).to_bevy() * Vec3::Y * distance;
        crates.push(app.spawn(crate_at(start, 20.0)));
    }
    app.run_updates(900);
    assert_eq!(count::<Sleeping>(&mut app), 500);
    assert!(
        crates
            .iter()
            .all(|&body| (20.4..23.0).contains(&position(&app, body).length()))
    );
    app.get_mut::<GravitySource>(source).strength = -10.0;
    app.run_updates(60);
    assert!(
        crates
            .iter()
            .all(|&body| position(&app, body).length() > 25.0)
    );
}

#[test]
fn nothing_sleeps_in_mid_air_in_faint_gravity() {
    let mut app = with_ambient(Vec3::NEG_Y * 0.05);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    let body = app.spawn(crate_at(Vec3::new(0.0, 3.0, 0.0), 5.0));
    app.spawn(crate_at(Vec3::new(1.0, 3.0, 0.0), 5.0));
    app.run_updates(480);
    assert_about(position(&app, body).y, 3.0 - 0.5 * 0.05 * 64.0, 0.016);
    app.run_updates(600);
    assert_about(position(&app, body).y, 0.5, 0.01);
    assert_eq!(count::<Sleeping>(&mut app), 2);
}

#[test]
fn mass_does_not_matter_and_scale_and_channel_do() {
    let mut app = with_avian();
    for (name, direction) in [("up", Vec3::Y), ("down", Vec3::NEG_Y)] {
        app.spawn(GravitySource(
            Source::new(name, Shape::sphere(0.0))
                .strength(10.0)
                .direction(direction)
                .channel(name),
        ));
    }
    let mut spawn_crate = |z: f32, mass: f32, channel: &str, scale: f32| {
        app.spawn((
            crate_at(Vec3::Z * z, mass),
            GravityChannel(channel.into()),
            GravityScale(scale),
        ))
    };
    let light = spawn_crate(0.0, 1.0, "up", 1.0);
    let heavy = spawn_crate(5.0, 100.0, "down", 1.0);
    let reversed = spawn_crate(10.0, 7.0, "up", -0.5);
    let unaffected = spawn_crate(15.0, 7.0, "other", 1.0);
    app.run_updates(60);
    for (body, speed) in [
        (light, 10.0),
        (heavy, -10.0),
        (reversed, -5.0),
        (unaffected, 0.0),
    ] {
        assert_about(app.get::<LinearVelocity>(body).y, speed, 1e-3);
    }
}

#[test]
fn an_orbit_keeps_its_radius_for_a_hundred_laps() {
    let mut app = with_avian();
    app.spawn(GravitySource(
        Source::new("sun", Shape::sphere(1.0))
            .strength(160.0)
            .above([Layer::inverse_square()]),
    ));
    // At 4 m the pull is 10 m/s², so a lap takes 3.97 s.
    let moon = app.spawn((
        crate_at(Vec3::X * 4.0, 1.0),
        LinearVelocity(Vec3::Y * 40_f32.sqrt()),
    ));
    for _ in 0..397 {
        app.run_updates(60);
        assert_about(position(&app, moon).length(), 4.0, 0.04);
    }
}

#[test]
fn an_actor_stands_on_each_kind_of_collider_of_the_games_own_and_falls_through_a_sensor() {
    let corners = [-1.0, 1.0]
        .into_iter()
        .flat_map(|x| [-1.0, 1.0].map(|z| [Vec3::new(x, 0.5, z), Vec3::new(x, -0.5, z) * 2.0]))
        .flatten();
    // At a scale of two, the top of each is at a height of one metre.
    let colliders = [
        Collider::sphere(0.5),
        // Avian does not scale a border radius.
        Collider::round_cuboid(2.0, 0.8, 2.0, 0.2),
        Collider::cylinder(1.0, 1.0),
        Collider::capsule_endpoints(0.5, Vec3::NEG_X, Vec3::X),
        Collider::convex_hull(corners.collect()).unwrap(),
        Collider::heightfield(vec![vec![0.5; 3]; 3], Vec3::new(4.0, 1.0, 4.0)),
        Collider::compound(vec![(
            Vec3::Y * 0.25,
            Quat::IDENTITY,
            Collider::cuboid(1.0, 0.5, 1.0),
        )]),
    ];
    let mut app = with_ambient(Vec3::NEG_Y * 10.0);
    let mut actors = Vec::new();
    for (index, collider) in colliders.into_iter().enumerate() {
        let transform = Transform::from_xyz(index as f32 * 20.0, 0.0, 0.0);
        app.spawn((
            RigidBody::Static,
            collider,
            transform.with_scale(Vec3::splat(2.0)),
        ));
        app.spawn((Sensor, Collider::cuboid(3.0, 3.0, 3.0), transform));
        actors.push(app.spawn((
            Actor::default(),
            transform * Transform::from_xyz(0.0, 3.0, 0.0),
        )));
    }
    app.run_updates(60);
    for actor in actors {
        let character = app.get::<Actor>(actor).character;
        assert_eq!(character.stance, Stance::Grounded, "{character:?}");
        assert!((character.position.y - 1.0).abs() < 0.005, "{character:?}");
    }
}

#[test]
fn an_actor_pushes_a_light_crate_and_not_a_heavy_one() {
    for (controller, mass) in [ControllerKind::Walker, ControllerKind::Hover]
        .into_iter()
        .flat_map(|kind| [(kind, 10.0), (kind, 5000.0)])
    {
        let mut app = with_ambient(Vec3::NEG_Y * 10.0);
        app.spawn(Ground(Solid::new(Shape::Plane)));
        let body = app
            .world_mut()
            .spawn(crate_at(Vec3::new(0.0, 0.75, -2.0), mass))
            .insert(Collider::cuboid(3.0, 1.5, 1.0))
            .id();
        let mut actor = Actor::new(controller);
        actor.input = Input::default().moving([0.0, 1.0]);
        app.spawn(actor);
        app.run_updates(150);
        assert_eq!(
            position(&app, body).z < -3.0,
            mass < 100.0,
            "{controller:?}: {}",
            position(&app, body)
        );
    }
}

#[test]
fn a_prop_starts_with_its_initial_velocity_in_the_axes_of_its_parent() {
    let mut app = with_ambient(Vec3::ZERO);
    let mut body = anydown::scene::Body::new(Shape::sphere(0.5), anydown::Pose::IDENTITY, 1.0);
    body.velocity = anydown::glam::Vec3::X * 2.0;
    body.spin = anydown::glam::Vec3::X;
    let quarter_turn = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let parent = app.spawn(quarter_turn);
    let prop = app.spawn((Prop(body), ChildOf(parent)));
    app.run_updates(10);
    assert!(
        app.get::<LinearVelocity>(prop)
            .0
            .abs_diff_eq(Vec3::Y * 2.0, 1e-4)
    );
    assert!(
        app.get::<AngularVelocity>(prop)
            .0
            .abs_diff_eq(Vec3::Y, 1e-4)
    );
}
