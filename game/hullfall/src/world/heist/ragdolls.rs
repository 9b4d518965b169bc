//! Ragdolls for the enemies that are down. The game keeps only a capsule for each, and its gravity.

use std::collections::BTreeMap;

use anydown::motion::{Character, ControllerKind, Settings};
use anydown_rapier::{Actor, ActorId, Authority, Physics};
use hullfall_sim::tuning::DT;

use crate::session::Session;

/// Ragdolls at once.
const MOST: usize = 8;

/// An enemy's slot and life.
pub(super) type Key = (u16, u8);

#[derive(Default)]
pub(super) struct Fallen {
    /// With the game and the zone that it is for.
    physics: Option<((u64, usize), Physics)>,
    actors: BTreeMap<Key, ActorId>,
    /// Seconds that have not been stepped.
    owed: f64,
}

impl Fallen {
    /// Steps them, and lets go of those that `are_wanted` does not know.
    pub(super) fn step(&mut self, session: &Session, are_wanted: impl Fn(Key) -> bool) {
        let world = (session.run(), session.arena().zone());
        if self
            .physics
            .as_ref()
            .is_none_or(|(known, _)| *known != world)
        {
            (self.physics, self.actors) = (
                Some((world, session.arena().fresh_physics())),
                BTreeMap::new(),
            );
        }
        let Some((_, physics)) = &mut self.physics else {
            return;
        };
        self.actors
            .extract_if(.., |&key, _| !are_wanted(key))
            .for_each(|(_, actor)| _ = physics.remove_actor(actor));
        self.owed = if self.actors.is_empty() {
            0.0
        } else {
            self.owed + f64::from(session.dt)
        };
        while self.owed > 0.0 {
            physics.step(session.level(), session.time() - self.owed, DT);
            self.owed -= DT;
        }
    }

    /// The ragdoll of one that is down, or getting up. None if it is neither, or there are too many.
    pub(super) fn follow(
        &mut self,
        key: Key,
        character: &Character,
        settings: Settings,
        is_down: bool,
    ) -> Option<&Actor> {
        let (_, physics) = self.physics.as_mut()?;
        if is_down && self.actors.len() < MOST && !self.actors.contains_key(&key) {
            self.actors.insert(
                key,
                physics
                    .add_actor(ControllerKind::Walker, settings, *character)
                    .ok()?,
            );
        }
        let id = *self.actors.get(&key)?;
        if !is_down && physics[id].limpness() == 0.0 {
            physics.remove_actor(self.actors.remove(&key)?);
            return None;
        }
        (physics[id].character, physics[id].authority) = (*character, Authority::Shown(None));
        Some(&physics[id])
    }
}
