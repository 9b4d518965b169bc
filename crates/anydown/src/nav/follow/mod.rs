//! Path following, with replanning and stuck detection.
//!
//! Each tick:
//!
//! 1. If the goal has moved or the mesh has changed, advance a time-sliced search: [`planning`].
//! 2. Before a jump or a shift, simulate it to check that it lands where it should: [`rehearsal`].
//! 3. Steer along the current step: [`on_foot`], [`leaps`] and [`in_air`].
//! 4. If the character is stuck, add a toll there and replan. Replan too if it has been pushed off
//!    its route.

mod in_air;
mod journey;
mod leaps;
mod on_foot;
mod pilot;
mod planning;
mod rehearsal;
mod view;

use glam::Vec3;

use self::in_air::hovering;
pub use self::journey::Journey;
use self::pilot::{Pilot, across};
use self::planning::{Goal, Plan};
pub(super) use self::rehearsal::can_make;
use self::view::{Leg, View};
use super::route::Manner;
use super::{Agent, AgentId, Move, Navigation, Request, Route, Search, Step};
use crate::motion::{Button, Character, Events, Flyer, Input, Stance, Surroundings, Walker};
use crate::shape::triangle::along_segment;
use crate::space::vector;
use crate::{Level, Query};

/// The following lengths are in radii. A character has arrived within this of the end of its route.
const ARRIVED_RADII: f32 = 3.5;
/// It sets out again if it is moved beyond this.
const DISPLACED_RADII: f32 = 8.3;
/// It has been pushed off its line if it is this far from it.
const ASTRAY_RADII: f32 = 10.0;
/// It makes progress if it gets this much nearer than it has been.
const PROGRESS_RADII: f32 = 0.7;
/// It keeps this far from a place where it has failed, and this much farther for each repeat.
const FAILURE_RADII: f32 = 2.3;
/// The seconds without progress after which it is stuck: while it steers, and in a leap.
const PATIENCE: f32 = 1.5;
const LEAP_PATIENCE: f32 = 10.0;
/// The seconds for which it shakes itself free.
const WRIGGLE_SECONDS: f32 = 0.35;
/// The seconds for which it waits after finding no route.
const REST_SECONDS: f32 = 1.0;
/// The seconds for which it waits at its goal to touch ground that may have gone.
const SETTLING_SECONDS: f32 = 0.3;
/// The number of places where it has failed that it remembers.
const MAX_FAILURES: usize = 8;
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

