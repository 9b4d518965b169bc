//! A player's profile: what they have carried out and bought, and how they like the game set.

mod copy;
mod settings;
mod stash;
mod store;

use serde::{Deserialize, Serialize};

pub use settings::{Graphics, Settings};
pub use stash::{Stash, Ware};
pub use store::Store;

/// All that is kept from one run to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Loot and purchases.
    pub stash: Stash,
    /// Preferences.
    #[serde(default)]
    pub settings: Settings,
}
