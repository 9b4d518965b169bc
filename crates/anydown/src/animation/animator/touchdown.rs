//! A quick estimate of the next landing, by sweeping the character's foot along its ballistic arc.
//!
//! It assumes no steering. A controller's `predict_landing` is exact, but simulates every tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::{Capsule, Filter, Sweep};
use crate::field::Query;
use crate::motion::{Character, RestFrame, Settings, Surroundings};

/// The duration of each straight piece of the arc, in seconds.
const SEGMENT_TIME: f32 = 0.1;
/// The most sweeps in one estimate.
const MAX_SWEEPS: u32 = 200;
/// The most surfaces that the arc slides along before the estimate gives up.
const MAX_SLIDES: u32 = 4;
/// The gap that is left after sliding along a surface, in radii.
const SLIDE_GAP: f32 = 0.01;

/// An estimate of a character's next landing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touchdown {
    /// The time until the landing, in seconds.
    pub seconds: f32,
    /// The speed into the ground, in m/s. Above `safe_landing_speed`, the landing will be hard.
    pub speed: f32,
}

/// Returns the landing within `max_seconds` of the end of the tick, if there is one.
pub(super) fn predict(
    character: &Character,
    settings: &Settings,
    surroundings: &Surroundings<'_>,
    max_seconds: f32,
) -> Option<Touchdown> {
    let mut flight = Flight {
        character,
        settings,
        position: character.capsule(settings).a,
        velocity: character.velocity,
        start_time: surroundings.time + surroundings.dt,
        seconds: 0.0,
        slide_count: 0,
    };
    for _ in 0..MAX_SWEEPS {
        if flight.seconds >= max_seconds || flight.slide_count > MAX_SLIDES {
            break;
        }
        let query = Query::new(flight.position, flight.time()).channel(surroundings.channel);
        let touchdown = match RestFrame::at(surroundings.gravity, query, SEGMENT_TIME.into()) {
            Some(frame) => flight.advance_in(&frame, surroundings),
            None => flight.advance(surroundings),
        };
        if touchdown.is_some() {
            return touchdown;
        }
    }
    None
}

/// The character's foot on its arc.
struct Flight<'a> {
    character: &'a Character,
    settings: &'a Settings,
    position: Vec3,
    velocity: Vec3,
    start_time: f64,
    /// The time since the start, in seconds.
    seconds: f32,
    /// The number of surfaces that the foot has slid along since it last flew freely.
    slide_count: u32,
}

impl Flight<'_> {
    fn time(&self) -> f64 {
        self.start_time + f64::from(self.seconds)
    }

    /// Calls [`Self::advance`] inside a moving frame.
    fn advance_in(
        &mut self,
        frame: &RestFrame,
        surroundings: &Surroundings<'_>,
    ) -> Option<Touchdown> {
        self.velocity = frame.enter(self.velocity);
        let touchdown = frame.with_view(surroundings, |local| self.advance(local));
        self.velocity = frame.velocity_to_world(self.position, self.velocity, self.time());
        self.position = frame.point_to_world(self.position, self.time());
        touchdown
    }

    /// Flies one segment, or as far as the first surface. Returns the landing if that is ground.
    fn advance(&mut self, surroundings: &Surroundings<'_>) -> Option<Touchdown> {
        let Self {
            character,
            settings,
            position,
            velocity,
            ..
        } = *self;
        let time = self.time();
        let midpoint = position + velocity * SEGMENT_TIME / 2.0;
        let midpoint_time = time + f64::from(SEGMENT_TIME / 2.0);
        let gravity = acceleration(character, surroundings, midpoint, velocity, midpoint_time);
        let down = gravity.normalize_or(-character.up);
        let mut end_velocity = velocity + gravity * SEGMENT_TIME;
        let ground_velocity = character.ground_velocity - character.frame.velocity;
        let fall_speed = (end_velocity - ground_velocity).dot(down);
        end_velocity -= down * (fall_speed - settings.max_fall_speed).max(0.0);

        let foot = Capsule {
            a: position,
            b: position,
            radius: settings.radius,
        };
        let travel = velocity.midpoint(end_velocity) * SEGMENT_TIME;
        let sweep = Sweep::new(foot, travel, time..time + f64::from(SEGMENT_TIME))
            .filter(Filter::ignoring(character.ignores));
        let first = surroundings.collision.sweep(&sweep);
        let fraction = first.map_or(1.0, |first| first.fraction);
        self.position += travel * fraction;
        self.velocity = velocity.lerp(end_velocity, fraction);
        self.seconds += SEGMENT_TIME * fraction;

        let Some(hit) = first.map(|first| first.hit) else {
            self.slide_count = 0;
            return None;
        };
        let speed = (hit.velocity - self.velocity).dot(hit.normal).max(0.0);
        if -hit.normal.dot(down) >= libm::cosf(settings.max_slope.to_radians()) {
            let seconds = self.seconds;
            return Some(Touchdown { seconds, speed });
        }
        self.position += hit.normal * settings.radius * SLIDE_GAP;
        self.velocity += hit.normal * speed;
        self.slide_count += 1;
        None
    }
}

/// Returns the acceleration in free flight. A power is taken to keep its present pull.
fn acceleration(
    character: &Character,
    surroundings: &Surroundings<'_>,
    point: Vec3,
    velocity: Vec3,
    time: f64,
) -> Vec3 {
    if character.powers.active().is_some() || character.moves.power().is_some() {
        return character.gravity;
    }
    let query = Query::new(point, time).channel(surroundings.channel);
    let sample = surroundings.gravity.sample(query);
    sample.gravity
        + sample.coriolis(velocity)
        + (sample.drag_velocity - velocity) * drag(sample.drag)
}

/// Returns the drag rate that slows a body over one segment as much as `rate` does continuously.
fn drag(rate: f32) -> f32 {
    (1.0 - libm::expf(-rate * SEGMENT_TIME)) / SEGMENT_TIME
}
