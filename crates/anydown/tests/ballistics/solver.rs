//! Solving for throws, against closed forms and by flying the answers.

use anydown::ballistics::{Loft, Projectile, Solution, Target, Throw, ThrowError};
use anydown::collision::{Collision, Ray};
use anydown::field::{Combine, Tier};
use anydown::glam::Vec3;
use anydown::motion::{PlaneLock, Surroundings};
use anydown::space::{Aabb, Motion};
use anydown::{Layer, Level, Placement, Pose, Scene, Shape, Solid, Source};
use rand::RngExt;
use rand_pcg::Pcg64;

use crate::support::{assert_about, assert_near, degrees, in_cube, outside_data, random, rotation};
use crate::{Range, VOYAGES, flat, hull, ranges, ship};

/// Flies a solution, and checks that it comes within 0.2 m of the target with no ground on the way.
#[track_caller]
pub(crate) fn assert_hits(
    solution: &Solution,
    target: &dyn Target,
    surroundings: &Surroundings<'_>,
) {
    let points = Vec::from_iter(solution.projectile.arc(surroundings, solution.flight_time));
    let mut miss = f32::INFINITY;
    for [from, to] in points.array_windows() {
        let [start, end] = [from, to].map(|point| point.position - target.position(point.time));
        let along = start.dot(start - end) / start.distance_squared(end).max(1e-12);
        miss = miss.min(start.lerp(end, along.clamp(0.0, 1.0)).length());

        let length = from.position.distance(to.position);
        let ray = Ray::new(from.position, to.position - from.position, length - 0.002);
        let hit = surroundings.collision.cast(&ray, from.time);
        assert!(
            hit.is_none_or(|hit| hit.velocity != Vec3::ZERO),
            "it passes through {hit:?}"
        );
    }
    assert!(miss < 0.2, "{solution:?} misses by {miss}");
}

impl Range {
    /// Solves a throw from rest, between points in scene space, and checks that it hits.
    #[track_caller]
    pub(crate) fn solve(
        &self,
        throw: Throw,
        from: [f32; 3],
        to: [f32; 3],
    ) -> Result<Solution, ThrowError> {
        let target = self.to_world(to);
        let solution = throw.solve(&self.projectile(from, [0.0; 3]), &target, &self.at(0.0))?;
        assert_hits(&solution, &target, &self.at(0.0));
        Ok(solution)
    }

    fn elevation(&self, solution: &Solution) -> f32 {
        90.0 - degrees(self.to_scene(solution.velocity), Vec3::Y)
    }
}

pub(crate) const HAND: [f32; 3] = [0.0, 1.0, 0.0];

#[test]
fn uniform_gravity_gives_the_textbook_arcs() {
    for range in ranges(&flat()) {
        for distance in [0.5, 20.0, 39.8] {
            let target = [distance, 1.0, 0.0];
            let low = (distance * 10.0 / 400.0_f32).asin().to_degrees() / 2.0;
            for (loft, elevation) in [(Loft::Low, low), (Loft::Any, low), (Loft::High, 90.0 - low)]
            {
                let solution = range
                    .solve(Throw::at_speed(20.0, loft), HAND, target)
                    .unwrap();
                assert_about(range.elevation(&solution), elevation, 0.3);
                assert_about(solution.velocity.length(), 20.0, 1e-3);
            }
            let slowest = range.solve(Throw::slowest(), HAND, target).unwrap();
            assert_about(slowest.velocity.length(), (distance * 10.0).sqrt(), 0.02);
            let timed = range.solve(Throw::in_time(2.0), HAND, target).unwrap();
            assert_near(
                range.to_scene(timed.velocity),
                [distance / 2.0, 10.0, 0.0],
                0.01,
            );
        }
        let from_a_tower = range.solve(
            Throw::at_speed(2.0, Loft::Low),
            [0.0, 80.0, 0.0],
            [3.0, 0.0, 0.0],
        );
        assert!(range.elevation(&from_a_tower.unwrap()) < -60.0);
    }
}

