//! The sounds of characters' movement.

use std::collections::BTreeMap;

use anydown::glam::Vec3;
use anydown::motion::{Character, Event, MoveId, Stance};
use hullfall_sim::{DASH, PlayerId, entered_trigger};

use crate::session::Session;
use crate::sound::effects::Sound;

/// The distance from one footstep or stroke to the next, in metres.
const STEP_LENGTH: f32 = 1.9;
/// The distance from one of a climber's holds to the next, in metres.
const HOLD_SPACING: f32 = 0.7;
/// The distance along a rail from one scrape to the next, in metres.
const SCRAPE_SPACING: f32 = 1.2;
/// The speed above which a landing or a bounce is heard, in metres a second.
const MIN_LANDING_SPEED: f32 = 4.0;
/// The least time between the sounds of the player's shifts, in seconds. Steering makes many shifts a second.
const SHIFT_COOLDOWN: f64 = 0.25;

pub(super) fn speed_over_ground(character: &Character) -> f32 {
    (character.velocity - character.ground_velocity).length()
}

fn event_sound(event: &Event, session: &Session) -> Option<Sound> {
    if entered_trigger(&session.level().scene, event, "chime").is_some() {
        return Some(Sound::Coin);
    }
    Some(match *event {
        Event::Jumped => Sound::Step,
        Event::Landed { speed, .. } if speed > MIN_LANDING_SPEED => Sound::Land,
        Event::Bounced { speed, .. } if speed > MIN_LANDING_SPEED => Sound::Bounce,
        Event::HardLanding { .. } => Sound::HardLanding,
        Event::Struck { .. } => Sound::Hurt,
        Event::Rolled { .. }
        | Event::MoveStarted {
            id: DASH | MoveId::AirJump | MoveId::WallJump,
            ..
        } => Sound::Swing,
        Event::Launched { .. } => Sound::Bounce,
        Event::PowerUsed { .. } => Sound::Shift,
        Event::PowerRefused { .. } | Event::DodgeLocked | Event::LaunchFailed { .. } => {
            Sound::Refused
        }
        _ => return None,
    })
}

/// The sounds that follow from one character's stance, which is all that is known of a teammate.
#[derive(Default)]
struct StanceSounds {
    stance: Option<Stance>,
    /// The distance travelled since the last repeating sound, in metres.
    distance: f32,
}

impl StanceSounds {
    fn update(&mut self, character: &Character, dt: f32) -> Option<Sound> {
        let previous = self.stance.replace(character.stance);
        let is_new = previous.is_some_and(|stance| stance != character.stance);
        let (sound, spacing) = match character.stance {
            Stance::Swimming if is_new => return Some(Sound::Splash),
            Stance::Mantling if is_new => return Some(Sound::Swing),
            Stance::Grounded => (Sound::Step, STEP_LENGTH),
            Stance::Swimming => (Sound::Stroke, STEP_LENGTH),
            Stance::Climbing => (Sound::Step, HOLD_SPACING),
            Stance::Rail => (Sound::Grind, SCRAPE_SPACING),
            _ => return None,
        };
        self.distance += speed_over_ground(character) * dt;
        let is_due = self.distance > spacing;
        self.distance %= spacing;
        is_due.then_some(sound)
    }
}

/// The state that spaces out the sounds of movement.
#[derive(Default)]
pub(super) struct MovementSounds {
    own: StanceSounds,
    teammates: BTreeMap<PlayerId, StanceSounds>,
    /// The scene time at which a shift was last heard, in seconds.
    last_shift_time: f64,
}

impl MovementSounds {
    /// Returns the sounds of the player's own movement in this frame.
    pub(super) fn update(&mut self, session: &Session) -> Vec<Sound> {
        let events = session.events.movement.iter();
        let mut sounds: Vec<Sound> = events
            .filter_map(|event| event_sound(event, session))
            .collect();
        if (session.time() - self.last_shift_time).abs() <= SHIFT_COOLDOWN {
            sounds.retain(|&sound| sound != Sound::Shift);
        } else if sounds.contains(&Sound::Shift) {
            self.last_shift_time = session.time();
        }
        sounds.extend(self.own.update(&session.local_character(), session.dt()));
        sounds
    }

    /// Returns each sound of a teammate's move, with its position. Their steps are silent, so that
    /// they do not hide an enemy's sounds.
    pub(super) fn update_teammates(&mut self, session: &Session) -> Vec<(Sound, Vec3)> {
        let mut sounds = Vec::new();
        for teammate in session.teammates() {
            let character = teammate.character();
            let state = self.teammates.entry(teammate.id()).or_default();
            if let Some(sound) = state.update(&character, session.dt())
                && sound != Sound::Step
            {
                sounds.push((sound, character.position));
            }
        }
        sounds
    }
}
