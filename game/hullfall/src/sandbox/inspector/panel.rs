//! The inspector's panel of properties, and picking a point in the world with the mouse.
//!
//! Lengths on the screen are in canvas units.

use anydown::collision::{Collision, Ray};
use bevy::prelude::*;
use bevy_anydown::to_anydown;

use super::Inspector;
use super::draft::Edit;
use super::overlay::Visible;
use super::properties::{self, Control, Property, Tab};
use super::widgets::{BACKGROUND, Column, ROW_PITCH};
use crate::base::palette;
use crate::camera::View;
use crate::input::Devices;
use crate::session::Session;
use crate::ui::widget::{elided, paragraph, space};
use crate::ui::{Canvas, Cut, Widget, anchor, anchored_rect, font};

const WIDTH: f32 = 372.0;
/// The distance from the edges of the panel to its rows.
const PADDING: f32 = 12.0;
/// The gap above and below the list of properties.
const SECTION_GAP: f32 = 4.0;
/// The number of rows that the panel needs for everything but properties and the status.
const FIXED_ROWS: f32 = 5.0;
/// The height of the screen that is never used for properties.
const RESERVED_HEIGHT: f32 = 290.0;
/// The width of the buttons that select the previous and the next source.
const ARROW_WIDTH: f32 = 30.0;
/// The length of the picking raycast, in metres.
const MAX_PICK_DISTANCE: f32 = 5000.0;

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    /// The number of properties that are scrolled off the top.
    scroll: usize,
    drag: Option<Drag>,
}

/// A control on which the mouse button is being held.
struct Drag {
    /// The property as it was at the click, so that a slider's range stays put during the drag.
    property: Property,
    track: Rect,
    /// The pointer's position along the track at the last edit, where 0 and 1 are the ends.
    last_fraction: Option<f32>,
}

/// Pins the point a metre off the surface under the pointer. A click on the sky removes the pin.
///
/// `offset` is from the centre of the screen, in halves of the screen's height.
fn pick(inspector: &mut Inspector, session: &Session, view: &View, offset: Vec2) {
    let direction = view.transform.rotation * Vec3::new(offset.x, -offset.y, -view.focal_length);
    let ray = Ray::new(
        to_anydown(view.position()),
        to_anydown(direction),
        MAX_PICK_DISTANCE,
    );
    let hit = session.level().world.cast(&ray, session.time());
    inspector.pin = hit.map(|hit| hit.point + hit.normal);
    inspector.selected_source = None;
}

fn draw_overlay_toggles(column: &mut Column<'_>, visible: &mut Visible) {
    let toggles = [
        ("arrows", &mut visible.arrows),
        ("layers", &mut visible.layers),
        ("areas", &mut visible.areas),
        ("jump", &mut visible.jump),
    ];
    let buttons = toggles.each_ref().map(|(text, is_on)| (*text, **is_on));
    if let Some(index) = column.button_row(buttons) {
        *toggles[index].1 ^= true;
    }
}

fn draw_source_selector(column: &mut Column<'_>, inspector: &mut Inspector, session: &Session) {
    let sources = &inspector.scene(session).sources;
    let index = inspector.source_index(session);
    let row = column.next_row();
    let name = sources
        .get(index)
        .map_or("This scene has no source", |source| &source.name);
    let name = elided(name, Cut::End, font::BODY, palette::GOLD);
    let name = name.max_width(row.width() - ARROW_WIDTH * 2.0);
    column.canvas.show(name, row.center(), anchor::CENTER);
    if sources.is_empty() {
        return;
    }
    let size = Vec2::new(ARROW_WIDTH, row.height());
    let mut selected = None;
    if column.button(anchored_rect(row.min, anchor::TOP_LEFT, size), "←", false) {
        selected = Some(index + sources.len() - 1);
    }
    if column.button(
        anchored_rect(row.max, anchor::BOTTOM_RIGHT, size),
        "→",
        false,
    ) {
        selected = Some(index + 1);
    }
    if let Some(index) = selected {
        inspector.selected_source = Some(sources[index % sources.len()].name.clone());
    }
}

/// Makes the edit that the held control calls for: once for a button, and at every movement for a slider.
fn apply_drag(inspector: &mut Inspector, source: &str, pointer: Option<Vec2>) {
    let (Some(drag), Some(pointer)) = (&mut inspector.panel.drag, pointer) else {
        return;
    };
    let fraction = (pointer.x - drag.track.min.x) / drag.track.width();
    let last_fraction = drag.last_fraction.replace(fraction);
    let value = match &drag.property.control {
        Control::Slider(slider) if last_fraction != Some(fraction) => slider.value_at(fraction),
        Control::Button { value, .. } if last_fraction.is_none() => value.clone(),
        _ => return,
    };
    let edit = Edit {
        source: source.into(),
        path: drag.property.path.clone(),
        value,
    };
    let changes_geometry = drag.property.changes_geometry;
    inspector.selected_source = Some(source.into());
    inspector.edit(edit, changes_geometry);
}

