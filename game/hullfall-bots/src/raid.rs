//! A bot inside a sphere. Each tick does this:
//!
//! 1. Twice a second, [selects a goal](crate::goals).
//! 2. Moves toward the goal with the toolkit's path follower, or by steering once it is in the
//!    chamber.
//! 3. Dodges a hard landing, unless the follower is there to do that.
//! 4. Strafes to face its [target](crate::targeting), and presses Use, Fire and Melee.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input, Stance};
use anydown::nav::Follower;
use hullfall_net::{Client, Controls, GameButton};
use hullfall_sim::Arena;
use hullfall_sim::heist::{
    EnemyKind, Interaction, LootKind, PendingNavData, TaskKind, body_center, strafe,
};
use hullfall_sim::tuning::{self, DT, ticks};

use crate::goals::{Goal, GoalSelector};
use crate::heist::sprint;
use crate::situation::Situation;
use crate::targeting::Targeting;
use crate::{Temper, is_about_to_land};

/// The number of ticks from one choice of goal to the next.
const REPLAN_INTERVAL: u64 = 30;
/// A goal that has not been reached after this many seconds is abandoned.
const GOAL_TIMEOUT: f32 = 55.0;
/// Two destinations within this many metres count as the same goal.
const SAME_GOAL_DISTANCE: f32 = 3.0;
/// The bot presses Use within this many metres of its destination.
const INTERACT_DISTANCE: f32 = tuning::USE_REACH * 1.5;
/// The number of ticks from one try at picking up a relic to the next.
const PICK_UP_INTERVAL: u64 = 30;
/// The bot picks up a relic only in this many last seconds of the clock.
const PICK_UP_SECONDS_LEFT: f32 = 80.0;
/// With nothing to aim at, the bot looks where it is going if it is faster than this, in metres a
/// second.
const MIN_LOOK_AHEAD_SPEED: f32 = 2.0;

/// The bot is in the chamber when its centre is this many metres inside the walls.
const CHAMBER_ENTRY_MARGIN: f32 = 0.25;
/// The rounding error, in metres, that is allowed in that test.
const CHAMBER_ENTRY_TOLERANCE: f32 = 0.01;
/// In the chamber, the bot steers to stay this many metres from the walls.
const CHAMBER_WALL_MARGIN: f32 = 3.0;
/// A steering vector that is no longer than this is ignored.
const STEERING_DEAD_ZONE: f32 = 0.3;
/// The radius, in metres, at which the bot circles the boss.
const BOSS_ORBIT_RADIUS: f32 = 14.0;
/// The weight of keeping to that radius, against a weight of 1 for circling.
const BOSS_ORBIT_STIFFNESS: f32 = 2.0;
/// The bot reverses its circling after this many seconds.
const BOSS_ORBIT_REVERSAL_TIME: f32 = 5.0;
/// The number of ticks from one move of the puzzle to the next.
const PUZZLE_MOVE_INTERVAL: u64 = 90;

#[derive(Clone, Copy, Debug)]
struct ActiveGoal {
    goal: Goal,
    /// The tick at which the bot first headed for this destination.
    start_tick: u64,
}

/// The state that lasts for one sphere.
#[derive(Debug, Default)]
struct RaidState {
    nav_data: Option<PendingNavData>,
    follower: Option<Follower>,
    active: Option<ActiveGoal>,
    is_leaving: bool,
    abandoned_destinations: Vec<Vec3>,
}

#[derive(Debug)]
pub(crate) struct Raider {
    temper: Temper,
    targeting: Targeting,
    pub(crate) look_direction: Option<Vec3>,
    raid: RaidState,
}

impl Raider {
    pub(crate) fn new(seed: u64, temper: Temper) -> Self {
        Self {
            temper,
            targeting: Targeting::new(seed),
            look_direction: None,
            raid: RaidState::default(),
        }
    }

    /// Forgets the last sphere.
    pub(crate) fn reset(&mut self) {
        self.raid = RaidState::default();
    }

