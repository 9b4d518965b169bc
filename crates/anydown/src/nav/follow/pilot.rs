//! Turns one step of a route into input. A pilot is plain data, so that a copy of it can simulate ahead.

use glam::Vec3;

use super::view::{Leg, View};
use crate::motion::Input;
use crate::nav::Step;
use crate::nav::route::Manner;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pilot {
    /// The index of the step.
    pub(super) index: usize,
    /// Whether the step's power has been used, or its ground left.
    pub(super) has_left: bool,
    pub(super) is_braking: bool,
    /// Whether the character has left the step's line, which is all that is known to be clear.
    pub(super) is_off_line: bool,
    /// The manner that a rehearsal has chosen in place of the step's own.
    pub(super) manner: Option<Manner>,
}

impl Pilot {
    pub(super) fn at(index: usize) -> Self {
        Self {
            index,
            has_left: false,
            is_braking: false,
            is_off_line: false,
            manner: None,
        }
    }

    pub(super) fn manner(&self, step: &Step) -> Manner {
        self.manner.unwrap_or(step.manner)
    }

    /// Returns the input for this tick, or `None` if the step is done.
    pub(super) fn input(&mut self, view: &View<'_>, leg: &Leg) -> Option<Input> {
        match self.manner(&leg.to) {
            Manner::Straight => self.walk(view, leg),
            Manner::Hinge { edge } => self.turn_corner(view, leg, edge),
            Manner::Ride { .. } => self.board(view, leg),
            Manner::Custom => {
                let has_come =
                    view.character.position.distance(leg.to.position) < view.agent.settings.height;
                (!has_come).then(Input::default)
            }
            Manner::Leap { run } => self.leap(view, leg, run),
            Manner::Scramble => self.scramble(view, leg),
            Manner::Fall => self.fall(view, leg),
            Manner::Steered { room, exit_speed } => self.steer(view, leg, room, exit_speed),
        }
    }
}

/// Returns the part of `offset` that is at right angles to `axis`.
pub(super) fn across(offset: Vec3, axis: Vec3) -> Vec3 {
    offset - axis * offset.dot(axis)
}
