//! The collision layers of a level's rapier world.

use rapier3d::prelude::{Collider, Group, InteractionGroups, InteractionTestMode, QueryFilter};

/// The kind of thing that a collider belongs to, which decides what it collides with.
///
/// The crowd separates characters, so among them only the limbs of two ragdolls collide here.
#[derive(Clone, Copy)]
pub(crate) enum CollisionLayer {
    Ground,
    LooseBody,
    /// The proxy of a walker or a skater. Its controller handles the ground.
    KinematicCapsule,
    HoverBody,
    Ragdoll,
}

impl CollisionLayer {
    /// Returns the collision groups of a collider in this layer.
    pub(crate) fn groups(self) -> InteractionGroups {
        let collides_with = match self {
            Self::Ground | Self::LooseBody => Group::ALL,
            Self::KinematicCapsule => Self::LooseBody.bit(),
            Self::HoverBody => Self::Ground.bit() | Self::LooseBody.bit(),
            Self::Ragdoll => Self::Ground.bit() | Self::LooseBody.bit() | Self::Ragdoll.bit(),
        };
        InteractionGroups::new(self.bit(), collides_with, InteractionTestMode::And)
    }

    /// Returns whether `collider` is in this layer.
    pub(crate) fn holds(self, collider: &Collider) -> bool {
        collider.collision_groups().memberships == self.bit()
    }

    /// Returns a filter that finds only the colliders in this layer.
    pub(super) fn query_filter(self) -> QueryFilter<'static> {
        let groups = InteractionGroups::new(Group::ALL, self.bit(), InteractionTestMode::And);
        QueryFilter::new().groups(groups)
    }

    fn bit(self) -> Group {
        Group::from_bits_truncate(1 << self as u32)
    }
}
