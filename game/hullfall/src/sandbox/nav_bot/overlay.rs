//! Debug drawing of the navigation's surfaces and voxels and of the bot's route, with a legend.

use anydown::glam;
use anydown::nav::{AgentId, Move, Navigation, Status};
use anydown::space::Aabb;
use bevy::prelude::*;
use bevy_anydown::ToBevy;

use super::{DebugView, NavBot, NavData};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Canvas, anchor, anchored_rect, font, text_size};

/// The width of every line, in pixels.
const LINE_WIDTH: f32 = 2.5;
/// The distance from the player within which surfaces are drawn, in metres.
const SURFACE_RANGE: f32 = 40.0;
/// The distance from the player within which voxels are drawn, in metres.
const VOXEL_RANGE: f32 = 7.0;
/// The height over a surface at which the route is drawn, in metres.
const CLEARANCE: f32 = 0.3;
/// The height over a surface at which its polygons are drawn, in metres.
const LIFT: f32 = 0.04;
/// The radius of the ball at each step of the route, in metres.
const STEP_RADIUS: f32 = 0.22;
/// The legend's offset from the bottom right corner of the screen, in canvas units.
const LEGEND_OFFSET: [f32; 2] = [-14.0, -56.0];
/// The distance from the legend's edges to its text, in canvas units.
const LEGEND_PADDING: Vec2 = Vec2::new(12.0, 7.0);
/// The height of a line of the legend, in canvas units.
const LEGEND_ROW_HEIGHT: f32 = 16.0;

fn move_color(kind: Move) -> Color {
    match kind {
        Move::Walk => palette::PAPER,
        Move::Step => palette::MINT,
        Move::Jump => palette::GOLD,
        Move::Drop => palette::DANGER,
        _ => palette::of_power(kind.power()),
    }
}

pub(super) fn configure_gizmos(mut store: ResMut<GizmoConfigStore>) {
    let (config, _) = store.config_mut::<DefaultGizmoConfigGroup>();
    config.line.width = LINE_WIDTH;
}

fn cube_around(center: glam::Vec3, half_size: f32) -> Aabb {
    Aabb::new(center - half_size, center + half_size)
}

fn draw_surfaces(navigation: &Navigation, agent: AgentId, session: &Session, gizmos: &mut Gizmos) {
    let bounds = cube_around(session.local_character().position, SURFACE_RANGE);
    for polygon in navigation.polygons(session.level(), agent, bounds, session.time()) {
        let color = if polygon.is_floor {
            palette::MINT
        } else {
            palette::of_power(None)
        };
        let corners = polygon.corners.iter().chain(polygon.corners.first());
        gizmos.linestrip(
            corners.map(|&corner| (corner + polygon.up * LIFT).to_bevy()),
            color,
        );
    }
}

/// Draws the voxels near the player, each in a hue that shows its size.
fn draw_voxels(navigation: &Navigation, session: &Session, gizmos: &mut Gizmos) {
    let bounds = cube_around(session.local_character().position, VOXEL_RANGE);
    for voxel in navigation.voxels(bounds) {
        let hue = 40.0 + 45.0 * (voxel.size().x * 2.0).log2();
        let transform = Transform::from_translation(voxel.center().to_bevy())
            .with_scale(voxel.size().to_bevy());
        gizmos.cube(transform, Color::hsla(hue, 0.9, 0.6, 0.5));
    }
}

pub(super) fn draw(tool: Res<NavBot>, session: Res<Session>, mut gizmos: Gizmos) {
    let Some(Ok(NavData { navigation, agent })) = &tool.nav_data else {
        return;
    };
    if tool.debug_view != DebugView::Off {
        draw_surfaces(navigation, *agent, &session, &mut gizmos);
    }
    if tool.debug_view == DebugView::SurfacesAndVoxels {
        draw_voxels(navigation, &session, &mut gizmos);
    }
    let Some((route, _)) = tool.bot.as_ref().and_then(|bot| bot.follower.route()) else {
        return;
    };
    let mut from = route.start.to_bevy();
    for step in &route.steps {
        let to = (step.position + step.normal.unwrap_or_default() * CLEARANCE).to_bevy();
        let color = move_color(step.kind).to_linear() * 3.0;
        gizmos.line(from, to, color);
        gizmos.sphere(to, STEP_RADIUS, color).resolution(10);
        from = to;
    }
}

fn status_text(tool: &NavBot) -> Option<String> {
    if tool.build_thread.is_some() {
        return Some("Measuring the level...".to_owned());
    }
    if let Some(Err(invalid)) = &tool.nav_data {
        return Some(format!("No navigation: {}", invalid.cause()));
    }
    let text = match tool.bot.as_ref()?.follower.status() {
        Status::Arrived => "Bot: arrived",
        Status::Unreachable => "Bot: there is no way there",
        _ => "Bot: on its way",
    };
    Some(text.to_owned())
}

/// Shows the bot's status, and names each kind of move in its route in that move's colour.
pub(super) fn draw_legend(tool: Res<NavBot>, mut canvas: ResMut<Canvas>) {
    let mut lines = Vec::new();
    if let Some(status) = status_text(&tool) {
        lines.push((status, palette::DIM));
    }
    if let Some((route, _)) = tool.bot.as_ref().and_then(|bot| bot.follower.route()) {
        for &kind in Move::ALL.iter() {
            if route.steps.iter().any(|step| step.kind == kind) {
                let name = serde_json::json!(kind)
                    .as_str()
                    .unwrap_or_default()
                    .replace('_', " ");
                lines.push((name, move_color(kind)));
            }
        }
    }
    if lines.is_empty() {
        return;
    }
    let widths = lines.iter().map(|(text, _)| text_size(text, font::SMALL).x);
    let content_size = Vec2::new(
        widths.fold(0.0, f32::max),
        lines.len() as f32 * LEGEND_ROW_HEIGHT,
    );
    let corner = canvas.point(anchor::BOTTOM_RIGHT, LEGEND_OFFSET);
    let panel = anchored_rect(
        corner,
        anchor::BOTTOM_RIGHT,
        content_size + LEGEND_PADDING * 2.0,
    );
    canvas.panel(panel);
    for (row, (text, color)) in lines.into_iter().enumerate() {
        let position = panel.min + LEGEND_PADDING + Vec2::Y * row as f32 * LEGEND_ROW_HEIGHT;
        canvas.text(text, position, anchor::TOP_LEFT, font::SMALL, color);
    }
}
