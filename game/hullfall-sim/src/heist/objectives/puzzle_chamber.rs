//! Playing the puzzle: a player in the chamber switches its gravity, and the core falls with them.

use anydown::glam::Vec3;

use super::{Core, TaskKind};
use crate::heist::crew::Member;
use crate::heist::{AxisDirection, ChamberGravity, Heist};

/// Ticks from a switch until it takes effect, in which every client is told of it.
const SWITCH_DELAY: u64 = 24;

impl Heist {
    /// Returns whether a player stands in the puzzle's chamber while its core is at rest.
    pub(crate) fn can_switch_gravity(&self, member: &Member) -> bool {
        let chamber = &self.layout.chamber;
        self.has_task(TaskKind::Core)
            && chamber.contains(member.center())
            && member.character.ground.is_some()
            && self
                .status
                .core
                .is_some_and(|core| self.tick >= core.stop_tick(chamber))
    }

    /// Turns the chamber's gravity toward the wall that is nearest to `aim`.
    pub(crate) fn switch_gravity(&mut self, aim: Vec3) {
        let Some(puzzle) = &self.layout.puzzle else {
            return;
        };
        let Some(core) = &mut self.status.core else {
            return;
        };
        let local_aim = self.layout.chamber.pose.rotation.conjugate() * aim;
        let direction = AxisDirection::nearest(local_aim);
        *core = Core {
            from: core.to,
            to: puzzle.slide(core.to, direction),
            start_tick: self.tick + SWITCH_DELAY,
        };
        self.schedule_switch(ChamberGravity::Switch(direction));
    }

    /// Completes the puzzle's task once the core rests in its socket.
    pub(super) fn update_puzzle(&mut self, is_chamber_occupied: bool) {
        let Some(puzzle) = &self.layout.puzzle else {
            return;
        };
        let Some(core) = self.status.core else { return };
        if self.tick < core.stop_tick(&self.layout.chamber) {
            return;
        }
        let is_solved = core.to == puzzle.socket;
        // Gravity that was left on could throw a returning player straight out of the door again.
        let is_on = self.status.mechanisms.gravity != ChamberGravity::Off;
        if is_on && (is_solved || !is_chamber_occupied) {
            self.schedule_switch(ChamberGravity::Off);
        }
        if is_solved {
            self.advance_tasks(|task| task.kind == TaskKind::Core);
        }
    }

    fn schedule_switch(&mut self, gravity: ChamberGravity) {
        let active_ticks = self.tick + SWITCH_DELAY..u64::MAX;
        self.status
            .mechanisms
            .schedule_gravity(gravity, active_ticks, self.tick);
    }
}
