//! Surfaces, volumes and moves, each through a scene file, a script and `anydown sim`.

use anydown::glam::Vec3;

use super::*;

/// A wide floor at a height of zero, in a gravity of 10. Keys that follow it belong to the floor.
const FLOOR: &str = "ambient = [0, -10, 0]\n[[solid]]\nshape = { type = 'box', size = [400, 2, 400] }\nposition = [0, -1, 0]\n";
const FORWARD: &str = "[[input]]\nmove = [0, 1]\n";

/// Returns the table of a box. Keys that follow it belong to the box.
fn block(position: [f32; 3], size: [f32; 3]) -> String {
    format!("\n[[solid]]\nshape = {{ type = 'box', size = {size:?} }}\nposition = {position:?}\n")
}

/// Returns the inputs that hold `button` during `ticks`.
fn hold(button: &str, ticks: std::ops::Range<u32>) -> String {
    let press = format!("\n[[input]]\ntick = {}\npress = ['{button}']", ticks.start);
    format!(
        "{press}\n[[input]]\ntick = {}\nrelease = ['{button}']\n",
        ticks.end
    )
}

/// The lines that `sim` printed.
struct Run(Vec<Value>);

impl Run {
    /// Runs a character that starts at `position` and faces along X. `rest` continues its table.
    fn new(scene: &str, ticks: u32, position: [f32; 3], rest: &str) -> Self {
        let script = format!(
            "ticks = {ticks}\n[character]\nposition = {position:?}\nfacing = [1, 0, 0]\n{rest}"
        );
        let files = [("a.toml", scene), ("s.toml", &script)];
        Self(json_lines(&run(&files, "sim a.toml s.toml --json")))
    }

    fn last(&self) -> &Value {
        self.0.last().unwrap()
    }

    fn end(&self) -> Vec3 {
        vector(self.last(), "position")
    }

    fn max_height(&self, from_tick: usize) -> f32 {
        let heights = self.0[from_tick..]
            .iter()
            .map(|line| vector(line, "position").y);
        heights.fold(f32::MIN, f32::max)
    }

    fn events(&self, kind: &str) -> Vec<&Value> {
        let events = self
            .0
            .iter()
            .flat_map(|line| line["events"].as_array().unwrap());
        events.filter(|event| event["kind"] == kind).collect()
    }

    fn in_state(&self, state: &str) -> Vec<&Value> {
        self.0
            .iter()
            .filter(|line| line["state"] == state)
            .collect()
    }
}

fn vector(line: &Value, key: &str) -> Vec3 {
    serde_json::from_value(line[key].clone()).unwrap()
}

#[track_caller]
fn assert_within_2_percent(found: f32, expected: f32) {
    let is_close = (found - expected).abs() <= expected.abs() * 0.02;
    assert!(is_close, "found {found}, expected {expected}");
}

#[test]
fn a_slope_of_ice_is_slid_down_and_its_tag_is_printed() {
    let scene = "ambient = [0, -10, 0]\n[[solid]]\nshape = 'plane'\nrotation = [0, 0, 25]\nsurface = { friction = 0.1, tag = 'ice' }";
    let run = Run::new(scene, 150, [0.0, 0.04, 0.0], "");
    let gain = vector(&run.0[149], "velocity").length() - vector(&run.0[29], "velocity").length();
    assert_within_2_percent(gain / 2.0, 3.32);
    assert_eq!(run.last()["surface"], "ice");
}

#[test]
fn a_slide_on_flat_ice_stops_where_friction_says() {
    let scene = format!("{FLOOR}surface.friction = 0.1");
    let run = Run::new(&scene, 400, [0.0; 3], "velocity = [5, 0, 0]");
    assert_within_2_percent(run.end().x, 12.5);
    assert_eq!(run.last()["surface"], Value::Null);
}

#[test]
fn a_belt_carries_a_character_and_its_jump() {
    let scene = format!("{FLOOR}surface.belt = [0, 0, 2]");
    let run = Run::new(&scene, 210, [0.0; 3], &hold("jump", 180..210));
    assert_within_2_percent(vector(&run.0[179], "position").z, 6.0);
    assert_eq!(run.last()["state"], "airborne");
    assert_within_2_percent(vector(run.last(), "velocity").z, 2.0);
}

#[test]
fn a_trampoline_gives_back_its_share_of_a_fall() {
    let run = Run::new(
        &format!("{FLOOR}surface.bounce = 0.8"),
        140,
        [0.0, 5.0, 0.0],
        "",
    );
    assert_within_2_percent(run.max_height(62), 3.2);
    assert_eq!(run.last()["health"], 100.0);
}

