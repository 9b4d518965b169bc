//! `anydown route`: its agents, costs, explanations, journeys, cache and export.

use std::fs;

use anydown::formats;

use super::*;

const DOWN: &str = "ambient = [0, -10, 0]\n";

fn block(size: [f32; 3], position: [f32; 3]) -> String {
    format!("[[solid]]\nshape = {{ type = 'box', size = {size:?} }}\nposition = {position:?}\n")
}

/// A floor of 20 by 20 m whose top is at a height of zero, and `more`.
fn floor_with(more: &str) -> String {
    format!("{DOWN}{}{more}", block([20.0, 1.0, 20.0], [0.0, -0.5, 0.0]))
}

/// The floor, divided at x = 0 by a wall with a door of this width.
fn door(width: f32) -> String {
    let half = |side: f32| block([0.4, 4.0, 10.0], [0.0, 2.0, side * (5.0 + width * 0.5)]);
    floor_with(&(half(1.0) + &half(-1.0)))
}

/// Returns the one result for a walker, whether or not it has a route.
fn walk(scene: &str, flags: &str) -> Value {
    let files = [
        ("s.toml", scene),
        ("wide.toml", "[character]\nradius = 0.7"),
    ];
    let output = run(
        &files,
        &format!("route s.toml --agent walker --json {flags}"),
    );
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let has_failed = answer["found"] == false || answer["arrived"] == false;
    assert_eq!(output.status.code(), Some(has_failed.into()));
    answer
}

