//! The reasons why an entity's part of a level is left out of the world.

use std::fmt;

use anydown::Invalid;
use bevy::prelude::*;

/// Why a part of a level is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// One of the part's values is invalid.
    Invalid(Invalid),
    /// The entity's `Transform`, or an ancestor's, holds a number that is not finite or a rotation
    /// that is not normalised.
    BadTransform,
    /// The entity's scale is zero along some axis.
    ZeroScale,
    /// The entity has a non-uniform scale, under which the part's own motion would deform it.
    UnevenMotion,
    /// The entity has a non-uniform scale, which the part's shape cannot take. The text names the
    /// kind of shape.
    UnevenShape(&'static str),
    /// The entity is a `Prop` that is mirrored, or whose parent has a non-uniform scale.
    UnevenProp,
}

impl Refusal {
    /// Logs the refusal as an error, unless the cause is a scale of zero: games make things appear
    /// by growing them from nothing.
    pub(crate) fn log(&self, entity: Entity) {
        if *self != Self::ZeroScale {
            error!("{entity} is left out: {self}");
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FIX: &str = "use the same scale on every axis";
        match self {
            Self::Invalid(invalid) => write!(f, "{invalid}"),
            Self::BadTransform => {
                f.write_str("its transform is not finite, or its rotation is not normalised")
            }
            Self::ZeroScale => f.write_str("its scale is zero"),
            Self::UnevenMotion => write!(
                f,
                "its spin or orbit would deform it under an uneven scale; {FIX}"
            ),
            Self::UnevenShape(shape) => write!(f, "{shape} cannot be scaled unevenly; {FIX}"),
            Self::UnevenProp => f.write_str(
                "a loose body cannot be mirrored, or have an unevenly scaled parent; \
                 give it a positive scale of its own",
            ),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self::Invalid(invalid)
    }
}
