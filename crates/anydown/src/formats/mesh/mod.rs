//! Reads a triangle mesh from an OBJ, STL, glTF or GLB file.

mod obj;
mod stl;

use std::path::Path;

use glam::Vec3;

use super::file_reader::FileReader;
use super::paths::lowercase_extension;
use super::text::decode_text_lossy;
use super::{Problem, gltf};
use crate::shape::Mesh;

/// The fix for a malformed OBJ or STL file.
const EXPORT_AGAIN: &str = "export the model again";

/// Reads the mesh at `path`, in the format that its extension names, and multiplies it by `scale`.
pub(super) fn read(path: &Path, scale: Vec3, files: &mut FileReader) -> Result<Mesh, Problem> {
    // OBJ and STL give a triangle soup: three vertices for each triangle, with none shared.
    let vertices = match lowercase_extension(path).as_str() {
        "gltf" | "glb" => return gltf::read_mesh(path, scale, files),
        "obj" => obj::read(path, &decode_text_lossy(&files.read(path)?))?,
        "stl" => stl::read(path, files.read(path)?)?,
        _ => {
            let cause = "this is not a kind of file that holds a mesh";
            return Err(Problem::new(path, cause, "use OBJ, STL, glTF or GLB"));
        }
    };
    let triangle_count = vertices.len() as u32 / 3;
    let triangles = (0..triangle_count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]);
    let scaled_vertices = vertices.iter().map(|&vertex| vertex * scale);
    Mesh::new(scaled_vertices, triangles).map_err(|invalid| Problem::from_invalid(path, &invalid))
}

/// The text of an OBJ or ASCII STL file. Each token that its methods take must be a subslice of `text`.
#[derive(Clone, Copy)]
struct TextFile<'a> {
    path: &'a Path,
    text: &'a str,
}

impl TextFile<'_> {
    fn problem_at(self, token: &str, cause: impl Into<String>) -> Problem {
        Problem::new(self.path, cause, EXPORT_AGAIN).at_token(self.text, token)
    }

    fn parse_vertex(self, [x, y, z]: [&str; 3]) -> Result<Vec3, Problem> {
        let parse = |token: &str| match token.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(self.problem_at(token, format!("`{token:.40}` is not a finite number"))),
        };
        Ok(Vec3::new(parse(x)?, parse(y)?, parse(z)?))
    }
}
