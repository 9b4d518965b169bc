//! What `Physics` does with frames that a game moves, and with bodies that come and go.

use anydown::glam::{Quat, Vec3};
use anydown::motion::{Character, ControllerKind, PlaneLock, Settings, Stance};
use anydown::scene::Body;
use anydown::space::{FrameId, Moving};
use anydown::{Level, Pose, Shape};
use anydown_rapier::{Authority, BodyId, Part, Physics, Posture};

use crate::cabin::{CRUISING, MANOEUVRING, STILL, aboard, cabin, cargo, cargo_poses, in_ship};
use crate::plane_bodies::{assert_in_planes, lumpy_planet};
use crate::stage::{Stage, WALKER, at_each_rate, flat, idle};
use crate::support::{assert_about, assert_near, scene};

const DT: f64 = 1.0 / 60.0;

fn crate_at(position: [f32; 3]) -> Body {
    Body::new(Shape::cuboid([1.0; 3]), Pose::at(position), 20.0)
}

fn run(physics: &mut Physics, level: &Level, ticks: std::ops::Range<u32>) {
    for tick in ticks {
        physics.step(level, f64::from(tick) * DT, DT);
    }
}

/// Returns a body's position in the scene's first frame, after this many ticks.
fn position_aboard(physics: &Physics, level: &Level, id: impl Into<BodyId>, ticks: u32) -> Vec3 {
    let ship = (level.scene.frames[0].placement).at_time(f64::from(ticks) * DT);
    ship.pose.to_local(physics.body(id).unwrap().pose.position)
}

fn stack() -> String {
    cargo([2.0, 0.5, -4.0], "") + &cargo([2.0, 1.5, -4.0], "")
}

#[test]
fn crates_sleep_for_a_minute_in_a_cabin_and_wake_when_their_support_goes() {
    for motion in [CRUISING, MANOEUVRING, "motion.velocity = [0, 300, 0]"] {
        let level = Level::new(scene(&(cabin(motion) + &stack()))).unwrap();
        let mut physics = Physics::new(&level);
        run(&mut physics, &level, 0..120);
        assert!(physics.is_asleep(0) && physics.is_asleep(1), "{motion}");
        run(&mut physics, &level, 120..3600);
        let top = position_aboard(&physics, &level, 1, 3600);
        assert_near(top, [2.0, 1.5, -4.0], 0.03);

        physics.remove_body(0).unwrap();
        run(&mut physics, &level, 3600..3720);
        let top = position_aboard(&physics, &level, 1, 3720);
        assert_near(top, [2.0, 0.5, -4.0], 0.05);
        assert!(physics.is_asleep(1), "{motion}");
    }
}

#[test]
fn a_cabin_carries_its_crates_beyond_the_engines_speed_limit() {
    let text = cabin("motion.velocity = [3000, 0, 0]") + &stack();
    let level = Level::new(scene(&text)).unwrap();
    let mut physics = Physics::new(&level);
    run(&mut physics, &level, 0..60);
    let top = position_aboard(&physics, &level, 1, 60);
    assert_near(top, [2.0, 1.5, -4.0], 0.02);
}

#[test]
fn a_body_starts_on_its_parent_whenever_the_first_tick_is() {
    let level = Level::new(scene(&(cabin(MANOEUVRING) + &stack()))).unwrap();
    let mut physics = Physics::new(&level);
    run(&mut physics, &level, 100..130);
    let top = position_aboard(&physics, &level, 1, 130);
    assert_near(top, [2.0, 1.5, -4.0], 0.02);
}

#[test]
fn one_call_flies_a_parked_ship_with_its_sleeping_cargo_and_its_crew() {
    let ship = FrameId::named("ship");
    for rate in [30.0, 60.0, 240.0] {
        let mut level = Level::new(scene(&(cabin(STILL) + &stack()))).unwrap();
        let mut physics = Physics::new(&level);
        let character = Character::new([-2.0, 0.0, 3.0], Vec3::NEG_Z);
        let hover = physics.add_actor(ControllerKind::Hover, Settings::default(), character);
        let hover = hover.unwrap();
        let mut pose = Pose::IDENTITY;
        for tick in 0..7 * rate as u32 {
            let time = f64::from(tick) / rate..f64::from(tick + 1) / rate;
            let flown = time.end as f32 - 3.0;
            if flown > 0.0 {
                assert!(pose != Pose::IDENTITY || physics.is_asleep(1));
                let turn = Quat::from_scaled_axis(Vec3::new(0.03, 0.06, 0.0) * flown * flown);
                pose = Pose::new(Vec3::new(10.0, -12.0, -15.0) * flown * flown, turn);
                level.move_frame_to(ship, pose, time.clone()).unwrap();
            }
            physics.step(&level, time.start, rate.recip());
        }
        let top = physics.body(1).unwrap().pose.position;
        assert_near(pose.to_local(top), [2.0, 1.5, -4.0], 0.03);
        let feet = physics[hover].character.position;
        assert_near(pose.to_local(feet), [-2.0, 0.0, 3.0], 0.05);
    }
}

