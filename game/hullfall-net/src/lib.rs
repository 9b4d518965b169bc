//! Hullfall's netcode: an authoritative [`Host`], and a [`Client`] that predicts its own player and
//! interpolates everything else.
//!
//! Neither has a socket or a clock. [`Solo`] connects one of each directly, while a [`Server`] and
//! a [`Guest`] put QUIC between them. Those three are [`Node`]s, which are given packets and the
//! time by a [`NodeThread`] with a UDP socket, or by a [`simulated`] network.
//!
//! | technique | module |
//! | --- | --- |
//! | client-side prediction, and reconciliation by rollback | `client::prediction` |
//! | snapshot interpolation | `client::interpolation` |
//! | dead reckoning of enemies | `client::heist` |
//! | clock synchronisation | `client::clock` |
//! | redundant input | `client::input` |
//! | the view's delay, by which `hullfall_sim`'s `lag_compensation` rewinds (lag compensation) | `client::tick` |
//! | input buffering, and lag compensation of late dodges | `host::input_buffer` |
//! | interest management | `host::interest` |
//! | delta compression of snapshots | `host::snapshots`, `protocol::delta` |

mod client;
mod controls;
mod crypto;
mod host;
mod hosting;
mod invite;
mod node;
mod node_thread;
mod options;
mod protocol;
pub mod recording;
mod seat_key;
pub mod simulated;
#[cfg(test)]
mod tests;
mod transport;
mod world;

pub use client::{
    Autopilot, Client, ClientEvent, Frame, HeistView, NetworkStats, PlayerView, Predicted,
    TickView, WaitReminder, Waiting,
};
pub use controls::{Controls, GameButton};
pub use host::Host;
pub use hosting::Hosting;
pub use invite::Invite;
pub use node::{Direction, Guest, Node, Server, Solo};
pub use node_thread::{NodeThread, StartError};
pub use options::{HeistOptions, HostOptions};
pub use protocol::{DisconnectReason, MAX_CHAT_CHARS};
pub use seat_key::SeatKey;
pub use world::World;
