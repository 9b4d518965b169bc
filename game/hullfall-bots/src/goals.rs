//! Goal selection inside a sphere. The first rule that applies wins:
//!
//! 1. Revive a teammate who is down.
//! 2. Leave, if the exit is unlocked and it is time to.
//! 3. While the exit is locked, do the key objective, and pick up salvage on the way.
//! 4. Silence an alarm, if too many are sounding.
//! 5. Go to the nearest loot or errand that suits the bot's temper.
//! 6. Leave.

use anydown::glam::Vec3;
use hullfall_sim::heist::{
    Condition, GameMode, Loot, LootKind, LootState, Site, Task, TaskKind, body_center,
};
use hullfall_sim::tuning::DT;

use crate::Temper;
use crate::situation::Situation;

/// A careful bot leaves after this many minutes in a sphere.
const CAREFUL_MAX_MINUTES: f64 = 6.5;
/// A careful bot leaves when it would reach the exit with fewer seconds than this on the clock.
const CAREFUL_SPARE_SECONDS: f32 = 60.0;
/// A careful bot leaves when its health is below this.
const CAREFUL_MIN_HEALTH: f32 = 55.0;
/// A greedy bot leaves after this many minutes in a sphere.
const GREEDY_MAX_MINUTES: f64 = 15.0;
/// A greedy bot leaves when its health is below this, if it is rich.
const GREEDY_MIN_HEALTH: f32 = 40.0;
/// A greedy bot is rich when it has pocketed more credits than this.
const GREEDY_RICH_CREDITS: u32 = 400;
/// The speed, in metres a second, at which a bot expects to get to the exit.
const ESCAPE_SPEED: f32 = 22.0;
/// The most alarms that a bot leaves sounding.
const MAX_ALARMS: usize = 1;
/// A bot with something better to do goes this many metres for salvage.
const SALVAGE_DETOUR: f32 = 14.0;
/// A greedy bot goes this many metres for a relic.
const RELIC_DETOUR: f32 = 120.0;
/// A greedy bot goes for a relic only in this many last seconds of the clock.
const RELIC_SECONDS_LEFT: f32 = 75.0;
/// A bot revives a teammate only with more seconds than this on the clock.
const REVIVE_SECONDS_LEFT: f32 = 20.0;
/// A destination is this many metres above its site, so that it is not inside the ground.
const SITE_CLEARANCE: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// Go to this point.
    GoTo(Vec3),
    /// Go to this point, and hold Use.
    Interact(Vec3),
    /// Go to this point of the chamber, and then stay in the chamber for this task.
    HoldChamber(Vec3, TaskKind),
    /// Jump, and roll out of the landing.
    Roll,
    /// Go out through the exit.
    Leave,
}

impl Goal {
    pub(crate) fn destination(&self) -> Option<Vec3> {
        match *self {
            Self::GoTo(point) | Self::Interact(point) | Self::HoldChamber(point, _) => Some(point),
            Self::Roll | Self::Leave => None,
        }
    }
}

/// Returns the point to navigate to in order to reach `site`.
pub(crate) fn site_destination(site: Site) -> Vec3 {
    site.above(SITE_CLEARANCE)
}

/// The inputs to one choice of goal.
pub(crate) struct GoalSelector<'a> {
    pub(crate) situation: &'a Situation<'a>,
    pub(crate) temper: Temper,
    /// The destination that the bot was already heading for.
    pub(crate) current_destination: Option<Vec3>,
    /// Whether the bot has already decided to leave.
    pub(crate) is_leaving: bool,
    /// Says whether the bot has given up on a goal. It never gives up on the key objective.
    pub(crate) is_abandoned: &'a dyn Fn(&Goal) -> bool,
}

