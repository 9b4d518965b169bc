//! Path following, with replanning and stuck detection.
//!
//! Each tick:
//!
//! 1. If the goal has moved or the graph has been rebuilt, advance a time-sliced search. The old
//!    route is followed meanwhile.
//! 2. Before a jump or a shift, simulate it to check that it lands where it should.
//! 3. Steer along the current step.
//! 4. If the character is stuck, add an area cost there and replan. Replan too if it has been
//!    pushed off its route.

mod pilot;
mod rehearsal;

use std::ops::Range;

use glam::Vec3;

use self::pilot::{Pilot, View};
use super::survey::KNEE;
use super::{Agent, AgentId, Move, Navigation, Progress, Request, Route, Search, Toll};
use crate::motion::{Button, Character, Events, Flyer, Input, Stance, Surroundings, Walker};
use crate::shape::triangle::along_segment;
use crate::space::{Pose, vector};
use crate::{Level, Shape};

/// Metres from the end of a route within which a character has arrived, and beyond which it sets out again.
const ARRIVED: [f32; 2] = [1.05, 2.5];
/// Metres from its line at which a character has been pushed off it.
const ASTRAY: f32 = 3.0;
/// Seconds without getting nearer after which a character is stuck: on foot or in flight, and in a leap.
const PATIENCE: [f32; 2] = [1.5, 10.0];
/// Seconds for which it shakes itself free, and for which it waits after finding no route.
const WRIGGLE: f32 = 0.35;
const REST: f32 = 1.0;
/// Places where it has failed that it remembers.
const MAX_FAILURES: usize = 8;
/// Seconds a tick of [`Follower::travel`].
const DT: f64 = 1.0 / 60.0;

/// The state of a [`Follower`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The follower is searching for a route.
    Planning,
    /// The follower is travelling along a route.
    Moving,
    /// The follower is at its goal, and stays there.
    Arrived,
    /// The follower has no route, or is at the end of a partial one. It searches again after a
    /// second.
    Unreachable,
}

/// The outcome of [`Follower::travel`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Journey {
    /// Whether the character reached the goal.
    pub arrived: bool,
    /// The time until the character arrived or gave up, in seconds.
    pub seconds: f32,
    /// The health that the character lost on the way.
    pub damage: f32,
}

/// A path follower, which drives one character to a goal with the inputs that a player has.
#[derive(Clone, Debug)]
pub struct Follower {
    /// The goal, the tolls, and whether a partial route will do, all of which may be changed at any
    /// time. The follower ignores `from` and `time`, and uses the character's position and the
    /// current time.
    pub request: Request,
    /// The units of search work that the follower may do in one tick. See [`Search::advance`].
    pub budget: u32,
    status: Status,
    search: Option<Search>,
    route: Option<Route>,
    pilot: Pilot,
    /// The goal and the revision of the navigation that it last planned for.
    planned: Option<(Vec3, u64)>,
    is_rehearsed: bool,
    /// The nearest that it has been to the end of this step, and the seconds since.
    best: (f32, f32),
    /// Seconds left of shaking free or of resting.
    pause: f32,
    /// Where it has been stuck, with the radius to keep from.
    failures: Vec<(Vec3, f32)>,
}

impl Follower {
    /// Creates a follower that takes a character of the kind `agent` to `goal`.
    pub fn new(agent: AgentId, goal: impl Into<[f32; 3]>) -> Self {
        Self {
            request: Request::new(agent, Vec3::ZERO, vector(goal)),
            budget: 2000,
            status: Status::Planning,
            search: None,
            route: None,
            pilot: Pilot::at(0),
            planned: None,
            is_rehearsed: false,
            best: (f32::INFINITY, 0.0),
            pause: 0.0,
            failures: Vec::new(),
        }
    }

    /// Returns what the follower is doing.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Returns the route that is being followed, and the index of the current step.
    pub fn route(&self) -> Option<(&Route, usize)> {
        self.route.as_ref().map(|route| (route, self.pilot.index))
    }

