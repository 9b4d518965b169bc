//! `anydown route`: finds routes through a scene or a voxel map.

mod agent;
pub(crate) mod bounds;
mod cache;
mod costs;
mod execute;
mod reason;
mod report;
mod scene;
mod voxel_map;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anydown::glam::Vec3;

pub(crate) use self::agent::{AgentOptions, AgentPreset};
use self::costs::CostOptions;
use self::report::Reporter;
use crate::failure::{Failure, LimitError};
use crate::input::has_extension;
use crate::{parse, points};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").required(true).multiple(true).args(["from", "pairs", "export"]))]
pub(crate) struct Arguments {
    /// A scene, or a voxel map whose name ends in .3dmap
    scene: PathBuf,
    /// Where to begin
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::vector, allow_hyphen_values = true, requires = "to")]
    from: Option<Vec3>,
    /// Where to go
    #[arg(long, value_name = "X,Y,Z", value_parser = parse::vector, allow_hyphen_values = true, requires = "from")]
    to: Option<Vec3>,
    /// A CSV file with two points in each row, or for a voxel map, a .3dscen file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pairs: Option<PathBuf>,
    /// Who travels
    #[arg(long, value_enum, default_value = "shifter")]
    agent: AgentPreset,
    #[command(flatten)]
    agent_options: AgentOptions,
    #[command(flatten)]
    costs: CostOptions,
    /// Where there is no route, say why, and where the nearest break is
    #[arg(long)]
    explain: bool,
    /// Write the agent's mesh, its links and the routes to this .glb file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Also follow each route with the real controller, among the scene's loose bodies
    #[arg(long)]
    execute: bool,
    /// Search exhaustively, which is far slower. In a scene this finds the cheapest route in the navigation graph, and on a voxel map the shortest path from cell to cell
    #[arg(long)]
    exact: bool,
    /// Where there is no route, give one to the nearest place that can be reached
    #[arg(long)]
    partial: bool,
    /// Keep what is measured of the scene in this file, and use it again while it fits
    #[arg(long, value_name = "FILE")]
    cache: Option<PathBuf>,
}

impl Arguments {
    /// Returns the start and the goal of each route, from the flags or from the CSV file. `check`
    /// may reject a pair.
    fn read_pairs(
        &self,
        mut check: impl FnMut([Vec3; 2]) -> Result<(), LimitError>,
    ) -> Result<Vec<[Vec3; 2]>, Failure> {
        if let Some(path) = &self.pairs {
            return Ok(points::read(path, check)?);
        }
        let (Some(from), Some(to)) = (self.from, self.to) else {
            return Ok(Vec::new());
        };
        check([from, to])?;
        Ok(vec![[from, to]])
    }
}

pub(crate) fn run(
    arguments: &Arguments,
    json: bool,
    out: &mut impl Write,
) -> Result<ExitCode, Failure> {
    let mut reporter = Reporter::new(out, json);
    if has_extension(&arguments.scene, "3dmap") {
        voxel_map::run(arguments, &mut reporter)?;
    } else {
        scene::run(arguments, &mut reporter)?;
    }
    Ok(reporter.exit_code())
}
