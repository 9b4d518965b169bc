//! The part of a character that holds the state of its moves.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::MoveSet;

/// The number of moves that this crate has.
const BUILT_IN_COUNT: usize = 10;
/// The number of moves that one character can have, with a game's own.
pub(super) const SLOT_COUNT: usize = BUILT_IN_COUNT + MoveSet::CAPACITY;
/// A state is held as words, each of which postcard writes as one byte if it is unused.
const WORD_SIZE: usize = size_of::<u32>();

/// Identifies one of a character's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MoveId {
    /// The move at this index of the game's [`MoveSet`].
    Custom(u8),
    /// Being carried along a rail, or grinding on one.
    Rail,
    /// Pulling up onto a ledge.
    Mantle,
    /// Climbing a wall.
    Climb,
    /// Swimming.
    Swim,
    /// Crouching.
    Crouch,
    /// Jumping off a wall.
    WallJump,
    /// Jumping in the air.
    AirJump,
    /// Sliding slowly down a wall.
    WallSlide,
    /// Following [`Input::root_motion`](crate::motion::Input::root_motion).
    RootMotion,
    /// Flying from a launch pad to its target.
    Launch,
}

impl MoveId {
    /// The built-in moves, in the order in which they run. A game's own run before them.
    const BUILT_IN: [Self; BUILT_IN_COUNT] = [
        Self::Launch,
        Self::Rail,
        Self::Mantle,
        Self::Climb,
        Self::Swim,
        Self::Crouch,
        Self::WallJump,
        Self::AirJump,
        Self::WallSlide,
        Self::RootMotion,
    ];

    /// Returns the move whose slot is at `index`.
    pub(super) fn of_slot(index: usize) -> Self {
        match index.checked_sub(MoveSet::CAPACITY) {
            Some(built_in) => Self::BUILT_IN[built_in],
            None => Self::Custom(index as u8),
        }
    }

    /// Returns the index of the move's slot, unless no set could hold such a move.
    #[inline]
    fn slot(self) -> Option<usize> {
        match self {
            Self::Custom(index) => Some(usize::from(index)).filter(|&i| i < MoveSet::CAPACITY),
            _ => Some(MoveSet::CAPACITY + Self::BUILT_IN.iter().position(|&id| id == self)?),
        }
    }
}

/// A move's own state, in postcard's encoding and padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Encoded([u32; Moves::STATE_SIZE / WORD_SIZE]);

impl Encoded {
    /// Encodes `state`, unless it is too large.
    pub(super) fn new(state: &impl Serialize) -> Option<Self> {
        let mut bytes = [0; Moves::STATE_SIZE];
        postcard::to_slice(state, &mut bytes).ok()?;
        let (words, _) = bytes.as_chunks();
        Some(Self(std::array::from_fn(|i| u32::from_le_bytes(words[i]))))
    }

    fn decode<S: DeserializeOwned>(&self) -> Option<S> {
        postcard::from_bytes(self.0.map(u32::to_le_bytes).as_flattened()).ok()
    }
}

/// Everything that a character holds for one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Slot {
    /// The seconds since the move started, if it is active.
    pub(super) elapsed: Option<f32>,
    /// The seconds until the move can start again.
    pub(super) cooldown: f32,
    /// The move's own state, or `None` for its default.
    pub(super) state: Option<Encoded>,
}

/// The state of a character's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moves {
    /// A slot for each move. One that has nothing to remember is `None`.
    slots: [Option<Slot>; SLOT_COUNT],
    /// The active move that has taken over the character's motion.
    pub(super) driver: Option<MoveId>,
    /// The active move that replaces gravity.
    pub(super) power: Option<MoveId>,
    /// The energy per second that the active moves take from the pool.
    pub(in crate::motion) drain: f32,
    /// Whether the game has moved the character since the last tick, which ends the driver.
    pub(super) is_interrupted: bool,
}

impl Moves {
    /// The number of bytes in which a move's state is stored.
    pub const STATE_SIZE: usize = 48;

    /// Returns whether a move is active.
    #[inline]
    pub fn is_active(&self, id: MoveId) -> bool {
        self.elapsed(id).is_some()
    }

    /// Returns the active moves.
    pub fn active(&self) -> impl Iterator<Item = MoveId> {
        let is_active = |&index: &usize| self.is_slot_active(index);
        (0..SLOT_COUNT).filter(is_active).map(MoveId::of_slot)
    }

    /// Returns the active move that has taken over the character's motion, if any.
    pub fn driver(&self) -> Option<MoveId> {
        self.driver
    }

    /// Returns the active move that replaces gravity, if any.
    pub fn power(&self) -> Option<MoveId> {
        self.power
    }

    /// Returns the seconds since a move started, if it is active.
    #[inline]
    pub fn elapsed(&self, id: MoveId) -> Option<f32> {
        self.slot(id)?.elapsed
    }

    /// Returns the seconds until a move can start again.
    pub fn cooldown(&self, id: MoveId) -> f32 {
        self.slot(id).map_or(0.0, |slot| slot.cooldown)
    }

    /// Returns the state of one of your own moves. `S` must be its [`Move::State`](super::Move::State).
    pub fn state<S: Default + DeserializeOwned>(&self, id: MoveId) -> S {
        let decoded = self.slot(id).and_then(|slot| slot.state?.decode());
        decoded.unwrap_or_default()
    }

    /// Makes the next tick end the driver, because the game has moved the character.
    pub(in crate::motion) fn interrupt(&mut self) {
        self.is_interrupted = self.driver.is_some();
    }

    /// Returns whether no move has anything to remember.
    pub(super) fn is_empty(&self) -> bool {
        self.slots.iter().all(Option::is_none)
    }

    pub(super) fn is_slot_active(&self, index: usize) -> bool {
        self.slots[index].is_some_and(|slot| slot.elapsed.is_some())
    }

    #[inline]
    pub(super) fn slot(&self, id: MoveId) -> Option<&Slot> {
        self.slots[id.slot()?].as_ref()
    }

    /// Changes a move's slot, and frees it if it then holds nothing.
    pub(super) fn edit(&mut self, id: MoveId, change: impl FnOnce(&mut Slot)) {
        let Some(index) = id.slot() else {
            return;
        };
        let slot = self.slots[index].get_or_insert_default();
        change(slot);
        if *slot == Slot::default() {
            self.slots[index] = None;
        }
    }
}