#[test]
fn a_throw_that_cannot_be_made_says_why() {
    let wall = Solid::new(Shape::cuboid([1.0, 16.0, 50.0])).placed(Pose::at([10.5, 0.0, 0.0]));
    for range in ranges(&flat().solid(wall)) {
        for throw in [
            Throw::at_speed(20.0, Loft::Any),
            Throw::slowest().max_speed(20.0),
        ] {
            let Err(ThrowError::OutOfRange { needed_speed, .. }) =
                range.solve(throw, HAND, [-90.0, 1.0, 0.0])
            else {
                panic!("90 m needs 30 m/s");
            };
            assert_about(needed_speed, 30.0, 0.4);
        }

        let behind_wall = [20.0, 0.0, 0.0];
        let low = range.solve(Throw::at_speed(20.0, Loft::Low), HAND, behind_wall);
        let Err(ThrowError::Blocked { point, .. }) = low else {
            panic!("{low:?}");
        };
        assert_about(range.to_scene(point).x, 10.0, 0.01);
        for throw in [Throw::at_speed(20.0, Loft::Any), Throw::slowest()] {
            assert!(range.elevation(&range.solve(throw, HAND, behind_wall).unwrap()) > 54.0);
        }
        let buried = range.solve(Throw::slowest(), HAND, [-5.0, -1.0, 0.0]);
        assert!(matches!(buried, Err(ThrowError::Blocked { .. })));
    }
    for range in ranges(&Scene::default()) {
        let lob = range.solve(Throw::at_speed(20.0, Loft::High), HAND, [5.0; 3]);
        assert_eq!(lob, Err(ThrowError::NoArc));
    }
}

#[test]
fn there_is_a_high_arc_below_the_escape_speed_and_none_above() {
    // Gravity ends 8 m above the hand, so a throw escapes if it rises at over √160 m/s.
    let ground = Source::new("ground", Shape::Plane).strength(10.0);
    let scene = Scene::default().planet(ground.above([Layer::constant().until(9.0)]));
    for range in ranges(&scene) {
        // This one rises at 12 m/s and advances at 9, although a vertical throw would escape.
        let lob = range.solve(Throw::at_speed(15.0, Loft::High), HAND, [21.6, 1.0, 0.0]);
        assert_near(
            range.to_scene(lob.unwrap().velocity),
            [9.0, 12.0, 0.0],
            0.05,
        );
        let escaped = range.solve(Throw::at_speed(20.0, Loft::High), HAND, [21.6, 1.0, 0.0]);
        assert_eq!(escaped, Err(ThrowError::NoArc));
    }
}

#[test]
fn invalid_values_are_named() {
    let range = ranges(&flat()).next().unwrap();
    let target = [5.0, 0.0, 0.0];
    for bad in [0.0, -1.0, f32::NAN] {
        for (throw, name) in [
            (Throw::at_speed(bad, Loft::Low), "speed"),
            (Throw::in_time(bad), "flight time"),
            (Throw::slowest().max_speed(bad), "speed limit"),
            (Throw::slowest().max_time(bad), "time limit"),
            (Throw::slowest().tolerance(bad), "tolerance"),
        ] {
            assert_eq!(
                range.solve(throw, HAND, target),
                Err(ThrowError::Invalid(name))
            );
        }
    }
    let nowhere = [f32::NAN; 3];
    assert_eq!(
        range.solve(Throw::slowest(), HAND, nowhere),
        Err(ThrowError::Invalid("target"))
    );
    assert_eq!(
        range.solve(Throw::slowest(), nowhere, target),
        Err(ThrowError::Invalid("projectile"))
    );

    let to_itself = range.solve(Throw::at_speed(10.0, Loft::High), HAND, HAND);
    assert_about(to_itself.unwrap().flight_time, 2.0, 0.01);
}

