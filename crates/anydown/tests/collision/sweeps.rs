use anydown::collision::{Capsule, Collision, Filter, Hit, Ray, SurfaceId, Sweep, World};
use anydown::glam::Vec3;
use anydown::space::{Motion, Moving};
use anydown::{Groups, Placement, Pose, Shape, Solid};
use rand::RngExt;

use crate::support::{assert_about, assert_near, in_cube, random, world_turns};
use crate::{RADIUS, any_moving_placement, any_shape, capsule, contacts, direction, thin_wall};

const DT: f64 = 1.0 / 60.0;

/// A world with only the three methods that [`Collision`] requires.
struct Minimal<'a>(&'a World);

impl Collision for Minimal<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, time: f64, report: &mut dyn FnMut(Hit)) {
        self.0.contacts(capsule, reach, time, report);
    }

    fn cast(&self, ray: &Ray, time: f64) -> Option<Hit> {
        self.0.cast(ray, time)
    }

    fn frame(&self, surface: SurfaceId, time: f64) -> Option<Moving> {
        self.0.frame(surface, time)
    }
}

#[test]
fn a_capsule_meets_a_ball_where_pythagoras_says() {
    let world = World::new(&[Solid::new(Shape::sphere(2.0))]).unwrap();
    for turn in world_turns() {
        for offset in [0.0, 1.0, 2.2, 2.36] {
            let start = capsule(turn * Vec3::new(-10.0, 0.0, offset), turn * Vec3::Y);
            let found = world.sweep(&Sweep::new(start, turn * Vec3::X * 20.0, 0.0..DT));
            let chord_squared = (2.0 + RADIUS) * (2.0 + RADIUS) - offset * offset;
            assert_eq!(found.is_some(), chord_squared > 0.0);
            if let Some(found) = found {
                assert_about(found.fraction * 20.0, 10.0 - chord_squared.sqrt(), 2e-3);
            }
        }
    }
}

#[test]
fn a_thin_wall_meets_a_capsule_at_any_speed() {
    for turn in world_turns() {
        for speed in [8.0, 80.0, 3000.0] {
            let gap = speed * DT as f32 * 0.6;
            let forward = turn * Vec3::X;
            let start = Pose::new(forward * -(gap + RADIUS + 0.025), turn);
            let placement =
                Placement::from(start).moving(Motion::default().velocity(forward * speed));
            let world = World::new(&[thin_wall().placed(placement)]).unwrap();
            let toward_it = forward * -6.0 * DT as f32;
            let sweep = Sweep::new(capsule(Vec3::ZERO, turn * Vec3::Y), toward_it, 0.0..DT);

            let mut found = vec![world.sweep(&sweep)];
            if speed <= 100.0 {
                found.push(Minimal(&world).sweep(&sweep));
            }
            for found in found.into_iter().map(Option::unwrap) {
                assert_about(found.fraction, 0.6 * speed / (speed + 6.0), 3e-3);
                assert_near(found.hit.normal, forward, 1e-3);
            }
        }
    }
}

#[test]
fn a_sweep_finds_the_first_contact_that_small_steps_find() {
    const STEPS: u16 = 400;
    let mut hit_count = 0;
    for seed in 0..500 {
        let random = &mut random(seed);
        let speed = [0.01, 20.0, 200.0][seed as usize % 3];
        let mut solid = |groups| {
            let solid = Solid::new(any_shape(random)).groups(Groups(groups));
            solid.placed(any_moving_placement(random, speed))
        };
        let world = World::new(&[solid(0), solid(1), solid(2)]).unwrap();
        let start = capsule(direction(random) * 4.0, direction(random));
        let sweep = Sweep::new(start, in_cube(random, 2.0) - start.a, 0.0..DT)
            .filter(Filter::ignoring(Groups(1)));
        let gap_at = |fraction: f32| {
            let capsule = sweep.capsule_at(fraction);
            let hits = contacts(&world, &capsule, 1.0, sweep.time_at(fraction));
            let gaps = hits.iter().filter(|hit| hit.surface != SurfaceId(1));
            gaps.map(|hit| hit.distance).fold(1.0, f32::min)
        };
        if gap_at(0.0) < 0.01 {
            continue;
        }
        let mut found = vec![world.sweep(&sweep)];
        if speed < 100.0 {
            found.push(Minimal(&world).sweep(&sweep));
        }
        for found in found {
            let end = found.map_or(1.0, |found| found.fraction);
            for step in 0..=STEPS {
                let gap = gap_at(end * f32::from(step) / f32::from(STEPS));
                assert!(gap > -0.01, "seed {seed}: {gap} m deep before {found:?}");
            }
            if found.is_some() {
                assert!(gap_at(end) < 1e-3, "seed {seed}: a hit in the open");
                hit_count += 1;
            }
        }
    }
    assert!(hit_count > 300, "only {hit_count} sweeps hit");
}

