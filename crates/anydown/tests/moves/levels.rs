//! Random climbing and mantling in other people's levels, turned to any up.

use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::motion::{Character, Event, MoveId, Reason, Stance, Walker};
use anydown::{Level, Pose};

use crate::playground::{self, RandomPlayer};
use crate::support::{moved, outside_data, random, rotation};

const LEVELS: [&str; 4] = ["dungeon", "nav_test", "undulating", "zdm2"];
const STARTS_PER_LEVEL: usize = 24;
const TICKS_PER_START: u32 = 1500;

/// Returns places on the floor of a level.
fn starts(name: &str) -> Vec<Vec3> {
    let pairs = std::fs::read_to_string(outside_data(&format!("levels/{name}.pairs.csv"))).unwrap();
    let point = |line: &str| {
        let mut numbers = line.split(',').map(|number| number.parse().unwrap());
        Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap()))
    };
    let lines = pairs.lines().skip(1).take(STARTS_PER_LEVEL);
    lines.map(point).collect()
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn climbers_and_mantlers_cross_no_wall_and_end_their_mantles_on_the_ledge() {
    let settings = playground::settings();
    let walker = Walker::new(settings).unwrap();
    let mut mantles = 0;
    let mut failed_mantles = 0;
    let mut climbing_ticks = 0;
    for (name, is_climbable) in LEVELS
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
    {
        let file = outside_data(&format!("levels/{name}.toml"));
        let mut scene = anydown::formats::load(file).unwrap().scene;
        for solid in &mut scene.solids {
            solid.material.climbable = is_climbable;
        }
        let frame = Pose::new(Vec3::ZERO, rotation(&mut random(name.len() as u64)));
        let level = Level::new(moved(scene, frame)).unwrap();
        for (seed, start) in (0..).zip(starts(name)) {
            let dt = 1.0 / [30.0, 60.0, 240.0][seed as usize % 3];
            let mut player = RandomPlayer::new(seed);
            let mut character = Character::new(frame.to_world(start), Vec3::X);
            for tick in 0..TICKS_PER_START {
                let before = character;
                // The player is given a copy, so that it does not teleport the character.
                let input = player.next_input(&mut { character });
                let around = level.surroundings(f64::from(tick) * dt, dt);
                let events = walker.step(&mut character, &input, &around);
                if before.moves.driver().is_none() {
                    continue;
                }

                let case = format!("{name}, climbable: {is_climbable}, seed {seed}, tick {tick}");
                let from = before.capsule(&settings).a;
                let capsule = character.capsule(&settings);
                let path = Ray::new(from, capsule.a - from, from.distance(capsule.a));
                assert_eq!(level.world.cast(&path, 0.0), None, "{case}");
                level.world.contacts(&capsule, 0.0, 0.0, &mut |hit| {
                    assert!(hit.distance > -0.01, "{case}");
                });
                assert!(!events.contains(&Event::Squeezed), "{case}");
                if before.stance == Stance::Climbing && character.stance == Stance::Climbing {
                    climbing_ticks += 1;
                    let max_travel = settings.climb_speed * dt as f32 * 1.5 + 0.05;
                    assert!(path.length < max_travel, "{case}: {}", path.length);
                }
                for event in events.iter() {
                    if let Event::MoveEnded {
                        id: MoveId::Mantle,
                        reason: Reason::Finished,
                        ..
                    } = event
                    {
                        mantles += 1;
                        failed_mantles += u32::from(character.stance != Stance::Grounded);
                    }
                }
            }
        }
    }
    println!("{failed_mantles} of {mantles} mantles failed; {climbing_ticks} ticks of climbing");
    assert!(mantles > 30 && climbing_ticks > 4000);
    assert!(failed_mantles * 50 <= mantles);
}
