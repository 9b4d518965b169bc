//! The pull of one source at sixteen points.

use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};

use super::lanes::{LANES, Mask, Reals, Vectors, all, measure};
use crate::field::layer::{Falloff, Profile, STRONGEST};
use crate::field::pull::Prepared;
use crate::field::{Merge, Query};
use crate::shape::Shape;

/// In a lane where the source takes no part, all are zero.
#[derive(Clone, Copy)]
pub(super) struct Pulls<S: Simd> {
    pub(super) gravity: Vectors<S>,
    /// The height, or zero under the ground.
    pub(super) distance: Reals<S>,
    pub(super) presence: Reals<S>,
    pub(super) mass: f32,
    pub(super) merge: Merge,
}

/// The index of each lane that `mask` has set.
#[inline(always)]
pub(super) fn each_lane<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let bits = mask.to_bitmask();
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}

#[inline(always)]
fn magnitudes<S: Simd>(simd: S, profile: &Profile, distance: Reals<S>) -> Reals<S> {
    let mut found = all(simd, 0.0);
    for band in profile.bands.iter().rev() {
        let x = (distance - band.start) * (band.layer.factor * profile.side);
        let magnitude = match band.layer.falloff {
            Falloff::Constant => all(simd, band.g0 * band.layer.factor),
            Falloff::Linear => (all(simd, band.g0) - x).max(0.0),
            falloff => {
                let (radius, once) = (x + band.r0, falloff == Falloff::Inverse);
                let ratio = all(simd, band.r0) / radius;
                radius.simd_gt(0.0).select(
                    if once { ratio } else { ratio * ratio } * band.g0,
                    all(simd, STRONGEST),
                )
            }
        };
        found = distance.simd_le(band.end).select(magnitude, found);
    }
    found.min(STRONGEST)
}

impl<S: Simd> Pulls<S> {
    /// Only the lanes that are `wanted` need be right. `query` gives the time and the channel.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        prepared: &Prepared,
        points: Vectors<S>,
        wanted: Mask<S>,
        query: &Query<'_>,
    ) -> Self {
        let (source, zero) = (&prepared.source, all(simd, 0.0));
        let mut pulls = Self {
            gravity: Vectors([zero; 3]),
            distance: zero,
            presence: zero,
            mass: source.mass,
            merge: source.merge,
        };
        let Some(pose) = prepared.pose(query) else {
            return pulls;
        };
        if prepared.grip < 1.0 {
            // Only the single query knows how a faint source lets go. Not a number sends each lane there.
            pulls.gravity = Vectors::splat(simd, Vec3::NAN);
            pulls.presence = all(simd, 1.0);
            return pulls;
        }
        let rotation = Mat3::from_quat(pose.rotation);
        let mut local = (points - Vectors::splat(simd, pose.position)).turned_back(&rotation);
        if matches!(source.shape, Shape::Mesh(_)) {
            // Rounding can tip the choice between two faces, so it must be the single query's.
            (0..LANES).for_each(|lane| local.set_lane(lane, pose.to_local(points.lane(lane))));
        }
        let measured = if source.bounds.is_none() && source.smoothing == 0.0 {
            measure(simd, &source.shape, local)
        } else {
            None
        };
        let Some((distance, normal)) = measured else {
            for lane in each_lane(wanted) {
                let pull = prepared
                    .pull(&Query {
                        point: points.lane(lane),
                        ..*query
                    })
                    .unwrap_or_default();
                pulls.gravity.set_lane(lane, pull.gravity);
                (pulls.distance[lane], pulls.presence[lane]) = (pull.distance(), pull.presence);
            }
            return pulls;
        };
        let side = if source.inside { -1.0 } else { 1.0 };
        let height = distance * side - source.offset;
        let (is_above, mut magnitude) = (
            height.simd_ge(0.0),
            magnitudes(simd, &prepared.above, height),
        );
        if is_above.any_false() {
            magnitude = is_above.select(magnitude, magnitudes(simd, &prepared.below, -height));
        }
        let sign = source.strength.signum();
        pulls.gravity = match source.direction {
            Some(direction) => {
                Vectors::splat(simd, rotation * Vec3::normalize(direction) * sign) * magnitude
            }
            None => normal.turned_back(&rotation.transpose()) * (magnitude * (-side * sign)),
        };
        pulls.distance = height.max(0.0);
        pulls.presence = match source.always_present {
            true => all(simd, 1.0),
            false => (magnitude / source.strength.abs().max(f32::MIN_POSITIVE)).min(1.0),
        };
        pulls
    }

    #[inline(always)]
    pub(super) fn takes_part(&self) -> Mask<S> {
        self.presence.simd_gt(0.0)
    }

    #[inline(always)]
    pub(super) fn claim(&self) -> Reals<S> {
        self.presence * self.mass
    }
}
