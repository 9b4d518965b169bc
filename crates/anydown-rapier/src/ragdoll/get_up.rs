//! The blend from a ragdoll back to a character's animation.

use anydown::Pose;
use anydown::glam::Vec3;

use super::part::Part;
use super::posture::Posture;

/// The shortest blend, in seconds.
const MIN_DURATION: f32 = 0.55;
/// The longest blend, in seconds.
const MAX_DURATION: f32 = 2.0;
/// The average speed of the pelvis that sets the duration between those limits, in metres per
/// second.
const PELVIS_SPEED: f32 = 2.5;
/// The approximate height of a standing pelvis above the feet, in metres.
const PELVIS_RISE: f32 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct GetUpBlend {
    /// The ragdoll's last posture. It is relative to the character's feet, so that it moves with a
    /// character who runs off at once.
    ragdoll_posture: Posture,
    /// The length of the blend, in seconds.
    duration: f32,
    /// The time since the blend began, in seconds.
    elapsed: f32,
}

impl GetUpBlend {
    /// Starts a blend from a ragdoll's posture, for a character who now stands at `feet`.
    pub(crate) fn new(ragdoll_posture: &Posture, feet: Vec3) -> Self {
        let ragdoll_posture = ragdoll_posture.placed(&Pose::at(-feet));
        let pelvis_travel = ragdoll_posture[Part::Pelvis].position.length() + PELVIS_RISE;
        let duration = MIN_DURATION.max(pelvis_travel / PELVIS_SPEED);
        Self {
            ragdoll_posture,
            duration: duration.min(MAX_DURATION),
            elapsed: 0.0,
        }
    }

    pub(crate) fn advance(&mut self, dt: f32) {
        self.elapsed += dt;
    }

    pub(crate) fn is_running(&self) -> bool {
        self.elapsed < self.duration
    }

    /// Returns the weight of the ragdoll's posture, which falls from 1 to 0 by a smoothstep.
    pub(crate) fn ragdoll_weight(&self) -> f32 {
        let remaining = 1.0 - self.elapsed / self.duration;
        remaining * remaining * (3.0 - 2.0 * remaining)
    }

    /// Returns the blended posture of a character who stands at `feet`. It and `animated` are in
    /// world space.
    pub(crate) fn posture(&self, feet: Vec3, animated: &Posture) -> Posture {
        let ragdoll_posture = self.ragdoll_posture.placed(&Pose::at(feet));
        animated.toward(&ragdoll_posture, self.ragdoll_weight())
    }
}
