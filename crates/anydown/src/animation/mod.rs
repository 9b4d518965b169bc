//! Animated characters: what an animator needs, foot IK, and ragdolls for any skeleton.
//!
//! Nothing here depends on a game engine or a physics engine. Poses are in *the character's frame*:
//! the origin is at its feet, Y is its own up, −Z is forward, and lengths are in metres.
//!
//! | type | does |
//! | --- | --- |
//! | [`Animator`] | measures speeds, turn rate, lean, time to landing and changes of state |
//! | [`Skeleton`], [`SkeletonPose`] | describe a rig, and convert its local transforms |
//! | [`FootIk`] | plants feet on the ground |
//! | [`Ragdoll`] | chooses bodies, shapes, masses and joint limits for a skeleton |
//! | [`Figure`] | hands a skeleton to a physics engine, and blends it back |

mod animator;
mod figure;
mod foot_ik;
mod hierarchy;
mod ragdoll;
mod skeleton;
mod two_bone;

pub use animator::{Animator, MovementState, Parameters, Touchdown, Transition};
pub use figure::{Fall, Figure, Lying, PartState};
pub use foot_ik::FootIk;
pub use ragdoll::{
    JointLimit, JointOverride, PartJoint, PartRole, Ragdoll, RagdollOptions, RagdollPart,
};
pub use skeleton::{Joint, JointTransform, Skeleton, SkeletonPose};
pub use two_bone::Leg;

/// Returns the fraction of a gap that exponential smoothing closes in `dt` seconds.
fn easing(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 {
        1.0 - libm::expf(-dt / time_constant)
    } else {
        1.0
    }
}
