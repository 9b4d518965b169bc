//! Running the hover controller in its rest frame, while a physics engine moves its hull in the world.
//!
//! An engine moves a body at a steady velocity. So the hull gets the frame's mean velocity over the
//! step at the start, and then keeps pace with the ground exactly.

use glam::Vec3;

use super::Thrust;
use crate::motion::frame::Stage;
use crate::motion::{Character, Events, RestFrame, Settings, Surroundings};
use crate::space::{Moving, Pose, quat};

/// Runs `thrust` on the character's stage, and returns its result in world space.
pub(super) fn thrust(
    character: &mut Character,
    settings: &Settings,
    surroundings: &Surroundings<'_>,
    thrust: impl FnOnce(&mut Character, &Surroundings<'_>) -> Option<Thrust>,
) -> Option<Thrust> {
    let stage = Stage::new(character, settings, surroundings)?;
    if character.is_knocked_down() {
        return None;
    }
    stage.begin_step(character);
    let mut result = stage.with_view(|local| thrust(character, local));
    let has_moved_itself = result.is_some() && character.hull.is_none();
    let time = if has_moved_itself {
        surroundings.end_time()
    } else {
        surroundings.time
    };
    stage.leave(character, time);
    if let Some(thrust) = &mut result {
        stage.report_range(character, &mut thrust.events);
    }

    if let (Some(thrust), Some(frame)) = (&mut result, &stage.frame) {
        let mean = mean_motion(frame, thrust.start.pose.position, surroundings);
        let rotation = mean.pose.rotation;
        thrust.start.velocity = mean.velocity + rotation * thrust.start.velocity;
        thrust.start.spin = mean.spin + rotation * thrust.start.spin;
        thrust.force = rotation * thrust.force;
        thrust.torque = rotation * thrust.torque;
    }
    result
}

/// Runs `follow` on the character's stage, with the rigid `body` as it is seen from there.
pub(super) fn follow(
    character: &mut Character,
    body: &Moving,
    settings: &Settings,
    surroundings: &Surroundings<'_>,
    follow: impl FnOnce(&mut Character, &Moving, &Surroundings<'_>) -> Events,
) -> Events {
    let Some((hull, stage)) = (character.hull).zip(Stage::new(character, settings, surroundings))
    else {
        return Events::default();
    };
    let end_time = surroundings.end_time();
    let body = stage.frame.map_or(*body, |frame| {
        let mean = mean_motion(&frame, hull.center, surroundings);
        let inverse = mean.pose.rotation.conjugate();
        Moving {
            velocity: inverse * (body.velocity - mean.velocity),
            spin: inverse * (body.spin - mean.spin),
            ..frame.moving_to_local(body, end_time)
        }
    });
    stage.enter(character);
    let mut events = stage.with_view(|local| follow(character, &body, local));
    stage.leave(character, end_time);
    stage.report_range(character, &mut events);
    events
}

/// Returns the frame's rotation over the step, and its mean velocities at `point`.
fn mean_motion(frame: &RestFrame, point: Vec3, surroundings: &Surroundings<'_>) -> Moving {
    let end_time = surroundings.end_time();
    let dt = surroundings.dt as f32;
    let rotation = frame.rotation(end_time);
    Moving {
        pose: Pose::new(point, rotation),
        velocity: frame.displacement(point, end_time) / dt,
        spin: quat::to_rotation_vector(rotation) / dt,
    }
}
