//! A bot in a heist: it turns its plan and its aim into controls.

use anydown::glam::Vec3;
use anydown::motion::{Button, Input};
use anydown::nav::Follower;
use hullfall_sim::heist::{
    Charting, Choice, Condition, FoeKind, Job, LootKind, Phase, Use, middle, strafing,
};
use hullfall_sim::tuning::{self, DT, ticks};

use super::gunnery::Gunnery;
use super::plans::{Plan, Situation};
use super::{DODGE_LEAD, Temper};
use crate::{Client, Controls, Frame, Hand};

/// Ticks between plans.
const PLAN_EVERY: u64 = 30;
/// Seconds after which something that it does not need is given up.
const PATIENCE: f32 = 55.0;
/// Metres within which two plans are for the same thing.
const SAME: f32 = 3.0;
/// Spheres after which a careful bot goes home.
const ENOUGH: usize = 2;
/// Metres that it keeps from the boss.
const BOSS_DISTANCE: f32 = 14.0;

#[derive(Debug)]
pub(super) struct Thief {
    temper: Temper,
    gunnery: Gunnery,
    pub(super) gaze: Option<Vec3>,
    raid: Raid,
}

/// What it forgets between spheres.
#[derive(Debug, Default)]
struct Raid {
    chart: Option<Charting>,
    follower: Option<Follower>,
    /// With the tick at which it was made.
    plan: Option<(Plan, u64)>,
    is_leaving: bool,
    given_up: Vec<Vec3>,
}

/// Runs along a bridge.
fn along(way: Vec3, now: &Situation<'_>) -> Input {
    let input = Input::default()
        .heading(way)
        .moving([0.0, 1.0])
        .hold(Button::Sprint);
    now.character
        .powers
        .active()
        .map_or(input, |_| input.press(Button::ResetGravity))
}

impl Thief {
    pub(super) fn new(seed: u64, temper: Temper) -> Self {
        Self {
            temper,
            gunnery: Gunnery::new(seed),
            gaze: None,
            raid: Raid::default(),
        }
    }

    pub(super) fn think(&mut self, client: &mut Client, frame: &Frame) -> Option<()> {
        let (arena, outlook) = (&frame.arena, frame.later.heist.as_ref()?);
        let (board, character) = (&outlook.board, client.predicted()?.0.character);
        let now = Situation {
            tick: (frame.later.time / DT).round() as u64,
            purpose: arena.contract()?.purpose,
            level: arena.level(),
            layout: arena.layout()?,
            outlook,
            character: &character,
            figures: &frame.later.figures,
            plan: self.raid.plan.map(|(plan, _)| plan),
        };
        let (standing, [entry, exit]) = (*board.standing(client.seat()?)?, now.layout.gates);
        let controls = match board.phase {
            Phase::Over(_) => Controls::default(),
            _ if standing.condition != Condition::Up => Controls::default(),
            _ if arena.zone() > board.depth => Controls::default(),
            _ if arena.zone() < board.depth || standing.is_out => {
                along(exit.shut.rotation * Vec3::NEG_Y, &now).into()
            }
            Phase::Muster => {
                self.raid = Raid::default();
                let goes_on = self.temper == Temper::Greedy || board.depth < ENOUGH;
                if standing.choice == Choice::Undecided && now.tick.is_multiple_of(PLAN_EVERY) {
                    client.choose(if goes_on { Choice::GoOn } else { Choice::Home });
                }
                Controls::default()
            }
            Phase::Raid if entry.beyond(character.position) > -2.0 => {
                along(entry.shut.rotation * Vec3::Y, &now).into()
            }
            Phase::Raid => {
                self.raid.chart = self
                    .raid
                    .chart
                    .take()
                    .or_else(|| arena.chart(board.depth, true));
                self.rob(client, &now)
            }
        };
        client.steer(controls);
        Some(())
    }

    fn replan(&mut self, now: &Situation<'_>) {
        let raid = &mut self.raid;
        if let Some(point) = raid
            .plan
            .filter(|&(_, since)| now.tick > since + ticks(PATIENCE))
            .and_then(|(plan, _)| plan.point())
        {
            raid.given_up.push(point);
            (raid.plan, raid.follower) = (None, None);
        }
        let is_near =
            |plan: &Plan, point: Vec3| plan.point().is_some_and(|own| own.distance(point) < SAME);
        let plan = now.plan(self.temper, raid.is_leaving, |plan| {
            raid.given_up.iter().all(|&point| !is_near(plan, point))
        });
        raid.is_leaving |= plan == Some(Plan::Leave);
        let since = raid.plan.filter(|(old, _)| {
            plan.and_then(|plan| plan.point())
                .is_some_and(|point| is_near(old, point))
        });
        raid.plan = plan.map(|plan| (plan, since.map_or(now.tick, |(_, since)| since)));
    }