#[test]
fn a_one_way_platform_is_jumped_through_and_stood_on() {
    let platform = block([0.0, 0.95, 0.0], [4.0, 0.1, 4.0]);
    let scene = format!("{FLOOR}{platform}surface = {{ one_way = [0, 1, 0], tag = 'shelf' }}");
    let run = Run::new(&scene, 120, [0.0; 3], &hold("jump", 10..100));
    assert!(vector(&run.0[9], "position").length() < 0.01);
    assert_within_2_percent(run.end().y, 1.0);
    assert_eq!(run.last()["surface"], "shelf");
}

#[test]
fn a_climbable_wall_is_climbed_to_its_top() {
    let wall = block([21.0, 3.0, 0.0], [40.0, 6.0, 10.0]);
    let scene = format!("{FLOOR}{wall}surface.climbable = true");
    let run = Run::new(
        &scene,
        300,
        [0.0; 3],
        &format!("climb_speed = 2.5\n{FORWARD}"),
    );
    let rise = vector(&run.0[100], "position").y - vector(&run.0[40], "position").y;
    assert_within_2_percent(rise, 2.5);
    assert_eq!(run.0[70]["state"], "climbing");
    assert_eq!(run.last()["state"], "grounded");
    assert_within_2_percent(run.end().y, 6.0);
}

#[test]
fn a_wall_of_an_ignored_group_is_walked_through() {
    let scene = format!(
        "{FLOOR}{}groups = ['fence']",
        block([3.0, 2.0, 0.0], [1.0, 4.0, 9.0])
    );
    let end_x = |ignores: &str| {
        Run::new(&scene, 120, [0.0; 3], &format!("{ignores}\n{FORWARD}"))
            .end()
            .x
    };
    assert_within_2_percent(end_x(""), 2.2);
    assert!(end_x("ignores = ['fence']") > 9.0);

    let files = [
        ("a.toml", scene.as_str()),
        ("s.toml", "[character]\nignores = ['fense']"),
    ];
    let stderr = String::from_utf8(run(&files, "sim a.toml s.toml").stderr).unwrap();
    assert!(
        stderr.contains("s.toml:2") && stderr.contains("`fence`?"),
        "{stderr}"
    );
}

#[test]
fn a_thin_trigger_is_entered_and_exited_once_in_a_fast_fall() {
    let scene = "[[trigger]]\ntag = 'net'\nshape = { type = 'box', size = [9, 0.1, 9] }";
    let run = Run::new(scene, 30, [0.0, 10.3, 0.0], "velocity = [0, -60, 0]");
    for kind in ["entered", "exited"] {
        let tags: Vec<_> = run.events(kind).iter().map(|event| &event["tag"]).collect();
        assert_eq!(tags, ["net"]);
    }
}

#[test]
fn a_swimmer_floats_and_swims_round_a_planet() {
    let scene = format!("{BALL}[[water]]\nshape = {{ type = 'sphere', radius = 15 }}");
    let run = Run::new(
        &scene,
        900,
        [0.0, 17.0, 0.0],
        &format!("swim_speed = 2\n{FORWARD}"),
    );
    assert_eq!(run.last()["state"], "swimming");
    let feet = run.end().length();
    assert!(feet < 14.5 && feet + 1.8 > 15.1, "the feet are at {feet}");
    assert_within_2_percent(vector(run.last(), "velocity").length(), 2.0);
}

#[test]
fn a_rail_carries_a_character_and_lets_go_along_its_tangent() {
    let scene = format!("{FLOOR}[[rail]]\npoints = [[2, 0.5, 0], [10, 6.5, 0]]\nspeed = 10");
    let run = Run::new(&scene, 120, [0.0; 3], FORWARD);
    let riding = run.in_state("rail");
    assert!((57..=66).contains(&riding.len()), "{} ticks", riding.len());
    let after = &run.0[riding.last().unwrap()["tick"].as_u64().unwrap() as usize + 1];
    assert!(vector(after, "velocity").distance(Vec3::new(8.0, 6.0, 0.0)) < 0.3);
}

#[test]
fn a_skater_grinds_down_a_rail_and_keeps_its_energy() {
    let scene = "ambient = [0, -10, 0]\n[[rail]]\npoints = [[-2, 0.5, 0], [40, -10, 0]]";
    let run = Run::new(
        scene,
        150,
        [0.0, 0.3, 0.0],
        "controller = 'skater'\nvelocity = [5, 0, 0]",
    );
    let grinding = run.in_state("rail");
    assert!(grinding.len() > 100);
    let energy = |line: &Value| {
        vector(line, "velocity").length_squared() * 0.5 + 10.0 * (vector(line, "position").y + 10.0)
    };
    assert_within_2_percent(energy(run.last()), energy(grinding[10]));
}

