//! Pictures of a field. Each is written as SVG, from which the PNG is drawn.

mod flow;
mod profile;
mod sheet;
mod slice;
mod trace;

use std::io::Write;
use std::path::PathBuf;

use anydown::formats::{Problem, write_whole};
use anydown::glam::Vec3;

use crate::failure::Failure;
use crate::moment::Moment;
use crate::terminal::escape;
use crate::vector;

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

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// Ending in .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Plot this source's strength against height, and not a slice
    #[arg(long, value_name = "SOURCE", conflicts_with_all = ["plane", "normal", "center", "style"])]
    profile: Option<String>,
    /// Which way the slice lies [default: xy, or yz if the scene is longer that way]
    #[arg(long, value_enum, ignore_case = true)]
    plane: Option<Plane>,
    /// Or the direction from which it is seen
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true, conflicts_with = "plane")]
    normal: Option<Vec3>,
    /// Its middle [default: the scene's, in a plane through the first source]
    #[arg(long, value_name = "X,Y,Z", value_parser = vector::parse, allow_hyphen_values = true)]
    center: Option<Vec3>,
    /// Metres across the slice, or up the profile [default: fitted]
    #[arg(long, value_name = "M", value_parser = metres, allow_hyphen_values = true)]
    size: Option<f32>,
    /// How direction is shown
    #[arg(long, value_enum, default_value = "streamlines")]
    style: Style,
    #[command(flatten)]
    moment: Moment,
}

fn direction(text: &str) -> Result<Vec3, String> {
    vector::parse(text)?
        .try_normalize()
        .ok_or_else(|| "give a vector that points somewhere".into())
}

fn metres(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|size| (1e-3..=1e9).contains(size))
        .ok_or("give a number from 0.001 to 1e9")
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let (file, is_png) = (
        &arguments.output,
        crate::has_extension(&arguments.output, "png"),
    );
    if !is_png && !crate::has_extension(file, "svg") {
        return Err(Problem::new(
            file,
            "this is not a kind of picture that can be written",
            "end its name in .png or .svg",
        )
        .into());
    }
    let scene = crate::input::load_for_output(&arguments.scene, file)?;
    arguments.moment.warn_of_unknown_channel(&scene);
    let field = scene.field()?;
    let sheet = match &arguments.profile {
        Some(name) => profile::draw(arguments, &field, name)?,
        None => slice::draw(arguments, &scene, &field)?,
    };
    let undrawn = || Problem::new(file, "the picture cannot be drawn", "write it as .svg");
    write_whole(
        file,
        &if is_png {
            sheet.png().ok_or_else(undrawn)?
        } else {
            sheet.svg().into_bytes()
        },
    )?;
    Ok(match json {
        true => crate::write_json(out, &serde_json::json!({ "file": file.to_string_lossy() })),
        false => writeln!(out, "wrote {}", escape(file.display())),
    }?)
}
