//! What a host and a client say to each other. Messages arrive in order; datagrams may be lost.

use anydown::formats::Bundle;
use hullfall_sim::heist::{Choice, Flash, Loadout};
use hullfall_sim::{Goals, News, PlayerId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Controls;
use crate::invite::Secret;
use crate::seat_key::Ticket;
use crate::world::WorldId;

/// Changes whenever what is sent does. The game's rules have a version of their own.
pub(crate) const VERSION: u32 = 3;
/// Characters in a line of chat, and in a name.
pub const MAX_CHAT: usize = 160;
pub(crate) const MAX_NAME: usize = 20;
/// Characters in a name with the number that tells namesakes apart.
pub(crate) const MAX_SHOWN_NAME: usize = MAX_NAME + 2;
/// Bytes of files in a scene that is sent to guests.
pub(crate) const MAX_SCENE: usize = 32 << 20;
/// Bytes in a message to the host, and from it.
pub(crate) const MAX_TO_HOST: usize = 1024;
pub(crate) const MAX_TO_CLIENT: usize = MAX_SCENE + (1 << 20);
/// Ticks between snapshots.
pub(crate) const SNAPSHOT_EVERY: u64 = 2;
/// The most ticks of input that a datagram repeats.
pub(crate) const REPEATS: usize = 8;

/// A client's first message. `version` stays first, so that any version can read it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) version: u32,
    pub(crate) rules: u32,
    /// From the invite.
    pub(crate) secret: Secret,
    pub(crate) ticket: Ticket,
    pub(crate) name: String,
}

/// Worlds are numbered as the host loads them.
#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    WantContent { world: u32 },
    Ready { world: u32 },
    Chat(String),
    Outfit(Loadout),
    Choose(Choice),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToClient {
    Welcome(PlayerId),
    /// The invite has changed, and this one is needed to come back.
    Secret(Secret),
    World {
        number: u32,
        id: WorldId,
        /// Tells this game of it from every other.
        run: u64,
    },
    Content(Bundle),
    Roster(Vec<(PlayerId, String)>),
    Goals(Goals),
    News(News),
    /// With no name, the host's own notice.
    Chat {
        from: Option<String>,
        text: String,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub(crate) world: u32,
    /// The newest snapshot received; zero for none.
    pub(crate) ack: u64,
    /// The tick of the first of `controls`, which go back in time. None repeats the one before.
    pub(crate) newest: u64,
    pub(crate) controls: Vec<Option<Controls>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) world: u32,
    /// It is the state as this tick begins.
    pub(crate) tick: u64,
    /// The snapshot that the patches are made against; zero for none.
    pub(crate) baseline: u64,
    /// Of the datagrams of input since the last snapshot, the least early: its tick, and by how many ticks.
    pub(crate) echo: Option<(u64, i32)>,
    /// A bit for each seat that is taken.
    pub(crate) seats: u8,
    pub(crate) patches: Vec<(Entity, Vec<u8>)>,
    /// Since the last snapshot. They are not sent again.
    pub(crate) flashes: Vec<Flash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Entity {
    /// The receiver's own player, in full.
    Own,
    Player(PlayerId),
    Body(u32),
    Board,
    Foe(u16),
    Loot(u16),
}

/// Why a client is not, or is no longer, in a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message describes it")]
pub enum Farewell {
    // This stays first, so that any version can read it.
    #[error("The host has a different version of Hullfall. You both need the same one.")]
    Version,
    #[error("This invite is out of date. Ask the host for the present one.")]
    Invite,
    #[error("The game is full.")]
    Full,
    #[error("The host removed you from the game.")]
    Removed,
    #[error("The host has closed the game.")]
    Closed,
    #[error("The host has gone: nothing has been heard from it for ten seconds.")]
    Silence,
    #[error("The host does not answer. Check that it is running, and that its UDP port is open.")]
    Unreachable,
    #[error(
        "The machine at that address is not the host that made this invite. Ask for a new one."
    )]
    Stranger,
    #[error("You have joined again from somewhere else.")]
    Replaced,
    #[error("The host's scene is larger than the 32 MiB that can be sent.")]
    TooLarge,
    #[error("The host's scene cannot be opened here: {0}")]
    Scene(String),
    #[error("The connection was closed because a message made no sense.")]
    Nonsense,
    #[error("You left the game.")]
    Left,
    #[error(
        "The link to the host has stalled: nothing has got there and back for over ten seconds."
    )]
    Stalled,
    #[error("The connection to the host was lost.")]
    Lost,
    #[error("The host's scene uses files that it does not share.")]
    Unshared,
}

/// What a host or a client wants sent.
#[derive(Clone, Debug)]
pub(crate) enum Parcel {
    Message(Vec<u8>),
    Datagram(Vec<u8>),
    Close(Farewell),
}

/// Names one connection to a host. It is not reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Peer(pub(crate) u64);

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("every list here has a known length")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// `text` with nothing in it that a terminal or a text layout would obey, and at most `most` characters.
pub(crate) fn plain(text: &str, most: usize) -> String {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(
                c,
                '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}'
            )
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
    };
    text.chars()
        .filter(|&c| !is_hidden(c))
        .take(most)
        .collect::<String>()
        .trim()
        .to_owned()
}