    /// Returns the character's input for the tick that `around` describes. `others` are the
    /// positions of the feet of the characters to avoid.
    pub fn input(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &Character,
        around: &Surroundings<'_>,
        others: &[Vec3],
    ) -> Input {
        let Some(agent) = navigation.agent(self.request.agent) else {
            return Input::default();
        };
        self.pause = (self.pause - around.dt as f32).max(0.0);
        if character.stance == Stance::Ragdoll {
            (self.planned, self.route, self.status) = (None, None, Status::Planning);
            // A power that is left on would carry it far.
            return Input::default().press(Button::ResetGravity);
        }
        let (bounds, here) = (navigation.bounds(), character.position);
        if bounds.distance(here) > 0.0 && agent.steers() && self.route.is_none() {
            (self.planned, self.status) = (None, Status::Planning);
            let speed = (agent.thrust() * bounds.distance(here)).sqrt() + 2.0;
            return hovering(
                agent,
                character,
                (bounds.center() - here).normalize_or_zero() * speed,
            );
        }
        self.plan(navigation, level, character, agent, around.time);
        let Some(route) = self.route.take() else {
            return self.wait(agent, character, around);
        };
        let view = View {
            agent,
            route: &route,
            character,
            around,
            others,
        };
        let input = self.follow(&view).map(|input| view.dodging(input));
        self.route = input.map(|_| route);
        input.unwrap_or_else(|| self.wait(agent, character, around))
    }

    /// The old route is followed until a new one is ready.
    fn plan(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &Character,
        agent: &Agent,
        time: f64,
    ) {
        let goal = self.request.to;
        let slack = (goal.distance(character.position) * 0.15).max(0.75);
        let is_stale = self.planned.is_none_or(|(old, revision)| {
            old.distance(goal) > slack || revision != navigation.revision
        });
        // One that cannot steer has no say until it lands.
        let is_free = character.ground.is_some() || agent.steers();
        if is_stale && is_free && self.search.is_none() && self.pause == 0.0 {
            let from = character.position
                + character.up
                    * if character.ground.is_some() {
                        0.02
                    } else {
                        agent.settings.radius
                    };
            let mut request = Request {
                from,
                time,
                ..self.request.clone()
            };
            request.tolls.extend(
                self.failures
                    .iter()
                    .map(|&(place, radius)| Toll::new(Shape::sphere(radius), Pose::at(place), 4.0)),
            );
            (self.search, self.planned) = (
                Some(Search::new(request)),
                Some((goal, navigation.revision)),
            );
        }
        match self
            .search
            .as_mut()
            .map(|search| search.advance(navigation, level, self.budget))
        {
            None | Some(Progress::Searching) => return,
            Some(Progress::Found(route)) => {
                (self.route, self.status) = (Some(route), Status::Moving)
            }
            Some(Progress::Unreachable) => {
                (self.route, self.status, self.planned, self.pause) =
                    (None, Status::Unreachable, None, REST)
            }
        }
        self.search = None;
        self.begin_step(0);
    }

    fn begin_step(&mut self, index: usize) {
        (self.pilot, self.is_rehearsed, self.best) =
            (Pilot::at(index), false, (f32::INFINITY, 0.0));
    }

    /// None if the route has failed.
    fn follow(&mut self, view: &View<'_>) -> Option<Input> {
        while let Some(step) = view.route.steps.get(self.pilot.index) {
            if !step.kind.is_on_foot() && !std::mem::replace(&mut self.is_rehearsed, true) {
                let Some(pilot) = rehearsal::choose(self.pilot, view) else {
                    return self.fail(view.leg(self.pilot.index, KNEE).0, false);
                };
                self.pilot = pilot;
            }
            let Some(input) = self.pilot.input(view) else {
                self.begin_step(self.pilot.index + 1);
                continue;
            };
            let ((from, to), center) = (view.leg(self.pilot.index, KNEE), view.center());
            let is_guided = step.kind.is_on_foot() || self.pilot.is_steered(step);
            let distance = center.distance(to);
            self.best = if distance < self.best.0 - 0.2 {
                (distance, 0.0)
            } else {
                (self.best.0, self.best.1 + view.around.dt as f32)
            };
            // It takes a while to turn round at speed.
            let turning = view.character.velocity.length() / view.agent.thrust().max(1.0);
            if self.best.1 > PATIENCE[usize::from(!is_guided)] + turning * 3.0 {
                return self.fail(center.move_towards(to, 0.6), true);
            }
            let astray = center.distance(from.lerp(to, along_segment(center, from, to)));
            if is_guided && astray > ASTRAY + turning * view.character.velocity.length() {
                self.planned = None;
            }
            return Some(input);
        }
        self.stay(view)
    }

    fn fail(&mut self, place: Vec3, is_stuck: bool) -> Option<Input> {
        let repeats = self
            .failures
            .iter()
            .filter(|(old, radius)| old.distance(place) < radius + 3.0)
            .count();
        self.failures.push((place, 0.7 + repeats as f32 * 0.8));
        self.failures
            .drain(..self.failures.len().saturating_sub(MAX_FAILURES));
        (self.planned, self.search, self.status) = (None, None, Status::Planning);
        self.pause = if is_stuck { WRIGGLE } else { WRIGGLE * 0.3 };
        None
    }

