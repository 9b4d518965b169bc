//! The settings that restrict a power or a move.

use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, not_negative, positive};

/// A power starts only with enough energy for this many seconds, so that it cannot flicker on and
/// off when the pool is empty.
const MIN_USE_TIME: f32 = 0.25;

/// The restrictions on one power or move. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The minimum time from one use to the next, in seconds.
    pub cooldown: f32,
    /// The distance within which there must be a surface, in metres. It is measured overhead for a
    /// flip, around the feet for a surface run, and along the aim for other powers and for moves.
    pub range: Option<f32>,
    /// The time after which the power ends, in seconds.
    pub duration: Option<f32>,
    /// The energy that the power takes from the pool per second.
    pub drain: f32,
}

impl Limits {
    /// Sets the minimum time from one use to the next, in seconds.
    #[must_use]
    pub fn cooldown(self, cooldown: f32) -> Self {
        Self { cooldown, ..self }
    }

    /// Sets the distance within which there must be a surface, in metres.
    #[must_use]
    pub fn range(self, range: f32) -> Self {
        Self {
            range: Some(range),
            ..self
        }
    }

    /// Sets the time after which the power or move ends, in seconds.
    #[must_use]
    pub fn duration(self, duration: f32) -> Self {
        Self {
            duration: Some(duration),
            ..self
        }
    }

    /// Sets the energy that is taken from the pool per second.
    #[must_use]
    pub fn drain(self, drain: f32) -> Self {
        Self { drain, ..self }
    }

    /// Returns the energy that the power needs to start.
    pub(in crate::motion) fn min_energy(&self) -> f32 {
        self.drain * MIN_USE_TIME
    }

    pub(in crate::motion) fn check(&self) -> Checked {
        not_negative("cooldown", self.cooldown)?;
        not_negative("drain", self.drain)?;
        if let Some(range) = self.range {
            positive("range", range)?;
        }
        if let Some(duration) = self.duration {
            positive("duration", duration)?;
        }
        Ok(())
    }
}
