//! A* on voxel maps.

use anydown::formats::{load_scenarios, load_voxel_map};
use anydown::nav::{GridSearch, VoxelMap};

fn length(map: &VoxelMap, from: [i32; 3], to: [i32; 3], search: GridSearch) -> Option<f64> {
    map.route(from, to, search).map(|path| path.length)
}

#[track_caller]
fn assert_length(map: &VoxelMap, to: [i32; 3], search: GridSearch, expected: f64) {
    let actual = length(map, [0; 3], to, search).unwrap();
    assert!(
        (actual - expected).abs() < 1e-9,
        "{search:?} to {to:?}: {actual}"
    );
}

#[test]
fn no_corner_is_cut_and_a_sealed_cell_has_no_path() {
    let mut map = VoxelMap::new([9, 9, 9]).unwrap();
    assert_length(
        &map,
        [4, 2, 1],
        GridSearch::Exact,
        3.0_f64.sqrt() + 2.0_f64.sqrt() + 2.0,
    );
    assert_length(&map, [4, 2, 1], GridSearch::Quick, 21.0_f64.sqrt());

    map.block([1, 1, 0]);
    for search in [GridSearch::Exact, GridSearch::Quick] {
        assert_length(&map, [1; 3], search, 1.0 + 2.0_f64.sqrt());
    }

    for cell in [[1, 0, 0], [0, 1, 0], [0, 0, 1]] {
        map.block(cell);
    }
    let sealed = [0; 3];
    let blocked = [1, 1, 0];
    let outside = [9; 3];
    for to in [sealed, blocked, outside] {
        assert_eq!(length(&map, [8; 3], to, GridSearch::Quick), None);
    }
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn exact_paths_have_the_published_lengths() {
    let data = std::env::var_os("ANYDOWN_TEST_DATA").expect("ANYDOWN_TEST_DATA is not set");
    let path = std::path::Path::new(&data).join("voxels/Complex.3dmap");
    let map = load_voxel_map(&path).unwrap();
    let problems = load_scenarios(path.with_added_extension("3dscen"), &map).unwrap();
    for problem in &problems[..40] {
        let solve = |search| length(&map, problem.from.into(), problem.to.into(), search).unwrap();
        let exact = solve(GridSearch::Exact);
        assert!((exact - problem.length.unwrap()).abs() < 1e-4);
        assert!(solve(GridSearch::Quick) < exact * 1.25);
    }
}
