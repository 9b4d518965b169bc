//! What flies: enemies' bolts and shells, and the lobber's grenades. A client is told of the launch,
//! and flies its own copy.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::combat::Impact;
use super::combat::passes_within;
use super::{Blast, Flash, Heist, Weapon};
use crate::PlayerId;
use crate::tuning::{self, DT, ticks};

/// Seconds for which a bolt or a shell flies, and a grenade.
const LIFE: (f32, f32) = (2.2, 6.0);
/// Metres round a player's axis that a bolt hits.
const PLAYER_GIRTH: f32 = 0.45;

/// A kind of missile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MissileKind {
    /// It flies straight.
    Bolt,
    /// The same, and it bursts near a player.
    Shell,
    /// It falls in the field, and bursts on whatever it meets.
    Grenade,
}

/// One in flight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Missile {
    /// Which kind.
    pub kind: MissileKind,
    /// Where it is.
    pub position: Vec3,
    /// Metres a second.
    pub velocity: Vec3,
    /// Ticks until it is spent.
    pub left: u16,
}

impl Missile {
    /// One that flies straight finds now where it will end.
    pub fn new(
        kind: MissileKind,
        position: Vec3,
        velocity: Vec3,
        level: &Level,
        time: f64,
    ) -> Self {
        let path = Ray::new(position, velocity, velocity.length() * LIFE.0);
        let seconds = match kind {
            MissileKind::Grenade => LIFE.1,
            _ => level
                .world
                .cast(&path, time)
                .map_or(LIFE.0, |hit| hit.distance / velocity.length()),
        };
        Self {
            kind,
            position,
            velocity,
            left: (seconds / DT as f32) as u16,
        }
    }

    /// A grenade from the eyes of one who has this `velocity`.
    pub fn lobbed(eyes: Vec3, aim: Vec3, velocity: Vec3) -> Self {
        let velocity = velocity + aim * tuning::GRENADE.0;
        Self {
            kind: MissileKind::Grenade,
            position: eyes,
            velocity,
            left: ticks(LIFE.1) as u16,
        }
    }

    /// Flies for a tick. False if it is spent.
    pub fn fly(&mut self, level: &Level, time: f64) -> bool {
        let (before, dt) = (self.velocity, DT as f32);
        if self.left == 0 {
            return false;
        }
        self.left -= 1;
        if self.kind != MissileKind::Grenade {
            self.position += before * dt;
            return true;
        }
        self.velocity += level.field.gravity(self.position, time) * dt;
        let stride = before.midpoint(self.velocity) * dt;
        let hit = level
            .world
            .cast(&Ray::new(self.position, stride, stride.length()), time);
        self.position = hit.map_or(self.position + stride, |hit| hit.point + hit.normal * 0.2);
        hit.is_none()
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(super) struct Shot {
    pub(super) missile: Missile,
    damage: f32,
    /// Whose grenade it is.
    player: Option<PlayerId>,
    origin: Vec3,
}

impl Heist {
    pub(super) fn launch(&mut self, missile: Missile, damage: f32, player: Option<PlayerId>) {
        self.missiles.push(Shot {
            missile,
            damage,
            player,
            origin: missile.position,
        });
        self.flashes.push(Flash::Launched { missile, player });
    }

    pub(super) fn fly_missiles(&mut self, level: &Level) {
        for mut shot in std::mem::take(&mut self.missiles) {
            let (from, flies_on) = (shot.missile.position, shot.missile.fly(level, self.time()));
            let (to, kind) = (shot.missile.position, shot.missile.kind);
            let girth = if kind == MissileKind::Shell {
                tuning::FLAK.1
            } else {
                PLAYER_GIRTH
            };
            let victim = self
                .at_large()
                .filter(|_| shot.player.is_none())
                .find(|(_, member)| {
                    // In the player's own frame, or one who is falling would slip between two ticks.
                    let (body, half) = (&member.character, member.character.up * 0.5);
                    let path = (from + body.velocity * DT as f32, to);
                    passes_within(
                        path,
                        (member.middle() - half, member.middle() + half),
                        girth,
                    )
                    .is_some()
                });
            let victim = victim.map(|(player, _)| player);
            let is_on_foe = shot.player.is_some()
                && self
                    .foes
                    .iter()
                    .flatten()
                    .any(|foe| foe.is_alive() && foe.meets((from, to), 0).is_some());
            match (kind, victim, shot.player) {
                _ if flies_on && victim.is_none() && !is_on_foe => self.missiles.push(shot),
                (MissileKind::Bolt, Some(player), _) => self.hurt(player, shot.damage, shot.origin),
                (MissileKind::Shell, ..) => self.blast_crew(level, Blast::Flak, to, shot.damage),
                (MissileKind::Grenade, _, Some(player)) => {
                    self.blast_foes(level, player, to, shot.damage)
                }
                _ => {}
            }
        }
    }

    fn blast_foes(&mut self, level: &Level, player: PlayerId, at: Vec3, damage: f32) {
        self.flashes.push(Flash::Burst {
            blast: Blast::Grenade,
            at,
        });
        self.make_noise(at, tuning::gun(Weapon::Scattergun).loudness);
        let hits = (0..).zip(&self.foes).filter_map(|(slot, foe)| {
            let foe = foe.as_ref().filter(|foe| foe.is_alive())?;
            let part = Blast::Grenade.strength(level, at, foe.middle(), self.time())?;
            Some((
                slot,
                Impact {
                    damage: damage * part,
                    way: (foe.middle() - at).normalize_or_zero(),
                },
            ))
        });
        Vec::from_iter(hits)
            .into_iter()
            .for_each(|(slot, impact)| self.wound(slot, player, impact));
    }
}
