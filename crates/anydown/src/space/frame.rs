//! Frames that a game can move, and their moves.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::span::Span;
use super::{Moving, Placement};
use crate::invalid::Invalid;

/// Identifies a frame that other things ride on, such as a scene's `[[frame]]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FrameId(pub u64);

impl FrameId {
    /// Returns the id of the frame with this name. It is the same in every scene and every build.
    pub fn named(name: &str) -> Self {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(name.as_bytes());
        Self(hasher.finish())
    }
}

/// A valid move of one frame, which each copy of that frame's placement can follow.
///
/// `Level::move_frame` makes and applies one. You need it only for a field, a world or a placement
/// that is in no level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameMove {
    frame: FrameId,
    path: Span,
}

impl FrameMove {
    /// Creates the move along [`Placement::through`] with these arguments.
    ///
    /// # Errors
    /// Fails if a value is not finite, or `time` runs backward.
    pub fn new(
        frame: FrameId,
        from: Moving,
        to: Moving,
        time: Range<f64>,
    ) -> Result<Self, Invalid> {
        let path = Span::new(from, to, time);
        Placement::along(path).check()?;
        Ok(Self { frame, path })
    }
}

impl Placement {
    /// Marks this placement as the frame with this id, so that its children ride on that frame.
    #[must_use]
    pub fn as_frame(self, frame: FrameId) -> Self {
        Self {
            frame: Some(frame),
            ..self
        }
    }

    /// Returns whether this placement is `frame`, or has it among its ancestors.
    pub fn rides(&self, frame: FrameId) -> bool {
        self.frame == Some(frame)
            || (self.parent.as_ref()).is_some_and(|parent| parent.rides(frame))
    }

    /// Applies a frame's move, and returns whether this placement rides on that frame.
    pub fn follow(&mut self, frame_move: &FrameMove) -> bool {
        if self.frame == Some(frame_move.frame) {
            *self = Self {
                frame: self.frame,
                parent: self.parent.take(),
                start_rotation: self.start_rotation.or(Some(self.pose.rotation)),
                ..Self::along(frame_move.path)
            };
            return true;
        }
        // Only the first move copies ancestors that are shared, so later ones do not allocate.
        (self.parent.as_mut())
            .filter(|parent| parent.rides(frame_move.frame))
            .is_some_and(|parent| Arc::make_mut(parent).follow(frame_move))
    }
}
