//! The players' shots and blows, blasts, and what they do to enemies.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use serde::{Deserialize, Serialize};

use super::crew::Member;
use super::foe::is_clear;
use super::{Deed, FoeKind, Heist, Job, Missile, Weapon, eyes};
use crate::PlayerId;
use crate::tuning::{self, MAX_REWIND, gun};

/// A kind of explosion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blast {
    /// A player's.
    Grenade,
    /// A heavy's.
    Flak,
    /// The boss's.
    Shockwave,
}

impl Blast {
    /// Metres that it reaches.
    pub fn radius(self) -> f32 {
        match self {
            Self::Grenade => tuning::GRENADE.1,
            Self::Flak => tuning::FLAK.2,
            Self::Shockwave => tuning::SHOCKWAVE.0,
        }
    }

    /// The part of its damage that one at `at` does at `point`, if it reaches.
    pub(super) fn strength(self, level: &Level, at: Vec3, point: Vec3, time: f64) -> Option<f32> {
        let part = at.distance(point) / self.radius();
        (part < 1.0 && is_clear(level, at, point, time)).then_some(1.0 - 0.7 * part * part)
    }
}

/// What a player's attack did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    /// Nothing: the enemy is shielded.
    Shielded,
    /// Damage.
    Hit,
    /// It killed.
    Kill,
}

/// Something brief to see or hear. It does no harm to miss one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's line describes its fields")]
pub enum Flash {
    /// A player fired along this aim.
    Fired {
        player: PlayerId,
        weapon: Weapon,
        aim: Vec3,
    },
    /// A player struck a blow.
    Struck { player: PlayerId },
    /// A missile left an enemy, or this player.
    Launched {
        missile: Missile,
        player: Option<PlayerId>,
    },
    /// Something exploded.
    Burst { blast: Blast, at: Vec3 },
    /// A player's attack reached the enemy in this slot.
    Marked {
        player: PlayerId,
        foe: u16,
        mark: Mark,
    },
    /// A player was hurt by something at this point.
    Hurt {
        player: PlayerId,
        from: Vec3,
        damage: u8,
    },
}

/// Damage, and the unit vector along which it came.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    pub(super) damage: f32,
    pub(super) way: Vec3,
}