#[test]
fn a_bolt_from_a_runner_leads_a_runner() {
    for range in ranges(&flat()) {
        // Seen from the shooter, the target crosses at 12 m/s, 16 m away: a 3-4-5 triangle.
        let target = |time: f64| range.to_world([15.0 * time as f32, 1.0, 16.0]);
        let bolt = range.projectile(HAND, [3.0, 0.0, 0.0]).gravity_scale(0.0);
        let solution = Throw::at_speed(20.0, Loft::Low)
            .solve(&bolt, &target, &range.at(0.0))
            .unwrap();
        assert_near(range.to_scene(solution.velocity), [12.0, 0.0, 16.0], 0.03);
        assert_hits(&solution, &target, &range.at(0.0));
    }
}

#[test]
fn a_throw_in_a_moving_ship_is_the_one_in_a_still_ship() {
    for range in VOYAGES
        .iter()
        .flat_map(|motion| Vec::from_iter(ranges(&ship(motion))))
    {
        let cabin = hull(&range, 3.0);
        let hand = cabin.pose.to_world(Vec3::new(0.0, -1.0, 5.0));
        let target =
            Placement::at([0.0, -1.0, -5.0]).child_of(&range.level.scene.areas[0].placement);
        let in_hand = Projectile::new(hand, cabin.velocity_at(hand));
        let solution = Throw::slowest()
            .solve(&in_hand, &target, &range.at(3.0))
            .unwrap();
        assert_about(solution.velocity.length(), 10.0, 0.1);
        assert_hits(&solution, &target, &range.at(3.0));
    }
}

#[test]
fn throws_reach_round_a_planet_and_across_to_a_moon() {
    let orbit = Motion::default()
        .orbit([0.0; 3], Vec3::Z, 25.0)
        .spin([0.0, 10.0, 0.0]);
    let moon = Source::new("moon", Shape::sphere(5.0))
        .at([0.0, 40.0, 0.0])
        .moving(orbit);
    let scene = Scene::default()
        .planet(Source::new("home", Shape::sphere(10.0)))
        .planet(moon);
    for range in ranges(&scene) {
        // In constant gravity, no throw from this height lands farther round than 169°.
        for (degrees, radius) in [
            (57.0_f32, 10.0),
            (115.0, 10.0),
            (155.0, 10.0),
            (165.0, 10.0),
            (172.0, 10.5),
            (180.0, 10.5),
        ] {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let target = [0.0, radius * cosine, radius * sine];
            range
                .solve(Throw::slowest(), [0.0, 11.5, 0.0], target)
                .unwrap();
        }
        let target =
            Placement::at([0.0, -5.0, 0.0]).child_of(&range.level.scene.sources[1].placement);
        let in_hand = range.projectile([0.0, 11.5, 0.0], [0.0; 3]).drag(0.1);
        for throw in [
            Throw::at_speed(30.0, Loft::Any),
            Throw::in_time(1.5),
            Throw::slowest(),
        ] {
            let solution = throw.solve(&in_hand, &target, &range.at(0.0)).unwrap();
            assert_hits(&solution, &target, &range.at(0.0));
        }
    }
}

#[test]
fn a_throw_in_a_plane_stays_in_it() {
    for range in ranges(&flat()) {
        let surroundings = range
            .at(0.0)
            .plane_lock(PlaneLock::new(range.to_world(Vec3::Z)));
        let target = range.to_world([20.0, 1.0, 3.0]);
        let solution =
            Throw::in_time(2.0).solve(&range.projectile(HAND, [0.0; 3]), &target, &surroundings);
        assert_near(
            range.to_scene(solution.unwrap().velocity),
            [10.0, 10.0, 0.0],
            0.01,
        );
    }
}

