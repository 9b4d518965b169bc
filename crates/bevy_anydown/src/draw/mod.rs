//! Meshes and materials for solids.

mod level;
mod mesh;
pub(crate) mod parts;
mod pattern;
mod scenery;
mod spawn;
mod watch;

use bevy::prelude::*;

pub use level::CurrentLevel;
pub use scenery::Scenery;
pub use spawn::{Drawing, LooseBody, SceneTime};
pub use watch::LevelWatcher;

/// Only draws: each [`Scenery`], and the [`CurrentLevel`], which it replaces when a [`LevelWatcher`] has a new one.
///
/// It is for a game that runs its own simulation, as one with netcode does. Keep [`SceneTime`] at the
/// time that you are showing, and pose each [`LooseBody`] from your physics. To stream a larger world,
/// spawn a [`Scenery`] for each part of it. [`AnydownPlugin`](crate::AnydownPlugin) adds this by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct SceneryPlugin;

impl Plugin for SceneryPlugin {
    fn build(&self, app: &mut App) {
        pattern::register(app);
        app.init_resource::<SceneTime>()
            .add_systems(
                First,
                watch::take_news.run_if(resource_exists::<LevelWatcher>),
            )
            .add_systems(
                PreUpdate,
                (
                    spawn::redraw.run_if(resource_exists_and_changed::<CurrentLevel>),
                    spawn::go_on,
                )
                    .chain(),
            )
            .add_systems(
                PostUpdate,
                spawn::pose_movers.before(TransformSystems::Propagate),
            );
    }
}