/// The part of the way along `path` at which it is nearest to `axis`, if that is within `girth` metres.
pub fn passes_within((from, to): (Vec3, Vec3), (a, b): (Vec3, Vec3), girth: f32) -> Option<f32> {
    let along = |point: Vec3, from: Vec3, to: Vec3| {
        ((point - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0)
    };
    // The axis is short, so going back and forth between the two lines soon settles.
    let mut part = along(a.midpoint(b), from, to);
    let mut nearest = a;
    for _ in 0..2 {
        nearest = a.lerp(b, along(from.lerp(to, part), a, b));
        part = along(nearest, from, to);
    }
    (from.lerp(to, part).distance(nearest) < girth).then_some(part)
}

impl Heist {
    pub(super) fn use_arms(&mut self, level: &Level) {
        for (player, mut member) in self.members() {
            let hands = member.pack.hands(&member.character);
            let deed = member.pack.arms.step(&member.acts, hands);
            self.change(player, |own| own.pack.arms = member.pack.arms);
            let aim = member.acts.aim.unwrap_or(member.character.facing);
            match deed.filter(|_| member.is_at_large()) {
                Some(Deed::Fired(weapon)) => self.fire(level, player, &member, weapon, aim),
                Some(Deed::Struck) => self.strike(level, player, &member, aim),
                Some(Deed::Threw) => self.let_go(player, aim * tuning::THROW.0),
                _ => {}
            }
        }
    }

    /// Pellets meet the enemies where the player saw them.
    fn fire(
        &mut self,
        level: &Level,
        player: PlayerId,
        member: &Member,
        weapon: Weapon,
        aim: Vec3,
    ) {
        let (gun, from, ago) = (
            gun(weapon),
            eyes(&member.character),
            usize::from(member.acts.ticks_ago),
        );
        self.make_noise(from, gun.loudness);
        if gun.pellets == 0 {
            return self.launch(
                Missile::lobbed(from, aim, member.character.velocity),
                gun.damage,
                Some(player),
            );
        }
        self.flashes.push(Flash::Fired {
            player,
            weapon,
            aim,
        });
        let mut damages = std::collections::BTreeMap::<u16, f32>::new();
        for way in weapon.pellets(aim, player, self.tick) {
            let ray = Ray::new(from, way, gun.range);
            let end = ray.at(level
                .world
                .cast(&ray, self.time())
                .map_or(gun.range, |hit| hit.distance));
            let met = (0..).zip(&self.foes).filter_map(|(slot, foe)| {
                Some((
                    foe.as_ref()
                        .filter(|foe| foe.is_alive())?
                        .meets((from, end), ago.min(MAX_REWIND))?,
                    slot,
                ))
            });
            let mut met = Vec::from_iter(met);
            met.sort_by(|a, b| a.0.total_cmp(&b.0));
            met.truncate(if gun.pierces { usize::MAX } else { 1 });
            met.into_iter()
                .for_each(|(_, slot)| *damages.entry(slot).or_default() += gun.damage);
        }
        damages
            .into_iter()
            .for_each(|(slot, damage)| self.wound(slot, player, Impact { damage, way: aim }));
    }

    /// A blow lands on everything close in front, and harder at the end of a fall.
    fn strike(&mut self, level: &Level, player: PlayerId, member: &Member, aim: Vec3) {
        let ((reach, cone), (plain, for_speed)) = (tuning::MELEE_REACH, tuning::MELEE_DAMAGE);
        self.flashes.push(Flash::Struck { player });
        let hits = (0..).zip(&self.foes).filter_map(|(slot, foe)| {
            let foe = foe.as_ref().filter(|foe| foe.is_alive())?;
            let (way, distance) = (foe.middle() - member.middle()).normalize_and_length();
            let is_in_reach = distance < reach + tuning::breed(foe.kind).girth
                && (way.dot(aim) > cone || distance < 1.0);
            let damage = plain + for_speed * member.character.velocity.dot(way).max(0.0);
            (is_in_reach && is_clear(level, member.middle(), foe.middle(), self.time()))
                .then_some((slot, Impact { damage, way }))
        });
        Vec::from_iter(hits)
            .into_iter()
            .for_each(|(slot, impact)| self.wound(slot, player, impact));
    }

    pub(super) fn blast_crew(&mut self, level: &Level, blast: Blast, at: Vec3, damage: f32) {
        self.flashes.push(Flash::Burst { blast, at });
        for (player, member) in self.members() {
            if let Some(part) = blast.strength(level, at, member.middle(), self.time()) {
                self.hurt(player, damage * part, at);
            }
        }
    }

    pub(super) fn wound(&mut self, slot: u16, player: PlayerId, impact: Impact) {
        let (tick, chamber) = (self.tick, self.layout.chamber);
        let (Some(foe), Some(&member)) = (
            self.foes[usize::from(slot)].as_mut(),
            self.crew.get(&player),
        ) else {
            return;
        };
        // The boss must be met in its hall, and cannot be picked off through a door.
        if foe.is_shielded || (foe.kind == FoeKind::Warden && !chamber.contains(member.middle())) {
            return self.flashes.push(Flash::Marked {
                player,
                foe: slot,
                mark: Mark::Shielded,
            });
        }
        foe.suffer(impact, player, member.middle(), tick);
        let (is_kill, here, job) = (!foe.is_alive(), foe.middle(), foe.job);
        self.flashes.push(Flash::Marked {
            player,
            foe: slot,
            mark: if is_kill { Mark::Kill } else { Mark::Hit },
        });
        self.make_noise(here, tuning::SHOUT);
        if is_kill {
            self.change(player, |member| {
                member.standing.kills = member.standing.kills.saturating_add(1);
                member.pack.arms.restock(tuning::AMMUNITION_FOUND.1);
            });
            let is_falling =
                member.character.ground.is_none() && member.character.powers.active().is_some();
            self.count(|task| {
                task.foe == Some(slot)
                    || task.job == Job::Cull
                    || (task.job == Job::AirKills && is_falling)
            });
            if matches!(job, Some(Job::Bounty | Job::Boss)) {
                self.pocket(player, tuning::BOUNTY);
            }
        }
    }
}
