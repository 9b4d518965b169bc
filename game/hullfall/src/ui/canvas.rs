//! The list of boxes, text and art to draw in this frame. Later elements are drawn over earlier ones.

use bevy::prelude::*;

use super::art::{Art, Icon};
use super::font::TextStyle;
use super::layout::{Layout, anchor, anchored_rect};
use super::shape::Shape;
use super::typesetter::Typesetter;
use super::widget::{Hotspot, Widget};
use crate::session::saves::Saves;

/// The height of the canvas at an interface scale of 1, in canvas units.
const HEIGHT: f32 = 720.0;
/// The least width of the canvas, in canvas units. In a narrow window, everything shrinks until this fits.
const MIN_WIDTH: f32 = 910.0;
/// The fewest pixels to a canvas unit, which keeps the canvas finite in a window with no area.
const MIN_SCALE: f32 = 0.05;
/// The greatest width of the safe area over the screen's height. It keeps panels in sight on an ultrawide screen.
const MAX_SAFE_ASPECT: f32 = 2.0;
/// The least distance from the edges of the screen to the safe area, in canvas units.
const MARGIN: f32 = 16.0;

/// One thing to draw.
#[derive(Debug)]
pub(super) struct Element {
    pub(super) rect: Rect,
    pub(super) color: Color,
    /// The clockwise rotation about the centre, in radians.
    pub(super) angle: f32,
    pub(super) content: Content,
}

#[derive(Debug)]
pub(super) enum Content {
    Box(Shape),
    /// One line of text.
    Text(String, TextStyle),
    Art(Art),
}

/// The screen, as a surface to draw on. It is cleared after every frame.
#[derive(Resource, Default)]
pub(crate) struct Canvas {
    /// The size of the window, in canvas units.
    pub(crate) size: Vec2,
    /// The position of the mouse pointer, if it is over the window.
    pub(crate) pointer: Option<Vec2>,
    /// The physical pixels to a canvas unit.
    pub(super) pixel_density: f32,
    pub(super) elements: Vec<Element>,
    /// The places that panels and markers have taken.
    pub(super) reserved: Vec<Rect>,
    hotspots: Vec<(Hotspot, Rect)>,
    typesetter: Typesetter,
}

/// Returns the clockwise angle that turns the top of something toward `direction`, in radians.
pub(super) fn angle_toward(direction: Vec2) -> f32 {
    direction.x.atan2(-direction.y)
}

impl Canvas {
    /// Sizes the canvas for a window of this many physical pixels.
    pub(super) fn resize(&mut self, window_size: Vec2, interface_scale: f32) {
        self.pixel_density = (window_size.y / HEIGHT * interface_scale)
            .min(window_size.x / MIN_WIDTH)
            .max(MIN_SCALE);
        self.size = window_size / self.pixel_density;
    }

    /// Empties the canvas, and returns what was drawn on it.
    pub(super) fn take_elements(&mut self) -> Vec<Element> {
        self.reserved.clear();
        self.hotspots.clear();
        std::mem::take(&mut self.elements)
    }

    pub(crate) fn center(&self) -> Vec2 {
        self.size * 0.5
    }

    pub(crate) fn screen(&self) -> Rect {
        Rect::from_corners(Vec2::ZERO, self.size)
    }

    /// Returns the part of the screen that panels stay in.
    pub(crate) fn safe_area(&self) -> Rect {
        let width = self.size.x.min(self.size.y * MAX_SAFE_ASPECT);
        let size = Vec2::new(width, self.size.y) - MARGIN * 2.0;
        Rect::from_center_size(self.center(), size.max(Vec2::ZERO))
    }

    /// Returns the hotspots of the widgets that have been placed, each before those inside it.
    pub(crate) fn hotspots(&self) -> &[(Hotspot, Rect)] {
        &self.hotspots
    }

    /// Measures a widget, and arranges its parts.
    pub(crate) fn lay_out(&mut self, widget: &Widget) -> Layout {
        Layout::new(widget, &mut self.typesetter)
    }

    /// Draws a widget that has been laid out, with its top left at `corner`, and returns its bounds.
    pub(crate) fn place(&mut self, layout: Layout, corner: Vec2) -> Rect {
        // On whole pixels, a widget that moves does not change its shape.
        let corner = (corner * self.pixel_density).round() / self.pixel_density;
        let moved = |rect: Rect| Rect::from_corners(rect.min + corner, rect.max + corner);
        for mut element in layout.elements {
            element.rect = moved(element.rect);
            self.elements.push(element);
        }
        for (hotspot, rect) in layout.hotspots {
            self.hotspots.push((hotspot, moved(rect)));
        }
        anchored_rect(corner, anchor::TOP_LEFT, layout.size)
    }

    /// Draws a widget with its `anchor` point at `position`, and returns its bounds.
    pub(crate) fn show(&mut self, widget: Widget, position: Vec2, anchor: Vec2) -> Rect {
        let layout = self.lay_out(&widget);
        let corner = position - layout.size * anchor;
        self.place(layout, corner)
    }

    pub(crate) fn fill(&mut self, rect: Rect, shape: Shape, color: Color) {
        self.elements.push(Element {
            rect,
            color,
            angle: 0.0,
            content: Content::Box(shape),
        });
    }

    /// Draws an icon straight over the world.
    pub(crate) fn icon(&mut self, icon: Icon, center: Vec2, size: f32, color: Color) {
        self.rotated_icon(icon, center, size, Vec2::NEG_Y, color);
    }

    /// Draws an icon straight over the world, with its top pointing along `direction`.
    pub(crate) fn rotated_icon(
        &mut self,
        icon: Icon,
        center: Vec2,
        size: f32,
        direction: Vec2,
        color: Color,
    ) {
        self.elements.push(Element {
            rect: Rect::from_center_size(center, Vec2::splat(size)),
            color,
            angle: angle_toward(direction),
            content: Content::Art(Art::HaloedIcon(icon)),
        });
    }
}

/// Scales the canvas to the window, and converts the pointer's position to canvas units.
pub(super) fn fit_to_window(
    window: Single<&Window>,
    saves: Res<Saves>,
    mut canvas: ResMut<Canvas>,
    mut ui_scale: ResMut<UiScale>,
) {
    let window_size = window.physical_size().as_vec2();
    canvas.resize(window_size, saves.settings().interface_scale);
    let scale = canvas.pixel_density / window.scale_factor();
    if ui_scale.0 != scale {
        ui_scale.0 = scale;
    }
    canvas.pointer = window.cursor_position().map(|position| position / scale);
}
