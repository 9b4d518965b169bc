//! Guesses at a throw, from the model of a constant acceleration in the thrower's frame.

use glam::Vec3;

use super::shooter::Shooter;
use super::shot::Shot;
use crate::ballistics::Projectile;
use crate::field::Query;
use crate::motion::RestFrame;
use crate::space::turn::across;

/// The fractions of a time at which a target is checked for having moved. No period fits them all.
const STILLNESS_FRACTIONS: [f32; 2] = [0.38, 1.0];

impl Shooter<'_> {
    /// Returns the target's offset after `time` seconds from a thrower who coasts, as the frame that
    /// carries the thrower sees it.
    pub(super) fn offset_at(&self, time: f32) -> Vec3 {
        let Projectile {
            position,
            mut velocity,
            ..
        } = self.in_hand;
        let flight = (self.surroundings).during(self.surroundings.time, f64::from(time));
        let mut target = self.target.position(flight.end_time());
        let query = Query::new(position, flight.time).channel(flight.channel);
        if self.is_carried
            && let Some(frame) = RestFrame::at(flight.gravity, query, flight.dt)
        {
            target = frame.point_to_local(target, flight.end_time());
            velocity -= frame.carry().velocity;
        }
        let offset = target - position - velocity * time;
        (flight.plane_at(position)).map_or(offset, |lock| lock.project(offset))
    }

    /// Returns whether the target stays where it is for `seconds`, as the thrower sees it.
    pub(super) fn is_target_still(&self, seconds: f32) -> bool {
        let now = self.offset_at(0.0);
        (STILLNESS_FRACTIONS.iter())
            .all(|fraction| self.offset_at(seconds * fraction).distance(now) <= self.tolerance)
    }

    /// Returns the time that a straight flight at `speed` would take if nothing moved.
    pub(super) fn straight_time(&self, speed: f32) -> f32 {
        self.offset_at(0.0).length() / speed
    }

    /// Returns the flight time of a lob at 45° over the same distance, in the gravity at the start.
    pub(super) fn lob_time(&self) -> f32 {
        (2.0 * self.offset_at(0.0).length() / self.gravity.length()).sqrt()
    }

    /// Returns a guess that takes its other estimates from `similar`.
    fn guess(&self, time: f32, acceleration: Vec3, similar: &Shot) -> Shot {
        Shot {
            time,
            velocity: self.offset_at(time) / time - acceleration * (0.5 * time),
            ..*similar
        }
    }

    pub(super) fn first_guess(&self, time: f32) -> Shot {
        let mean_velocity = self.offset_at(time) / time;
        let half_change = self.gravity * (0.5 * time);
        Shot::new(
            time,
            mean_velocity - half_change,
            mean_velocity + half_change,
        )
    }

    /// Returns the constant acceleration with which `shot` would reach the target.
    fn mean_acceleration(&self, shot: &Shot) -> Vec3 {
        (self.offset_at(shot.time) / shot.time - shot.velocity) * (2.0 / shot.time)
    }

    /// Returns a guess for another flight time, from a throw that reaches the target.
    pub(super) fn retimed(&self, shot: &Shot, time: f32) -> Shot {
        self.guess(time, self.mean_acceleration(shot), shot)
    }

    /// Returns a guess at the throw of `speed`, from a faster one and a slower one.
    pub(super) fn between(&self, early: &Shot, late: &Shot, speed: f32) -> Shot {
        let fraction = ((speed - early.speed()) / (late.speed() - early.speed())).clamp(0.0, 1.0);
        let acceleration =
            (self.mean_acceleration(early)).lerp(self.mean_acceleration(late), fraction);
        let time = early.time + (late.time - early.time) * fraction;
        self.guess(time, acceleration, late)
    }

    /// Returns a guess at the slowest throw, from the parabola through the squared speeds of three
    /// that are in order of their flight times, either way.
    pub(super) fn at_least_speed(&self, early: &Shot, middle: &Shot, late: &Shot) -> Shot {
        let slope = |from: &Shot, to: &Shot| {
            (to.velocity.length_squared() - from.velocity.length_squared()) / (to.time - from.time)
        };
        let falling = slope(early, middle);
        let fraction = falling / (falling - slope(middle, late));
        let time = early.time.midpoint(middle.time) + (late.time - early.time) * 0.5 * fraction;
        self.retimed(middle, time)
    }

    /// Returns guesses that leave above, to each side of, and below `direct`.
    pub(super) fn detours(&self, direct: Shot) -> [Shot; 4] {
        let (forward, distance) = self.offset_at(direct.time).normalize_and_length();
        let forward = forward.normalize_or(Vec3::X);
        let up = across(-self.gravity.normalize_or_zero(), forward);
        let side = forward.cross(up);
        [up, side, -side, -up].map(|direction| Shot {
            velocity: direct.velocity + direction * (distance / direct.time),
            ..direct
        })
    }
}
