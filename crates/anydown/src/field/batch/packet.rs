//! Evaluates the field for a packet of neighbouring points.
//!
//! This mirrors `field::evaluate` and `field::combine`, in `f32`. A lane that `f32` cannot get right
//! is set to NaN, and falls back to the scalar query.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::MAX_COORDINATE;
use super::lanes::{Floats, LANES, Mask, Vectors, active_lanes, splat};
use super::pulls::Pulls;
use crate::field::combine::{self, MIN_WEIGHTED_DISTANCE, MergeFactors, TIE_FRACTION};
use crate::field::index::{CULLING_SHRINK, TierIndex};
use crate::field::{Combine, Field, IndexedArea, Merge, Query};
use crate::space::Aabb;

/// A lane falls back unless the sum of its weights is above this, where `f32` is still accurate.
const MIN_TOTAL_WEIGHT: f32 = 1e-12;
/// A lane falls back unless the sum of its weights is below this, where `f32` is still accurate.
const MAX_TOTAL_WEIGHT: f32 = 1e12;
/// A lane falls back unless the sum of its pulls is over this fraction of their lengths. Where they
/// nearly cancel, rounding would choose the direction.
const CANCELLATION_FRACTION: f32 = 0.02;

/// The state that is shared by all the packets of a chunk.
pub(super) struct Evaluator<'a, S: Simd> {
    simd: S,
    field: &'a Field,
    /// The time and the channel. Its point is not used.
    query: Query<'a>,
    /// The world bounds of each area at that time.
    area_bounds: &'a [Aabb],
    /// A scratch buffer for the sources of a `nearest` tier that may have a weight.
    candidates: Vec<Pulls<S>>,
}

#[derive(Clone, Copy)]
struct Packet<S: Simd> {
    points: Vectors<S>,
    bounds: Aabb,
    /// The lanes whose results are needed.
    active: Mask<S>,
}

/// The combined result of some tiers. It is zero in a lane where no source has taken part.
#[derive(Clone, Copy)]
struct Accumulated<S: Simd> {
    gravity: Vectors<S>,
    presence: Floats<S>,
}

impl<S: Simd> Accumulated<S> {
    /// Returns the factors with which a source merges with this gravity, in the `active` lanes.
    #[inline(always)]
    fn merge_factors(&self, simd: S, pulls: &Pulls<S>, active: Mask<S>) -> MergeFactors<Floats<S>> {
        let mut keep = splat(simd, 1.0);
        let mut take = splat(simd, 1.0);
        if pulls.merge != Merge::Add {
            for lane in active_lanes(active & self.presence.simd_gt(0.0)) {
                let below = combine::Accumulated {
                    gravity: self.gravity.lane(lane),
                    presence: self.presence[lane],
                    exclusion: 1.0,
                };
                let factors = below.merge_factors(
                    pulls.merge,
                    pulls.gravity.lane(lane),
                    pulls.presence[lane],
                );
                keep[lane] = factors.keep;
                take[lane] = factors.take;
            }
        }
        MergeFactors { keep, take }
    }
}

/// Weighted sums over a tier's proposals.
struct WeightedSums<S: Simd> {
    weight: Floats<S>,
    gravity: Vectors<S>,
    length: Floats<S>,
    presence: Floats<S>,
    /// The lanes in which some source takes part.
    has_source: Mask<S>,
}

impl<S: Simd> WeightedSums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        Self {
            weight: zero,
            gravity: Vectors::splat(simd, Vec3::ZERO),
            length: zero,
            presence: zero,
            has_source: Mask::splat(simd, false),
        }
    }

    /// Adds a source to every sum but `length`, and returns its proposal.
    #[inline(always)]
    fn add(
        &mut self,
        simd: S,
        below: &Accumulated<S>,
        pulls: &Pulls<S>,
        weight: Floats<S>,
    ) -> Vectors<S> {
        let MergeFactors { keep, take } = below.merge_factors(simd, pulls, weight.simd_gt(0.0));
        let proposal = below.gravity * keep + pulls.gravity * take;
        self.weight += weight;
        self.gravity = self.gravity + proposal * weight;
        self.presence = pulls.presence.mul_add(weight, self.presence);
        self.has_source |= pulls.takes_part();
        proposal
    }

    /// Returns the weighted mean times `stretch`. Its gravity is NaN where the weights are out of range.
    #[inline(always)]
    fn mean(&self, simd: S, below: &Accumulated<S>, stretch: Floats<S>) -> Accumulated<S> {
        let one = splat(simd, 1.0);
        let is_accurate =
            self.weight.simd_gt(MIN_TOTAL_WEIGHT) & self.weight.simd_lt(MAX_TOTAL_WEIGHT);
        let reciprocal = is_accurate.select(one / self.weight, splat(simd, f32::NAN));
        let gravity = self.gravity * (reciprocal * stretch);

        // A lane that falls back has full presence, so that its NaN reaches the result.
        let presence = is_accurate.select(self.presence * reciprocal, one);
        let presence = self.has_source.select(presence, splat(simd, 0.0));
        Accumulated {
            gravity: Vectors::select(self.has_source, gravity, below.gravity),
            presence: presence.max(below.presence),
        }
    }
}

