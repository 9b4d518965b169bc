//! The moves that this crate provides. All but the launch use only the public [`MoveContext`](super::MoveContext).

mod air_jump;
mod climb;
mod crouch;
mod launch;
mod mantle;
mod rail;
mod root_motion;
mod swim;
mod wall;

use self::air_jump::AirJump;
use self::climb::Climb;
use self::crouch::Crouch;
use self::launch::Launch;
use self::mantle::Mantle;
use self::rail::Ride;
use self::root_motion::RootMotion;
use self::swim::Swim;
use self::wall::{WallJump, WallSlide};
use super::MoveId;
use super::runner::AnyMove;
use crate::motion::Reason;
use crate::motion::tick::Tick;

/// Starts and ends the built-in moves. Of two that want the same tick or press, the earlier wins.
///
/// The calls are static, so that a move which is switched off costs one comparison.
pub(super) fn run_transitions(tick: &mut Tick<'_>) {
    Launch.run_transitions(tick, MoveId::Launch);
    Ride.run_transitions(tick, MoveId::Rail);
    Mantle.run_transitions(tick, MoveId::Mantle);
    Climb.run_transitions(tick, MoveId::Climb);
    Swim.run_transitions(tick, MoveId::Swim);
    Crouch.run_transitions(tick, MoveId::Crouch);
    WallJump.run_transitions(tick, MoveId::WallJump);
    AirJump.run_transitions(tick, MoveId::AirJump);
    WallSlide.run_transitions(tick, MoveId::WallSlide);
    RootMotion.run_transitions(tick, MoveId::RootMotion);
}

/// Returns the built-in move with this id.
pub(super) fn find(id: MoveId) -> Option<&'static dyn AnyMove> {
    Some(match id {
        MoveId::Custom(_) => return None,
        MoveId::Launch => &Launch,
        MoveId::Rail => &Ride,
        MoveId::Mantle => &Mantle,
        MoveId::Climb => &Climb,
        MoveId::Swim => &Swim,
        MoveId::Crouch => &Crouch,
        MoveId::WallJump => &WallJump,
        MoveId::AirJump => &AirJump,
        MoveId::WallSlide => &WallSlide,
        MoveId::RootMotion => &RootMotion,
    })
}

/// Refuses a move unless `condition` holds.
fn require(condition: bool) -> Result<(), Reason> {
    if condition {
        Ok(())
    } else {
        Err(Reason::Unavailable)
    }
}
