//! The heist's part of the game's hash.

use rand::RngExt;

use super::Heist;
use crate::hash::StateHasher;

impl Heist {
    pub(crate) fn hash(&self, hasher: &mut StateHasher) {
        let Self {
            contract,
            board,
            // The contract and the board's depth decide these two.
            layout: _,
            chart: _,
            next_chart,
            tick,
            dice,
            crew,
            absent,
            first_ready,
            foes,
            foes_made,
            boss,
            loot,
            missiles,
            threat,
            offers,
            flashes,
            notices,
        } = self;
        hasher.write(contract);
        hasher.write(board);
        hasher.write(&next_chart.is_some());
        hasher.write(tick);
        // The generator's state is private, so its next output stands for it.
        hasher.write(&dice.clone().random::<u128>());
        hasher.write(crew);
        hasher.write(absent);
        hasher.write(first_ready);
        hasher.write(foes);
        hasher.write(foes_made);
        hasher.write(boss);
        hasher.write(loot);
        hasher.write(missiles);
        hasher.write(threat);
        hasher.write(offers);
        hasher.write(flashes);
        hasher.write(notices);
    }

    /// Returns what the heist adds to [`Game::format_1_hash`](crate::Game::format_1_hash).
    pub(crate) fn format_1_words(&self) -> Vec<u32> {
        let mut words = Vec::new();
        for foe in self.foes.iter().flatten() {
            words.extend(foe.character.position.to_array().map(f32::to_bits));
            words.push(foe.health.to_bits());
        }
        for member in self.crew.values() {
            words.extend([member.pack.pocketed, member.standing.banked]);
        }
        words.push(self.board.deadline as u32);
        words
    }
}
