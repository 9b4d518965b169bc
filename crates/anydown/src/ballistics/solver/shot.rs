//! A guess at a throw, and the Newton step that corrects it.

use glam::{DMat3, Mat3, Vec3};

use crate::ballistics::Loft;

/// One correction changes the flight time by at most this fraction.
const MAX_TIME_CHANGE: f32 = 0.3;
/// The Levenberg-Marquardt damping, in the units of [`Shot::jacobian`]. Every way round a planet
/// leads to the point opposite, so the Jacobian is singular there.
const DAMPING: f64 = 0.02;

/// One of the two throws at a given speed. With it, the flight time is an unknown too.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) speed: f32,
    /// Which of the two is wanted. [`Loft::Any`] is the one that is nearer to the guess.
    pub(super) loft: Loft,
}

/// A guess at a throw, or a throw that has been found.
#[derive(Clone, Copy)]
pub(super) struct Shot {
    /// The flight time, in seconds.
    pub(super) time: f32,
    /// The velocity relative to the thrower.
    pub(super) velocity: Vec3,
    /// An estimate of the velocity at the end, relative to the target.
    pub(super) arrival_velocity: Vec3,
    /// The derivative of the miss by the velocity, over the flight time. In uniform gravity it is
    /// the identity.
    pub(super) jacobian: Mat3,
}

/// How a shot ends, relative to the target.
#[derive(Clone, Copy)]
pub(super) struct Miss {
    pub(super) offset: Vec3,
    pub(super) velocity: Vec3,
}

impl Shot {
    /// Creates a guess with the Jacobian of uniform gravity.
    pub(super) fn new(time: f32, velocity: Vec3, arrival_velocity: Vec3) -> Self {
        Self {
            time,
            velocity,
            arrival_velocity,
            jacobian: Mat3::IDENTITY,
        }
    }

    pub(super) fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// Returns the branch that this shot is on.
    pub(super) fn branch(&self) -> Branch {
        Branch {
            speed: self.speed(),
            loft: Loft::Any,
        }
    }

    /// Returns a guess at the throw of `branch`, along the tangent at this one, which hits.
    pub(super) fn predicted(&self, branch: Option<Branch>) -> Self {
        let hit = Miss {
            offset: Vec3::ZERO,
            velocity: self.arrival_velocity,
        };
        self.corrected(&hit, branch, f32::INFINITY)
    }

    /// Returns the change of velocity for each metre by which the end should move.
    fn damped_inverse(&self) -> Mat3 {
        let jacobian = self.jacobian.as_dmat3();
        let damping = DAMPING * DAMPING;
        let normal = jacobian.transpose() * jacobian + DMat3::IDENTITY * damping;
        // The last factor keeps the step exact in uniform gravity.
        (normal.inverse() * jacobian.transpose() * (1.0 + damping)).as_mat3() / self.time
    }

    /// Returns the Newton step that removes `miss`, changing the velocity by at most `max_change`.
    pub(super) fn corrected(&self, miss: &Miss, branch: Option<Branch>, max_change: f32) -> Self {
        let inverse = self.damped_inverse();
        let mut change = -(inverse * miss.offset);
        let mut time_change = 0.0;
        if let Some(Branch { speed, loft }) = branch {
            // A later arrival moves the velocity along a line, which meets the speed's sphere twice.
            let start = self.velocity + change;
            let per_second = -(inverse * miss.velocity);
            let slowest = -start.dot(per_second) / per_second.length_squared();
            let room = speed * speed - (start + per_second * slowest).length_squared();
            let half_chord = room.max(0.0).sqrt() / per_second.length();
            let is_low = loft == Loft::Low || (loft == Loft::Any && slowest > 0.0);
            time_change = slowest + if is_low { -half_chord } else { half_chord };
            let limit = self.time * MAX_TIME_CHANGE;
            time_change = time_change.clamp(-limit, limit);
            change += per_second * time_change;
        }
        let fraction = (max_change / change.length()).min(1.0);
        Self {
            time: self.time + time_change * fraction,
            velocity: self.velocity + change * fraction,
            arrival_velocity: miss.velocity,
            jacobian: self.jacobian,
        }
        .on(branch)
    }

    /// Returns the shot at the speed of `branch`.
    pub(super) fn on(mut self, branch: Option<Branch>) -> Self {
        if let Some(branch) = branch {
            self.velocity = self.velocity.normalize_or_zero() * branch.speed;
        }
        self
    }

    /// Applies Broyden's update, given that this shot misses by `miss` and `other` by `other_miss`.
    pub(super) fn learn(&mut self, miss: &Miss, other: &Self, other_miss: &Miss) {
        let change = other.velocity - self.velocity;
        let drift = miss.velocity.midpoint(other_miss.velocity) * (other.time - self.time);
        let effect = (other_miss.offset - miss.offset - drift) / self.time.midpoint(other.time);
        let error = (effect - self.jacobian * change) / change.length_squared();
        if error.is_finite() {
            self.jacobian += Mat3::from_cols(error * change.x, error * change.y, error * change.z);
        }
    }
}
