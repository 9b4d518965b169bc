//! The frame round stored binary data: eight bytes that say what it is, a format version of four,
//! a head of the owner's, a digest of the rest, and then the rest in postcard's encoding.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::invalid::Invalid;

/// An FNV-1a hash of the bytes that it has been given.
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    pub(crate) fn finish(&self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

fn digest(bytes: &[u8]) -> [u8; 8] {
    let mut digest = Digest::new();
    digest.write(bytes);
    digest.finish()
}

/// A kind of stored data, whose head is `HEAD` bytes long.
pub(crate) struct Kind<const HEAD: usize> {
    /// What errors call it.
    pub(crate) name: &'static str,
    pub(crate) magic: &'static [u8; 8],
    /// The version that is written. Every earlier one is still read.
    pub(crate) format: u32,
}

/// Stored data whose frame has been checked.
pub(crate) struct Opened<'a, const HEAD: usize> {
    name: &'static str,
    pub(crate) format: u32,
    #[cfg_attr(
        not(feature = "nav"),
        expect(dead_code, reason = "only navigation data has a head")
    )]
    pub(crate) head: [u8; HEAD],
    body: &'a [u8],
}

fn damaged(name: &'static str) -> Invalid {
    Invalid::new(name, "the data is damaged or cut short", "build it again")
}

impl<const HEAD: usize> Kind<HEAD> {
    pub(crate) fn write(&self, head: [u8; HEAD], value: &impl Serialize) -> Vec<u8> {
        let body = postcard::to_allocvec(value).expect("every stored list has a known length");
        [
            &self.magic[..],
            &self.format.to_le_bytes(),
            &head,
            &digest(&body),
            &body,
        ]
        .concat()
    }

    pub(crate) fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a, HEAD>, Invalid> {
        let name = self.name;
        let Some(rest) = bytes.strip_prefix(self.magic) else {
            return Err(Invalid::new(
                name,
                format!("this is not {name} data"),
                "build it again",
            ));
        };
        let (format, rest) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        let format = u32::from_le_bytes(*format);
        if !(1..=self.format).contains(&format) {
            let cause = format!("the data is in format {format}");
            return Err(Invalid::new(
                name,
                cause,
                "use a newer anydown, or build it again",
            ));
        }
        let (head, rest) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        let (sum, body) = rest.split_first_chunk().ok_or_else(|| damaged(name))?;
        if *sum != digest(body) {
            return Err(damaged(name));
        }
        Ok(Opened {
            name,
            format,
            head: *head,
            body,
        })
    }
}

impl<const HEAD: usize> Opened<'_, HEAD> {
    /// The stored value, if it passes `is_sound`.
    pub(crate) fn decode<T: DeserializeOwned>(
        &self,
        is_sound: impl FnOnce(&T) -> bool,
    ) -> Result<T, Invalid> {
        postcard::from_bytes(self.body)
            .ok()
            .filter(is_sound)
            .ok_or_else(|| damaged(self.name))
    }
}
