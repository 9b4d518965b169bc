//! Encodings, line ends, and JSON as people write it by hand.

use std::path::Path;

use anydown::formats::{self, Script, Syntax, decode_text, parse, scene_schema};
use anydown::worldgen::Rules;
use serde_json::Value;

use crate::folder::{assert_says, load_files};

const LINE_ENDS: [&str; 3] = ["\n", "\r\n", "\r"];
const FACET: &str = "facet normal 0 1 0\nouter loop\nvertex -9 0 -9\nvertex 0 0 9\nvertex 9 0 -9\nendloop\nendfacet\n";

fn saved(folder: &tempfile::TempDir, name: &str, text: &str) -> std::path::PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    path
}

#[test]
fn every_line_end_gives_the_same_scene_and_the_same_line_in_a_message() {
    let stl = format!("solid a\n{FACET}endsolid a\n");
    // Each has a pull of 9.81 at (0, 2, 0), and a value that is spoilt on the given line.
    let files = [
        ("a.toml", "# Note\n\nambient = [0, -9.81, 0]\n", "-9.81", 3),
        (
            "a.json",
            "// Note\n{\n\"ambient\": [0, -9.81, 0]\n}\n",
            "-9.81",
            3,
        ),
        (
            "a.obj",
            "# Note\nv -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 \\\n2 3\n",
            "0 0 9",
            3,
        ),
        ("a.stl", &stl, "0 0 9", 5),
    ];
    for (name, text, value, line) in files {
        for end in LINE_ENDS {
            let text = text.replace('\n', end);
            let field = load_files(&[(name, text.as_bytes())])
                .unwrap()
                .scene
                .field()
                .unwrap();
            assert_eq!(field.gravity([0.0, 2.0, 0.0], 0.0).y, -9.81, "{text:?}");
            let spoilt = text.replace(value, "x 0 9");
            assert_says(
                &load_files(&[(name, spoilt.as_bytes())]).unwrap_err(),
                line,
                &["x 0 9"],
            );
        }
    }
    assert_says(
        &parse("# Note\r\rambient = 3", Syntax::Toml).unwrap_err(),
        3,
        &["the number 3"],
    );
}

#[test]
fn voxel_maps_and_plain_text_take_every_line_end() {
    let folder = tempfile::tempdir().unwrap();
    for end in LINE_ENDS {
        let save = |name: &str, text: &str| saved(&folder, name, &text.replace('\n', end));
        let map = formats::load_voxel_map(save("a.3dmap", "voxel 3 3 3\n1 1 1\n")).unwrap();
        let outside = formats::load_voxel_map(save("b.3dmap", "voxel 3 3 3\n1 1 1\n1 1 7\n"));
        assert_says(&outside.unwrap_err(), 3, &["outside"]);
        let scenarios = formats::load_scenarios(
            save("a.3dscen", "version 1\na.3dmap\n0 0 0 2 2 2 4.5 1\n"),
            &map,
        );
        assert_eq!(scenarios.unwrap()[0].length, Some(4.5));
        let text = formats::read_text(&save("a.csv", "x,y\n\n1,2\n")).unwrap();
        assert_eq!(Vec::from_iter(text.lines()), ["x,y", "", "1,2"]);
    }
}

#[test]
fn text_is_decoded_by_its_byte_order_mark_and_never_guessed() {
    let path = Path::new("a.toml");
    let text = "é\r\n𝄞\n";
    let units = || {
        format!("\u{feff}{text}")
            .encode_utf16()
            .collect::<Vec<_>>()
            .into_iter()
    };
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [
        text.as_bytes(),
        format!("\u{feff}{text}").as_bytes(),
        &little,
        &big,
    ] {
        assert_eq!(decode_text(path, bytes).unwrap(), text);
    }
    assert_says(
        &decode_text(path, b"a\rb\rcaf\xe9").unwrap_err(),
        3,
        &["not UTF-8"],
    );
    assert_says(
        &decode_text(path, &little[..10]).unwrap_err(),
        2,
        &["not UTF-16"],
    );
}

#[test]
fn an_ascii_stl_may_have_any_name_and_any_normals() {
    for normal in ["nan nan nan", "-1.#IND00 1.#QNAN0 inf", ""] {
        let facet = FACET.replace("0 1 0", normal).to_uppercase();
        let bytes = [
            b"solid caf\xe9 vertex\0\0\n",
            facet.as_bytes(),
            b"endsolid caf\xe9\n\x1a",
        ]
        .concat();
        let shape = load_files(&[("a.stl", &bytes)])
            .unwrap()
            .scene
            .sources
            .remove(0)
            .shape;
        assert_eq!(shape.distance([0.0, 2.0, 0.0]).distance.abs(), 2.0);
    }
    let second_is_cut = format!("solid a\n{FACET}endsolid a\nsolid b\n{FACET}");
    assert_says(
        &load_files(&[("a.stl", second_is_cut.as_bytes())]).unwrap_err(),
        18,
        &["`endsolid`"],
    );
    let two_corners = format!("solid a\n{}endsolid", FACET.replace("vertex 0 0 9\n", ""));
    assert_says(
        &load_files(&[("a.stl", two_corners.as_bytes())]).unwrap_err(),
        7,
        &["2 vertices"],
    );
}

