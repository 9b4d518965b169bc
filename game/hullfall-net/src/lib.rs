//! Hullfall's netcode.
//!
//! A [`Host`] runs the game and a [`Client`] predicts its own player and interpolates the rest.
//! Neither has a socket or a clock. [`Solo`] joins one of each directly; a [`Server`] and a
//! [`Guest`] put QUIC between them, and are fed packets and the time by [`Running`], which has a
//! thread and a UDP socket, or by a [`rehearsal`], which makes both up.

mod bot;
mod client;
mod controls;
mod delta;
mod host;
mod invite;
mod node;
mod quic;
pub mod recording;
pub mod rehearsal;
mod running;
mod seat_key;
mod sighted;
pub mod soak;
mod state;
#[cfg(test)]
mod tests;
mod tls;
mod wire;
mod world;

pub use bot::{Bot, Temper};
pub use client::{Client, Figure, Frame, Happening, Moment, Outlook, Reminder, Stats, Waiting};
pub use controls::{Controls, Hand};
pub use host::Host;
pub use invite::Invite;
pub use node::{Guest, Node, Server, Solo};
pub use running::{HeistOptions, HostOptions, Hosting, Running, StartError};
pub use seat_key::SeatKey;
pub use wire::{Farewell, MAX_CHAT};
pub use world::World;
