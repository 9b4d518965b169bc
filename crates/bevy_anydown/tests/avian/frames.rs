//! Ships that are entities, and the actors, props and ragdolls that they carry.

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Button, ControllerKind, Stance};
use bevy_anydown::anydown::scene::Body;
use bevy_anydown::anydown::{Area, Pose, Shape, Solid, Source};
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::avian::{ActorBody, AvianPlugin, LockedPlane};
use bevy_anydown::*;

use crate::app::{TestApp, headless_with};
use crate::cabin::{MANOEUVRING, STILL, cabin, cargo};
use crate::engine::with_avian;
use crate::new_app;
use crate::ragdolls::{rigs, spawn_joints};
use crate::support::scene;

const CRATE: Vec3 = Vec3::new(2.0, 0.5, -2.0);
const FEET: Vec3 = Vec3::new(-2.0, 0.0, 1.0);

/// Spawns an entity with a deck, its gravity and a cabin's area under it.
fn spawn_ship(app: &mut App, components: impl Bundle, carries: bool) -> Entity {
    let ship = app.spawn((Transform::IDENTITY, components));
    let deck = Ground(Solid::new(Shape::cuboid([12.0, 0.4, 12.0])));
    app.spawn((deck, Transform::from_xyz(0.0, -0.2, 0.0), ChildOf(ship)));
    let pull = Source::new("deck", Shape::Plane).strength(10.0).area_only();
    app.spawn((GravitySource(pull), ChildOf(ship)));
    let mut area = Area::new("cabin", Shape::sphere(12.0), ["deck"]);
    area.carries = carries;
    app.spawn((
        GravityArea(area),
        Transform::from_xyz(0.0, 2.0, 0.0),
        ChildOf(ship),
    ));
    ship
}

fn spawn_crate(app: &mut App, position: Vec3) -> Entity {
    let body = Body::new(Shape::cuboid([1.0; 3]), Pose::IDENTITY, 20.0);
    app.spawn((Prop(body), Transform::from_translation(position)))
}

fn spawn_actor(app: &mut App, kind: ControllerKind) -> Entity {
    app.spawn((Actor::new(kind), Transform::from_translation(FEET)))
}

/// Returns the position of an actor or a body in the frame of `ship`.
fn aboard(app: &App, ship: Entity, entity: Entity) -> Vec3 {
    let world = app.gravity_world();
    let pose = world.placement(ship).unwrap().at_time(world.time()).pose;
    let position = match app.world().get::<Actor>(entity) {
        Some(actor) => actor.character.position,
        None => to_anydown(app.get::<Position>(entity).0),
    };
    pose.to_local(position).to_bevy()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(
        found.distance(expected) < within,
        "{found} is not {expected}"
    );
}

/// Moves a ship from where it was parked, at 22 m/s² and turning ever faster, for one more tick.
fn fly(app: &mut App, ship: Entity, tick: u16) {
    let squared = (f32::from(tick + 1) / 60.0).powi(2);
    *app.get_mut::<Transform>(ship) =
        Transform::from_translation(Vec3::new(6.0, -7.0, -6.0) * squared)
            .with_rotation(Quat::from_scaled_axis(Vec3::new(0.03, 0.06, 0.0) * squared));
    app.update();
}

#[test]
fn a_ship_that_is_moved_by_its_transform_carries_a_jump_and_a_sleeping_crate() {
    for kind in [ControllerKind::Walker, ControllerKind::Hover] {
        let mut app = with_avian();
        let ship = spawn_ship(&mut app, (), true);
        let cargo = spawn_crate(&mut app, CRATE);
        let actor = spawn_actor(&mut app, kind);
        app.run_updates(100);
        assert!(app.world().get::<Sleeping>(cargo).is_some());
        let mut apex = 0.0_f32;
        for tick in 0..200 {
            if tick == 60 {
                let input = &mut app.get_mut::<Actor>(actor).input;
                *input = input.press(Button::Jump);
            }
            fly(&mut app, ship, tick);
            apex = apex.max(aboard(&app, ship, actor).y);
        }
        assert!(apex > 0.3, "it has jumped");
        assert_near(aboard(&app, ship, actor), FEET, 0.05);
        assert_near(aboard(&app, ship, cargo), CRATE, 0.05);
    }
}

