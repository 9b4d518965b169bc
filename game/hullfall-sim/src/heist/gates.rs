//! The gates' rules: which side of them each player is on, when they close, and whom they kill.

use anydown::motion::Event;

use super::crew::Member;
use super::{Choice, Condition, Death, Gate, GateMotion, Heist, HeistEvent, Phase};
use crate::PlayerId;
use crate::tuning::{self, ticks};

/// Metres from a gate's middle plane within which a player is in the gate. A player who has only run
/// into its face is further away.
const IN_GATE_DISTANCE: f32 = 0.65;
/// Metres from that plane within which a player who is squeezed is taken to be squeezed by the gate.
const SQUEEZE_DISTANCE: f32 = IN_GATE_DISTANCE * 3.0;
/// Metres inside the entry that a player must be before it closes behind them.
const ENTRY_CLEARANCE: f32 = tuning::GATE_CLEARANCE * 0.5;

impl Heist {
    /// Works out which players are inside the sphere, and banks the loot of those who are out.
    pub(super) fn locate_crew(&mut self) {
        if matches!(self.status.phase, Phase::Over(_)) {
            for member in self.crew.members_mut() {
                member.is_inside = false;
            }
            return;
        }
        let is_raid = self.status.phase == Phase::Raid;
        for player in self.crew.players() {
            let member = &mut self.crew[player];
            let center = member.center();
            let is_in_zone = member.zone == self.status.depth;
            let is_past_exit = member.zone > self.status.depth
                || (is_in_zone && self.layout.exit.distance_beyond(center) > IN_GATE_DISTANCE);
            let is_past_entry = self.layout.entry.distance_beyond(center) <= 0.0;
            member.is_inside = is_raid && is_in_zone && is_past_entry && !is_past_exit;
            member.status.is_out = is_raid && is_past_exit && member.is_alive();
            if member.is_active() {
                member.status.choice = Choice::GoOn;
            }
            if member.status.is_out {
                self.bank_inventory(player);
            }
        }
    }

    /// Returns whether the clock has run out.
    pub(super) fn is_time_up(&self) -> bool {
        self.tick >= self.status.deadline
    }

    pub(super) fn update_gates(&mut self, movement_events: &[(PlayerId, Event)]) {
        self.update_entry();
        if self.tick == self.status.deadline {
            let exit = &mut self.status.mechanisms.exit;
            exit.close(self.tick, tuning::EXIT_CLOSING_TIME);
            self.status.tasks.clear();
            self.events.push(HeistEvent::ExitClosing);
        }
        let mechanisms = self.status.mechanisms;
        self.crush_players(self.layout.entry, mechanisms.entry, movement_events);
        self.crush_players(self.layout.exit, mechanisms.exit, movement_events);
        if self.is_time_up() && mechanisms.exit.is_closed(self.tick) {
            self.seal_sphere();
        }
    }

    /// Closes the entry behind the crew. Players who are still outside then spectate.
    fn update_entry(&mut self) {
        let tick = self.tick;
        let motion = self.status.mechanisms.entry;
        let is_through = |member: &Member| {
            member.is_inside
                && self.layout.entry.distance_beyond(member.center()) < -ENTRY_CLEARANCE
        };
        let is_everyone_through = self
            .crew
            .members()
            .filter(|member| member.status.choice == Choice::GoOn)
            .all(is_through);
        let has_timed_out = tick >= self.status.start_tick + ticks(tuning::ENTRY_TIMEOUT)
            && self.crew.members().any(|member| member.is_inside);
        let is_open = motion.openness(tick as f64) == 1.0 && !motion.is_closing(tick);
        if is_open && (has_timed_out || is_everyone_through) {
            self.status.mechanisms.entry.close(tick, tuning::GATE_TIME);
        }
        if motion.is_closed(tick) {
            for member in self.crew.members_mut() {
                if !member.is_inside && !member.status.is_out && member.is_alive() {
                    member.status.condition = Condition::Late;
                }
            }
        }
    }

    /// Kills the players who are caught in `gate`, if it is closing.
    fn crush_players(
        &mut self,
        gate: Gate,
        motion: GateMotion,
        movement_events: &[(PlayerId, Event)],
    ) {
        if !motion.is_closing(self.tick) {
            return;
        }
        let is_narrow = gate.gap(motion.openness(self.tick as f64)) < tuning::CRUSHING_GAP;
        for player in self.crew.players() {
            let member = &self.crew[player];
            let distance = gate.distance_beyond(member.center()).abs();
            let is_squeezed =
                movement_events.contains(&(player, Event::Squeezed)) && distance < SQUEEZE_DISTANCE;
            let is_caught = is_squeezed || (is_narrow && distance < IN_GATE_DISTANCE);
            if is_caught && member.is_alive() && member.zone == self.status.depth {
                self.kill_player(player, Death::Crushed);
            }
        }
    }

    /// Closes the entry at once, and kills everyone who is still inside.
    fn seal_sphere(&mut self) {
        self.status.mechanisms.entry.close(self.tick, 0.0);
        for player in self.crew.players() {
            let member = &self.crew[player];
            if member.is_inside && member.is_alive() {
                self.kill_player(player, Death::LeftBehind);
            }
        }
    }
}
