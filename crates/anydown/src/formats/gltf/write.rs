//! Assembles a GLB file from nodes, meshes and materials.

use serde_json::{Value, json};

use super::accessor::ComponentType;
use super::glb::{CHUNK_HEADER_BYTES, HEADER_BYTES, MAGIC, VERSION};
use crate::scene::SurfaceMesh;
use crate::space::Aabb;

/// This is glTF's `target` for a buffer view of vertex attributes.
const ARRAY_BUFFER: u32 = 34962;
/// This is glTF's `target` for a buffer view of indices.
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
/// Chunks and buffer views are padded to a multiple of this many bytes.
const ALIGNMENT: usize = 4;
/// The PBR roughness of every material, from 0 to 1.
const ROUGHNESS: f64 = 0.85;

/// Converts `value` to a JSON number with only the digits that an `f32` needs. A cast to `f64` would add more.
pub(crate) fn number(value: f32) -> Value {
    let shortest = value.to_string().parse::<f64>();
    shortest.map_or(Value::Null, Value::from)
}

/// Converts `values` to a JSON array of [`number`]s.
pub(crate) fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

/// Accumulates a file's one buffer and its top-level arrays. A method that returns a number returns the item's index.
#[derive(Default)]
pub(super) struct Writer {
    buffer: Vec<u8>,
    buffer_views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

impl Writer {
    pub(super) fn add_node(&mut self, node: Value) {
        self.nodes.push(node);
    }

    pub(super) fn add_mesh(&mut self, name: &str, primitives: &[Value]) -> usize {
        self.meshes
            .push(json!({ "name": name, "primitives": primitives }));
        self.meshes.len() - 1
    }

    /// Adds the accessors and the material of `surface`, and returns the primitive that refers to them.
    pub(super) fn write_primitive(&mut self, surface: &SurfaceMesh) -> Value {
        let mut attributes = json!({ "POSITION": self.add_positions(surface) });
        if !surface.colors.is_empty() {
            attributes["COLOR_0"] = self.add_colors(surface).into();
        }
        let indices = self.add_indices(surface);
        let material = self.find_or_add_material(surface);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    pub(super) fn add_positions(&mut self, surface: &SurfaceMesh) -> usize {
        let bounds = Aabb::around(surface.positions.iter().copied());
        let accessor = json!({
            "componentType": ComponentType::F32.code(),
            "type": "VEC3",
            "count": surface.positions.len(),
            "min": bounds.min,
            "max": bounds.max,
        });
        let bytes = surface
            .positions
            .iter()
            .flat_map(|position| position.to_array())
            .flat_map(f32::to_le_bytes);
        self.add_accessor(accessor, ARRAY_BUFFER, bytes)
    }

    fn add_colors(&mut self, surface: &SurfaceMesh) -> usize {
        let accessor = json!({
            "componentType": ComponentType::U8.code(),
            "normalized": true,
            "type": "VEC4",
            "count": surface.positions.len(),
        });
        let bytes = surface
            .colors
            .iter()
            .flat_map(|&[red, green, blue]| [red, green, blue, 1.0])
            .map(|component| (component * f32::from(u8::MAX)).round() as u8);
        self.add_accessor(accessor, ARRAY_BUFFER, bytes)
    }

    fn add_indices(&mut self, surface: &SurfaceMesh) -> usize {
        // glTF reserves the largest value of an index type for primitive restart.
        let component_type = if surface.positions.len() < usize::from(u16::MAX) {
            ComponentType::U16
        } else {
            ComponentType::U32
        };
        let indices = surface.triangles.as_flattened();
        let accessor = json!({
            "componentType": component_type.code(),
            "type": "SCALAR",
            "count": indices.len(),
        });
        let bytes = indices
            .iter()
            .flat_map(|index| index.to_le_bytes().into_iter().take(component_type.size()));
        self.add_accessor(accessor, ELEMENT_ARRAY_BUFFER, bytes)
    }

    /// Appends `bytes` to the buffer, and adds `accessor` with a buffer view of its own over them.
    fn add_accessor(
        &mut self,
        mut accessor: Value,
        target: u32,
        bytes: impl Iterator<Item = u8>,
    ) -> usize {
        let byte_offset = self.buffer.len();
        self.buffer.extend(bytes);
        accessor["bufferView"] = self.buffer_views.len().into();
        self.buffer_views.push(json!({
            "buffer": 0,
            "byteOffset": byte_offset,
            "byteLength": self.buffer.len() - byte_offset,
            "target": target,
        }));
        pad(&mut self.buffer, 0);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub(super) fn find_or_add_material(&mut self, surface: &SurfaceMesh) -> usize {
        let color = surface.color.unwrap_or([1.0; 4]);
        let mut material = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": numbers(&color),
                "metallicFactor": 0,
                "roughnessFactor": ROUGHNESS,
            },
            "doubleSided": true,
        });
        if surface.glow > 0.0 {
            material["emissiveFactor"] = numbers(&color[..3]);
            material["extensions"] = json!({
                "KHR_materials_emissive_strength": { "emissiveStrength": number(surface.glow) },
            });
        }
        if let Some(index) = self.materials.iter().position(|other| *other == material) {
            return index;
        }
        self.materials.push(material);
        self.materials.len() - 1
    }

    /// Returns the GLB file: its header, its JSON chunk and its binary chunk.
    pub(super) fn finish(self) -> Vec<u8> {
        let asset = json!({ "version": "2.0", "generator": "anydown" });
        // glTF allows no empty array and no empty buffer.
        if self.nodes.is_empty() {
            return pack(&json!({ "asset": asset }), &[]);
        }
        let root = json!({
            "asset": asset,
            "extensionsUsed": ["KHR_materials_emissive_strength"],
            "scene": 0,
            "scenes": [{ "nodes": Vec::from_iter(0..self.nodes.len()) }],
            "nodes": self.nodes,
            "meshes": self.meshes,
            "materials": self.materials,
            "accessors": self.accessors,
            "bufferViews": self.buffer_views,
            "buffers": [{ "byteLength": self.buffer.len() }],
        });
        pack(&root, &self.buffer)
    }
}

/// Returns a GLB file that holds `root`, and `buffer` unless it is empty.
fn pack(root: &Value, buffer: &[u8]) -> Vec<u8> {
    let mut json_chunk = root.to_string().into_bytes();
    pad(&mut json_chunk, b' ');
    let mut chunks = Vec::with_capacity(2 * CHUNK_HEADER_BYTES + json_chunk.len() + buffer.len());
    append_chunk(&mut chunks, b"JSON", &json_chunk);
    if !buffer.is_empty() {
        append_chunk(&mut chunks, b"BIN\0", buffer);
    }
    let length = (HEADER_BYTES + chunks.len()) as u32;
    [
        &MAGIC[..],
        &VERSION.to_le_bytes(),
        &length.to_le_bytes(),
        &chunks,
    ]
    .concat()
}

fn pad(bytes: &mut Vec<u8>, padding: u8) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), padding);
}

fn append_chunk(file: &mut Vec<u8>, chunk_type: &[u8; 4], data: &[u8]) {
    file.extend((data.len() as u32).to_le_bytes());
    file.extend(chunk_type);
    file.extend(data);
}
