//! Writes solids as a GLB file, with one node for each, which an `[[import]]` reads back.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::write::{Writer, number, numbers};
use crate::scene::Solid;
use crate::shape::Shape;
use crate::space::Placement;

/// Encodes `solids` as a GLB file. Each node's pose is relative to its solid's parent.
///
/// Normals are left out, because every face is flat-shaded.
pub(crate) fn glb(solids: &[Solid]) -> Vec<u8> {
    let mut writer = Writer::default();
    // The index of each mesh shape that has been written, so that solids which share one still do.
    let mut mesh_indices = HashMap::new();
    for solid in solids {
        let mesh = match &solid.shape {
            Shape::Mesh(mesh) => *mesh_indices
                .entry(Arc::as_ptr(mesh))
                .or_insert_with(|| add_mesh(&mut writer, solid)),
            _ => add_mesh(&mut writer, solid),
        };
        let pose = solid.placement.pose;
        writer.add_node(json!({
            "name": solid.name,
            "mesh": mesh,
            "translation": numbers(&pose.position.to_array()),
            "rotation": numbers(&pose.rotation.to_array()),
            "extras": { "anydown": extras(solid) },
        }));
    }
    writer.finish()
}

fn add_mesh(writer: &mut Writer, solid: &Solid) -> usize {
    let mut primitives = Vec::new();
    for surface in &solid.surface() {
        primitives.push(writer.write_primitive(surface));
    }
    writer.add_mesh(&solid.name, &primitives)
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
