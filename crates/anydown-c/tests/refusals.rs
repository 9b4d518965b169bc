//! The arguments that the library rejects, and the scenes that it warns about.
#![allow(unsafe_code, reason = "these tests call the C interface")]

use std::ffi::{CStr, CString};

use anydown_c::*;

fn parse(text: &CStr) -> Box<AnydownScene> {
    let mut scene = std::ptr::null_mut();
    // SAFETY: `text` is a C string, and on success the library returns a boxed handle.
    unsafe {
        assert_eq!(
            anydown_scene_parse(text.as_ptr(), None, &mut scene),
            AnydownStatus::Ok
        );
        Box::from_raw(scene)
    }
}

fn warnings(scene: &AnydownScene) -> Vec<String> {
    let mut warnings = Vec::new();
    loop {
        let pointer = anydown_scene_warning(Some(scene), warnings.len());
        if pointer.is_null() {
            return warnings;
        }
        // SAFETY: a warning is a C string that lasts as long as the scene.
        let warning = unsafe { CStr::from_ptr(pointer) };
        warnings.push(warning.to_string_lossy().into_owned());
    }
}

#[test]
fn a_scene_warns_of_loose_bodies_and_otherwise_of_nothing() {
    assert!(warnings(&parse(c"ambient = [0, -1, 0]")).is_empty());
    let warned = warnings(&parse(
        c"[[body]]\nshape = { type = 'sphere', radius = 1 }\nmass = 1",
    ));
    assert!(
        warned.len() == 1 && warned[0].contains("loose bodies"),
        "{warned:?}"
    );
    assert!(anydown_scene_warning(None, 0).is_null());
}

#[test]
fn the_loaders_warning_of_a_missing_texture_can_be_read() {
    // One triangle, with corners at the origin and at one metre along X and Z.
    let gltf = r#"{
        "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }], "images": [{ "uri": "lost.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1] },
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2" }
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "corners.bin", "byteLength": 36 }]
    }"#;
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0].map(f32::to_le_bytes);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("level.gltf"), gltf).unwrap();
    std::fs::write(folder.path().join("corners.bin"), corners.as_flattened()).unwrap();
    let path = CString::new(folder.path().join("level.gltf").to_str().unwrap()).unwrap();
    let mut scene = std::ptr::null_mut();
    // SAFETY: `path` is a C string, and on success the library returns a boxed handle.
    let scene = unsafe {
        assert_eq!(
            anydown_scene_load(path.as_ptr(), None, &mut scene),
            AnydownStatus::Ok
        );
        Box::from_raw(scene)
    };
    assert!(
        warnings(&scene)
            .iter()
            .any(|warning| warning.contains("lost.png")),
        "{:?}",
        warnings(&scene)
    );
}

#[test]
fn a_source_cannot_move_backward_in_time() {
    let mut scene = parse(c"[[source]]\nname = 'home'\nshape = { type = 'sphere', radius = 1 }");
    let pose = AnydownPose {
        position: AnydownVec3 {
            x: 1.0,
            y: 0.0,
            z: 0.0,
        },
        rotation: AnydownQuat {
            x: 0.0,
            y: 0.0,
            z: 0.0,
            w: 1.0,
        },
    };
    assert_eq!(
        anydown_source_move(Some(&mut scene), 0, Some(&pose), 0.0, -0.1),
        AnydownStatus::Argument
    );
    assert_eq!(
        anydown_source_move(Some(&mut scene), 0, Some(&pose), 0.0, 0.1),
        AnydownStatus::Ok
    );
}

#[test]
fn a_setting_cannot_be_nan() {
    let scene = parse(c"ambient = [0, -1, 0]");
    let origin = AnydownVec3::default();
    let mut character = std::ptr::null_mut();
    // SAFETY: the names are C strings, and on success the library returns a boxed handle.
    unsafe {
        assert_eq!(
            anydown_character_new(Some(&scene), ANYDOWN_WALKER, origin, origin, &mut character),
            AnydownStatus::Ok
        );
        let mut character = Box::from_raw(character);
        for setting in [c"walk_speed", c"exact_plane", c"flip.duration"] {
            assert_eq!(
                anydown_character_set(Some(&mut character), setting.as_ptr(), 1.0),
                AnydownStatus::Ok
            );
            assert_eq!(
                anydown_character_set(Some(&mut character), setting.as_ptr(), f32::NAN),
                AnydownStatus::Argument
            );
        }
    }
}
