//! Simulates a whole journey with an agent's own controller.

use std::ops::Range;

use super::{Follower, REST_SECONDS, Status, TICK, step_controller};
use crate::Level;
use crate::motion::{Character, Input};
use crate::nav::{Move, Navigation};

/// A journey is given up after the follower has rested this many times in a row with no route.
const MAX_RESTS: f64 = 3.5;

/// The outcome of [`Follower::travel`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Journey {
    /// Whether the character reached the goal.
    pub arrived: bool,
    /// The time until the character arrived or gave up, in seconds.
    pub seconds: f32,
    /// The health that the character lost on the way.
    pub damage: f32,
}

impl Follower {
    /// Simulates a whole journey, by stepping `character` with its agent's controller 60 times a
    /// second from the start of `time`. A custom link teleports it, and it meets no loose body.
    ///
    /// It stops when the character arrives, dies or finds the goal unreachable, or when `time` runs
    /// out.
    pub fn travel(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &mut Character,
        time: Range<f64>,
    ) -> Journey {
        let mut journey = Journey::default();
        let Some(agent) = navigation.agent(self.request.agent) else {
            return journey;
        };
        self.anchor_goal(navigation, level, time.start);
        let health = character.health;
        let mut ticks_without_route = 0;
        for tick in 0..((time.end - time.start) / TICK) as u64 {
            let around = level.surroundings(time.start + tick as f64 * TICK, TICK);
            // The first tick stands a new character upright.
            let input = if tick == 0 {
                Input::default()
            } else {
                self.input(navigation, level, character, &around, &[])
            };
            if let Some(step) = self.step().filter(|step| step.kind == Move::Custom) {
                character.teleport(step.position);
            }
            step_controller(agent, character, &input, &around);
            journey = Journey {
                arrived: self.status == Status::Arrived,
                seconds: ((tick + 1) as f64 * TICK) as f32,
                damage: health - character.health,
            };
            ticks_without_route = if self.status == Status::Unreachable {
                ticks_without_route + 1
            } else {
                0
            };
            if journey.arrived
                || character.health <= 0.0
                || f64::from(ticks_without_route) * TICK > f64::from(REST_SECONDS) * MAX_RESTS
            {
                break;
            }
        }
        journey
    }
}
