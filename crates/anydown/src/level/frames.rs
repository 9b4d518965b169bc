//! Moving a frame while a game runs, with all that rides on it.

use std::ops::Range;

use super::Level;
use crate::collision::Collision;
use crate::invalid::Invalid;
use crate::space::{FrameId, FrameMove, Moving, Pose};

impl Level {
    /// Returns a frame's pose and velocity at `time`, in its parent's frame if it has one. To
    /// restore a saved game, give that to [`Self::place_frame`].
    pub fn frame_at(&self, frame: FrameId, time: f64) -> Option<Moving> {
        Some(self.scene.find_frame(frame)?.placement.local_at(time))
    }

    /// Moves a frame during `tick`, from where it is at the start to `to` at the end. Its solids,
    /// sources, areas and volumes go with it, and its areas and sources carry what is in them.
    ///
    /// `to` is in the frame's parent's frame, if it has one, and replaces the frame's `motion`.
    /// Afterwards the frame keeps the velocities of `to`. Call this before you step anything
    /// through the same tick. Only a frame's first move allocates.
    ///
    /// # Errors
    /// Fails if there is no such frame, or a value is not finite. The level is then unchanged.
    pub fn move_frame(
        &mut self,
        frame: FrameId,
        to: Moving,
        tick: Range<f64>,
    ) -> Result<(), Invalid> {
        let from = self.frame_at(frame, tick.start).ok_or_else(no_frame)?;
        self.apply_frame_move(&FrameMove::new(frame, from, to, tick)?);
        Ok(())
    }

    /// Does what [`Self::move_frame`] does, for a game that knows only the pose. The frame's
    /// velocities at the end are its mean ones over the tick.
    ///
    /// # Errors
    /// Fails if there is no such frame, or the pose is invalid. The level is then unchanged.
    pub fn move_frame_to(
        &mut self,
        frame: FrameId,
        to: Pose,
        tick: Range<f64>,
    ) -> Result<(), Invalid> {
        let from = self.frame_at(frame, tick.start).ok_or_else(no_frame)?;
        let to = Moving::arriving(&from.pose, to, (tick.end - tick.start) as f32);
        self.move_frame(frame, to, tick)
    }

    /// Puts a frame in this state at `time`, at once. Characters and bodies stay where they are;
    /// [`Self::warp_frame`] takes them along.
    ///
    /// # Errors
    /// Fails if there is no such frame, or a value is not finite. The level is then unchanged.
    pub fn place_frame(&mut self, frame: FrameId, state: Moving, time: f64) -> Result<(), Invalid> {
        self.move_frame(frame, state, time..time)
    }

    /// Returns the collision of the solids that do not ride on `frame`, as a ship needs for itself.
    /// [`Query::outside`](crate::Query::outside) does the same for gravity.
    pub fn outside(&self, frame: FrameId) -> impl Collision {
        self.world.filtered(move |surface| {
            (self.world.placement(surface)).is_some_and(|placement| !placement.rides(frame))
        })
    }

    fn apply_frame_move(&mut self, frame_move: &FrameMove) {
        for placement in self.scene.placements_mut() {
            placement.follow(frame_move);
        }
        self.field.move_frame(frame_move);
        self.world.move_frame(frame_move);
    }
}

pub(super) fn no_frame() -> Invalid {
    Invalid::new(
        "frame",
        "the scene has no such frame",
        "give the name of one of its `[[frame]]` tables to `FrameId::named`",
    )
}
