//! The plugin respects avian's features: its clock, collision layers, disabling, forces and shapes.

use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_anydown::anydown::motion::{Character, ControllerKind, Input, Stance};
use bevy_anydown::anydown::scene::Body;
use bevy_anydown::anydown::shape::{Combined, Operation, Part};
use bevy_anydown::anydown::space::Motion;
use bevy_anydown::anydown::{Placement, Pose, Shape, Solid};
use bevy_anydown::avian::avian3d::parry::shape::SharedShape;
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::*;

use crate::app::TestApp;
use crate::bodies::{crate_at, position, with_ambient};
use crate::support::{assert_about, assert_near};

const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);
const ON_FOOT: [ControllerKind; 2] = [ControllerKind::Walker, ControllerKind::Hover];

fn with_floor() -> App {
    let mut app = with_ambient(GRAVITY);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    app
}

fn character(app: &App, actor: Entity) -> Character {
    app.get::<Actor>(actor).character
}

fn walking(controller: ControllerKind) -> Actor {
    let mut actor = Actor::new(controller);
    actor.input = Input::default().moving([0.0, 1.0]);
    actor
}

fn physics_time(app: &mut App) -> Mut<'_, Time<Physics>> {
    app.world_mut().resource_mut()
}

#[test]
fn a_pause_stops_bodies_actors_and_ground_and_accumulates_no_force() {
    let mut app = with_ambient(GRAVITY);
    let lift = Placement::at([50.0, 0.0, 0.0]).moving(Motion::default().velocity([0.0, 1.0, 0.0]));
    app.spawn(Ground(Solid::new(Shape::sphere(1.0)).placed(lift)));
    let body = app.spawn(crate_at(Vec3::X * 10.0, 1.0));
    let actors = ON_FOOT.map(|kind| {
        app.spawn((
            Actor::new(kind),
            Transform::from_xyz(kind as u8 as f32 * 3.0, 0.0, 0.0),
        ))
    });
    let assert_in_step = |app: &App| {
        let seconds = app.world().resource::<Time<Physics>>().elapsed_secs();
        assert_about(app.get::<LinearVelocity>(body).y, -10.0 * seconds, 0.2);
        for actor in actors {
            assert_about(
                character(app, actor).velocity.y,
                app.get::<LinearVelocity>(body).y,
                0.01,
            );
        }
    };
    app.run_updates(30);
    physics_time(&mut app).pause();
    app.run_updates(2);
    let positions = |app: &App| {
        let [walker, hover] = actors.map(|actor| character(app, actor).position.to_bevy());
        [position(app, body), walker, hover]
    };
    let paused_positions = positions(&app);
    let paused_time = app.gravity_world().time();
    app.run_updates(300);
    assert_eq!(positions(&app), paused_positions);
    assert_eq!(app.gravity_world().time(), paused_time);
    physics_time(&mut app).advance_by(Duration::from_secs(1) / 60);
    app.run_updates(5);
    assert_about(
        (app.gravity_world().time() - paused_time) as f32,
        1.0 / 60.0,
        1e-6,
    );
    physics_time(&mut app).unpause();
    app.run_updates(1);
    assert_in_step(&app);
}

#[test]
fn actors_and_bodies_keep_the_speed_of_the_physics_clock() {
    for (controller, speed) in ON_FOOT
        .into_iter()
        .flat_map(|kind| [(kind, 0.25), (kind, 2.0)])
    {
        let mut app = with_floor();
        physics_time(&mut app).set_relative_speed(speed);
        let body = app.spawn(crate_at(Vec3::new(10.0, 100.0, 0.0), 1.0));
        let actor = app.spawn(walking(controller));
        let ticks_per_second = (60.0 / speed) as u32;
        app.run_updates(ticks_per_second);
        assert_about(app.get::<LinearVelocity>(body).y, -10.0, 0.01);
        let start = character(&app, actor).position;
        app.run_updates(ticks_per_second);
        assert_near(
            character(&app, actor).position - start,
            [0.0, 0.0, -5.0],
            0.05,
        );
    }
}

