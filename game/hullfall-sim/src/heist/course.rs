//! The course of a run: the bridge, the entry, the clock, the exit, and the next bridge.

use anydown::Level;
use anydown::motion::Event;

use super::crew::Member;
use super::{
    Board, Choice, Condition, Death, Fixtures, Heist, Notice, Outcome, Phase, Purpose, Standing,
    dice,
};
use crate::tuning::{self, ticks};
use crate::{Arena, PlayerId};

/// Metres from a gate's middle plane within which a body is in it. One that has only run into its face is not.
const IN_THE_GATE: f32 = 0.65;

impl Board {
    pub(super) fn before(depth: usize, behind: super::Door) -> Self {
        let mut fixtures = Fixtures::default();
        fixtures.behind = behind;
        let (crew, alarms, tasks) = Default::default();
        let (phase, began, deadline, threat, stage, boss_phase, core) =
            (Phase::Muster, 0, 0, 0, (0, 0), 0, None);
        Self {
            depth,
            phase,
            fixtures,
            began,
            deadline,
            threat,
            stage,
            boss_phase,
            core,
            crew,
            alarms,
            tasks,
        }
    }
}

impl Heist {
    /// Going on is chosen on the far side of the bridge. Going home is for good.
    pub(crate) fn choose(&mut self, player: PlayerId, choice: Choice) {
        let (phase, depth) = (self.board.phase, self.board.depth);
        let Some(member) = self
            .crew
            .get_mut(&player)
            .filter(|one| one.standing.choice != Choice::Home)
        else {
            return;
        };
        let is_allowed = match choice {
            Choice::Home => !member.is_inside || !member.is_alive(),
            _ => phase == Phase::Muster && member.zone == depth,
        };
        if is_allowed {
            member.standing.choice = choice;
            self.first_ready = self
                .first_ready
                .or((choice == Choice::GoOn).then_some(self.tick));
        }
    }

    /// The crew wants the next sphere opened.
    pub fn is_due(&self) -> bool {
        let anyone = |choice: Choice| {
            self.crew
                .values()
                .any(|member| member.standing.choice == choice)
        };
        let has_waited = self.board.depth > 0
            && self
                .first_ready
                .is_some_and(|since| self.tick >= since + ticks(tuning::STRAGGLING.1));
        self.board.phase == Phase::Muster
            && anyone(Choice::GoOn)
            && (has_waited || !anyone(Choice::Undecided))
    }

    /// Opening it would not hold up the game.
    pub fn is_charted(&self) -> bool {
        self.chart.ready().is_some()
    }

    pub(crate) fn open(&mut self, level: &Level) {
        if !self.is_due() {
            return;
        }
        self.chart.wait();
        let (tick, is_endless) = (
            self.tick,
            matches!(self.contract.purpose, Purpose::Lesson | Purpose::Drill(1..)),
        );
        self.dice = dice::new(self.contract.seed, self.board.depth, 1);
        let clock = if is_endless { 1e6 } else { tuning::CLOCK };
        (self.board.phase, self.board.began, self.board.deadline) =
            (Phase::Raid, tick, tick + ticks(clock));
        self.board.fixtures.entry.send(1.0, tick, tuning::GATE_TIME);
        let is_alone = self
            .crew
            .values()
            .filter(|one| one.standing.choice != Choice::Home)
            .count()
            == 1;
        for member in self.crew.values_mut() {
            let Member {
                character, zone, ..
            } = *member;
            *member = Member::new(member.pack.arms.loadout, member.standing);
            member.restarts += if is_alone { tuning::LONE_RESTARTS } else { 0 };
            (member.character, member.zone, member.character.health) = (character, zone, 100.0);
        }
        self.notices.push(Notice::Began);
        self.begin_threat();
        self.scatter_loot();
        self.post_guards(level);
        self.begin_objectives();
    }

    /// Works out who is inside, and banks the loot of whoever is out.
    pub(super) fn locate_crew(&mut self) {
        if matches!(self.board.phase, Phase::Over(_)) {
            return self
                .crew
                .values_mut()
                .for_each(|member| member.is_inside = false);
        }
        let (depth, [entry, exit], is_raid) = (
            self.board.depth,
            self.layout.gates,
            self.board.phase == Phase::Raid,
        );
        for (player, member) in self.members() {
            let (here, is_in_zone) = (member.middle(), member.zone == depth);
            let is_out =
                is_raid && (member.zone > depth || (is_in_zone && exit.beyond(here) > IN_THE_GATE));
            let is_inside = is_raid && is_in_zone && !is_out && entry.beyond(here) <= 0.0;
            self.change(player, |member| {
                (member.is_inside, member.standing.is_out) =
                    (is_inside, is_out && member.is_alive());
                if member.is_at_large() {
                    member.standing.choice = Choice::GoOn;
                }
            });
            if is_out && member.is_alive() {
                self.cash_in(player);
            }
        }
    }

    /// The entry closes behind the crew. Whoever is not through it watches.
    fn work_entry(&mut self) {
        let (tick, gate, door) = (self.tick, self.layout.gates[0], self.board.fixtures.entry);
        let is_in = |member: &Member| {
            member.is_inside && gate.beyond(member.middle()) < -tuning::CLEAR_OF_GATE * 0.5
        };
        let mut going = self
            .crew
            .values()
            .filter(|member| member.standing.choice == Choice::GoOn);
        let is_overdue = tick >= self.board.began + ticks(tuning::STRAGGLING.0)
            && self.crew.values().any(|member| member.is_inside);
        if door.openness(tick as f64) == 1.0
            && !door.is_closing(tick)
            && (is_overdue || going.all(is_in))
        {
            self.board.fixtures.entry.send(0.0, tick, tuning::GATE_TIME);
        }
        for member in self.crew.values_mut().filter(|_| door.is_shut(tick)) {
            if !member.is_inside && !member.standing.is_out && member.is_alive() {
                member.standing.condition = Condition::Late;
            }
        }
    }

