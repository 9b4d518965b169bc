//! Finds routes through a scene.
//!
//! 1. Survey the scene, or load the survey from the cache.
//! 2. Search for every route, and find out why any does not reach its goal.
//! 3. With `--export`, write the mesh and the routes.
//! 4. With `--execute`, follow each route with the agent's controller.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anydown::Level;
use anydown::formats::{Problem, navigation_to_glb, write_whole};
use anydown::nav::{Navigation, NoRoute, Request, Route};
use anydown::space::Aabb;

use super::bounds::{self, EndpointBounds};
use super::execute::Simulation;
use super::reason::{self, Reason};
use super::report::{JourneyReport, Report, Reporter, StepReport, micros_since};
use super::{Arguments, cache};
use crate::failure::Failure;
use crate::input;

/// The result of the search for one route.
struct Search {
    request: Request,
    route: Option<Route>,
    no_route: Option<NoRoute>,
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
    check_outputs(arguments, &loaded.files)?;
    let level = Level::new(loaded.scene)?;
    let agent = arguments.agent_options.apply(arguments.agent, &level)?;
    let costs = arguments.costs.for_scene(&level.scene)?;

    let bounds = bounds::survey_bounds(Navigation::level_bounds(&level, 0.0), pairs.as_flattened());
    let mut navigation = survey(&level, bounds, arguments.cache.as_deref())?;
    let id = navigation.add_agent(&level, agent, 0.0)?;
    let mut searches = Vec::new();
    for &[from, to] in &pairs {
        let mut request = Request::new(id, from, to);
        request.exhaustive = arguments.exact;
        request.partial = arguments.partial;
        request.costs.clone_from(&costs);
        searches.push(Search::run(&navigation, &level, request, arguments.explain));
    }

    if let Some(path) = &arguments.export {
        let polygons = navigation.polygons(&level, id, bounds::EVERYWHERE, 0.0);
        let links = navigation.links(&level, id, bounds::EVERYWHERE, 0.0);
        let routes = searches.iter().filter_map(|search| search.route.as_ref());
        write_whole(path, &navigation_to_glb(&polygons, &links, routes))?;
        if arguments.from.is_none() && arguments.pairs.is_none() {
            reporter.print_export(path, polygons.len(), links.len())?;
        }
    }

    let simulation = arguments
        .execute
        .then(|| Simulation::new(&level, &navigation, agent));
    for search in &searches {
        let mut report = search.to_report();
        if let Some(simulation) = &simulation {
            report.journey = Some(match &search.route {
                Some(route) => simulation.clone().follow(&search.request, route)?,
                None => JourneyReport::default(),
            });
        }
        reporter.print(&report)?;
    }
    Ok(())
}

/// Refuses an output that is one of the command's inputs, and an export that is not named as a GLB file.
fn check_outputs(arguments: &Arguments, scene_files: &[PathBuf]) -> Result<(), Problem> {
    let files = scene_files
        .iter()
        .chain(&arguments.pairs)
        .map(PathBuf::as_path);
    let inputs = files.chain(arguments.agent_options.file());
    if let Some(cache) = &arguments.cache {
        input::check_not_input(inputs.clone(), cache)?;
    }
    let Some(export) = &arguments.export else {
        return Ok(());
    };
    if !input::has_extension(export, "glb") {
        return Err(Problem::new(
            export,
            "the mesh is written as binary glTF",
            "end its name in .glb",
        ));
    }
    input::check_not_input(inputs.chain(arguments.cache.as_deref()), export)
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

impl Search {
    /// Searches for a route. A bad end is always explained, and any other failure only if `explains`.
    fn run(navigation: &Navigation, level: &Level, request: Request, explains: bool) -> Self {
        let start = Instant::now();
        let route = navigation.route(level, &request);
        let mut search = Self {
            micros: micros_since(start),
            request,
            route,
            no_route: None,
        };
        if !search.reaches_goal()
            && (explains || reason::has_bad_end(navigation, level, &search.request))
        {
            search.no_route = navigation.explain(level, &search.request);
        }
        search
    }

    fn reaches_goal(&self) -> bool {
        self.route.as_ref().is_some_and(|route| !route.is_partial)
    }

    fn to_report(&self) -> Report {
        let mut report = Report {
            found: self.reaches_goal(),
            micros: self.micros,
            reason: self.no_route.map(Reason::from),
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
