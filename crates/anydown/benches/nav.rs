//! Benchmarks navigation: `cargo bench -p anydown --bench nav -- [SCENE…] [AGENT] [ROUTES]`.
//!
//! - SCENE is a built-in scene; `sphere` with a theme's number from 0 to 3, such as `sphere2`; or
//!   `growth`, which times the build at several radii.
//! - AGENT is `flyer` or `walker`, and by default a shifter. In a sphere, a walker travels between
//!   the sockets of places on the ground.
//! - ROUTES is the number of random routes to find and follow.

#[path = "../tests/nav/flood.rs"]
mod flood;
mod measure;

use std::error::Error;

use anydown::glam::Vec3;
use anydown::nav::{Agent, AgentId, Follower, Journey, Navigation, Request, Route};
use anydown::space::Aabb;
use anydown::worldgen::{Chain, Rules};
use anydown::{Invalid, Level, Pose, Shape, Source, formats};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::flood::Flood;
use self::measure::{peak_memory, timed};

const SCENES: [&str; 8] = [
    "sphere0",
    "sphere1",
    "sphere2",
    "sphere3",
    "cosmos",
    "foundry",
    "skatepark",
    "growth",
];
const DEFAULT_ROUTE_COUNT: usize = 1000;
/// The radii of the spheres that `growth` builds, in metres.
const GROWTH_RADII: [f32; 3] = [250.0, 500.0, 1000.0];
/// The flood fill's cell size in a built-in scene, in metres.
const SCENE_FLOOD_SPACING: f32 = 2.0;
/// The flood fill's cell size in a generated sphere, in metres.
const SPHERE_FLOOD_SPACING: f32 = 8.0;
/// A journey may take this many times its route's cost, plus [`EXTRA_TIME`].
const TIME_LIMIT_FACTOR: f64 = 3.0;
/// The time that a journey is allowed besides that multiple of its cost, in seconds.
const EXTRA_TIME: f64 = 40.0;
/// A journey succeeds if it ends within this distance of its goal, in metres.
const ARRIVAL_DISTANCE: f32 = 2.0;
/// The largest number of rebuilds that are timed.
const MAX_REBUILDS: usize = 300;
/// The side of the obstacle that causes each, in metres.
const CRATE_SIZE: f32 = 1.0;

/// Generates a sphere, and returns its level and the sockets that `agent` should travel between.
fn generate_sphere(
    seed: u64,
    radius: f32,
    agent: Agent,
) -> Result<(Level, Vec<Pose>), Box<dyn Error>> {
    let sphere = Chain::new(seed, 1, radius, Rules::default())?.sphere(0)?;
    println!("a {} sphere of {radius} m", sphere.theme);
    let sockets = sphere
        .places
        .iter()
        .filter(|place| !place.is_aloft || agent != Agent::walker())
        .flat_map(|place| &place.sockets)
        .map(|socket| socket.pose)
        .collect();
    Ok((Level::new(sphere.scene)?, sockets))
}

fn percentiles(mut seconds: Vec<f64>) -> String {
    seconds.sort_by(f64::total_cmp);
    let milliseconds_at = |fraction: f64| {
        seconds
            .get((seconds.len() as f64 * fraction) as usize)
            .map_or(f64::NAN, |seconds| seconds * 1e3)
    };
    format!(
        "median {:.3} ms, 99th percentile {:.2} ms",
        milliseconds_at(0.5),
        milliseconds_at(0.99)
    )
}

/// The ends of one route to find.
struct Trip {
    from: Vec3,
    to: Vec3,
}

/// Picks `count` trips between reachable points. They are the same on every run.
fn random_trips(
    level: &Level,
    bounds: Aabb,
    sockets: &[Pose],
    agent: Agent,
    count: usize,
) -> Vec<Trip> {
    let is_sphere = !sockets.is_empty();
    let spacing = if is_sphere {
        SPHERE_FLOOD_SPACING
    } else {
        SCENE_FLOOD_SPACING
    };
    let flood = Flood::new(level, bounds, spacing);
    let point = |index: usize| {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(index as u64);
        if is_sphere && agent == Agent::walker() {
            sockets[rng.random_range(0..sockets.len())].position
        } else if is_sphere && index.is_multiple_of(3) {
            // A third of the points are in or on the sphere's places.
            flood.near(sockets, &mut rng)
        } else {
            flood.anywhere(&mut rng)
        }
    };
    (0..count)
        .into_par_iter()
        .map(|index| Trip {
            from: point(index * 2),
            to: point(index * 2 + 1),
        })
        .collect()
}

/// Times the search for each trip, and returns the routes.
fn bench_searches(
    level: &Level,
    navigation: &Navigation,
    agent: AgentId,
    trips: &[Trip],
) -> Vec<Option<Route>> {
    let (routes, seconds): (Vec<_>, Vec<_>) = trips
        .iter()
        .map(|trip| timed(|| navigation.route(level, &Request::new(agent, trip.from, trip.to))))
        .unzip();
    println!(
        "  found {} of {}; search: {}",
        routes.iter().flatten().count(),
        trips.len(),
        percentiles(seconds)
    );
    routes
}

/// The result of following one route.
struct Outcome {
    has_arrived: bool,
    journey: Journey,
    planned_seconds: f32,
}

