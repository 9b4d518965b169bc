//! `anydown bake`. Files are compared with values from geometry, in a field that is different along
//! every axis.

use super::*;

/// A point source at the origin, which pulls at 7 m/s².
const POINT_SOURCE: &str =
    "[[source]]\nname = 'dot'\nshape = { type = 'sphere', radius = 0 }\nstrength = 7";
/// The cells' centres have an x of 2 or 6, a y of 3, 6 or 9, and a z of 6, 10, 14 or 18.
const BAKE: &str = "bake dot.toml --min 0,1.5,4 --max 8,10.5,20 --resolution 2,3,4 --json -o";

fn toward_origin(cell: [f32; 3]) -> [f32; 3] {
    let distance = cell.iter().map(|part| part * part).sum::<f32>().sqrt();
    cell.map(|part| -7.0 * part / distance)
}

fn baked(name: &str, flags: &str) -> (TempDir, Vec<u8>) {
    let folder = folder_with(&[("dot.toml", POINT_SOURCE)]);
    assert_eq!(
        json_lines(&run_in(&folder, &format!("{BAKE} {name}{flags}")))[0]["resolution"],
        json!([2, 3, 4])
    );
    let bytes = std::fs::read(folder.path().join(name)).unwrap();
    (folder, bytes)
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| f32::from_le_bytes(word))
        .collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() <= 1e-4 * b.abs().max(1.0)),
        "{:?} is not {expected:?}",
        &found[..expected.len()]
    );
}

fn assert_loads_back(folder: &TempDir, scene: &str) {
    let found = &json_lines(&run_in(
        folder,
        &format!("probe {scene} --at 6,3,14 --json"),
    ))[0];
    assert_close(
        &[0, 1, 2].map(|axis| component(found, "gravity", axis) as f32),
        &toward_origin([6.0, 3.0, 14.0]),
    );
}

#[test]
fn an_fga_is_in_centimetres_with_z_up() {
    let numbers = |bytes: Vec<u8>| {
        String::from_utf8(bytes)
            .unwrap()
            .split(',')
            .filter_map(|word| word.trim().parse::<f32>().ok())
            .collect::<Vec<_>>()
    };
    let (folder, bytes) = baked("a.fga", "");
    let file = numbers(bytes);
    let header = [2.0, 4.0, 3.0, 0.0, 400.0, 150.0, 800.0, 2000.0, 1050.0];
    assert_eq!(file[..9], header);
    assert_eq!(file.len(), 9 + 24 * 3);
    // (2, 3, 6) is 7 m from the origin.
    assert_close(&file[9..], &[-200.0, -600.0, -300.0]);
    for (index, cell) in [
        (1, [6.0, 3.0, 6.0]),
        (2, [2.0, 3.0, 10.0]),
        (8, [2.0, 6.0, 6.0]),
    ] {
        let [x, y, z] = toward_origin(cell).map(|part| part * 100.0);
        assert_close(&file[9 + index * 3..], &[x, z, y]);
    }
    assert_loads_back(&folder, "a.fga");
    assert_close(
        &numbers(baked("a.fga", " --raw").1),
        &[
            2.0, 3.0, 4.0, 0.0, 1.5, 4.0, 8.0, 10.5, 20.0, -2.0, -3.0, -6.0,
        ],
    );
}

#[test]
fn a_vf_is_mirrored_in_x() {
    let (folder, bytes) = baked("a.vf", "");
    assert_eq!(&bytes[..10], b"VF_V\x02\0\x03\0\x04\0");
    assert_eq!(bytes.len(), 10 + 24 * 12);
    let file = floats(&bytes[10..]);
    assert_close(&file[3..], &[2.0, -3.0, -6.0]);
    for (index, cell) in [
        (0, [6.0, 3.0, 6.0]),
        (2, [6.0, 6.0, 6.0]),
        (7, [2.0, 3.0, 10.0]),
    ] {
        let [x, y, z] = toward_origin(cell);
        assert_close(&file[index * 3..], &[-x, y, z]);
    }
    let scene = "source = [{ name = 'a', shape = { type = 'grid', file = 'a.vf', min = [0, 1.5, 4], max = [8, 10.5, 20] } }]";
    std::fs::write(folder.path().join("back.toml"), scene).unwrap();
    assert_loads_back(&folder, "back.toml");
}

#[test]
fn another_reader_finds_a_3d_float_texture_in_a_ktx2() {
    let file = ktx2::Reader::new(baked("a.ktx2", "").1).unwrap();
    let header = file.header();
    assert_eq!(header.format, Some(ktx2::Format::R32G32B32A32_SFLOAT));
    assert_eq!(
        [header.pixel_width, header.pixel_height, header.pixel_depth],
        [2, 3, 4]
    );
    assert!(
        file.key_value_data()
            .any(|(key, value)| (key, value) == ("anydown.bounds", b"0,1.5,4,8,10.5,20\0"))
    );
    let texels = floats(file.levels().next().unwrap().data);
    assert_close(&texels, &[-2.0, -3.0, -6.0, 7.0]);
    for (index, cell) in [
        (1, [6.0, 3.0, 6.0]),
        (2, [2.0, 6.0, 6.0]),
        (6, [2.0, 3.0, 10.0]),
        (23, [6.0, 9.0, 18.0]),
    ] {
        assert_close(&texels[index * 4..], &toward_origin(cell));
    }
}

