//! `anydown probe`: prints the gravity at given points.

use std::io::{self, Write};
use std::path::PathBuf;

use anydown::Field;
use anydown::field::Explanation;
use anydown::glam::Vec3;
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{format_vector, write_json};
use crate::query_options::QueryOptions;
use crate::terminal::escape;
use crate::{input, parse, points};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// One or more points
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::vector, allow_hyphen_values = true, group = "where")]
    at: Vec<Vec3>,
    /// A CSV file with a point in each row
    #[arg(long, value_name = "FILE", group = "where")]
    points: Option<PathBuf>,
    #[command(flatten)]
    query: QueryOptions,
    /// Also say which areas, sources and layers make up the answer
    #[arg(long)]
    explain: bool,
}

/// The gravity at one point. This is the line that `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    point: Vec3,
    gravity: Vec3,
    source: Option<&'a str>,
    height: Option<f32>,
    drag: f32,
    /// The rotation vector of spin gravity in degrees a second, where there is any.
    #[serde(skip_serializing_if = "Option::is_none")]
    spin: Option<Vec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<Breakdown<'a>>,
}

/// What `--explain` adds: the share that each area and source has in the gravity at a point.
#[derive(Serialize)]
struct Breakdown<'a> {
    areas: Vec<AreaShare<'a>>,
    sources: Vec<SourceShare<'a>>,
    ambient_share: f32,
}

#[derive(Serialize)]
struct AreaShare<'a> {
    name: &'a str,
    share: f32,
}

#[derive(Serialize)]
struct SourceShare<'a> {
    name: &'a str,
    area: Option<&'a str>,
    tier: i32,
    height: f32,
    side: &'static str,
    layer: usize,
    pull: Vec3,
    presence: f32,
    share: f32,
}

impl<'a> From<Explanation<'a>> for Breakdown<'a> {
    fn from(explanation: Explanation<'a>) -> Self {
        let sources = explanation.contributions.iter().map(|part| SourceShare {
            name: &part.source.name,
            area: part.area.map(|area| area.name.as_str()),
            tier: part.source.tier,
            height: part.height,
            side: if part.height < 0.0 { "below" } else { "above" },
            layer: part.layer,
            pull: part.pull,
            presence: part.presence,
            share: part.share,
        });
        let areas = explanation.areas.iter().map(|&(area, share)| AreaShare {
            name: &area.name,
            share,
        });
        Self {
            areas: areas.collect(),
            sources: sources.collect(),
            ambient_share: explanation.ambient_share,
        }
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let scene = input::load(&arguments.scene)?.scene;
    arguments.query.warn_of_unknown_channel(&scene);
    let field = scene.field()?;
    let mut points = arguments.at.clone();
    if let Some(path) = &arguments.points {
        let rows = points::read::<1>(path, |_| Ok(()))?;
        points.extend(rows.as_flattened());
    }
    for point in points {
        let report = probe(arguments, &field, point);
        if json {
            write_json(out, &report)?;
        } else {
            write_text(out, &report)?;
        }
    }
    Ok(())
}

fn probe<'a>(arguments: &Arguments, field: &'a Field, point: Vec3) -> Report<'a> {
    let query = arguments.query.at(point);
    let sample = field.sample(query);
    let source = sample.source.and_then(|id| field.source(id));
    Report {
        point,
        // Adding zero turns -0.0 into 0.0.
        gravity: sample.gravity + 0.0,
        source: source.map(|source| source.name.as_str()),
        height: source.map(|_| sample.height),
        drag: sample.drag,
        spin: (sample.spin != Vec3::ZERO).then(|| sample.spin.map(f32::to_degrees) + 0.0),
        explain: arguments.explain.then(|| field.explain(query).into()),
    }
}

fn write_text(out: &mut impl Write, report: &Report<'_>) -> io::Result<()> {
    write!(
        out,
        "at {}: gravity {} = {:.3} m/s²",
        format_vector(report.point),
        format_vector(report.gravity),
        report.gravity.length()
    )?;
    if let Some(spin) = report.spin {
        write!(out, ", spin {} °/s", format_vector(spin))?;
    }
    if let Some(name) = report.source
        && let Some(height) = report.height
    {
        let side = if height < 0.0 { "under" } else { "above" };
        writeln!(out, ", {:.3} m {side} `{}`", height.abs(), escape(name))?;
    } else {
        writeln!(out, ", from no source")?;
    }
    if let Some(breakdown) = &report.explain {
        write_breakdown(out, breakdown)?;
    }
    Ok(())
}

fn write_breakdown(out: &mut impl Write, breakdown: &Breakdown<'_>) -> io::Result<()> {
    for area in &breakdown.areas {
        writeln!(
            out,
            "  {}  area `{}`",
            format_share(area.share),
            escape(area.name)
        )?;
    }
    for source in &breakdown.sources {
        write!(
            out,
            "  {}  source `{}`, tier {}: pull {}",
            format_share(source.share),
            escape(source.name),
            source.tier,
            format_vector(source.pull)
        )?;
        writeln!(
            out,
            " from {}[{}] at {:.3} m, presence {:.2}",
            source.side, source.layer, source.height, source.presence
        )?;
    }
    if breakdown.ambient_share > 0.0 {
        writeln!(out, "  {}  ambient", format_share(breakdown.ambient_share))?;
    }
    Ok(())
}

/// Formats a fraction as a percentage of fixed width.
fn format_share(share: f32) -> String {
    format!("{:5.1}%", share * 100.0)
}
