//! The command as a user runs it.

mod baking;
mod limits;
mod names;
mod seeing;
mod spellings;
#[cfg(unix)]
mod writing;

use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const BALL: &str = "[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 10 }\nstrength = 10\nabove = [{ until = 50, falloff = 'constant' }]\n";

fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    [("ball.toml", BALL)]
        .iter()
        .chain(files)
        .for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn command(folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_anydown"));
    command.args(arguments.split(' ')).current_dir(folder);
    command
}

fn run_in(folder: &TempDir, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

fn run(files: &[(&str, &str)], arguments: &str) -> Output {
    run_in(&folder_of(files), arguments)
}

fn lines(output: &Output) -> Vec<Value> {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn number(line: &Value, key: &str, axis: usize) -> f64 {
    line[key][axis].as_f64().unwrap()
}

#[track_caller]
fn assert_refused(output: &Output, words: &[&str]) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2)
            && output.stdout.is_empty()
            && words.iter().all(|word| said.contains(word)),
        "{said}"
    );
}

#[test]
fn probe_answers_each_point_on_a_line() {
    let found = lines(&run(
        &[],
        "probe ball.toml --at -12,0,0 -0,-15,0 --json --at 0,0,100",
    ));
    let expected = [
        ([10.0, 0.0, 0.0], json!("home"), json!(2.0)),
        ([0.0, 10.0, 0.0], json!("home"), json!(5.0)),
        ([0.0; 3], Value::Null, Value::Null),
    ];
    assert_eq!(found.len(), 3);
    for (line, (gravity, source, height)) in found.iter().zip(expected) {
        assert_eq!(
            (&line["gravity"], &line["source"], &line["height"]),
            (&json!(gravity), &source, &height)
        );
    }
    assert_eq!(found[0]["point"], json!([-12.0, 0.0, 0.0]));
}

#[test]
fn probe_takes_a_file_of_points_a_time_and_a_channel() {
    let scene = format!("{BALL}motion = {{ velocity = [10, 0, 0] }}\nchannels = ['loot']");
    let files = [
        ("moving.toml", scene.as_str()),
        (
            "points.csv",
            "\u{feff}x,y,z\r\n20, 12, 0\r\n\r\n20,0,\"-11\"\r\n",
        ),
    ];
    let found = lines(&run(
        &files,
        "probe moving.toml --points points.csv --time 2 --channel loot --explain --json",
    ));
    assert_eq!(
        (
            number(&found[0], "gravity", 1),
            number(&found[1], "gravity", 2)
        ),
        (-10.0, 10.0)
    );
    assert_eq!(found[0]["explain"]["sources"][0]["share"], json!(1.0));
}

#[test]
fn probe_speaks_to_people_without_json() {
    let said = String::from_utf8(run(&[], "probe ball.toml --at 0,12,0 --explain").stdout).unwrap();
    assert!(
        said.contains("10.000 m/s², 2.000 m above `home`")
            && said.contains("100.0%  source `home`"),
        "{said}"
    );
}

#[test]
fn bad_input_exits_with_2_and_says_where() {
    assert_refused(
        &run(
            &[("bad.toml", "\n\nambiant = [0, 0, 0]")],
            "probe bad.toml --at 0,0,0 --json",
        ),
        &["bad.toml:3:1", "`ambient`"],
    );
    assert_refused(
        &run(
            &[("p.csv", "1,2,3\n\n4,five,6")],
            "probe ball.toml --points p.csv --json",
        ),
        &["p.csv:3", "`five`"],
    );
    assert_refused(&run(&[], "probe ball.toml --at 1,2"), &["three numbers"]);
    assert_refused(&run(&[], "probe ball.toml --at 1,2,nan"), &["`nan`"]);
    assert_refused(
        &run(&[], "probe bal.toml --at 1,2,3"),
        &["did you mean `ball.toml`?"],
    );
    let scripts = [
        ("[character]\nwalk_sped = 3", "did you mean `walk_speed`?"),
        (
            "[character]\npositon = [0, 0, 0]",
            "did you mean `position`?",
        ),
        ("[character]\nradius = nan", "`radius` is NaN"),
        ("[[input]]\npress = ['jmup']", "did you mean `jump`?"),
        ("[[input]]\naim = [0, 0, 0]", "`aim` has no length"),
        ("\ntick_rate = 0", "`tick_rate` is 0"),
    ];
    for (script, words) in scripts {
        assert_refused(
            &run(&[("s.toml", script)], "sim ball.toml s.toml --json"),
            &["s.toml:2", words],
        );
    }
}

