//! Climbable walls.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input, Settings, Stance};
use anydown::space::Motion;
use anydown::{Pose, Scene, Shape, Solid};

use super::{Log, box_and_mesh, cases, scaled, until};
use crate::stage::{DOWN, ON_FOOT, Stage, WALKER, assert_grounded, block, flat, forward, idle};
use crate::support::{assert_about, assert_near};

fn climbable(mut solid: Solid) -> Solid {
    solid.material.climbable = true;
    solid
}

fn tower() -> Scene {
    flat().solid(climbable(block([1.0, 0.0, -1.0], [3.0, 6.0, 1.0])))
}

fn right() -> Input {
    idle().moving([1.0, 0.0])
}

fn is_grounded(state: &Character) -> bool {
    state.stance == Stance::Grounded
}

/// Returns stages in which the character has walked along X into a wall, and climbed 2 m up it.
fn on_the_wall(scene: &Scene) -> impl Iterator<Item = Stage> {
    cases(ON_FOOT, scene, Settings::default(), Vec3::ZERO, Vec3::X).map(|mut stage| {
        until(&mut stage, 2.0, forward(), |state| state.position.y > 2.0);
        stage
    })
}

#[test]
fn pushing_into_a_climbable_wall_climbs_it_at_climb_speed_and_steps_off_at_the_top() {
    for wall in box_and_mesh([1.0, 0.0, -5.0], [9.0, 6.0, 5.0]) {
        for mut stage in on_the_wall(&flat().solid(climbable(wall))) {
            let start = stage.state();
            let end = stage.after(1.0, forward());
            assert_eq!(end.stance, Stance::Climbing);
            assert_near(end.position - start.position, [0.0, 2.0, 0.0], 0.02);
            assert_near(end.velocity, [0.0, 2.0, 0.0], 0.04);
            assert_near(stage.after(1.0, idle()).position, end.position, 5e-3);

            until(&mut stage, 1.5, forward(), is_grounded);
            let top = stage.after(0.5, idle());
            assert!(is_grounded(&top) && top.position.x > 1.0);
            assert_about(top.position.y, 6.0, 0.02);
        }
    }
}

#[test]
fn an_ordinary_wall_is_not_climbed() {
    let scene = flat().solid(block([1.0, 0.0, -5.0], [9.0, 6.0, 5.0]));
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        assert!(stage.after(2.0, forward()).position.y < 0.02);
    }
}

#[test]
fn a_climbable_step_is_walked_up() {
    let scene = flat().solid(climbable(block([1.0, 0.0, -5.0], [30.0, 0.25, 5.0])));
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        assert_grounded(&stage.run(1.0, forward()));
        assert_about(stage.state().position.y, 0.25, 0.02);
    }
}

#[test]
fn a_climber_steps_off_at_the_bottom() {
    for mut stage in on_the_wall(&tower()) {
        let back = idle().moving([0.0, -1.0]);
        let landed = until(&mut stage, 1.2, back, is_grounded);
        assert_near(landed.position, [0.7, 0.0, 0.0], 0.03);
        assert!(stage.after(0.5, back).position.x < -1.0);
    }
}

#[test]
fn holding_sideways_climbs_all_the_way_round_a_tower() {
    for mut stage in on_the_wall(&tower()) {
        let start = stage.state();
        // The way round is the four sides and a circle of the body's radius.
        let seconds = (8.0 + 0.3 * std::f64::consts::TAU) / 2.0;
        let lap = stage.run(seconds, right());
        assert!(lap.iter().all(|state| state.stance == Stance::Climbing));
        assert!(lap.iter().any(|state| state.position.x > 3.29));
        assert_near(stage.state().position, start.position, 0.1);
        assert_near(stage.state().facing, Vec3::X, 0.01);
    }
}

#[test]
fn a_climber_passes_an_inside_corner_and_stops_where_the_wall_is_not_climbable() {
    let scene = flat()
        .solid(climbable(block([1.0, 0.0, -3.0], [2.0, 6.0, 3.0])))
        .solid(climbable(block([-2.0, 0.0, 2.0], [1.0, 6.0, 3.0])))
        .solid(block([-9.0, 0.0, 2.0], [-2.0, 6.0, 3.0]));
    for mut stage in on_the_wall(&scene) {
        let height = stage.state().position.y;
        let end = stage.after(5.0, right());
        assert_eq!(end.stance, Stance::Climbing);
        assert_near(end.position, [-2.1, height, 1.7], 0.12);
    }
}

#[test]
fn a_climber_jumps_off_or_lets_go() {
    for mut stage in on_the_wall(&tower()) {
        let mut log = Log::default();
        let start = stage.state();
        let apex = log.run(&mut stage, 0.5, idle().press(Button::Jump));
        assert_eq!((log.jumps(), apex.stance), (1, Stance::Airborne));
        assert_near(apex.position - start.position, [-1.5, 1.25, 0.0], 0.05);
    }
    for mut stage in on_the_wall(&tower()) {
        let landed = until(&mut stage, 1.2, forward().hold(Button::Crouch), is_grounded);
        assert!(landed.position.y < 0.1);
    }
}

#[test]
fn a_climber_turns_with_a_spinning_pillar() {
    let shape = Shape::Cylinder {
        radius: 2.0,
        height: 40.0,
        rounding: 0.0,
    };
    let mut pillar = climbable(Solid::new(shape).placed(Pose::at([3.0, 0.0, 0.0])));
    pillar.placement.motion = Motion::default().spin([0.0, 45.0, 0.0]);
    for mut stage in on_the_wall(&flat().solid(pillar)) {
        let start = stage.state().position;
        let end = stage.after(4.0, forward()).position;
        assert_near(end, [6.0 - start.x, start.y + 8.0, -start.z], 0.2);
    }
}

#[test]
fn leaning_walls_and_ladders_are_climbed() {
    let leaning = |degrees: f32| {
        let pose = Pose::at([4.0, 0.0, 0.0]).turned([0.0, 0.0, degrees]);
        flat().solid(climbable(
            Solid::new(Shape::cuboid([4.0, 12.0, 6.0])).placed(pose),
        ))
    };
    let ladder = flat()
        .solid(block([1.0, 0.0, -5.0], [9.0, 6.0, 5.0]))
        .solid(climbable(block([0.95, 0.0, -0.3], [1.0, 5.9, 0.3])));
    for scene in [leaning(-25.0), leaning(10.0), ladder] {
        for mut stage in on_the_wall(&scene) {
            let top = until(&mut stage, 4.0, forward(), is_grounded);
            assert!(top.position.y > 5.4, "{}", top.position);
        }
    }
}

#[test]
fn tiny_and_giant_characters_climb_alike() {
    for scale in [0.1 / 1.8, 10.0 / 1.8] {
        let min = Vec3::new(1.0, 0.0, -5.0) * scale;
        let max = Vec3::new(9.0, 6.0, 5.0) * scale;
        let scene = flat()
            .ambient(DOWN * scale)
            .solid(climbable(block(min.into(), max.into())));
        let settings = scaled(Settings::default(), scale);
        for mut stage in cases(WALKER, &scene, settings, Vec3::ZERO, Vec3::X) {
            let top = stage.after(3.8, forward());
            assert!(is_grounded(&top));
            assert_about(top.position.y / scale, 6.0, 0.02);
        }
    }
}
