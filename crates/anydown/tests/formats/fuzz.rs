//! Sound files, spoilt at random: each must load or be refused, and what loads must give finite gravity.
//! `ANYDOWN_FUZZ=n` tries `n` of each kind.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anydown::Level;
use anydown::formats::{self, Bundle, Script};
use anydown::worldgen::Rules;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::support::{in_cube, random};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "0", "-0.0", "1", "-1", "2", "3", "0.5", "1e-30", "1e-9", "1e9", "-1e9", "1e38", "1e999", "nan", "inf", "255", "65536", "4294967295", "18446744073709551615",
    "true", "TRUE", "null", "[]", "{}", "\"\"", "[", "]", "{", "\"", "'", "\\", "#", ",", "\n", "\r", "\0", "é", "\u{feff}", "plane", "sphere", "union", "subtract", "linear", "inverse",
];

const SCENE: &str = r#"ambient = [0, -1, 0]
layers.thin = [{ until = 4, falloff = "constant", drag = 1 }, { falloff = "inverse_square", factor = 2 }]
frame = [{ name = "f", rotation = [0, 0, 0, 1], motion = { orbit = { center = [1, 0, 0], axis = [0, 1, 0], period = 9 } } }]
tier = [{ level = 1, combine = "weighted", blend = 2 }]
area = [{ shape = { type = "cone", radius = 4, top_radius = 1, height = 9 }, sources = ["a"], fade = 1 }]
allow = [{ kind = "trap", position = [0, 0, 0], radius = 1, reason = "r" }]
body = [{ shape = { type = "ellipsoid", radii = [1, 2, 3] }, mass = 3 }]
[[source]]
name = "a"
shape = { type = "path", points = [[0, 0, 0], [4, 1, 0], [5, 5, 2]], radius = 1, smooth = true, closed = false }
parent = "f"
above = "thin"
smoothing = 1
[[source]]
name = "b"
shape = { type = "hull", points = [[0, 0, 0], [4, 0, 0], [0, 4, 0], [0, 0, 4], [1, 1, 1]] }
tier = 1
merge = { rule = "defer", within = 40, feather = 5 }
inside = false
motion.shuttle = { offset = [1, 2, 3], period = 4, phase = 0.5 }
bounds = { shape = { type = "intersect", smooth = 1, parts = [{ shape = { type = "torus", major_radius = 9, minor_radius = 8 } }, { shape = { type = "box", size = [20, 20, 20], rounding = 1 } }] }, fade = 2 }
"#;
const SCRIPT: &str = "ticks = 9\ntick_rate = 60\n[character]\ncontroller = 'skater'\nposition = [0, 1, 0]\nradius = 0.3\nflip = { cooldown = 1 }\n[[input]]\ntick = 2\nmove = [0, 1]\npress = ['jump']\n";

fn spoil(bytes: &mut Vec<u8>, random: &mut Pcg64) {
    let at = random.random_range(0..=bytes.len());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
    let word =
        at - bytes[..at]
            .iter()
            .rev()
            .take_while(|byte| is_word(byte))
            .count()..at + bytes[at..].iter().take_while(|byte| is_word(byte)).count();
    let stretch = at..bytes.len().min(at + random.random_range(0..40));
    match random.random_range(0..12) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(stretch)),
        2 => drop(bytes.splice(at..at, bytes[stretch].to_vec())),
        3 => bytes
            .iter_mut()
            .skip(at)
            .take(1)
            .for_each(|byte| *byte = random.random()),
        4 => bytes
            .iter_mut()
            .skip(at)
            .zip(
                [f32::NAN, f32::MAX, 1e-40, 0.0, -1e9]
                    .choose(random)
                    .unwrap()
                    .to_le_bytes(),
            )
            .for_each(|(byte, new)| *byte = new),
        5 | 6 => drop(bytes.splice(word, WORDS.choose(random).unwrap().bytes())),
        // A number for a number leaves the syntax sound, and so gets furthest in.
        _ => {
            let Some(digit) = bytes[at..]
                .iter()
                .position(u8::is_ascii_digit)
                .map(|ahead| at + ahead)
            else {
                return;
            };
            let length = bytes[digit..]
                .iter()
                .take_while(|byte| is_word(byte))
                .count();
            bytes.splice(
                digit..digit + length,
                WORDS[..19].choose(random).unwrap().bytes(),
            );
        }
    }
}

