//! What a glTF file draws, and which files it opens to do so.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use anydown::formats::Loaded;
use anydown::glam::{Mat4, Vec2, Vec3};
use anydown::scene::SurfaceMesh;
use serde_json::{Value, json};

use crate::folder::assert_says;
use crate::gltf_builder::{CUBE_VERTICES, Gltf, cube_vertices};
use crate::support::assert_near;

const QUARTER_TURN_ABOUT_Z: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
const PNG: &[u8] = b"\x89PNG\r\n\x1a\nand so on";

fn instanced(attributes: Value) -> Value {
    json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } })
}

fn first_surface(loaded: &Loaded) -> SurfaceMesh {
    loaded.scene.solids[0].surface().remove(0)
}

fn opened(loaded: &Loaded) -> Vec<&str> {
    loaded.bundle.files().map(|(name, _)| name).collect()
}

#[test]
fn each_instance_is_scaled_turned_and_moved_before_its_nodes_transform() {
    let mut file = Gltf::cube().with(json!({ "extensionsRequired": ["EXT_mesh_gpu_instancing"] }));
    let translations = file.floats(&[[10.0, 0.0, 0.0], [-10.0, 0.0, 0.0]]);
    let scales = file.floats(&[[1.0; 3], [3.0, 1.0, 1.0]]);
    let turns = [0, 0, 0, 127, 0, 0, 90, 90];
    let rotations = file.accessor(
        json!({ "componentType": 5120, "normalized": true, "type": "VEC4", "count": 2 }),
        &turns,
    );
    let extensions =
        instanced(json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales }));
    file.json["nodes"] = json!([{ "mesh": 0, "scale": [2, 2, 2], "translation": [0, 0, 7], "extensions": extensions }]);
    // A cube 4 m wide at x = 20, a pillar 12 m tall at x = −20, and nothing at the node itself.
    file.assert_distances(&[
        ([20.0, 3.0, 7.0], 1.0),
        ([-20.0, 10.0, 7.0], 4.0),
        ([0.0, 0.0, 7.0], 18.0),
    ]);

    file.json["nodes"][0]["extensions"] =
        instanced(json!({ "TRANSLATION": translations, "SCALE": 0 }));
    assert_says(
        &file.load().unwrap_err(),
        1,
        &["accessors[1]", "2 elements", "36"],
    );
}

#[test]
fn instances_count_toward_the_limit_on_triangles() {
    let mut file = Gltf::cube();
    let many = file.push(
        "accessors",
        json!({ "componentType": 5126, "type": "VEC3", "count": 2_000_000 }),
    );
    file.json["nodes"][0]["extensions"] = instanced(json!({ "TRANSLATION": many }));
    assert_says(&file.load().unwrap_err(), None, &["24000000 triangles"]);
}

/// The cube, with its bottom on joint 0 and its top shared evenly between joints 0 and 1, through two sets.
fn skinned_cube() -> Gltf {
    let mut file = Gltf::cube();
    let top_share = |vertex: Vec3| if vertex.y > 0.0 { 0.5 } else { 0.0 };
    for joint in 0..2_u8 {
        let keys = json!({ "componentType": 5121, "type": "VEC4", "count": CUBE_VERTICES });
        let joints = file.accessor(keys, &[joint, 0, 0, 0].repeat(CUBE_VERTICES));
        let share = |vertex| {
            if joint == 0 {
                1.0 - top_share(vertex)
            } else {
                top_share(vertex)
            }
        };
        let weights = Vec::from_iter(
            cube_vertices()
                .into_iter()
                .map(|vertex| [share(vertex), 0.0, 0.0, 0.0]),
        );
        let weights = file.floats(&weights);
        file.primitive()["attributes"][format!("JOINTS_{joint}")] = joints.into();
        file.primitive()["attributes"][format!("WEIGHTS_{joint}")] = weights.into();
    }
    file
}

