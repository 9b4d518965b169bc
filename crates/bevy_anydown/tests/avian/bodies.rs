//! Avian's own bodies and colliders.

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{ControllerKind, Input, Stance};
use bevy_anydown::anydown::{Layer, Shape, Solid, Source};
use bevy_anydown::avian::GravityChannel;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::*;

use crate::app::run;
use crate::engine::with_avian;
use crate::support::{assert_about, random, rotation};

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

pub(crate) fn place(app: &App, body: Entity) -> Vec3 {
    app.world().get::<Position>(body).unwrap().0
}

pub(crate) fn level(ambient: Vec3) -> App {
    let mut app = with_avian();
    app.world_mut().resource_mut::<GravitySettings>().ambient = ambient;
    app
}

#[test]
fn five_hundred_crates_sleep_on_a_planet_and_leave_when_it_repels() {
    let (mut app, mut random) = (with_avian(), random(1));
    let source = app
        .world_mut()
        .spawn(planet(
            Source::new("home", Shape::sphere(20.0)).strength(10.0),
        ))
        .id();
    let at = |index: u16| {
        rotation(&mut random).to_bevy() * Vec3::Y * (22.0 + f32::from(index % 5) * 2.0)
    };
    let crates = Vec::from_iter(
        (0..500)
            .map(at)
            .map(|at| app.world_mut().spawn(crate_at(at, 20.0)).id()),
    );
    run(&mut app, 900);
    assert_eq!(count::<Sleeping>(&mut app), 500);
    assert!(
        crates
            .iter()
            .all(|&body| (20.4..23.0).contains(&place(&app, body).length()))
    );
    app.world_mut()
        .get_mut::<GravitySource>(source)
        .unwrap()
        .strength = -10.0;
    run(&mut app, 60);
    assert!(crates.iter().all(|&body| place(&app, body).length() > 25.0));
}

#[test]
fn nothing_sleeps_in_mid_air_in_faint_gravity() {
    let mut app = level(Vec3::NEG_Y * 0.05);
    app.world_mut().spawn(Ground(Solid::new(Shape::Plane)));
    let [body, _] = [0.0, 1.0].map(|x| {
        app.world_mut()
            .spawn(crate_at(Vec3::new(x, 3.0, 0.0), 5.0))
            .id()
    });
    run(&mut app, 480);
    assert_about(place(&app, body).y, 3.0 - 0.5 * 0.05 * 64.0, 0.016);
    run(&mut app, 600);
    assert_about(place(&app, body).y, 0.5, 0.01);
    assert_eq!(count::<Sleeping>(&mut app), 2);
}

#[test]
fn mass_does_not_matter_and_scale_and_channel_do() {
    let mut app = with_avian();
    for (name, way) in [("up", Vec3::Y), ("down", Vec3::NEG_Y)] {
        app.world_mut().spawn(GravitySource(
            Source::new(name, Shape::sphere(0.0))
                .strength(10.0)
                .direction(way)
                .channel(name),
        ));
    }
    let bodies = [
        (0.0, 1.0, "up", 1.0, 10.0),
        (5.0, 100.0, "down", 1.0, -10.0),
        (10.0, 7.0, "up", -0.5, -5.0),
        (15.0, 7.0, "other", 1.0, 0.0),
    ]
    .map(|(z, mass, channel, scale, speed)| {
        (
            app.world_mut()
                .spawn((
                    crate_at(Vec3::Z * z, mass),
                    GravityChannel(channel.into()),
                    GravityScale(scale),
                ))
                .id(),
            speed,
        )
    });
    run(&mut app, 60);
    bodies.into_iter().for_each(|(body, speed)| {
        assert_about(
            app.world().get::<LinearVelocity>(body).unwrap().y,
            speed,
            1e-3,
        )
    });
}

