//! Materials and groups on avian's own colliders, water, and fast bodies.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_anydown::anydown::collision::{Collision, Groups, Material, Ray};
use bevy_anydown::anydown::motion::{Button, ControllerKind, Input};
use bevy_anydown::anydown::scene::Water;
use bevy_anydown::anydown::{Shape, Solid};
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::avian::{Colliders, SurfaceGroups, SurfaceMaterial};
use bevy_anydown::*;

use crate::app::TestApp;
use crate::bodies::{crate_at, position, with_ambient};
use crate::support::assert_about;

const GRAVITY: Vec3 = Vec3::new(0.0, -10.0, 0.0);
const ON_FOOT: [ControllerKind; 2] = [ControllerKind::Walker, ControllerKind::Hover];
const EVERY: [ControllerKind; 4] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
    ControllerKind::Flyer,
];

fn material(change: impl FnOnce(&mut Material)) -> SurfaceMaterial {
    let mut material = Material::default();
    change(&mut material);
    SurfaceMaterial(material)
}

/// Returns a static slab, 0.2 m thick, whose top is at `height`.
fn slab(height: f32) -> impl Bundle {
    (
        RigidBody::Static,
        Collider::cuboid(60.0, 0.2, 60.0),
        Transform::from_xyz(0.0, height - 0.1, 0.0),
    )
}

fn feet(app: &App, actor: Entity) -> Vec3 {
    app.get::<Actor>(actor).character.position.to_bevy()
}

#[test]
fn a_collider_that_is_a_belt_carries_actors_and_crates() {
    for is_belt_first in [true, false] {
        let mut app = with_ambient(GRAVITY);
        let belt = || {
            (
                slab(0.0),
                material(|belt| belt.belt = [2.0, 0.0, 0.0].into()),
            )
        };
        if is_belt_first {
            app.spawn(belt());
            app.run_updates(1);
        }
        let body = app.spawn(crate_at(Vec3::new(0.0, 0.5, 9.0), 10.0));
        if !is_belt_first {
            app.spawn(belt());
        }
        let actors = ON_FOOT.map(|kind| {
            app.spawn((
                Actor::new(kind),
                Transform::from_xyz(0.0, 0.0, kind as u8 as f32 * 3.0),
            ))
        });
        let places = |app: &App| {
            [
                position(app, body),
                feet(app, actors[0]),
                feet(app, actors[1]),
            ]
        };
        app.run_updates(60);
        let before = places(&app);
        app.run_updates(120);
        for (start, end) in before.into_iter().zip(places(&app)) {
            assert_about(end.x - start.x, 4.0, 0.08);
        }
    }
}

#[test]
fn actors_and_crates_rise_through_a_one_way_collider_and_land_on_it() {
    let mut app = with_ambient(GRAVITY);
    app.spawn(slab(0.0));
    app.spawn((
        slab(1.0),
        material(|platform| platform.one_way = Some([0.0, 1.0, 0.0].into())),
    ));
    let small = Collider::cuboid(0.4, 0.4, 0.4);
    let start = Transform::from_xyz(9.0, 0.2, 0.0);
    let body = app.spawn((
        RigidBody::Dynamic,
        small,
        start,
        LinearVelocity(Vec3::Y * 6.0),
    ));
    let actors = ON_FOOT.map(|kind| {
        app.spawn((
            Actor::new(kind),
            Transform::from_xyz(kind as u8 as f32 * 3.0, 0.0, 0.0),
        ))
    });
    app.run_updates(30);
    for actor in actors {
        assert_about(feet(&app, actor).y, 0.0, 0.02);
        app.get_mut::<Actor>(actor).input = Input::default().press(Button::Jump);
    }
    app.run_updates(120);
    assert_about(position(&app, body).y, 1.2, 0.02);
    for actor in actors {
        assert_about(feet(&app, actor).y, 1.0, 0.02);
    }
}

