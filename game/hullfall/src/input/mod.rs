//! Turns the keyboard, the mouse and gamepads into the client's controls.

mod bindings;
mod cursor;
mod devices;
mod key_names;
mod movement;
#[cfg(test)]
pub(crate) mod tests;

use anydown::glam;
use anydown::motion::{Button, ControllerKind, Input};
use bevy::prelude::*;
use hullfall_net::{Controls, GameButton};
use hullfall_profile::Settings;

pub(crate) use self::bindings::{Action, BINDINGS, Binding, Device};
pub(crate) use self::devices::Devices;
pub(crate) use self::key_names::short_label;

use self::devices::ButtonSnapshot;
use crate::base::{FramePhase, MenuStatus};
use crate::camera::View;
use crate::session::Session;
use crate::session::saves::Saves;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<InputState>().add_systems(
        Update,
        (read_input, cursor::update_capture)
            .chain()
            .in_set(FramePhase::Input),
    );
}

/// Where input is going, and the switches that the player's keys control.
#[derive(Resource, Default)]
pub(crate) struct InputState {
    /// The device that was used last, whose buttons are named on the screen.
    pub(crate) device: Device,
    /// Whether the help is toggled from its default, which is shown in the sandbox and hidden in a heist.
    pub(crate) is_help_toggled: bool,
    pub(crate) shows_network_stats: bool,
    /// Whether the key that sends the navigation bot went down in this frame.
    pub(crate) send_bot_pressed: bool,
    /// Whether the key that changes the navigation's debug view went down in this frame.
    pub(crate) cycle_nav_view_pressed: bool,
    /// Whether the inspector is open, in which case it has the mouse.
    pub(crate) is_inspector_open: bool,
    /// Whether keys are going to the chat line.
    pub(crate) is_typing: bool,
    /// Whether the mouse turns the camera and fires, instead of being a pointer.
    is_cursor_captured: bool,
    /// The direction that the body has been turned to, in third person.
    body_heading: Option<glam::Vec3>,
    /// The inputs that were down while a menu or the chat was open. Each is ignored until it is released.
    suppressed: Vec<String>,
}

impl InputState {
    /// Returns the label of the key or stick for the control with this `id`, on the device in use.
    pub(crate) fn key_label(&self, id: &str, settings: &Settings) -> Option<String> {
        key_names::control_label(id, settings, self.device)
    }

    /// Returns whether `binding` is bound to one of `inputs` that is going to the game.
    fn is_active(&self, binding: &Binding, inputs: &ButtonSnapshot, settings: &Settings) -> bool {
        Device::ALL.into_iter().any(|device| {
            let name = binding.input(settings, device);
            inputs.contains(device, name)
                && (self.is_cursor_captured || !name.starts_with(devices::MOUSE_PREFIX))
                && !self.suppressed.iter().any(|suppressed| suppressed == name)
        })
    }

    /// Handles a press of one of the keys that control the window and not the character.
    fn handle_hotkey(&mut self, action: Action, is_sandbox: bool, saves: &mut Saves) {
        match action {
            Action::ToggleFirstPerson => {
                saves.change_settings(|settings| settings.first_person ^= true)
            }
            Action::ToggleNetworkStats => self.shows_network_stats ^= true,
            Action::ToggleHelp => self.is_help_toggled ^= true,
            Action::SendBot => self.send_bot_pressed = is_sandbox,
            Action::CycleNavView => self.cycle_nav_view_pressed = is_sandbox,
            Action::ToggleInspector => {
                // Closing the inspector gives the mouse back to the game.
                self.is_cursor_captured |= self.is_inspector_open;
                self.is_inspector_open = is_sandbox && !self.is_inspector_open;
            }
            Action::Move { .. } | Action::Motion(_) | Action::Game(_) => {}
        }
    }
}

/// The state of one action in this frame.
#[derive(Clone, Copy)]
struct ActionState {
    action: Action,
    is_held: bool,
    just_pressed: bool,
}

/// Returns the movement that the keys and the left stick ask for: right and forward, with a length of at most 1.
fn movement_axes(actions: &[ActionState], devices: &Devices) -> Vec2 {
    let mut keys = Vec2::ZERO;
    for state in actions {
        if let Action::Move { right, forward } = state.action
            && (state.is_held || state.just_pressed)
        {
            keys += Vec2::new(right, forward);
        }
    }
    (keys + devices.stick(Gamepad::left_stick)).clamp_length_max(1.0)
}

