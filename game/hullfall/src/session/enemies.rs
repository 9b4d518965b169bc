//! The enemies as this frame shows them, each with its state in the last frame.
//!
//! The host sends no event when an enemy dies, shifts or starts an attack. Effects and sounds find those
//! changes by comparing the two states.

use anydown::glam::Vec3;
use hullfall_sim::heist::{EnemyKind, EnemyState, EnemyView};

use super::Session;

/// The cosine of the least turn of gravity in one frame that counts as a shift.
const SHIFT_COSINE: f32 = 0.7;

/// Returns whether a character's gravity has turned sharply from one frame to the next.
pub(crate) fn has_gravity_swung(before: Vec3, after: Vec3) -> bool {
    before.normalize_or_zero().dot(after.normalize_or_zero()) < SHIFT_COSINE
}

pub(crate) struct TrackedEnemy {
    pub(crate) slot: u16,
    pub(crate) current: EnemyView,
    /// The same enemy in the last frame. There is none if it has just appeared.
    pub(crate) previous: Option<EnemyView>,
}

impl TrackedEnemy {
    pub(crate) fn has_just_died(&self) -> bool {
        let was_alive = self
            .previous
            .is_some_and(|previous| previous.state != EnemyState::Dead);
        was_alive && self.current.state == EnemyState::Dead
    }

    /// Returns whether the enemy has just shifted. A crawler never counts, because its gravity turns at every corner.
    pub(crate) fn has_just_shifted(&self) -> bool {
        let current = &self.current;
        current.is_shifted
            && current.kind != EnemyKind::Crawler
            && self
                .previous
                .is_some_and(|previous| has_gravity_swung(previous.gravity, current.gravity))
    }
}

/// Every enemy that the client knows of, sorted by slot.
#[derive(Default)]
pub(crate) struct Enemies(Vec<TrackedEnemy>);

impl Enemies {
    pub(crate) fn get(&self, slot: u16) -> Option<&EnemyView> {
        let index = self
            .0
            .binary_search_by_key(&slot, |enemy| enemy.slot)
            .ok()?;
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
            let previous = self
                .enemies
                .get(slot)
                .filter(|previous| previous.generation == current.generation)
                .copied();
            enemies.push(TrackedEnemy {
                slot,
                current,
                previous,
            });
        }
        self.enemies = Enemies(enemies);
    }
}
