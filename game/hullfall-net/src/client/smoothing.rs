//! Error smoothing: a correction takes effect at once, but is drawn gradually.
//!
//! The jump is kept as an offset that is added to the drawn position, and that decays
//! exponentially.

use anydown::glam::Vec3;

/// The fraction of an offset that is left after one tick.
pub(super) const DECAY_PER_TICK: f32 = 0.86;

/// The offset from where something is to where it is drawn.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct VisualOffset(pub(super) Vec3);

impl VisualOffset {
    /// Shrinks the offset by one tick's worth.
    pub(super) fn decay(&mut self) {
        self.0 *= DECAY_PER_TICK;
    }

    pub(super) fn clear(&mut self) {
        self.0 = Vec3::ZERO;
    }

    /// Shows a correction at once if it is of more than this many metres.
    pub(super) fn snap_beyond(&mut self, max_distance: f32) {
        if self.0.length() > max_distance {
            self.clear();
        }
    }
}
