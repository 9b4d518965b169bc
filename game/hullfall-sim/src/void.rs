//! Who is lost. With no up axis there is no height below which to be, so a player is lost when
//! nothing is near and the flight is not going to end.

use anydown::Level;
use anydown::collision::{Capsule, Collision};
use anydown::motion::{Power, Stance};
use anydown_rapier::{ActorId, Physics};

use crate::tuning::{DT, VOID_DISTANCE, VOID_HORIZON, VOID_TIME};

/// Seconds between looks, and seconds a tick of the flight that is tried.
const LOOK_EVERY: f32 = 0.5;
const COARSE_DT: f64 = 0.05;

#[derive(Clone, Debug, Default, serde::Serialize)]
pub(crate) struct Void {
    /// Seconds in the air.
    adrift: f32,
}

impl Void {
    /// Call once a tick.
    pub(crate) fn has_taken(
        &mut self,
        level: &Level,
        physics: &Physics,
        player: ActorId,
        time: f64,
    ) -> bool {
        let character = &physics[player].character;
        let is_held =
            character.ground.is_some() || character.powers.active() == Some(Power::Tether);
        self.adrift = if is_held {
            0.0
        } else {
            self.adrift + DT as f32
        };
        // A scene with no ground, such as a bare vector field, is there to be flown through.
        if self.adrift < VOID_TIME
            || character.stance == Stance::Ragdoll
            || level.scene.solids.is_empty()
        {
            return false;
        }
        self.adrift -= LOOK_EVERY;
        let (mut is_near, here) = (false, character.position);
        // Where there is air, there is a shell round it to fall to.
        if level
            .scene
            .triggers
            .iter()
            .any(|trigger| trigger.tag == "haze" && trigger.contains(here, time))
        {
            return false;
        }
        level.world.contacts(
            &Capsule {
                a: here,
                b: here,
                radius: 0.1,
            },
            VOID_DISTANCE,
            time,
            &mut |_| is_near = true,
        );
        !is_near
            && physics
                .predict_landing(level, player, COARSE_DT, VOID_HORIZON)
                .is_none()
    }
}
