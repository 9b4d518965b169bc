//! The settings by which the sources of one tier are combined.

use crate::invalid::{Checked, not_negative};

/// The rule by which the sources of one tier are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Combine {
    /// The source with the nearest ground wins, allowing for mass, with a short blend at the border.
    #[default]
    Nearest,
    /// The pulls of all the sources are added up.
    Sum,
    /// The pulls are averaged, weighted by mass over distance squared, without loss of strength.
    Weighted,
}

/// The settings of one tier.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tier {
    /// The [`Source::tier`](super::Source::tier) to which these settings apply.
    pub level: i32,
    /// The rule by which the tier's sources are combined.
    pub combine: Combine,
    /// How many metres farther than the nearest a source may be and still have a share. Only
    /// [`Combine::Nearest`] uses it.
    pub blend: f32,
}

impl Tier {
    /// Creates a tier in which the nearest source wins, with a blend of one metre.
    pub const fn new(level: i32) -> Self {
        Self {
            level,
            combine: Combine::Nearest,
            blend: 1.0,
        }
    }

    /// Sets the rule by which the tier's sources are combined.
    #[must_use]
    pub const fn combine(self, combine: Combine) -> Self {
        Self { combine, ..self }
    }

    /// Sets the width of the blend between sources, in metres.
    #[must_use]
    pub const fn blend(self, blend: f32) -> Self {
        Self { blend, ..self }
    }

    pub(super) fn check(&self) -> Checked {
        not_negative("blend", self.blend)
    }
}
