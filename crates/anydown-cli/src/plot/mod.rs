//! `anydown plot`: draws a picture of a field or a navigation mesh. Each picture is built as SVG, and a PNG is rendered
//! from that.

mod figure;
mod mesh;
mod profile;
mod slice;
mod ticks;
mod view;

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anydown::Level;
use anydown::formats::{Problem, write_whole};
use anydown::glam::Vec3;

use crate::failure::Failure;
use crate::input::{self, has_extension};
use crate::output::write_json;
use crate::parse;
use crate::query_options::QueryOptions;
use crate::route::{AgentOptions, AgentPreset};
use crate::terminal::escape;

/// The values that `--size` accepts, in metres.
const SIZE_RANGE: RangeInclusive<f32> = 1e-3..=1e9;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Style {
    /// Lines that follow gravity
    Streamlines,
    /// Arrows in rows
    Arrows,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Plane {
    /// From the front
    Xy,
    /// From above
    #[value(alias = "zx")]
    Xz,
    /// From the side
    #[value(alias = "zy")]
    Yz,
}

impl Plane {
    /// Returns the direction from the plane toward the viewer.
    fn normal(self) -> Vec3 {
        match self {
            Self::Xy => Vec3::Z,
            Self::Xz => Vec3::Y,
            Self::Yz => Vec3::NEG_X,
        }
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("agent").multiple(true).requires("mesh").args(["moves", "without", "character"]))]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// Ending in .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Plot this source's strength against height, and not a slice
    #[arg(long, value_name = "SOURCE", conflicts_with_all = ["plane", "normal", "center", "style"])]
    profile: Option<String>,
    /// Plot this agent's navigation mesh, and not a slice. It is seen from above, and cut off at --center
    #[arg(long, value_enum, value_name = "AGENT", conflicts_with_all = ["profile", "style", "channel"])]
    mesh: Option<AgentPreset>,
    #[command(flatten)]
    agent_options: AgentOptions,
    /// Which way the slice lies [default: xy, or yz if the scene is longer that way]
    #[arg(long, value_enum, ignore_case = true)]
    plane: Option<Plane>,
    /// Or the direction from which it is seen
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_direction, allow_hyphen_values = true, conflicts_with = "plane")]
    normal: Option<Vec3>,
    /// Its middle [default: the scene's, in a plane through the first source]
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::vector, allow_hyphen_values = true)]
    center: Option<Vec3>,
    /// Metres across the slice, or up the profile [default: fitted]
    #[arg(long, value_name = "M", value_parser = parse_size, allow_hyphen_values = true)]
    size: Option<f32>,
    /// How direction is shown
    #[arg(long, value_enum, default_value = "streamlines")]
    style: Style,
    #[command(flatten)]
    query: QueryOptions,
}

impl Arguments {
    /// Returns the direction toward the viewer, if a flag gives it.
    fn normal(&self) -> Option<Vec3> {
        self.normal.or(self.plane.map(Plane::normal))
    }
}

fn parse_direction(text: &str) -> Result<Vec3, String> {
    parse::vector(text)?
        .try_normalize()
        .ok_or_else(|| "give a vector that points somewhere".into())
}

fn parse_size(text: &str) -> Result<f32, &'static str> {
    match text.parse() {
        Ok(size) if SIZE_RANGE.contains(&size) => Ok(size),
        _ => Err("give a number from 0.001 to 1e9"),
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let file = &arguments.output;
    let is_png = has_extension(file, "png");
    if !is_png && !has_extension(file, "svg") {
        let cause = "this is not a kind of picture that can be written";
        return Err(Problem::new(file, cause, "end its name in .png or .svg").into());
    }
    let scene = input::load_for_output(&arguments.scene, file)?;
    arguments.query.warn_of_unknown_channel(&scene);
    input::check_not_input(arguments.agent_options.file(), file)?;

    let figure = match (&arguments.profile, arguments.mesh) {
        (Some(name), _) => profile::draw(arguments, &scene.field()?, name)?,
        (None, Some(preset)) => mesh::draw(arguments, &Level::new(scene)?, preset)?,
        (None, None) => slice::draw(arguments, &scene, &scene.field()?)?,
    };
    let bytes = if is_png {
        figure
            .to_png()
            .ok_or_else(|| Problem::new(file, "the picture cannot be drawn", "write it as .svg"))?
    } else {
        figure.to_svg().into_bytes()
    };
    write_whole(file, &bytes)?;

    if json {
        write_json(out, &serde_json::json!({ "file": file.to_string_lossy() }))?;
    } else {
        writeln!(out, "wrote {}", escape(file.display()))?;
    }
    Ok(())
}
