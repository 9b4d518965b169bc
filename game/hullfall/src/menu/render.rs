//! Draws the open page. Lengths are in canvas units.

use std::ops::Range;

use bevy::prelude::*;

use super::pages::Row;
use super::{DrawnRow, Menu, MenuContext, Page, crew};
use crate::base::palette;
use crate::input::Device;
use crate::ui::{Canvas, Icon, PANEL_CORNER_RADIUS, anchor, anchored_rect, font, word_wrap};

/// The distance from the left of the screen to the text.
const LEFT: f32 = 72.0;
/// The distance from the top of the screen to the first row.
const TOP: f32 = 186.0;
const ROW_SIZE: Vec2 = Vec2::new(470.0, 38.0);
const MAX_VISIBLE_ROWS: usize = 10;
/// The distances from the right of a row between which a click counts as pressing left.
pub(super) const LEFT_ARROW_ZONE: Range<f32> = 85.0..230.0;
/// The length of a line of a row's hint, in characters.
const HINT_COLUMNS: usize = 50;
/// The length of a line of the message, in characters.
const MESSAGE_COLUMNS: usize = 54;
/// The length of a line of the invite, in characters.
const INVITE_COLUMNS: usize = 60;
const CREW_TABLE_WIDTH: f32 = 492.0;
const CREW_ROW_HEIGHT: f32 = 26.0;

/// Returns the index of the first visible row.
///
/// The list scrolls only as far as it must to show the selection, so the row under the mouse stays there.
fn first_visible_row(menu: &Menu, row_count: usize) -> usize {
    let selected = menu.selected_row();
    let previous = menu.drawn_rows.first().map_or(0, |row| row.index);
    previous
        .clamp((selected + 1).saturating_sub(MAX_VISIBLE_ROWS), selected)
        .min(row_count.saturating_sub(MAX_VISIBLE_ROWS))
}

fn draw_row(canvas: &mut Canvas, row: &Row, rect: Rect, is_selected: bool) {
    let at = |x: f32| rect.center().with_x(x);
    if is_selected {
        canvas.fill(rect.inflate(-2.0), PANEL_CORNER_RADIUS, palette::GOLD);
        canvas.rotated_icon(
            Icon::Chevron,
            at(rect.min.x - 14.0),
            20.0,
            Vec2::X,
            palette::GOLD,
        );
    }
    let label_color = if is_selected {
        Color::BLACK
    } else {
        palette::PAPER
    };
    let value_color = if is_selected {
        Color::BLACK
    } else {
        palette::GOLD
    };
    canvas.text(&row.label, at(LEFT), anchor::LEFT, font::HUGE, label_color);
    canvas.text(
        &row.value,
        at(rect.max.x - 14.0),
        anchor::RIGHT,
        font::MEDIUM,
        value_color,
    );
}

fn draw_scroll_arrow(canvas: &mut Canvas, y: f32, direction: Vec2) {
    let position = Vec2::new(LEFT + ROW_SIZE.x * 0.47, y);
    canvas.rotated_icon(Icon::Chevron, position, 20.0, direction, palette::DIM);
}

/// Draws the visible rows, notes where they are for the mouse, and returns the Y of the list's bottom.
fn draw_rows(canvas: &mut Canvas, menu: &mut Menu, rows: &[Row]) -> f32 {
    let first = first_visible_row(menu, rows.len());
    menu.drawn_rows.clear();
    for (index, row) in rows.iter().enumerate().skip(first).take(MAX_VISIBLE_ROWS) {
        let corner = Vec2::new(LEFT - 16.0, TOP + (index - first) as f32 * ROW_SIZE.y);
        let rect = anchored_rect(corner, anchor::TOP_LEFT, ROW_SIZE);
        draw_row(canvas, row, rect, index == menu.selected_row());
        menu.drawn_rows.push(DrawnRow { index, rect });
    }
    let bottom = TOP + rows.len().min(MAX_VISIBLE_ROWS) as f32 * ROW_SIZE.y;
    if first > 0 {
        draw_scroll_arrow(canvas, TOP - 8.0, Vec2::NEG_Y);
    }
    if first + MAX_VISIBLE_ROWS < rows.len() {
        draw_scroll_arrow(canvas, bottom + 6.0, Vec2::Y);
    }
    bottom
}

