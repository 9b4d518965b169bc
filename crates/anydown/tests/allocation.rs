//! Queries and ticks allocate nothing. The allocator is global, so this is a program of its own.

#[path = "frames/flight.rs"]
#[allow(dead_code, reason = "only its ship is used here")]
mod flight;
#[path = "../examples/own_moves/moves.rs"]
mod own_moves;
#[path = "moves/playground.rs"]
mod playground;
mod support;
#[path = "vehicles/tables.rs"]
mod tables;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use anydown::actor::{Actor, Controller, Crowd};
use anydown::collision::Collision;
use anydown::glam::Vec3;
use anydown::motion::{Button, CameraRig, CameraSettings, Character, Event, Input, MoveId, Walker};
use anydown::nav::{Agent, Follower, Navigation, Traffic};
use anydown::scene::CameraZone;
use anydown::vehicle::Fleet;
use anydown::{CameraShot, Level, Pose, Query, Scene, Shape, Source};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

#[expect(
    unsafe_code,
    reason = "an allocator cannot be written without it; this one only counts and passes on"
)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn queries_and_ticks_allocate_nothing() {
    let rock = Source::new("rock", support::globe(5.0, 12))
        .at([0.0, 30.0, 0.0])
        .smoothing(1.0);
    let level = Level::new(anydown::formats::load("cosmos").unwrap().scene.planet(rock)).unwrap();
    let mut random = support::random(1);
    let spawn = level.spawn(0.0);
    let mut character = Character::new(spawn.position, spawn.facing);
    let input = Input::default()
        .moving([0.3, 1.0])
        .turning(10.0)
        .press(Button::Jump);
    assert!(ALLOCATIONS.replace(0) > 0, "the allocator counts");
    for tick in 0..5000 {
        let time = f64::from(tick) / 60.0;
        black_box(
            level
                .field
                .sample(Query::new(support::in_cube(&mut random, 100.0), time).channel("loot")),
        );
        Walker::default().step(
            &mut character,
            &input,
            &level.surroundings(time, 1.0 / 60.0),
        );
    }
    assert_eq!(ALLOCATIONS.get(), 0);
}