#[test]
fn sim_holds_each_input_until_it_changes() {
    let script = "ticks = 200\n[character]\nposition = [0, 10, 0]\nfacing = [1, 0, 0]\njump_speed = 4
        [[input]]\ntick = 100\nmove = [0, 1]\nrelease = ['jump']\n[[input]]\ntick = 10\npress = ['jump']";
    let found = lines(&run(&[("s.toml", script)], "sim ball.toml s.toml --json"));
    assert_eq!(
        (
            found.len(),
            &found[0]["tick"],
            &found[0]["state"],
            &found[0]["health"]
        ),
        (200, &json!(0), &json!("grounded"), &json!(100.0))
    );
    assert_eq!(
        (&found[10]["events"], &found[10]["state"]),
        (&json!([{ "kind": "jumped" }]), &json!("airborne"))
    );
    assert!((number(&found[33], "position", 1) - 10.8).abs() < 1e-3);
    assert_eq!(
        found
            .iter()
            .filter(|line| line["events"][0]["kind"] == "landed")
            .count(),
        1
    );
    // 100 ticks at 5 m/s, less the start, round a circle of 10.3 m.
    assert!((number(&found[199], "up", 0) - (8.1_f64 / 10.3).sin()).abs() < 0.005);
}

#[test]
fn sim_starts_at_the_spawn_of_a_built_in_scene() {
    assert_eq!(
        lines(&run(
            &[("s.toml", "ticks = 30")],
            "sim cosmos s.toml --json"
        ))[29]["state"],
        "grounded"
    );
}

#[test]
fn a_spreadsheets_points_are_read_and_its_errors_are_not_skipped() {
    for text in ["0;12;0;\n", "0\t12\t0\n", "0,12,0,\n"] {
        let found = lines(&run(
            &[("p.csv", text)],
            "probe ball.toml --points p.csv --json",
        ));
        assert_eq!(found[0]["point"], json!([0.0, 12.0, 0.0]));
    }
    for text in ["#N/A,2,3", "#N/A,#N/A,#N/A\n1,2,3"] {
        assert_refused(
            &run(&[("p.csv", text)], "probe ball.toml --points p.csv"),
            &["p.csv:1", "`#N/A`"],
        );
    }
    assert_refused(
        &run(&[("none.toml", "\n")], "probe none.toml --at 0,0,0"),
        &["none.toml", "empty"],
    );
}

#[test]
fn sim_drives_each_controller_through_a_power_a_fall_and_getting_up() {
    for controller in ["walker", "hover", "skater"] {
        // Two seconds upward and two of slowing reach 40 m, and the fall from there ends at 28.3 m/s.
        let script = format!(
            "[character]\ncontroller = '{controller}'\nposition = [0, 10, 0]\ndirectional = {{ duration = 2 }}
            [[input]]\naim = [0, 1, 0]\npress = ['directional']"
        );
        let found = lines(&run(&[("s.toml", &script)], "sim ball.toml s.toml --json"));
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
        assert_eq!(
            (&found[60]["power"], &found[450]["state"]),
            (&json!("directional"), &json!("ragdoll"))
        );
    }
}

#[test]
fn a_generated_chain_opens_in_the_other_commands() {
    let folder = TempDir::new().unwrap();
    let generate = format!(
        "generate spheres -o {} --seed 2 --count 2 --radius 250 --json",
        folder.path().display()
    );
    let [made, again] = [(); 2].map(|()| lines(&run(&[], &generate)).remove(0));
    assert_eq!(
        (&made["hash"], &made["bridges"]),
        (&again["hash"], &json!([{ "from": 0, "to": 1 }]))
    );

    let (second, scene) = (&made["spheres"][1], made["scene"].as_str().unwrap());
    let at = |key: &str| {
        [0, 1, 2]
            .map(|axis| number(second, key, axis).to_string())
            .join(",")
    };
    let core = lines(&run(
        &[],
        &format!("probe {scene} --json --at {}", at("center")),
    ));
    assert_eq!(core[0]["gravity"], json!([0.0, 0.0, 0.0]));
    let script = format!("ticks = 60\n[character]\nposition = [{}]", at("spawn"));
    let ticks = lines(&run(
        &[("stand.toml", &script)],
        &format!("sim {scene} stand.toml --json"),
    ));
    assert_eq!(ticks[59]["state"], "grounded");
}

