//! What each key and button does. One table binds them, names them on screen, and lists them in the menu.

use std::collections::BTreeMap;

use anydown::motion::Button;
use hullfall_net::Hand;
use hullfall_profile::Settings;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    /// Right and forward.
    Move(f32, f32),
    Press(Button),
    Hand(Hand),
    View,
    Network,
    SendBot,
    Survey,
    Inspect,
    Help,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Binding {
    pub(crate) action: Action,
    /// What the profile calls it, and what a sign writes in braces to name it.
    pub(crate) word: &'static str,
    pub(crate) meaning: &'static str,
    /// Bevy's names for the key or mouse button and for the gamepad's button, unless they are rebound.
    usual: [&'static str; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Device {
    #[default]
    Keys,
    Pad,
}

#[rustfmt::skip]
pub(crate) const BINDINGS: &[Binding] = {
    use Action::{Move, Press};
    const fn bind(action: Action, word: &'static str, meaning: &'static str, key: &'static str, pad: &'static str) -> Binding {
        Binding { action, word, meaning, usual: [key, pad] }
    }
    &[
        bind(Move(0.0, 1.0), "forward", "Forward", "KeyW", ""),
        bind(Move(0.0, -1.0), "back", "Back", "KeyS", ""),
        bind(Move(-1.0, 0.0), "left", "Left", "KeyA", ""),
        bind(Move(1.0, 0.0), "right", "Right", "KeyD", ""),
        bind(Press(Button::Jump), "jump", "Jump", "Space", "South"),
        bind(Press(Button::Sprint), "sprint", "Sprint", "ShiftLeft", "LeftThumb"),
        bind(Press(Button::Dodge), "dodge", "Roll on landing", "KeyC", "East"),
        bind(Action::Hand(Hand::Fire), "fire", "Fire, throw", "MouseLeft", "RightTrigger2"),
        bind(Action::Hand(Hand::Melee), "melee", "Melee", "KeyF", "RightTrigger"),
        bind(Action::Hand(Hand::Use), "use", "Use", "KeyE", "West"),
        bind(Action::Hand(Hand::Reload), "reload", "Reload", "KeyR", "Select"),
        bind(Action::Hand(Hand::Swap), "swap", "Next weapon", "Tab", "North"),
        bind(Press(Button::Directional), "directional", "Fall where you aim", "MouseRight", "LeftTrigger2"),
        bind(Press(Button::ResetGravity), "reset_gravity", "Reset gravity", "KeyQ", "LeftTrigger"),
        bind(Press(Button::Plane), "plane", "Make a surface the floor", "KeyG", "DPadLeft"),
        bind(Press(Button::Tether), "tether", "Tether", "KeyT", "DPadRight"),
        bind(Press(Button::Flip), "flip", "Flip", "KeyX", "DPadUp"),
        bind(Press(Button::SurfaceRun), "surface_run", "Run on any surface", "KeyZ", "DPadDown"),
        bind(Action::Hand(Hand::Ping), "ping", "Ping", "MouseMiddle", "RightThumb"),
        bind(Action::View, "view", "First or third person", "KeyV", ""),
        bind(Action::Help, "help", "Show the controls", "KeyH", ""),
        bind(Action::Network, "network", "Show the link", "KeyN", ""),
        bind(Action::SendBot, "send_bot", "Sandbox: send a bot", "KeyJ", ""),
        bind(Action::Survey, "survey", "Sandbox: navigation", "KeyK", ""),
        bind(Action::Inspect, "inspect", "Sandbox: inspector", "KeyI", ""),
    ]
};

fn changes(settings: &mut Settings, device: Device) -> &mut BTreeMap<String, String> {
    if device == Device::Keys {
        &mut settings.keys
    } else {
        &mut settings.buttons
    }
}

impl Binding {
    /// Bevy's name for what it is bound to; empty for nothing.
    pub(crate) fn input<'a>(&self, settings: &'a Settings, device: Device) -> &'a str {
        let changes = if device == Device::Keys {
            &settings.keys
        } else {
            &settings.buttons
        };
        changes
            .get(self.word)
            .map_or(self.usual[device as usize], String::as_str)
    }

    /// Whatever had `input` gets what this had.
    pub(crate) fn rebind(&self, settings: &mut Settings, device: Device, input: &str) {
        let (old, other) = (
            self.input(settings, device).to_owned(),
            BINDINGS
                .iter()
                .find(|other| other.input(settings, device) == input),
        );
        changes(settings, device).extend(other.map(|other| (other.word.to_owned(), old)));
        changes(settings, device).insert(self.word.to_owned(), input.to_owned());
    }
}

/// What a player calls the key or button that Bevy calls `input`.
pub(crate) fn label(input: &str) -> &str {
    match input {
        "" => "-",
        "MouseLeft" => "LMB",
        "MouseRight" => "RMB",
        "MouseMiddle" => "MMB",
        "ShiftLeft" => "Shift",
        "ControlLeft" => "Ctrl",
        "South" => "A",
        "East" => "B",
        "West" => "X",
        "North" => "Y",
        "LeftTrigger" => "LB",
        "RightTrigger" => "RB",
        "LeftTrigger2" => "LT",
        "RightTrigger2" => "RT",
        "LeftThumb" => "L3",
        "RightThumb" => "R3",
        "Select" => "Back",
        _ => ["Key", "Digit", "DPad"]
            .iter()
            .find_map(|prefix| input.strip_prefix(prefix))
            .unwrap_or(input),
    }
}

/// The key or stick for a binding's word, or for one of the other words that signs use.
pub(crate) fn name(word: &str, settings: &Settings, device: Device) -> Option<String> {
    let keys = |words: &[&str], between: &str| {
        Vec::from_iter(
            words
                .iter()
                .filter_map(|word| name(word, settings, Device::Keys)),
        )
        .join(between)
    };
    Some(match (word, device) {
        ("move", Device::Keys) => keys(&["forward", "left", "back", "right"], ""),
        ("sideways", Device::Keys) => keys(&["left", "right"], "/"),
        ("move" | "sideways", Device::Pad) => "L stick".into(),
        ("forward", Device::Pad) => "stick up".into(),
        ("look", _) => ["Mouse", "R stick"][device as usize].into(),
        ("menu", _) => ["Esc", "Start"][device as usize].into(),
        ("chat", _) => "Enter".into(),
        // In the sandbox, which has no weapons, their buttons do these.
        ("controller", _) => return name("swap", settings, device),
        ("respawn", _) => return name("reload", settings, device),
        ("transfer", _) => return name("use", settings, device),
        _ => label(
            BINDINGS
                .iter()
                .find(|binding| binding.word == word)?
                .input(settings, device),
        )
        .into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_taken_swaps_the_two_and_renames_them() {
        let mut settings = Settings::default();
        BINDINGS[0].rebind(&mut settings, Device::Keys, "Space");
        let names =
            ["forward", "jump", "move"].map(|word| name(word, &settings, Device::Keys).unwrap());
        assert_eq!(names, ["Space", "W", "SpaceASD"]);
        assert_eq!(name("jump", &settings, Device::Pad).unwrap(), "A");
    }
}
