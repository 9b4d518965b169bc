use std::io::Write;
use std::path::PathBuf;

use anydown::bake::{self, Error, Spread};
use anydown::formats::{FieldFile, FieldFormat};
use anydown::glam::Vec3;
use anydown::space::Aabb;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::failure::{Failure, Refusal};
use crate::moment::Moment;
use crate::vector::{self, show};
use crate::{input, terminal};

/// Cells along the longest side, unless a resolution is given.
const CELLS: f32 = 64.0;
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
    #[arg(long, value_name = "N | X,Y,Z", value_parser = resolution, allow_hyphen_values = true)]
    resolution: Option<[u32; 3]>,
    /// Keep the scene's axes and units, and not the engine's
    #[arg(long)]
    raw: bool,
    /// Write even an .fga that Unreal would refuse
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    moment: Moment,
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
            position: vector::parse(text)?,
            typed: text.split(',').map(|word| word.trim().to_owned()).collect(),
        })
    }
}

/// Returns the box between two corners, unless they differ along an axis by less than an `f32` can hold.
fn bounds_between(min: &Corner, max: &Corner) -> Result<Aabb, Refusal> {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let low = &min.typed[axis];
        let high = &max.typed[axis];
        let rounded = min.position[axis];
        if rounded == max.position[axis] && low.parse::<f64>().ok() < high.parse::<f64>().ok() {
            let cause = format!(
                "along {name}, `min` is {low:.40} and `max` is {high:.40}, and both round to {rounded} as 32-bit floats"
            );
            let fix = "move the corners farther apart, or the scene nearer the origin";
            return Err(Refusal::new(cause, fix.to_owned()));
        }
    }
    Ok(Aabb::new(min.position, max.position))
}

fn resolution(text: &str) -> Result<[u32; 3], &'static str> {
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

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    min: Vec3,
    max: Vec3,
    resolution: [u32; 3],
    error: Error,
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let mut file = FieldFile::new(&arguments.output)?;
    file.raw = arguments.raw;
    file.force = arguments.force;
    let scene = input::load_for_output(&arguments.scene, &arguments.output)?;
    arguments.moment.warn_of_unknown_channel(&scene);
    let (field, batch) = (scene.field()?, arguments.moment.batch());
    let bounds = match (&arguments.min, &arguments.max) {
        (Some(min), Some(max)) => bounds_between(min, max)?,
        _ => scene.extent(arguments.moment.time),
    };
    let cubes = || {
        (bounds.size() / bounds.size().max_element() * CELLS)
            .round()
            .max(Vec3::ONE)
            .as_uvec3()
            .into()
    };
    let resolution = arguments.resolution.unwrap_or_else(cubes);
    check_resolution(&file, &bounds, resolution)?;
    if let Some(source) = scene
        .sources
        .iter()
        .find(|source| !source.placement.is_still())
    {
        let name = terminal::escape(&source.name);
        terminal::warn(format_args!(
            "`{name}` moves, and is baked where it is at {} s",
            arguments.moment.time
        ));
    }
    let style = ProgressStyle::with_template("baking {wide_bar} {percent:>3}%, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(
        resolution
            .into_iter()
            .map(u64::from)
            .fold(1, u64::saturating_mul),
    )
    .with_style(style);
    let grid = bake::grid(&field, &batch, bounds, resolution, |done| {
        bar.set_position(done)
    });
    bar.finish_and_clear();
    let grid = grid?;
    file.write(&grid)?;
    let error = Error::measure(&field, &batch, bounds, |point| grid.vector(point));
    if json && error.points == 0 {
        terminal::warn(NOT_MEASURED);
    }
    let path = arguments.output.to_string_lossy();
    let report = Report {
        file: &path,
        min: bounds.min,
        max: bounds.max,
        resolution,
        error,
    };
    Ok(if json {
        crate::write_json(out, &report)
    } else {
        write_for_people(out, &report, &file)
    }?)
}

/// Refuses a resolution that is past the limit of any grid, or that of the file's format.
fn check_resolution(
    file: &FieldFile<'_>,
    bounds: &Aabb,
    resolution: [u32; 3],
) -> Result<(), Failure> {
    bake::check_grid(bounds, [1; 3])?;
    match (bake::check_grid(bounds, resolution), file.check(resolution)) {
        (Ok(_), Ok(())) => Ok(()),
        (Err(too_many), Ok(())) => Err(too_many.into()),
        (Ok(_), Err(too_long)) => Err(too_long.into()),
        // The advice of either limit alone could still be past the other.
        (Err(too_many), Err(too_long)) => {
            let fits =
                |counts| bake::check_grid(bounds, counts).is_ok() && file.check(counts).is_ok();
            let [x, y, z] = scale_to_fit(resolution, fits);
            let cause = format!("{}; also, {}", too_many.cause(), too_long.cause());
            Err(Refusal::new(cause, format!("lower the resolution to {x},{y},{z}")).into())
        }
    }
}

/// Bisects for the largest resolution that `fits` and has the proportions of `resolution`, which does not fit.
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

fn write_for_people(
    out: &mut impl Write,
    report: &Report<'_>,
    file: &FieldFile<'_>,
) -> std::io::Result<()> {
    let Report {
        min,
        max,
        resolution: [x, y, z],
        error,
        ..
    } = *report;
    writeln!(
        out,
        "wrote {}: {x} × {y} × {z} cells, from {} to {}",
        terminal::escape(report.file),
        show(min),
        show(max)
    )?;
    if file.format() == FieldFormat::Vf {
        let center = min.midpoint(max)
            * if file.raw {
                Vec3::ONE
            } else {
                Vec3::new(-1.0, 1.0, 1.0)
            };
        writeln!(
            out,
            "in Unity's Vector Field Force block, set:\n  \
             Field Transform: centre {}, size {}\n  \
             Data Encoding: Signed; Mode: Absolute; Conserve Magnitude and Closed Field: on",
            show(center),
            show(max - min)
        )?;
    }
    if error.points == 0 {
        return writeln!(out, "{NOT_MEASURED}");
    }
    writeln!(
        out,
        "error against the exact field, at {} points above ground:\n{:>18}{:>9}{:>9}",
        error.points, "median", "95%", "worst"
    )?;
    for (
        unit,
        Spread {
            median, p95, worst, ..
        },
    ) in [("degrees", error.degrees), ("m/s²", error.difference)]
    {
        writeln!(out, "  {unit:<7}{median:>9.3}{p95:>9.3}{worst:>9.3}")?;
    }
    Ok(())
}
