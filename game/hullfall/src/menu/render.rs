//! Draws the open page: a column with its heading and rows, and any panel of detail beside that.
//!
//! Lengths are in canvas units.

use bevy::prelude::*;

use super::row::{ROW_HEIGHT, Row};
use super::{Menu, MenuContext, Page, crew, shop, tally};
use crate::base::palette;
use crate::input::Device;
use crate::ui::widget::{column, icon, paragraph, row, text};
use crate::ui::{Canvas, Icon, Shape, Widget, anchor, font, keycap};

/// The height of the shortest canvas, on which the column starts in the corner of the safe area.
const COMPACT_HEIGHT: f32 = 500.0;
/// The fraction of any further height by which the column moves down, and by which it moves right.
const INSET_FRACTION: f32 = 0.22;
/// The distance from the edges of the column to the text in it.
const TEXT_INSET: f32 = 12.0;
/// The gap between the column and the panel of detail.
const GUTTER: f32 = 24.0;
const MAX_DETAIL_WIDTH: f32 = 660.0;
/// The distance over which the dark behind the column fades out.
const BACKDROP_FADE: f32 = 460.0;
/// The opacity of the dark over the world behind a panel of detail.
const DIMMING: f32 = 0.55;
/// The room for the arrow that shows that there are more rows above or below.
const SCROLL_ARROW_SIZE: f32 = 14.0;
/// The most characters of a message that are shown, so that the rows always have room.
const MAX_MESSAGE_CHARS: usize = 400;

fn column_width(page: Page) -> f32 {
    match page {
        Page::Title | Page::Pause | Page::Sandbox => 380.0,
        Page::Shop | Page::Bridge | Page::Results => 310.0,
        Page::Keyboard => 560.0,
        _ => 460.0,
    }
}

/// Returns the index of the first visible row.
///
/// The list scrolls only as far as it must to show the selection, so the row under the mouse stays there.
fn first_visible_row(menu: &Menu, row_count: usize, visible_count: usize) -> usize {
    let selected = menu.selected_row();
    menu.first_visible_row
        .clamp((selected + 1).saturating_sub(visible_count), selected)
        .min(row_count.saturating_sub(visible_count))
}

