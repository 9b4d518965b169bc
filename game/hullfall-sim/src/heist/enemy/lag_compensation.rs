//! Lag compensation for shots at enemies.
//!
//! A client draws enemies slightly in the past. So:
//!
//! 1. Each tick, every enemy records its pose, and keeps [`MAX_REWIND`] ticks of that.
//! 2. A shot says how many ticks old the shooter's view was, and is tested against capsules rewound
//!    by that much.

use anydown::motion::Character;
use serde::Serialize;

use super::Enemies;
use crate::geometry::Segment;
use crate::heist::Site;
use crate::tuning::{MAX_REWIND, enemy_stats};

/// An enemy's feet and up at the end of each recent tick, newest first.
#[derive(Clone, Debug, Serialize)]
pub(super) struct PoseHistory([Site; MAX_REWIND + 1]);

impl PoseHistory {
    pub(super) fn new(spawn: Site) -> Self {
        Self([spawn; MAX_REWIND + 1])
    }

    pub(super) fn record(&mut self, character: &Character) {
        self.0.rotate_right(1);
        self.0[0] = Site::new(character.position, character.up);
    }

    /// Returns the pose as it was `ticks_ago`, or as long ago as is recorded.
    fn rewind(&self, ticks_ago: usize) -> Site {
        self.0[ticks_ago.min(MAX_REWIND)]
    }
}

impl Enemies {
    /// Returns the slot of each living enemy that `path` hits as it was `ticks_ago`, nearest first.
    pub(crate) fn rewound_hitscan(&self, path: Segment, ticks_ago: usize) -> Vec<u16> {
        let mut hits = Vec::new();
        for (slot, enemy) in self.living() {
            let pose = enemy.history.rewind(ticks_ago);
            let axis = enemy.kind.capsule_axis(pose.position, pose.up);
            if let Some(fraction) = path.hit_capsule(axis, enemy_stats(enemy.kind).hit_radius) {
                hits.push((slot, fraction));
            }
        }
        hits.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        hits.into_iter().map(|(slot, _)| slot).collect()
    }
}