#[test]
fn a_ship_that_does_not_carry_leaves_a_falling_crate_behind() {
    let mut app = with_avian();
    let ship = spawn_ship(&mut app, (), false);
    let cargo = spawn_crate(&mut app, Vec3::Y * 8.0);
    app.update();
    for tick in 1..=60 {
        app.get_mut::<Transform>(ship).translation.x = 2.0 * (tick as f32 / 60.0).powi(2);
        app.update();
    }
    assert!((aboard(&app, ship, cargo).x + 2.0).abs() < 0.04);
}

#[test]
fn an_avian_body_carries_what_is_on_its_deck_and_does_not_feel_its_own_gravity() {
    for kind in [RigidBody::Kinematic, RigidBody::Dynamic] {
        let mut app = with_avian();
        let hull = (kind, Collider::sphere(0.5), AngularVelocity(Vec3::Y * 0.3));
        let ship = spawn_ship(&mut app, hull, true);
        app.update();
        let cargo = spawn_crate(&mut app, CRATE);
        let carried = app.gravity_world().frame_velocity(CRATE);
        app.world_mut()
            .entity_mut(cargo)
            .insert(LinearVelocity(carried));
        let actor = spawn_actor(&mut app, ControllerKind::Walker);
        app.run_updates(30);
        let starts = [cargo, actor].map(|entity| aboard(&app, ship, entity));
        for _ in 0..180 {
            app.get_mut::<LinearVelocity>(ship).x += 20.0 / 60.0;
            app.update();
        }
        assert_near(app.get::<LinearVelocity>(ship).0, Vec3::X * 60.0, 0.01);
        assert_near(aboard(&app, ship, cargo), starts[0], 0.05);
        assert_near(aboard(&app, ship, actor), starts[1], 0.05);
    }
}

/// Spawns a level under a turned root, and returns the entities of its ship and its crate.
fn spawn_level(app: &mut App, motion: &str) -> [Entity; 2] {
    let text = cabin(motion) + &cargo(CRATE.into(), "name = \"crate\"");
    let mut levels = app.world_mut().resource_mut::<Assets<LevelAsset>>();
    let level = LevelRoot(levels.add(scene(&text)));
    let rotation = Quat::from_rotation_z(0.8);
    app.spawn((
        level,
        Transform::from_xyz(5.0, 0.0, 9.0).with_rotation(rotation),
    ));
    app.run_updates(2);
    let world = app.world_mut();
    ["ship", "crate"].map(|wanted| {
        let mut names = world.query::<(Entity, &Name)>();
        let found = names.iter(world).find(|(_, name)| name.as_str() == wanted);
        found.unwrap().0
    })
}

fn with_assets() -> App {
    headless_with((
        AssetPlugin::default(),
        PhysicsPlugins::default(),
        AvianPlugin,
    ))
}

#[test]
fn a_levels_frame_is_found_by_its_name_and_moved_with_all_that_rides_on_it() {
    let mut app = with_assets();
    let [ship, cargo] = spawn_level(&mut app, STILL);
    let id = app.get::<LevelFrame>(ship).0;
    assert_eq!(LevelFrame(id), LevelFrame::named("ship"));
    for tick in 0..180 {
        fly(&mut app, ship, tick);
    }
    assert_near(aboard(&app, ship, cargo), CRATE, 0.05);
    let level = app.gravity_world().level();
    assert!(level.solids().all(|(_, solid)| solid.placement.rides(id)));
    assert!(app.get::<Position>(cargo).0.length() > 80.0);
}

