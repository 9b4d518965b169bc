//! Steps: what is low enough to walk onto, although the capsule touches it at a steep angle.
//!
//! Whether a contact belongs to a step depends only on the geometry, and never on how far the body
//! has moved in a tick.
//!
//! 1. Find the closest surface to a point a little above the contact. If that is walkable and passes
//!    through the contact, the contact is the top of the step, and a foot has room there.
//! 2. Otherwise the obstacle goes on upward. Repeat from the closest point.
//! 3. The step is refused as soon as that point is more than `step_height` above the footing.

use glam::Vec3;

use super::{GroundContact, GroundProbe};
use crate::collision::{Hit, Ray};
use crate::motion::Ground;
use crate::motion::body::Body;

/// The depth of the shallowest tread, as a fraction of the smaller of the radius and `step_height`.
/// The tread probe is that far above the point that it tests.
const MIN_TREAD_FRACTION: f32 = 1.0 / 3.0;
/// The limit on that depth for a very low `step_height`, in body radii.
const MIN_TREAD_RADII: f32 = 0.05;
/// A point is on a tread if it is within this fraction of the probe's height of the tread's plane.
const ON_TREAD_FRACTION: f32 = 0.02;
/// The distance by which the probe stands off an upright face, as a fraction of its height.
const STAND_OFF_FRACTION: f32 = 0.1;
/// A face is upright if the up component of its normal is under this.
const MAX_UPRIGHT_COSINE: f32 = 0.2;
const MAX_TREAD_PROBES: u32 = 40;

/// A contact can be a riser only if the up component of its normal exceeds this.
const MIN_RISER_COSINE: f32 = -0.1;
/// A step can hold the body up only if the up component of its normal exceeds this.
const MIN_SUPPORT_COSINE: f32 = 0.01;
/// Ground is level if the up component of its normal exceeds this (2°).
const LEVEL_COSINE: f32 = 0.9994;
/// A contact continues the footing's plane if their normals are within this many radians.
const SAME_PLANE_ANGLE: f32 = 2e-4;
/// Two surfaces are parallel if their normals have more than this cosine (5°).
const PARALLEL_COSINE: f32 = 0.996;
/// A character is leaving an edge if it travels away from it at more than this sine.
const MIN_LEAVING_SINE: f32 = 0.005;
/// The amount by which a step may exceed `step_height`, in units of [`Body::slop`].
const HEIGHT_TOLERANCE_SLOPS: f32 = 10.0;

/// The top of a step.
#[derive(Clone, Copy)]
pub(in crate::motion) struct Tread {
    /// The point of the tread's edge that is next to the body.
    pub(in crate::motion) edge: Vec3,
    normal: Vec3,
}

impl GroundProbe {
    /// Returns the top of the step that `hit` belongs to, if the character can walk onto it from its
    /// footing.
    pub(in crate::motion) fn find_step(&self, body: &Body<'_>, hit: &Hit) -> Option<Tread> {
        let footing = self.footing?.ground;
        // On a slope, the foot of the step can be higher than the footing.
        let slope_rise = self.plane_height(&footing, hit.point).max(0.0);
        let max_height = slope_rise + self.max_rise(body) / footing.normal.dot(self.up).max(0.5);
        let top = footing.point + self.up * max_height;
        self.find_tread(body, hit, top)
            .filter(|tread| self.is_low_enough(body, hit, tread, &footing))
    }

    /// Returns the steep contact `hit` as ground, if it belongs to a step.
    ///
    /// A character that is climbing a step or standing on it stays there. One that is coming down
    /// or landing needs other ground at most a step below, so the edge of a cliff does not hold it.
    pub(super) fn find_step_underfoot(&self, body: &Body<'_>, hit: &Hit) -> Option<GroundContact> {
        if hit.normal.dot(self.up) <= MIN_SUPPORT_COSINE {
            return None;
        }
        let outward = self.outward(hit);
        let is_leaving = self.travel.dot(outward) > self.travel.length() * MIN_LEAVING_SINE;
        let tread = if self.footing.is_some() {
            self.find_step(body, hit)?
        } else {
            self.find_tread(body, hit, hit.point + self.up * self.max_rise(body))?
        };
        let is_held = self.footing.is_some() && !is_leaving;
        (is_held || self.has_ground_below(body, hit, &tread))
            .then(|| GroundContact::new(hit, hit.point, tread.normal))
    }

