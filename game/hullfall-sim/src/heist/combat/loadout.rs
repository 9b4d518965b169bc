//! Loadouts: the weapons and upgrades that a player has bought.

use serde::{Deserialize, Serialize};

use super::Weapon;
use crate::tuning::{upgrade_stats, weapon_stats};

/// An upgrade, which is bought in levels. Profiles store these by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the tuning describes each")]
pub enum Upgrade {
    Plating,
    Bandolier,
    Picks,
    Restarter,
}

impl Upgrade {
    /// Every upgrade.
    pub const ALL: [Self; 4] = [Self::Plating, Self::Bandolier, Self::Picks, Self::Restarter];
}

/// The weapons and upgrades that a player has bought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loadout {
    /// A bit for each weapon that has been bought.
    weapons: u8,
    levels: [u8; Upgrade::ALL.len()],
}

/// One item in a [`Loadout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purchase {
    /// A weapon.
    Weapon(Weapon),
    /// An upgrade, and its level.
    Upgrade(Upgrade, u8),
}

fn weapon_bit(weapon: Weapon) -> u8 {
    1 << weapon as u8
}

impl Loadout {
    /// Returns every item in the loadout. A recording stores a loadout as this list.
    pub fn purchases(&self) -> Vec<Purchase> {
        // With no `..`, a new field cannot be left out of recordings.
        let Self { weapons, levels } = *self;
        let mut purchases = Vec::new();
        for weapon in Weapon::ALL {
            if weapons & weapon_bit(weapon) != 0 {
                purchases.push(Purchase::Weapon(weapon));
            }
        }
        for upgrade in Upgrade::ALL {
            let level = levels[upgrade as usize];
            if level > 0 {
                purchases.push(Purchase::Upgrade(upgrade, level));
            }
        }
        purchases
    }

    /// Returns this loadout with `weapon` added.
    #[must_use]
    pub fn with(mut self, weapon: Weapon) -> Self {
        self.weapons |= weapon_bit(weapon);
        self
    }

    /// Returns this loadout with `upgrade` set to `level`.
    #[must_use]
    pub fn upgraded(mut self, upgrade: Upgrade, level: u8) -> Self {
        self.levels[upgrade as usize] = level;
        self
    }

    /// Returns whether `weapon` has been bought, or is free.
    pub fn has(&self, weapon: Weapon) -> bool {
        weapon_stats(weapon).price == 0 || self.weapons & weapon_bit(weapon) != 0
    }

    /// Returns the level of `upgrade`, limited to what the shop sells whatever a client claims.
    pub fn level(&self, upgrade: Upgrade) -> u8 {
        let max_level = upgrade_stats(upgrade).prices.len() as u8;
        self.levels[upgrade as usize].min(max_level)
    }

    /// Returns the factor that `upgrade` applies to the value that it improves.
    pub(crate) fn multiplier(&self, upgrade: Upgrade) -> f32 {
        1.0 + upgrade_stats(upgrade).gain * f32::from(self.level(upgrade))
    }

    /// Returns the most shots that can be carried for `weapon`, besides those in its magazine.
    pub(super) fn max_reserve(&self, weapon: Weapon) -> u16 {
        let base = f32::from(weapon_stats(weapon).reserve);
        (base * self.multiplier(Upgrade::Bandolier)).round() as u16
    }
}
