//! Two or three characters that meet from the side.

use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Stance};
use anydown::space::Motion;
use anydown::{Groups, Material, Placement, Scene, Shape, Solid, Source};

use super::group::{EVERY_RUNNER, Group, Runner, cases};
use crate::stage::{block, flat, forward, idle, tuned};
use crate::support::{assert_about, assert_near};

/// The distance between the axes of two default characters that touch.
const DIAMETER: f32 = 0.6;

#[test]
fn equals_who_meet_head_on_stay_where_they_met() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        group.walker([-2.0, 0.0, 0.0], Vec3::X, 75.0, forward());
        group.walker([2.0, 0.0, 0.0], Vec3::NEG_X, 75.0, forward());
        group.watch(4.0, |group| {
            assert!(group.closest_pair() > DIAMETER - 0.005)
        });
        assert_near(group.position(0), [-0.3, 0.0, 0.0], 0.01);
        assert_near(group.position(1), [0.3, 0.0, 0.0], 0.01);
        assert_near(group.velocity(0), Vec3::ZERO, 0.1);
        group.assert_unhurt();
    }
}

#[test]
fn walkers_who_press_together_move_at_their_mean_velocity_by_mass() {
    // The first walks at 5 m/s. The second stands, or walks back at it.
    let contests = [
        (75.0, idle(), 2.5),
        (300.0, idle(), 4.0),
        (18.75, idle(), 1.0),
        (225.0, forward(), 2.5),
    ];
    for (mass, input, speed) in contests {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &flat());
            group.walker([-1.0, 0.0, 0.0], Vec3::X, mass, forward());
            group.walker([0.0, 0.0, 0.0], Vec3::NEG_X, 75.0, input);
            group.run(1.0);
            let start = group.position(1);
            group.run(1.0);
            assert_near(group.position(1) - start, Vec3::X * speed, speed * 0.02);
            assert_near(group.velocity(0), Vec3::X * speed, 0.1);
            assert_near(group.velocity(1), Vec3::X * speed, 0.1);
            group.assert_unhurt();
        }
    }
}

#[test]
fn a_glancing_walker_slides_past() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        group.walker([-2.0, 0.0, 0.3], Vec3::X, 75.0, forward());
        group.walker([2.0, 0.0, 0.0], Vec3::NEG_X, 75.0, forward());
        group.watch(1.5, |group| {
            assert!(group.closest_pair() > DIAMETER - 0.005)
        });
        assert!(group.position(0).x > 2.0 && group.position(1).x < -2.0);
    }
}

#[test]
fn a_giant_cannot_push_a_queue_through_a_thin_wall() {
    let scene = flat().solid(block([3.0, 0.0, -9.0], [3.02, 3.0, 9.0]));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        group.walker([-1.0, 0.0, 0.0], Vec3::X, 5000.0, forward());
        for x in [0.0, 1.0, 2.0] {
            group.walker([x, 0.0, 0.0], Vec3::X, 10.0, idle());
        }
        group.watch(2.5, |group| {
            assert!(group.position(3).x < 2.7 + 0.005);
            assert!(
                group.closest_pair() > DIAMETER - 0.02,
                "{}",
                group.closest_pair()
            );
        });
        assert_near(group.position(0), [2.7 - 3.0 * DIAMETER, 0.0, 0.0], 0.05);
        group.assert_unhurt();
    }
}

#[test]
fn a_collision_in_space_conserves_momentum_at_any_speed() {
    for speed in [3.0, 60.0, 900.0] {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &Scene::default());
            group.walker([-2.0, 0.0, 0.0], Vec3::X, 150.0, idle());
            group.walker([0.0, 0.0, 0.0], Vec3::X, 50.0, idle());
            group.step();
            group.set_velocity(0, Vec3::X * speed);
            group.watch(0.6, |group| {
                assert!(group.position(1).x - group.position(0).x > DIAMETER - 0.01);
            });
            for index in 0..2 {
                assert_near(group.velocity(index), Vec3::X * speed * 0.75, speed * 0.02);
            }
        }
    }
}

