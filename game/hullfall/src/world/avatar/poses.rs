//! The key poses of a humanoid: running, falling, crawling, rolling, hovering and skating.
//!
//! Each is a function of a few numbers, such as the phase of the run cycle. All joint angles are in degrees.

use super::key_pose::{KeyPose, Limb, each_side};
use super::model::BOARD_HEIGHT;

/// The speed of rising or falling over which the jump pose blends into the falling pose, in metres a second.
const JUMP_BLEND_SPEED: f32 = 8.0;
/// The speed of falling at which the limbs start to flail, in metres a second.
const FLAIL_MIN_SPEED: f32 = 11.0;
/// The further speed over which the flailing grows to its fullest, in metres a second.
const FLAIL_BLEND_SPEED: f32 = 7.0;
/// The frequency of flailing, in radians a second.
const FLAIL_RATE: f32 = 17.0;
/// The frequency of breathing at rest, in radians a second.
const BREATH_RATE: f32 = 2.2;
/// The frequency of a hovering character's bobbing, in radians a second.
const HOVER_BOB_RATE: f32 = 3.0;

/// What a character is doing besides moving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gesture {
    None,
    /// The character aims a weapon `pitch` degrees above the horizontal.
    Aiming {
        pitch: f32,
    },
    Carrying,
    /// The character raises both arms before a heavy attack.
    WindingUp,
    /// The character is on all fours, and may be rearing up to leap.
    Crawling {
        is_rearing: bool,
    },
}

/// Returns the pose at `phase` radians of the run cycle. `pace` is 0 at rest and 1 at a run.
pub(super) fn running(phase: f32, pace: f32, seconds: f32) -> KeyPose {
    let (stride, knee_lift) = phase.sin_cos();
    let breath = (seconds * BREATH_RATE).sin() * (1.0 - pace.min(1.0));
    KeyPose {
        pelvis: [-7.0 * pace, 9.0 * stride * pace, 0.0],
        chest: [-6.0 * pace + breath * 1.5, -20.0 * stride * pace, 0.0],
        head: [10.0 * pace - breath, 11.0 * stride * pace, 0.0],
        arms: each_side(|side| Limb {
            swing: -58.0 * stride * side * pace,
            spread: 13.0 + breath * 2.0,
            bend: 14.0 + 62.0 * pace.min(1.0),
            turnout: 0.0,
        }),
        legs: each_side(|side| Limb {
            swing: 3.0 + (18.0 + 52.0 * stride * side) * pace,
            spread: 4.0,
            bend: 6.0 + (50.0 + 48.0 * knee_lift * side) * pace,
            turnout: 0.0,
        }),
        lift: 0.11 * pace * stride * stride,
        ..KeyPose::default()
    }
}

/// Returns the pose in the air, which goes from a jump through a fall to flailing as `upward_speed` drops.
pub(super) fn airborne(upward_speed: f32, seconds: f32) -> KeyPose {
    let fall_weight = (0.5 - upward_speed / JUMP_BLEND_SPEED).clamp(0.0, 1.0);
    let flail_weight = ((-upward_speed - FLAIL_MIN_SPEED) / FLAIL_BLEND_SPEED).clamp(0.0, 1.0);
    let (flap, kick) = (seconds * FLAIL_RATE).sin_cos();
    let blend = |jumping: f32, falling: f32| jumping + (falling - jumping) * fall_weight;
    KeyPose {
        chest: [blend(6.0, -10.0), 0.0, 0.0],
        head: [blend(12.0, -16.0), 0.0, 0.0],
        arms: each_side(|side| Limb {
            swing: blend(55.0 + 85.0 * side, 10.0) + 45.0 * flap * side * flail_weight,
            spread: blend(22.0, 85.0) + 35.0 * flail_weight,
            bend: 35.0,
            turnout: 0.0,
        }),
        legs: each_side(|side| Limb {
            swing: blend(25.0 - 42.0 * side, 22.0 - 10.0 * side)
                + 35.0 * kick * side * flail_weight,
            spread: blend(4.0, 13.0),
            bend: blend(55.0 - 35.0 * side, 38.0),
            turnout: 0.0,
        }),
        ..KeyPose::default()
    }
}

pub(super) fn crawling(phase: f32, pace: f32, is_rearing: bool) -> KeyPose {
    let stride = (phase * 2.0).sin() * pace.min(1.0);
    let rearing = f32::from(is_rearing);
    KeyPose {
        pelvis: [-82.0 + 40.0 * rearing, 0.0, 6.0 * stride],
        chest: [-6.0, 0.0, -10.0 * stride],
        head: [62.0 - 30.0 * rearing, 0.0, 0.0],
        arms: each_side(|side| {
            Limb::new(105.0 + 30.0 * rearing + 32.0 * stride * side, 42.0, 35.0)
        }),
        legs: each_side(|side| {
            Limb::new(92.0 - 30.0 * rearing - 26.0 * stride * side, 48.0, 105.0)
        }),
        ..KeyPose::default()
    }
}

/// Returns the curled-up pose of a roll.
pub(super) fn tucked() -> KeyPose {
    KeyPose {
        chest: [-50.0, 0.0, 0.0],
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

impl KeyPose {
    /// Overrides the upper body with a gesture.
    pub(super) fn with_gesture(mut self, gesture: Gesture) -> Self {
        // The chest cancels the sway of the hips, so that the hands are steady.
        let [pelvis_pitch, pelvis_yaw, _] = self.pelvis;
        let steady_chest = |pitch: f32| [pitch - pelvis_pitch, -pelvis_yaw, 0.0];
        match gesture {
            Gesture::Aiming { pitch } => {
                self.chest = steady_chest(pitch * 0.35);
                self.head = [pitch * 0.4, 0.0, 0.0];
                self.arms = [
                    Limb::new(62.0 + pitch * 0.65, -34.0, 42.0),
                    Limb::new(28.0 + pitch * 0.65, 6.0, 62.0),
                ];
            }
            Gesture::Carrying => {
                self.chest = steady_chest(6.0);
                self.arms = [Limb::new(48.0, 14.0, 48.0); 2];
            }
            Gesture::WindingUp => {
                self.chest = steady_chest(14.0);
                self.arms = [Limb::new(60.0, 105.0, 40.0); 2];
            }
            Gesture::None | Gesture::Crawling { .. } => {}
        }
        self
    }
}