    /// At the end of the route.
    fn stay(&mut self, view: &View<'_>) -> Option<Input> {
        let Some(last) = view.route.steps.last() else {
            return Some(Input::default());
        };
        let is_landed = last.normal.is_some() && !view.agent.has(Move::Fly);
        let end = view
            .leg(
                view.route.steps.len() - 1,
                if is_landed {
                    view.agent.settings.radius
                } else {
                    KNEE
                },
            )
            .1;
        if view.center().distance(end) > ARRIVED[usize::from(self.status != Status::Moving)] {
            (self.planned, self.status) = (None, Status::Planning);
            return None;
        }
        self.best.1 += view.around.dt as f32;
        // Ground that has moved away since the route was made will never be stood on.
        let is_settled = !is_landed || view.character.ground.is_some() || self.best.1 > 0.3;
        if is_settled && self.status == Status::Moving {
            self.status = if view.route.is_partial {
                Status::Unreachable
            } else {
                Status::Arrived
            };
            self.failures.clear();
        }
        if view.route.is_partial && self.best.1 > REST {
            self.planned = None;
        }
        Some(if is_landed {
            view.holding(last, Input::default())
        } else {
            hovering(view.agent, view.character, (end - view.center()) * 2.0)
        })
    }

    /// With no route: backs away from where it was stuck, and does not fall meanwhile.
    fn wait(&self, agent: &Agent, character: &Character, around: &Surroundings<'_>) -> Input {
        let stuck = self
            .failures
            .last()
            .filter(|_| self.pause > 0.0 && self.status == Status::Planning);
        let twist = Vec3::from_array(
            [1.7, 2.9, 4.3].map(|rate| libm::sinf(self.failures.len() as f32 * rate)),
        );
        let away =
            stuck.map(|(place, _)| (character.position - *place).normalize_or_zero() + twist * 0.7);
        match away {
            _ if agent.steers()
                && (character.ground.is_none()
                    || (away.is_some()
                        && !around.gravity.refuses_powers(crate::Query::new(
                            character.position,
                            around.time,
                        )))) =>
            {
                hovering(agent, character, away.unwrap_or_default() * 3.0)
            }
            Some(away) => Input::default().heading(away).moving([0.0, 0.5]),
            None => Input::default(),
        }
    }

    /// Simulates a whole journey, by stepping `character` with its agent's controller 60 times a
    /// second from the start of `time`.
    ///
    /// It stops when the character arrives, dies or finds the goal unreachable, or when `time` runs
    /// out.
    pub fn travel(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &mut Character,
        time: Range<f64>,
    ) -> Journey {
        let (Some(agent), health) = (navigation.agent(self.request.agent), character.health) else {
            return Journey::default();
        };
        let (mut journey, mut refusals) = (Journey::default(), 0);
        for tick in 0..((time.end - time.start) / DT) as u64 {
            let around = level.surroundings(time.start + tick as f64 * DT, DT);
            // The first tick stands a new character upright.
            let input = if tick == 0 {
                Input::default()
            } else {
                self.input(navigation, level, character, &around, &[])
            };
            step(agent, character, &input, &around);
            journey = Journey {
                arrived: self.status == Status::Arrived,
                seconds: ((tick + 1) as f64 * DT) as f32,
                damage: health - character.health,
            };
            refusals = if self.status == Status::Unreachable {
                refusals + 1
            } else {
                0
            };
            if journey.arrived
                || character.health <= 0.0
                || f64::from(refusals) * DT > f64::from(REST) * 3.5
            {
                break;
            }
        }
        journey
    }
}

/// Keeps its velocity near `wanted`.
fn hovering(agent: &Agent, character: &Character, wanted: Vec3) -> Input {
    let error = wanted - character.velocity;
    match agent.has(Move::Fly) {
        true => Input::default()
            .aiming(wanted)
            .moving([0.0, wanted.length() / agent.top_speed()]),
        false
            if error.length() < 0.8
                || error.normalize().dot(character.gravity.normalize_or_zero()) > 0.9 =>
        {
            Input::default()
        }
        false => Input::default().aiming(error).press(Button::Directional),
    }
}

fn step(
    agent: &Agent,
    character: &mut Character,
    input: &Input,
    around: &Surroundings<'_>,
) -> Events {
    match agent.has(Move::Fly) {
        true => Flyer::new(agent.settings)
            .unwrap_or_default()
            .step(character, input, around),
        false => Walker::new(agent.settings)
            .unwrap_or_default()
            .step(character, input, around),
    }
}