/// Returns as many rows as fit in this `height`.
fn list(menu: &mut Menu, rows: &[Row], height: f32) -> Widget {
    let visible_count = (((height - SCROLL_ARROW_SIZE * 2.0) / ROW_HEIGHT) as usize).max(1);
    let first = first_visible_row(menu, rows.len(), visible_count);
    menu.first_visible_row = first;
    let arrow = |is_shown: bool, direction| {
        let chevron = icon(Icon::Chevron, SCROLL_ARROW_SIZE, palette::GOLD).pointing(direction);
        row(is_shown.then_some(chevron))
            .centered()
            .height(SCROLL_ARROW_SIZE)
    };
    let visible = rows.iter().enumerate().skip(first).take(visible_count);
    column([arrow(first > 0, Vec2::NEG_Y)])
        .with(visible.map(|(index, row)| row.widget(index, index == menu.selected_row())))
        .with([arrow(first + visible_count < rows.len(), Vec2::Y)])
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

fn notes(hint: &str, message: &str, width: f32) -> Widget {
    let message = format!("{message:.MAX_MESSAGE_CHARS$}");
    let note =
        |words: &str, color| (!words.is_empty()).then(|| paragraph(words, font::BODY, color));
    column(note(hint, palette::DIM))
        .with(note(&message, palette::AMBER))
        .gap(6.0)
        .padding(TEXT_INSET, 4.0)
        .width(width)
}

/// Returns the keys that work the menu.
fn footer(page: Page, device: Device, is_rebinding: bool) -> Widget {
    let entries: &[(&[&str], &str)] = match (device, page) {
        (Device::Keyboard, _) if is_rebinding => &[(&["Esc"], "Cancel")],
        (Device::Gamepad, _) if is_rebinding => &[(&["Start"], "Cancel")],
        (Device::Gamepad, Page::Keyboard) => {
            &[(&["A"], "Type"), (&["X"], "Delete"), (&["B"], "Back")]
        }
        (Device::Gamepad, _) => &[
            (&["Up", "Down"], "Choose"),
            (&["A"], "Accept"),
            (&["B"], "Back"),
        ],
        (Device::Keyboard, _) => &[
            (&["Up", "Down"], "Choose"),
            (&["Enter"], "Accept"),
            (&["Esc"], "Back"),
        ],
    };
    let entry = |&(labels, action): &(&[&str], &str)| {
        let caps = row(labels.iter().map(|label| keycap(label, device))).gap(2.0);
        row([caps, text(action, font::SMALL, palette::DIM)]).gap(5.0)
    };
    row(entries.iter().map(entry))
        .gap(12.0)
        .padding(TEXT_INSET, 2.0)
}

/// Returns the variants of the page's panel of detail, from the largest to the smallest.
fn details(context: &MenuContext, page: Page) -> Vec<Widget> {
    match page {
        Page::Shop => shop::panels(context),
        Page::Bridge => Vec::from_iter(crew::panel(&context.session)),
        Page::Results => tally::panels(&context.session, context.menu.seconds_on_page),
        _ => Vec::new(),
    }
}

/// Returns the bounds of the column.
pub(super) fn column_area(canvas: &Canvas, page: Page) -> Rect {
    let safe_area = canvas.safe_area();
    let spare = (canvas.size.y.min(canvas.size.x * 9.0 / 16.0) - COMPACT_HEIGHT).max(0.0);
    let corner = safe_area.min + spare * INSET_FRACTION;
    Rect::from_corners(corner, safe_area.max.with_x(corner.x + column_width(page)))
}

/// Draws the first of `variants` that fits beside the column, or else the last.
pub(super) fn draw_detail(canvas: &mut Canvas, column: Rect, variants: Vec<Widget>) {
    let mut area = canvas.safe_area();
    area.min.x = column.max.x + GUTTER;
    let width = area.width().min(MAX_DETAIL_WIDTH);
    let count = variants.len();
    for (index, variant) in variants.into_iter().enumerate() {
        let layout = canvas.lay_out(&variant.plate(palette::PANEL.with_alpha(0.97)).width(width));
        if layout.size.y <= area.height() || index + 1 == count {
            // The panel starts level with the heading if it can.
            let top = column.min.y.min(area.center().y - layout.size.y * 0.5);
            let rect = canvas.place(layout, Vec2::new(area.center().x - width * 0.5, top));
            canvas.reserve(rect);
            return;
        }
    }
}

fn draw_backdrop(canvas: &mut Canvas, column: Rect, has_detail: bool) {
    let screen = canvas.screen();
    if has_detail {
        canvas.fill(
            screen,
            Shape::Rounded(0.0),
            palette::INK.with_alpha(DIMMING),
        );
    }
    let right = (column.max.x + BACKDROP_FADE).min(screen.max.x);
    let fade = Shape::FadeFrom(column.max.x / right);
    let rect = Rect::from_corners(screen.min, screen.max.with_x(right));
    canvas.fill(rect, fade, palette::INK.with_alpha(0.975));
}

fn draw_column(canvas: &mut Canvas, context: &mut MenuContext, page: Page, area: Rect) {
    let width = area.width();
    let is_rebinding = context.menu.pending_rebind.is_some();
    let footer = footer(page, context.input.device, is_rebinding);
    let footer = canvas.show(footer, area.min.with_y(area.max.y), anchor::BOTTOM_LEFT);
    let heading = context.heading(page).padding(TEXT_INSET, 0.0).width(width);
    let heading = canvas.show(heading, area.min, anchor::TOP_LEFT);

    let rows = context.rows();
    // A page may have lost rows since the selection was made.
    if let Some(open) = context.menu.stack.last_mut() {
        open.selected_row = open.selected_row.min(rows.len().saturating_sub(1));
    }
    let selected = rows.get(context.menu.selected_row());
    context.menu.selected_label = selected.map(|row| row.label.clone());
    let message = message_text(context, page);
    // Room is kept for the longest hint, so that the list does not change its length with the selection.
    let longest_hint = rows
        .iter()
        .map(|row| row.hint.as_str())
        .max_by_key(|hint| hint.len());
    let notes_height = canvas
        .lay_out(&notes(longest_hint.unwrap_or_default(), &message, width))
        .size
        .y;
    let body = if page == Page::Keyboard {
        let selected = context.menu.selected_row();
        context
            .menu
            .keyboard
            .widget(context.field_text(context.menu.keyboard.field), selected)
    } else {
        list(
            &mut context.menu,
            &rows,
            footer.min.y - heading.max.y - notes_height,
        )
    };
    let hint = selected.map_or("", |row| &row.hint);
    let body = column([body, notes(hint, &message, width)]).width(width);
    canvas.show(body, area.min.with_y(heading.max.y), anchor::TOP_LEFT);
    canvas.reserve(area);
}

pub(super) fn draw(mut context: MenuContext, time: Res<Time>, mut canvas: ResMut<Canvas>) {
    context.menu.hotspots.clear();
    let Some(page) = context.menu.page() else {
        return;
    };
    context.menu.seconds_on_page += time.delta_secs();
    let area = column_area(&canvas, page);
    let details = details(&context, page);
    draw_backdrop(&mut canvas, area, !details.is_empty());
    draw_column(&mut canvas, &mut context, page, area);
    draw_detail(&mut canvas, area, details);
    context.menu.hotspots.extend(canvas.hotspots());
}
