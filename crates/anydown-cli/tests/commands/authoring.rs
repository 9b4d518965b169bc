//! `anydown new`, `anydown schema` and `anydown completions`.

use super::*;

#[test]
fn the_starter_scene_is_clean_and_nothing_is_written_over() {
    let folder = folder_with(&[]);
    assert_eq!(
        json_lines(&run_in(&folder, "new --json")),
        [json!({ "file": "scene.toml" })]
    );
    assert!(json_lines(&run_in(&folder, "check scene.toml --json")).is_empty());
    assert_refused(&run_in(&folder, "new ball.toml"), &["ball.toml", "already"]);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("ball.toml")).unwrap(),
        BALL
    );
}

#[test]
fn a_validator_takes_every_scene_of_ours_by_the_schema_and_refuses_mistakes() {
    let mut schemas = boon::Schemas::new();
    let mut compiler = boon::Compiler::new();
    compiler
        .add_resource(
            "urn:scene",
            json_lines(&run(&[], "schema --json")).remove(0),
        )
        .unwrap();
    let schema = compiler.compile("urn:scene", &mut schemas).unwrap();
    let is_valid = |text: &str| {
        schemas
            .validate(&toml::from_str::<Value>(text).unwrap(), schema)
            .is_ok()
    };
    for name in anydown::formats::built_in_names() {
        let bundle = anydown::formats::built_in(name).unwrap();
        assert!(
            bundle
                .files()
                .all(|(_, bytes)| is_valid(str::from_utf8(bytes).unwrap())),
            "{name}"
        );
    }
    assert!(is_valid(BALL) && is_valid(include_str!("../../src/starter.toml")));
    for (right, wrong) in [
        ("radius", "raduis"),
        ("sphere", "orb"),
        ("constant", "steady"),
        ("= 10\n", "= 'ten'\n"),
        ("name = 'home'\n", ""),
    ] {
        assert!(!is_valid(&BALL.replace(right, wrong)), "{wrong}");
    }
}

#[test]
fn a_shell_is_told_of_every_command() {
    let script = String::from_utf8(run(&[], "completions bash").stdout).unwrap();
    assert!(
        ["probe", "--resolution", "streamlines"]
            .iter()
            .all(|word| script.contains(word))
    );
}
