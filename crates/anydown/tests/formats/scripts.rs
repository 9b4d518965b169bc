//! Input scripts.

use anydown::formats::{Problem, Script};
use anydown::glam::Vec3;
use anydown::motion::{ControllerKind, Settings};
use anydown::{Groups, Level};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::folder::assert_says;
use crate::support::{assert_near, scene};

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
            Value::Null if key == "plane_lock" => json!([0.0, 0.5, 1.0]),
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
fn an_input_after_the_last_tick_gets_a_warning_at_its_line() {
    let warnings = |text| {
        load("s.toml", text)
            .unwrap()
            .warnings(&anydown::Scene::default())
    };
    assert!(warnings("ticks = 10\n[[input]]\ntick = 9").is_empty());
    let late = warnings("ticks = 10\n[[input]]\ntick = 10\n[[input]]\ntick = 2");
    assert_says(&late[0], 3, &["never used", "`ticks` is 10", "above 10"]);
    assert_says(
        &warnings("[[input]]\ntick = 700")[0],
        2,
        &["600 by default"],
    );
}

#[test]
fn each_mistake_is_named_at_its_line() {
    for (text, words) in [
        ("[character]\nbrakeing = 1", "did you mean `braking`?"),
        ("[character]\nfasing = [1, 0, 0]", "did you mean `facing`?"),
        ("[character]\nface = 'stick'", "`movement`"),
        ("[character]\nair_jumps = -1", "a whole number"),
        ("[character]\ncrouch_height = 3", "`crouch_height` is 3"),
        ("[character]\nignores = 'fence'", "even for one item"),
        ("[character]\njump_height = 2", "did you mean `jump_speed`?"),
        ("[character]\nswim_height = 2", "did you mean `swim_speed`?"),
        (
            "[character]\nmantle_speed = 2",
            "`mantle_height` or `mantle_time`",
        ),
        ("[[input]]\ntime = 2", "did you mean `tick`?"),
        ("[[input]]\nfire = true", "use one of `tick`"),
        ("[character]\nheight = 0.1", "twice `radius`"),
        ("character = { radius = 1 }", "`height` is 1.8 by default"),
        (
            "character = { height = 0.1, radius = 0.02 }",
            "`step_height` is 0.3 by default",
        ),
        (
            "[character]\nfacing = [0, 0, 0]",
            "at least one number is not zero",
        ),
        ("[character]\nwalk_speed = nan", "from 0 to"),
        ("[character]\nwalk_speed = inf", "from 0 to"),
        ("[character]\nface_speed = nan", "above zero"),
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

#[test]
fn a_character_starts_aboard_by_its_own_parent_or_its_spawns() {
    // The ship's −Z is the world's −X, and it turns a further quarter in each second.
    let ship = "[[frame]]\nname = 'ship'\nposition = [100, 0, 0]\nrotation = [0, 90, 0]
        motion = { velocity = [0, 30, 0], spin = [0, 90, 0] }
        [[spawn]]\nparent = 'ship'\nposition = [0, 0, -2]";
    let level = Level::new(scene(ship)).unwrap();
    let later = level.spawn(1.0);
    assert_near(later.position, [100.0, 30.0, 2.0], 1e-4);
    assert_near(later.facing, Vec3::Z, 1e-5);
    let at_spawn = load("s.toml", "ticks = 1").unwrap().start(&level);
    assert_near(at_spawn.position, [98.0, 0.0, 0.0], 1e-4);

    let text = "[character]\nparent = 'ship'\nposition = [0, 0, 4]\nfacing = [1, 0, 0]\nvelocity = [0, 0, -1]";
    let script = load("s.toml", text).unwrap();
    script.check(&level.scene).unwrap();
    let character = script.start(&level);
    assert_near(character.position, [104.0, 0.0, 0.0], 1e-4);
    assert_near(character.facing, Vec3::NEG_Z, 1e-5);
    assert_near(
        character.velocity,
        [-1.0, 30.0, -std::f32::consts::TAU],
        1e-4,
    );

    let misspelt = load("s.toml", "[character]\nparent = 'shop'").unwrap();
    let problem = misspelt.check(&level.scene).unwrap_err();
    assert_says(&problem, 2, &["did you mean `ship`?"]);
}
