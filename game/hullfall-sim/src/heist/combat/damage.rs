//! Damage to enemies, and the rewards for a kill.

use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::heist::{CombatEvent, EnemyKind, Heist, TaskKind};
use crate::{PlayerId, tuning};

/// What a player's attack did to an enemy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum HitResult {
    /// The attack did nothing, because the enemy is shielded.
    Shielded,
    /// The attack damaged the enemy.
    Hit,
    /// The attack killed the enemy.
    Kill,
}

/// One hit on an enemy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub(crate) damage: f32,
    /// The unit vector along which the enemy is knocked back.
    pub(crate) direction: Vec3,
}

impl Heist {
    /// Applies a player's hit to the enemy in `slot`. It does nothing if that player has left the game.
    pub(crate) fn damage_enemy(&mut self, slot: u16, player: PlayerId, impact: Impact) {
        let Some(member) = self.crew.get(player) else {
            return;
        };
        let Some(enemy) = self.enemies.get_mut(slot) else {
            return;
        };
        // The boss must be fought in its hall, and cannot be picked off through a door.
        let is_out_of_bounds =
            enemy.kind == EnemyKind::Warden && !self.layout.chamber.contains(member.center());
        let hit_event = |result| CombatEvent::EnemyHit {
            player,
            slot,
            result,
        };
        if enemy.is_shielded || is_out_of_bounds {
            self.combat_events.push(hit_event(HitResult::Shielded));
            return;
        }

        enemy.take_hit(impact, player, member.center(), self.tick);
        let result = if enemy.is_alive() {
            HitResult::Hit
        } else {
            HitResult::Kill
        };
        let position = enemy.center();
        let has_bounty = matches!(enemy.marked_for, Some(TaskKind::Bounty | TaskKind::Boss));
        self.combat_events.push(hit_event(result));
        self.enemies
            .hear_noise(position, tuning::SHOUT_RADIUS, self.tick);
        if result == HitResult::Kill {
            self.reward_kill(player, slot, has_bounty);
        }
    }

    fn reward_kill(&mut self, player: PlayerId, slot: u16, has_bounty: bool) {
        let member = &mut self.crew[player];
        member.status.kills = member.status.kills.saturating_add(1);
        member
            .inventory
            .weapons
            .add_ammunition(tuning::AMMO_PER_KILL);
        let is_air_kill =
            member.character.ground.is_none() && member.character.powers.active().is_some();
        self.advance_tasks(|task| {
            task.enemy_slot == Some(slot)
                || task.kind == TaskKind::Cull
                || (task.kind == TaskKind::AirKills && is_air_kill)
        });
        if has_bounty {
            self.pocket(player, tuning::BOUNTY_CREDITS);
        }
    }
}
