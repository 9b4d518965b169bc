//! Decides in each frame what is to be heard, and tells the engine.
//!
//! | file | job |
//! | --- | --- |
//! | `cues`, `movement` | the effects of this frame's events |
//! | `situation`, `mood` | the music for the state of the heist |
//! | `acoustics` | measuring the space round the listener, and what is in the way of a sound |
//! | `derelict` | the sounds of the wreck itself |

pub(super) mod acoustics;
mod cues;
pub(super) mod derelict;
mod mood;
mod movement;
mod situation;

use anydown::Pose;
use anydown::motion::Volumes;
use hullfall_profile::Settings;
use hullfall_sim::heist::Condition;

use self::acoustics::Probe;
use self::derelict::Derelict;
use self::mood::MoodTracker;
use self::movement::{MovementSounds, speed_over_ground};
use self::situation::Situation;
use super::engine::{Acoustics, Bed, Command, Conditions, Cue, Remote};
use crate::menu::Feedback;
use crate::session::Session;

/// The speed at which the rush of air starts, in metres a second.
const RUSH_MIN_SPEED: f32 = 10.0;
/// The further speed at which it is loudest, in metres a second.
const RUSH_SPEED_RANGE: f32 = 50.0;
/// How dull everything is under water, from 0 to 1.
const UNDERWATER_MUFFLING: f32 = 0.9;
/// How dull everything is while the player is down.
const DOWNED_MUFFLING: f32 = 0.75;
/// How dull everything is behind a menu that was opened during play.
const PAUSE_MUFFLING: f32 = 0.6;

/// The player, as far as sound is concerned.
pub(super) struct Listener<'a> {
    /// The pose of the ears, which face along −Z.
    pub(super) pose: Pose,
    pub(super) settings: &'a Settings,
    /// The answer to this frame's input in a menu.
    pub(super) menu_feedback: Option<Feedback>,
    pub(super) is_paused: bool,
}

#[derive(Default)]
pub(super) struct Director {
    /// The game that the rest belongs to.
    run_id: Option<u64>,
    movement: MovementSounds,
    mood: MoodTracker,
    probe: Probe,
    derelict: Derelict,
}

fn is_downed(session: &Session) -> bool {
    let condition = session.local_status().map(|status| status.condition);
    matches!(condition, Some(Condition::Down(_)))
}

fn muffling(session: &Session, listener: &Listener<'_>) -> f32 {
    let water = session
        .level()
        .volumes()
        .water(listener.pose.position, 0.0, session.time());
    if water.is_some_and(|water| water.distance < 0.0) {
        UNDERWATER_MUFFLING
    } else if is_downed(session) {
        DOWNED_MUFFLING
    } else if listener.is_paused {
        PAUSE_MUFFLING
    } else {
        0.0
    }
}

fn rush(session: &Session, listener: &Listener<'_>) -> f32 {
    if listener.is_paused || session.is_backdrop || session.is_spectating() {
        return 0.0;
    }
    let speed = speed_over_ground(&session.local_character());
    ((speed - RUSH_MIN_SPEED) / RUSH_SPEED_RANGE).clamp(0.0, 1.0)
}

impl Director {
    /// Sends the engine this frame's commands, and returns the conditions among them.
    pub(super) fn update(
        &mut self,
        session: &Session,
        listener: &Listener<'_>,
        remote: &mut Remote,
    ) -> Conditions {
        if self.run_id != Some(session.run_id()) {
            *self = Self {
                run_id: Some(session.run_id()),
                ..Self::default()
            };
        }
        if let Some(offset) = session.origin_shift {
            remote.send(Command::ShiftOrigin(offset));
        }
        let ears = listener.pose.position;
        let world = &session.level().world;
        let is_in_derelict = session.arena().chain().is_some();
        self.probe
            .advance(world, ears, session.time(), session.dt());
        let acoustics = Acoustics {
            far_echo: f32::from(is_in_derelict),
            ..self.probe.acoustics()
        };

        let mut cues = cues::of_frame(session, listener.menu_feedback, &mut self.movement);
        for Cue { emitter, .. } in &mut cues {
            if let Some(emitter) = emitter
                && emitter.range < cues::GATE_RANGE
            {
                emitter.occlusion =
                    acoustics::occlusion(world, ears, emitter.position, session.time());
            }
        }
        let mut bed = Bed::default();
        if is_in_derelict {
            let theme =
                derelict::theme(session.arena().layout().map(|layout| layout.theme.as_str()));
            bed = theme.bed(acoustics.enclosure);
            cues.extend(
                self.derelict
                    .update(theme, acoustics.enclosure, ears, session),
            );
        }
        bed.rush = rush(session, listener);

        let conditions = Conditions {
            listener: listener.pose,
            acoustics,
            bed,
            music: Some(
                self.mood
                    .update(&Situation::of(session, ears), session.dt()),
            ),
            muffling: muffling(session, listener),
            volume: listener.settings.volume,
            music_volume: listener.settings.music_volume,
        };
        remote.send(Command::Update(conditions));
        for cue in cues {
            remote.send(Command::Play(cue));
        }
        conditions
    }
}