#[test]
fn an_actor_and_its_camera_pass_through_its_own_colliders() {
    for (controller, has_body) in ON_FOOT
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let mut app = with_floor();
        let [bare, equipped] =
            [0.0, 20.0].map(|x| app.spawn((walking(controller), Transform::from_xyz(x, 0.0, 0.0))));
        let cameras = [bare, equipped].map(|actor| app.spawn(FollowCamera::new(actor)));
        if has_body {
            app.world_mut()
                .entity_mut(equipped)
                .insert(RigidBody::Kinematic);
        }
        app.world_mut()
            .entity_mut(equipped)
            .insert(Collider::sphere(0.4));
        let arm = app.spawn((Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(equipped)));
        app.spawn((
            Collider::cuboid(1.0, 2.0, 3.0),
            Transform::default(),
            ChildOf(arm),
        ));
        app.run_updates(90);
        assert_near(
            character(&app, equipped).position - character(&app, bare).position,
            [20.0, 0.0, 0.0],
            0.01,
        );
        let [bare, equipped] = cameras.map(|camera| app.get::<Transform>(camera).translation);
        assert_near(to_anydown(equipped - bare), [20.0, 0.0, 0.0], 0.01);
    }
}

#[test]
fn a_camera_and_an_actor_meet_only_their_own_layers() {
    let glass = CollisionLayers::new(0b10, LayerMask::ALL);
    let ghost = CollisionLayers::new(0b01, 0b01);
    for (actor_layers, camera_layers, is_blocked) in [
        (None, None, true),
        (Some(ghost), None, false),
        (None, Some(ghost), false),
    ] {
        let mut app = with_floor();
        app.spawn((
            Ground(Solid::new(Shape::cuboid([40.0, 40.0, 1.0]))),
            glass,
            Transform::from_xyz(0.0, 0.0, 3.0),
        ));
        let actor = app.spawn(Actor::default());
        let camera = app.spawn(FollowCamera::new(actor));
        for (entity, layers) in [(actor, actor_layers), (camera, camera_layers)] {
            if let Some(layers) = layers {
                app.world_mut().entity_mut(entity).insert(layers);
            }
        }
        app.run_updates(90);
        assert_eq!(app.get::<Transform>(camera).translation.z < 2.5, is_blocked);
        app.get_mut::<Actor>(actor).input = Input::default().moving([0.0, -1.0]);
        app.run_updates(90);
        assert_eq!(
            character(&app, actor).position.z < 2.5,
            actor_layers.is_none()
        );
    }
}

#[test]
fn a_disabled_platform_drops_its_rider_and_its_load() {
    let disablers: [fn(&mut EntityWorldMut); 3] = [
        |platform| {
            platform.insert(RigidBodyDisabled);
        },
        |platform| {
            platform.insert(ColliderDisabled);
        },
        |platform| {
            platform.insert(Disabled);
        },
    ];
    for (disable, is_ground) in disablers
        .into_iter()
        .flat_map(|disable| [(disable, false), (disable, true)])
    {
        let mut app = with_ambient(GRAVITY);
        let mut platform = app.world_mut().spawn(Transform::from_xyz(0.0, -0.5, 0.0));
        if is_ground {
            let sliding = Placement::default().moving(Motion::default().velocity([1.0, 0.0, 0.0]));
            platform.insert(Ground(
                Solid::new(Shape::cuboid([20.0, 1.0, 20.0])).placed(sliding),
            ));
        } else {
            platform.insert((
                RigidBody::Kinematic,
                Collider::cuboid(20.0, 1.0, 20.0),
                LinearVelocity(Vec3::X),
            ));
        }
        let platform = platform.id();
        let actor = app.spawn(Actor::default());
        let load = is_ground.then(|| app.spawn(crate_at(Vec3::new(0.0, 0.5, 5.0), 1.0)));
        app.run_updates(60);
        assert_about(character(&app, actor).position.x, 1.0, 0.1);
        disable(&mut app.world_mut().entity_mut(platform));
        app.run_updates(60);
        assert!(character(&app, actor).position.y < -4.0);
        assert!(load.is_none_or(|load| position(&app, load).y < -4.0));
    }
}

#[test]
fn a_kinematic_platform_is_drawn_in_step_with_its_rider() {
    let mut app = with_ambient(GRAVITY);
    let platform = (
        RigidBody::Kinematic,
        Collider::cuboid(20.0, 1.0, 20.0),
        LinearVelocity(Vec3::X * 6.0),
    );
    let platform = app.spawn((platform, Transform::from_xyz(0.0, -0.5, 0.0)));
    let actor = app.spawn(Actor::default());
    app.run_updates(60);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 144,
    ));
    let offset = |app: &App| {
        let [platform, actor] =
            [platform, actor].map(|entity| app.get::<GlobalTransform>(entity).translation());
        platform.x - actor.x
    };
    let initial_offset = offset(&app);
    for _ in 0..144 {
        app.run_updates(1);
        assert_about(offset(&app), initial_offset, 1e-3);
    }
    assert_about(position(&app, platform).x, 12.0, 0.11);
}

