//! Grenades: bouncing, sliding and coming to rest.

use anydown::ballistics::Projectile;
use anydown::glam::Vec3;
use anydown::space::Motion;
use anydown::{Placement, Pose, Scene, Shape, Solid, Source};
use rand::RngExt;

use crate::support::{assert_about, assert_near, globe, in_cube, random, rotation, scene};
use crate::{DOWN, VOYAGES, flat, hull, ranges, ship};

const RADIUS: f32 = 0.1;

#[test]
fn a_bounce_keeps_its_share_of_the_height_and_the_last_one_ends() {
    let trampoline =
        scene("ambient = [0, -10, 0]\nsolid = [{ shape = 'plane', surface.bounce = 0.8 }]");
    for (scene, restitution) in [(flat(), 0.5), (trampoline, 0.8)] {
        for range in ranges(&scene) {
            let mut ball = range.projectile([0.0, 5.0 + RADIUS, 0.0], [0.0; 3]);
            ball = ball.radius(RADIUS).bouncing(0.5, 0.5);
            let rebound = ball
                .arc(&range.at(0.0), 2.5)
                .filter(|point| point.time > 1.0);
            let apex = rebound.fold(0.0_f32, |apex, point| {
                apex.max(range.to_scene(point.position).y)
            });
            assert_about(apex - RADIUS, 5.0 * restitution * restitution, 0.01);

            range.fly(&mut ball, 0.0..10.0);
            assert!(range.fly(&mut ball, 10.0..11.0).is_empty());
            assert_near(range.to_scene(ball.position), [0.0, RADIUS, 0.0], 2e-3);
        }
    }
}

#[test]
fn friction_stops_a_slide_and_holds_on_a_gentle_slope_only() {
    for range in ranges(&flat()) {
        let mut puck = range.projectile([0.0, RADIUS, 0.0], [5.0, 0.0, 0.0]);
        puck = puck.radius(RADIUS).bouncing(0.5, 0.1);
        range.fly(&mut puck, 0.0..6.0);
        assert_near(range.to_scene(puck.position), [12.5, RADIUS, 0.0], 0.1);
    }
    let (sine, cosine) = 25.0_f32.to_radians().sin_cos();
    for range in ranges(&flat().ambient(Vec3::new(sine, -cosine, 0.0) * 10.0)) {
        for friction in [0.1, 0.6] {
            let mut puck = range.projectile([0.0, RADIUS, 0.0], [0.0; 3]);
            puck = puck.radius(RADIUS).bouncing(0.5, friction);
            range.fly(&mut puck, 0.0..2.0);
            let distance = 20.0 * (sine - friction * cosine).max(0.0);
            assert_about(
                range.to_scene(puck.position).x,
                distance,
                0.003 + distance * 0.02,
            );
        }
    }
}

#[test]
fn a_belt_carries_a_grenade() {
    let belt =
        scene("ambient = [0, -10, 0]\nsolid = [{ shape = 'plane', surface.belt = [2, 0, 0] }]");
    for range in ranges(&belt) {
        let mut grenade = range
            .projectile([0.0, 1.0, 0.0], [0.0; 3])
            .radius(RADIUS)
            .bouncing(0.3, 0.6);
        range.fly(&mut grenade, 0.0..3.0);
        assert_near(range.to_scene(grenade.velocity), [2.0, 0.0, 0.0], 0.01);
    }
}

#[test]
fn a_moving_bat_adds_its_own_speed() {
    let swing =
        Placement::at([-5.0, 0.0, 0.0]).moving(Motion::default().velocity([40.0, 0.0, 0.0]));
    let bat = Solid::new(Shape::cuboid([0.05, 2.0, 2.0])).placed(swing);
    for range in ranges(&Scene::default().solid(bat)) {
        let mut ball = range
            .projectile([0.0; 3], [-10.0, 0.0, 0.0])
            .radius(RADIUS)
            .bouncing(0.5, 0.0);
        range.fly(&mut ball, 0.0..0.5);
        assert_near(range.to_scene(ball.velocity), [40.0 + 25.0, 0.0, 0.0], 0.02);
    }
}

#[test]
fn a_grenade_in_a_moving_ship_ends_where_it_would_in_a_still_one() {
    let resting_places = |motion: &str| {
        Vec::from_iter(ranges(&ship(motion)).map(|range| {
            let start = hull(&range, 0.0);
            let velocity = start.velocity + start.pose.rotation * Vec3::new(6.0, 1.0, 4.0);
            let mut grenade = Projectile::new(start.pose.position, velocity)
                .radius(RADIUS)
                .bouncing(0.4, 0.5);
            range.fly(&mut grenade, 0.0..5.0);
            hull(&range, 5.0).pose.to_local(grenade.position)
        }))
    };
    let when_still = resting_places("{}");
    for motion in VOYAGES {
        for (place, expected) in resting_places(motion).into_iter().zip(&when_still) {
            assert_about(place.y, RADIUS - 2.0, 0.005);
            assert_near(place, *expected, 0.05);
        }
    }
}

#[test]
fn a_grenade_rests_on_a_planet_that_spins_and_orbits() {
    let motion = Motion::default()
        .spin([0.0, 0.0, 20.0])
        .orbit([200.0, 0.0, 0.0], Vec3::Y, 30.0);
    let planet = Source::new("planet", Shape::sphere(10.0))
        .strength(10.0)
        .moving(motion);
    for range in ranges(&Scene::default().planet(planet)) {
        let planet_at = |time| range.level.scene.sources[0].placement.at_time(time);
        let mut grenade =
            Projectile::new(range.to_world([0.0, 11.0, 0.0]), planet_at(0.0).velocity)
                .radius(RADIUS)
                .bouncing(0.3, 0.6);
        range.fly(&mut grenade, 0.0..4.0);
        let place = planet_at(4.0).pose.to_local(grenade.position);
        assert!(range.fly(&mut grenade, 4.0..10.0).is_empty());
        assert_near(planet_at(10.0).pose.to_local(grenade.position), place, 0.02);
        assert_about(place.length(), 10.0 + RADIUS, 0.005);
    }
}

#[test]
fn grenades_stay_in_a_cluttered_mesh_and_gain_no_energy() {
    let mut rng = random(2);
    let mut scene = Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(globe(6.0, 8)));
    for _ in 0..12 {
        let size = in_cube(&mut rng, 1.5).abs() + 0.02;
        let pose = Pose::new(in_cube(&mut rng, 2.5) - Vec3::Y * 4.5, rotation(&mut rng));
        scene = scene.solid(Solid::new(Shape::cuboid(size)).placed(pose));
    }
    for range in ranges(&scene) {
        for radius in [0.0, 0.03, 0.3] {
            let velocity = in_cube(&mut rng, 40.0);
            let grenade = range.projectile([0.0, 2.0, 0.0], velocity).radius(radius);
            let grenade = grenade.bouncing(rng.random_range(0.0..0.9), rng.random_range(0.0..0.5));
            for point in grenade.arc(&range.at(0.0), 6.0) {
                let position = range.to_scene(point.position);
                assert!(position.length() < 6.0, "it escaped: {point:?}");
                let energy = point.velocity.length_squared() / 2.0 + 10.0 * (position.y - 2.0);
                assert!(energy < velocity.length_squared() / 2.0 + 0.5);
            }
        }
    }
}