#[test]
fn moves_water_rails_and_triggers_allocate_nothing() {
    let level = playground::level();
    let moves = playground::own_moves();
    let walker = Walker::new(playground::settings()).unwrap();
    let mut player = playground::RandomPlayer::new(1);
    let mut character = Character::new([0.0; 3], [1.0, 0.0, 0.0]);
    let mut started = Vec::with_capacity(32);
    let mut has_entered = false;
    // The first spawn within the bounds of a mesh finds out which side of it is solid.
    level.world.depenetration(character.position, 0.0);
    ALLOCATIONS.set(0);
    for tick in 0..30_000 {
        let input = player.next_input(&mut character);
        let surroundings = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        let events = walker.step(&mut character, &input, &surroundings.moves(&moves));
        for &event in events.iter() {
            match event {
                Event::MoveStarted { id, .. } if !started.contains(&id) => started.push(id),
                Event::Entered { .. } => has_entered = true,
                _ => {}
            }
        }
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    assert!(has_entered && started.contains(&MoveId::Rail));
    assert_eq!(started.len(), 11, "only {started:?} were tried");
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    let level = Level::new(anydown::formats::load("cosmos").unwrap().scene).unwrap();
    let spawn = level.spawn(0.0);
    let actor = Actor::new(
        Controller::default(),
        Character::new(spawn.position, spawn.facing),
    );
    let mut crowd = Crowd::default();
    let [cold, warm] = [(); 2].map(|()| {
        let mut actors = vec![actor.clone(); 30];
        ALLOCATIONS.set(0);
        for tick in 0..200 {
            for (actor, place) in actors.iter_mut().zip(0..) {
                actor.input = Input::default()
                    .moving([0.0, 1.0])
                    .turning(place as f32 * 20.0);
                actor.input.pressed.set(Button::Jump, tick % 30 == place);
            }
            crowd.step(
                &mut actors,
                &level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0),
            );
        }
        ALLOCATIONS.get()
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}

#[test]
fn traffic_allocates_nothing_but_for_its_searches() {
    let level =
        Level::new(Scene::default().planet(Source::new("home", Shape::sphere(10.0)))).unwrap();
    let mut navigation = Navigation::new(&level, 0.0).unwrap();
    let walker = navigation.add_agent(&level, Agent::walker(), 0.0).unwrap();
    let mut random = support::random(1);
    let starts = [(); 50].map(|()| support::in_cube(&mut random, 1.0).normalize() * 10.0);
    let mut actors =
        starts.map(|start| Actor::new(Controller::default(), Character::new(start, Vec3::X)));
    let mut followers = starts.map(|start| Follower::new(walker, -start));
    let mut traffic = Traffic::default();
    for tick in 0..300 {
        if tick == 60 {
            traffic.budget = 0;
            ALLOCATIONS.set(0);
        }
        let around = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        traffic.steer(&navigation, &level, &mut followers, &mut actors, &around);
        actors.iter_mut().for_each(|actor| actor.step(&around));
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    assert!(
        actors
            .iter()
            .zip(starts)
            .all(|(actor, start)| actor.character.position.distance(start) > 5.0)
    );
}

#[test]
fn moving_a_frame_and_changing_a_strength_allocate_nothing() {
    let text = flight::ship("", "")
        + &flight::planet(
            5.0,
            "position = [0, -50, 0]\nabove = [{ falloff = 'linear' }]",
        );
    let mut level = Level::new(support::scene(&text)).unwrap();
    let planet = level.field.find("planet").unwrap();
    let mut character = Character::new([0.0; 3], [1.0, 0.0, 0.0]);
    let input = Input::default()
        .moving([0.3, 1.0])
        .turning(40.0)
        .press(Button::Jump);
    for tick in 0..2000 {
        if tick == 1 {
            ALLOCATIONS.set(0);
        }
        let time = f64::from(tick) / 60.0;
        // The ship stops for half of each lap.
        let swing = (time as f32).sin().max(0.0);
        let pose = Pose::at([swing * 100.0, 0.0, 0.0]).turned([swing * 90.0; 3]);
        level
            .move_frame_to(flight::ship_id(), pose, time..time + 1.0 / 60.0)
            .unwrap();
        level.field.set_strength(planet, swing * 20.0).unwrap();
        Walker::default().step(
            &mut character,
            &input,
            &level.surroundings(time, 1.0 / 60.0),
        );
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    assert!(character.position.length() < 120.0);
}

#[test]
fn vehicles_that_collide_and_change_drivers_allocate_nothing() {
    let text = "[[frame]]\nname = 'world'\n".to_owned()
        + tables::FLOOR
        + &tables::solid("type = 'box', size = [30, 30, 30]", "inside = true")
        + &tables::ship("position = [0, 2, 0]")
        + &tables::car("car", "position = [0, 1, 12]");
    let mut level = Level::new(support::scene(&text)).unwrap();
    let mut fleet = Fleet::new(&level);
    let settings = *Walker::default().settings();
    let mut driver = Character::new([2.0, 0.0, 12.0], [0.0, 0.0, -1.0]);
    let mut hardest_impact = 0.0_f32;
    for tick in 0..1200 {
        if tick == 1 {
            ALLOCATIONS.set(0);
        }
        let time = f64::from(tick) / 60.0;
        let mut input = Input::default().moving([(time as f32).sin() * 0.2, 1.0]);
        input
            .pressed
            .set(Button::Mount, tick % 200 < 2 && tick != 1);
        fleet.drive(&mut driver, &input, &settings, &mut level, time);
        fleet.step(&mut level, time, 1.0 / 60.0);
        fleet.carry(
            &mut driver,
            &settings,
            &level.surroundings(time, 1.0 / 60.0),
        );
        hardest_impact = hardest_impact.max(fleet.states()[0].impact);
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    assert!(hardest_impact > 5.0, "the car has hit the ship");
}

#[test]
fn the_camera_allocates_nothing() {
    let mut scene = playground::level().scene;
    let mut shot = CameraShot::default();
    shot.side_on = Some(Vec3::Z);
    let zone = CameraZone::new(support::globe(6.0, 8), shot);
    scene.camera_zones.push(zone);
    let level = Level::new(scene).unwrap();
    let walker = Walker::new(playground::settings()).unwrap();
    let mut player = playground::RandomPlayer::new(1);
    let mut character = Character::new([0.0; 3], [1.0, 0.0, 0.0]);
    let mut settings = CameraSettings::default();
    settings.shoulder = 0.5;
    let mut rig = CameraRig::new(settings).unwrap();
    let mut side_on_frames = 0;
    level.world.depenetration(character.position, 0.0);
    ALLOCATIONS.set(0);
    for tick in 0..5000 {
        let input = player.next_input(&mut character);
        let surroundings = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        walker.step(&mut character, &input, &surroundings);
        rig.look(1.0, 0.0);
        black_box(rig.steer(input.movement));
        black_box(rig.follow(&character, walker.settings(), &surroundings));
        side_on_frames += u32::from(rig.is_side_on());
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    assert!((1..5000).contains(&side_on_frames));
}

#[test]
fn throws_projectiles_and_pads_allocate_nothing() {
    use anydown::ballistics::{Projectile, Throw};
    use anydown::{Pose, Shape};

    let cosmos = anydown::formats::load("cosmos").unwrap().scene;
    let (start, target) = ([0.0, 9.0, 0.0], [0.0, 0.0, 9.0]);
    let pad = anydown::scene::Pad::new(Shape::sphere(0.5), Pose::at(start), Pose::at(target));
    let level = Level::new(cosmos.pad(pad)).unwrap();
    let in_hand = Projectile::new([0.0, 10.0, 0.0], [0.0; 3]).bouncing(0.5, 0.5);
    let mut character = Character::new(start, [1.0, 0.0, 0.0]);
    ALLOCATIONS.set(0);
    let throw = Throw::slowest().solve(&in_hand, &target, &level.surroundings(0.0, 1.0 / 60.0));
    let mut grenade = throw.unwrap().projectile;
    for tick in 0..300 {
        let surroundings = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        black_box(grenade.arc(&surroundings, 0.1).count());
        grenade.step(&surroundings);
        Walker::default().step(&mut character, &Input::default(), &surroundings);
    }
    assert_eq!(ALLOCATIONS.get(), 0);
    support::assert_near(character.position, target, 0.2);
}
