//! The frame round stored binary data: eight bytes that say what it is, a format version of four,
//! a head of the owner's, a digest of the rest, and then the rest in postcard's encoding.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::invalid::Invalid;

/// FNV-1a.
pub(crate) fn digest(bytes: impl IntoIterator<Item = u8>) -> [u8; 8] {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix).to_le_bytes()
}

pub(crate) fn write(magic: &[u8; 8], format: u32, head: &[u8], value: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_allocvec(value).expect("every stored list has a known length");
    [&magic[..], &format.to_le_bytes(), head, &digest(body.iter().copied()), &body].concat()
}

/// The head and the value. `what` names it in an error.
pub(crate) fn read<T: DeserializeOwned, const HEAD: usize>(
    (what, magic, format): (&'static str, &[u8; 8], u32),
    bytes: &[u8],
    is_sound: impl FnOnce(&T) -> bool,
) -> Result<([u8; HEAD], T), Invalid> {
    let damaged = || Invalid::new(what, "the data is damaged or cut short", "build it again");
    let rest = bytes
        .strip_prefix(magic)
        .ok_or_else(|| Invalid::new(what, format!("this is not {what} data"), "build it again"))?;
    let (given, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    if u32::from_le_bytes(*given) != format {
        return Err(Invalid::new(
            what,
            format!("the data is in format {}", u32::from_le_bytes(*given)),
            "use a newer anydown, or build it again",
        ));
    }
    let (head, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (_, body) = rest
        .split_first_chunk()
        .filter(|(sum, body)| **sum == digest(body.iter().copied()))
        .ok_or_else(damaged)?;
    Ok((*head, postcard::from_bytes(body).ok().filter(is_sound).ok_or_else(damaged)?))
}
