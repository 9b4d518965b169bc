use serde::{Deserialize, Serialize};

use crate::invalid::{Checked, not_negative, positive};

/// Seconds' worth of energy that a power needs to begin, so that an empty pool cannot stutter.
const SHORTEST_USE: f32 = 0.25;

/// What restricts one power. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Seconds from one use to the next.
    pub cooldown: f32,
    /// Metres within which there must be a surface: along the aim, overhead for a flip, and round
    /// the feet for a surface run.
    pub range: Option<f32>,
    /// Seconds after which it ends.
    pub duration: Option<f32>,
    /// Energy that it takes from the pool each second.
    pub drain: f32,
}

impl Limits {
    pub(super) fn least_energy(&self) -> f32 {
        self.drain * SHORTEST_USE
    }

    pub(in crate::motion) fn check(&self) -> Checked {
        not_negative("cooldown", self.cooldown).and(not_negative("drain", self.drain))?;
        positive("range", self.range.unwrap_or(1.0))
            .and(positive("duration", self.duration.unwrap_or(1.0)))
    }
}
