//! The key poses of the moves: crouching, swimming, climbing, mantling, grinding, driving, sliding and dashing.
//!
//! All joint angles are in degrees. A `pace` is 0 at rest, and 1 at the move's full speed.

use super::key_pose::{KeyPose, Limb, each_side};
use super::poses::standing;

/// The frequency at which a swimmer treads water, in radians a second.
const TREADING_RATE: f32 = 4.5;
/// The length of one breaststroke, in seconds.
const STROKE_PERIOD: f32 = 1.1;
/// The angle from upright of a swimmer who moves level, in degrees.
const PRONE_PITCH: f32 = 80.0;
/// The height by which a level swimmer's pelvis is raised, so that the back is awash, in metres.
const PRONE_LIFT: f32 = 0.33;
/// The distance by which it is moved back, so that the head stays near the capsule, in metres.
const PRONE_SETBACK: f32 = 0.35;
/// The frequency at which a rider on a rail sways, in radians a second.
const BALANCE_RATE: f32 = 6.0;

/// Returns the pose at `phase` radians of a crouched walk.
pub(super) fn crouching(phase: f32, pace: f32) -> KeyPose {
    let stride = phase.cos() * pace;
    KeyPose {
        pelvis: [-34.0, 0.0, 0.0],
        chest: [-34.0, -10.0 * stride, 0.0],
        head: [48.0, 0.0, 0.0],
        arms: each_side(|side| Limb::new(55.0 + 22.0 * stride * side, 18.0, 60.0)),
        legs: [Limb::new(108.0, 14.0, 134.0); 2],
        lift: -0.48,
        setback: 0.16,
        straddle: 0.08,
        ..standing()
    }
}

fn treading_water(seconds: f32) -> KeyPose {
    let (scull, pedal) = (seconds * TREADING_RATE).sin_cos();
    KeyPose {
        pelvis: [-10.0, 0.0, 0.0],
        head: [10.0, 0.0, 0.0],
        arms: [Limb::new(62.0, 20.0, 30.0 - 15.0 * pedal).turned_out(48.0 + 26.0 * scull); 2],
        legs: each_side(|side| {
            Limb::new(38.0 + 20.0 * scull * side, 6.0, 62.0 + 26.0 * pedal * side).turned_out(25.0)
        }),
        lift: 0.04 + 0.025 * scull,
        suspension: 1.0,
        ..KeyPose::default()
    }
}

/// Returns the pose of a breaststroke that is `climb` degrees above the horizontal.
fn breaststroke(climb: f32, seconds: f32) -> KeyPose {
    let key = |arch: f32, arm: Limb, leg: Limb| KeyPose {
        pelvis: [(climb - PRONE_PITCH + arch * 0.4).min(0.0), 0.0, 0.0],
        chest: [arch, 0.0, 0.0],
        head: [34.0, 0.0, 0.0],
        arms: [arm; 2],
        legs: [leg; 2],
        lift: PRONE_LIFT * climb.to_radians().cos(),
        setback: PRONE_SETBACK * climb.to_radians().cos(),
        suspension: 1.0,
        toes: 50.0,
        ..KeyPose::default()
    };
    let glide = key(2.0, Limb::new(12.0, 158.0, 6.0), Limb::new(-4.0, 3.0, 6.0));
    let pull = key(12.0, Limb::new(14.0, 92.0, 28.0), Limb::new(0.0, 6.0, 24.0));
    let tuck = key(
        20.0,
        Limb::new(42.0, 38.0, 112.0),
        Limb::new(48.0, 12.0, 118.0).turned_out(38.0),
    );
    let kick = key(
        6.0,
        Limb::new(34.0, 140.0, 42.0),
        Limb::new(14.0, 30.0, 34.0).turned_out(20.0),
    );
    KeyPose::sample(
        &[glide, glide, pull, tuck, kick, glide],
        (seconds / STROKE_PERIOD).fract(),
    )
}

/// Returns the pose that goes from treading water to a breaststroke as `pace` rises. The swimmer
/// moves `climb` degrees above the horizontal.
pub(super) fn swimming(pace: f32, climb: f32, seconds: f32) -> KeyPose {
    treading_water(seconds).blend(&breaststroke(climb, seconds), pace)
}

