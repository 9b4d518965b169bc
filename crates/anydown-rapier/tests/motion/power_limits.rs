//! The ranges, cooldowns, durations and energy that limit gravity powers.

use anydown::glam::Vec3;
use anydown::motion::{Button, Event, Input, Power, Reason, Settings};
use anydown::{Area, Pose, Shape};

use crate::powers::{hall, use_power};
use crate::stage::{DOWN, EVERY, Stage, WALKER, flat, idle, stages, tuned};
use crate::support::{assert_about, assert_near};

/// Runs one tick with `input`, and returns why its power was refused, if it was.
fn refusal(stage: &mut Stage, input: Input) -> Option<Reason> {
    let before = stage.character.powers.active();
    stage.step(input);
    let reason = stage.events.iter().find_map(|event| match *event {
        Event::PowerRefused { reason, .. } => Some(reason),
        _ => None,
    });
    assert!(
        reason.is_none() || stage.character.powers.active() == before,
        "a refusal changes nothing"
    );
    reason
}

/// Runs until the active power ends. Returns the seconds that this took, and the reason.
fn run_until_power_ends(stage: &mut Stage) -> (f32, Reason) {
    let ended = (1..1000).find_map(|tick| {
        stage.step(idle());
        stage.events.iter().find_map(|event| match *event {
            Event::PowerEnded { reason, .. } => Some((tick as f32 / 60.0, reason)),
            _ => None,
        })
    });
    ended.expect("the power ends")
}

fn limited(key: &str, limits: serde_json::Value) -> Settings {
    serde_json::from_value(serde_json::json!({ key: limits })).unwrap()
}

#[test]
fn with_nothing_there_only_directional_and_surface_run_work() {
    for (power, reason) in [
        (Power::Plane, Some(Reason::NoSurface)),
        (Power::Tether, Some(Reason::NoSurface)),
        (Power::Flip, Some(Reason::NoSurface)),
        (Power::Directional, None),
        (Power::SurfaceRun, None),
    ] {
        for mut stage in stages(EVERY, &flat(), Vec3::ZERO, Vec3::X) {
            assert_eq!(
                refusal(&mut stage, use_power(power, [1.0, 0.1, 0.0])),
                reason
            );
        }
    }
}

#[test]
fn a_range_refuses_what_is_just_beyond_it() {
    // From 2 m up: the wall is 10 m from the eyes, the ceiling 4.5 m, and the floor 2 m from the
    // feet.
    let cases = [
        ("directional", 10.0),
        ("plane", 10.0),
        ("tether", 10.0),
        ("flip", 4.5),
        ("surface_run", 2.0),
    ];
    for (&power, (key, distance)) in Power::ALL.iter().zip(cases) {
        for (range, reason) in [
            (distance - 0.01, Some(Reason::NoSurface)),
            (distance + 0.01, None),
        ] {
            for mut stage in stages(WALKER, &hall(), [0.0, 2.0, 0.0], Vec3::X) {
                stage.settings = limited(key, serde_json::json!({ "range": range }));
                assert_eq!(
                    refusal(&mut stage, use_power(power, Vec3::X)),
                    reason,
                    "{key} with {range} m"
                );
            }
        }
    }
}

#[test]
fn by_default_nothing_limits_a_power() {
    for mut stage in stages(WALKER, &hall(), Vec3::ZERO, Vec3::X) {
        for _ in 0..100 {
            assert_eq!(refusal(&mut stage, idle().press(Button::Flip)), None);
        }
        let state = stage.after(100.0, use_power(Power::Plane, Vec3::X));
        assert_eq!(state.powers.active(), Some(Power::Plane));
        assert_eq!(state.powers.energy(), 1.0);
    }
}

#[test]
fn a_cooldown_refuses_that_power_alone_until_it_is_over() {
    for mut stage in stages(EVERY, &hall(), Vec3::ZERO, Vec3::X) {
        stage.settings = tuned(|settings| settings.directional.cooldown = 0.5);
        let up = use_power(Power::Directional, Vec3::Y);
        assert_eq!(refusal(&mut stage, up), None);
        assert_eq!(refusal(&mut stage, use_power(Power::Plane, Vec3::X)), None);
        for _ in 2..30 {
            assert_eq!(refusal(&mut stage, up), Some(Reason::Cooldown));
        }
        assert_eq!(refusal(&mut stage, up), None);
    }
}

#[test]
fn a_duration_hands_gravity_back_on_time() {
    for mut stage in stages(EVERY, &flat(), Vec3::ZERO, Vec3::X) {
        stage.settings = tuned(|settings| settings.directional.duration = Some(1.5));
        stage.step(use_power(Power::Directional, Vec3::Y));
        assert_eq!(run_until_power_ends(&mut stage), (1.5, Reason::Duration));
        // 1.5 s of rising at 10 m/s², less one tick of the field.
        assert_about(stage.state().velocity.y, 15.0 - 10.0 / 60.0, 0.01);
    }
}

#[test]
fn the_pool_drains_runs_dry_and_fills_again() {
    for mut stage in stages(WALKER, &hall(), Vec3::ZERO, Vec3::X) {
        stage.settings = tuned(|settings| settings.plane.drain = 40.0);
        let down = use_power(Power::Plane, Vec3::NEG_Y);
        stage.step(down);
        assert_about(stage.after(1.0, idle()).powers.energy(), 0.6, 1e-3);
        let (seconds, reason) = run_until_power_ends(&mut stage);
        assert_about(seconds, 1.5, 0.02);
        assert_eq!(reason, Reason::Energy);
        assert_eq!(refusal(&mut stage, down), Some(Reason::Energy));
        assert_about(stage.after(1.0, idle()).powers.energy(), 0.2, 0.01);
        assert_eq!(refusal(&mut stage, down), None);
    }
}

#[test]
fn an_area_refuses_every_power_and_ends_one_that_enters() {
    let mut ward = Area::new("ward", Shape::cuboid([4.0, 40.0, 40.0]), None::<String>)
        .placed(Pose::at([7.0, 0.0, 0.0]));
    ward.refuses_powers = true;
    let scene = hall().area(ward);
    for mut stage in stages(EVERY, &scene, [7.0, 0.0, 0.0], Vec3::X) {
        for &power in Power::ALL {
            assert_eq!(
                refusal(&mut stage, use_power(power, Vec3::X)),
                Some(Reason::Area)
            );
            assert_near(stage.state().gravity, DOWN, 1e-3);
        }
    }
    for mut stage in stages(EVERY, &scene, [0.0, 3.0, 0.0], Vec3::X) {
        stage.step(use_power(Power::Directional, Vec3::X));
        // The area begins 5 m off, which is a second's fall.
        let (seconds, reason) = run_until_power_ends(&mut stage);
        assert_about(seconds, 1.0, 0.02);
        assert_eq!(reason, Reason::Area);
    }
}

#[test]
fn a_character_who_is_down_cannot_use_one() {
    for mut stage in stages(EVERY, &hall(), Vec3::ZERO, Vec3::X) {
        stage.step(idle());
        stage.character.hit(0.0, 1.0);
        assert_eq!(
            refusal(&mut stage, use_power(Power::Plane, Vec3::X)),
            Some(Reason::KnockedDown)
        );
    }
}

#[test]
fn an_invalid_limit_is_named() {
    let settings = limited("tether", serde_json::json!({ "range": -1 }));
    assert_eq!(settings.check().unwrap_err().path(), "tether.range");
}
