//! Replaces the game that the window shows with one that has just been started.

use anydown::Scene;
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};

use crate::base::FramePhase;
use crate::camera::View;
use crate::menu::{Menu, Page};
use crate::sandbox::inspector::Inspector;
use crate::sandbox::nav_bot::NavBot;
use crate::session::start::{LocalLevel, PendingStart, StartedGame};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, poll_pending_start.in_set(FramePhase::Prepare));
}

/// Leaves whatever was being played, and resets all the state that belongs to one game.
pub(super) fn install(game: StartedGame, world: &mut World) {
    let StartedGame {
        session,
        local_level,
    } = game;
    world.remove_resource::<LevelWatcher>();
    world.insert_resource(Inspector::new(local_level.as_ref()));
    if let Some(LocalLevel { path, level }) = local_level {
        world.insert_resource(LevelWatcher::new(path, &level));
        world.insert_resource(level);
    } else if let Ok(empty) = CurrentLevel::new(Scene::default()) {
        // A chain is streamed, and a guest's level is set when the session first syncs.
        world.insert_resource(empty);
    }
    world.insert_resource(Menu::new(session.is_backdrop.then_some(Page::Title)));
    world.insert_resource(View::new(None, &session));
    world.insert_resource(NavBot::default());
    world.insert_resource(session);
}

/// Installs the game that another thread is starting once it is ready, and keeps the menu informed.
fn poll_pending_start(world: &mut World) {
    let Some(mut pending) = world.get_resource_mut::<PendingStart>() else {
        return;
    };
    let Some(result) = pending.take_result() else {
        if let Some(waiting) = pending.waiting() {
            world.resource_mut::<Menu>().show_waiting(waiting);
        }
        return;
    };
    world.remove_resource::<PendingStart>();
    match result {
        Ok(game) => install(game, world),
        Err(message) => world.resource_mut::<Menu>().show_error(message),
    }
}
