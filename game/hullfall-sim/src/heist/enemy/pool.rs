//! The pool of enemies. An enemy keeps its slot for life, so tasks and clients refer to it by that.

use serde::Serialize;

use super::{Enemy, EnemyKind, EnemyView};
use crate::heist::{Site, TaskKind};
use crate::tuning;

/// The enemies of the current sphere, by slot.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Enemies {
    pub(in crate::heist) slots: Vec<Option<Box<Enemy>>>,
    /// A wrapping count of the enemies that have spawned, which gives each its generation.
    spawn_count: u8,
}

impl Enemies {
    /// Puts a new enemy in the first free slot, and returns that slot. Returns `None` if the pool is full.
    pub(super) fn insert(&mut self, kind: EnemyKind, post: Site, health: f32) -> Option<u16> {
        let free_slot = self.slots.iter().position(Option::is_none);
        let slot = free_slot.unwrap_or(self.slots.len());
        if slot >= tuning::MAX_ENEMIES {
            return None;
        }
        if slot == self.slots.len() {
            self.slots.push(None);
        }
        self.spawn_count = self.spawn_count.wrapping_add(1);
        self.slots[slot] = Some(Box::new(Enemy::new(kind, post, health, self.spawn_count)));
        Some(slot as u16)
    }

    pub(crate) fn clear(&mut self) {
        self.slots.clear();
    }

    pub(crate) fn get_mut(&mut self, slot: u16) -> Option<&mut Enemy> {
        self.slots[usize::from(slot)].as_deref_mut()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Enemy> {
        self.slots.iter().filter_map(Option::as_deref)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Enemy> {
        self.slots.iter_mut().filter_map(Option::as_deref_mut)
    }

    /// Returns each enemy that is alive, with its slot.
    pub(crate) fn living(&self) -> impl Iterator<Item = (u16, &Enemy)> {
        (0..)
            .zip(&self.slots)
            .filter_map(|(slot, enemy)| Some((slot, enemy.as_deref()?)))
            .filter(|(_, enemy)| enemy.is_alive())
    }

    /// Returns a view of the enemy in each slot, with `None` for an empty slot.
    pub(crate) fn views(&self) -> impl Iterator<Item = Option<EnemyView>> {
        self.slots
            .iter()
            .map(|slot| slot.as_deref().map(Enemy::view))
    }

    /// Returns the number of enemies that are searching or hunting.
    pub(crate) fn alerted_count(&self) -> usize {
        self.iter().filter(|enemy| enemy.is_alerted()).count()
    }

    /// Lets the first shielded enemy that is marked for `task` be hurt, and returns its slot.
    pub(crate) fn unshield_next(&mut self, task: TaskKind) -> Option<u16> {
        for (slot, enemy) in (0..).zip(&mut self.slots) {
            if let Some(enemy) = enemy
                && enemy.is_shielded
                && enemy.marked_for == Some(task)
            {
                enemy.is_shielded = false;
                return Some(slot);
            }
        }
        None
    }

    /// Releases the enemy in `slot` from a task that has expired, and lets it despawn.
    pub(crate) fn unmark(&mut self, slot: u16) {
        if let Some(enemy) = self.get_mut(slot) {
            enemy.marked_for = None;
            enemy.is_transient = true;
        }
    }
}