/// Returns a point 1 m above the ground, from a random place in `bounds`.
pub(crate) fn point_above_ground(level: &Level, bounds: &Aabb, rng: &mut Pcg64) -> Vec3 {
    for _ in 0..100_000 {
        let start = bounds.center() + in_cube(rng, 0.5) * (bounds.size() + 6.0);
        let ray = Ray::new(start, level.field.gravity(start, 0.0), 50.0);
        if let Some(hit) = level.world.cast(&ray, 0.0)
            && hit.distance > 1.0
            && level.world.depenetration(start, 0.0).is_none()
        {
            return ray.at(hit.distance - 1.0);
        }
    }
    panic!("there is no ground in {bounds:?}");
}

/// Solves lobs between random points that are in sight of each other and within 30 m, checks each
/// that is found, and returns how many were.
fn count_lobs(level: &Level, count: u32, seed: u64) -> u32 {
    let mut rng = random(seed);
    let bounds = level.world.bounds().unwrap();
    let mut found = 0;
    for index in 0..count as usize {
        let (from, to) = loop {
            let [from, to] = [(); 2].map(|()| point_above_ground(level, &bounds, &mut rng));
            let sight = Ray::new(from, to - from, from.distance(to));
            if sight.length < 30.0 && level.world.cast(&sight, 0.0).is_none() {
                break (from, to);
            }
        };
        let surroundings = level.surroundings(0.0, [30.0, 60.0, 240.0_f64][index % 3].recip());
        let throws = [Throw::at_speed(25.0, Loft::Any), Throw::slowest()];
        match throws[index % 2].solve(&Projectile::new(from, [0.0; 3]), &to, &surroundings) {
            Ok(solution) => {
                assert_hits(&solution, &to, &surroundings);
                found += 1;
            }
            Err(error) => println!("{index}: from {from} to {to}: {error}"),
        }
    }
    println!("{found} of {count} found");
    found
}

#[test]
fn a_hundred_lobs_in_cosmos_hit_and_clear_the_ground() {
    let cosmos = anydown::formats::load("cosmos").unwrap().scene;
    for (range, seed) in ranges(&cosmos).step_by(3).zip(54..) {
        assert!(count_lobs(&range.level, 100, seed) >= 85);
    }
}

/// Returns four planets of random shapes, places and falloffs. `seed` chooses how they combine.
pub(crate) fn random_planets(rng: &mut Pcg64, seed: u64) -> Scene {
    let combine = [Combine::Nearest, Combine::Sum, Combine::Weighted][seed as usize % 3];
    let mut scene = Scene::default().tier(Tier::new(0).combine(combine));
    for index in 0..4 {
        let size = rng.random_range(3.0..9.0);
        let shapes = [
            Shape::sphere(size),
            Shape::cuboid(in_cube(rng, size).abs() + size),
        ];
        let layers = [
            Layer::constant(),
            Layer::inverse_square(),
            Layer::constant().until(size),
        ];
        let planet = Source::new(format!("planet {index}"), shapes[index % 2].clone())
            .placed(Pose::new(in_cube(rng, 20.0), rotation(rng)))
            .strength(rng.random_range(3.0..12.0))
            .above([layers[rng.random_range(0..3)]]);
        scene = scene.planet(planet);
    }
    scene
}

#[test]
fn lobs_in_random_fields_hit_and_clear_the_ground() {
    let mut found = 0;
    for seed in 0..30 {
        let scene = random_planets(&mut random(seed), seed);
        found += count_lobs(&Level::new(scene).unwrap(), 12, seed);
    }
    assert!(found >= 30 * 12 * 85 / 100, "only {found} were found");
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn lobs_on_other_peoples_meshes_hit_and_clear_the_ground() {
    for name in [
        "levels/dungeon.toml",
        "levels/undulating.toml",
        "levels/zdm2.toml",
        "meshes/spot_low_resolution.obj",
        "meshes/lander_A.obj",
    ] {
        let level = Level::new(anydown::formats::load(outside_data(name)).unwrap().scene).unwrap();
        assert!(count_lobs(&level, 100, 1) >= 75, "{name}");
    }
}
