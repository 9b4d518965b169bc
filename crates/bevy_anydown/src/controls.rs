//! Keys and mouse, to get a game started. For controls of your own, leave [`Player`] off and set [`Actor::input`].

use anydown::motion::Button;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;

use crate::{Actor, FollowCamera};

/// Degrees for each count of the mouse, and for each second of an arrow key.
const LOOK: (f32, f32) = (0.15, 120.0);
const BUTTONS: [(KeyCode, Button); 9] = [
    (KeyCode::Space, Button::Jump),
    (KeyCode::ShiftLeft, Button::Sprint),
    (KeyCode::KeyC, Button::Dodge),
    (KeyCode::KeyF, Button::Directional),
    (KeyCode::KeyG, Button::Plane),
    (KeyCode::KeyT, Button::Tether),
    (KeyCode::KeyX, Button::Flip),
    (KeyCode::KeyZ, Button::SurfaceRun),
    (KeyCode::KeyQ, Button::ResetGravity),
];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        RunFixedMainLoop,
        listen.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
    );
}

/// Gives an [`Actor`] to the keyboard. WASD moves, Space jumps, Shift sprints and C rolls. F, G, T, X and Z use the powers,
/// and Q ends one. The arrow keys, or the mouse with a button held, turn its [`FollowCamera`].
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Actor)]
pub struct Player;

fn listen(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time>),
    (mouse, motion): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>),
    mut players: Query<(Entity, &mut Actor), With<Player>>,
    mut cameras: Query<&mut FollowCamera>,
) {
    let axis = |more: KeyCode, less: KeyCode| {
        f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
    };
    let arrows = Vec2::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    let look = arrows * LOOK.1 * time.delta_secs()
        - motion.delta * LOOK.0 * f32::from(mouse.get_pressed().len() > 0);
    for (entity, mut actor) in &mut players {
        let mut input = actor.input.moving([
            axis(KeyCode::KeyD, KeyCode::KeyA),
            axis(KeyCode::KeyW, KeyCode::KeyS),
        ]);
        for (key, button) in BUTTONS {
            input.held.set(button, keys.pressed(key));
            // A frame may pass with no tick, so a press waits for one.
            input.pressed.set(
                button,
                input.pressed.contains(button) || keys.just_pressed(key),
            );
        }
        if let Some(mut camera) = cameras
            .iter_mut()
            .find(|camera| camera.target == entity)
            .filter(|_| actor.shown(0.0).is_some())
        {
            camera.rig.look(look.x, look.y);
            input.aim = Some(camera.rig.aim());
            input.heading = (actor.controller != anydown::motion::ControllerKind::Skater)
                .then(|| camera.rig.heading());
        }
        actor.input = input;
    }
}
