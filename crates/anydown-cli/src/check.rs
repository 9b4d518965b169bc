//! `anydown check`: reports faults in a level's gravity.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anydown::Level;
use anydown::check::{Check, Finding};

use crate::failure::{EXIT_FINDINGS, Failure};
use crate::output::{format_vector, variant_name, write_json};
use crate::query_options::QueryOptions;
use crate::route::AgentPreset;
use crate::terminal::escape;
use crate::{input, parse};

/// The smallest radius of a finding that is printed, in metres. Anything less would round to zero.
const MIN_PRINTED_RADIUS: f32 = 0.5;
/// The largest radius of a finding for which an `[[allow]]` table is suggested, in metres.
const MAX_SUGGESTED_RADIUS: f32 = 10_000.0;
/// How much wider than its finding a suggested `[[allow]]` table is, in metres. This covers the
/// rounding of its position and radius.
const ALLOW_MARGIN: f32 = 1.5;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh or built-in scene
    scene: PathBuf,
    /// Also report spawns and sockets that this agent cannot reach from the first spawn
    #[arg(long, value_enum)]
    agent: Option<AgentPreset>,
    /// The tag of markers that are sockets [default: socket, loot, enemy and objective]
    #[arg(long, value_name = "TAG", requires = "agent")]
    socket: Vec<String>,
    /// Metres a second with which the character jumps [default: 5]
    #[arg(long, value_name = "V", value_parser = parse::number, allow_hyphen_values = true)]
    jump_speed: Option<f32>,
    /// Degrees of slope on which it can stand [default: 45]
    #[arg(long, value_name = "D", value_parser = parse::number, allow_hyphen_values = true)]
    max_slope: Option<f32>,
    /// Metres between the points that are tried on the ground [default: 0.5, or more in a large level]
    #[arg(long, value_name = "M", value_parser = parse::number, allow_hyphen_values = true)]
    spacing: Option<f32>,
    #[command(flatten)]
    query: QueryOptions,
}

impl Arguments {
    /// Returns the default check with these flags applied.
    fn to_check(&self) -> Check {
        let mut check = Check::default();
        check.time = self.query.time;
        check.channel = self.query.channel.clone();
        check.spacing = self.spacing;
        if let Some(jump_speed) = self.jump_speed {
            check.settings.jump_speed = jump_speed;
        }
        if let Some(max_slope) = self.max_slope {
            check.settings.max_slope = max_slope;
        }
        check.agent = self
            .agent
            .map(|preset| preset.agent().settings(check.settings));
        if !self.socket.is_empty() {
            check.sockets.clone_from(&self.socket);
        }
        check
    }
}

pub(crate) fn run(
    arguments: &Arguments,
    json: bool,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let scene = input::load(&arguments.scene)?.scene;
    arguments.query.warn_of_unknown_channel(&scene);
    let level = Level::new(scene)?;
    let findings = arguments.to_check().run(&level)?;
    if json {
        for finding in &findings {
            write_json(out, finding)?;
        }
    } else {
        write_text(out, &findings)?;
    }
    if findings.is_empty() {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::from(EXIT_FINDINGS))
    }
}

fn write_text(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    let Some(first) = findings.first() else {
        return writeln!(out, "nothing found");
    };
    for finding in findings {
        write_finding(out, finding)?;
    }
    let count = findings.len();
    if first.radius > MAX_SUGGESTED_RADIUS {
        let kilometres = first.radius / 1000.0;
        return writeln!(
            out,
            "{count} found. The first is spread over {kilometres:.0} km, \
             so allowing it would hide other faults of its kind.\n\
             If the level is not meant to be that large, look for a wrong size or position."
        );
    }
    writeln!(
        out,
        "{count} found. If one is meant, say so in the scene. For the first, that is:\n"
    )?;
    write_allow_table(out, first)
}

fn write_finding(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let kind = variant_name(finding.kind);
    write!(out, "{kind} at {}", format_vector(finding.position))?;
    if finding.radius >= MIN_PRINTED_RADIUS {
        write!(out, ", and up to {:.0} m from there", finding.radius)?;
    }
    writeln!(out, "\n  {}", escape(&finding.message))?;
    writeln!(out, "  fix: {}\n", finding.fix)
}

/// Writes the TOML table that would suppress `finding`.
fn write_allow_table(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let [x, y, z] = finding.position.to_array();
    writeln!(out, "[[allow]]")?;
    writeln!(out, "kind = \"{}\"", variant_name(finding.kind))?;
    writeln!(out, "position = [{x:.1}, {y:.1}, {z:.1}]")?;
    writeln!(out, "radius = {:.0}", finding.radius + ALLOW_MARGIN)?;
    writeln!(out, "reason = \"…\"")
}
