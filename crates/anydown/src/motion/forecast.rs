use glam::Vec3;

use super::{Character, Event, Events, Input, Surroundings};

/// No forecast runs more ticks than this.
const MAX_TICKS: f64 = 10_000.0;

/// Where and when a flight will end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landing {
    /// The feet.
    pub position: Vec3,
    /// The unit normal of the ground there.
    pub normal: Vec3,
    /// From now to the end of the tick in which it lands.
    pub seconds: f32,
    /// Metres a second along gravity. Above `safe_landing_speed`, it needs a dodge.
    pub speed: f32,
}

/// Flies a copy of the character with the controller's own step, so the answer is what will happen.
pub(super) fn landing(
    character: &Character,
    input: &Input,
    around: &Surroundings<'_>,
    seconds: f32,
    step: impl Fn(&mut Character, &Input, &Surroundings<'_>) -> Events,
) -> Option<Landing> {
    (character.ground.is_none() && !character.is_down()).then_some(())?;
    let (mut flier, input) = (*character, input.continued());
    (0..(f64::from(seconds) / around.dt)
        .ceil()
        .clamp(0.0, MAX_TICKS) as u32)
        .find_map(|tick| {
            let later = Surroundings {
                time: around.time + around.dt * f64::from(tick),
                ..*around
            };
            let speed = step(&mut flier, &input, &later)
                .iter()
                .find_map(|event| match *event {
                    Event::Landed { speed }
                    | Event::HardLanding { speed, .. }
                    | Event::Rolled { speed } => Some(speed),
                    _ => None,
                })?;
            let normal = flier
                .ground
                .map_or(flier.gravity_up, |ground| ground.normal);
            Some(Landing {
                position: flier.position,
                normal,
                seconds: around.dt as f32 * (tick + 1) as f32,
                speed,
            })
        })
}
