//! Turns keys, the mouse and gamepads into menu input, and applies it to the open page.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use hullfall_sim::heist::Phase;

use super::actions::RowAction;
use super::render::LEFT_ARROW_ZONE;
use super::{MenuContext, Page, PendingRebind};
use crate::base::MenuStatus;
use crate::input::Devices;
use crate::ui::Canvas;

/// The factor on a stick's tilt before it is rounded to a direction. A tilt counts from 0.625 upward.
const STICK_SCALE: f32 = 0.8;

/// One input to a menu, from any device.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum MenuInput {
    /// Moves the selection down by this many rows.
    MoveSelection(isize),
    Left,
    Right,
    Accept,
    Back,
    Type(String),
    Backspace,
    Paste,
}

impl MenuInput {
    fn from_key(key: &KeyboardInput, is_control_held: bool) -> Option<Self> {
        Some(match key.key_code {
            KeyCode::ArrowDown | KeyCode::Tab => Self::MoveSelection(1),
            KeyCode::ArrowUp => Self::MoveSelection(-1),
            KeyCode::ArrowRight => Self::Right,
            KeyCode::ArrowLeft => Self::Left,
            KeyCode::Enter | KeyCode::NumpadEnter | KeyCode::Escape if key.repeat => return None,
            KeyCode::Enter | KeyCode::NumpadEnter => Self::Accept,
            KeyCode::Escape => Self::Back,
            KeyCode::Backspace => Self::Backspace,
            KeyCode::KeyV if is_control_held => Self::Paste,
            _ => Self::Type(key.text.as_ref()?.to_string()),
        })
    }

    /// Only Start counts while no page is open, because the other buttons then belong to the game.
    fn from_gamepad_button(button: &GamepadButton, is_menu_open: bool) -> Option<Self> {
        Some(match button {
            GamepadButton::Start => Self::Back,
            _ if !is_menu_open => return None,
            GamepadButton::DPadDown => Self::MoveSelection(1),
            GamepadButton::DPadUp => Self::MoveSelection(-1),
            GamepadButton::DPadRight => Self::Right,
            GamepadButton::DPadLeft => Self::Left,
            GamepadButton::South => Self::Accept,
            GamepadButton::East => Self::Back,
            _ => return None,
        })
    }
}

/// The stick and the pointer as they were last read. Each acts only when it moves.
#[derive(Default)]
pub(super) struct AnalogState {
    /// The left stick's direction, with each axis −1, 0 or 1.
    stick: Vec2,
    pointer: Option<Vec2>,
}

impl AnalogState {
    fn read_stick(&mut self, devices: &Devices, inputs: &mut Vec<MenuInput>) {
        let stick = (devices.stick(Gamepad::left_stick) * STICK_SCALE).round();
        if stick.y != self.stick.y && stick.y != 0.0 {
            inputs.push(MenuInput::MoveSelection(-stick.y as isize));
        }
        if stick.x != self.stick.x && stick.x != 0.0 {
            inputs.push(if stick.x < 0.0 {
                MenuInput::Left
            } else {
                MenuInput::Right
            });
        }
        self.stick = stick;
    }

    /// Notes the pointer's position, and returns whether it has moved. Entering the window is no movement.
    fn update_pointer(&mut self, pointer: Option<Vec2>) -> bool {
        let has_moved = self.pointer.is_some() && self.pointer != pointer;
        self.pointer = pointer;
        has_moved
    }
}

fn is_control_held(devices: &Devices) -> bool {
    let modifiers = [
        KeyCode::ControlLeft,
        KeyCode::ControlRight,
        KeyCode::SuperLeft,
    ];
    // In a slow frame, a whole shortcut may have been pressed and released.
    devices.keys.any_pressed(modifiers) || devices.keys.just_released(KeyCode::ControlLeft)
}

impl MenuContext<'_, '_> {
    /// Binds the first key or button that went down in this frame. Escape or Start cancels.
    fn finish_rebind(
        &mut self,
        PendingRebind { binding, device }: PendingRebind,
        devices: &Devices,
    ) {
        let is_cancelled = devices.keys.just_pressed(KeyCode::Escape)
            || devices
                .gamepads
                .iter()
                .any(|gamepad| gamepad.just_pressed(GamepadButton::Start));
        if is_cancelled {
            self.menu.pending_rebind = None;
        } else if let Some(name) = devices.just_pressed().on(device).first() {
            self.saves
                .change_settings(|settings| binding.rebind(settings, device, name));
            self.menu.pending_rebind = None;
        }
    }

