//! How a page is drawn.

use std::ops::Range;

use bevy::prelude::*;

use super::{Desk, Page};
use crate::canvas::{Canvas, Icon, anchor, placed, wrapped};
use crate::controls::Device;
use crate::palette;

const LEFT: f32 = 72.0;
const TOP: f32 = 186.0;
const ROW: Vec2 = Vec2::new(470.0, 38.0);
/// Rows that are shown at once.
const MAX_ROWS: usize = 10;
/// Units from the right of a row between which a click means "less".
pub(super) const LESS: Range<f32> = 85.0..230.0;

fn draw_rows(desk: &mut Desk, canvas: &mut Canvas) {
    let (rows, chosen) = (desk.rows(), desk.menu.chosen());
    // It scrolls only when it must, so that the row under the mouse stays there.
    let shown = desk.menu.places.first().map_or(0, |&(first, _)| first);
    let first = shown
        .clamp((chosen + 1).saturating_sub(MAX_ROWS), chosen)
        .min(rows.len().saturating_sub(MAX_ROWS));
    desk.menu.places.clear();
    desk.menu.chosen_label = rows.get(chosen).map(|row| row.label.clone());
    for (index, row) in rows.iter().enumerate().skip(first).take(MAX_ROWS) {
        let rect = placed(
            Vec2::new(LEFT - 16.0, TOP + (index - first) as f32 * ROW.y),
            anchor::TOP_LEFT,
            ROW,
        );
        let (ink, value_ink) = if index == chosen {
            (Color::BLACK, Color::BLACK)
        } else {
            (palette::PAPER, palette::GOLD)
        };
        if index == chosen {
            canvas.fill(rect.inflate(-2.0), 8.0, palette::GOLD);
            canvas.pointing(
                Icon::Chevron,
                Vec2::new(rect.min.x - 14.0, rect.center().y),
                20.0,
                Vec2::X,
                palette::GOLD,
            );
        }
        canvas.write(
            &row.label,
            Vec2::new(LEFT, rect.center().y),
            anchor::LEFT,
            20.0,
            ink,
        );
        canvas.write(
            &row.value,
            Vec2::new(rect.max.x - 14.0, rect.center().y),
            anchor::RIGHT,
            16.0,
            value_ink,
        );
        desk.menu.places.push((index, rect));
    }
    let foot = TOP + rows.len().min(MAX_ROWS) as f32 * ROW.y;
    for (is_more, y, way) in [
        (first > 0, TOP - 8.0, Vec2::NEG_Y),
        (first + MAX_ROWS < rows.len(), foot + 6.0, Vec2::Y),
    ] {
        canvas.pointing(
            Icon::Chevron,
            Vec2::new(LEFT + ROW.x * 0.47, y),
            20.0,
            way,
            palette::DIM.with_alpha(f32::from(is_more)),
        );
    }
    let hint = canvas.write(
        wrapped(rows.get(chosen).map_or("", |row| &row.hint), 50),
        Vec2::new(LEFT, foot + 18.0),
        anchor::TOP_LEFT,
        14.0,
        palette::DIM,
    );
    let trouble = desk.saves.store.trouble().map(ToString::to_string).or(desk
        .saves
        .warning
        .clone()
        .filter(|_| desk.menu.page() == Some(Page::Title)));
    let remark = Some(desk.menu.remark.clone())
        .filter(|remark| !remark.is_empty())
        .or(trouble)
        .unwrap_or_default();
    canvas.write(
        wrapped(&remark, 54),
        Vec2::new(LEFT, hint.max.y + 8.0),
        anchor::TOP_LEFT,
        14.0,
        palette::AMBER,
    );
}

fn draw_crew(lines: Vec<String>, invite: Option<String>, canvas: &mut Canvas) {
    let panel = placed(
        canvas.at(anchor::TOP_RIGHT, [-48.0, TOP]),
        anchor::TOP_RIGHT,
        Vec2::new(492.0, 22.0 + lines.len() as f32 * 26.0),
    );
    canvas.panel(panel);
    for (row, line) in lines.into_iter().enumerate() {
        canvas.write(
            line,
            panel.min + Vec2::new(14.0, 24.0 + row as f32 * 26.0),
            anchor::LEFT,
            14.0,
            if row == 0 {
                palette::DIM
            } else {
                palette::PAPER
            },
        );
    }
    if let Some(invite) = invite {
        canvas.card(
            &wrapped(
                &format!("Pass this invite to your friends:\n\n{invite}"),
                60,
            ),
            panel.max + Vec2::Y * 10.0,
            anchor::TOP_RIGHT,
            13.0,
            palette::PAPER,
        );
    }
}

pub(crate) fn draw(mut desk: Desk, mut canvas: ResMut<Canvas>) {
    let Some(page) = desk.menu.page() else {
        return desk.menu.places.clear();
    };
    let height = canvas.size.y;
    canvas.turned(
        Icon::Fade,
        Rect::new(-20.0, -20.0, 1150.0, height + 20.0),
        0.0,
        palette::PANEL.with_alpha(0.985),
    );
    let (heading, line) = desk.heading(page);
    let size = if page == Page::Title { 84.0 } else { 48.0 };
    canvas.write(
        heading,
        Vec2::new(LEFT - size * 0.05, 134.0),
        anchor::BOTTOM_LEFT,
        size,
        palette::PAPER,
    );
    canvas.write(
        line,
        Vec2::new(LEFT, 136.0),
        anchor::TOP_LEFT,
        18.0,
        palette::SKY,
    );
    draw_rows(&mut desk, &mut canvas);
    let invite = desk
        .session
        .link
        .hosting()
        .filter(|_| page == Page::Bridge)
        .map(|hosting| hosting.invite().to_string());
    desk.crew(page)
        .into_iter()
        .for_each(|lines| draw_crew(lines, invite.clone(), &mut canvas));
    let keys = if desk.controls.device == Device::Pad {
        "Stick: choose   A: accept   B: back"
    } else {
        "Arrows or mouse: choose   Enter: accept   Esc: back"
    };
    canvas.write(
        keys,
        Vec2::new(LEFT, height - 22.0),
        anchor::BOTTOM_LEFT,
        13.0,
        palette::DIM.with_alpha(0.7),
    );
}
