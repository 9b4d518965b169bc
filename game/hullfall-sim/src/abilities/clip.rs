//! A short looping animation clip, whose root motion stands in for a real animation's.

use anydown::glam::Vec3;

use crate::tuning::DT;

/// The root's velocity at each keyframe, in m/s in the character's frame: a lunge to the left, a
/// pause, a lunge to the right, and another pause.
const KEYFRAMES: [Vec3; 4] = [
    Vec3::new(-3.0, 0.0, -6.0),
    Vec3::ZERO,
    Vec3::new(3.0, 0.0, -6.0),
    Vec3::ZERO,
];
const TICKS_PER_KEYFRAME: u64 = 20;

/// Returns the root's displacement during `tick`, in metres.
pub(super) fn displacement(tick: u64) -> Vec3 {
    let index = (tick / TICKS_PER_KEYFRAME % KEYFRAMES.len() as u64) as usize;
    let fraction = (tick % TICKS_PER_KEYFRAME) as f32 / TICKS_PER_KEYFRAME as f32;
    let next = KEYFRAMES[(index + 1) % KEYFRAMES.len()];
    KEYFRAMES[index].lerp(next, fraction) * DT as f32
}
