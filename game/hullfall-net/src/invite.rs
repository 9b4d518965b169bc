use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use ring::rand::SystemRandom;

/// The UDP port that a host listens on unless it is told another.
pub(crate) const DEFAULT_PORT: u16 = 7457;
const PREFIX: &str = "hullfall://";
/// Letters of base64 that hold the fingerprint and the secret.
const KEY_LETTERS: usize = (size_of::<Fingerprint>() + size_of::<Secret>()) * 4 / 3;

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
    ring::rand::generate(&SystemRandom::new())
        .expect("the system has a source of randomness")
        .expose()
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

/// Chat programs and terminals put these inside a long line where they wrap or quote it.
fn is_wrapping(c: char) -> bool {
    c.is_whitespace() || matches!(c, '>' | '\u{ad}' | '\u{200b}')
}

/// Whether `text` can be the `HOST:PORT` of an invite.
pub(crate) fn is_address(text: &str) -> bool {
    !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || ".-_:[]%".contains(c))
}

impl Invite {
    /// Reads the invite that `text` begins with, after its prefix.
    fn after_prefix(text: &str) -> Option<Self> {
        let (address, rest) = text.split_once('/')?;
        let address = address.replace(is_wrapping, "");
        let mut letters = rest.chars();
        let keys = String::from_iter(
            letters
                .by_ref()
                .filter(|&c| !is_wrapping(c))
                .take(KEY_LETTERS),
        );
        // Keys that end in the middle of a word were cut short, and have run on into the sentence.
        if !is_address(&address) || letters.next().is_some_and(|c| c.is_ascii_alphanumeric()) {
            return None;
        }
        let keys = BASE64_URL_SAFE_NO_PAD.decode(keys).ok()?;
        let (&fingerprint, secret) = keys.split_first_chunk()?;
        Some(Self {
            address,
            fingerprint,
            secret: secret.try_into().ok()?,
        })
    }
}

impl FromStr for Invite {
    type Err = &'static str;

    /// Finds the first whole invite in `text`, whatever is round it and wherever its line was wrapped.
    fn from_str(text: &str) -> Result<Self, &'static str> {
        let mut error = "there is no invite here; one begins with hullfall://";
        // A phone gives the first word of a message a capital.
        for (start, _) in text.to_ascii_lowercase().match_indices(PREFIX) {
            match Self::after_prefix(&text[start + PREFIX.len()..]) {
                Some(invite) => return Ok(invite),
                None => error = "this invite is cut short or changed; copy the whole of it again",
            }
        }
        Err(error)
    }
}

/// One that no other machine or game is likely to have.
pub(crate) fn any_number() -> u64 {
    new_secret()
        .iter()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}
