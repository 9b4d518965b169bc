//! The inspector's sliders and buttons.

use anydown::collision::{Collision, Ray};
use bevy::prelude::*;
use bevy_anydown::to_anydown;

use super::Inspector;
use super::draft::Edit;
use super::knobs::{self, Control, Knob, Tab};
use crate::canvas::{Canvas, anchor, placed, wrapped};
use crate::controls::Devices;
use crate::palette;
use crate::session::Session;
use crate::view::View;

const WIDTH: f32 = 372.0;
const PADDING: f32 = 12.0;
const ROW: f32 = 21.0;
const TYPE: f32 = 12.0;
/// Units from the left of a row to its control.
const LABEL: f32 = 150.0;
pub(super) const GROUND: Color = Color::srgba(0.04, 0.04, 0.13, 0.985);
const LIT: Color = Color::srgb(0.05, 0.45, 0.62);
const BUTTON: Color = Color::srgba(0.2, 0.21, 0.38, 0.95);

#[derive(Default)]
pub(super) struct Panel {
    tab: Tab,
    /// Knobs that are scrolled off its top.
    scrolled: usize,
    /// The knob that is held, as it was when it was taken, with its track and how far along that the pointer last was.
    held: Option<(Knob, Rect, f32)>,
}

/// Lays out rows from the top down.
struct Rows<'a> {
    canvas: &'a mut Canvas,
    next: Vec2,
    is_click: bool,
}

impl Rows<'_> {
    fn row(&mut self) -> Rect {
        let row = placed(
            self.next,
            anchor::TOP_LEFT,
            Vec2::new(WIDTH - PADDING * 2.0, ROW - 3.0),
        );
        self.next.y += ROW;
        row
    }

    fn is_over(&self, rect: Rect) -> bool {
        self.canvas
            .pointer
            .is_some_and(|pointer| rect.inflate(1.5).contains(pointer))
    }

    /// Returns whether it was clicked.
    fn button(&mut self, rect: Rect, text: &str, is_on: bool) -> bool {
        let ground = if is_on {
            LIT
        } else {
            BUTTON.lighter(if self.is_over(rect) { 0.08 } else { 0.0 })
        };
        self.canvas.fill(rect, 4.0, ground);
        self.canvas
            .write(text, rect.center(), anchor::MIDDLE, TYPE, palette::PAPER);
        self.is_click && self.is_over(rect)
    }

    /// A row of them. Returns the index of the one that was clicked.
    fn buttons<const N: usize>(&mut self, all: [(&str, bool); N]) -> Option<usize> {
        let (row, mut clicked) = (self.row(), None);
        let size = Vec2::new((row.width() + 4.0) / N as f32 - 4.0, row.height());
        for (index, (text, is_on)) in all.into_iter().enumerate() {
            let rect = placed(
                row.min + Vec2::X * (size.x + 4.0) * index as f32,
                anchor::TOP_LEFT,
                size,
            );
            clicked = clicked.or(self.button(rect, text, is_on).then_some(index));
        }
        clicked
    }

    /// Returns its control's place, if that was pressed.
    fn knob(&mut self, knob: &Knob) -> Option<Rect> {
        let row = self.row();
        let place = Rect {
            min: row.min + Vec2::X * LABEL,
            ..row
        };
        self.canvas.write(
            knob.label.trim_start_matches("motion."),
            row.min.with_y(row.center().y),
            anchor::LEFT,
            TYPE,
            palette::DIM,
        );
        match &knob.control {
            Control::Click(text, _) => self.button(place, text, false).then_some(place),
            Control::Slider(slider) => {
                let track = Rect {
                    max: place.max - Vec2::X * 48.0,
                    ..place
                };
                let (part, line) = (
                    ((slider.value - slider.least) / (slider.most - slider.least)).clamp(0.0, 1.0),
                    placed(
                        track.center(),
                        anchor::MIDDLE,
                        Vec2::new(track.width(), 3.0),
                    ),
                );
                self.canvas.bar(line, part, palette::SKY);
                self.canvas.fill(
                    placed(
                        Vec2::new(track.min.x + track.width() * part, track.center().y),
                        anchor::MIDDLE,
                        Vec2::splat(11.0),
                    ),
                    5.5,
                    palette::PAPER,
                );
                self.canvas.write(
                    format!("{:.*}", slider.places, slider.value + 0.0),
                    row.max.with_y(row.center().y),
                    anchor::RIGHT,
                    TYPE,
                    palette::PAPER,
                );
                (self.is_click && self.is_over(track.inflate(1.0))).then_some(track)
            }
        }
    }
}

/// A click in the world pins the point a metre off what it meets, and shows what pulls there. One on the sky lets go.
fn pick(inspector: &mut Inspector, session: &Session, view: &View, offset: Vec2) {
    let way = view.eye.rotation * Vec3::new(offset.x, -offset.y, -view.zoom);
    let hit = session.level().world.cast(
        &Ray::new(to_anydown(view.eye.translation), to_anydown(way), 5000.0),
        session.time(),
    );
    (inspector.pin, inspector.chosen) = (hit.map(|hit| hit.point + hit.normal), None);
}

