//! Sudden changes in the direction of gravity.

use anydown::glam::{Quat, Vec3};
use anydown::motion::Stance;
use anydown::{Scene, Shape, Source};

use crate::stage::{DOWN, EVERY, block, flat, idle, planet, stages};
use crate::support::{assert_about, assert_near};

#[test]
fn a_half_turn_of_gravity_always_rolls_the_same_way() {
    let mut halfway = Vec::new();
    for (axis, angle) in [
        (Vec3::X, 180.0),
        (Vec3::X, 179.99),
        (Vec3::Z, 179.99),
        (Vec3::NEG_Z, 179.99_f32),
    ] {
        let gravity = Quat::from_axis_angle(axis, angle.to_radians()) * DOWN;
        for mut stage in stages(EVERY, &Scene::default().ambient(DOWN), Vec3::ZERO, Vec3::X) {
            stage.step(idle());
            stage.set_ambient(gravity);
            let up = stage.after(0.15, idle()).up;
            halfway.push((stage.controller, up));
            let state = stage.after(1.0, idle());
            assert_near(state.up, -gravity / 10.0, 1e-4);
            assert_near(state.facing, Vec3::X, 0.01);
        }
    }
    for &(controller, up) in &halfway {
        let (_, first_up) = halfway
            .iter()
            .find(|(other, _)| *other == controller)
            .unwrap();
        assert_near(up, *first_up, 0.01);
    }
}

#[test]
fn gravity_turns_in_a_narrow_corridor() {
    let corridor = flat()
        .solid(block([-9.0, 0.0, 0.5], [5.0, 3.0, 1.0]))
        .solid(block([-9.0, 0.0, -1.0], [5.0, 3.0, -0.5]))
        .solid(block([5.0, 0.0, 0.5], [30.0, 3.0, 1.0]));
    for mut stage in stages(EVERY, &corridor, Vec3::ZERO, Vec3::X) {
        stage.run(0.1, idle());
        stage.set_ambient([0.0, 0.0, 10.0]);
        for tick in 0..240 {
            stage.step(idle().moving([0.0, if tick < 60 { 0.0 } else { 1.0 }]));
            for end in stage.collider_ends() {
                assert!(
                    end.y > 0.299 && end.z < 0.201 && (end.z > -0.201 || end.x > 5.0),
                    "{end} is in a wall"
                );
            }
            if tick == 59 {
                assert_about(stage.capsule_ends()[0].z, 0.2, 1e-3);
                assert!(
                    stage.state().up.z > -0.5,
                    "there is no room to finish turning yet"
                );
            }
        }
        assert_near(stage.state().up, Vec3::NEG_Z, 1e-3);
        assert_eq!(stage.state().stance, Stance::Grounded);
    }
}

#[test]
fn gravity_flips_just_above_a_floor() {
    for ceiling in [2.0, 6.0] {
        let scene = flat().solid(block([-9.0, ceiling, -9.0], [9.0, 7.0, 9.0]));
        for mut stage in stages(EVERY, &scene, [0.0, 0.05, 0.0], Vec3::X) {
            stage.step(idle());
            stage.set_ambient(-DOWN);
            for _ in 0..120 {
                stage.step(idle());
                for end in stage.collider_ends() {
                    assert!(end.y > 0.299 && end.y < ceiling - 0.299);
                }
            }
            assert_near(stage.state().up, Vec3::NEG_Y, 1e-4);
            assert_near(stage.state().position, [0.0, ceiling, 0.0], 0.005);
        }
    }
}

#[test]
fn a_change_of_source_or_place_acts_on_the_next_tick() {
    enum Change {
        RemoveSource,
        DisableSource,
        Teleport,
        SetPosition,
    }
    let other = Source::new("other", Shape::sphere(5.0))
        .at([0.0, 100.0, 0.0])
        .strength(6.0);
    let scene = Scene::default()
        .planet(planet(Shape::sphere(10.0)))
        .planet(other);
    for change in [
        Change::RemoveSource,
        Change::DisableSource,
        Change::Teleport,
        Change::SetPosition,
    ] {
        for mut stage in stages(EVERY, &scene, [0.0, 10.0, 0.0], Vec3::X) {
            stage.run(0.2, idle());
            let field = &mut stage.level.field;
            let there = stage.frame.to_world(Vec3::Y * 80.0);
            let id = field.find("planet").unwrap();
            match change {
                Change::RemoveSource => drop(field.remove(id)),
                Change::DisableSource => assert!(field.set_enabled(id, false)),
                Change::Teleport => stage.character.teleport(there),
                Change::SetPosition => stage.character.position = there,
            }
            let state = stage.step(idle());
            assert_near(state.gravity, [0.0, 6.0, 0.0], 1e-3);
            assert_near(state.velocity, [0.0, 0.1, 0.0], 1e-3);
        }
    }
}
