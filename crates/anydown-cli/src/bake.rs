//! `anydown bake`: samples the field into a grid, writes it, and reports the grid's error.

use std::io::{self, Write};
use std::path::PathBuf;

use anydown::Scene;
use anydown::bake::{self, Spread};
use anydown::formats::{FieldFile, FieldFormat};
use anydown::glam::Vec3;
use anydown::space::Aabb;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::failure::{Failure, LimitError};
use crate::output::{format_vector, write_json};
use crate::query_options::QueryOptions;
use crate::{input, parse, terminal};

/// The number of cells along the longest side when no resolution is given.
const DEFAULT_CELLS: f32 = 64.0;
const NOT_MEASURED: &str = "the error against the exact field was not measured, because every point that was tried is under a source's ground";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// Ending in .fga for Unreal, .vf for Unity, or .ktx2 for a 3D texture
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The minimum corner of the bounds, in the scene's own axes and metres. Needs --max too [default: fitted to the scene]
    #[arg(long, value_name = "X,Y,Z", value_parser = Corner::parse, allow_hyphen_values = true, requires = "max")]
    min: Option<Corner>,
    /// The maximum corner of the bounds. Needs --min too
    #[arg(long, value_name = "X,Y,Z", value_parser = Corner::parse, allow_hyphen_values = true, requires = "min")]
    max: Option<Corner>,
    /// Cells along every axis, or along each [default: cubes, 64 along the longest side]
    #[arg(long, value_name = "N | X,Y,Z", value_parser = parse_resolution, allow_hyphen_values = true)]
    resolution: Option<[u32; 3]>,
    /// Keep the scene's axes and units, and not the engine's
    #[arg(long)]
    raw: bool,
    /// Write even an .fga that Unreal would refuse
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    query: QueryOptions,
}

/// A corner of the bounds, from the command line.
#[derive(Clone)]
struct Corner {
    position: Vec3,
    /// The coordinates as they were typed, before they were rounded to `f32`.
    typed: Vec<String>,
}

impl Corner {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(Self {
            position: parse::vector(text)?,
            typed: text.split(',').map(|word| word.trim().to_owned()).collect(),
        })
    }
}

/// Returns the box between two corners, or an error if they were typed differently along an axis
/// but round to the same `f32`.
fn bounds_between(min: &Corner, max: &Corner) -> Result<Aabb, LimitError> {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let low = &min.typed[axis];
        let high = &max.typed[axis];
        let rounded = min.position[axis];
        if rounded == max.position[axis] && low.parse::<f64>().ok() < high.parse::<f64>().ok() {
            let cause = format!(
                "along {name}, `min` is {low:.40} and `max` is {high:.40}, and both round to {rounded} as 32-bit floats"
            );
            let fix = "move the corners farther apart, or the scene nearer the origin";
            return Err(LimitError::new(cause, fix.to_owned()));
        }
    }
    Ok(Aabb::new(min.position, max.position))
}

/// Parses `N` or `X,Y,Z` as the number of cells along each axis.
fn parse_resolution(text: &str) -> Result<[u32; 3], &'static str> {
    let counts: Option<Vec<u32>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|&count| count > 0))
        .collect();
    match counts.as_deref() {
        Some(&[count]) => Ok([count; 3]),
        Some(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("give one whole number above zero, or three"),
    }
}

/// What was baked. This is the line that `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    min: Vec3,
    max: Vec3,
    resolution: [u32; 3],
    error: bake::Error,
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let mut file = FieldFile::new(&arguments.output)?;
    file.raw = arguments.raw;
    file.force = arguments.force;
    let scene = input::load_for_output(&arguments.scene, &arguments.output)?;
    arguments.query.warn_of_unknown_channel(&scene);
    let field = scene.field()?;
    let batch = arguments.query.batch();
    let bounds = match (&arguments.min, &arguments.max) {
        (Some(min), Some(max)) => bounds_between(min, max)?,
        _ => scene.extent(arguments.query.time),
    };
    let resolution = arguments
        .resolution
        .unwrap_or_else(|| default_resolution(&bounds));
    check_resolution(&file, &bounds, resolution)?;
    warn_of_moving_source(&scene, arguments.query.time);

    let progress = progress_bar(resolution);
    let grid = bake::grid(&field, &batch, bounds, resolution, |cells_done| {
        progress.set_position(cells_done)
    });
    progress.finish_and_clear();
    let grid = grid?;
    file.write(&grid)?;

    let report = Report {
        file: &arguments.output.to_string_lossy(),
        min: bounds.min,
        max: bounds.max,
        resolution,
        error: bake::Error::measure(&field, &batch, bounds, |point| grid.vector(point)),
    };
    if json {
        if report.error.points == 0 {
            terminal::warn(NOT_MEASURED);
        }
        write_json(out, &report)?;
    } else {
        write_text(out, &report, &file)?;
    }
    Ok(())
}

