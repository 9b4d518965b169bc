//! Benchmarks navigation against Recast and Detour, with the same levels, pairs and agent, on one thread.
//!
//! `CXXFLAGS=-DRC_DISABLE_ASSERTS cargo run --release --manifest-path peers/recast/Cargo.toml -- [WORD…]`
//!
//! The levels are in `levels/` under `ANYDOWN_TEST_DATA`. Words narrow the run:
//!
//! - A level's name selects it.
//! - `stepper` selects the agent that has only Detour's moves, `walker` the one that also jumps and drops, and `shifter` the one with every power.
//! - `upright` or `turned` selects the level as it is, or rotated to random ups. Recast's is always upright.
//! - `recast` skips anydown, and `timing` skips following the routes.
//!
//! A build starts from a loaded level, and ends when queries can run. Pairs that fail are listed on standard error.

mod course;
mod detour;
mod measure;
mod recast;

use std::error::Error;
use std::path::PathBuf;

use anydown::glam::{Quat, Vec3, Vec4};
use anydown::nav::{Agent, AgentId, Follower, Move, Navigation, Request, Route};
use anydown::{Invalid, Level};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use self::course::{Course, Pair};
use self::detour::Pathfinder;
use self::measure::{Length, Samples, time_build, time_queries};
use self::recast::NavMesh;

const LEVELS: [&str; 4] = ["dungeon", "nav_test", "undulating", "zdm2"];
/// Each level is also turned to this many random ups.
const TURN_COUNT: usize = 2;
/// A journey may take this many times its route's cost, plus [`EXTRA_TIME`].
const TIME_LIMIT_FACTOR: f64 = 3.0;
/// The time that a journey is allowed besides that multiple of its cost, in seconds.
const EXTRA_TIME: f64 = 20.0;
/// A character has arrived if its follower says so, and its feet are within this many metres of the goal.
const ARRIVAL_DISTANCE: f32 = 1.0;

/// The words on the command line.
struct Selection(Vec<String>);

impl Selection {
    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|given| given == word)
    }

    /// Returns whether `word` is given, or none of its `alternatives` is.
    fn includes(&self, word: &str, alternatives: &[&str]) -> bool {
        self.has(word) || !alternatives.iter().any(|other| self.has(other))
    }
}

/// What one planner achieved on one course.
struct Results {
    build_seconds: f64,
    polygon_count: usize,
    query_seconds: Samples,
    /// The length of each pair's route, if one was found.
    lengths: Vec<Option<Length>>,
    arrival_count: Option<usize>,
}

impl Results {
    fn print_heading(level: &str) {
        println!(
            "\n{level:<17} polygons  build, ms (ratio)  query, µs: median, 99%, mean (ratio)  length: median, 95%, 95% in plan  found  arrived"
        );
    }

    /// Prints a row. Each ratio is this planner's figure over that of `peer`, so lower is better.
    fn print(&self, label: &str, peer: &Self) {
        let ratios = |measure: fn(&Length) -> f64| {
            let both = self.lengths.iter().zip(&peer.lengths);
            let ratios = both
                .filter_map(|(own, peer)| Some(measure(own.as_ref()?) / measure(peer.as_ref()?)));
            Samples::new(ratios.collect())
        };
        let in_space = ratios(|length| length.in_space);
        println!(
            "{label:<17} {:>8} {:>10.0} ({:>5.2}) {:>15.1} {:>6.0} {:>6.1} ({:>5.2}) {:>14.3} {:>7.3} {:>10.3} {:>6} {:>8}",
            self.polygon_count,
            self.build_seconds * 1e3,
            self.build_seconds / peer.build_seconds,
            self.query_seconds.percentile(50) * 1e6,
            self.query_seconds.percentile(99) * 1e6,
            self.query_seconds.mean() * 1e6,
            self.query_seconds.mean() / peer.query_seconds.mean(),
            in_space.percentile(50),
            in_space.percentile(95),
            ratios(|length| length.in_plan).percentile(95),
            self.lengths.iter().flatten().count(),
            self.arrival_count
                .map_or(String::new(), |count| count.to_string()),
        );
    }
}

fn run_recast(course: &Course) -> Result<Results, Box<dyn Error>> {
    let triangles = course.triangles()?;
    let settings = Agent::walker().settings;
    let (mesh, build_seconds) = time_build(|| NavMesh::build(&triangles, &settings));
    let mut pathfinder = Pathfinder::new(&mesh);
    let query_seconds = time_queries(&course.pairs, |pair| pathfinder.find(pair).map(<[_]>::len));
    let length = |&pair| Some(Length::of(pathfinder.find(pair)?, Vec3::Y));
    Ok(Results {
        build_seconds,
        polygon_count: mesh.polygon_count,
        query_seconds,
        lengths: course.pairs.iter().map(length).collect(),
        arrival_count: None,
    })
}

/// Our planner, built for one level and one agent.
struct Planner<'a> {
    level: &'a Level,
    navigation: Navigation,
    agent: AgentId,
}

