//! Definitions that every other group shares: the phases of a frame, the colours, and error reporting.

pub(crate) mod exit;
pub(crate) mod palette;

use bevy::prelude::*;

/// An error that is only ever shown to the player.
pub(crate) type AnyError = Box<dyn std::error::Error>;

/// The phases of Bevy's `Update` schedule, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FramePhase {
    /// The player's input is read and sent to the client.
    Input,
    /// The session takes the client's latest frame and events.
    Sync,
    /// The camera, the avatars and other state follow that frame.
    Follow,
    /// The 3D world is drawn.
    DrawWorld,
    /// The HUD and the menus are drawn.
    DrawUi,
}

/// What input handling and the session need to know about the menu.
///
/// The menu writes this in every frame, just before [`FramePhase::Input`].
#[derive(Resource, Default)]
pub(crate) struct MenuStatus {
    /// Whether a page is open.
    pub(crate) is_open: bool,
    /// Whether this frame's key presses belong to the menu. They still do in the frame that closes it.
    pub(crate) captures_input: bool,
    /// Whether a solo game should stand still.
    pub(crate) is_pausing: bool,
}
