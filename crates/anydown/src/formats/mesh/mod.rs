//! Reads a mesh from any of the model formats.

use std::path::Path;

use glam::Vec3;

use super::files::{Files, extension};
use super::text::decode_model_text;
use super::{Problem, gltf};
use crate::invalid::Invalid;
use crate::shape::Mesh;

pub(super) const EXPORT_AGAIN: &str = "export the model again";

pub(super) fn read(path: &Path, scale: Vec3, files: &mut Files) -> Result<Mesh, Problem> {
    let corners = match extension(path).as_str() {
        "gltf" | "glb" => return gltf::mesh(path, scale, files),
        "obj" => super::obj::read(path, &decode_model_text(&files.read(path)?))?,
        "stl" => super::stl::read(path, files.read(path)?)?,
        _ => {
            return Err(Problem::new(
                path,
                "this is not a kind of file that holds a mesh",
                "use OBJ, STL, glTF or GLB",
            ));
        }
    };
    let triangles = (0..corners.len() as u32 / 3).map(|i| [0, 1, 2].map(|corner| i * 3 + corner));
    Mesh::new(corners.iter().map(|&corner| corner * scale), triangles)
        .map_err(|invalid| unusable(path, &invalid))
}

pub(super) fn unusable(path: &Path, invalid: &Invalid) -> Problem {
    Problem::new(path, invalid.cause(), invalid.fix())
}
