//! When a follower searches, and for what.

use glam::Vec3;

use super::{Follower, REST_SECONDS, Status};
use crate::collision::Collision;
use crate::motion::{Character, Stance};
use crate::nav::route::Carrier;
use crate::nav::search::{Context, End, Footing};
use crate::nav::{Move, Navigation, Progress, Request, Search, Toll};
use crate::space::Pose;
use crate::{Level, Shape};

/// The goal may move by this fraction of its distance before the route is stale.
const GOAL_SLACK_FRACTION: f32 = 0.15;
/// It may always move by this many radii.
const GOAL_SLACK_RADII: f32 = 2.5;
/// Each metre through a place where the follower has failed costs this many seconds.
const FAILURE_PRICE: f32 = 4.0;

/// The units of budget that a route costs besides its search: for a start, and for each step.
const START_WORK: u32 = 3;
const STEP_WORK: u32 = 1;

/// The goal as it was set, and the mover that it was on then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal {
    point: Vec3,
    carrier: Option<Carrier>,
}

impl Goal {
    fn new(navigation: &Navigation, level: &Level, request: &Request) -> Self {
        let carrier = || {
            let context = Context::new(navigation, level, request)?;
            let End::Surface(location) = context.end(request.to).ok()? else {
                return None;
            };
            let frame = context.mesh.frame_of(&location);
            Some(Carrier {
                solid: navigation.survey.frame(frame).reference?,
                pose: context.probe.frame_pose(frame),
            })
        };
        Self {
            point: request.to,
            carrier: if navigation.survey.frames.len() > 1 {
                carrier()
            } else {
                None
            },
        }
    }

    fn at_time(&self, level: &Level, time: f64) -> Vec3 {
        let carried = |carrier: Carrier| {
            Some(
                level
                    .world
                    .frame(carrier.solid, time)?
                    .pose
                    .to_world(carrier.pose.to_local(self.point)),
            )
        };
        self.carrier.and_then(carried).unwrap_or(self.point)
    }
}

/// What the current route was planned for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    goal: Goal,
    revision: u64,
}

impl Follower {
    /// Ties a goal that has just been set to the mover that it is on at `time`.
    pub(super) fn anchor_goal(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        time: f64,
    ) -> Goal {
        if let Some(goal) = self.goal.filter(|goal| goal.point == self.request.to) {
            return goal;
        }
        self.request.time = time;
        *self
            .goal
            .insert(Goal::new(navigation, level, &self.request))
    }

    /// Starts a search if the route is stale, and advances it. The old route is followed until a new one is ready.
    ///
    /// Returns the units of work that it did, which may be more than `budget`.
    pub(in crate::nav) fn plan(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        character: &Character,
        time: f64,
        budget: u32,
    ) -> u32 {
        let Some(agent) = navigation
            .agent(self.request.agent)
            .filter(|_| character.stance != Stance::Ragdoll)
        else {
            return 0;
        };
        let goal = self.anchor_goal(navigation, level, time);
        let has_moved = |old: &Goal| {
            if old.point == goal.point {
                return false;
            }
            let now = goal.at_time(level, time);
            let slack = (now.distance(character.position) * GOAL_SLACK_FRACTION)
                .max(agent.settings.radius * GOAL_SLACK_RADII);
            old.at_time(level, time).distance(now) > slack
        };
        let has_new_goal = self.planned.is_some_and(|plan| has_moved(&plan.goal));
        self.has_new_goal |= has_new_goal;
        if self.has_new_goal && self.status == Status::Arrived {
            self.status = Status::Planning;
        }
        if budget == 0 {
            return 0;
        }
        let is_stale = has_new_goal
            || self
                .planned
                .is_none_or(|plan| plan.revision != navigation.revision);
        // One that cannot steer has no say until it lands, and none in the middle of a link.
        let is_free = (character.ground.is_some()
            || character.stance == Stance::Swimming
            || agent.steers()
            || (agent.has(Move::SurfaceRun) && self.route.is_none()))
            && (self.route.is_none() || !self.pilot.has_left);
        if is_stale && is_free && self.search.is_none() && self.pause == 0.0 {
            let lift = if character.ground.is_some() {
                0.0
            } else {
                agent.settings.radius
            };
            let mut request = Request {
                from: character.position + character.up * lift,
                to: goal.at_time(level, time),
                time,
                footing: character
                    .ground
                    .map_or(Footing::Airborne, |ground| Footing::Ground(ground.normal)),
                prefers_flight: !self.failures.is_empty(),
                ..self.request.clone()
            };
            let tolls = self.failures.iter().map(|failure| {
                Toll::new(
                    Shape::sphere(failure.radius),
                    Pose::at(failure.place),
                    FAILURE_PRICE,
                )
            });
            request.tolls.extend(tolls);
            if !level.scene.nav_areas.is_empty() {
                self.forbidden_areas = Context::new(navigation, level, &request)
                    .map_or(0, |context| context.forbidden_areas());
            }
            self.search = Some(Box::new(Search::new(request)));
            self.planned = Some(Plan {
                goal,
                revision: navigation.revision,
            });
        }
        let Some(search) = &mut self.search else {
            return 0;
        };
        let progress = search.advance(navigation, level, budget);
        let mut work = search.last_work.saturating_add(START_WORK);
        match progress {
            Progress::Searching => return work,
            Progress::Found(route) => {
                work = work.saturating_add(route.steps.len() as u32 * STEP_WORK);
                let rides_a_mover = route
                    .steps
                    .iter()
                    .chain([&route.origin])
                    .any(|step| step.carrier.is_some());
                self.route_now = rides_a_mover.then(|| route.clone());
                self.route = Some(route);
                self.status = Status::Moving;
            }
            Progress::Unreachable => {
                self.route = None;
                self.status = Status::Unreachable;
                self.planned = None;
                self.pause = REST_SECONDS;
            }
        }
        self.search = None;
        self.begin_route();
        work
    }
}
