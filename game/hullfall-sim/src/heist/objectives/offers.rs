//! The optional tasks that add time to the clock. Errands are small and always on offer. Dares are
//! rare, far away and worth much more.

use std::ops::Range;

use anydown::glam::Vec3;
use rand::RngExt;
use serde::Serialize;

use super::{Task, TaskKind};
use crate::heist::{EnemyKind, GameMode, Heist, HeistEvent, LootKind, Site, random};
use crate::tuning::{self, ticks};

/// Seconds from the start of a raid to its first errand.
const FIRST_ERRAND_DELAY: f32 = tuning::ERRAND_INTERVAL * 2.0;
/// Seconds until the next attempt to offer a dare, when none could be found.
const DARE_RETRY_DELAY: f32 = tuning::ERRAND_INTERVAL;
/// The range of distances from the crew, in metres, at which a terminal is offered.
const TERMINAL_DISTANCE: Range<f32> = 40.0..260.0;
/// The least distance from the crew, in metres, at which a dare is offered.
const MIN_DARE_DISTANCE: f32 = 160.0;
/// The kills that an errand asks for.
const CULL_KILLS: u8 = 6;
/// The kills that an errand asks for when they must be made while falling.
const AIR_KILLS: u8 = 2;
/// The pieces of salvage that an errand asks for.
const SALVAGE_PIECES: u8 = 3;

/// The first ticks at which the next errand and the next dare may be offered.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct OfferTimers {
    next_errand_tick: u64,
    next_dare_tick: u64,
}

impl OfferTimers {
    /// Returns the timers of a raid that starts at `tick`.
    pub(crate) fn new(tick: u64) -> Self {
        Self {
            next_errand_tick: tick + ticks(FIRST_ERRAND_DELAY),
            next_dare_tick: tick + ticks(tuning::FIRST_DARE_DELAY),
        }
    }
}

impl Heist {
    /// Removes the tasks that have expired, and offers an errand or a dare if one is due.
    pub(crate) fn update_offers(&mut self) {
        self.expire_tasks();
        if self.is_time_up() || self.config.mode == GameMode::Tutorial {
            return;
        }
        let tick = self.tick;
        // A timer starts to run only when there is room for another offer of its kind.
        if self.offer_count(tuning::ERRAND_REWARD) >= tuning::MAX_ERRANDS {
            self.offer_timers.next_errand_tick = tick + ticks(tuning::ERRAND_INTERVAL);
        }
        if self.offer_count(tuning::DARE_REWARD) > 0 {
            self.offer_timers.next_dare_tick = tick + ticks(tuning::DARE_INTERVAL);
        }
        let Some(crew_position) = self.crew.active_centers().next() else {
            return;
        };
        if tick >= self.offer_timers.next_errand_tick {
            self.offer_timers.next_errand_tick = tick + ticks(tuning::ERRAND_INTERVAL);
            if let Some(task) = self.choose_errand(crew_position) {
                self.offer(task, tuning::ERRAND_REWARD, tuning::ERRAND_LIFETIME);
            }
        } else if tick >= self.offer_timers.next_dare_tick {
            self.offer_timers.next_dare_tick = tick + ticks(DARE_RETRY_DELAY);
            if let Some(task) = self.choose_dare(crew_position) {
                self.offer(task, tuning::DARE_REWARD, tuning::DARE_LIFETIME);
                self.offer_timers.next_dare_tick = tick + ticks(tuning::DARE_INTERVAL);
            }
        }
    }

    fn expire_tasks(&mut self) {
        let tick = self.tick;
        let has_expired = |task: &mut Task| task.expiry_tick.is_some_and(|expiry| tick >= expiry);
        for task in self.status.tasks.extract_if(.., has_expired) {
            if let Some(slot) = task.enemy_slot {
                self.enemies.unmark(slot);
            }
        }
    }

    /// Returns the number of tasks with this reward, which is what tells errands and dares apart.
    fn offer_count(&self, reward_seconds: u8) -> usize {
        let tasks = self.status.tasks.iter();
        tasks
            .filter(|task| task.reward_seconds == reward_seconds)
            .count()
    }

    /// Lists `task` for `lifetime` seconds.
    fn offer(&mut self, task: Task, reward_seconds: u8, lifetime: f32) {
        self.status.tasks.push(Task {
            reward_seconds,
            expiry_tick: Some(self.tick + ticks(lifetime)),
            ..task
        });
        self.events.push(HeistEvent::TaskOffered {
            kind: task.kind,
            seconds: reward_seconds,
        });
    }

    /// Returns the guards' posts outside the key place whose distance from `origin` is in `distances`.
    fn posts_within(&self, origin: Vec3, distances: Range<f32>) -> Vec<Site> {
        self.layout
            .other_places()
            .iter()
            .flat_map(|place| &place.sockets)
            .filter(|socket| socket.tag == "enemy" && socket.text != "lurker")
            .map(Site::of_socket)
            .filter(|post| distances.contains(&post.position.distance(origin)))
            .collect()
    }

    /// Picks an errand of a kind that is not on offer already.
    fn choose_errand(&mut self, crew_position: Vec3) -> Option<Task> {
        let mut errands = vec![
            Task::new(TaskKind::Cull, None).with_steps(CULL_KILLS),
            Task::new(TaskKind::AirKills, None).with_steps(AIR_KILLS),
            Task::new(TaskKind::Salvage, None).with_steps(SALVAGE_PIECES),
        ];
        let posts = self.posts_within(crew_position, TERMINAL_DISTANCE);
        if let Some(site) = random::choose(&mut self.rng, posts) {
            errands.push(Task::new(TaskKind::Terminal, Some(site)));
        }
        errands.retain(|errand| !self.has_task(errand.kind));
        random::choose(&mut self.rng, errands)
    }

    /// Picks a distant cache half of the time, and otherwise spawns a bounty.
    fn choose_dare(&mut self, crew_position: Vec3) -> Option<Task> {
        let caches: Vec<Site> = self
            .loot()
            .filter(|loot| loot.is_available(LootKind::Cache))
            .filter(|loot| loot.position.distance(crew_position) > MIN_DARE_DISTANCE)
            .map(|loot| loot.site())
            .collect();
        if let Some(site) = random::choose(&mut self.rng, caches)
            && self.rng.random()
        {
            return Some(Task::new(TaskKind::Cache, Some(site)));
        }
        self.spawn_bounty(crew_position)
    }

    /// Spawns a marked heavy far from every player, and returns the task of killing it.
    fn spawn_bounty(&mut self, crew_position: Vec3) -> Option<Task> {
        let mut posts = self.posts_within(crew_position, MIN_DARE_DISTANCE..f32::INFINITY);
        posts.retain(|post| {
            let mut centers = self.crew.active_centers();
            centers.all(|center| center.distance(post.position) > MIN_DARE_DISTANCE)
        });
        let post = random::choose(&mut self.rng, posts)?;
        self.spawn_marked_enemy(EnemyKind::Heavy, post, TaskKind::Bounty)?;
        Some(Task {
            enemy_slot: self.enemies.unshield_next(TaskKind::Bounty),
            ..Task::new(TaskKind::Bounty, Some(post))
        })
    }
}
