//! Reads a mesh from any of the model formats.

use std::io::Cursor;
use std::path::Path;

use glam::Vec3;

use super::files::{Files, decode_text, extension};
use super::{Problem, gltf};
use crate::invalid::Invalid;
use crate::shape::Mesh;

const EXPORT_AGAIN: &str = "export the model again";

pub(super) fn read(path: &Path, scale: Vec3, files: &mut Files) -> Result<Mesh, Problem> {
    let corners = match extension(path).as_str() {
        "gltf" | "glb" => return gltf::mesh(path, scale, files),
        "obj" => obj(path, &files.read(path)?)?,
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

/// Three corners for each triangle.
fn obj(path: &Path, bytes: &[u8]) -> Result<Vec<Vec3>, Problem> {
    let text = lenient_text(path, bytes);
    let shapes_only = geometry_of_obj(path, &text)?;
    let options =
        tobj::LoadOptions { triangulate: true, ignore_points: true, ignore_lines: true, single_index: false };
    let loaded =
        tobj::load_obj_buf(&mut shapes_only.as_bytes(), &options, |_| Err(tobj::LoadError::OpenFileFailed));
    let (models, _) = loaded
        .map_err(|error| Problem::new(path, format!("this is not valid OBJ: {error}"), EXPORT_AGAIN))?;
    let corners = models.iter().flat_map(|model| {
        let positions = model.mesh.positions.as_chunks::<3>().0;
        model.mesh.indices.iter().filter_map(|&index| positions.get(index as usize).copied().map(Vec3::from))
    });
    Ok(corners.collect())
}

/// The vertices and faces alone, checked here because tobj does not say which line is at fault.
fn geometry_of_obj(path: &Path, text: &str) -> Result<String, Problem> {
    let at = |word: &str, cause: String| {
        Problem::new(path, cause, EXPORT_AGAIN).at(text, word.as_ptr().addr() - text.as_ptr().addr())
    };
    let (mut kept, mut count, mut highest) = (String::new(), 0_i64, (0, text));
    let mut lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim_end());
    while let Some(mut line) = lines.next() {
        let mut words = Vec::new();
        while let Some(start) = line.strip_suffix('\\') {
            words.extend(start.split_whitespace());
            line = lines.next().unwrap_or_default();
        }
        words.extend(line.split_whitespace());
        match words[..] {
            ["v", x, y, z, ..] => {
                if let Some(bad) = [x, y, z].into_iter().find(|word| !word.parse().is_ok_and(f32::is_finite))
                {
                    return Err(at(bad, format!("`{bad}` is not a finite number")));
                }
                count += 1;
                kept.push_str(&format!("v {x} {y} {z}\n"));
            }
            [v @ "v", ..] => return Err(at(v, "this vertex has fewer than three numbers".to_owned())),
            ["f", ref corners @ ..] if corners.len() >= 3 => {
                kept.push('f');
                for corner in corners {
                    let index = corner.split('/').next().and_then(|index| index.parse::<i64>().ok());
                    let index = index
                        .map(|index| if index < 0 { count + 1 + index } else { index })
                        .filter(|&index| index > 0);
                    let index =
                        index.ok_or_else(|| at(corner, format!("`{corner}` does not name a vertex")))?;
                    highest = if index > highest.0 { (index, corner) } else { highest };
                    kept.push_str(&format!(" {index}"));
                }
                kept.push('\n');
            }
            [f @ "f", ..] => return Err(at(f, "this face has fewer than three corners".to_owned())),
            _ => {}
        }
    }
    match highest {
        (index, word) if index > count => {
            Err(at(word, format!("this face names vertex {index}, and there are {count}")))
        }
        _ => Ok(kept),
    }
}

fn stl(path: &Path, mut bytes: Vec<u8>) -> Result<Vec<Vec3>, Problem> {
    let promised =
        bytes.get(80..).and_then(<[u8]>::first_chunk).map(|&count| u64::from(u32::from_le_bytes(count)));
    let text = lenient_text(path, &bytes).to_lowercase();
    let is_text = text.trim_start().starts_with("solid") && !text.contains('\0');
    match promised {
        // A binary file may begin with "solid" too, which would make stl_io take it for text.
        Some(count) if bytes.len() as u64 == 84 + 50 * count || !is_text => bytes[..80].fill(0),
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
