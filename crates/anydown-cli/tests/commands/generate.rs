//! `anydown generate` and `anydown rules`.

use super::*;

#[test]
fn a_generated_chain_opens_in_the_other_commands() {
    let folder = TempDir::new().unwrap();
    let generate = format!(
        "generate spheres -o {} --seed 2 --count 2 --radius 250 --json",
        folder.path().display()
    );
    let made = json_lines(&run(&[], &generate)).remove(0);
    let again = json_lines(&run(&[], &generate)).remove(0);
    assert_eq!(made["hash"], again["hash"]);
    assert_eq!(made["bridges"], json!([{ "from": 0, "to": 1 }]));

    let second = &made["spheres"][1];
    let scene = made["scene"].as_str().unwrap();
    let at = |key: &str| {
        [0, 1, 2]
            .map(|axis| component(second, key, axis).to_string())
            .join(",")
    };
    let core = json_lines(&run(
        &[],
        &format!("probe {scene} --json --at {}", at("center")),
    ));
    assert_eq!(core[0]["gravity"], json!([0.0, 0.0, 0.0]));
    let script = format!("ticks = 60\n[character]\nposition = [{}]", at("spawn"));
    let ticks = json_lines(&run(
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
    let hash = |flags: &str| {
        let arguments = format!("generate islands -o out --json{flags}");
        let output = run(&[("r.toml", &printed)], &arguments);
        json_lines(&output)[0]["hash"].clone()
    };
    assert_eq!(hash(" --rules r.toml"), hash(""));
}
