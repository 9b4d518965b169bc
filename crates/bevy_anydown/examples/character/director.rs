//! Plays the character, through its ordinary input.

use bevy::prelude::*;
use bevy_anydown::animation::{ActorAnimator, BoundRig};
use bevy_anydown::anydown::animation::MovementState;
use bevy_anydown::anydown::motion::{Button, Input};
use bevy_anydown::{Actor, FollowCamera, ToBevy};

use crate::planets::{PLANETS, Planet};

/// How long the character stands before it runs, in seconds.
const REST_TIME: f32 = 0.7;
/// How long the character runs before it heads for the place to shift from, in seconds.
const RUN_TIME: f32 = 4.0;
/// How far into its run the character jumps, in seconds.
const JUMP_TIME: f32 = 2.2;
/// The character shifts once the cosine between its up and the other planet is above this.
const MIN_SHIFT_COSINE: f32 = 0.9;
/// How fast the character turns toward that place, in degrees a second.
const TURN_RATE: f32 = 150.0;
/// The character aims this many of the planet's radii off centre, so that it tumbles along.
const AIM_OFFSET: f32 = 0.2;
/// The number of refinements of the flight's duration, when aiming.
const AIM_ITERATIONS: u32 = 8;
/// The character returns to the planets' gravity this many seconds before it lands.
const RESET_LEAD: f32 = 0.15;
/// The angle from the camera's heading to the character's, in degrees: a view from the front side.
const VIEW_YAW: f32 = 132.0;
/// The camera's pitch, in degrees.
const VIEW_PITCH: f32 = -24.0;
/// Its pitch while the character falls between the planets, which shows the one below.
const FALL_PITCH: f32 = -62.0;
/// The rate at which the camera swings toward that view, per second.
const VIEW_RATE: f32 = 2.5;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Director>()
        .add_systems(FixedUpdate, direct)
        .add_systems(Update, swing_camera);
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Act {
    /// The character gets up if it is down, and then stands for a moment.
    #[default]
    Recover,
    Run,
    Fly,
}

#[derive(Resource, Default)]
struct Director {
    act: Act,
    /// The time since the act began, in seconds.
    elapsed: f32,
}

/// Returns the planet that `position` is farther from.
fn other_planet(position: Vec3) -> &'static Planet {
    let [first, second] = &PLANETS;
    if position.distance(first.center) > position.distance(second.center) {
        first
    } else {
        second
    }
}

fn direct(
    character: Single<(&mut Actor, &ActorAnimator, &BoundRig)>,
    mut director: ResMut<Director>,
    time: Res<Time>,
) {
    let (mut actor, animator, rig) = character.into_inner();
    let parameters = animator.parameters();
    director.elapsed += time.delta_secs();
    let mut next_act = director.act;
    actor.input = Input::default();
    match director.act {
        Act::Recover => {
            if parameters.state != MovementState::Idle || rig.figure().ragdoll_weight() > 0.0 {
                director.elapsed = 0.0;
            } else if director.elapsed > REST_TIME {
                next_act = Act::Run;
            }
        }
        Act::Run => {
            actor.input = run(&actor, director.elapsed, time.delta_secs());
            if actor.input.pressed.contains(Button::Directional) {
                next_act = Act::Fly;
            }
        }
        Act::Fly => {
            let is_landing = parameters.touchdown.is_some_and(|t| t.seconds < RESET_LEAD);
            if is_landing || !parameters.state.is_in_flight() && director.elapsed > RESET_LEAD {
                actor.input = Input::default().press(Button::ResetGravity);
                next_act = Act::Recover;
            }
        }
    }
    if next_act != director.act {
        director.act = next_act;
        director.elapsed = 0.0;
    }
}

/// Returns the input of a character that has been running for `elapsed` seconds.
fn run(actor: &Actor, elapsed: f32, dt: f32) -> Input {
    let character = &actor.character;
    let mut input = Input::default().moving([0.0, 1.0]);
    input.held.set(Button::Jump, true);
    if (JUMP_TIME..JUMP_TIME + dt).contains(&elapsed) {
        return input.press(Button::Jump);
    }
    if elapsed < RUN_TIME {
        return input;
    }
    let position = character.position.to_bevy();
    let up = character.up.to_bevy();
    let planet = other_planet(position);
    let toward_planet = (planet.center - position).normalize();
    if toward_planet.dot(up) > MIN_SHIFT_COSINE && character.ground.is_some() {
        let mut shift = Input::default().press(Button::Directional);
        shift.aim = Some(bevy_anydown::to_anydown(aim(actor, planet)));
        return shift;
    }
    let facing = character.facing.to_bevy();
    let goal = toward_planet.reject_from(up).normalize_or(facing);
    input.heading(facing.rotate_towards(goal, TURN_RATE.to_radians() * dt))
}

/// Returns the direction of gravity that carries the running character to `planet`.
fn aim(actor: &Actor, planet: &Planet) -> Vec3 {
    let character = &actor.character;
    let to_center = planet.center - character.position.to_bevy();
    let target = to_center - to_center.normalize() * planet.radius
        + character.facing.to_bevy() * planet.radius * AIM_OFFSET;
    // Solve target = velocity * t + gravity * t² / 2 by fixed-point iteration.
    let mut drop = target;
    for _ in 0..AIM_ITERATIONS {
        let seconds = (2.0 * drop.length() / actor.settings().power_strength).sqrt();
        drop = target - character.velocity.to_bevy() * seconds;
    }
    drop
}

/// Swings the camera round to show the character from the front and side.
fn swing_camera(mut camera: Single<&mut FollowCamera>, actor: Single<&Actor>, time: Res<Time>) {
    let up = camera.rig.up().to_bevy();
    let heading = camera.rig.heading().to_bevy();
    let goal = Quat::from_axis_angle(up, VIEW_YAW.to_radians()) * actor.character.facing.to_bevy();
    let yaw = heading.cross(goal).dot(up).atan2(heading.dot(goal));
    let pitch = camera.rig.aim().to_bevy().dot(up).clamp(-1.0, 1.0).asin();
    let is_shifted = actor.character.powers.active().is_some();
    let goal_pitch = if is_shifted { FALL_PITCH } else { VIEW_PITCH };
    let fraction = 1.0 - (-VIEW_RATE * time.delta_secs()).exp();
    camera.rig.look(
        yaw.to_degrees() * fraction,
        (goal_pitch - pitch.to_degrees()) * fraction,
    );
}
