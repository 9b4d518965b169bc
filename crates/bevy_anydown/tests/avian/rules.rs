//! Avian's own rules: its clock, its layers, what is disabled, and what a game does to a body.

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

use crate::app::run;
use crate::bodies::{crate_at, level, place};
use crate::support::{assert_about, assert_near};

const DOWN: Vec3 = Vec3::new(0.0, -10.0, 0.0);
const ON_FOOT: [ControllerKind; 2] = [ControllerKind::Walker, ControllerKind::Hover];

fn with_floor() -> App {
    let mut app = level(DOWN);
    app.world_mut().spawn(Ground(Solid::new(Shape::Plane)));
    app
}

fn character(app: &App, actor: Entity) -> Character {
    app.world().get::<Actor>(actor).unwrap().character
}

fn walking(controller: ControllerKind) -> Actor {
    let mut actor = Actor::new(controller);
    actor.input = Input::default().moving([0.0, 1.0]);
    actor
}

fn clock(app: &mut App) -> Mut<'_, Time<Physics>> {
    app.world_mut().resource_mut()
}

#[test]
fn a_pause_stops_bodies_actors_and_ground_and_stores_nothing_up() {
    let mut app = level(DOWN);
    let lift = Placement::at([50.0, 0.0, 0.0]).moving(Motion::default().velocity([0.0, 1.0, 0.0]));
    app.world_mut()
        .spawn(Ground(Solid::new(Shape::sphere(1.0)).placed(lift)));
    let body = app.world_mut().spawn(crate_at(Vec3::X * 10.0, 1.0)).id();
    let actors = ON_FOOT.map(|kind| {
        app.world_mut()
            .spawn((
                Actor::new(kind),
                Transform::from_xyz(kind as u8 as f32 * 3.0, 0.0, 0.0),
            ))
            .id()
    });
    let assert_in_step = |app: &App| {
        let seconds = app.world().resource::<Time<Physics>>().elapsed_secs();
        assert_about(
            app.world().get::<LinearVelocity>(body).unwrap().y,
            -10.0 * seconds,
            0.2,
        );
        for actor in actors {
            assert_about(
                character(app, actor).velocity.y,
                app.world().get::<LinearVelocity>(body).unwrap().y,
                0.01,
            );
        }
    };
    run(&mut app, 30);
    clock(&mut app).pause();
    run(&mut app, 2);
    let state = |app: &App| {
        (
            place(app, body),
            actors.map(|actor| character(app, actor).position),
            app.world().resource::<GravityWorld>().time(),
        )
    };
    let paused = state(&app);
    run(&mut app, 300);
    assert_eq!(state(&app), paused);
    clock(&mut app).advance_by(Duration::from_secs(1) / 60);
    run(&mut app, 5);
    assert_about((state(&app).2 - paused.2) as f32, 1.0 / 60.0, 1e-6);
    clock(&mut app).unpause();
    run(&mut app, 1);
    assert_in_step(&app);
}

#[test]
fn actors_and_bodies_keep_the_speed_of_the_physics_clock() {
    for (controller, speed) in ON_FOOT
        .into_iter()
        .flat_map(|kind| [(kind, 0.25), (kind, 2.0)])
    {
        let mut app = with_floor();
        clock(&mut app).set_relative_speed(speed);
        let body = app
            .world_mut()
            .spawn(crate_at(Vec3::new(10.0, 100.0, 0.0), 1.0))
            .id();
        let actor = app.world_mut().spawn(walking(controller)).id();
        let second = (60.0 / speed) as u32;
        run(&mut app, second);
        assert_about(
            app.world().get::<LinearVelocity>(body).unwrap().y,
            -10.0,
            0.01,
        );
        let start = character(&app, actor).position;
        run(&mut app, second);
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
        let [plain, armed] = [0.0, 20.0].map(|x| {
            app.world_mut()
                .spawn((walking(controller), Transform::from_xyz(x, 0.0, 0.0)))
                .id()
        });
        let cameras =
            [plain, armed].map(|actor| app.world_mut().spawn(FollowCamera::new(actor)).id());
        if has_body {
            app.world_mut()
                .entity_mut(armed)
                .insert(RigidBody::Kinematic);
        }
        app.world_mut()
            .entity_mut(armed)
            .insert(Collider::sphere(0.4));
        let arm = app
            .world_mut()
            .spawn((Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(armed)))
            .id();
        app.world_mut().spawn((
            Collider::cuboid(1.0, 2.0, 3.0),
            Transform::default(),
            ChildOf(arm),
        ));
        run(&mut app, 90);
        assert_near(
            character(&app, armed).position - character(&app, plain).position,
            [20.0, 0.0, 0.0],
            0.01,
        );
        let [plain, armed] =
            cameras.map(|camera| app.world().get::<Transform>(camera).unwrap().translation);
        assert_near(to_anydown(armed - plain), [20.0, 0.0, 0.0], 0.01);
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
        app.world_mut().spawn((
            Ground(Solid::new(Shape::cuboid([40.0, 40.0, 1.0]))),
            glass,
            Transform::from_xyz(0.0, 0.0, 3.0),
        ));
        let actor = app.world_mut().spawn(Actor::default()).id();
        let camera = app.world_mut().spawn(FollowCamera::new(actor)).id();
        for (entity, layers) in [(actor, actor_layers), (camera, camera_layers)] {
            if let Some(layers) = layers {
                app.world_mut().entity_mut(entity).insert(layers);
            }
        }
        run(&mut app, 90);
        assert_eq!(
            app.world().get::<Transform>(camera).unwrap().translation.z < 2.5,
            is_blocked
        );
        app.world_mut().get_mut::<Actor>(actor).unwrap().input =
            Input::default().moving([0.0, -1.0]);
        run(&mut app, 90);
        assert_eq!(
            character(&app, actor).position.z < 2.5,
            actor_layers.is_none()
        );
    }
}