    /// Returns the normal of the plane to move along on the walkable contact `hit`. On an edge that
    /// is the tread's, so that stairs do not toss the velocity up and down.
    pub(super) fn floor_normal(&self, body: &Body<'_>, hit: &Hit) -> Vec3 {
        let continues_footing = (self.footing)
            .is_some_and(|footing| footing.ground.normal.distance(hit.normal) < SAME_PLANE_ANGLE);
        if continues_footing || hit.normal.dot(self.up) > LEVEL_COSINE {
            return hit.normal;
        }
        self.tread_behind_edge(body, hit)
            .map_or(hit.normal, |tread| tread.normal)
    }

    /// Returns whether `hit` is the edge of a step that is too high for the character.
    pub(in crate::motion) fn is_edge_of_high_step(&self, body: &Body<'_>, hit: &Hit) -> bool {
        let Some(GroundContact { ground, .. }) = self.footing else {
            return false;
        };
        let offset = hit.point - ground.point;
        let may_be_high = offset.dot(self.up).max(offset.dot(ground.normal)) > self.max_rise(body);
        may_be_high
            && self
                .tread_behind_edge(body, hit)
                .is_some_and(|tread| !self.is_low_enough(body, hit, &tread, &ground))
    }

    /// Returns the tread, if `hit` is on an edge and not on a face.
    pub(in crate::motion) fn tread_behind_edge(&self, body: &Body<'_>, hit: &Hit) -> Option<Tread> {
        let closest = self.probe_above(body, hit)?;
        self.as_tread(body, hit.point, &closest)
            .filter(|tread| tread.normal.dot(hit.normal) < PARALLEL_COSINE)
    }

    /// Follows the obstacle up from `hit` to a tread that is no higher than the point `top`.
    fn find_tread(&self, body: &Body<'_>, hit: &Hit, top: Vec3) -> Option<Tread> {
        if hit.normal.dot(self.up) <= MIN_RISER_COSINE {
            return None;
        }
        // Beside a wall, the contact can be anywhere along the capsule's side.
        let mut current = *hit;
        let above_center = (hit.point - body.center).dot(self.up);
        if above_center > 0.0 && (hit.point - top).dot(self.up) > 0.0 {
            current.point -= self.up * above_center;
        }
        for _ in 0..MAX_TREAD_PROBES {
            if (current.point - top).dot(self.up) > 0.0 {
                return None;
            }
            let closest = self.probe_above(body, &current)?;
            if let Some(tread) = self.as_tread(body, current.point, &closest) {
                return Some(tread);
            }
            if (closest.point - current.point).dot(self.up) <= body.slop() {
                return None;
            }
            current = closest;
        }
        None
    }

    /// Returns the surface that is closest to a point a little above `hit`.
    fn probe_above(&self, body: &Body<'_>, hit: &Hit) -> Option<Hit> {
        let height = self.probe_height(body);
        let mut center = hit.point + self.up * height;
        // A point on an upright face would have no reliable direction from it.
        if hit.normal.dot(self.up) < MAX_UPRIGHT_COSINE {
            center += self.outward(hit) * (height * STAND_OFF_FRACTION);
        }
        let mut probe = body.sphere_at(center, height * 0.5);
        probe.update_contacts_within(height * (0.5 + STAND_OFF_FRACTION));
        probe.contacts.first().copied()
    }

