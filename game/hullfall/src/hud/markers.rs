//! Draws the markers of waypoints so that they never pile up.
//!
//! 1. A marker that is out of view moves to the edge of the screen, on the side that it is on. Words such as
//!    "above you" would not do, because up keeps changing.
//! 2. Markers of one kind that are close together merge into the nearest, which shows their count.
//! 3. In order of rank, each marker slides toward the centre until it is clear of the panels and of those before
//!    it. A lesser marker that would land on a greater one is left out.
//! 4. A lesser marker is faint and has no label, unless the player is looking toward it.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::base::palette;
use crate::ui::font::{self, TextStyle};
use crate::ui::widget::{elided, icon, row, text};
use crate::ui::{Canvas, Cut, Icon, Shape, Widget, anchor, anchored_rect};

/// The distance from the edges of the safe area to the oval that markers stay inside.
const EDGE_INSET: f32 = 26.0;
/// The distance on the screen within which markers of one kind merge.
const MERGE_DISTANCE: f32 = 44.0;
/// The step by which a marker slides while it looks for room.
const SLIDE_STEP: f32 = 4.0;
/// The number of directions in which a marker looks for room, once sliding has found none.
const SEARCH_DIRECTIONS: u8 = 16;
/// The size of the chevron that points from a marker toward its place.
const POINTER_SIZE: f32 = 14.0;
const LABEL_GAP: f32 = 2.0;
const MAX_LABEL_WIDTH: f32 = 190.0;
/// The distance from the crosshair within which a lesser marker is shown in full.
const FOCUS_RADIUS: f32 = 90.0;
/// The further distance over which it fades.
const FOCUS_FADE: f32 = 50.0;
/// The opacity of a lesser marker that the player is not looking toward.
const FADED_OPACITY: f32 = 0.72;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// The one place to go next. It is the only marker that is filled with its colour.
    Primary,
    /// A marker that needs an answer soon, and always has a label.
    Urgent,
    /// A teammate, who is named whenever they are in view.
    Teammate,
    Secondary,
    /// A marker that is shown only while it is in view.
    Background,
}

pub(super) struct Marker {
    /// The offset from the centre of a screen with no edges.
    pub(super) offset: Vec2,
    /// The distance from the player, in metres.
    pub(super) distance: f32,
    pub(super) rank: Rank,
    pub(super) icon: Icon,
    pub(super) color: Color,
    pub(super) label: String,
}

/// A marker, and those that have merged into it.
struct Cluster {
    marker: Marker,
    count: usize,
    /// The position of the place that is marked, which may be far off the screen.
    target: Vec2,
    /// The position on the screen, before any sliding.
    position: Vec2,
    is_at_edge: bool,
}

/// Returns the 4-norm of `vector`. The points where it is 1 form a square with rounded corners.
fn superellipse_norm(vector: Vec2) -> f32 {
    (vector * vector).length().sqrt()
}

fn merge(mut markers: Vec<Marker>, canvas: &Canvas) -> Vec<Cluster> {
    markers.sort_by(|a, b| a.rank.cmp(&b.rank).then(a.distance.total_cmp(&b.distance)));
    let oval = (canvas.safe_area().half_size() - EDGE_INSET).max(Vec2::ONE);
    let mut clusters: Vec<Cluster> = Vec::new();
    for marker in markers {
        let overshoot = superellipse_norm(marker.offset / oval);
        let is_at_edge = overshoot > 1.0;
        let position = canvas.center() + marker.offset / overshoot.max(1.0);
        if !position.is_finite() || (is_at_edge && marker.rank == Rank::Background) {
            continue;
        }
        let neighbour = clusters.iter_mut().find(|other| {
            other.marker.icon == marker.icon && other.position.distance(position) < MERGE_DISTANCE
        });
        match neighbour {
            Some(neighbour) => neighbour.count += 1,
            None => clusters.push(Cluster {
                target: canvas.center() + marker.offset,
                marker,
                count: 1,
                position,
                is_at_edge,
            }),
        }
    }
    clusters
}

/// Returns the points from `start` to the centre of the screen.
fn inward(start: Vec2, center: Vec2) -> impl Iterator<Item = Vec2> {
    let steps = (start.distance(center) / SLIDE_STEP) as u16;
    (0..=steps).map(move |step| start.move_towards(center, f32::from(step) * SLIDE_STEP))
}

/// Returns points on ever larger rings round `start`, out to `max_radius`.
fn rings(start: Vec2, max_radius: f32) -> impl Iterator<Item = Vec2> {
    let ring_count = (max_radius / SLIDE_STEP) as u16;
    (1..ring_count).flat_map(move |ring| {
        (0..SEARCH_DIRECTIONS).map(move |index| {
            let direction = Vec2::from_angle(TAU * f32::from(index) / f32::from(SEARCH_DIRECTIONS));
            start + direction * f32::from(ring) * SLIDE_STEP
        })
    })
}

