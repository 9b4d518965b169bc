//! Combines the sources of each tier, and merges the tiers from the lowest up.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::index::TierIndex;
use super::pull::Pull;
use super::tally::Tally;
use super::{Field, Merge, Query};
use crate::invalid::{Checked, not_negative};
use crate::space::turn;

/// Weaker gravity than this has no direction to align with.
const DIRECTIONLESS: f32 = 1e-4;
/// With no blend, distances this close in proportion are a tie; rounding must not break one.
pub(super) const TIE: f64 = 1e-6;

/// How the sources of one tier share a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// The one with the nearest ground, allowing for mass, with a short blend at the border.
    #[default]
    Nearest,
    /// All of them, added up.
    Sum,
    /// All of them, weighted by mass over distance squared, without loss of strength.
    Weighted,
}

/// The settings of one tier.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tier {
    /// The [`Source::tier`](super::Source::tier) that this describes.
    pub level: i32,
    /// How its sources share a point.
    pub combine: Combine,
    /// For [`Combine::Nearest`]: how many metres farther a source may be and still have a share.
    pub blend: f32,
}

impl Tier {
    /// A tier in which the nearest source wins, with a blend of one metre.
    pub const fn new(level: i32) -> Self {
        Self {
            level,
            combine: Combine::Nearest,
            blend: 1.0,
        }
    }

    /// Combining in this way.
    #[must_use]
    pub const fn combine(self, combine: Combine) -> Self {
        Self { combine, ..self }
    }

    /// With this blend.
    #[must_use]
    pub const fn blend(self, blend: f32) -> Self {
        Self { blend, ..self }
    }

    pub(super) fn check(&self) -> Checked {
        not_negative("blend", self.blend)
    }
}

/// The gravity of the tiers so far, and its presence.
#[derive(Clone, Copy, Default)]
pub(super) struct Carried {
    pub(super) gravity: Vec3,
    pub(super) presence: f32,
    /// The greatest grip of the sources that have a share.
    pub(super) grip: f32,
}

impl Carried {
    /// How much of this a source keeps, and how much of its own pull it takes.
    #[inline]
    pub(super) fn keep_and_take(&self, merge: Merge, pull: Vec3, presence: f32) -> (f32, f32) {
        match merge {
            Merge::Add => (1.0, 1.0),
            Merge::Override { within, feather } => {
                (1.0 - self.alignment(pull, within, feather) * presence, 1.0)
            }
            Merge::Defer { within, feather } => (
                1.0,
                1.0 - self.alignment(pull, within, feather) * self.presence,
            ),
        }
    }

    fn alignment(&self, pull: Vec3, within: f32, feather: f32) -> f32 {
        if self.gravity.length() < DIRECTIONLESS {
            return 0.0;
        }
        // A thousandth of a degree keeps an angle of exactly `within` inside, whatever the rounding.
        match turn::angle(pull, self.gravity).to_degrees() - within {
            beyond if beyond <= if feather > 0.0 { 0.0 } else { 1e-3 } => 1.0,
            beyond => (1.0 - beyond / feather).max(0.0),
        }
    }
}

/// Weighted sums over a tier's sources. Weights span more orders of magnitude than f32 holds.
#[derive(Default)]
struct Mix {
    weight: f64,
    gravity: glam::DVec3,
    length: f64,
    presence: f64,
    keep: f64,
    grip: f32,
}

impl Mix {
    #[inline]
    fn add(
        &mut self,
        below: &Carried,
        slot: u32,
        pull: &Pull,
        weight: f64,
        tally: &mut impl Tally,
    ) {
        if weight <= 0.0 {
            return;
        }
        let (keep, take) = below.keep_and_take(pull.merge, pull.gravity, pull.merge_presence());
        let merged = below.gravity * keep + pull.gravity * take;
        self.weight += weight;
        self.gravity += merged.as_dvec3() * weight;
        self.length += f64::from(merged.length()) * weight;
        self.presence += f64::from(pull.merge_presence()) * weight;
        self.grip = self.grip.max(pull.grip);
        self.keep += f64::from(keep) * weight;
        tally.add(slot, pull, weight * f64::from(take));
    }

    /// The weighted mean; with `full_length`, stretched to the mean of the lengths.
    fn finish(&self, full_length: bool, tally: &mut impl Tally) -> Option<Carried> {
        (self.weight > 0.0).then_some(())?;
        let scale = match self.gravity.length() {
            _ if !full_length => 1.0,
            // Pulls that cancel leave only rounding to point anywhere.
            length if length > self.length * 1e-6 => self.length / length,
            _ => 0.0,
        } / self.weight;
        tally.close_tier(self.keep * scale, scale);
        let presence = (self.presence / self.weight) as f32;
        Some(Carried {
            gravity: (self.gravity * scale).as_vec3(),
            presence,
            grip: self.grip,
        })
    }
}

