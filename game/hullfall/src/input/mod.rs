//! Keys, mouse and gamepad, turned into the client's controls.

mod bindings;

use anydown::glam;
use anydown::motion::{Button, ControllerKind, Input};
use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};
use hullfall_net::{Controls as Sent, Hand};
use hullfall_profile::Settings;

pub(crate) use self::bindings::{Action, BINDINGS, Binding, Device, label};

use crate::Phase;
use crate::menu::Menu;
use crate::saves::Saves;
use crate::session::Session;
use crate::view::View;

/// Degrees for each count of the mouse, and each second of a stick or an arrow key.
const MOUSE_LOOK: f32 = 0.11;
const STICK_LOOK: f32 = 170.0;
/// Degrees a second at which the body turns toward where it is sent, in third person.
const BODY_TURN: f32 = 800.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .add_systems(Update, (listen, hold_cursor).chain().in_set(Phase::Listen));
}

#[derive(Resource, Default)]
pub(crate) struct Controls {
    /// Whichever was touched last.
    pub(crate) device: Device,
    /// The help is the other way from how it begins: hidden in the sandbox, and shown in a heist.
    pub(crate) toggles_help: bool,
    pub(crate) shows_network: bool,
    /// Asked in this frame, of the navigation.
    pub(crate) sends_bot: bool,
    pub(crate) changes_survey: bool,
    /// The inspector is open, and has the mouse.
    pub(crate) inspects: bool,
    /// The keys are going to the chat line.
    pub(crate) is_typing: bool,
    /// The mouse turns the view and uses powers, instead of being a pointer.
    pub(crate) has_mouse: bool,
    /// Where the body is being turned to face.
    heading: Option<glam::Vec3>,
    /// What was down while a menu was open. It does nothing until it has been let go.
    spent: Vec<String>,
}

impl Controls {
    /// The key or stick for a word, on the device in use.
    pub(crate) fn name(&self, word: &str, settings: &Settings) -> Option<String> {
        bindings::name(word, settings, self.device)
    }

    /// Puts the name of the key in place of each `{word}`.
    pub(crate) fn with_keys(&self, text: &str, settings: &Settings) -> String {
        let mut pieces = text.split('{');
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let named = piece
                .split_once('}')
                .and_then(|(word, rest)| Some(format!("[{}]{rest}", self.name(word, settings)?)));
            done + &named.unwrap_or_else(|| format!("{{{piece}"))
        })
    }
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    pub(crate) keys: Res<'w, ButtonInput<KeyCode>>,
    pub(crate) mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, AccumulatedMouseMotion>,
    pub(crate) wheel: Res<'w, AccumulatedMouseScroll>,
    pub(crate) pads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// Bevy's names for all that is down on `device`, or with `is_fresh`, that went down in this frame.
    pub(crate) fn inputs(&self, device: Device, is_fresh: bool) -> Vec<String> {
        fn named<T>(all: &ButtonInput<T>, prefix: &str, is_fresh: bool) -> Vec<String>
        where
            T: Copy + Eq + std::hash::Hash + Send + Sync + std::fmt::Debug,
        {
            let down = if is_fresh {
                Vec::from_iter(all.get_just_pressed())
            } else {
                Vec::from_iter(all.get_pressed())
            };
            down.into_iter()
                .map(|input| format!("{prefix}{input:?}"))
                .collect()
        }
        match device {
            Device::Keys => [
                named(&self.keys, "", is_fresh),
                named(&self.mouse, "Mouse", is_fresh),
            ]
            .concat(),
            Device::Pad => self
                .pads
                .iter()
                .flat_map(|pad| named(pad.digital(), "", is_fresh))
                .collect(),
        }
    }

    pub(crate) fn stick(&self, stick: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.pads
            .iter()
            .map(stick)
            .filter(|stick| stick.length() > 0.15)
            .sum()
    }

    fn touched(&self) -> Option<Device> {
        let is_touched = |pad: &Gamepad| {
            pad.get_pressed().next().is_some()
                || (pad.left_stick().abs() + pad.right_stick().abs()).length() > 0.4
        };
        self.keys.get_pressed().next().map(|_| Device::Keys).or(self
            .pads
            .iter()
            .any(is_touched)
            .then_some(Device::Pad))
    }

    /// Degrees right and up.
    fn look(&self, has_mouse: bool, settings: &Settings, dt: f32) -> Vec2 {
        let key = |key: KeyCode| f32::from(self.keys.pressed(key) || self.keys.just_pressed(key));
        let arrows = Vec2::new(
            key(KeyCode::ArrowRight) - key(KeyCode::ArrowLeft),
            key(KeyCode::ArrowUp) - key(KeyCode::ArrowDown),
        );
        let stick = (arrows + self.stick(Gamepad::right_stick)).clamp_length_max(1.0);
        let mouse = self.motion.delta * Vec2::new(MOUSE_LOOK, -MOUSE_LOOK) * f32::from(has_mouse);
        (mouse + stick * stick.length() * STICK_LOOK * dt)
            * settings.sensitivity
            * Vec2::new(1.0, if settings.invert { -1.0 } else { 1.0 })
    }

    /// Each action, whether it is down, and whether it went down in this frame.
    fn actions(&self, controls: &Controls, settings: &Settings) -> Vec<(Action, bool, bool)> {
        let down = [false, true].map(|is_fresh| {
            [Device::Keys, Device::Pad].map(|device| (device, self.inputs(device, is_fresh)))
        });
        let counts = |input: &str| {
            (controls.has_mouse || !input.starts_with("Mouse"))
                && controls.spent.iter().all(|spent| spent != input)
        };
        let state = |binding: &Binding| {
            let [is_held, is_fresh] = down.each_ref().map(|devices| {
                devices.iter().any(|(device, inputs)| {
                    inputs
                        .iter()
                        .any(|input| input == binding.input(settings, *device) && counts(input))
                })
            });
            let is_wheeled = binding.action == Action::Hand(Hand::Swap)
                && controls.has_mouse
                && self.wheel.delta.y != 0.0;
            (binding.action, is_held, is_fresh || is_wheeled)
        };
        BINDINGS.iter().map(state).collect()
    }
}

