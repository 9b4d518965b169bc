//! The heist's part of the game's hash.

use rand::RngExt;

use super::Heist;
use crate::hash::StateHasher;

impl Heist {
    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        let Self {
            config,
            status,
            // The config and the depth decide these two.
            layout: _,
            nav_data: _,
            next_nav_data,
            tick,
            rng,
            crew,
            first_ready_tick,
            enemies,
            boss,
            loot,
            projectiles,
            threat,
            offer_timers,
            combat_events,
            events,
        } = self;
        hasher.write(config);
        hasher.write(status);
        hasher.write(&next_nav_data.is_some());
        hasher.write(tick);
        // The generator's state is private, so its next output stands for it.
        hasher.write(&rng.clone().random::<u128>());
        hasher.write(crew);
        hasher.write(first_ready_tick);
        hasher.write(enemies);
        hasher.write(boss);
        hasher.write(loot);
        hasher.write(projectiles);
        hasher.write(threat);
        hasher.write(offer_timers);
        hasher.write(combat_events);
        hasher.write(events);
    }

    /// Returns what the heist adds to [`Game::format_1_hash`](crate::Game::format_1_hash).
    pub(crate) fn format_1_words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for enemy in self.enemies.iter() {
            words.extend(enemy.character.position.to_array().map(f32::to_bits));
            words.push(enemy.health.to_bits());
        }
        for member in self.crew.members() {
            words.extend([member.inventory.pocketed, member.status.banked]);
        }
        words.push(self.status.deadline as u32);
        words
    }
}
