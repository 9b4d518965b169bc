//! Keys, mouse and gamepad. One table binds them, and also names them on screen.

use anydown::glam;
use anydown::motion::{Button, ControllerKind, Input};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};

use hullfall_net::Controls as Sent;

use crate::Phase;
use crate::session::Session;
use crate::view::View;

/// Degrees for each count of the mouse, and each second of a stick or an arrow key.
const MOUSE_LOOK: f32 = 0.11;
const STICK_LOOK: f32 = 170.0;
/// Degrees a second at which the body turns toward where it is sent, in third person.
const BODY_TURN: f32 = 800.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Controls>().add_systems(Update, (listen, hold_cursor).chain().in_set(Phase::Listen));
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    Press(Button),
    Controller,
    View,
    TurnTime,
    Respawn,
    Shoot,
    Ping,
    Network,
    SendBot,
    Survey,
    Help,
}

#[derive(Clone, Copy)]
enum Key {
    Board(KeyCode),
    Mouse(MouseButton),
}

pub(crate) struct Binding {
    pub(crate) action: Action,
    /// What a sign writes in braces to name it.
    pub(crate) word: &'static str,
    key: (Key, &'static str),
    pad: (GamepadButton, &'static str),
}

#[rustfmt::skip]
pub(crate) const BINDINGS: &[Binding] = {
    use GamepadButton::*;
    use Key::{Board, Mouse};
    const fn bind(action: Action, word: &'static str, key: (Key, &'static str), pad: (GamepadButton, &'static str)) -> Binding {
        Binding { action, word, key, pad }
    }
    &[
        bind(Action::Press(Button::Jump), "jump", (Board(KeyCode::Space), "Space"), (South, "A")),
        bind(Action::Press(Button::Sprint), "sprint", (Board(KeyCode::ShiftLeft), "Shift"), (LeftThumb, "L3")),
        bind(Action::Press(Button::Dodge), "dodge", (Board(KeyCode::KeyC), "C"), (East, "B")),
        bind(Action::Press(Button::Transfer), "transfer", (Board(KeyCode::KeyT), "T"), (DPadUp, "Up")),
        bind(Action::Press(Button::Directional), "directional", (Mouse(MouseButton::Left), "LMB"), (RightTrigger2, "RT")),
        bind(Action::Press(Button::Plane), "plane", (Mouse(MouseButton::Right), "RMB"), (LeftTrigger2, "LT")),
        bind(Action::Press(Button::Tether), "tether", (Board(KeyCode::KeyE), "E"), (RightTrigger, "RB")),
        bind(Action::Press(Button::Flip), "flip", (Board(KeyCode::KeyF), "F"), (North, "Y")),
        bind(Action::Press(Button::SurfaceRun), "surface_run", (Board(KeyCode::KeyQ), "Q"), (LeftTrigger, "LB")),
        bind(Action::Press(Button::ResetGravity), "reset_gravity", (Board(KeyCode::KeyR), "R"), (West, "X")),
        bind(Action::Controller, "controller", (Board(KeyCode::Tab), "Tab"), (DPadRight, "Right")),
        bind(Action::View, "view", (Board(KeyCode::KeyV), "V"), (DPadLeft, "Left")),
        bind(Action::TurnTime, "turn_time", (Board(KeyCode::KeyB), "B"), (Z, "Z")),
        bind(Action::Respawn, "respawn", (Board(KeyCode::Backspace), "Bksp"), (Select, "Back")),
        bind(Action::Shoot, "shoot", (Board(KeyCode::KeyG), "G"), (RightThumb, "R3")),
        bind(Action::Ping, "ping", (Board(KeyCode::KeyX), "X"), (DPadDown, "Down")),
        bind(Action::Network, "network", (Board(KeyCode::KeyN), "N"), (Mode, "Home")),
        bind(Action::SendBot, "send_bot", (Board(KeyCode::KeyJ), "J"), (C, "C")),
        bind(Action::Survey, "survey", (Board(KeyCode::KeyK), "K"), (Other(0), "Extra")),
        bind(Action::Help, "help", (Board(KeyCode::KeyH), "H"), (Start, "Start")),
    ]
};

#[derive(Resource, Default)]
pub(crate) struct Controls {
    /// The gamepad was touched more recently than the keys.
    pub(crate) uses_pad: bool,
    pub(crate) hides_help: bool,
    pub(crate) shows_network: bool,
    /// Asked in this frame, of the navigation.
    pub(crate) sends_bot: bool,
    pub(crate) changes_survey: bool,
    /// The keys are going to the chat line.
    pub(crate) is_typing: bool,
    /// The mouse turns the view and uses powers, instead of being a pointer.
    pub(crate) has_mouse: bool,
    /// Where the body is being turned to face.
    heading: Option<glam::Vec3>,
}

impl Controls {
    /// The key or stick for a binding's word, or for `move`, `look`, `forward` or `sideways`.
    pub(crate) fn name(&self, word: &str) -> Option<&'static str> {
        let bound = BINDINGS
            .iter()
            .find(|binding| binding.word == word)
            .map(|binding| (binding.key.1, binding.pad.1));
        let (key, pad) = bound.or(match word {
            "move" => Some(("WASD", "L stick")),
            "look" => Some(("Mouse", "R stick")),
            "chat" => Some(("Enter", "Enter")),
            "forward" => Some(("W", "stick up")),
            "sideways" => Some(("A/D", "stick")),
            _ => None,
        })?;
        Some(if self.uses_pad { pad } else { key })
    }
}

#[derive(SystemParam)]
struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, AccumulatedMouseMotion>,
    pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// Whether it is down, and whether it went down in this frame.
    fn state(&self, binding: &Binding, has_mouse: bool) -> (bool, bool) {
        let (held, pressed) = match binding.key.0 {
            Key::Board(key) => (self.keys.pressed(key), self.keys.just_pressed(key)),
            Key::Mouse(button) => {
                (has_mouse && self.mouse.pressed(button), has_mouse && self.mouse.just_pressed(button))
            }
        };
        let pad = binding.pad.0;
        (
            held || self.pads.iter().any(|one| one.pressed(pad)),
            pressed || self.pads.iter().any(|one| one.just_pressed(pad)),
        )
    }

