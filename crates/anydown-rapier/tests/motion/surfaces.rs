//! Friction, belts, bounce, one-way platforms, collision groups and spin gravity.

use anydown::collision::{Collision, Ray};
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Character, Event, Stance};
use anydown::shape::Mesh;
use anydown::space::Motion;
use anydown::{Groups, Material, Placement, Pose, Scene, Shape, Solid, Source};

use crate::stage::{
    DOWN, EVERY, ON_FOOT, WALKER, assert_grounded, at_each_rate, block, flat, forward, idle,
    planet, stages,
};
use crate::support::{assert_about, assert_near};

fn material(change: impl FnOnce(&mut Material)) -> Material {
    let mut material = Material::default();
    change(&mut material);
    material
}

fn ice(friction: f32) -> Material {
    material(|material| material.friction = Some(friction))
}

fn one_way_up() -> Material {
    material(|material| material.one_way = Some(Vec3::Y))
}

/// Returns a scene whose only ground is a slab of this material, with its top at y = 0.
fn floor_of(material: Material) -> Scene {
    let slab = block([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0]);
    Scene::default()
        .ambient(DOWN)
        .solid(slab.material(material))
}

/// Returns a scene whose ground passes through the origin, and rises along X at this angle.
fn slope_of(material: Material, degrees: f32) -> Scene {
    let pose = Pose::new(Vec3::ZERO, Quat::from_rotation_z(degrees.to_radians()));
    let slope = Solid::new(Shape::Plane).placed(pose).material(material);
    Scene::default().ambient(DOWN).solid(slope)
}

fn highest(states: &[Character]) -> f32 {
    let heights = states.iter().map(|state| state.position.y);
    heights.fold(f32::MIN, f32::max)
}

#[test]
fn slides_down_an_icy_slope_as_coulomb_friction_says() {
    for degrees in [25.0_f32, 60.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let acceleration = 10.0 * (sin - 0.1 * cos);
        let feet = Vec3::Y * (0.3 / cos - 0.3);
        let controllers = if degrees < 45.0 { ON_FOOT } else { WALKER };
        for mut stage in at_each_rate(controllers, &slope_of(ice(0.1), degrees), feet, Vec3::Z) {
            let early = stage.after(0.5, idle()).velocity;
            let late = stage.after(2.0, idle()).velocity;
            let downhill = Vec3::new(-cos, -sin, 0.0);
            assert_near(
                (late - early) / 2.0,
                downhill * acceleration,
                acceleration * 0.02,
            );
        }
    }
}

#[test]
fn stands_still_where_friction_is_enough() {
    // The tangent of 25° is 0.47.
    let scene = slope_of(ice(0.5), 25.0);
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.0, 0.031, 0.0], Vec3::Z) {
        let start = stage.after(0.5, idle()).position;
        assert_near(stage.after(5.0, idle()).position, start, 0.01);
    }
}

#[test]
fn skids_to_a_stop_on_ice() {
    for mut stage in at_each_rate(ON_FOOT, &floor_of(ice(0.1)), Vec3::ZERO, Vec3::X) {
        stage.set_velocity([5.0, 0.0, 0.0]);
        let state = stage.after(6.0, idle());
        assert_about(state.position.x, 12.5, 0.25);
        assert_near(state.velocity, Vec3::ZERO, 1e-3);
    }
}

#[test]
fn ice_limits_how_fast_a_run_begins() {
    for mut stage in at_each_rate(EVERY, &floor_of(ice(0.1)), Vec3::ZERO, Vec3::X) {
        assert_about(stage.after(2.0, forward()).velocity.x, 2.0, 0.04);
    }
}

#[test]
fn a_frictionless_planet_takes_no_speed() {
    let source = planet(Shape::sphere(10.0));
    let ground = Solid::ground_of(&source).material(ice(0.0));
    let scene = Scene::default().source(source).solid(ground);
    for mut stage in at_each_rate(ON_FOOT, &scene, [0.0, 10.0, 0.0], Vec3::X) {
        stage.set_velocity([6.0, 0.0, 0.0]);
        assert_about(stage.after(15.0, idle()).velocity.length(), 6.0, 0.12);
    }
}

#[test]
fn an_icy_platform_slides_away_underfoot() {
    let platform = block([-60.0, -1.0, -9.0], [60.0, 0.0, 9.0]);
    let shuttle = Motion::default().shuttle([6.0, 0.0, 0.0], 4.0, 0.0);
    let placement = platform.placement.clone().moving(shuttle);
    let scene = Scene::default()
        .ambient(DOWN)
        .solid(platform.placed(placement).material(ice(0.0)));
    for mut stage in at_each_rate(ON_FOOT, &scene, Vec3::ZERO, Vec3::X) {
        let start = stage.after(0.1, idle());
        let drift = start.velocity * 2.0;
        assert_near(
            stage.after(2.0, idle()).position,
            start.position + drift,
            0.1,
        );
    }
}

