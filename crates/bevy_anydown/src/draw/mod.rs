//! Rendering: the meshes, materials and lights that draw solids.

mod finish;
mod frame_poses;
mod level;
mod material;
mod mesh;
pub(crate) mod parts;
mod pattern;
mod scenery;
mod spawn;
mod watch;

use bevy::prelude::*;

pub use frame_poses::FramePoses;
pub use level::CurrentLevel;
pub use scenery::Scenery;
pub use spawn::{Drawing, LooseBody, SceneTime};
pub use watch::LevelWatcher;

/// Draws each [`Scenery`] and the [`CurrentLevel`], and simulates nothing.
///
/// It is for a game that runs its own simulation, such as one with netcode. Keep [`SceneTime`] at
/// the time that you are showing, and pose each [`LooseBody`] from your physics, and each frame
/// that you move in [`FramePoses`]. To stream a larger
/// world, spawn a [`Scenery`] for each part of it. To hot-reload the current level, insert a
/// [`LevelWatcher`].
///
/// [`AnydownPlugin`](crate::AnydownPlugin) adds this plugin itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct SceneryPlugin;

impl Plugin for SceneryPlugin {
    fn build(&self, app: &mut App) {
        pattern::register(app);
        app.init_resource::<SceneTime>()
            .init_resource::<FramePoses>()
            .add_systems(
                First,
                watch::apply_reload.run_if(resource_exists::<LevelWatcher>),
            )
            .add_systems(
                PreUpdate,
                (
                    spawn::respawn_current_level
                        .run_if(resource_exists_and_changed::<CurrentLevel>),
                    spawn::spawn_pending,
                )
                    .chain(),
            )
            .add_systems(
                PostUpdate,
                spawn::update_moving_solids.before(TransformSystems::Propagate),
            );
    }
}
