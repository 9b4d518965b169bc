//! Camera-relative movement.

use anydown::glam;
use anydown::motion::{ControllerKind, Face, Input, Stance};
use anydown::vehicle::Handling;
use bevy::math::Vec2;

use crate::camera::View;
use crate::session::Session;

/// The rate at which the body turns toward its direction of travel in third person, in degrees a second.
const BODY_TURN_RATE: f32 = 800.0;

/// Returns the fastest that a stick should turn the view, in degrees a second. A view that outran a ship's
/// nose would come round behind it, and turn it the other way.
pub(super) fn max_look_rate(session: &Session) -> f32 {
    match session
        .driven_vehicle()
        .map(|(vehicle, _)| vehicle.settings().handling)
    {
        Some(Handling::Ship(ship)) => ship.turn_speed,
        _ => f32::INFINITY,
    }
}

/// Converts the movement `axes`, right and forward, to a controller's input.
///
/// A skater or a driver steers directly, and a ship's nose follows the view.
///
/// On foot, movement is relative to the camera, and keeps its way through a flip. The body then faces as
/// the camera does, except in third person with no weapon, where it turns toward its direction of travel.
/// `body_heading` carries that turn from one frame to the next.
pub(super) fn steer(
    axes: Vec2,
    session: &Session,
    view: &mut View,
    body_heading: &mut Option<glam::Vec3>,
    dt: f32,
) -> Input {
    let actor = session.local_actor();
    let last_heading = body_heading.take();
    let direct = Input::default().moving(axes.to_array());
    if session.driven_vehicle().is_some() {
        return direct.aiming(view.rig.aim());
    }
    if actor.controller() == ControllerKind::Skater || !view.is_tracking_player() {
        return direct;
    }
    let steered = view.rig.steer(axes.to_array());
    let turns_itself = actor.settings().face == Face::Movement;
    if view.is_first_person() || !session.is_sandbox() || turns_itself || view.rig.is_side_on() {
        return steered;
    }
    let forward = view.rig.heading();
    let up = view.rig.gravity_up();
    let wish_direction = forward * steered.movement.y + forward.cross(up) * steered.movement.x;
    if wish_direction == glam::Vec3::ZERO {
        return Input::default();
    }
    let facing = last_heading
        .unwrap_or(actor.character.heading())
        .reject_from_normalized(up)
        .normalize_or(forward);
    let max_turn = BODY_TURN_RATE.to_radians() * dt;
    let angle = facing
        .cross(wish_direction)
        .dot(up)
        .atan2(facing.dot(wish_direction));
    let heading = glam::Quat::from_axis_angle(up, angle.clamp(-max_turn, max_turn)) * facing;
    *body_heading = Some(heading);
    // A swimmer goes along the aim, so that turns with the body. Only forward and back change depth.
    let sine = view.aim.direction.dot(up) * axes.normalize_or_zero().y;
    let stroke = heading * (1.0 - sine * sine).max(0.0).sqrt() + up * sine;
    let mut input = Input::default().heading(heading).moving([
        wish_direction.dot(heading.cross(up)),
        wish_direction.dot(heading),
    ]);
    input.aim = (actor.character.stance == Stance::Swimming).then_some(stroke);
    input
}