#[test]
fn a_skin_follows_its_joints_and_ignores_its_own_nodes_transform() {
    let mut file = skinned_cube();
    // The armature is in centimetres. Joint 1 was bound 1 m up, and now stands 5 m up.
    let bind = Mat4::from_scale(Vec3::splat(100.0));
    let raised = bind * Mat4::from_translation(Vec3::NEG_Y);
    let matrices = file.floats(&[bind.to_cols_array(), raised.to_cols_array()]);
    let file = file.with(json!({
        "skins": [{ "joints": [1, 2], "inverseBindMatrices": matrices }],
        "nodes": [
            { "scale": [0.01, 0.01, 0.01], "children": [1, 3] },
            { "children": [2] },
            { "translation": [0, 500, 0] },
            { "mesh": 0, "skin": 0, "translation": [9000, 0, 0] },
        ],
    }));
    // The top follows half of the joint's 4 m.
    file.assert_distances(&[
        ([0.0, 10.0, 0.0], 7.0),
        ([0.0, -10.0, 0.0], 9.0),
        ([10.0, 0.0, 0.0], 9.0),
    ]);
}

#[test]
fn a_skin_with_no_bind_matrices_is_in_its_joints_space_and_faces_outward_when_mirrored() {
    let nodes =
        json!([{ "mesh": 0, "skin": 0 }, { "translation": [5, 0, 0], "scale": [-1, 1, 1] }]);
    let file = skinned_cube().with(json!({ "skins": [{ "joints": [1, 1] }], "nodes": nodes }));
    file.assert_distances(&[([10.0, 0.0, 0.0], 4.0)]);
    let surface = first_surface(&file.load().unwrap());
    for (position, normal) in surface.positions.iter().zip(&surface.normals) {
        assert!(normal.dot(*position - Vec3::X * 5.0) > 0.0);
    }
    let file = file.with(json!({ "skins": [{ "joints": [1] }] }));
    assert_says(&file.load().unwrap_err(), 1, &["skins[0]", "no joint 1"]);
}

#[test]
fn morph_weights_come_from_the_node_or_else_the_mesh() {
    let mut file = Gltf::cube();
    let taller = file.vectors(
        cube_vertices()
            .into_iter()
            .map(|vertex| Vec3::Y * vertex.y.max(0.0) * 4.0),
    );
    let shifted = file.vectors([Vec3::Z * 3.0; CUBE_VERTICES]);
    file.primitive()["targets"] = json!([{ "POSITION": taller }, { "POSITION": shifted }]);
    file.assert_distances(&[([0.0, 10.0, 0.0], 9.0)]);

    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    file.json["nodes"] =
        json!([{ "mesh": 0 }, { "mesh": 0, "translation": [50, 0, 0], "weights": [1, -1] }]);
    file.assert_distances(&[
        ([0.0, 10.0, 0.0], 7.0),
        ([50.0, 10.0, -3.0], 5.0),
        ([50.0, 0.0, 0.0], 2.0),
    ]);
}

#[test]
fn a_sparse_accessor_replaces_elements_of_its_buffer_or_of_zeros() {
    let mut file = Gltf::cube();
    let top = Vec::from_iter(
        (0_u8..)
            .zip(cube_vertices())
            .filter(|(_, vertex)| vertex.y > 0.0),
    );
    let indices = file.view(&Vec::from_iter(top.iter().map(|&(index, _)| index)));
    let raised = file.vectors(top.iter().map(|&(_, vertex)| vertex.with_y(3.0)));
    let lifts = file.vectors(top.iter().map(|_| Vec3::Y));
    let sparse = |file: &Gltf, values: usize| {
        let values = json!({ "bufferView": file.json["accessors"][values]["bufferView"] });
        json!({ "count": top.len(), "indices": { "bufferView": indices, "componentType": 5121 }, "values": values })
    };
    file.json["accessors"][0]["sparse"] = sparse(&file, raised);
    file.assert_distances(&[([0.0, 10.0, 0.0], 7.0), ([0.0, -10.0, 0.0], 9.0)]);

    // This is how Blender writes a shape key.
    let target = json!({ "componentType": 5126, "type": "VEC3", "count": CUBE_VERTICES, "sparse": sparse(&file, lifts) });
    let target = file.push("accessors", target);
    file.primitive()["targets"] = json!([{ "POSITION": target }]);
    file.json["meshes"][0]["weights"] = json!([2]);
    file.assert_distances(&[([0.0, 10.0, 0.0], 5.0), ([0.0, -10.0, 0.0], 9.0)]);
}