fn draw_file_buttons(column: &mut Column<'_>, inspector: &mut Inspector, session: &Session) {
    const BAKE_EXTENSIONS: [&str; 3] = ["fga", "vf", "ktx2"];
    if let Some(draft) = &inspector.draft {
        match column.button_row([("Save", draft.is_changed()), ("Undo all", false)]) {
            Some(0) => inspector.save(),
            Some(_) => inspector.undo_all(),
            None => {}
        }
    }
    let labels = BAKE_EXTENSIONS.map(|extension| format!("Bake .{extension}"));
    if let Some(index) = column.button_row(labels.each_ref().map(|label| (label.as_str(), false)))
        && inspector.bake_thread.is_none()
    {
        inspector.start_bake(session, BAKE_EXTENSIONS[index]);
    }
}

fn status(inspector: &Inspector) -> Widget {
    let (text, color) = match &inspector.status {
        Some(Ok(text)) => (text.as_str(), palette::MINT),
        Some(Err(text)) => (text.as_str(), palette::AMBER),
        None if inspector.draft.is_none() => (
            "Only a TOML scene of your own, or a built-in one, can be changed here.",
            palette::DIM,
        ),
        None => (
            "Click the world to ask about a place. Hold the right button to look round.",
            palette::DIM,
        ),
    };
    paragraph(text, font::SMALL, color).width(WIDTH - PADDING * 2.0)
}

pub(super) fn draw(
    session: Res<Session>,
    view: Res<View>,
    devices: Devices,
    mut inspector: ResMut<Inspector>,
    mut canvas: ResMut<Canvas>,
) {
    let inspector = &mut *inspector;
    let scene = inspector.scene(&session);
    let source = scene.sources.get(inspector.source_index(&session));
    let source_name = source.map(|source| source.name.clone()).unwrap_or_default();
    let properties = source
        .map(|source| properties::list(inspector.panel.tab, source, scene))
        .unwrap_or_default();

    let max_rows = ((canvas.size.y - RESERVED_HEIGHT) / ROW_PITCH) as usize;
    let row_count = properties.len().min(max_rows);
    let status_height = canvas.lay_out(&status(inspector)).size.y;
    let rows_height = (row_count as f32 + FIXED_ROWS) * ROW_PITCH;
    let height = rows_height + status_height + (PADDING + SECTION_GAP) * 2.0;
    let corner = canvas.safe_area().max.with_y(canvas.safe_area().min.y);
    let rect = anchored_rect(corner, anchor::TOP_RIGHT, Vec2::new(WIDTH, height));

    let wheel = devices.wheel.delta.y;
    let scroll_step = isize::from(wheel < 0.0) - isize::from(wheel > 0.0);
    let scroll = inspector.panel.scroll.saturating_add_signed(scroll_step);
    inspector.panel.scroll = scroll.min(properties.len() - row_count);

    let pointer = canvas.pointer;
    let is_clicked = devices.mouse.just_pressed(MouseButton::Left);
    if is_clicked
        && let Some(pointer) = pointer
        && !rect.contains(pointer)
    {
        let offset = (pointer - canvas.center()) / canvas.center().y;
        pick(inspector, &session, &view, offset);
    }

    let plate = space().size(WIDTH, height).plate(BACKGROUND);
    canvas.show(plate, rect.min, anchor::TOP_LEFT);
    canvas.reserve(rect);
    let mut column = Column {
        canvas: &mut canvas,
        cursor: rect.min + PADDING,
        width: WIDTH - PADDING * 2.0,
        is_clicked,
    };
    draw_overlay_toggles(&mut column, &mut inspector.overlay.visible);
    draw_source_selector(&mut column, inspector, &session);
    let tabs = Tab::ALL.map(|tab| (tab.label(), tab == inspector.panel.tab));
    if let Some(index) = column.button_row(tabs) {
        inspector.panel.tab = Tab::ALL[index];
    }
    column.cursor.y += SECTION_GAP;
    for property in &properties[inspector.panel.scroll..][..row_count] {
        if let Some(track) = column.property(property) {
            inspector.panel.drag = Some(Drag {
                property: property.clone(),
                track,
                last_fraction: None,
            });
        }
    }
    apply_drag(inspector, &source_name, pointer);
    if !devices.mouse.pressed(MouseButton::Left) {
        inspector.panel.drag = None;
    }
    column.cursor.y += SECTION_GAP;
    draw_file_buttons(&mut column, inspector, &session);
    column
        .canvas
        .show(status(inspector), column.cursor, anchor::TOP_LEFT);
}
