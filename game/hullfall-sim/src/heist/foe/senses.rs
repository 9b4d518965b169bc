//! Seeing and hearing, and losing the trail.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;

use super::{Foe, FoeKind, Mind, THINK_EVERY};
use crate::PlayerId;
use crate::heist::crew::Member;
use crate::heist::{Heist, Purpose};
use crate::tuning::{self, DT, body, breed, ticks};

/// Ticks for which the flash of a shift shows.
const FLASH: u64 = 20;
/// Metres within which a player is noticed on any side.
const TOUCH: f32 = 4.0;
/// Times its usual sight, for one that is on the hunt.
const KEEN: f32 = 1.6;
/// The most seconds that an enemy allows for the way to a noise.
const LONGEST_WAY: f32 = 45.0;

/// Nothing solid is between the two points.
pub(in crate::heist) fn is_clear(level: &Level, from: Vec3, to: Vec3, time: f64) -> bool {
    level
        .world
        .cast(&Ray::new(from, to - from, from.distance(to)), time)
        .is_none()
}

impl Foe {
    /// Goes to look, unless it has better to do.
    pub(in crate::heist) fn hear(&mut self, at: Vec3, tick: u64) {
        let is_deaf = matches!(self.kind, FoeKind::Warden | FoeKind::Emitter);
        if !is_deaf && matches!(self.mind, Mind::Patrol { .. } | Mind::Search { .. }) {
            self.search(at, tick);
        }
    }

    fn search(&mut self, at: Vec3, tick: u64) {
        let way =
            (at.distance(self.character.position) / body(self.kind).walk_speed).min(LONGEST_WAY);
        if !matches!(self.mind, Mind::Search { at: old, .. } if old.distance(at) < TOUCH) {
            self.travel.think_again();
        }
        (self.mind, self.is_asleep) = (
            Mind::Search {
                at,
                until: tick + ticks(way + tuning::PATIENCE.1),
            },
            false,
        );
    }

    fn could_see(&self, member: &Member, tick: u64) -> bool {
        let (way, distance) = (member.middle() - self.eyes()).normalize_and_length();
        let is_flashing = member
            .shifted_at
            .is_some_and(|shifted| tick < shifted + FLASH);
        match self.mind {
            _ if distance < TOUCH || (is_flashing && distance < tuning::SHIFT_TELL.1) => true,
            Mind::Hunt { .. } => distance < breed(self.kind).sight * KEEN,
            // Whoever watches the air looks up as well as ahead.
            Mind::Patrol { .. } => {
                let is_ahead = way
                    .dot(self.character.facing)
                    .max(way.dot(self.character.up) - 0.3)
                    > tuning::FIELD_OF_VIEW;
                is_ahead && distance < breed(self.kind).sight
            }
            _ => distance < breed(self.kind).sight,
        }
    }
}

impl Heist {
    pub(in crate::heist) fn make_noise(&mut self, at: Vec3, metres: f32) {
        let near = self
            .foes
            .iter_mut()
            .flatten()
            .filter(|foe| foe.character.position.distance(at) < metres);
        near.for_each(|foe| foe.hear(at, self.tick));
    }

    /// A shift is heard through walls, and seen from afar. Those who are after the player read it at once.
    pub(in crate::heist) fn give_away(&mut self, player: PlayerId) {
        let Some(member) = self
            .crew
            .get_mut(&player)
            .filter(|member| member.is_at_large())
        else {
            return;
        };
        if member
            .shifted_at
            .is_none_or(|shifted| self.tick >= shifted + FLASH)
        {
            member.shifted_at = Some(self.tick);
            let at = member.middle();
            self.make_noise(at, tuning::SHIFT_TELL.0);
            let hunters = self
                .foes
                .iter_mut()
                .flatten()
                .filter(|foe| foe.is_after(player));
            hunters.for_each(|foe| foe.travel.think_again());
        }
    }

    /// The player that it sees: its prey if it can, or else the nearest.
    fn spot(&self, level: &Level, foe: &Foe) -> Option<(PlayerId, Vec3)> {
        let mut near = Vec::from_iter(
            self.at_large()
                .filter(|(_, member)| foe.could_see(member, self.tick)),
        );
        let farness = |(player, member): &(PlayerId, &Member)| {
            let is_prey = foe.is_after(*player);
            member.middle().distance(foe.eyes()) * if is_prey { 0.5 } else { 1.0 }
        };
        near.sort_by(|a, b| farness(a).total_cmp(&farness(b)));
        let mut near = near
            .into_iter()
            .take(2)
            .map(|(player, member)| (player, member.middle()));
        near.find(|&(_, at)| is_clear(level, foe.eyes(), at, self.time()))
    }

    pub(super) fn look(&mut self, level: &Level, foe: &mut Foe) {
        let (tick, seen, seconds) = (
            self.tick,
            self.spot(level, foe),
            (THINK_EVERY as f64 * DT) as f32,
        );
        foe.suspicion = (foe.suspicion
            + if seen.is_some() {
                seconds
            } else {
                -seconds * 0.3
            })
        .clamp(0.0, 2.0);
        foe.sees_prey = seen.is_some();
        let is_hunting = matches!(foe.mind, Mind::Hunt { .. });
        match (seen, foe.mind) {
            (Some((player, at)), _) if is_hunting || foe.suspicion >= tuning::RECOGNITION => {
                foe.mind = Mind::Hunt {
                    player,
                    at,
                    seen: tick,
                };
                if !is_hunting {
                    foe.travel.think_again();
                    self.make_noise(foe.middle(), tuning::SHOUT);
                }
            }
            (Some((_, at)), _) => foe.search(at, tick),
            (None, Mind::Hunt { at, seen, .. }) if tick >= seen + ticks(tuning::PATIENCE.0) => {
                foe.search(at, tick)
            }
            (None, Mind::Search { until, .. }) if tick >= until => {
                let is_dogged = foe.is_passing && self.contract.purpose != Purpose::Heist;
                match self.at_large().next().filter(|_| is_dogged) {
                    Some((_, member)) => foe.search(member.middle(), tick),
                    None => {
                        foe.mind = Mind::Patrol {
                            until: tick + ticks(tuning::PATIENCE.1),
                        };
                        foe.travel.head_for(foe.post);
                    }
                }
            }
            _ => {}
        }
    }
}
