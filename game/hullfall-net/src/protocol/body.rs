//! The state that a snapshot holds for loose bodies.

use anydown::Level;
use anydown::motion::Character;
use anydown_rapier::Physics;
use hullfall_sim::{Arena, ReferenceFrame, Relative};
use serde::{Deserialize, Serialize};

/// Two poses in a moving frame are the same if they are within this many metres. Converting between
/// frames rounds, so they are seldom equal.
const POSITION_TOLERANCE: f32 = 0.004;
/// Their rotations must also be within this much in each component, which is about half a degree.
const ROTATION_TOLERANCE: f32 = 0.004;

/// The state of a loose body, so that a client can stand on it and push it as the host does.
///
/// In a still world it is exact. On a moving planet or in a ship it is relative to that, so that a
/// body at rest there need not be sent again, and stays aboard when the ship is corrected.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyState {
    pub(crate) is_asleep: bool,
    pub(crate) motion: Relative,
}

impl BodyState {
    /// Returns the state of each of the scene's loose bodies, or `None` for one that has been removed.
    pub(crate) fn capture_all(level: &Level, physics: &Physics, time: f64) -> Vec<Option<Self>> {
        let capture = |(index, motion): (usize, Option<Relative>)| {
            Some(Self {
                is_asleep: physics.is_asleep(index),
                motion: motion?,
            })
        };
        Relative::of_bodies(level, physics, time)
            .enumerate()
            .map(capture)
            .collect()
    }

    /// Returns whether two bodies are in the same place, and are both asleep or both awake.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let [pose, other_pose] = [self, other].map(|body| body.motion.local.pose);
        let is_same_pose = if self.motion.frame == ReferenceFrame::World {
            pose == other_pose
        } else {
            pose.position.distance(other_pose.position) < POSITION_TOLERANCE
                && pose
                    .rotation
                    .abs_diff_eq(other_pose.rotation, ROTATION_TOLERANCE)
        };
        is_same_pose && self.motion.frame == other.motion.frame && self.is_asleep == other.is_asleep
    }

    /// Puts the scene's loose body at `index` in this `state`, which may add or remove it.
    pub(crate) fn restore(
        state: Option<Self>,
        index: usize,
        level: &Level,
        physics: &mut Physics,
        time: f64,
    ) {
        let Some(state) = state else {
            physics.remove_body(index);
            return;
        };
        if physics.body(index).is_none() {
            _ = physics.insert_body(level, index, &level.scene.bodies[index]);
        }
        physics.set_body(index, &state.motion.in_world(level, time), state.is_asleep);
    }
}

/// Returns `character` with its ground named as every machine names it, if that is a loose body.
pub(crate) fn export_body_ground(
    mut character: Character,
    arena: &Arena,
    physics: &Physics,
) -> Character {
    if let Some(ground) = &mut character.ground
        && let Some(body) = physics.body_of_surface(ground.surface)
        && let Some(surface) = arena.body_surface(body.index())
    {
        ground.surface = surface;
    }
    character
}

/// Undoes [`export_body_ground`], for another machine's `physics`.
pub(crate) fn import_body_ground(
    mut character: Character,
    arena: &Arena,
    physics: &Physics,
) -> Character {
    if let Some(ground) = &mut character.ground
        && let Some(body) = (physics.body_ids())
            .find(|body| arena.body_surface(body.index()) == Some(ground.surface))
        && let Some(surface) = physics.surface_of_body(body)
    {
        ground.surface = surface;
    }
    character
}