    /// Returns the tread whose edge is at `edge`, if the surface that is `closest` above it is one.
    fn as_tread(&self, body: &Body<'_>, edge: Vec3, closest: &Hit) -> Option<Tread> {
        let tolerance = self.probe_height(body) * ON_TREAD_FRACTION + body.slop();
        let offset = closest.point - edge;
        if !self.is_walkable(closest.normal) || offset.dot(closest.normal).abs() > tolerance {
            return None;
        }
        let is_crest = offset.length() <= tolerance;
        let normal = if is_crest { self.up } else { closest.normal };
        Some(Tread { edge, normal })
    }

    /// Returns whether `tread` is at most a step above the foot of its riser.
    fn is_low_enough(&self, body: &Body<'_>, hit: &Hit, tread: &Tread, footing: &Ground) -> bool {
        let mut rise = (tread.edge - footing.point).dot(self.up);
        if footing.normal.dot(self.up) < LEVEL_COSINE {
            rise -= self.slope_rise(body, hit, footing);
            // A kerb that is parallel to the slope is measured at right angles to it.
            if tread.normal.dot(footing.normal) > PARALLEL_COSINE {
                rise *= footing.normal.dot(self.up);
            }
        }
        rise <= self.max_rise(body)
    }

    /// Returns how far the sloping footing rises on its way to the foot of the step at `hit`. It is
    /// negative downhill. The slope may end before the step, so a raycast confirms it.
    fn slope_rise(&self, body: &Body<'_>, hit: &Hit, footing: &Ground) -> f32 {
        let plane_height = self.plane_height(footing, hit.point);
        let origin = hit.point + self.outward(hit) * (self.probe_height(body) * STAND_OFF_FRACTION);
        let length = self.step_height + body.radius * 2.0;
        match self.raycast_walkable_ground(body, origin, length) {
            Some(foot) if foot.normal.dot(footing.normal) > PARALLEL_COSINE => plane_height,
            Some(foot) => (foot.point - footing.point)
                .dot(self.up)
                .clamp(0.0, plane_height.max(0.0)),
            None => 0.0,
        }
    }

    /// Returns whether there is ground within a step of `tread`: at the foot of its riser, under the
    /// body, or on the far side of a crack.
    fn has_ground_below(&self, body: &Body<'_>, hit: &Hit, tread: &Tread) -> bool {
        let outward = self.outward(hit);
        let height = self.probe_height(body);
        let to_center = (body.center - hit.point).dot(outward);
        let above = hit.point + self.up * ((tread.edge - hit.point).dot(self.up) + height);
        let length = height + self.max_rise(body) / tread.normal.dot(self.up);
        [height * STAND_OFF_FRACTION, to_center, body.radius * 2.0]
            .into_iter()
            .any(|distance| {
                self.raycast_walkable_ground(body, above + outward * distance, length)
                    .is_some()
            })
    }

    /// Raycasts down from `origin`, and returns the hit if it is walkable.
    fn raycast_walkable_ground(&self, body: &Body<'_>, origin: Vec3, length: f32) -> Option<Hit> {
        body.cast(Ray::new(origin, -self.up, length))
            .filter(|hit| hit.distance > 0.0 && self.is_walkable(hit.normal))
    }

    /// Returns the height of the footing's plane under `point`, above the footing itself.
    fn plane_height(&self, footing: &Ground, point: Vec3) -> f32 {
        let across = (point - footing.point).reject_from_normalized(self.up);
        -across.dot(footing.normal) / footing.normal.dot(self.up).max(self.min_walkable_cosine)
    }

    /// Returns the horizontal direction from `hit` toward the body.
    fn outward(&self, hit: &Hit) -> Vec3 {
        hit.normal
            .reject_from_normalized(self.up)
            .normalize_or_zero()
    }

    /// Returns the height of the highest step, with its tolerance, in metres.
    pub(in crate::motion) fn max_rise(&self, body: &Body<'_>) -> f32 {
        self.step_height + body.slop() * HEIGHT_TOLERANCE_SLOPS
    }

    fn probe_height(&self, body: &Body<'_>) -> f32 {
        (body.radius.min(self.step_height) * MIN_TREAD_FRACTION).max(body.radius * MIN_TREAD_RADII)
    }
}
