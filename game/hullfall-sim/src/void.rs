//! The out-of-bounds check.
//!
//! With no up axis there is no kill plane. Instead, a player is lost in the void when:
//!
//! 1. they have been in the air for [`VOID_TIME`];
//! 2. nothing solid is within [`VOID_DISTANCE`]; and
//! 3. their predicted flight does not land within [`VOID_HORIZON`].

use anydown::Level;
use anydown::motion::{Power, Stance};
use anydown_rapier::{ActorId, Physics};
use serde::Serialize;

use crate::geometry::is_near_solid;
use crate::tuning::{DT, VOID_DISTANCE, VOID_HORIZON, VOID_TIME};

/// Seconds between checks of a player who stays in the air.
const CHECK_INTERVAL: f32 = 0.5;
/// Seconds in each step of the predicted flight. It is coarser than a tick, to save time.
const PREDICTION_DT: f64 = 0.05;
/// The radius in metres of the sphere that looks for nearby solids.
const PROBE_RADIUS: f32 = 0.1;

/// One player's out-of-bounds timer.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct VoidCheck {
    /// Seconds in the air, less [`CHECK_INTERVAL`] for each check that has been made.
    air_time: f32,
}

impl VoidCheck {
    /// Advances the timer by one tick, and returns whether the player is lost.
    pub(crate) fn step(
        &mut self,
        level: &Level,
        physics: &Physics,
        actor: ActorId,
        time: f64,
    ) -> bool {
        let character = &physics[actor].character;
        let is_held = matches!(
            character.stance,
            Stance::Swimming | Stance::Seated | Stance::Rail | Stance::Climbing | Stance::Mantling
        );
        if character.ground.is_some() || is_held || character.powers.active() == Some(Power::Tether)
        {
            self.air_time = 0.0;
        } else {
            self.air_time += DT as f32;
        }
        // A scene with no ground, such as a bare vector field, is there to be flown through.
        let has_no_ground = level.scene.solids.is_empty();
        if self.air_time < VOID_TIME || character.stance == Stance::Ragdoll || has_no_ground {
            return false;
        }
        self.air_time -= CHECK_INTERVAL;

        // Haze fills the inside of a sphere, where there is always a shell to fall to.
        let position = character.position;
        let mut triggers = level.scene.triggers.iter();
        if triggers.any(|trigger| trigger.tag == "haze" && trigger.contains(position, time)) {
            return false;
        }
        if is_near_solid(level, position, PROBE_RADIUS, VOID_DISTANCE, time) {
            return false;
        }
        physics
            .predict_landing(level, actor, PREDICTION_DT, VOID_HORIZON)
            .is_none()
    }
}