fn fuzz(name: &str, sound: &[u8], loads: impl Fn(&[u8], &mut Pcg64) -> bool) {
    let tries = std::env::var("ANYDOWN_FUZZ").map_or(400, |tries| tries.parse().unwrap());
    assert!(
        loads(sound, &mut random(0)),
        "{name} is not sound to begin with"
    );
    let is_loaded = |&seed: &u64| {
        let mut random = random(seed);
        let mut bytes = sound.to_vec();
        (0..random.random_range(1..4)).for_each(|_| spoil(&mut bytes, &mut random));
        catch_unwind(AssertUnwindSafe(|| loads(&bytes, &mut random)))
            .unwrap_or_else(|_| panic!("{name}, seed {seed}:\n{}", String::from_utf8_lossy(&bytes)))
    };
    let loaded = (0..tries).filter(is_loaded).count() as u64;
    assert!(
        0 < loaded && loaded < tries,
        "{name}: {loaded} of {tries} loaded"
    );
}

fn fuzz_scene(name: &str, sound: &[u8]) {
    fuzz(name, sound, |bytes, random| {
        let bundle = Bundle::new(name, bytes);
        drop(bundle.missing());
        let Ok(loaded) = bundle
            .open()
            .inspect_err(|problem| assert!(problem.to_string().starts_with(name)))
        else {
            return false;
        };
        let field = loaded.scene.field().unwrap();
        assert!((0..8).all(|step| {
            field
                .gravity(in_cube(random, 0.5 * 3_f32.powi(step)), f64::from(step))
                .is_finite()
        }));
        if random.random_ratio(1, 20) {
            assert!(
                Level::new(loaded.scene)
                    .unwrap()
                    .spawn(0.0)
                    .position
                    .is_finite()
            );
        }
        true
    });
}

#[test]
fn scenes() {
    fuzz_scene("a.toml", SCENE.as_bytes());
    fuzz_scene("a.json", br#"{"source": [{"name": "a\u00e9", "solid": true, "shape": {"type": "capsule", "radius": 1, "height": 3}, "above": [{"falloff": "linear"}]}]}"#);
}

#[test]
fn meshes() {
    fuzz_scene("a.obj", crate::models::OBJ);
    fuzz_scene("a.stl", &crate::models::binary_stl());
    fuzz_scene("a.stl", b"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n");
}

#[test]
fn gltf_levels() {
    let level = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "extensions": {"OMI_physics_gravity": {"gravity": 2}, "OMI_physics_shape": {"shapes": [{"type": "sphere", "sphere": {"radius": 9}}, {"type": "trimesh", "trimesh": {"mesh": 0}}]}},
        "nodes": [{"mesh": 0, "children": [1, 2], "scale": [1, -2, 1], "rotation": [0, 0, 0, 1]}, {"extensions": {"OMI_physics_body": {"collider": {"shape": 1}}}},
          {"translation": [1, 0, 0], "extensions": {"OMI_physics_body": {"trigger": {"shape": 0}}, "OMI_physics_gravity": {"type": "torus", "gravity": 3, "priority": 1, "torus": {"radius": 2, "unitDistance": 1}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "accessors": [{"bufferView": 0, "byteOffset": 0, "count": 3, "componentType": 5126, "type": "VEC3"}, {"bufferView": 1, "count": 3, "componentType": 5121, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}, {"buffer": 0, "byteOffset": 36, "byteLength": 3}], "buffers": [{"byteLength": 40}]}"#;
    let json = format!("{level:width$}", width = level.len().next_multiple_of(4));
    let data = Vec::from_iter(
        [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]
            .into_iter()
            .flat_map(f32::to_le_bytes)
            .chain([0, 1, 2, 0]),
    );
    let word = |number: usize| (number as u32).to_le_bytes();
    fuzz_scene(
        "a.glb",
        &[
            b"glTF",
            &word(2)[..],
            &word(68 + json.len()),
            &word(json.len()),
            b"JSON",
            json.as_bytes(),
            &word(40),
            b"BIN\0",
            &data,
        ]
        .concat(),
    );
    let uri = r#""buffers": [{"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAECAA==", "#;
    fuzz_scene("a.gltf", level.replace(r#""buffers": [{"#, uri).as_bytes());
}

#[test]
fn gltf_skins_instances_and_bodies() {
    // The buffer holds the vectors (0, 0, 0), (1, 0, 0) and (0, 1, 0), and then the bytes 0, 1, 2, 0.
    let level = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1, 2, 4]}],
        "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "capsule", "capsule": {"height": 2, "radiusTop": 1}}, {"type": "plane", "plane": {"sizeX": 3}}]}},
        "nodes": [{"mesh": 0, "skin": 0, "weights": [0.5]}, {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
          {"children": [3], "extensions": {"KHR_physics_rigid_bodies": {"motion": {"mass": 2}, "collider": {"geometry": {"shape": 0}}}}},
          {"scale": [1, 2, 1], "extensions": {"KHR_physics_rigid_bodies": {"collider": {"geometry": {"node": 1, "convexHull": true}}}}},
          {"extensions": {"KHR_physics_rigid_bodies": {"motion": {"isKinematic": true, "angularVelocity": [0, 1, 0]}, "collider": {"geometry": {"shape": 1}}}}}],
        "skins": [{"joints": [1, 2]}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 0}]}]}],
        "accessors": [{"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"}, {"count": 3, "componentType": 5121, "type": "VEC4"},
          {"count": 3, "componentType": 5126, "type": "VEC4", "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 3}],
        "buffers": [{"uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAECAA=="}]}"#;
    fuzz_scene("a.gltf", level.as_bytes());
}

