//! The inspector's panel that lists the areas and sources behind the gravity at a point.

use std::fmt::Write;

use anydown::Query;
use bevy::prelude::*;

use super::Inspector;
use super::widgets::BACKGROUND;
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Canvas, PANEL_CORNER_RADIUS, anchor, anchored_rect, font, text_size};

/// The most sources that are listed.
const MAX_SOURCES: usize = 5;
/// The distance from the edges of the screen to the panel, in canvas units.
const MARGIN: f32 = 16.0;
/// The least width of the panel's text, in canvas units.
const MIN_TEXT_WIDTH: f32 = 290.0;
/// How much larger the panel is than its text, title included, in canvas units.
const PADDING: Vec2 = Vec2::new(24.0, 46.0);
/// The title's offset from the panel's top left corner, in canvas units.
const TITLE_OFFSET: Vec2 = Vec2::new(12.0, 10.0);
/// The text's offset from the panel's top left corner, in canvas units.
const TEXT_OFFSET: Vec2 = Vec2::new(12.0, 34.0);

fn explain(session: &Session, inspector: &Inspector) -> String {
    let position = inspector.probe_position(session);
    let explanation = session
        .level()
        .field
        .explain(Query::new(position, session.time()));
    let strength = explanation.gravity.length();
    // Adding zero turns −0 into 0.
    let direction = explanation.gravity.normalize_or_zero() + 0.0;
    let mut text = format!("at {position:.1}\n{strength:.2} m/s^2 along {direction:.2}\n");
    for (area, share) in &explanation.areas {
        _ = write!(text, "\n{:3.0}% in area {:.24}", share * 100.0, area.name);
    }
    for contribution in explanation.contributions.iter().take(MAX_SOURCES) {
        let side = if contribution.height < 0.0 {
            "below"
        } else {
            "above"
        };
        let note = if contribution.share == 0.0 {
            ", gives way"
        } else {
            ""
        };
        _ = write!(
            text,
            "\n{:3.0}% {:.24}, tier {}{note}",
            contribution.share * 100.0,
            contribution.source.name,
            contribution.source.tier
        );
        _ = write!(
            text,
            "\n     {:.1} m {side}, in {side}.{}: {:.2} m/s^2",
            contribution.height.abs(),
            contribution.layer,
            contribution.pull.length()
        );
    }
    if explanation.ambient_share > 0.0 {
        let percent = explanation.ambient_share * 100.0;
        _ = write!(text, "\n{percent:3.0}% ambient, since no source reaches");
    }
    if inspector.pin.is_none()
        && let Some(power) = session.local_character().powers.active()
    {
        _ = write!(text, "\n\nYour {power:?} power pulls you instead.");
    }
    text
}

pub(super) fn draw(session: Res<Session>, inspector: Res<Inspector>, mut canvas: ResMut<Canvas>) {
    let title = if inspector.pin.is_some() {
        "Gravity at the pin"
    } else {
        "Gravity at this point"
    };
    let text = explain(&session, &inspector);
    let size = text_size(&text, font::TINY).max(Vec2::X * MIN_TEXT_WIDTH) + PADDING;
    let panel = anchored_rect(Vec2::splat(MARGIN), anchor::TOP_LEFT, size);
    canvas.fill(panel, PANEL_CORNER_RADIUS, BACKGROUND);
    canvas.text(
        title,
        panel.min + TITLE_OFFSET,
        anchor::TOP_LEFT,
        font::BODY,
        palette::GOLD,
    );
    canvas.text(
        text,
        panel.min + TEXT_OFFSET,
        anchor::TOP_LEFT,
        font::TINY,
        palette::PAPER,
    );
}
