//! The weapon state machine: firing, melee, reloading and swapping.
//!
//! The host and the player's client step the same state, so the client predicts each shot and shows it
//! at once.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Loadout;
use crate::PlayerId;
use crate::heist::random::{self, Stream};
use crate::heist::{HeistInput, WeaponEvent};
use crate::tuning::{self, ticks, weapon_stats};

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

    /// Returns the direction of each pellet of the shot that `player` fires in `tick`.
    ///
    /// The spread is seeded by the tick and the player, so a client can work it out too.
    pub fn pellet_directions(
        self,
        aim: Vec3,
        player: PlayerId,
        tick: u64,
    ) -> impl Iterator<Item = Vec3> {
        let stats = weapon_stats(self);
        let mut rng = random::seeded(tick, player.index(), Stream::Pellets);
        (0..stats.pellets).map(move |_| random::in_cone(&mut rng, aim, stats.spread))
    }
}

/// What a player's hands are able to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hands {
    /// The hands can use a weapon.
    Free,
    /// The hands are carrying a relic, which the trigger throws.
    Full,
    /// The hands can do nothing, because the player is a ragdoll.
    Limp,
}

/// A player's weapons, ammunition and cooldowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeaponState {
    /// What the player owns.
    pub loadout: Loadout,
    /// The weapon in the player's hands.
    pub weapon: Weapon,
    /// Ticks until the player can attack again.
    cooldown_ticks: u8,
    /// Ticks until the reload finishes, or zero if there is none.
    reload_ticks: u8,
    magazines: [u8; Weapon::ALL.len()],
    reserves: [u16; Weapon::ALL.len()],
}

impl WeaponState {
    /// Returns the state with full ammunition and the carbine in hand.
    pub fn new(loadout: Loadout) -> Self {
        Self {
            loadout,
            weapon: Weapon::default(),
            cooldown_ticks: 0,
            reload_ticks: 0,
            magazines: Weapon::ALL.map(|weapon| weapon_stats(weapon).magazine),
            reserves: Weapon::ALL.map(|weapon| loadout.max_reserve(weapon)),
        }
    }

    /// Returns the shots in the magazine of `weapon`, and those in its reserve.
    pub fn ammunition(&self, weapon: Weapon) -> (u8, u16) {
        let index = weapon as usize;
        (self.magazines[index], self.reserves[index])
    }

    /// Returns how much of the reload is done, from 0 to 1, if there is one.
    pub fn reload_progress(&self) -> Option<f32> {
        if self.reload_ticks == 0 {
            return None;
        }
        let total_ticks = ticks(weapon_stats(self.weapon).reload_time);
        Some(1.0 - f32::from(self.reload_ticks) / total_ticks as f32)
    }

    /// Adds this fraction of a full reserve to every weapon's reserve.
    pub(crate) fn add_ammunition(&mut self, fraction: f32) {
        for weapon in Weapon::ALL {
            let max_reserve = self.loadout.max_reserve(weapon);
            let added = (f32::from(max_reserve) * fraction).round() as u16;
            let reserve = &mut self.reserves[weapon as usize];
            *reserve = (*reserve + added).min(max_reserve);
        }
    }

    /// Runs one tick, and returns what the player did in it.
    pub fn step(&mut self, input: &HeistInput, hands: Hands) -> Option<WeaponEvent> {
        self.cooldown_ticks = self.cooldown_ticks.saturating_sub(1);
        self.advance_reload();
        self.top_up_empty_carbine();

        let event = self.choose_action(input, hands)?;
        let stats = weapon_stats(self.weapon);
        match event {
            WeaponEvent::Fired(weapon) => {
                self.start_cooldown(stats.interval);
                self.magazines[weapon as usize] -= 1;
            }
            WeaponEvent::Melee | WeaponEvent::Threw => self.start_cooldown(tuning::MELEE_TIME),
            WeaponEvent::ReloadStarted => self.reload_ticks = ticks(stats.reload_time) as u8,
            WeaponEvent::Swapped => {
                self.start_cooldown(tuning::SWAP_TIME);
                self.weapon = self.next_owned_weapon()?;
                self.reload_ticks = 0;
            }
        }
        Some(event)
    }

    /// Returns the action with the highest priority among those that are wanted and possible.
    fn choose_action(&self, input: &HeistInput, hands: Hands) -> Option<WeaponEvent> {
        let (loaded, reserve) = self.ammunition(self.weapon);
        let can_attack = self.cooldown_ticks == 0 && input.aim.is_some();
        let is_reloading = self.reload_ticks > 0;
        let has_room = loaded < weapon_stats(self.weapon).magazine;
        let wants_reload = loaded == 0 || (input.reload_pressed && has_room);
        match hands {
            Hands::Full if input.fire_held && can_attack => Some(WeaponEvent::Threw),
            Hands::Free if input.melee_pressed && can_attack => Some(WeaponEvent::Melee),
            Hands::Free if input.swap_pressed => Some(WeaponEvent::Swapped),
            Hands::Free if wants_reload && reserve > 0 && !is_reloading => {
                Some(WeaponEvent::ReloadStarted)
            }
            Hands::Free if input.fire_held && can_attack && loaded > 0 && !is_reloading => {
                Some(WeaponEvent::Fired(self.weapon))
            }
            _ => None,
        }
    }

    fn start_cooldown(&mut self, seconds: f32) {
        self.cooldown_ticks = self.cooldown_ticks.max(ticks(seconds) as u8);
    }

    fn next_owned_weapon(&self) -> Option<Weapon> {
        let weapons = Weapon::ALL.into_iter().cycle();
        weapons
            .skip(self.weapon as usize + 1)
            .find(|&weapon| self.loadout.has(weapon))
    }

    fn advance_reload(&mut self) {
        if self.reload_ticks == 1 {
            let index = self.weapon as usize;
            let capacity = weapon_stats(self.weapon).magazine;
            let room = capacity.saturating_sub(self.magazines[index]);
            let loaded = self.reserves[index].min(room.into());
            self.magazines[index] += loaded as u8;
            self.reserves[index] -= loaded;
        }
        self.reload_ticks = self.reload_ticks.saturating_sub(1);
    }

    /// Gives an empty carbine half a magazine. With nothing to shoot, some key objectives could not be done.
    fn top_up_empty_carbine(&mut self) {
        if self.ammunition(Weapon::Carbine) == (0, 0) {
            let half_magazine = weapon_stats(Weapon::Carbine).magazine / 2;
            self.reserves[Weapon::Carbine as usize] = half_magazine.into();
        }
    }
}
