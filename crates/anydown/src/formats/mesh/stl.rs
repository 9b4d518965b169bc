//! The triangles of a binary or ASCII STL file. Normals are not read, so they may hold anything.

use std::io::Cursor;
use std::path::Path;

use glam::Vec3;

use super::model::EXPORT_AGAIN;
use super::text::decode_model_text;
use super::{Problem, limits};

/// The free text at the start of a binary file, which the count of triangles follows.
const TITLE_BYTES: usize = 80;
const HEADER_BYTES: u64 = 84;
const TRIANGLE_BYTES: u64 = 50;

/// Returns three corners for each triangle.
pub(super) fn read(path: &Path, bytes: Vec<u8>) -> Result<Vec<Vec3>, Problem> {
    let count = bytes.get(TITLE_BYTES..).and_then(<[u8]>::first_chunk);
    let count = count.map(|&count| u64::from(u32::from_le_bytes(count)));
    // A binary file may begin with "solid" too, so its size is the better sign.
    if count.is_none_or(|count| bytes.len() as u64 != HEADER_BYTES + TRIANGLE_BYTES * count) {
        let mut text = decode_model_text(&bytes);
        text.make_ascii_lowercase();
        // A NUL marks a binary file, unless it only pads a name in what is plainly text.
        let is_text = !text.contains('\0') || text.contains("endfacet");
        if is_text && text.trim_start().starts_with("solid") {
            return read_ascii(path, &text);
        }
    }
    let count = count
        .ok_or_else(|| Problem::new(path, "this is too short to be an STL file", EXPORT_AGAIN))?;
    read_binary(path, bytes, count)
}

fn read_binary(path: &Path, mut bytes: Vec<u8>, count: u64) -> Result<Vec<Vec3>, Problem> {
    limits::TRIANGLES.check(path, count)?;
    // Padding after the last triangle is harmless. Whole triangles there mean that the count is wrong.
    let stored_bytes = bytes.len() as u64 - HEADER_BYTES;
    let uncounted = bytes
        .get((HEADER_BYTES + TRIANGLE_BYTES * count) as usize..)
        .unwrap_or_default();
    if stored_bytes.is_multiple_of(TRIANGLE_BYTES) && uncounted.iter().any(|&byte| byte != 0) {
        let stored = stored_bytes / TRIANGLE_BYTES;
        let cause = format!("the header counts {count} triangles, and the file holds {stored}");
        return Err(Problem::new(path, cause, EXPORT_AGAIN));
    }
    // stl_io takes a title that begins with "solid" for the start of an ASCII file.
    bytes[..TITLE_BYTES].fill(0);
    let unreadable = |index: usize, error: std::io::Error| {
        Problem::new(
            path,
            format!("triangle {} cannot be read: {error}", index + 1),
            EXPORT_AGAIN,
        )
    };
    let mut cursor = Cursor::new(bytes);
    let triangles = stl_io::create_stl_reader(&mut cursor).map_err(|error| unreadable(0, error))?;
    let mut corners = Vec::new();
    for (index, triangle) in triangles.enumerate() {
        let triangle = triangle.map_err(|error| unreadable(index, error))?;
        corners.extend(triangle.vertices.map(|corner| Vec3::from(corner.0)));
    }
    Ok(corners)
}

/// Reads lower-case `text`. stl_io is not used here: it gives no line numbers, stops after the first
/// solid, and refuses the `nan` that exporters write as the normal of a sliver.
fn read_ascii(path: &Path, text: &str) -> Result<Vec<Vec3>, Problem> {
    let problem_at = |word: &str, cause: String| {
        Problem::new(path, cause, EXPORT_AGAIN)
            .at(text, word.as_ptr().addr() - text.as_ptr().addr())
    };
    let number = |word: &str| match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(problem_at(
            word,
            format!("`{word:.40}` is not a finite number"),
        )),
    };
    let mut corners = Vec::new();
    let mut facet = Vec::new();
    let mut is_ended = false;
    for line in text.lines() {
        // Control characters are padding, or the end-of-file mark of DOS.
        let words = line.split(|c: char| c.is_whitespace() || c.is_control());
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        match words[..] {
            [] => continue,
            ["facet" | "outer" | "endloop", ..] => {}
            ["vertex", x, y, z] => facet.push(Vec3::new(number(x)?, number(y)?, number(z)?)),
            [word @ "vertex", ..] => {
                return Err(problem_at(word, "a vertex is three numbers".to_owned()));
            }
            ["endfacet"] if facet.len() == 3 => {
                corners.append(&mut facet);
                limits::TRIANGLES.check(path, corners.len() as u64 / 3)?;
            }
            [word @ "endfacet"] => {
                return Err(problem_at(
                    word,
                    format!("this facet has {} vertices, not 3", facet.len()),
                ));
            }
            [word, ..] if word.starts_with("solid") || word.starts_with("endsolid") => {
                if !facet.is_empty() {
                    return Err(problem_at(
                        word,
                        "the last facet has no `endfacet`".to_owned(),
                    ));
                }
                is_ended = word.starts_with("endsolid");
                continue;
            }
            [word, ..] => {
                return Err(problem_at(
                    word,
                    format!("`{word:.40}` is not an STL keyword"),
                ));
            }
        }
        is_ended = false;
    }
    if !is_ended {
        return Err(
            Problem::new(path, "the file ends before `endsolid`", EXPORT_AGAIN)
                .at(text, text.len()),
        );
    }
    Ok(corners)
}
