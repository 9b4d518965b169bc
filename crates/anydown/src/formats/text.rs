//! Turns a file's bytes into text.

use std::path::Path;

use super::Problem;

/// The text of the file at `path`: UTF-8, or UTF-16 with a byte order mark, which is what some Windows tools write.
///
/// # Errors
/// If it is neither.
pub fn decode_text(path: &Path, bytes: &[u8]) -> Result<String, Problem> {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let bytes = match bytes {
        [0xff, 0xfe, rest @ ..] => return Ok(wide(rest, u16::from_le_bytes)),
        [0xfe, 0xff, rest @ ..] => return Ok(wide(rest, u16::from_be_bytes)),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => rest,
    };
    std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        Problem::new(path, "this is not UTF-8 text", "save the file as UTF-8")
            .at(&String::from_utf8_lossy(bytes), error.valid_up_to())
    })
}
