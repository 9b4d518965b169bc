//! The game's colours, and its unlit materials.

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
/// The background of text over the world.
pub(crate) const PANEL: Color = Color::srgba(0.03, 0.04, 0.07, 0.94);
/// The background of a tile or a button on a panel.
pub(crate) const RAISED: Color = Color::srgb(0.11, 0.135, 0.2);
/// The empty part of a bar.
pub(crate) const TRACK: Color = Color::srgb(0.27, 0.31, 0.41);
pub(crate) const KEYCAP: Color = Color::srgb(0.84, 0.87, 0.93);
/// The colour of text on a bright background.
pub(crate) const INK: Color = Color::srgb(0.03, 0.04, 0.07);

/// The hue of each player's colour in degrees, by player index.
const PLAYER_HUES: [f32; 8] = [20.0, 200.0, 125.0, 315.0, 52.0, 262.0, 168.0, 355.0];

/// Returns the colour of a power, or of ordinary gravity for `None`.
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

/// Returns an opaque material that ignores light and fog. It blooms if `brightness` is above 1.
pub(crate) fn unlit(color: Color, brightness: f32) -> StandardMaterial {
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

/// Returns an unlit material that is two-sided and alpha-blended.
pub(crate) fn unlit_translucent(color: Color, brightness: f32) -> StandardMaterial {
    StandardMaterial {
        alpha_mode: AlphaMode::Blend,
        cull_mode: None,
        ..unlit(color, brightness)
    }
}

/// Returns the colour of the trim on a player's suit.
pub(crate) fn of_player(player: hullfall_sim::PlayerId) -> Color {
    Color::hsl(PLAYER_HUES[player.index()], 0.95, 0.58)
}

/// Returns the colour of a player's name and pings, which is lighter than their suit's trim.
pub(crate) fn of_player_name(player: hullfall_sim::PlayerId) -> Color {
    of_player(player).lighter(0.12)
}
