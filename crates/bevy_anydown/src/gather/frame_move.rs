//! The motion of an entity over one tick.

use std::ops::Range;

use anydown::space::Moving;
use anydown::{Placement, Pose};
use serde::{Deserialize, Serialize};

/// The motion of an entity over one tick, relative to its parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameMove {
    pub(super) from: Moving,
    pub(super) to: Moving,
    /// The span of the tick, in seconds of scene time.
    pub(super) tick: Range<f64>,
    /// Whether the velocity changes smoothly, as it must for a source or an area to carry. A mere
    /// platform moves steadily instead, so that it does not overshoot when it stops.
    pub(super) is_smooth: bool,
}

impl FrameMove {
    pub(super) fn placement(&self) -> Placement {
        if self.is_smooth {
            Placement::through(self.from, self.to, self.tick.clone())
        } else {
            Placement::between(self.from.pose, self.to.pose, self.tick.clone())
        }
    }

    /// Returns the same move in the world, for a parent that is at rest at `parent`.
    pub(super) fn within(&self, parent: &Pose) -> Self {
        let to_world = |local: Moving| Moving {
            pose: parent.then(&local.pose),
            velocity: parent.rotation * local.velocity,
            spin: parent.rotation * local.spin,
        };
        Self {
            from: to_world(self.from),
            to: to_world(self.to),
            ..self.clone()
        }
    }
}
