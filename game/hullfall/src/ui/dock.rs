//! Places panels so that none overlap, at any size of screen.
//!
//! A panel starts at its dock, and slides away from it past every place that has been reserved. If that takes
//! it out of the safe area, it is not shown. So the panels that matter most are docked first.

use bevy::prelude::*;

use super::{Canvas, Widget, anchor, anchored_rect};

/// The least gap between panels, in canvas units.
const GAP: f32 = 5.0;
/// The distance from the centre of the screen to a panel above it, in canvas units.
const CLEARANCE_ABOVE_AIM: f32 = 44.0;
/// The distance from the centre of the screen to a panel below it, as a fraction of the screen's height.
const CLEARANCE_BELOW_AIM: f32 = 0.13;
/// The depth to which two rectangles may overlap through rounding, in canvas units.
const TOLERANCE: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dock {
    TopLeft,
    Top,
    TopRight,
    BottomLeft,
    Bottom,
    BottomRight,
    AboveAim,
    BelowAim,
}

impl Dock {
    /// Returns the point of a panel that touches the dock. Panels that hang from their tops slide down.
    fn anchor(self) -> Vec2 {
        match self {
            Self::TopLeft => anchor::TOP_LEFT,
            Self::Top | Self::BelowAim => anchor::TOP,
            Self::TopRight => anchor::TOP_RIGHT,
            Self::BottomLeft => anchor::BOTTOM_LEFT,
            Self::Bottom | Self::AboveAim => anchor::BOTTOM,
            Self::BottomRight => anchor::BOTTOM_RIGHT,
        }
    }
}

impl Canvas {
    /// Keeps docked panels and markers out of `rect` for the rest of this frame.
    pub(crate) fn reserve(&mut self, rect: Rect) {
        self.reserved.push(rect);
    }

    fn obstacle(&self, rect: Rect) -> Option<Rect> {
        let rect = rect.inflate(-TOLERANCE);
        let overlaps = |other: &Rect| !other.intersect(rect).is_empty();
        self.reserved.iter().copied().find(overlaps)
    }

    /// Returns whether `rect` is on the screen, and clear of everything that has been reserved.
    pub(crate) fn is_free(&self, rect: Rect) -> bool {
        self.screen().union(rect) == self.screen() && self.obstacle(rect).is_none()
    }

    /// Reserves `rect` if it is free, and returns whether it was.
    pub(crate) fn claim(&mut self, rect: Rect) -> bool {
        let is_free = self.is_free(rect);
        if is_free {
            self.reserve(rect);
        }
        is_free
    }

    fn find_room(&self, dock: Dock, size: Vec2) -> Option<Rect> {
        let safe_area = self.safe_area();
        let anchor = dock.anchor();
        let above_aim = self.center().y - CLEARANCE_ABOVE_AIM;
        let mut position = safe_area.min + safe_area.size() * anchor;
        match dock {
            Dock::AboveAim => position.y = above_aim,
            Dock::BelowAim => position.y = self.center().y + self.size.y * CLEARANCE_BELOW_AIM,
            _ => {}
        }
        loop {
            let rect = anchored_rect(position, anchor, size);
            let bounds = safe_area.inflate(TOLERANCE);
            let has_reached_aim = dock == Dock::Top && rect.min.y > above_aim;
            if bounds.union(rect) != bounds || has_reached_aim {
                return None;
            }
            match self.obstacle(rect.inflate(GAP)) {
                None => return Some(rect),
                Some(obstacle) if anchor.y == 0.0 => position.y = obstacle.max.y + GAP,
                Some(obstacle) => position.y = obstacle.min.y - GAP,
            }
        }
    }

    /// Shows the first of a panel's `variants` that has room, and returns its bounds.
    pub(crate) fn dock(
        &mut self,
        dock: Dock,
        variants: impl IntoIterator<Item = Widget>,
    ) -> Option<Rect> {
        for widget in variants {
            let layout = self.lay_out(&widget);
            if let Some(rect) = self.find_room(dock, layout.size) {
                self.place(layout, rect.min);
                self.reserve(rect);
                return Some(rect);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::widget::space;

    fn panel(height: f32) -> Widget {
        space().size(200.0, height)
    }

    #[test]
    fn panels_stack_from_their_docks_and_one_with_no_room_gives_way_to_its_smaller_variant() {
        let mut canvas = Canvas::default();
        canvas.resize(Vec2::new(1280.0, 720.0), 1.0);
        let safe_area = canvas.safe_area();
        let first = canvas.dock(Dock::TopLeft, [panel(300.0)]).unwrap();
        let second = canvas.dock(Dock::TopLeft, [panel(200.0)]).unwrap();
        assert_eq!(first.min, safe_area.min);
        assert_eq!(second.min.y, first.max.y + GAP);
        assert_eq!(canvas.dock(Dock::BottomLeft, [panel(200.0)]), None);
        let third = canvas.dock(Dock::BottomLeft, [panel(200.0), panel(100.0)]);
        assert_eq!(third.unwrap().min.y, safe_area.max.y - 100.0);
    }

    #[test]
    fn on_an_ultrawide_screen_the_corners_stay_near_the_middle() {
        let mut canvas = Canvas::default();
        canvas.resize(Vec2::new(5120.0, 1440.0), 1.0);
        let corner = canvas.dock(Dock::TopRight, [panel(50.0)]).unwrap();
        assert!(corner.max.x - canvas.center().x <= canvas.size.y);
    }
}
