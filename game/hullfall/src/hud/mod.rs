//! Everything written on the screen during play.

mod chat;
mod help;
mod messages;
mod mission;
mod network;
mod sights;
mod status;
mod tags;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::Phase;
use crate::canvas::Canvas;
use crate::controls::Controls;
use crate::menu::{self, Menu};
use crate::saves::Saves;
use crate::session::Session;
use crate::view::View;

/// Units between the edge of the screen and what is in its corners.
const MARGIN: f32 = 16.0;

pub(crate) fn plugin(app: &mut App) {
    let in_play = (
        sights::draw,
        tags::draw,
        (status::draw, mission::draw, help::draw)
            .chain()
            .run_if(|controls: Res<Controls>| !controls.inspects),
        messages::draw,
        network::draw,
    )
        .chain();
    app.init_resource::<chat::Chat>()
        .add_systems(
            Update,
            chat::type_line.after(menu::listen).before(Phase::Listen),
        )
        .add_systems(
            Update,
            (
                in_play.run_if(|menu: Res<Menu>| menu.page().is_none()),
                chat::draw,
            )
                .chain()
                .in_set(Phase::Write)
                .before(menu::draw),
        );
}

/// What every part of the screen is drawn from, and on.
#[derive(SystemParam)]
struct Hud<'w> {
    canvas: ResMut<'w, Canvas>,
    session: Res<'w, Session>,
    view: Res<'w, View>,
    controls: Res<'w, Controls>,
    saves: Res<'w, Saves>,
}

impl Hud<'_> {
    fn with_keys(&self, text: &str) -> String {
        self.controls.with_keys(text, self.saves.settings())
    }

    /// Where the player is, or the one whom they are watching.
    fn here(&self) -> anydown::glam::Vec3 {
        let watched = self.view.watching.and_then(|id| self.session.figure(id));
        watched
            .map_or_else(|| self.session.character(), |shown| shown.character())
            .position
    }

    fn middle(&self) -> Vec2 {
        self.canvas.size * 0.5
    }

    /// From the middle of the screen to where `point` is, or would be on a screen with no edges.
    fn project(&self, point: Vec3) -> Vec2 {
        let local = self.view.local(point);
        let flat = Vec2::new(local.x, -local.y);
        let flat = if local.z >= 0.0 {
            flat.normalize_or(Vec2::Y)
        } else {
            flat
        };
        flat * self.view.zoom * self.middle().y / (-local.z).max(1e-3)
    }
}
