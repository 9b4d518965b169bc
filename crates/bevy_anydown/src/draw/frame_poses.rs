//! The poses at which frames are drawn.

use std::collections::BTreeMap;

use anydown::space::FrameId;
use anydown::{Placement, Pose};
use bevy::prelude::*;

/// The poses at which frames are drawn, for a game that moves them in its own simulation.
///
/// All of a [`Scenery`](crate::Scenery) that rides on a frame is drawn with it. A frame that has no pose here
/// follows its scene's motion.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct FramePoses(BTreeMap<FrameId, Pose>);

impl FramePoses {
    /// Sets a frame's pose, relative to its parent if it has one.
    pub fn set(&mut self, frame: FrameId, pose: Pose) {
        self.0.insert(frame, pose);
    }

    /// Returns every frame to its scene's motion.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the pose at which `placement` is drawn at `time` seconds.
    pub fn pose_of(&self, placement: &Placement, time: f64) -> Pose {
        if !self.0.keys().any(|&frame| placement.rides(frame)) {
            return placement.at_time(time).pose;
        }
        let set = placement.frame.and_then(|frame| self.0.get(&frame));
        let local = set.copied().unwrap_or_else(|| {
            let mut alone = placement.clone();
            alone.parent = None;
            alone.at_time(time).pose
        });
        match &placement.parent {
            Some(parent) => self.pose_of(parent, time).then(&local),
            None => local,
        }
    }
}
