//! The container format of stored binary data, such as baked fields and navigation data.
//!
//! | bytes | content |
//! | --- | --- |
//! | 8 | a magic number that identifies the kind of data |
//! | 4 | the format version, little-endian |
//! | `HEAD` | a header whose meaning depends on the kind |
//! | 8 | the checksum of the body |
//! | the rest | the body, in postcard's encoding |

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::invalid::Invalid;

/// A 64-bit FNV-1a hash of a stream of bytes, with the same result on every platform.
pub(crate) struct Digest(FnvHasher);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(FnvHasher::default())
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        self.0.write(bytes);
    }

    pub(crate) fn finish(&self) -> [u8; 8] {
        self.0.finish().to_le_bytes()
    }
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut digest = Digest::new();
    digest.write(bytes);
    digest.finish()
}

/// A kind of stored data, whose header is `HEAD` bytes long.
pub(crate) struct Kind<const HEAD: usize> {
    /// The name of the data in error messages.
    pub(crate) name: &'static str,
    pub(crate) magic: &'static [u8; 8],
    /// The version that is written. Every earlier one is still read.
    pub(crate) format: u32,
}

impl<const HEAD: usize> Kind<HEAD> {
    pub(crate) fn write(&self, header: [u8; HEAD], value: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_allocvec(value).expect("every stored list has a known length");
        [
            &self.magic[..],
            &self.format.to_le_bytes(),
            &header,
            &checksum(&body),
            &body,
        ]
        .concat()
    }

    /// Validates the magic number, the version and the checksum, without decoding the body.
    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<Container<'a, HEAD>, Invalid> {
        let name = self.name;
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            let cause = format!("this is not {name} data");
            return Err(Invalid::new(name, cause, "build it again"));
        };

        let (format, rest) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        let format = u32::from_le_bytes(*format);
        if !(1..=self.format).contains(&format) {
            let cause = format!("the data is in format {format}");
            let fix = "use a newer anydown, or build it again";
            return Err(Invalid::new(name, cause, fix));
        }

        let (header, rest) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        let (stored_checksum, body) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        if *stored_checksum != checksum(body) {
            return Err(damaged(name));
        }
        Ok(Container {
            name,
            format,
            head: *header,
            body,
        })
    }
}

/// Stored data whose container is valid, and whose body has yet to be decoded.
pub(crate) struct Container<'a, const HEAD: usize> {
    name: &'static str,
    pub(crate) format: u32,
    #[cfg_attr(
        not(feature = "nav"),
        expect(dead_code, reason = "only navigation data has a header")
    )]
    pub(crate) head: [u8; HEAD],
    body: &'a [u8],
}

impl<const HEAD: usize> Container<'_, HEAD> {
    /// Decodes the body. A value that fails `is_valid` is reported as damaged.
    pub(crate) fn decode<T: DeserializeOwned>(
        &self,
        is_valid: impl FnOnce(&T) -> bool,
    ) -> Result<T, Invalid> {
        let value = postcard::from_bytes(self.body).map_err(|_| damaged(self.name))?;
        if !is_valid(&value) {
            return Err(damaged(self.name));
        }
        Ok(value)
    }
}

pub(crate) fn damaged(name: &'static str) -> Invalid {
    Invalid::new(name, "the data is damaged or cut short", "build it again")
}
