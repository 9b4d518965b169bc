mod stride;

use glam::Vec3;

use super::air::PARTING_SPEED;
use super::tick::Tick;
use super::{Character, Events, Input, Landing, Settings, Surroundings, forecast};
use crate::invalid::Invalid;

/// A capsule that walks, sprints and jumps with any up: over slopes, steps and moving ground.
///
/// Gravity is felt at the centre of the capsule's lower sphere, and the body turns about that
/// point, so that walking round a sharp edge is as smooth as walking round a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Walker {
    settings: Settings,
}

impl Walker {
    /// A walker with this tuning.
    ///
    /// # Errors
    /// If a setting has no meaning.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.check().map(|()| Self { settings })
    }

    /// Its tuning.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Advances `character` by one tick. It allocates nothing.
    ///
    /// Input and gravity that are not numbers count as none. A tick of no length does nothing.
    pub fn step(
        &self,
        character: &mut Character,
        input: &Input,
        around: &Surroundings<'_>,
    ) -> Events {
        let Some(mut tick) = Tick::begin(&self.settings, character, input, around) else {
            return Events::default();
        };
        if tick.character.is_down() {
            return tick.lie();
        }
        tick.steer();
        keep_footing(&mut tick);
        tick.jump();
        if tick.character.ground.is_some() {
            stride::accelerate(&mut tick);
            stride::walk(&mut tick);
        }
        if tick.character.ground.is_none() {
            fall(&mut tick);
        }
        tick.right_body(tick.slopes.up, self.settings.righting_speed);
        tick.finish()
    }

    /// Where and when a character in the air will land if `input` goes on as it is, in ticks like
    /// `around`. None if it is not in the air, or would not land within `seconds`.
    pub fn predict_landing(
        &self,
        character: &Character,
        input: &Input,
        around: &Surroundings<'_>,
        seconds: f32,
    ) -> Option<Landing> {
        forecast::landing(character, input, around, seconds, |flier, input, later| {
            self.step(flier, input, later)
        })
    }
}

/// The ground may have gone, gravity may have turned, or the game may have launched the character.
fn keep_footing(tick: &mut Tick<'_>) {
    let Some(old) = tick.character.ground else {
        return;
    };
    let launched = tick.own_velocity().dot(old.normal) > PARTING_SPEED;
    match tick.slopes.footing(&tick.body).filter(|_| !launched) {
        Some(footing) => {
            let run = tick.own_velocity().reject_from_normalized(old.normal);
            let level = run.reject_from_normalized(tick.slopes.up);
            let kept = if tick.slopes.holds(old.normal) {
                run.length()
            } else {
                level.length()
            };
            stride::run_on(tick, footing, level.normalize_or_zero() * kept);
        }
        None => {
            tick.leave_ground();
            if launched {
                tick.character.coyote = 0.0;
            }
        }
    }
}

fn fall(tick: &mut Tick<'_>) {
    let seconds = (tick.around.time + tick.around.dt - tick.body.time) as f32;
    tick.steer_in_air(tick.wish(), seconds);
    tick.fly(land);
    if tick.character.ground.is_some() {
        stride::walk(tick);
    }
}

fn land(tick: &mut Tick<'_>) -> bool {
    let Some(footing) = tick.slopes.footing(&tick.body) else {
        return false;
    };
    let (arriving, up) = (tick.character.velocity - footing.velocity, tick.slopes.up);
    if arriving.dot(footing.ground.normal) > 0.0 {
        return false;
    }
    let level: Vec3 = arriving.reject_from_normalized(up);
    stride::run_on(tick, footing, level);
    tick.announce_landing(-arriving.dot(up));
    true
}