#[test]
fn a_disabled_platform_drops_its_rider_and_its_load() {
    let ways: [fn(&mut EntityWorldMut); 3] = [
        |platform| _ = platform.insert(RigidBodyDisabled),
        |platform| _ = platform.insert(ColliderDisabled),
        |platform| _ = platform.insert(Disabled),
    ];
    for (disable, is_ground) in ways.into_iter().flat_map(|way| [(way, false), (way, true)]) {
        let mut app = level(DOWN);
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
        let actor = app.world_mut().spawn(Actor::default()).id();
        let load = is_ground.then(|| {
            app.world_mut()
                .spawn(crate_at(Vec3::new(0.0, 0.5, 5.0), 1.0))
                .id()
        });
        run(&mut app, 60);
        assert_about(character(&app, actor).position.x, 1.0, 0.1);
        disable(&mut app.world_mut().entity_mut(platform));
        run(&mut app, 60);
        assert!(character(&app, actor).position.y < -4.0);
        assert!(load.is_none_or(|load| place(&app, load).y < -4.0));
    }
}

#[test]
fn a_kinematic_platform_is_drawn_in_step_with_its_rider() {
    let mut app = level(DOWN);
    let platform = (
        RigidBody::Kinematic,
        Collider::cuboid(20.0, 1.0, 20.0),
        LinearVelocity(Vec3::X * 6.0),
    );
    let platform = app
        .world_mut()
        .spawn((platform, Transform::from_xyz(0.0, -0.5, 0.0)))
        .id();
    let actor = app.world_mut().spawn(Actor::default()).id();
    run(&mut app, 60);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 144,
    ));
    let gap = |app: &App| {
        let [platform, actor] = [platform, actor].map(|entity| {
            app.world()
                .get::<GlobalTransform>(entity)
                .unwrap()
                .translation()
        });
        platform.x - actor.x
    };
    let first = gap(&app);
    for _ in 0..144 {
        run(&mut app, 1);
        assert_about(gap(&app), first, 1e-3);
    }
    assert_about(place(&app, platform).x, 12.0, 0.11);
}

