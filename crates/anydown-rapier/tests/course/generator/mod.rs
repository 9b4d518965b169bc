//! A seeded obstacle course: ordinary level geometry, made at random, whose right answers follow
//! from how it is built.
//!
//! A family draws its dimensions from a [`Case`], builds a layout for a character 1.8 m tall with Y
//! up, and steers the character through it. The case moves, turns and scales all of that before it
//! is simulated, and the invariants are checked after every tick.

mod case;
mod families;
mod icosphere;
mod invariants;
mod layout;
mod obstacle;
mod run;
mod walks;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anydown::motion::ControllerKind;

use self::case::Case;
pub(crate) use self::families::FAMILIES;
pub(crate) use self::walks::WALKS;

/// The result of a case, or of a part of one. An error says what went wrong.
type Verdict = Result<(), String>;

/// Fails the case with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
use require;

/// A kind of situation, from which any number of cases can be drawn.
pub(crate) struct Family {
    pub(crate) name: &'static str,
    /// The controllers that the family applies to. Its cases take them in turn.
    controllers: &'static [ControllerKind],
    play: fn(&mut Case) -> Verdict,
}

impl Family {
    /// Returns the controller of case number `index`.
    pub(crate) fn controller(&self, index: usize) -> ControllerKind {
        self.controllers[index % self.controllers.len()]
    }

    /// Runs case number `index` of `seed`. With `trace`, it prints the layout and every tick.
    ///
    /// An error is one line that names the case, the fault and the case's parameters.
    pub(crate) fn attempt(&self, seed: u64, index: usize, trace: bool) -> Verdict {
        let mut case = Case::new(self.name, seed, index, self.controller(index), trace);
        catch_unwind(AssertUnwindSafe(|| (self.play)(&mut case)))
            .unwrap_or_else(|_| Err("panicked".to_owned()))
            .map_err(|fault| {
                format!(
                    "{} --seed {seed} --trace {index}: {fault} [{case}]",
                    self.name
                )
            })
    }
}
