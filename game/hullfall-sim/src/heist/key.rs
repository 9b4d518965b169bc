//! The key objective: its stages, one after another, and the gate that it opens.

use anydown::glam::Vec3;
use anydown::motion::Event;

use super::crew::Member;
use super::{Core, FoeKind, Heist, Job, Notice, Pull, Purpose, Task, Way};
use crate::PlayerId;
use crate::tuning::{self, ticks};

/// Ticks from a switch to its taking effect, in which every client hears of it.
const SWITCH_DELAY: u64 = 24;
/// Metres within which a lesson's beacon is reached, on foot and in the air.
const BEACON: (f32, f32) = (4.0, 9.0);

impl Heist {
    pub(super) fn begin_objectives(&mut self) {
        self.board.stage = (0, self.layout.key.len() as u8);
        let cradle = self.layout.puzzle.as_ref().map(|puzzle| puzzle.cradle);
        self.board.core = cradle.map(|cell| Core {
            from: cell,
            to: cell,
            since: 0,
        });
        self.offers = super::Offers::new(self.tick);
        // Those who are to be killed are there from the start, and shielded until their turn.
        let layout = self.layout.clone();
        for task in layout.key.iter().flatten() {
            let (kind, lift) = match task.job {
                Job::Keyholder => (FoeKind::Trooper, 0.0),
                Job::Emitter => (FoeKind::Emitter, 1.2),
                Job::Boss => (FoeKind::Warden, 0.0),
                _ => continue,
            };
            let slot = task
                .site
                .and_then(|(point, up)| self.add_foe(kind, (point + up * lift, up)));
            slot.into_iter().for_each(|slot| self.mark(slot, task.job));
        }
        self.begin_stage();
    }

    fn begin_stage(&mut self) {
        let layout = self.layout.clone();
        let Some(stage) = layout.key.get(usize::from(self.board.stage.0)) else {
            self.board
                .fixtures
                .exit
                .send(1.0, self.tick, tuning::GATE_TIME);
            return self.notices.push(Notice::Unlocked);
        };
        for (place, task) in stage.iter().enumerate() {
            let foe = self.unshield(task.job);
            self.board.tasks.insert(place, Task { foe, ..*task });
            match task.job {
                Job::Boss => self.boss = Some(super::Boss::new(&mut self.dice)),
                Job::SpinUp => self.call_wave(),
                _ => {}
            }
        }
    }

    /// Counts one toward each task that `fits`.
    pub(super) fn count(&mut self, fits: impl Fn(&Task) -> bool) {
        self.board
            .tasks
            .iter_mut()
            .filter(|task| fits(task))
            .for_each(|task| task.done += 1);
        for Task { job, seconds, .. } in
            self.board.tasks.extract_if(.., |task| task.done >= task.of)
        {
            self.board.deadline += ticks(seconds.into());
            self.notices.push(Notice::Done { job, seconds });
        }
    }

    pub(super) fn notice_moves(&mut self, events: &[(PlayerId, Event)]) {
        for &(player, event) in events {
            match event {
                Event::PowerUsed { .. } => self.give_away(player),
                Event::Rolled { .. } => self.count(|task| task.job == Job::Roll),
                _ => {}
            }
        }
    }

    fn has(&self, job: Job) -> bool {
        self.board.tasks.iter().any(|task| task.job == job)
    }

    pub(super) fn can_switch(&self, member: &Member) -> bool {
        let chamber = &self.layout.chamber;
        self.has(Job::Core)
            && chamber.contains(member.middle())
            && member.character.ground.is_some()
            && self
                .board
                .core
                .is_some_and(|core| self.tick >= core.rests_at(chamber))
    }

    pub(super) fn switch_field(&mut self, aim: Vec3) {
        let way = Way::nearest(self.layout.chamber.pose.rotation.conjugate() * aim);
        let (Some(puzzle), Some(core)) = (&self.layout.puzzle, &mut self.board.core) else {
            return;
        };
        let since = self.tick + SWITCH_DELAY;
        *core = Core {
            from: core.to,
            to: puzzle.slide(core.to, way),
            since,
        };
        self.board
            .fixtures
            .schedule(Pull::Switch(way), self.tick, (since, u64::MAX));
    }

    fn work_puzzle(&mut self, is_attended: bool) {
        let (Some(puzzle), Some(core)) = (&self.layout.puzzle, self.board.core) else {
            return;
        };
        let is_resting = self.tick >= core.rests_at(&self.layout.chamber);
        let is_home = is_resting && core.to == puzzle.socket;
        // Left on, the field could blow whoever comes back out of the door again.
        if is_resting && (is_home || !is_attended) && self.board.fixtures.pull != Pull::Off {
            self.board.fixtures.schedule(
                Pull::Off,
                self.tick,
                (self.tick + SWITCH_DELAY, u64::MAX),
            );
        }
        self.count(|task| task.job == Job::Core && is_home);
    }

    pub(super) fn advance_key(&mut self) {
        let chamber = self.layout.chamber;
        let is_attended = self
            .at_large()
            .any(|(_, member)| chamber.contains(member.middle()));
        self.work_puzzle(is_attended);
        if is_attended && self.tick.is_multiple_of(ticks(1.0)) {
            self.count(|task| task.job == Job::SpinUp);
        }
        if self.contract.purpose == Purpose::Lesson {
            self.teach();
        }
        let is_stage_done = !self.board.tasks.iter().any(Task::is_key);
        if is_stage_done && !self.board.is_unlocked() && !self.is_closing() {
            self.board.stage.0 += 1;
            self.begin_stage();
        }
    }

    fn teach(&mut self) {
        let crew = Vec::from_iter(self.at_large().map(|(_, member)| member.middle()));
        let is_at = |task: &Task, reach: f32| {
            task.site
                .is_some_and(|(point, _)| crew.iter().any(|one| one.distance(point) < reach))
        };
        let is_quiet = self.board.alarms.is_empty();
        let is_forced = !self.loot.iter().any(|piece| {
            piece.loot.kind == super::LootKind::Strongbox
                && piece.loot.whereabouts == super::Whereabouts::Lying
        });
        self.count(|task| match task.job {
            Job::Walk => is_at(task, BEACON.0),
            Job::Fall => is_at(task, BEACON.1),
            // A pupil who has run ahead is not left with a step that cannot be done.
            Job::Crack => is_forced,
            Job::Silence => is_quiet,
            _ => false,
        });
    }
}
