//! Chooses the settings of the player's camera rig, and what it follows.

use anydown::Pose;
use anydown::motion::{CameraRig, CameraSettings, Character, ControllerKind, Surroundings};
use hullfall_profile::Settings;
use hullfall_sim::heist::eye_position;

use crate::session::Session;

/// The camera's distance behind the player in the sandbox, in metres.
const SANDBOX_DISTANCE: f32 = 6.5;
/// The height of its line of sight over the player's eyes, in metres.
const SANDBOX_RISE: f32 = 0.9;
/// Its follow lag, in seconds.
const SANDBOX_LAG: f32 = 0.06;
/// Its follow lag along up, which steadies jumps, in seconds.
const SANDBOX_VERTICAL_LAG: f32 = 0.1;
/// Its look-ahead in a side-on view, where there is no crosshair to hold still, in seconds.
const SIDE_ON_LOOK_AHEAD: f32 = 0.4;

/// The camera's distance behind the player in a heist, in metres. It has no lag there, for steady aim.
const HEIST_DISTANCE: f32 = 2.9;
/// The height of its line of sight over the player's eyes, in metres.
const HEIST_RISE: f32 = 0.2;
/// Its offset to the right, so that the avatar hides neither its weapon nor its aim, in metres.
const HEIST_SHOULDER: f32 = 0.95;
/// The least time in which cover pulls it in, in seconds. It is short, so that the aim hardly trails.
const HEIST_PULL_IN_TIME: f32 = 0.2;

/// The time in which the camera swings in behind a skater, in seconds.
const SKATER_RECENTER_TIME: f32 = 1.0;
/// The time after the player last looked around before it does, in seconds.
const SKATER_RECENTER_DELAY: f32 = 0.8;

/// Gives the rig the settings for the kind of game, the player's choices and what they ride.
pub(super) fn configure(rig: &mut CameraRig, profile: &Settings, session: &Session) {
    let mut settings = CameraSettings::default();
    settings.turn_time = profile.turn_time;
    if session.is_sandbox() {
        settings.distance = SANDBOX_DISTANCE;
        settings.rise = SANDBOX_RISE;
        settings.lag = SANDBOX_LAG;
        settings.vertical_lag = Some(SANDBOX_VERTICAL_LAG);
    } else {
        settings.distance = HEIST_DISTANCE;
        settings.rise = HEIST_RISE;
        settings.shoulder = HEIST_SHOULDER;
        settings.pull_in_time = HEIST_PULL_IN_TIME;
    }
    if rig.is_side_on() {
        settings.look_ahead = SIDE_ON_LOOK_AHEAD;
    }
    if session.local_actor().controller() == ControllerKind::Skater {
        settings.recenter_time = SKATER_RECENTER_TIME;
        settings.recenter_delay = SKATER_RECENTER_DELAY;
    }
    if let Some((vehicle, _)) = session.driven_vehicle() {
        settings = vehicle.camera_settings(settings);
    }
    if profile.first_person {
        settings.distance = 0.0;
        settings.rise = 0.0;
        settings.shoulder = 0.0;
    }
    rig.set_settings(settings)
        .expect("the profile keeps its numbers in range");
}

/// Moves the rig after the player or their vehicle, and returns its pose.
///
/// The level has no loose bodies, so a crate that passes behind the player does not pull the camera in.
pub(super) fn follow(rig: &mut CameraRig, session: &Session, character: &Character) -> Pose {
    let level = session.level();
    let time = session.time();
    let dt = session.dt().into();
    let Some((vehicle, state)) = session.driven_vehicle() else {
        let body = session.local_actor().settings();
        return rig.follow(character, body, &level.surroundings(time, dt));
    };
    if rig.settings().distance > 0.0 {
        return rig.follow_vehicle(vehicle, &state, level, time, dt);
    }
    let collision = level.outside(vehicle.frame());
    let surroundings = Surroundings::new(&level.field, &collision, time, dt);
    let mut cockpit = vehicle.camera_target(&state, &surroundings);
    cockpit.pose.position = eye_position(character);
    rig.follow_target(&cockpit, &surroundings)
}
