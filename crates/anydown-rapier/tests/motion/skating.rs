//! The skater: ramps, vert airs, pumping and carving.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, Stance};
use anydown::shape::{Combined, Operation, Part};
use anydown::{Layer, Pose, Scene, Shape, Solid, Source};

use crate::stage::{
    DOWN, SKATER, Stage, assert_grounded, at_each_rate, block, flat, forward, idle, planet, stages,
    tuned,
};
use crate::support::{assert_about, assert_near, degrees, sheet};

/// The radius of every transition, in metres.
const RADIUS: f32 = 3.0;
/// The height that the lower sphere's centre gains from the flat to the lip, in metres.
const CLIMB: f32 = RADIUS - 0.3;

/// Returns a triangulated quarter-pipe that starts at x = `foot` and curves through `arc` degrees.
/// `side` is the sign of its direction along X, and `deck` is the width of its deck.
fn ramp(foot: f32, side: f32, deck: f32, arc: f32) -> Solid {
    Solid::new(sheet(49, 1, |u, v| {
        let (sin, cos) = ((u * 49.0 / 48.0).min(1.0) * arc.to_radians()).sin_cos();
        let across = RADIUS * sin + if u == 1.0 { deck } else { 0.0 };
        Vec3::new(
            foot + across * side,
            RADIUS * (1.0 - cos),
            v * 400.0 - 200.0,
        )
    }))
}

fn half_pipe() -> Scene {
    flat()
        .solid(ramp(2.0, 1.0, 8.0, 90.0))
        .solid(ramp(-2.0, -1.0, 8.0, 90.0))
}

/// Returns a scene with `hollow` cut out of a block whose top is at the height of the lip.
fn carved(hollow: Shape, pose: Pose) -> Scene {
    let parts = [
        Part::new(Shape::cuboid([20.0, 4.0, 20.0]), Pose::at([0.0, 1.0, 0.0])),
        Part::new(hollow, pose),
    ];
    Scene::default().ambient(DOWN).solid(Solid::new(
        Combined::new(Operation::Subtract, parts, 0.0).unwrap(),
    ))
}

/// Returns the speed on the flat with which a skater leaves the lip at 8 m/s.
fn run_up() -> f32 {
    (64.0 + 20.0 * CLIMB).sqrt()
}

fn center(state: &Character) -> Vec3 {
    state.position + state.up * 0.3
}

/// Rolls until a vert air begins, applies `input` during it, and returns its states.
fn vert_air(stage: &mut Stage, input: Input) -> Vec<Character> {
    let first = (0..200)
        .map(|_| stage.step(idle()))
        .find(|state| state.stance != Stance::Grounded)
        .unwrap();
    assert_eq!(first.stance, Stance::Vert);
    let rest = (0..400)
        .map(|_| stage.step(input))
        .take_while(|state| state.stance == Stance::Vert);
    [first].into_iter().chain(rest).collect()
}

#[test]
fn a_vert_air_comes_back_into_the_ramp() {
    let trough = Shape::Box {
        size: Vec3::new(10.0, 12.0, 60.0),
        rounding: RADIUS,
    };
    for scene in [half_pipe(), carved(trough, Pose::at([0.0, 6.0, 0.0]))] {
        for mut stage in stages(SKATER, &scene, [0.0, 0.0, -3.0], Vec3::X) {
            stage.set_velocity([run_up(), 0.0, 2.0]);
            let air: Vec<Vec3> = vert_air(&mut stage, idle()).iter().map(center).collect();
            let apex = air.iter().map(|at| at.y).fold(0.0, f32::max);
            assert_about(apex, RADIUS + 3.2, 0.032);
            let above: Vec<Vec3> = air.iter().copied().filter(|at| at.y > RADIUS).collect();
            assert_about(above.len() as f32 / 60.0, 1.6, 0.017);
            let last = above.len() - 1;
            let speed_along_lip = (above[last].z - above[0].z) / last as f32 * 60.0;
            assert_about(speed_along_lip * 1.6, 3.2, 0.032);
            assert!(air.iter().all(|at| (at.x - 4.7).abs() < 0.01), "{air:?}");
            assert_eq!(stage.state().stance, Stance::Grounded);
            assert_grounded(&stage.run(0.6, idle()));
            assert_near(stage.state().velocity, [-run_up(), 0.0, 2.0], 0.11);
        }
    }
}

#[test]
fn in_a_bowl_it_follows_the_lip() {
    let bowl = Shape::Cylinder {
        radius: 6.0,
        height: 12.0,
        rounding: RADIUS,
    };
    let scene = carved(bowl, Pose::at([0.0, 6.0, 0.0]));
    for mut stage in stages(SKATER, &scene, [0.0, 0.0, 2.0], Vec3::X) {
        stage.set_velocity([run_up(), 0.0, 0.0]);
        let air: Vec<Vec3> = vert_air(&mut stage, idle())
            .iter()
            .map(|state| center(state).with_y(0.0))
            .collect();
        assert!(
            air.iter().all(|at| (at.length() - 5.7).abs() < 0.02),
            "{air:?}"
        );
        // Angular momentum leaves 2 / 5.7 of the speed along the lip, for about 1.4 s.
        assert_about(degrees(air[0], air[air.len() - 1]), 54.0, 5.0);
        assert_grounded(&stage.run(0.5, idle()));
    }
}

