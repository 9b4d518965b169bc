//! Says why gravity is what it is at a point.

use std::fmt::Write;

use anydown::Query;
use bevy::prelude::*;

use super::Inspector;
use crate::canvas::{Canvas, anchor, extent, placed};
use crate::palette;
use crate::session::Session;

/// The most sources that are listed.
const LISTED: usize = 5;

pub(super) fn draw(session: Res<Session>, inspector: Res<Inspector>, mut canvas: ResMut<Canvas>) {
    let point = inspector.point(&session);
    let found = session
        .level()
        .field
        .explain(Query::new(point, session.time()));
    let mut text = format!(
        "at {point:.1}\n{:.2} m/s^2 along {:.2}\n",
        found.gravity.length(),
        found.gravity.normalize_or_zero() + 0.0
    );
    for (area, share) in &found.areas {
        _ = write!(text, "\n{:3.0}% in area {:.24}", share * 100.0, area.name);
    }
    for part in found.contributions.iter().take(LISTED) {
        let (side, idle) = (
            if part.height < 0.0 { "below" } else { "above" },
            if part.share == 0.0 { ", gives way" } else { "" },
        );
        _ = write!(
            text,
            "\n{:3.0}% {:.24}, tier {}{idle}",
            part.share * 100.0,
            part.source.name,
            part.source.tier
        );
        _ = write!(
            text,
            "\n     {:.1} m {side}, in {side}.{}: {:.2} m/s^2",
            part.height.abs(),
            part.layer,
            part.pull.length()
        );
    }
    if found.ambient_share > 0.0 {
        _ = write!(
            text,
            "\n{:3.0}% ambient, since no source reaches",
            found.ambient_share * 100.0
        );
    }
    if let Some(power) = session
        .character()
        .powers
        .active()
        .filter(|_| inspector.pin.is_none())
    {
        _ = write!(text, "\n\nYour {power:?} power pulls you instead.");
    }
    let panel = placed(
        Vec2::splat(16.0),
        anchor::TOP_LEFT,
        extent(&text, 12.0).max(Vec2::X * 290.0) + Vec2::new(24.0, 46.0),
    );
    canvas.fill(panel, 8.0, super::panel::GROUND);
    let title = if inspector.pin.is_some() {
        "Why is gravity this at the pin?"
    } else {
        "Why is gravity this here?"
    };
    canvas.write(
        title,
        panel.min + Vec2::new(12.0, 10.0),
        anchor::TOP_LEFT,
        14.0,
        palette::GOLD,
    );
    canvas.write(
        text,
        panel.min + Vec2::new(12.0, 34.0),
        anchor::TOP_LEFT,
        12.0,
        palette::PAPER,
    );
}
