//! The slowest throw, against closed forms and brute-force searches.

use anydown::ballistics::{Loft, Projectile, Throw, ThrowError};
use anydown::glam::{DVec2, Vec2Swizzles, Vec3};
use anydown::{Layer, Level, Pose, Scene, Shape, Solid, Source};
use rand::RngExt;

use crate::solver::{HAND, assert_hits, point_above_ground, random_planets};
use crate::support::{assert_about, random, rotation};
use crate::{Range, flat, ranges};

const RADIUS: f32 = 10.0;
const GRAVITY: f32 = 9.81;

fn planet(layer: Layer) -> Scene {
    let home = Source::new("home", Shape::sphere(RADIUS));
    Scene::default().planet(home.strength(GRAVITY).above([layer]))
}

/// Returns the point at `height` over the planet, so many degrees round from its top.
fn round_planet(degrees: f32, height: f32) -> [f32; 3] {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    (Vec3::new(0.0, cosine, sine) * (RADIUS + height)).into()
}

/// Returns the least speed that carries a point from 1.5 m above a planet of constant gravity to
/// 0.5 m above it, so many degrees round, without touching. It tries every speed and elevation.
fn least_speed_by_brute_force(degrees: f32) -> f32 {
    const STEP: f64 = 0.02;
    let radius = f64::from(RADIUS);
    let height_on_arrival = |speed: f64, elevation: f64| {
        let mut position = DVec2::X * (radius + 1.5);
        let mut velocity = DVec2::from_angle(elevation.to_radians()).yx() * speed;
        let mut swept = 0.0;
        while swept < f64::from(degrees).to_radians() && position.length() > radius {
            let middle = position + velocity * (0.5 * STEP);
            velocity -= middle.normalize() * (f64::from(GRAVITY) * STEP);
            let next = middle + velocity * (0.5 * STEP);
            swept += position.angle_to(next);
            position = next;
        }
        position.length() - radius
    };
    // Of two throws at one elevation, the faster passes higher.
    let least_at = |elevation: f64| {
        let mut speeds = 1.0..20.0_f64;
        for _ in 0..13 {
            let middle = speeds.start.midpoint(speeds.end);
            if height_on_arrival(middle, elevation) >= 0.5 {
                speeds.end = middle;
            } else {
                speeds.start = middle;
            }
        }
        // The slowest that clears the ground may pass over the target.
        (height_on_arrival(speeds.end, elevation) < 0.53).then_some(speeds.end as f32)
    };
    let elevations = (-40..160).map(|quarters| f64::from(quarters) / 4.0);
    elevations
        .filter_map(least_at)
        .fold(f32::INFINITY, f32::min)
}

/// Checks that throws which are too weak say so, and that the speed which they name is enough.
#[track_caller]
fn assert_needed_speed_works(range: &Range, from: [f32; 3], to: [f32; 3], least_speed: f32) {
    let too_weak = range.solve(Throw::slowest().max_speed(least_speed * 0.9), from, to);
    let Err(ThrowError::OutOfRange { needed_speed, .. }) = too_weak else {
        panic!("{too_weak:?}");
    };
    assert_about(needed_speed, least_speed, least_speed * 0.015);
    let limited = Throw::slowest().max_speed(needed_speed);
    range.solve(limited, from, to).unwrap();
    for factor in [1.0, 1.03, 1.1] {
        let throw = Throw::at_speed(needed_speed * factor, Loft::Any);
        range.solve(throw, from, to).unwrap();
    }
}

#[test]
fn the_slowest_throw_round_a_planet_is_that_of_a_brute_force_search() {
    for degrees in [60.0, 120.0, 145.0, 160.0, 172.0, 179.0, 180.0] {
        let least_speed = least_speed_by_brute_force(degrees);
        println!("{degrees}° needs {least_speed} m/s");
        for range in ranges(&planet(Layer::constant())) {
            let [from, to] = [round_planet(0.0, 1.5), round_planet(degrees, 0.5)];
            assert_needed_speed_works(&range, from, to, least_speed);
        }
    }
}

