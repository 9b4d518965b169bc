use anydown::collision::{Collision, Ray, SurfaceId, World};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::{Level, Placement, Pose, Scene, Shape, Solid, Source};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::support::{assert_about, in_cube, random};
use crate::{any_motion, any_pose, any_shape, capsule, contacts, direction};

fn ball_at(x: f32) -> Solid {
    Solid::new(Shape::sphere(1.0)).placed(Pose::at([x, 0.0, 0.0]))
}

#[test]
fn a_handle_names_one_solid_and_then_nothing() {
    let scene = Scene::default().solid(ball_at(0.0)).solid(ball_at(5.0));
    let mut level = Level::new(scene).unwrap();
    let [first, second] = [SurfaceId(0), SurfaceId(1)];
    level.remove_solid(first).unwrap();
    let along_x = Ray::new([-10.0, 0.0, 0.0], Vec3::X, 100.0);
    assert_eq!(level.world.cast(&along_x, 0.0).unwrap().surface, second);
    assert!(level.place_solid(0, Pose::IDENTITY).is_err());

    let third = level.add_solid(ball_at(-5.0).tag("new")).unwrap();
    assert_eq!(level.world.index(third), Some(0), "the index is reused");
    assert_eq!(level.world.cast(&along_x, 0.0).unwrap().surface, third);
    assert_eq!(level.solid(third).unwrap().tag, "new");
    for stale in [first, SurfaceId(1 << 31), SurfaceId(1 << 63 | 1)] {
        assert!(level.solid(stale).is_none());
        assert!(level.world.frame(stale, 0.0).is_none());
        assert!(level.place_solid(stale, Pose::IDENTITY).is_err());
        assert!(level.replace_solid(stale, ball_at(0.0)).is_err());
        assert!(level.remove_solid(stale).is_err());
    }

    let invalid = Solid::new(Shape::sphere(-1.0));
    assert!(level.add_solid(invalid.clone()).is_err());
    assert!(level.replace_solid(third, invalid).is_err());
    let ids: Vec<SurfaceId> = level.solids().map(|(id, _)| id).collect();
    assert_eq!(ids, [third, second]);
    assert_eq!(level.world.revision(), 2, "a refused edit does not count");
    assert_eq!(level.world.solid_revision(third), Some(2));
    assert_eq!(level.world.solid_revision(second), Some(0));
    assert_about(level.world.cast(&along_x, 0.0).unwrap().distance, 4.0, 1e-3);
}

#[test]
fn a_walker_keeps_its_planet_while_other_solids_come_and_go() {
    let planet = Source::new("home", Shape::sphere(10.0));
    let mut level = Level::new(Scene::default().solid(ball_at(50.0)).planet(planet)).unwrap();
    let mut character = Character::new([0.0, 10.0, 0.0], Vec3::X);
    let mut other = SurfaceId(0);
    for tick in 0..60 {
        let surroundings = level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        Walker::default().step(&mut character, &Input::default(), &surroundings);
        level.remove_solid(other).unwrap();
        other = level.add_solid(ball_at(50.0 + tick as f32)).unwrap();
    }
    assert_eq!(character.stance, Stance::Grounded);
    let ground = character.ground.unwrap().surface;
    assert_eq!(level.solid(ground).unwrap().name, "home");
    assert!(character.position.distance(Vec3::Y * 10.0) < 0.01);
}

fn any_placement(random: &mut Pcg64) -> Placement {
    let placement = Placement::from(any_pose(random, 15.0));
    if random.random_bool(0.3) {
        placement.moving(any_motion(random, 3.0))
    } else {
        placement
    }
}

fn any_solid(random: &mut Pcg64) -> Solid {
    Solid::new(any_shape(random)).placed(any_placement(random))
}

fn edit_at_random(level: &mut Level, random: &mut Pcg64) {
    let ids: Vec<SurfaceId> = level.solids().map(|(id, _)| id).collect();
    let result = match (ids.choose(random), random.random_range(0..7)) {
        (Some(&id), 0 | 1) => level.remove_solid(id).map(drop),
        (Some(&id), 2) => level.replace_solid(id, any_solid(random)).map(drop),
        (Some(&id), 3 | 4) => level.place_solid(id, any_placement(random)),
        _ => level.add_solid(any_solid(random)).map(drop),
    };
    result.unwrap();
}

#[test]
fn an_edited_world_gives_the_same_bits_as_one_built_afresh() {
    let mut hit_count = 0;
    for seed in 0..6 {
        let random = &mut random(seed);
        let mut scene = Scene::default();
        scene.solids = (0..seed * 30).map(|_| any_solid(random)).collect();
        let mut level = Level::new(scene).unwrap();
        for _ in 0..10 {
            for _ in 0..100 {
                edit_at_random(&mut level, random);
            }
            let fresh = World::new(&level.scene.solids).unwrap();
            let by_index = |mut hit: anydown::collision::Hit| {
                hit.surface = SurfaceId(level.world.index(hit.surface).unwrap() as u64);
                hit
            };
            assert_eq!(level.world.bounds(), fresh.bounds());
            for _ in 0..30 {
                let time = random.random_range(0.0..2.0);
                let capsule = capsule(in_cube(random, 15.0), direction(random));
                let edited = contacts(&level.world, &capsule, 3.0, time);
                let edited: Vec<_> = edited.into_iter().map(by_index).collect();
                assert_eq!(edited, contacts(&fresh, &capsule, 3.0, time));

                let ray = Ray::new(capsule.a, direction(random), 40.0).radius(0.5);
                let hit = level.world.cast(&ray, time).map(by_index);
                assert_eq!(hit, fresh.cast(&ray, time));
                hit_count += edited.len().min(usize::from(hit.is_some()));
            }
        }
    }
    assert!(hit_count > 300, "only {hit_count} queries found anything");
}

#[test]
fn a_query_that_touches_a_thousand_solids_reports_each_once_and_in_order() {
    let random = &mut random(1);
    let mut world = World::default();
    for _ in 0..1000 {
        let ball = Solid::new(Shape::sphere(0.1)).placed(any_pose(random, 5.0));
        world.add(&ball).unwrap();
    }
    let hits = contacts(&world, &capsule(Vec3::ZERO, Vec3::Y), 10.0, 0.0);
    assert!(hits.iter().map(|hit| hit.surface.0).eq(0..1000));
}
