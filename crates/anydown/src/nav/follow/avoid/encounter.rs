//! The limits that one neighbour puts on a follower's velocity.

use glam::Vec3;

use super::Traveller;
use super::solver::Limit;
use crate::nav::follow::pilot::across;

/// The following lengths are factors on the distance at which two touch. They pass at this one.
const PASSING_FACTOR: f32 = 1.2;
/// They come no nearer than this.
const STANDOFF_FACTOR: f32 = 1.06;
/// They are in neighbouring lanes within this.
const LANE_FACTOR: f32 = 1.5;
/// They move apart if they are nearer than this.
const OVERLAP_FACTOR: f32 = 0.97;
/// A follower need not be able to stop for one that it will miss by this much.
const WIDE_MISS_FACTOR: f32 = 2.5;
/// A flyer is slow to turn, so it adds what it covers in this many seconds to that distance, up to this factor.
const AIR_MARGIN_SECONDS: f32 = 0.12;
const MAX_AIR_FACTOR: f32 = 2.5;
/// One above or below is on the same ground if the slope to it is under this rise over run.
const MAX_SLOPE: f32 = 0.25;
/// The sine of the greatest half angle of a velocity obstacle. Under one, it still has a side to pass on.
const MAX_SINE: f32 = 0.9;
/// Two that meet head on pass on the right, by this fraction of their relative speed.
const RIGHT_BIAS: f32 = 0.05;
/// A follower plans to stop with this fraction of its acceleration.
const BRAKING_FRACTION: f32 = 0.6;
/// It takes at least this many seconds, and a tick, to close its half of a gap.
const CLOSING_SECONDS: f32 = 0.08;
/// It relies on this fraction of the speed at which the other moves away.
const TRUSTED_FRACTION: f32 = 0.7;
/// Two that overlap ask for the speed that would part them in this many seconds.
const PARTING_SECONDS: f32 = 0.15;

/// A neighbour, as seen in the follower's tangent plane, or in space if the follower flies.
pub(super) struct Encounter {
    /// The unit vector to it.
    pub(super) toward: Vec3,
    pub(super) distance: f32,
    /// The distance at which the two touch, in metres.
    contact: f32,
    /// That distance, with the margin that the follower adds in the air.
    clearance: f32,
}

/// A velocity obstacle: the relative velocities that collide within a horizon.
pub(super) struct Cone {
    /// The half-space outside the obstacle whose boundary is nearest to the relative velocity.
    pub(super) nearest: Limit,
    /// The unit vector to the side on which the follower is about to pass, if it is on a collision course.
    pub(super) side: Option<Vec3>,
}

impl Encounter {
    /// Returns `None` if `other` is on another storey.
    #[inline]
    pub(super) fn new(own: &Traveller, other: &Traveller, axis: Option<Vec3>) -> Option<Self> {
        let offset = own.offset_to(other);
        let contact = own.radius + other.radius;
        let normal = axis.unwrap_or_default();
        let (mut toward, distance) = across(offset, normal).normalize_and_length();
        let slope = MAX_SLOPE * normal.dot(other.up).max(0.0);
        if offset.dot(normal).abs() >= contact + distance * slope {
            return None;
        }
        if distance <= contact * f32::EPSILON.sqrt() {
            let sign = if own.index < other.index { 1.0 } else { -1.0 };
            toward = axis.unwrap_or(own.up).any_orthonormal_vector() * sign;
        }
        Some(Self {
            toward,
            distance,
            contact,
            clearance: match axis {
                Some(_) => contact,
                None => (contact + own.velocity.length() * AIR_MARGIN_SECONDS)
                    .min(contact * MAX_AIR_FACTOR),
            },
        })
    }

    pub(super) fn gap(&self) -> f32 {
        self.distance - self.contact
    }

    /// Returns the offset to the point at which the follower is abreast of the other on `side`.
    pub(super) fn passing_point(&self, side: Vec3) -> Vec3 {
        self.toward * self.distance + side * self.clearance * STANDOFF_FACTOR
    }