#[test]
fn a_jump_in_a_habitat_lands_spinward() {
    let scene = "[[source]]\nname = 'drum'\ninside = true\nspin_gravity = [0, 25.379, 0]\nshape = { type = 'cylinder', radius = 50, height = 40 }";
    let run = Run::new(scene, 150, [0.0, 0.0, 50.0], &hold("jump", 20..140));
    assert_within_2_percent(vector(run.last(), "gravity").length(), 9.81);
    let drift = run.end().x - vector(&run.0[19], "position").x;
    assert!((drift - 0.73).abs() < 0.05, "{drift} m");
}

#[test]
fn two_characters_block_each_other_unless_they_ignore_characters() {
    let ends = |keys: &str| {
        let script = format!(
            "ticks = 90\n[[character]]\nposition = [-2, 0, 0]\nfacing = [1, 0, 0]\n{keys}
            [[character]]\nname = 'bob'\nposition = [2, 0, 0]\nfacing = [-1, 0, 0]\n{keys}
            {FORWARD}{FORWARD}character = 'bob'"
        );
        let lines = json_lines(&run(
            &[("a.toml", FLOOR), ("s.toml", &script)],
            "sim a.toml s.toml --json",
        ));
        assert_eq!(
            [&lines[178]["character"], &lines[179]["character"]],
            ["1", "bob"]
        );
        [178, 179].map(|line| vector(&lines[line], "position").x)
    };
    let [first, second] = ends("");
    assert!(
        (first + 0.3).abs() < 0.03 && (second - 0.3).abs() < 0.03,
        "{first}, {second}"
    );
    let [first, second] = ends("ignores = ['characters']");
    assert!(first > 4.0 && second < -4.0);
}

#[test]
fn a_crouch_lasts_until_there_is_room_to_stand() {
    let scene = format!("{FLOOR}{}", block([4.0, 1.8, 0.0], [6.0, 1.0, 6.0]));
    let run = Run::new(
        &scene,
        300,
        [0.0; 3],
        &format!("{FORWARD}{}", hold("crouch", 0..60)),
    );
    assert!(run.max_height(0) < 0.01 && run.end().x > 10.0);
    assert_within_2_percent(vector(&run.0[120], "velocity").x, 2.5);
    assert_within_2_percent(vector(run.last(), "velocity").x, 5.0);
}

#[test]
fn one_air_jump_doubles_the_height_and_a_third_press_does_nothing() {
    let presses = [5..34, 35..64, 65..90]
        .map(|ticks| hold("jump", ticks))
        .concat();
    let run = Run::new(
        FLOOR,
        150,
        [0.0; 3],
        &format!("air_jumps = 1\njump_cut = 1{presses}"),
    );
    assert_within_2_percent(run.max_height(0), 2.5);
    assert_eq!(run.events("jumped").len(), 2);
}

#[test]
fn wall_jumps_climb_a_shaft_and_the_wall_is_printed() {
    let walls = [-1.5, 1.5]
        .map(|x| block([x, 15.0, 0.0], [1.0, 30.0, 9.0]))
        .concat();
    let presses: String = (0..6)
        .map(|jump| hold("jump", 2 + jump * 25..26 + jump * 25))
        .collect();
    let keys = "wall_slide_speed = 2\nwall_jump_speed = 5\njump_cut = 1";
    let script = format!("{keys}\n{FORWARD}[[input]]\ntick = 26\nmove = [0, 0]{presses}");
    let run = Run::new(&format!("{FLOOR}{walls}"), 150, [0.0; 3], &script);
    assert!(run.max_height(0) > 5.0, "{} m", run.max_height(0));
    for normal in [Vec3::X, Vec3::NEG_X] {
        let touches =
            |line: &Value| !line["wall"].is_null() && vector(line, "wall").dot(normal) > 0.99;
        assert!(run.0.iter().any(touches), "no wall faced {normal}");
    }
}

#[test]
fn a_high_ledge_is_mantled_only_with_the_setting() {
    let scene = format!("{FLOOR}{}", block([21.0, 1.2, 0.0], [40.0, 2.4, 9.0]));
    let end = |keys: &str| {
        Run::new(
            &scene,
            150,
            [0.0; 3],
            &format!("{keys}\n{FORWARD}{}", hold("jump", 5..100)),
        )
        .end()
    };
    assert_within_2_percent(end("mantle_height = 1.5").y, 2.4);
    assert!(end("").y < 0.01);
}

#[test]
fn the_body_can_face_where_it_runs() {
    for (face, facing) in [("input", Vec3::X), ("movement", Vec3::Z)] {
        let run = Run::new(
            FLOOR,
            90,
            [0.0; 3],
            &format!("face = '{face}'\n[[input]]\nmove = [1, 0]"),
        );
        assert!(vector(run.last(), "facing").distance(facing) < 0.01);
        assert_within_2_percent(vector(run.last(), "velocity").z, 5.0);
    }
}

