mod cache;
mod limits;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anydown::Level;
use anydown::formats::{self, Problem};
use anydown::glam::Vec3;
use anydown::nav::{Agent, AgentId, Follower, GridSearch, Move, Navigation, Request, Route};
use anydown::space::Aabb;
use serde::Serialize;

use crate::failure::{Failure, Refusal};
use crate::vector::{self, show};
use crate::{has_extension, input, points};

/// A scene up to this many metres across is measured whole. Of a larger one, only what is round the routes is.
const SMALL: f32 = 1600.0;
/// Metres round the routes' ends that are measured first.
const MARGIN: f32 = 40.0;
/// Seconds in which a journey must be done, besides three times what its route was to cost.
const GRACE: f64 = 40.0;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Preset {
    /// Obeys the field: it walks, steps, jumps and drops
    Walker,
    /// Has every gravity power too
    Shifter,
    /// Flies
    Flyer,
}

impl Preset {
    pub(crate) fn agent(self) -> Agent {
        match self {
            Self::Walker => Agent::walker(),
            Self::Shifter => Agent::shifter(),
            Self::Flyer => Agent::flyer(),
        }
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("ends").required(true).args(["from", "pairs"]))]
pub(crate) struct Arguments {
    /// A scene, or a voxel map whose name ends in .3dmap
    scene: PathBuf,
    /// Where to begin
    #[arg(long, value_name = "X,Y,Z", value_parser = vector::parse, allow_hyphen_values = true, requires = "to")]
    from: Option<Vec3>,
    /// Where to go
    #[arg(long, value_name = "X,Y,Z", value_parser = vector::parse, allow_hyphen_values = true, requires = "from")]
    to: Option<Vec3>,
    /// A CSV file with two points in each row, or for a voxel map, a .3dscen file
    #[arg(long, value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Who travels
    #[arg(long, value_enum, default_value = "shifter")]
    agent: Preset,
    /// Also follow each route with the real controller
    #[arg(long)]
    execute: bool,
    /// Search exhaustively, which is far slower. In a scene this finds the cheapest route in the navigation graph, and on a voxel map the shortest path from cell to cell
    #[arg(long)]
    exact: bool,
    /// Where there is no route, give one to the nearest place that can be reached
    #[arg(long)]
    partial: bool,
    /// Keep what is measured of the scene in this file, and use it again while it fits
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
}

#[derive(Default, Serialize)]
struct Answer {
    found: bool,
    length: Option<f64>,
    cost: Option<f32>,
    micros: f64,
    steps: Vec<StepLine>,
    #[serde(flatten)]
    journey: Option<JourneyLine>,
}

#[derive(Serialize)]
struct StepLine {
    kind: Move,
    position: Vec3,
}

#[derive(Default, Serialize)]
struct JourneyLine {
    arrived: bool,
    seconds: f32,
    damage: f32,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_nanos() as f64 / 1e3)
}

pub(crate) fn run(
    arguments: &Arguments,
    json: bool,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let mut is_all_well = true;
    let mut report = |answer: Answer| {
        is_all_well &= answer.found
            && answer
                .journey
                .as_ref()
                .is_none_or(|journey| journey.arrived);
        if json {
            crate::write_json(out, &answer)
        } else {
            write_for_people(out, &answer)
        }
    };
    match has_extension(&arguments.scene, "3dmap") {
        true => on_map(arguments, &mut report)?,
        false => in_scene(arguments, &mut report)?,
    }
    Ok(ExitCode::from(u8::from(!is_all_well)))
}

/// The pairs of ends from the flags or the file. `check` may refuse one.
fn pairs(
    arguments: &Arguments,
    mut check: impl FnMut([Vec3; 2]) -> Result<(), Refusal>,
) -> Result<Vec<[Vec3; 2]>, Failure> {
    if let Some(path) = &arguments.pairs {
        return Ok(points::read(path, check)?);
    }
    let given = arguments.from.zip(arguments.to).map(<[Vec3; 2]>::from);
    if let Some(pair) = given {
        check(pair)?;
    }
    Ok(Vec::from_iter(given))
}

fn on_map(
    arguments: &Arguments,
    report: &mut impl FnMut(Answer) -> io::Result<()>,
) -> Result<(), Failure> {
    if arguments.execute {
        return Err(Problem::new(
            &arguments.scene,
            "no controller moves through a voxel map",
            "leave out --execute",
        )
        .into());
    }
    let map = formats::load_voxel_map(&arguments.scene)?;
    let pairs = match arguments
        .pairs
        .as_deref()
        .filter(|path| has_extension(path, "3dscen"))
    {
        Some(path) => Vec::from_iter(
            formats::load_scenarios(path, &map)?
                .iter()
                .map(|problem| [problem.from, problem.to]),
        ),
        None => Vec::from_iter(
            pairs(arguments, |_| Ok(()))?
                .iter()
                .map(|pair| pair.map(|end| end.round().as_ivec3())),
        ),
    };
    for [from, to] in pairs {
        let (path, micros) = timed(|| {
            map.route(
                from,
                to,
                if arguments.exact {
                    GridSearch::Exact
                } else {
                    GridSearch::Quick
                },
            )
        });
        let cells = path.iter().flat_map(|path| &path.cells[1..]);
        let steps = cells
            .map(|cell| StepLine {
                kind: Move::Fly,
                position: cell.as_vec3(),
            })
            .collect();
        report(Answer {
            found: path.is_some(),
            length: path.map(|path| path.length),
            micros,
            steps,
            ..Answer::default()
        })?;
    }
    Ok(())
}

