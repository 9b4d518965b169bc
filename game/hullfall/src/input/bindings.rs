//! The table of key bindings. The same table drives input, the key names on screen, and the rebinding menu.

use std::collections::BTreeMap;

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
        bind(Motion(Button::Crouch), "crouch", "Sandbox: crouch", "ControlLeft", "RightTrigger"),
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

fn overrides(settings: &Settings, device: Device) -> &BTreeMap<String, String> {
    match device {
        Device::Keyboard => &settings.keys,
        Device::Gamepad => &settings.buttons,
    }
}

impl Binding {
    /// Returns whether two bindings may not have one input. Crouch and melee may, since only the
    /// sandbox has the first and only a heist has the second.
    fn conflicts_with(&self, other: &Self) -> bool {
        let actions = [self.action, other.action];
        let is_crouch_and_melee = actions.contains(&Action::Motion(Button::Crouch))
            && actions.contains(&Action::Game(GameButton::Melee));
        self.id != other.id && !is_crouch_and_melee
    }

    /// Returns the input name of what this is bound to on `device`, or an empty string for nothing.
    pub(crate) fn input<'a>(&self, settings: &'a Settings, device: Device) -> &'a str {
        let overrides = overrides(settings, device);
        if let Some(input) = overrides.get(self.id) {
            return input;
        }
        let default = match device {
            Device::Keyboard => self.default_key,
            Device::Gamepad => self.default_button,
        };
        // A profile that is older than this binding may have given its default to another.
        let is_taken = BINDINGS.iter().any(|other| {
            self.conflicts_with(other)
                && overrides
                    .get(other.id)
                    .is_some_and(|input| input == default)
        });
        if is_taken { "" } else { default }
    }

    /// Binds this to `input`. If that conflicts with another binding, the old and the new input swap.
    pub(crate) fn rebind(&self, settings: &mut Settings, device: Device, input: &str) {
        let old_input = self.input(settings, device).to_owned();
        let bound_to = |input: &str| -> Vec<&Binding> {
            let has_input = |other: &&Binding| other.input(settings, device) == input;
            BINDINGS.iter().filter(has_input).collect()
        };
        let displaced = bound_to(input);
        let mut changes = Vec::new();
        if displaced.iter().any(|other| self.conflicts_with(other)) {
            changes.extend(displaced.iter().map(|other| (other.id, old_input.as_str())));
            if !old_input.is_empty() {
                changes.extend(bound_to(&old_input).iter().map(|other| (other.id, input)));
            }
        }
        changes.push((self.id, input));

        let overrides = match device {
            Device::Keyboard => &mut settings.keys,
            Device::Gamepad => &mut settings.buttons,
        };
        for (id, input) in changes {
            overrides.insert(id.to_owned(), input.to_owned());
        }
    }
}
