//! Writes small glTF files for tests.

use anydown::Scene;
use anydown::formats::{Loaded, Problem};
use anydown::glam::Vec3;
use serde_json::{Value, json};

use crate::folder::load_files;
use crate::models::cube;

pub(crate) const CUBE_VERTICES: usize = 36;

/// A file whose mesh 0 is a cube 2 m wide, drawn by node 0. Its buffer is `a.bin`.
pub(crate) struct Gltf {
    pub(crate) json: Value,
    bytes: Vec<u8>,
}

pub(crate) fn cube_vertices() -> Vec<Vec3> {
    cube().into_flattened()
}

impl Gltf {
    pub(crate) fn cube() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "buffers": [{ "uri": "a.bin" }],
            "bufferViews": [],
            "accessors": [],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "nodes": [{ "mesh": 0 }],
        });
        let mut file = Self {
            json,
            bytes: Vec::new(),
        };
        file.vectors(cube_vertices());
        file
    }

    /// With these top-level keys in place of its own.
    pub(crate) fn with(mut self, keys: Value) -> Self {
        for (key, value) in keys.as_object().unwrap() {
            self.json[key] = value.clone();
        }
        self
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds `item` to a top-level list, and returns its index.
    pub(crate) fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.bytes.len().into();
        self.push("bufferViews", view)
    }

    /// Adds an accessor with these `keys` over `bytes`.
    pub(crate) fn accessor(&mut self, mut keys: Value, bytes: &[u8]) -> usize {
        keys["bufferView"] = self.view(bytes).into();
        self.push("accessors", keys)
    }

    pub(crate) fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let kind = if N == 16 {
            "MAT4".to_owned()
        } else {
            format!("VEC{N}")
        };
        let bytes = Vec::from_iter(
            elements
                .as_flattened()
                .iter()
                .flat_map(|number| number.to_le_bytes()),
        );
        self.accessor(
            json!({ "componentType": 5126, "type": kind, "count": elements.len() }),
            &bytes,
        )
    }

    pub(crate) fn vectors(&mut self, vectors: impl IntoIterator<Item = Vec3>) -> usize {
        self.floats(&Vec::from_iter(
            vectors.into_iter().map(|vector| vector.to_array()),
        ))
    }

    /// Loads the file itself, with `others` beside it.
    pub(crate) fn load_beside(&self, others: &[(&str, &[u8])]) -> Result<Loaded, Problem> {
        let text = self.json.to_string();
        load_files(
            &[
                &[("a.gltf", text.as_bytes()), ("a.bin", &self.bytes)],
                others,
            ]
            .concat(),
        )
    }

    pub(crate) fn load(&self) -> Result<Loaded, Problem> {
        self.load_beside(&[])
    }

    /// Loads a scene file that names the file as `a.gltf`.
    pub(crate) fn load_through(&self, scene: &str) -> Result<Loaded, Problem> {
        let text = self.json.to_string();
        load_files(&[
            ("s.toml", scene.as_bytes()),
            ("a.gltf", text.as_bytes()),
            ("a.bin", &self.bytes),
        ])
    }

    /// Loads the file on its own, as a level, as a `mesh` shape, and as an import.
    pub(crate) fn load_every_way(&self) -> [Result<Loaded, Problem>; 4] {
        let mut level = Self {
            json: self.json.clone(),
            bytes: self.bytes.clone(),
        };
        level.json["extensions"]["OMI_physics_gravity"] = json!({ "gravity": 1 });
        [
            self.load(),
            level.load(),
            self.load_through("[[solid]]\nshape = { type = 'mesh', file = 'a.gltf' }"),
            self.load_through("[[import]]\nfile = 'a.gltf'"),
        ]
    }

    /// Asserts the distance from each point to the ground, whichever way the file is loaded.
    #[track_caller]
    pub(crate) fn assert_distances(&self, distances: &[([f32; 3], f32)]) {
        for (way, loaded) in self.load_every_way().into_iter().enumerate() {
            let scene = loaded
                .unwrap_or_else(|problem| panic!("way {way}: {problem}"))
                .scene;
            for &(point, expected) in distances {
                let found = ground_distance(&scene, point, 0.0);
                assert!(
                    (found - expected).abs() < 1e-3,
                    "way {way}: {found} at {point:?}, not {expected}"
                );
            }
        }
    }
}

/// The distance from `point` to the nearest solid that is collided with, at `time`.
pub(crate) fn ground_distance(scene: &Scene, point: [f32; 3], time: f64) -> f32 {
    let distance = |solid: &anydown::Solid| {
        solid
            .shape
            .distance(solid.placement.at_time(time).pose.to_local(point.into()))
            .distance
    };
    scene
        .solids
        .iter()
        .filter(|solid| solid.collides)
        .map(distance)
        .fold(f32::INFINITY, f32::min)
}
