//! Areas and tiers for sixteen points that are close together. It follows `Field::answer` and
//! `tier`, in `f32`. A lane whose weights do not fit in that is left to the single query.

use fearless_simd::prelude::*;

use super::lanes::{Mask, Reals, Vectors, all};
use super::pulls::{Pulls, each_lane};
use crate::field::index::TierIndex;
use crate::field::tier::{self, TIE};
use crate::field::{Combine, Field, Merge, Query};
use crate::space::Aabb;

/// Sums of weights outside these are not trusted.
const TRUSTED: (f32, f32) = (1e-12, 1e12);

/// What stays the same from one packet to the next.
pub(super) struct Work<'a, S: Simd> {
    pub(super) simd: S,
    pub(super) field: &'a Field,
    /// With the time and the channel.
    pub(super) query: Query<'a>,
    /// Where each area is then.
    pub(super) areas: &'a [Aabb],
    pub(super) rivals: Vec<Pulls<S>>,
}

#[derive(Clone, Copy)]
struct Packet<S: Simd> {
    points: Vectors<S>,
    bounds: Aabb,
    wanted: Mask<S>,
}

/// The gravity of the tiers so far. Where no source has taken part, both are zero.
#[derive(Clone, Copy)]
struct Carried<S: Simd> {
    gravity: Vectors<S>,
    presence: Reals<S>,
}

struct Mix<S: Simd> {
    weight: Reals<S>,
    gravity: Vectors<S>,
    length: Reals<S>,
    presence: Reals<S>,
    has_any: Mask<S>,
}

impl<S: Simd> Carried<S> {
    /// How much of this a source keeps, and how much of its own pull it takes.
    #[inline(always)]
    fn keep_and_take(&self, simd: S, pulls: &Pulls<S>, wanted: Mask<S>) -> (Reals<S>, Reals<S>) {
        let (mut keep, mut take) = (all(simd, 1.0), all(simd, 1.0));
        if pulls.merge != Merge::Add {
            for lane in each_lane(wanted & self.presence.simd_gt(0.0)) {
                let below = tier::Carried {
                    gravity: self.gravity.lane(lane),
                    presence: self.presence[lane],
                    grip: 1.0,
                };
                (keep[lane], take[lane]) = below.keep_and_take(
                    pulls.merge,
                    pulls.gravity.lane(lane),
                    pulls.presence[lane],
                );
            }
        }
        (keep, take)
    }
}

impl<S: Simd> Mix<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = all(simd, 0.0);
        Self {
            weight: zero,
            gravity: Vectors([zero; 3]),
            length: zero,
            presence: zero,
            has_any: Mask::splat(simd, false),
        }
    }

    /// Returns the pull as it is merged with what is below.
    #[inline(always)]
    fn add(
        &mut self,
        simd: S,
        below: &Carried<S>,
        pulls: &Pulls<S>,
        weight: Reals<S>,
    ) -> Vectors<S> {
        let (keep, take) = below.keep_and_take(simd, pulls, weight.simd_gt(0.0));
        let merged = below.gravity * keep + pulls.gravity * take;
        (self.weight, self.gravity) = (self.weight + weight, self.gravity + merged * weight);
        (self.presence, self.has_any) = (
            pulls.presence.mul_add(weight, self.presence),
            self.has_any | pulls.takes_part(),
        );
        merged
    }

    /// The mean, times `scale`. It is not a number where it is not trusted.
    #[inline(always)]
    fn finish(&self, simd: S, below: &Carried<S>, scale: Reals<S>) -> Carried<S> {
        let is_trusted = self.weight.simd_gt(TRUSTED.0) & self.weight.simd_lt(TRUSTED.1);
        let inverse = is_trusted.select(all(simd, 1.0) / self.weight, all(simd, f32::NAN));
        let presence = (self.has_any & is_trusted).select(
            self.presence * inverse,
            self.has_any.select(all(simd, 1.0), all(simd, 0.0)),
        );
        Carried {
            gravity: (self.gravity * (inverse * scale)).or(self.has_any, below.gravity),
            presence: presence.max(below.presence),
        }
    }
}