#[track_caller]
fn assert_about(value: &Value, expected: f64, tolerance: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn a_character_file_gives_the_size_and_explain_finds_the_door_that_is_too_narrow() {
    let ends = "--from -5,0,4 --to 5,0,4 --explain";
    let slim = walk(&door(1.0), ends);
    assert!(slim["found"] == true && slim["reason"].is_null());
    let wide = walk(
        &door(1.0),
        &format!("{ends} --character wide.toml --moves walk,step"),
    );
    assert_eq!(
        [&wide["reason"]["kind"], &wide["reason"]["cause"]],
        ["cut_off", "narrow"]
    );
    assert_about(&wide["reason"]["near"][2], 0.0, 0.5);
}

#[test]
fn an_agent_without_a_jump_is_stopped_by_a_ledge() {
    let scene = floor_with(&block([4.0, 0.8, 4.0], [5.0, 0.4, 0.0]));
    let ends = "--from -5,0,0 --to 5,0.8,0 --explain";
    assert_eq!(walk(&scene, ends)["found"], true);
    for moves in ["--without jump,mantle", "--moves walk,step"] {
        let reason = &walk(&scene, &format!("{ends} {moves}"))["reason"];
        assert_eq!(reason["cause"], "rise");
        assert_about(&reason["metres"], 0.8, 0.05);
    }
    assert_refused(
        &run(&[], "route ball.toml --export a.glb --moves fly,walk"),
        &["`fly` alone"],
    );
    assert_refused(
        &run(&[], "route ball.toml --export a.glb --without jmup"),
        &["jump"],
    );
}

#[test]
fn a_bad_end_is_explained_unasked() {
    let scene = floor_with(&block([6.0; 3], [5.0, 3.0, 0.0]));
    let reason = &walk(&scene, "--from -5,0,0 --to -40,0,0")["reason"];
    assert_eq!(
        [&reason["kind"], &reason["cause"]],
        ["bad_goal", "no_ground"]
    );
    assert_about(&reason["nearest"][0], -10.0, 0.5);
    let output = run(
        &[("s.toml", &scene)],
        "route s.toml --agent walker --from 5,3,0 --to -5,0,0",
    );
    assert!(String::from_utf8_lossy(&output.stdout).contains("the start is inside a solid"));
}

#[test]
fn a_costly_area_is_gone_round_and_a_forbidden_one_is_never_entered() {
    let mud = |depth| {
        floor_with(&format!(
            "[[nav_area]]\nname = 'mud'\nshape = {{ type = 'box', size = [4, 2, {depth}] }}"
        ))
    };
    let ends = "--from -5,0,0 --to 5,0,0";
    assert_about(&walk(&mud(8), ends)["length"], 10.0, 0.05);
    // Round two corners of the mud: 5 m, 4 m and 5 m.
    for flag in ["--cost mud=10", "--forbid mud"] {
        let answer = walk(&mud(8), &format!("{ends} {flag} --execute"));
        assert_about(&answer["length"], 14.4, 0.5);
        assert!(answer["arrived"] == true && answer["seconds"].as_f64() > Some(13.0 / 5.0));
    }
    let across = walk(&mud(30), &format!("{ends} --forbid mud --explain"));
    assert_eq!(across["reason"]["kind"], "forbidden");

    let refused = |flag| {
        run(
            &[("s.toml", &mud(8))],
            &format!("route s.toml {ends} {flag}"),
        )
    };
    assert_refused(
        &refused("--forbid mdu"),
        &["`mdu`", "the nearest name is `mud`"],
    );
    assert_refused(&refused("--cost mud=0.5"), &["from 1 to 1e9"]);
}

#[test]
fn a_custom_link_takes_the_character_through_a_wall() {
    let scene = door(0.0)
        + "[[nav_link]]\nname = 'portal'\nfrom = [-2, 0, 0]\nto = [2, 0, 0]\nkind = 'custom'";
    let ends = "--from -5,0,0 --to 5,0,0 --execute";
    assert_about(&walk(&scene, ends)["end"][0], 5.0, 1.0);
    let closed = walk(&scene, &format!("{ends} --forbid portal --explain"));
    assert_eq!(closed["reason"]["kind"], "forbidden");
}

#[test]
fn a_distant_solid_does_not_hide_a_long_detour() {
    let pier = |z| block([700.0, 1.0, 3.0], [350.0, -0.5, z]);
    let piers = pier(0.0) + &pier(40.0) + &block([3.0, 1.0, 43.0], [701.5, -0.5, 20.0]);
    for distance in [1200.0, 20_000.0] {
        let scene = format!("{DOWN}{piers}{}", block([1.0; 3], [-distance, 0.0, 0.0]));
        assert_about(
            &walk(&scene, "--from 1,0,0 --to 1,0,40")["length"],
            2.0 * 699.0 + 37.0,
            3.0,
        );
    }
}

/// A closed tunnel along x, 2.6 m wide and high, and a cube that nearly fills it.
fn tunnel_with_cube(mass: f32, keys: &str) -> String {
    let tunnel = block([24.0, 2.6, 2.6], [0.0, 1.3, 0.0]);
    format!(
        "{DOWN}{tunnel}inside = true\n[[body]]\nshape = {{ type = 'box', size = [2.4, 2.4, 2.4] }}\nmass = {mass}\n{keys}"
    )
}

#[test]
fn a_heavy_body_blocks_a_tunnel() {
    let answer = walk(
        &tunnel_with_cube(5e4, "position = [0, 1.2, 0]"),
        "--from -9,0,0 --to 9,0,0 --execute --explain",
    );
    assert_eq!(answer["arrived"], false);
    assert_eq!(answer["reason"]["cause"], "obstacle");
}

#[test]
fn a_journey_meets_a_body_that_the_route_ignores() {
    // The cube is light enough to push, but it ends against the tunnel's end, on the goal.
    let answer = walk(
        &tunnel_with_cube(20.0, "position = [0, 1.2, 0]"),
        "--from -9,0,0 --to 11.5,0,0 --execute",
    );
    assert!(answer["found"] == true && answer["arrived"] == false);
    assert!(component(&answer, "end", 0) < 12.0 - 2.4);
}

#[test]
fn a_follower_goes_round_a_heavy_body_that_falls_onto_its_route() {
    let slab =
        "[[body]]\nshape = { type = 'box', size = [2, 2, 8] }\nmass = 9000\nposition = [3, 4, 0]";
    let answer = walk(&floor_with(slab), "--from -9,0,0 --to 9,0,0 --execute");
    assert_about(&answer["length"], 18.0, 0.05);
    assert_eq!(answer["arrived"], true);
}

#[test]
fn a_goal_on_a_moving_planet_goes_with_it() {
    for speed in [2.0, 60.0] {
        let planet = format!(
            "[[source]]\nname = 'a'\nshape = {{ type = 'sphere', radius = 8 }}\nmotion.velocity = [0, {speed}, 0]"
        );
        let answer = walk(&planet, "--from 0,8,0 --to 0,-8,0 --execute");
        assert!(
            answer["arrived"] == true && answer["damage"] == 0.0,
            "{answer}"
        );
        let travel = speed * answer["seconds"].as_f64().unwrap();
        assert_about(&answer["end"][1], travel - 8.0, 0.2);
    }
}

#[test]
fn a_damaged_cache_is_made_again() {
    let folder = folder_with(&[("s.toml", &door(1.0))]);
    let route = || {
        run_in(
            &folder,
            "route s.toml --from -5,0,0 --to 5,0,0 --agent walker --cache s.nav",
        )
    };
    let path = folder.path().join("s.nav");
    assert_success(&route());
    let good = fs::read(&path).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for damaged in [&flipped[..], &good[..good.len() / 2], &good[..10], &[]] {
        fs::write(&path, damaged).unwrap();
        let output = route();
        assert_success(&output);
        assert!(String::from_utf8_lossy(&output.stderr).contains("made again"));
        assert!(fs::read(&path).unwrap() == good);
    }
    assert!(route().stderr.is_empty());
}

#[test]
fn an_exported_mesh_reads_back_as_the_floor() {
    let files = [
        ("s.toml", &*floor_with("")),
        ("back.toml", "[[import]]\nfile = 'mesh.glb'"),
    ];
    let folder = folder_with(&files);
    assert_success(&run_in(
        &folder,
        "route s.toml --agent walker --export mesh.glb --from -5,0,0 --to 5,0,0",
    ));
    let solids = formats::load(folder.path().join("back.toml"))
        .unwrap()
        .scene
        .solids;
    assert!(solids.len() == 1 && solids[0].name == "walk");
    let mut area = 0.0;
    for surface in solids[0].surface() {
        assert!(surface.positions.iter().all(|corner| corner.y.abs() < 0.01));
        for triangle in &surface.triangles {
            let [a, b, c] = triangle.map(|index| surface.positions[index as usize]);
            area += (b - a).cross(c - a).y * 0.5;
        }
    }
    // The mesh ends within a radius of the floor's edge.
    assert!((19.39 * 19.39..=400.1).contains(&area), "{area}");

    assert_refused(
        &run_in(&folder, "route back.toml --export mesh.glb"),
        &["would be lost"],
    );
    assert_refused(
        &run_in(&folder, "route s.toml --export mesh.obj"),
        &[".glb"],
    );
    let empty = run(
        &[("void.toml", DOWN)],
        "route void.toml --export mesh.glb --json",
    );
    assert_eq!(json_lines(&empty)[0]["polygons"], 0);
}

#[test]
fn a_plot_of_the_mesh_shows_rooms_as_islands_unless_a_door_joins_them() {
    let island_count = |scene: &str, flags: &str| {
        let folder = folder_with(&[("s.toml", scene)]);
        assert_success(&run_in(
            &folder,
            &format!("plot s.toml --mesh walker --moves walk -o a.svg{flags}"),
        ));
        fs::read_to_string(folder.path().join("a.svg"))
            .unwrap()
            .matches(">island ")
            .count()
    };
    let below_the_top = " --center 0,1,0";
    assert_eq!(island_count(&door(1.0), below_the_top), 1);
    assert_eq!(island_count(&door(0.4), below_the_top), 2);
    assert_eq!(island_count(&door(0.4), " --normal 0,-1,0"), 0);
}
