//! Enemy attacks, as a state machine.
//!
//! 1. **Cooldown.** When it ends, an enemy with its target in sight and in range starts an attack,
//!    unless too many others are attacking that player already.
//! 2. **Telegraph.** The attack is shown for long enough to react to.
//! 3. **Lunge** or **burst.** A crawler lunges and bites. Any other enemy fires, leading its target.

use std::ops::Range;

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::Stance;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Enemy, EnemyKind, THINK_INTERVAL, Trajectory};
use crate::PlayerId;
use crate::heist::{Heist, Projectile, ProjectileKind, random};
use crate::tuning::{self, enemy_stats, ticks};

/// Ticks between the shots of a burst.
const BURST_INTERVAL: u64 = 8;
/// Seconds by which an enemy leads a player whom no shot can catch.
const MAX_LEAD_TIME: f32 = 2.0;
/// The range of the random factor on a cooldown, which keeps enemies from attacking in step.
const COOLDOWN_JITTER: Range<f32> = 0.75..1.25;
/// Metres a second at which a lunge leaves the ground.
const LUNGE_HOP_SPEED: f32 = 2.0;
/// The fraction of its velocity that a crawler keeps when it bites.
const BITE_VELOCITY_SCALE: f32 = 0.2;
/// Metres behind a crawler from which its bite is reported to come, so that the direction is clear.
const BITE_SOURCE_OFFSET: f32 = 2.0;

/// An attack that an enemy is about to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Telegraph {
    /// The enemy's usual attack: bolts, a shell or a bite.
    Attack,
    /// The boss turns its hall's gravity toward a wall or the ceiling.
    Heave,
    /// The boss pulls everyone toward a point, which then explodes.
    Well,
    /// The boss falls at a player.
    Slam,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum AttackState {
    Cooldown { end_tick: u64 },
    Telegraphing { attack: Telegraph, end_tick: u64 },
    Firing { shots_left: u8, next_shot_tick: u64 },
    Lunging { end_tick: u64 },
}

impl AttackState {
    pub(super) const READY: Self = Self::Cooldown { end_tick: 0 };

    pub(super) fn is_attacking(self) -> bool {
        !matches!(self, Self::Cooldown { .. })
    }

    pub(super) fn telegraph(self) -> Option<Telegraph> {
        match self {
            Self::Telegraphing { attack, .. } => Some(attack),
            _ => None,
        }
    }

    /// Returns whether an enemy of this kind stops steering while it is in this state.
    pub(super) fn prevents_movement(self, kind: EnemyKind) -> bool {
        self.is_attacking() && matches!(kind, EnemyKind::Crawler | EnemyKind::Heavy)
    }
}

impl Heist {
    pub(super) fn update_attack(&mut self, level: &Level, enemy: &mut Enemy) {
        let tick = self.tick;
        let Some(player) = self.attackable_target(enemy) else {
            if enemy.attack.is_attacking() {
                enemy.attack = AttackState::Cooldown { end_tick: tick };
            }
            return;
        };
        let target = self.crew[player].trajectory;
        let stats = enemy_stats(enemy.kind);
        let (direction, distance) = (target.position - enemy.center()).normalize_and_length();
        match enemy.attack {
            AttackState::Cooldown { end_tick } => {
                if tick >= end_tick && enemy.sees_target && distance < stats.attack_range {
                    self.try_start_attack(enemy, player);
                }
            }
            AttackState::Telegraphing { end_tick, .. } if tick < end_tick => {}
            AttackState::Telegraphing { .. } if enemy.kind == EnemyKind::Crawler => {
                let character = &mut enemy.character;
                character.velocity =
                    direction * tuning::LUNGE_SPEED + character.up * LUNGE_HOP_SPEED;
                enemy.attack = AttackState::Lunging {
                    end_tick: tick + ticks(tuning::LUNGE_TIME),
                };
            }
            AttackState::Telegraphing { .. } => {
                enemy.attack = AttackState::Firing {
                    shots_left: stats.shots,
                    next_shot_tick: tick,
                };
            }
            AttackState::Lunging { end_tick } => {
                if distance < tuning::BITE_RANGE {
                    let source = enemy.center() - direction * BITE_SOURCE_OFFSET;
                    self.damage_player(player, stats.damage, source);
                    enemy.character.velocity *= BITE_VELOCITY_SCALE;
                    self.start_cooldown(enemy);
                } else if tick >= end_tick {
                    self.start_cooldown(enemy);
                }
            }
            AttackState::Firing { .. } => self.continue_burst(level, enemy, &target),
        }
    }

