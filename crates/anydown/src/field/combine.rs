//! Combines the sources of each tier, and merges the tiers from the lowest up.
//!
//! For each tier:
//!
//! 1. The broad phase finds the sources that may contribute, and each gives its pull.
//! 2. By its [`Merge`] rule, each source proposes `keep · below + take · pull`, where `below` is the
//!    gravity of the tiers so far.
//! 3. By its [`Combine`] rule, the tier takes a weighted mean or a sum of those proposals.

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3};

use super::index::TierIndex;
use super::observer::Observer;
use super::prepared::Pull;
use super::{Combine, Field, Merge, Query};
use crate::space::{Aabb, turn};

/// Gravity that is weaker than this, in m/s², has no direction to align with.
const MIN_ALIGNABLE_GRAVITY: f32 = 1e-4;
/// With no feather, this many degrees keep an angle of exactly `within` aligned, whatever the rounding.
const ALIGNMENT_TOLERANCE_DEGREES: f32 = 1e-3;
/// With no blend, distances that differ by at most this fraction tie, so that rounding picks no winner.
pub(super) const TIE_FRACTION: f64 = 1e-6;
/// The floor under a distance in a `weighted` tier, in metres. It keeps the weight finite on the ground.
pub(super) const MIN_WEIGHTED_DISTANCE: f32 = 0.01;
/// Pulls have cancelled, leaving only rounding error, unless their sum is over this fraction of their lengths.
const CANCELLATION_FRACTION: f64 = 1e-6;
/// The most candidates that a `nearest` tier holds on the stack. With more, it searches a second time.
const MAX_CANDIDATES: usize = 8;

/// The combined result of some tiers.
#[derive(Clone, Copy, Default)]
pub(super) struct Accumulated {
    pub(super) gravity: Vec3,
    pub(super) presence: f32,
    /// The greatest exclusion of the sources that have a share.
    pub(super) exclusion: f32,
}

/// The factors in a source's proposal, `keep · below + take · pull`.
#[derive(Clone, Copy)]
pub(super) struct MergeFactors<T> {
    pub(super) keep: T,
    pub(super) take: T,
}

impl Accumulated {
    /// Returns the factors with which a source merges with this gravity.
    #[inline]
    pub(super) fn merge_factors(
        &self,
        merge: Merge,
        pull: Vec3,
        presence: f32,
    ) -> MergeFactors<f32> {
        match merge {
            Merge::Add => MergeFactors {
                keep: 1.0,
                take: 1.0,
            },
            Merge::Override { within, feather } => MergeFactors {
                keep: 1.0 - self.alignment(pull, within, feather) * presence,
                take: 1.0,
            },
            Merge::Defer { within, feather } => MergeFactors {
                keep: 1.0,
                take: 1.0 - self.alignment(pull, within, feather) * self.presence,
            },
        }
    }

    /// Returns one if `pull` is `within` so many degrees of this gravity, falling to zero over `feather` more.
    fn alignment(&self, pull: Vec3, within: f32, feather: f32) -> f32 {
        if self.gravity.length() < MIN_ALIGNABLE_GRAVITY {
            return 0.0;
        }
        let excess = turn::angle(pull, self.gravity).to_degrees() - within;
        let tolerance = if feather > 0.0 {
            0.0
        } else {
            ALIGNMENT_TOLERANCE_DEGREES
        };
        if excess <= tolerance {
            1.0
        } else {
            (1.0 - excess / feather).max(0.0)
        }
    }
}

/// Weighted sums over a tier's proposals. They are `f64`, since weights can exceed the range of `f32`.
#[derive(Default)]
struct WeightedSums {
    weight: f64,
    gravity: DVec3,
    length: f64,
    presence: f64,
    keep: f64,
    max_exclusion: f32,
}

