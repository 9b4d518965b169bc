//! Writes solids as a GLB file, with one node for each, which an `[[import]]` reads back.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::accessor::ComponentType;
use super::glb::{CHUNK_HEADER_BYTES, HEADER_BYTES, MAGIC, VERSION};
use crate::scene::{Solid, SurfaceMesh};
use crate::shape::{Mesh, Shape};
use crate::space::{Aabb, Placement};

/// This is glTF's `target` for a buffer view of vertex attributes.
const ARRAY_BUFFER: u32 = 34962;
/// This is glTF's `target` for a buffer view of indices.
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
/// Chunks and buffer views are padded to a multiple of this many bytes.
const ALIGNMENT: usize = 4;
/// The PBR roughness of every material, from 0 to 1.
const ROUGHNESS: f64 = 0.85;

/// Encodes `solids` as a GLB file. Each node's pose is relative to its solid's parent.
///
/// Normals are left out, because every face is flat-shaded.
pub(crate) fn glb(solids: &[Solid]) -> Vec<u8> {
    let mut writer = Writer::default();
    for solid in solids {
        writer.add_node(solid);
    }
    writer.finish()
}

/// Converts `value` to a JSON number with only the digits that an `f32` needs. A cast to `f64` would add more.
pub(crate) fn number(value: f32) -> Value {
    let shortest = value.to_string().parse::<f64>();
    shortest.map_or(Value::Null, Value::from)
}

/// Converts `values` to a JSON array of [`number`]s.
pub(crate) fn numbers(values: &[f32]) -> Value {
    values.iter().copied().map(number).collect()
}

/// Returns the spin and the shuttle of `placement` as a scene file's `motion` table, or `None` if it is still.
pub(crate) fn motion(placement: &Placement) -> Option<Value> {
    if placement.is_still() {
        return None;
    }
    let mut keys = json!({ "spin": numbers(&placement.motion.spin.to_array()) });
    if let Some(shuttle) = placement.motion.shuttle {
        keys["shuttle"] = json!({
            "offset": numbers(&shuttle.offset.to_array()),
            "period": number(shuttle.period),
            "phase": number(shuttle.phase),
        });
    }
    Some(keys)
}

/// Returns the keys for a node's `extras.anydown`, which hold what glTF itself cannot express.
fn extras(solid: &Solid) -> Map<String, Value> {
    let look = solid.look;
    let mut keys = Map::new();
    keys.insert("pattern".into(), json!(look.pattern));
    keys.insert("pattern_size".into(), number(look.pattern_size));
    if look.draw_from > 0.0 {
        keys.insert("draw_from".into(), number(look.draw_from));
    }
    if let Some(draw_to) = look.draw_to {
        keys.insert("draw_to".into(), number(draw_to));
    }
    if !solid.collides {
        keys.insert("collides".into(), false.into());
    }
    if !solid.visible {
        keys.insert("visible".into(), false.into());
    }
    if let Some(motion) = motion(&solid.placement) {
        keys.insert("motion".into(), motion);
    }
    keys
}

/// Accumulates a file's one buffer and its top-level arrays. An `add_` method returns the new item's index.
#[derive(Default)]
struct Writer {
    buffer: Vec<u8>,
    buffer_views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
    /// The index of each mesh shape that has been written, so that solids which share one still do.
    mesh_indices: HashMap<*const Mesh, usize>,
}

impl Writer {
    fn add_node(&mut self, solid: &Solid) -> usize {
        let mesh = self.find_or_add_mesh(solid);
        let pose = solid.placement.pose;
        self.nodes.push(json!({
            "name": solid.name,
            "mesh": mesh,
            "translation": numbers(&pose.position.to_array()),
            "rotation": numbers(&pose.rotation.to_array()),
            "extras": { "anydown": extras(solid) },
        }));
        self.nodes.len() - 1
    }

    fn find_or_add_mesh(&mut self, solid: &Solid) -> usize {
        let Shape::Mesh(mesh) = &solid.shape else {
            return self.add_mesh(solid);
        };
        if let Some(&index) = self.mesh_indices.get(&Arc::as_ptr(mesh)) {
            return index;
        }
        let index = self.add_mesh(solid);
        self.mesh_indices.insert(Arc::as_ptr(mesh), index);
        index
    }

    fn add_mesh(&mut self, solid: &Solid) -> usize {
        let mut primitives = Vec::new();
        for surface in &solid.surface() {
            primitives.push(self.write_primitive(surface));
        }
        let mesh = json!({ "name": solid.name, "primitives": primitives });
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    /// Adds the accessors and the material of `surface`, and returns the primitive that refers to them.
    fn write_primitive(&mut self, surface: &SurfaceMesh) -> Value {
        let mut attributes = json!({ "POSITION": self.add_positions(surface) });
        if !surface.colors.is_empty() {
            attributes["COLOR_0"] = self.add_colors(surface).into();
        }
        let indices = self.add_indices(surface);
        let material = self.find_or_add_material(surface);
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }

    fn add_positions(&mut self, surface: &SurfaceMesh) -> usize {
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

    fn find_or_add_material(&mut self, surface: &SurfaceMesh) -> usize {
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
    fn finish(self) -> Vec<u8> {
        let root = json!({
            "asset": { "version": "2.0", "generator": "anydown" },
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
        let mut json_chunk = root.to_string().into_bytes();
        pad(&mut json_chunk, b' ');

        let length = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json_chunk.len() + self.buffer.len();
        let mut file = Vec::with_capacity(length);
        file.extend(MAGIC);
        file.extend(VERSION.to_le_bytes());
        file.extend((length as u32).to_le_bytes());
        append_chunk(&mut file, b"JSON", &json_chunk);
        append_chunk(&mut file, b"BIN\0", &self.buffer);
        file
    }
}

fn pad(bytes: &mut Vec<u8>, padding: u8) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), padding);
}

fn append_chunk(file: &mut Vec<u8>, chunk_type: &[u8; 4], data: &[u8]) {
    file.extend((data.len() as u32).to_le_bytes());
    file.extend(chunk_type);
    file.extend(data);
}
