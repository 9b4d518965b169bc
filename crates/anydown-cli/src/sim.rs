use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anydown::Level;
use anydown::formats::{Problem, Script};
use anydown::glam::Vec3;
use anydown::motion::{Character, Event, Power, Stance};
use anydown_rapier::Physics;
use serde::Serialize;

use crate::failure::Failure;
use crate::vector::show;

/// The most ticks that are run: about 46 hours at 60 a second.
const MAX_TICKS: u64 = 10_000_000;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// A TOML file with the character and its input
    script: PathBuf,
}

#[derive(Serialize)]
struct Line<'a> {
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
    let level = Level::new(crate::input::load(&arguments.scene)?.scene)?;
    let mut physics = Physics::new(&level);
    let actor = physics.add_actor(script.controller, script.settings, script.start(&level))?;
    for (tick, input) in (0..).zip(script.inputs()) {
        let (before, dt) = (physics[actor].character.stance, script.tick_rate.recip());
        physics[actor].input = input;
        physics.step(&level, tick as f64 * dt, dt);
        let (character, events) = (physics[actor].character, physics[actor].events());
        let Character {
            position,
            velocity,
            up,
            facing,
            gravity,
            stance,
            health,
            ..
        } = character;
        let line = Line {
            tick,
            position,
            velocity,
            up,
            facing,
            gravity,
            state: stance,
            health,
            power: character.powers.active(),
            events,
        };
        let is_routine = tick % script.tick_rate.round() as u64 == 0 || tick + 1 == script.ticks;
        if json {
            crate::write_json(out, &line)?;
        } else if is_routine || stance != before || !events.is_empty() {
            write_for_people(out, &line)?;
        }
    }
    Ok(())
}

fn check_limits(path: &Path, script: &Script) -> Result<(), Problem> {
    if script.ticks > MAX_TICKS {
        return Err(Problem::new(
            path,
            format!("`ticks` is {}", script.ticks),
            format!("give at most {MAX_TICKS}"),
        ));
    }
    Ok(())
}

fn write_for_people(out: &mut impl Write, line: &Line<'_>) -> io::Result<()> {
    let state = format!("{:?}", line.state).to_lowercase();
    write!(
        out,
        "tick {:>5}  {state:<8}  at {}  up {}",
        line.tick,
        show(line.position),
        show(line.up)
    )?;
    write!(
        out,
        "  {:.2} m/s  health {:.0}",
        line.velocity.length(),
        line.health
    )?;
    line.events
        .iter()
        .try_for_each(|event| write!(out, "  {event:?}"))?;
    writeln!(out)
}