    /// Right and up, from four keys and a stick.
    fn axes(&self, [right, left, up, down]: [KeyCode; 4], stick: fn(&Gamepad) -> Vec2) -> Vec2 {
        let value = |key| f32::from(self.keys.pressed(key) || self.keys.just_pressed(key));
        let sticks: Vec2 = self.pads.iter().map(stick).filter(|stick| stick.length() > 0.15).sum();
        (Vec2::new(value(right) - value(left), value(up) - value(down)) + sticks).clamp_length_max(1.0)
    }

    fn uses_pad(&self) -> Option<bool> {
        let is_touched = |pad: &Gamepad| {
            pad.get_pressed().next().is_some()
                || (pad.left_stick().abs() + pad.right_stick().abs()).length() > 0.4
        };
        self.keys.get_pressed().next().map(|_| false).or(self.pads.iter().any(is_touched).then_some(true))
    }
}

fn listen(
    devices: Devices,
    time: Res<Time>,
    mut controls: ResMut<Controls>,
    session: Res<Session>,
    mut view: ResMut<View>,
) {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    (controls.sends_bot, controls.changes_survey) = (false, false);
    if controls.is_typing {
        return session.link.with(|client, _| client.steer(Default::default()));
    }
    controls.uses_pad = devices.uses_pad().unwrap_or(controls.uses_pad);
    let stick = devices.axes([ArrowRight, ArrowLeft, ArrowUp, ArrowDown], Gamepad::right_stick);
    let mouse = devices.motion.delta * Vec2::new(MOUSE_LOOK, -MOUSE_LOOK) * f32::from(controls.has_mouse);
    view.look(mouse + stick * stick.length() * STICK_LOOK * time.delta_secs());

    let movement = devices.axes([KeyD, KeyA, KeyW, KeyS], Gamepad::left_stick);
    let mut input =
        steer(movement, &session, &view, &mut controls.heading, time.delta_secs()).aiming(view.aim);
    let mut extras: Vec<Box<dyn Fn(Sent) -> Sent>> = Vec::new();
    for binding in BINDINGS {
        match (binding.action, devices.state(binding, controls.has_mouse)) {
            (Action::Press(button), (held, pressed)) => {
                input.held.set(button, held);
                input.pressed.set(button, pressed);
            }
            (_, (_, false)) => {}
            (Action::Controller, _) => {
                let next = match session.player().controller() {
                    ControllerKind::Walker => ControllerKind::Hover,
                    ControllerKind::Hover => ControllerKind::Skater,
                    _ => ControllerKind::Walker,
                };
                extras.push(Box::new(move |sent| sent.change_to(next)));
            }
            (Action::View, _) => view.swap_person(),
            (Action::TurnTime, _) => view.next_turn_time(),
            (Action::Respawn, _) => extras.push(Box::new(Sent::respawn)),
            (Action::Shoot, _) => extras.push(Box::new(Sent::shoot)),
            (Action::Ping, _) => extras.push(Box::new(Sent::ping)),
            (Action::Network, _) => controls.shows_network ^= true,
            (Action::SendBot, _) => controls.sends_bot = true,
            (Action::Survey, _) => controls.changes_survey = true,
            (Action::Help, _) => controls.hides_help ^= true,
        }
    }
    session.link.with(|client, _| client.steer(extras.iter().fold(input.into(), |sent, extra| extra(sent))));
}