#[test]
fn a_frame_follows_its_scenes_motion_until_the_game_moves_it() {
    let mut app = with_assets();
    app.run_updates(30);
    let [ship, cargo] = spawn_level(&mut app, MANOEUVRING);
    app.run_updates(60);
    let script = &scene(&cabin(MANOEUVRING)).frames[0].placement;
    let expected = script.at_time(app.gravity_world().time()).pose.position;
    assert_near(
        app.get::<Transform>(ship).translation,
        expected.to_bevy(),
        1e-3,
    );
    assert_near(aboard(&app, ship, cargo), CRATE, 0.05);

    for _ in 0..30 {
        app.get_mut::<Transform>(ship).translation.y += 1.0;
        app.update();
    }
    app.run_updates(30);
    let stopped = expected.to_bevy() + Vec3::Y * 30.0;
    assert_near(app.get::<Transform>(ship).translation, stopped, 1e-2);
    assert_near(aboard(&app, ship, cargo), CRATE, 0.1);
}

/// Spawns a ship that is already doing 300 m/s, and keeps moving it.
fn spawn_cruising_ship(app: &mut App) -> Entity {
    let velocity = FrameVelocity {
        linear: Vec3::new(180.0, 0.0, -240.0),
        angular: Vec3::ZERO,
    };
    let cruise = |mut ships: Query<(&mut Transform, &FrameVelocity)>| {
        for (mut transform, velocity) in &mut ships {
            transform.translation += velocity.linear / 60.0;
        }
    };
    app.add_systems(FixedUpdate, cruise);
    spawn_ship(app, velocity, true)
}

fn spawn_rigged_actor(app: &mut App) -> Entity {
    let actor = spawn_actor(app, ControllerKind::Walker);
    let rig = spawn_joints(app, actor, &rigs::person().joints(1));
    app.world_mut().entity_mut(actor).insert(rig);
    actor
}

fn limbs(app: &mut App) -> Vec<Entity> {
    let world = app.world_mut();
    let mut bodies = world.query_filtered::<Entity, With<ActorBody>>();
    bodies.iter(world).collect()
}

#[test]
fn a_ragdoll_rests_on_the_deck_at_300_metres_a_second() {
    let mut app = with_avian();
    let ship = spawn_cruising_ship(&mut app);
    let actor = spawn_rigged_actor(&mut app);
    app.run_updates(5);
    app.get_mut::<Actor>(actor).character.hit(0.0, 5.0);
    app.run_updates(180);
    let lying = aboard(&app, ship, actor);
    app.run_updates(30);
    assert_near(aboard(&app, ship, actor), lying, 0.03);
    assert_near(lying, FEET, 1.5);
    let limbs = limbs(&mut app);
    assert!(limbs.len() > 5);
    for limb in limbs {
        assert!((0.0..0.8).contains(&aboard(&app, ship, limb).y));
    }
    let character = app.get::<Actor>(actor).character;
    assert_eq!(
        (character.stance, character.health),
        (Stance::Ragdoll, 100.0)
    );
}

#[test]
fn a_ragdoll_stays_in_its_plane_on_ground_that_slopes_across_it() {
    let normal = Vec3::new(0.2, 0.4, 1.0).normalize();
    let mut app = with_avian();
    app.set_ambient(Vec3::NEG_Y * 10.0);
    app.world_mut().resource_mut::<GravitySettings>().plane_lock = Some(normal);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    let actor = spawn_rigged_actor(&mut app);
    app.run_updates(20);
    let character = &mut app.get_mut::<Actor>(actor).character;
    character.velocity = [4.0, 3.0, 2.0].into();
    character.hit(0.0, 5.0);
    app.update();
    let limbs = limbs(&mut app);
    let offset = |app: &App, limb: Entity| app.get::<Position>(limb).0.dot(normal);
    let starts = Vec::from_iter(limbs.iter().map(|&limb| offset(&app, limb)));
    for _ in 0..180 {
        app.update();
        for (&limb, start) in limbs.iter().zip(&starts) {
            assert!((offset(&app, limb) - start).abs() < 1e-3);
        }
    }
    assert!(limbs.len() > 5);
    for limb in limbs {
        assert!((0.0..1.2).contains(&app.get::<Position>(limb).y));
        assert!(app.get::<LinearVelocity>(limb).length() < 0.3);
    }
}