#[test]
fn a_skater_and_a_flyer_are_blocked_too() {
    let scene = flat().solid(block([3.0, 0.0, -9.0], [4.0, 3.0, 9.0]));
    for (kind, height) in [(ControllerKind::Skater, 1.8), (ControllerKind::Flyer, 0.6)] {
        for case in cases(&[Runner::Plain, Runner::Engine]) {
            let mut group = Group::new(case, &scene);
            let settings = tuned(|settings| settings.height = height);
            group.add(
                kind,
                settings,
                [0.0, 1.8 - height, 0.0].map(|y| y * 0.5),
                Vec3::X,
                forward(),
            );
            group.walker([2.7, 0.0, 0.0], Vec3::X, 75.0, idle());
            group.run(2.0);
            assert_about(group.position(0).x, 2.7 - DIAMETER, 0.01);
            assert_near(group.velocity(0), Vec3::ZERO, 0.3);
        }
    }
}

#[test]
fn a_walker_on_a_wall_blocks_one_on_the_floor() {
    let pull = |name: &str, direction: Vec3| {
        Source::new(name, Shape::sphere(0.0))
            .strength(10.0)
            .direction(direction)
            .channel(name)
    };
    let scene = Scene::default()
        .source(pull("floor", Vec3::NEG_Y))
        .source(pull("wall", Vec3::NEG_Z))
        .solid(Solid::new(Shape::Plane))
        .solid(block([-30.0, 0.0, -2.0], [30.0, 5.0, -1.0]));
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &scene);
        // Their axes cross at right angles, like a man who walks into a barrier.
        group.walker([-2.0, 0.0, 0.0], Vec3::X, 75.0, forward());
        group.walker([2.0, 1.0, -1.0], Vec3::NEG_X, 75.0, forward());
        group.actors[0].channel = Some("floor".into());
        group.actors[1].channel = Some("wall".into());
        group.run(2.0);
        assert_near(group.position(0), [-0.3, 0.0, 0.0], 0.02);
        assert_near(group.position(1), [0.3, 1.0, -1.0], 0.02);
    }
}

#[test]
fn either_can_ignore_the_other() {
    for ghost in 0..2 {
        for case in cases(EVERY_RUNNER) {
            let mut group = Group::new(case, &flat());
            group.walker([-2.0, 0.0, 0.0], Vec3::X, 75.0, forward());
            group.walker([0.0, 0.0, 0.0], Vec3::X, 75.0, idle());
            group.actors[ghost].character.ignores = Groups::CHARACTERS;
            group.run(1.0);
            assert!(group.position(0).x > 2.5);
            assert_near(group.position(1), Vec3::ZERO, 0.005);
        }
    }
}

#[test]
fn a_shown_actor_is_an_obstacle() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        group.walker([-2.0, 0.0, 0.0], Vec3::X, 500.0, idle());
        group.walker([0.0, 0.0, 0.0], Vec3::X, 75.0, idle());
        group.run(0.5);
        group.show(1);
        let shown = group.actors[1].character;
        group.actors[0].input = forward();
        group.run(1.5);
        assert_near(group.position(0), [-DIAMETER, 0.0, 0.0], 0.01);
        assert_eq!(group.actors[1].character, shown);
    }
}

#[test]
fn a_fallen_character_is_shoved_along_and_is_not_walked_through() {
    for case in cases(EVERY_RUNNER) {
        let mut group = Group::new(case, &flat());
        group.walker([0.0, 0.0, 0.0], Vec3::Z, 75.0, idle());
        group.run(0.2);
        group.actors[0].character.hit(0.0, 30.0);
        group.run(2.0);
        let lying = group.position(0);
        group.walker([lying.x - 2.0, 0.0, lying.z], Vec3::X, 75.0, forward());
        group.watch(1.5, |group| {
            assert!(
                group.closest_pair() > DIAMETER - 0.06,
                "{}",
                group.closest_pair()
            );
            assert!(group.velocity(0).length() < 7.0, "it is never thrown");
        });
        assert!(group.position(0).distance(lying) > 0.2);
        assert_eq!(group.actors[1].character.stance, Stance::Grounded);
        group.assert_unhurt();
    }
}

