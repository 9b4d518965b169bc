//! The immediate-mode 2D drawing that the HUD, the menus and the sandbox's tools share, and their wording.
//!
//! Systems draw on the [`Canvas`] in every frame. Positions and sizes are in canvas units: the canvas is
//! 720 units tall whatever the window's size, with the origin at the top left and Y down.

mod canvas;
mod icons;
mod layout;
mod render;
pub(crate) mod wording;

use bevy::prelude::*;

pub(crate) use self::canvas::{Canvas, PANEL_CORNER_RADIUS};
pub(crate) use self::icons::Icon;
pub(crate) use self::layout::{anchor, anchored_rect, font, text_size, word_wrap};

use crate::base::FramePhase;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Canvas>()
        .add_systems(Startup, icons::create_atlas)
        .add_systems(
            Update,
            (
                canvas::fit_to_window.in_set(FramePhase::Prepare),
                render::sync_nodes.after(FramePhase::DrawMenu),
            ),
        );
}
