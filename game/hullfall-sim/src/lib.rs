//! Every rule of Hullfall. It has no window, no socket and no clock: a [`Game`] takes the
//! [`Command`]s stamped for its next tick, and the same commands always give the same game.

mod arena;
mod game;
mod goals;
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