#[test]
fn slow_motion_small_torques_and_small_forces_go_on() {
    let mut app = with_floor();
    let mut on_ice = |x: f32| {
        // A cube of 6 kg and 1 m has an inertia of 1 kg m².
        let ice = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
        app.world_mut()
            .spawn((crate_at(Vec3::new(x, 0.5, 0.0), 6.0), ice, SleepingDisabled))
            .id()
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
    run(&mut app, 300);
    assert_about(place(&app, sliding).x, 0.1, 0.005);
    assert_about(
        app.world().get::<AngularVelocity>(sliding).unwrap().y,
        0.05,
        0.002,
    );
    assert_about(
        app.world().get::<AngularVelocity>(twisted).unwrap().y,
        0.25,
        0.005,
    );
    assert_about(
        app.world().get::<LinearVelocity>(pushed).unwrap().x,
        0.05,
        0.002,
    );
}

#[test]
fn a_body_that_may_sleep_is_left_to_turn_under_a_torque() {
    let mut app = with_floor();
    let ice = Friction::ZERO.with_combine_rule(CoefficientCombine::Min);
    let body = app
        .world_mut()
        .spawn((
            crate_at(Vec3::Y * 0.5, 6.0),
            ice,
            ConstantTorque(Vec3::Y * 0.5),
        ))
        .id();
    run(&mut app, 240);
    assert_about(
        app.world().get::<AngularVelocity>(body).unwrap().y,
        2.0,
        0.02,
    );
}

#[test]
fn an_actor_stands_on_lines_voxels_and_rounded_shapes() {
    let top = |y: f32| {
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
    let colliders = [
        Collider::segment(rail[0], rail[1]),
        Collider::polyline(rail.to_vec(), None),
        Collider::triangle(top(0.5)[0], top(0.5)[1], top(0.5)[2]),
        Collider::trimesh(top(0.5).to_vec(), vec![[0, 1, 2]]),
        Collider::voxels(Vec3::splat(0.5), &cells),
        SharedShape::round_triangle(top(0.2)[0], top(0.2)[1], top(0.2)[2], 0.3).into(),
        SharedShape::round_convex_hull(&[top(0.2).as_slice(), &[Vec3::NEG_Y]].concat(), 0.3)
            .unwrap()
            .into(),
        SharedShape::round_cylinder(0.2, 1.0, 0.3).into(),
        upside_down(SharedShape::cone(0.5, 1.0)),
        upside_down(SharedShape::round_cone(0.2, 1.0, 0.3)),
        SharedShape::new(crate::custom_shape::Slab::new(Vec3::new(1.0, 0.5, 1.0))).into(),
    ];
    for (index, collider) in colliders.into_iter().enumerate() {
        let mut app = level(DOWN);
        app.world_mut().spawn((RigidBody::Static, collider));
        let actor = app
            .world_mut()
            .spawn((Actor::default(), Transform::from_xyz(0.0, 1.5, 0.0)))
            .id();
        run(&mut app, 60);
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
    let turned = Part::new(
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
        Combined::new(Operation::Union, [turned], 0.0)
            .unwrap()
            .into(),
    ];
    for (shape, own, inherited) in shapes.iter().flat_map(|shape| {
        [
            (shape, Vec3::splat(2.0), 1.0),
            (shape, Vec3::ONE, 2.0),
            (shape, Vec3::new(3.0, 2.0, 1.5), 1.0),
        ]
    }) {
        let mut app = level(DOWN);
        let floor = Transform::from_xyz(0.0, -2.0, 0.0).with_scale(Vec3::new(30.0, 4.0, 30.0));
        app.world_mut()
            .spawn((Ground(Solid::new(Shape::cuboid([1.0; 3]))), floor));
        let parent = app
            .world_mut()
            .spawn(Transform::from_scale(Vec3::splat(inherited)))
            .id();
        let at = Transform::from_xyz(0.0, 1.1 / inherited, 0.0).with_scale(own);
        let prop = app
            .world_mut()
            .spawn((
                Prop(Body::new(shape.clone(), Pose::IDENTITY, 900.0)),
                at,
                ChildOf(parent),
            ))
            .id();
        let actor = app
            .world_mut()
            .spawn((Actor::default(), Transform::from_xyz(0.0, 2.5, 0.0)))
            .id();
        run(&mut app, 120);
        println!("{shape:?} at {own} in {inherited}");
        assert_about(place(&app, prop).y, 1.0, 0.02);
        assert_about(character(&app, actor).position.y, 2.0, 0.02);
        assert_about(
            app.world().get::<ComputedMass>(prop).unwrap().value(),
            900.0,
            1.0,
        );
    }
}

#[test]
fn a_prop_that_would_shear_as_it_tumbles_is_refused() {
    let mut app = with_floor();
    let parent = app
        .world_mut()
        .spawn(Transform::from_scale(Vec3::new(1.0, 2.0, 1.0)))
        .id();
    let prop = app
        .world_mut()
        .spawn((
            Prop(Body::new(Shape::sphere(1.0), Pose::IDENTITY, 1.0)),
            ChildOf(parent),
        ))
        .id();
    run(&mut app, 2);
    assert_eq!(
        app.world().resource::<GravityWorld>().refusal(prop),
        Some(&Refusal::UnevenProp)
    );
    assert!(app.world().get::<RigidBody>(prop).is_none());
}

#[test]
fn actors_stand_on_an_endless_shell_beyond_its_triangles() {
    for controller in ON_FOOT {
        let mut app = level(DOWN);
        app.world_mut()
            .spawn(Ground(Solid::new(Shape::Plane).shell(1.0)));
        let actor = app
            .world_mut()
            .spawn((
                Actor::new(controller),
                Transform::from_xyz(6000.0, 1.5, 0.0),
            ))
            .id();
        run(&mut app, 90);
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
        let mut app = level(Vec3::ZERO);
        app.world_mut().spawn(planet(
            anydown::Source::new("home", Shape::sphere(radius)).strength(strength),
        ));
        let sizes = [
            [0.2; 3],
            [1.0; 3],
            [2.0; 3],
            [3.0, 0.2, 0.8],
            [0.6, 1.2, 0.6],
        ];
        let crates = Vec::from_iter(sizes.into_iter().zip(0_u8..).map(|([x, y, z], index)| {
            let turn = Quat::from_rotation_x(f32::from(index) * 1.25);
            let at =
                Transform::from_translation(turn * Vec3::new(0.05, radius + y * 0.5 + 0.2, 0.03));
            app.world_mut()
                .spawn((
                    RigidBody::Dynamic,
                    Collider::cuboid(x, y, z),
                    at.with_rotation(turn),
                ))
                .id()
        }));
        run(&mut app, 900);
        let asleep = Vec::from_iter(
            crates
                .iter()
                .map(|&body| app.world().get::<Sleeping>(body).is_some()),
        );
        assert_eq!(asleep, [true; 5], "on {radius} m at {strength} m/s²");
        assert!(
            crates
                .iter()
                .all(|&body| app.world().get(body) == Some(&SleepThreshold::default()))
        );
    }
}
