//! Path following, with replanning and stuck detection.
//!
//! Each tick:
//!
//! 1. If the goal has moved or the mesh has changed, advance a time-sliced search: [`planning`].
//! 2. Before a jump or a shift, simulate it to check that it lands where it should: [`rehearsal`].
//! 3. Steer along the current step: [`on_foot`], [`leaps`] and [`in_air`]. With no step to make,
//!    stand or hover: [`standing`].
//! 4. Keep from other characters: [`avoid`] and [`company`].
//! 5. If the character is stuck, add a toll there and replan. Replan too if it has been pushed off
//!    its route: [`progress`].

mod avoid;
mod company;
mod in_air;
mod journey;
mod leaps;
mod on_foot;
mod pilot;
mod planning;
mod progress;
mod rehearsal;
mod standing;
mod view;

use arrayvec::ArrayVec;
use glam::Vec3;

pub use self::avoid::Traveller;
use self::avoid::{Avoider, Sightings, Situation};
pub(super) use self::avoid::{Company, MAX_NEIGHBOURS, Nearest};
use self::company::Memory;
pub use self::journey::Journey;
use self::pilot::{Pilot, across};
use self::planning::{Goal, Plan};
use self::progress::Failure;
pub(super) use self::rehearsal::can_make;
use self::view::View;
use super::route::Manner;
use super::{Agent, AgentId, Move, Navigation, Request, Route, Search, Step};
use crate::Level;
use crate::motion::{Button, Character, Events, Flyer, Input, Stance, Surroundings, Walker};
use crate::space::vector;

/// A character that has arrived sets out again if it is moved this many radii from its goal.
const DISPLACED_RADII: f32 = 8.3;
/// A character is back on its line if it ends a step within this many radii of the end.
const ON_LINE_RADII: f32 = 0.5;
/// The seconds for which it shakes itself free.
const WRIGGLE_SECONDS: f32 = 0.35;
/// The seconds for which it waits after finding no route.
const REST_SECONDS: f32 = 1.0;
/// The length of a tick of a simulated journey or link, in seconds.
const TICK: f64 = 1.0 / 60.0;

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

/// A path follower, which drives one character to a goal with the inputs that a player has.
#[derive(Clone, Debug)]
pub struct Follower {
    /// The goal, the costs, and whether a partial route will do, all of which may be changed at any
    /// time. A goal on a ship or a planet goes with it from the tick in which it is set. The follower
    /// ignores `from` and `time`, and uses the character's position and the current time.
    pub request: Request,
    /// The units of search work that the follower may do in one tick. See [`Search::advance`].
    pub budget: u32,
    status: Status,
    goal: Option<Goal>,
    planned: Option<Plan>,
    search: Option<Box<Search>>,
    route: Option<Route>,
    /// The route where it lay in the last tick, if any of it is on a mover.
    route_now: Option<Route>,
    pilot: Pilot,
    is_rehearsed: bool,
    /// The nearest that the character has been to the end of this step, in metres.
    least_distance: f32,
    seconds_without_progress: f32,
    /// The seconds left of shaking free or of resting.
    pause: f32,
    failures: Vec<Failure>,
    /// Where it last lost its route.
    stray_place: Vec3,
    /// Whether the goal has moved since the route was planned.
    has_new_goal: bool,
    /// A bit for each type of area that the request forbids.
    forbidden_areas: u32,
    memory: Memory,
    sightings: Sightings,
}

impl Follower {
    /// Creates a follower that takes a character of the kind `agent` to `goal`.
    pub fn new(agent: AgentId, goal: impl Into<[f32; 3]>) -> Self {
        Self {
            request: Request::new(agent, Vec3::ZERO, vector(goal)),
            budget: 2000,
            status: Status::Planning,
            goal: None,
            planned: None,
            search: None,
            route: None,
            route_now: None,
            pilot: Pilot::at(0),
            is_rehearsed: false,
            least_distance: f32::INFINITY,
            seconds_without_progress: 0.0,
            pause: 0.0,
            failures: Vec::new(),
            stray_place: Vec3::ZERO,
            has_new_goal: false,
            forbidden_areas: 0,
            memory: Memory::default(),
            sightings: Sightings::default(),
        }
    }

    /// Returns what the follower is doing.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Returns the route that is being followed, where it lay in the last tick, and the index of the current step.
    pub fn route(&self) -> Option<(&Route, usize)> {
        let route = self.route.as_ref()?;
        Some((self.route_now.as_ref().unwrap_or(route), self.pilot.index))
    }

    /// Returns the current step. If its kind is [`Move::Custom`], the follower waits for the game to
    /// move the character to its position.
    pub fn step(&self) -> Option<&Step> {
        let (route, index) = self.route()?;
        route.steps.get(index)
    }

