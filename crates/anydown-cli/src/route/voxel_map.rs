//! Finds paths from cell to cell in a `.3dmap` voxel map.

use std::io::Write;
use std::time::Instant;

use anydown::formats::{self, Problem};
use anydown::glam::IVec3;
use anydown::nav::{GridSearch, Move};

use super::Arguments;
use super::report::{Report, Reporter, StepReport, micros_since};
use crate::failure::Failure;
use crate::input::has_extension;

pub(super) fn run(
    arguments: &Arguments,
    reporter: &mut Reporter<impl Write>,
) -> Result<(), Failure> {
    if arguments.execute {
        let cause = "no controller moves through a voxel map";
        return Err(Problem::new(&arguments.scene, cause, "leave out --execute").into());
    }
    if arguments.explain
        || arguments.export.is_some()
        || arguments.agent_options.is_given()
        || arguments.costs.is_given()
    {
        let cause = "a voxel map has no navigation mesh, no moves and no areas";
        let fix =
            "leave out --explain, --export, --moves, --without, --character, --cost and --forbid";
        return Err(Problem::new(&arguments.scene, cause, fix).into());
    }
    let map = formats::load_voxel_map(&arguments.scene)?;
    let pairs: Vec<[IVec3; 2]> = match &arguments.pairs {
        Some(path) if has_extension(path, "3dscen") => formats::load_scenarios(path, &map)?
            .iter()
            .map(|scenario| [scenario.from, scenario.to])
            .collect(),
        _ => arguments
            .read_pairs(|_| Ok(()))?
            .iter()
            .map(|pair| pair.map(|point| point.round().as_ivec3()))
            .collect(),
    };
    let search = if arguments.exact {
        GridSearch::Exact
    } else {
        GridSearch::Quick
    };

    for [from, to] in pairs {
        let start = Instant::now();
        let path = map.route(from, to, search);
        let mut report = Report {
            micros: micros_since(start),
            ..Report::default()
        };
        if let Some(path) = path {
            report.found = true;
            report.length = Some(path.length);
            // The first cell is the start, which is not a step.
            for cell in &path.cells[1..] {
                report.steps.push(StepReport {
                    kind: Move::Fly,
                    position: cell.as_vec3(),
                });
            }
        }
        reporter.print(&report)?;
    }
    Ok(())
}
