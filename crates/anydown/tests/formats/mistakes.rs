use anydown::formats::{Syntax, load, parse};

use crate::folder::{assert_says, load_files};

const BALL: &str = "[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 10 }\n";

#[test]
fn each_mistake_is_named_at_its_line_with_a_fix() {
    let cases: &[(&str, usize, &[&str])] = &[
        (
            "strenght = 3",
            4,
            &["unknown key `strenght`", "did you mean `strength`?"],
        ),
        ("mass = 0", 4, &["`mass` is 0", "above zero"]),
        ("strength = nan", 4, &["`strength` is NaN"]),
        ("strength = '3'", 4, &["the text \"3\"", "give a number"]),
        ("position = [1, 2]", 4, &["has 2 values", "give 3"]),
        ("position = 4", 4, &["a list of numbers"]),
        ("rotation = [0, 0, 0, 0]", 4, &["not a rotation"]),
        ("color = 'oragne'", 4, &["did you mean `orange`?"]),
        ("tier = 1.5", 4, &["a whole number"]),
        ("merge = { rule = 'differ' }", 4, &["did you mean `defer`?"]),
        (
            "above = [\n{ until = 5, falloff = 'constant' },\n{ until = 3, falloff = 'linear' },\n]",
            6,
            &["ends at 3", "more than 5"],
        ),
        (
            "above = [{ falloff = 'linear', factor = -1 }]",
            4,
            &["`factor` is negative"],
        ),
        (
            "above = 'shrot'\n[layers]\nshort = []",
            4,
            &["did you mean `short`?"],
        ),
        (
            "above = 'short'\n[layers]\nshort = [\n{ until = -1, falloff = 'linear' }]",
            7,
            &["`until` is -1"],
        ),
        (
            "motion.orbit.period = 1e-30",
            4,
            &["`period` is 1e-30", "at least 0.001"],
        ),
        (
            "motion.shuttle = { offset = [1, 0, 0], period = 1e-9 }",
            4,
            &["too short"],
        ),
        ("carry = false", 4, &["did you mean `carries`?"]),
        ("[[vehicle]]\nmax_speed = 3", 5, &["under `car` or `ship`"]),
        ("[[vehicle]]\nhover_height = 3", 5, &["under `car`, as in"]),
        (
            "[[vehicle]]\nkind = 'car'\nname = ''",
            6,
            &["`name` is empty"],
        ),
        ("[[frame]]\nname = ' '", 5, &["`name` is empty"]),
        ("[[spawn]]\nparent = 'hom'", 5, &["did you mean `home`?"]),
        (
            "parent = 'ball'\n[[body]]\nname = 'ball'\nshape = { type = 'sphere', radius = 1 }",
            4,
            &["`ball` is a body", "physics engine", "`[[vehicle]]`"],
        ),
        ("parent = 'home'", 4, &["circle"]),
        ("parent = 'hom'", 4, &["did you mean `home`?"]),
        ("motion = { orbit = { period = 0 } }", 4, &["`period` is 0"]),
        (
            "[[source]]\nname = 'home'\nshape = { type = 'plane' }",
            5,
            &["two sources are named `home`"],
        ),
        (
            "[[source]]\nshape = { type = 'plane' }",
            4,
            &["`name` is missing"],
        ),
        (
            "[[source]]\nname = 'p'\nshape = { type = 'plane' }\nabove = [{ falloff = 'inverse' }]",
            7,
            &["core_radius"],
        ),
        (
            "[[area]]\nname = 'a'\nshape = { type = 'plane' }\nsources = ['hone']",
            7,
            &["`hone`", "did you mean `home`?"],
        ),
        (
            "[[solid]]\nshape = { type = 'spere', radius = 1 }",
            5,
            &["did you mean `sphere`?"],
        ),
        (
            "[[solid]]\nshape = { type = 'sphere', size = 1 }",
            5,
            &["unknown key `size`", "`radius`"],
        ),
        (
            "[[solid]]\nshape = { radius = 1 }",
            5,
            &["`type` is missing"],
        ),
        (
            "[[solid]]\nshape = { type = 'box', size = [1, -1, 1] }",
            5,
            &["`size` is negative"],
        ),
        (
            "[[solid]]\nshape = { type = 'capsule', radius = 2, height = 3 }",
            5,
            &["shorter"],
        ),
        (
            "[[solid]]\nshape = { type = 'union', parts = [] }",
            5,
            &["`parts` is empty"],
        ),
        (
            "[[solid]]\nshape = { type = 'union', parts = [\n{ shape = { type = 'sphere', radius = -1 } }] }",
            6,
            &["`radius` is negative"],
        ),
        (
            "[[solid]]\nshape = { type = 'mesh', file = 'a.obj' }",
            5,
            &["can name no file"],
        ),
        (
            "[[body]]\nshape = { type = 'plane' }",
            5,
            &["flat or endless"],
        ),
        (
            "[[solid]]\nfriction = 0.1",
            5,
            &["`surface = { friction = ... }`"],
        ),
        ("climbable = true", 4, &["under `surface`"]),
        ("[[solid]]\nspin = [0, 9, 0]", 5, &["under `motion`"]),
        ("[[body]]\nradius = 1", 5, &["under `shape`"]),
        ("[[water]]\nfriction = 0.1", 5, &["use one of"]),
        ("[[sources]]", 4, &["did you mean `source`?"]),
        ("[solid]", 4, &["double-bracketed"]),
        ("strength = = 3", 4, &["not valid TOML"]),
    ];
    for (tail, line, words) in cases {
        assert_says(
            &parse(&format!("{BALL}{tail}"), Syntax::Toml).unwrap_err(),
            *line,
            words,
        );
    }
}

