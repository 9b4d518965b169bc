//! A player's weapons. Host and client step the same state, so a shot is seen and heard at once.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::dice;
use crate::PlayerId;
use crate::tuning::{self, gear, gun, ticks};

/// A weapon. Profiles store these by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the tuning describes each")]
pub enum Weapon {
    #[default]
    Carbine,
    Lobber,
    Scattergun,
    Lance,
}

impl Weapon {
    /// Every weapon.
    pub const ALL: [Self; 4] = [Self::Carbine, Self::Lobber, Self::Scattergun, Self::Lance];

    /// The direction of each pellet of the shot that `player` fires in `tick`.
    pub fn pellets(self, aim: Vec3, player: PlayerId, tick: u64) -> impl Iterator<Item = Vec3> {
        let (mut dice, gun) = (dice::new(tick, player.index(), 7), gun(self));
        (0..gun.pellets).map(move |_| dice::scatter(&mut dice, aim, gun.spread))
    }
}

/// Something that is bought in levels.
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

/// What a player has bought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Loadout {
    /// A bit for each weapon.
    weapons: u8,
    levels: [u8; 4],
}

/// One part of a [`Loadout`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purchase {
    /// A weapon.
    Weapon(Weapon),
    /// An upgrade, and its level.
    Upgrade(Upgrade, u8),
}

impl Loadout {
    /// All that is in it. A recording stores a loadout as this list.
    pub fn purchases(&self) -> Vec<Purchase> {
        let Self { weapons, levels } = *self;
        let bought = Weapon::ALL
            .into_iter()
            .filter(|&weapon| weapons >> weapon as u8 & 1 == 1);
        let upgraded = Upgrade::ALL
            .into_iter()
            .filter(|&upgrade| levels[upgrade as usize] > 0);
        let upgrades = upgraded.map(|upgrade| Purchase::Upgrade(upgrade, levels[upgrade as usize]));
        bought.map(Purchase::Weapon).chain(upgrades).collect()
    }

    /// With `weapon` too.
    #[must_use]
    pub fn with(self, weapon: Weapon) -> Self {
        Self {
            weapons: self.weapons | 1 << weapon as u8,
            ..self
        }
    }

    /// With `upgrade` at this level.
    #[must_use]
    pub fn upgraded(mut self, upgrade: Upgrade, level: u8) -> Self {
        self.levels[upgrade as usize] = level;
        self
    }

    /// Whether `weapon` has been bought, or is free.
    pub fn has(&self, weapon: Weapon) -> bool {
        gun(weapon).price == 0 || self.weapons >> weapon as u8 & 1 == 1
    }

    /// No more than the shop sells, whatever a client claims.
    pub fn level(&self, upgrade: Upgrade) -> u8 {
        self.levels[upgrade as usize].min(gear(upgrade).prices.len() as u8)
    }

    /// Times the plain value.
    pub(super) fn factor(&self, upgrade: Upgrade) -> f32 {
        1.0 + gear(upgrade).gain * f32::from(self.level(upgrade))
    }

    fn reserve(&self, weapon: Weapon) -> u16 {
        (f32::from(gun(weapon).reserve) * self.factor(Upgrade::Bandolier)).round() as u16
    }
}

/// What a player asks of one tick of a heist, besides moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Acts {
    /// A unit vector from the eyes.
    pub aim: Option<Vec3>,
    /// How many ticks in the past the player saw the enemies.
    pub ticks_ago: u8,
    /// The trigger is down.
    pub fires: bool,
    /// Use is down.
    pub uses: bool,
    /// Use went down.
    pub began_using: bool,
    /// Melee went down.
    pub strikes: bool,
    /// Reload went down.
    pub reloads: bool,
    /// The button for the next weapon went down.
    pub swaps: bool,
}

/// What a player's hands are doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hands {
    /// Holding a weapon.
    Free,
    /// Carrying a relic, which the trigger throws.
    Full,
    /// Nothing: the player is down.
    Limp,
}

/// What a player did in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    /// Fired this weapon.
    Fired(Weapon),
    /// Struck a blow.
    Struck,
    /// Threw what they were carrying.
    Threw,
    /// Began to reload.
    Reloaded,
    /// Changed weapons.
    Swapped,
}