fn holds(outer: &Aabb, inner: &Aabb) -> bool {
    outer.distance(inner.min) == 0.0 && outer.distance(inner.max) == 0.0
}

fn round(points: impl IntoIterator<Item = Vec3>, margin: f32) -> Aabb {
    let (min, max) = points
        .into_iter()
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), point| {
            (min.min(point), max.max(point))
        });
    Aabb::new(min - margin, max + margin)
}

fn measure(
    arguments: &Arguments,
    level: &Level,
    bounds: Aabb,
) -> Result<(Navigation, AgentId), Failure> {
    let cached = arguments
        .cache
        .as_ref()
        .map(|path| cache::load(path, level))
        .transpose()?;
    let kept = cached
        .flatten()
        .filter(|kept| holds(&kept.bounds(), &bounds));
    let is_new = kept.is_none();
    let mut navigation = kept.map_or_else(|| Navigation::within(level, bounds, 0.0), Ok)?;
    if let Some(path) = arguments.cache.as_ref().filter(|_| is_new) {
        formats::write_whole(path, &navigation.to_bytes(level))?;
    }
    let id = navigation.add_agent(level, arguments.agent.agent(), 0.0)?;
    Ok((navigation, id))
}

fn in_scene(
    arguments: &Arguments,
    report: &mut impl FnMut(Answer) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut accepted = limits::Ends::default();
    let pairs = pairs(arguments, |pair| accepted.add(pair))?;
    let loaded = input::load(&arguments.scene)?;
    if let Some(cache) = &arguments.cache {
        input::protect(loaded.files.iter().chain(&arguments.pairs), cache)?;
    }
    let level = Level::new(loaded.scene)?;
    let (ends, solids) = (pairs.as_flattened().iter().copied(), level.world.bounds());
    let whole = round(
        ends.clone().chain(
            solids
                .into_iter()
                .flat_map(|solids| [solids.min, solids.max]),
        ),
        MARGIN * 0.4,
    );
    let is_small = whole.size().max_element() < SMALL;
    let search = |navigation: &Navigation, id: AgentId| {
        let route = |&[from, to]: &[Vec3; 2]| {
            let mut request = Request::new(id, from, to);
            (request.exhaustive, request.partial) = (arguments.exact, arguments.partial);
            timed(|| navigation.route(&level, &request))
        };
        Vec::from_iter(pairs.iter().map(route))
    };
    let mut margin = MARGIN;
    let (navigation, id, routes) = loop {
        let (navigation, id) = measure(
            arguments,
            &level,
            if is_small {
                whole
            } else {
                limits::survey_bounds(ends.clone(), margin)
            },
        )?;
        let routes = search(&navigation, id);
        if is_small
            || margin * 2.0 >= SMALL * 0.5
            || routes
                .iter()
                .all(|(route, _)| route.as_ref().is_some_and(|route| !route.is_partial))
        {
            break (navigation, id, routes);
        }
        margin *= 4.0;
    };
    for (route, micros) in routes {
        let travel = |route: &Route| {
            let (mut follower, time) = (
                Follower::new(id, route.end()),
                0.0..GRACE + f64::from(route.cost) * 3.0,
            );
            follower.request.exhaustive = arguments.exact;
            let journey =
                follower.travel(&navigation, &level, &mut route.character_at_start(), time);
            JourneyLine {
                arrived: journey.arrived && !route.is_partial,
                seconds: journey.seconds,
                damage: journey.damage,
            }
        };
        report(Answer {
            found: route.as_ref().is_some_and(|route| !route.is_partial),
            length: route.as_ref().map(|route| route.length.into()),
            cost: route.as_ref().map(|route| route.cost),
            micros,
            steps: route
                .iter()
                .flat_map(|route| &route.steps)
                .map(|step| StepLine {
                    kind: step.kind,
                    position: step.position,
                })
                .collect(),
            journey: arguments
                .execute
                .then(|| route.as_ref().map(travel).unwrap_or_default()),
        })?;
    }
    Ok(())
}

fn write_for_people(out: &mut impl Write, answer: &Answer) -> io::Result<()> {
    match answer.length {
        Some(length) if answer.found => writeln!(
            out,
            "a route of {length:.2}, found in {:.0} µs",
            answer.micros
        )?,
        Some(length) => writeln!(
            out,
            "no route; the nearest that can be reached is {length:.2} away"
        )?,
        None => return writeln!(out, "no route"),
    }
    for StepLine { kind, position } in &answer.steps {
        writeln!(
            out,
            "  {:<18} to {}",
            serde_json::json!(kind)
                .as_str()
                .unwrap_or_default()
                .replace('_', " "),
            show(*position)
        )?;
    }
    answer.journey.iter().try_for_each(
        |JourneyLine {
             arrived,
             seconds,
             damage,
         }| {
            writeln!(
                out,
                "  {} after {seconds:.1} s, with {damage:.0} damage",
                if *arrived { "arrived" } else { "gave up" }
            )
        },
    )
}
