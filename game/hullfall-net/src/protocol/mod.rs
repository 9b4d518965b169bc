//! The wire protocol between a host and a client.
//!
//! *Messages* are reliable and arrive in order. *Datagrams* carry input and snapshots, and may be
//! lost. Both are encoded with postcard, which identifies fields and variants by their position, so
//! any change to these types needs a new [`PROTOCOL_VERSION`].

mod body;
mod controls;
pub(crate) mod delta;
mod disconnect;
mod enemy;
mod entities;
mod neighbor;
mod text;
mod vehicle;

use anydown::formats::Bundle;
use hullfall_sim::heist::{Choice, CombatEvent, Loadout};
use hullfall_sim::{CharacterId, GameEvent, Goals, PlayerId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) use self::body::{BodyState, export_body_ground, import_body_ground};
pub(crate) use self::controls::PackedControls;
pub use self::disconnect::DisconnectReason;
pub(crate) use self::enemy::QuantizedEnemy;
pub(crate) use self::entities::{OwnState, TeammateState, posed_move};
pub(crate) use self::neighbor::{NeighborState, translate_ground, wire_surface};
pub use self::text::MAX_CHAT_CHARS;
pub(crate) use self::text::{MAX_DISPLAY_NAME_CHARS, MAX_NAME_CHARS, sanitize};
pub(crate) use self::vehicle::VehicleUpdate;
use crate::Controls;
use crate::crypto::Secret;
use crate::seat_key::Ticket;
use crate::world::WorldId;

/// The version of the wire format. The game's rules have a version of their own.
pub(crate) const PROTOCOL_VERSION: u32 = 3;
/// The largest total size of the files of a scene that is sent to guests.
pub(crate) const MAX_SCENE_BYTES: usize = 32 << 20;
/// The largest message that a host accepts.
pub(crate) const MAX_MESSAGE_TO_HOST_BYTES: usize = 1024;
/// The largest message that a client accepts.
pub(crate) const MAX_MESSAGE_TO_CLIENT_BYTES: usize = MAX_SCENE_BYTES + (1 << 20);
/// The number of ticks from one snapshot to the next.
pub(crate) const SNAPSHOT_INTERVAL: u64 = 2;
/// The most ticks of input that one datagram holds.
pub(crate) const MAX_INPUTS_PER_DATAGRAM: usize = 8;
/// Stands for the absence of a snapshot where the tick of one is expected.
pub(crate) const NO_SNAPSHOT: u64 = 0;

/// A client's first message.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    /// The client's protocol version. It must stay first, so that any version can read it.
    pub(crate) version: u32,
    pub(crate) rules: u32,
    /// The secret from the invite.
    pub(crate) secret: Secret,
    pub(crate) ticket: Ticket,
    pub(crate) name: String,
}

/// A message from a client, after its [`Hello`]. Worlds are numbered in the order that the host
/// loads them.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    /// Asks for the files of a world.
    RequestScene {
        world_number: u32,
    },
    /// Says that the client has loaded a world.
    Ready {
        world_number: u32,
    },
    Chat(String),
    Loadout(Loadout),
    Choice(Choice),
}

/// A message from a host.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    /// Admits the client, in this seat.
    Welcome(PlayerId),
    /// Gives the invite's new secret, which the client needs in order to rejoin.
    Secret(Secret),
    /// Names the world that is being played.
    World {
        number: u32,
        id: WorldId,
        /// Distinguishes this run of the world from every other.
        run_id: u64,
    },
    /// Answers [`ToHost::RequestScene`].
    Scene(Bundle),
    Roster(Vec<(PlayerId, String)>),
    Goals(Goals),
    Event(GameEvent),
    Chat {
        /// The speaker's name, or `None` for an announcement by the host.
        from: Option<String>,
        text: String,
    },
}

/// The datagram that a client sends on each tick.
#[derive(Serialize, Deserialize)]
pub(crate) struct InputDatagram {
    pub(crate) world_number: u32,
    /// The tick of the newest snapshot received, or [`NO_SNAPSHOT`].
    pub(crate) ack: u64,
    /// The tick of the first of `controls`.
    pub(crate) newest_tick: u64,
    /// The controls of consecutive ticks, newest first. `None` repeats the previous item.
    pub(crate) controls: Vec<Option<Controls>>,
}

/// Tells a client how early one of its input datagrams reached the host.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct InputTiming {
    /// The newest tick in the datagram.
    pub(crate) tick: u64,
    /// The number of ticks by which it was early. It is negative for late input.
    pub(crate) ticks_early: i32,
}

/// The datagram that tells a client the state of the game.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) world_number: u32,
    /// The snapshot is of the state at the start of this tick.
    pub(crate) tick: u64,
    /// The tick of the snapshot that the patches apply to, or [`NO_SNAPSHOT`].
    pub(crate) baseline_tick: u64,
    /// The timing of the least early input datagram since the last snapshot.
    pub(crate) input_timing: Option<InputTiming>,
    /// A bit for each seat that is occupied.
    pub(crate) seat_mask: u8,
    /// A [`delta`] patch for each entity that is updated.
    pub(crate) patches: Vec<(Entity, Vec<u8>)>,
    /// The combat events since the last snapshot. Lost ones are not sent again.
    pub(crate) combat_events: Vec<CombatEvent>,
}

/// Identifies a replicated entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Entity {
    /// The receiver's own player, as an [`OwnState`].
    Own,
    /// Another player or a dummy, as a [`TeammateState`].
    Character(CharacterId),
    /// A character that the receiver may soon touch, as a [`NeighborState`]. It is in every snapshot
    /// for as long as that is so.
    Neighbor(CharacterId),
    /// A loose body, as an optional [`BodyState`].
    Body(u32),
    /// A vehicle, as a [`VehicleUpdate`].
    Vehicle(u8),
    /// The state of the heist that the whole crew knows.
    HeistStatus,
    /// An enemy slot, as an optional [`QuantizedEnemy`].
    Enemy(u16),
    /// A place in the list of loot, which may be empty.
    Loot(u16),
}

/// What a host or a client gives to the transport, or gets from it.
#[derive(Clone, Debug)]
pub(crate) enum Payload {
    Message(Vec<u8>),
    Datagram(Vec<u8>),
    Close(DisconnectReason),
}

impl Payload {
    pub(crate) fn message(value: &impl Serialize) -> Self {
        Self::Message(encode(value))
    }

    pub(crate) fn datagram(value: &impl Serialize) -> Self {
        Self::Datagram(encode(value))
    }
}

/// Identifies one connection to a host. An id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PeerId(pub(crate) u64);

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every list here has a known length")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