#[test]
fn what_unreal_would_refuse_is_written_only_if_forced() {
    let folder = folder_with(&[(
        "strong.toml",
        &BALL.replace("strength = 10", "strength = 700"),
    )]);
    for (arguments, word) in [
        ("bake ball.toml --resolution 129,2,2 -o a.fga", "128"),
        ("bake strong.toml --resolution 9 -o b.fga", "65504"),
    ] {
        assert_refused(&run_in(&folder, arguments), &[word]);
        assert!(
            !folder
                .path()
                .join(arguments.rsplit(' ').next().unwrap())
                .exists()
        );
        assert_success(&run_in(&folder, &format!("{arguments} --force")));
    }
    assert_refused(
        &run_in(&folder, "bake ball.toml --resolution 4000 -o a.ktx2"),
        &["at most 134217728", "would fit"],
    );
    assert_refused(
        &run_in(&folder, "bake ball.toml --min 1,1,1 --max 2,0,2 -o a.vf"),
        &["not above"],
    );
}

#[test]
fn bounds_are_fitted_and_the_error_falls_with_the_square_of_the_cell() {
    let endless = BALL.replace("until = 50, ", "");
    let [coarse, fine] = [16, 32].map(|cells| {
        let arguments = format!("bake endless.toml -o a.vf --json --resolution {cells}");
        json_lines(&run(&[("endless.toml", &endless)], &arguments)).remove(0)
    });
    assert_eq!(coarse["min"], json!([-15.0, -15.0, -15.0]));
    assert_eq!(coarse["max"], json!([15.0, 15.0, 15.0]));
    let median = |report: &Value| report["error"]["difference"]["median"].as_f64().unwrap();
    assert!((3.0..6.0).contains(&(median(&coarse) / median(&fine))));
}

#[test]
fn an_fga_has_a_comma_between_its_values_and_none_after_the_last() {
    let text = String::from_utf8(baked("a.fga", "").1).unwrap();
    // Unreal takes each piece between commas as a number, and warns if there is a piece too many.
    let pieces = text.split(',').collect::<Vec<_>>();
    assert_eq!(pieces.len(), 9 + 24 * 3);
    assert!(
        pieces
            .iter()
            .all(|piece| piece.trim().parse::<f32>().is_ok())
    );
}

#[test]
fn a_pull_that_ends_at_its_bounds_is_baked_to_that_end() {
    let room = "[[source]]\nname = 'a'\nshape = { type = 'plane' }\nbounds = { shape = { type = 'box', size = [200, 100, 200] } }";
    let folder = folder_with(&[("room.toml", room)]);
    assert_success(&run_in(&folder, "bake room.toml -o room.fga"));
    let found = json_lines(&run_in(
        &folder,
        "probe room.fga --at 30,1,0 95,45,-95 --json",
    ));
    for answer in found {
        assert_close(&[component(&answer, "gravity", 1) as f32], &[-9.81]);
    }
}

#[test]
fn the_suggested_resolution_is_within_every_limit() {
    // Unreal takes 128 cells an axis, and any grid 512³ in all.
    for (arguments, advice) in [
        ("--resolution 513 -o a.fga", "to 128,128,128\n"),
        ("--resolution 1024,512,512 -o a.fga", "to 128,64,64\n"),
        ("--resolution 70000 -o a.vf", "to 512,512,512\n"),
    ] {
        assert_refused(&run(&[], &format!("bake ball.toml {arguments}")), &[advice]);
    }
}

#[test]
fn a_bake_that_is_all_under_ground_says_that_no_error_was_measured() {
    // The ball has a radius of 10 m.
    let folder = folder_with(&[(
        "solid.toml",
        &format!("{BALL}below = [{{ falloff = 'constant' }}]"),
    )]);
    let arguments = "bake solid.toml --min 5,0,0 --max 6,1,1 --resolution 2 -o a.vf";
    let text = String::from_utf8(run_in(&folder, arguments).stdout).unwrap();
    assert!(
        text.contains("not measured") && text.contains("under a source's ground"),
        "{text}"
    );
    assert!(!text.contains("median"), "{text}");

    let output = run_in(&folder, &format!("{arguments} --json"));
    assert_eq!(json_lines(&output)[0]["error"]["points"], 0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("not measured"));
}

#[test]
fn corners_that_round_to_one_float_are_refused_with_that_cause() {
    // From 2²⁴ = 16777216 up, neighbouring floats are 2 apart.
    let output = run(
        &[],
        "bake ball.toml --min 0,16777216,0 --max 1,16777216.5,1 -o a.vf",
    );
    assert_refused(
        &output,
        &["along y", "16777216.5", "both round to 16777216 "],
    );

    let output = run(&[], "bake ball.toml --min 0,5,0 --max 1,5.0,1 -o a.vf");
    assert_refused(&output, &["not above"]);
}

#[test]
fn the_help_says_that_the_corners_go_together() {
    let help = String::from_utf8(run(&[], "bake -h").stdout).unwrap();
    let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        help.contains("Needs --max") && help.contains("Needs --min"),
        "{help}"
    );
}