/// A place where a follower has been stuck, or has missed a link.
#[derive(Clone, Copy, Debug)]
struct Failure {
    place: Vec3,
    radius: f32,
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
            self.forget_route();
            self.route = None;
            // A power that is left on would carry it far.
            return Input::default().press(Button::ResetGravity);
        }
        self.plan(navigation, level, character, agent, around.time);
        let Some(route) = self.route.take() else {
            return self.wait(navigation, level, agent, character, around);
        };
        if let Some(now) = &mut self.route_now {
            now.follow(&route, around.collision, around.time);
        }
        let view = View {
            agent,
            route: &route,
            character,
            around,
            others,
        };
        let Some(input) = self.follow(&view).map(|input| view.dodging(input)) else {
            return self.wait(navigation, level, agent, character, around);
        };
        self.route = Some(route);
        input
    }

    fn begin_step(&mut self, index: usize) {
        self.pilot = Pilot::at(index);
        self.is_rehearsed = false;
        self.least_distance = f32::INFINITY;
        self.seconds_without_progress = 0.0;
    }

    fn forget_route(&mut self) {
        self.planned = None;
        self.search = None;
        self.status = Status::Planning;
    }

    /// Returns `None` if the route has failed.
    fn follow(&mut self, view: &View<'_>) -> Option<Input> {
        while self.pilot.index < view.route.steps.len() {
            let leg = view.leg(self.pilot.index);
            if !leg.to.manner.is_on_foot() && !std::mem::replace(&mut self.is_rehearsed, true) {
                let Some(pilot) = rehearsal::choose(self.pilot, view) else {
                    self.fail(view, leg.from.center(), WRIGGLE_SECONDS * 0.3);
                    return None;
                };
                self.pilot = pilot;
            }
            match self.pilot.input(view, &leg) {
                Some(input) => return self.check_progress(view, &leg).then_some(input),
                None => self.begin_step(self.pilot.index + 1),
            }
        }
        self.stay(view)
    }

    /// Returns false if the character is stuck. Asks for a new route if it is far from this one.
    fn check_progress(&mut self, view: &View<'_>, leg: &Leg) -> bool {
        let settings = &view.agent.settings;
        let manner = self.pilot.manner(&leg.to);
        let center = view.center();
        // On foot, a hill between the step's ends is no detour.
        let axis = if manner == Manner::Straight {
            leg.to.axis
        } else {
            Vec3::ZERO
        };
        let distance = across(leg.to.center() - center, axis).length();
        if distance < self.least_distance - settings.radius * PROGRESS_RADII {
            self.least_distance = distance;
            self.seconds_without_progress = 0.0;
        } else {
            self.seconds_without_progress += view.around.dt as f32;
        }
        // It takes a while to turn round at speed.
        let speed = view.velocity_toward(&leg.to).length();
        let turning_seconds = speed / view.agent.thrust().max(1.0);
        let is_resting = view.character.powers.energy() < 1.0
            && view.character.powers.active().is_none()
            && settings.power_recharge > 0.0;
        let patience = match manner {
            Manner::Straight | Manner::Hinge { .. } if is_resting => f32::INFINITY,
            Manner::Straight | Manner::Hinge { .. } => {
                PATIENCE + settings.radius * 2.0 / settings.walk_speed
            }
            Manner::Steered { .. } => PATIENCE + turning_seconds * 3.0,
            Manner::Leap { .. } | Manner::Scramble | Manner::Fall => LEAP_PATIENCE,
            Manner::Ride { period } if !self.pilot.has_left => LEAP_PATIENCE + period,
            Manner::Ride { .. } => PATIENCE,
            Manner::Custom => f32::INFINITY,
        };
        if self.seconds_without_progress > patience {
            self.fail(
                view,
                center.move_towards(leg.to.center(), settings.radius * 2.0),
                WRIGGLE_SECONDS,
            );
            return false;
        }
        if matches!(manner, Manner::Straight | Manner::Steered { .. })
            && leg.from.carrier.is_some() == leg.to.carrier.is_some()
        {
            let [from, to] = [leg.from.center(), leg.to.center()];
            let offset = center - from.lerp(to, along_segment(center, from, to));
            let is_on_other_storey = manner == Manner::Straight
                && distance < settings.radius
                && view.character.ground.is_some();
            let limit = settings.radius * ASTRAY_RADII
                + if manner == Manner::Straight {
                    0.0
                } else {
                    turning_seconds * speed
                };
            if across(offset, axis).length() > limit
                || (is_on_other_storey && offset.length() > settings.height)
            {
                self.planned = None;
            }
        }
        true
    }

    fn fail(&mut self, view: &View<'_>, place: Vec3, pause: f32) {
        let radius = view.agent.settings.radius;
        let repeats = self
            .failures
            .iter()
            .filter(|old| old.place.distance(place) < old.radius + radius * ASTRAY_RADII)
            .count();
        if self.failures.len() == MAX_FAILURES {
            self.failures.remove(0);
        }
        self.failures.push(Failure {
            place,
            radius: radius * FAILURE_RADII * (1 + repeats) as f32,
        });
        self.forget_route();
        self.pause = pause;
    }

    /// Returns the input at the end of the route, or `None` if the character has been moved away.
    fn stay(&mut self, view: &View<'_>) -> Option<Input> {
        /// An agent in the air closes on its goal at this many m/s for each metre.
        const HOMING_RATE: f32 = 2.0;
        let last = view.step(view.route.steps.len().checked_sub(1)?)?;
        let character = view.character;
        let radius = view.agent.settings.radius;
        let is_landed = last.normal.is_some() && !view.agent.has(Move::Fly);
        let is_afloat = character.stance == Stance::Swimming;
        let end = if is_landed {
            last.position + last.axis * radius
        } else {
            last.center()
        };
        let distance = across(
            end - view.center(),
            if is_afloat { last.axis } else { Vec3::ZERO },
        )
        .length();
        if distance
            > radius
                * if self.status == Status::Moving {
                    ARRIVED_RADII
                } else {
                    DISPLACED_RADII
                }
        {
            self.forget_route();
            return None;
        }
        self.seconds_without_progress += view.around.dt as f32;
        let is_settled = !is_landed
            || character.ground.is_some()
            || self.seconds_without_progress > SETTLING_SECONDS;
        if is_settled && self.status == Status::Moving {
            self.status = if view.route.is_partial {
                Status::Unreachable
            } else {
                Status::Arrived
            };
            self.failures.clear();
        }
        if view.route.is_partial && self.seconds_without_progress > REST_SECONDS {
            self.planned = None;
        }
        if is_landed {
            let input = if last.kind == Move::Crouch {
                Input::default().hold(Button::Crouch)
            } else {
                Input::default()
            };
            return Some(view.holding(&last, input));
        }
        let carried = character.velocity - view.velocity_toward(&last);
        Some(hovering(
            view.agent,
            character,
            carried + (end - view.center()) * HOMING_RATE,
        ))
    }

    /// Returns the input with no route. The character backs away from where it was stuck, returns to
    /// the navigation's bounds if it has flown out of them, and does not fall meanwhile.
    fn wait(
        &self,
        navigation: &Navigation,
        level: &Level,
        agent: &Agent,
        character: &Character,
        around: &Surroundings<'_>,
    ) -> Input {
        /// Each failure backs away in another direction, from sines of these multiples of their count.
        const TWIST_RATES: [f32; 3] = [1.7, 2.9, 4.3];
        const TWIST: f32 = 0.7;
        /// It backs away through the air at this many radii a second.
        const BACKING_RADII: f32 = 10.0;
        let stuck = self
            .failures
            .last()
            .filter(|_| self.pause > 0.0 && self.status == Status::Planning);
        let twist =
            Vec3::from_array(TWIST_RATES.map(|rate| libm::sinf(self.failures.len() as f32 * rate)));
        let away = stuck.map(|failure| {
            (character.position - failure.place).normalize_or_zero() + twist * TWIST
        });
        let may_shift = || {
            !around
                .gravity
                .refuses_powers(Query::new(character.position, around.time))
        };
        if agent.steers() && (character.ground.is_none() || (away.is_some() && may_shift())) {
            let bounds = navigation.bounds();
            let homing = (bounds.center() - character.position).normalize_or_zero()
                * (agent.thrust() * bounds.distance(character.position)).sqrt();
            let backing = away.unwrap_or_default() * agent.settings.radius * BACKING_RADII;
            return hovering(
                agent,
                character,
                character.frame.velocity + backing + homing * 2.0,
            );
        }
        // On foot, it keeps to the mesh.
        let stays_on_mesh = |&away: &Vec3| {
            let stride = across(away, character.up).normalize_or_zero()
                * agent.settings.walk_speed
                * self.pause;
            let mut request = Request::new(
                self.request.agent,
                character.position,
                character.position + stride,
            );
            request.time = around.time;
            navigation.raycast(level, &request).is_none_or(|hit| {
                hit.position.distance(character.position) > stride.length() * 0.25
            })
        };
        match away.filter(stays_on_mesh) {
            Some(away) => Input::default().heading(away).moving([0.0, 0.5]),
            None => Input::default(),
        }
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
