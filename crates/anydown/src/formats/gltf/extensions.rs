//! Decides whether a file can be read, from the extensions that it names.

use super::json::{Header, Root};
use crate::formats::Problem;
use crate::formats::document::Document;
use crate::invalid::Key;

/// The geometry, physics or gravity of these extensions is read.
const SUPPORTED: [&str; 10] = [
    "EXT_mesh_gpu_instancing",
    "KHR_collision_shapes",
    "KHR_implicit_shapes",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_physics_rigid_bodies",
    "OMI_collider",
    "OMI_physics_body",
    "OMI_physics_gravity",
    "OMI_physics_shape",
];

/// An extension whose name has one of these prefixes changes only looks, sound or metadata, and is ignored.
const COSMETIC_PREFIXES: [&str; 22] = [
    "ADOBE_materials_",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_texture_",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_audio",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_techniques_webgl",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_audio_",
    "MSFT_lod",
    "MSFT_packing_",
    "MSFT_texture_",
    "NV_materials_",
    "OMI_audio_",
    "OMI_environment_sky",
    "VRMC_materials_",
];

/// These extensions compress geometry, which cannot be read at all without their decoders.
const COMPRESSIONS: [&str; 3] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
];

/// Refuses compressed geometry, and any required extension that is neither supported nor cosmetic.
pub(super) fn check(document: &Document, header: &Header, root: &Root) -> Result<(), Problem> {
    check_uncompressed(document, header, root)?;
    for (index, name) in header.extensions_required.iter().enumerate() {
        let is_cosmetic = COSMETIC_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix));
        if !is_cosmetic && !SUPPORTED.contains(&name.as_str()) {
            let path = [Key::Name("extensionsRequired"), Key::Index(index)];
            let offset = document.root.nearest_offset(&path);
            let cause =
                format!("the file requires the extension {name}, which anydown does not read");
            return Err(document.problem_at(offset, cause, "export it without that extension"));
        }
    }
    Ok(())
}

fn check_uncompressed(document: &Document, header: &Header, root: &Root) -> Result<(), Problem> {
    // An exporter may list compression as merely used, and still leave no uncompressed fallback to read.
    let lacks_fallback = root
        .accessors
        .iter()
        .any(|accessor| accessor.buffer_view.is_none() && accessor.sparse.is_none());
    for name in COMPRESSIONS {
        let is_required = header.extensions_required.iter().any(|other| other == name);
        let is_used = header.extensions_used.iter().any(|other| other == name);
        if is_required || (is_used && lacks_fallback) {
            let cause = format!("the geometry is compressed with {name}");
            let fix = "export it without compression";
            return Err(Problem::new(&document.path, cause, fix));
        }
    }
    Ok(())
}