    fn go(&mut self, goal: Vec3, now: &Situation<'_>) -> Option<Input> {
        let chart = self.raid.chart.as_ref()?.ready()?;
        let agent = chart.agent(FoeKind::Trooper)?;
        let follower = self
            .raid
            .follower
            .get_or_insert_with(|| Follower::new(agent, goal));
        follower.request.to = goal;
        Some(follower.input(
            &chart.navigation,
            now.level,
            now.character,
            &now.level.surroundings(now.time(), DT),
            &[],
        ))
    }

    /// What it does in the chamber. With a direction, it uses that way.
    fn attend(&mut self, job: Job, now: &Situation<'_>) -> (Input, Option<Vec3>) {
        let (board, chamber, here) = (
            &now.outlook.board,
            &now.layout.chamber,
            now.character.position,
        );
        self.raid.follower = None;
        let boss = now
            .outlook
            .foes
            .iter()
            .find(|(_, foe)| foe.kind == FoeKind::Warden && job == Job::Boss);
        let inward = chamber.confine(middle(now.character), 3.0) - middle(now.character);
        let round = boss.map_or(Vec3::ZERO, |(_, boss)| {
            let (toward, distance) = (boss.position - here).normalize_and_length();
            let side = if (now.tick / ticks(5.0)).is_multiple_of(2) {
                1.0
            } else {
                -1.0
            };
            toward.cross(now.character.up) * side + toward * (distance / BOSS_DISTANCE - 1.0) * 2.0
        });
        let way = (round + inward).reject_from(now.character.up);
        let input = Input::default()
            .heading(way)
            .moving([0.0, f32::from(way.length() > 0.3)]);
        let input = now
            .character
            .powers
            .active()
            .map_or(input, |_| input.press(Button::ResetGravity));
        let is_due =
            now.outlook.pack.prompt == Some(Use::Switch) && now.tick.is_multiple_of(PLAN_EVERY * 3);
        let switch = now
            .layout
            .puzzle
            .as_ref()
            .zip(board.core)
            .filter(|_| is_due)
            .and_then(|(puzzle, core)| {
                Some(chamber.pose.rotation * puzzle.solve(core.to)?.first()?.vector())
            });
        (input, switch)
    }

    fn rob(&mut self, client: &Client, now: &Situation<'_>) -> Controls {
        if now.tick.is_multiple_of(PLAN_EVERY) {
            self.replan(now);
        }
        let (character, plan) = (now.character, self.raid.plan.map(|(plan, _)| plan));
        let (mut input, switch) = match plan {
            Some(Plan::Attend(_, job))
                if now
                    .layout
                    .chamber
                    .confine(middle(character), 0.25)
                    .distance(middle(character))
                    < 0.01 =>
            {
                self.attend(job, now)
            }
            Some(Plan::Roll) => (
                along(character.facing, now)
                    .moving([0.0; 2])
                    .press(Button::Jump),
                None,
            ),
            Some(Plan::Leave) => (
                self.go(now.layout.gates[1].wall(tuning::CLEAR_OF_GATE), now)
                    .unwrap_or_default(),
                None,
            ),
            _ => (
                plan.and_then(|plan| self.go(plan.point()?, now))
                    .unwrap_or_default(),
                None,
            ),
        };
        let is_steering = input.aim.is_some() || switch.is_some();
        let safe = if plan == Some(Plan::Roll) {
            0.0
        } else {
            tuning::player().safe_landing_speed
        };
        let is_unguided = self.raid.follower.is_none() || plan == Some(Plan::Roll);
        if is_unguided
            && character.timers.dodge_lockout == 0.0
            && client
                .landing(DODGE_LEAD)
                .is_some_and(|landing| landing.speed > safe)
        {
            input = input.press(Button::Dodge);
        }
        let aim = self
            .gunnery
            .aim(now)
            .filter(|_| now.outlook.pack.carrying.is_none());
        let travel = (character.velocity.length() > 2.0).then(|| character.velocity.normalize());
        self.gaze = aim
            .as_ref()
            .map(|aim| aim.way)
            .or(switch)
            .or(travel)
            .or(self.gaze);
        input = aim
            .as_ref()
            .map_or(input, |aim| strafing(input, aim.way, character.up));
        input.aim = switch.or(input.aim).or(aim.as_ref().map(|aim| aim.way));

        let is_at_work = matches!(plan, Some(Plan::Work(point)) if point.distance(character.position) < tuning::REACH.0 * 1.5);
        let (uses, presses) = match now.outlook.pack.prompt {
            Some(Use::Take(LootKind::Relic, _)) => (
                false,
                is_at_work
                    && now.tick.is_multiple_of(PLAN_EVERY)
                    && now.tick + ticks(80.0) > now.outlook.board.deadline,
            ),
            Some(Use::Drop) | None => (false, false),
            Some(_) => (is_at_work, switch.is_some()),
        };
        let aim = aim.filter(|_| !is_steering);
        Controls::from(input)
            .with(Hand::Use, uses, presses)
            .with(Hand::Fire, aim.as_ref().is_some_and(|aim| aim.fires), false)
            .with(Hand::Melee, false, aim.is_some_and(|aim| aim.strikes))
    }
}
