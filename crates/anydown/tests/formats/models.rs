use anydown::formats::Loaded;
use anydown::glam::Vec3;
use anydown::{Query, Shape, Solid};

use crate::folder::{assert_says, load_files};
use crate::support::{assert_about, assert_near};

/// The triangles of a cube 2 m wide.
pub(crate) fn cube() -> Vec<[Vec3; 3]> {
    let surface = Solid::new(Shape::cuboid([2.0; 3])).surface().remove(0);
    surface
        .triangles
        .iter()
        .map(|triangle| triangle.map(|corner| surface.positions[corner as usize]))
        .collect()
}

#[track_caller]
pub(crate) fn assert_is_cube_planet(loaded: &Loaded, half: f32) {
    let field = loaded.scene.field().unwrap();
    let sample = field.sample(Query::new([half + 3.0, half + 4.0, 0.0], 0.0));
    assert_near(sample.gravity, Vec3::new(-0.6, -0.8, 0.0) * 9.81, 1e-4);
    assert_about(sample.height, 5.0, 1e-4);
    assert_about(
        field.sample(Query::new([0.0, half * 0.5, 0.0], 0.0)).height,
        -half * 0.5,
        1e-4,
    );
    assert_eq!(loaded.scene.solids.len(), 1);
}

pub(crate) const OBJ: &[u8] = b"# caf\xe9\r\nmtllib gone.mtl\r\nv -1 -1 -1\r\nv 1 -1 -1 0.5 0.5 0.5\r\nv 1 1 -1\r\nv -1 1 -1\r\no top\r\nv -1 -1 1\r\nv 1 -1 1\r\n\
    v 1 1 1\r\nv -1 1 1 # last\r\nusemtl x\r\nf 1/1/1 4/1/1 3/1/1 2/1/1\r\nf -4 -3 -2 -1\r\nf 1//1 2//1 \\\r\n 6//1 5//1\r\nf 2 3 7 6\r\nf 3 4 8 7\r\nf 4 1 5 8\r\nl 1 2";

#[test]
fn an_obj_with_quads_and_negative_indices_is_a_planet() {
    assert_is_cube_planet(&load_files(&[("cube.obj", OBJ)]).unwrap(), 1.0);
    let scene = b"[[source]]\nname = 'a'\nshape = { type = 'mesh', file = 'cube.obj', scale = 7 }";
    let loaded = load_files(&[("scene.toml", scene), ("cube.obj", OBJ)]).unwrap();
    assert_is_cube_planet(&loaded, 7.0);
    assert_eq!(loaded.files.len(), 2);
}

pub(crate) fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid looking header").into_bytes();
    bytes.extend(12_u32.to_le_bytes());
    for triangle in cube() {
        bytes.extend(
            [Vec3::ZERO]
                .iter()
                .chain(&triangle)
                .flat_map(Vec3::to_array)
                .flat_map(f32::to_le_bytes)
                .chain([0, 0]),
        );
    }
    bytes
}

#[test]
fn both_kinds_of_stl_are_planets() {
    let facet = |triangle: &[Vec3; 3]| {
        let corners: String = triangle
            .iter()
            .map(|corner| format!("  vertex {:e} {} {}\n", corner.x, corner.y, corner.z))
            .collect();
        format!("solid\nfacet normal 0 0 0\n outer loop\n{corners} endloop\nendfacet\nendsolid\n")
    };
    let text: String = cube().iter().map(facet).collect();
    assert_is_cube_planet(&load_files(&[("cube.stl", text.as_bytes())]).unwrap(), 1.0);
    assert_is_cube_planet(&load_files(&[("cube.STL", &binary_stl())]).unwrap(), 1.0);
}

#[test]
fn broken_models_say_where() {
    assert_says(
        &load_files(&[("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4")]).unwrap_err(),
        4,
        &["vertex 4", "there are 3"],
    );
    assert_says(
        &load_files(&[("a.obj", b"v 0 nan 0")]).unwrap_err(),
        1,
        &["`nan`"],
    );
    assert_says(
        &load_files(&[("a.obj", b"v 0 0 0")]).unwrap_err(),
        None,
        &["a.obj", "no triangles"],
    );
    assert_says(
        &load_files(&[("a.stl", &binary_stl()[..300])]).unwrap_err(),
        None,
        &["triangle 5"],
    );
    assert_says(
        &load_files(&[("a.stl", b"")]).unwrap_err(),
        None,
        &["too short"],
    );
}

#[test]
fn a_polygon_with_a_notch_is_not_filled_in() {
    // An L in the plane y = 0, begun at a corner from which a fan would cross its notch.
    let ell = b"v 4 0 1\nv 1 0 1\nv 1 0 4\nv 0 0 4\nv 0 0 0\nv 4 0 0\nf 1 2 3 4 5 6\nf 1 1 2";
    let shape = load_files(&[("ell.obj", ell)])
        .unwrap()
        .scene
        .sources
        .remove(0)
        .shape;
    assert_about(shape.distance([2.0, 0.0, 2.0]).distance, 1.0, 1e-5);
    assert_about(shape.distance([0.5, 0.3, 3.5]).distance.abs(), 0.3, 1e-5);
}

#[test]
fn what_is_past_a_limit_is_refused_from_its_header_or_its_size() {
    let mut stl = binary_stl();
    stl[80..84].copy_from_slice(&u32::MAX.to_le_bytes());
    let gltf = br#"{ "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }, { "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "count": 45000000, "componentType": 5126, "type": "VEC3" }] }"#;
    let sources = format!("source = [{}]", "{},".repeat(100_001));
    for (file, word) in [
        (("a.stl", &stl[..]), "4294967295 triangles"),
        (("a.gltf", gltf), "30000000 triangles"),
        (("a.vf", b"VF_V\xff\xff\xff\xff\xff\xff"), "cells"),
        (("a.toml", sources.as_bytes()), "100001 tables"),
    ] {
        assert_says(
            &load_files(&[file]).unwrap_err(),
            None,
            &[file.0, word, "at most"],
        );
    }
    let draco = str::from_utf8(gltf).unwrap().replacen(
        '{',
        r#"{ "extensionsUsed": ["KHR_draco_mesh_compression"],"#,
        1,
    );
    assert_says(
        &load_files(&[("a.gltf", draco.as_bytes())]).unwrap_err(),
        None,
        &["KHR_draco_mesh_compression"],
    );
    let folder = tempfile::tempdir().unwrap();
    for (name, size) in [("a.toml", 65 << 20), ("a.obj", 3 << 30)] {
        std::fs::File::create(folder.path().join(name))
            .unwrap()
            .set_len(size)
            .unwrap();
        assert_says(
            &anydown::formats::load(folder.path().join(name)).unwrap_err(),
            None,
            &[&format!("{size} bytes")],
        );
    }
}
