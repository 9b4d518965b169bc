//! Routes on the Moving AI Lab's maps of Warframe, beside the `pathfinding` crate's A*:
//! `ANYDOWN_TEST_DATA=… cargo bench -p anydown --bench voxel_maps`.

#[expect(dead_code, reason = "memory is not measured here")]
mod measure;

use std::path::PathBuf;

use anydown::formats::{Problem, load_scenarios, load_voxel_map};
use anydown::glam::IVec3;
use anydown::nav::{GridSearch, VoxelMap};

use self::measure::timed;

/// The peer's costs are whole numbers: this many to a cell.
const UNIT: f64 = 1e9;

/// The peer has the same test for a free cell, and the same exact guess for open space.
fn peer(map: &VoxelMap, from: IVec3, to: IVec3) -> Option<f64> {
    let [edge, face, corner] = [1.0_f64, 2.0, 3.0].map(|square| (square.sqrt() * UNIT) as u64);
    let open_length = |span: IVec3| {
        let mut sides = span.abs().to_array().map(|side| side as u64);
        sides.sort_unstable();
        corner * sides[0] + face * (sides[1] - sides[0]) + edge * (sides[2] - sides[1])
    };
    let steps: [IVec3; 27] =
        std::array::from_fn(|i| IVec3::new(i as i32 % 3, i as i32 / 3 % 3, i as i32 / 9) - 1);
    let boxes = steps.map(|step| {
        (0..27)
            .filter(|&i| steps[i] * (steps[i] - step) == IVec3::ZERO)
            .fold(0_u32, |bits, i| bits | 1 << i)
    });
    let lengths = steps.map(open_length);
    let next = |&cell: &IVec3| {
        let blocked = (0..27).fold(0, |bits, i| {
            bits | u32::from(!map.is_free(cell + steps[i])) << i
        });
        (0..27)
            .filter(move |&i| i != 13 && blocked & boxes[i] == 0)
            .map(move |i| (cell + steps[i], lengths[i]))
    };
    pathfinding::directed::astar::astar(
        &from,
        next,
        |&cell| open_length(to - cell),
        |&cell| cell == to,
    )
    .map(|(_, cost)| cost as f64 / UNIT)
}

fn main() -> Result<(), Problem> {
    let Some(folder) =
        std::env::var_os("ANYDOWN_TEST_DATA").map(|data| PathBuf::from(data).join("voxels"))
    else {
        println!("skipped: ANYDOWN_TEST_DATA is not set");
        return Ok(());
    };
    for name in ["Simple", "Complex", "BC1"] {
        let map = load_voxel_map(folder.join(format!("{name}.3dmap")))?;
        let problems = load_scenarios(folder.join(format!("{name}.3dmap.3dscen")), &map)?;
        let (mut seconds, mut worst, mut ratios) = ([0.0; 3], [0.0_f64; 2], 0.0);
        for problem in &problems {
            let ours = |search: GridSearch| {
                map.route(problem.from, problem.to, search)
                    .map(|path| path.length)
            };
            let runs = [
                timed(|| ours(GridSearch::Quick)),
                timed(|| ours(GridSearch::Exact)),
                timed(|| peer(&map, problem.from, problem.to)),
            ];
            let ([quick, exact, theirs], published) = (
                runs.map(|run| run.0.unwrap_or(f64::INFINITY)),
                problem.length.unwrap_or(f64::NAN),
            );
            seconds
                .iter_mut()
                .zip(runs)
                .for_each(|(sum, run)| *sum += run.1);
            worst = [
                worst[0].max((exact - published).abs()),
                worst[1].max((theirs - published).abs()),
            ];
            ratios += quick / published;
        }
        let ([quick, exact, theirs], count) = (seconds, problems.len());
        println!(
            "{name}, {count} problems: exact is off by at most {:.1e} (the peer by {:.1e}), in {exact:.2} s",
            worst[0], worst[1]
        );
        println!(
            "  quick: {:.3} of the published length, {quick:.3} s against the peer's {theirs:.2} s: {:.0} times as fast",
            ratios / count as f64,
            theirs / quick
        );
    }
    Ok(())
}