/// A skater steers the board. On foot, movement is relative to the view, and in third person the body turns to it.
fn steer(movement: Vec2, session: &Session, view: &View, heading: &mut Option<glam::Vec3>, dt: f32) -> Input {
    let (player, ahead, up) = (session.player(), view.rig.heading(), view.rig.up());
    let (last, plain) = (heading.take(), Input::default().moving(movement.to_array()));
    if player.controller() == ControllerKind::Skater {
        return plain;
    }
    if view.is_first_person() {
        return plain.heading(ahead);
    }
    let wish = ahead * movement.y + ahead.cross(up) * movement.x;
    let facing = last.unwrap_or(player.character.facing).reject_from_normalized(up).normalize_or(ahead);
    if wish == glam::Vec3::ZERO {
        return Input::default();
    }
    let most = BODY_TURN.to_radians() * dt;
    let turn = facing.cross(wish).dot(up).atan2(facing.dot(wish)).clamp(-most, most);
    let facing = *heading.insert(glam::Quat::from_axis_angle(up, turn) * facing);
    Input::default().heading(facing).moving([wish.dot(facing.cross(up)), wish.dot(facing)])
}

/// A click takes the mouse, and Escape or leaving the window gives it back.
fn hold_cursor(
    devices: Devices,
    mut focus: MessageReader<WindowFocused>,
    mut cursor: Single<&mut CursorOptions>,
    mut controls: ResMut<Controls>,
) {
    let is_clicked = devices.mouse.get_just_pressed().next().is_some();
    let has_left = focus.read().last().is_some_and(|change| !change.focused);
    let has_mouse =
        (controls.has_mouse || is_clicked) && !devices.keys.just_pressed(KeyCode::Escape) && !has_left;
    if has_mouse != std::mem::replace(&mut controls.has_mouse, has_mouse) {
        cursor.visible = !has_mouse;
        cursor.grab_mode = if has_mouse { CursorGrabMode::Locked } else { CursorGrabMode::None };
    }
}

#[cfg(test)]
mod tests {
    use anydown::formats;
    use anydown::motion::Power;

    use crate::link::Link;

    use super::*;

    #[test]
    fn a_gamepad_moves_the_player_uses_a_power_and_renames_the_controls() {
        let text = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }]";
        let world =
            hullfall_net::World::from_loaded(formats::parse(text, formats::Syntax::Toml).unwrap()).unwrap();
        let mut app = App::new();
        let session = Session::begin(Link::solo(world, None)).unwrap();
        app.insert_resource(View::new(None, &session))
            .insert_resource(session)
            .init_resource::<Controls>()
            .init_resource::<Time>()
            .init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<ButtonInput<MouseButton>>()
            .init_resource::<AccumulatedMouseMotion>()
            .add_systems(Update, listen);
        let mut pad = Gamepad::default();
        pad.analog_mut().set(GamepadAxis::LeftStickY, 0.5);
        pad.digital_mut().press(GamepadButton::LeftTrigger);
        app.world_mut().spawn(pad);
        app.update();

        let session = app.world().resource::<Session>();
        session.link.run_until(std::time::Duration::MAX);
        let is_as_asked = |client: &mut hullfall_net::Client, _| {
            let (player, ..) = client.predicted().unwrap();
            let half_pace = glam::Vec3::NEG_Z * player.settings().walk_speed * 0.5;
            player.character.velocity.distance(half_pace) < 0.05
                && player.character.powers.active() == Some(Power::SurfaceRun)
        };
        let wait = |_| std::thread::sleep(std::time::Duration::from_millis(10));
        assert!((0..6000).map(wait).any(|()| session.link.with(is_as_asked)));
        assert_eq!(app.world().resource::<Controls>().name("jump"), Some("A"));
    }
}
