//! The game's colours, and the one kind of material that shines by itself.

use anydown::motion::Power;
use bevy::prelude::*;

pub(crate) const GOLD: Color = Color::srgb(1.0, 0.8, 0.25);
pub(crate) const MINT: Color = Color::srgb(0.45, 1.0, 0.78);
pub(crate) const DANGER: Color = Color::srgb(1.0, 0.3, 0.28);
pub(crate) const AMBER: Color = Color::srgb(1.0, 0.58, 0.16);
pub(crate) const SKY: Color = Color::srgb(0.4, 0.92, 1.0);
pub(crate) const VIOLET: Color = Color::srgb(0.78, 0.55, 1.0);
pub(crate) const PAPER: Color = Color::srgb(0.96, 0.96, 1.0);
pub(crate) const DIM: Color = Color::srgb(0.68, 0.71, 0.86);
pub(crate) const PANEL: Color = Color::srgba(0.04, 0.04, 0.13, 0.9);

/// The colour of a power, or of plain gravity.
pub(crate) fn of_power(power: Option<Power>) -> Color {
    match power {
        Some(Power::Directional) => Color::srgb(1.0, 0.62, 0.2),
        Some(Power::Plane) => Color::srgb(0.35, 0.62, 1.0),
        Some(Power::Tether) => Color::srgb(1.0, 0.42, 0.85),
        Some(Power::Flip) => Color::srgb(0.7, 0.5, 1.0),
        Some(Power::SurfaceRun) => Color::srgb(0.6, 1.0, 0.35),
        _ => SKY,
    }
}

/// Above a `brightness` of one, it blooms.
pub(crate) fn shining(color: Color, brightness: f32) -> StandardMaterial {
    let base_color = (LinearRgba::from(color) * brightness)
        .with_alpha(color.alpha())
        .into();
    StandardMaterial {
        base_color,
        unlit: true,
        fog_enabled: false,
        ..default()
    }
}

/// Shines, shows from both sides, and lets what is behind it through.
pub(crate) fn veil(color: Color, brightness: f32) -> StandardMaterial {
    StandardMaterial {
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        ..shining(color, brightness)
    }
}

/// The trim of a player's suit, and the colour of their name and their pings.
pub(crate) fn of_player(player: hullfall_sim::PlayerId) -> Color {
    Color::hsl(
        [20.0, 200.0, 125.0, 315.0, 52.0, 262.0, 168.0, 355.0][player.index()],
        0.95,
        0.58,
    )
}