    /// Returns the player whom the enemy is hunting, if both are in a state to fight.
    fn attackable_target(&self, enemy: &Enemy) -> Option<PlayerId> {
        if enemy.character.stance == Stance::Ragdoll {
            return None;
        }
        let player = enemy.target()?;
        self.crew.get(player)?.is_active().then_some(player)
    }

    /// Starts to telegraph an attack, or waits if too many enemies are attacking `player` already.
    ///
    /// The limit lets the player see and react to each telegraph.
    fn try_start_attack(&self, enemy: &mut Enemy, player: PlayerId) {
        let attackers = self
            .enemies
            .iter()
            .filter(|other| other.attack.is_attacking() && other.target() == Some(player));
        enemy.attack = if attackers.count() < self.threat.difficulty.max_attackers as usize {
            AttackState::Telegraphing {
                attack: Telegraph::Attack,
                end_tick: self.tick + ticks(enemy_stats(enemy.kind).telegraph_time),
            }
        } else {
            AttackState::Cooldown {
                end_tick: self.tick + THINK_INTERVAL,
            }
        };
    }

    pub(super) fn start_cooldown(&mut self, enemy: &mut Enemy) {
        let cooldown = enemy_stats(enemy.kind).cooldown * self.threat.difficulty.cooldown_scale;
        let seconds = cooldown * self.rng.random_range(COOLDOWN_JITTER);
        enemy.attack = AttackState::Cooldown {
            end_tick: self.tick + ticks(seconds),
        };
    }

    /// Fires the next shot of a burst if it is due, or starts the cooldown if the burst is over.
    pub(super) fn continue_burst(&mut self, level: &Level, enemy: &mut Enemy, target: &Trajectory) {
        let AttackState::Firing {
            shots_left,
            next_shot_tick,
        } = enemy.attack
        else {
            return;
        };
        if shots_left == 0 {
            self.start_cooldown(enemy);
        } else if self.tick >= next_shot_tick {
            self.fire_at_player(level, enemy, target);
            enemy.attack = AttackState::Firing {
                shots_left: shots_left - 1,
                next_shot_tick: self.tick + BURST_INTERVAL,
            };
        }
    }

    fn fire_at_player(&mut self, level: &Level, enemy: &Enemy, target: &Trajectory) {
        let (kind, speed) = match enemy.kind {
            EnemyKind::Heavy => (ProjectileKind::Shell, tuning::FLAK_SPEED),
            _ => (ProjectileKind::Bolt, tuning::BOLT_SPEED),
        };
        let stats = enemy_stats(enemy.kind);
        let origin = enemy.eye_position();
        let now = self.time();
        let mut projectile = Projectile::loaded(kind, origin, level, now);
        let path = |time: f64| target.position_after((time - now) as f32);
        let aim = (projectile.lead(&path, speed, level, now)).unwrap_or_else(|| {
            (target.position_after(MAX_LEAD_TIME) - origin).normalize_or(Vec3::Y)
        });
        let spread = stats.spread * self.threat.difficulty.spread_scale;
        projectile.velocity += random::in_cone(&mut self.rng, aim, spread) * speed;
        self.launch(projectile, stats.damage, None);
    }
}
