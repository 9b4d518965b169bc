//! The gravity compass, a ball that is seen from the camera's direction.
//!
//! Its arrow shows the player's down. While a power is on, a chevron shows the field's down too.

use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::Hud;
use crate::base::palette;
use crate::camera::View;
use crate::ui::{Icon, anchor, anchored_rect, font};

const RADIUS: f32 = 24.0;
/// The gravity below which the player counts as weightless, in m/s².
const MIN_GRAVITY: f32 = 0.3;
/// The sine of the angle from the camera's axis within which down is shown end on.
const END_ON_SINE: f32 = 0.3;

/// Returns the part of the unit vector along `vector` that lies in the plane of the screen.
fn on_screen(vector: glam::Vec3, view: &View) -> Vec2 {
    let local = view.direction_to_local(vector.normalize_or_zero().to_bevy());
    Vec2::new(local.x, -local.y)
}

pub(super) fn draw(mut hud: Hud) {
    if hud.session.is_sandbox() || hud.session.is_spectating() {
        return;
    }
    let character = hud.session.local_character();
    let power = character.powers.active();
    let color = palette::of_power(power);
    let center = hud.canvas.point(anchor::BOTTOM, [0.0, -74.0]);
    let ball = anchored_rect(center, anchor::CENTER, Vec2::splat(RADIUS * 2.0));
    hud.canvas.fill(ball, RADIUS, palette::PANEL);

    let down = on_screen(character.gravity, &hud.view);
    if character.gravity.length() < MIN_GRAVITY {
        hud.canvas
            .text("0 g", center, anchor::CENTER, font::SMALL, color);
    } else if down.length() < END_ON_SINE {
        hud.canvas
            .icon(Icon::Target, center + down * 18.0, 24.0, color);
    } else {
        hud.canvas.rotated_icon(
            Icon::Arrow,
            center,
            16.0 + 22.0 * down.length(),
            down,
            color,
        );
    }

    let field_gravity = hud
        .session
        .level()
        .field
        .gravity(character.position, hud.session.time());
    let field_down = on_screen(field_gravity, &hud.view);
    if power.is_some() && field_down != Vec2::ZERO {
        hud.canvas.rotated_icon(
            Icon::Chevron,
            center + field_down * RADIUS,
            16.0,
            field_down,
            palette::PAPER,
        );
    }
}