/// Returns the menu's own message, or else any fault in the profile.
fn message_text(context: &MenuContext, page: Page) -> String {
    if !context.menu.message.is_empty() {
        context.menu.message.clone()
    } else if let Some(problem) = context.saves.store.save_error() {
        problem.to_string()
    } else if page == Page::Title {
        context.saves.warning.clone().unwrap_or_default()
    } else {
        String::new()
    }
}

/// Draws the crew's table, and returns its bounds.
fn draw_crew_table(canvas: &mut Canvas, lines: Vec<String>) -> Rect {
    let corner = canvas.point(anchor::TOP_RIGHT, [-48.0, TOP]);
    let size = Vec2::new(
        CREW_TABLE_WIDTH,
        22.0 + lines.len() as f32 * CREW_ROW_HEIGHT,
    );
    let panel = anchored_rect(corner, anchor::TOP_RIGHT, size);
    canvas.panel(panel);
    for (row, line) in lines.into_iter().enumerate() {
        let position = panel.min + Vec2::new(14.0, 24.0 + row as f32 * CREW_ROW_HEIGHT);
        let color = if row == 0 {
            palette::DIM
        } else {
            palette::PAPER
        };
        canvas.text(line, position, anchor::LEFT, font::BODY, color);
    }
    panel
}

fn draw_heading(canvas: &mut Canvas, context: &MenuContext, page: Page) {
    let heading = context.heading(page);
    let font_size = if page == Page::Title { 84.0 } else { 48.0 };
    // Large letters have a margin of their own, which is taken off so that they line up with the rows.
    let corner = Vec2::new(LEFT - font_size * 0.05, 134.0);
    canvas.text(
        heading.title,
        corner,
        anchor::BOTTOM_LEFT,
        font_size,
        palette::PAPER,
    );
    canvas.text(
        heading.subtitle,
        Vec2::new(LEFT, 136.0),
        anchor::TOP_LEFT,
        font::LARGE,
        palette::SKY,
    );
}

fn draw_controls(canvas: &mut Canvas, device: Device) {
    let text = match device {
        Device::Gamepad => "Stick: choose   A: accept   B: back",
        Device::Keyboard => "Arrows or mouse: choose   Enter: accept   Esc: back",
    };
    let corner = canvas.point(anchor::BOTTOM_LEFT, [LEFT, -22.0]);
    canvas.text(
        text,
        corner,
        anchor::BOTTOM_LEFT,
        font::SMALL,
        palette::DIM.with_alpha(0.7),
    );
}

pub(super) fn draw(mut context: MenuContext, mut canvas: ResMut<Canvas>) {
    let Some(page) = context.menu.page() else {
        context.menu.drawn_rows.clear();
        return;
    };
    let canvas = &mut *canvas;
    let backdrop = Rect::new(-20.0, -20.0, 1150.0, canvas.size.y + 20.0);
    canvas.stretched_icon(Icon::Fade, backdrop, palette::PANEL.with_alpha(0.985));
    draw_heading(canvas, &context, page);

    let rows = context.rows();
    let selected = rows.get(context.menu.selected_row());
    context.menu.selected_label = selected.map(|row| row.label.clone());
    let bottom = draw_rows(canvas, &mut context.menu, &rows);
    let hint = word_wrap(selected.map_or("", |row| &row.hint), HINT_COLUMNS);
    let hint_rect = canvas.text(
        hint,
        Vec2::new(LEFT, bottom + 18.0),
        anchor::TOP_LEFT,
        font::BODY,
        palette::DIM,
    );
    let message = word_wrap(&message_text(&context, page), MESSAGE_COLUMNS);
    canvas.text(
        message,
        Vec2::new(LEFT, hint_rect.max.y + 8.0),
        anchor::TOP_LEFT,
        font::BODY,
        palette::AMBER,
    );

    if let Some(lines) = crew::table(&context.session, page) {
        let table = draw_crew_table(canvas, lines);
        if page == Page::Bridge
            && let Some(invite) = context.session.link.invite()
        {
            let text = word_wrap(
                &format!("Pass this invite to your friends:\n\n{invite}"),
                INVITE_COLUMNS,
            );
            canvas.card(
                &text,
                table.max + Vec2::Y * 10.0,
                anchor::TOP_RIGHT,
                font::SMALL,
                palette::PAPER,
            );
        }
    }
    draw_controls(canvas, context.input.device);
}
