//! The labels that the screen shows for keys, buttons and sticks.

use hullfall_profile::Settings;

use super::{BINDINGS, Device};

/// Returns what a player calls the key or button with this input name.
pub(crate) fn short_label(input: &str) -> &str {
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

/// Returns the label of the key or stick for a control.
///
/// `id` is a binding's, or one of the other names that signs use, such as `move`.
pub(super) fn control_label(id: &str, settings: &Settings, device: Device) -> Option<String> {
    let keys = |ids: &[&str], separator: &str| {
        let labels = ids
            .iter()
            .filter_map(|id| control_label(id, settings, Device::Keyboard));
        labels.collect::<Vec<_>>().join(separator)
    };
    Some(match (id, device) {
        ("move", Device::Keyboard) => keys(&["forward", "left", "back", "right"], ""),
        ("sideways", Device::Keyboard) => keys(&["left", "right"], "/"),
        ("move" | "sideways", Device::Gamepad) => "L stick".into(),
        ("forward", Device::Gamepad) => "stick up".into(),
        ("look", Device::Keyboard) => "Mouse".into(),
        ("look", Device::Gamepad) => "R stick".into(),
        ("menu", Device::Keyboard) => "Esc".into(),
        ("menu", Device::Gamepad) => "Start".into(),
        ("chat", _) => "Enter".into(),
        // The sandbox has no weapons, and uses their buttons for these.
        ("controller", _) => control_label("swap", settings, device)?,
        ("respawn", _) => control_label("reload", settings, device)?,
        ("transfer" | "dash", _) => control_label("use", settings, device)?,
        ("brake", _) => control_label("dodge", settings, device)?,
        ("rotate", _) => control_label("directional", settings, device)?,
        _ => {
            let binding = BINDINGS.iter().find(|binding| binding.id == id)?;
            short_label(binding.input(settings, device)).into()
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn binding_a_key_that_is_taken_swaps_the_two_and_renames_them() {
        let mut settings = Settings::default();
        BINDINGS[0].rebind(&mut settings, Device::Keyboard, "Space");
        let label = |id, device| control_label(id, &settings, device).unwrap();
        assert_eq!(label("forward", Device::Keyboard), "Space");
        assert_eq!(label("jump", Device::Keyboard), "W");
        assert_eq!(label("move", Device::Keyboard), "SpaceASD");
        assert_eq!(label("jump", Device::Gamepad), "A");
    }

    #[test]
    fn crouch_leaves_its_key_to_a_binding_that_an_older_profile_put_there() {
        let mut settings = Settings::default();
        let label =
            |id, settings: &Settings| control_label(id, settings, Device::Keyboard).unwrap();
        assert_eq!(label("crouch", &settings), "Ctrl");
        settings.keys.insert("dodge".into(), "ControlLeft".into());
        assert_eq!(label("dodge", &settings), "Ctrl");
        assert_eq!(label("crouch", &settings), "-");
    }

    #[test]
    fn crouch_and_melee_share_a_button_and_give_it_up_together() {
        let mut settings = Settings::default();
        let labels = |settings: &Settings| {
            ["crouch", "melee", "jump"]
                .map(|id| control_label(id, settings, Device::Gamepad).unwrap())
        };
        assert_eq!(labels(&settings), ["RB", "RB", "A"]);
        let crouch = BINDINGS.iter().find(|binding| binding.id == "crouch");
        crouch
            .unwrap()
            .rebind(&mut settings, Device::Gamepad, "South");
        assert_eq!(labels(&settings), ["A", "A", "RB"]);
    }
}