fn choose_source(rows: &mut Rows<'_>, inspector: &mut Inspector, session: &Session) {
    let (sources, index, row) = (
        &inspector.scene(session).sources,
        inspector.source(session),
        rows.row(),
    );
    let name = sources
        .get(index)
        .map_or("This scene has no source", |source| &source.name);
    rows.canvas.write(
        format!("{name:.32}"),
        row.center(),
        anchor::MIDDLE,
        14.0,
        palette::GOLD,
    );
    let size = Vec2::new(30.0, row.height());
    let steps = [
        (
            placed(row.min, anchor::TOP_LEFT, size),
            "<",
            sources.len().saturating_sub(1),
        ),
        (placed(row.max, anchor::BOTTOM_RIGHT, size), ">", 1),
    ];
    let step = steps
        .into_iter()
        .filter(|&(rect, text, _)| !sources.is_empty() && rows.button(rect, text, false))
        .fold(None, |_, (.., step)| Some(step));
    inspector.chosen = step
        .map(|step| sources[(index + step) % sources.len()].name.clone())
        .or(inspector.chosen.take());
}

fn drag(inspector: &mut Inspector, source: &str, pointer: Option<Vec2>) -> Option<()> {
    let (
        Knob {
            steps,
            control,
            moves_ground,
            ..
        },
        track,
        last,
    ) = inspector.panel.held.as_mut()?;
    let part = (pointer?.x - track.min.x) / track.width();
    let value = match control {
        Control::Slider(slider) => {
            (std::mem::replace(last, part) != part).then(|| slider.at(part))?
        }
        Control::Click(_, value) => std::mem::replace(last, 0.0)
            .is_nan()
            .then(|| value.clone())?,
    };
    let (edit, moves_ground) = (
        Edit {
            source: source.into(),
            steps: steps.clone(),
            value,
        },
        *moves_ground,
    );
    inspector.chosen = Some(source.into());
    inspector.edit(edit, moves_ground);
    Some(())
}

fn draw_actions(rows: &mut Rows<'_>, inspector: &mut Inspector, session: &Session) {
    const FORMATS: [&str; 3] = ["fga", "vf", "ktx2"];
    let is_changed = inspector
        .draft
        .as_ref()
        .is_some_and(super::Draft::is_changed);
    match inspector
        .draft
        .is_some()
        .then(|| rows.buttons([("Save", is_changed), ("Undo all", false)]))
        .flatten()
    {
        Some(0) => inspector.save(),
        Some(_) => inspector.undo(),
        None => {}
    }
    let format = rows
        .buttons([
            ("Bake .fga", false),
            ("Bake .vf", false),
            ("Bake .ktx2", false),
        ])
        .filter(|_| inspector.baking.is_none());
    format
        .into_iter()
        .for_each(|format| inspector.bake(session, FORMATS[format]));
    let (text, color) = match &inspector.said {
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
    rows.canvas
        .write(wrapped(text, 48), rows.next, anchor::TOP_LEFT, TYPE, color);
}

pub(super) fn draw(
    (session, view, devices): (Res<Session>, Res<View>, Devices),
    mut inspector: ResMut<Inspector>,
    mut canvas: ResMut<Canvas>,
) {
    let (inspector, size, pointer) = (&mut *inspector, canvas.size, canvas.pointer);
    let scene = inspector.scene(&session);
    let source = scene.sources.get(inspector.source(&session));
    let (name, all) = source
        .map(|source| {
            (
                source.name.clone(),
                knobs::of(inspector.panel.tab, source, scene),
            )
        })
        .unwrap_or_default();
    let fitting = all.len().min(((size.y - 290.0) / ROW) as usize);
    let panel = placed(
        Vec2::new(size.x - 16.0, 16.0),
        anchor::TOP_RIGHT,
        Vec2::new(WIDTH, (fitting as f32 + 8.0) * ROW + PADDING * 2.0 + 6.0),
    );
    let (is_click, turned) = (
        devices.mouse.just_pressed(MouseButton::Left),
        devices.wheel.delta.y,
    );
    inspector.panel.scrolled = inspector
        .panel
        .scrolled
        .saturating_add_signed(isize::from(turned < 0.0) - isize::from(turned > 0.0))
        .min(all.len() - fitting);
    if let Some(pointer) = pointer.filter(|&pointer| is_click && !panel.contains(pointer)) {
        pick(
            inspector,
            &session,
            &view,
            (pointer - size * 0.5) / (size.y * 0.5),
        );
    }
    canvas.fill(panel, 8.0, GROUND);
    let mut rows = Rows {
        canvas: &mut canvas,
        next: panel.min + PADDING,
        is_click,
    };
    let shown = &mut inspector.shown.parts;
    let toggled = rows.buttons([
        ("arrows", shown[0]),
        ("layers", shown[1]),
        ("areas", shown[2]),
        ("jump", shown[3]),
    ]);
    toggled.into_iter().for_each(|part| shown[part] ^= true);
    choose_source(&mut rows, inspector, &session);
    let (tabs, tab) = (
        [
            ("Pull", Tab::Pull),
            ("Layers", Tab::Layers),
            ("Form", Tab::Form),
            ("Motion", Tab::Motion),
        ],
        inspector.panel.tab,
    );
    inspector.panel.tab = rows
        .buttons(tabs.map(|(text, one)| (text, one == tab)))
        .map_or(tab, |index| tabs[index].1);
    rows.next.y += 4.0;
    for knob in &all[inspector.panel.scrolled..][..fitting] {
        rows.knob(knob)
            .into_iter()
            .for_each(|track| inspector.panel.held = Some((knob.clone(), track, f32::NAN)));
    }
    drag(inspector, &name, pointer);
    inspector
        .panel
        .held
        .take_if(|_| !devices.mouse.pressed(MouseButton::Left));
    rows.next.y += 4.0;
    draw_actions(&mut rows, inspector, &session);
}