    /// Returns whether the two are far apart, and stay so at this relative velocity.
    pub(super) fn is_wide_miss(&self, relative: Vec3) -> bool {
        let wide = self.clearance * WIDE_MISS_FACTOR;
        let aside = across(relative, self.toward).length_squared();
        self.distance > wide
            && (relative.dot(self.toward) < 0.0
                || aside * self.distance * self.distance > wide * wide * relative.length_squared())
    }

    /// Returns the limit under which the follower can stop within its half of the gap. Standing
    /// still always keeps it.
    pub(super) fn standoff(&self, other_velocity: Vec3, acceleration: f32, dt: f32) -> Limit {
        let room = (self.distance - self.clearance * STANDOFF_FACTOR).max(0.0) * 0.5;
        let closing = (2.0 * acceleration * BRAKING_FRACTION * room)
            .sqrt()
            .min(room / (CLOSING_SECONDS + dt));
        Limit {
            normal: -self.toward,
            offset: -closing - other_velocity.dot(self.toward).max(0.0) * TRUSTED_FRACTION,
        }
    }

    /// Returns the limit on the relative velocity that backs off to a passing distance, if the other is nearer.
    pub(super) fn backing_off(&self) -> Option<Limit> {
        let lack = self.clearance * PASSING_FACTOR - self.distance;
        (lack > 0.0).then(|| Limit {
            normal: -self.toward,
            offset: lack / PARTING_SECONDS,
        })
    }

    /// Returns whether the other is ahead in the follower's lane, or in the next.
    pub(super) fn is_ahead(&self, direction: Vec3) -> bool {
        let cosine = self.toward.dot(direction);
        let aside_squared = (1.0 - cosine * cosine) * self.distance * self.distance;
        let lane = self.clearance * LANE_FACTOR;
        cosine > 0.0 && aside_squared < lane * lane
    }

    /// Returns the limit that parts the two, if they overlap.
    pub(super) fn parting(&self) -> Option<Limit> {
        (self.distance < self.contact * OVERLAP_FACTOR).then(|| Limit {
            normal: -self.toward,
            offset: -self.gap() / PARTING_SECONDS,
        })
    }

    fn sine(&self) -> f32 {
        (self.clearance * PASSING_FACTOR / self.distance).min(MAX_SINE)
    }

    /// Returns the limit on the relative velocity that passes the other on `side`.
    pub(super) fn passing(&self, side: Vec3) -> Limit {
        let sine = self.sine();
        Limit {
            normal: side * (1.0 - sine * sine).sqrt() - self.toward * sine,
            offset: 0.0,
        }
    }

    /// Returns the velocity obstacle as it looks from the velocity `relative`.
    pub(super) fn cone(&self, relative: Vec3, up: Vec3, horizon: f32) -> Cone {
        let sine = self.sine();
        let tip = self.toward * (self.distance / horizon);
        let tip_radius = sine * self.distance / horizon;
        let (from_tip, tip_distance) = (relative - tip).normalize_and_length();
        let side = || {
            // Adding the sine keeps to the right of any that is in the way, if it can.
            let bias =
                self.toward.cross(up) * (relative.dot(self.toward).abs() * (RIGHT_BIAS + sine));
            (across(relative, self.toward) + bias)
                .try_normalize()
                .or_else(|| self.toward.cross(up).try_normalize())
                .unwrap_or_else(|| self.toward.any_orthonormal_vector())
        };
        if -from_tip.dot(self.toward) > sine {
            return Cone {
                nearest: Limit {
                    normal: from_tip,
                    offset: from_tip.dot(tip) + tip_radius,
                },
                side: (tip_distance < tip_radius).then(side),
            };
        }
        let side = side();
        let nearest = self.passing(side);
        Cone {
            nearest,
            side: nearest.is_broken_by(relative).then_some(side),
        }
    }
}
