//! `anydown sim`.

use super::*;

#[test]
fn sim_holds_each_input_until_it_changes() {
    let script = "ticks = 200\n[character]\nposition = [0, 10, 0]\nfacing = [1, 0, 0]\njump_speed = 4
        [[input]]\ntick = 100\nmove = [0, 1]\nrelease = ['jump']\n[[input]]\ntick = 10\npress = ['jump']";
    let found = json_lines(&run(&[("s.toml", script)], "sim ball.toml s.toml --json"));
    assert_eq!(found.len(), 200);
    assert_eq!(found[0]["tick"], json!(0));
    assert_eq!(found[0]["state"], "grounded");
    assert_eq!(found[0]["health"], json!(100.0));
    assert_eq!(found[10]["events"], json!([{ "kind": "jumped" }]));
    assert_eq!(found[10]["state"], "airborne");
    assert!((component(&found[33], "position", 1) - 10.8).abs() < 1e-3);
    assert_eq!(
        found
            .iter()
            .filter(|line| line["events"][0]["kind"] == "landed")
            .count(),
        1
    );
    // 100 ticks at 5 m/s, less the start, round a circle of 10.3 m.
    assert!((component(&found[199], "up", 0) - (8.1_f64 / 10.3).sin()).abs() < 0.005);
}

#[test]
fn sim_starts_at_the_spawn_of_a_built_in_scene() {
    let output = run(&[("s.toml", "ticks = 30")], "sim cosmos s.toml --json");
    assert_eq!(json_lines(&output)[29]["state"], "grounded");
}

#[test]
fn sim_drives_each_controller_through_a_power_a_fall_and_getting_up() {
    for controller in ["walker", "hover", "skater"] {
        // Two seconds upward and two of slowing reach 40 m, and the fall from there ends at 28.3 m/s.
        let script = format!(
            "[character]\ncontroller = '{controller}'\nposition = [0, 10, 0]\ndirectional = {{ duration = 2 }}
            [[input]]\naim = [0, 1, 0]\npress = ['directional']"
        );
        let found = json_lines(&run(&[("s.toml", &script)], "sim ball.toml s.toml --json"));
        let events: Vec<_> = found
            .iter()
            .flat_map(|line| line["events"].as_array().unwrap())
            .collect();
        let kinds: Vec<_> = events
            .iter()
            .map(|event| event["kind"].as_str().unwrap())
            .collect();
        assert_eq!(
            kinds[..5],
            [
                "power_used",
                "power_ended",
                "landed",
                "hard_landing",
                "got_up"
            ],
            "{controller}"
        );
        assert!(
            (events[3]["speed"].as_f64().unwrap() - 28.3).abs() < 0.3,
            "{}",
            events[3]
        );
        assert_eq!(found[60]["power"], "directional");
        assert_eq!(found[450]["state"], "ragdoll");
    }
}

/// Returns the keys in the first column of each table of settings in a page of the manual.
fn documented_settings(page: &str) -> Vec<String> {
    let path = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let mut keys = Vec::new();
    let mut is_under_settings = false;
    let mut is_in_table = false;
    for line in text.lines() {
        if line.starts_with('#') {
            is_under_settings = line.ends_with(" Settings");
        }
        is_in_table &= line.starts_with('|');
        is_in_table |=
            line.starts_with("| setting |") || is_under_settings && line.starts_with("| key |");
        if is_in_table && let Some(cell) = line.split('|').nth(1) {
            keys.extend(cell.split('`').skip(1).step_by(2).map(str::to_owned));
        }
    }
    keys
}

#[test]
fn sim_accepts_every_setting_in_the_manual_and_the_manual_lists_them_all() {
    let defaults = serde_json::to_value(anydown::motion::Settings::default()).unwrap();
    let documented = ["movement.md", "moves.md"]
        .map(documented_settings)
        .concat();
    let mut character = json!({});
    for key in &documented {
        character[key] = defaults[key].clone();
    }
    let script = json!({ "ticks": 1, "character": character }).to_string();
    assert_success(&run(&[("s.json", &script)], "sim ball.toml s.json"));

    // The limits of the powers are tables, which the manual describes with the powers.
    for (key, default) in defaults.as_object().unwrap() {
        assert!(
            default.is_object() || documented.contains(key),
            "`{key}` is not in the manual"
        );
    }
}

#[test]
fn sim_refuses_a_position_or_a_scene_that_is_out_of_range() {
    let script = "[character]\nposition = [0, 1e6, 0]";
    let output = run(&[("s.toml", script)], "sim ball.toml s.toml");
    assert_refused(&output, &["s.toml:2", "the range is 130000 m"]);

    let scene =
        "[[source]]\nname = 'far'\nshape = { type = 'sphere', radius = 9 }\nposition = [5e5, 0, 0]";
    let output = run(
        &[("far.toml", scene), ("s.toml", "ticks = 1")],
        "sim far.toml s.toml",
    );
    assert_refused(&output, &["far.toml", "the range is 130000 m"]);
}

