use anydown::formats::{load_scenarios, load_voxel_map};
use anydown::nav::{GridSearch, VoxelMap};

fn length(map: &VoxelMap, from: [i32; 3], to: [i32; 3], search: GridSearch) -> Option<f64> {
    map.route(from, to, search).map(|path| path.length)
}

#[test]
fn no_corner_is_cut_and_a_sealed_cell_has_no_path() {
    let mut map = VoxelMap::new([9, 9, 9]).unwrap();
    assert!(
        (length(&map, [0; 3], [4, 2, 1], GridSearch::Exact).unwrap()
            - (3.0_f64.sqrt() + 2.0_f64.sqrt() + 2.0))
            .abs()
            < 1e-9
    );
    assert!(
        (length(&map, [0; 3], [4, 2, 1], GridSearch::Quick).unwrap() - 21.0_f64.sqrt()).abs()
            < 1e-9
    );
    map.block([1, 1, 0]);
    for search in [GridSearch::Exact, GridSearch::Quick] {
        assert!(
            (length(&map, [0; 3], [1; 3], search).unwrap() - (1.0 + 2.0_f64.sqrt())).abs() < 1e-9
        );
    }
    [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        .into_iter()
        .for_each(|cell| _ = map.block(cell));
    assert_eq!(
        [[0; 3], [1, 1, 0], [9; 3]].map(|to| length(&map, [8; 3], to, GridSearch::Quick)),
        [None; 3]
    );
}

#[test]
fn exact_paths_have_the_published_lengths() {
    let Some(data) = std::env::var_os("ANYDOWN_TEST_DATA") else {
        return eprintln!("skipped: ANYDOWN_TEST_DATA is not set");
    };
    let path = std::path::Path::new(&data).join("voxels/Complex.3dmap");
    let map = load_voxel_map(&path).unwrap();
    for problem in &load_scenarios(path.with_added_extension("3dscen"), &map).unwrap()[..40] {
        let [exact, quick] = [GridSearch::Exact, GridSearch::Quick]
            .map(|search| length(&map, problem.from.into(), problem.to.into(), search).unwrap());
        assert!((exact - problem.length.unwrap()).abs() < 1e-4 && quick < exact * 1.25);
    }
}
