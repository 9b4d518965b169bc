//! The key poses of a humanoid: running, jumping, diving, flailing, bracing, landing, rolling, hovering and skating.
//!
//! Each is a function of a few numbers, such as the phase of the run cycle. All joint angles are in degrees.

use super::key_pose::{KeyPose, Limb, each_side};

/// The height of the skateboard's deck over the ground, in metres.
pub(crate) const BOARD_HEIGHT: f32 = 0.14;
/// The speed of rising or falling over which the jump pose blends into the falling pose, in metres a second.
const JUMP_BLEND_SPEED: f32 = 8.0;
/// The frequency of flailing, in radians a second.
const FLAIL_RATE: f32 = 13.0;
/// The frequency at which the wind shakes a diver's limbs, in radians a second.
const BUFFET_RATE: f32 = 23.0;
/// The frequency of breathing at rest, in radians a second.
const BREATH_RATE: f32 = 2.2;
/// The frequency of a hovering character's bobbing, in radians a second.
const HOVER_BOB_RATE: f32 = 3.0;

/// Returns the pose that all those with planted feet start from.
pub(super) fn standing() -> KeyPose {
    KeyPose {
        legs: [Limb::new(25.0, 4.0, 50.0).turned_out(8.0); 2],
        suspension: 1.0,
        planting: 1.0,
        grips: [1.0; 2],
        ..KeyPose::default()
    }
}

/// Returns the pose at `phase` radians of the run cycle. `pace` is 0 at rest, 1 at a run, and more in a sprint.
pub(super) fn running(phase: f32, pace: f32, seconds: f32) -> KeyPose {
    let stride = phase.cos() * pace.min(1.2);
    let rest = 1.0 - pace.min(1.0);
    let breath = (seconds * BREATH_RATE).sin() * rest;
    KeyPose {
        pelvis: [-9.0 * pace, -9.0 * stride, 0.0],
        chest: [-3.0 - 7.0 * pace + breath * 1.5, 24.0 * stride, 0.0],
        head: [3.0 + 13.0 * pace - breath, -14.0 * stride, 0.0],
        arms: each_side(|side| Limb {
            swing: 52.0 * stride * side - 6.0,
            spread: 13.0 + breath * 1.5,
            bend: 24.0 + (62.0 + 18.0 * stride.min(1.0) * side) * pace.min(1.0),
            turnout: 0.0,
        }),
        lift: -0.035 + 0.005 * breath,
        straddle: 0.06 * rest,
        stagger: 0.11,
        ..standing()
    }
}

fn in_the_air() -> KeyPose {
    KeyPose {
        suspension: 1.0,
        toes: 30.0,
        grips: [1.0; 2],
        ..KeyPose::default()
    }
}

/// Returns the pose of a jump, which opens out as `upward_speed` drops.
pub(super) fn jumping(upward_speed: f32) -> KeyPose {
    let fall_weight = (0.5 - upward_speed / JUMP_BLEND_SPEED).clamp(0.0, 1.0);
    let blend = |rising: f32, falling: f32| rising + (falling - rising) * fall_weight;
    KeyPose {
        pelvis: [-6.0, 0.0, 0.0],
        chest: [blend(6.0, -10.0), 0.0, 0.0],
        head: [blend(12.0, -10.0), 0.0, 0.0],
        arms: each_side(|side| Limb::new(blend(10.0 + 55.0 * side, 10.0), blend(24.0, 68.0), 55.0)),
        legs: each_side(|side| Limb {
            swing: blend(32.0 - 46.0 * side, 26.0 - 18.0 * side),
            spread: blend(4.0, 11.0),
            bend: blend(66.0 - 38.0 * side, 46.0 + 8.0 * side),
            turnout: 0.0,
        }),
        ..in_the_air()
    }
}

/// Returns a skydiver's pose, tipped by `pitch` and banked by `bank` degrees to the right.
pub(super) fn diving(pitch: f32, bank: f32, seconds: f32) -> KeyPose {
    let shake = |offset: f32| {
        (seconds * BUFFET_RATE + offset).sin() * 2.0 + (seconds * 3.1 + offset).sin() * 5.0
    };
    KeyPose {
        pelvis: [pitch, -bank * 0.5, -bank],
        chest: [12.0, 0.0, 0.0],
        head: [14.0, 0.0, 0.0],
        arms: each_side(|side| Limb::new(-14.0 + shake(side), 66.0 + bank * side, 38.0)),
        legs: [
            Limb::new(24.0 + shake(2.0), 19.0, 78.0 + shake(3.0)),
            Limb::new(-12.0 + shake(4.0), 14.0, 26.0 + shake(5.0)),
        ],
        lift: 0.12,
        toes: 45.0,
        grips: [0.0, 1.0],
        ..in_the_air()
    }
}

