//! Keyboard and mouse controls, to get a game started.
//!
//! For controls of your own, leave out [`Player`] and set [`Actor::input`].

use anydown::motion::{Button, ControllerKind};
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;

use crate::{Actor, FollowCamera};

/// How far the mouse turns the camera, in degrees per count.
const MOUSE_SENSITIVITY: f32 = 0.15;
/// How fast an arrow key turns the camera, in degrees per second.
const KEY_LOOK_SPEED: f32 = 120.0;
const RECENTER_KEY: KeyCode = KeyCode::KeyV;
const KEY_BINDINGS: [(KeyCode, Button); 13] = [
    (KeyCode::Space, Button::Jump),
    (KeyCode::ShiftLeft, Button::Sprint),
    (KeyCode::ControlLeft, Button::Crouch),
    (KeyCode::KeyC, Button::Dodge),
    (KeyCode::KeyF, Button::Directional),
    (KeyCode::KeyG, Button::Plane),
    (KeyCode::KeyT, Button::Tether),
    (KeyCode::KeyX, Button::Flip),
    (KeyCode::KeyZ, Button::SurfaceRun),
    (KeyCode::KeyQ, Button::ResetGravity),
    (KeyCode::KeyE, Button::Mount),
    (KeyCode::KeyB, Button::Brake),
    (KeyCode::KeyR, Button::Rotate),
];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        RunFixedMainLoop,
        read_input.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
}

/// Lets the keyboard and mouse control an [`Actor`].
///
/// WASD moves, Space jumps, Shift sprints, Ctrl crouches and C rolls. F, G, T, X and Z use the
/// powers, and Q ends the active one. The arrow keys, or the mouse with a button held, turn the
/// actor's [`FollowCamera`], and V recentres it.
///
/// E gets into a vehicle or out of it, B brakes, and R makes WASD roll and pitch a ship.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Actor)]
pub struct Player;

fn read_input(
    keys: Res<ButtonInput<KeyCode>>,
    mouse_buttons: Res<ButtonInput<MouseButton>>,
    mouse_motion: Res<AccumulatedMouseMotion>,
    time: Res<Time>,
    mut players: Query<(Entity, &mut Actor), With<Player>>,
    mut cameras: Query<&mut FollowCamera>,
) {
    let axis = |positive: KeyCode, negative: KeyCode| {
        f32::from(keys.pressed(positive)) - f32::from(keys.pressed(negative))
    };
    let arrows = Vec2::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    let is_dragging = mouse_buttons.get_pressed().len() > 0;
    let look = arrows * KEY_LOOK_SPEED * time.delta_secs()
        - mouse_motion.delta * MOUSE_SENSITIVITY * f32::from(is_dragging);
    for (entity, mut actor) in &mut players {
        let mut input = actor.input.moving([
            axis(KeyCode::KeyD, KeyCode::KeyA),
            axis(KeyCode::KeyW, KeyCode::KeyS),
        ]);
        for (key, button) in KEY_BINDINGS {
            input.held.set(button, keys.pressed(key));
            // A frame may pass without a tick, so a press is kept until a tick consumes it.
            let is_pressed = input.pressed.contains(button) || keys.just_pressed(key);
            input.pressed.set(button, is_pressed);
        }
        if actor.is_placed()
            && let Some(mut camera) = cameras.iter_mut().find(|camera| camera.target == entity)
        {
            camera.rig.look(look.x, look.y);
            if keys.just_pressed(RECENTER_KEY) {
                camera.rig.recenter();
            }
            // A side-on camera looks across the plane of play, so the aim is then straight ahead.
            input.aim = (!camera.rig.is_side_on()).then(|| camera.rig.aim());
            // A skater or a driver steers, and does not turn to face where the camera looks.
            input.heading = None;
            if actor.controller != ControllerKind::Skater && actor.character.vehicle().is_none() {
                let steered = camera.rig.steer(input.movement);
                input.heading = steered.heading;
                input.movement = steered.movement;
            }
        }
        actor.input = input;
    }
}
