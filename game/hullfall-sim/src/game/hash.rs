//! Hashes of the whole game, which recordings store so that a replay can be checked.

use std::hash::Hasher;

use anydown::glam::Vec3;
use anydown_rapier::Actor;
use fnv::FnvHasher;

use super::Game;
use super::zones::Zone;
use crate::hash::StateHasher;

impl Game {
    /// Returns a hash of all the state that the rules read, and of the last tick's events.
    ///
    /// What never changes, such as the level, is left out. So are the private caches of the physics
    /// engine and of the pathfinder: a difference there shows as soon as it moves something.
    pub fn hash(&self) -> u64 {
        let Self {
            zones,
            seats,
            dummies,
            body_history,
            recovery,
            goals,
            heist,
            tick,
            events,
        } = self;
        let mut hasher = StateHasher::default();
        hasher.write(&zones.len());
        for (index, zone) in zones {
            hasher.write(index);
            zone.hash(&mut hasher);
        }
        hasher.write(seats);
        hasher.write(dummies);
        for (_, actor) in self.characters() {
            hash_actor(actor, &mut hasher);
        }
        hasher.write(body_history);
        hasher.write(recovery);
        hasher.write(goals);
        hasher.write(tick);
        hasher.write(events);
        if let Some(heist) = heist {
            heist.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Returns the hash that recordings of format 1 store, which must never change.
    ///
    /// It covers only the motion of the characters and the loose bodies, the score, and a few
    /// figures of the heist. Use [`Self::hash`] for anything else.
    pub fn format_1_hash(&self) -> u64 {
        let mut vectors = Vec::new();
        for (_, actor) in self.players() {
            let character = &actor.character;
            vectors.extend([
                character.position,
                character.velocity,
                character.up,
                character.facing,
                Vec3::splat(character.health),
            ]);
        }
        for body in self.physics().bodies() {
            vectors.extend([body.pose.position, body.pose.rotation.xyz(), body.velocity]);
        }
        let mut words = Vec::new();
        for vector in vectors {
            words.extend(vector.to_array().map(f32::to_bits));
        }
        if let Some(heist) = &self.heist {
            words.extend(heist.format_1_words());
        }
        let (collected, _) = self.goals.score(&self.level().scene);
        words.push(collected as u32);

        let mut hasher = FnvHasher::default();
        for word in words {
            hasher.write(&word.to_le_bytes());
        }
        hasher.finish()
    }
}

impl Zone {
    fn hash(&self, hasher: &mut StateHasher) {
        let Self { arena, physics } = self;
        // What changes in a level follows from the tick, the mechanisms and the vehicles.
        hasher.write(arena.mechanism_state());
        hasher.write(&physics.fleet().states());
        for (id, body) in physics.body_ids().zip(physics.bodies()) {
            hasher.write(&body.pose);
            hasher.write(&body.velocity);
            hasher.write(&body.spin);
            hasher.write(&physics.is_asleep(id));
        }
    }
}

/// Hashes an actor. Its character includes the field that its power has made.
fn hash_actor(actor: &Actor, hasher: &mut StateHasher) {
    hasher.write(&actor.character);
    hasher.write(&actor.input);
    hasher.write(&actor.controller());
    hasher.write(actor.settings());
    hasher.write(actor.events());
    hasher.write(&actor.pelvis());
}