#[test]
fn vector_fields() {
    fuzz_scene(
        "a.fga",
        b"1,2,1,\n-50,-50,-50,\n100,400,300,\n100,200,300,\n-0.0,1e-05,-500,\n",
    );
    // A Unity field has no bounds of its own, so it loads only through a scene that gives them.
    let scene = "[[source]]\nname = 'a'\nshape = { type = 'grid', file = 'a.vf', min = [0, 0, 0], max = [2, 1, 1] }";
    fuzz(
        "a.vf",
        &[&b"VF_V\x02\x00\x01\x00\x01\x00"[..], &[0x3f; 24]].concat(),
        |bytes, random| {
            let mut bundle = Bundle::new("a.toml", scene);
            bundle.insert("a.vf", bytes);
            let Ok(loaded) = bundle.open() else {
                return false;
            };
            assert!(
                loaded
                    .scene
                    .field()
                    .unwrap()
                    .gravity(in_cube(random, 2.0), 0.0)
                    .is_finite()
            );
            true
        },
    );
}

#[test]
fn scripts_rules_and_voxel_maps() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |name: &str, bytes: &[u8]| {
        Some(folder.path().join(name))
            .inspect(|path| std::fs::write(path, bytes).unwrap())
            .unwrap()
    };
    fuzz("a script", SCRIPT.as_bytes(), |bytes, _| {
        Script::load(saved("a.toml", bytes)).is_ok_and(|script| {
            script
                .inputs()
                .take(20)
                .all(|input| input.movement.is_finite())
        })
    });
    fuzz("rules", b"format = 1\n", |bytes, _| {
        Rules::parse(&String::from_utf8_lossy(bytes)).is_ok()
    });
    let sound = b"voxel 4 3 3\n1 1 1\n2 0 1\n";
    fuzz("a map", sound, |bytes, _| {
        formats::load_voxel_map(saved("a.3dmap", bytes)).is_ok()
    });
    let map = formats::load_voxel_map(saved("a.3dmap", sound)).unwrap();
    fuzz(
        "problems",
        b"version 1\na.3dmap\n0 0 0 3 2 2 4.5 1\n",
        |bytes, _| formats::load_scenarios(saved("a.3dscen", bytes), &map).is_ok(),
    );
}
