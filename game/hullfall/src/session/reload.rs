//! Hot reloading: keeps the level that Bevy draws and the level that the game plays the same.

use std::sync::Arc;

use anydown::formats::Problem;
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};

use super::Session;

impl Session {
    /// Returns the reason why the scene's file, as it was last saved, is not being played.
    pub(crate) fn reload_problem<'a>(
        &'a self,
        watcher: Option<&'a LevelWatcher>,
    ) -> Option<&'a Problem> {
        watcher?.problem().or(self.share_error.as_ref())
    }
}

/// Sends a newly saved scene to the game if its file is on this machine. Otherwise draws whatever the game is playing.
pub(super) fn sync_level(
    mut session: ResMut<Session>,
    drawn: Option<Res<CurrentLevel>>,
    watcher: Option<Res<LevelWatcher>>,
    mut commands: Commands,
) {
    // A chain of spheres is streamed, and not drawn as one level.
    if session.arena().chain().is_some() {
        return;
    }
    match drawn {
        Some(drawn) if Arc::ptr_eq(drawn.level(), session.original_level()) => {}
        Some(drawn) if watcher.is_some() => {
            if drawn.is_changed() && drawn.is_from_files() {
                let world = hullfall_net::World::new(drawn.level().clone(), drawn.bundle().clone());
                session.share_error = world.and_then(|world| session.link.reload(world)).err();
                if session.share_error.is_some() {
                    commands.insert_resource(CurrentLevel::of(session.original_level().clone()));
                }
            }
        }
        _ => commands.insert_resource(CurrentLevel::of(session.original_level().clone())),
    }
}
