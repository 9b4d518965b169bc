//! `anydown generate`: generates a world from a seed, and exports it as a scene with GLB meshes.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anydown::glam::{DVec3, Vec3};
use anydown::worldgen::{Chain, Export, Islands, Place, Rules, digest};
use serde::Serialize;

use crate::failure::{Failure, LimitError};
use crate::output::{format_vector, write_json};
use crate::terminal::escape;
use crate::{input, parse};

/// The maximum of `--count`. Each sphere's files take about 8 MB.
const MAX_COUNT: u32 = 1000;
/// The fraction of a scene file's size limit that a suggested count fills. The rest is spare,
/// because spheres differ in size.
const SUGGESTED_FULLNESS: f64 = 0.8;
/// The name of the one frame and mesh of a world of islands.
const ISLANDS_NAME: &str = "islands";

#[derive(Clone, Copy, clap::ValueEnum)]
enum World {
    /// A chain of Bernal spheres
    Spheres,
    /// Floating islands
    Islands,
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    world: World,
    /// The folder for scene.toml and its meshes
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The same seed always gives the same world
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many: 1 to 1000 spheres, as far as they fit in a scene [default: 25], or 2 to 100 islands [default: 12]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_COUNT)))]
    count: Option<u32>,
    /// Metres: 200 to 2000 for a sphere [default: 500], or 80 to 500 for the largest island [default: 110]
    #[arg(long, value_name = "M", value_parser = parse::number, allow_hyphen_values = true)]
    radius: Option<f32>,
    /// Themes, places and densities to lay over those that `anydown rules` prints
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Also replace files in the folder that were edited, or that were not generated
    #[arg(long)]
    force: bool,
}

/// The manifest of a generated world. This is the line that `--json` prints.
#[derive(Default, Serialize)]
struct Summary {
    hash: String,
    scene: String,
    spheres: Vec<SphereSummary>,
    bridges: Vec<BridgeSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    islands: Vec<IslandSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pois: Vec<PlaceSummary>,
}

#[derive(Serialize)]
struct SphereSummary {
    center: Vec3,
    radius: f32,
    theme: String,
    entry: Vec3,
    exit: Vec3,
    spawn: Vec3,
    pois: Vec<PlaceSummary>,
}

#[derive(Serialize)]
struct BridgeSummary {
    from: usize,
    to: usize,
}

#[derive(Serialize)]
struct IslandSummary {
    center: Vec3,
    radius: f32,
    up: Vec3,
}

/// A generated place, which the JSON calls a point of interest.
#[derive(Serialize)]
struct PlaceSummary {
    kind: String,
    position: Vec3,
    up: Vec3,
    aloft: bool,
    key: bool,
    sockets: Vec<SocketSummary>,
}

#[derive(Serialize)]
struct SocketSummary {
    tag: String,
    text: String,
    position: Vec3,
}

/// Summarizes `places`, whose positions are relative to `origin`, in world coordinates.
fn summarize_places(places: Vec<Place>, origin: Vec3) -> Vec<PlaceSummary> {
    let mut summaries = Vec::new();
    for place in places {
        let sockets = place.sockets.into_iter().map(|socket| SocketSummary {
            tag: socket.tag,
            text: socket.text,
            position: origin + socket.pose.position,
        });
        summaries.push(PlaceSummary {
            kind: place.kind,
            position: origin + place.pose.position,
            up: place.pose.rotation * Vec3::Y,
            aloft: place.is_aloft,
            key: place.is_key,
            sockets: sockets.collect(),
        });
    }
    summaries
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let rules = match &arguments.rules {
        Some(path) => Rules::load(path)?,
        None => Rules::default(),
    };
    let summary = match arguments.world {
        World::Spheres => generate_spheres(arguments, rules)?,
        World::Islands => generate_islands(arguments, &rules)?,
    };
    if json {
        write_json(out, &summary)?;
    } else {
        write_text(out, &summary)?;
    }
    Ok(())
}

/// Begins the export of scenes with these `names`. It fails before any work is done if it would
/// overwrite a file that it must not.
fn begin_export(arguments: &Arguments, names: &[impl AsRef<str>]) -> Result<Export, Failure> {
    let folder = &arguments.output;
    let export = if arguments.force {
        Export::force(folder)?
    } else {
        Export::create(folder)?
    };
    for path in export.plan(names)? {
        input::check_not_input(&arguments.rules, &path)?;
    }
    Ok(export)
}