impl<'a> Planner<'a> {
    fn build(level: &'a Level, agent: Agent) -> Result<Self, Invalid> {
        let mut navigation = Navigation::new(level, 0.0)?;
        let agent = navigation.add_agent(level, agent, 0.0)?;
        Ok(Self {
            level,
            navigation,
            agent,
        })
    }

    fn route(&self, pair: Pair) -> Option<Route> {
        let request = Request::new(self.agent, pair.from, pair.to);
        self.navigation.route(self.level, &request)
    }

    /// Drives the real controller between the ends of `pair`, and returns whether it arrives.
    fn arrives(&self, index: usize, pair: Pair) -> bool {
        let Pair { from, to } = pair;
        let Some(route) = self.route(pair) else {
            eprintln!("pair {index}, {from} to {to}: no route");
            return false;
        };
        let mut character = route.character_at_start();
        let time = 0.0..EXTRA_TIME + f64::from(route.cost) * TIME_LIMIT_FACTOR;
        let mut follower = Follower::new(self.agent, to);
        let journey = follower.travel(&self.navigation, self.level, &mut character, time);
        let has_arrived = journey.arrived && character.position.distance(to) < ARRIVAL_DISTANCE;
        if !has_arrived {
            eprintln!(
                "pair {index}, {from} to {to}: at {} after {} s",
                character.position, journey.seconds
            );
        }
        has_arrived
    }
}

fn run_anydown(course: &Course, agent: Agent, selection: &Selection) -> Result<Results, Invalid> {
    let level = Level::new(course.scene.clone())?;
    let (planner, build_seconds) = time_build(|| Planner::build(&level, agent));
    let planner = planner?;
    let length = |&pair| {
        let route = planner.route(pair)?;
        let mut points = vec![route.start];
        points.extend(route.steps.iter().map(|step| step.position));
        Some(Length::of(&points, -course.scene.ambient))
    };
    let count_arrivals = || {
        let pairs = course.pairs.iter().enumerate();
        pairs
            .filter(|&(index, &pair)| planner.arrives(index, pair))
            .count()
    };
    Ok(Results {
        build_seconds,
        polygon_count: planner.navigation.polygon_count(planner.agent),
        query_seconds: time_queries(&course.pairs, |pair| planner.route(pair)),
        lengths: course.pairs.iter().map(length).collect(),
        arrival_count: (!selection.has("timing")).then(count_arrivals),
    })
}

/// Returns a uniformly distributed rotation, by rejection sampling in the unit ball of quaternions.
fn random_rotation(rng: &mut Pcg32) -> Quat {
    loop {
        let point = Vec4::from_array(rng.random()) * 2.0 - 1.0;
        if point.length() <= 1.0 {
            return Quat::from_vec4(point.normalize());
        }
    }
}

fn compare(
    name: &str,
    course: &Course,
    seed: u64,
    selection: &Selection,
) -> Result<(), Box<dyn Error>> {
    let peer = run_recast(course)?;
    Results::print_heading(name);
    peer.print("Recast, Detour", &peer);
    if selection.has("recast") {
        return Ok(());
    }
    let mut orientations = Vec::new();
    if selection.includes("upright", &["turned"]) {
        orientations.push(("upright".to_owned(), course.clone()));
    }
    if selection.includes("turned", &["upright"]) {
        let mut rng = Pcg32::seed_from_u64(seed);
        for turn in 1..=TURN_COUNT {
            orientations.push((
                format!("turned {turn}"),
                course.turned(random_rotation(&mut rng)),
            ));
        }
    }
    let agents = [
        ("stepper", Agent::new([Move::Walk, Move::Step])),
        ("walker", Agent::walker()),
        ("shifter", Agent::shifter()),
    ];
    for (agent_name, agent) in agents {
        if !selection.includes(agent_name, &agents.map(|(name, _)| name)) {
            continue;
        }
        for (orientation, course) in &orientations {
            run_anydown(course, agent, selection)?
                .print(&format!("{agent_name}, {orientation}"), &peer);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let selection = Selection(std::env::args().skip(1).collect());
    let data = std::env::var_os("ANYDOWN_TEST_DATA")
        .ok_or("set ANYDOWN_TEST_DATA to a folder with levels/")?;
    let folder = PathBuf::from(data).join("levels");
    if !option_env!("CXXFLAGS").is_some_and(|flags| flags.contains("-DRC_DISABLE_ASSERTS")) {
        return Err(
            "Recast's assertions would slow it: build with CXXFLAGS=-DRC_DISABLE_ASSERTS".into(),
        );
    }
    // This thread is the whole pool, so its CPU time includes all parallel work.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;
    for (seed, name) in (0..).zip(LEVELS) {
        if selection.includes(name, &LEVELS) {
            compare(name, &Course::load(&folder, name)?, seed, &selection)?;
        }
    }
    Ok(())
}
