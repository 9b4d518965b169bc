//! `anydown sim`: runs characters through a script, and prints their state.

mod body_report;
mod camera;
mod report;
mod vehicle_report;

use std::io::Write;
use std::path::{Path, PathBuf};

use anydown::Level;
use anydown::formats::{Problem, Script};
use anydown::motion::Stance;
use anydown::space::{MAX_RANGE, check_range};
use anydown_rapier::{ActorId, Physics};

use self::body_report::BodyReport;
use self::camera::Camera;
use self::report::Report;
use self::vehicle_report::VehicleReport;
use crate::failure::Failure;
use crate::output::write_json;
use crate::{input, terminal};

/// The maximum length of a script in ticks, about 46 hours at 60 Hz.
const MAX_TICKS: u64 = 10_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// A TOML file with the characters and their input
    script: PathBuf,
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let script = Script::load(&arguments.script)?;
    check_limits(&arguments.script, &script)?;
    let mut level = Level::new(input::load(&arguments.scene)?.scene)?;
    script.check(&level.scene)?;
    check_spawn(&arguments.scene, &level, &script)?;
    for warning in script.warnings(&level.scene) {
        terminal::warn(terminal::describe(&warning));
    }

    let mut physics = Physics::new(&level);
    let has_several = script.characters().count() > 1;
    let mut players = Vec::new();
    for script in script.characters() {
        let character = script.start(&level);
        players.push(Player {
            name: has_several.then_some(script.name.as_str()),
            stance: character.stance,
            actor: physics.add_actor(script.controller, script.settings, character)?,
            camera: script.camera.map(Camera::new).transpose()?,
            inputs: script.inputs().zip(script.camera_inputs()),
        });
    }

    let dt = script.tick_rate.recip();
    let ticks_per_second = script.tick_rate.round() as u64;
    for tick in 0..script.ticks {
        for player in &mut players {
            player.stance = physics[player.actor].character.stance;
            let (mut input, wish) = player.inputs.next().unwrap_or_default();
            if let Some(camera) = &mut player.camera {
                camera.steer(&physics[player.actor].character, wish, &mut input, dt);
            }
            physics[player.actor].input = input;
        }
        physics.step_vehicles(&mut level, tick as f64 * dt, dt);
        physics.step(&level, tick as f64 * dt, dt);

        // JSON has every tick. Text has one a second, the last, and those in which something happens.
        let is_due = tick % ticks_per_second == 0 || tick + 1 == script.ticks;
        for player in &mut players {
            let mut report = Report::new(tick, player.name, &level, &physics, player.actor);
            if let Some(camera) = &mut player.camera {
                let time = (tick + 1) as f64 * dt;
                report.camera = Some(camera.follow(&physics, player.actor, &level, time, dt)?);
            }
            if json {
                write_json(out, &report)?;
            } else if is_due || report.is_eventful(player.stance) {
                report.write_text(out)?;
            }
        }
        if !json && is_due {
            for report in BodyReport::all(&physics, &level) {
                report.write_text(tick, out)?;
            }
        }
        if !json {
            for report in VehicleReport::all(physics.fleet(), &level) {
                if is_due || report.is_eventful() {
                    report.write_text(tick, out)?;
                }
            }
        }
    }
    Ok(())
}

/// One character of the script.
struct Player<'a, I> {
    /// The name to print, if there are several characters.
    name: Option<&'a str>,
    actor: ActorId,
    /// The stance before the current tick.
    stance: Stance,
    camera: Option<Camera>,
    inputs: I,
}

/// Refuses a scene whose only place to stand is out of range. Given positions have been checked already.
fn check_spawn(path: &Path, level: &Level, script: &Script) -> Result<(), Problem> {
    for character in script.characters() {
        let position = character.start(level).position;
        if check_range(position).is_err() {
            let cause = format!(
                "the place to stand is {position:.0}, and the range is {MAX_RANGE} m from the origin"
            );
            return Err(Problem::new(
                path,
                cause,
                "move the scene nearer to the origin",
            ));
        }
    }
    Ok(())
}

fn check_limits(path: &Path, script: &Script) -> Result<(), Problem> {
    if script.ticks > MAX_TICKS {
        let cause = format!("`ticks` is {}", script.ticks);
        return Err(Problem::new(
            path,
            cause,
            format!("give at most {MAX_TICKS}"),
        ));
    }
    Ok(())
}
