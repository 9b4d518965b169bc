//! The loose bodies in a client's prediction. The host alone removes them and spawns them.

use std::collections::BTreeMap;

use anydown::motion::Character;
use hullfall_sim::ReferenceFrame;

use super::prediction::Prediction;
use crate::protocol::BodyState;

/// A loose body within this many metres of the player could affect how the player moves.
const INFLUENCE_RANGE: f32 = 8.0;

/// The loose bodies that a snapshot updates, by their index. One that has been removed is `None`.
pub(super) type BodyUpdates = BTreeMap<usize, Option<BodyState>>;

/// Returns whether a body was `predicted` to be other than it is.
pub(super) fn is_mispredicted(predicted: &Option<BodyState>, actual: &Option<BodyState>) -> bool {
    match (predicted, actual) {
        (Some(predicted), Some(actual)) => !predicted.is_like(actual),
        _ => predicted.is_some() != actual.is_some(),
    }
}

impl Prediction {
    pub(super) fn capture_bodies(&self) -> Vec<Option<BodyState>> {
        BodyState::capture_all(self.arena.level(), &self.physics, self.time())
    }

    pub(super) fn restore_body(&mut self, index: usize, state: Option<BodyState>) {
        let time = self.time();
        BodyState::restore(state, index, self.arena.level(), &mut self.physics, time);
    }

    /// Returns whether `body` is near the player, who was `character` at the same tick.
    pub(super) fn is_near(&self, body: &BodyState, character: &Character) -> bool {
        // The level has a moving frame only where it is now.
        let player = match body.motion.frame {
            ReferenceFrame::World => character,
            _ => &self.actor().character,
        };
        let body = body.motion.in_world(self.arena.level(), self.time());
        body.pose.position.distance(player.position) < INFLUENCE_RANGE
    }

    /// Puts each body in the `host`'s state, or in its `predicted` one if the host has left it out.
    pub(super) fn restore_bodies(&mut self, host: &BodyUpdates, predicted: &[Option<BodyState>]) {
        for (index, (current, saved)) in self.capture_bodies().iter().zip(predicted).enumerate() {
            let body = host.get(&index).unwrap_or(saved);
            if body != current {
                self.restore_body(index, *body);
            }
        }
    }
}