pub(crate) fn listen(
    devices: Devices,
    (time, session, menu): (Res<Time>, Res<Session>, Res<Menu>),
    (mut controls, mut view, mut saves): (ResMut<Controls>, ResMut<View>, ResMut<Saves>),
) {
    (controls.sends_bot, controls.changes_survey) = (false, false);
    controls.device = devices.touched().unwrap_or(controls.device);
    let down = [false, true].map(|is_fresh| {
        [Device::Keys, Device::Pad]
            .map(|device| devices.inputs(device, is_fresh))
            .concat()
    });
    if controls.is_typing || menu.is_in_use() {
        controls.spent = down.concat();
        return session.steer(Sent::default());
    }
    controls
        .spent
        .retain(|spent| down[0].contains(spent) && !down[1].contains(spent));
    controls.inspects &= session.purpose().is_none() && !session.is_backdrop;
    let is_dragging = controls.inspects && devices.mouse.pressed(MouseButton::Right);
    view.look(devices.look(
        controls.has_mouse || is_dragging,
        saves.settings(),
        time.delta_secs(),
    ));
    let actions = devices.actions(&controls, saves.settings());
    let keys = actions
        .iter()
        .map(|&(action, is_held, is_fresh)| match action {
            Action::Move(right, ahead) if is_held || is_fresh => Vec2::new(right, ahead),
            _ => Vec2::ZERO,
        });
    let movement = (keys.sum::<Vec2>() + devices.stick(Gamepad::left_stick)).clamp_length_max(1.0);
    let mut input = steer(
        movement,
        &session,
        &view,
        &mut controls.heading,
        time.delta_secs(),
    )
    .aiming(view.aim);
    let (is_sandbox, mut hands, mut controller) = (session.purpose().is_none(), Vec::new(), None);
    for (action, is_held, is_fresh) in actions {
        let action = if action == Action::Hand(Hand::Use) && is_sandbox {
            Action::Press(Button::Transfer)
        } else {
            action
        };
        match action {
            Action::Press(button) => {
                input.held.set(button, is_held);
                input.pressed.set(button, is_fresh);
            }
            Action::Hand(Hand::Swap) if is_sandbox => {
                controller = is_fresh.then(|| next_controller(&session))
            }
            Action::Hand(Hand::Fire) if session.is_watching() => {
                view.watched += usize::from(is_fresh)
            }
            Action::Hand(hand) => hands.push((hand, is_held, is_fresh)),
            _ if !is_fresh => {}
            Action::View => saves.set(|settings| settings.first_person ^= true),
            Action::Network => controls.shows_network ^= true,
            Action::SendBot => controls.sends_bot = is_sandbox,
            Action::Survey => controls.changes_survey = is_sandbox,
            Action::Inspect => {
                (controls.inspects, controls.has_mouse) = (
                    is_sandbox && !controls.inspects,
                    controls.has_mouse || controls.inspects,
                )
            }
            Action::Help => controls.toggles_help ^= true,
            Action::Move(..) => {}
        }
    }
    let sent = hands
        .into_iter()
        .fold(Sent::from(input), |sent, (hand, is_held, is_fresh)| {
            sent.with(hand, is_held, is_fresh)
        });
    session.steer(if session.is_watching() {
        Sent::default()
    } else {
        controller.map_or(sent, |next| sent.change_to(next))
    });
}

