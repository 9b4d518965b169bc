//! The long soak: `cargo run -p hullfall-sim --example soak [TICKS [SEED [SCENE…]]]`.
//! By default, a million ticks in each built-in scene.

use std::error::Error;
use std::process::ExitCode;

use anydown::{Level, formats};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let ticks = arguments
        .next()
        .map_or(Ok(1_000_000), |text| text.parse())?;
    let seed = arguments.next().map_or(Ok(1), |text| text.parse())?;
    let mut scenes: Vec<String> = arguments.collect();
    if scenes.is_empty() {
        scenes.extend(formats::built_in_names().map(str::to_owned));
    }
    let mut is_clean = true;
    for scene in scenes {
        let level = Level::new(
            formats::load(&scene)
                .map_err(|problem| problem.to_string())?
                .scene,
        )?;
        let report = hullfall_sim::soak::run(level.into(), seed, ticks);
        println!(
            "{scene}: {} faults in {ticks} ticks; {:.0} km, {} powers, {} falls, {} respawns",
            report.faults.len(),
            report.metres / 1000.0,
            report.powers,
            report.falls,
            report.respawns
        );
        for fault in &report.faults {
            println!("  {fault}");
        }
        is_clean &= report.faults.is_empty();
    }
    Ok(if is_clean {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
