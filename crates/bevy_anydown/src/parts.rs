//! The components that a level is made of.
//!
//! Each part's own placement is relative to its entity's transform, scale included.

use anydown::field::Tier;
use anydown::scene::{Body, CameraZone, NavArea, NavLink, Pad, Rail, Trigger, Water};
use anydown::{Area, Solid, Source};
use bevy::prelude::*;

/// A source of gravity. A change to it takes effect on the next tick, and one of its `strength`
/// alone is as cheap as moving it.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct GravitySource(pub Source);

/// A region in which only the sources that it names apply.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct GravityArea(pub Area);

/// A solid to stand on, which carries the actors on it when it moves.
///
/// It is drawn, and with avian it gets colliders.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct Ground(pub Solid);

/// A loose body at its entity's pose. It is drawn, and with avian it is a dynamic rigid body.
///
/// If the body has a `parent`, it starts on that instead, and with its motion.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform)]
pub struct Prop(pub Body);

/// A volume that actors get an [`ActorEvent`](crate::ActorEvent) for entering and for leaving.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct TriggerVolume(pub Trigger);

/// A volume of water, in which actors swim and avian's bodies float. It is drawn.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct WaterVolume(pub Water);

/// A rail that carries actors, or that skaters grind on. It is drawn.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct RailPath(pub Rail);

/// A pad that launches actors to its target. It is drawn.
///
/// The target is in this entity's frame too, unless the entity has a [`PadTarget`]. The arc is
/// chosen to clear all [`Ground`]; other colliders are not considered.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct LaunchPad(pub Pad);

/// The entity in whose frame the target of this entity's [`LaunchPad`] is, such as a planet.
///
/// The pad does nothing while that entity is missing.
#[derive(Component, Clone, Copy, Debug)]
pub struct PadTarget(#[entities] pub Entity);

/// A zone in which a [`FollowCamera`](crate::FollowCamera) has other settings.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct CameraVolume(pub CameraZone);

/// A volume that routes avoid, or never enter.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct NavigationArea(pub NavArea);

/// A connection between two places that routes may use, such as a ladder or a teleporter. Both of
/// its ends are in its entity's frame.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct NavigationLink(pub NavLink);

/// The gravity settings that belong to no entity.
///
/// Each level's ambient gravity is added to `ambient`. A level's tiers apply where `tiers` does not
/// define them.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct GravitySettings {
    /// The gravity where no source applies, in m/s².
    pub ambient: Vec3,
    /// The rules for combining the sources of each tier.
    pub tiers: Vec<Tier>,
    /// The normal of the planes that hold actors, bodies and their gravity, in place of any level's.
    pub plane_lock: Option<Vec3>,
}

/// Returns the components of a planet: `source`, and ground of the same shape.
pub fn planet(source: Source) -> (GravitySource, Ground) {
    let ground = Solid::ground_of(&source);
    (GravitySource(source), Ground(ground))
}
