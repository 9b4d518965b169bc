//! The run's state machine.
//!
//! 1. **Muster.** On the bridge before a sphere, each player chooses to go on or to go home.
//! 2. **Raid.** The entry opens, the sphere is filled with loot and enemies, and the clock runs.
//! 3. The raid ends when every player is out or dead, or when the exit has closed. If anyone got out
//!    and there is another sphere, the next muster begins. Otherwise the run is over.

use anydown::Level;

use super::crew::Member;
use super::random::{self, Stream};
use super::threat::Threat;
use super::{Choice, Condition, GameMode, Heist, HeistEvent, HeistStatus, Outcome, Phase};
use crate::tuning::{self, ticks};
use crate::{Arena, PlayerId};

/// Seconds on the clock in a mode that has no time limit.
const UNLIMITED_CLOCK: f32 = 1e6;
/// Seconds that the exit takes to close after a raid. It is quick, since there must be no way back.
const EXIT_SLAM_TIME: f32 = tuning::GATE_TIME * 0.4;

impl Heist {
    /// Records a player's choice, if it is allowed.
    ///
    /// Going on can be chosen only on the far side of the bridge. Going home cannot be taken back.
    pub(crate) fn choose(&mut self, player: PlayerId, choice: Choice) {
        let Some(member) = self.crew.get_mut(player) else {
            return;
        };
        let is_allowed = match choice {
            Choice::Home => !member.is_inside || !member.is_alive(),
            _ => self.status.phase == Phase::Muster && member.zone == self.status.depth,
        };
        if !is_allowed || member.status.choice == Choice::Home {
            return;
        }
        member.status.choice = choice;
        if choice == Choice::GoOn {
            self.first_ready_tick.get_or_insert(self.tick);
        }
    }

    /// Returns whether the crew is ready for the next sphere to open.
    pub fn is_crew_ready(&self) -> bool {
        let has_anyone_chosen = |choice: Choice| {
            let mut members = self.crew.members();
            members.any(|member| member.status.choice == choice)
        };
        // The first bridge is the lobby, which waits for as long as it takes.
        let has_timed_out = self.status.depth > 0
            && self
                .first_ready_tick
                .is_some_and(|first| self.tick >= first + ticks(tuning::CHOICE_TIMEOUT));
        self.status.phase == Phase::Muster
            && has_anyone_chosen(Choice::GoOn)
            && (has_timed_out || !has_anyone_chosen(Choice::Undecided))
    }

    /// Returns whether the next sphere's navigation data is built, so that opening it would not block.
    pub fn is_navigation_ready(&self) -> bool {
        self.nav_data.ready().is_some()
    }

    /// Opens the current sphere, whose level is `level`, if the crew is ready.
    pub(crate) fn start_raid(&mut self, level: &Level) {
        if !self.is_crew_ready() {
            return;
        }
        self.nav_data.wait();
        self.rng = random::seeded(self.config.seed, self.status.depth, Stream::Raid);
        let clock = match self.config.mode {
            GameMode::Tutorial | GameMode::Drill(1..) => UNLIMITED_CLOCK,
            GameMode::Heist | GameMode::Drill(0) => tuning::STARTING_CLOCK,
        };
        self.status.phase = Phase::Raid;
        self.status.start_tick = self.tick;
        self.status.deadline = self.tick + ticks(clock);
        let entry = &mut self.status.mechanisms.entry;
        entry.open(self.tick, tuning::GATE_TIME);

        let is_staying = |member: &&Member| member.status.choice != Choice::Home;
        let is_solo = self.crew.members().filter(is_staying).count() == 1;
        for member in self.crew.members_mut() {
            member.reset_for_raid(is_solo);
        }
        self.events.push(HeistEvent::RaidStarted);
        self.threat = Threat::new(self.status.depth, self.crew.count());
        self.spawn_loot();
        self.spawn_guards(level);
        self.start_objectives();
    }

    /// Ends the raid or the run, if it is time. Returns the players who must respawn on the next bridge.
    pub(super) fn update_phase(&mut self, arena: &Arena) -> Vec<PlayerId> {
        let has_gone_home = |member: &Member| member.status.choice == Choice::Home;
        match self.status.phase {
            Phase::Muster if self.crew.is_everyone(has_gone_home) => {
                self.status.phase = Phase::Over(Outcome::Home);
            }
            Phase::Raid if self.is_raid_over() => return self.end_raid(arena),
            Phase::Raid if self.status.is_unlocked() && self.next_nav_data.is_none() => {
                self.next_nav_data = arena.build_navigation(self.status.depth + 1, false);
            }
            _ => {}
        }
        Vec::new()
    }

    /// Returns whether nobody has anything left to do in the sphere.
    fn is_raid_over(&self) -> bool {
        let is_exit_closed = self.status.mechanisms.exit.is_closed(self.tick);
        let is_clear_of_exit = |member: &Member| {
            member.zone > self.status.depth
                || is_exit_closed
                || self.layout.exit.distance_beyond(member.center()) > tuning::GATE_CLEARANCE
        };
        let is_finished = |member: &Member| {
            !member.is_alive() || (member.status.is_out && is_clear_of_exit(member))
        };
        self.crew.is_everyone(is_finished) || (self.is_time_up() && is_exit_closed)
    }

    fn end_raid(&mut self, arena: &Arena) -> Vec<PlayerId> {
        let is_anyone_out = self.crew.members().any(|member| member.status.is_out);
        for member in self.crew.members_mut() {
            member.status.spheres += u8::from(member.status.is_out);
        }
        let exit = &mut self.status.mechanisms.exit;
        exit.close(self.tick, EXIT_SLAM_TIME);
        self.status.tasks.clear();
        self.status.alarms.clear();
        self.enemies.clear();
        self.loot.clear();
        self.projectiles.clear();
        self.boss = None;
        self.first_ready_tick = None;

        if !is_anyone_out {
            self.status.phase = Phase::Over(Outcome::Lost);
            return Vec::new();
        }
        let depth = self.status.depth + 1;
        if let Some(next) = arena.load_zone(depth)
            && let Some(layout) = next.layout()
            && let Some(nav_data) = arena.build_navigation(depth, true)
        {
            self.layout = layout.clone();
            self.nav_data = nav_data;
            self.next_nav_data = None;
            return self.start_muster(depth);
        }
        self.status.phase = Phase::Over(Outcome::Won);
        Vec::new()
    }

    /// Brings every player back into play. Returns those who did not get out, and so must respawn.
    fn start_muster(&mut self, depth: usize) -> Vec<PlayerId> {
        self.status = HeistStatus::muster(depth, self.status.mechanisms.exit);
        let mut to_respawn = Vec::new();
        for (player, member) in self.crew.iter_mut() {
            let status = &mut member.status;
            if !status.is_out {
                to_respawn.push(player);
            }
            status.condition = Condition::Up;
            status.is_out = false;
            if status.choice != Choice::Home {
                status.choice = Choice::Undecided;
            }
        }
        to_respawn
    }
}
