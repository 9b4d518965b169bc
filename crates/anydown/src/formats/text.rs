//! Decodes a file's bytes as text, and normalizes its line endings.

use std::path::Path;

use encoding_rs::UTF_8;

use super::Problem;

/// Decodes the `bytes` of the file at `path` as UTF-8, or as UTF-16 if they begin with its byte order mark.
/// Some Windows tools write UTF-16.
///
/// Lines in the result end in LF or CR LF. A lone CR, which ends a line on an old Mac, becomes LF.
///
/// # Errors
/// Fails if the bytes are not valid in that encoding.
pub fn decode_text(path: &Path, bytes: &[u8]) -> Result<String, Problem> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let text = replace_lone_carriage_returns(text.into_owned());
    if is_malformed {
        let cause = format!("this is not {} text", encoding.name());
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Problem::new(path, cause, "save the file as UTF-8").at(&text, offset));
    }
    Ok(text)
}

/// Decodes an OBJ or STL file, replacing each malformed byte with U+FFFD.
///
/// These formats name no encoding. Their keywords and numbers are ASCII, and their comments and names are not read.
pub(super) fn decode_text_lossy(bytes: &[u8]) -> String {
    let (text, _, _) = UTF_8.decode(bytes);
    replace_lone_carriage_returns(text.into_owned())
}

/// Replaces each CR that no LF follows with LF. Byte offsets in the text do not change.
pub(super) fn replace_lone_carriage_returns(text: String) -> String {
    let is_lone = |offset: usize| text.as_bytes().get(offset + 1) != Some(&b'\n');
    if !text.match_indices('\r').any(|(offset, _)| is_lone(offset)) {
        return text;
    }
    text.char_indices()
        .map(|(offset, c)| {
            if c == '\r' && is_lone(offset) {
                '\n'
            } else {
                c
            }
        })
        .collect()
}
