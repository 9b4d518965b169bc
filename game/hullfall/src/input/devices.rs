//! Reads the keyboard, the mouse and gamepads.
//!
//! A key or button is identified by its input name, which the profile stores. That is the name of Bevy's
//! variant, such as `KeyW` or `South`, with `Mouse` in front for a mouse button.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::NativeKeyCode;
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll};
use bevy::prelude::*;
use bevy::reflect::enums::Enum;
use hullfall_profile::Settings;

use super::Device;

/// The start of every mouse button's input name.
pub(super) const MOUSE_PREFIX: &str = "Mouse";
/// The turn for each count of mouse movement, in degrees.
const MOUSE_SENSITIVITY: f32 = 0.11;
/// The turn rate for a fully tilted stick or an arrow key, in degrees a second.
const STICK_SENSITIVITY: f32 = 170.0;
/// The tilt below which a stick counts as centred, from 0 to 1.
const STICK_DEAD_ZONE: f32 = 0.15;
/// The combined tilt of both sticks above which a gamepad counts as being used.
const STICK_ACTIVITY_THRESHOLD: f32 = 0.4;

fn key_name(key: &KeyCode) -> String {
    let KeyCode::Unidentified(native) = key else {
        return key.variant_name().to_owned();
    };
    let scancode = match *native {
        NativeKeyCode::Unidentified => String::new(),
        NativeKeyCode::Android(code) | NativeKeyCode::Xkb(code) => format!("({code})"),
        NativeKeyCode::MacOS(code) | NativeKeyCode::Windows(code) => format!("({code})"),
    };
    format!("Unidentified({}{scancode})", native.variant_name())
}

fn mouse_button_name(button: &MouseButton) -> String {
    match button {
        MouseButton::Other(number) => format!("{MOUSE_PREFIX}Other({number})"),
        _ => format!("{MOUSE_PREFIX}{}", button.variant_name()),
    }
}

fn gamepad_button_name(button: &GamepadButton) -> String {
    match button {
        GamepadButton::Other(number) => format!("Other({number})"),
        _ => button.variant_name().to_owned(),
    }
}

/// A set of keys and buttons, by input name.
pub(crate) struct ButtonSnapshot {
    keyboard_and_mouse: Vec<String>,
    gamepad: Vec<String>,
}

impl ButtonSnapshot {
    pub(crate) fn on(&self, device: Device) -> &[String] {
        match device {
            Device::Keyboard => &self.keyboard_and_mouse,
            Device::Gamepad => &self.gamepad,
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.keyboard_and_mouse.iter().chain(&self.gamepad)
    }

    pub(super) fn contains(&self, device: Device, name: &str) -> bool {
        self.on(device).iter().any(|other| other == name)
    }

    pub(super) fn contains_on_any_device(&self, name: &str) -> bool {
        self.names().any(|other| other == name)
    }
}

#[derive(SystemParam)]
pub(crate) struct Devices<'w, 's> {
    pub(crate) keys: Res<'w, ButtonInput<KeyCode>>,
    pub(crate) mouse: Res<'w, ButtonInput<MouseButton>>,
    motion: Res<'w, AccumulatedMouseMotion>,
    pub(crate) wheel: Res<'w, AccumulatedMouseScroll>,
    pub(crate) gamepads: Query<'w, 's, &'static Gamepad>,
}

impl Devices<'_, '_> {
    /// Returns every key and button that is down.
    pub(super) fn held(&self) -> ButtonSnapshot {
        let keys = self.keys.get_pressed().map(key_name);
        let mouse = self.mouse.get_pressed().map(mouse_button_name);
        let gamepad = self.gamepads.iter().flat_map(Gamepad::get_pressed);
        ButtonSnapshot {
            keyboard_and_mouse: keys.chain(mouse).collect(),
            gamepad: gamepad.map(gamepad_button_name).collect(),
        }
    }

    /// Returns every key and button that went down in this frame.
    pub(crate) fn just_pressed(&self) -> ButtonSnapshot {
        let keys = self.keys.get_just_pressed().map(key_name);
        let mouse = self.mouse.get_just_pressed().map(mouse_button_name);
        let gamepad = self.gamepads.iter().flat_map(Gamepad::get_just_pressed);
        ButtonSnapshot {
            keyboard_and_mouse: keys.chain(mouse).collect(),
            gamepad: gamepad.map(gamepad_button_name).collect(),
        }
    }

    /// Returns the sum of one stick's tilt over all gamepads.
    pub(crate) fn stick(&self, stick: fn(&Gamepad) -> Vec2) -> Vec2 {
        self.gamepads
            .iter()
            .map(stick)
            .filter(|tilt| tilt.length() > STICK_DEAD_ZONE)
            .sum()
    }

    /// Returns the device that the player is using in this frame, if any.
    pub(super) fn active_device(&self) -> Option<Device> {
        let is_active = |gamepad: &Gamepad| {
            let tilt = gamepad.left_stick().abs() + gamepad.right_stick().abs();
            gamepad.get_pressed().next().is_some() || tilt.length() > STICK_ACTIVITY_THRESHOLD
        };
        if self.keys.get_pressed().next().is_some() {
            Some(Device::Keyboard)
        } else if self.gamepads.iter().any(is_active) {
            Some(Device::Gamepad)
        } else {
            None
        }
    }

    /// Returns this frame's turn of the camera, in degrees right and up. A stick turns it by at most
    /// `max_stick_rate` degrees a second.
    pub(super) fn look_delta(
        &self,
        uses_mouse: bool,
        max_stick_rate: f32,
        settings: &Settings,
        dt: f32,
    ) -> Vec2 {
        let key = |key: KeyCode| f32::from(self.keys.pressed(key) || self.keys.just_pressed(key));
        let arrows = Vec2::new(
            key(KeyCode::ArrowRight) - key(KeyCode::ArrowLeft),
            key(KeyCode::ArrowUp) - key(KeyCode::ArrowDown),
        );
        let tilt = (arrows + self.stick(Gamepad::right_stick)).clamp_length_max(1.0);
        let stick_rate = (STICK_SENSITIVITY * settings.sensitivity).min(max_stick_rate);
        // A quadratic response gives fine control near the centre.
        let stick = tilt * tilt.length() * stick_rate * dt;
        let mouse = self.motion.delta
            * Vec2::new(MOUSE_SENSITIVITY, -MOUSE_SENSITIVITY)
            * f32::from(uses_mouse);
        let pitch_sign = if settings.invert { -1.0 } else { 1.0 };
        (mouse * settings.sensitivity + stick) * Vec2::new(1.0, pitch_sign)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_buttons_have_the_names_that_profiles_store() {
        let unknown_key = KeyCode::Unidentified(NativeKeyCode::Xkb(191));
        assert_eq!(key_name(&KeyCode::KeyW), "KeyW");
        assert_eq!(key_name(&unknown_key), "Unidentified(Xkb(191))");
        assert_eq!(mouse_button_name(&MouseButton::Left), "MouseLeft");
        assert_eq!(mouse_button_name(&MouseButton::Other(9)), "MouseOther(9)");
        assert_eq!(gamepad_button_name(&GamepadButton::South), "South");
        assert_eq!(gamepad_button_name(&GamepadButton::Other(3)), "Other(3)");
    }
}