#[test]
fn the_slowest_throw_in_newtons_gravity_is_the_ellipse_of_least_energy() {
    for degrees in [30.0, 90.0, 150.0, 172.0, 180.0] {
        let [from, to] = [round_planet(0.0, 1.0), round_planet(degrees, 1.0)];
        // Lambert's theorem gives the semi-major axis, and the vis-viva equation gives the speed.
        let distance = RADIUS + 1.0;
        let semi_major_axis = (2.0 * distance + Vec3::from(from).distance(to.into())) / 4.0;
        let squared = GRAVITY * RADIUS * RADIUS * (2.0 / distance - 1.0 / semi_major_axis);
        println!("{degrees}° needs {} m/s", squared.sqrt());
        for range in ranges(&planet(Layer::inverse_square())) {
            assert_needed_speed_works(&range, from, to, squared.sqrt());
        }
    }
}

#[test]
fn a_throw_lands_on_the_ground_of_the_far_side_in_newtons_gravity() {
    for range in ranges(&planet(Layer::inverse_square())) {
        for degrees in [172.0, 180.0] {
            // Half of the ellipse from 11.5 m to 10 m needs 8.91 m/s.
            let [from, to] = [round_planet(0.0, 1.5), round_planet(degrees, 0.0)];
            let slowest = range.solve(Throw::slowest(), from, to).unwrap();
            assert_about(slowest.velocity.length(), 8.91, 0.1);
            range.solve(Throw::in_time(5.0), from, to).unwrap();
            range
                .solve(Throw::at_speed(10.0, Loft::High), from, to)
                .unwrap();
        }
    }
}

#[test]
fn the_slowest_throw_over_a_wall_or_under_a_roof_grazes_it() {
    // The arcs are y = k x (20 − x) above the hand, at the speed √(5 / k + 2000 k).
    let wall = Solid::new(Shape::cuboid([0.02, 24.0, 200.0])).placed(Pose::at([10.0, 0.0, 0.0]));
    let roof = Solid::new(Shape::cuboid([200.0, 1.0, 200.0])).placed(Pose::at([0.0, 3.5, 0.0]));
    for (solid, apex) in [(wall, 11.0), (roof, 2.0)] {
        let curvature = apex / 100.0_f32;
        let least_speed = (5.0 / curvature + 2000.0 * curvature).sqrt();
        for range in ranges(&flat().solid(solid)) {
            assert_needed_speed_works(&range, HAND, [20.0, 1.0, 0.0], least_speed);
        }
    }
}

/// Many random throws are flown from one place. Where one is the slowest to land in its
/// neighbourhood, the solver should get there too, and with no more speed.
#[test]
fn the_slowest_throw_in_a_random_field_is_seldom_faster_than_one_that_lands_there() {
    let seeds = std::env::var("ANYDOWN_SEEDS").map_or(6, |count| count.parse().unwrap());
    let mut cases = 0;
    let mut overlooked = 0;
    for seed in 1000..1000 + seeds {
        let mut rng = random(seed);
        let level = Level::new(random_planets(&mut rng, seed)).unwrap();
        let surroundings = level.surroundings(0.0, 1.0 / 30.0);
        let from = point_above_ground(&level, &level.world.bounds().unwrap(), &mut rng);
        let landings = Vec::from_iter((0..600).filter_map(|_| {
            let velocity = rotation(&mut rng) * Vec3::X * rng.random_range(1.0..16.0);
            let end = Projectile::new(from, velocity)
                .arc(&surroundings, 4.0)
                .last()?;
            Some((velocity, end.impact?))
        }));
        for (velocity, impact) in &landings {
            let (speed, to) = (velocity.length(), impact.hit.point);
            let mut neighbours = landings
                .iter()
                .filter(|(_, other)| other.hit.point.distance(to) < 1.5);
            if neighbours.any(|(other, _)| other.length() < speed) {
                continue;
            }
            cases += 1;
            let found =
                Throw::slowest().solve(&Projectile::new(from, [0.0; 3]), &to, &surroundings);
            if let Ok(solution) = &found {
                assert_hits(solution, &to, &surroundings);
            }
            if !found.is_ok_and(|solution| solution.velocity.length() < speed * 1.02 + 0.1) {
                let found =
                    found.map(|solution| (solution.velocity.length(), solution.flight_time));
                println!(
                    "seed {seed}: {speed} m/s reaches {to} in {} s; found {found:?}",
                    impact.time
                );
                overlooked += 1;
            }
        }
    }
    // The search is local, and some of these throws wind among the planets for seconds.
    println!("{overlooked} of {cases} were overlooked");
    assert!(cases > 50 && overlooked * 100 <= cases * 7);
}