#[test]
fn actors_and_rays_pass_through_the_colliders_and_ground_of_an_ignored_group() {
    const FENCE: Groups = Groups(0b100);
    let mut app = with_ambient(GRAVITY);
    app.spawn(slab(0.0));
    let at = |z: f32| Transform::from_xyz(0.0, 0.0, z);
    let wall = || (RigidBody::Static, Collider::cuboid(40.0, 9.0, 0.2));
    let fence = app.spawn((wall(), at(-2.1), SurfaceGroups(FENCE)));
    app.spawn((
        Ground(Solid::new(Shape::cuboid([40.0, 9.0, 0.2])).groups(FENCE)),
        at(-4.1),
    ));
    let end = app.spawn((wall(), at(-6.1)));
    let mut actors = Vec::new();
    for (ignores, expected_z) in [(Groups::NONE, -1.7), (FENCE, -5.7)] {
        for kind in ON_FOOT {
            let mut actor = Actor::new(kind);
            actor.character.ignores = ignores;
            actor.input = Input::default().moving([0.0, 1.0]);
            let start = Transform::from_xyz(actors.len() as f32 * 3.0, 0.0, 0.0);
            actors.push((app.spawn((actor, start)), expected_z));
        }
    }
    app.run_updates(150);
    for (actor, expected_z) in actors {
        assert_about(feet(&app, actor).z, expected_z, 0.03);
    }
    let cast = |colliders: Colliders, world: Res<GravityWorld>| {
        [Groups::NONE, FENCE].map(|groups| {
            let ray = Ray::new([0.0, 1.0, 0.0], Vec3::NEG_Z, 20.0).ignores(groups);
            let hit = colliders.at(world.time()).cast(&ray, world.time())?;
            world.surface_entity(hit.surface)
        })
    };
    assert_eq!(
        app.world_mut().run_system_once(cast).unwrap(),
        [Some(fence), Some(end)]
    );
}

#[test]
fn no_thin_wall_passes_through_any_actor_at_any_speed() {
    for (controller, speed) in EVERY
        .into_iter()
        .flat_map(|kind| [20.0, 150.0, 1000.0].map(|speed| (kind, speed)))
    {
        for kind in [RigidBody::Kinematic, RigidBody::Dynamic] {
            let mut app = with_ambient(Vec3::ZERO);
            let actor = app.spawn(Actor::new(controller));
            app.run_updates(2);
            let wall = app.spawn((
                kind,
                Collider::cuboid(0.05, 30.0, 30.0),
                Mass(1e5),
                Transform::from_xyz(-2.3 - speed / 40.0, 0.9, 0.0),
                LinearVelocity(Vec3::X * speed),
            ));
            for tick in 0..20 {
                app.run_updates(1);
                let settings = *app.get::<Actor>(actor).settings();
                let center = app.get::<Actor>(actor).character.capsule(&settings).a;
                assert!(
                    center.x > position(&app, wall).x,
                    "{controller:?}, {kind:?} at {speed} m/s, tick {tick}"
                );
            }
        }
    }
}

#[test]
fn a_thrown_ball_shares_its_momentum_with_any_actor() {
    for (controller, speed) in EVERY
        .into_iter()
        .flat_map(|kind| [(kind, 4.0), (kind, 300.0)])
    {
        let mut app = with_ambient(Vec3::ZERO);
        let actor = app.spawn(Actor::new(controller));
        app.run_updates(2);
        let height = if controller == ControllerKind::Flyer {
            0.3
        } else {
            0.9
        };
        let start = Transform::from_xyz(-1.0 - speed / 20.0, height, 0.0);
        let ball = app.spawn((
            RigidBody::Dynamic,
            Collider::sphere(0.1),
            Mass(25.0),
            start,
            LinearVelocity(Vec3::X * speed),
        ));
        let mut top_speed = 0.0_f32;
        for _ in 0..20 {
            app.run_updates(1);
            top_speed = top_speed.max(app.get::<Actor>(actor).character.velocity.x);
        }
        println!("{controller:?} at {speed} m/s");
        // A quarter of the total mass is the ball's.
        assert_about(top_speed / speed, 0.25, 0.06);
        assert!(app.get::<LinearVelocity>(ball).x < speed * 0.3);
    }
}

#[test]
fn a_raft_of_child_colliders_floats_by_its_density_and_sinks_once_it_is_heavier() {
    let mut app = with_ambient(GRAVITY);
    app.spawn(WaterVolume(Water::new(Shape::Plane)));
    let raft = app.spawn((RigidBody::Dynamic, Transform::from_xyz(0.0, 1.0, 0.0)));
    let floats = [-2.0, 2.0].map(|x| {
        let shape = Collider::cuboid(1.0, 1.0, 4.0);
        app.spawn((
            shape,
            ColliderDensity(250.0),
            Transform::from_xyz(x, 0.0, 0.0),
            ChildOf(raft),
        ))
    });
    app.run_updates(480);
    // A quarter of its height is under water.
    assert_about(position(&app, raft).y, 0.25, 0.02);
    for float in floats {
        app.get_mut::<ColliderDensity>(float).0 = 1500.0;
    }
    app.run_updates(240);
    assert!(position(&app, raft).y < -2.0);
}
