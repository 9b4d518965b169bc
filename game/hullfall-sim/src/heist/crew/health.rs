//! Player health: damage, regeneration, being downed, being revived, and dying.

use anydown::glam::Vec3;

use super::Member;
use crate::PlayerId;
use crate::heist::{CombatEvent, Condition, Death, GameMode, Heist, HeistEvent, Upgrade};
use crate::tuning::{self, DT, ticks};

/// Seconds for which a downed or dead player is made a ragdoll. It is longer than any heist.
const INDEFINITE_KNOCKDOWN: f32 = 1e5;
/// The least health of a player who is up. It applies where a player cannot be downed.
const MIN_HEALTH: f32 = 1.0;

impl Member {
    /// Makes the character a ragdoll until it is revived.
    fn collapse(&mut self) {
        self.character.timers.invulnerable = 0.0;
        self.character.hit(tuning::MAX_HEALTH, INDEFINITE_KNOCKDOWN);
        self.character.powers.reset();
    }

    fn regenerate(&mut self, tick: u64) {
        let mut health = self.character.health;
        if health < self.previous_health {
            self.last_hurt_tick = tick;
        }
        if tick >= self.last_hurt_tick + ticks(tuning::REGEN_DELAY) {
            health += tuning::REGEN_RATE * DT as f32;
        }
        self.character.health = health.clamp(MIN_HEALTH, tuning::MAX_HEALTH);
        self.previous_health = self.character.health;
    }
}

impl Heist {
    /// Deals damage, less what their plating stops, to a player. The attack came from the point `from`.
    pub(crate) fn damage_player(&mut self, player: PlayerId, damage: f32, from: Vec3) {
        let member = &mut self.crew[player];
        if !member.is_active() {
            return;
        }
        let reduced_damage = damage / member.loadout().multiplier(Upgrade::Plating);
        if member.character.hit(reduced_damage, 0.0) {
            self.combat_events.push(CombatEvent::PlayerHurt {
                player,
                from,
                damage: damage as u8,
            });
        }
    }

    pub(crate) fn update_health(&mut self) {
        let can_be_downed = self.config.mode == GameMode::Heist;
        let is_up = |member: &Member| member.status.condition == Condition::Up;
        let is_anyone_up = self.crew.members().any(is_up);
        for player in self.crew.players() {
            let member = &mut self.crew[player];
            match member.status.condition {
                Condition::Up
                    if member.character.health <= 0.0 && member.is_inside && can_be_downed =>
                {
                    self.down_player(player);
                }
                Condition::Up => member.regenerate(self.tick),
                Condition::Down(bleed_out_tick) => {
                    self.update_downed_player(player, bleed_out_tick, is_anyone_up);
                }
                Condition::Dead(_) | Condition::Late => {}
            }
        }
    }

    fn update_downed_player(&mut self, player: PlayerId, bleed_out_tick: u64, is_anyone_up: bool) {
        let last_breath = ticks(tuning::LAST_BREATH_TIME);
        let can_anyone_get_up = self.crew.members().any(|member| member.self_revives > 0);
        let member = &mut self.crew[player];
        if member.status.is_out {
            self.revive_player(player);
        } else if member.self_revives > 0 && self.tick >= member.last_hurt_tick + last_breath {
            member.self_revives -= 1;
            self.revive_player(player);
        } else if self.tick >= bleed_out_tick {
            self.kill_player(player, Death::Wounds);
        } else if !is_anyone_up && !can_anyone_get_up {
            // No help can come, so the wait is cut short.
            member.status.condition = Condition::Down(bleed_out_tick.min(self.tick + last_breath));
        }
    }

    fn down_player(&mut self, player: PlayerId) {
        self.release_relic(player, Vec3::ZERO);
        let member = &mut self.crew[player];
        member.status.condition = Condition::Down(self.tick + ticks(tuning::BLEED_OUT_TIME));
        member.last_hurt_tick = self.tick;
        member.collapse();
        self.events.push(HeistEvent::Downed(player));
    }

    pub(super) fn revive_player(&mut self, player: PlayerId) {
        let member = &mut self.crew[player];
        member.status.condition = Condition::Up;
        member.previous_health = tuning::REVIVE_HEALTH;
        member.character.health = tuning::REVIVE_HEALTH;
        member.character.timers.down = 0.0;
        member.character.timers.invulnerable = tuning::REVIVE_INVULNERABILITY;
        self.events.push(HeistEvent::Revived(player));
    }

    pub(crate) fn kill_player(&mut self, player: PlayerId, death: Death) {
        self.release_relic(player, Vec3::ZERO);
        let member = &mut self.crew[player];
        member.status.lost += std::mem::take(&mut member.inventory.pocketed);
        member.status.condition = Condition::Dead(death);
        member.self_revives = 0;
        member.collapse();
        self.events.push(HeistEvent::Died(player, death));
    }
}
