//! Jumps in the air.

use anydown::glam::Vec3;
use anydown::motion::{Button, Settings};

use super::{Log, cases};
use crate::stage::{ON_FOOT, flat, idle, tuned};
use crate::support::assert_about;

#[test]
fn one_air_jump_at_the_apex_doubles_the_height_and_a_third_press_does_nothing() {
    let settings = tuned(|settings| settings.air_jumps = 1);
    for mut stage in cases(ON_FOOT, &flat(), settings, Vec3::ZERO, Vec3::X) {
        // Landing restores the air jump, so the second flight is like the first.
        for _ in 0..2 {
            stage.run(1.5, idle());
            let mut log = Log::default();
            for _ in 0..3 {
                log.run(&mut stage, 0.5, idle().press(Button::Jump));
            }
            assert_about(log.peak(), 2.5, 0.05);
            assert_eq!(log.jumps(), 2);
        }
    }
}

#[test]
fn there_is_no_air_jump_by_default() {
    for mut stage in cases(ON_FOOT, &flat(), Settings::default(), Vec3::ZERO, Vec3::X) {
        stage.run(0.5, idle());
        let mut log = Log::default();
        log.run(&mut stage, 0.5, idle().press(Button::Jump));
        log.run(&mut stage, 0.4, idle().press(Button::Jump));
        assert_eq!(log.jumps(), 1);
    }
}
