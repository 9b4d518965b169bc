//! Throws at a point on a surface.

use anydown::ballistics::{Loft, Projectile, Target, Throw};
use anydown::glam::Vec3;
use anydown::space::Motion;
use anydown::{Placement, Pose, Scene, Shape, Solid, Source};

use crate::support::{assert_about, assert_near, sheet};
use crate::{DOWN, Range, flat, ranges};

const HAND: Vec3 = Vec3::new(0.0, 1.5, 0.0);

/// Solves a throw and flies it, checks that it first touches at the target, and returns its velocity.
#[track_caller]
fn land(range: &Range, throw: Throw, in_hand: Projectile, target: &dyn Target) -> Vec3 {
    let solution = throw.solve(&in_hand, target, &range.at(0.0)).unwrap();
    let end = solution.projectile.arc(&range.at(0.0), 10.0).last();
    let impact = end.unwrap().impact.unwrap();
    assert_near(impact.hit.point, target.position(impact.time), 0.1);
    range.to_scene(solution.velocity)
}

#[test]
fn a_grenade_that_is_aimed_at_the_ground_lands_there() {
    for range in ranges(&flat()) {
        for (radius, distance, speed) in [
            (0.1, 5.0, 20.0),
            (0.1, 30.0, 20.0),
            (0.0, 30.0, 100.0),
            (0.3, 30.0, 100.0),
            (1.0, 12.0, 15.0),
        ] {
            let grenade = range.projectile(HAND, [0.0; 3]).radius(radius);
            let target = range.to_world([distance, 0.0, 0.0]);
            let velocity = land(&range, Throw::at_speed(speed, Loft::Low), grenade, &target);

            // The low root of the parabola, for a centre that ends one radius above the ground.
            let rise = radius - HAND.y;
            let squared = speed * speed;
            let root =
                (squared * squared - 100.0 * distance * distance - 20.0 * rise * squared).sqrt();
            assert_about(
                velocity.y / velocity.x,
                (squared - root) / (10.0 * distance),
                0.003,
            );
            for throw in [Throw::slowest(), Throw::in_time(0.4)] {
                land(&range, throw, grenade, &target);
            }
        }
    }
}

#[test]
fn a_grenade_touches_a_wall_a_floor_or_a_ceiling_of_no_thickness_from_its_own_side() {
    let across = |fraction: f32| fraction * 40.0 - 20.0;
    let room = Scene::default()
        .ambient(DOWN)
        .solid(Solid::new(sheet(4, 4, |u, v| {
            Vec3::new(across(u), 0.0, across(v))
        })))
        .solid(Solid::new(sheet(4, 4, |u, v| {
            Vec3::new(across(u), 4.0, across(v))
        })))
        .solid(Solid::new(sheet(4, 4, |u, v| {
            Vec3::new(across(u), across(v), 2.0)
        })));
    for range in ranges(&room) {
        for target in [[9.0, 0.0, -1.0], [9.0, 4.0, -1.0], [9.0, 2.0, 2.0]] {
            let grenade = range.projectile(HAND, [0.0; 3]).radius(0.2);
            land(
                &range,
                Throw::at_speed(25.0, Loft::Low),
                grenade,
                &range.to_world(target),
            );
        }
    }
}

#[test]
fn a_grenade_lands_on_a_spot_of_a_planet_that_turns() {
    let spinning = Source::new("home", Shape::sphere(10.0))
        .placed(Pose::at([0.0, -10.0, 0.0]))
        .moving(Motion::default().spin([0.0, 0.0, -20.0]));
    for range in ranges(&Scene::default().planet(spinning)) {
        let spot = Placement::at([2.8, 9.6, 0.0]).child_of(&range.level.scene.sources[0].placement);
        let grenade = range.projectile(HAND, [0.0; 3]).radius(0.4);
        for throw in [Throw::at_speed(8.0, Loft::Low), Throw::slowest()] {
            land(&range, throw, grenade, &spot);
        }
    }
}