impl Cluster {
    /// Returns how squarely the player is looking toward the marker, from 0 to 1.
    fn focus(&self) -> f32 {
        match self.marker.rank {
            Rank::Primary | Rank::Urgent => 1.0,
            _ if self.is_at_edge => 0.0,
            Rank::Teammate => 1.0,
            _ => (1.0 - (self.marker.offset.length() - FOCUS_RADIUS) / FOCUS_FADE).clamp(0.0, 1.0),
        }
    }

    fn badge(&self) -> Widget {
        let Marker { rank, color, .. } = self.marker;
        let (diameter, background, ink) = match rank {
            Rank::Primary => (32.0, color, palette::INK),
            Rank::Urgent => (28.0, palette::PANEL, color),
            _ => (22.0, palette::PANEL, color),
        };
        let count = text(format!("×{}", self.count), TextStyle::display(12), ink);
        let padding = diameter * 0.14;
        let count = (self.count > 1).then(|| row([count]).padding(2.0, 0.0));
        row([icon(self.marker.icon, diameter - padding * 2.0, ink)])
            .with(count)
            .padding(padding, padding)
            .background(Shape::Rounded(diameter * 0.5), background)
            .opacity(FADED_OPACITY.lerp(1.0, self.focus()))
    }

    fn label(&self) -> Widget {
        let marker = &self.marker;
        let distance = format!("{:.0} m", marker.distance);
        let name = elided(&marker.label, Cut::Middle, font::SMALL, palette::PAPER);
        row((!marker.label.is_empty()).then_some(name))
            .with([text(distance, TextStyle::display(13), marker.color)])
            .gap(6.0)
            .padding(8.0, 2.0)
            .max_width(MAX_LABEL_WIDTH)
            .background(Shape::Chamfered(4.0), palette::PANEL)
            .opacity(self.focus())
    }

    /// Returns where a label of this `size` goes beside `badge`: below it, unless that is where it points.
    fn label_rect(&self, badge: Rect, size: Vec2) -> Rect {
        let center = badge.center();
        if self.target.y > badge.max.y {
            anchored_rect(center.with_y(badge.min.y - LABEL_GAP), anchor::BOTTOM, size)
        } else {
            anchored_rect(center.with_y(badge.max.y + LABEL_GAP), anchor::TOP, size)
        }
    }

    /// Returns the bounds of the chevron beside `badge`, which points toward the marker's true place.
    fn pointer_rect(&self, badge: Rect) -> Option<Rect> {
        let offset = self.target - badge.center();
        let reach = badge.half_size() + POINTER_SIZE * 0.5;
        let overshoot = (offset / reach).abs().max_element();
        let center = badge.center() + offset / overshoot;
        (overshoot > 1.0).then(|| Rect::from_center_size(center, Vec2::splat(POINTER_SIZE)))
    }

    /// Draws the marker where it has room, and adds its badge to `badges`.
    fn draw(&self, canvas: &mut Canvas, badges: &mut Vec<Rect>) {
        let is_major = self.marker.rank <= Rank::Urgent;
        let badge = canvas.lay_out(&self.badge());
        let label = (self.focus() > 0.0).then(|| canvas.lay_out(&self.label()));
        let label_size = label.as_ref().map_or(Vec2::ZERO, |label| label.size);
        let rect_at = |center| Rect::from_center_size(center, badge.size);
        let has_room = |rect: &Rect| {
            let label = self.label_rect(*rect, label_size);
            let pointer = self.pointer_rect(*rect);
            let is_pointer_clear = pointer.is_none_or(|pointer| {
                canvas.is_free(pointer) && (!is_major || pointer.intersect(label).is_empty())
            });
            canvas.is_free(*rect) && is_pointer_clear && (!is_major || canvas.is_free(label))
        };
        let slide = inward(self.position, canvas.center());
        let found = if is_major {
            let search = rings(self.position, canvas.size.max_element());
            slide.chain(search).map(rect_at).find(has_room)
        } else {
            let is_on_no_badge =
                |rect: &Rect| badges.iter().all(|other| other.intersect(*rect).is_empty());
            slide.map(rect_at).take_while(is_on_no_badge).find(has_room)
        };
        let Some(rect) = found else {
            return;
        };

        let color = self.marker.color;
        if self.marker.rank == Rank::Primary {
            let glow = rect.inflate(rect.height() * 0.6).intersect(canvas.screen());
            canvas.fill(glow, Shape::Glow, color);
        }
        canvas.place(badge, rect.min);
        canvas.reserve(rect);
        badges.push(rect);
        if let Some(pointer) = self.pointer_rect(rect) {
            let direction = pointer.center() - rect.center();
            canvas.rotated_icon(
                Icon::Chevron,
                pointer.center(),
                POINTER_SIZE,
                direction,
                color,
            );
            canvas.reserve(pointer);
        }
        let label_rect = self.label_rect(rect, label_size);
        if let Some(label) = label.filter(|_| canvas.is_free(label_rect)) {
            canvas.place(label, label_rect.min);
            canvas.reserve(label_rect);
        }
    }
}

pub(super) fn draw(markers: Vec<Marker>, canvas: &mut Canvas) {
    let mut badges = Vec::new();
    for cluster in merge(markers, canvas) {
        cluster.draw(canvas, &mut badges);
    }
}