impl WeightedSums {
    #[inline]
    fn add(
        &mut self,
        below: &Accumulated,
        slot: u32,
        pull: &Pull,
        weight: f64,
        observer: &mut impl Observer,
    ) {
        if weight <= 0.0 {
            return;
        }
        let MergeFactors { keep, take } =
            below.merge_factors(pull.merge, pull.gravity, pull.merge_presence());
        let proposal = below.gravity * keep + pull.gravity * take;

        self.weight += weight;
        self.gravity += proposal.as_dvec3() * weight;
        self.length += f64::from(proposal.length()) * weight;
        self.presence += f64::from(pull.merge_presence()) * weight;
        self.keep += f64::from(keep) * weight;
        self.max_exclusion = self.max_exclusion.max(pull.exclusion);
        observer.add_source(slot, pull, weight * f64::from(take));
    }

    /// Returns the weighted mean, or `None` if no source has any weight.
    ///
    /// For a `weighted` tier, the mean is stretched to the mean of the proposals' lengths.
    fn mean(&self, combine: Combine, observer: &mut impl Observer) -> Option<Accumulated> {
        if self.weight.is_nan() || self.weight <= 0.0 {
            return None;
        }
        let length = self.gravity.length();
        let stretch = if combine != Combine::Weighted {
            1.0
        } else if length > self.length * CANCELLATION_FRACTION {
            self.length / length
        } else {
            0.0
        };
        let scale = stretch / self.weight;
        observer.end_tier(self.keep * scale, scale);
        Some(Accumulated {
            gravity: (self.gravity * scale).as_vec3(),
            presence: (self.presence / self.weight) as f32,
            exclusion: self.max_exclusion,
        })
    }
}

/// Returns the combined gravity of `tiers`, or `None` if no source takes part.
pub(super) fn combine_tiers(
    field: &Field,
    tiers: &[TierIndex],
    query: &Query<'_>,
    observer: &mut impl Observer,
) -> Option<Accumulated> {
    let pull_of = |slot: u32| field.prepared(slot)?.pull(query);
    let mut accumulated: Option<Accumulated> = None;
    for index in tiers {
        let below = accumulated.unwrap_or_default();
        let tier = match index.tier.combine {
            Combine::Nearest | Combine::Weighted => {
                weighted_mean(index, query.point, pull_of, &below, observer)
            }
            Combine::Sum => sum(index, query.point, pull_of, &below, observer),
        };
        if let Some(tier) = tier {
            accumulated = Some(Accumulated {
                gravity: tier.gravity,
                presence: tier.presence.max(below.presence),
                exclusion: tier.exclusion.max(below.exclusion),
            });
        }
    }
    accumulated
}

/// Combines a `nearest` or `weighted` tier.
///
/// A faint source keeps its weight times its exclusion. It releases the rest to the sources that
/// are not faint, in the shares that they would have without it.
#[inline]
fn weighted_mean(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    below: &Accumulated,
    observer: &mut impl Observer,
) -> Option<Accumulated> {
    let mut sums = WeightedSums::default();
    let mut released = 0.0;
    visit_weights(index, point, &pull_of, |slot, pull, weight| {
        let exclusion = f64::from(pull.exclusion);
        sums.add(below, slot, pull, weight * exclusion, observer);
        released += weight * (1.0 - exclusion);
    });

    if released > 0.0 {
        let unless_faint = |slot: u32| pull_of(slot).filter(|pull| pull.exclusion == 1.0);
        let mut total = 0.0;
        visit_weights(index, point, unless_faint, |_, _, weight| total += weight);
        if total > 0.0 {
            visit_weights(index, point, unless_faint, |slot, pull, weight| {
                sums.add(below, slot, pull, weight / total * released, observer);
            });
        }
    }
    sums.mean(index.tier.combine, observer)
}

