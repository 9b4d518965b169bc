//! Every rule of Hullfall. It has no window, no socket and no clock: a [`Game`] takes the
//! [`Command`]s stamped for its next tick, and the same commands always give the same game.

mod arena;
mod game;
mod goals;
mod hash;
pub mod heist;
mod orders;
mod player;
mod sight;
pub mod soak;
pub mod tuning;
mod void;

pub use arena::Arena;
pub use game::Game;
pub use goals::{Goals, sign};
pub use orders::{Command, News, Order};
pub use player::PlayerId;
pub use sight::{Sight, Target};

/// The version of the rules, which a recording names and which a host and its guests must share.
///
/// Raise it with any change after which the same commands give another game, whether in this crate,
/// in the toolkit's gravity, collision, movement or generators, or in the physics engine.
/// Raise it too when [`Game::hash`] gives another hash for the same game.
pub const RULES: u32 = 2;