#[test]
fn a_belt_carries_and_a_jump_keeps_its_speed() {
    let belt = material(|material| material.belt = Vec3::X * 2.0);
    for mut stage in at_each_rate(EVERY, &floor_of(belt), Vec3::ZERO, Vec3::Z) {
        assert_near(stage.after(3.0, idle()).position, [6.0, 0.0, 0.0], 0.12);
        let state = stage.after(0.5, idle().press(Button::Jump));
        assert_eq!(state.stance, Stance::Airborne);
        assert_near(state.velocity, [2.0, 0.0, 0.0], 0.05);
    }
}

#[test]
fn a_belt_holds_a_character_against_a_wall_at_no_speed() {
    let belt = material(|material| material.belt = Vec3::X * 2.0);
    let scene = floor_of(belt).solid(block([2.0, 0.0, -9.0], [3.0, 3.0, 9.0]));
    for mut stage in at_each_rate(ON_FOOT, &scene, Vec3::ZERO, Vec3::Z) {
        let state = stage.after(3.0, idle());
        assert_near(state.position, [1.7, 0.0, 0.0], 0.01);
        assert_near(state.velocity, Vec3::ZERO, 0.05);
    }
}

#[test]
fn bounces_to_the_square_of_the_restitution_and_is_not_hurt() {
    let springy = material(|material| material.bounce = 0.8);
    for height in [5.0_f32, 45.0] {
        let fall_time = f64::from(height / 5.0).sqrt();
        for mut stage in at_each_rate(EVERY, &floor_of(springy), Vec3::Y * height, Vec3::X) {
            stage.run(fall_time + 0.2, idle());
            let rebound = stage.run(fall_time, idle());
            assert_about(highest(&rebound), height * 0.64, height * 0.0128);
            assert_eq!(stage.state().health, 100.0);
        }
    }
}

#[test]
fn bounces_die_away() {
    let springy = material(|material| material.bounce = 0.5);
    for mut stage in stages(EVERY, &floor_of(springy), [0.0, 5.0, 0.0], Vec3::X) {
        let mut bounce_count = 0;
        for _ in 0..240 {
            stage.step(idle());
            let is_bounce = |event: &&Event| matches!(event, Event::Bounced { .. });
            bounce_count += stage.events.iter().filter(is_bounce).count();
        }
        // The rebounds are at 5, 2.5 and 1.25 m/s. The next would be under 1 m/s.
        assert_eq!(bounce_count, 3);
        assert_eq!(stage.state().stance, Stance::Grounded);
    }
}

#[test]
fn jumps_through_a_one_way_platform_and_lands_on_it() {
    for thickness in [0.02, 0.3] {
        let platform = block([-3.0, 1.0 - thickness, -3.0], [3.0, 1.0, 3.0]);
        let surface = platform.surface().remove(0);
        let mut meshed = platform.clone();
        meshed.shape = Mesh::new(surface.positions, surface.triangles)
            .unwrap()
            .into();
        for platform in [platform, meshed] {
            let scene = flat().solid(platform.material(one_way_up()));
            for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
                // It stands with its body through the platform, and is not pushed out.
                assert_near(stage.after(0.5, idle()).position, Vec3::ZERO, 1e-3);
                let jump = stage.run(1.5, idle().press(Button::Jump));
                assert_about(highest(&jump), 1.25, 0.025);
                assert_near(stage.state().position, Vec3::Y, 0.01);
                assert_eq!(stage.state().stance, Stance::Grounded);
            }
        }
    }
}

#[test]
fn climbs_a_stack_of_one_way_platforms_that_are_one_mesh() {
    let mut positions = Vec::new();
    let mut triangles = Vec::new();
    for height in [1.0, 2.0, 3.0] {
        let platform = block([-3.0, height - 0.1, -3.0], [3.0, height, 3.0]);
        let surface = platform.surface().remove(0);
        let first = positions.len() as u32;
        triangles.extend(
            surface
                .triangles
                .iter()
                .map(|corners| corners.map(|i| i + first)),
        );
        positions.extend(
            surface
                .positions
                .iter()
                .map(|&point| platform.placement.pose.to_world(point)),
        );
    }
    let stack = Solid::new(Mesh::new(positions, triangles).unwrap()).material(one_way_up());
    for mut stage in stages(EVERY, &flat().solid(stack), Vec3::ZERO, Vec3::X) {
        stage.run(0.2, idle());
        for height in [1.0, 2.0, 3.0] {
            let state = stage.after(1.5, idle().press(Button::Jump));
            assert_about(state.position.y, height, 0.01);
        }
    }
}

#[test]
fn a_jump_that_falls_short_of_a_one_way_platform_comes_back_down() {
    let scene = flat().solid(block([-3.0, 1.6, -3.0], [3.0, 1.7, 3.0]).material(one_way_up()));
    for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
        stage.run(0.2, idle());
        assert_near(
            stage.after(2.0, idle().press(Button::Jump)).position,
            Vec3::ZERO,
            0.01,
        );
    }
}

