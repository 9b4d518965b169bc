//! anydown in a Bevy game: gravity that follows entities, levels as assets, characters, and a camera with any up.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_anydown::anydown::{Shape, Source};
//! use bevy_anydown::{Actor, AnydownPlugin, FollowCamera, Player, planet};
//!
//! fn setup(mut commands: Commands) {
//!     commands.spawn(planet(Source::new("home", Shape::sphere(10.0))));
//!     let player = commands.spawn((Actor::default(), Player, Transform::from_xyz(0.0, 10.0, 0.0))).id();
//!     commands.spawn((Camera3d::default(), FollowCamera::new(player)));
//! }
//!
//! App::new().add_plugins((DefaultPlugins, AnydownPlugin)).add_systems(Startup, setup).run();
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | none | sources, areas, ground, levels, actors and the camera; a server needs no more |
//! | `draw` (default) | meshes and materials for ground |
//! | `gizmos` (default) | arrows for the field, and cages for areas |
//! | `controls` (default) | keys and mouse for a `Player` |
//! | `avian` | gravity for avian's bodies, and its colliders for actors to walk on |
//!
//! Bevy has a `glam` of its own, so [`ToBevy`] and [`to_anydown`] convert.

mod actor;
mod asset;
#[cfg(feature = "avian")]
pub mod avian;
mod camera;
#[cfg(feature = "controls")]
mod controls;
mod convert;
#[cfg(feature = "draw")]
mod draw;
mod frame;
mod gather;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolate;
mod parts;
mod scale;
mod world;

use bevy::prelude::*;

pub use anydown;

pub use actor::Actor;
pub use asset::{LevelAsset, LevelRoot};
pub use camera::FollowCamera;
#[cfg(feature = "controls")]
pub use controls::Player;
pub use convert::{ToBevy, to_anydown};
#[cfg(feature = "draw")]
pub use draw::{CurrentLevel, Drawing, LevelWatcher, LooseBody, SceneTime, Scenery, SceneryPlugin};
#[cfg(feature = "gizmos")]
pub use gizmos::GravityGizmos;
pub use parts::{GravityArea, GravitySettings, GravitySource, Ground, Prop, planet};
pub use scale::Refusal;
pub use world::GravityWorld;

/// Keeps the [`GravityWorld`], steps each [`Actor`] in Bevy's fixed ticks, and moves each [`FollowCamera`].
///
/// Add it after Bevy's own plugins: it draws, loads levels and reads keys only where those are there.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnydownPlugin;

/// The parts of a tick, in `FixedPostUpdate`. So move things, and set inputs, in `FixedUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnydownSystems {
    /// The [`GravityWorld`] takes in what has changed.
    Gather,
    /// Actors move. With avian, its own step comes just before this.
    Step,
    /// Time moves on, and actors' events are ready.
    Finish,
}

impl Plugin for AnydownPlugin {
    fn build(&self, app: &mut App) {
        app.configure_sets(
            FixedPostUpdate,
            (
                AnydownSystems::Gather,
                AnydownSystems::Step,
                AnydownSystems::Finish,
            )
                .chain(),
        );
        app.add_plugins((
            world::plugin,
            actor::plugin,
            camera::plugin,
            interpolate::plugin,
        ));
        if app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(asset::plugin);
        }
        #[cfg(feature = "controls")]
        if app.is_plugin_added::<bevy::input::InputPlugin>() {
            app.add_plugins(controls::plugin);
        }
        #[cfg(feature = "draw")]
        if app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
            app.add_plugins(draw::parts::plugin);
        }
        #[cfg(feature = "gizmos")]
        if app.is_plugin_added::<bevy::gizmos::GizmoPlugin>() {
            app.add_systems(PostUpdate, gizmos::draw.after(TransformSystems::Propagate));
        }
    }
}
