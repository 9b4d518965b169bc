//! A heist that a bot plays, heard from the bot's head.

use std::time::Duration;

use anydown::Pose;
use anydown::glam::{Quat, Vec3};
use hullfall_bots::{Bot, Temper};
use hullfall_net::World;
use hullfall_profile::Settings;
use hullfall_sim::heist::{HeistConfig, Phase, eye_position};

use super::{FRAME_RATE, Performer};
use crate::base::AnyError;
use crate::session::Session;
use crate::session::link::Link;
use crate::sound::director::{Director, Listener};
use crate::sound::engine::{Conditions, Remote};

const BOT_SEED: u64 = 1;
/// The time for which the recording goes on after the run has ended, in seconds.
const OUTRO_TIME: u32 = 20;

pub(super) struct BotHeist {
    session: Session,
    director: Director,
    settings: Settings,
    frames_since_end: u32,
}

impl BotHeist {
    pub(super) fn start(config: HeistConfig, temper: Temper) -> Result<Self, AnyError> {
        let settings = Settings::default();
        let link = Link::solo(World::heist(config)?, &settings.name, None);
        link.with(|client, _| client.set_autopilot(Bot::new(BOT_SEED, temper)));
        let mut session = Session::begin(link, |_, _| true)?;
        // This waits for the navigation data, so that the first sphere opens at the same moment every time.
        session.fast_forward_until(|_, _| true);
        Ok(Self {
            session,
            director: Director::default(),
            settings,
            frames_since_end: 0,
        })
    }

    /// Returns the pose of the bot's head, turned to where it looks.
    fn head(&self) -> Pose {
        let character = self.session.local_character();
        let body = character.rotation();
        let facing = body * Vec3::NEG_Z;
        let look = self
            .session
            .status
            .autopilot_look_direction
            .unwrap_or(facing);
        let level_look = look
            .reject_from_normalized(body * Vec3::Y)
            .normalize_or(facing);
        let yaw = facing
            .cross(level_look)
            .dot(body * Vec3::Y)
            .atan2(facing.dot(level_look));
        Pose::new(eye_position(&character), body * Quat::from_rotation_y(yaw))
    }
}

impl Performer for BotHeist {
    fn perform_frame(&mut self, remote: &mut Remote) -> Option<Conditions> {
        self.session.step(Duration::from_secs(1) / FRAME_RATE);
        if matches!(self.session.heist_phase(), Some(Phase::Over(_))) {
            self.frames_since_end += 1;
        }
        if self.frames_since_end > OUTRO_TIME * FRAME_RATE {
            return None;
        }
        let listener = Listener {
            pose: self.head(),
            settings: &self.settings,
            menu_feedback: None,
            is_paused: false,
        };
        Some(self.director.update(&self.session, &listener, remote))
    }
}
