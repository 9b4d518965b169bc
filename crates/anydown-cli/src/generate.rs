use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anydown::glam::{DVec3, Vec3};
use anydown::worldgen::{Chain, Export, Islands, Place, Rules, digest};
use serde::Serialize;

use crate::failure::{Failure, Refusal};
use crate::input;
use crate::terminal::escape;
use crate::vector::{self, show};

/// A sphere's files come to about 8 MB.
const MAX_WRITTEN: u32 = 1000;
/// The part of a scene file's room that a suggested count fills, since some spheres have more in them than others.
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
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_WRITTEN)))]
    count: Option<u32>,
    /// Metres: 200 to 2000 for a sphere [default: 500], or 80 to 500 for the largest island [default: 110]
    #[arg(long, value_name = "M", value_parser = vector::parse_number, allow_hyphen_values = true)]
    radius: Option<f32>,
    /// Themes, places and densities to lay over those that `anydown rules` prints
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Also replace files in the folder that were edited, or that were not generated
    #[arg(long)]
    force: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    hash: String,
    scene: String,
    spheres: Vec<SphereSummary>,
    bridges: Vec<Bridge>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    islands: Vec<IslandSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pois: Vec<Poi>,
}

#[derive(Serialize)]
struct SphereSummary {
    center: Vec3,
    radius: f32,
    theme: String,
    entry: Vec3,
    exit: Vec3,
    spawn: Vec3,
    pois: Vec<Poi>,
}

#[derive(Serialize)]
struct Bridge {
    from: usize,
    to: usize,
}

#[derive(Serialize)]
struct IslandSummary {
    center: Vec3,
    radius: f32,
    up: Vec3,
}

#[derive(Serialize)]
struct Poi {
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

fn pois(places: Vec<Place>, origin: Vec3) -> Vec<Poi> {
    let poi = |place: Place| Poi {
        kind: place.kind,
        position: origin + place.pose.position,
        up: place.pose.rotation * Vec3::Y,
        aloft: place.is_aloft,
        key: place.is_key,
        sockets: (place.sockets.into_iter())
            .map(|socket| SocketSummary {
                tag: socket.tag,
                text: socket.text,
                position: origin + socket.pose.position,
            })
            .collect(),
    };
    places.into_iter().map(poi).collect()
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let rules = arguments
        .rules
        .as_ref()
        .map_or_else(|| Ok(Rules::default()), Rules::load)?;
    let summary = match arguments.world {
        World::Spheres => spheres(arguments, rules)?,
        World::Islands => islands(arguments, &rules)?,
    };
    if json {
        return Ok(crate::write_json(out, &summary)?);
    }
    let describe = |pois: &[Poi]| {
        let (aloft, key) = (pois.iter().filter(|poi| poi.aloft).count(), &pois[0]);
        format!(
            "{} places, {aloft} of them aloft; the key objective is in the {} at {}",
            pois.len(),
            escape(&key.kind),
            show(key.position)
        )
    };
    for (number, sphere) in (1..).zip(&summary.spheres) {
        writeln!(
            out,
            "sphere {number}, {} at {}: {}",
            escape(&sphere.theme),
            show(sphere.center),
            describe(&sphere.pois)
        )?;
    }
    if !summary.islands.is_empty() {
        writeln!(
            out,
            "{} islands: {}",
            summary.islands.len(),
            describe(&summary.pois)
        )?;
    }
    Ok(writeln!(
        out,
        "wrote {}, hash {}",
        escape(&summary.scene),
        summary.hash
    )?)
}

/// Begins the export of scenes with these `names`, and refuses at once if it would lose a file.
fn begin_export(arguments: &Arguments, names: &[impl AsRef<str>]) -> Result<Export, Failure> {
    let folder = &arguments.output;
    let export = if arguments.force {
        Export::force(folder)?
    } else {
        Export::create(folder)?
    };
    for path in export.plan(names)? {
        input::protect(&arguments.rules, &path)?;
    }
    Ok(export)
}

/// Refuses as soon as the spheres that are `done` show that all `count` will not fit in one scene file.
fn check_room(export: &Export, done: usize, count: usize) -> Result<(), Refusal> {
    let per_sphere = export.fullness() / done as f64;
    if per_sphere * count as f64 <= 1.0 {
        return Ok(());
    }
    let cause = format!("a scene of {count} such spheres would be too large to open");
    let fitting = (SUGGESTED_FULLNESS / per_sphere).floor().max(1.0);
    Err(Refusal::new(
        cause,
        format!("give --count {fitting} or less, or a smaller --radius"),
    ))
}

fn spheres(arguments: &Arguments, rules: Rules) -> Result<Summary, Failure> {
    let count = arguments.count.map_or(Chain::COUNT, |count| count as usize);
    let chain = Chain::new(
        arguments.seed,
        count,
        arguments.radius.unwrap_or(Chain::RADIUS),
        rules,
    )?;
    let names = Vec::from_iter(
        (1..=count).map(|number| ["sphere", "hull"].map(|part| format!("{part}-{number:02}"))),
    );
    let mut export = begin_export(arguments, names.as_flattened())?;
    let mut hash = 0;
    let mut spheres = Vec::new();
    for (index, [sphere_name, hull_name]) in names.iter().enumerate() {
        if std::io::stderr().is_terminal() {
            _ = write!(std::io::stderr(), "sphere {} of {count}\r", index + 1);
        }
        let (sphere, center) = (
            chain.sphere(index)?,
            chain.center(index).map_or(Vec3::ZERO, DVec3::as_vec3),
        );
        export.add(sphere_name, center, &sphere.scene)?;
        export.add(hull_name, center, &chain.hull(index)?)?;
        check_room(&export, index + 1, count)?;
        hash = digest(hash, &sphere.scene);
        spheres.push(SphereSummary {
            center,
            radius: chain.radius(),
            theme: sphere.theme,
            entry: center + sphere.entry,
            exit: center + sphere.exit,
            spawn: center + sphere.scene.spawns[0].position,
            pois: pois(sphere.places, center),
        });
    }
    let bridges = (1..count).map(|to| Bridge { from: to - 1, to }).collect();
    Ok(Summary {
        hash: format!("{hash:016x}"),
        scene: export.finish()?.display().to_string(),
        spheres,
        bridges,
        ..Summary::default()
    })
}

fn islands(arguments: &Arguments, rules: &Rules) -> Result<Summary, Failure> {
    let count = arguments
        .count
        .map_or(Islands::COUNT, |count| count as usize);
    let world = Islands::new(
        arguments.seed,
        count,
        arguments.radius.unwrap_or(Islands::RADIUS),
        rules,
    )?;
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
        pois: pois(world.places, Vec3::ZERO),
        ..Summary::default()
    })
}
