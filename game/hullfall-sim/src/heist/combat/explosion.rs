//! Explosions: area damage that falls off with distance, and that walls block.

use anydown::Level;
use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Impact, Weapon};
use crate::geometry::has_line_of_sight;
use crate::heist::{CombatEvent, Heist};
use crate::{PlayerId, tuning};

/// The fraction of an explosion's damage that is lost at its edge. The falloff is quadratic.
const EDGE_FALLOFF: f32 = 0.7;
/// Metres within which enemies hear a grenade explode.
const GRENADE_NOISE_RADIUS: f32 = tuning::weapon_stats(Weapon::Scattergun).noise_radius;

/// A kind of explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExplosionKind {
    /// A player's grenade, which hurts only enemies.
    Grenade,
    /// A heavy's shell, which hurts only players.
    Flak,
    /// The end of the boss's well or slam, which hurts only players.
    Shockwave,
}

impl ExplosionKind {
    /// Returns the metres that the explosion reaches.
    pub fn radius(self) -> f32 {
        match self {
            Self::Grenade => tuning::GRENADE_RADIUS,
            Self::Flak => tuning::FLAK_RADIUS,
            Self::Shockwave => tuning::SHOCKWAVE_RADIUS,
        }
    }

    /// Returns the fraction of its damage that an explosion at `center` does at `point`, if it reaches.
    fn damage_fraction(self, level: &Level, center: Vec3, point: Vec3, time: f64) -> Option<f32> {
        let relative_distance = center.distance(point) / self.radius();
        if relative_distance < 1.0 && has_line_of_sight(level, center, point, time) {
            Some(1.0 - EDGE_FALLOFF * relative_distance * relative_distance)
        } else {
            None
        }
    }
}

impl Heist {
    /// Sets off an enemy's explosion, which hurts players.
    pub(crate) fn explode_on_crew(
        &mut self,
        level: &Level,
        kind: ExplosionKind,
        position: Vec3,
        damage: f32,
    ) {
        self.combat_events
            .push(CombatEvent::Explosion { kind, position });
        for player in self.crew.players() {
            let center = self.crew[player].center();
            if let Some(fraction) = kind.damage_fraction(level, position, center, self.time()) {
                self.damage_player(player, damage * fraction, position);
            }
        }
    }

    /// Sets off a player's grenade, which hurts enemies.
    pub(super) fn explode_grenade(
        &mut self,
        level: &Level,
        player: PlayerId,
        position: Vec3,
        damage: f32,
    ) {
        let kind = ExplosionKind::Grenade;
        self.combat_events
            .push(CombatEvent::Explosion { kind, position });
        self.enemies
            .hear_noise(position, GRENADE_NOISE_RADIUS, self.tick);
        let mut hits = Vec::new();
        for (slot, enemy) in self.enemies.living() {
            let center = enemy.center();
            if let Some(fraction) = kind.damage_fraction(level, position, center, self.time()) {
                let impact = Impact {
                    damage: damage * fraction,
                    direction: (center - position).normalize_or_zero(),
                };
                hits.push((slot, impact));
            }
        }
        for (slot, impact) in hits {
            self.damage_enemy(slot, player, impact);
        }
    }
}
