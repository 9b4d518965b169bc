//! What collision handling remembers from one tick to the next.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::collision::SurfaceId;

/// The most surfaces that can squeeze a character at once.
const MAX_CRUSHERS: usize = 3;

/// The part of a character's state that belongs to collision handling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ContactMemory {
    pub(super) crushers: Crushers,
    /// Whether a crusher has come from below, and so holds the character up.
    pub(super) is_held_up: bool,
    /// The recent mean rate at which gravity has turned over facets, in degrees per second.
    pub(super) gravity_turn_rate: f32,
    /// Whether the last ground stood on was curved, and so has smooth gravity.
    pub(super) is_ground_curved: bool,
    /// The seconds left in which a ragdoll's last impact is still under way, and does no more damage.
    pub(super) impact_timer: f32,
    /// The centre of a grounded hover character's foot.
    pub(super) hover_foot: Option<Vec3>,
}

/// The surfaces that have left a character no room, and now overlap it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Crushers([Option<SurfaceId>; MAX_CRUSHERS]);

impl Crushers {
    pub(super) fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = SurfaceId> + use<> {
        self.0.into_iter().flatten()
    }

    #[inline]
    pub(super) fn contains(&self, surface: SurfaceId) -> bool {
        self.0.contains(&Some(surface))
    }

    /// Adds `surface`, and returns whether there was room for it.
    pub(super) fn insert(&mut self, surface: SurfaceId) -> bool {
        let Some(slot) = self.0.iter_mut().find(|slot| slot.is_none()) else {
            return false;
        };
        *slot = Some(surface);
        true
    }

    pub(super) fn remove(&mut self, surface: SurfaceId) {
        for slot in &mut self.0 {
            slot.take_if(|held| *held == surface);
        }
    }
}