#[test]
fn slow_motion_small_torques_and_small_forces_go_on() {
    let mut app = with_floor();
    let mut on_ice = |x: f32| {
        // A cube of 6 kg and 1 m has an inertia of 1 kg m².
        let ice = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
        app.spawn((crate_at(Vec3::new(x, 0.5, 0.0), 6.0), ice, SleepingDisabled))
    };
    let [sliding, twisted, pushed] = [0.0, 5.0, 10.0].map(&mut on_ice);
    app.world_mut().entity_mut(sliding).insert((
        LinearVelocity(Vec3::X * 0.02),
        AngularVelocity(Vec3::Y * 0.05),
    ));
    app.world_mut()
        .entity_mut(twisted)
        .insert(ConstantTorque(Vec3::Y * 0.05));
    app.world_mut()
        .entity_mut(pushed)
        .insert(ConstantForce(Vec3::X * 0.06));
    app.run_updates(300);
    assert_about(position(&app, sliding).x, 0.1, 0.005);
    assert_about(app.get::<AngularVelocity>(sliding).y, 0.05, 0.002);
    assert_about(app.get::<AngularVelocity>(twisted).y, 0.25, 0.005);
    assert_about(app.get::<LinearVelocity>(pushed).x, 0.05, 0.002);
}

#[test]
fn a_body_that_may_sleep_is_left_to_turn_under_a_torque() {
    let mut app = with_floor();
    let ice = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    let body = app.spawn((
        crate_at(Vec3::Y * 0.5, 6.0),
        ice,
        ConstantTorque(Vec3::Y * 0.5),
    ));
    app.run_updates(240);
    assert_about(app.get::<AngularVelocity>(body).y, 2.0, 0.02);
}

#[test]
fn an_actor_stands_on_lines_voxels_and_rounded_shapes() {
    let triangle = |y: f32| {
        [
            Vec3::new(-2.0, y, -1.0),
            Vec3::new(0.0, y, 2.0),
            Vec3::new(2.0, y, -1.0),
        ]
    };
    let rail = [Vec3::new(-2.0, 0.5, 0.0), Vec3::new(2.0, 0.5, 0.0)];
    let upside_down = |shape: SharedShape| {
        Collider::compound(vec![(
            Vec3::ZERO,
            Quat::from_rotation_x(std::f32::consts::PI),
            Collider::from(shape),
        )])
    };
    let cells = Vec::from_iter((0..16).map(|index| IVec3::new(index % 4 - 2, 0, index / 4 - 2)));
    // The top of each is at a height of half a metre.
    let colliders = [
        Collider::segment(rail[0], rail[1]),
        Collider::polyline(rail.to_vec(), None),
        Collider::triangle(triangle(0.5)[0], triangle(0.5)[1], triangle(0.5)[2]),
        Collider::trimesh(triangle(0.5).to_vec(), vec![[0, 1, 2]]),
        Collider::voxels(Vec3::splat(0.5), &cells),
        SharedShape::round_triangle(triangle(0.2)[0], triangle(0.2)[1], triangle(0.2)[2], 0.3)
            .into(),
        SharedShape::round_convex_hull(&[triangle(0.2).as_slice(), &[Vec3::NEG_Y]].concat(), 0.3)
            .unwrap()
            .into(),
        SharedShape::round_cylinder(0.2, 1.0, 0.3).into(),
        upside_down(SharedShape::cone(0.5, 1.0)),
        upside_down(SharedShape::round_cone(0.2, 1.0, 0.3)),
        SharedShape::new(crate::custom_shape::Slab::new(Vec3::new(1.0, 0.5, 1.0))).into(),
    ];
    for (index, collider) in colliders.into_iter().enumerate() {
        let mut app = with_ambient(GRAVITY);
        app.spawn((RigidBody::Static, collider));
        let actor = app.spawn((Actor::default(), Transform::from_xyz(0.0, 1.5, 0.0)));
        app.run_updates(60);
        assert_eq!(
            character(&app, actor).stance,
            Stance::Grounded,
            "on collider {index}"
        );
        assert_near(character(&app, actor).position, [0.0, 0.5, 0.0], 0.01);
    }
}

