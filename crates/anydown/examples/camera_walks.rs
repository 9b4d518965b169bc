//! Walks at random on other people's meshes and levels, and prints what the camera did.
//!
//! ```text
//! ANYDOWN_TEST_DATA=… cargo run -p anydown --example camera_walks -- [SEED [NAME...]]
//! ```
//!
//! It fails if any walk pops more than once, or puts the camera in a wall.

#[path = "../tests/support/mod.rs"]
mod support;
#[path = "../tests/camera/walk.rs"]
mod walk;

use std::process::ExitCode;

use anydown::motion::CameraSettings;

use self::walk::{LEVELS, MESHES, Terrain, action_camera, walk};

/// The length of each walk, in seconds.
const SECONDS: u32 = 600;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let known = [&MESHES[..], &LEVELS[..]].concat();
    let chosen = Vec::from_iter(arguments.iter().skip(1).map(String::as_str));
    let seed = arguments.first().map_or(Ok(1), |seed| seed.parse());
    let (Ok(seed), true) = (seed, chosen.iter().all(|name| known.contains(name))) else {
        eprintln!("give a seed, and then any of {}", known.join(", "));
        return ExitCode::FAILURE;
    };
    if std::env::var_os("ANYDOWN_TEST_DATA").is_none() {
        eprintln!("set ANYDOWN_TEST_DATA to the folder that holds meshes/ and levels/");
        return ExitCode::FAILURE;
    }

    println!(
        "{:<34}pops  jumps  in wall  hidden  off centre  distance",
        ""
    );
    let mut status = ExitCode::SUCCESS;
    for name in if chosen.is_empty() { known } else { chosen } {
        let terrain = Terrain::load(name);
        for (camera, settings) in [
            ("default", CameraSettings::default()),
            ("action", action_camera()),
        ] {
            let tally = walk(&terrain, settings, SECONDS, seed);
            let percent = |frames: u32| frames as f32 * 100.0 / tally.frames as f32;
            println!(
                "{name:<25}{camera:<8}{:>5}{:>7}{:>9}{:>7.2}%{:>11.2}%{:>8.1} m",
                tally.pops,
                tally.jumps,
                tally.in_wall,
                percent(tally.hidden),
                percent(tally.off_center),
                tally.total_distance / tally.frames as f32,
            );
            if tally.pops > 1 || tally.in_wall > 0 {
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
