//! Benchmarks pathfinding on the Moving AI Lab's maps of Warframe, against the `pathfinding`
//! crate's A*: `ANYDOWN_TEST_DATA=… cargo bench -p anydown --bench voxel_maps`.

#[expect(dead_code, reason = "memory is not measured here")]
mod measure;

use std::path::PathBuf;

use anydown::formats::{Problem, load_scenarios, load_voxel_map};
use anydown::glam::IVec3;
use anydown::nav::{GridSearch, VoxelMap};

use self::measure::timed;

/// The peer's costs are integers, with this many units to a cell.
const UNITS_PER_CELL: f64 = 1e9;
/// The number of cells in a 3 × 3 × 3 neighbourhood.
const NEIGHBOURHOOD: usize = 27;
/// The index of the neighbourhood's own centre.
const CENTER: usize = 13;

/// Returns the length of the path that the `pathfinding` crate finds, with the same test for a free
/// cell and the same heuristic as anydown: the 3D octile distance.
fn peer_length(map: &VoxelMap, from: IVec3, to: IVec3) -> Option<f64> {
    let [straight, face_diagonal, space_diagonal] =
        [1.0_f64, 2.0, 3.0].map(|square| (square.sqrt() * UNITS_PER_CELL) as u64);
    let octile_distance = |offset: IVec3| {
        let mut sides = offset.abs().to_array().map(|side| side as u64);
        sides.sort_unstable();
        let [min, middle, max] = sides;
        space_diagonal * min + face_diagonal * (middle - min) + straight * (max - middle)
    };
    let steps: [IVec3; NEIGHBOURHOOD] =
        std::array::from_fn(|i| IVec3::new(i as i32 % 3, i as i32 / 3 % 3, i as i32 / 9) - 1);
    // For each step, a bit mask of the neighbours in its bounding box, which must all be free.
    let step_masks = steps.map(|step| {
        (0..NEIGHBOURHOOD)
            .filter(|&i| steps[i] * (steps[i] - step) == IVec3::ZERO)
            .fold(0_u32, |bits, i| bits | 1 << i)
    });
    let step_costs = steps.map(octile_distance);
    let successors = |&cell: &IVec3| {
        let blocked = (0..NEIGHBOURHOOD).fold(0, |bits, i| {
            bits | u32::from(!map.is_free(cell + steps[i])) << i
        });
        (0..NEIGHBOURHOOD)
            .filter(move |&i| i != CENTER && blocked & step_masks[i] == 0)
            .map(move |i| (cell + steps[i], step_costs[i]))
    };
    let heuristic = |&cell: &IVec3| octile_distance(to - cell);
    let (_, cost) =
        pathfinding::directed::astar::astar(&from, successors, heuristic, |&cell| cell == to)?;
    Some(cost as f64 / UNITS_PER_CELL)
}

/// One algorithm's totals over a map's problems.
#[derive(Default)]
struct Totals {
    seconds: f64,
    /// The largest difference from a published length, in cells.
    max_error: f64,
    /// The sum of the ratios to the published lengths.
    ratio_sum: f64,
}

impl Totals {
    /// Times `search`, and compares the length that it returns with `published`.
    fn measure(&mut self, published: f64, search: impl FnOnce() -> Option<f64>) {
        let (length, seconds) = timed(search);
        let length = length.unwrap_or(f64::INFINITY);
        self.seconds += seconds;
        self.max_error = self.max_error.max((length - published).abs());
        self.ratio_sum += length / published;
    }
}

fn main() -> Result<(), Problem> {
    let Some(data) = std::env::var_os("ANYDOWN_TEST_DATA") else {
        println!("skipped: ANYDOWN_TEST_DATA is not set");
        return Ok(());
    };
    let folder = PathBuf::from(data).join("voxels");
    for name in ["Simple", "Complex", "BC1"] {
        let map = load_voxel_map(folder.join(format!("{name}.3dmap")))?;
        let problems = load_scenarios(folder.join(format!("{name}.3dmap.3dscen")), &map)?;
        let mut quick = Totals::default();
        let mut exact = Totals::default();
        let mut peer = Totals::default();
        for problem in &problems {
            let published = problem.length.unwrap_or(f64::NAN);
            let length = |search| Some(map.route(problem.from, problem.to, search)?.length);
            quick.measure(published, || length(GridSearch::Quick));
            exact.measure(published, || length(GridSearch::Exact));
            peer.measure(published, || peer_length(&map, problem.from, problem.to));
        }
        let count = problems.len();
        println!(
            "{name}, {count} problems: exact is off by at most {:.1e} (the peer by {:.1e}), in {:.2} s",
            exact.max_error, peer.max_error, exact.seconds
        );
        println!(
            "  quick: {:.3} of the published length, {:.3} s against the peer's {:.2} s: {:.0} times as fast",
            quick.ratio_sum / count as f64,
            quick.seconds,
            peer.seconds,
            peer.seconds / quick.seconds
        );
    }
    Ok(())
}