#[test]
fn a_binary_stl_may_have_any_normals_but_not_a_wrong_count() {
    let mut bytes = crate::models::binary_stl();
    bytes[84..88].copy_from_slice(&f32::NAN.to_le_bytes());
    crate::models::assert_is_cube_planet(&load_files(&[("a.stl", &bytes)]).unwrap(), 1.0);
    bytes[80] = 5;
    assert_says(
        &load_files(&[("a.stl", &bytes)]).unwrap_err(),
        None,
        &["counts 5", "holds 12"],
    );
}

#[test]
fn json_may_have_a_schema_comments_trailing_commas_and_nulls() {
    let plain = r#"{"source": [{"name": "a // b", "inside": true, "shape": {"type": "box", "size": [1, 2, 3]}}]}"#;
    let loose = r#"/* A "quote that never closes */ {
        "$schema": "./anydown.schema.json", // True, it isn't read.
        "format": null, "ambient": null, "layers": null, "solid": null,
        "source": [{
            "name": "a // b", "inside": True, "position": null, "rotation": null, "tier": null, "merge": null,
            "motion": {"spin": null,}, "channels": null, "color": null,
            "shape": {"rounding": null, "type": "box", "size": [1, 2, 3,],},
        },],
    }"#;
    let scene = |text| format!("{:?}", parse(text, Syntax::Json).unwrap().scene);
    assert_eq!(scene(loose), scene(plain));
    for (right, wrong, place, words) in [
        ("[1, 2, 3,]", "[1, -2, 3,]", ":7:64:", "`size` is negative"),
        ("\"tier\"", "\"teir\"", ":5:83:", "did you mean `tier`?"),
        ("\"a // b\"", "null", ":4:20:", "`name` is missing"),
        ("[1, 2, 3,]", "[1, 2,, 3]", ":7:70:", "not valid JSON"),
    ] {
        let problem = parse(&loose.replace(right, wrong), Syntax::Json)
            .unwrap_err()
            .to_string();
        assert!(
            problem.contains(place) && problem.contains(words),
            "{problem}"
        );
    }
}

#[test]
fn an_unclosed_comment_is_reported_at_its_start() {
    let last = "{\n  \"source\": [], /* open\n  \"solid\": []\n}";
    let hides_a_bracket = "{\n  \"source\": [], /* open\n  \"solid\": [\n/* closed */ ]\n}";
    let hides_a_brace = "{\n  \"source\": [], /* open\n} /* closed */";
    for text in [last, hides_a_bracket, hides_a_brace] {
        let problem = parse(text, Syntax::Json).unwrap_err();
        assert_says(&problem, 2, &[":2:17: this comment is", "closed", "`*/`"]);
    }
}

#[test]
fn a_closed_comment_is_not_blamed_for_another_syntax_error() {
    let glob_before = "{ /* meshes/*.obj */\n\"source\": [,] }";
    let nested_after = "{\n\"source\": [,] /* a /* b */ }";
    for text in [glob_before, nested_after] {
        let problem = parse(text, Syntax::Json).unwrap_err();
        assert_says(&problem, 2, &[":2:12: this is not valid JSON"]);
    }
}

#[test]
fn scripts_and_rules_take_the_same_json() {
    let folder = tempfile::tempdir().unwrap();
    let script = r#"{"$schema": "x", "ticks": 3, /* short */ "input": null, "character": {"velocity": null, "radius": null,},}"#;
    let script = Script::load(saved(&folder, "script.json", script)).unwrap();
    assert_eq!(script.ticks, 3);
    assert_eq!(
        format!("{:?}", script.settings),
        format!("{:?}", anydown::motion::Settings::default())
    );
    let rules = r#"{"$schema": "x", "gravity": 3, "theme": null, } // light"#;
    let rules = Rules::load(saved(&folder, "rules.json", rules)).unwrap();
    assert_eq!(
        format!("{rules:?}"),
        format!("{:?}", Rules::parse("gravity = 3").unwrap())
    );
}

#[test]
fn the_schema_allows_its_own_key_and_null_for_optional_keys_only() {
    let schema: Value = serde_json::from_str(&scene_schema()).unwrap();
    assert_eq!(schema["properties"]["$schema"]["type"], "string");
    let source = &schema["properties"]["source"]["anyOf"][0]["items"]["properties"];
    assert_eq!(source["position"]["anyOf"][1]["type"], "null");
    assert_eq!(source["name"]["type"], "string");
}

#[test]
fn control_characters_from_a_file_stay_text_in_a_message() {
    let message = parse(r#"{"\u001b[2J\n": 1}"#, Syntax::Json)
        .unwrap_err()
        .to_string();
    assert!(
        message.contains(r"unknown key `\u{1b}[2J\n`") && !message.contains('\u{1b}'),
        "{message}"
    );
}