#[test]
fn a_push_on_a_fast_ship_is_the_same_as_on_the_ground() {
    let ship = Motion::default().velocity([0.0, 0.0, 300.0]);
    let deck = Solid::new(Shape::cuboid([40.0, 1.0, 40.0]))
        .placed(Placement::at([0.0, -0.5, 0.0]).moving(ship));
    let scene = Scene::default().ambient([0.0, -10.0, 0.0]).solid(deck);
    for case in cases(&[Runner::Plain]) {
        let mut group = Group::new(case, &scene);
        group.walker([-1.0, 0.0, 0.0], Vec3::X, 300.0, forward());
        group.walker([0.0, 0.0, 0.0], Vec3::X, 75.0, idle());
        group.run(1.0);
        let start = group.position(1);
        group.run(1.0);
        assert_near(group.position(1) - start, [4.0, 0.0, 300.0], 0.1);
        assert_about(group.closest_pair(), DIAMETER, 0.005);
    }
}

#[test]
fn a_push_is_the_same_at_any_size() {
    for scale in [0.056, 5.5] {
        let settings = tuned(|settings| {
            settings.height *= scale;
            settings.radius *= scale;
            settings.step_height *= scale;
            settings.walk_speed *= scale;
            settings.acceleration *= scale;
            settings.braking *= scale;
        });
        for case in cases(&[Runner::Plain]) {
            let mut group = Group::new(case, &flat().ambient([0.0, -10.0 * scale, 0.0]));
            group.add(
                ControllerKind::Walker,
                settings,
                [-scale, 0.0, 0.0],
                Vec3::X,
                forward(),
            );
            group.add(ControllerKind::Walker, settings, [0.0; 3], Vec3::X, idle());
            group.run(1.5);
            assert_near(group.velocity(1) / scale, [2.5, 0.0, 0.0], 0.1);
            assert_about(group.closest_pair() / scale, DIAMETER, 0.005);
        }
    }
}

#[test]
fn a_character_is_pushed_down_stairs_and_off_a_ledge() {
    let mut scene = flat().solid(block([-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]));
    for step in 1..4 {
        let top = 2.0 + step as f32 * 0.2;
        scene = scene.solid(block(
            [-3.0, 2.0, -3.0],
            [2.0 - step as f32 * 0.5, top, 3.0],
        ));
    }
    for case in cases(&[Runner::Plain]) {
        let mut group = Group::new(case, &scene);
        group.walker([-1.0, 2.6, 0.0], Vec3::X, 75.0, forward());
        group.walker([0.0, 2.6, 0.0], Vec3::X, 75.0, idle());
        group.watch(3.0, |group| {
            let is_grounded = group.actors[1].character.stance == Stance::Grounded;
            assert!(
                is_grounded || group.position(1).x > 3.0,
                "{}",
                group.position(1)
            );
        });
        assert!(group.position(1).x > 3.3 && group.position(1).y.abs() < 0.01);
    }
}

#[test]
fn a_collision_on_ice_shares_the_momentum() {
    let mut ice = Material::default();
    ice.friction = Some(0.0);
    let scene = Scene::default()
        .ambient([0.0, -10.0, 0.0])
        .solid(Solid::new(Shape::Plane).material(ice));
    for case in cases(&[Runner::Plain]) {
        let mut group = Group::new(case, &scene);
        group.walker([-2.0, 0.0, 0.0], Vec3::X, 75.0, idle());
        group.walker([0.0, 0.0, 0.0], Vec3::X, 225.0, idle());
        group.run(0.1);
        group.set_velocity(0, Vec3::X * 8.0);
        group.run(1.0);
        // Each keeps its share when the other is no longer there.
        group.actors[0].character.ignores = Groups::CHARACTERS;
        group.run(0.5);
        for index in 0..2 {
            assert_near(group.velocity(index), Vec3::X * 2.0, 0.08);
        }
    }
}