fn next_controller(current: ControllerKind) -> ControllerKind {
    match current {
        ControllerKind::Walker => ControllerKind::Hover,
        ControllerKind::Hover => ControllerKind::Skater,
        _ => ControllerKind::Walker,
    }
}

/// Adds the state of every button to `input`.
///
/// The sandbox has no weapons, so there Use transfers the skateboard, dashes or mounts, and Swap changes the controller.
/// A driver cannot dodge or use powers, so two of those buttons brake and rotate.
fn with_buttons(mut input: Input, actions: &[ActionState], session: &Session) -> Controls {
    let is_sandbox = session.is_sandbox();
    let is_driving = session.driven_vehicle().is_some();
    for state in actions {
        let button = match state.action {
            Action::Motion(Button::Crouch) if !is_sandbox => continue,
            Action::Motion(Button::Dodge) if is_driving => Button::Brake,
            Action::Motion(Button::Directional) if is_driving => Button::Rotate,
            Action::Motion(button) => button,
            Action::Game(GameButton::Use) if is_sandbox => {
                input.pressed.set(Button::Mount, state.just_pressed);
                Button::Transfer
            }
            _ => continue,
        };
        input.held.set(button, state.is_held);
        input.pressed.set(button, state.just_pressed);
    }
    let mut controls = Controls::from(input);
    for state in actions {
        match state.action {
            Action::Game(GameButton::Swap) if is_sandbox && state.just_pressed => {
                controls = controls.change_to(next_controller(session.local_actor().controller()));
            }
            Action::Game(GameButton::Use | GameButton::Swap) if is_sandbox => {}
            Action::Game(button) => {
                controls = controls.with(button, state.is_held, state.just_pressed)
            }
            _ => {}
        }
    }
    controls
}

/// Turns the camera, handles hotkeys, and sends the player's controls to the client.
fn read_input(
    devices: Devices,
    time: Res<Time>,
    session: Res<Session>,
    menu: Res<MenuStatus>,
    mut state: ResMut<InputState>,
    mut view: ResMut<View>,
    mut saves: ResMut<Saves>,
) {
    state.send_bot_pressed = false;
    state.cycle_nav_view_pressed = false;
    if let Some(device) = devices.active_device() {
        state.device = device;
    }
    let held = devices.held();
    let just_pressed = devices.just_pressed();
    if state.is_typing || menu.captures_input {
        state.suppressed = held.names().chain(just_pressed.names()).cloned().collect();
        session.send_controls(Controls::default());
        return;
    }
    state.suppressed.retain(|name| {
        held.contains_on_any_device(name) && !just_pressed.contains_on_any_device(name)
    });
    state.is_inspector_open &= session.is_sandbox() && !session.is_backdrop;

    let dt = time.delta_secs();
    let is_dragging = state.is_inspector_open && devices.mouse.pressed(MouseButton::Right);
    view.look(devices.look_delta(
        state.is_cursor_captured || is_dragging,
        movement::max_look_rate(&session),
        saves.settings(),
        dt,
    ));

    let is_scrolling = state.is_cursor_captured && devices.wheel.delta.y != 0.0;
    let action_state = |binding: &Binding| ActionState {
        action: binding.action,
        is_held: state.is_active(binding, &held, saves.settings()),
        just_pressed: state.is_active(binding, &just_pressed, saves.settings())
            || (is_scrolling && binding.action == Action::Game(GameButton::Swap)),
    };
    let actions: Vec<ActionState> = BINDINGS.iter().map(action_state).collect();
    let axes = movement_axes(&actions, &devices);
    let mut input = movement::steer(axes, &session, &mut view, &mut state.body_heading, dt);
    let is_acting = actions.iter().any(|action| action.just_pressed);
    if input.aim.is_none() || (is_acting && session.driven_vehicle().is_none()) {
        input = input.aiming(view.aim.direction);
    }

    for pressed in actions.iter().filter(|action| action.just_pressed) {
        if session.is_spectating() && pressed.action == Action::Game(GameButton::Fire) {
            view.spectator.next_target();
        }
        state.handle_hotkey(pressed.action, session.is_sandbox(), &mut saves);
    }
    if session.is_spectating() {
        session.send_controls(Controls::default());
    } else {
        session.send_controls(with_buttons(input, &actions, &session));
    }
}
