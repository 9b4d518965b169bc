//! Capturing and releasing the mouse cursor.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};

use super::{Devices, InputState};
use crate::base::MenuStatus;

/// Captures the cursor on a click or when a menu closes. A menu, the inspector or a loss of focus releases it.
pub(super) fn update_capture(
    devices: Devices,
    menu: Res<MenuStatus>,
    mut focus_changes: MessageReader<WindowFocused>,
    mut cursor: Single<&mut CursorOptions>,
    mut state: ResMut<InputState>,
) {
    let is_clicked = devices.mouse.get_just_pressed().next().is_some();
    let has_lost_focus = focus_changes
        .read()
        .last()
        .is_some_and(|change| !change.focused);
    if menu.is_open || state.is_inspector_open || has_lost_focus {
        state.is_cursor_captured = false;
    } else if is_clicked || menu.captures_input {
        state.is_cursor_captured = true;
    }
    let should_be_visible = !state.is_cursor_captured;
    if cursor.visible != should_be_visible {
        cursor.visible = should_be_visible;
        cursor.grab_mode = if should_be_visible {
            CursorGrabMode::None
        } else {
            CursorGrabMode::Locked
        };
    }
}