    /// Returns the controls for the next tick.
    pub(crate) fn update(
        &mut self,
        client: &Client,
        arena: &Arena,
        situation: &Situation<'_>,
    ) -> Controls {
        if self.raid.nav_data.is_none() {
            self.raid.nav_data = arena.build_navigation(situation.heist.status.depth, true);
        }
        if situation.tick.is_multiple_of(REPLAN_INTERVAL) {
            self.raid.abandon_goal_if_overdue(situation.tick);
            self.raid.replan(situation, self.temper);
        }

        let goal = self.raid.goal();
        let mut puzzle_move = None;
        let mut input = match goal {
            Some(Goal::HoldChamber(_, task)) if is_in_chamber(situation) => {
                self.raid.follower = None;
                puzzle_move = next_puzzle_move(situation);
                steer_in_chamber(task, situation)
            }
            _ => self.raid.pursue_goal(situation).unwrap_or_default(),
        };
        if self.raid.should_dodge(client, situation) {
            input = input.press(Button::Dodge);
        }

        // A power or a move of the puzzle needs the aim, and so rules out attacking in this tick.
        let reserved_aim = puzzle_move.or(input.aim);
        let aim = self
            .targeting
            .update(situation)
            .filter(|_| !situation.is_carrying_relic());
        let target_direction = aim.map(|aim| aim.direction);
        if let Some(direction) = target_direction {
            input = strafe(input, direction, situation.character.up);
        }
        input.aim = reserved_aim.or(target_direction);
        self.look(target_direction.or(puzzle_move), situation);

        let mut controls = with_use_button(input.into(), goal, puzzle_move.is_some(), situation);
        if let Some(aim) = aim
            && reserved_aim.is_none()
        {
            controls = controls
                .with(GameButton::Fire, aim.should_fire, false)
                .with(GameButton::Melee, false, aim.should_melee);
        }
        controls
    }

    /// Looks along `aim`, or else where the bot is going.
    fn look(&mut self, aim: Option<Vec3>, situation: &Situation<'_>) {
        let velocity = situation.character.velocity;
        if aim.is_some() {
            self.look_direction = aim;
        } else if velocity.length() > MIN_LOOK_AHEAD_SPEED {
            self.look_direction = Some(velocity.normalize());
        }
    }
}

fn is_near(goal: &Goal, point: Vec3) -> bool {
    goal.destination()
        .is_some_and(|destination| destination.distance(point) < SAME_GOAL_DISTANCE)
}

impl RaidState {
    fn goal(&self) -> Option<Goal> {
        self.active.map(|active| active.goal)
    }

    fn abandon_goal_if_overdue(&mut self, tick: u64) {
        if let Some(active) = self.active
            && tick > active.start_tick + ticks(GOAL_TIMEOUT)
            && let Some(destination) = active.goal.destination()
        {
            self.abandoned_destinations.push(destination);
            self.active = None;
            self.follower = None;
        }
    }

    fn replan(&mut self, situation: &Situation<'_>, temper: Temper) {
        let abandoned = &self.abandoned_destinations;
        let selector = GoalSelector {
            situation,
            temper,
            current_destination: self.goal().and_then(|goal| goal.destination()),
            is_leaving: self.is_leaving,
            is_abandoned: &|goal| abandoned.iter().any(|&point| is_near(goal, point)),
        };
        let Some(goal) = selector.select() else {
            self.active = None;
            return;
        };
        self.is_leaving |= goal == Goal::Leave;
        let mut start_tick = situation.tick;
        if let Some(previous) = self.active
            && let Some(destination) = goal.destination()
            && is_near(&previous.goal, destination)
        {
            start_tick = previous.start_tick;
        }
        self.active = Some(ActiveGoal { goal, start_tick });
    }

    /// Returns the movement toward the goal, or `None` if there is no goal or no navigation data
    /// yet.
    fn pursue_goal(&mut self, situation: &Situation<'_>) -> Option<Input> {
        match self.goal()? {
            Goal::Roll => {
                let standing = sprint(situation.character.facing, situation).moving([0.0, 0.0]);
                Some(standing.press(Button::Jump))
            }
            Goal::Leave => {
                let outside = situation.layout.exit.wall_point(tuning::GATE_CLEARANCE);
                self.follow_path(outside, situation)
            }
            goal => self.follow_path(goal.destination()?, situation),
        }
    }

