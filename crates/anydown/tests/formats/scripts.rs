//! Input scripts.

use anydown::formats::{Problem, Script};
use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Settings};
use anydown::{Groups, Level};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::folder::assert_says;
use crate::support::scene;

fn load(name: &str, text: &str) -> Result<Script, Problem> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    Script::load(path)
}

#[test]
fn every_setting_is_accepted_and_read() {
    let defaults = serde_json::to_value(Settings::default()).unwrap();
    for (key, default) in defaults.as_object().unwrap() {
        let value = match default {
            Value::Bool(is_on) => json!(!is_on),
            Value::Number(number) if number.is_u64() => json!(2),
            Value::Number(number) => json!((number.as_f64().unwrap() as f32) * 0.75 + 0.125),
            Value::Null => json!(1.0),
            other => other.clone(),
        };
        let text = json!({ "character": { key: value } }).to_string();
        let script = load("s.json", &text).unwrap_or_else(|problem| panic!("{problem}"));
        let mut expected = defaults.clone();
        expected[key] = value;
        assert_eq!(serde_json::to_value(script.settings).unwrap(), expected);
    }
}

#[test]
fn each_character_gets_its_own_settings_and_input() {
    let text =
        "ticks = 3\n[[character]]\nmass = 10\n[[character]]\nname = 'bird'\ncontroller = 'flyer'
        [[input]]\ntick = 2\nroot_motion = false\n[[input]]\ntick = 1\nroot_motion = [0, 0, -1]
        [[input]]\ncharacter = 'bird'\nturn = 90";
    let script = load("s.toml", text).unwrap();
    let [first, bird] = script.characters().collect::<Vec<_>>()[..] else {
        panic!("not two characters")
    };
    assert_eq!([&first.name, &bird.name], ["1", "bird"]);
    assert_eq!([first.settings.mass, bird.settings.mass], [10.0, 75.0]);
    assert_eq!(bird.controller, ControllerKind::Flyer);
    let root_motions: Vec<_> = first.inputs().map(|input| input.root_motion).collect();
    assert_eq!(root_motions, [None, Some(Vec3::NEG_Z), None]);
    assert!(first.inputs().all(|input| input.turn == 0.0));
    assert!(
        bird.inputs()
            .all(|input| input.turn == 90.0 && input.root_motion.is_none())
    );
}

#[test]
fn a_group_that_the_scene_lacks_gets_a_warning_at_its_line() {
    let level = Level::new(scene(
        "[[solid]]\nshape = 'plane'\ngroups = ['glass', 'fence']",
    ))
    .unwrap();
    let script = load(
        "s.toml",
        "[character]\nignores = [\n'fence',\n'glas',\n'characters']",
    )
    .unwrap();
    assert_eq!(
        script.start(&level).ignores,
        Groups(2).union(Groups::CHARACTERS)
    );
    let [warning] = &script.warnings(&level.scene)[..] else {
        panic!("not one warning")
    };
    assert_says(warning, 4, &["s.toml", "did you mean `glass`?"]);
}

#[test]
fn each_mistake_is_named_at_its_line() {
    for (text, words) in [
        ("[character]\nbrakeing = 1", "did you mean `braking`?"),
        ("[character]\nfasing = [1, 0, 0]", "did you mean `facing`?"),
        ("[character]\nface = 'stick'", "`movement`"),
        ("[character]\nair_jumps = -1", "a whole number"),
        ("[character]\ncrouch_height = 3", "`crouch_height` is 3"),
        ("[character]\nignores = 'fence'", "a list"),
        ("ticks = 1\ncharacter = 3", "a table"),
        ("ticks = 1\ncharacter = []", "0 characters"),
        ("[[character]]\n[[character]]\nmass = 0", "`mass` is 0"),
        ("[[character]]\n[[character]]\nname = '1'", "two characters"),
        (
            "[character]\nname = 'ann'\n[[input]]\ncharacter = 'anne'",
            "`ann`?",
        ),
        ("[[input]]\nroot_motion = true", "or false"),
        ("[[input]]\nroot_motion = [1, 2]", "three numbers"),
        (
            "[[input]]\nroot_motion = [1, 2, nan]",
            "`root_motion` is NaN",
        ),
    ] {
        let problem = load("s.toml", text).expect_err(text);
        assert_says(&problem, text.lines().count(), &[words]);
    }
}
