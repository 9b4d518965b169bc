//! `anydown route`.

use super::*;

/// Flat ground, with a wall that is 4 m high and 50 m long.
const YARD: &str = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }, { shape = { type = 'box', size = [1, 8, 50] } }]";

#[test]
fn route_names_each_move_and_can_follow_them() {
    let route = |agent: &str| {
        json_lines(&run(
            &[("yard.toml", YARD)],
            &format!("route yard.toml --from -5,0,0 --to 5,0,0 --agent {agent} --execute --json"),
        ))
        .remove(0)
    };
    let has_move = |answer: &Value, kind: &str| {
        answer["steps"]
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["kind"] == kind)
    };
    let [walker, shifter, flyer] = ["walker", "shifter", "flyer"].map(route);
    assert!(has_move(&walker, "walk"));
    assert!(has_move(&shifter, "directional_shift"));
    assert!(has_move(&flyer, "fly"));
    assert!(walker["length"].as_f64() > Some(50.0));
    assert!(shifter["length"].as_f64() < Some(25.0));
    for answer in [walker, shifter, flyer] {
        assert_eq!(answer["arrived"], true);
        assert_eq!(answer["damage"], 0.0);
    }
}

#[test]
fn route_answers_each_pair_and_exits_with_1_if_one_has_no_route() {
    let files = [
        ("yard.toml", YARD),
        ("p.csv", "x,y,z,x,y,z\n3,0,0,6,0,0\n3,0,0,0,4,0"),
        ("bad.csv", "1,2,3"),
    ];
    let output = run(
        &files,
        "route yard.toml --pairs p.csv --agent walker --json --cache yard.nav",
    );
    let found = String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| line.contains("\"found\":true"))
        .collect::<Vec<_>>();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(found, [true, false]);
    assert_refused(
        &run(&files, "route yard.toml --pairs bad.csv"),
        &["bad.csv:1", "six numbers"],
    );
    assert_refused(
        &run(&files, "route yard.toml --pairs p.csv --cache p.csv"),
        &["would be lost"],
    );
}

#[test]
fn route_reads_voxel_maps() {
    let files = [
        ("m.3dmap", "voxel 3 2 1\n1 0 0\n"),
        ("m.3dscen", "version 1\nm.3dmap\n0 0 0 2 0 0 4 2\n"),
        ("bad.3dmap", "voxel 3 2 1\n5 0 0"),
    ];
    let output = run(&files, "route m.3dmap --pairs m.3dscen --exact --json");
    assert_eq!(json_lines(&output)[0]["length"], 4.0);
    assert_refused(
        &run(&files, "route bad.3dmap --pairs m.3dscen"),
        &["bad.3dmap:2", "outside the map"],
    );
}
