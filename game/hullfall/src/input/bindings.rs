//! The table of key bindings. The same table drives input, the key names on screen, and the rebinding menu.

use anydown::motion::Button;
use hullfall_net::GameButton;
use hullfall_profile::Settings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Move {
        right: f32,
        forward: f32,
    },
    /// A button of the character controller.
    Motion(Button),
    /// A button of the game, such as Fire or Use.
    Game(GameButton),
    ToggleFirstPerson,
    ToggleHelp,
    ToggleNetworkStats,
    SendBot,
    CycleNavView,
    ToggleInspector,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Binding {
    pub(crate) action: Action,
    /// The binding's key in the profile. A sign writes it in braces to show the bound key.
    pub(crate) id: &'static str,
    /// The binding's label in the menu.
    pub(crate) description: &'static str,
    /// The input name of the default key or mouse button.
    default_key: &'static str,
    /// The input name of the default gamepad button, or an empty string for none.
    default_button: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

impl Device {
    pub(crate) const ALL: [Self; 2] = [Self::Keyboard, Self::Gamepad];
}

const fn bind(
    action: Action,
    id: &'static str,
    description: &'static str,
    default_key: &'static str,
    default_button: &'static str,
) -> Binding {
    Binding {
        action,
        id,
        description,
        default_key,
        default_button,
    }
}

#[rustfmt::skip]
pub(crate) const BINDINGS: &[Binding] = {
    use Action::{Game, Motion, Move};
    &[
        bind(Move { right: 0.0, forward: 1.0 }, "forward", "Forward", "KeyW", ""),
        bind(Move { right: 0.0, forward: -1.0 }, "back", "Back", "KeyS", ""),
        bind(Move { right: -1.0, forward: 0.0 }, "left", "Left", "KeyA", ""),
        bind(Move { right: 1.0, forward: 0.0 }, "right", "Right", "KeyD", ""),
        bind(Motion(Button::Jump), "jump", "Jump", "Space", "South"),
        bind(Motion(Button::Sprint), "sprint", "Sprint", "ShiftLeft", "LeftThumb"),
        bind(Motion(Button::Dodge), "dodge", "Roll on landing", "KeyC", "East"),
        bind(Game(GameButton::Fire), "fire", "Fire, throw", "MouseLeft", "RightTrigger2"),
        bind(Game(GameButton::Melee), "melee", "Melee", "KeyF", "RightTrigger"),
        bind(Game(GameButton::Use), "use", "Use", "KeyE", "West"),
        bind(Game(GameButton::Reload), "reload", "Reload", "KeyR", "Select"),
        bind(Game(GameButton::Swap), "swap", "Next weapon", "Tab", "North"),
        bind(Motion(Button::Directional), "directional", "Fall where you aim", "MouseRight", "LeftTrigger2"),
        bind(Motion(Button::ResetGravity), "reset_gravity", "Reset gravity", "KeyQ", "LeftTrigger"),
        bind(Motion(Button::Plane), "plane", "Make a surface the floor", "KeyG", "DPadLeft"),
        bind(Motion(Button::Tether), "tether", "Tether", "KeyT", "DPadRight"),
        bind(Motion(Button::Flip), "flip", "Flip", "KeyX", "DPadUp"),
        bind(Motion(Button::SurfaceRun), "surface_run", "Run on any surface", "KeyZ", "DPadDown"),
        bind(Game(GameButton::Ping), "ping", "Ping", "MouseMiddle", "RightThumb"),
        bind(Action::ToggleFirstPerson, "view", "First or third person", "KeyV", ""),
        bind(Action::ToggleHelp, "help", "Show the controls", "KeyH", ""),
        bind(Action::ToggleNetworkStats, "network", "Show the link", "KeyN", ""),
        bind(Action::SendBot, "send_bot", "Sandbox: send a bot", "KeyJ", ""),
        bind(Action::CycleNavView, "survey", "Sandbox: navigation", "KeyK", ""),
        bind(Action::ToggleInspector, "inspect", "Sandbox: inspector", "KeyI", ""),
    ]
};

impl Binding {
    /// Returns the input name of what this is bound to on `device`, or an empty string for nothing.
    pub(crate) fn input<'a>(&self, settings: &'a Settings, device: Device) -> &'a str {
        match device {
            Device::Keyboard => settings
                .keys
                .get(self.id)
                .map_or(self.default_key, String::as_str),
            Device::Gamepad => settings
                .buttons
                .get(self.id)
                .map_or(self.default_button, String::as_str),
        }
    }

    /// Binds this to `input`. If another binding has that input, the two swap.
    pub(crate) fn rebind(&self, settings: &mut Settings, device: Device, input: &str) {
        let old_input = self.input(settings, device).to_owned();
        let conflict = BINDINGS
            .iter()
            .find(|other| other.input(settings, device) == input);
        let overrides = match device {
            Device::Keyboard => &mut settings.keys,
            Device::Gamepad => &mut settings.buttons,
        };
        if let Some(conflict) = conflict {
            overrides.insert(conflict.id.to_owned(), old_input);
        }
        overrides.insert(self.id.to_owned(), input.to_owned());
    }
}
