//! Procedural animation of a humanoid, for players and enemies alike.
//!
//! | file | job |
//! | --- | --- |
//! | `animator` | one character's animation, which calls the files below |
//! | `state_poses` | choosing a key pose from the toolkit's animation parameters |
//! | `key_pose`, `poses`, `move_poses` | the key poses |
//! | `skeleton` | the bones, forward kinematics, and retargeting to and from the toolkit's ragdoll |
//! | `gait` | where the feet go, in any direction of travel |
//! | `hold` | aiming the body, and putting the hands on a weapon |
//! | `spring` | the spring behind flinches and recoil |

mod animator;
mod gait;
mod hold;
mod key_pose;
mod move_poses;
mod poses;
mod skeleton;
mod spring;
mod state_poses;

pub(super) use self::animator::{Acting, Animator};
pub(super) use self::hold::{Hold, weapon_in};
pub(super) use self::key_pose::{KeyPose, Limb};
pub(super) use self::poses::BOARD_HEIGHT;
pub(super) use self::skeleton::{BodyPose, Bone, Build};
pub(super) use self::spring::Spring;

/// Returns the fraction of a gap that exponential smoothing at `rate` a second closes in `dt` seconds.
pub(super) fn easing(rate: f32, dt: f32) -> f32 {
    1.0 - (-rate * dt).exp()
}

/// Returns how far `value` is from `start` to `end`, from 0 to 1.
pub(super) fn ramp(start: f32, end: f32, value: f32) -> f32 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}