#[test]
fn root_motion_is_followed_until_it_is_switched_off() {
    let input = "[[input]]\ntick = 10\nroot_motion = [0, 0, -0.05]\n[[input]]\ntick = 110\nroot_motion = false";
    let run = Run::new(FLOOR, 200, [0.0; 3], input);
    assert_within_2_percent(vector(&run.0[109], "position").x, 5.0);
    assert!(vector(run.last(), "velocity").length() < 0.01);
}

#[test]
fn a_flyer_reaches_its_speed() {
    let script = format!("controller = 'flyer'\nfly_speed = 8\n{FORWARD}");
    let run = Run::new(FLOOR, 240, [0.0, 20.0, 0.0], &script);
    assert_within_2_percent(vector(run.last(), "velocity").x, 8.0);
}

#[test]
fn the_tag_of_a_loose_body_underfoot_is_printed() {
    let body = "[[body]]\nshape = { type = 'box', size = [2, 1, 2] }\nposition = [0, 0.5, 0]\nmass = 200\nsurface.tag = 'crate'";
    let run = Run::new(&format!("{FLOOR}{body}"), 60, [0.0, 1.2, 0.0], "");
    assert_eq!(run.0[0]["surface"], Value::Null);
    assert_eq!(run.last()["surface"], "crate");
}

#[test]
fn plain_output_describes_events_in_words() {
    let scene = format!(
        "{FLOOR}surface.tag = 'stone'\n[[trigger]]\ntag = 'pit'\nshape = {{ type = 'sphere', radius = 3 }}"
    );
    let files = [
        ("a.toml", scene.as_str()),
        ("s.toml", "[character]\nposition = [0, 20, 0]"),
    ];
    let text = String::from_utf8(run(&files, "sim a.toml s.toml").stdout).unwrap();
    for words in [
        "entered `pit`",
        "hard landing (20.0 m/s, damage 4.0)",
        "got up",
        "on `stone`",
    ] {
        assert!(text.contains(words), "no {words:?} in: {text}");
    }
}

#[test]
fn sim_prints_a_camera_that_the_script_turns_and_steers_by() {
    let scene = "ambient = [0, -10, 0]\n[[solid]]\nshape = 'plane'\n";
    let script = "ticks = 240\n[camera]\ndistance = 4\nlag = 0.2\n[character]\nposition = [0, 0, 0]
        [[input]]\ntick = 10\nlook = [90, 0]\n[[input]]\ntick = 70\nlook = [0, 0]\nstick = [0, 1]";
    let files = [("flat.toml", scene), ("s.toml", script)];
    let last = json_lines(&run(&files, "sim flat.toml s.toml --json")).remove(239);
    let camera = &last["camera"];
    assert!((component(camera, "aim", 0) + 1.0).abs() < 1e-4);
    assert!((component(&last, "velocity", 0) + 5.0).abs() < 1e-3);
    // The camera is 4 m behind, and lags by 0.2 s at 5 m/s.
    let behind = component(camera, "position", 0) - component(&last, "position", 0);
    assert!((behind - 5.0).abs() < 0.01, "{behind}");
}

#[test]
fn sim_names_a_wrong_camera_value_at_its_line() {
    for (script, phrase) in [
        ("[camera]\nlag = -1", "`lag` is -1"),
        ("[camera]\nsholder = 1", "did you mean `shoulder`?"),
        ("[[input]]\nlook = [9, 0]", "needs a camera"),
    ] {
        let output = run(&[("s.toml", script)], "sim ball.toml s.toml");
        assert_refused(&output, &["s.toml:2:", phrase]);
    }
}

#[test]
fn a_pad_launches_to_its_target_or_says_what_is_in_the_way() {
    let pad =
        "[[pad]]\ntag = 'spring'\nshape = { type = 'sphere', radius = 0.5 }\ntarget = [40, 0, 0]\n";
    let run = Run::new(&format!("{FLOOR}{pad}"), 200, [0.0; 3], "");
    assert_eq!(run.0[0]["events"][0]["kind"], "launched");
    assert_eq!(run.0[0]["events"][0]["tag"], "spring");
    assert!(run.end().distance(Vec3::X * 40.0) < 0.1);
    assert_eq!(run.last()["health"], 100.0);

    let wall = block([20.5, 0.0, 0.0], [1.0, 900.0, 400.0]);
    let run = Run::new(&format!("{FLOOR}{wall}{pad}"), 5, [0.0; 3], "");
    let event = &run.0[0]["events"][0];
    assert_eq!(event["kind"], "launch_failed");
    assert!((vector(event, "obstacle").x - 20.0).abs() < 0.01);
}