#[test]
fn a_strength_that_spin_gravity_replaces_gets_a_warning() {
    let warnings = |tail: &str| {
        let folder = tempfile::TempDir::new().unwrap();
        let path = folder.path().join("drum.toml");
        std::fs::write(&path, format!("{BALL}spin_gravity = [0, 20, 0]\n{tail}")).unwrap();
        load(path).unwrap().warnings
    };
    assert!(warnings("").is_empty());
    assert_says(
        &warnings("strength = 3")[0],
        5,
        &["`strength` has no effect"],
    );
}

#[test]
fn json_mistakes_have_lines_too() {
    let cases: &[(&str, &[&str])] = &[
        (
            r#"{"name": "a", "shape": {"type": "sphere", "radius": -1}}"#,
            &["`radius` is negative"],
        ),
        (r#"{"name": "a", "shap": 1}"#, &["did you mean `shape`?"]),
        (r#"{"name": "a", "name": "b"}"#, &["given twice"]),
        (r#"{"name": "a" "mass": 1}"#, &["not valid JSON"]),
        (&"[".repeat(5000), &["nested"]),
        (
            &format!("{}{}", "[".repeat(5000), "]".repeat(5000)),
            &["nested"],
        ),
    ];
    for (source, words) in cases {
        assert_says(
            &parse(&format!("{{\n\"source\": [\n{source}]}}"), Syntax::Json).unwrap_err(),
            3,
            words,
        );
    }
}

#[test]
fn a_later_format_is_refused_before_its_keys_are() {
    assert_says(
        &parse("novelty = 1\nformat = 2", Syntax::Toml).unwrap_err(),
        2,
        &["format 2", "newer anydown"],
    );
}

#[test]
fn a_missing_file_is_named_where_the_scene_names_it() {
    let scene = format!("{BALL}[[solid]]\nshape = {{ type = 'mesh', file = 'rokc.obj' }}");
    let problem = load_files(&[("level.toml", scene.as_bytes()), ("rock.obj", b"")]).unwrap_err();
    assert_says(
        &problem,
        5,
        &["level.toml", "`rokc.obj`", "did you mean `rock.obj`?"],
    );
    assert_says(
        &load("cosmso").unwrap_err(),
        None,
        &["did you mean `cosmos`?"],
    );
}

#[test]
fn a_broken_file_that_a_scene_names_is_blamed_itself() {
    let scene = b"[[solid]]\nshape = { type = 'mesh', file = 'rock.obj' }";
    assert_says(
        &load_files(&[("level.toml", scene), ("rock.obj", b"v 0 0 0\n\nv 1 x 0")]).unwrap_err(),
        3,
        &["rock.obj", "`x`"],
    );
}