    /// Selects the row under `pointer`, and returns the input that a click there stands for.
    fn hover(&mut self, pointer: Vec2) -> Option<MenuInput> {
        let drawn = self
            .menu
            .drawn_rows
            .iter()
            .find(|row| row.rect.contains(pointer))?;
        let index = drawn.index;
        let is_on_left_arrow = LEFT_ARROW_ZONE.contains(&(drawn.rect.max.x - pointer.x))
            && self
                .rows()
                .get(index)
                .is_some_and(|row| row.action.uses_left_and_right());
        self.menu.select_row(index);
        Some(if is_on_left_arrow {
            MenuInput::Left
        } else {
            MenuInput::Accept
        })
    }

    /// Adds the input of the gamepads and the mouse to `inputs`.
    fn read_devices(
        &mut self,
        devices: &Devices,
        pointer: Option<Vec2>,
        analog: &mut AnalogState,
        inputs: &mut Vec<MenuInput>,
    ) {
        let is_open = self.menu.is_open();
        for button in devices.gamepads.iter().flat_map(Gamepad::get_just_pressed) {
            inputs.extend(MenuInput::from_gamepad_button(button, is_open));
        }
        analog.read_stick(devices, inputs);
        let scroll = devices.wheel.delta.y;
        if scroll != 0.0 {
            inputs.push(MenuInput::MoveSelection(-scroll.signum() as isize));
        }
        let has_pointer_moved = analog.update_pointer(pointer);
        let is_clicked = devices.mouse.just_pressed(MouseButton::Left);
        if is_open
            && (is_clicked || has_pointer_moved)
            && let Some(pointer) = pointer
        {
            let click = self.hover(pointer);
            if is_clicked {
                inputs.extend(click);
            }
        }
    }

    fn apply(&mut self, input: MenuInput) {
        if !self.menu.is_open() {
            if input == MenuInput::Back {
                let is_on_bridge = self.session.heist_phase() == Some(Phase::Muster);
                self.menu.open(if is_on_bridge {
                    Page::Bridge
                } else {
                    Page::Pause
                });
            }
            return;
        }
        let rows = self.rows();
        let selected = self.menu.selected_row();
        match input {
            MenuInput::MoveSelection(step) => {
                let count = rows.len().max(1);
                self.menu
                    .select_row((selected + count).wrapping_add_signed(step) % count);
            }
            MenuInput::Back => self.perform(RowAction::Back, MenuInput::Accept),
            _ => {
                if let Some(row) = rows.get(selected) {
                    self.perform(row.action, input);
                }
            }
        }
    }
}

/// Applies this frame's input to the menu, and then tells the rest of the window what state the menu is in.
pub(super) fn read_input(
    mut context: MenuContext,
    devices: Devices,
    canvas: Res<Canvas>,
    mut keys: MessageReader<KeyboardInput>,
    mut analog: Local<AnalogState>,
    mut status: ResMut<MenuStatus>,
) {
    let was_open = context.menu.is_open();
    context.menu.feedback = None;
    if let Some(rebind) = context.menu.pending_rebind {
        keys.clear();
        context.finish_rebind(rebind, &devices);
    } else if context.input.is_typing {
        keys.clear();
    } else {
        let presses = keys.read().filter(|key| key.state.is_pressed());
        let mut inputs: Vec<MenuInput> = presses
            .filter_map(|key| MenuInput::from_key(key, is_control_held(&devices)))
            .collect();
        context.read_devices(&devices, canvas.pointer, &mut analog, &mut inputs);
        for input in inputs {
            // Once a rebind has begun, the rest of this frame's input is dropped.
            if context.menu.pending_rebind.is_none() {
                context.apply(input);
            }
        }
    }
    *status = MenuStatus {
        is_open: context.menu.is_open(),
        captures_input: was_open || context.menu.is_open(),
        is_pausing: context.menu.is_pausing(),
    };
}
