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