#[test]
fn carried_and_locked_bodies_roll_back_to_the_same_bits() {
    let mut app = new_app();
    let ship = spawn_ship(&mut app, (), true);
    spawn_crate(&mut app, CRATE);
    let locked = spawn_crate(&mut app, CRATE + Vec3::new(0.4, 3.0, 0.2));
    app.world_mut()
        .entity_mut(locked)
        .insert(LockedPlane(Vec3::new(1.0, 0.1, 2.0)));
    spawn_actor(&mut app, ControllerKind::Hover);
    app.update();
    (0..20).for_each(|tick| fly(&mut app, ship, tick));
    let saved = Snapshot::save(app.world_mut()).to_bytes();
    let play = |app: &mut App| {
        (20..90).for_each(|tick| fly(app, ship, tick));
        Snapshot::save(app.world_mut()).to_bytes()
    };
    let straight = play(&mut app);
    Snapshot::from_bytes(&saved)
        .unwrap()
        .restore(app.world_mut())
        .unwrap();
    assert!(play(&mut app) == straight);
}

#[test]
fn a_prop_that_is_despawned_drops_what_rested_on_it() {
    let mut app = with_avian();
    let ship = spawn_cruising_ship(&mut app);
    app.run_updates(10);
    let placement = app.gravity_world().placement(ship).unwrap().clone();
    let [bottom, top] = [0.5, 1.5].map(|height| {
        let body = Body::new(Shape::cuboid([1.0; 3]), Pose::at([0.0, height, 0.0]), 20.0);
        app.spawn(Prop(body.child_of(&placement)))
    });
    app.run_updates(90);
    assert_near(aboard(&app, ship, top), Vec3::Y * 1.5, 0.03);
    app.world_mut().despawn(bottom);
    app.run_updates(60);
    assert_near(aboard(&app, ship, top), Vec3::Y * 0.5, 0.03);
}

#[test]
fn a_change_of_strength_alone_keeps_the_field() {
    let mut app = with_avian();
    let sources = [10.0, 2.0].map(|radius| {
        let source = Source::new("home", Shape::sphere(radius)).strength(10.0);
        app.spawn((
            GravitySource(source),
            Transform::from_xyz(radius * 100.0, 0.0, 0.0),
        ))
    });
    app.update();
    let point = Vec3::new(1000.0, 10.0, 0.0);
    let name = |app: &App| app.gravity_world().level().scene.sources[0].name.as_ptr();
    let before = name(&app);
    app.get_mut::<GravitySource>(sources[0]).strength = -4.0;
    app.update();
    assert_near(app.gravity_world().gravity(point), Vec3::Y * 4.0, 1e-3);
    assert_eq!(name(&app), before, "a rebuild would have copied the source");

    let mut source = app.get_mut::<GravitySource>(sources[0]);
    source.strength = 6.0;
    source.direction = Some([0.0, 0.0, 1.0].into());
    app.update();
    assert_near(app.gravity_world().gravity(point), Vec3::Z * 6.0, 1e-3);
}

/// Returns a place 900 m away, at which the ship is on its side.
fn far_away() -> Transform {
    Transform::from_xyz(500.0, -700.0, 300.0)
        .with_rotation(Quat::from_scaled_axis(Vec3::new(1.5, 0.7, -1.0)))
}