#[test]
fn a_crate_that_leaves_the_ship_keeps_its_velocity() {
    let text = cabin(CRUISING).replace("inside = true", "collides = false");
    let thrown = cargo([0.0, 2.0, 0.0], "velocity = [20, 0, 0]\ngravity_scale = 0");
    for mut stage in aboard(WALKER, &(text + &thrown), [0.0, 0.0, 5.0]) {
        stage.run(0.5, idle());
        assert_near(cargo_poses(&stage)[0].position, [10.0, 2.0, 0.0], 0.01);
    }
}

fn parts(stage: &Stage) -> Vec<Pose> {
    let posture = stage.engine.physics[stage.engine.actor].posture(&Posture::standing(1.8));
    Part::ALL.iter().map(|&part| posture[part]).collect()
}

#[test]
fn a_shown_ragdoll_keeps_its_limbs_in_a_cabin() {
    let mut stage = aboard(WALKER, &cabin(MANOEUVRING), [0.0; 3]).remove(5);
    stage.run(0.1, idle());
    stage.character.hit(0.0, 5.0);
    let mut remote = Physics::new(&stage.level);
    let shown = remote.add_actor(ControllerKind::Walker, Settings::default(), stage.character);
    let shown = shown.unwrap();
    while stage.time() < 3.0 {
        let time = stage.time();
        remote[shown].character = stage.character;
        stage.step(idle());
        remote[shown].authority =
            Authority::Shown(stage.engine.physics[stage.engine.actor].pelvis());
        remote.step(&stage.level, time, stage.rate.recip());
    }
    let pelvis = in_ship(&stage, parts(&stage)[0]).position;
    for &pose in remote[shown].posture(&Posture::standing(1.8)).as_ref() {
        let position = in_ship(&stage, pose).position;
        assert!((0.0..0.6).contains(&position.y), "{position}");
        assert!(position.distance(pelvis) < 0.8, "{position}");
    }
}

#[test]
fn a_ragdoll_tumbles_over_a_lumpy_planet_in_its_plane() {
    let mut scene = lumpy_planet();
    scene.plane_lock = Some(Vec3::Z);
    for mut stage in at_each_rate(WALKER, &scene, [0.0, 11.0, 0.0], Vec3::X) {
        stage.run(0.6, idle());
        stage.set_velocity([6.0, 2.0, 3.0]);
        stage.character.hit(0.0, 5.0);
        stage.step(idle());
        let starts = parts(&stage);
        while stage.time() < 2.5 {
            let state = stage.step(idle());
            assert_eq!(state.stance, Stance::Ragdoll);
            assert!(state.position.z.abs() < 1e-3, "{}", state.position);
            assert_in_planes(&stage, &parts(&stage), &starts);
        }
        let feet = stage.state().position;
        assert!(feet.x > 2.0 && feet.length() > 9.0, "{feet}");
    }
}

#[test]
fn ids_outlive_the_bodies_that_are_added_and_removed() {
    let level = Level::new(flat().body(crate_at([0.0, 0.5, 0.0]))).unwrap();
    let mut physics = Physics::new(&level);
    let middle = physics
        .add_body(&level, &crate_at([0.0, 1.5, 0.0]))
        .unwrap();
    let top = physics.add_body(&level, &crate_at([0.0, 2.5, 0.0]).tag("lid"));
    let top = top.unwrap();
    run(&mut physics, &level, 0..180);
    assert!(physics.is_asleep(top));

    assert_about(
        physics.remove_body(middle).unwrap().pose.position.y,
        1.5,
        0.01,
    );
    assert_eq!(
        (physics.remove_body(middle), physics.body(middle)),
        (None, None)
    );
    let added = physics
        .add_body(&level, &crate_at([5.0, 0.5, 0.0]))
        .unwrap();
    assert_eq!(Vec::from_iter(physics.body_ids()), [0.into(), top, added]);
    assert_ne!(added, middle);
    run(&mut physics, &level, 180..300);
    assert_about(physics.body(top).unwrap().pose.position.y, 1.5, 0.01);
    let surface = physics.surface_of_body(top).unwrap();
    assert_eq!(physics.body_of_surface(surface), Some(top));
    assert_eq!(physics.surface_tag(&level, surface), Some("lid"));

    let respawned = crate_at([9.0, 3.0, 0.0]);
    physics.insert_body(&level, top, &respawned).unwrap();
    assert_eq!(physics.body(top), Some(Moving::still(respawned.pose)));
    assert_eq!(physics.body_of_surface(surface), None);
}

