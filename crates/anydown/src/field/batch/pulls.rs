//! The pull of one source at each point of a packet. It mirrors `field::prepared`.

use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};

use super::distance::{Distances, measure};
use super::lanes::{Floats, LANES, Mask, Vectors, active_lanes, splat};
use crate::field::prepared::PreparedSource;
use crate::field::profile::{MAX_MAGNITUDE, Profile};
use crate::field::{Falloff, Merge, Query};
use crate::shape::Shape;

/// A source's pull in each lane. Every value is zero in a lane where the source takes no part.
#[derive(Clone, Copy)]
pub(super) struct Pulls<S: Simd> {
    pub(super) gravity: Vectors<S>,
    /// The height above the ground in metres, or zero under it.
    pub(super) distance: Floats<S>,
    pub(super) presence: Floats<S>,
    mass: f32,
    pub(super) merge: Merge,
}

impl<S: Simd> Pulls<S> {
    /// Computes the pulls at `points`, at the time and on the channel of `query`.
    ///
    /// Only the lanes that are set in `active` are sure to be right.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        prepared: &PreparedSource,
        points: Vectors<S>,
        active: Mask<S>,
        query: &Query<'_>,
    ) -> Self {
        let source = &prepared.source;
        let mut pulls = Self {
            gravity: Vectors::splat(simd, Vec3::ZERO),
            distance: splat(simd, 0.0),
            presence: splat(simd, 0.0),
            mass: source.mass,
            merge: source.merge,
        };
        let Some(pose) = prepared.active_pose(query) else {
            return pulls;
        };
        if prepared.exclusion < 1.0 {
            // Only the scalar query handles a faint source. NaN sends each lane there.
            pulls.gravity = Vectors::splat(simd, Vec3::NAN);
            pulls.presence = splat(simd, 1.0);
            return pulls;
        }

        let rotation = Mat3::from_quat(pose.rotation);
        let mut local = (points - Vectors::splat(simd, pose.position)).inverse_rotated(&rotation);
        if matches!(source.shape, Shape::Mesh(_)) {
            // Rounding can tip the choice between two faces, so it must match the scalar query's.
            for lane in 0..LANES {
                local.set_lane(lane, pose.to_local(points.lane(lane)));
            }
        }

        if source.bounds.is_none()
            && source.smoothing == 0.0
            && prepared.spin.is_none()
            && let Some(surface) = measure(simd, &source.shape, local)
        {
            pulls.set_from_surface(simd, prepared, &rotation, surface);
        } else {
            for lane in active_lanes(active) {
                let point = points.lane(lane);
                let pull = prepared
                    .pull(&Query { point, ..*query })
                    .unwrap_or_default();
                pulls.gravity.set_lane(lane, pull.gravity);
                pulls.distance[lane] = pull.distance();
                pulls.presence[lane] = pull.presence;
            }
        }
        pulls
    }

    /// Sets the pulls from the signed distances to the source's shape, which are in its own frame.
    #[inline(always)]
    fn set_from_surface(
        &mut self,
        simd: S,
        prepared: &PreparedSource,
        rotation: &Mat3,
        surface: Distances<S>,
    ) {
        let source = &prepared.source;
        let up_sign = if source.inside { -1.0 } else { 1.0 };
        let height = surface.distance * up_sign - source.offset;
        self.distance = height.max(0.0);

        let is_above = height.simd_ge(0.0);
        let mut magnitude = magnitudes(simd, &prepared.above, height);
        if is_above.any_false() {
            magnitude = is_above.select(magnitude, magnitudes(simd, &prepared.below, -height));
        }

        let strength_sign = source.strength.signum();
        self.gravity = match source.direction {
            Some(fixed) => {
                Vectors::splat(simd, *rotation * fixed.normalize() * strength_sign) * magnitude
            }
            None => {
                let world_normal = surface.normal.inverse_rotated(&rotation.transpose());
                world_normal * (magnitude * (-up_sign * strength_sign))
            }
        };
        self.presence = if source.always_present {
            splat(simd, 1.0)
        } else {
            (magnitude / source.strength.abs().max(f32::MIN_POSITIVE)).min(1.0)
        };
    }

    #[inline(always)]
    pub(super) fn takes_part(&self) -> Mask<S> {
        self.presence.simd_gt(0.0)
    }

    #[inline(always)]
    pub(super) fn effective_mass(&self) -> Floats<S> {
        self.presence * self.mass
    }
}

/// Returns the magnitude of `profile` at each `distance` from the ground.
#[inline(always)]
fn magnitudes<S: Simd>(simd: S, profile: &Profile, distance: Floats<S>) -> Floats<S> {
    // The layers go from the outermost in, so that each lane ends with the first that contains it.
    let mut magnitudes = splat(simd, 0.0);
    for prepared in profile.layers.iter().rev() {
        let layer = &prepared.layer;
        let rise = (distance - prepared.start) * (layer.factor * profile.side.sign());
        let magnitude = match layer.falloff {
            Falloff::Constant => splat(simd, prepared.start_magnitude * layer.factor),
            Falloff::Linear => (splat(simd, prepared.start_magnitude) - rise).max(0.0),
            Falloff::Inverse | Falloff::InverseSquare => {
                let radius = rise + prepared.start_radius;
                let mut ratio = splat(simd, prepared.start_radius) / radius;
                if layer.falloff == Falloff::InverseSquare {
                    ratio = ratio * ratio;
                }
                radius
                    .simd_gt(0.0)
                    .select(ratio * prepared.start_magnitude, splat(simd, MAX_MAGNITUDE))
            }
        };
        magnitudes = distance.simd_le(prepared.end).select(magnitude, magnitudes);
    }
    magnitudes.min(MAX_MAGNITUDE)
}