    fn follow_path(&mut self, destination: Vec3, situation: &Situation<'_>) -> Option<Input> {
        let nav_data = self.nav_data.as_ref()?.ready()?;
        let agent = nav_data.agent(EnemyKind::Trooper)?;
        let follower = self
            .follower
            .get_or_insert_with(|| Follower::new(agent, destination));
        follower.request.to = destination;
        // A teammate who is down may be the destination.
        let in_the_way: Vec<Vec3> = situation
            .teammates
            .iter()
            .map(|teammate| &teammate.actor.character)
            .filter(|character| character.stance != Stance::Ragdoll)
            .map(|character| character.position)
            .collect();
        Some(follower.input(
            &nav_data.navigation,
            situation.level,
            &situation.character,
            &situation.level.surroundings(situation.time(), DT),
            &in_the_way,
        ))
    }

    fn should_dodge(&self, client: &Client, situation: &Situation<'_>) -> bool {
        let min_speed = if self.goal() == Some(Goal::Roll) {
            0.0
        } else if self.follower.is_none() {
            tuning::player().safe_landing_speed
        } else {
            return false;
        };
        situation.character.timers.dodge_lockout == 0.0 && is_about_to_land(client, min_speed)
    }
}

fn is_in_chamber(situation: &Situation<'_>) -> bool {
    let center = body_center(&situation.character);
    let inside = situation
        .layout
        .chamber
        .clamp_inside(center, CHAMBER_ENTRY_MARGIN);
    inside.distance(center) < CHAMBER_ENTRY_TOLERANCE
}

/// Returns the movement that keeps away from the chamber's walls, and circles the boss if that is
/// the `task`.
fn steer_in_chamber(task: TaskKind, situation: &Situation<'_>) -> Input {
    let center = body_center(&situation.character);
    let away_from_walls = situation
        .layout
        .chamber
        .clamp_inside(center, CHAMBER_WALL_MARGIN)
        - center;
    let orbit = match task {
        TaskKind::Boss => orbit_boss(situation).unwrap_or_default(),
        _ => Vec3::ZERO,
    };
    let steering = (orbit + away_from_walls).reject_from(situation.character.up);
    let is_moving = steering.length() > STEERING_DEAD_ZONE;
    let input = Input::default()
        .heading(steering)
        .moving([0.0, f32::from(is_moving)]);
    situation.with_gravity_reset(input)
}

/// Returns the steering vector that circles the boss, if there is one.
fn orbit_boss(situation: &Situation<'_>) -> Option<Vec3> {
    let mut enemies = situation.heist.enemies.iter();
    let (_, boss) = enemies.find(|(_, enemy)| enemy.kind == EnemyKind::Warden)?;
    let (toward, distance) = (boss.position - situation.character.position).normalize_and_length();
    let reversals = situation.tick / ticks(BOSS_ORBIT_REVERSAL_TIME);
    let side = if reversals.is_multiple_of(2) {
        1.0
    } else {
        -1.0
    };
    let tangential = toward.cross(situation.character.up) * side;
    let radial = toward * (distance / BOSS_ORBIT_RADIUS - 1.0) * BOSS_ORBIT_STIFFNESS;
    Some(tangential + radial)
}

/// Returns the direction in which to switch the chamber's gravity, if a move of the puzzle is due.
fn next_puzzle_move(situation: &Situation<'_>) -> Option<Vec3> {
    let can_switch = situation.heist.inventory.prompt == Some(Interaction::Switch);
    if !can_switch || !situation.tick.is_multiple_of(PUZZLE_MOVE_INTERVAL) {
        return None;
    }
    let core = situation.heist.status.core?;
    let moves = situation.layout.puzzle.as_ref()?.solve(core.to)?;
    Some(situation.layout.chamber.pose.rotation * moves.first()?.vector())
}

/// Returns `controls` with Use held or pressed, as the prompt and the `goal` call for.
fn with_use_button(
    controls: Controls,
    goal: Option<Goal>,
    has_puzzle_move: bool,
    situation: &Situation<'_>,
) -> Controls {
    let is_at_goal = match goal {
        Some(Goal::Interact(point)) => {
            point.distance(situation.character.position) < INTERACT_DISTANCE
        }
        _ => false,
    };
    match situation.heist.inventory.prompt {
        Some(Interaction::Drop) | None => controls,
        Some(Interaction::Take(LootKind::Relic, _)) => {
            let should_pick_up = is_at_goal
                && situation.tick.is_multiple_of(PICK_UP_INTERVAL)
                && situation.tick_after(PICK_UP_SECONDS_LEFT) > situation.heist.status.deadline;
            controls.with(GameButton::Use, false, should_pick_up)
        }
        Some(_) => controls.with(GameButton::Use, is_at_goal, has_puzzle_move),
    }
}
