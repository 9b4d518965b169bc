//! The blend from a ragdoll back to a character's animation.

use serde::{Deserialize, Serialize};

use crate::animation::Ragdoll;
use crate::animation::hierarchy::relative_to;
use crate::space::Pose;

/// The shortest automatic blend, in seconds.
const MIN_DURATION: f32 = 0.55;
/// The longest automatic blend, in seconds.
const MAX_DURATION: f32 = 2.0;
/// The average speed of the pelvis that sets the duration between those, in body sizes a second.
const PELVIS_SPEED: f32 = 1.4;
/// A character that stands more than this many body sizes from its pelvis has been teleported, and
/// does not blend.
const MAX_DISTANCE: f32 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct GetUp {
    /// The ragdoll's last pose, with the world's axes. It is relative to the character's feet, so
    /// that it moves with a character who runs off at once, but does not swing as that one turns.
    pub(super) fallen: Vec<Pose>,
    /// The length of the blend, in seconds.
    duration: f32,
    /// The time since the blend began, in seconds.
    elapsed: f32,
    /// The length of the last tick, in seconds.
    last_dt: f32,
}

impl GetUp {
    /// Starts a blend from the `fallen` pose, unless there should be none.
    pub(super) fn new(ragdoll: &Ragdoll, fallen: Vec<Pose>) -> Option<Self> {
        let pelvis = ragdoll.parts()[0].bone;
        let distance = fallen[pelvis].position.length();
        let rise = ragdoll.skeleton().rest()[pelvis].position.length();
        let automatic = (distance + rise) / (PELVIS_SPEED * ragdoll.size);
        let duration = ragdoll
            .blend_time
            .unwrap_or(automatic.clamp(MIN_DURATION, MAX_DURATION));
        (duration > 0.0 && distance < MAX_DISTANCE * ragdoll.size).then_some(Self {
            fallen,
            duration,
            elapsed: 0.0,
            last_dt: 0.0,
        })
    }

    /// Advances the blend by `dt` seconds, and returns whether it is still running.
    pub(super) fn advance(&mut self, dt: f32) -> bool {
        self.last_dt = dt.max(0.0);
        self.elapsed += self.last_dt;
        self.elapsed < self.duration
    }

    /// Returns the ragdoll's weight at `fraction` of the last tick. It falls from 1 by a smoothstep.
    pub(super) fn weight(&self, fraction: f32) -> f32 {
        let elapsed = self.elapsed - self.last_dt * (1.0 - fraction);
        let remaining = (1.0 - elapsed / self.duration).clamp(0.0, 1.0);
        remaining * remaining * (3.0 - 2.0 * remaining)
    }

    pub(super) fn blend(&self, ragdoll: &Ragdoll, pose: &mut [Pose], frame: &Pose, fraction: f32) {
        let axes = Pose::new([0.0; 3], frame.rotation);
        let fallen = |joint: usize| relative_to(&axes, &self.fallen[joint]);
        ragdoll.links.blend(pose, fallen, self.weight(fraction));
    }
}
