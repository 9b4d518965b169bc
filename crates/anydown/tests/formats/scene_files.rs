use anydown::formats::{Syntax, built_in_names, load, parse};
use anydown::glam::Vec3;
use anydown::scene::Color;

use crate::folder::load_files;
use crate::support::{assert_near, scene};

#[test]
fn json_and_toml_give_the_same_scene() {
    let toml = "format = 1\n[[source]]\nname = 'a'\nshape = { type = 'box', size = [1, 2, 3.5] }\nrotation = [10, 20, 30]\nabove = [{ until = 3, falloff = 'linear' }]\nmerge = { rule = 'defer' }";
    let json = r#"{"format": 1, "source": [{"name": "a", "shape": {"size": [1, 2, 3.5], "type": "box"}, "rotation": [10, 20, 30],
        "above": [{"until": 3.0, "falloff": "linear"}], "merge": {"rule": "defer", "within": 30}, "bounds": null}]}"#;
    assert_eq!(
        format!("{:?}", scene(toml)),
        format!("{:?}", parse(json, Syntax::Json).unwrap().scene)
    );
}

#[test]
fn rotations_are_about_fixed_x_then_y_then_z_or_a_quaternion() {
    for (rotation, pull) in [
        ("[90, 90, 0]", Vec3::X),
        ("[0, 90, 90]", Vec3::NEG_X),
        ("[0.707, 0, 0, 0.707]", Vec3::Z),
    ] {
        let text = format!(
            "[[source]]\nname = 'a'\nshape = {{ type = 'plane' }}\nstrength = -1\nrotation = {rotation}"
        );
        assert_near(
            scene(&text).field().unwrap().gravity(Vec3::ZERO, 0.0),
            pull,
            1e-5,
        );
    }
}

#[test]
fn presets_parents_markers_and_triggers_load() {
    let scene = scene(
        "[layers]\nshort = [{ until = 2, falloff = 'constant' }]
        [[source]]\nname = 'wreck'\nshape = { type = 'sphere', radius = 1 }\nabove = 'short'\nmotion = { velocity = [10, 0, 0] }\ncolor = '#ff0000'
        [[solid]]\nshape = { type = 'box', size = [1, 1, 1] }\nparent = 'wreck'\nposition = [0, 2, 0]\nvert = true\ncolor = [0, 1, 0]
        [[marker]]\ntag = 'pickup'\nparent = 'wreck'\npositions = [[0, 3, 0], [0, 4, 0]]
        [[trigger]]\ntag = 'kill'\nshape = { type = 'sphere', radius = 2 }\nparent = 'wreck'
        [[area]]\nname = 'vault'\nshape = { type = 'sphere', radius = 2 }\nrefuses_powers = true
        [[body]]\nshape = { type = 'sphere', radius = 1 }\nmass = 3\ncolor = 'orange'",
    );
    let field = scene.field().unwrap();
    assert_eq!(
        [2.9, 3.1].map(|y| field.gravity([20.0, y, 0.0], 2.0).y),
        [-9.81, 0.0]
    );
    assert_eq!(
        scene
            .solids
            .iter()
            .map(|solid| solid.look.color)
            .collect::<Vec<_>>(),
        [Some(Color([1.0, 0.0, 0.0])), Some(Color([0.0, 1.0, 0.0]))]
    );
    assert_eq!(
        scene.solids[1].placement.at_time(2.0).pose.position,
        Vec3::new(20.0, 2.0, 0.0)
    );
    assert_eq!(scene.markers[1].position(2.0), Vec3::new(20.0, 4.0, 0.0));
    assert!(
        scene.triggers[0].contains([21.0, 0.0, 0.0], 2.0)
            && !scene.triggers[0].contains([21.0, 0.0, 0.0], 0.0)
    );
    assert!(scene.areas[0].refuses_powers && scene.solids[1].vert && scene.bodies[0].mass == 3.0);
}

#[test]
fn windows_line_ends_and_encodings_load() {
    let text = "\u{feff}# gravité\r\nambient = [0, -3, 0]\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(
            load_files(&[("a.TOML", bytes)]).unwrap().scene.ambient.y,
            -3.0
        );
    }
}

#[test]
fn every_built_in_scene_loads_without_a_warning() {
    for name in built_in_names() {
        let loaded = load(name).unwrap();
        assert!(
            loaded.warnings.is_empty() && !loaded.scene.spawns.is_empty(),
            "{name}"
        );
    }
}

#[test]
fn a_bundle_opens_with_its_files_gone_and_cannot_reach_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("level.toml");
    let mesh = folder.path().join("floor.obj");
    std::fs::write(&mesh, "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3").unwrap();
    std::fs::write(
        &scene,
        "[[source]]\nname = 'a'\nshape = { type = 'mesh', file = './floor.obj' }",
    )
    .unwrap();
    let bundle = anydown::formats::load(&scene).unwrap().bundle;
    assert_eq!(
        Vec::from_iter(bundle.files().map(|(name, _)| name)),
        ["floor.obj", "level.toml"]
    );

    let text = format!(
        "[[source]]\nname = 'a'\nshape = {{ type = 'mesh', file = '{}' }}",
        mesh.display()
    );
    let prying = serde_json::json!({ "root": "a.toml", "files": { "a.toml": text.as_bytes() } });
    let refusal = serde_json::from_value::<anydown::formats::Bundle>(prying)
        .unwrap()
        .open()
        .unwrap_err();
    assert!(
        refusal.cause().contains("did not come with the scene"),
        "{refusal}"
    );

    drop(folder);
    assert_eq!(
        bundle
            .open()
            .unwrap()
            .scene
            .field()
            .unwrap()
            .gravity([0.0, 2.0, 0.0], 0.0)
            .y,
        -9.81
    );
}
