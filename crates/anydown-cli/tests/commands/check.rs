//! `anydown check`.

use super::*;

#[test]
fn check_exits_with_one_and_prints_the_table_that_allows_its_finding() {
    let buried = format!("{BALL}[[spawn]]\nposition = [0, 4, 0]\n");
    let output = run(&[("a.toml", &buried)], "check a.toml --json");
    let finding: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(finding["kind"], "buried_spawn");
    assert_eq!(finding["position"], json!([0.0, 4.0, 0.0]));
    let text = String::from_utf8(run(&[("a.toml", &buried)], "check a.toml").stdout).unwrap();
    let allowed = format!("{buried}{}", &text[text.find("[[allow]]").unwrap()..]);
    assert_success(&run(&[("a.toml", &allowed)], "check a.toml"));
    assert_refused(
        &run(&[("a.toml", &allowed.replace('…', ""))], "check a.toml"),
        &["a.toml:12:", "no reason"],
    );
}

#[test]
fn check_does_not_advise_allowing_a_fault_that_spans_hundreds_of_kilometres() {
    // The stray spawn stretches the part of the plane that is checked to 190 km, all without gravity.
    let scene = "solid = [{ shape = { type = 'plane' } }]\n\
        spawn = [{ position = [0, 1, 0] }, { position = [129000, 1, 0] }]";
    let output = run(&[("a.toml", scene)], "check a.toml --spacing 10000");
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(report.contains("no_gravity"), "{report}");
    assert!(report.contains("a wrong size or position"), "{report}");
    assert!(!report.contains("[[allow]]"), "{report}");
}
