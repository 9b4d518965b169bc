//! A game's own moves, as a list that many characters share.

use std::fmt;
use std::sync::Arc;

use super::runner::AnyMove;
use super::{Move, MoveId};
use crate::invalid::{Invalid, Within};

/// A game's own moves. Cloning the set is cheap.
///
/// A character keeps each move's state at that move's index, so give it the same set on every
/// tick, and on every machine. To unlock a move later, add it at the end.
#[derive(Clone, Default)]
pub struct MoveSet(Arc<[Arc<dyn AnyMove>]>);

impl MoveSet {
    /// The maximum number of moves in a set.
    pub const CAPACITY: usize = 8;

    /// Adds a move, and returns the id that its events carry.
    ///
    /// # Errors
    /// Fails if the set is full, or if the move's limits are invalid.
    pub fn add(&mut self, new_move: impl Move) -> Result<MoveId, Invalid> {
        let index = self.len();
        if index == Self::CAPACITY {
            let cause = format!("a set holds at most {} moves", Self::CAPACITY);
            return Err(Invalid::new("moves", cause, "combine two moves into one"));
        }
        new_move.limits().check().within_item("moves", index)?;
        let added: Arc<dyn AnyMove> = Arc::new(new_move);
        self.0 = self.0.iter().cloned().chain([added]).collect();
        Ok(MoveId::Custom(index as u8))
    }

    /// Returns the set with a move added, as [`Self::add`] does.
    ///
    /// # Errors
    /// Fails if the set is full, or if the move's limits are invalid.
    pub fn with(mut self, new_move: impl Move) -> Result<Self, Invalid> {
        self.add(new_move)?;
        Ok(self)
    }

    /// Returns the number of moves in the set.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns whether the set has no moves.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, index: u8) -> Option<&dyn AnyMove> {
        self.0.get(usize::from(index)).map(Arc::as_ref)
    }
}

/// Two sets are equal if they share the very same moves, as clones do.
impl PartialEq for MoveSet {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(other.0.iter());
        self.len() == other.len() && pairs.all(|(a, b)| Arc::ptr_eq(a, b))
    }
}

impl fmt::Debug for MoveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().map(|any_move| any_move.type_name());
        f.debug_list().entries(names).finish()
    }
}
