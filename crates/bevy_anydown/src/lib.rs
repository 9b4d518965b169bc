//! Draws anydown's scenes in Bevy, and reloads them when their files are saved.
//!
//! Add [`AnydownPlugin`] and insert a [`CurrentLevel`]. Keep [`SceneTime`] at the time that you
//! are showing, and pose each [`LooseBody`] from your physics. Insert a [`LevelWatcher`] to reload.
//! To stream a larger world, spawn a [`Scenery`] for each part of it, and despawn those left behind.
//!
//! Bevy has a `glam` of its own, so [`ToBevy`] converts. It also turns the pose of a
//! [`CameraRig`](anydown::motion::CameraRig) into a camera's `Transform`.

mod convert;
mod draw;
mod level;
mod pattern;
mod scenery;
mod watch;

use bevy::prelude::*;

pub use convert::{ToBevy, to_anydown};
pub use draw::{Drawing, LooseBody, SceneTime};
pub use level::CurrentLevel;
pub use scenery::Scenery;
pub use watch::LevelWatcher;

/// Draws the [`CurrentLevel`], and replaces it when a [`LevelWatcher`] has a new one.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnydownPlugin;

impl Plugin for AnydownPlugin {
    fn build(&self, app: &mut App) {
        pattern::register(app);
        app.init_resource::<SceneTime>()
            .add_systems(First, watch::take_news.run_if(resource_exists::<LevelWatcher>))
            .add_systems(
                PreUpdate,
                (draw::redraw.run_if(resource_exists_and_changed::<CurrentLevel>), draw::go_on).chain(),
            )
            .add_systems(PostUpdate, draw::pose_movers.before(TransformSystems::Propagate));
    }
}