#[test]
fn an_orbit_keeps_its_radius_for_a_hundred_laps() {
    let mut app = with_avian();
    app.world_mut().spawn(GravitySource(
        Source::new("sun", Shape::sphere(1.0))
            .strength(160.0)
            .above([Layer::inverse_square()]),
    ));
    // At 4 m the pull is 10 m/s², so a lap takes 3.97 s.
    let moon = app
        .world_mut()
        .spawn((
            crate_at(Vec3::X * 4.0, 1.0),
            LinearVelocity(Vec3::Y * 40_f32.sqrt()),
        ))
        .id();
    for _ in 0..397 {
        run(&mut app, 60);
        assert_about(place(&app, moon).length(), 4.0, 0.04);
    }
}

#[test]
fn an_actor_stands_on_each_kind_of_collider_of_the_games_own_and_falls_through_a_sensor() {
    let corners = [-1.0, 1.0]
        .into_iter()
        .flat_map(|x| [-1.0, 1.0].map(|z| [Vec3::new(x, 0.5, z), Vec3::new(x, -0.5, z) * 2.0]))
        .flatten();
    let tops = [
        Collider::sphere(0.5),
        // Avian does not scale a rounding.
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
    let mut app = level(Vec3::NEG_Y * 10.0);
    let actors = Vec::from_iter((0_u8..).zip(tops).map(|(index, top)| {
        let at = Transform::from_xyz(f32::from(index) * 20.0, 0.0, 0.0);
        app.world_mut()
            .spawn((RigidBody::Static, top, at.with_scale(Vec3::splat(2.0))));
        app.world_mut()
            .spawn((Sensor, Collider::cuboid(3.0, 3.0, 3.0), at));
        app.world_mut()
            .spawn((Actor::default(), at * Transform::from_xyz(0.0, 3.0, 0.0)))
            .id()
    }));
    run(&mut app, 60);
    for actor in actors
        .into_iter()
        .map(|actor| app.world().get::<Actor>(actor).unwrap().character)
    {
        assert!(
            actor.stance == Stance::Grounded && (actor.position.y - 1.0).abs() < 0.005,
            "{actor:?}"
        );
    }
}

#[test]
fn an_actor_pushes_a_light_crate_and_not_a_heavy_one() {
    for (controller, mass) in [ControllerKind::Walker, ControllerKind::Hover]
        .into_iter()
        .flat_map(|kind| [(kind, 10.0), (kind, 5000.0)])
    {
        let mut app = level(Vec3::NEG_Y * 10.0);
        app.world_mut().spawn(Ground(Solid::new(Shape::Plane)));
        let body = app
            .world_mut()
            .spawn(crate_at(Vec3::new(0.0, 0.75, -2.0), mass))
            .insert(Collider::cuboid(3.0, 1.5, 1.0))
            .id();
        let mut actor = Actor::new(controller);
        actor.input = Input::default().moving([0.0, 1.0]);
        app.world_mut().spawn(actor);
        run(&mut app, 150);
        assert_eq!(
            place(&app, body).z < -3.0,
            mass < 100.0,
            "{controller:?}: {}",
            place(&app, body)
        );
    }
}

#[test]
fn a_prop_starts_with_its_body_s_velocity_in_its_parent_s_axes() {
    let mut app = level(Vec3::ZERO);
    let mut body = anydown::scene::Body::new(Shape::sphere(0.5), anydown::Pose::IDENTITY, 1.0);
    body.velocity = anydown::glam::Vec3::X * 2.0;
    body.spin = anydown::glam::Vec3::X;
    let quarter_turn = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let parent = app.world_mut().spawn(quarter_turn).id();
    let prop = app.world_mut().spawn((Prop(body), ChildOf(parent))).id();
    run(&mut app, 10);
    assert!(
        app.world()
            .get::<LinearVelocity>(prop)
            .unwrap()
            .0
            .abs_diff_eq(Vec3::Y * 2.0, 1e-4)
    );
    assert!(
        app.world()
            .get::<AngularVelocity>(prop)
            .unwrap()
            .0
            .abs_diff_eq(Vec3::Y, 1e-4)
    );
}
