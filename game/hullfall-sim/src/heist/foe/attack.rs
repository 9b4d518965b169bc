//! Attacks. Each is announced first, and aimed along the prey's fall.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::Stance;
use rand::RngExt;

use super::{Foe, FoeKind, Mind, Reading, Tell};
use crate::PlayerId;
use crate::heist::{Heist, Missile, MissileKind, dice};
use crate::tuning::{self, breed, ticks};

/// Ticks between the shots of a burst.
const BURST: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(super) enum Attack {
    /// It may begin another at this tick.
    Resting(u64),
    /// It strikes at this tick.
    Warning(Tell, u64),
    /// With the shots that are left, and the tick of the next.
    Firing(u8, u64),
    /// It bites whoever it touches until this tick.
    Lunging(u64),
}

impl Default for Attack {
    fn default() -> Self {
        Self::Resting(0)
    }
}

impl Attack {
    pub(super) fn tell(self) -> Option<Tell> {
        if let Self::Warning(tell, _) = self {
            Some(tell)
        } else {
            None
        }
    }

    /// Whether an enemy of this kind stands still for it.
    pub(super) fn roots(self, kind: FoeKind) -> bool {
        matches!(kind, FoeKind::Crawler | FoeKind::Heavy) && !matches!(self, Self::Resting(_))
    }
}

impl Foe {
    pub(in crate::heist) fn attack_from(&mut self, tick: u64) {
        self.attack = Attack::Resting(tick);
    }
}

impl Heist {
    /// Only so many set on one player at once, so that each warning can be read.
    fn may_attack(&self, player: PlayerId) -> bool {
        let is_at_it =
            |foe: &Foe| !matches!(foe.attack, Attack::Resting(_)) && foe.is_after(player);
        self.foes
            .iter()
            .flatten()
            .filter(|foe| is_at_it(foe))
            .count()
            < self.threat.pressure.attackers as usize
    }

    pub(super) fn rest(&mut self, kind: FoeKind) -> Attack {
        let seconds =
            breed(kind).rest * self.threat.pressure.rest * self.dice.random_range(0.75..1.25);
        Attack::Resting(self.tick + ticks(seconds))
    }

    pub(super) fn fight(&mut self, level: &Level, foe: &mut Foe) {
        let prey = match foe.mind {
            Mind::Hunt { player, .. } if foe.character.stance != Stance::Ragdoll => self
                .at_large()
                .find(|(id, _)| *id == player)
                .map(|(_, member)| (player, member.reading)),
            _ => None,
        };
        let (tick, breed) = (self.tick, breed(foe.kind));
        let Some((player, prey)) = prey else {
            foe.attack = if let Attack::Resting(_) = foe.attack {
                foe.attack
            } else {
                Attack::Resting(tick)
            };
            return;
        };
        let (way, distance) = (prey.position - foe.middle()).normalize_and_length();
        foe.attack = match foe.attack {
            Attack::Resting(until) if tick >= until && foe.sees_prey && distance < breed.range => {
                match self.may_attack(player) {
                    true => Attack::Warning(Tell::Attack, tick + ticks(breed.warning)),
                    false => Attack::Resting(tick + super::THINK_EVERY),
                }
            }
            Attack::Warning(_, until) if tick >= until && foe.kind == FoeKind::Crawler => {
                foe.character.velocity = way * tuning::LUNGE.0 + foe.character.up * 2.0;
                Attack::Lunging(tick + ticks(tuning::LUNGE.1))
            }
            Attack::Warning(_, until) if tick >= until => Attack::Firing(breed.shots, tick),
            Attack::Lunging(_) if distance < tuning::LUNGE.2 => {
                self.hurt(player, breed.damage, foe.middle() - way * 2.0);
                foe.character.velocity *= 0.2;
                self.rest(foe.kind)
            }
            Attack::Lunging(until) if tick >= until => self.rest(foe.kind),
            Attack::Firing(..) => self.go_on_firing(level, foe, &prey),
            other => other,
        };
    }

    pub(super) fn go_on_firing(&mut self, level: &Level, foe: &Foe, prey: &Reading) -> Attack {
        match foe.attack {
            Attack::Firing(0, _) => self.rest(foe.kind),
            Attack::Firing(left, due) if self.tick >= due => {
                let (kind, speed) = match foe.kind {
                    FoeKind::Heavy => (MissileKind::Shell, tuning::FLAK.0),
                    _ => (MissileKind::Bolt, tuning::BOLT_SPEED),
                };
                let (from, breed) = (foe.eyes(), breed(foe.kind));
                let aim = (prey.lead(from, speed) - from).normalize_or(Vec3::Y);
                let aim = dice::scatter(
                    &mut self.dice,
                    aim,
                    breed.spread * self.threat.pressure.spread,
                );
                self.launch(
                    Missile::new(kind, from, aim * speed, level, self.time()),
                    breed.damage,
                    None,
                );
                Attack::Firing(left - 1, self.tick + BURST)
            }
            other => other,
        }
    }
}
