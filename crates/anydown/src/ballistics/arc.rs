//! Previews of a projectile's flight.

use glam::Vec3;

use super::flight::MAX_TICKS;
use super::{Impact, Projectile};
use crate::field::Query;
use crate::motion::{RestFrame, Surroundings};
use crate::space::{Pose, quat};

/// A duration that is over a whole number of ticks by less than this fraction of one gets no more.
const TICK_ROUNDING: f64 = 1e-3;

/// One point of a projectile's flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArcPoint {
    /// The scene time at which the projectile is here, in seconds.
    pub time: f64,
    /// The position in the world at that time.
    pub position: Vec3,
    /// The position as it looks now to someone who is carried along with the start of the arc. Draw
    /// this one: in a moving ship, `position` runs on ahead of the hull.
    pub apparent_position: Vec3,
    /// The velocity in world space.
    pub velocity: Vec3,
    /// The first impact since the last point.
    pub impact: Option<Impact>,
}

/// An iterator over the points of a flight. See [`Projectile::arc`].
#[derive(Clone)]
pub struct ArcPoints<'a> {
    projectile: Projectile,
    surroundings: Surroundings<'a>,
    /// The number of points that have been returned.
    count: u32,
    last_tick: u32,
    start: Vec3,
    /// Where the start has been carried to, and how it has been turned. It is `None` if nothing carries it.
    observer: Option<Pose>,
}

impl Projectile {
    /// Returns the flight from the start of the tick of `surroundings`: the present position, and
    /// then one point for each tick. It ends after `seconds`, or at the impact that the projectile sticks at.
    ///
    /// The points come from stepping a copy, so they are the very ones that it will fly through,
    /// as long as the world goes on as it is scripted to.
    pub fn arc<'a>(&self, surroundings: &Surroundings<'a>, seconds: f32) -> ArcPoints<'a> {
        let ticks = (f64::from(seconds) / surroundings.dt - TICK_ROUNDING).ceil();
        ArcPoints {
            projectile: *self,
            surroundings: *surroundings.in_world(),
            count: 0,
            last_tick: ticks.clamp(0.0, MAX_TICKS) as u32,
            start: self.position,
            observer: Some(Pose::at(self.position)),
        }
    }
}

impl ArcPoints<'_> {
    /// Moves the observer with its frame from the start of `tick` to `time`.
    fn carry_observer(&mut self, tick: &Surroundings<'_>, time: f64) {
        let Some(observer) = &mut self.observer else {
            return;
        };
        let query = Query::new(observer.position, tick.time).channel(tick.channel);
        match RestFrame::at(tick.gravity, query, tick.dt) {
            Some(frame) => {
                observer.position = frame.point_to_world(observer.position, time);
                observer.rotation = quat::compose(frame.rotation(time), observer.rotation);
            }
            None if self.count == 1 => self.observer = None,
            None => {}
        }
    }
}

impl Iterator for ArcPoints<'_> {
    type Item = ArcPoint;

    fn next(&mut self) -> Option<ArcPoint> {
        if self.count > self.last_tick {
            return None;
        }
        let mut point = ArcPoint {
            time: self.surroundings.time,
            position: self.start,
            apparent_position: self.start,
            velocity: self.projectile.velocity,
            impact: None,
        };
        if let Some(index) = self.count.checked_sub(1) {
            let tick = self.surroundings.ticks_later(index);
            point.impact = self.projectile.step(&tick);
            point.time = tick.time + tick.dt;
            point.position = self.projectile.position;
            point.velocity = self.projectile.velocity;
            if let Some(impact) = point.impact.filter(|_| self.projectile.bounce.is_none()) {
                point.time = impact.time;
                point.position = impact.position;
                self.last_tick = self.count;
            }
            self.carry_observer(&tick, point.time);
            point.apparent_position = match &self.observer {
                Some(observer) => self.start + observer.to_local(point.position),
                None => point.position,
            };
        }
        self.count += 1;
        Some(point)
    }
}
