//! Turns keys, the mouse and gamepads into menu input, and applies it to the open page.

use bevy::input::keyboard::KeyboardInput;
use bevy::prelude::*;
use hullfall_sim::heist::Phase;

use super::actions::RowAction;
use super::keyboard::Key;
use super::{MenuContext, Page, PendingRebind};
use crate::base::MenuStatus;
use crate::input::Devices;
use crate::ui::{Canvas, Hotspot};

/// The factor on a stick's tilt before it is rounded to a direction. A tilt counts from 0.625 upward.
const STICK_SCALE: f32 = 0.8;
/// The time for which a gamepad's direction is held before it repeats, in seconds.
const REPEAT_DELAY: f32 = 0.4;
/// The time between repeats, in seconds.
const REPEAT_INTERVAL: f32 = 0.09;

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
            GamepadButton::West => Self::Backspace,
            _ => return None,
        })
    }
}

/// The gamepads' directions and the pointer, as they were last read.
#[derive(Default)]
pub(super) struct AnalogState {
    /// The left stick's direction, with each axis −1, 0 or 1.
    stick: Vec2,
    /// The direction of the stick or the D-pad.
    held: Vec2,
    seconds_to_repeat: f32,
    pointer: Option<Vec2>,
    canvas_size: Vec2,
}

/// Returns the input for a direction, which has Y up.
fn directional_input(direction: Vec2) -> Option<MenuInput> {
    if direction.y != 0.0 {
        Some(MenuInput::MoveSelection(-direction.y.signum() as isize))
    } else if direction.x < 0.0 {
        Some(MenuInput::Left)
    } else {
        (direction.x > 0.0).then_some(MenuInput::Right)
    }
}

impl AnalogState {
    /// Returns the input of a stick that has just been tilted, or of a direction that is being held.
    fn read_direction(&mut self, devices: &Devices, dt: f32) -> Option<MenuInput> {
        let stick = (devices.stick(Gamepad::left_stick) * STICK_SCALE).round();
        let newly_tilted = Vec2::select(stick.cmpne(self.stick), stick, Vec2::ZERO);
        self.stick = stick;
        let held = stick + devices.stick(Gamepad::dpad);
        if held != self.held {
            self.held = held;
            self.seconds_to_repeat = REPEAT_DELAY;
            return directional_input(newly_tilted);
        }
        self.seconds_to_repeat -= dt;
        if self.seconds_to_repeat > 0.0 {
            return None;
        }
        self.seconds_to_repeat = REPEAT_INTERVAL;
        directional_input(held)
    }

    /// Notes the pointer's position, and returns whether it has moved.
    ///
    /// Entering the window is no movement, and nor is a change of scale under a pointer that is still.
    fn update_pointer(&mut self, canvas: &Canvas) -> bool {
        let has_moved = self.pointer.is_some()
            && self.pointer != canvas.pointer
            && self.canvas_size == canvas.size;
        self.pointer = canvas.pointer;
        self.canvas_size = canvas.size;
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
        let innermost_first = self.menu.hotspots.iter().rev();
        let (hotspot, _) = innermost_first
            .copied()
            .find(|(_, rect)| rect.contains(pointer))?;
        let (index, input) = match hotspot {
            Hotspot::Item(index) => (index, MenuInput::Accept),
            Hotspot::Left(index) => (index, MenuInput::Left),
            Hotspot::Right(index) => (index, MenuInput::Right),
        };
        self.menu.select_row(index);
        Some(input)
    }

    /// Adds the input of the gamepads and the mouse to `inputs`.
    fn read_devices(
        &mut self,
        devices: &Devices,
        canvas: &Canvas,
        analog: &mut AnalogState,
        inputs: &mut Vec<MenuInput>,
    ) {
        let is_open = self.menu.is_open();
        for button in devices.gamepads.iter().flat_map(Gamepad::get_just_pressed) {
            inputs.extend(MenuInput::from_gamepad_button(button, is_open));
        }
        let scroll = devices.wheel.delta.y;
        if scroll != 0.0 {
            inputs.push(MenuInput::MoveSelection(-scroll.signum() as isize));
        }
        let has_pointer_moved = analog.update_pointer(canvas);
        let is_clicked = devices.mouse.just_pressed(MouseButton::Left);
        if is_open
            && (is_clicked || has_pointer_moved)
            && let Some(pointer) = canvas.pointer
        {
            let click = self.hover(pointer);
            if is_clicked {
                inputs.extend(click);
            }
        }
    }

    /// Applies the input that the keyboard on the screen takes differently from a list. Returns whether it did.
    fn apply_to_keyboard(&mut self, input: &MenuInput) -> bool {
        let keyboard = &self.menu.keyboard;
        let selected = self.menu.selected_row();
        let field = keyboard.field;
        let key = match *input {
            MenuInput::MoveSelection(step) => keyboard.neighbour(selected, 0, step),
            MenuInput::Left => keyboard.neighbour(selected, -1, 0),
            MenuInput::Right => keyboard.neighbour(selected, 1, 0),
            MenuInput::Backspace => selected,
            // Enter then finishes what a real keyboard has typed.
            MenuInput::Type(_) | MenuInput::Paste => keyboard.index_of(Key::Done),
            MenuInput::Accept | MenuInput::Back => return false,
        };
        self.menu.select_row(key);
        self.edit(field, input);
        true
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
        if self.menu.page() == Some(Page::Keyboard) && self.apply_to_keyboard(&input) {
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
    time: Res<Time>,
    mut keys: MessageReader<KeyboardInput>,
    mut analog: Local<AnalogState>,
    mut status: ResMut<MenuStatus>,
) {
    let was_open = context.menu.is_open();
    context.menu.feedback = None;
    let direction = analog.read_direction(&devices, time.delta_secs());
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
        inputs.extend(direction);
        context.read_devices(&devices, &canvas, &mut analog, &mut inputs);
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