/// Extrapolates from the spheres that are `done`, and fails if all `count` will not fit in one
/// scene file.
fn check_scene_size(export: &Export, done: usize, count: usize) -> Result<(), LimitError> {
    let per_sphere = export.fullness() / done as f64;
    if per_sphere * count as f64 <= 1.0 {
        return Ok(());
    }
    let cause = format!("a scene of {count} such spheres would be too large to open");
    let fitting = (SUGGESTED_FULLNESS / per_sphere).floor().max(1.0);
    Err(LimitError::new(
        cause,
        format!("give --count {fitting} or less, or a smaller --radius"),
    ))
}

fn generate_spheres(arguments: &Arguments, rules: Rules) -> Result<Summary, Failure> {
    let count = arguments.count.map_or(Chain::COUNT, |count| count as usize);
    let radius = arguments.radius.unwrap_or(Chain::RADIUS);
    let chain = Chain::new(arguments.seed, count, radius, rules)?;
    let names: Vec<[String; 2]> = (1..=count)
        .map(|number| [format!("sphere-{number:02}"), format!("hull-{number:02}")])
        .collect();
    let mut export = begin_export(arguments, names.as_flattened())?;
    let mut hash = 0;
    let mut spheres = Vec::new();
    for (index, [sphere_name, hull_name]) in names.iter().enumerate() {
        if io::stderr().is_terminal() {
            _ = write!(io::stderr(), "sphere {} of {count}\r", index + 1);
        }
        let sphere = chain.sphere(index)?;
        let center = chain.center(index).map_or(Vec3::ZERO, DVec3::as_vec3);
        export.add(sphere_name, center, &sphere.scene)?;
        export.add(hull_name, center, &chain.hull(index)?)?;
        check_scene_size(&export, index + 1, count)?;
        hash = digest(hash, &sphere.scene);
        spheres.push(SphereSummary {
            center,
            radius: chain.radius(),
            theme: sphere.theme,
            entry: center + sphere.entry,
            exit: center + sphere.exit,
            spawn: center + sphere.scene.spawns[0].position,
            pois: summarize_places(sphere.places, center),
        });
    }
    let bridges = (1..count)
        .map(|to| BridgeSummary { from: to - 1, to })
        .collect();
    Ok(Summary {
        hash: format!("{hash:016x}"),
        scene: export.finish()?.display().to_string(),
        spheres,
        bridges,
        ..Summary::default()
    })
}

fn generate_islands(arguments: &Arguments, rules: &Rules) -> Result<Summary, Failure> {
    let count = arguments
        .count
        .map_or(Islands::COUNT, |count| count as usize);
    let radius = arguments.radius.unwrap_or(Islands::RADIUS);
    let world = Islands::new(arguments.seed, count, radius, rules)?;
    let mut export = begin_export(arguments, &[ISLANDS_NAME])?;
    export.add(ISLANDS_NAME, Vec3::ZERO, &world.scene)?;
    let islands = world.islands.iter().map(|island| IslandSummary {
        center: island.pose.position,
        radius: island.radius,
        up: island.pose.rotation * Vec3::Y,
    });
    Ok(Summary {
        hash: format!("{:016x}", digest(0, &world.scene)),
        scene: export.finish()?.display().to_string(),
        islands: islands.collect(),
        pois: summarize_places(world.places, Vec3::ZERO),
        ..Summary::default()
    })
}

fn write_text(out: &mut impl Write, summary: &Summary) -> io::Result<()> {
    for (number, sphere) in (1..).zip(&summary.spheres) {
        writeln!(
            out,
            "sphere {number}, {} at {}: {}",
            escape(&sphere.theme),
            format_vector(sphere.center),
            describe_places(&sphere.pois)
        )?;
    }
    if !summary.islands.is_empty() {
        let places = describe_places(&summary.pois);
        writeln!(out, "{} islands: {places}", summary.islands.len())?;
    }
    let scene = escape(&summary.scene);
    writeln!(out, "wrote {scene}, hash {}", summary.hash)
}

/// Describes a world's places in one line. The first place is the one with the key objective.
fn describe_places(places: &[PlaceSummary]) -> String {
    let aloft_count = places.iter().filter(|place| place.aloft).count();
    let key_place = &places[0];
    format!(
        "{} places, {aloft_count} of them aloft; the key objective is in the {} at {}",
        places.len(),
        escape(&key_place.kind),
        format_vector(key_place.position)
    )
}
