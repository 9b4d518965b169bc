//! The key poses of the moves: crouching, swimming, climbing, mantling, grinding, sliding and dashing.
//!
//! All joint angles are in degrees. A `pace` is 0 at rest, and 1 at the move's full speed.

use super::poses::{KeyPose, Limb, each_side};

/// The frequency of a swimmer's strokes, in radians a second.
const STROKE_RATE: f32 = 5.0;
/// The height of a prone swimmer over the feet of an upright one, in metres.
const PRONE_LIFT: f32 = 0.45;
/// The frequency at which a rider on a rail sways, in radians a second.
const BALANCE_RATE: f32 = 6.0;

/// Returns the pose at `phase` radians of a crouched walk.
pub(super) fn crouching(phase: f32, pace: f32) -> KeyPose {
    let stride = phase.sin() * pace;
    KeyPose {
        pelvis: [-30.0, 8.0 * stride, 0.0],
        chest: [-32.0, -10.0 * stride, 0.0],
        head: [42.0, 0.0, 0.0],
        arms: each_side(|side| Limb::new(55.0 - 22.0 * stride * side, 18.0, 60.0)),
        legs: each_side(|side| Limb::new(108.0 + 18.0 * stride * side, 14.0, 134.0)),
        lift: 0.0,
    }
}

/// Returns the pose that goes from treading water to a breaststroke as `pace` rises.
pub(super) fn swimming(pace: f32, seconds: f32) -> KeyPose {
    let (reach, sweep) = (seconds * STROKE_RATE).sin_cos();
    let kick = (seconds * STROKE_RATE * 2.0).sin();
    let arm = Limb::new(
        35.0 + (75.0 + 50.0 * reach) * pace,
        45.0 - 25.0 * sweep,
        35.0 - 25.0 * reach,
    );
    KeyPose {
        pelvis: [-8.0 - 58.0 * pace, 0.0, 0.0],
        chest: [8.0 * pace, 0.0, 0.0],
        head: [6.0 + 40.0 * pace, 0.0, 0.0],
        arms: [arm; 2],
        legs: each_side(|side| {
            Limb::new(
                25.0 * (1.0 - pace) + 20.0 * kick * side,
                9.0,
                45.0 - 25.0 * pace,
            )
        }),
        lift: 0.1 + (PRONE_LIFT - 0.1) * pace,
    }
}

/// Returns the pose at `phase` radians of a climb. Each hand rises with the opposite foot.
pub(super) fn climbing(phase: f32) -> KeyPose {
    let pull = phase.sin();
    KeyPose {
        pelvis: [0.0, 0.0, 5.0 * pull],
        chest: [-4.0, 0.0, -8.0 * pull],
        head: [22.0, 0.0, 0.0],
        arms: each_side(|side| {
            Limb::new(122.0 + 36.0 * pull * side, 22.0, 55.0 - 35.0 * pull * side)
        }),
        legs: each_side(|side| {
            Limb::new(48.0 - 30.0 * pull * side, 24.0, 75.0 - 35.0 * pull * side)
        }),
        lift: 0.1,
    }
}

/// Returns the pose of pressing down on a ledge, with one knee coming up onto it.
pub(super) fn mantling() -> KeyPose {
    KeyPose {
        pelvis: [-18.0, 0.0, 0.0],
        chest: [-26.0, 0.0, 0.0],
        head: [30.0, 0.0, 0.0],
        arms: [Limb::new(62.0, 26.0, 40.0); 2],
        legs: [Limb::new(22.0, 6.0, 40.0), Limb::new(108.0, 20.0, 115.0)],
        lift: 0.0,
    }
}

/// Returns the pose of one who rides a rail on foot, sideways, with the arms out for balance.
pub(super) fn grinding(seconds: f32) -> KeyPose {
    let sway = (seconds * BALANCE_RATE).sin();
    KeyPose {
        pelvis: [-6.0, -70.0, 0.0],
        chest: [-18.0, 20.0, 4.0 * sway],
        head: [16.0, 46.0, 0.0],
        arms: each_side(|side| Limb::new(8.0, 78.0 + 12.0 * sway * side, 18.0)),
        legs: [Limb::new(46.0, 20.0, 76.0); 2],
        lift: 0.0,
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
