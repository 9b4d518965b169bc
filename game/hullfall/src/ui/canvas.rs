//! The list of boxes, text and icons to draw in this frame. Later elements are drawn over earlier ones.

use bevy::prelude::*;

use super::icons::Icon;
use super::layout::{anchor, anchored_rect, text_size};
use crate::base::palette;

/// The height of the canvas, in canvas units.
const HEIGHT: f32 = 720.0;
/// The least width of the canvas, in canvas units. In a narrow window, everything shrinks until this fits.
const MIN_WIDTH: f32 = 1100.0;
/// The fewest pixels to a canvas unit, which keeps the canvas finite in a window with no area.
const MIN_SCALE: f32 = 0.05;
/// The radius of a panel's corners, in canvas units.
pub(crate) const PANEL_CORNER_RADIUS: f32 = 8.0;
/// How much larger a card is than its text, in canvas units.
const CARD_PADDING: Vec2 = Vec2::new(24.0, 13.0);
/// The colour of the empty part of a progress bar.
const BAR_BACKGROUND: Color = Color::srgba(0.2, 0.21, 0.34, 0.9);

/// One thing to draw.
pub(super) struct Element {
    pub(super) rect: Rect,
    pub(super) color: Color,
    pub(super) content: Content,
}

pub(super) enum Content {
    Box {
        corner_radius: f32,
    },
    Text {
        text: String,
        font_size: f32,
    },
    Icon {
        icon: Icon,
        /// The icon's clockwise rotation, in radians.
        angle: f32,
    },
}

/// The screen, as a surface to draw on. It is cleared after every frame.
#[derive(Resource, Default)]
pub(crate) struct Canvas {
    /// The size of the window, in canvas units.
    pub(crate) size: Vec2,
    /// The position of the mouse pointer, if it is over the window.
    pub(crate) pointer: Option<Vec2>,
    pub(super) elements: Vec<Element>,
}

impl Canvas {
    /// Returns the screen's `anchor` point, moved by `offset`.
    pub(crate) fn point(&self, anchor: Vec2, offset: [f32; 2]) -> Vec2 {
        self.size * anchor + Vec2::from(offset)
    }

    pub(crate) fn center(&self) -> Vec2 {
        self.size * 0.5
    }

    fn push(&mut self, rect: Rect, color: Color, content: Content) {
        self.elements.push(Element {
            rect,
            color,
            content,
        });
    }

    pub(crate) fn fill(&mut self, rect: Rect, corner_radius: f32, color: Color) {
        self.push(rect, color, Content::Box { corner_radius });
    }

    /// Draws the usual dark background for text.
    pub(crate) fn panel(&mut self, rect: Rect) {
        self.fill(rect, PANEL_CORNER_RADIUS, palette::PANEL);
    }

    /// Draws text with its `anchor` point at `position`, and returns its bounds.
    pub(crate) fn text(
        &mut self,
        text: impl Into<String>,
        position: Vec2,
        anchor: Vec2,
        font_size: f32,
        color: Color,
    ) -> Rect {
        let text = text.into();
        let rect = anchored_rect(position, anchor, text_size(&text, font_size));
        self.push(rect, color, Content::Text { text, font_size });
        rect
    }

    /// Draws text on a panel of its own, and returns the panel's bounds.
    pub(crate) fn card(
        &mut self,
        text: &str,
        position: Vec2,
        anchor: Vec2,
        font_size: f32,
        color: Color,
    ) -> Rect {
        let rect = anchored_rect(position, anchor, text_size(text, font_size) + CARD_PADDING);
        self.panel(rect);
        self.text(text, rect.center(), anchor::CENTER, font_size, color);
        rect
    }

    pub(crate) fn icon(&mut self, icon: Icon, center: Vec2, size: f32, color: Color) {
        self.stretched_icon(
            icon,
            anchored_rect(center, anchor::CENTER, Vec2::splat(size)),
            color,
        );
    }

    /// Draws an icon so that it fills `rect`.
    pub(crate) fn stretched_icon(&mut self, icon: Icon, rect: Rect, color: Color) {
        self.push(rect, color, Content::Icon { icon, angle: 0.0 });
    }

    /// Draws an icon with its top pointing along `direction`.
    pub(crate) fn rotated_icon(
        &mut self,
        icon: Icon,
        center: Vec2,
        size: f32,
        direction: Vec2,
        color: Color,
    ) {
        let rect = anchored_rect(center, anchor::CENTER, Vec2::splat(size));
        let angle = direction.x.atan2(-direction.y);
        self.push(rect, color, Content::Icon { icon, angle });
    }

    /// Draws a bar that is filled from the left to this `fraction` of its width.
    pub(crate) fn progress_bar(&mut self, rect: Rect, fraction: f32, color: Color) {
        self.fill(rect.inflate(1.0), 3.0, BAR_BACKGROUND);
        let filled_size = rect.size() * Vec2::new(fraction.clamp(0.0, 1.0), 1.0);
        self.fill(
            anchored_rect(rect.min, anchor::TOP_LEFT, filled_size),
            2.0,
            color,
        );
    }
}

/// Scales the canvas to the window, and converts the pointer's position to canvas units.
pub(super) fn fit_to_window(
    window: Single<&Window>,
    mut canvas: ResMut<Canvas>,
    mut ui_scale: ResMut<UiScale>,
) {
    let scale = (window.size() / Vec2::new(MIN_WIDTH, HEIGHT))
        .min_element()
        .max(MIN_SCALE);
    if ui_scale.0 != scale {
        ui_scale.0 = scale;
    }
    canvas.size = window.size() / scale;
    canvas.pointer = window.cursor_position().map(|position| position / scale);
}
