//! The invite that a host gives to its guests, and its text form: `hullfall://HOST:PORT/KEYS`.

use std::fmt::{self, Display};
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use crate::crypto::Secret;

const PREFIX: &str = "hullfall://";
/// The number of base64 characters that hold the fingerprint and the secret.
const KEY_CHARS: usize = (size_of::<Fingerprint>() + size_of::<Secret>()) * 4 / 3;

/// The SHA-256 hash of a host's certificate.
pub(crate) type Fingerprint = [u8; 32];

/// Everything that is needed to join one game: the host's address, the fingerprint of its
/// certificate, and the secret that admits a guest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// The host's address, as `HOST:PORT`.
    pub address: String,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) secret: Secret,
}

impl Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = BASE64_URL_SAFE_NO_PAD.encode([&self.fingerprint[..], &self.secret].concat());
        write!(f, "{PREFIX}{}/{keys}", self.address)
    }
}

/// Whether a chat program or a terminal may have inserted `c` when it wrapped or quoted a long
/// line.
fn is_line_wrapping(c: char) -> bool {
    const SOFT_HYPHEN: char = '\u{ad}';
    const ZERO_WIDTH_SPACE: char = '\u{200b}';
    c.is_whitespace() || matches!(c, '>' | SOFT_HYPHEN | ZERO_WIDTH_SPACE)
}

/// Whether `text` can be the `HOST:PORT` of an invite.
pub(crate) fn is_address(text: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || ".-_:[]%".contains(c);
    !text.is_empty() && text.chars().all(is_allowed)
}

impl Invite {
    /// Parses the invite at the start of `text`, which is what follows the prefix.
    fn parse_after_prefix(text: &str) -> Option<Self> {
        let (address, rest) = text.split_once('/')?;
        let address = address.replace(is_line_wrapping, "");
        let mut chars = rest.chars();
        let keys: String = chars
            .by_ref()
            .filter(|&c| !is_line_wrapping(c))
            .take(KEY_CHARS)
            .collect();
        // Keys that end in the middle of a word were cut short, and have run on into the sentence.
        let ends_mid_word = chars.next().is_some_and(|c| c.is_ascii_alphanumeric());
        if !is_address(&address) || ends_mid_word {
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

    /// Finds the first complete invite in `text`, whatever surrounds it and wherever its line was
    /// wrapped.
    fn from_str(text: &str) -> Result<Self, &'static str> {
        let mut error = "there is no invite here; one begins with hullfall://";
        // Case is ignored because a phone capitalises the first word of a message.
        for (start, _) in text.to_ascii_lowercase().match_indices(PREFIX) {
            match Self::parse_after_prefix(&text[start + PREFIX.len()..]) {
                Some(invite) => return Ok(invite),
                None => error = "this invite is cut short or changed; copy the whole of it again",
            }
        }
        Err(error)
    }
}
