//! Labels: the text of each marker tagged `label`, drawn where the marker is seen.

use anydown::collision::{Collision, Ray};
use anydown::glam;
use bevy::prelude::*;
use bevy_anydown::{ToBevy, to_anydown};

use super::Hud;
use crate::base::palette;
use crate::ui::widget::column;
use crate::ui::{Shape, font};

/// The distance from the camera beyond which a label is hidden, in metres.
const MAX_DISTANCE: f32 = 100.0;
/// The distance from the camera within which a label is drawn large, in metres.
const NEAR_DISTANCE: f32 = 24.0;
/// A solid within this many metres of a label does not hide it, since it may be its signboard.
const BOARD_DEPTH: f32 = 0.8;
const MAX_WIDTH: f32 = 320.0;

struct Label {
    text: String,
    /// The distance from the camera, in metres.
    distance: f32,
    center: Vec2,
}

/// Returns the labels that the camera can see, nearest first.
fn visible_labels(hud: &Hud) -> Vec<Label> {
    let level = hud.session.level();
    let time = hud.session.time();
    let camera: glam::Vec3 = to_anydown(hud.view.position());
    let mut labels = Vec::new();
    for marker in level
        .scene
        .markers
        .iter()
        .filter(|marker| marker.tag == "label")
    {
        let position = marker.position(time);
        let distance = position.distance(camera);
        let sight = Ray::new(camera, position - camera, (distance - BOARD_DEPTH).max(0.0));
        if distance < MAX_DISTANCE
            && let Some(center) = hud.world_to_screen(position.to_bevy())
            && level.world.cast(&sight, time).is_none()
        {
            labels.push(Label {
                text: marker.text.clone(),
                distance,
                center,
            });
        }
    }
    labels.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    labels
}

/// Draws each label that no panel and no nearer label overlaps.
pub(super) fn draw(mut hud: Hud) {
    for label in visible_labels(&hud) {
        let style = if label.distance < NEAR_DISTANCE {
            font::LARGE
        } else {
            font::SMALL
        };
        let widget = column([hud.keys().sentence(&label.text, style, palette::PAPER)])
            .padding(9.0, 3.0)
            .max_width(MAX_WIDTH)
            .background(Shape::Chamfered(5.0), palette::PANEL);
        let layout = hud.canvas.lay_out(&widget);
        let rect = Rect::from_center_size(label.center, layout.size);
        if hud.canvas.claim(rect) {
            hud.canvas.place(layout, rect.min);
        }
    }
}
