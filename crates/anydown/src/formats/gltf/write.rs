//! Solids as a GLB file, with a node for each, that an import reads back.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::scene::{Solid, SurfaceMesh};
use crate::shape::Shape;
use crate::space::{Aabb, Placement};

/// glTF's numbers for kinds of component and for the uses of a buffer view.
const U8: u32 = 5121;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
}

/// Poses are in each solid's parent's frame. Normals are left out, since every face here is flat.
pub(crate) fn glb(solids: &[Solid]) -> Vec<u8> {
    let (mut writer, mut known, mut nodes) = (Writer::default(), HashMap::new(), Vec::new());
    for solid in solids {
        let mesh = match &solid.shape {
            Shape::Mesh(mesh) => *known
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(|| writer.mesh(solid)),
            _ => writer.mesh(solid),
        };
        let pose = solid.placement.pose;
        nodes.push(json!({
            "name": solid.name,
            "mesh": mesh,
            "translation": numbers(&pose.position.to_array()),
            "rotation": numbers(&pose.rotation.to_array()),
            "extras": { "anydown": extras(solid) },
        }));
    }
    let Writer {
        bytes,
        views,
        accessors,
        materials,
        meshes,
    } = writer;
    let root = json!({
        "asset": { "version": "2.0", "generator": "anydown" },
        "extensionsUsed": ["KHR_materials_emissive_strength"],
        "scene": 0,
        "scenes": [{ "nodes": Vec::from_iter(0..nodes.len()) }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": bytes.len() }],
    });
    let mut text = root.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [
        *b"glTF",
        length(2),
        length(28 + text.len() + bytes.len()),
        length(text.len()),
        *b"JSON",
    ];
    [
        header.as_flattened(),
        &text,
        &length(bytes.len()),
        b"BIN\0",
        &bytes,
    ]
    .concat()
}

/// With the few digits that an `f32` needs, and not the many of the same number as an `f64`.
pub(crate) fn number(value: f32) -> Value {
    value
        .to_string()
        .parse::<f64>()
        .map_or(Value::Null, Value::from)
}

pub(crate) fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

/// A spin and a shuttle, as a scene file has them; none for what is still.
pub(crate) fn motion(placement: &Placement) -> Option<Value> {
    let mut keys = json!({ "spin": numbers(&placement.motion.spin.to_array()) });
    if let Some(shuttle) = placement.motion.shuttle {
        let offset = numbers(&shuttle.offset.to_array());
        keys["shuttle"] = json!({ "offset": offset, "period": number(shuttle.period), "phase": number(shuttle.phase) });
    }
    (!placement.is_still()).then_some(keys)
}

fn extras(solid: &Solid) -> Map<String, Value> {
    let look = solid.look;
    let keys = [
        ("pattern", Some(json!(look.pattern))),
        ("pattern_size", Some(number(look.pattern_size))),
        (
            "draw_from",
            (look.draw_from > 0.0).then(|| number(look.draw_from)),
        ),
        ("draw_to", look.draw_to.map(number)),
        ("collides", (!solid.collides).then_some(Value::Bool(false))),
        ("visible", (!solid.visible).then_some(Value::Bool(false))),
        ("motion", motion(&solid.placement)),
    ];
    keys.into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)))
        .collect()
}

impl Writer {
    fn mesh(&mut self, solid: &Solid) -> usize {
        let primitives = Vec::from_iter(
            solid
                .surface()
                .iter()
                .map(|surface| self.primitive(surface)),
        );
        self.meshes
            .push(json!({ "name": solid.name, "primitives": primitives }));
        self.meshes.len() - 1
    }

    fn primitive(&mut self, surface: &SurfaceMesh) -> Value {
        let (count, bounds) = (
            surface.positions.len(),
            Aabb::around(surface.positions.iter().copied()),
        );
        let positions = self.accessor(
            json!({ "componentType": F32, "type": "VEC3", "count": count, "min": bounds.min, "max": bounds.max }),
            VERTICES,
            surface.positions.iter().flat_map(|position| position.to_array()).flat_map(f32::to_le_bytes),
        );
        let mut attributes = json!({ "POSITION": positions });
        if !surface.colors.is_empty() {
            let rgba =
                |&[r, g, b]: &[f32; 3]| [r, g, b, 1.0].map(|part| (part * 255.0).round() as u8);
            let about =
                json!({ "componentType": U8, "normalized": true, "type": "VEC4", "count": count });
            attributes["COLOR_0"] = self
                .accessor(about, VERTICES, surface.colors.iter().flat_map(rgba))
                .into();
        }
        let (corners, (kind, size)) = (
            surface.triangles.as_flattened(),
            if count < 65535 { (U16, 2) } else { (U32, 4) },
        );
        let indices = self.accessor(
            json!({ "componentType": kind, "type": "SCALAR", "count": corners.len() }),
            INDICES,
            corners
                .iter()
                .flat_map(|corner| corner.to_le_bytes().into_iter().take(size)),
        );
        json!({ "attributes": attributes, "indices": indices, "material": self.material(surface) })
    }

    fn accessor(
        &mut self,
        mut about: Value,
        target: u32,
        bytes: impl Iterator<Item = u8>,
    ) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        about["bufferView"] = self.views.len().into();
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start, "target": target }));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.accessors.push(about);
        self.accessors.len() - 1
    }

    fn material(&mut self, surface: &SurfaceMesh) -> usize {
        let color = surface.color.unwrap_or([1.0; 4]);
        let paint = json!({ "baseColorFactor": numbers(&color), "metallicFactor": 0, "roughnessFactor": 0.85 });
        let mut material = json!({ "pbrMetallicRoughness": paint, "doubleSided": true });
        if surface.glow > 0.0 {
            material["emissiveFactor"] = numbers(&color[..3]);
            material["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": number(surface.glow) } });
        }
        self.materials
            .iter()
            .position(|known| *known == material)
            .unwrap_or_else(|| {
                self.materials.push(material);
                self.materials.len() - 1
            })
    }
}
