//! Encodes and decodes the URIs with which a glTF file refers to its buffers and images.

use percent_encoding::percent_decode_str;

/// Replaces `%20` and the like with the characters that they stand for.
pub(in crate::formats) fn percent_decode(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

/// Escapes every byte of `path` but slashes and the unreserved characters of a URI.
pub(in crate::formats) fn percent_encode(path: &str) -> String {
    let mut uri = String::new();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            uri.push_str(&format!("%{byte:02X}"));
        }
    }
    uri
}

/// Returns the base64 text of a data URI, without its padding. Returns `None` for any other URI.
pub(super) fn base64_payload(uri: &str) -> Option<&str> {
    let (_media_type, payload) = uri.strip_prefix("data:")?.split_once("base64,")?;
    Some(payload.trim_end_matches('='))
}
