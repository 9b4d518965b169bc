//! A player's profile: their loot, purchases and settings, stored so that a crash cannot lose them.

mod file;
mod settings;
mod stash;
mod store;

use serde::{Deserialize, Serialize};

pub use settings::{Graphics, Settings};
pub use stash::{ShopItem, Stash};
pub use store::Store;

/// Everything that is kept from one run to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The player's loot and purchases.
    pub stash: Stash,
    /// The player's preferences.
    #[serde(default)]
    pub settings: Settings,
}
