use anydown::collision::{Capsule, Collision, Extrapolated, Hit, Ray, SurfaceId, Sweep, World};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Surroundings, Walker};
use anydown::space::{Motion, Moving};
use anydown::{Placement, Pose, Shape, Solid};
use rand::RngExt;

use crate::support::{assert_about, assert_near, in_cube, random, world_turns};
use crate::{RADIUS, any_pose, any_shape, capsule, contacts, direction, thin_wall};

/// A world that, like a physics engine, knows only one instant.
struct Frozen<'a> {
    world: &'a World,
    now: f64,
}

impl Collision for Frozen<'_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, _: f64, report: &mut dyn FnMut(Hit)) {
        self.world.contacts(capsule, reach, self.now, report);
    }

    fn cast(&self, ray: &Ray, _: f64) -> Option<Hit> {
        self.world.cast(ray, self.now)
    }

    fn frame(&self, surface: SurfaceId, _: f64) -> Option<Moving> {
        self.world.frame(surface, self.now)
    }
}

fn extrapolated(world: &World, now: f64) -> Extrapolated<Frozen<'_>> {
    Extrapolated::new(Frozen { world, now }, now)
}

#[test]
fn extrapolation_answers_as_the_moving_world_does() {
    let mut hit_count = 0;
    for seed in 0..150 {
        let random = &mut random(seed);
        let mut solids = Vec::new();
        for index in 0..[4, 40][seed as usize % 2] {
            let mut placement = Placement::from(any_pose(random, 6.0));
            if index % 4 != 0 {
                let motion = Motion::default().velocity(in_cube(random, 40.0));
                placement = placement.moving(motion.spin(in_cube(random, 300.0)));
            }
            solids.push(Solid::new(any_shape(random)).placed(placement));
        }
        let world = World::new(&solids).unwrap();
        let extrapolated = extrapolated(&world, 0.0);
        let time = random.random_range(-0.03..0.03);

        let capsule = capsule(in_cube(random, 3.0), direction(random));
        let gaps = |collision: &dyn Collision| {
            let mut gaps = vec![1.9_f32; solids.len()];
            for hit in contacts(collision, &capsule, 2.0, time) {
                let gap = &mut gaps[hit.surface.0 as usize];
                *gap = gap.min(hit.distance);
            }
            gaps
        };
        for (found, expected) in gaps(&extrapolated).into_iter().zip(gaps(&world)) {
            assert_about(found, expected, 1e-3);
        }

        for radius in [0.0, 0.3] {
            let origin = direction(random) * 14.0;
            let ray = Ray::new(origin, capsule.a - origin, 30.0).radius(radius);
            let found = extrapolated.cast(&ray, time);
            let expected = world.cast(&ray, time);
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
            if let (Some(found), Some(expected)) = (found, expected) {
                assert_eq!(found.surface, expected.surface, "seed {seed}");
                assert_about(found.distance, expected.distance, 0.01);
                assert_near(found.velocity, expected.velocity, 0.1);
                hit_count += 1;
            }
        }
    }
    assert!(hit_count > 100, "only {hit_count} casts hit");
}

#[test]
fn a_thin_wall_at_80_metres_a_second_pushes_a_walker_between_the_steps_of_an_engine() {
    for (turn, rate) in world_turns().zip([30, 60, 240, 30]) {
        let forward = turn * Vec3::X;
        let wall = Placement::from(Pose::new(forward * -9.0, turn));
        let wall = wall.moving(Motion::default().velocity(forward * 80.0));
        let floor = Solid::new(Shape::Plane).placed(Pose::new(Vec3::ZERO, turn));
        let world = World::new(&[floor, thin_wall().placed(wall.clone())]).unwrap();
        let gravity = turn * Vec3::Y * -10.0;
        let dt = 1.0 / f64::from(rate);

        let standing = capsule(turn * Vec3::Y, turn * Vec3::Y);
        let sweep = Sweep::new(standing, Vec3::ZERO, 0.1..0.125);
        let found = extrapolated(&world, 0.125).sweep(&sweep).unwrap();
        assert_about(found.fraction, (1.0 - 0.025 - RADIUS) / 2.0, 1e-3);

        let mut character = Character::new(Vec3::ZERO, forward);
        for tick in 0..rate / 2 {
            let time = f64::from(tick) * dt;
            let collision = extrapolated(&world, time + dt);
            let surroundings = Surroundings::new(&gravity, &collision, time, dt);
            Walker::default().step(&mut character, &Input::default(), &surroundings);
            let lead = (character.position - wall.at_time(time + dt).pose.position).dot(forward);
            assert!(lead > 0.25, "{lead} m ahead of the wall at {rate} Hz");
        }
    }
}
