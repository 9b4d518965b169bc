//! Immediate-mode buttons and sliders for the inspector's panel. Lengths are in canvas units.

use bevy::prelude::*;

use super::properties::{Control, Property, Slider};
use crate::base::palette;
use crate::ui::parts::bar;
use crate::ui::widget::{elided, text};
use crate::ui::{Canvas, Cut, Shape, anchor, anchored_rect, font};

/// The background of the inspector's panels, which is more opaque than the HUD's.
pub(super) const BACKGROUND: Color = Color::srgba(0.03, 0.04, 0.07, 0.985);
/// How much lighter a button is under the pointer, in luminance from 0 to 1.
const HOVER_LIGHTENING: f32 = 0.08;

/// The distance from the top of one row to the top of the next.
pub(super) const ROW_PITCH: f32 = 21.0;
/// The gap between rows. Half of it counts as part of each, so that no click falls between them.
const ROW_GAP: f32 = 3.0;
/// The gap between the buttons of a row.
const BUTTON_GAP: f32 = 4.0;
const BUTTON_CORNER_RADIUS: f32 = 4.0;
/// The distance from the left of a row to its control.
const LABEL_WIDTH: f32 = 150.0;
/// The room for a slider's number, to the right of its track.
const VALUE_WIDTH: f32 = 48.0;
const TRACK_THICKNESS: f32 = 3.0;
const HANDLE_DIAMETER: f32 = 11.0;

/// Lays out rows of widgets from the top down.
pub(super) struct Column<'a> {
    pub(super) canvas: &'a mut Canvas,
    /// The top left corner of the next row.
    pub(super) cursor: Vec2,
    pub(super) width: f32,
    /// Whether the left mouse button went down in this frame.
    pub(super) is_clicked: bool,
}

impl Column<'_> {
    pub(super) fn next_row(&mut self) -> Rect {
        let size = Vec2::new(self.width, ROW_PITCH - ROW_GAP);
        let row = anchored_rect(self.cursor, anchor::TOP_LEFT, size);
        self.cursor.y += ROW_PITCH;
        row
    }

    fn is_hovered(&self, rect: Rect) -> bool {
        self.canvas
            .pointer
            .is_some_and(|pointer| rect.inflate(ROW_GAP * 0.5).contains(pointer))
    }

    /// Draws a button, and returns whether it was clicked.
    pub(super) fn button(&mut self, rect: Rect, label: &str, is_active: bool) -> bool {
        let is_hovered = self.is_hovered(rect);
        let (color, ink) = if is_active {
            (palette::SKY, palette::INK)
        } else if is_hovered {
            (palette::TRACK.lighter(HOVER_LIGHTENING), palette::PAPER)
        } else {
            (palette::TRACK, palette::PAPER)
        };
        self.canvas
            .fill(rect, Shape::Rounded(BUTTON_CORNER_RADIUS), color);
        let label = elided(label, Cut::End, font::SMALL, ink).max_width(rect.width());
        self.canvas.show(label, rect.center(), anchor::CENTER);
        self.is_clicked && is_hovered
    }

    /// Draws a row of buttons, each given as its text and whether it is active.
    ///
    /// Returns the index of the button that was clicked.
    pub(super) fn button_row<const N: usize>(
        &mut self,
        buttons: [(&str, bool); N],
    ) -> Option<usize> {
        let row = self.next_row();
        let size = Vec2::new(
            (row.width() + BUTTON_GAP) / N as f32 - BUTTON_GAP,
            row.height(),
        );
        let mut clicked = None;
        for (index, (text, is_active)) in buttons.into_iter().enumerate() {
            let corner = row.min + Vec2::X * (size.x + BUTTON_GAP) * index as f32;
            if self.button(
                anchored_rect(corner, anchor::TOP_LEFT, size),
                text,
                is_active,
            ) {
                clicked.get_or_insert(index);
            }
        }
        clicked
    }

    /// Draws a slider and its number in `rect`. Returns its track if that was clicked.
    fn slider(&mut self, rect: Rect, slider: &Slider) -> Option<Rect> {
        let track = Rect {
            max: rect.max - Vec2::X * VALUE_WIDTH,
            ..rect
        };
        let center_y = track.center().y;
        let line = bar(slider.fraction(), TRACK_THICKNESS, palette::SKY).width(track.width());
        self.canvas.show(line, track.center(), anchor::CENTER);
        let handle_center = Vec2::new(track.min.x + track.width() * slider.fraction(), center_y);
        let handle = anchored_rect(handle_center, anchor::CENTER, Vec2::splat(HANDLE_DIAMETER));
        self.canvas.fill(
            handle,
            Shape::Rounded(HANDLE_DIAMETER * 0.5),
            palette::PAPER,
        );
        // Adding zero turns −0 into 0.
        let number = format!("{:.*}", slider.decimals, slider.value + 0.0);
        let number = text(number, font::SMALL, palette::PAPER);
        self.canvas
            .show(number, rect.max.with_y(center_y), anchor::RIGHT);
        (self.is_clicked && self.is_hovered(track.inflate(1.0))).then_some(track)
    }

    /// Draws a property's row. Returns the bounds of its control if that was clicked.
    pub(super) fn property(&mut self, property: &Property) -> Option<Rect> {
        let row = self.next_row();
        let label = property.label.trim_start_matches("motion.");
        let label = elided(label, Cut::Start, font::SMALL, palette::DIM)
            .max_width(LABEL_WIDTH - BUTTON_GAP);
        self.canvas
            .show(label, row.min.with_y(row.center().y), anchor::LEFT);
        let rect = Rect {
            min: row.min + Vec2::X * LABEL_WIDTH,
            ..row
        };
        match &property.control {
            Control::Button { text, .. } => self.button(rect, text, false).then_some(rect),
            Control::Slider(slider) => self.slider(rect, slider),
        }
    }
}