/// Returns the pose at `phase` radians of a climb. Each hand rises with the opposite foot, and the
/// elbows and knees turn out to stay clear of the wall.
pub(super) fn climbing(phase: f32) -> KeyPose {
    let pull = phase.sin();
    let low_arm = Limb::new(58.0, 0.0, 100.0).turned_out(52.0);
    let high_arm = Limb::new(142.0, 0.0, 12.0).turned_out(34.0);
    let low_leg = Limb::new(26.0, 6.0, 24.0).turned_out(36.0);
    let high_leg = Limb::new(92.0, 0.0, 104.0).turned_out(52.0);
    KeyPose {
        pelvis: [-3.0, 0.0, -6.0 * pull],
        chest: [2.0, 0.0, 12.0 * pull],
        head: [24.0, -14.0 * pull, -5.0 * pull],
        arms: each_side(|side| low_arm.blend(high_arm, 0.5 + 0.5 * pull * side)),
        legs: each_side(|side| low_leg.blend(high_leg, 0.5 - 0.5 * pull * side)),
        setback: 0.06,
        suspension: 1.0,
        ..KeyPose::default()
    }
}

/// Returns the pose at `progress`, from 0 to 1, of a mantle.
pub(super) fn mantling(progress: f32) -> KeyPose {
    let grab = KeyPose {
        pelvis: [-6.0, 0.0, 0.0],
        head: [16.0, 0.0, 0.0],
        arms: [Limb::new(78.0, 0.0, 52.0).turned_out(28.0); 2],
        legs: [Limb::new(6.0, 5.0, 22.0), Limb::new(34.0, 8.0, 62.0)],
        suspension: 1.0,
        ..KeyPose::default()
    };
    let press = KeyPose {
        pelvis: [-28.0, 0.0, 0.0],
        chest: [-26.0, 0.0, 0.0],
        head: [34.0, 0.0, 0.0],
        arms: [Limb::new(84.0, 14.0, 38.0); 2],
        legs: [
            Limb::new(18.0, 5.0, 34.0),
            Limb::new(84.0, 6.0, 112.0).turned_out(46.0),
        ],
        lift: -0.1,
        suspension: 1.0,
        ..KeyPose::default()
    };
    let step = KeyPose {
        pelvis: [-42.0, 0.0, 0.0],
        chest: [-26.0, 0.0, 0.0],
        head: [42.0, 0.0, 0.0],
        arms: [Limb::new(66.0, 12.0, 8.0); 2],
        legs: [
            Limb::new(34.0, 6.0, 58.0),
            Limb::new(132.0, 6.0, 118.0).turned_out(22.0),
        ],
        lift: -0.36,
        suspension: 1.0,
        ..KeyPose::default()
    };
    KeyPose::sample(&[grab, press, step, crouching(0.0, 0.0)], progress)
}

/// Returns the pose of one who rides a rail on foot, sideways, with the arms out for balance.
pub(super) fn grinding(seconds: f32) -> KeyPose {
    let sway = (seconds * BALANCE_RATE).sin();
    KeyPose {
        pelvis: [-16.0, -78.0, 0.0],
        chest: [-14.0, 24.0, 9.0 + 4.0 * sway],
        head: [18.0, 48.0, -8.0],
        arms: [
            Limb::new(14.0, 84.0 - 10.0 * sway, 14.0),
            Limb::new(-6.0, 104.0 + 12.0 * sway, 38.0),
        ],
        legs: [Limb::new(62.0 + 3.0 * sway, 12.0, 84.0 + 6.0 * sway).turned_out(38.0); 2],
        lift: 0.03,
        toes: -6.0,
        ..KeyPose::default()
    }
}

/// Returns the pose of a driver, with the hands at the controls.
pub(super) fn seated() -> KeyPose {
    KeyPose {
        pelvis: [8.0, 0.0, 0.0],
        chest: [-8.0, 0.0, 0.0],
        arms: [Limb::new(48.0, 8.0, 38.0); 2],
        legs: [Limb::new(84.0, 0.0, 48.0).turned_out(12.0); 2],
        setback: 0.2,
        ..KeyPose::default()
    }
}

pub(super) fn wall_sliding() -> KeyPose {
    KeyPose {
        chest: [8.0, 0.0, 0.0],
        head: [-14.0, 30.0, 0.0],
        arms: [Limb::new(20.0, 62.0, 30.0), Limb::new(150.0, 16.0, 30.0)],
        legs: [Limb::new(24.0, 10.0, 40.0), Limb::new(62.0, 14.0, 88.0)],
        ..KeyPose::default()
    }
}

pub(super) fn dashing() -> KeyPose {
    KeyPose {
        pelvis: [-42.0, 0.0, 0.0],
        head: [36.0, 0.0, 0.0],
        arms: [Limb::new(-48.0, 20.0, 8.0); 2],
        legs: [Limb::new(78.0, 5.0, 100.0), Limb::new(-12.0, 5.0, 24.0)],
        lift: 0.15,
        ..KeyPose::default()
    }
}
