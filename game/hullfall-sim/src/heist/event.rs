//! The heist's events. There are three kinds, because they reach a client in three ways.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Death, ExplosionKind, HitResult, Projectile, TaskKind, Weapon};
use crate::PlayerId;

/// A change in the state of the heist. Every player must be told of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum HeistEvent {
    /// The entry is opening, and the clock has started.
    RaidStarted,
    /// A task is on offer that adds this many seconds to the clock.
    TaskOffered { kind: TaskKind, seconds: u8 },
    /// A task is done, and has added this many seconds to the clock.
    TaskDone { kind: TaskKind, seconds: u8 },
    /// The key objective is done, and the exit is opening.
    ExitUnlocked,
    /// The clock has run out, and the exit is closing.
    ExitClosing,
    /// The threat has reached this whole number.
    ThreatLevel(u8),
    /// An alarm has started.
    AlarmRaised,
    /// An alarm has been silenced.
    AlarmSilenced,
    /// The boss has begun this phase, counted from zero.
    BossPhase(u8),
    /// A player has pocketed this many credits.
    LootTaken { player: PlayerId, credits: u32 },
    /// A player has got this many credits out of the sphere.
    LootBanked { player: PlayerId, credits: u32 },
    /// A player has been downed.
    Downed(PlayerId),
    /// A player has been revived.
    Revived(PlayerId),
    /// A player has died.
    Died(PlayerId, Death),
}

/// A cue for a brief effect or sound. A client may miss one without harm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum CombatEvent {
    /// A player fired a hitscan weapon along the unit vector `aim`.
    Fired {
        player: PlayerId,
        weapon: Weapon,
        aim: Vec3,
    },
    /// A player made a melee attack.
    Melee { player: PlayerId },
    /// A projectile was launched by this player, or else by an enemy.
    Launched {
        projectile: Projectile,
        player: Option<PlayerId>,
    },
    /// Something exploded at `position`.
    Explosion { kind: ExplosionKind, position: Vec3 },
    /// A player's attack hit the enemy in this slot.
    EnemyHit {
        player: PlayerId,
        slot: u16,
        result: HitResult,
    },
    /// A player was hurt by something at the point `from`.
    PlayerHurt {
        player: PlayerId,
        from: Vec3,
        damage: u8,
    },
}

/// What a player's hands did in one tick. It is never sent, because the player's client predicts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeaponEvent {
    /// The player fired this weapon.
    Fired(Weapon),
    /// The player made a melee attack.
    Melee,
    /// The player threw the relic that they were carrying.
    Threw,
    /// The player began to reload.
    ReloadStarted,
    /// The player changed weapons.
    Swapped,
}