    /// Returns the character's input for the tick that `around` describes. `others` are the
    /// positions of the feet of the characters to avoid, which are taken to be of its own size.
    ///
    /// Followers that must share doorways or a goal do better in a [`Traffic`](super::Traffic).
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
        self.plan(navigation, level, character, around.time, self.budget);
        let own = Traveller::new(character, &agent.settings).steered_by(self);
        let sighted = self
            .sightings
            .update(&own, character.position, others, around.dt as f32);
        let company = Company {
            own: &own,
            others: &sighted.iter().collect::<ArrayVec<_, MAX_NEIGHBOURS>>(),
            gathered: 0.0,
        };
        self.steer(navigation, level, character, around, company)
    }

    /// Returns the character's input, after [`Self::plan`] has had its turn.
    pub(super) fn steer(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &Character,
        around: &Surroundings<'_>,
        company: Company<'_>,
    ) -> Input {
        let Some((agent, mesh)) = navigation.agent_and_mesh(self.request.agent) else {
            return Input::default();
        };
        self.pause = (self.pause - around.dt as f32).max(0.0);
        let avoider = Avoider::new(Situation {
            navigation,
            level,
            agent_id: self.request.agent,
            agent,
            mesh,
            character,
            around,
            company,
            last: self.memory.tracked,
            forbidden_areas: self.forbidden_areas,
        });
        let input = if character.stance == Stance::Ragdoll {
            self.forget_route();
            self.route = None;
            // A power that is left on would carry it far.
            Input::default().press(Button::ResetGravity)
        } else {
            self.follow_route(&avoider)
                .unwrap_or_else(|| self.wait(&avoider))
        };
        self.memory.tracked = avoider.tracked();
        self.memory.update(
            avoider.outcome().as_ref(),
            company.own.index,
            around.dt as f32,
        );
        input
    }

    /// Returns `None` if there is no route, or if it has failed.
    fn follow_route(&mut self, avoider: &Avoider<'_>) -> Option<Input> {
        let Situation {
            agent,
            character,
            around,
            ..
        } = avoider.situation;
        let route = self.route.take()?;
        if let Some(now) = &mut self.route_now {
            now.follow(&route, around.collision, around.time);
        }
        let view = View {
            agent,
            route: &route,
            character,
            around,
            avoider: Some(avoider),
        };
        let input = view.dodging(self.follow_steps(&view, avoider)?);
        self.route = Some(route);
        Some(input)
    }

    fn begin_route(&mut self) {
        if std::mem::take(&mut self.has_new_goal) {
            self.memory.second_tries = 0;
        }
        self.memory.gathering_radius = 0.0;
        self.pilot.is_off_line = false;
        self.begin_step(0);
    }

    fn begin_step(&mut self, index: usize) {
        self.pilot = Pilot {
            is_off_line: self.pilot.is_off_line,
            ..Pilot::at(index)
        };
        self.is_rehearsed = false;
        self.least_distance = f32::INFINITY;
        self.seconds_without_progress = 0.0;
        self.memory.until_sight_check = 0.0;
    }

    fn forget_route(&mut self) {
        self.planned = None;
        self.search = None;
        self.status = Status::Planning;
    }

    fn follow_steps(&mut self, view: &View<'_>, avoider: &Avoider<'_>) -> Option<Input> {
        self.join_gathering(view, &avoider.situation.company);
        while self.pilot.index < view.route.steps.len() {
            let leg = view.leg(self.pilot.index);
            if self.finds_shortcut(view, &leg) {
                self.begin_step(self.pilot.index + 1);
                continue;
            }
            if !leg.to.manner.is_on_foot() && !std::mem::replace(&mut self.is_rehearsed, true) {
                let Some(pilot) = rehearsal::choose(self.pilot, view) else {
                    self.fail(view, leg.from.center(), WRIGGLE_SECONDS * 0.3);
                    return None;
                };
                self.pilot = pilot;
            }
            if let Some(input) = self.pilot.input(view, &leg) {
                return self
                    .check_progress(view, &leg, avoider.outcome())
                    .then_some(input);
            }
            let is_on_foot = leg.to.manner == Manner::Straight;
            let missed_by = across(leg.to.center() - view.center(), leg.to.axis).length();
            self.pilot.is_off_line &=
                is_on_foot && missed_by > view.agent.settings.radius * ON_LINE_RADII;
            self.begin_step(self.pilot.index + 1);
        }
        self.stay(view, avoider)
    }
}

fn step_controller(
    agent: &Agent,
    character: &mut Character,
    input: &Input,
    around: &Surroundings<'_>,
) -> Events {
    if agent.has(Move::Fly) {
        Flyer::new(agent.settings)
            .unwrap_or_default()
            .step(character, input, around)
    } else {
        Walker::new(agent.settings)
            .unwrap_or_default()
            .step(character, input, around)
    }
}
