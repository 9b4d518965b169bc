//! The immediate-mode 2D drawing that the HUD, the menus and the sandbox's tools share, and their wording.
//!
//! In every frame, systems describe what they show as trees of [`Widget`]s, and put those on the [`Canvas`].
//! Nothing before `render` needs a window, so tests can lay out any screen at any size.
//!
//! | file | job |
//! | --- | --- |
//! | `widget`, `parts`, `keys` | describing rows, columns, text, bars and keycaps |
//! | `font`, `typesetter` | the fonts, and measuring, wrapping and eliding text |
//! | `layout` | flexbox layout of a widget |
//! | `canvas`, `dock` | the frame's elements, and placing panels so that none overlap |
//! | `art`, `shape`, `render` | rasterizing icons and pictures, cutting boxes, and showing the elements as Bevy UI nodes |
//!
//! Positions and sizes are in canvas units, with the origin at the top left and Y down. At the default
//! interface scale, the canvas is 720 units tall whatever the window's size.

mod art;
#[cfg(test)]
pub(crate) mod audit;
mod canvas;
mod dock;
pub(crate) mod font;
mod keys;
mod layout;
pub(crate) mod parts;
mod render;
mod shape;
mod typesetter;
pub(crate) mod widget;
pub(crate) mod wording;

use bevy::prelude::*;

pub(crate) use self::art::Icon;
pub(crate) use self::canvas::Canvas;
pub(crate) use self::dock::Dock;
pub(crate) use self::keys::{Keys, keycap};
pub(crate) use self::layout::{anchor, anchored_rect};
pub(crate) use self::shape::Shape;
pub(crate) use self::typesetter::Cut;
pub(crate) use self::widget::{Hotspot, Widget};

use crate::base::FramePhase;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Canvas>()
        .init_resource::<render::FontHandles>()
        .add_systems(
            Update,
            (
                canvas::fit_to_window.in_set(FramePhase::Prepare),
                render::sync_nodes.in_set(FramePhase::Present),
            ),
        );
}