#[test]
fn a_marked_lip_is_vert_at_a_slope_that_would_otherwise_launch() {
    for marked in [true, false] {
        let mut kicker = ramp(2.0, 1.0, 0.5, 55.0);
        kicker.vert = marked;
        for mut stage in stages(SKATER, &flat().solid(kicker), Vec3::ZERO, Vec3::X) {
            stage.set_velocity([9.0, 0.0, 0.0]);
            let ride = stage.run(2.6, idle());
            assert_eq!(
                ride.iter().any(|state| state.stance == Stance::Vert),
                marked
            );
            // Off the kicker: 7.6 m/s at 55°, from 1.15 m up, carries 6.2 m.
            let landed = ride
                .iter()
                .skip_while(|state| state.ground.is_some())
                .find(|state| state.ground.is_some());
            let expected_x = if marked { 4.2 } else { 10.4 };
            assert_about(center(landed.unwrap()).x, expected_x, 0.25);
        }
    }
}

#[test]
fn holding_forward_breaks_out_over_the_deck() {
    for mut stage in stages(SKATER, &half_pipe(), Vec3::ZERO, Vec3::X) {
        stage.set_velocity([run_up(), 0.0, 0.0]);
        vert_air(&mut stage, forward());
        assert!(stage.events.contains(&Event::LeftVert));
        let state = stage.after(1.7, idle());
        assert_eq!(state.stance, Stance::Grounded);
        assert_about(state.position.y, RADIUS, 1e-3);
    }
}

#[test]
fn transfer_crosses_a_spine_and_does_nothing_without_one() {
    let spine = flat()
        .solid(ramp(2.0, 1.0, 0.4, 90.0))
        .solid(ramp(8.4, -1.0, 0.0, 90.0));
    let solid_deck = half_pipe().solid(block([5.01, 0.0, -50.0], [13.0, 2.99, 50.0]));
    for (scene, way) in [(spine, 1.0), (solid_deck, -1.0)] {
        for mut stage in stages(SKATER, &scene, Vec3::ZERO, Vec3::X) {
            stage.set_velocity([run_up(), 0.0, 0.0]);
            vert_air(&mut stage, idle().press(Button::Transfer));
            assert_grounded(&stage.run(0.6, idle()));
            assert_near(stage.state().velocity, [run_up() * way, 0.0, 0.0], 0.11);
        }
    }
}

#[test]
fn another_source_pulls_it_out_of_vert() {
    let moon = Source::new("moon", Shape::sphere(2.0))
        .at([3.0, 9.5, 2.0])
        .strength(10.0)
        .above([Layer::constant().until(3.0)]);
    for mut stage in stages(SKATER, &half_pipe().planet(moon), Vec3::ZERO, Vec3::X) {
        stage.set_velocity([run_up(), 0.0, 2.0]);
        let air = vert_air(&mut stage, idle());
        assert!(stage.events.contains(&Event::LeftVert) && center(&air[air.len() - 1]).y > 4.0);
        let state = stage.after(3.0, idle());
        assert_eq!(state.stance, Stance::Grounded);
        assert_about(state.position.distance(Vec3::new(3.0, 9.5, 2.0)), 2.0, 0.01);
    }
}

#[test]
fn gravity_that_turns_past_the_set_angle_ends_vert() {
    for (turn, stays) in [(25_f32, true), (35.0, false)] {
        for mut stage in stages(SKATER, &half_pipe(), Vec3::ZERO, Vec3::X) {
            stage.set_velocity([run_up(), 0.0, 0.0]);
            assert_eq!(stage.after(0.75, idle()).stance, Stance::Vert);
            stage.set_ambient([
                0.0,
                -10.0 * turn.to_radians().cos(),
                10.0 * turn.to_radians().sin(),
            ]);
            assert_eq!(stage.step(idle()).stance == Stance::Vert, stays);
        }
    }
}

fn energy(state: &Character) -> f32 {
    state.velocity.length_squared() / 2.0 + 10.0 * (center(state).y - 0.3)
}

#[test]
fn a_frictionless_minute_in_a_half_pipe_keeps_its_energy() {
    let trough = Shape::Box {
        size: Vec3::new(10.0, 12.0, 60.0),
        rounding: RADIUS,
    };
    for scene in [half_pipe(), carved(trough, Pose::at([0.0, 6.0, 0.0]))] {
        for (speed, rate) in [(4.0, 60.0), (7.0, 30.0), (7.0, 240.0), (10.0, 60.0)] {
            for mut stage in stages(SKATER, &scene, Vec3::ZERO, Vec3::X) {
                stage.rate = rate;
                stage.set_velocity([speed, 0.0, 0.0]);
                let ride = stage.run(60.0, idle());
                for state in &ride {
                    assert_about(energy(state), speed * speed / 2.0, speed * speed / 100.0);
                }
                let crossings = ride
                    .windows(2)
                    .filter(|pair| pair[0].position.x * pair[1].position.x < 0.0)
                    .count();
                assert!(crossings > 15);
            }
        }
    }
}

