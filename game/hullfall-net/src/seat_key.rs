//! The secret that a player's seat belongs to.
//!
//! A key never leaves its machine. Each host is shown a *ticket*: the HMAC of that host's certificate
//! fingerprint under the key. A ticket is therefore of no use at any other host, and two hosts cannot
//! tell that they have had the same guest.

use std::fmt::{self, Debug};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use anydown::formats::Problem;
use ring::hmac;

use crate::invite::{Fingerprint, Secret, new_secret};
use crate::wire::{MAX_SHOWN_NAME, plain};

/// The folder of the keys, inside a profile's.
const FOLDER: &str = "seat-keys";
/// Bytes of a key's file that are read: the secret, and the name that it was last used under.
const MAX_FILE: u64 = 256;

/// What a player shows one host, to be given the same seat each time.
pub(crate) type Ticket = Secret;

/// The secret that gets a player their own seat back.
#[derive(Clone)]
pub struct SeatKey {
    secret: Secret,
    /// The key's file, which stays locked while a game has the key.
    _file: Option<Arc<File>>,
}

impl Debug for SeatKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeatKey").finish_non_exhaustive()
    }
}

/// Opens or creates a file that only its owner may read.
fn open_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.open(path)
}

/// A key's file that no running game had, and that is now locked.
struct FreeKey {
    file: File,
    secret: Secret,
    last_name: Vec<u8>,
}

impl FreeKey {
    /// None if a game has it. A file that is new or cut short gets a new secret.
    fn lock(path: &Path) -> io::Result<Option<Self>> {
        let file = open_private(path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error),
        }
        let mut bytes = Vec::new();
        (&file).take(MAX_FILE).read_to_end(&mut bytes)?;
        Ok(Some(match bytes.split_first_chunk() {
            Some((&secret, name)) => Self {
                file,
                secret,
                last_name: name.to_vec(),
            },
            None => Self {
                file,
                secret: new_secret(),
                last_name: Vec::new(),
            },
        }))
    }

    /// The key in `folder` that was last used under `name`, or else the first that is free, or else a new one.
    fn choose(folder: &Path, name: &str) -> io::Result<Self> {
        let mut first_free = None;
        let mut number = 0_u64;
        loop {
            number += 1;
            let path = folder.join(format!("{number}.key"));
            if !path.try_exists()?
                && let Some(key) = first_free
            {
                return Ok(key);
            }
            match Self::lock(&path)? {
                Some(key) if key.last_name == name.as_bytes() => return Ok(key),
                key => first_free = first_free.or(key),
            }
        }
    }
}

impl SeatKey {
    /// A new key that is stored nowhere. It gets its seat back after a drop, but not after a restart.
    pub fn random() -> Self {
        Self {
            secret: new_secret(),
            _file: None,
        }
    }

    /// A key that is stored in the folder `profile`, and that no other running game has.
    ///
    /// The folder holds as many keys as games have used it at once. Among those that are free, the one
    /// that was last used under `name` comes first, so that two players of one profile each keep their own.
    ///
    /// # Errors
    /// If the folder cannot be read or written.
    pub fn claim(profile: &Path, name: &str) -> Result<Self, Problem> {
        let folder = profile.join(FOLDER);
        let name = plain(name, MAX_SHOWN_NAME);
        let claim = || -> io::Result<Self> {
            std::fs::create_dir_all(&folder)?;
            // Choosing locks each free key for a moment, which another game must not take for its being in use.
            let turn = open_private(&folder.join("lock"))?;
            turn.lock()?;
            let FreeKey {
                mut file, secret, ..
            } = FreeKey::choose(&folder, &name)?;
            let content = [&secret[..], name.as_bytes()].concat();
            file.rewind()?;
            file.write_all(&content)?;
            file.set_len(content.len() as u64)?;
            file.sync_data()?;
            Ok(Self {
                secret,
                _file: Some(file.into()),
            })
        };
        claim().map_err(|error| {
            let cause = format!(
                "the key to your seat cannot be stored, so a restart would lose the seat: {error}"
            );
            Problem::new(
                &folder,
                cause,
                "make room on the disk, or check the folder's permissions",
            )
        })
    }

    pub(crate) fn ticket(&self, host: &Fingerprint) -> Ticket {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.secret), host);
        *tag.as_ref().first_chunk().expect("SHA-256 has 32 bytes")
    }
}