/// Returns the resolution that divides `bounds` into cells that are nearly cubes.
fn default_resolution(bounds: &Aabb) -> [u32; 3] {
    let size = bounds.size();
    let cells = size / size.max_element() * DEFAULT_CELLS;
    cells.round().max(Vec3::ONE).as_uvec3().into()
}

/// Warns about the first source that moves, because a grid holds only one instant.
fn warn_of_moving_source(scene: &Scene, time: f64) {
    let moving = scene
        .sources
        .iter()
        .find(|source| !source.placement.is_still());
    if let Some(source) = moving {
        let name = terminal::escape(&source.name);
        terminal::warn(format_args!(
            "`{name}` moves, and is baked where it is at {time} s"
        ));
    }
}

/// Creates a progress bar that counts cells.
fn progress_bar(resolution: [u32; 3]) -> ProgressBar {
    let cell_count = resolution
        .into_iter()
        .map(u64::from)
        .fold(1, u64::saturating_mul);
    let style = ProgressStyle::with_template("baking {wide_bar} {percent:>3}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(cell_count).with_style(style)
}

/// Rejects a resolution that exceeds the limit for all grids, or the limit of the file's format.
fn check_resolution(
    file: &FieldFile<'_>,
    bounds: &Aabb,
    resolution: [u32; 3],
) -> Result<(), Failure> {
    bake::check_grid(bounds, [1; 3])?;
    match (bake::check_grid(bounds, resolution), file.check(resolution)) {
        (Ok(_), Ok(())) => Ok(()),
        (Err(grid_error), Ok(())) => Err(grid_error.into()),
        (Ok(_), Err(format_error)) => Err(format_error.into()),
        // The advice of either limit alone could still exceed the other.
        (Err(grid_error), Err(format_error)) => {
            let fits =
                |counts| bake::check_grid(bounds, counts).is_ok() && file.check(counts).is_ok();
            let [x, y, z] = scale_to_fit(resolution, fits);
            let cause = format!("{}; also, {}", grid_error.cause(), format_error.cause());
            Err(LimitError::new(cause, format!("lower the resolution to {x},{y},{z}")).into())
        }
    }
}

/// Finds the largest resolution that `fits` and has the proportions of `resolution`, by bisection.
/// `resolution` itself must not fit.
fn scale_to_fit(resolution: [u32; 3], fits: impl Fn([u32; 3]) -> bool) -> [u32; 3] {
    let longest = u64::from(resolution.into_iter().max().unwrap_or(1));
    let with_longest =
        |cells: u64| resolution.map(|count| (u64::from(count) * cells / longest).max(1) as u32);
    let mut fitting = 1;
    let mut too_large = longest;
    while too_large - fitting > 1 {
        let middle = fitting.midpoint(too_large);
        if fits(with_longest(middle)) {
            fitting = middle;
        } else {
            too_large = middle;
        }
    }
    with_longest(fitting)
}

fn write_text(out: &mut impl Write, report: &Report<'_>, file: &FieldFile<'_>) -> io::Result<()> {
    let [x, y, z] = report.resolution;
    writeln!(
        out,
        "wrote {}: {x} × {y} × {z} cells, from {} to {}",
        terminal::escape(report.file),
        format_vector(report.min),
        format_vector(report.max)
    )?;
    if file.format() == FieldFormat::Vf {
        write_unity_settings(out, report, file.raw)?;
    }
    write_error_table(out, &report.error)
}

/// Writes the settings that place a `.vf` file in Unity, since the format has no bounds.
fn write_unity_settings(out: &mut impl Write, report: &Report<'_>, raw: bool) -> io::Result<()> {
    let mut center = report.min.midpoint(report.max);
    if !raw {
        // Unity is left-handed, so the file is mirrored in x.
        center.x = -center.x;
    }
    writeln!(
        out,
        "in Unity's Vector Field Force block, set:\n  \
         Field Transform: centre {}, size {}\n  \
         Data Encoding: Signed; Mode: Absolute; Conserve Magnitude and Closed Field: on",
        format_vector(center),
        format_vector(report.max - report.min)
    )
}

fn write_error_table(out: &mut impl Write, error: &bake::Error) -> io::Result<()> {
    if error.points == 0 {
        return writeln!(out, "{NOT_MEASURED}");
    }
    writeln!(
        out,
        "error against the exact field, at {} points above ground:",
        error.points
    )?;
    writeln!(out, "{:>18}{:>9}{:>9}", "median", "95%", "worst")?;
    write_error_row(out, "degrees", &error.degrees)?;
    write_error_row(out, "m/s²", &error.difference)
}

fn write_error_row(out: &mut impl Write, unit: &str, spread: &Spread) -> io::Result<()> {
    writeln!(
        out,
        "  {unit:<7}{:>9.3}{:>9.3}{:>9.3}",
        spread.median, spread.p95, spread.worst
    )
}