#[test]
fn sim_holds_each_controller_to_the_plane_of_its_script_or_its_scene() {
    let planet = "[[source]]\nname = 'p'\nshape = { type = 'sphere', radius = 10 }";
    let lock = "plane_lock = [0, 0, 2]\n";
    for controller in ["walker", "hover", "skater"] {
        for (in_scene, in_script) in [(lock, ""), ("", lock)] {
            let script = format!(
                "ticks = 400\n[character]\ncontroller = '{controller}'\nposition = [0, 9.6, 3]\n\
                 facing = [1, 0, 0]\n{in_script}[[input]]\nmove = [0.3, 1]"
            );
            let scene = format!("{in_scene}{planet}");
            let files = [("a.toml", scene.as_str()), ("s.toml", &script)];
            let found = json_lines(&run(&files, "sim a.toml s.toml --json"));
            for line in &found {
                assert!(
                    (component(line, "position", 2) - 3.0).abs() < 1e-3,
                    "{line}"
                );
                assert!(component(line, "up", 2).abs() < 0.01, "{line}");
            }
            let has_gone_under = found
                .iter()
                .any(|line| component(line, "position", 1) < -9.0);
            assert!(has_gone_under, "{controller}");
        }
    }
    let output = run(
        &[("s.toml", "[character]\nplane_lock = [0, 0, 0]")],
        "sim ball.toml s.toml",
    );
    assert_refused(&output, &["s.toml:2", "plane_lock"]);
}

const CLIMBING_CRATE: &str = "[[frame]]\nname = 'ship'\nmotion.velocity = [0, 100, 0]
[[source]]\nname = 'deck'\nparent = 'ship'\nshape = { type = 'plane' }\nstrength = 10
[[body]]\nname = 'crate'\nshape = { type = 'box', size = [1, 1, 1] }\nposition = [3, 0.5, 0]
parent = 'ship'
velocity = [0, 0, 2]
plane_lock = [0, 0, 1]";

#[test]
fn sim_shows_a_named_body_that_rests_in_its_plane_on_a_climbing_deck() {
    let script = "ticks = 120\n[character]\ncontroller = 'hover'\nposition = [0, 0, 0]";
    let files = [("ship.toml", CLIMBING_CRATE), ("s.toml", script)];
    let found = json_lines(&run(&files, "sim ship.toml s.toml --json"));
    assert!((component(&found[119], "position", 1) - 200.0).abs() < 0.01);
    let body = &found[119]["bodies"][0];
    assert_eq!(body["name"], "crate");
    assert_eq!(body["asleep"], true);
    assert!((component(body, "position", 1) - 200.5).abs() < 0.01);
    assert!(component(body, "position", 2).abs() < 1e-3);
}

#[test]
fn sim_names_the_line_of_a_bodys_wrong_value() {
    for (right, wrong, line) in [
        ("'ship'\nvelocity", "'shop'\nvelocity", "ship.toml:13:"),
        ("[0, 0, 2]", "[0, 0, nan]", "ship.toml:14:"),
        ("[0, 0, 1]", "[0, 0, 0]", "ship.toml:15:"),
    ] {
        let scene = CLIMBING_CRATE.replace(right, wrong);
        let files = [("ship.toml", &*scene), ("s.toml", "ticks = 1")];
        assert_refused(&run(&files, "sim ship.toml s.toml"), &[line]);
    }
}

#[test]
fn sim_drops_a_hover_character_off_a_ledge_as_it_does_a_walker() {
    let scene = "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = 'box', size = [8, 2, 8] }\nposition = [0, -1, 0]";
    for rate in [30, 60, 240] {
        let depth = |controller: &str| {
            let script = format!(
                "tick_rate = {rate}\nticks = {}\n[character]\ncontroller = '{controller}'\n\
                 position = [0, 0, 0]\n[[input]]\nmove = [0, 1]",
                rate * 2
            );
            let found = json_lines(&run(
                &[("a.toml", scene), ("s.toml", &script)],
                "sim a.toml s.toml --json",
            ));
            component(found.last().unwrap(), "position", 1)
        };
        let (walker, hover) = (depth("walker"), depth("hover"));
        assert!(
            (walker - hover).abs() < 0.5,
            "{walker} and {hover} at {rate} Hz"
        );
    }
}

#[test]
fn sim_mounts_a_car_from_its_tail_and_keeps_the_camera_back_on_getting_out() {
    let scene = "ambient = [0, -10, 0]\nsolid = [{ shape = 'plane' }]\n[[vehicle]]\nname = 'car'\nkind = 'car'\n\
                 position = [0, 0.9, 0]\nshape = { type = 'box', size = [1.8, 0.6, 3.6] }\nseat = [0, 0.3, 0]";
    let script = "ticks = 300\n[character]\nposition = [0, 0, 2.11]\n[camera]\n\
                  [[input]]\ntick = 30\npress = ['mount']\n[[input]]\ntick = 180\npress = ['mount']";
    let found = json_lines(&run(
        &[("a.toml", scene), ("s.toml", script)],
        "sim a.toml s.toml --json",
    ));
    assert_eq!(found[100]["state"], "seated");
    assert_eq!(found[299]["state"], "grounded");
    for line in &found[180..] {
        let offset =
            |axis| component(&line["camera"], "position", axis) - component(line, "position", axis);
        assert!(offset(0).hypot(offset(2)) > 3.0, "{line}");
    }
}