fn next_controller(session: &Session) -> ControllerKind {
    match session.player().controller() {
        ControllerKind::Walker => ControllerKind::Hover,
        ControllerKind::Hover => ControllerKind::Skater,
        _ => ControllerKind::Walker,
    }
}

/// A skater steers the board. On foot, movement is relative to the view, and in third person, with no weapon, the body turns to it.
fn steer(
    movement: Vec2,
    session: &Session,
    view: &View,
    heading: &mut Option<glam::Vec3>,
    dt: f32,
) -> Input {
    let (player, ahead, up) = (session.player(), view.rig.heading(), view.rig.up());
    let (last, plain) = (heading.take(), Input::default().moving(movement.to_array()));
    if player.controller() == ControllerKind::Skater || !view.has_found_player() {
        return plain;
    }
    if view.is_first_person() || session.purpose().is_some() {
        return plain.heading(ahead);
    }
    let wish = ahead * movement.y + ahead.cross(up) * movement.x;
    let facing = last
        .unwrap_or(player.character.facing)
        .reject_from_normalized(up)
        .normalize_or(ahead);
    if wish == glam::Vec3::ZERO {
        return Input::default();
    }
    let most = BODY_TURN.to_radians() * dt;
    let turn = facing
        .cross(wish)
        .dot(up)
        .atan2(facing.dot(wish))
        .clamp(-most, most);
    let facing = *heading.insert(glam::Quat::from_axis_angle(up, turn) * facing);
    Input::default()
        .heading(facing)
        .moving([wish.dot(facing.cross(up)), wish.dot(facing)])
}

/// A click or the closing of a menu takes the mouse. A menu, or leaving the window, gives it back.
fn hold_cursor(
    (devices, menu): (Devices, Res<Menu>),
    mut focus: MessageReader<WindowFocused>,
    mut cursor: Single<&mut CursorOptions>,
    mut controls: ResMut<Controls>,
) {
    let is_wanted = devices.mouse.get_just_pressed().next().is_some() || menu.is_in_use();
    let has_left = focus.read().last().is_some_and(|change| !change.focused);
    let has_mouse = (controls.has_mouse || is_wanted)
        && menu.page().is_none()
        && !has_left
        && !controls.inspects;
    controls.has_mouse = has_mouse;
    if cursor.visible == has_mouse {
        cursor.visible = !has_mouse;
        cursor.grab_mode = if has_mouse {
            CursorGrabMode::Locked
        } else {
            CursorGrabMode::None
        };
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
            hullfall_net::World::from_loaded(formats::parse(text, formats::Syntax::Toml).unwrap())
                .unwrap();
        let mut app = App::new();
        let session = Session::begin(Link::solo(world, "You", None), |_, _| true).unwrap();
        let folder = tempfile::tempdir().unwrap();
        app.insert_resource(View::new(None, &session))
            .insert_resource(session)
            .insert_resource(Saves::open(Some(folder.path().into()), false))
            .insert_resource(Menu::new(None))
            .init_resource::<AccumulatedMouseScroll>()
            .init_resource::<Controls>()
            .init_resource::<Time>()
            .init_resource::<ButtonInput<KeyCode>>()
            .init_resource::<ButtonInput<MouseButton>>()
            .init_resource::<AccumulatedMouseMotion>()
            .add_systems(Update, listen);
        let mut pad = Gamepad::default();
        pad.analog_mut().set(GamepadAxis::LeftStickY, 0.5);
        pad.digital_mut().press(GamepadButton::DPadDown);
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
        assert_eq!(
            app.world()
                .resource::<Controls>()
                .name("jump", &Settings::default())
                .unwrap(),
            "A"
        );
    }
}
