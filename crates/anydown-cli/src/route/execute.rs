//! Follows routes with the real controller, among the scene's loose bodies and vehicles.
//!
//! Each journey starts at time zero from the scene as it was written. As heavy bodies move, their
//! obstacles move with them, so the follower plans round them where they are.

use std::borrow::Cow;

use anydown::motion::ControllerKind;
use anydown::nav::{Agent, Follower, Move, Navigation, Request, Route, Status};
use anydown::{Invalid, Level, Placement, Pose};
use anydown_rapier::Physics;

use super::report::JourneyReport;

/// The length of a tick, in seconds.
const TICK: f64 = 1.0 / 60.0;
/// The part of a journey's time limit that does not depend on its route, in seconds.
const BASE_TIME_LIMIT: f64 = 40.0;
/// The seconds that a journey's time limit gains for each unit of its route's cost.
const TIME_LIMIT_PER_COST: f64 = 3.0;
/// No journey lasts longer than this many seconds, however much its areas multiply its cost.
const MAX_TIME_LIMIT: f64 = 36_000.0;
/// A journey is given up after this many seconds in a row with no route.
const MAX_SECONDS_WITHOUT_ROUTE: f64 = 3.5;
/// Obstacles catch up with their bodies once in this many ticks.
const TICKS_PER_OBSTACLE_UPDATE: u64 = 30;
/// An obstacle catches up once a part of its body has moved this many of the agent's radii.
const OBSTACLE_TOLERANCE_RADII: f32 = 0.5;

/// A scene in motion. A clone shares the level and the navigation data until they change.
#[derive(Clone)]
pub(super) struct Simulation<'a> {
    level: Cow<'a, Level>,
    navigation: Cow<'a, Navigation>,
    physics: Physics,
    agent: Agent,
    /// The pose of each body's obstacle, relative to the body's parent if it has one.
    obstacle_poses: Vec<Pose>,
}

impl<'a> Simulation<'a> {
    pub(super) fn new(level: &'a Level, navigation: &'a Navigation, agent: Agent) -> Self {
        Self {
            level: Cow::Borrowed(level),
            navigation: Cow::Borrowed(navigation),
            physics: Physics::new(level),
            agent,
            obstacle_poses: level.scene.bodies.iter().map(|body| body.pose).collect(),
        }
    }

    /// Follows `route`, which answers `request`, until the character arrives, dies, gives up or runs out of time.
    pub(super) fn follow(
        mut self,
        request: &Request,
        route: &Route,
    ) -> Result<JourneyReport, Invalid> {
        let controller = if self.agent.has(Move::Fly) {
            ControllerKind::Flyer
        } else {
            ControllerKind::Walker
        };
        let mut character = route.character_at_start();
        character.ignores = self.agent.ignores;
        let actor = self
            .physics
            .add_actor(controller, self.agent.settings, character)?;
        // The first tick stands the character upright. The goal may be on a mover, which goes on meanwhile.
        self.step(0)?;
        let goal = route.at_time(&self.level.world, TICK).end();
        let mut follower = Follower::new(request.agent, goal);
        follower.request.exhaustive = request.exhaustive;
        follower.request.costs.clone_from(&request.costs);

        let time_limit = BASE_TIME_LIMIT + f64::from(route.cost) * TIME_LIMIT_PER_COST;
        let time_limit = time_limit.min(MAX_TIME_LIMIT);
        let mut journey = JourneyReport::default();
        let mut last_time_with_route = 0.0;
        for tick in 1..(time_limit / TICK) as u64 {
            let time = tick as f64 * TICK;
            let around = self.level.surroundings(time, TICK);
            let traveller = &mut self.physics[actor];
            traveller.input = follower.input(
                &self.navigation,
                &self.level,
                &traveller.character,
                &around,
                &[],
            );
            if let Some(step) = follower.step().filter(|step| step.kind == Move::Custom) {
                traveller.character.teleport(step.position);
            }
            self.step(tick)?;

            let now = &self.physics[actor].character;
            let has_arrived = follower.status() == Status::Arrived;
            journey = JourneyReport {
                arrived: has_arrived && !route.is_partial,
                seconds: (time + TICK) as f32,
                damage: character.health - now.health,
                end: Some(now.position),
            };
            if follower.status() != Status::Unreachable {
                last_time_with_route = time;
            }
            if has_arrived
                || now.health <= 0.0
                || time - last_time_with_route > MAX_SECONDS_WITHOUT_ROUTE
            {
                break;
            }
        }
        Ok(journey)
    }

    fn step(&mut self, tick: u64) -> Result<(), Invalid> {
        let time = tick as f64 * TICK;
        if !self.level.scene.vehicles.is_empty() {
            self.physics.step_vehicles(self.level.to_mut(), time, TICK);
        }
        self.physics.step(&self.level, time, TICK);
        if (tick + 1).is_multiple_of(TICKS_PER_OBSTACLE_UPDATE) {
            self.update_obstacles(time + TICK)?;
        }
        Ok(())
    }

    /// Moves the obstacle of each body that has moved, unless the body is lighter than the agent.
    fn update_obstacles(&mut self, time: f64) -> Result<(), Invalid> {
        let settings = &self.agent.settings;
        let mut has_moved = false;
        for (index, body) in self.level.scene.bodies.iter().enumerate() {
            let (Some(state), Some(obstacle)) = (
                self.physics.body(index),
                self.navigation.body_obstacle(index),
            ) else {
                continue;
            };
            let parent = body.parent.clone().unwrap_or_default();
            let frame = parent.at_time(time).pose;
            let pose = Pose::new(
                frame.to_local(state.pose.position),
                frame.rotation.inverse() * state.pose.rotation,
            );
            let old = &mut self.obstacle_poses[index];
            let reach = body.shape.bounds().size().length() * 0.5;
            let travel = pose.position.distance(old.position)
                + pose.rotation.angle_between(old.rotation) * reach;
            if body.mass >= settings.mass && travel > settings.radius * OBSTACLE_TOLERANCE_RADII {
                let placement = Placement::from(pose).child_of(&parent);
                self.navigation
                    .to_mut()
                    .place_obstacle(obstacle, placement)?;
                *old = pose;
                has_moved = true;
            }
        }
        if has_moved {
            self.navigation.to_mut().update(&self.level, time);
        }
        Ok(())
    }
}
