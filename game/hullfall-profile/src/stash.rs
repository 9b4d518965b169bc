//! A player's credits, and the shop that spends them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hullfall_sim::heist::{Loadout, Upgrade, Weapon};
use hullfall_sim::tuning::{upgrade_stats, weapon_stats};
use serde::{Deserialize, Serialize};

/// The number of recent runs whose banked credits are remembered.
const MAX_RUNS: usize = 16;

/// Something that the shop sells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShopItem {
    /// A weapon.
    Weapon(Weapon),
    /// The next level of an upgrade.
    Upgrade(Upgrade),
}

/// The credits that a player has banked, and what they have bought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stash {
    credits: u64,
    weapons: BTreeSet<Weapon>,
    upgrades: BTreeMap<Upgrade, u8>,
    /// The id of each recent run in hexadecimal, with the credits banked from it. The newest is
    /// first.
    runs: VecDeque<(String, u32)>,
}

fn run_key(run_id: u64) -> String {
    format!("{run_id:016x}")
}

impl Stash {
    /// Returns the credits that the player can spend.
    pub fn credits(&self) -> u64 {
        self.credits
    }

    /// Returns the credits that have been banked from a run.
    pub fn banked(&self, run_id: u64) -> u32 {
        let key = run_key(run_id);
        self.runs
            .iter()
            .find(|(other, _)| *other == key)
            .map_or(0, |&(_, banked)| banked)
    }

    /// Raises the credits banked from a run to `total`. Repeating a call adds nothing.
    pub fn bank(&mut self, run_id: u64, total: u32) {
        let already_banked = self.banked(run_id);
        if total <= already_banked {
            return;
        }
        self.credits = self.credits.saturating_add((total - already_banked).into());
        let key = run_key(run_id);
        self.runs.retain(|(other, _)| *other != key);
        self.runs.push_front((key, total));
        self.runs.truncate(MAX_RUNS);
    }

    /// Banks whatever `other` has banked and this stash has not.
    pub(crate) fn merge_runs(&mut self, other: &Self) {
        for (key, total) in other.runs.iter().rev() {
            if let Ok(run_id) = u64::from_str_radix(key, 16) {
                self.bank(run_id, *total);
            }
        }
    }

    /// Returns the weapons and upgrades that the player takes into a heist.
    pub fn loadout(&self) -> Loadout {
        let mut loadout = Loadout::default();
        for &weapon in &self.weapons {
            loadout = loadout.with(weapon);
        }
        for (&upgrade, &level) in &self.upgrades {
            loadout = loadout.upgraded(upgrade, level);
        }
        loadout
    }

    /// Returns the price of `item`, or `None` if there is no more of it to buy.
    pub fn price(&self, item: ShopItem) -> Option<u32> {
        let loadout = self.loadout();
        match item {
            ShopItem::Weapon(weapon) if loadout.has(weapon) => None,
            ShopItem::Weapon(weapon) => Some(weapon_stats(weapon).price),
            ShopItem::Upgrade(upgrade) => {
                let level = usize::from(loadout.level(upgrade));
                upgrade_stats(upgrade).prices.get(level).copied()
            }
        }
    }

    /// Buys `item` if it is for sale and the player can afford it. Returns whether it was bought.
    pub fn buy(&mut self, item: ShopItem) -> bool {
        let Some(price) = self.price(item).map(u64::from) else {
            return false;
        };
        if price > self.credits {
            return false;
        }
        self.credits -= price;
        match item {
            ShopItem::Weapon(weapon) => {
                self.weapons.insert(weapon);
            }
            ShopItem::Upgrade(upgrade) => *self.upgrades.entry(upgrade).or_default() += 1,
        }
        true
    }
}
