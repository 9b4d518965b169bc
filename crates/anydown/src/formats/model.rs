//! Reads a mesh from any of the model formats.

use std::io::Cursor;
use std::path::Path;

use glam::Vec3;

use super::files::{Files, extension};
use super::text::decode_text;
use super::{Problem, gltf};
use crate::invalid::Invalid;
use crate::shape::Mesh;

pub(super) const EXPORT_AGAIN: &str = "export the model again";

pub(super) fn read(path: &Path, scale: Vec3, files: &mut Files) -> Result<Mesh, Problem> {
    let corners = match extension(path).as_str() {
        "gltf" | "glb" => return gltf::mesh(path, scale, files),
        "obj" => super::obj::read(path, &lenient_text(path, &files.read(path)?))?,
        "stl" => stl(path, files.read(path)?)?,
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

/// Comments and names in old files are in all sorts of encodings, and none of them matters here.
fn lenient_text(path: &Path, bytes: &[u8]) -> String {
    let text = decode_text(path, bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
    if text.contains('\n') { text } else { text.replace('\r', "\n") }
}

fn stl(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<Vec3>, Problem> {
    let promised =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u64::from(u32::from_le_bytes(count)));
    let text = lenient_text(path, &bytes).to_lowercase();
    let is_text = text.trim_start().starts_with("solid") && !text.contains('\0');
    match promised {
        // A binary file may begin with "solid" too, which would make stl_io take it for text.
        Some(count) if bytes.len() as u64 == 84 + 50 * count || !is_text => {
            super::limits::TRIANGLES.check(path, count)?;
            bytes[..80].fill(0);
        }
        _ if is_text => {
            // stl_io wants exactly one solid, with a name.
            let facets = text.lines().filter(|line| !line.contains("solid"));
            bytes = ["solid all"]
                .into_iter()
                .chain(facets)
                .chain(["endsolid all\n"])
                .collect::<Vec<_>>()
                .join("\n")
                .into_bytes();
            if !text.contains("endsolid") {
                return Err(
                    Problem::new(path, "the file ends before `endsolid`", EXPORT_AGAIN).at(&text, text.len())
                );
            }
        }
        _ => return Err(Problem::new(path, "this is too short to be an STL file", EXPORT_AGAIN)),
    }
    let broken = |number: usize, error: std::io::Error| {
        Problem::new(path, format!("triangle {} cannot be read: {error}", number + 1), EXPORT_AGAIN)
    };
    let (mut cursor, mut corners) = (Cursor::new(bytes), Vec::new());
    for (number, triangle) in
        stl_io::create_stl_reader(&mut cursor).map_err(|error| broken(0, error))?.enumerate()
    {
        corners.extend(
            triangle.map_err(|error| broken(number, error))?.vertices.map(|corner| Vec3::from(corner.0)),
        );
    }
    Ok(corners)
}
