use anydown::formats::{Loaded, Problem, load};
use anydown::glam::Vec3;
use anydown::motion::{Character, Input, Stance, Walker};
use anydown::{Level, Shape};
use serde_json::{Value, json};

use crate::folder::{assert_says, load_files};
use crate::models::{assert_is_cube_planet, cube};
use crate::support::{assert_near, outside_data};

fn cube_bytes() -> Vec<u8> {
    cube()
        .as_flattened()
        .iter()
        .flat_map(Vec3::to_array)
        .flat_map(f32::to_le_bytes)
        .collect()
}

/// A document with a cube as mesh 0, and these keys besides.
fn document(keys: Value) -> Value {
    let mut whole = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "the%20cube.bin", "byteLength": 432 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 432 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
    });
    keys.as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| whole[key] = value.clone());
    whole
}

fn load_gltf(keys: Value) -> Result<Loaded, Problem> {
    load_files(&[
        ("a.gltf", document(keys).to_string().as_bytes()),
        ("the cube.bin", &cube_bytes()),
    ])
}

#[test]
fn a_gltf_or_glb_with_no_gravity_is_a_planet_at_its_own_size() {
    let nodes =
        json!([{ "children": [1], "scale": [2, 2, -2] }, { "mesh": 0, "scale": [3, 3, 3] }]);
    assert_is_cube_planet(&load_gltf(json!({ "nodes": nodes })).unwrap(), 6.0);

    let mut text = document(json!({ "buffers": [{ "byteLength": 432 }] }))
        .to_string()
        .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let glb = [
        b"glTF",
        &length(2)[..],
        &length(460 + text.len()),
        &length(text.len()),
        b"JSON",
        &text,
        &length(432),
        b"BIN\0",
        &cube_bytes(),
    ]
    .concat();
    assert_is_cube_planet(&load_files(&[("a.glb", &glb)]).unwrap(), 1.0);
    for cut in 0..glb.len() {
        assert!(load_files(&[("a.glb", &glb[..cut])]).is_err());
    }
}

#[test]
fn missing_geometry_is_an_error() {
    let broken = [
        (
            json!({ "buffers": [{ "uri": "gone.bin", "byteLength": 432 }] }),
            "`gone.bin`",
        ),
        (json!({ "nodes": [{ "mesh": 7 }] }), "meshes[7]"),
        (
            json!({ "scenes": [{ "nodes": [0] }], "nodes": [{ "children": [0] }] }),
            "its own ancestor",
        ),
        (
            json!({ "bufferViews": [{ "buffer": 0, "byteLength": 100 }] }),
            "runs past the end",
        ),
        (
            json!({ "meshes": [{ "primitives": [{ "attributes": { "POSITION": 9 } }] }] }),
            "accessors[9]",
        ),
        (
            json!({ "nodes": [{ "extensions": { "OMI_physics_gravity": { "type": "point", "gravity": 1 } } }] }),
            "no trigger",
        ),
    ];
    broken
        .into_iter()
        .for_each(|(keys, words)| assert_says(&load_gltf(keys).unwrap_err(), 1, &[words]));
}

/// The pull at (3, 4, 0) of these volumes, each filling a box round the origin, in a world that pulls at 1 along −Z.
fn pull_of(volumes: Value) -> Vec3 {
    let node = |volume: &Value| json!({ "extensions": { "OMI_physics_gravity": volume, "OMI_physics_body": { "trigger": { "shape": 0 } } } });
    let extensions = json!({
        "OMI_physics_gravity": { "gravity": 1, "direction": [0, 0, -1] },
        "OMI_physics_shape": { "shapes": [{ "type": "box", "box": { "size": [20, 20, 20] } }, { "type": "sphere", "sphere": { "radius": 3 } }] },
    });
    let nodes: Vec<Value> = volumes.as_array().unwrap().iter().map(node).collect();
    let field = load_gltf(json!({ "nodes": nodes, "extensions": extensions }))
        .unwrap()
        .scene
        .field()
        .unwrap();
    assert_eq!(field.gravity([11.0, 0.0, 0.0], 0.0), Vec3::NEG_Z);
    field.gravity([3.0, 4.0, 0.0], 0.0)
}

#[test]
fn volumes_add_replace_and_stop_from_the_highest_priority_down() {
    let east = |keys: Value| {
        let mut volume = json!({ "type": "directional", "gravity": 2, "directional": { "direction": [1, 0, 0] } });
        keys.as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| volume[key] = value.clone());
        volume
    };
    let down = json!({ "type": "directional", "gravity": 5 });
    let cases = [
        (json!([down, east(json!({}))]), [2.0, -5.0, -1.0]),
        (
            json!([down, east(json!({ "replace": true }))]),
            [2.0, 0.0, -1.0],
        ),
        (
            json!([down, east(json!({ "replace": true, "gravity": 0 }))]),
            [0.0, 0.0, -1.0],
        ),
        (
            json!([down, east(json!({ "replace": true, "priority": 1 }))]),
            [2.0, -5.0, -1.0],
        ),
        (
            json!([down, east(json!({ "stop": true }))]),
            [2.0, -5.0, 0.0],
        ),
        (
            json!([
                down,
                east(json!({ "stop": true, "priority": 1, "gravity": -2 }))
            ]),
            [-2.0, 0.0, 0.0],
        ),
        (
            json!([{ "type": "point", "gravity": 5, "point": { "unitDistance": 10 } }]),
            [-12.0, -16.0, -1.0],
        ),
        (
            json!([{ "type": "shaped", "gravity": 5, "shaped": { "shape": 1, "unitDistance": 1 } }]),
            [-0.75, -1.0, -1.0],
        ),
        (
            json!([down, { "type": "shaped", "gravity": 5, "replace": true, "shaped": { "shape": 0 } }]),
            [0.0, 0.0, -1.0],
        ),
    ];
    cases
        .into_iter()
        .for_each(|(volumes, pull)| assert_near(pull_of(volumes), pull, 1e-4));
}

