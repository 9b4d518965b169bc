//! The moves that this crate provides. Each uses only the public [`MoveContext`](super::MoveContext).

use super::MoveId;
use super::runner::AnyMove;
use crate::motion::tick::Tick;

pub(super) fn run_transitions(_tick: &mut Tick<'_>) {}

pub(super) fn find(_id: MoveId) -> Option<&'static dyn AnyMove> {
    None
}