/// Visits the slot, the pull and the weight of each source that may have a share.
#[inline]
fn visit_weights(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    mut visit: impl FnMut(u32, &Pull, f64),
) {
    if index.tier.combine == Combine::Nearest {
        return visit_nearest_weights(index, point, pull_of, visit);
    }
    index.visit_in_reach(
        |bounds| bounds.distance(point),
        |slot| {
            if let Some(pull) = pull_of(slot) {
                let distance = f64::from(pull.distance().max(MIN_WEIGHTED_DISTANCE));
                let weight = f64::from(pull.effective_mass) / square(distance);
                visit(slot, &pull, weight);
            }
        },
    );
}

/// Visits the weights of a `nearest` tier.
///
/// A source's score is its distance over its effective mass, and the lowest score wins.
#[inline]
fn visit_nearest_weights(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    mut visit: impl FnMut(u32, &Pull, f64),
) {
    let distance_to = |bounds: &Aabb| bounds.distance(point);
    let blend = f64::from(index.tier.blend);
    let weight = |pull: &Pull, best_score: f64| nearest_weight(pull, best_score, blend);

    // Weights depend on the best score, so the sources that may have one wait here until it is known.
    let mut candidates = ArrayVec::<(u32, Pull), MAX_CANDIDATES>::new();
    let mut has_overflowed = false;
    let mut best_score = f64::INFINITY;
    index.visit_nearest(distance_to, |slot| {
        if let Some(pull) = pull_of(slot) {
            let score = f64::from(pull.distance()) / f64::from(pull.effective_mass);
            best_score = best_score.min(score);
            if candidates.is_full() {
                candidates.retain(|(_, candidate)| weight(candidate, best_score) > 0.0);
            }
            if weight(&pull, best_score) > 0.0 && candidates.try_push((slot, pull)).is_err() {
                has_overflowed = true;
            }
        }
        best_score as f32
    });

    if has_overflowed {
        index.visit_nearest(distance_to, |slot| {
            if let Some(pull) = pull_of(slot) {
                visit(slot, &pull, weight(&pull, best_score));
            }
            best_score as f32
        });
    } else {
        for (slot, pull) in &candidates {
            visit(*slot, pull, weight(pull, best_score));
        }
    }
}

/// Returns a source's weight in a `nearest` tier. It falls to zero once the source is `blend` metres
/// farther away than it would have to be to tie with the best score.
#[inline]
fn nearest_weight(pull: &Pull, best_score: f64, blend: f64) -> f64 {
    let distance = f64::from(pull.distance());
    let excess = (distance - f64::from(pull.effective_mass) * best_score).max(0.0);
    if blend > 0.0 {
        f64::from(pull.presence) * square((1.0 - excess / blend).max(0.0))
    } else if excess <= distance * TIE_FRACTION {
        1.0
    } else {
        0.0
    }
}

/// Combines a `sum` tier.
fn sum(
    index: &TierIndex,
    point: Vec3,
    pull_of: impl Fn(u32) -> Option<Pull>,
    below: &Accumulated,
    observer: &mut impl Observer,
) -> Option<Accumulated> {
    let mut added = Vec3::ZERO;
    let mut min_keep = 1.0_f32;
    let mut presence = 0.0_f32;
    let mut exclusion = 0.0_f32;
    index.visit_in_reach(
        |bounds| bounds.distance(point),
        |slot| {
            if let Some(pull) = pull_of(slot) {
                let MergeFactors { keep, take } =
                    below.merge_factors(pull.merge, pull.gravity, pull.merge_presence());
                added += pull.gravity * take;
                min_keep = min_keep.min(keep);
                presence = presence.max(pull.merge_presence());
                exclusion = exclusion.max(pull.exclusion);
                observer.add_source(slot, &pull, f64::from(take));
            }
        },
    );
    if exclusion <= 0.0 {
        return None;
    }

    observer.end_tier(f64::from(min_keep), 1.0);
    Some(Accumulated {
        gravity: below.gravity * min_keep + added,
        presence,
        exclusion,
    })
}

/// Squares `value`. `powi` may round differently from one platform to the next.
fn square(value: f64) -> f64 {
    value * value
}
