//! Launch pads, and shoves that a released jump must not cut.

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Event, Input, MoveId, Settings, Stance};
use anydown::scene::Pad;
use anydown::{Placement, Pose, Scene, Shape};

use crate::moves::{cases, scaled, until};
use crate::stage::{DOWN, EVERY, ON_FOOT, Stage, block, flat, forward, idle, tuned};
use crate::support::{assert_about, assert_near, scene};

fn pad(position: [f32; 3], target: [f32; 3]) -> Pad {
    Pad::new(
        Shape::cuboid([2.0, 0.2, 2.0]),
        Pose::at(position),
        Pose::at(target),
    )
}

fn is_launched(state: &Character) -> bool {
    state.moves.driver() == Some(MoveId::Launch)
}

/// Flies with `input` held until the flight ends, and checks that it ends unhurt on the ground at
/// the target of the scene's last pad.
#[track_caller]
fn assert_lands_on_target(stage: &mut Stage, input: Input) {
    until(stage, 12.0, input, |state| !is_launched(state));
    let target = &stage.level.scene.pads.last().unwrap().target;
    let target = target.at_time(stage.time()).pose.position;
    assert_near(
        stage.character.position,
        target,
        0.2 * stage.settings.scale(),
    );
    assert!(
        stage
            .events
            .iter()
            .any(|event| matches!(event, Event::Landed { .. }))
    );
    assert_eq!(stage.character.stance, Stance::Grounded);
    assert_eq!(stage.after(0.3, idle()).health, 100.0);
}

/// Walks onto a pad, and checks the flight from it with the stick held to one side.
#[track_caller]
fn assert_pad_works(mut stage: Stage) {
    until(&mut stage, 3.0, forward(), is_launched);
    assert!(
        stage
            .events
            .iter()
            .any(|event| matches!(event, Event::Launched { .. }))
    );
    assert_lands_on_target(&mut stage, idle().moving([1.0, 0.3]));
}

#[test]
fn a_pad_lands_on_a_moving_planet_with_the_stick_held() {
    let worlds = scene(
        r#"
        [[source]]
        name = "home"
        shape = { type = "sphere", radius = 15 }
        strength = 10
        motion.velocity = [20, 0, 0]
        [[source]]
        name = "moon"
        shape = { type = "sphere", radius = 8 }
        position = [0, 70, 0]
        strength = 10
        motion = { velocity = [20, 0, 0], orbit = { axis = [0, 0, 1], period = 40 }, spin = [0, 15, 0] }
        [[pad]]
        parent = "home"
        shape = { type = "cylinder", radius = 1, height = 0.2 }
        position = [0, 14.8, -2.5]
        target = { parent = "moon", position = [4.8, -6.4, 0] }
        "#,
    );
    cases(
        EVERY,
        &worlds,
        Settings::default(),
        [0.0, 15.0, 0.0],
        Vec3::NEG_Z,
    )
    .for_each(assert_pad_works);
}

#[test]
fn a_pad_finds_its_way_to_the_far_side_of_its_planet() {
    let home = crate::stage::planet(Shape::sphere(12.0));
    let scene = Scene::default()
        .planet(home)
        .pad(pad([2.0, 11.8, 0.0], [0.0, -12.0, 0.0]));
    cases(
        EVERY,
        &scene,
        Settings::default(),
        [0.0, 12.0, 0.0],
        Vec3::X,
    )
    .for_each(assert_pad_works);
}

#[test]
fn a_pad_keeps_the_head_under_the_roof_of_a_fast_ship_that_turns() {
    let ship = scene(
        r#"
        frame = [{ name = "ship", motion = { velocity = [0, 0, -60], spin = [0, 20, 0] } }]
        source = [{ name = "deck", parent = "ship", shape = "plane", solid = false, area_only = true, strength = 10 }]
        area = [{ parent = "ship", shape = { type = "box", size = [9, 5, 31] }, position = [0, 2, 0], sources = ["deck"] }]
        solid = [{ parent = "ship", shape = { type = "box", size = [8, 4, 30] }, position = [0, 2, 0], inside = true }]
        pad = [{ parent = "ship", shape = { type = "sphere", radius = 0.5 }, position = [0, 0, 6], target = { parent = "ship", position = [1, 0, -9] } }]
        "#,
    );
    cases(
        EVERY,
        &ship,
        Settings::default(),
        [0.0, 0.0, 8.0],
        Vec3::NEG_Z,
    )
    .for_each(assert_pad_works);
}

