//! The settings that restrict a power.

use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, not_negative, positive};

/// A power starts only with enough energy for this many seconds, so that it cannot flicker on and
/// off when the pool is empty.
const MIN_USE_TIME: f32 = 0.25;

/// The restrictions on one power. By default there are none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The minimum time from one use to the next, in seconds.
    pub cooldown: f32,
    /// The distance within which there must be a surface, in metres. It is measured overhead for a
    /// flip, around the feet for a surface run, and along the aim for the other powers.
    pub range: Option<f32>,
    /// The time after which the power ends, in seconds.
    pub duration: Option<f32>,
    /// The energy that the power takes from the pool per second.
    pub drain: f32,
}

impl Limits {
    /// Returns the energy that the power needs to start.
    pub(super) fn min_energy(&self) -> f32 {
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
