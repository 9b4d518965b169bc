//! The spectator camera, which follows a living teammate while the player is dead or waiting to join.

use anydown::motion::{CameraRig, CameraSettings};
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::PlayerId;
use hullfall_sim::heist::Condition;

use crate::session::{InterpolatedPlayer, Session};

/// The camera's pitch, in degrees. It looks a little downward.
const PITCH: f32 = -12.0;
/// The height of the line of sight over the teammate's eyes, in metres.
const RISE: f32 = 1.2;
/// The follow lag, in seconds. It smooths over corrections to the teammate's position.
const LAG: f32 = 0.15;

pub(crate) struct Spectator {
    /// The teammate who is being followed.
    pub(crate) target: Option<PlayerId>,
    /// The number of times that the player has asked for the next teammate.
    cycle_count: usize,
    rig: CameraRig,
}

impl Default for Spectator {
    fn default() -> Self {
        let mut settings = CameraSettings::default();
        settings.pitch = Some(PITCH);
        settings.rise = RISE;
        settings.lag = LAG;
        Self {
            target: None,
            cycle_count: 0,
            rig: CameraRig::new(settings).expect("the constants are valid"),
        }
    }
}

impl Spectator {
    pub(crate) fn next_target(&mut self) {
        self.cycle_count += 1;
    }

    fn choose_target<'a>(&self, session: &'a Session) -> Option<InterpolatedPlayer<'a>> {
        if !session.is_spectating() {
            return None;
        }
        let heist = session.heist()?;
        let is_alive = |player: &InterpolatedPlayer<'_>| {
            let status = heist.status.player(player.id());
            status.is_some_and(|status| {
                matches!(status.condition, Condition::Up | Condition::Down(_))
            })
        };
        let living: Vec<_> = session.players().filter(is_alive).collect();
        living.get(self.cycle_count % living.len().max(1)).copied()
    }

    /// Returns the camera's pose, or `None` if the player is not spectating or has nobody to watch.
    pub(super) fn update(&mut self, session: &Session) -> Option<Transform> {
        let last_target = self.target.take();
        let player = self.choose_target(session)?;
        self.target = Some(player.id());
        if self.target != last_target {
            self.rig.cut();
        }
        if let Some(offset) = session.origin_shift {
            self.rig.rebase(offset);
        }
        self.rig.recenter();
        let body = session.local_actor().settings();
        let surroundings = session
            .level()
            .surroundings(session.time(), session.dt().into());
        Some(
            self.rig
                .follow(&player.character(), body, &surroundings)
                .to_bevy(),
        )
    }
}
