//! Definitions that every other folder shares: the phases of a frame, the colours, and error reporting.

pub(crate) mod exit;
pub(crate) mod palette;

use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    let phases = (
        FramePhase::Prepare,
        FramePhase::MenuInput,
        FramePhase::Input,
        FramePhase::Sync,
        FramePhase::Follow,
        FramePhase::DrawWorld,
        FramePhase::DrawTools,
        FramePhase::DrawHud,
        FramePhase::DrawMenu,
        FramePhase::Present,
    );
    app.init_resource::<MenuStatus>()
        .configure_sets(Update, phases.chain());
}

/// An error that is only ever shown to the player.
pub(crate) type AnyError = Box<dyn std::error::Error>;

/// The phases of Bevy's `Update` schedule, in the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FramePhase {
    /// A game that has finished starting is installed, and the canvas is fitted to the window.
    Prepare,
    /// The menu takes its input.
    MenuInput,
    /// The rest of the player's input is read and sent to the client.
    Input,
    /// The session takes the client's latest frame and events.
    Sync,
    /// The camera, the avatars and other state follow that frame.
    Follow,
    /// The 3D world is drawn.
    DrawWorld,
    /// The sandbox's panels are drawn.
    DrawTools,
    /// The HUD is drawn in the room that they leave.
    DrawHud,
    /// The open menu is drawn over them.
    DrawMenu,
    /// The canvas is handed to Bevy's UI, and cleared.
    Present,
}

/// What input handling and the session need to know about the menu.
///
/// The menu writes this in every frame, during [`FramePhase::MenuInput`].
#[derive(Resource, Default)]
pub(crate) struct MenuStatus {
    /// Whether a page is open.
    pub(crate) is_open: bool,
    /// Whether this frame's key presses belong to the menu. They still do in the frame that closes it.
    pub(crate) captures_input: bool,
    /// Whether a solo game should stand still.
    pub(crate) is_pausing: bool,
}