/// Returns the pose of a fall that is out of control: the arms windmill, and the legs pedal.
pub(super) fn flailing(seconds: f32) -> KeyPose {
    let (flap, kick) = (seconds * FLAIL_RATE).sin_cos();
    let rock = (seconds * FLAIL_RATE * 0.37).sin();
    KeyPose {
        pelvis: [-14.0, 10.0 * rock, 9.0 * rock],
        chest: [6.0, -12.0 * flap, -8.0 * rock],
        head: [-22.0, 0.0, 0.0],
        arms: each_side(|side| {
            Limb::new(15.0 + 60.0 * flap * side, 100.0 + 38.0 * kick * side, 40.0)
        }),
        legs: each_side(|side| {
            Limb::new(28.0 + 48.0 * kick * side, 16.0, 62.0 - 46.0 * flap * side)
        }),
        grips: [0.0, 0.6],
        muzzle_lift: 50.0,
        ..in_the_air()
    }
}

/// Returns the pose just before a landing, with the feet reaching for the ground and the arms out.
pub(super) fn bracing() -> KeyPose {
    KeyPose {
        pelvis: [-12.0, 0.0, 0.0],
        chest: [-18.0, 0.0, 0.0],
        head: [-6.0, 0.0, 0.0],
        arms: [Limb::new(20.0, 74.0, 48.0); 2],
        legs: [Limb::new(58.0, 13.0, 66.0), Limb::new(36.0, 13.0, 58.0)],
        lift: -0.06,
        toes: 0.0,
        grips: [0.0, 1.0],
        ..in_the_air()
    }
}

/// Returns the depth of a heavy landing, with the left fist on the ground.
pub(super) fn landing() -> KeyPose {
    KeyPose {
        pelvis: [-38.0, -12.0, 0.0],
        chest: [-34.0, -14.0, 10.0],
        head: [44.0, 18.0, 0.0],
        arms: [Limb::new(74.0, 8.0, 8.0), Limb::new(-20.0, 62.0, 30.0)],
        legs: [Limb::new(100.0, 12.0, 120.0).turned_out(22.0); 2],
        lift: -0.5,
        setback: 0.1,
        straddle: 0.17,
        stagger: 0.2,
        grips: [0.0, 0.25],
        ..standing()
    }
}

/// Returns the pose at the start of a shift: the left hand is thrown out, and the legs are swept from under the body.
pub(super) fn shifting() -> KeyPose {
    KeyPose {
        pelvis: [-24.0, -22.0, 14.0],
        chest: [18.0, -16.0, -6.0],
        head: [8.0, 30.0, 0.0],
        arms: [Limb::new(70.0, 62.0, 10.0), Limb::new(-40.0, 48.0, 50.0)],
        legs: [Limb::new(96.0, 16.0, 125.0), Limb::new(-16.0, 12.0, 42.0)],
        lift: 0.1,
        toes: 45.0,
        grips: [0.0, 0.8],
        ..in_the_air()
    }
}

/// Returns the curled-up pose of a roll.
pub(super) fn tucked() -> KeyPose {
    KeyPose {
        chest: [-62.0, 0.0, 0.0],
        head: [-35.0, 0.0, 0.0],
        arms: [Limb::new(55.0, 15.0, 100.0); 2],
        legs: [Limb::new(110.0, 8.0, 135.0); 2],
        ..KeyPose::default()
    }
}

pub(super) fn hovering(pace: f32, seconds: f32) -> KeyPose {
    KeyPose {
        pelvis: [-14.0 * pace, 0.0, 0.0],
        head: [14.0 * pace, 0.0, 0.0],
        arms: [Limb::new(-30.0 * pace, 32.0, 20.0); 2],
        legs: each_side(|side| Limb::new(26.0 + 7.0 * side, 3.0, 48.0)),
        toes: 25.0,
        lift: 0.24 + 0.025 * (seconds * HOVER_BOB_RATE).sin(),
        ..KeyPose::default()
    }
}

/// Returns the pose of a skater who stands sideways on the board. `crouch` is from 0 to 1.
pub(super) fn riding(crouch: f32) -> KeyPose {
    KeyPose {
        pelvis: [-4.0, -75.0, 0.0],
        chest: [-12.0 - 22.0 * crouch, 22.0, 0.0],
        head: [12.0 + 14.0 * crouch, 46.0, 0.0],
        arms: [
            Limb::new(18.0, 48.0 + 25.0 * crouch, 24.0),
            Limb::new(-8.0, 40.0 + 25.0 * crouch, 30.0),
        ],
        legs: [Limb::new(28.0 + 42.0 * crouch, 18.0, 48.0 + 66.0 * crouch); 2],
        lift: BOARD_HEIGHT,
        toes: -16.0 - 24.0 * crouch,
        ..KeyPose::default()
    }
}

/// Returns the pose of a skater whose back foot is at `phase` radians of its push.
pub(super) fn pushing(phase: f32) -> KeyPose {
    KeyPose {
        pelvis: [-14.0, -14.0, 0.0],
        chest: [-14.0, 10.0, 0.0],
        head: [22.0, 4.0, 0.0],
        arms: each_side(|side| Limb::new(-42.0 * phase.sin() * side, 22.0, 45.0)),
        legs: [
            Limb::new(54.0, -6.0, 68.0),
            Limb::new(10.0 + 42.0 * phase.sin(), 12.0, 28.0 + 28.0 * phase.cos()),
        ],
        lift: 0.03,
        ..KeyPose::default()
    }
}
