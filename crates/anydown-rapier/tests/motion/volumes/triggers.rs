//! Entering and leaving triggers.

use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Event, Settings};
use anydown::scene::Trigger;
use anydown::space::Motion;
use anydown::{Placement, Scene, Shape};

use crate::moves::{Log, cases};
use crate::stage::{DOWN, EVERY, ON_FOOT, Stage, flat, forward, idle};

fn slab(tag: &str, size: [f32; 3], center: [f32; 3]) -> Trigger {
    Trigger::new(tag, Shape::cuboid(size), Placement::at(center))
}

/// Returns each trigger event as its tag, after `+` for an entry or `-` for an exit.
fn crossings(stage: &Stage, log: &Log) -> Vec<String> {
    let tag = |trigger| &stage.level.trigger(trigger).unwrap().tag;
    let describe = |event: &Event| match *event {
        Event::Entered { trigger, .. } => Some(format!("+{}", tag(trigger))),
        Event::Exited { trigger, .. } => Some(format!("-{}", tag(trigger))),
        _ => None,
    };
    log.events.iter().filter_map(describe).collect()
}

#[test]
fn a_fast_fall_through_thin_triggers_enters_and_exits_each_once_in_order() {
    let scene = Scene::default()
        .ambient(DOWN)
        .trigger(slab("low", [9.0, 0.1, 9.0], [0.0, -30.0, 0.0]))
        .trigger(slab("beside", [1.0, 0.1, 1.0], [0.85, -25.0, 0.0]))
        .trigger(slab("high", [9.0, 0.1, 9.0], [0.0, -20.0, 0.0]));
    for speed in [60.0, 900.0] {
        let mut settings = Settings::default();
        settings.max_fall_speed = speed;
        let controllers = if speed > 60.0 { &EVERY[..1] } else { EVERY };
        for mut stage in cases(controllers, &scene, settings, Vec3::ZERO, Vec3::X) {
            stage.set_velocity([0.0, -speed, 0.0]);
            let mut log = Log::default();
            log.run(&mut stage, 1.0, idle());
            assert_eq!(crossings(&stage, &log), ["+high", "-high", "+low", "-low"]);
        }
    }
}

#[test]
fn a_flyer_and_a_ragdoll_cross_triggers() {
    let scene = Scene::default()
        .ambient(DOWN)
        .trigger(slab("ahead", [0.1, 9.0, 9.0], [3.0, 0.0, 0.0]))
        .trigger(slab("below", [5.0, 0.1, 5.0], [0.0, -5.0, 0.0]));
    let flyer = &[ControllerKind::Flyer];
    for mut stage in cases(flyer, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let mut log = Log::default();
        log.run(&mut stage, 1.5, forward());
        assert_eq!(crossings(&stage, &log), ["+ahead", "-ahead"]);
    }
    for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.step(idle());
        stage.character.hit(0.0, 5.0);
        let mut log = Log::default();
        log.run(&mut stage, 1.5, idle());
        assert_eq!(crossings(&stage, &log), ["+below", "-below"]);
    }
}

#[test]
fn fast_triggers_do_not_miss_a_character_that_stands_still() {
    let mut bullet = slab("bullet", [0.05, 0.05, 0.05], [-100.0, 1.0, 0.0]);
    bullet.placement.motion = Motion::default().velocity([700.0, 0.0, 0.0]);
    // The blade's two ends pass the character at 0.375 s and 0.875 s.
    let mut blade = slab("blade", [0.02, 0.02, 50.0], [20.0, 1.0, 0.0]);
    blade.placement.pose = blade.placement.pose.turned([0.0, -45.0, 0.0]);
    blade.placement.motion = Motion::default().spin([0.0, 360.0, 0.0]);
    let scene = flat().trigger(bullet).trigger(blade);
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let mut log = Log::default();
        log.run(&mut stage, 1.0, idle());
        let expected = ["+bullet", "-bullet", "+blade", "-blade", "+blade", "-blade"];
        assert_eq!(crossings(&stage, &log), expected);
    }
}

#[test]
fn spawning_inside_enters_and_a_teleport_crosses_nothing_on_its_way() {
    let scene = flat()
        .trigger(slab("start", [4.0; 3], [0.0; 3]))
        .trigger(slab("between", [4.0; 3], [10.0, 0.0, 0.0]))
        .trigger(slab("goal", [4.0; 3], [20.0, 0.0, 0.0]))
        .trigger(slab("all", [99.0; 3], [0.0; 3]));
    for mut stage in cases(EVERY, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
        let mut log = Log::default();
        log.run(&mut stage, 0.2, idle());
        let goal = stage.frame.to_world(Vec3::X * 20.0);
        stage.character.teleport(goal);
        log.run(&mut stage, 0.2, idle());
        let expected = ["+start", "+all", "-start", "+goal"];
        assert_eq!(crossings(&stage, &log), expected);
    }
}

#[test]
fn forty_nested_triggers_pair_up_exactly() {
    let mut scene = flat();
    for index in 0..40 {
        let size = [0.1 + 0.05 * index as f32, 9.0, 9.0];
        scene = scene.trigger(slab(&index.to_string(), size, [3.0, 0.0, 0.0]));
    }
    for teleports in [false, true] {
        for mut stage in cases(ON_FOOT, &scene, Settings::default(), Vec3::ZERO, Vec3::X) {
            let mut log = Log::default();
            log.run_until(&mut stage, 2.0, forward(), |state| state.position.x > 2.9);
            let entries: Vec<_> = (0..40).rev().map(|index| format!("+{index}")).collect();
            assert_eq!(crossings(&stage, &log), entries);

            if teleports {
                let beyond = stage.frame.to_world(Vec3::X * 20.0);
                stage.character.teleport(beyond);
            }
            let mut log = Log::default();
            log.run(&mut stage, 1.0, forward());
            let mut exits = crossings(&stage, &log);
            exits.sort_by_key(|exit| -exit.parse::<i32>().unwrap());
            let expected: Vec<_> = (0..40).map(|index| format!("-{index}")).collect();
            assert_eq!(exits, expected);
        }
    }
}
