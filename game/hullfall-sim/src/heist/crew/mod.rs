//! The players in a heist.

mod health;
mod input;
mod interaction;
mod roster;

use anydown::glam::Vec3;
use anydown::motion::{Character, Stance};
use serde::{Deserialize, Serialize};

pub use self::input::{HeistInput, strafe};
pub use self::interaction::Interaction;
pub(super) use self::roster::Roster;

use super::enemy::Trajectory;
use super::{Condition, Hands, Loadout, PlayerStatus, Upgrade, WeaponState, body_center};
use crate::tuning;

/// The state of a player that only their own client is sent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inventory {
    /// The player's weapons and ammunition.
    pub weapons: WeaponState,
    /// How much of the prompted interaction is done, from 0 to 1.
    pub use_progress: f32,
    /// The credits in the player's pockets, which are banked only when the player gets out.
    pub pocketed: u32,
    /// The index of the relic that the player is carrying.
    pub carrying: Option<u16>,
    /// What the Use button would do where the player is.
    pub prompt: Option<Interaction>,
}

impl Inventory {
    fn new(loadout: Loadout) -> Self {
        Self {
            weapons: WeaponState::new(loadout),
            use_progress: 0.0,
            pocketed: 0,
            carrying: None,
            prompt: None,
        }
    }

    /// Returns what the hands of the player with this inventory and `character` are able to do.
    pub fn hands(&self, character: &Character) -> Hands {
        if character.stance == Stance::Ragdoll {
            Hands::Limp
        } else if self.carrying.is_some() {
            Hands::Full
        } else {
            Hands::Free
        }
    }
}

/// One member of the crew.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Member {
    /// The game copies the character in before each tick of the heist, and out after it.
    pub(crate) character: Character,
    pub(crate) zone: usize,
    pub(crate) input: HeistInput,
    pub(super) inventory: Inventory,
    pub(super) status: PlayerStatus,
    /// Whether the player is between the two gates of the sphere that is being raided.
    pub(super) is_inside: bool,
    /// What enemies predict of the player's motion.
    pub(super) trajectory: Trajectory,
    last_hurt_tick: u64,
    pub(super) last_shift_tick: Option<u64>,
    /// The number of times that the player can still get up without help in this sphere.
    self_revives: u8,
    /// The player's health at the end of the last tick.
    previous_health: f32,
}

impl Member {
    fn new(loadout: Loadout, status: PlayerStatus) -> Self {
        Self {
            character: Character::new(Vec3::ZERO, Vec3::NEG_Z),
            zone: 0,
            input: HeistInput::default(),
            inventory: Inventory::new(loadout),
            status,
            is_inside: false,
            trajectory: Trajectory::default(),
            last_hurt_tick: 0,
            last_shift_tick: None,
            self_revives: loadout.level(Upgrade::Restarter),
            previous_health: tuning::MAX_HEALTH,
        }
    }

    /// Restores health, ammunition and self-revives, keeping the player's position and status.
    pub(super) fn reset_for_raid(&mut self, is_solo: bool) {
        *self = Self {
            character: self.character,
            zone: self.zone,
            ..Self::new(self.loadout(), self.status)
        };
        self.character.health = tuning::MAX_HEALTH;
        if is_solo {
            self.self_revives += tuning::SOLO_SELF_REVIVES;
        }
    }

    fn loadout(&self) -> Loadout {
        self.inventory.weapons.loadout
    }

    pub(super) fn center(&self) -> Vec3 {
        body_center(&self.character)
    }

    /// Returns whether the player is up, or is down and can still be revived.
    pub(super) fn is_alive(&self) -> bool {
        matches!(self.status.condition, Condition::Up | Condition::Down(_))
    }

    /// Returns whether the player is up and inside the sphere, and so can act and be attacked.
    pub(super) fn is_active(&self) -> bool {
        self.is_inside && self.status.condition == Condition::Up
    }
}
