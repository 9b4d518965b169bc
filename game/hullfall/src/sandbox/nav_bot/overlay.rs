//! Debug drawing of the navigation's mesh and voxels and of the bot's route, with a legend.

use anydown::nav::{Move, Navigation, Status};
use anydown::space::Aabb;
use bevy::prelude::*;
use bevy_anydown::{NavigationColors, NavigationGizmos, NavigationView, ToBevy};

use super::{Bot, DebugView, NavBot, NavData};
use crate::base::palette;
use crate::session::Session;
use crate::ui::{Canvas, anchor, anchored_rect, font, text_size};

/// The width of the lines of the mesh and the voxels, in pixels.
const MESH_LINE_WIDTH: f32 = 2.0;
/// The width of the route's lines, in pixels.
const ROUTE_LINE_WIDTH: f32 = 4.5;
/// The distance from the player within which the mesh is drawn, in metres.
const MESH_RANGE: f32 = 45.0;
/// The distance from the player within which voxels are drawn, in metres.
const VOXEL_RANGE: f32 = 7.0;
/// The legend's offset from the bottom right corner of the screen, in canvas units.
const LEGEND_OFFSET: [f32; 2] = [-14.0, -56.0];
/// The distance from the legend's edges to its text, in canvas units.
const LEGEND_PADDING: Vec2 = Vec2::new(12.0, 7.0);
/// The height of a line of the legend, in canvas units.
const LEGEND_ROW_HEIGHT: f32 = 16.0;

/// The gizmos of the route, which are bolder than the rest.
#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub(super) struct RouteGizmos;

/// Returns the toolkit's colours, with each power in the colour that the game gives it.
fn colors() -> NavigationColors {
    let mut colors = NavigationColors::DEFAULT;
    colors.of_move = |kind| match kind.power() {
        None => (NavigationColors::DEFAULT.of_move)(kind),
        power => palette::of_power(power),
    };
    colors
}

pub(super) fn configure_gizmos(mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<DefaultGizmoConfigGroup>().0.line.width = MESH_LINE_WIDTH;
    store.config_mut::<RouteGizmos>().0.line.width = ROUTE_LINE_WIDTH;
}

/// Draws the voxels near the player, each in a hue that shows its size.
fn draw_voxels(navigation: &Navigation, session: &Session, gizmos: &mut Gizmos) {
    let center = session.local_character().position;
    let bounds = Aabb::new(center - VOXEL_RANGE, center + VOXEL_RANGE);
    for voxel in navigation.voxels(bounds) {
        let hue = 40.0 + 45.0 * (voxel.size().x * 2.0).log2();
        let transform = Transform::from_translation(voxel.center().to_bevy())
            .with_scale(voxel.size().to_bevy());
        gizmos.cube(transform, Color::hsla(hue, 0.9, 0.6, 0.5));
    }
}

pub(super) fn draw(
    mut tool: ResMut<NavBot>,
    session: Res<Session>,
    mut gizmos: Gizmos,
    mut route_gizmos: Gizmos<RouteGizmos>,
) {
    let tool = &mut *tool;
    let Some(Ok(NavData { navigation, agent })) = &tool.nav_data else {
        return;
    };
    let view =
        NavigationView::new(navigation, session.level(), *agent, session.time()).colors(colors());
    if tool.debug_view != DebugView::Off {
        let center = session.local_character().position.to_bevy();
        gizmos.navigation(&view.mesh_around(center, MESH_RANGE), &mut tool.lines);
    }
    if tool.debug_view == DebugView::MeshAndVoxels {
        draw_voxels(navigation, &session, &mut gizmos);
    }
    let route = tool.bot.as_ref().and_then(Bot::route);
    route_gizmos.navigation(&view.route(route), &mut tool.lines);
}

fn status_text(tool: &NavBot) -> Option<String> {
    if tool.build_thread.is_some() {
        return Some("Building the navigation mesh...".to_owned());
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

/// Returns each row of the legend, with its colour.
fn legend_rows(tool: &NavBot, session: &Session) -> Vec<(String, Color)> {
    let mut rows = Vec::from_iter(status_text(tool).map(|status| (status, palette::DIM)));
    let colors = colors();
    let is_mesh_shown = tool.debug_view != DebugView::Off && matches!(tool.nav_data, Some(Ok(_)));
    if is_mesh_shown {
        rows.push(("floor".to_owned(), colors.floor));
        rows.push(("wall or ceiling".to_owned(), colors.wall));
        for area in &session.level().scene.nav_areas {
            let row = (area.name.clone(), (colors.of_area)(&area.name));
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
    }
    let route = tool.bot.as_ref().and_then(Bot::route);
    let steps = route.map_or(&[][..], |route| &route.steps);
    for &kind in Move::ALL {
        let is_in_mesh = is_mesh_shown && tool.lines.shows(kind);
        if is_in_mesh || steps.iter().any(|step| step.kind == kind) {
            let name = serde_json::json!(kind)
                .as_str()
                .unwrap_or_default()
                .replace('_', " ");
            rows.push((name, (colors.of_move)(kind)));
        }
    }
    rows
}

/// Shows the bot's status, and names each colour of the mesh and of the route.
pub(super) fn draw_legend(tool: Res<NavBot>, session: Res<Session>, mut canvas: ResMut<Canvas>) {
    let lines = legend_rows(&tool, &session);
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
