//! State hashing: 64-bit FNV-1a over postcard's encoding, which is the same on every machine.
//!
//! A type joins the hash by deriving `Serialize`, or by taking itself apart with no `..`. Either way
//! a new field cannot be forgotten. Adding or reordering fields changes the hashes in recordings, so
//! it needs a new [`RULES`](crate::RULES).

use std::hash::Hasher;

use fnv::FnvHasher;
use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Accumulates a hash of the values that are written to it.
#[derive(Default)]
pub(crate) struct StateHasher(FnvHasher);

impl StateHasher {
    pub(crate) fn write(&mut self, value: &impl Serialize) {
        postcard::serialize_with_flavor(value, self)
            .expect("the game's state has a postcard encoding");
    }

    pub(crate) fn finish(&self) -> u64 {
        self.0.finish()
    }
}

impl Flavor for &mut StateHasher {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.write(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
