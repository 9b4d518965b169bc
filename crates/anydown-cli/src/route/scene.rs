//! Finds routes through a scene.
//!
//! 1. Survey the scene, or load the survey from the cache. A small scene is surveyed whole, and a
//!    large one only around the routes' endpoints.
//! 2. Search for every route.
//! 3. In a large scene, if a route does not reach its goal, widen the survey and search again.
//! 4. With `--execute`, follow each route with the agent's controller.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use anydown::Level;
use anydown::formats::write_whole;
use anydown::glam::Vec3;
use anydown::nav::{AgentId, Follower, Navigation, Request, Route};
use anydown::space::Aabb;

use super::bounds::{self, EndpointBounds, INITIAL_MARGIN};
use super::report::{JourneyReport, Report, Reporter, StepReport, micros_since};
use super::{Arguments, cache};
use crate::failure::Failure;
use crate::input;

/// A scene smaller than this along every axis, in metres, is surveyed whole.
const MAX_WHOLE_SCENE_SIZE: f32 = 1600.0;
/// The margin around a scene that is surveyed whole, in metres.
const WHOLE_SCENE_MARGIN: f32 = 16.0;
/// The factor by which the margin around the endpoints grows after a failed search.
const MARGIN_GROWTH: f32 = 4.0;
/// A survey with at least this margin, in metres, is not widened again.
const FINAL_MARGIN: f32 = 400.0;
/// The part of a journey's time limit that does not depend on its route, in seconds.
const BASE_TIME_LIMIT: f64 = 40.0;
/// The seconds that a journey's time limit gains for each unit of its route's cost.
const TIME_LIMIT_PER_COST: f64 = 3.0;

/// The routes that were found in one survey.
struct Plan {
    navigation: Navigation,
    agent: AgentId,
    searches: Vec<Search>,
}

/// The result of the search for one route.
struct Search {
    route: Option<Route>,
    /// How long the search took, in microseconds.
    micros: f64,
}

pub(super) fn run(
    arguments: &Arguments,
    reporter: &mut Reporter<impl Write>,
) -> Result<(), Failure> {
    let mut endpoint_bounds = EndpointBounds::default();
    let pairs = arguments.read_pairs(|pair| endpoint_bounds.add(pair))?;
    let loaded = input::load(&arguments.scene)?;
    if let Some(cache) = &arguments.cache {
        input::check_not_input(loaded.files.iter().chain(&arguments.pairs), cache)?;
    }
    let level = Level::new(loaded.scene)?;

    let plan = plan_routes(arguments, &level, &pairs)?;
    for search in &plan.searches {
        let mut report = search.to_report();
        if arguments.execute {
            let journey = match &search.route {
                Some(route) => plan.follow(&level, route, arguments.exact),
                None => JourneyReport::default(),
            };
            report.journey = Some(journey);
        }
        reporter.print(&report)?;
    }
    Ok(())
}

/// Searches for every route, in as small a survey as will do.
fn plan_routes(arguments: &Arguments, level: &Level, pairs: &[[Vec3; 2]]) -> Result<Plan, Failure> {
    let endpoints = pairs.as_flattened();
    let whole_scene = whole_scene_bounds(level, endpoints);
    if whole_scene.size().max_element() < MAX_WHOLE_SCENE_SIZE {
        return Plan::within(arguments, level, pairs, whole_scene);
    }
    let mut margin = INITIAL_MARGIN;
    loop {
        let bounds = bounds::survey_bounds(endpoints, margin);
        let plan = Plan::within(arguments, level, pairs, bounds)?;
        if margin >= FINAL_MARGIN || plan.searches.iter().all(Search::reaches_goal) {
            return Ok(plan);
        }
        margin *= MARGIN_GROWTH;
    }
}

/// Returns the box around `endpoints` and all the level's solids.
fn whole_scene_bounds(level: &Level, endpoints: &[Vec3]) -> Aabb {
    let mut points = endpoints.to_vec();
    if let Some(solids) = level.world.bounds() {
        points.extend([solids.min, solids.max]);
    }
    bounds::bounding_box(&points, WHOLE_SCENE_MARGIN)
}

/// Returns the cached survey if it covers `bounds`. Otherwise it makes a new one, and caches that.
fn survey(level: &Level, bounds: Aabb, cache_path: Option<&Path>) -> Result<Navigation, Failure> {
    if let Some(path) = cache_path
        && let Some(cached) = cache::load(path, level)?
        && bounds::contains(&cached.bounds(), &bounds)
    {
        return Ok(cached);
    }
    let navigation = Navigation::within(level, bounds, 0.0)?;
    if let Some(path) = cache_path {
        write_whole(path, &navigation.to_bytes(level))?;
    }
    Ok(navigation)
}

impl Plan {
    /// Surveys `bounds`, and searches for a route between each of `pairs`.
    fn within(
        arguments: &Arguments,
        level: &Level,
        pairs: &[[Vec3; 2]],
        bounds: Aabb,
    ) -> Result<Self, Failure> {
        let mut navigation = survey(level, bounds, arguments.cache.as_deref())?;
        let agent = navigation.add_agent(level, arguments.agent.agent(), 0.0)?;
        let mut searches = Vec::new();
        for &[from, to] in pairs {
            let mut request = Request::new(agent, from, to);
            request.exhaustive = arguments.exact;
            request.partial = arguments.partial;
            let start = Instant::now();
            let route = navigation.route(level, &request);
            let micros = micros_since(start);
            searches.push(Search { route, micros });
        }
        Ok(Self {
            navigation,
            agent,
            searches,
        })
    }

    /// Follows `route` with the agent's controller, until it arrives or runs out of time.
    fn follow(&self, level: &Level, route: &Route, exhaustive: bool) -> JourneyReport {
        let mut follower = Follower::new(self.agent, route.end());
        follower.request.exhaustive = exhaustive;
        let mut character = route.character_at_start();
        let time_limit = BASE_TIME_LIMIT + f64::from(route.cost) * TIME_LIMIT_PER_COST;
        let journey = follower.travel(&self.navigation, level, &mut character, 0.0..time_limit);
        JourneyReport {
            arrived: journey.arrived && !route.is_partial,
            seconds: journey.seconds,
            damage: journey.damage,
        }
    }
}

impl Search {
    fn reaches_goal(&self) -> bool {
        self.route.as_ref().is_some_and(|route| !route.is_partial)
    }

    fn to_report(&self) -> Report {
        let mut report = Report {
            found: self.reaches_goal(),
            micros: self.micros,
            ..Report::default()
        };
        if let Some(route) = &self.route {
            report.length = Some(route.length.into());
            report.cost = Some(route.cost);
            for step in &route.steps {
                report.steps.push(StepReport {
                    kind: step.kind,
                    position: step.position,
                });
            }
        }
        report
    }
}
