use anydown::Shape;
use anydown::formats::{FieldFile, load};
use anydown::glam::Vec3;
use anydown::shape::Grid;
use anydown::space::Aabb;

use crate::folder::{assert_says, load_files};
use crate::support::{assert_near, outside_data};

#[test]
fn an_fga_is_read_in_our_axes_and_metres() {
    // Two cells along Unreal's Y, which is our Z.
    let spellings: [&[u8]; 2] = [
        b"1,2,1,\n0,0,0,\n100,400,300,\n100,200,300,\n-0.0,1e-05,-500,\n",
        b"1.000, 2.000, 1.000\r\n,0, 0, 0\r\n,100, 400, 300, 100, 200, 300, 0, 0, -500",
    ];
    for text in spellings {
        let loaded = load_files(&[("wind.fga", text)]).unwrap();
        let field = loaded.scene.field().unwrap();
        assert_near(field.gravity([0.5, 2.9, 1.0], 0.0), [1.0, 3.0, 2.0], 1e-5);
        assert_near(field.gravity([0.5, 1.0, 2.0], 0.0), [0.5, -1.0, 1.0], 1e-5);
        assert_eq!(field.gravity([0.5, 3.1, 1.0], 0.0), Vec3::ZERO);
        assert!(loaded.scene.solids.is_empty() && loaded.warnings.is_empty());
    }
}

#[test]
fn a_spoilt_fga_says_where() {
    let load = |text: &str| {
        load_files(&[(
            "a.fga",
            format!("1,1,2,\n0,0,0,\n1,1,1,\n1,2,3,\n{text}").as_bytes(),
        )])
    };
    assert_says(
        &load("4,nan,6").unwrap_err(),
        5,
        &["`nan`", "vector 2 of 2"],
    );
    assert_says(&load("4,5").unwrap_err(), 5, &["ends in vector 2 of 2"]);
    assert_says(
        &load("4,5,6,\n7,8").unwrap_err(),
        6,
        &["2 vectors", "2 values"],
    );
    assert_says(
        &load_files(&[("a.fga", b"1e9,1e9,1e9,0,0,0,1,1,1,")]).unwrap_err(),
        1,
        &["cells, and at most 134217728"],
    );
}

#[test]
fn an_fga_whose_bounds_are_empty_or_inside_out_is_refused() {
    for bounds in ["0,0,0,0,0,0", "100,100,100,0,0,0"] {
        let problem =
            load_files(&[("a.fga", format!("1,1,1,{bounds},1,2,3").as_bytes())]).unwrap_err();
        assert!(problem.to_string().contains("is not above"), "{problem}");
    }
}

/// Writes a grid of one cell as an `.fga`. Returns the file's text, and the shape that it loads as.
fn fga_round_trip(min: Vec3, max: Vec3, pull: Vec3) -> (String, Shape) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.fga");
    let grid = Grid::new([1; 3], Aabb::new(min, max), vec![pull]).unwrap();
    let mut file = FieldFile::new(&path).unwrap();
    file.force = true;
    file.write(&grid).unwrap();

    let text = std::fs::read_to_string(&path).unwrap();
    (text, load(&path).unwrap().scene.sources.remove(0).shape)
}

#[test]
fn an_fga_reads_back_up_to_the_limit_on_lengths() {
    let min = Vec3::new(-2e7, -1e9, 0.0);
    let max = Vec3::new(3e7, 1e9, 1.0);
    let (text, shape) = fga_round_trip(min, max, Vec3::Y * 2e7);
    assert_eq!(
        text,
        "1,1,1,\n-2000000000,0,-100000000000,\n3000000000,100,100000000000,\n0,0,2000000000\n"
    );
    let Shape::Grid(grid) = shape else {
        panic!("{shape:?}")
    };
    assert_eq!(grid.bounds().min, min);
    assert_eq!(grid.bounds().max, max);
    assert_eq!(grid.vectors(), [Vec3::Y * 2e7]);

    let too_large = load_files(&[("a.fga", b"1,1,1,\n0,0,0,\n1,2e11,1,\n0,0,0")]);
    assert_says(&too_large.unwrap_err(), 3, &["`2e11`", "-1e11 and 1e11"]);
}

#[test]
fn an_fga_reads_back_when_rounding_would_flatten_its_bounds() {
    // In centimetres, both of these X coordinates round to 1,200,000,640.
    let min = Vec3::new(12_000_006.0, 0.0, 0.0);
    let max = Vec3::new(12_000_007.0, 1.0, 1.0);
    let (_, shape) = fga_round_trip(min, max, Vec3::Y);
    assert_eq!(shape.bounds().min, min);
    assert_near(shape.bounds().max, max, 1.0);
}

#[test]
fn a_vf_is_mirrored_in_x_and_placed_by_its_scene() {
    let mut bytes = b"VF_V\x02\x00\x01\x00\x01\x00".to_vec();
    bytes.extend(
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]
            .into_iter()
            .flat_map(f32::to_le_bytes),
    );
    let scene =
        b"[[source]]\nname = 'a'\nshape = { type = 'grid', file = 'a.vf', min = [0, 0, 0], max = [4, 1, 1] }";
    let field = load_files(&[("a.toml", scene), ("a.vf", &bytes)])
        .unwrap()
        .scene
        .field()
        .unwrap();
    assert_near(field.gravity([1.0, 0.5, 0.5], 0.0), [-4.0, 5.0, 6.0], 1e-5);
    assert_near(field.gravity([3.0, 0.5, 0.5], 0.0), [-1.0, 2.0, 3.0], 1e-5);
    assert_says(
        &load_files(&[("a.vf", &bytes)]).unwrap_err(),
        None,
        &["where its field lies"],
    );
    assert_says(
        &load_files(&[("a.vf", &bytes[..30])]).unwrap_err(),
        None,
        &["24 bytes", "there are 20"],
    );
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn a_published_fga_gives_its_own_numbers_at_cell_centres() {
    let path = outside_data("fields/arflow_laminar.fga");
    let field = anydown::formats::load(&path)
        .unwrap()
        .scene
        .field()
        .unwrap();
    let text = std::fs::read_to_string(path).unwrap();
    for (cell, line) in text.lines().skip(3).enumerate().step_by(97) {
        let numbers: Vec<f32> = line
            .split(',')
            .filter_map(|word| word.trim().parse().ok())
            .collect();
        let center = (Vec3::new(
            (cell % 100) as f32,
            (cell / 10_000) as f32,
            (cell / 100 % 100) as f32,
        ) + 0.5)
            * 0.1;
        assert_near(
            field.gravity(center, 0.0),
            Vec3::new(numbers[0], numbers[2], numbers[1]) / 100.0,
            1e-6,
        );
    }
}
