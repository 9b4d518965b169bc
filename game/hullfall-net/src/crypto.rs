//! Secrets, random ids and hashes.

use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;

pub(crate) type Secret = [u8; 16];

pub(crate) fn new_secret() -> Secret {
    ring::rand::generate(&SystemRandom::new())
        .expect("the system has a source of randomness")
        .expose()
}

/// Compares two secrets in a time that does not depend on where they differ.
pub(crate) fn constant_time_eq(a: &Secret, b: &Secret) -> bool {
    u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b) == 0
}

/// Returns a number that no other machine or game is likely to have.
pub(crate) fn random_u64() -> u64 {
    u128::from_be_bytes(new_secret()) as u64
}

pub(crate) fn sha256(bytes: &[u8]) -> [u8; 32] {
    digest(&SHA256, bytes)
        .as_ref()
        .try_into()
        .expect("SHA-256 has 32 bytes")
}