    fn crush(&mut self, events: &[(PlayerId, Event)]) {
        let (tick, doors) = (
            self.tick,
            [self.board.fixtures.entry, self.board.fixtures.exit],
        );
        for (door, gate) in doors
            .into_iter()
            .zip(self.layout.gates)
            .filter(|(door, _)| door.is_closing(tick))
        {
            let is_narrow = gate.gap(door.openness(tick as f64)) < tuning::CRUSHING_GAP;
            for (player, member) in self.members() {
                let depth = gate.beyond(member.middle()).abs();
                let is_squeezed =
                    events.contains(&(player, Event::Squeezed)) && depth < IN_THE_GATE * 3.0;
                let is_caught = is_squeezed || (is_narrow && depth < IN_THE_GATE);
                if member.is_alive() && member.zone == self.board.depth && is_caught {
                    self.kill(player, Death::Crushed);
                }
            }
        }
    }

    /// Whether the clock has run out.
    pub(super) fn is_closing(&self) -> bool {
        self.tick >= self.board.deadline
    }

    pub(super) fn run_clock(&mut self, events: &[(PlayerId, Event)]) {
        self.work_entry();
        if self.tick == self.board.deadline {
            self.board
                .fixtures
                .exit
                .send(0.0, self.tick, tuning::CLOSING_TIME);
            self.board.tasks.clear();
            self.notices.push(Notice::Closing);
        }
        self.crush(events);
        if self.is_closing() && self.board.fixtures.exit.is_shut(self.tick) {
            self.board.fixtures.entry.send(0.0, self.tick, 0.0);
            for (player, _) in self
                .members()
                .into_iter()
                .filter(|(_, one)| one.is_inside && one.is_alive())
            {
                self.kill(player, Death::LeftBehind);
            }
        }
    }

    /// Nobody has anything left to do in the sphere.
    fn is_raid_over(&self) -> bool {
        let (exit, is_sealed) = (
            self.layout.gates[1],
            self.board.fixtures.exit.is_shut(self.tick),
        );
        let is_clear = |member: &Member| {
            member.zone > self.board.depth
                || is_sealed
                || exit.beyond(member.middle()) > tuning::CLEAR_OF_GATE
        };
        let is_done =
            |member: &Member| !member.is_alive() || (member.standing.is_out && is_clear(member));
        // A crew that has lost its connection may come back.
        let is_given_up = !self.crew.is_empty() && self.crew.values().all(is_done);
        is_given_up || (self.is_closing() && is_sealed)
    }

    /// Ends the raid or the run, if it is time. Returns those who are to be brought to the next bridge.
    pub(super) fn conclude(&mut self, arena: &Arena) -> Vec<PlayerId> {
        let has_gone_home = |member: &Member| member.standing.choice == Choice::Home;
        match self.board.phase {
            Phase::Muster if !self.crew.is_empty() && self.crew.values().all(has_gone_home) => {
                self.board.phase = Phase::Over(Outcome::Home)
            }
            Phase::Raid if self.is_raid_over() => return self.end_raid(arena),
            Phase::Raid if self.board.is_unlocked() && self.next_chart.is_none() => {
                self.next_chart = arena.chart(self.board.depth + 1, false)
            }
            _ => {}
        }
        Vec::new()
    }

    fn end_raid(&mut self, arena: &Arena) -> Vec<PlayerId> {
        let is_anyone_out = self.crew.values().any(|member| member.standing.is_out);
        self.crew
            .values_mut()
            .for_each(|member| member.standing.spheres += u8::from(member.standing.is_out));
        // Quickly, since there must be no way back.
        self.board
            .fixtures
            .exit
            .send(0.0, self.tick, tuning::GATE_TIME * 0.4);
        (
            self.board.tasks,
            self.board.alarms,
            self.foes,
            self.loot,
            self.missiles,
        ) = Default::default();
        (self.boss, self.first_ready) = (None, None);
        let depth = self.board.depth + 1;
        let next = arena
            .enter(depth)
            .and_then(|next| Some((next.layout()?.clone(), arena.chart(depth, true)?)));
        let Some((layout, chart)) = next.filter(|_| is_anyone_out) else {
            self.board.phase = Phase::Over(if is_anyone_out {
                Outcome::Won
            } else {
                Outcome::Lost
            });
            return Vec::new();
        };
        (self.layout, self.chart, self.next_chart) = (layout, chart, None);
        self.board = Board::before(depth, self.board.fixtures.exit);
        let fallen = self
            .crew
            .iter()
            .filter(|(_, member)| !member.standing.is_out)
            .map(|(&player, _)| player);
        let fallen = Vec::from_iter(fallen);
        for Member { standing, .. } in self.crew.values_mut() {
            let choice = if standing.choice == Choice::Home {
                Choice::Home
            } else {
                Choice::Undecided
            };
            *standing = Standing {
                condition: Condition::Up,
                choice,
                is_out: false,
                ..*standing
            };
        }
        fallen
    }
}