/// Each point's pull is worked by hand from the numbers in the file.
fn assert_level(name: &str, pulls: &[([f32; 3], [f32; 3])]) -> Level {
    let level = Level::new(load(outside_data(name)).unwrap().scene).unwrap();
    for &(point, pull) in pulls {
        println!("{name} at {point:?}");
        assert_near(level.field.gravity(point, 0.0), pull, 1e-3);
    }
    level
}

fn assert_plays(level: &Level) {
    let spawn = level.spawn(0.0);
    let mut character = Character::new(spawn.position, spawn.facing);
    for tick in 0..120 {
        let input = Input::default().moving([0.0, if tick < 60 { 0.0 } else { 0.2 }]);
        Walker::default().step(
            &mut character,
            &input,
            &level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0),
        );
    }
    assert!(
        character.stance == Stance::Grounded && character.position.distance(spawn.position) > 0.5,
        "{character:?}"
    );
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn each_of_the_ten_volumes_on_the_moon_gives_its_pull() {
    // Two nodes are turned 16° about Y, one each way; the first is also rolled 60° about Z.
    let (sin, cos) = 16_f32.to_radians().sin_cos();
    let rolled = 1.62 * 60_f32.to_radians().sin();
    let pulls = [
        ([10.0, 2.0, 3.0], [0.0; 3]),
        ([10.0, 2.0, -0.5], [0.0; 3]),
        (
            [-8.5, 1.3, -0.5],
            [-rolled * cos, -0.81 - 1.62, -rolled * sin],
        ),
        ([-8.0, 1.0, 4.0], [-0.935 * cos, -1.62, 0.935 * sin]),
        ([0.0, 4.0, 22.0], [-1.2, -1.6, 0.0]),
        ([-47.0, 4.0, 2.0], [1.2, -1.6, 0.0]),
        ([-7.0, 3.0, -22.0], [-1.2, -1.6, 0.0]),
        ([23.0, 6.0, -7.0], [-2.8, -1.62, 0.0]),
        ([10.0, 9.0, -15.0], [-1.2, -1.6, 0.0]),
        ([24.5, 3.5, 12.0], [-1.8, -2.4, 0.0]),
        ([0.0, 5.0, 0.0], [0.0, -1.62, 0.0]),
    ];
    let level = assert_level("gltf/moon/moon_petavius_crater.gltf", &pulls);
    assert_eq!(level.scene.sources.len(), 11);
    assert_plays(&level);
}

#[test]
#[ignore = "needs ANYDOWN_TEST_DATA"]
fn the_three_small_levels_give_their_pulls() {
    const G: f32 = 9.80665;
    let earth = [
        ([0.0, 6.37814, 0.0], [0.0, -G, 0.0]),
        ([12.75628, 0.0, 0.0], [-G / 4.0, 0.0, 0.0]),
        ([41.0, 0.0, 0.0], [0.0; 3]),
    ];
    let ramp = [
        ([0.0, -4.0, -3.0], [0.0, -7.84, -5.88]),
        ([0.0, 0.0, -3.0], [0.0, 0.0, -9.8]),
        ([2.0, 0.0, -3.0], [0.0, -G, 0.0]),
    ];
    let cube = [
        ([2.0, 2.5, 0.0], [-0.6 * G, -0.8 * G, 0.0]),
        ([0.0, -2.0, 0.3], [0.0, G, 0.0]),
        ([0.0; 3], [0.0; 3]),
        ([4.0, 0.0, 0.0], [0.0, -G, 0.0]),
    ];
    let levels = [
        ("earth_millionth_scale", &earth[..]),
        ("ramp_gravity", &ramp),
        ("rounded_cube", &cube),
    ];
    for (name, pulls) in levels {
        assert_plays(&assert_level(&format!("gltf/{name}.glb"), pulls));
    }
}

#[test]
fn an_import_makes_a_solid_of_each_node_and_shares_their_mesh() {
    let import = |extras: Value| {
        let nodes = json!([
            { "mesh": 0, "name": "plain", "translation": [5, 0, 0] },
            { "mesh": 0, "rotation": [0, 0.6, 0, 0.8], "extras": { "anydown": extras } },
            { "mesh": 0, "scale": [1, -3, 1] },
        ]);
        let scene = "[[import]]\nfile = 'a.gltf'\nposition = [0, 7, 0]";
        let file = document(json!({ "nodes": nodes })).to_string();
        load_files(&[
            ("s.toml", scene.as_bytes()),
            ("a.gltf", file.as_bytes()),
            ("the cube.bin", &cube_bytes()),
        ])
    };
    let solids = import(json!({ "collides": false, "draw_to": 90 }))
        .unwrap()
        .scene
        .solids;
    let [Shape::Mesh(first), Shape::Mesh(second)] = [&solids[0].shape, &solids[1].shape] else {
        panic!("not meshes")
    };
    assert!(std::sync::Arc::ptr_eq(first, second));
    assert_eq!(
        (
            solids[0].name.as_str(),
            solids[0].placement.at_time(0.0).pose.position
        ),
        ("plain", Vec3::new(5.0, 7.0, 0.0))
    );
    assert_eq!(
        (solids[1].collides, solids[1].look.draw_to),
        (false, Some(90.0))
    );
    assert_eq!(
        solids[2].shape.bounds().size(),
        solids[0].shape.bounds().size() * Vec3::new(1.0, 3.0, 1.0)
    );
    assert_says(
        &import(json!({ "colides": false })).unwrap_err(),
        1,
        &["a.gltf", "`collides`"],
    );
}
