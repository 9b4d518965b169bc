//! Whom a bot shoots at, and how well. It takes a moment to react, and its hand is not steady.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use hullfall_sim::heist::{FoeKind, Mood, Sighting, eyes};
use hullfall_sim::tuning::{self, ticks};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::plans::Situation;

/// Ticks between its looks round.
const LOOK_EVERY: u64 = 6;
/// Seconds from seeing an enemy to firing.
const REACTION: f32 = 0.45;
/// Degrees by which its aim is out: always, and for each radian a second that the target crosses its view.
const WOBBLE: (f32, f32) = (2.2, 4.0);
/// Metres within which it shoots at one that is after someone, and at one that is not.
const RANGE: (f32, f32) = (60.0, 18.0);

#[derive(Debug)]
pub(super) struct Gunnery {
    random: Pcg64,
    /// The slot of its target, and the tick from which it may fire.
    target: Option<(u16, u64)>,
}

/// Where to point, and what to press.
pub(super) struct Aim {
    pub(super) way: Vec3,
    pub(super) fires: bool,
    pub(super) strikes: bool,
}

impl Gunnery {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            random: Pcg64::seed_from_u64(seed),
            target: None,
        }
    }

    fn choose(&self, now: &Situation<'_>) -> Option<u16> {
        let from = eyes(now.character);
        let urgency = |&(slot, foe): &(u16, Sighting)| {
            let (distance, is_hunting) = (
                foe.middle().distance(from),
                matches!(foe.mood, Mood::Hunt(_)),
            );
            let is_shut_away = foe.kind == FoeKind::Warden && !now.layout.chamber.contains(from);
            let range = if is_hunting || foe.is_marked {
                RANGE.0
            } else {
                RANGE.1
            };
            let is_held = self.target.is_some_and(|(held, _)| held == slot);
            let farness =
                distance * if is_held { 0.5 } else { 1.0 } + if foe.is_marked { 15.0 } else { 0.0 };
            (foe.mood != Mood::Dead && !foe.is_shielded && !is_shut_away && distance < range)
                .then_some((farness, slot, foe.middle()))
        };
        let mut near = Vec::from_iter(now.outlook.foes.iter().filter_map(urgency));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_in_sight = |at: Vec3| {
            now.level
                .world
                .cast(&Ray::new(from, at - from, at.distance(from)), now.time())
                .is_none()
        };
        near.into_iter()
            .take(8)
            .find(|&(_, _, at)| is_in_sight(at))
            .map(|(_, slot, _)| slot)
    }

    pub(super) fn aim(&mut self, now: &Situation<'_>) -> Option<Aim> {
        if now.tick.is_multiple_of(LOOK_EVERY) {
            let kept = |slot: u16| {
                self.target
                    .filter(|&(held, _)| held == slot)
                    .unwrap_or((slot, now.tick + ticks(REACTION)))
            };
            self.target = self.choose(now).map(kept);
        }
        let (slot, from_tick) = self.target?;
        let (way, distance) =
            (now.foe(slot)?.middle() - eyes(now.character)).normalize_and_length();
        let crossing = (now.foe(slot)?.velocity - now.character.velocity)
            .reject_from_normalized(way)
            .length()
            / distance.max(2.0);
        let error = Vec3::from_array(std::array::from_fn(|_| self.random.random_range(-0.8..0.8)));
        let is_ready = now.tick >= from_tick;
        Some(Aim {
            way: (way + error * (WOBBLE.0 + WOBBLE.1 * crossing).to_radians()).normalize_or(way),
            fires: is_ready,
            strikes: is_ready && distance < tuning::MELEE_REACH.0,
        })
    }
}
