//! Objectives that buy time: errands, which are small and always on offer, and dares, which are rare.

use anydown::glam::Vec3;
use rand::RngExt;

use super::layout::site;
use super::{FoeKind, Heist, Job, LootKind, Notice, Purpose, Task, Whereabouts, dice};
use crate::tuning::{self, ticks};

/// Metres from the crew between which a terminal is offered, and the least to a dare.
const TERMINAL_DISTANCE: (f32, f32) = (40.0, 260.0);
const DARE_DISTANCE: f32 = 160.0;

/// The ticks from which the next of each may be offered.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(super) struct Offers {
    errand: u64,
    dare: u64,
}

impl Offers {
    pub(super) fn new(tick: u64) -> Self {
        Self {
            errand: tick + ticks(tuning::ERRAND_GAP * 2.0),
            dare: tick + ticks(tuning::DARE_GAP.0),
        }
    }
}

impl Heist {
    pub(super) fn offer_errands(&mut self) {
        let tick = self.tick;
        let lapsed = Vec::from_iter(
            self.board
                .tasks
                .extract_if(.., |task| task.until.is_some_and(|until| tick >= until)),
        );
        lapsed
            .iter()
            .filter_map(|task| task.foe)
            .for_each(|slot| self.unmark(slot));
        if self.is_closing() || self.contract.purpose == Purpose::Lesson {
            return;
        }
        let standing = |seconds: u8| {
            self.board
                .tasks
                .iter()
                .filter(|task| task.seconds == seconds)
                .count()
        };
        let (errands, dares) = (standing(tuning::ERRANDS.1), standing(tuning::DARE.0));
        if errands >= tuning::ERRANDS.0 {
            self.offers.errand = tick + ticks(tuning::ERRAND_GAP);
        }
        if dares > 0 {
            self.offers.dare = tick + ticks(tuning::DARE_GAP.1);
        }
        let Some(here) = self.at_large().map(|(_, member)| member.middle()).next() else {
            return;
        };
        let (task, seconds, life) = if tick >= self.offers.errand {
            self.offers.errand = tick + ticks(tuning::ERRAND_GAP);
            (self.errand(here), tuning::ERRANDS.1, tuning::ERRANDS.2)
        } else if tick >= self.offers.dare {
            self.offers.dare = tick + ticks(tuning::ERRAND_GAP);
            (self.dare(here), tuning::DARE.0, tuning::DARE.1)
        } else {
            return;
        };
        if let Some(task) = task {
            self.board.tasks.push(Task {
                seconds,
                until: Some(tick + ticks(life)),
                ..task
            });
            if seconds == tuning::DARE.0 {
                self.offers.dare = tick + ticks(tuning::DARE_GAP.1);
            }
            self.notices.push(Notice::Offered {
                job: task.job,
                seconds,
            });
        }
    }

    /// Guards' posts outside the key place, at these distances from `here`.
    fn posts(&self, here: Vec3, (near, far): (f32, f32)) -> Vec<(Vec3, Vec3)> {
        let sockets = self.layout.places[1..]
            .iter()
            .flat_map(|place| &place.sockets);
        let posts = sockets
            .filter(|socket| socket.tag == "enemy" && socket.text != "lurker")
            .map(site);
        posts
            .filter(|(point, _)| (near..far).contains(&point.distance(here)))
            .collect()
    }

    fn errand(&mut self, here: Vec3) -> Option<Task> {
        let posts = self.posts(here, TERMINAL_DISTANCE);
        let terminal = dice::pick(&mut self.dice, posts);
        let counted = [(Job::Cull, 6), (Job::AirKills, 2), (Job::Salvage, 3)];
        let counted = counted.map(|(job, of)| Task {
            of,
            ..Task::new(job, None)
        });
        let all = counted
            .into_iter()
            .chain(terminal.map(|site| Task::new(Job::Terminal, Some(site))));
        dice::pick(
            &mut self.dice,
            all.filter(|task| self.board.tasks.iter().all(|other| other.job != task.job)),
        )
    }

    fn dare(&mut self, here: Vec3) -> Option<Task> {
        let caches = self.loot().filter(|loot| {
            (loot.kind, loot.whereabouts) == (LootKind::Cache, Whereabouts::Lying)
                && loot.position.distance(here) > DARE_DISTANCE
        });
        let caches = Vec::from_iter(caches.map(|loot| (loot.position, loot.up)));
        if let Some(site) = dice::pick(&mut self.dice, caches).filter(|_| self.dice.random()) {
            return Some(Task::new(Job::Cache, Some(site)));
        }
        let mut posts = self.posts(here, (DARE_DISTANCE, f32::INFINITY));
        posts.retain(|(point, _)| {
            self.at_large()
                .all(|(_, one)| one.middle().distance(*point) > DARE_DISTANCE)
        });
        let post = dice::pick(&mut self.dice, posts)?;
        let slot = self.add_foe(FoeKind::Heavy, post)?;
        self.mark(slot, Job::Bounty);
        Some(Task {
            foe: self.unshield(Job::Bounty),
            ..Task::new(Job::Bounty, Some(post))
        })
    }
}
