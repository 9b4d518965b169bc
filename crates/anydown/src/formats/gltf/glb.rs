//! Unpacks and packs GLB, the binary container of glTF: a header, a JSON chunk, and an optional binary chunk.

use std::path::Path;

use super::EXPORT_AGAIN;
use crate::formats::{Problem, decode_text};

pub(super) const MAGIC: [u8; 4] = *b"glTF";
pub(super) const VERSION: u32 = 2;
/// The file's header takes this many bytes: the magic, the version and the file's length.
pub(super) const HEADER_BYTES: usize = 12;
/// A chunk's header takes this many bytes: its length and its type.
pub(super) const CHUNK_HEADER_BYTES: usize = 8;
/// The byte offset of the length in the file's header.
const LENGTH_OFFSET: usize = 8;

/// The content of a `.gltf` or `.glb` file.
pub(in crate::formats) struct Chunks {
    pub(in crate::formats) json: String,
    pub(in crate::formats) binary: Option<Vec<u8>>,
}

pub(in crate::formats) fn is_glb(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC)
}

/// Splits a GLB file into its chunks. Any other file is taken to be all JSON.
pub(in crate::formats) fn unpack(path: &Path, bytes: &[u8]) -> Result<Chunks, Problem> {
    if !is_glb(bytes) {
        return Ok(Chunks {
            json: decode_text(path, bytes)?,
            binary: None,
        });
    }
    let length = declared_length(bytes).unwrap_or(0);
    if length < HEADER_BYTES + CHUNK_HEADER_BYTES || length > bytes.len() {
        let actual = bytes.len();
        let cause = format!("the header promises {length} bytes, and the file has {actual}");
        return Err(Problem::new(path, cause, "copy or export the file again"));
    }
    let glb = gltf::Glb::from_slice(&bytes[..length]).map_err(|error| {
        let cause = format!("this is not valid GLB: {error}");
        Problem::new(path, cause, EXPORT_AGAIN)
    })?;
    let json = decode_text(path, &glb.json)?;
    Ok(Chunks {
        // The chunk should be padded with spaces, but NULs are accepted too.
        json: json.trim_end_matches('\0').to_owned(),
        binary: glb.bin.map(Vec::from),
    })
}

/// Returns the length in bytes that the header gives, or `None` if the header is cut short.
fn declared_length(bytes: &[u8]) -> Option<usize> {
    let length = bytes.get(LENGTH_OFFSET..)?.first_chunk()?;
    Some(u32::from_le_bytes(*length) as usize)
}

/// Joins two chunks into a GLB file. Returns `None` if they cannot be written.
pub(in crate::formats) fn pack(json: String, binary: Option<Vec<u8>>) -> Option<Vec<u8>> {
    let glb = gltf::Glb {
        // The writer computes the length itself.
        header: gltf::binary::Header {
            magic: MAGIC,
            version: VERSION,
            length: 0,
        },
        json: json.into_bytes().into(),
        bin: binary.map(Into::into),
    };
    glb.to_vec().ok()
}
