//! Every rule of Hullfall. It has no window, no socket and no clock: a [`Game`] takes the
//! [`Command`]s stamped for its next tick, and the same commands always give the same game.

mod game;
mod goals;
pub mod soak;
pub mod tuning;
mod void;

pub use game::{Command, Game, News, Order};
pub use goals::Goals;