#[test]
fn scaled_props_and_scaled_ground_hold_bodies_and_actors_where_they_are_drawn() {
    let rotated = Part::new(
        Shape::cuboid([1.0, 2.0, 2.0]),
        Pose::IDENTITY.turned([0.0, 0.0, 90.0]),
    );
    let shapes: [Shape; 3] = [
        Shape::Box {
            size: [2.0, 1.0, 2.0].into(),
            rounding: 0.3,
        },
        Shape::Cone {
            radius: 1.0,
            top_radius: 0.7,
            height: 1.0,
        },
        Combined::new(Operation::Union, [rotated], 0.0)
            .unwrap()
            .into(),
    ];
    for (shape, own_scale, parent_scale) in shapes.iter().flat_map(|shape| {
        [
            (shape, Vec3::splat(2.0), 1.0),
            (shape, Vec3::ONE, 2.0),
            (shape, Vec3::new(3.0, 2.0, 1.5), 1.0),
        ]
    }) {
        let mut app = with_ambient(GRAVITY);
        let floor = Transform::from_xyz(0.0, -2.0, 0.0).with_scale(Vec3::new(30.0, 4.0, 30.0));
        app.spawn((Ground(Solid::new(Shape::cuboid([1.0; 3]))), floor));
        let parent = app.spawn(Transform::from_scale(Vec3::splat(parent_scale)));
        let transform = Transform::from_xyz(0.0, 1.1 / parent_scale, 0.0).with_scale(own_scale);
        let prop = app.spawn((
            Prop(Body::new(shape.clone(), Pose::IDENTITY, 900.0)),
            transform,
            ChildOf(parent),
        ));
        let actor = app.spawn((Actor::default(), Transform::from_xyz(0.0, 2.5, 0.0)));
        app.run_updates(120);
        println!("{shape:?} at {own_scale} in {parent_scale}");
        assert_about(position(&app, prop).y, 1.0, 0.02);
        assert_about(character(&app, actor).position.y, 2.0, 0.02);
        assert_about(app.get::<ComputedMass>(prop).value(), 900.0, 1.0);
    }
}

#[test]
fn a_prop_that_would_shear_as_it_tumbles_is_refused() {
    let mut app = with_floor();
    let parent = app.spawn(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)));
    let prop = app.spawn((
        Prop(Body::new(Shape::sphere(1.0), Pose::IDENTITY, 1.0)),
        ChildOf(parent),
    ));
    app.run_updates(2);
    assert_eq!(
        app.gravity_world().refusal(prop),
        Some(&Refusal::UnevenProp)
    );
    assert!(app.world().get::<RigidBody>(prop).is_none());
}

#[test]
fn actors_stand_on_an_endless_shell_beyond_its_triangles() {
    for controller in ON_FOOT {
        let mut app = with_ambient(GRAVITY);
        app.spawn(Ground(Solid::new(Shape::Plane).shell(1.0)));
        let actor = app.spawn((
            Actor::new(controller),
            Transform::from_xyz(6000.0, 1.5, 0.0),
        ));
        app.run_updates(90);
        assert_about(character(&app, actor).position.y, 1.0, 0.02);
    }
}

#[test]
fn crates_of_any_size_come_to_sleep_on_planets_of_any_size_and_strength() {
    for (radius, strength) in [
        (3.0, 10.0),
        (10.0, 1.6),
        (10.0, 25.0),
        (50.0, 10.0),
        (300.0, 10.0),
    ] {
        let mut app = with_ambient(Vec3::ZERO);
        app.spawn(planet(
            anydown::Source::new("home", Shape::sphere(radius)).strength(strength),
        ));
        let sizes = [
            [0.2; 3],
            [1.0; 3],
            [2.0; 3],
            [3.0, 0.2, 0.8],
            [0.6, 1.2, 0.6],
        ];
        let mut crates = Vec::new();
        for (index, [x, y, z]) in sizes.into_iter().enumerate() {
            let rotation = Quat::from_rotation_x(index as f32 * 1.25);
            let start = rotation * Vec3::new(0.05, radius + y * 0.5 + 0.2, 0.03);
            let transform = Transform::from_translation(start).with_rotation(rotation);
            crates.push(app.spawn((RigidBody::Dynamic, Collider::cuboid(x, y, z), transform)));
        }
        app.run_updates(900);
        for (body, size) in crates.into_iter().zip(sizes) {
            let is_asleep = app.world().get::<Sleeping>(body).is_some();
            assert!(is_asleep, "{size:?} on {radius} m at {strength} m/s²");
            assert_eq!(app.get::<SleepThreshold>(body), &SleepThreshold::default());
        }
    }
}
