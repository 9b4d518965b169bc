//! The enemies as this frame shows them, each with its state in the last frame.
//!
//! The host sends no event when an enemy dies, shifts or starts an attack. Effects and sounds find those
//! changes by comparing the two states.

use hullfall_sim::heist::{EnemyState, EnemyView};

use super::Session;

pub(crate) struct TrackedEnemy {
    pub(crate) slot: u16,
    pub(crate) current: EnemyView,
    /// The same enemy in the last frame. There is none if it has just appeared.
    pub(crate) previous: Option<EnemyView>,
}

/// Every enemy that the client knows of, sorted by slot.
#[derive(Default)]
pub(crate) struct Enemies(Vec<TrackedEnemy>);

impl Enemies {
    pub(crate) fn get(&self, slot: u16) -> Option<&EnemyView> {
        let index = self.0.binary_search_by_key(&slot, |enemy| enemy.slot).ok()?;
        Some(&self.0[index].current)
    }

    pub(crate) fn tracked(&self) -> &[TrackedEnemy] {
        &self.0
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &EnemyView> {
        self.0.iter().map(|enemy| &enemy.current)
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &EnemyView> {
        self.iter().filter(|enemy| enemy.state != EnemyState::Dead)
    }
}

impl Session {
    /// Takes the enemies from the client's last tick, and extrapolates each back to this frame's time.
    pub(super) fn update_enemies(&mut self) {
        let mut enemies = Vec::new();
        for &(slot, mut current) in self.heist().into_iter().flat_map(|heist| &heist.enemies) {
            current.position -= current.velocity * self.render_delay();
            let previous = self.enemies.get(slot).filter(|previous| previous.generation == current.generation).copied();
            enemies.push(TrackedEnemy { slot, current, previous });
        }
        self.enemies = Enemies(enemies);
    }
}
