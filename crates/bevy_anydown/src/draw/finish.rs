//! How the shader marks water, belts, ice and climbable walls, so that a player can tell them apart.

use anydown::collision::Material;
use bevy::prelude::*;

use crate::ToBevy;

/// A surface is drawn as ice if its coefficient of friction is below this.
const MAX_ICE_FRICTION: f32 = 0.25;

const BELT_COLOR: Color = Color::srgb(0.2, 0.21, 0.25);
const ICE_COLOR: Color = Color::srgb(0.66, 0.87, 0.96);
const WATER_COLOR: Color = Color::srgb(0.08, 0.45, 0.72);
const RAIL_COLOR: Color = Color::srgb(0.95, 0.78, 0.3);
const PAD_COLOR: Color = Color::srgb(1.0, 0.55, 0.15);

/// The kind of thing that a surface is drawn as. Velocities are in its own frame, in m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    /// Ordinary ground, which shows only its pattern.
    Matte,
    /// Chevrons that run at the belt's velocity.
    Belt(Vec3),
    /// A glossy surface with cracks.
    Ice,
    /// A lattice.
    Climbable,
    /// A translucent surface, with ripples that drift with the current.
    Water(Vec3),
    /// Polished metal.
    Rail,
    /// A plain surface that glows.
    Pad,
}

impl Finish {
    /// Returns the finish of a solid or a body that has `material`.
    pub(crate) fn of(material: &Material) -> Self {
        let belt = material.belt.to_bevy();
        let is_slippery = |friction: f32| friction < MAX_ICE_FRICTION;
        if belt != Vec3::ZERO {
            Self::Belt(belt)
        } else if material.friction.is_some_and(is_slippery) {
            Self::Ice
        } else if material.climbable {
            Self::Climbable
        } else {
            Self::Matte
        }
    }

    /// Returns the colour of a part that has this finish and no colour of its own.
    pub(crate) fn default_color(self) -> Option<Color> {
        match self {
            Self::Belt(_) => Some(BELT_COLOR),
            Self::Ice => Some(ICE_COLOR),
            Self::Water(_) => Some(WATER_COLOR),
            Self::Rail => Some(RAIL_COLOR),
            Self::Pad => Some(PAD_COLOR),
            Self::Matte | Self::Climbable => None,
        }
    }

    /// Returns the velocity at which the markings move.
    pub(crate) fn flow(self) -> Vec3 {
        match self {
            Self::Belt(velocity) | Self::Water(velocity) => velocity,
            _ => Vec3::ZERO,
        }
    }

    pub(crate) fn is_translucent(self) -> bool {
        matches!(self, Self::Water(_))
    }
}
