//! The spectator camera, which follows a living teammate while the player is dead or waiting to join.

use anydown::collision::{Collision, Ray};
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};
use hullfall_sim::PlayerId;
use hullfall_sim::heist::{Condition, body_center};

use crate::session::{InterpolatedPlayer, Session};

/// The camera's pitch, in radians. It looks a little downward.
const PITCH: f32 = -0.2;
/// The rate at which the camera turns to the teammate's orientation, per second.
const TURN_RATE: f32 = 2.5;
/// The direction from the teammate to the camera, in the camera's frame.
const BOOM_DIRECTION: Vec3 = Vec3::new(0.0, 0.3, 1.0);
/// The camera's distance from the teammate when nothing is in the way, in metres.
const BOOM_LENGTH: f32 = 6.5;
/// The radius of the sphere cast that keeps the camera out of walls, in metres.
const PROBE_RADIUS: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Spectator {
    /// The teammate who is being followed.
    pub(crate) target: Option<PlayerId>,
    /// The number of times that the player has asked for the next teammate.
    cycle_count: usize,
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
    pub(super) fn update(&mut self, session: &Session, last_rotation: Quat) -> Option<Transform> {
        let last_target = self.target.take();
        let player = self.choose_target(session)?;
        self.target = Some(player.id());
        let character = player.character();
        let mut rotation = character.rotation().to_bevy() * Quat::from_rotation_x(PITCH);
        if self.target == last_target {
            rotation = last_rotation.slerp(rotation, 1.0 - (-TURN_RATE * session.dt()).exp());
        }
        let boom = Ray::new(
            body_center(&character),
            to_anydown(rotation * BOOM_DIRECTION),
            BOOM_LENGTH,
        )
        .radius(PROBE_RADIUS);
        let hit = session.level().world.cast(&boom, session.time());
        let position = boom.at(hit.map_or(boom.length, |hit| hit.distance));
        Some(Transform::from_translation(position.to_bevy()).with_rotation(rotation))
    }
}
