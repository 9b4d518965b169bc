//! Tries a link by forward simulation: when a search first wants it, and again just before it is taken.
//!
//! A copy of the character makes the move with the real controller. If it would miss, other run-ups
//! are tried, or a steered flight in place of a free fall.

use super::pilot::{Pilot, across};
use super::view::View;
use super::{TICK, step_controller};
use crate::Level;
use crate::motion::{Event, Input, Stance, Surroundings};
use crate::nav::route::Manner;
use crate::nav::{Agent, Route};
use crate::space::quat;

/// A flight that can be steered is rehearsed for this many seconds.
const STEERED_SECONDS: f64 = 0.5;
/// Any other move is rehearsed to its end, for at most this many seconds or ticks.
const MAX_SECONDS: f64 = 60.0;
const MAX_TICKS: f64 = 8000.0;
/// A move has failed if it has not begun after this many seconds, apart from a fall, which waits for energy.
const MAX_START_SECONDS: f64 = 1.5;
/// A climb has failed if the character has not moved a radius for this many seconds.
const MAX_STALL_SECONDS: f64 = 1.5;
/// A landing may miss by this many radii, and be this many off the planned surface.
const MAX_MISS_RADII: f32 = 8.0;
const MAX_HEIGHT_MISS_RADII: f32 = 2.0;
/// No better run-up is looked for after one that misses by less than this many radii.
const GOOD_MISS_RADII: f32 = 2.7;
/// A new character is given this many ticks to find its ground.
const SETTLING_TICKS: u32 = 2;

/// Another run-up for a jump or a drop.
struct Variation {
    speed_factor: f32,
    radians_aside: f32,
}

const VARIATIONS: [Variation; 5] = [
    Variation {
        speed_factor: 1.0,
        radians_aside: 0.0,
    },
    Variation {
        speed_factor: 0.6,
        radians_aside: 0.0,
    },
    Variation {
        speed_factor: 1.6,
        radians_aside: 0.0,
    },
    Variation {
        speed_factor: 1.0,
        radians_aside: 0.2,
    },
    Variation {
        speed_factor: 1.0,
        radians_aside: -0.2,
    },
];

/// Returns whether a character at rest at the start of `route` makes its first step, just as planned.
/// If it `may_vary`, any run-up that a follower would try counts.
pub(in crate::nav) fn can_make(
    agent: &Agent,
    route: &Route,
    level: &Level,
    time: f64,
    may_vary: bool,
) -> bool {
    let mut character = route.character_at_start();
    character.ignores = agent.ignores;
    let at_tick = |tick: u32| level.surroundings(time + f64::from(tick) * TICK, TICK);
    for tick in 0..SETTLING_TICKS {
        step_controller(agent, &mut character, &Input::default(), &at_tick(tick));
    }
    let view = View {
        agent,
        route,
        character: &character,
        around: &at_tick(SETTLING_TICKS),
        avoider: None,
    };
    if may_vary {
        return choose(Pilot::at(0), &view).is_some();
    }
    miss(Pilot::at(0), &view)
        .is_some_and(|miss| miss < agent.settings.radius * GOOD_MISS_RADII * 1.5)
}

/// Returns the pilot with which the next step comes off best, or `None` if it does not come off at all.
pub(super) fn choose(pilot: Pilot, view: &View<'_>) -> Option<Pilot> {
    let step = view.step(pilot.index)?;
    let with = |manner: Manner| Pilot {
        manner: Some(manner),
        ..pilot
    };
    match step.manner {
        Manner::Straight | Manner::Hinge { .. } | Manner::Ride { .. } | Manner::Custom => {
            Some(pilot)
        }
        Manner::Scramble | Manner::Steered { .. } => miss(pilot, view).map(|_| pilot),
        Manner::Fall => {
            let steered = view.agent.steers().then(|| {
                with(Manner::Steered {
                    room: 0.0,
                    exit_speed: 0.0,
                })
            });
            [pilot]
                .into_iter()
                .chain(steered)
                .find(|&pilot| miss(pilot, view).is_some())
        }
        Manner::Leap { run } => {
            let mut best: Option<(f32, Pilot)> = None;
            for variation in &VARIATIONS[..if run == glam::Vec3::ZERO {
                1
            } else {
                VARIATIONS.len()
            }] {
                let run = quat::from_axis_angle(view.character.up, variation.radians_aside)
                    * run
                    * variation.speed_factor;
                let tried = with(Manner::Leap {
                    run: run.clamp_length_max(1.0),
                });
                if let Some(miss) =
                    miss(tried, view).filter(|&miss| best.is_none_or(|(least, _)| miss < least))
                {
                    best = Some((miss, tried));
                    if miss < view.agent.settings.radius * GOOD_MISS_RADII {
                        break;
                    }
                }
            }
            best.map(|(_, pilot)| pilot)
        }
    }
}

/// Returns the metres by which the step would miss, or `None` if that is too many, or it would hurt
/// more than was planned.
fn miss(mut pilot: Pilot, view: &View<'_>) -> Option<f32> {
    let radius = view.agent.settings.radius;
    let dt = view.around.dt;
    let planned = view.leg(pilot.index);
    let manner = pilot.manner(&planned.to);
    let is_steered = matches!(manner, Manner::Steered { .. });
    let mut character = *view.character;
    let mut moved_at = (0.0, character.position);
    for tick in 0..(if is_steered {
        STEERED_SECONDS
    } else {
        MAX_SECONDS
    } / dt)
        .min(MAX_TICKS) as u32
    {
        let seconds = dt * f64::from(tick);
        let around = Surroundings {
            time: view.around.time + seconds,
            ..*view.around
        };
        let later = View {
            character: &character,
            around: &around,
            avoider: None,
            ..*view
        };
        let leg = later.leg(pilot.index);
        let offset = character.position - leg.to.position;
        let Some(input) = pilot.input(&later, &leg).map(|input| later.dodging(input)) else {
            let height = if character.stance == Stance::Swimming {
                0.0
            } else {
                offset.dot(leg.to.normal.unwrap_or_default())
            };
            let aside = across(offset, leg.to.axis).length();
            return (is_steered
                || (aside < radius * MAX_MISS_RADII
                    && height.abs() < radius * MAX_HEIGHT_MISS_RADII))
                .then_some(aside);
        };
        if character.position.distance(moved_at.1) > radius {
            moved_at = (seconds, character.position);
        }
        let has_failed = match manner {
            Manner::Leap { .. } | Manner::Scramble if !pilot.has_left => {
                seconds > MAX_START_SECONDS
            }
            Manner::Leap { .. } | Manner::Scramble => {
                // Once it is falling past its landing, nothing brings it back.
                let is_below = offset.dot(leg.to.axis) < -view.agent.settings.height
                    && later.velocity_toward(&leg.to).dot(leg.to.axis) < 0.0;
                seconds - moved_at.0 > MAX_STALL_SECONDS
                    || (is_below
                        && character.stance == Stance::Airborne
                        && later.up().dot(leg.to.axis) > 0.9)
            }
            _ => false,
        };
        let is_wrong = |event: &Event| match event {
            Event::HardLanding { .. } => view.agent.dodges || is_steered,
            Event::PowerRefused { .. } | Event::PowerEnded { .. } => manner == Manner::Fall,
            _ => false,
        };
        if has_failed
            || step_controller(view.agent, &mut character, &input, &around)
                .iter()
                .any(is_wrong)
        {
            return None;
        }
    }
    is_steered.then_some(0.0)
}