#[test]
fn a_warp_in_mid_jump_takes_the_crew_the_cargo_and_the_camera() {
    for kind in [ControllerKind::Walker, ControllerKind::Hover] {
        let mut app = with_avian();
        let ship = spawn_ship(&mut app, LevelFrame::named("ship"), true);
        let cargo = spawn_crate(&mut app, CRATE);
        let bystander = spawn_crate(&mut app, Vec3::X * 40.0);
        let actor = spawn_actor(&mut app, kind);
        let camera = app.spawn(FollowCamera::new(actor));
        app.run_updates(100);
        let view = *app.get::<Transform>(camera);
        let input = &mut app.get_mut::<Actor>(actor).input;
        *input = input.press(Button::Jump);
        app.run_updates(12);
        let jumping_view = app.get::<Transform>(camera).translation;

        app.world_mut()
            .commands()
            .entity(ship)
            .queue(WarpFrame::to(far_away()));
        app.world_mut().flush();
        app.update();
        let drawn = app.get::<GlobalTransform>(ship).translation();
        assert_near(drawn, far_away().translation, 1e-3);
        let expected = far_away().transform_point(jumping_view);
        assert_near(app.get::<Transform>(camera).translation, expected, 0.06);

        // With g = 10, the jump at 5 m/s is at its apex after half a second.
        app.run_updates(17);
        assert_near(aboard(&app, ship, actor), FEET + Vec3::Y * 1.25, 0.05);
        app.run_updates(120);
        assert_near(aboard(&app, ship, actor), FEET, 0.05);
        assert_near(aboard(&app, ship, cargo), CRATE, 0.02);
        assert_eq!(app.get::<Position>(bystander).0, Vec3::X * 40.0);
        let now = app.get::<Transform>(camera);
        assert_near(now.translation, (far_away() * view).translation, 0.06);
        assert!(now.rotation.angle_between((far_away() * view).rotation) < 0.01);
    }
}

#[test]
fn a_ragdoll_lies_unhurt_through_the_warp_of_a_cruising_ship() {
    let mut app = with_avian();
    let ship = spawn_cruising_ship(&mut app);
    app.world_mut()
        .entity_mut(ship)
        .insert(LevelFrame::named("ship"));
    let actor = spawn_rigged_actor(&mut app);
    app.run_updates(5);
    app.get_mut::<Actor>(actor).character.hit(0.0, 5.0);
    app.run_updates(180);
    let lying = aboard(&app, ship, actor);
    let warp = WarpFrame::to(far_away()).velocity(Vec3::Y * 60.0, Vec3::ZERO);
    app.world_mut().commands().entity(ship).queue(warp);
    app.world_mut().flush();
    app.run_updates(30);
    let arrived = far_away().translation + Vec3::Y * 30.0;
    assert_near(app.get::<Transform>(ship).translation, arrived, 0.01);
    assert_near(aboard(&app, ship, actor), lying, 0.05);
    for limb in limbs(&mut app) {
        assert!((0.0..0.8).contains(&aboard(&app, ship, limb).y));
    }
    assert_eq!(app.get::<Actor>(actor).character.health, 100.0);
}

#[test]
fn a_plane_stays_turned_in_a_ship_that_has_yawed_and_stopped() {
    let mut app = with_avian();
    app.world_mut().resource_mut::<GravitySettings>().plane_lock = Some(Vec3::Z);
    let ship = spawn_ship(&mut app, (), true);
    let actor = spawn_actor(&mut app, ControllerKind::Walker);
    app.run_updates(5);
    for _ in 0..60 {
        app.get_mut::<Transform>(ship).rotate_y(0.02);
        app.update();
    }
    app.run_updates(5);
    let input = &mut app.get_mut::<Actor>(actor).input;
    *input = input.moving([1.0, 1.0]);
    app.run_updates(60);
    let feet = aboard(&app, ship, actor);
    assert!(feet.x > 1.0 && (feet.z - FEET.z).abs() < 2e-3, "{feet}");
}
