use std::io::{self, Write};
use std::path::PathBuf;

use anydown::field::Explanation;
use anydown::glam::Vec3;
use serde::Serialize;

use crate::failure::Failure;
use crate::moment::Moment;
use crate::points;
use crate::terminal::escape;
use crate::vector::{self, show};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A scene file, glTF level, mesh, vector field or built-in scene
    scene: PathBuf,
    /// One or more points
    #[arg(long, value_name = "X,Y,Z", value_parser = vector::parse, allow_hyphen_values = true, group = "where")]
    at: Vec<Vec3>,
    /// A CSV file with a point in each row
    #[arg(long, value_name = "FILE", group = "where")]
    points: Option<PathBuf>,
    #[command(flatten)]
    moment: Moment,
    /// Also say which areas, sources and layers make up the answer
    #[arg(long)]
    explain: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    point: Vec3,
    gravity: Vec3,
    source: Option<&'a str>,
    height: Option<f32>,
    drag: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<Reasons<'a>>,
}

#[derive(Serialize)]
struct Reasons<'a> {
    areas: Vec<AreaPart<'a>>,
    sources: Vec<SourcePart<'a>>,
    ambient_share: f32,
}

#[derive(Serialize)]
struct AreaPart<'a> {
    name: &'a str,
    share: f32,
}

#[derive(Serialize)]
struct SourcePart<'a> {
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

impl<'a> From<Explanation<'a>> for Reasons<'a> {
    fn from(found: Explanation<'a>) -> Self {
        let sources = found.contributions.iter().map(|part| SourcePart {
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
        let areas = found.areas.iter().map(|&(area, share)| AreaPart {
            name: &area.name,
            share,
        });
        Self {
            areas: areas.collect(),
            sources: sources.collect(),
            ambient_share: found.ambient_share,
        }
    }
}

pub(crate) fn run(arguments: &Arguments, json: bool, out: &mut impl Write) -> Result<(), Failure> {
    let scene = crate::input::load(&arguments.scene)?.scene;
    arguments.moment.warn_of_unknown_channel(&scene);
    let field = scene.field()?;
    let from_file = arguments
        .points
        .as_deref()
        .map(|path| points::read::<1>(path, |_| Ok(())))
        .transpose()?;
    for &point in arguments
        .at
        .iter()
        .chain(from_file.iter().flatten().flatten())
    {
        let query = arguments.moment.query(point);
        let sample = field.sample(query);
        let source = sample
            .source
            .and_then(|id| field.source(id))
            .map(|source| source.name.as_str());
        let (height, explain) = (
            source.map(|_| sample.height),
            arguments.explain.then(|| field.explain(query).into()),
        );
        // Adding zero takes the minus sign off a zero.
        let answer = Answer {
            point,
            gravity: sample.gravity + 0.0,
            source,
            height,
            drag: sample.drag,
            explain,
        };
        if json {
            crate::write_json(out, &answer)
        } else {
            write_for_people(out, &answer)
        }?;
    }
    Ok(())
}

fn write_for_people(out: &mut impl Write, answer: &Answer<'_>) -> io::Result<()> {
    write!(
        out,
        "at {}: gravity {} = {:.3} m/s²",
        show(answer.point),
        show(answer.gravity),
        answer.gravity.length()
    )?;
    match answer.source.map(escape).zip(answer.height) {
        Some((name, height)) if height < 0.0 => writeln!(out, ", {:.3} m under `{name}`", -height)?,
        Some((name, height)) => writeln!(out, ", {:.3} m above `{name}`", height.abs())?,
        None => writeln!(out, ", from no source")?,
    }
    let Some(Reasons {
        areas,
        sources,
        ambient_share,
    }) = &answer.explain
    else {
        return Ok(());
    };
    for AreaPart { name, share } in areas {
        writeln!(out, "  {:5.1}%  area `{}`", share * 100.0, escape(name))?;
    }
    for SourcePart {
        name,
        tier,
        height,
        side,
        layer,
        pull,
        presence,
        share,
        ..
    } in sources
    {
        let name = escape(name);
        write!(
            out,
            "  {:5.1}%  source `{name}`, tier {tier}: pull {}",
            share * 100.0,
            show(*pull)
        )?;
        writeln!(
            out,
            " from {side}[{layer}] at {height:.3} m, presence {presence:.2}"
        )?;
    }
    if *ambient_share > 0.0 {
        writeln!(out, "  {:5.1}%  ambient", ambient_share * 100.0)?;
    }
    Ok(())
}
