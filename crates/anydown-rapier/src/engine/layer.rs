//! The collision layers of a level's rapier world.

use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode};

/// The kind of thing that a collider belongs to, which decides what it collides with.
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
            Self::HoverBody | Self::Ragdoll => Self::Ground.bit() | Self::LooseBody.bit(),
        };
        InteractionGroups::new(self.bit(), collides_with, InteractionTestMode::And)
    }

    fn bit(self) -> Group {
        Group::from_bits_truncate(1 << self as u32)
    }
}
