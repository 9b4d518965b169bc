//! Prints the result of each route search.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use anydown::glam::Vec3;
use anydown::nav::Move;
use serde::Serialize;

use super::reason::Reason;
use crate::failure::EXIT_FINDINGS;
use crate::output::{format_vector, variant_name, write_json};
use crate::terminal::escape;

/// The result of one search. This is the line that `--json` prints.
#[derive(Default, Serialize)]
pub(super) struct Report {
    /// Whether the route reaches the goal. A partial route does not.
    pub(super) found: bool,
    pub(super) length: Option<f64>,
    pub(super) cost: Option<f32>,
    /// How long the search took, in microseconds.
    pub(super) micros: f64,
    pub(super) steps: Vec<StepReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) reason: Option<Reason>,
    #[serde(flatten)]
    pub(super) journey: Option<JourneyReport>,
}

/// One move of a route, and the position at which it ends.
#[derive(Serialize)]
pub(super) struct StepReport {
    pub(super) kind: Move,
    pub(super) position: Vec3,
}

/// What happened when `--execute` followed the route with a controller.
#[derive(Default, Serialize)]
pub(super) struct JourneyReport {
    pub(super) arrived: bool,
    pub(super) seconds: f32,
    pub(super) damage: f32,
    /// The position of the feet when the journey ended.
    pub(super) end: Option<Vec3>,
}

/// Prints reports, and remembers whether any route failed.
pub(super) struct Reporter<W> {
    out: W,
    json: bool,
    has_failure: bool,
}

impl<W: Write> Reporter<W> {
    pub(super) fn new(out: W, json: bool) -> Self {
        Self {
            out,
            json,
            has_failure: false,
        }
    }

    pub(super) fn print(&mut self, report: &Report) -> io::Result<()> {
        let gave_up = matches!(&report.journey, Some(journey) if !journey.arrived);
        if !report.found || gave_up {
            self.has_failure = true;
        }
        if self.json {
            write_json(&mut self.out, report)
        } else {
            write_text(&mut self.out, report)
        }
    }

    /// Reports an export that was the command's only work.
    pub(super) fn print_export(
        &mut self,
        file: &Path,
        polygons: usize,
        links: usize,
    ) -> io::Result<()> {
        if self.json {
            let line = serde_json::json!({ "file": file.to_string_lossy(), "polygons": polygons, "links": links });
            return write_json(&mut self.out, &line);
        }
        let file = escape(file.display());
        writeln!(
            self.out,
            "wrote {polygons} polygons and {links} links to {file}"
        )
    }

    /// Returns success if every route was found, and every journey arrived.
    pub(super) fn exit_code(&self) -> ExitCode {
        if self.has_failure {
            ExitCode::from(EXIT_FINDINGS)
        } else {
            ExitCode::SUCCESS
        }
    }
}

/// Returns the time since `start` in microseconds.
pub(super) fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_nanos() as f64 / 1e3
}

fn write_text(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let micros = report.micros;
    match report.length {
        Some(length) if report.found => {
            writeln!(out, "a route of {length:.2}, found in {micros:.0} µs")?
        }
        Some(length) => writeln!(
            out,
            "no route; one of {length:.2} leads to the nearest point that can be reached"
        )?,
        None => writeln!(out, "no route")?,
    }
    if let Some(reason) = &report.reason {
        writeln!(out, "  {}", reason.message)?;
    }
    for step in &report.steps {
        let kind = variant_name(step.kind).replace('_', " ");
        writeln!(out, "  {kind:<18} to {}", format_vector(step.position))?;
    }
    if let Some(journey) = &report.journey
        && let Some(end) = journey.end
    {
        let outcome = if journey.arrived {
            "arrived".to_owned()
        } else {
            format!("stopped short at {}", format_vector(end))
        };
        writeln!(
            out,
            "  {outcome} after {:.1} s, with {:.0} damage",
            journey.seconds, journey.damage
        )?;
    }
    Ok(())
}
