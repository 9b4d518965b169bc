//! Moves: behaviour that is added to any controller, by this crate or by a game.

mod builtin;
mod context;
mod driving;
mod runner;
mod set;
mod state;

use glam::Vec3;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use context::MoveContext;
pub(super) use runner::MoveEffects;
pub use set::MoveSet;
pub use state::{MoveId, Moves};

use super::{Button, Limits, Reason, RestFrame, Surroundings};

/// How a move shares a character with the other moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveRole {
    /// The move runs beside any others, as crouching does.
    Modifier,
    /// The move takes over the character's motion, as climbing does. One that starts replaces the
    /// one that is active. A teleport ends it.
    Driver,
    /// The move is a gravity power. It replaces any other power and is replaced by the next, is
    /// refused in an area that refuses powers, and ends when gravity is reset.
    Gravity,
}

/// Whether a move goes on after this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveStatus {
    /// The move stays active.
    Active,
    /// The move ends.
    Finished,
}

/// A move, such as a dash, a glide or a gravity power. Put it in a [`MoveSet`], and give that to
/// [`Surroundings::moves`].
///
/// The value itself holds only settings, and is shared by many characters. Whatever changes goes
/// in [`Self::State`], which is part of each character, and so is saved, predicted and rolled back.
///
/// On each tick, before the controller moves the character:
///
/// 1. Each move that is not active gets [`Self::idle`], and then [`Self::start`] if its button was
///    pressed and its limits allow. An active move that has reached a limit ends.
/// 2. Each active move gets [`Self::update`], even if it has just started. The driver comes last.
/// 3. Unless one of them has moved the body, the controller does.
pub trait Move: Send + Sync + 'static {
    /// What the move remembers for one character. It lasts from one use to the next.
    ///
    /// It is stored in postcard's encoding, in [`Moves::STATE_SIZE`] bytes. An `f32` takes 4, a
    /// `Vec3` 12, and a `SurfaceId` up to 10. A state that does not fit ends the move with
    /// [`Reason::StateTooLarge`].
    type State: Default + PartialEq + Serialize + DeserializeOwned;

    /// Returns how the move shares a character with the other moves.
    fn role(&self) -> MoveRole;

    /// Returns the button that starts the move. With `None`, a start is tried on every tick, and a
    /// refusal gives no event.
    fn button(&self) -> Option<Button> {
        None
    }

    /// Returns the move's cooldown, duration, range and drain on the energy pool.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// Returns whether the move can start and go on while the character is knocked down.
    fn works_knocked_down(&self) -> bool {
        false
    }

    /// Returns false to skip [`Self::idle`] and [`Self::start`] on this tick, if the state is the
    /// default one. It only saves time.
    fn is_relevant(&self, _context: &MoveContext<'_, '_>) -> bool {
        true
    }

    /// Runs on each tick on which the move is not active, even during a knockdown.
    fn idle(&self, _state: &mut Self::State, _context: &mut MoveContext<'_, '_>) {}

    /// Decides whether the move starts, and prepares its state.
    ///
    /// # Errors
    /// Returns the reason why the move is refused.
    fn start(
        &self,
        _state: &mut Self::State,
        _context: &mut MoveContext<'_, '_>,
    ) -> Result<(), Reason> {
        Ok(())
    }

    /// Runs on each tick on which the move is active.
    fn update(&self, _state: &mut Self::State, _context: &mut MoveContext<'_, '_>) -> MoveStatus {
        MoveStatus::Active
    }

    /// Runs when the move ends, for any reason.
    fn end(&self, _state: &mut Self::State, _context: &mut MoveContext<'_, '_>, _reason: Reason) {}

    /// Moves the points and directions in the state along with a moving `frame`, at the end of a
    /// tick. Use [`RestFrame::point_to_world`] and [`RestFrame::rotation`] at `time`. Velocities
    /// that a move sees are relative to the frame already, and only turn.
    fn carry(&self, _state: &mut Self::State, _frame: &RestFrame, _time: f64) {}

    /// Returns the gravity of an active [`MoveRole::Gravity`] move at `point` and `time`, in m/s².
    /// With `None`, the field applies. It is called several times a tick.
    fn gravity(
        &self,
        _state: &Self::State,
        _point: Vec3,
        _time: f64,
        _surroundings: &Surroundings<'_>,
    ) -> Option<Vec3> {
        None
    }
}