#[test]
fn a_character_stands_on_an_added_body_until_it_is_removed() {
    let level = Level::new(flat()).unwrap();
    let mut physics = Physics::new(&level);
    let character = Character::new([0.0, 1.2, 0.0], Vec3::NEG_Z);
    let actor = physics.add_actor(ControllerKind::Walker, Settings::default(), character);
    let actor = actor.unwrap();
    let body = physics
        .add_body(&level, &crate_at([0.0, 0.5, 0.0]))
        .unwrap();
    run(&mut physics, &level, 0..60);
    assert_about(physics[actor].character.position.y, 1.0, 0.01);
    physics.remove_body(body);
    run(&mut physics, &level, 60..120);
    assert_about(physics[actor].character.position.y, 0.0, 0.01);
}

#[test]
fn an_invalid_body_is_refused() {
    let level = Level::new(flat()).unwrap();
    let mut physics = Physics::new(&level);
    let body = crate_at([0.0; 3]).velocity([f32::NAN, 0.0, 0.0]);
    let error = physics.add_body(&level, &body).unwrap_err();
    assert!(error.to_string().contains("velocity"), "{error}");
    assert_eq!(physics.body_ids().count(), 0);
}

#[cfg(feature = "snapshot")]
#[test]
fn a_snapshot_holds_added_carried_and_locked_bodies() {
    let level = Level::new(scene(&(cabin(MANOEUVRING) + &stack()))).unwrap();
    let ship = &level.scene.frames[0].placement;
    let mut ring = Body::new(Shape::torus(0.5, 0.1), Pose::at([0.0, 1.0, 0.0]), 3.0);
    ring.plane_lock = Some(Vec3::Z);
    let mut straight = Physics::new(&level);
    run(&mut straight, &level, 0..20);
    straight.add_body(&level, &ring.child_of(ship)).unwrap();
    straight.remove_body(0);
    for tick in [20, 45, 90] {
        let mut saved = straight.clone();
        run(&mut saved, &level, 20..tick);
        let mut restored = Physics::new(&level);
        restored.restore(&level, &saved.save(&level)).unwrap();
        run(&mut saved, &level, tick..120);
        run(&mut restored, &level, tick..120);
        assert!(restored.body_ids().eq([1.into(), 2.into()]));
        assert!(restored.bodies().eq(saved.bodies()));
    }
}

#[test]
fn a_sleeping_stack_that_is_set_somewhere_else_still_stands() {
    let level = Level::new(scene(&(cabin(STILL) + &stack()))).unwrap();
    let mut physics = Physics::new(&level);
    run(&mut physics, &level, 0..180);
    assert!(physics.is_asleep(1));
    for index in 0..2 {
        let mut state = physics.body(index).unwrap();
        state.pose.position += Vec3::new(-3.0, 0.0, 6.0);
        physics.set_body(index, &state, false);
    }
    run(&mut physics, &level, 180..240);
    assert_near(
        position_aboard(&physics, &level, 1, 240),
        [-1.0, 1.5, 2.0],
        0.02,
    );
}

#[test]
fn a_body_can_be_held_to_a_plane_and_freed_while_it_flies() {
    let level = Level::new(scene(&cabin(STILL))).unwrap();
    let mut physics = Physics::new(&level);
    let mut body = crate_at([0.0, 2.0, 0.0]).velocity([1.0, 0.0, 1.0]);
    body.gravity_scale = 0.0;
    let id = physics.add_body(&level, &body).unwrap();
    physics.set_body_plane_lock(id, PlaneLock::new(Vec3::Z));
    run(&mut physics, &level, 0..60);
    assert_near(
        position_aboard(&physics, &level, id, 60),
        [1.0, 2.0, 0.0],
        2e-3,
    );
    physics.set_body_plane_lock(id, None);
    physics.apply_body_impulse(id, Vec3::Z * body.mass);
    run(&mut physics, &level, 60..120);
    assert_near(
        position_aboard(&physics, &level, id, 120),
        [2.0, 2.0, 1.0],
        0.02,
    );
}
