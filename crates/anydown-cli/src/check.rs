use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anydown::Level;
use anydown::check::{Check, Finding};

use crate::failure::Failure;
use crate::moment::Moment;
use crate::route::Preset;
use crate::terminal::escape;
use crate::vector::{self, show};

/// The widest finding, as a radius in metres, for which an `[[allow]]` table is suggested.
const MAX_SUGGESTED_RADIUS: f32 = 10_000.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh or built-in scene
    scene: PathBuf,
    /// Also report spawns and sockets that this agent cannot reach from the first spawn
    #[arg(long, value_enum)]
    agent: Option<Preset>,
    /// The tag of markers that are sockets [default: socket, loot, enemy and objective]
    #[arg(long, value_name = "TAG", requires = "agent")]
    socket: Vec<String>,
    /// Metres a second with which the character jumps [default: 5]
    #[arg(long, value_name = "V", value_parser = vector::parse_number, allow_hyphen_values = true)]
    jump_speed: Option<f32>,
    /// Degrees of slope on which it can stand [default: 45]
    #[arg(long, value_name = "D", value_parser = vector::parse_number, allow_hyphen_values = true)]
    max_slope: Option<f32>,
    /// Metres between the points that are tried on the ground [default: 0.5, or more in a large level]
    #[arg(long, value_name = "M", value_parser = vector::parse_number, allow_hyphen_values = true)]
    spacing: Option<f32>,
    #[command(flatten)]
    moment: Moment,
}

pub(crate) fn run(
    arguments: &Arguments,
    json: bool,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let mut check = Check::default();
    (check.time, check.channel, check.spacing) = (
        arguments.moment.time,
        arguments.moment.channel.clone(),
        arguments.spacing,
    );
    check.settings.jump_speed = arguments.jump_speed.unwrap_or(check.settings.jump_speed);
    check.settings.max_slope = arguments.max_slope.unwrap_or(check.settings.max_slope);
    check.agent = arguments
        .agent
        .map(|preset| preset.agent().settings(check.settings));
    if !arguments.socket.is_empty() {
        check.sockets.clone_from(&arguments.socket);
    }
    let scene = crate::input::load(&arguments.scene)?.scene;
    arguments.moment.warn_of_unknown_channel(&scene);
    let findings = check.run(&Level::new(scene)?)?;
    let written = match json {
        true => findings
            .iter()
            .try_for_each(|finding| crate::write_json(out, finding)),
        false => write_for_people(out, &findings),
    };
    written?;
    Ok(ExitCode::from(u8::from(!findings.is_empty())))
}

fn write_for_people(out: &mut impl Write, findings: &[Finding]) -> std::io::Result<()> {
    let name = |finding: &Finding| {
        serde_json::json!(finding.kind)
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    for finding @ Finding {
        message,
        position,
        radius,
        fix,
        ..
    } in findings
    {
        let message = escape(message);
        let spread = if *radius >= 0.5 {
            format!(", and up to {radius:.0} m from there")
        } else {
            String::new()
        };
        writeln!(
            out,
            "{} at {}{spread}\n  {message}\n  fix: {fix}\n",
            name(finding),
            show(*position)
        )?;
    }
    let Some(
        first @ Finding {
            position, radius, ..
        },
    ) = findings.first()
    else {
        return writeln!(out, "nothing found");
    };
    if *radius > MAX_SUGGESTED_RADIUS {
        return writeln!(
            out,
            "{} found. The first is spread over {:.0} km, so allowing it would hide other faults of its kind.\n\
             If the level is not meant to be that large, look for a wrong size or position.",
            findings.len(),
            radius / 1000.0
        );
    }
    writeln!(
        out,
        "{} found. If one is meant, say so in the scene. For the first, that is:\n",
        findings.len()
    )?;
    let [x, y, z] = position.to_array();
    writeln!(
        out,
        "[[allow]]\nkind = \"{}\"\nposition = [{x:.1}, {y:.1}, {z:.1}]\nradius = {:.0}\nreason = \"…\"",
        name(first),
        radius + 1.5
    )
}