/// A player's weapons and ammunition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arms {
    /// What the player has.
    pub loadout: Loadout,
    /// What is in their hands.
    pub weapon: Weapon,
    /// Ticks until they can fire or strike.
    wait: u8,
    /// Ticks until the magazine is changed; zero if it is not being.
    reloading: u8,
    magazines: [u8; 4],
    reserves: [u16; 4],
}

impl Arms {
    /// Fully loaded.
    pub fn new(loadout: Loadout) -> Self {
        let (magazines, reserves) = (
            Weapon::ALL.map(|one| gun(one).magazine),
            Weapon::ALL.map(|one| loadout.reserve(one)),
        );
        Self {
            loadout,
            weapon: Weapon::default(),
            wait: 0,
            reloading: 0,
            magazines,
            reserves,
        }
    }

    /// Shots in the magazine of `weapon`, and in reserve.
    pub fn ammunition(&self, weapon: Weapon) -> (u8, u16) {
        (
            self.magazines[weapon as usize],
            self.reserves[weapon as usize],
        )
    }

    /// How much of a reload is done, from 0 to 1, during one.
    pub fn reloading(&self) -> Option<f32> {
        (self.reloading > 0)
            .then(|| 1.0 - f32::from(self.reloading) / ticks(gun(self.weapon).reload) as f32)
    }

    /// Adds this part of each full reserve.
    pub(super) fn restock(&mut self, part: f32) {
        for weapon in Weapon::ALL {
            let (reserve, full) = (
                &mut self.reserves[weapon as usize],
                self.loadout.reserve(weapon),
            );
            *reserve = (*reserve + (f32::from(full) * part).round() as u16).min(full);
        }
    }

    /// Runs one tick.
    pub fn step(&mut self, acts: &Acts, hands: Hands) -> Option<Deed> {
        self.wait = self.wait.saturating_sub(1);
        self.go_on_reloading();
        let (gun, (loaded, reserve)) = (gun(self.weapon), self.ammunition(self.weapon));
        let (is_ready, is_idle) = (self.wait == 0 && acts.aim.is_some(), self.reloading == 0);
        let (deed, seconds) = match hands {
            Hands::Full if acts.fires && is_ready => (Deed::Threw, tuning::MELEE_TIME),
            Hands::Full | Hands::Limp => return None,
            _ if acts.strikes && is_ready => (Deed::Struck, tuning::MELEE_TIME),
            _ if acts.swaps => (Deed::Swapped, tuning::SWAP_TIME),
            _ if is_idle
                && reserve > 0
                && (loaded == 0 || (acts.reloads && loaded < gun.magazine)) =>
            {
                (Deed::Reloaded, 0.0)
            }
            _ if acts.fires && is_ready && is_idle && loaded > 0 => {
                (Deed::Fired(self.weapon), gun.interval)
            }
            _ => return None,
        };
        self.wait = self.wait.max(ticks(seconds) as u8);
        match deed {
            Deed::Fired(weapon) => self.magazines[weapon as usize] -= 1,
            Deed::Reloaded => self.reloading = ticks(gun.reload) as u8,
            Deed::Swapped => {
                let mut others = Weapon::ALL
                    .into_iter()
                    .cycle()
                    .skip(self.weapon as usize + 1);
                (self.weapon, self.reloading) = (others.find(|&one| self.loadout.has(one))?, 0);
            }
            Deed::Struck | Deed::Threw => {}
        }
        Some(deed)
    }

    fn go_on_reloading(&mut self) {
        let (index, size) = (self.weapon as usize, gun(self.weapon).magazine);
        if self.reloading == 1 {
            let taken = self.reserves[index].min(size.saturating_sub(self.magazines[index]).into());
            (self.magazines[index], self.reserves[index]) = (
                self.magazines[index] + taken as u8,
                self.reserves[index] - taken,
            );
        }
        self.reloading = self.reloading.saturating_sub(1);
        // With nothing at all to shoot, a key objective could not be finished.
        if self.ammunition(Weapon::Carbine) == (0, 0) {
            self.reserves[Weapon::Carbine as usize] = (gun(Weapon::Carbine).magazine / 2).into();
        }
    }
}
