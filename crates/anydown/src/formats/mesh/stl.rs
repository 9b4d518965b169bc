//! Reads the triangles of a binary or ASCII STL file. Facet normals are ignored, so they may hold anything.

use std::io::Cursor;
use std::path::Path;

use glam::Vec3;

use super::{EXPORT_AGAIN, TextFile};
use crate::formats::text::decode_text_lossy;
use crate::formats::{Problem, limits};

/// A binary file begins with a header of this many bytes of free text.
const HEADER_BYTES: usize = 80;
/// The triangles of a binary file begin at this byte, after the header and a 32-bit count.
const TRIANGLES_OFFSET: u64 = 84;
/// A binary triangle takes this many bytes: a normal, three vertices and a 16-bit attribute.
const TRIANGLE_BYTES: u64 = 50;

/// Parses an STL file of either kind, and returns three vertices for each triangle.
pub(super) fn read(path: &Path, bytes: Vec<u8>) -> Result<Vec<Vec3>, Problem> {
    let count = binary_triangle_count(&bytes);
    // A binary header may begin with "solid" too, so the file's size is the better sign.
    let has_binary_size = count.is_some_and(|count| bytes.len() as u64 == binary_size(count));
    if !has_binary_size {
        let mut text = decode_text_lossy(&bytes);
        text.make_ascii_lowercase();
        // A NUL marks a binary file, unless it only pads a name in what is plainly text.
        let is_text = !text.contains('\0') || text.contains("endfacet");
        if is_text && text.trim_start().starts_with("solid") {
            return read_ascii(TextFile { path, text: &text });
        }
    }
    let Some(count) = count else {
        let cause = "this is too short to be an STL file";
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    };
    read_binary(path, bytes, count)
}

/// Reads the count that follows a binary header. Returns `None` if the file is too short to hold one.
fn binary_triangle_count(bytes: &[u8]) -> Option<u64> {
    let count = bytes.get(HEADER_BYTES..)?.first_chunk()?;
    Some(u32::from_le_bytes(*count).into())
}

/// Returns the size in bytes of a binary file that holds `triangle_count` triangles.
fn binary_size(triangle_count: u64) -> u64 {
    TRIANGLES_OFFSET + TRIANGLE_BYTES * triangle_count
}

fn read_binary(path: &Path, mut bytes: Vec<u8>, count: u64) -> Result<Vec<Vec3>, Problem> {
    limits::TRIANGLES.check(path, count)?;
    // Padding after the last triangle is harmless. Whole triangles there mean that the count is wrong.
    let data_bytes = bytes.len() as u64 - TRIANGLES_OFFSET;
    let trailing = bytes.get(binary_size(count) as usize..).unwrap_or_default();
    if data_bytes.is_multiple_of(TRIANGLE_BYTES) && trailing.iter().any(|&byte| byte != 0) {
        let actual = data_bytes / TRIANGLE_BYTES;
        let cause = format!("the header counts {count} triangles, and the file holds {actual}");
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }
    // stl_io would take a header that begins with "solid" for the start of an ASCII file.
    bytes[..HEADER_BYTES].fill(0);
    let read_error = |index: usize, error: std::io::Error| {
        let cause = format!("triangle {} cannot be read: {error}", index + 1);
        Problem::new(path, cause, EXPORT_AGAIN)
    };
    let mut cursor = Cursor::new(bytes);
    let triangles = stl_io::create_stl_reader(&mut cursor).map_err(|error| read_error(0, error))?;
    let mut soup = Vec::new();
    for (index, triangle) in triangles.enumerate() {
        let triangle = triangle.map_err(|error| read_error(index, error))?;
        soup.extend(triangle.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    Ok(soup)
}

/// Parses an ASCII file whose text has been converted to lower case.
///
/// stl_io is not used here: it gives no line numbers, stops after the first solid, and refuses the `nan`
/// that exporters write as the normal of a sliver.
fn read_ascii(file: TextFile<'_>) -> Result<Vec<Vec3>, Problem> {
    let mut soup = Vec::new();
    let mut facet = Vec::new();
    let mut is_after_endsolid = false;
    for line in file.text.lines() {
        // Control characters are padding, or the end-of-file mark of DOS.
        let tokens: Vec<&str> = line
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|token| !token.is_empty())
            .collect();
        let Some(&keyword) = tokens.first() else {
            continue;
        };
        match tokens[..] {
            ["facet" | "outer" | "endloop", ..] => {}
            ["vertex", x, y, z] => facet.push(file.parse_vertex([x, y, z])?),
            ["vertex", ..] => return Err(file.problem_at(keyword, "a vertex is three numbers")),
            ["endfacet"] => {
                if facet.len() != 3 {
                    let cause = format!("this facet has {} vertices, not 3", facet.len());
                    return Err(file.problem_at(keyword, cause));
                }
                soup.append(&mut facet);
                limits::TRIANGLES.check(file.path, soup.len() as u64 / 3)?;
            }
            _ if keyword.starts_with("solid") || keyword.starts_with("endsolid") => {
                if !facet.is_empty() {
                    return Err(file.problem_at(keyword, "the last facet has no `endfacet`"));
                }
            }
            _ => {
                let cause = format!("`{keyword:.40}` is not an STL keyword");
                return Err(file.problem_at(keyword, cause));
            }
        }
        is_after_endsolid = keyword.starts_with("endsolid");
    }
    if !is_after_endsolid {
        let problem = Problem::new(file.path, "the file ends before `endsolid`", EXPORT_AGAIN);
        return Err(problem.at(file.text, file.text.len()));
    }
    Ok(soup)
}