#[test]
fn pumping_gains_its_share_of_each_transition() {
    for mut stage in stages(SKATER, &half_pipe(), Vec3::ZERO, Vec3::X) {
        stage.set_velocity([4.0, 0.0, 0.0]);
        let ride = stage.run(30.0, idle().hold(Button::Sprint));
        assert!(
            ride.iter().any(|state| state.stance == Stance::Vert),
            "4 m/s alone climbs only 0.8 m"
        );
        assert!(
            ride.iter()
                .all(|state| state.velocity.length() < 8.0 * 1.6 + 2.5)
        );
    }
}

#[test]
fn a_tube_is_looped_with_enough_speed_and_fallen_from_without() {
    // The centre circles at 2.7 m, so a loop needs √(5 g r) = 11.6 m/s.
    let tube = Solid::new(Shape::Capsule {
        radius: RADIUS,
        height: 40.0,
    })
    .shell(0.5);
    let scene = Scene::default()
        .ambient(DOWN)
        .solid(tube.placed(Pose::at([0.0, RADIUS, 0.0]).turned([90.0, 0.0, 0.0])));
    for (speed, loops) in [(12.0, true), (9.5, false)] {
        for mut stage in stages(SKATER, &scene, Vec3::ZERO, Vec3::X) {
            stage.set_velocity([speed, 0.0, 0.0]);
            let ride = stage.run(2.0, idle());
            assert_eq!(
                ride.iter().all(|state| state.stance == Stance::Grounded),
                loops
            );
            assert_eq!(ride.iter().any(|state| state.position.y > 5.95), loops);
        }
    }
}

#[test]
fn it_pushes_carves_without_losing_speed_and_brakes() {
    for mut stage in stages(SKATER, &flat(), Vec3::ZERO, Vec3::X) {
        assert_near(stage.after(0.5, forward()).velocity, [5.0, 0.0, 0.0], 0.01);
        assert_near(stage.after(2.0, forward()).velocity, [8.0, 0.0, 0.0], 0.01);
        // 150° a second to the right.
        let state = stage.after(0.6, idle().moving([1.0, 0.0]));
        assert_near(state.velocity, [0.0, 0.0, 8.0], 0.02);
        assert_near(state.facing, Vec3::Z, 0.01);
        stage.settings = tuned(|settings| settings.rolling_friction = 0.5);
        assert_about(stage.after(2.0, idle()).velocity.z, 7.0, 0.02);
        let state = stage.after(1.0, idle().moving([0.0, -1.0]));
        assert_near(state.velocity, Vec3::ZERO, 1e-3);
    }
}

#[test]
fn it_rolls_down_a_slope_as_a_bead_would() {
    let slope = Solid::new(Shape::Plane).placed(Pose::IDENTITY.turned([0.0, 0.0, -30.0]));
    let scene = Scene::default().ambient(DOWN).solid(slope);
    for mut stage in stages(SKATER, &scene, [0.0, 0.05, 0.0], Vec3::X) {
        assert_about(stage.after(2.0, idle()).velocity.length(), 10.0, 0.1);
    }
}

/// A push of 10 m/s² against a wall that leans back by θ lifts by 10 tan θ, which is less than g.
#[test]
fn pushing_against_a_wall_that_leans_back_keeps_the_wheels_down() {
    let on_planet = Scene::default()
        .planet(planet(Shape::sphere(20.0)))
        .solid(block([-1.8, 20.0, -0.9], [1.8, 20.6, 0.9]));
    let mut cases = vec![(on_planet, [-3.0, 19.78, 0.0])];
    for lean in [0.0, 1.0, 6.0, 20.0, 35.0] {
        let pose = Pose::IDENTITY.turned([0.0, 0.0, -lean]);
        let wall = Solid::new(Shape::cuboid([2.0, 8.0, 8.0])).placed(pose);
        let touching = -1.3 / lean.to_radians().cos() + 0.3 * lean.to_radians().tan();
        cases.push((flat().solid(wall), [touching - 0.05, 0.0, 0.0]));
    }
    for (scene, feet) in cases {
        for mut stage in at_each_rate(SKATER, &scene, feet, Vec3::X) {
            stage.run(0.2, idle());
            while stage.time() < 2.0 {
                assert_eq!(stage.step(forward()).stance, Stance::Grounded);
                assert_eq!(stage.events[..], []);
            }
            assert!(stage.state().velocity.length() < 0.01);
        }
    }
}
