//! Snapshot interpolation for teammates and loose bodies.
//!
//! 1. Each entity has a buffer of the states that snapshots gave it, in order of tick.
//! 2. The entity is drawn at the tick of the [interpolation clock](super::clock), a little in the
//!    past.
//! 3. Its pose is blended between the states on each side of that tick.
//! 4. If the later state has not arrived, the earlier one may be extrapolated for a few ticks.

use std::collections::VecDeque;

use anydown::Pose;

use crate::protocol::SNAPSHOT_INTERVAL;

/// The most ticks for which a state is extrapolated.
const MAX_EXTRAPOLATION_TICKS: f64 = 4.0;
/// An entity that does not change is not sent. After a gap of more than this many ticks, the old
/// state is taken to have held until the snapshot before the new one.
const MAX_INTERPOLATED_GAP: u64 = 24;

#[derive(Clone, Copy, Debug)]
struct Keyframe<T> {
    tick: u64,
    state: T,
}

/// The states of one entity, oldest first.
#[derive(Debug)]
pub(super) struct InterpolationBuffer<T>(VecDeque<Keyframe<T>>);

/// The states on each side of a tick.
pub(super) struct Sample<T> {
    pub(super) before: T,
    /// The next state, if it has arrived.
    pub(super) after: Option<T>,
    /// How far the tick is from `before` to `after`, from 0 to 1.
    pub(super) fraction: f32,
    /// The ticks by which `before` may be extrapolated.
    pub(super) extrapolation_ticks: f32,
}

impl<T> Default for InterpolationBuffer<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> InterpolationBuffer<T> {
    /// Adds the state at `tick`, unless there is already one that is as new.
    pub(super) fn push(&mut self, tick: u64, state: T) {
        if let Some(&newest) = self.0.back() {
            if newest.tick >= tick {
                return;
            }
            if tick - newest.tick > MAX_INTERPOLATED_GAP {
                self.0.push_back(Keyframe {
                    tick: tick - SNAPSHOT_INTERVAL,
                    state: newest.state,
                });
            }
        }
        self.0.push_back(Keyframe { tick, state });
    }

    /// Returns the states on each side of `tick`, and drops any that are older.
    pub(super) fn sample(&mut self, tick: f64) -> Option<Sample<T>> {
        while self.0.get(1).is_some_and(|next| next.tick as f64 <= tick) {
            self.0.pop_front();
        }
        let before = self.0.front()?;
        let after = self.0.get(1);
        let elapsed = (tick - before.tick as f64).max(0.0);
        let fraction = after.map_or(0.0, |after| elapsed / (after.tick - before.tick) as f64);
        Some(Sample {
            before: before.state,
            after: after.map(|after| after.state),
            fraction: fraction as f32,
            extrapolation_ticks: elapsed.min(MAX_EXTRAPOLATION_TICKS) as f32,
        })
    }
}

pub(super) fn interpolate_pose(from: &Pose, to: &Pose, fraction: f32) -> Pose {
    Pose {
        position: from.position.lerp(to.position, fraction),
        rotation: from.rotation.slerp(to.rotation, fraction),
    }
}