#[test]
fn generate_refuses_sizes_outside_its_limits_and_names_a_mistake_in_the_rules() {
    assert_refused(
        &run(&[], "generate spheres -o out --radius 1e9"),
        &["radius", "200 to 2000"],
    );
    assert_refused(
        &run(&[], "generate spheres -o out --count 0"),
        &["--count", "1..=1000"],
    );
    assert_refused(
        &run(&[], "generate islands -o out --count 500"),
        &["count", "2 to 100"],
    );
    assert_refused(
        &run(
            &[("r.toml", "\ndensty = 3")],
            "generate islands -o out --rules r.toml",
        ),
        &["r.toml:2", "`density`"],
    );
    let printed = String::from_utf8(run(&[], "rules").stdout).unwrap();
    let hash = |more: &str| {
        lines(&run(
            &[("r.toml", &printed)],
            &format!("generate islands -o out --json{more}"),
        ))[0]["hash"]
            .clone()
    };
    assert_eq!(hash(" --rules r.toml"), hash(""));
}

const YARD: &str = "ambient = [0, -10, 0]\nsolid = [{ shape = { type = 'plane' } }, { shape = { type = 'box', size = [1, 8, 50] } }]";

#[test]
fn route_names_each_move_and_can_follow_them() {
    let route = |agent: &str| {
        lines(&run(
            &[("yard.toml", YARD)],
            &format!("route yard.toml --from -5,0,0 --to 5,0,0 --agent {agent} --execute --json"),
        ))
        .remove(0)
    };
    let has = |answer: &Value, kind: &str| {
        answer["steps"]
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["kind"] == kind)
    };
    let [walker, shifter, flyer] = ["walker", "shifter", "flyer"].map(route);
    assert!(has(&walker, "walk") && has(&shifter, "directional_shift") && has(&flyer, "fly"));
    assert!(walker["length"].as_f64() > Some(50.0) && shifter["length"].as_f64() < Some(25.0));
    assert!(
        [walker, shifter, flyer]
            .iter()
            .all(|answer| answer["arrived"] == true && answer["damage"] == 0.0)
    );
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
    let found = Vec::from_iter(
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(|line| line.contains("\"found\":true")),
    );
    assert_eq!((output.status.code(), found), (Some(1), vec![true, false]));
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
    assert_eq!(
        lines(&run(
            &files,
            "route m.3dmap --pairs m.3dscen --exact --json"
        ))[0]["length"],
        4.0
    );
    assert_refused(
        &run(&files, "route bad.3dmap --pairs m.3dscen"),
        &["bad.3dmap:2", "outside the map"],
    );
}

#[test]
fn a_channel_that_nothing_names_gets_a_warning_with_the_nearest_name() {
    let scene = format!("{BALL}channels = ['debris', 'loot']");
    let folder = folder_of(&[("channels.toml", &scene)]);
    let warnings = |arguments: &str| String::from_utf8(run_in(&folder, arguments).stderr).unwrap();
    for command in [
        "probe channels.toml --at 0,12,0",
        "plot channels.toml --profile home -o a.svg",
        "check channels.toml --spacing 5",
        "bake channels.toml --resolution 2 -o a.vf",
    ] {
        assert_eq!(
            warnings(&format!("{command} --channel lot")),
            "warning: nothing in the scene names the channel `lot`; the nearest name is `loot`\n"
        );
        assert_eq!(warnings(&format!("{command} --channel loot")), "");
    }
    assert!(warnings("probe ball.toml --at 0,12,0 --channel loot").contains("it has no channels"));
}