#[test]
fn quantized_and_interleaved_positions_are_decoded() {
    let mut file = Gltf::cube().with(json!({ "extensionsRequired": ["KHR_mesh_quantization"] }));
    // Both −128 and −127 stand for −1.
    let byte = |number: f32| if number < 0.0 { 0x80 } else { 0x7f };
    let bytes = cube_vertices()
        .into_iter()
        .flat_map(|vertex| [byte(vertex.x), byte(vertex.y), byte(vertex.z), 9]);
    let keys = json!({ "componentType": 5120, "normalized": true, "type": "VEC3", "count": CUBE_VERTICES });
    file.primitive()["attributes"]["POSITION"] = file.accessor(keys, &Vec::from_iter(bytes)).into();
    file.json["bufferViews"][1]["byteStride"] = 4.into();
    file.assert_distances(&[([0.0, 10.0, 0.0], 9.0), ([0.0, -10.0, 0.0], 9.0)]);
}

#[test]
fn valid_files_load_whatever_else_they_hold() {
    let pointer = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/materials/0" } } });
    let far = json!({ "mesh": 0, "translation": [0, 5, 0] });
    let hidden =
        json!({ "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } });
    let cosmetic = [
        "KHR_materials_unlit",
        "KHR_texture_basisu",
        "KHR_lights_punctual",
        "KHR_animation_pointer",
    ];
    for keys in [
        json!({ "scene": 0, "scenes": [{ "nodes": [0] }, { "name": "Empty" }] }),
        json!({ "scenes": [{}, { "nodes": [0] }] }),
        json!({ "scene": 1, "scenes": [{ "nodes": [1] }, { "nodes": [0] }], "nodes": [{ "mesh": 0 }, far] }),
        json!({ "scene": 0.0, "scenes": [{ "nodes": [0.0] }], "nodes": [{ "mesh": 0.0, "extras": "note" }] }),
        json!({ "animations": [{ "samplers": [], "channels": [{ "sampler": 0, "target": pointer }] }] }),
        json!({ "nodes": [{ "mesh": 0 }, hidden, far] }),
        json!({ "nodes": [{ "mesh": 0 }, { "mesh": 0, "translation": [0, 5, 0], "scale": [0, 0, 0] }] }),
        json!({ "extensionsUsed": ["EXT_made_up"], "extensionsRequired": cosmetic }),
    ] {
        Gltf::cube()
            .with(keys)
            .assert_distances(&[([0.0, 10.0, 0.0], 9.0)]);
    }
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    for (keys, line, word) in [
        (
            json!({ "extensionsRequired": ["KHR_materials_unlit", "EXT_made_up"] }),
            Some(1),
            "extension EXT_made_up",
        ),
        (
            json!({ "extensionsRequired": ["EXT_meshopt_compression"] }),
            None,
            "EXT_meshopt_compression",
        ),
        (
            json!({ "asset": { "version": "1.0" }, "nodes": {} }),
            None,
            "glTF 1.0",
        ),
        (
            json!({ "scene": 3, "scenes": [{ "nodes": [0] }] }),
            Some(1),
            "scenes[3]",
        ),
    ] {
        for loaded in Gltf::cube().with(keys).load_every_way() {
            assert_says(&loaded.unwrap_err(), line, &["a.gltf", word]);
        }
    }
    let empty = Gltf::cube().with(json!({ "scene": 0, "scenes": [{}, { "nodes": [0] }] }));
    assert_says(
        &empty.load().unwrap_err(),
        None,
        &["scene that the file opens with"],
    );
}

/// The cube with image 0 as its base colour, and (1, 0) as every texture coordinate.
fn textured_cube(uri: &str) -> Gltf {
    let mut file = Gltf::cube().with(json!({
        "images": [{ "uri": uri }],
        "textures": [{ "source": 0 }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
    }));
    file.primitive()["attributes"]["TEXCOORD_0"] = file.floats(&[[1.0, 0.0]; CUBE_VERTICES]).into();
    file.primitive()["material"] = 0.into();
    file
}

#[test]
fn only_the_buffers_and_images_that_are_used_are_opened() {
    let mut file = textured_cube("color.png");
    let buffer = file.push(
        "buffers",
        json!({ "uri": "private.txt", "byteLength": 432 }),
    );
    let view = file.push(
        "bufferViews",
        json!({ "buffer": buffer, "byteLength": 432 }),
    );
    let private = json!({ "bufferView": view, "componentType": 5126, "type": "VEC3", "count": CUBE_VERTICES });
    let private = file.push("accessors", private);
    let image = file.push("images", json!({ "uri": "private.png" }));
    let texture = file.push("textures", json!({ "source": image }));
    file.push(
        "images",
        json!({ "bufferView": view, "mimeType": "image/png" }),
    );
    file.push("images", json!({ "uri": "gone.png" }));
    // A normal map, a morph target with no weight, a mesh of points, and a mesh outside the scene.
    file.json["materials"][0]["normalTexture"] = json!({ "index": texture });
    file.primitive()["targets"] = json!([{ "POSITION": private }]);
    file.push(
        "meshes",
        json!({ "primitives": [{ "attributes": { "POSITION": private }, "mode": 0 }] }),
    );
    file.push(
        "meshes",
        json!({ "primitives": [{ "attributes": { "POSITION": private } }] }),
    );
    let file = file.with(
        json!({ "scenes": [{ "nodes": [0, 1] }], "nodes": [{ "mesh": 0 }, { "mesh": 1 }, { "mesh": 2 }] }),
    );

    let beside = [
        ("color.png", PNG),
        ("private.png", PNG),
        ("private.txt", &[0; 432][..]),
    ];
    let loaded = file.load_beside(&beside).unwrap();
    assert_eq!(opened(&loaded), ["a.bin", "a.gltf", "color.png"]);
    assert_eq!((loaded.files.len(), loaded.warnings.len()), (3, 0));
    assert_eq!(
        first_surface(&loaded.bundle.open().unwrap())
            .texture
            .unwrap()
            .bytes,
        PNG
    );

    let collider =
        json!({ "KHR_physics_rigid_bodies": { "collider": { "geometry": { "mesh": 0 } } } });
    let file =
        file.with(json!({ "scenes": [{ "nodes": [0] }], "nodes": [{ "extensions": collider }] }));
    assert_eq!(
        opened(&file.load_beside(&beside).unwrap()),
        ["a.bin", "a.gltf"]
    );
}

#[test]
fn a_texture_that_is_missing_or_no_image_is_left_out_with_a_warning() {
    for (uri, words) in [
        ("gone.png", "no such file"),
        ("notes.png", "neither PNG nor JPEG"),
    ] {
        let loaded = textured_cube(uri)
            .load_beside(&[("notes.png", b"\x89PNG is how this note begins")])
            .unwrap();
        assert_says(&loaded.warnings[0], 1, &["images[0]", words]);
        assert!(first_surface(&loaded).texture.is_none());
        assert_eq!(opened(&loaded), ["a.bin", "a.gltf"]);
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_offsets() {
    let mut file = textured_cube("color.png");
    let transform = json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 3] });
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": transform });
    let uv = first_surface(&file.load_beside(&[("color.png", PNG)]).unwrap()).uvs[0];
    assert!(uv.abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6), "{uv}");
}

#[test]
fn normals_stay_at_right_angles_to_a_stretched_surface() {
    let mut file = Gltf::cube();
    file.primitive()["attributes"]["NORMAL"] =
        file.floats(&[[0.6, 0.8, 0.0]; CUBE_VERTICES]).into();
    file.json["nodes"][0] =
        json!({ "mesh": 0, "scale": [-3, 3.0 * 16.0 / 9.0, 1], "rotation": QUARTER_TURN_ABOUT_Z });
    // Dividing by the scale gives (−0.2, 0.15, 0), which the turn takes to (−0.15, −0.2, 0).
    assert_near(
        first_surface(&file.load().unwrap()).normals[0],
        [-0.6, -0.8, 0.0],
        1e-5,
    );
}