#[test]
fn no_surface_near_a_sweep_is_faster_than_the_mover_speed() {
    let mut near_count = 0;
    for seed in 0..3000 {
        let random = &mut random(seed);
        let speed = [1.0, 30.0, 1000.0][seed as usize % 3];
        let solid = Solid::new(any_shape(random)).placed(any_moving_placement(random, speed));
        let world = World::new(&[solid]).unwrap();
        let start = capsule(in_cube(random, 3.0), direction(random));
        let duration = random.random_range(0.004..0.04);
        let sweep = Sweep::new(start, in_cube(random, 1.0), 0.0..duration);
        let mut fastest = 0.0_f32;
        for fraction in (0..=50).map(|step| step as f32 / 50.0) {
            let capsule = sweep.capsule_at(fraction);
            for hit in contacts(&world, &capsule, RADIUS, sweep.time_at(fraction)) {
                if hit.velocity != Vec3::ZERO && hit.distance > -RADIUS {
                    fastest = fastest.max(hit.velocity.distance(sweep.velocity()));
                }
            }
        }
        let bound = world.mover_speed(&sweep);
        assert!(fastest <= bound * 1.001, "seed {seed}: {fastest} > {bound}");
        near_count += u32::from(fastest > 0.0);
    }
    assert!(near_count > 500, "only {near_count} movers came near");
}

#[test]
fn the_mover_speed_is_low_for_a_rider_and_zero_far_from_movers() {
    let ship = Placement::default().moving(Motion::default().velocity([300.0, 0.0, 0.0]));
    let in_orbit = Motion::default()
        .orbit([2000.0, 0.0, 0.0], Vec3::Y, 60.0)
        .spin([0.0, 6.0, 0.0]);
    for parent in [ship, Placement::default().moving(in_orbit)] {
        let deck = Placement::at([0.0, -1.4, 0.0]).child_of(&parent);
        let deck = Solid::new(Shape::cuboid([20.0, 1.0, 20.0])).placed(deck);
        let world = World::new(&[deck.groups(Groups(1)), Solid::new(Shape::Plane)]).unwrap();
        let aboard = |time| parent.at_time(time).pose.to_world(Vec3::X * 5.0);
        let time = 3.0..3.0 + DT;
        let displacement = aboard(time.end) - aboard(time.start);
        let start = capsule(aboard(time.start), Vec3::Y);
        let riding = Sweep::new(start, displacement, time.clone());
        assert!(world.mover_speed(&riding) < 1.0);
        assert!(world.mover_speed(&Sweep::new(start, Vec3::ZERO, time.clone())) > 200.0);

        let ignoring =
            Sweep::new(start, Vec3::ZERO, time.clone()).filter(Filter::ignoring(Groups(1)));
        assert_eq!(world.mover_speed(&ignoring), 0.0);
        let aside = capsule(aboard(time.start) + Vec3::Y * 6.0, Vec3::Y);
        assert_eq!(world.mover_speed(&Sweep::new(aside, Vec3::X, time)), 0.0);
    }
}