/// Follows each route with the real controller, and reports how many journeys succeed.
fn bench_following(
    level: &Level,
    navigation: &Navigation,
    agent: AgentId,
    trips: &[Trip],
    routes: &[Option<Route>],
) {
    let follow = |index: usize| {
        let Trip { from, to } = trips[index];
        let Some(route) = &routes[index] else {
            eprintln!("  no route {index}: {from} to {to}");
            return None;
        };
        let mut character = route.character_at_start();
        let time_limit = EXTRA_TIME + f64::from(route.cost) * TIME_LIMIT_FACTOR;
        let journey =
            Follower::new(agent, to).travel(navigation, level, &mut character, 0.0..time_limit);
        let has_arrived = journey.arrived && character.position.distance(to) < ARRIVAL_DISTANCE;
        if !has_arrived {
            eprintln!(
                "  lost {index}: {from} to {to}, at {} after {} s",
                character.position, journey.seconds
            );
        }
        Some(Outcome {
            has_arrived,
            journey,
            planned_seconds: route.cost,
        })
    };
    let outcomes: Vec<Outcome> = (0..trips.len())
        .into_par_iter()
        .filter_map(follow)
        .collect();
    let arrivals = Vec::from_iter(outcomes.iter().filter(|outcome| outcome.has_arrived));
    let actual_seconds: f32 = arrivals.iter().map(|outcome| outcome.journey.seconds).sum();
    let planned_seconds: f32 = arrivals.iter().map(|outcome| outcome.planned_seconds).sum();
    let hurt_count = outcomes
        .iter()
        .filter(|outcome| outcome.journey.damage > 0.0)
        .count();
    println!(
        "  arrived on {} of {}, hurt on {hurt_count}, in {:.2} of the planned time",
        arrivals.len(),
        outcomes.len(),
        actual_seconds / planned_seconds
    );
}

/// Times the update after a crate is put at the start of each trip.
fn bench_rebuilds(
    level: &Level,
    navigation: &mut Navigation,
    trips: &[Trip],
) -> Result<(), Invalid> {
    let mut all_times = Vec::new();
    let mut single_tile_times = Vec::new();
    for trip in trips.iter().take(MAX_REBUILDS) {
        let obstacle =
            navigation.add_obstacle(Shape::cuboid([CRATE_SIZE; 3]), Pose::at(trip.from))?;
        let (tile_count, seconds) = timed(|| navigation.update(level, 0.0));
        navigation.remove_obstacle(obstacle)?;
        navigation.update(level, 0.0);
        all_times.push(seconds);
        if tile_count == 1 {
            single_tile_times.push(seconds);
        }
    }
    println!(
        "  a crate that rebuilds one tile ({} times): {}; any crate: {}",
        single_tile_times.len(),
        percentiles(single_tile_times),
        percentiles(all_times)
    );
    Ok(())
}

fn bench_level(
    level: &Level,
    sockets: &[Pose],
    agent: Agent,
    route_count: usize,
) -> Result<(), Box<dyn Error>> {
    println!("  peak memory with only the level: {}", peak_memory());
    let (navigation, build_seconds) = timed(|| Navigation::new(level, 0.0));
    let mut navigation = navigation?;
    let (id, agent_seconds) = timed(|| navigation.add_agent(level, agent, 0.0));
    let id = id?;
    println!(
        "  surveyed in {build_seconds:.2} s; {} polygons in {agent_seconds:.2} s; peak memory {}",
        navigation.polygon_count(id),
        peak_memory()
    );
    let trips = random_trips(level, navigation.bounds(), sockets, agent, route_count);
    let routes = bench_searches(level, &navigation, id, &trips);
    bench_following(level, &navigation, id, &trips, &routes);
    bench_rebuilds(level, &mut navigation, &trips)?;
    let mut reversed = level.clone();
    reversed.field.set_ambient(-level.field.ambient())?;
    for (source, Source { strength, .. }) in level.field.sources() {
        reversed.field.set_strength(source, -strength)?;
    }
    let ((), seconds) = timed(|| navigation.follow_gravity(&reversed, 0.0));
    println!("  following a reversal of all gravity: {seconds:.2} s");
    Ok(())
}

/// Shows how the polygon count and the build time grow with a sphere's radius.
fn bench_growth(agent: Agent) -> Result<(), Box<dyn Error>> {
    for radius in GROWTH_RADII {
        let (level, _) = generate_sphere(0, radius, agent)?;
        let (count, seconds) = timed(|| {
            let mut navigation = Navigation::new(&level, 0.0)?;
            let id = navigation.add_agent(&level, agent, 0.0);
            id.map(|id| navigation.polygon_count(id))
        });
        println!("  {} polygons in {seconds:.2} s", count?);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo passes flags of its own, such as `--bench`.
    let args = Vec::from_iter(std::env::args().skip(1).filter(|arg| !arg.starts_with('-')));
    let has_arg = |name: &str| args.iter().any(|arg| arg == name);
    let route_count = args
        .iter()
        .find_map(|arg| arg.parse().ok())
        .unwrap_or(DEFAULT_ROUTE_COUNT);
    let agent = if has_arg("walker") {
        Agent::walker()
    } else if has_arg("flyer") {
        Agent::flyer()
    } else {
        Agent::shifter()
    };
    let mut scenes = Vec::from_iter(SCENES.into_iter().filter(|name| has_arg(name)));
    if scenes.is_empty() {
        scenes = SCENES.to_vec();
    }
    for name in scenes {
        if let Some(seed) = name.strip_prefix("sphere") {
            let (level, sockets) = generate_sphere(seed.parse()?, Chain::RADIUS, agent)?;
            bench_level(&level, &sockets, agent, route_count)?;
        } else if name == "growth" {
            bench_growth(agent)?;
        } else {
            println!("{name}");
            let level = Level::new(formats::load(name)?.scene)?;
            bench_level(&level, &[], agent, route_count)?;
        }
    }
    Ok(())
}
