//! Every rule of Hullfall, as a deterministic simulation with no window, socket or clock.
//!
//! A [`Game`] takes the [`Command`]s stamped for its next tick and reports [`GameEvent`]s. The same
//! commands always give the same game. An [`Arena`] made from a scene is played as a sandbox; one
//! made from a [`HeistConfig`](heist::HeistConfig) is played as a [heist].

mod abilities;
mod arena;
mod black_hole;
mod command;
mod event;
mod game;
mod geometry;
mod goals;
mod hash;
pub mod heist;
mod hitscan;
mod lag_compensation;
mod player;
mod reference_frame;
pub mod soak;
pub mod tuning;
mod void;

pub use abilities::{Abilities, AbilitiesError, DASH};
pub use arena::Arena;
pub use black_hole::{black_hole_pulse, black_holes};
pub use command::{Command, CommandKind};
pub use event::GameEvent;
pub use game::Game;
pub use goals::{Goals, entered_trigger, sign_text};
pub use hitscan::{AimRay, Target};
pub use player::{CharacterId, DummyId, PlayerId};
pub use reference_frame::{ReferenceFrame, Relative};

/// The version of the rules, which a recording names and which a host and its guests must share.
///
/// Raise it with any change after which the same commands give another game, whether in this crate,
/// in the toolkit's gravity, collision, movement or generators, or in the physics engine.
/// Raise it too when [`Game::hash`] gives another hash for the same game.
pub const RULES: u32 = 2;
