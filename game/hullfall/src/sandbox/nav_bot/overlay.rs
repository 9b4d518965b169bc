//! Debug drawing of the navigation's mesh and voxels and of the bot's route, with a legend.

use anydown::nav::{Move, Navigation, Status};
use anydown::space::Aabb;
use bevy::prelude::*;
use bevy_anydown::{NavigationColors, NavigationGizmos, NavigationView, ToBevy};

use super::{Bot, DebugView, NavBot, NavData};
use crate::base::palette;
use crate::session::Session;
use crate::ui::widget::{column, elided, paragraph, row, space};
use crate::ui::{Canvas, Cut, Dock, Shape, font};

/// The width of the lines of the mesh and the voxels, in pixels.
const MESH_LINE_WIDTH: f32 = 2.0;
/// The width of the route's lines, in pixels.
const ROUTE_LINE_WIDTH: f32 = 4.5;
/// The distance from the player within which the mesh is drawn, in metres.
const MESH_RANGE: f32 = 45.0;
/// The distance from the player within which voxels are drawn, in metres.
const VOXEL_RANGE: f32 = 7.0;
/// The greatest width of the legend, in canvas units.
const MAX_LEGEND_WIDTH: f32 = 220.0;
/// The most colours that the legend names, so that it fits on any screen.
const MAX_LEGEND_ROWS: usize = 24;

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
    let mut rows = Vec::new();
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
    let status = status_text(&tool).map(|status| paragraph(status, font::SMALL, palette::GOLD));
    let entry = |(name, color): (String, Color)| {
        let swatch = space()
            .size(16.0, 7.0)
            .background(Shape::Slanted, color.with_alpha(1.0));
        row([swatch, elided(&name, Cut::End, font::SMALL, palette::PAPER)]).gap(7.0)
    };
    let entries = legend_rows(&tool, &session)
        .into_iter()
        .take(MAX_LEGEND_ROWS);
    let lines = Vec::from_iter(status.into_iter().chain(entries.map(entry)));
    if !lines.is_empty() {
        let legend = column(lines).panel().max_width(MAX_LEGEND_WIDTH);
        canvas.dock(Dock::BottomRight, [legend]);
    }
}