#[test]
fn a_pad_clears_a_wall_at_any_size_whatever_the_drag_and_the_speed_limit() {
    let settings = tuned(|settings| {
        settings.air_drag = 0.5;
        settings.max_fall_speed = 10.0;
        settings.safe_landing_speed = 8.0;
    });
    for scale in [0.1, 1.0, 5.0] {
        let at = |point: [f32; 3]| point.map(|coordinate| coordinate * scale);
        let plate = Shape::cuboid(at([2.0, 0.2, 2.0]));
        let scene = (flat().ambient(DOWN * scale))
            .solid(block(at([15.0, 0.0, -20.0]), at([16.0, 12.0, 20.0])))
            .pad(Pad::new(
                plate,
                Pose::at(at([2.0, 0.0, 0.0])),
                Pose::at(at([30.0, 0.0, 0.0])),
            ));
        let stages = cases(
            ON_FOOT,
            &scene,
            scaled(settings, scale),
            Vec3::ZERO,
            Vec3::X,
        );
        stages.step_by(3).for_each(assert_pad_works);
    }
}

#[test]
fn a_pad_catches_a_deadly_fall_and_passes_it_on_to_the_next() {
    let scene = flat()
        .pad(pad([0.0; 3], [20.0, 10.0, 0.0]))
        .pad(pad([20.0, 10.0, 0.0], [20.0, 0.0, 15.0]).flight_time(1.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), [0.0, 9.0, 0.0], Vec3::X) {
        stage.set_velocity([0.0, -55.0, 0.0]);
        until(&mut stage, 1.0, idle(), is_launched);
        assert_lands_on_target(&mut stage, forward());
    }
}

#[test]
fn the_preview_of_a_pad_is_the_flight_and_a_released_jump_does_not_cut_it() {
    let scene = flat().pad(pad([0.0; 3], [30.0, 0.0, 0.0]).flight_time(3.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let surroundings = stage.level.surroundings(0.0, stage.rate.recip());
        let flight = stage.level.scene.pads[0].flight(&stage.settings, &surroundings);
        let preview = Vec::from_iter(flight.unwrap().projectile.arc(&surroundings, 2.9));
        let mut input = idle().press(Button::Jump);
        let mut apex = 0.0_f32;
        for point in &preview[1..] {
            apex = apex.max(stage.step(std::mem::take(&mut input)).position.y);
            assert_near(
                stage.character.capsule(&stage.settings).a,
                point.position,
                0.05,
            );
        }
        assert_about(apex, 11.25, 0.05);
        assert_lands_on_target(&mut stage, idle());
        if stage.controller != anydown::motion::ControllerKind::Skater {
            assert_near(stage.state().position, [30.0, 0.0, 0.0], 0.1);
        }
    }
}

#[test]
fn a_pad_with_no_clear_arc_says_where_it_is_blocked() {
    let vault = block([10.0, -1.0, -5.0], [20.0, 9.0, 5.0]);
    let scene = flat()
        .solid(vault)
        .pad(pad([0.0; 3], [15.0, 3.0, 0.0]).flight_time(1.0));
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.step(idle());
        let [Event::LaunchFailed { obstacle, .. }] = stage.events[..] else {
            panic!("{:?}", stage.events);
        };
        assert_about(stage.frame.to_local(obstacle.unwrap()).x, 10.0, 0.01);
        assert_near(stage.after(1.0, idle()).position, Vec3::ZERO, 0.02);
    }
}

#[test]
fn a_nudge_in_flight_is_corrected_and_a_blast_ends_the_flight() {
    let target = Placement::at([30.0, 0.0, 0.0]);
    let scene = flat().pad(Pad::new(Shape::sphere(0.5), Pose::IDENTITY, target).flight_time(2.0));
    for speed in [2.0, 12.0] {
        for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
            let state = stage.after(0.5, idle());
            stage.set_velocity(state.velocity + Vec3::Z * speed);
            if speed < 5.0 {
                assert_lands_on_target(&mut stage, idle());
            } else {
                assert_about(stage.after(1.0, idle()).position.z, speed, 0.05);
            }
        }
    }
}

#[test]
fn a_released_jump_does_not_cut_a_shove() {
    let settings = tuned(|settings| settings.air_jumps = 1);
    let jump = idle().press(Button::Jump);
    for (shove, jumps_again) in [(1.0, false), (12.0, false), (12.0, true)] {
        for mut stage in cases(ON_FOOT, &flat(), settings, Vec3::ZERO, Vec3::X) {
            stage.after(0.2, idle());
            let state = stage.after(0.1, jump);
            stage.set_velocity(state.velocity + Vec3::Y * shove);
            if jumps_again {
                stage.step(jump);
            }
            let apex = until(&mut stage, 2.0, idle(), |state| state.velocity.y <= 0.0);
            let rise = (state.velocity.y + shove).powi(2) / 20.0;
            assert_about(apex.position.y - state.position.y, rise, 0.03);
        }
    }
}
