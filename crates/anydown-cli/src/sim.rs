//! `anydown sim`: runs one character through a script, and prints its state.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anydown::Level;
use anydown::formats::{Problem, Script};
use anydown::glam::Vec3;
use anydown::motion::{Event, Power, Stance};
use anydown_rapier::Physics;
use serde::Serialize;

use crate::failure::Failure;
use crate::input;
use crate::output::{format_vector, variant_name, write_json};

/// The maximum length of a script in ticks, about 46 hours at 60 Hz.
const MAX_TICKS: u64 = 10_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// A TOML file with the character and its input
    script: PathBuf,
}

/// The character's state after one tick. This is the line that `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    tick: u64,
    position: Vec3,
    velocity: Vec3,
    up: Vec3,
    facing: Vec3,
    gravity: Vec3,
    state: Stance,
    health: f32,
    power: Option<Power>,
    events: &'a [Event],
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let script = Script::load(&arguments.script)?;
    check_limits(&arguments.script, &script)?;
    let level = Level::new(input::load(&arguments.scene)?.scene)?;
    let mut physics = Physics::new(&level);
    let actor = physics.add_actor(script.controller, script.settings, script.start(&level))?;
    let dt = script.tick_rate.recip();
    let ticks_per_second = script.tick_rate.round() as u64;
    for (tick, input) in (0..).zip(script.inputs()) {
        let previous_stance = physics[actor].character.stance;
        physics[actor].input = input;
        physics.step(&level, tick as f64 * dt, dt);

        let character = &physics[actor].character;
        let report = Report {
            tick,
            position: character.position,
            velocity: character.velocity,
            up: character.up,
            facing: character.facing,
            gravity: character.gravity,
            state: character.stance,
            health: character.health,
            power: character.powers.active(),
            events: physics[actor].events(),
        };
        // JSON has every tick. Text has one a second, the last, and those in which something happens.
        let is_due = tick % ticks_per_second == 0 || tick + 1 == script.ticks;
        let is_eventful = report.state != previous_stance || !report.events.is_empty();
        if json {
            write_json(out, &report)?;
        } else if is_due || is_eventful {
            write_text(out, &report)?;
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

fn write_text(out: &mut impl Write, report: &Report<'_>) -> io::Result<()> {
    write!(
        out,
        "tick {:>5}  {:<8}  at {}  up {}  {:.2} m/s  health {:.0}",
        report.tick,
        variant_name(report.state),
        format_vector(report.position),
        format_vector(report.up),
        report.velocity.length(),
        report.health
    )?;
    for event in report.events {
        write!(out, "  {event:?}")?;
    }
    writeln!(out)
}
