use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hullfall_sim::heist::{Loadout, Upgrade, Weapon};
use hullfall_sim::tuning::{gear, gun};
use serde::{Deserialize, Serialize};

/// Runs whose takings are remembered.
const MAX_RUNS: usize = 16;

/// Something in the shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ware {
    /// A weapon.
    Weapon(Weapon),
    /// The next level of an upgrade.
    Upgrade(Upgrade),
}

/// What a player has carried out, and what they have bought with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stash {
    credits: u64,
    weapons: BTreeSet<Weapon>,
    upgrades: BTreeMap<Upgrade, u8>,
    /// The last few runs, each in hexadecimal, with how much of its takings is in `credits`.
    runs: VecDeque<(String, u32)>,
}

fn name(run: u64) -> String {
    format!("{run:016x}")
}

impl Stash {
    /// What there is to spend.
    pub fn credits(&self) -> u64 {
        self.credits
    }

    /// How much of the takings of `run` has been banked.
    pub fn banked(&self, run: u64) -> u32 {
        self.runs
            .iter()
            .find(|(known, _)| *known == name(run))
            .map_or(0, |&(_, banked)| banked)
    }

    /// Notes that the takings of `run` have come to `total`. Hearing that twice adds nothing.
    pub fn bank(&mut self, run: u64, total: u32) {
        let before = self.banked(run);
        if total > before {
            self.credits = self.credits.saturating_add((total - before).into());
            self.runs.retain(|(known, _)| *known != name(run));
            self.runs.push_front((name(run), total));
            self.runs.truncate(MAX_RUNS);
        }
    }

    /// Banks whatever `other` has banked and this has not.
    pub(crate) fn catch_up_with(&mut self, other: &Self) {
        let runs = other
            .runs
            .iter()
            .rev()
            .filter_map(|(run, total)| Some((u64::from_str_radix(run, 16).ok()?, *total)));
        runs.for_each(|(run, total)| self.bank(run, total));
    }

    /// What the player takes into a heist.
    pub fn loadout(&self) -> Loadout {
        let armed = self
            .weapons
            .iter()
            .fold(Loadout::default(), |loadout, &weapon| loadout.with(weapon));
        self.upgrades
            .iter()
            .fold(armed, |loadout, (&upgrade, &level)| {
                loadout.upgraded(upgrade, level)
            })
    }

    /// None if there is no more of it to buy.
    pub fn price(&self, ware: Ware) -> Option<u32> {
        match ware {
            Ware::Weapon(weapon) => (!self.loadout().has(weapon)).then_some(gun(weapon).price),
            Ware::Upgrade(upgrade) => gear(upgrade)
                .prices
                .get(usize::from(self.loadout().level(upgrade)))
                .copied(),
        }
    }

    /// Returns whether it could be bought.
    pub fn buy(&mut self, ware: Ware) -> bool {
        let Some(left) = self
            .price(ware)
            .and_then(|price| self.credits.checked_sub(price.into()))
        else {
            return false;
        };
        self.credits = left;
        match ware {
            Ware::Weapon(weapon) => _ = self.weapons.insert(weapon),
            Ware::Upgrade(upgrade) => *self.upgrades.entry(upgrade).or_default() += 1,
        }
        true
    }
}
