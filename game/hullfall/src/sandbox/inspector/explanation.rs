//! The inspector's panel that lists the areas and sources behind the gravity at a point.

use anydown::Query;
use bevy::prelude::*;

use super::Inspector;
use super::widgets::BACKGROUND;
use crate::base::palette;
use crate::session::Session;
use crate::ui::widget::{column, paragraph, row, text};
use crate::ui::{Canvas, Dock, Widget, font};

/// The most sources that are listed, and the most areas.
const MAX_SOURCES: usize = 5;
/// The width of the panel, in canvas units.
const WIDTH: f32 = 310.0;

/// Returns a percentage, with the lines that say what has that `share` of the gravity.
fn share_row(share: f32, lines: String) -> Widget {
    let percent = text(format!("{:.0}%", share * 100.0), font::SMALL, palette::SKY);
    let lines = paragraph(lines, font::SMALL, palette::PAPER);
    row([percent.right_aligned().width(36.0), lines.grow()])
        .top_aligned()
        .gap(8.0)
}

fn explain(session: &Session, inspector: &Inspector) -> Vec<Widget> {
    let position = inspector.probe_position(session);
    let explanation = session
        .level()
        .field
        .explain(Query::new(position, session.time()));
    let strength = explanation.gravity.length();
    // Adding zero turns −0 into 0.
    let direction = explanation.gravity.normalize_or_zero() + 0.0;
    let summary = format!("at {position:.1}\n{strength:.2} m/s² along {direction:.2}");
    let mut rows = vec![paragraph(summary, font::SMALL, palette::PAPER)];
    for (area, share) in explanation.areas.iter().take(MAX_SOURCES) {
        rows.push(share_row(*share, format!("in area {:.24}", area.name)));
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
        let lines = format!(
            "{:.24}, tier {}{note}\n{:.1} m {side}, in {side}.{}: {:.2} m/s²",
            contribution.source.name,
            contribution.source.tier,
            contribution.height.abs(),
            contribution.layer,
            contribution.pull.length()
        );
        rows.push(share_row(contribution.share, lines));
    }
    if explanation.ambient_share > 0.0 {
        let lines = "ambient, since no source reaches".to_owned();
        rows.push(share_row(explanation.ambient_share, lines));
    }
    if inspector.pin.is_none()
        && let Some(power) = session.local_character().powers.active()
    {
        let note = format!("Your {power:?} power pulls you instead.");
        rows.push(paragraph(note, font::SMALL, palette::AMBER));
    }
    rows
}

pub(super) fn draw(session: Res<Session>, inspector: Res<Inspector>, mut canvas: ResMut<Canvas>) {
    let title = if inspector.pin.is_some() {
        "Gravity at the pin"
    } else {
        "Gravity at this point"
    };
    let panel = column([text(title, font::FIGURE, palette::GOLD)])
        .with(explain(&session, &inspector))
        .gap(5.0)
        .panel()
        .plate(BACKGROUND)
        .width(WIDTH);
    canvas.dock(Dock::TopLeft, [panel]);
}
