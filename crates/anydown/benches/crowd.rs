//! Benchmarks 1,000 followers that avoid one another: `cargo bench -p anydown --bench crowd -- [SCENE…]`.
//!
//! It runs on open ground, and then in each SCENE file. Every follower is given a random goal in the
//! first tick, and another whenever it arrives. Times are this thread's CPU time.

use std::error::Error;

use anydown::actor::{Actor, Controller, Crowd};
use anydown::glam::Vec3;
use anydown::motion::Character;
use anydown::nav::{Agent, AgentId, Follower, Navigation, Request, Status, Traffic};
use anydown::{Level, Pose, Scene, Shape, Solid, formats};
use cpu_time::ThreadTime;

const AGENT_COUNT: usize = 1000;
const TICK_COUNT: u32 = 1800;
const DT: f64 = 1.0 / 60.0;
/// The side of the open ground, in metres.
const OPEN_GROUND: f32 = 80.0;
/// The number of random spots from which starts and goals are taken.
const SPOT_COUNT: usize = 4000;
/// The number of points that are tried as the start of the largest connected region.
const SEED_COUNT: u32 = 16;
/// Agents start at least this many metres apart.
const MIN_SPACING: f32 = 0.7;

/// Returns random spots that can all be reached from one point.
fn spots(navigation: &Navigation, level: &Level, agent: AgentId) -> Vec<Vec3> {
    let bounds = navigation.bounds();
    let draw = |from: Vec3, count: usize| {
        let request = Request::new(agent, from, from);
        let spot =
            |roll| navigation.random_reachable(level, &request, bounds.size().length(), roll);
        Vec::from_iter((0..count as u64).filter_map(spot))
    };
    let spread = |&from: &Vec3| {
        let sample = draw(from, SEED_COUNT as usize);
        sample
            .iter()
            .map(|spot| spot.distance(sample[0]))
            .sum::<f32>() as u32
    };
    (0..SEED_COUNT)
        .filter_map(|index| {
            navigation.nearest_point(
                level,
                &Request::new(agent, Vec3::ZERO, bounds.spread(index)),
            )
        })
        .max_by_key(spread)
        .map_or_else(Vec::new, |from| draw(from, SPOT_COUNT))
}

fn summary(mut seconds: Vec<f64>) -> String {
    seconds.sort_by(f64::total_cmp);
    let at = |fraction: f64| seconds[((seconds.len() - 1) as f64 * fraction) as usize] * 1e3;
    format!(
        "median {:.2} ms, 99th percentile {:.2} ms, worst {:.2} ms",
        at(0.5),
        at(0.99),
        at(1.0)
    )
}

fn run(name: &str, scene: Scene) -> Result<(), Box<dyn Error>> {
    let level = Level::new(scene)?;
    let mut navigation = Navigation::new(&level, 0.0)?;
    let walker = navigation.add_agent(&level, Agent::walker(), 0.0)?;
    let spots = spots(&navigation, &level, walker);
    let mut actors: Vec<Actor> = Vec::new();
    for &spot in &spots {
        let is_free = |actor: &Actor| actor.character.position.distance(spot) > MIN_SPACING;
        if actors.len() < AGENT_COUNT && actors.iter().all(is_free) {
            actors.push(Actor::new(
                Controller::default(),
                Character::new(spot, Vec3::X),
            ));
        }
    }
    let mut goals = spots.iter().rev().copied().cycle();
    let mut followers = Vec::from_iter(
        goals
            .by_ref()
            .take(actors.len())
            .map(|goal| Follower::new(walker, goal)),
    );

    let mut traffic = Traffic::default();
    let mut crowd = Crowd::default();
    let mut steering = Vec::new();
    let mut stepping = Vec::new();
    let mut arrivals = 0;
    for tick in 0..TICK_COUNT {
        let around = level.surroundings(f64::from(tick) * DT, DT);
        let start = ThreadTime::now();
        traffic.steer(&navigation, &level, &mut followers, &mut actors, &around);
        steering.push(start.elapsed().as_secs_f64());
        let start = ThreadTime::now();
        crowd.step(&mut actors, &around);
        stepping.push(start.elapsed().as_secs_f64());
        let arrived = followers
            .iter_mut()
            .filter(|follower| follower.status() == Status::Arrived);
        for (follower, goal) in arrived.zip(&mut goals) {
            follower.request.to = goal;
            arrivals += 1;
        }
    }
    let has_fallen = |actor: &&Actor| navigation.bounds().distance(actor.character.position) > 0.0;
    println!(
        "{name}: {} agents, {arrivals} arrivals in {} s, {} fell",
        actors.len(),
        f64::from(TICK_COUNT) * DT,
        actors.iter().filter(has_fallen).count()
    );
    println!("  following, avoiding and searching: {}", summary(steering));
    println!("  controllers and collisions: {}", summary(stepping));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let floor = Solid::new(Shape::cuboid([OPEN_GROUND, 1.0, OPEN_GROUND]))
        .placed(Pose::at([0.0, -0.5, 0.0]));
    run(
        "open ground",
        Scene::default().ambient([0.0, -9.81, 0.0]).solid(floor),
    )?;
    for path in std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
    {
        run(&path, formats::load(&path)?.scene)?;
    }
    Ok(())
}
