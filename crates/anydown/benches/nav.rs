//! Measures navigation: `cargo bench -p anydown --bench nav -- [SCENE…] [AGENT] [ROUTES]`.
//!
//! A scene is a built-in one, `sphere` with a theme's number from 0 to 3 such as `sphere2`, or `growth`.
//! The agent is a shifter, or else `flyer`, or `walker`, which goes between the sockets of places on the ground.

#[path = "../tests/nav/flood.rs"]
mod flood;
mod measure;

use std::error::Error;

use anydown::glam::Vec3;
use anydown::nav::{Agent, Follower, Navigation, Request};
use anydown::space::Aabb;
use anydown::worldgen::{Chain, Rules};
use anydown::{Level, Pose, formats};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use self::flood::Flood;
use self::measure::{peak_memory, timed};

/// Seconds in which a journey must be done, besides three times what its route was to cost.
const GRACE: f64 = 40.0;

fn sphere(index: usize, radius: f32, agent: Agent) -> Result<(Level, Vec<Pose>), Box<dyn Error>> {
    let sphere = Chain::new(index as u64, 1, radius, Rules::default())?.sphere(0)?;
    println!("a {} sphere of {radius} m", sphere.theme);
    Ok((
        Level::new(sphere.scene)?,
        sphere
            .places
            .iter()
            .filter(|place| !place.is_aloft || agent != Agent::walker())
            .flat_map(|place| &place.sockets)
            .map(|socket| socket.pose)
            .collect(),
    ))
}

fn percentiles(mut seconds: Vec<f64>) -> String {
    seconds.sort_by(f64::total_cmp);
    let at = |part: f64| {
        seconds
            .get((seconds.len() as f64 * part) as usize)
            .map_or(f64::NAN, |seconds| seconds * 1e3)
    };
    format!(
        "median {:.3} ms, 99th percentile {:.2} ms",
        at(0.5),
        at(0.99)
    )
}

fn measure(
    level: &Level,
    sockets: &[Pose],
    agent: Agent,
    count: usize,
) -> Result<(), Box<dyn Error>> {
    let (navigation, building) = timed(|| Navigation::new(level, 0.0));
    let mut navigation = navigation?;
    let (id, adding) = timed(|| navigation.add_agent(level, agent, 0.0));
    let id = id?;
    println!(
        "  {} nodes in {building:.2} s, and {adding:.2} s for the agent; peak memory {}",
        navigation.node_count(),
        peak_memory()
    );

    let flood = Flood::new(
        level,
        navigation.bounds(),
        if sockets.is_empty() { 2.0 } else { 8.0 },
    );
    let point = |index: usize| {
        let mut random = rand_pcg::Pcg32::seed_from_u64(index as u64);
        if agent == Agent::walker() && !sockets.is_empty() {
            return sockets[random.random_range(0..sockets.len())].position;
        }
        // In a sphere, a third of the points are in or on its places.
        if sockets.is_empty() || !index.is_multiple_of(3) {
            flood.anywhere(&mut random)
        } else {
            flood.near(sockets, &mut random)
        }
    };
    let pairs: Vec<[Vec3; 2]> = (0..count)
        .into_par_iter()
        .map(|index| [point(index * 2), point(index * 2 + 1)])
        .collect();
    let (routes, seconds): (Vec<_>, Vec<_>) = pairs
        .iter()
        .map(|&[from, to]| timed(|| navigation.route(level, &Request::new(id, from, to))))
        .unzip();
    println!(
        "  found {} of {count}; search: {}",
        routes.iter().flatten().count(),
        percentiles(seconds)
    );

    let travel =
        |(index, (&[from, to], route)): (usize, (&[Vec3; 2], &Option<anydown::nav::Route>))| {
            let Some(route) = route else {
                eprintln!("  no route {index}: {from} to {to}");
                return None;
            };
            let mut character = route.character_at_start();
            let journey = Follower::new(id, to).travel(
                &navigation,
                level,
                &mut character,
                0.0..GRACE + f64::from(route.cost) * 3.0,
            );
            let has_arrived = journey.arrived && character.position.distance(to) < 2.0;
            if !has_arrived {
                eprintln!(
                    "  lost {index}: {from} to {to}, at {} after {} s",
                    character.position, journey.seconds
                );
            }
            Some((has_arrived, journey, route.cost))
        };
    let journeys: Vec<_> = pairs
        .par_iter()
        .zip(&routes)
        .enumerate()
        .filter_map(travel)
        .collect();
    let arrivals = Vec::from_iter(journeys.iter().filter(|journey| journey.0));
    let [seconds, planned] = arrivals.iter().fold([0.0; 2], |sums, (_, journey, cost)| {
        [sums[0] + journey.seconds, sums[1] + cost]
    });
    let hurt = journeys
        .iter()
        .filter(|journey| journey.1.damage > 0.0)
        .count();
    println!(
        "  arrived on {} of {}, hurt on {hurt}, in {:.2} of the planned time",
        arrivals.len(),
        journeys.len(),
        seconds / planned
    );

    let rebuild = |&[point, _]: &[Vec3; 2]| {
        let (chunks, seconds) = timed(|| navigation.rebuild(level, Aabb::new(point, point), 0.0));
        (seconds, (chunks == 1).then_some(seconds))
    };
    let (all, single): (Vec<_>, Vec<_>) = pairs.iter().take(300).map(rebuild).unzip();
    let single = Vec::from_iter(single.into_iter().flatten());
    println!(
        "  rebuilding one chunk ({} times): {}; all those near a point: {}",
        single.len(),
        percentiles(single),
        percentiles(all)
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let words = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    let count = words
        .iter()
        .find_map(|word| word.parse().ok())
        .unwrap_or(1000);
    let named = |name: &str| words.iter().any(|word| word == name);
    let agent = [("walker", Agent::walker()), ("flyer", Agent::flyer())]
        .into_iter()
        .find(|(name, _)| named(name));
    let agent = agent.map_or(Agent::shifter(), |(_, agent)| agent);
    let all = [
        "sphere0",
        "sphere1",
        "sphere2",
        "sphere3",
        "cosmos",
        "foundry",
        "skatepark",
        "growth",
    ];
    let chosen = Vec::from_iter(all.into_iter().filter(|name| named(name)));
    for name in if chosen.is_empty() { &all[..] } else { &chosen } {
        if let Some(index) = name.strip_prefix("sphere") {
            let (level, sockets) = sphere(index.parse()?, Chain::RADIUS, agent)?;
            measure(&level, &sockets, agent, count)?;
        } else if *name == "growth" {
            for radius in [250.0, 500.0, 1000.0] {
                let level = sphere(0, radius, agent)?.0;
                let (navigation, seconds) = timed(|| Navigation::new(&level, 0.0));
                println!("  {} nodes in {seconds:.2} s", navigation?.node_count());
            }
        } else {
            println!("{name}");
            measure(&Level::new(formats::load(name)?.scene)?, &[], agent, count)?;
        }
    }
    Ok(())
}