impl<'a, S: Simd> Evaluator<'a, S> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        field: &'a Field,
        query: Query<'a>,
        area_bounds: &'a [Aabb],
    ) -> Self {
        Self {
            simd,
            field,
            query,
            area_bounds,
            candidates: Vec::new(),
        }
    }

    /// Replaces each point of `packets` with the gravity there.
    #[inline(always)]
    pub(super) fn evaluate_in_place(&mut self, packets: &mut [[[f32; LANES]; 3]]) {
        for packet in packets {
            let points = Vectors::load(self.simd, packet);
            let is_in_range =
                self.query.time.is_finite() && points.length().simd_lt(MAX_COORDINATE).all_true();
            let mut gravity = if is_in_range {
                self.evaluate(points)
            } else {
                Vectors::splat(self.simd, Vec3::NAN)
            };

            let is_finite = (gravity.x + gravity.y + gravity.z).is_finite();
            if is_finite.any_false() {
                for lane in active_lanes(!is_finite) {
                    let query = Query {
                        point: points.lane(lane),
                        ..self.query
                    };
                    gravity.set_lane(lane, self.field.evaluate(query, &mut ()));
                }
            }
            *packet = gravity.to_arrays();
        }
    }

    /// Returns the gravity at `points`, with NaN in the lanes that must fall back.
    #[inline(always)]
    fn evaluate(&mut self, points: Vectors<S>) -> Vectors<S> {
        let simd = self.simd;
        let field = self.field;
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let bounds = points.bounds();

        let mut gravity = Vectors::splat(simd, Vec3::ZERO);
        let mut remaining = one;
        for (IndexedArea { area, tiers }, area_bounds) in field.areas.iter().zip(self.area_bounds) {
            let always_yields = area.yields && tiers.is_empty();
            if always_yields || !area_bounds.overlaps(&bounds) {
                continue;
            }
            let mut weight = zero;
            for lane in active_lanes(remaining.simd_gt(0.0)) {
                weight[lane] = area
                    .weight(&Query {
                        point: points.lane(lane),
                        ..self.query
                    })
                    .unwrap_or(0.0);
            }
            let active = weight.simd_gt(0.0);
            if !active.any_true() {
                continue;
            }

            let packet = Packet {
                points,
                bounds,
                active,
            };
            let in_area = self.combine_tiers(tiers, &packet);
            if area.yields {
                weight = in_area.presence.simd_gt(0.0).select(weight, zero);
            }
            let with_area = gravity + in_area.gravity * (remaining * weight);
            gravity = Vectors::select(active, with_area, gravity);
            remaining *= one - weight;
        }

        let active = remaining.simd_gt(0.0);
        if !active.any_true() {
            return gravity;
        }
        let packet = Packet {
            points,
            bounds,
            active,
        };
        let global = self.combine_tiers(&field.global_tiers, &packet);
        let ambient = Vectors::splat(simd, field.ambient);
        let outside_areas = Vectors::select(global.presence.simd_gt(0.0), global.gravity, ambient);
        Vectors::select(active, gravity + outside_areas * remaining, gravity)
    }

    #[inline(always)]
    fn combine_tiers(&mut self, tiers: &[TierIndex], packet: &Packet<S>) -> Accumulated<S> {
        let mut accumulated = Accumulated {
            gravity: Vectors::splat(self.simd, Vec3::ZERO),
            presence: splat(self.simd, 0.0),
        };
        for index in tiers {
            accumulated = match index.tier.combine {
                Combine::Nearest => self.nearest(index, packet, &accumulated),
                Combine::Weighted => self.weighted(index, packet, &accumulated),
                Combine::Sum => self.sum(index, packet, &accumulated),
            };
        }
        accumulated
    }

    /// Combines a `nearest` tier.
    #[inline(always)]
    fn nearest(
        &mut self,
        index: &TierIndex,
        packet: &Packet<S>,
        below: &Accumulated<S>,
    ) -> Accumulated<S> {
        let simd = self.simd;
        let zero = splat(simd, 0.0);
        let one = splat(simd, 1.0);
        let blend = index.tier.blend;
        let best_score = self.gather_candidates(index, packet);

        let mut sums = WeightedSums::new(simd);
        for pulls in &self.candidates {
            let excess = (pulls.distance - pulls.effective_mass() * best_score).max(0.0);
            let weight = if blend > 0.0 {
                let closeness = (one - excess * (1.0 / blend)).max(0.0);
                pulls.presence * closeness * closeness
            } else {
                let is_tied = excess.simd_le(pulls.distance * TIE_FRACTION as f32);
                is_tied.select(one, zero)
            };
            sums.add(simd, below, pulls, pulls.takes_part().select(weight, zero));
        }
        sums.mean(simd, below, one)
    }

    /// Fills `candidates` for a `nearest` tier, and returns the lowest distance over effective mass.
    #[inline(always)]
    fn gather_candidates(&mut self, index: &TierIndex, packet: &Packet<S>) -> Floats<S> {
        let simd = self.simd;
        let blend = index.tier.blend;
        // An inactive lane has a negative score, so that it never widens the search.
        let mut best_score = packet
            .active
            .select(splat(simd, f32::INFINITY), splat(simd, -1.0));

        self.candidates.clear();
        index.visit_nearest(
            |bounds| bounds.distance_to(&packet.bounds),
            |slot| {
                let Some(prepared) = self.field.prepared(slot) else {
                    return f32::INFINITY;
                };
                // The traversal may not be inlined, so this enables the instruction set again.
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let influence = &prepared.influence;
                        let distance = packet.points.distance_to(simd, &influence.bounds);
                        let is_in_reach = distance.simd_le(influence.reach);
                        let may_have_weight = (distance * CULLING_SHRINK - blend)
                            .simd_le(best_score * influence.mass);
                        let active = packet.active & is_in_reach & may_have_weight;
                        if active.any_true() {
                            let pulls =
                                Pulls::new(simd, prepared, packet.points, active, &self.query);
                            let score = pulls.distance / pulls.effective_mass();
                            best_score =
                                pulls.takes_part().select(best_score.min(score), best_score);
                            self.candidates.push(pulls);
                        }
                        best_score.reduce_max()
                    },
                )
            },
        );
        best_score
    }

    /// Combines a `weighted` tier.
    #[inline(always)]
    fn weighted(
        &self,
        index: &TierIndex,
        packet: &Packet<S>,
        below: &Accumulated<S>,
    ) -> Accumulated<S> {
        let simd = self.simd;
        let mut sums = WeightedSums::new(simd);
        self.visit_pulls(
            index,
            packet,
            #[inline(always)]
            |pulls| {
                let distance = pulls.distance.max(MIN_WEIGHTED_DISTANCE);
                let weight = pulls.effective_mass() / (distance * distance);
                let proposal = sums.add(simd, below, pulls, weight);
                sums.length = proposal.length().mul_add(weight, sums.length);
            },
        );

        let length = sums.gravity.length();
        let has_direction = length.simd_gt(sums.length * CANCELLATION_FRACTION);
        let stretch = has_direction.select(sums.length / length, splat(simd, f32::NAN));
        let stretch = sums.length.simd_gt(0.0).select(stretch, splat(simd, 0.0));
        sums.mean(simd, below, stretch)
    }

    /// Combines a `sum` tier.
    #[inline(always)]
    fn sum(&self, index: &TierIndex, packet: &Packet<S>, below: &Accumulated<S>) -> Accumulated<S> {
        let simd = self.simd;
        let mut added = Vectors::splat(simd, Vec3::ZERO);
        let mut presence = splat(simd, 0.0);
        let mut min_keep = splat(simd, 1.0);
        self.visit_pulls(
            index,
            packet,
            #[inline(always)]
            |pulls| {
                let MergeFactors { keep, take } =
                    below.merge_factors(simd, pulls, pulls.takes_part());
                added = added + pulls.gravity * take;
                presence = presence.max(pulls.presence);
                min_keep = min_keep.min(keep);
            },
        );
        Accumulated {
            gravity: below.gravity * min_keep + added,
            presence: presence.max(below.presence),
        }
    }

    /// Visits the pulls of each source of a tier that may reach the packet.
    #[inline(always)]
    fn visit_pulls(&self, index: &TierIndex, packet: &Packet<S>, mut visit: impl FnMut(&Pulls<S>)) {
        let simd = self.simd;
        index.visit_in_reach(
            |bounds| bounds.distance_to(&packet.bounds),
            |slot| {
                let Some(prepared) = self.field.prepared(slot) else {
                    return;
                };
                // The traversal may not be inlined, so this enables the instruction set again.
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let influence = &prepared.influence;
                        let distance = packet.points.distance_to(simd, &influence.bounds);
                        let active = packet.active & distance.simd_le(influence.reach);
                        let pulls = Pulls::new(simd, prepared, packet.points, active, &self.query);
                        visit(&pulls);
                    },
                );
            },
        );
    }
}