impl GoalSelector<'_> {
    pub(crate) fn select(&self) -> Option<Goal> {
        let status = &self.situation.heist.status;
        if let Some(goal) = self.revive_goal() {
            return Some(goal);
        }
        if !status.is_unlocked() {
            return self.goal_while_locked();
        }
        if self.is_leaving || self.is_time_to_leave() {
            return Some(Goal::Leave);
        }
        if status.alarms.len() > MAX_ALARMS {
            let alarms = status.alarms.iter();
            return self.nearest(alarms.map(|alarm| Goal::Interact(alarm.site.position)));
        }
        Some(self.optional_goal().unwrap_or(Goal::Leave))
    }

    /// Returns the distance to `point`. The current destination counts as zero, so that the bot
    /// keeps to it even if the route there leads away at first.
    fn distance(&self, point: Vec3) -> f32 {
        if self.current_destination == Some(point) {
            0.0
        } else {
            point.distance(self.situation.character.position)
        }
    }

    fn nearest(&self, goals: impl Iterator<Item = Goal>) -> Option<Goal> {
        let distance = |goal: &Goal| goal.destination().map_or(0.0, |point| self.distance(point));
        goals.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn revive_goal(&self) -> Option<Goal> {
        let status = &self.situation.heist.status;
        if self.situation.tick_after(REVIVE_SECONDS_LEFT) >= status.deadline {
            return None;
        }
        let downed = self.situation.teammates.iter().filter(|teammate| {
            status
                .player(teammate.id)
                .is_some_and(|player| matches!(player.condition, Condition::Down(_)))
        });
        self.nearest(downed.map(|teammate| Goal::Interact(body_center(&teammate.actor.character))))
    }

    fn goal_while_locked(&self) -> Option<Goal> {
        let tasks = self.situation.heist.status.tasks.iter();
        let key_tasks = tasks.filter(|task| task.is_key());
        let key_goal = self.nearest(key_tasks.filter_map(|task| self.task_goal(task)));
        if matches!(key_goal, Some(Goal::HoldChamber(..))) || self.situation.mode != GameMode::Heist
        {
            return key_goal;
        }
        let salvage = self
            .loot_goals(|loot| {
                loot.kind == LootKind::Salvage && self.distance(loot.position) < SALVAGE_DETOUR
            })
            .filter(|goal| !(self.is_abandoned)(goal));
        self.nearest(salvage).or(key_goal)
    }

    /// Returns the nearest loot or errand that the bot wants, unless its hands are full.
    fn optional_goal(&self) -> Option<Goal> {
        if self.situation.is_carrying_relic() {
            return None;
        }
        let mut goals: Vec<Goal> = self.loot_goals(|loot| self.wants(loot)).collect();
        if self.temper == Temper::Greedy {
            let tasks = self.situation.heist.status.tasks.iter();
            goals.extend(tasks.filter_map(|task| self.task_goal(task)));
        }
        goals.retain(|goal| !(self.is_abandoned)(goal));
        self.nearest(goals.into_iter())
    }

    fn wants(&self, loot: &Loot) -> bool {
        let is_greedy = self.temper == Temper::Greedy;
        let distance = self.distance(loot.position);
        let is_nearly_over =
            self.situation.tick_after(RELIC_SECONDS_LEFT) > self.situation.heist.status.deadline;
        match loot.kind {
            LootKind::Salvage => !is_greedy || distance < SALVAGE_DETOUR,
            LootKind::Strongbox => is_greedy,
            LootKind::Relic => is_greedy && is_nearly_over && distance < RELIC_DETOUR,
            LootKind::Cache => false,
        }
    }

    /// Returns a goal for each piece of loot that can be taken and `is_wanted`.
    fn loot_goals(&self, is_wanted: impl Fn(&Loot) -> bool) -> impl Iterator<Item = Goal> {
        let all_loot = self.situation.heist.loot.values();
        all_loot
            .filter(move |loot| loot.state == LootState::Lying && is_wanted(loot))
            .map(|loot| match loot.kind {
                LootKind::Salvage => Goal::GoTo(loot.position),
                _ => Goal::Interact(loot.position),
            })
    }

    fn task_goal(&self, task: &Task) -> Option<Goal> {
        let site = task.site.map(site_destination);
        Some(match task.kind {
            TaskKind::Roll => Goal::Roll,
            TaskKind::Silence => {
                let alarm = self.situation.heist.status.alarms.first()?;
                Goal::Interact(alarm.site.position)
            }
            TaskKind::Boss | TaskKind::Core | TaskKind::SpinUp => {
                Goal::HoldChamber(site?, task.kind)
            }
            TaskKind::Keyholder | TaskKind::Bounty => {
                let enemy = task.enemy_slot.and_then(|slot| self.situation.enemy(slot));
                Goal::GoTo(enemy.map(|enemy| enemy.position).or(site)?)
            }
            TaskKind::Emitter | TaskKind::Walk | TaskKind::Fall | TaskKind::Salvage => {
                Goal::GoTo(site?)
            }
            _ => Goal::Interact(site?),
        })
    }

    fn is_time_to_leave(&self) -> bool {
        let situation = self.situation;
        match situation.mode {
            GameMode::Drill(1..) => return false,
            GameMode::Drill(0) | GameMode::Tutorial => return true,
            GameMode::Heist => {}
        }
        let status = &situation.heist.status;
        let minutes_inside = situation.tick.saturating_sub(status.start_tick) as f64 * DT / 60.0;
        let seconds_left = (status.deadline as f64 - situation.tick as f64) as f32 * DT as f32;
        let seconds_to_exit =
            self.distance(situation.layout.exit.closed_pose.position) / ESCAPE_SPEED;
        let spare_seconds = seconds_left - seconds_to_exit;
        let health = situation.character.health;
        match self.temper {
            Temper::Careful => {
                minutes_inside > CAREFUL_MAX_MINUTES
                    || spare_seconds < CAREFUL_SPARE_SECONDS
                    || health < CAREFUL_MIN_HEALTH
            }
            Temper::Greedy => {
                let is_rich = situation.heist.inventory.pocketed > GREEDY_RICH_CREDITS;
                minutes_inside > GREEDY_MAX_MINUTES
                    || spare_seconds < 0.0
                    || (health < GREEDY_MIN_HEALTH && is_rich)
            }
        }
    }
}
