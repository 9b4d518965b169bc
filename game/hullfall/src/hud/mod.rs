//! The HUD: everything that is drawn over the world during play.
//!
//! Lengths on the screen are in canvas units. The numbers that are passed straight to a drawing call
//! only set its layout.

mod chat;
mod compass;
mod crosshair;
mod damage;
mod help;
mod labels;
mod messages;
mod mission;
mod network;
mod notifications;
mod status;
mod vehicle;
mod waypoints;

use anydown::glam;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use hullfall_sim::heist::Task;
use hullfall_sim::tuning;

use crate::base::{FramePhase, palette};
use crate::camera::View;
use crate::input::InputState;
use crate::menu::Menu;
use crate::session::Session;
use crate::session::saves::Saves;
use crate::ui::{Canvas, Icon};

/// The distance from the edges of the screen to the panels in its corners.
const MARGIN: f32 = 16.0;
/// The distance from the bottom of the screen to whatever sits above a heist's health and weapon panels.
const ABOVE_BOTTOM_PANELS: f32 = 92.0;
/// The least depth by which a projection divides, in metres.
const MIN_DEPTH: f32 = 1e-3;

pub(crate) fn plugin(app: &mut App) {
    let is_menu_closed = |menu: Res<Menu>| !menu.is_open();
    let is_inspector_closed = |input: Res<InputState>| !input.is_inspector_open;
    // Each system draws over the ones before it.
    let panels = (status::draw, compass::draw, mission::draw, help::draw).chain();
    let during_play = (
        damage::draw_vignettes,
        labels::draw,
        crosshair::draw,
        damage::draw_indicators,
        crosshair::draw_prompt,
        vehicle::draw,
        waypoints::draw,
        panels.run_if(is_inspector_closed),
        messages::draw_sign,
        notifications::draw,
        messages::draw_dodge_cue,
        messages::draw_waiting,
        messages::draw_problem,
        network::draw,
    )
        .chain();
    app.init_resource::<chat::Chat>()
        .init_resource::<damage::RecentHits>()
        .add_systems(
            Update,
            chat::read_keys
                .after(FramePhase::MenuInput)
                .before(FramePhase::Input),
        )
        .add_systems(
            Update,
            (during_play.run_if(is_menu_closed), chat::draw)
                .chain()
                .in_set(FramePhase::DrawHud),
        );
}

/// The canvas, and the state that every part of the HUD reads.
#[derive(SystemParam)]
struct Hud<'w> {
    canvas: ResMut<'w, Canvas>,
    session: Res<'w, Session>,
    view: Res<'w, View>,
    input: Res<'w, InputState>,
    saves: Res<'w, Saves>,
}

impl Hud<'_> {
    /// Replaces each `{id}` in `text` with that control's key.
    fn expand_keys(&self, text: &str) -> String {
        self.input.expand_keys(text, self.saves.settings())
    }

    /// Returns the label of the key for the control with this `id`.
    fn key_label(&self, id: &str) -> String {
        self.input
            .key_label(id, self.saves.settings())
            .unwrap_or_default()
    }

    /// Returns the position of the player, or of the teammate whom they are spectating.
    fn viewer_position(&self) -> glam::Vec3 {
        let spectated = self
            .view
            .spectator
            .target
            .and_then(|id| self.session.character_of(id));
        spectated
            .unwrap_or_else(|| self.session.local_character())
            .position
    }

    /// Projects `point` onto a screen with no edges, and returns its offset from the centre.
    ///
    /// A point behind the camera lands far outside the real screen, on the side that it is on.
    fn project(&self, point: Vec3) -> Vec2 {
        let local = self.view.to_local(point);
        let mut lateral = Vec2::new(local.x, -local.y);
        let is_behind = local.z >= 0.0;
        if is_behind {
            lateral = lateral.normalize_or(Vec2::Y);
        }
        lateral * self.view.focal_length * self.canvas.center().y / (-local.z).max(MIN_DEPTH)
    }

    /// Returns the position of `point` on the screen, unless it is off the screen.
    fn world_to_screen(&self, point: Vec3) -> Option<Vec2> {
        let offset = self.project(point);
        let center = self.canvas.center();
        offset.abs().cmplt(center).all().then_some(center + offset)
    }
}

/// Returns the icon and the colour that stand for a task, in the list of objectives and at its waypoint.
fn task_style(task: &Task) -> (Icon, Color) {
    if task.is_key() {
        (Icon::Diamond, palette::GOLD)
    } else if task.reward_seconds == tuning::DARE_REWARD {
        (Icon::Target, palette::VIOLET)
    } else {
        (Icon::Hourglass, palette::SKY)
    }
}
