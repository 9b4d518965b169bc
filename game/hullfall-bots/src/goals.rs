//! What a bot does next in a sphere.

use anydown::Level;
use anydown::glam::Vec3;
use anydown::motion::Character;
use hullfall_sim::heist::{
    Condition, Job, Layout, Loot, LootKind, Purpose, Sighting, Task, Whereabouts, middle,
};
use hullfall_sim::tuning::{self, DT};

use super::Temper;
use crate::{Figure, Outlook};

/// Minutes after which a careful bot leaves once it can, and a greedy one.
const STAY: (f64, f64) = (6.5, 15.0);
/// Health under which a careful one leaves at once, and a greedy one that has this many credits on it.
const NERVE: (f32, f32, u32) = (55.0, 40.0, 400);
/// Alarms that a greedy one leaves sounding.
const ALARMS: usize = 1;
/// Metres a second at which it reckons to reach the exit, and seconds that a careful one keeps in hand.
const ESCAPE: (f32, f32) = (22.0, 60.0);
/// Metres out of its way that it goes for salvage while the gate is locked, and for a relic as it leaves.
const DETOUR: (f32, f32) = (14.0, 120.0);

/// All that a bot knows in a tick.
pub(super) struct Situation<'a> {
    pub(super) tick: u64,
    pub(super) purpose: Purpose,
    pub(super) level: &'a Level,
    pub(super) layout: &'a Layout,
    pub(super) outlook: &'a Outlook,
    pub(super) character: &'a Character,
    /// Itself first.
    pub(super) figures: &'a [Figure],
    /// What it is doing.
    pub(super) plan: Option<Plan>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Plan {
    Go(Vec3),
    /// Go there, and hold Use.
    Work(Vec3),
    /// Go to this point of the chamber, and then stay in the chamber for this job.
    Attend(Vec3, Job),
    Roll,
    Leave,
}

impl Situation<'_> {
    pub(super) fn time(&self) -> f64 {
        self.tick as f64 * DT
    }

    pub(super) fn foe(&self, slot: u16) -> Option<&Sighting> {
        self.outlook
            .foes
            .iter()
            .find(|(known, _)| *known == slot)
            .map(|(_, foe)| foe)
    }

    /// None to where it is already going, since the way there may lead away at first.
    fn distance(&self, point: Vec3) -> f32 {
        if self.plan.and_then(|plan| plan.point()) == Some(point) {
            0.0
        } else {
            point.distance(self.character.position)
        }
    }

    fn nearest(&self, plans: impl Iterator<Item = Plan>) -> Option<Plan> {
        let farness = |plan: &Plan| plan.point().map_or(0.0, |point| self.distance(point));
        plans.min_by(|a, b| farness(a).total_cmp(&farness(b)))
    }

    fn loot(&self, fits: impl Fn(&Loot) -> bool) -> impl Iterator<Item = Plan> {
        let lying = self
            .outlook
            .loot
            .values()
            .filter(move |loot| loot.whereabouts == Whereabouts::Lying && fits(loot));
        lying.map(|loot| match loot.kind {
            LootKind::Salvage => Plan::Go(loot.position),
            _ => Plan::Work(loot.position),
        })
    }

    fn for_task(&self, task: &Task) -> Option<Plan> {
        let site = task.site.map(|(point, up)| point + up * 0.03);
        Some(match task.job {
            Job::Roll => Plan::Roll,
            Job::Silence => Plan::Work(self.outlook.board.alarms.first()?.site.0),
            Job::Boss | Job::Core | Job::SpinUp => Plan::Attend(site?, task.job),
            Job::Keyholder | Job::Bounty => Plan::Go(
                task.foe
                    .and_then(|slot| self.foe(slot))
                    .map(|foe| foe.position)
                    .or(site)?,
            ),
            Job::Emitter | Job::Walk | Job::Fall | Job::Salvage => Plan::Go(site?),
            _ => Plan::Work(site?),
        })
    }

    fn is_time_to_leave(&self, temper: Temper) -> bool {
        let board = &self.outlook.board;
        let minutes = self.tick.saturating_sub(board.began) as f64 * DT / 60.0;
        let spare = (board.deadline as f64 - self.tick as f64) as f32 * DT as f32
            - self.distance(self.layout.gates[1].shut.position) / ESCAPE.0;
        match (self.purpose, temper) {
            (Purpose::Drill(1..), _) => false,
            (Purpose::Drill(0) | Purpose::Lesson, _) => true,
            (_, Temper::Careful) => {
                minutes > STAY.0 || spare < ESCAPE.1 || self.character.health < NERVE.0
            }
            (_, Temper::Greedy) => {
                minutes > STAY.1
                    || spare < 0.0
                    || (self.character.health < NERVE.1 && self.outlook.pack.pocketed > NERVE.2)
            }
        }
    }

    /// `is_open` says whether a plan that is not needed for the gate may still be tried.
    pub(super) fn plan(
        &self,
        temper: Temper,
        was_leaving: bool,
        is_open: impl Fn(&Plan) -> bool,
    ) -> Option<Plan> {
        let (board, is_greedy) = (&self.outlook.board, temper == Temper::Greedy);
        let is_leaving = board.is_unlocked() && (was_leaving || self.is_time_to_leave(temper));
        let fallen = self.figures[1..].iter().filter(|figure| {
            board
                .standing(figure.id)
                .is_some_and(|one| matches!(one.condition, Condition::Down(_)))
        });
        let has_time = self.tick + tuning::ticks(20.0) < board.deadline;
        let rescue = fallen
            .map(|figure| Plan::Work(middle(&figure.actor.character)))
            .filter(|_| has_time);
        if let Some(plan) = self.nearest(rescue) {
            return Some(plan);
        }
        if is_leaving {
            return Some(Plan::Leave);
        }
        let key = self.nearest(
            board
                .tasks
                .iter()
                .filter(|task| task.is_key())
                .filter_map(|task| self.for_task(task)),
        );
        if !board.is_unlocked() {
            let is_handy = |loot: &Loot| {
                loot.kind == LootKind::Salvage && self.distance(loot.position) < DETOUR.0
            };
            let is_busy = matches!(key, Some(Plan::Attend(..))) || self.purpose != Purpose::Heist;
            return self
                .nearest(self.loot(is_handy).filter(|plan| is_open(plan) && !is_busy))
                .or(key);
        }
        if board.alarms.len() > ALARMS {
            return self.nearest(board.alarms.iter().map(|alarm| Plan::Work(alarm.site.0)));
        }
        let is_last_call = self.tick + tuning::ticks(75.0) > board.deadline
            && self.outlook.pack.carrying.is_none();
        let is_wanted = |loot: &Loot| match loot.kind {
            LootKind::Salvage => !is_greedy || self.distance(loot.position) < DETOUR.0,
            LootKind::Strongbox => is_greedy,
            LootKind::Relic => is_greedy && is_last_call && self.distance(loot.position) < DETOUR.1,
            LootKind::Cache => false,
        };
        let errands = board
            .tasks
            .iter()
            .filter(|_| is_greedy)
            .filter_map(|task| self.for_task(task));
        let plan = self.nearest(self.loot(is_wanted).chain(errands).filter(is_open));
        plan.filter(|_| self.outlook.pack.carrying.is_none())
            .or(Some(Plan::Leave))
    }
}

impl Plan {
    pub(super) fn point(&self) -> Option<Vec3> {
        match *self {
            Self::Go(point) | Self::Work(point) | Self::Attend(point, _) => Some(point),
            Self::Roll | Self::Leave => None,
        }
    }
}
