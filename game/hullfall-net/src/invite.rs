use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::rand::SystemRandom;

/// The UDP port that a host listens on unless it is told another.
pub(crate) const DEFAULT_PORT: u16 = 7457;
const PREFIX: &str = "hullfall://";

pub(crate) type Secret = [u8; 16];
/// SHA-256 of a host's certificate.
pub(crate) type Fingerprint = [u8; 32];

/// All that is needed to join one game: where the host is, how to know it, and the secret that lets you in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// `HOST:PORT`.
    pub address: String,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) secret: Secret,
}

pub(crate) fn new_secret() -> Secret {
    ring::rand::generate(&SystemRandom::new()).expect("the system has a source of randomness").expose()
}

/// Takes as long wherever the two differ.
pub(crate) fn is_same(a: &Secret, b: &Secret) -> bool {
    u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b) == 0
}

impl Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{PREFIX}{}/{}",
            self.address,
            BASE64_URL_SAFE_NO_PAD.encode([&self.fingerprint[..], &self.secret].concat())
        )
    }
}

impl FromStr for Invite {
    type Err = &'static str;

    /// Chat programs wrap long lines and add quotes, so those are ignored.
    fn from_str(text: &str) -> Result<Self, &'static str> {
        let text: String = text.chars().filter(|&c| !c.is_whitespace() && !"\"'`<>".contains(c)).collect();
        let rest = text.strip_prefix(PREFIX).ok_or("an invite begins with hullfall://")?;
        let cut = "this invite is cut short or changed; copy the whole of it again";
        let (address, keys) = rest.split_once('/').ok_or(cut)?;
        let keys = BASE64_URL_SAFE_NO_PAD.decode(keys.trim_end_matches('.')).map_err(|_| cut)?;
        let (fingerprint, secret) = keys.split_first_chunk().ok_or(cut)?;
        Ok(Self {
            address: address.to_owned(),
            fingerprint: *fingerprint,
            secret: secret.try_into().map_err(|_| cut)?,
        })
    }
}

/// One that no other machine or game is likely to have.
pub(crate) fn any_number() -> u64 {
    new_secret().iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
