//! Players, the seats that identify them, and the ids of the other characters that they meet.

use anydown_rapier::ActorId;
use serde::{Deserialize, Serialize};

use crate::lag_compensation::PlayerHistory;
use crate::void::VoidCheck;

/// One of the game's seats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct PlayerId(u8);

impl PlayerId {
    /// The number of seats.
    pub const COUNT: usize = 8;
    /// The first seat, which is a solo player's.
    pub const FIRST: Self = Self(0);

    /// Returns every seat, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// Returns the seat's index, which is below [`Self::COUNT`].
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Returns how many steps to one side this player spawns, so that players line up outward from the middle.
    pub(crate) fn spawn_offset(self) -> f32 {
        const OFFSETS: [f32; PlayerId::COUNT] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0];
        OFFSETS[self.index()]
    }
}

impl TryFrom<u8> for PlayerId {
    type Error = &'static str;

    fn try_from(seat: u8) -> Result<Self, &'static str> {
        if usize::from(seat) < Self::COUNT {
            Ok(Self(seat))
        } else {
            Err("there is no such seat")
        }
    }
}

impl From<PlayerId> for u8 {
    fn from(player: PlayerId) -> u8 {
        player.0
    }
}

/// One of a scene's dummies: its place among the markers tagged `dummy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct DummyId(pub u8);

/// A character that collides with players. The id is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CharacterId {
    /// The player in this seat.
    Player(PlayerId),
    /// A character that nobody controls.
    Dummy(DummyId),
}

impl CharacterId {
    /// Returns a small number that no other character has.
    pub fn number(self) -> u64 {
        match self {
            Self::Player(id) => id.0.into(),
            Self::Dummy(id) => PlayerId::COUNT as u64 + u64::from(id.0),
        }
    }
}

impl From<PlayerId> for CharacterId {
    fn from(id: PlayerId) -> Self {
        Self::Player(id)
    }
}

impl From<DummyId> for CharacterId {
    fn from(id: DummyId) -> Self {
        Self::Dummy(id)
    }
}

/// What the game keeps for a player, apart from the actor that moves them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Player {
    /// The player's actor in the physics of `zone`.
    pub(crate) actor: ActorId,
    pub(crate) zone: usize,
    pub(crate) void_check: VoidCheck,
    /// The first tick on which the player may shoot or ping again.
    pub(crate) next_hitscan_tick: u64,
    /// The first tick on which the player may ask to respawn again.
    pub(crate) next_respawn_tick: u64,
    pub(crate) history: PlayerHistory,
}

impl Player {
    pub(crate) fn new(actor: ActorId, zone: usize) -> Self {
        Self {
            actor,
            zone,
            void_check: VoidCheck::default(),
            next_hitscan_tick: 0,
            next_respawn_tick: 0,
            history: PlayerHistory::default(),
        }
    }
}