#[test]
fn a_one_way_platform_stops_a_fast_fall_and_holds_a_run() {
    let scene = flat().solid(block([-9.0, 4.98, -9.0], [30.0, 5.0, 9.0]).material(one_way_up()));
    for mut stage in at_each_rate(EVERY, &scene, [0.0, 9.0, 0.0], Vec3::X) {
        stage.settings.ragdoll_time = 0.0;
        stage.set_velocity([0.0, -55.0, 0.0]);
        stage.run(1.0, idle());
        assert_grounded(&stage.run(2.0, forward()));
        assert_about(stage.state().position.y, 5.0, 0.02);
    }
}

#[test]
fn a_one_way_wall_is_passed_in_one_direction() {
    let gate = material(|material| material.one_way = Some(Vec3::X));
    let scene = flat().solid(block([2.0, 0.0, -9.0], [2.2, 3.0, 9.0]).material(gate));
    for mut stage in at_each_rate(ON_FOOT, &scene, Vec3::ZERO, Vec3::X) {
        assert!(stage.after(1.0, forward()).position.x > 4.0);
        assert_about(
            stage.after(2.0, idle().moving([0.0, -1.0])).position.x,
            2.5,
            0.01,
        );
    }
}

#[test]
fn passes_a_wall_of_an_ignored_group_and_so_does_a_ray() {
    let glass = Groups(0b10);
    let scene = flat()
        .solid(block([2.0, 0.0, -9.0], [2.2, 3.0, 9.0]).groups(glass))
        .solid(block([6.0, 0.0, -9.0], [7.0, 3.0, 9.0]).groups(Groups(0b01)));
    for (ignores, wall) in [(Groups::NONE, 2.0), (glass, 6.0)] {
        for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
            stage.character.ignores = ignores;
            assert_about(stage.after(3.0, forward()).position.x, wall - 0.3, 0.01);
            let ray = Ray::new(stage.rotation() * Vec3::Y, stage.rotation() * Vec3::X, 20.0);
            let hit = stage.level.world.cast(&ray.ignores(ignores), 0.0).unwrap();
            assert_about(hit.distance, wall, 1e-3);
        }
    }
}

#[test]
fn a_jump_in_a_spinning_habitat_lands_spinward() {
    let drum = Shape::Cylinder {
        radius: 50.0,
        height: 400.0,
        rounding: 0.0,
    };
    let habitat = Source::new("habitat", drum)
        .inside()
        .spin_gravity([0.0, 25.379, 0.0]);
    let scene = Scene::default().planet(habitat);
    for mut stage in at_each_rate(ON_FOOT, &scene, [50.0, 0.0, 0.0], Vec3::Z) {
        // Gravity is sampled one radius above the feet.
        let gravity = stage.after(0.2, idle()).gravity;
        assert_near(gravity, [9.81 * 49.7 / 50.0, 0.0, 0.0], 0.01);
        stage.step(idle().press(Button::Jump));
        while stage.state().stance == Stance::Airborne {
            stage.step(idle().hold(Button::Jump));
        }
        // Turning about +Y carries the wall at +X toward −Z.
        assert_about(stage.state().position.z, -0.73, 0.05);
    }
}

#[test]
fn a_one_way_lift_picks_a_character_up() {
    let lift = Solid::new(Shape::cuboid([4.0, 0.1, 4.0]))
        .placed(Placement::at([0.0, -1.05, 0.0]).moving(Motion::default().velocity(Vec3::Y * 2.0)))
        .material(one_way_up());
    for mut stage in at_each_rate(EVERY, &flat().solid(lift), Vec3::ZERO, Vec3::X) {
        assert_about(stage.after(3.0, idle()).position.y, 5.0, 0.02);
    }
}

#[test]
fn runs_up_one_way_stairs_without_slowing() {
    let treads = (0..12).map(|number| {
        let [x, y] = [0.3, 0.25].map(|size| size * (number + 1) as f32);
        block([x, y - 0.05, -2.0], [x + 0.4, y, 2.0]).material(one_way_up())
    });
    let scene = treads.fold(flat(), Scene::solid);
    for mut stage in at_each_rate(WALKER, &scene, [-2.0, 0.0, 0.0], Vec3::X) {
        stage.run(0.2, forward());
        for state in stage.run(0.9, forward()) {
            assert_about(state.velocity.x, 5.0, 0.1);
        }
        assert!(stage.state().position.y > 2.0);
    }
}

#[test]
fn a_springy_wall_turns_back_a_slide() {
    let springy = material(|material| material.bounce = 0.8);
    let scene =
        floor_of(ice(0.0)).solid(block([5.0, 0.0, -9.0], [6.0, 3.0, 9.0]).material(springy));
    for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
        stage.set_velocity([10.0, 0.0, 0.0]);
        assert_near(stage.after(1.0, idle()).velocity, [-8.0, 0.0, 0.0], 0.16);
    }
}

#[test]
fn a_slide_into_a_wall_hurts_as_a_fall_does() {
    let scene = floor_of(ice(0.0)).solid(block([5.0, 0.0, -9.0], [6.0, 3.0, 9.0]));
    for mut stage in at_each_rate(EVERY, &scene, Vec3::ZERO, Vec3::X) {
        stage.set_velocity([30.0, 0.0, 0.0]);
        // Each m/s above 18 costs 2.
        assert_about(stage.after(1.0, idle()).health, 76.0, 0.5);
    }
}
