//! What a level is made of, as components. Each one's own placement is in its entity's frame, scale included.

use anydown::field::Tier;
use anydown::scene::Body;
use anydown::{Area, Solid, Source};
use bevy::prelude::*;

/// Something that pulls. Change it, and gravity changes on the next tick.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct GravitySource(pub Source);

/// A region in which only the sources that it names count.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct GravityArea(pub Area);

/// Something to stand on. It is drawn, and with avian it has colliders. Whoever stands on it moves with it.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct Ground(pub Solid);

/// A loose body at its entity's own pose. It is drawn, and with avian it falls and tumbles.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform)]
pub struct Prop(pub Body);

/// What belongs to no entity. A level's own ambient gravity is added to this, and its tiers count where these leave them out.
#[derive(Resource, Clone, Debug, Default)]
#[non_exhaustive]
pub struct GravitySettings {
    /// The gravity where no source takes part.
    pub ambient: Vec3,
    /// How the sources of each tier combine.
    pub tiers: Vec<Tier>,
}

/// A source with its ground.
pub fn planet(source: Source) -> (GravitySource, Ground) {
    let ground = Solid::ground_of(&source);
    (GravitySource(source), Ground(ground))
}