/// The gravity of these tiers, or none if no source takes part.
pub(super) fn run(
    field: &Field,
    tiers: &[TierIndex],
    query: &Query<'_>,
    tally: &mut impl Tally,
) -> Option<Carried> {
    let pull_of = |slot: u32| field.prepared(slot)?.pull(query);
    let mut carried: Option<Carried> = None;
    for index in tiers {
        let below = carried.unwrap_or_default();
        let found = match index.tier.combine {
            Combine::Nearest | Combine::Weighted => {
                mean(index, query.point, pull_of, &below, tally)
            }
            Combine::Sum => sum(index, query.point, pull_of, &below, tally),
        };
        if let Some(found) = found {
            carried = Some(Carried {
                gravity: found.gravity,
                presence: found.presence.max(below.presence),
                grip: found.grip.max(below.grip),
            });
        }
    }
    carried
}

/// The weighted mean of a `nearest` or `weighted` tier.
///
/// A faint source keeps its weight times its grip. The rest of its weight goes to the sources that
/// are not faint, in the shares that they would have without it.
#[inline]
fn mean(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    below: &Carried,
    tally: &mut impl Tally,
) -> Option<Carried> {
    let mut mix = Mix::default();
    let mut released = 0.0;
    weigh(index, point, &pull_of, |slot, pull, weight| {
        let grip = f64::from(pull.grip);
        mix.add(below, slot, pull, weight * grip, tally);
        released += weight * (1.0 - grip);
    });
    if released > 0.0 {
        let firm_pull_of = |slot: u32| pull_of(slot).filter(|pull| pull.grip == 1.0);
        let mut total = 0.0;
        weigh(index, point, firm_pull_of, |_, _, weight| total += weight);
        if total > 0.0 {
            weigh(index, point, firm_pull_of, |slot, pull, weight| {
                mix.add(below, slot, pull, weight / total * released, tally);
            });
        }
    }
    mix.finish(index.tier.combine == Combine::Weighted, tally)
}

/// Gives `visit` the slot, the pull and the weight of each source that may have a share.
#[inline]
fn weigh(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    mut visit: impl FnMut(u32, &Pull, f64),
) {
    if index.tier.combine == Combine::Nearest {
        return weigh_nearest(index, point, pull_of, visit);
    }
    index.in_reach(
        |bounds| bounds.distance(point),
        |slot| {
            if let Some(pull) = pull_of(slot) {
                let distance = f64::from(pull.distance().max(0.01));
                visit(slot, &pull, f64::from(pull.claim) / square(distance));
            }
        },
    );
}

#[inline]
fn weigh_nearest(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    mut visit: impl FnMut(u32, &Pull, f64),
) {
    let blend = f64::from(index.tier.blend);
    let weight = |pull: &Pull, least: f64| {
        let distance = f64::from(pull.distance());
        let excess = (distance - f64::from(pull.claim) * least).max(0.0);
        match blend > 0.0 {
            true => f64::from(pull.presence) * square((1.0 - excess / blend).max(0.0)),
            false => f64::from(u8::from(excess <= distance * TIE)),
        }
    };
    // Weights depend on the winner, so the few sources still in the running wait here for it.
    let mut rivals = ArrayVec::<(u32, Pull), 8>::new();
    let (mut least, mut too_many) = (f64::INFINITY, false);
    index.in_handover(
        |bounds| bounds.distance(point),
        |slot| {
            if let Some(pull) = pull_of(slot) {
                least = least.min(f64::from(pull.distance()) / f64::from(pull.claim));
                if rivals.is_full() {
                    rivals.retain(|(_, rival)| weight(rival, least) > 0.0);
                }
                too_many |= weight(&pull, least) > 0.0 && rivals.try_push((slot, pull)).is_err();
            }
            least as f32
        },
    );
    if too_many {
        index.in_handover(
            |bounds| bounds.distance(point),
            |slot| {
                if let Some(pull) = pull_of(slot) {
                    visit(slot, &pull, weight(&pull, least));
                }
                least as f32
            },
        );
    } else {
        for (slot, pull) in &rivals {
            visit(*slot, pull, weight(pull, least));
        }
    }
}

fn sum(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    below: &Carried,
    tally: &mut impl Tally,
) -> Option<Carried> {
    let mut added = Vec3::ZERO;
    let mut least_keep = 1.0_f32;
    let mut presence = 0.0_f32;
    let mut grip = 0.0_f32;
    index.in_reach(
        |bounds| bounds.distance(point),
        |slot| {
            if let Some(pull) = pull_of(slot) {
                let (keep, take) =
                    below.keep_and_take(pull.merge, pull.gravity, pull.merge_presence());
                added += pull.gravity * take;
                least_keep = least_keep.min(keep);
                presence = presence.max(pull.merge_presence());
                grip = grip.max(pull.grip);
                tally.add(slot, &pull, f64::from(take));
            }
        },
    );
    (grip > 0.0).then(|| {
        tally.close_tier(f64::from(least_keep), 1.0);
        Carried {
            gravity: below.gravity * least_keep + added,
            presence,
            grip,
        }
    })
}

/// `powi` may round differently from one platform to the next.
fn square(value: f64) -> f64 {
    value * value
}