impl<S: Simd> Work<'_, S> {
    #[inline(always)]
    fn nearest(&mut self, index: &TierIndex, packet: &Packet<S>, below: &Carried<S>) -> Carried<S> {
        let Self {
            simd,
            field,
            query,
            ref mut rivals,
            ..
        } = *self;
        let blend = index.tier.blend;
        // The least distance for each unit of claim. A lane that is not wanted rules nothing in.
        let mut least = packet
            .wanted
            .select(all(simd, f32::INFINITY), all(simd, -1.0));
        rivals.clear();
        index.in_handover(
            |bounds| bounds.distance_to(&packet.bounds),
            |slot| {
                let Some(prepared) = field.prepared(slot) else {
                    return f32::INFINITY;
                };
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let (extent, distance) = (
                            &prepared.extent,
                            packet.points.distance_to(simd, &prepared.extent.bounds),
                        );
                        let may_matter = packet.wanted
                            & distance.simd_le(extent.reach)
                            & (distance * 0.9999 - blend).simd_le(least * extent.mass);
                        if may_matter.any_true() {
                            let pulls =
                                Pulls::new(simd, prepared, packet.points, may_matter, &query);
                            least = pulls
                                .takes_part()
                                .select(least.min(pulls.distance / pulls.claim()), least);
                            rivals.push(pulls);
                        }
                        least.reduce_max()
                    },
                )
            },
        );
        let (mut mix, zero) = (Mix::new(simd), all(simd, 0.0));
        for pulls in rivals.iter() {
            let excess = (pulls.distance - pulls.claim() * least).max(0.0);
            let nearness = (all(simd, 1.0) - excess * (1.0 / blend)).max(0.0);
            let tie = excess
                .simd_le(pulls.distance * TIE as f32)
                .select(all(simd, 1.0), zero);
            let weight = pulls.takes_part().select(
                if blend > 0.0 {
                    pulls.presence * nearness * nearness
                } else {
                    tie
                },
                zero,
            );
            mix.add(simd, below, pulls, weight);
        }
        mix.finish(simd, below, all(simd, 1.0))
    }

    /// For the two kinds of tier in which every source in reach has a part.
    #[inline(always)]
    fn together(&self, index: &TierIndex, packet: &Packet<S>, below: &Carried<S>) -> Carried<S> {
        let (simd, is_sum, zero) = (
            self.simd,
            index.tier.combine == Combine::Sum,
            all(self.simd, 0.0),
        );
        let (mut mix, mut least_keep) = (Mix::new(simd), all(simd, 1.0));
        index.in_reach(
            |bounds| bounds.distance_to(&packet.bounds),
            |slot| {
                let Some(prepared) = self.field.prepared(slot) else {
                    return;
                };
                simd.vectorize(
                    #[inline(always)]
                    || {
                        let in_reach = packet
                            .points
                            .distance_to(simd, &prepared.extent.bounds)
                            .simd_le(prepared.extent.reach);
                        let pulls = Pulls::new(
                            simd,
                            prepared,
                            packet.points,
                            packet.wanted & in_reach,
                            &self.query,
                        );
                        if is_sum {
                            let (keep, take) =
                                below.keep_and_take(simd, &pulls, pulls.takes_part());
                            (mix.gravity, mix.presence) = (
                                mix.gravity + pulls.gravity * take,
                                mix.presence.max(pulls.presence),
                            );
                            least_keep = least_keep.min(keep);
                        } else {
                            let distance = pulls.distance.max(0.01);
                            let weight = pulls.claim() / (distance * distance);
                            let length = mix.add(simd, below, &pulls, weight).length();
                            mix.length = length.mul_add(weight, mix.length);
                        }
                    },
                )
            },
        );
        if is_sum {
            return Carried {
                gravity: below.gravity * least_keep + mix.gravity,
                presence: mix.presence.max(below.presence),
            };
        }
        // Pulls that nearly cancel leave only rounding to point anywhere.
        let length = mix.gravity.length();
        let stretch = length
            .simd_gt(mix.length * 0.02)
            .select(mix.length / length, all(simd, f32::NAN));
        mix.finish(simd, below, mix.length.simd_gt(0.0).select(stretch, zero))
    }

    #[inline(always)]
    fn run(&mut self, tiers: &[TierIndex], packet: &Packet<S>) -> Carried<S> {
        let zero = all(self.simd, 0.0);
        let mut carried = Carried {
            gravity: Vectors([zero; 3]),
            presence: zero,
        };
        for index in tiers {
            carried = match index.tier.combine {
                Combine::Nearest => self.nearest(index, packet, &carried),
                Combine::Sum | Combine::Weighted => self.together(index, packet, &carried),
            };
        }
        carried
    }

    /// A lane that is not a number must be asked again by itself.
    #[inline(always)]
    pub(super) fn answer(&mut self, points: Vectors<S>) -> Vectors<S> {
        let (simd, field, zero) = (self.simd, self.field, all(self.simd, 0.0));
        let (bounds, mut gravity, mut left) = (points.bounds(), Vectors([zero; 3]), all(simd, 1.0));
        for ((area, tiers), _) in field
            .areas
            .iter()
            .zip(self.areas)
            .filter(|(_, place)| place.overlaps(&bounds))
        {
            let mut hold = zero;
            for lane in each_lane(left.simd_gt(0.0)).filter(|_| !(tiers.is_empty() && area.yields))
            {
                hold[lane] = area
                    .hold(points.lane(lane), self.query.time)
                    .unwrap_or_default();
            }
            let wanted = hold.simd_gt(0.0);
            if wanted.any_true() {
                let found = self.run(
                    tiers,
                    &Packet {
                        points,
                        bounds,
                        wanted,
                    },
                );
                let hold = if area.yields {
                    found.presence.simd_gt(0.0).select(hold, zero)
                } else {
                    hold
                };
                gravity = (gravity + found.gravity * (left * hold)).or(wanted, gravity);
                left *= all(simd, 1.0) - hold;
            }
        }
        let wanted = left.simd_gt(0.0);
        let found = if wanted.any_true() {
            self.run(
                &field.everywhere,
                &Packet {
                    points,
                    bounds,
                    wanted,
                },
            )
        } else {
            return gravity;
        };
        let found = found.gravity.or(
            found.presence.simd_gt(0.0),
            Vectors::splat(simd, field.ambient),
        );
        (gravity + found * left).or(wanted, gravity)
    }
}
