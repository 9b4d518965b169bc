//! anydown for Bevy: gravity that follows entities, levels as assets, character controllers, and a
//! camera for any up direction.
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
//! | `gizmos` (default) | arrows for the field, wireframes for areas, and navigation meshes and routes |
//! | `controls` (default) | keys and mouse for a `Player` |
//! | `avian` | gravity for avian's bodies, and its colliders for actors to walk on |
//! | `worldgen` | anydown's world generators, as `anydown::worldgen` |
//!
//! Bevy and anydown use different versions of `glam`. [`ToBevy`] and [`to_anydown`] convert between
//! their types.

mod actor;
pub mod animation;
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
mod level_frame;
mod level_root;
mod parts;
mod refusal;
mod scale;
mod snapshot;
mod surface;
mod surroundings;
mod vehicle;
mod warp;
mod world;

use bevy::prelude::*;

pub use anydown;

pub use actor::{Actor, ActorEvent};
pub use asset::LevelAsset;
pub use camera::FollowCamera;
#[cfg(feature = "controls")]
pub use controls::Player;
pub use convert::{ToBevy, to_anydown};
#[cfg(feature = "draw")]
pub use draw::{
    CurrentLevel, Drawing, FramePoses, LevelWatcher, LooseBody, SceneTime, Scenery, SceneryPlugin,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{
    GravityGizmos, NavigationColors, NavigationGizmos, NavigationLines, NavigationView,
};
pub use level_frame::{FrameVelocity, LevelFrame};
pub use level_root::LevelRoot;
pub use parts::{
    CameraVolume, GravityArea, GravitySettings, GravitySource, Ground, LaunchPad, NavigationArea,
    NavigationLink, PadTarget, Prop, RailPath, TriggerVolume, WaterVolume, planet,
};
pub use refusal::Refusal;
pub use snapshot::{RollbackId, Snapshot, SnapshotError};
pub use surface::{Union, entity_surface};
pub use surroundings::{
    ActorSurroundings, OwnCollision, OwnGravity, OwnMoves, SurroundingsHook, SurroundingsPlugin,
};
pub use vehicle::Vehicle;
pub use warp::WarpFrame;
pub use world::GravityWorld;

/// Maintains the [`GravityWorld`], steps each [`Actor`] in Bevy's fixed ticks, and moves each
/// [`FollowCamera`].
///
/// Add it after Bevy's own plugins. It draws, loads levels and reads keys only if Bevy's PBR, asset
/// and input plugins, respectively, have already been added.
#[derive(Clone, Copy, Debug, Default)]
pub struct AnydownPlugin;

/// The phases of a tick, which run in this order in `FixedPostUpdate`.
///
/// Move entities and set inputs in `FixedUpdate`, so that the same tick sees the changes.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnydownSystems {
    /// The [`GravityWorld`] is updated from the entities that have changed.
    Gather,
    /// Actors are stepped. With avian, the physics step runs just before this phase.
    Step,
    /// Scene time advances, and the actors' events are ready to read.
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
            animation::plugin,
            camera::plugin,
            interpolate::plugin,
            vehicle::plugin,
        ));
        if app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins((asset::plugin, level_root::plugin));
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
            app.add_systems(
                PostUpdate,
                gizmos::draw_gizmos.after(TransformSystems::Propagate),
            );
        }
    }
}
