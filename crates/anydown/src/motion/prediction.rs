//! Landing prediction, by simulating a copy of the character.

use glam::Vec3;

use super::{Character, Event, Events, Input, Surroundings};
use crate::space::Pose;

/// The maximum number of ticks that one prediction simulates.
const MAX_TICKS: f64 = 10_000.0;

/// A prediction of where and when a character will land.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landing {
    /// The position of the feet after landing.
    pub position: Vec3,
    /// The unit normal of the ground at that position.
    pub normal: Vec3,
    /// Where that place is now, on ground that moves. Draw a marker here.
    pub position_now: Vec3,
    /// The ground's normal at that place now.
    pub normal_now: Vec3,
    /// The time from now to the end of the tick in which the character lands.
    pub seconds: f32,
    /// The impact speed along gravity, in m/s. Above `safe_landing_speed`, it needs a dodge.
    pub speed: f32,
}

/// Simulates a copy of `character` for up to `max_seconds`, and returns its first landing. `step`
/// is the controller's own, so the prediction matches what will happen.
pub(super) fn predict_landing(
    character: &Character,
    input: &Input,
    surroundings: &Surroundings<'_>,
    max_seconds: f32,
    step: impl Fn(&mut Character, &Input, &Surroundings<'_>) -> Events,
) -> Option<Landing> {
    if character.ground.is_some() || character.is_knocked_down() {
        return None;
    }
    let mut predicted = *character;
    let input = input.continued();
    let tick_count = (f64::from(max_seconds) / surroundings.dt)
        .ceil()
        .clamp(0.0, MAX_TICKS) as u32;
    for tick in 0..tick_count {
        let future = surroundings.ticks_later(tick);
        let events = step(&mut predicted, &input, &future);
        if let Some(speed) = events.iter().find_map(landing_speed) {
            let normal = (predicted.ground).map_or(predicted.gravity_up, |ground| ground.normal);
            let pose_at = |time| {
                Some(
                    surroundings
                        .collision
                        .frame(predicted.ground?.surface, time)?
                        .pose,
                )
            };
            let rewind = (pose_at(surroundings.time).zip(pose_at(future.end_time())))
                .filter(|(now, then)| now != then)
                .map_or(Pose::IDENTITY, |(now, then)| now.then(&then.inverse()));
            return Some(Landing {
                position: predicted.position,
                normal,
                position_now: rewind.to_world(predicted.position),
                normal_now: rewind.rotation * normal,
                seconds: surroundings.dt as f32 * (tick + 1) as f32,
                speed,
            });
        }
    }
    None
}

/// Returns the impact speed if `event` is any kind of landing.
fn landing_speed(event: &Event) -> Option<f32> {
    match *event {
        Event::Landed { speed } | Event::HardLanding { speed, .. } | Event::Rolled { speed } => {
            Some(speed)
        }
        _ => None,
    }
}
