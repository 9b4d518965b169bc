//! The HUD: everything that is drawn over the world during play.
//!
//! Panels are docked first, and everything that follows a place in the world takes the room that they leave.
//! Each panel is made from plain values, so that tests can lay out states that are hard to play into.
//!
//! Lengths on the screen are in canvas units. The numbers that are passed straight to a widget only set its layout.

mod chat;
mod clock;
mod crosshair;
mod damage;
mod help;
mod labels;
mod markers;
mod messages;
mod network;
mod notifications;
mod objectives;
mod panels;
mod powers;
mod status;
mod tags;
#[cfg(test)]
mod tests;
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
use crate::ui::{Canvas, Icon, Keys};

/// The least depth by which a projection divides, in metres.
const MIN_DEPTH: f32 = 1e-3;

pub(crate) fn plugin(app: &mut App) {
    let is_menu_open = |menu: Res<Menu>| menu.is_open();
    // Each system draws over the ones before it, or in the room that they leave.
    let during_play = (
        notifications::update,
        damage::draw_vignettes,
        damage::draw_indicators,
        tags::draw_landing_ring,
        panels::draw,
        waypoints::draw,
        tags::draw,
        labels::draw,
        crosshair::draw,
    )
        .chain();
    app.init_resource::<chat::Chat>()
        .init_resource::<damage::RecentHits>()
        .init_resource::<notifications::Notifications>()
        .add_systems(
            Update,
            (
                chat::read_keys
                    .after(FramePhase::MenuInput)
                    .before(FramePhase::Input),
                chat::update.in_set(FramePhase::Follow),
                during_play
                    .run_if(not(is_menu_open))
                    .in_set(FramePhase::DrawHud),
                chat::draw_beside_menu
                    .run_if(is_menu_open)
                    .after(FramePhase::DrawMenu)
                    .before(FramePhase::Present),
            ),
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
    fn keys(&self) -> Keys<'_> {
        Keys {
            input: &self.input,
            settings: self.saves.settings(),
        }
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
        (Icon::Star, palette::VIOLET)
    } else {
        (Icon::Hourglass, palette::SKY)
    }
}
