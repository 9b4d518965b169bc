//! The colours of the navigation gizmo.

use anydown::nav::{MeshPolygon, Move};
use bevy::prelude::*;

/// The colours in which [`NavigationGizmos`](super::NavigationGizmos) draws.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NavigationColors {
    /// The colour of a polygon that the field holds the agent to.
    pub floor: Color,
    /// The colour of a polygon that only a power holds the agent to, such as a wall or a ceiling.
    pub wall: Color,
    /// Returns the colour of a link, of a route's step, or of a floor that is not crossed at a walk.
    pub of_move: fn(Move) -> Color,
    /// Returns the colour of a polygon in the navigation area with this name.
    pub of_area: fn(&str) -> Color,
}

impl Default for NavigationColors {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl NavigationColors {
    /// Green floors, blue walls, a colour for each move, and warm colours for areas.
    pub const DEFAULT: Self = Self {
        floor: Color::srgb(0.3, 1.0, 0.65),
        wall: Color::srgb(0.45, 0.85, 1.0),
        of_move: move_color,
        of_area: area_color,
    };

    pub(super) fn of_polygon(&self, polygon: &MeshPolygon) -> Color {
        match (polygon.areas.first(), polygon.kind) {
            (Some(area), _) => (self.of_area)(area),
            (None, _) if !polygon.is_floor => self.wall,
            (None, Move::Walk) => self.floor,
            (None, kind) => (self.of_move)(kind),
        }
    }
}

fn move_color(kind: Move) -> Color {
    match kind {
        Move::Walk => Color::WHITE,
        Move::Step => Color::srgb(0.7, 1.0, 0.85),
        Move::Jump => Color::srgb(1.0, 0.88, 0.2),
        Move::Drop => Color::srgb(1.0, 0.3, 0.28),
        Move::SurfaceRun => Color::srgb(0.6, 1.0, 0.35),
        Move::PlaneShift => Color::srgb(0.35, 0.62, 1.0),
        Move::DirectionalShift => Color::srgb(1.0, 0.62, 0.2),
        Move::Tether => Color::srgb(1.0, 0.42, 0.85),
        Move::Flip => Color::srgb(0.7, 0.5, 1.0),
        Move::Fly => Color::srgb(0.75, 0.9, 1.0),
        Move::Crouch => Color::srgb(0.85, 0.7, 0.5),
        Move::Mantle => Color::srgb(1.0, 0.7, 0.7),
        Move::Climb => Color::srgb(0.75, 0.8, 0.2),
        Move::Swim => Color::srgb(0.15, 0.4, 1.0),
        Move::Ride => Color::srgb(0.1, 0.85, 0.85),
        _ => Color::srgb(0.9, 0.1, 1.0),
    }
}

/// Picks a hue from magenta to yellow by the name alone, so that it is the same in every level.
fn area_color(name: &str) -> Color {
    const FIRST_HUE_DEGREES: u32 = 300;
    const HUE_RANGE_DEGREES: u32 = 120;
    let offset = name.bytes().fold(0, |hash, byte| {
        (hash * 31 + u32::from(byte)) % HUE_RANGE_DEGREES
    });
    Color::hsl(((FIRST_HUE_DEGREES + offset) % 360) as f32, 1.0, 0.6)
}
